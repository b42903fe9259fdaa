//! How weapons look and sound, and which one the player wants.

mod casings;
mod foresight;
mod held;
mod impacts;
mod selection;
pub(crate) mod shots;
mod stock;

pub use casings::{Casing, Ejecta};
pub use foresight::Hitscan;
use glam::Vec3;
use harena_sdk::EntityId;
use harena_sdk::graphics::{Color, Model};
use harena_shared::{ItemKind, Items, Weapon};
pub(crate) use held::{Barrel, IN_VIEW, draw_held, draw_in_view, gun_shift};
pub use impacts::{Blast, Impact, Surface, impact};
pub use selection::{Selection, Supply};
pub(crate) use stock::STOCK;

use crate::assets::models;
use crate::effects::Glow;
use crate::{Media, Stage};

/// How a weapon looks and sounds. Its models and icon come from the item that gives it.
#[derive(Debug, Clone, Copy)]
pub struct WeaponLook {
    /// The light of its muzzle flash: red, green and blue, from 0 to 1.
    pub flash_color: Vec3,
    /// One of these plays at each shot.
    pub fire_sounds: &'static [&'static str],
    /// Repeats while it is held.
    pub idle_sound: Option<&'static str>,
    /// Repeats instead while the trigger is down.
    pub firing_sound: Option<&'static str>,
    /// Plays when the trigger is released.
    pub release_sound: Option<&'static str>,
    /// What shows while the trigger is down.
    pub discharge: Discharge,
    /// Its glow goes dark with each shot, and brightens towards this colour until it is ready again.
    pub recharge_color: Option<Color>,
    /// Its flash takes the first colour of its owner.
    pub owner_colored: bool,
    /// What each shot throws out.
    pub ejecta: &'static [Ejecta],
    /// How its shot goes, if it arrives at once and `cg_delag` is to show it without waiting for the server.
    pub hitscan: Option<Hitscan>,
    /// Its shot in flight.
    pub missile: Option<Missile>,
    /// Its shot on arrival.
    pub impact: Impact,
    /// It is not for fighting, so it is never chosen when another runs dry.
    pub tool: bool,
}

impl WeaponLook {
    /// A silent gun with a white flash.
    pub const PLAIN: Self = Self {
        flash_color: Vec3::ONE,
        fire_sounds: &[],
        idle_sound: None,
        firing_sound: None,
        release_sound: None,
        discharge: Discharge::Flash,
        recharge_color: None,
        owner_colored: false,
        ejecta: &[],
        hitscan: None,
        missile: None,
        impact: Impact::NONE,
        tool: false,
    };
}

/// What shows at the muzzle.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Discharge {
    /// A brief flash at each shot.
    Flash,
    /// A flash for as long as the trigger is down.
    Steady,
    /// That, and a beam. Only the first shot is heard.
    Beam {
        /// What it shows.
        shader: &'static str,
        /// How far it reaches.
        range: f32,
    },
}

/// A shot in flight.
#[derive(Debug, Clone, Copy)]
pub struct Missile {
    /// What flies.
    pub body: Body,
    /// What it leaves behind.
    pub trail: Trail,
    /// Its light.
    pub glow: Option<Glow>,
    /// Repeats while it flies.
    pub sound: Option<&'static str>,
}

/// What a missile is drawn as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Body {
    /// This model, pointing along its path.
    Model(&'static str),
    /// A sprite of this shader.
    Sprite(&'static str),
}

/// What a missile leaves behind.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Trail {
    /// Nothing.
    None,
    /// Puffs in air, and bubbles in water.
    Smoke {
        /// What a puff shows.
        shader: &'static str,
        /// How much it swells.
        radius: f32,
        /// Milliseconds that it lasts.
        life: i32,
    },
    /// Falling sparks of this shader in the colour of the muzzle flash, if `cg_oldPlasma` is 0.
    Sparks(&'static str),
    /// A ribbon of this shader, back to the shooter.
    Rope(&'static str),
    /// Whatever a mod likes. It is given the missile, and the level time up to which its trail has been laid.
    Custom(fn(&mut Stage, EntityId, i32)),
}

/// The parts of a weapon.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WeaponModels {
    /// Its body.
    pub gun: Model,
    /// The middle of that.
    pub center: Vec3,
    /// The part that spins.
    pub barrel: Option<Model>,
    /// Its muzzle flash.
    pub flash: Option<Model>,
    /// An invisible model that holds it in front of the eye.
    pub hands: Option<Model>,
}

impl WeaponModels {
    pub(crate) fn load(media: &mut Media, weapon: Weapon, items: &Items) -> Option<Self> {
        let name = items.get(items.by_kind(ItemKind::Weapon(weapon))?)?.models.first()?;
        let gun = media.model(name)?;
        let stem = name.strip_suffix(".md3").unwrap_or(name);
        let [barrel, flash, hands] =
            ["barrel", "flash", "hand"].map(|part| media.optional_model(&format!("{stem}_{part}.md3")));
        let hands = hands.or_else(|| media.model(models::DEFAULT_HANDS));
        Some(Self { gun, center: gun.bounds().center(), barrel, flash, hands })
    }
}

/// Loads all that a weapon shows and plays, so that its first shot causes no pause.
pub(crate) fn load(stage: &mut Stage, weapon: Weapon) {
    let (media, look) = (&mut stage.media, stage.registry.look(weapon));
    let items = &stage.registry.items;
    media.weapon(weapon, items);
    // The HUD shows its box of ammunition, whether or not the map has one.
    if let Some(name) = items.by_kind(ItemKind::Ammo(weapon)).and_then(|ammo| items.get(ammo)?.models.first())
    {
        media.model(name);
    }

    let loops =
        [look.idle_sound, look.firing_sound, look.release_sound, look.missile.and_then(|shot| shot.sound)];
    for sound in look.fire_sounds.iter().chain(look.impact.sounds).chain(loops.iter().flatten()) {
        media.sound(sound);
    }
    for ejecta in look.ejecta {
        if let Ejecta::Casing(casing) = ejecta {
            media.model(casing.model);
        }
    }
    if let Some(mark) = look.impact.mark {
        media.shader(mark.shader);
    }
    if look.hitscan == Some(Hitscan::Slug) {
        _ = (media.shader(shots::RAIL_CORE), media.shader(shots::RAIL_DOT));
    }
    if let Discharge::Beam { shader, .. } = look.discharge {
        media.shader(shader);
    }
    if let Some(Missile { body, trail, .. }) = look.missile {
        match body {
            Body::Model(name) => _ = media.model(name),
            Body::Sprite(name) => _ = media.shader(name),
        }
        if let Trail::Smoke { shader, .. } | Trail::Sparks(shader) | Trail::Rope(shader) = trail {
            media.shader(shader);
        }
    }
    match look.impact.blast {
        Blast::None | Blast::Custom(_) => {}
        Blast::Fireball(shader) => _ = media.shader(shader),
        Blast::Splash { model, shader } => _ = (media.model(model), media.shader(shader)),
    }
}
