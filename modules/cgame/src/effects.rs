//! Smoke, explosions, blood, marks and debris: what the client adds on its own.

pub(crate) mod blood;
mod debris;
pub(crate) mod fire;
mod marks;
mod particle;
pub(crate) mod plums;
mod show;
pub(crate) mod smoke;
pub(crate) mod specimen;

use std::collections::{BTreeSet, VecDeque};

pub use blood::bleed;
pub use debris::{Debris, Drip};
use glam::{Quat, Vec3};
use harena_sdk::EntityId;
use harena_sdk::audio::Source;
use harena_sdk::graphics::{Entity, Form, Orientation};
use harena_shared::{Random, angles};
pub use marks::{Ink, Mark, stamp};
pub use particle::{Fade, Glow, Particle, sprite};
pub use show::Show;
pub use smoke::{bubbles, cloud, puff, trail_puff};

use crate::assets::{models, shaders, sounds};
use crate::events::Occurrence;
use crate::{Asset, Channel, Stage, players};

/// Beyond these counts, the oldest make room.
const MOST_PARTICLES: usize = 1536;
const MOST_DEBRIS: usize = 192;
const MOST_SHOWS: usize = 32;

/// The effects that are running. They hold the engine's ids and last seconds, so they are not saved.
#[derive(Default)]
pub struct Effects {
    particles: VecDeque<Particle>,
    debris: VecDeque<Debris>,
    shows: VecDeque<Show>,
    marks: marks::Marks,
    /// The height at which points were last scored.
    last_plum: Option<f32>,
    /// The speakers that have been in sight.
    pub(crate) speakers: BTreeSet<EntityId>,
    pub(crate) specimen: Option<specimen::Specimen>,
}

impl Effects {
    /// Starts a particle.
    pub fn add(&mut self, particle: Particle) {
        admit(&mut self.particles, MOST_PARTICLES, particle);
    }

    /// Throws a piece of debris.
    pub fn throw(&mut self, debris: Debris) {
        admit(&mut self.debris, MOST_DEBRIS, debris);
    }

    /// Starts an effect that draws itself.
    pub fn start(&mut self, show: Show) {
        admit(&mut self.shows, MOST_SHOWS, show);
    }

