//! The weapon in a player's hands, seen from outside or through their eyes.

use glam::Vec3;
use harena_sdk::audio::Source;
use harena_sdk::graphics::{Color, Entity, EntityFlags as DrawFlags, Form, Orientation, Pose};
use harena_sdk::{EntityId, Sweep};
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityFlags, Team, angles, mask};
use serde::{Deserialize, Serialize};

use super::{Discharge, WeaponLook, foresight, shots};
use crate::assets::models;
use crate::entities::Tracked;
use crate::players::{self, AnimationSet, Material, Rig};
use crate::view::{self, Stride};
use crate::{Channel, Match, Stage, effects, world};

/// Milliseconds that a muzzle flash lasts.
const FLASH_TIME: i32 = 21;

/// How what is held in front of the eye is drawn.
pub(crate) const IN_VIEW: DrawFlags =
    DrawFlags::DEPTH_HACK.union(DrawFlags::FIRST_PERSON).union(DrawFlags::MIN_LIGHT);

/// The hands' frames that go with the torso's: the animation, how many frames, and the hands' first. Lowering
/// runs on into raising.
const HAND_FRAMES: [(Animation, u32, u32); 3] =
    [(Animation::TorsoDrop, 9, 6), (Animation::TorsoAttack, 6, 1), (Animation::TorsoAttack2, 6, 1)];

/// A barrel that spins while the trigger is down, and then coasts.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Barrel {
    /// Whether the trigger was down in the last frame.
    pub driven: bool,
    angle: f32,
    /// Degrees a millisecond.
    speed: f32,
}

impl Barrel {
    const FULL_SPEED: f32 = 0.9;
    const COAST_TIME: f32 = 1000.0;

    fn turn(&mut self, driven: bool, milliseconds: f32) {
        let slowed = self.speed - Self::FULL_SPEED * milliseconds / Self::COAST_TIME;
        self.speed = if driven { Self::FULL_SPEED } else { slowed.max(0.0) };
        self.angle = (self.angle + self.speed * milliseconds) % 360.0;
        self.driven = driven;
    }
}

/// Draws and sounds the weapon of a body whose hand is at `grip`.
pub(crate) fn draw_held(stage: &mut Stage, owner: EntityId, rig: &Rig, grip: &Orientation) {
    let Tracked { state, origin, figure, .. } = stage.state.entities[owner];
    let look = stage.registry.look(state.weapon());
    let firing = state.flags().contains(EntityFlags::FIRING);
    let elapsed = stage.state.frame_time() as f32;
    stage.state.entities[owner].figure.barrel.turn(firing, elapsed);

    if let Some(sound) = look.firing_sound.filter(|_| firing).or(look.idle_sound) {
        stage.play_loop(sound, owner, origin);
    }
    if let Some(sound) = look.release_sound.filter(|_| figure.barrel.driven && !firing) {
        stage.play(sound, Source::Entity(owner), Channel::Weapon);
    }
    draw_gun(stage, owner, rig, grip);
}

/// Draws the viewer's weapon in front of the eye.
pub(crate) fn draw_in_view(stage: &mut Stage) {
    let state = &stage.state;
    if !state.is_playing()
        || state.camera.third_person
        || stage.effects.specimen.is_some_and(|it| it.is_held())
    {
        return;
    }
    let (owner, eye) = (state.player.entity(), state.camera.eye);
    let side = stage.settings.draw_gun.get();
    if side == 0 {
        let look = stage.registry.look(state.player.weapon());
        return draw_beam(stage, owner, &look, eye.origin - eye.axes[2] * 8.0);
    }

    let Some(mut tag) = hands_tag(stage) else { return };
    tag.origin.y *= match side {
        2 => -1.0,
        3 => 0.0,
        _ => 1.0,
    };
    // A wide view would show the cut-off end of the gun.
    let lowered = 0.2 * (view::lenses(stage)[0] - 90.0).max(0.0);
    let mut hands = sway(&stage.state);
    hands.origin += gun_shift(stage) - eye.axes[2] * lowered;
    let rig = Rig {
        lighting_origin: eye.origin,
        flags: IN_VIEW,
        team: Team::Free,
        shadow_plane: None,
        may_show: true,
        wearer: stage.state.entities[owner].state,
    };
    draw_gun(stage, owner, &rig, &hands.attach(&tag));
}

/// How far the player's cvars move the gun.
pub(crate) fn gun_shift(stage: &Stage) -> Vec3 {
    let ([forward, left, up], settings) = (stage.state.camera.eye.axes, &stage.settings);
    let [x, y, z] =
        [settings.gun_x, settings.gun_y, settings.gun_z].map(|shift| shift.get().clamp(-32.0, 32.0));
    forward * x + left * y + up * z
}

