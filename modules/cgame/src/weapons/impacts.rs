//! What happens where a shot lands.

use glam::Vec3;
use harena_sdk::graphics::{Color, Entity, Orientation};
use harena_shared::Weapon;

use crate::Stage;
use crate::effects::{self, Glow, Mark, Particle, fire};

/// What happens where a shot lands.
#[derive(Debug, Clone, Copy)]
pub struct Impact {
    /// One of these plays.
    pub sounds: &'static [&'static str],
    /// If there are any of these, one plays instead on a player.
    pub flesh_sounds: &'static [&'static str],
    /// What is seen.
    pub blast: Blast,
    /// Milliseconds that it lasts.
    pub life: i32,
    /// Its light.
    pub glow: Option<Glow>,
    /// A flame lingers after it, if `cg_oldRocket` is 0.
    pub afterglow: bool,
    /// What it leaves on the wall.
    pub mark: Option<Mark>,
    /// It also happens on a player, who otherwise only bleeds.
    pub on_flesh: bool,
}

impl Impact {
    /// Nothing at all.
    pub const NONE: Self = Self {
        sounds: &[],
        flesh_sounds: &[],
        blast: Blast::None,
        life: 600,
        glow: None,
        afterglow: false,
        mark: None,
        on_flesh: false,
    };
}

/// What is seen of an impact.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Blast {
    /// Nothing.
    None,
    /// A swelling sprite of this shader. If it has a light, `cg_leiEnhancement` puts flames in its place.
    Fireball(&'static str),
    /// A model that stands out from the wall.
    Splash {
        /// Which model.
        model: &'static str,
        /// What it shows.
        shader: &'static str,
    },
    /// Whatever a mod likes, light included. It is given the place, and the way that the surface faces.
    Custom(fn(&mut Stage, Vec3, Vec3)),
}

/// What a shot has landed on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surface {
    /// Where.
    pub origin: Vec3,
    /// The way that it faces.
    pub normal: Vec3,
    /// Whether it is a player.
    pub flesh: bool,
}

impl Surface {
    /// A part of the map, or of a door.
    pub fn wall(origin: Vec3, normal: Vec3) -> Self {
        Self { origin, normal, flesh: false }
    }
}

/// Shows and sounds a shot of `weapon` landing.
pub fn impact(stage: &mut Stage, weapon: Weapon, surface: Surface, color: Color) {
    let (impact, Surface { origin, normal, flesh }) = (stage.registry.look(weapon).impact, surface);
    if flesh && !impact.on_flesh {
        return;
    }
    let sounds = if flesh && !impact.flesh_sounds.is_empty() { impact.flesh_sounds } else { impact.sounds };
    stage.play_one_at(sounds, origin);
    if let Some(mark) = impact.mark {
        effects::stamp(stage, mark, origin, normal, color);
    }
    if impact.afterglow && !stage.settings.old_rocket.get() {
        fire::flames(stage, fire::AFTERGLOW, origin, normal, None);
    }

    let blast = match impact.blast {
        Blast::None => None,
        Blast::Custom(show) => return show(stage, origin, normal),
        Blast::Fireball(_) if impact.glow.is_some() && stage.settings.lei_effects.get() => {
            return fire::flames(stage, fire::INFERNO, origin, normal, impact.glow);
        }
        Blast::Fireball(shader) => fire::fireball(stage, shader, origin + normal * 16.0, impact.life),
        Blast::Splash { model, shader } => stage.media.model(model).map(|model| {
            let place =
                Orientation { origin, axes: effects::axes_along(normal, stage.state.random.unit() * 360.0) };
            let splash = Entity { shader: stage.media.shader(shader), color, ..Entity::model(model, place) };
            Particle::new(splash, stage.state.time, impact.life)
        }),
    };
    if let Some(blast) = blast {
        // Blasts of the same moment would otherwise animate in step.
        let born = stage.state.time.wrapping_sub(stage.state.random.below(64) as i32);
        stage.effects.add(Particle { glow: impact.glow, ..blast.born_at(born) });
    }
}
