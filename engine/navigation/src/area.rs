//! Areas: the spaces that a player's origin can be in.

use bitflags::bitflags;
use glam::{Vec3, vec3};
use harena_collision::Bounds;
use serde::{Deserialize, Serialize};

use crate::{Centis, Travel};

/// A space within which a player moves straight from any point to any other.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Area {
    /// Holds all of it.
    #[serde(with = "StoredBounds")]
    pub bounds: Bounds,
    /// A point near its middle, which is usually in the air.
    pub center: Vec3,
    /// The postures that fit.
    pub presence: Presence,
    /// What there is to move on.
    pub flags: AreaFlags,
    /// What it holds.
    pub contents: AreaContents,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Bounds")]
struct StoredBounds {
    min: Vec3,
    max: Vec3,
}

impl Area {
    /// What a traveller must accept to enter.
    pub fn needs(&self) -> Travel {
        const LIQUIDS: [(AreaContents, Travel); 3] = [
            (AreaContents::WATER, Travel::WATER),
            (AreaContents::SLIME, Travel::SLIME),
            (AreaContents::LAVA, Travel::LAVA),
        ];
        let liquid = LIQUIDS.into_iter().find(|&(liquid, _)| self.contents.contains(liquid));
        let mut needs = liquid.map_or(Travel::AIR, |(_, travel)| travel);
        needs.set(Travel::DO_NOT_ENTER, self.contents.contains(AreaContents::DO_NOT_ENTER));
        needs.set(Travel::NOT_RED, self.contents.contains(AreaContents::NOT_RED));
        needs.set(Travel::NOT_BLUE, self.contents.contains(AreaContents::NOT_BLUE));
        needs.set(Travel::BRIDGE, self.flags.contains(AreaFlags::BRIDGE));
        needs
    }

    /// How long it takes to get from one point of it to another: never nothing.
    pub fn time_across(&self, start: Vec3, end: Vec3) -> Centis {
        Centis(self.pace().time(start, end))
    }

    pub(crate) fn pace(&self) -> Pace {
        if !self.presence.contains(Presence::STAND) {
            Pace::CROUCHING
        } else if self.flags.contains(AreaFlags::LIQUID) {
            Pace::SWIMMING
        } else {
            Pace::RUNNING
        }
    }
}

/// Hundredths of a second for each unit of distance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace(f32);

impl Pace {
    const RUNNING: Self = Self(0.33);
    const SWIMMING: Self = Self(1.0);
    const CROUCHING: Self = Self(1.3);

    /// Each stretch is rounded down by itself, as in Quake III, whose times mods compare with constants.
    #[inline]
    pub fn time(self, start: Vec3, end: Vec3) -> u32 {
        u32::from((start.distance(end) * self.0) as u16).max(1)
    }
}

bitflags! {
    /// Postures.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Presence: u32 {
        /// Upright.
        const STAND = 2;
        /// Ducked.
        const CROUCH = 4;
    }
}

impl Presence {
    /// The box around a player's origin in the tallest of these postures.
    pub fn bounds(self) -> Bounds {
        let top = if self.contains(Self::STAND) { 32.0 } else { 8.0 };
        Bounds::new(vec3(-15.0, -15.0, -24.0), vec3(15.0, 15.0, top))
    }
}

bitflags! {
    /// What there is to move on in an area. A file's other bits are kept for mods to read.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct AreaFlags: u32 {
        /// A floor.
        const GROUNDED = 1;
        /// A ladder.
        const LADDER = 2;
        /// Something to swim in.
        const LIQUID = 4;
        /// Routes avoid it until it is enabled.
        const DISABLED = 8;
        /// A floor that is not always there.
        const BRIDGE = 16;
        const _ = !0;
    }
}

bitflags! {
    /// What an area holds. The top byte is the model of a mover.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct AreaContents: u32 {
        /// Water.
        const WATER = 1;
        /// Lava, or something else that kills.
        const LAVA = 2;
        /// Slime.
        const SLIME = 4;
        /// The doorway between two clusters of areas.
        const CLUSTER_PORTAL = 8;
        /// A teleporter that joins two clusters.
        const TELEPORTAL = 16;
        /// A portal that only routing heeds.
        const ROUTE_PORTAL = 32;
        /// A teleporter's trigger.
        const TELEPORTER = 64;
        /// A jump pad's trigger.
        const JUMP_PAD = 128;
        /// The map's author wants bots kept out.
        const DO_NOT_ENTER = 256;
        /// A doorway that also divides what can be seen.
        const VIEW_PORTAL = 512;
        /// A door or another mover.
        const MOVER = 1024;
        /// Not for the red team.
        const NOT_RED = 2048;
        /// Not for the blue team.
        const NOT_BLUE = 4096;
        const _ = !0;
    }
}

impl AreaContents {
    const MODEL_SHIFT: u32 = 24;

    /// The mover whose inline model is `model`.
    pub fn mover(model: u8) -> Self {
        Self::MOVER | Self::from_bits_retain(u32::from(model) << Self::MODEL_SHIFT)
    }

    /// The inline model of the mover, if there is one and its model is known.
    pub fn model(self) -> Option<u8> {
        let model = (self.bits() >> Self::MODEL_SHIFT) as u8;
        (self.contains(Self::MOVER) && model != 0).then_some(model)
    }
}
