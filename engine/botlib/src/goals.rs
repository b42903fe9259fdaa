//! What bots go for: the [`Places`] of a map, and each bot's [`Goals`] among them.
//!
//! Times are in seconds of the match, except travel times, which are the router's.

mod avoided;
mod choice;
mod items;
mod jump_pads;
mod places;
mod stack;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::Vec3;
use harena_botfiles::Weights;
use harena_collision::{Bounds, Contents, Sweep};
use harena_navigation::{AreaId, Presence};

pub use self::avoided::Avoided;
pub use self::choice::Choice;
pub use self::items::Sighting;
pub use self::jump_pads::JumpPads;
pub use self::places::{Ground, Places};
pub use self::stack::{GoalStack, StackFull};
use crate::moves::Scene;

/// The warning for when the ration of a [`Ground`] has run out.
pub const TOO_SLOW: &str = "the map is too slow to trace through, so bots will miss some of its items";

/// An entity that has not been reported for so long is gone.
const GONE_AFTER: f32 = 0.5;

/// Something to go to. Games make their own too, so nothing in one can be trusted.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Goal {
    /// Where to be.
    pub origin: Vec3,
    /// The area from which it is reached.
    pub area: Option<AreaId>,
    /// What to touch, around `origin`.
    pub bounds: Bounds,
    /// Its entity, or 0 or less if it has none.
    pub entity: i32,
    /// Its number among the items of [`Places`], or 0.
    pub number: i32,
    /// What sort of goal it is.
    pub flags: GoalFlags,
    /// An item's place in the item config.
    pub kind: i32,
}

bitflags::bitflags! {
    /// What sort of thing a [`Goal`] is. Bits without a name are kept, since games give them meanings.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct GoalFlags: u32 {
        /// One of the items of [`Places`].
        const ITEM = 1;
        /// Only a place that the mapper wants bots to visit.
        const ROAM = 2;
        /// An item that the map did not put there.
        const DROPPED = 4;

        const _ = !0;
    }
}

impl Goal {
    /// Whether a player who stands at `origin` touches it.
    pub fn is_touched_from(&self, origin: Vec3) -> bool {
        self.bounds.moved(self.origin).touches(&Presence::STAND.bounds().moved(origin))
    }

    /// Whether this is an item that `viewer` would see from `eye` if it were there, and it is not.
    /// `unseen_for` is the time since the game last reported its entity, if it ever has.
    pub fn is_missing(
        &self,
        scene: &dyn Scene,
        viewer: Option<u16>,
        eye: Vec3,
        unseen_for: Option<f32>,
    ) -> bool {
        let sight = Sweep::ray(eye, self.origin + self.bounds.center(), Contents::SOLID);
        self.flags.contains(GoalFlags::ITEM)
            && self.entity > 0
            && unseen_for.is_none_or(|time| time > GONE_AFTER)
            && scene.trace(&sight, viewer).0.fraction >= 1.0
    }
}

/// What one bot wants, is on its way to, and keeps away from.
#[derive(Debug, Clone, Default)]
pub struct Goals {
    /// How much it wants each class of item. Without them it chooses nothing.
    pub weights: Option<Arc<Weights>>,
    /// What it is on its way to.
    pub stack: GoalStack,
    /// The items that it does not expect to find for a while.
    pub avoided: Avoided,
    client: Option<u16>,
    /// The last area that it was known to be in, and that leads anywhere.
    last_area: Option<AreaId>,
}

impl Goals {
    /// No goals and no weights, for the bot whose entity is `client`.
    pub fn new(client: Option<u16>) -> Self {
        Self { client, ..Self::default() }
    }

    /// Forgets all but the weights.
    pub fn reset(&mut self) {
        *self = Self { weights: self.weights.take(), ..Self::new(self.client) };
    }
}