/// Where the invisible hands hold the gun. They move in step with the viewer's torso.
fn hands_tag(stage: &mut Stage) -> Option<Orientation> {
    let player = &stage.state.player;
    let hands = stage.media.weapon(player.weapon(), &stage.registry.items)?.hands?;
    let torso = stage.state.entities[player.entity()].figure.torso_pose();
    let outfit = players::outfit_of(stage, stage.state.player.client);
    let frame = |frame| outfit.as_ref().map_or(0, |outfit| hand_frame(&outfit.animations, frame));
    hands.tag(Pose { from: frame(torso.from), to: frame(torso.to), ..torso }, "tag_weapon")
}

fn hand_frame(animations: &AnimationSet, torso_frame: u32) -> u32 {
    let matching = HAND_FRAMES.iter().find_map(|&(animation, count, first)| {
        let offset = torso_frame.checked_sub(animations.clip(animation).first)?;
        (offset < count).then_some(first + offset)
    });
    matching.unwrap_or(0)
}

/// The hands swing with each step, dip on landing, and drift even at rest.
fn sway(state: &Match) -> Orientation {
    let stride = Stride::of(&state.player);
    let swing = Vec3::new(0.005, 0.01 * stride.side, 0.005 * stride.side) * stride.speed * stride.lift;
    let drift = (stride.speed + 40.0) * 0.01 * (f64::from(state.time) / 1000.0).sin() as f32;
    Orientation {
        origin: state.camera.eye.origin - Vec3::Z * state.jolts.dip(state.time) / 4.0,
        axes: angles::axes(state.camera.angles + swing + drift),
    }
}

fn draw_gun(stage: &mut Stage, owner: EntityId, rig: &Rig, grip: &Orientation) {
    let Tracked { state, figure, .. } = stage.state.entities[owner];
    let Some(models) = stage.media.weapon(state.weapon(), &stage.registry.items) else { return };
    let (look, now) = (stage.registry.look(state.weapon()), stage.state.time);
    let tint = shots::tint(stage, &look, state.client);
    let rolled = |name, roll: f32| {
        let turn = Orientation { origin: Vec3::ZERO, axes: angles::axes(Vec3::Z * roll) };
        Some(grip.attach(&models.gun.tag(Pose::default(), name)?).attach(&turn))
    };

    let refire = stage.registry.weapons.get(state.weapon()).map_or(0, |spec| spec.refire);
    let spent = figure.fired.remaining(now, refire);
    let color = look.recharge_color.filter(|_| spent > 0.0).map_or(Color::WHITE, |it| it.dimmed(1.0 - spent));
    let gun = Entity { color, ..rig.part(models.gun, grip, Pose::default(), None) };
    rig.add(stage, gun, Material::Weapon);
    if let Some(barrel) = models.barrel.filter(|_| rig.may_show)
        && let Some(place) = rolled("tag_barrel", figure.barrel.angle)
    {
        rig.add(stage, rig.part(barrel, &place, Pose::default(), None), Material::Weapon);
    }

    let steady = look.discharge != Discharge::Flash && state.flags().contains(EntityFlags::FIRING);
    if !steady && !figure.fired.within(now, FLASH_TIME) {
        return;
    }
    let muzzle = rolled("tag_flash", stage.state.random.signed() * 10.0).unwrap_or(*grip);
    if let Some(flash) = models.flash {
        stage.scene.add(&Entity { color: tint, ..rig.part(flash, &muzzle, Pose::default(), None) });
    }
    // The viewer's gun is drawn twice, and only the one in sight lights the room.
    if !rig.flags.contains(DrawFlags::THIRD_PERSON) {
        if models.flash.is_some() {
            stage.scene.add_light(muzzle.origin, 300.0 + stage.state.random.unit() * 32.0, look.flash_color);
        }
        draw_beam(stage, owner, &look, muzzle.origin);
    }
}

/// The beam is seen from `start`, but ends where the shot from the eye does.
fn draw_beam(stage: &mut Stage, owner: EntityId, look: &WeaponLook, start: Vec3) {
    let Discharge::Beam { shader, range } = look.discharge else { return };
    let shooter = &stage.state.entities[owner];
    if !shooter.state.flags().contains(EntityFlags::FIRING) {
        return;
    }
    let (muzzle, aim) =
        if stage.state.is_viewer(owner) { foresight::own_beam(stage) } else { shots::muzzle(shooter) };
    let trace = world::trace(&Sweep::ray(muzzle, muzzle + aim * range, mask::SHOT), Some(owner));
    if let shader @ Some(_) = stage.media.shader(shader) {
        stage.scene.add(&Entity { shader, ..Entity::new(Form::Lightning(trace.end), start) });
    }
    if trace.fraction < 1.0
        && let Some(crackle) = stage.media.model(models::CRACKLE)
    {
        let axes = angles::axes(effects::scatter(&mut stage.state.random) * 180.0);
        stage.scene.add(&Entity::model(crackle, Orientation { origin: trace.end - aim * 16.0, axes }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_barrel_coasts_to_a_stop() {
        let mut barrel = Barrel::default();
        barrel.turn(true, 100.0);
        assert_eq!(barrel.angle, 90.0);
        barrel.turn(false, 500.0);
        let coasted = barrel.angle;
        barrel.turn(false, 600.0);
        assert_eq!((coasted, barrel.angle), (315.0, 315.0));
    }
}