    /// Ends them all.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

fn admit<T>(running: &mut VecDeque<T>, most: usize, newcomer: T) {
    if running.len() >= most {
        running.pop_front();
    }
    running.push_back(newcomer);
}

/// What any match may show, beside what its weapons and items name.
pub(crate) fn assets() -> impl Iterator<Item = Asset> {
    let shaders = [blood::STAIN.shader, players::SHADOW, players::WAKE, plums::MINUS].into_iter();
    let shaders = shaders.chain(players::BADGES.map(|(_, badge)| badge)).map(Asset::Shader);
    shaders.chain(blood::THUDS.iter().copied().map(Asset::Sound))
}

pub(crate) fn draw(stage: &mut Stage) {
    // Each list is taken out while it is drawn, as its members may start more effects.
    let mut shows = std::mem::take(&mut stage.effects.shows);
    shows.retain(|show| show.perform(stage));
    for newcomer in std::mem::replace(&mut stage.effects.shows, shows) {
        stage.effects.start(newcomer);
    }
    let mut debris = std::mem::take(&mut stage.effects.debris);
    debris.retain_mut(|piece| piece.draw(stage));
    stage.effects.debris = debris;

    let (now, eye) = (stage.state.time, stage.state.camera.eye.origin);
    if stage.settings.marks.get() {
        stage.effects.marks.draw(&mut stage.scene, now);
    }
    stage.effects.particles.retain(|particle| particle.draw(&mut stage.scene, &mut stage.media, now, eye));
    specimen::draw(stage);
}

/// Axes that face along `direction`, or up if that is zero, rolled by some degrees.
pub fn axes_along(direction: Vec3, roll: f32) -> [Vec3; 3] {
    let forward = direction.normalize_or(Vec3::Z);
    let left = Quat::from_axis_angle(forward, roll.to_radians()) * angles::perpendicular(forward);
    [forward, left, forward.cross(left)]
}

/// A place for a model that is turned by pitch, yaw and roll, and drawn at `scale` times its size.
pub fn placed(origin: Vec3, turn: Vec3, scale: f32) -> Orientation {
    Orientation { origin, axes: angles::axes(turn).map(|axis| axis * scale) }
}

/// A vector whose parts are each from -1 to 1.
pub fn scatter(random: &mut Random) -> Vec3 {
    Vec3::new(random.signed(), random.signed(), random.signed())
}

pub(crate) fn teleport(stage: &mut Stage, at: &Occurrence, sound: &str) {
    stage.play(sound, at.source, Channel::Auto);
    let Some(model) = stage.media.model(models::TELEPORT) else { return };
    let place = Orientation { origin: at.origin - Vec3::Z * 24.0, ..Orientation::IDENTITY };
    let flash = Entity { shader: stage.media.shader(shaders::TELEPORT), ..Entity::model(model, place) };
    stage.effects.add(Particle { fade: Fade::Brightness, ..Particle::new(flash, stage.state.time, 500) });
}

pub(crate) fn jump_pad(stage: &mut Stage, at: &Occurrence) {
    cloud(stage, shaders::SMOKE, at.origin, 1.0, 1000);
    stage.play_at(sounds::JUMP_PAD, at.origin);
    stage.play("*jump1.wav", Source::Entity(at.state.number), Channel::Voice);
}

/// A ripple on a sphere of invulnerability, where a shot struck it.
pub(crate) fn ripple(stage: &mut Stage, at: &Occurrence) {
    const SOUNDS: [&str; 3] = [
        "sound/items/invul_impact_01.wav",
        "sound/items/invul_impact_02.wav",
        "sound/items/invul_impact_03.wav",
    ];
    stage.play_one_at(&SOUNDS, at.origin);
    if let Some(model) = stage.media.model("models/powerups/shield/impact.md3") {
        let ripple = Entity::model(model, placed(at.origin, at.state.angles, 1.0));
        stage.effects.add(Particle::new(ripple, stage.state.time, 1000));
    }
}

/// Lightning that glances off such a sphere. The server sends it anew with each shot.
pub(crate) fn glance(stage: &mut Stage, at: &Occurrence) {
    if let shader @ Some(_) = stage.media.shader("lightningBoltNew") {
        let bolt = Entity { shader, ..Entity::new(Form::Lightning(at.origin), at.state.origin2) };
        stage.effects.add(Particle::new(bolt, stage.state.time, 50));
    }
}

pub(crate) fn debug_line(stage: &mut Stage, at: &Occurrence) {
    let line = Entity::new(Form::Beam(at.state.origin2), at.origin);
    stage.effects.add(Particle::new(line, stage.state.time, 50));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_square_and_right_handed_even_without_a_direction() {
        for direction in [Vec3::ZERO, Vec3::new(900.0, -40.0, 3.0)] {
            let [forward, left, up] = axes_along(direction, 33.0);
            assert!(left.cross(up).abs_diff_eq(forward, 1e-5) && forward.is_normalized());
        }
    }

    #[test]
    fn the_oldest_effects_make_room() {
        let (mut effects, beam) = (Effects::default(), Entity::new(Form::Beam(Vec3::X), Vec3::ZERO));
        for born in 0..5000 {
            effects.add(Particle::new(beam, born, 1000));
            effects.throw(Debris::of(beam, Vec3::ZERO, born, 1000));
            effects.start(Show::new(Vec3::ZERO, born, 1000, |_, _, _| {}));
        }
        let counts = (effects.particles.len(), effects.debris.len(), effects.shows.len());
        assert_eq!(counts, (MOST_PARTICLES, MOST_DEBRIS, MOST_SHOWS));
        assert_eq!(effects.particles[0].entity.shader_start, 5000 - MOST_PARTICLES as i32);
    }
}
