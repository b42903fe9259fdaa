//! Typed access to what clients know of an entity.

use harena_sdk::{EntityId, EntityState};

use crate::sets::{flag_set, open_set};
use crate::{Event, Item, Powerup, Weapon};

open_set! {
    /// What sort of thing an entity is. Numbers from 13 to 207 are events.
    EntityKind {
        GENERAL = 0, "A model, or nothing.";
        PLAYER = 1, "A player or a corpse.";
        ITEM = 2, "Something to pick up; `model` is the item's number.";
        MISSILE = 3, "A shot in flight.";
        MOVER = 4, "A door, platform or the like.";
        BEAM = 5, "A beam from its position to `origin2`.";
        PORTAL = 6, "A mirror, or a view from `origin2`.";
        SPEAKER = 7, "Plays a sound now and then.";
        PUSH_TRIGGER = 8, "A jump pad, which gives the velocity in `origin2`.";
        TELEPORT_TRIGGER = 9, "A teleporter.";
        INVISIBLE = 10, "Carries events, but is not drawn.";
        GRAPPLE = 11, "A hook in a wall.";
        TEAM = 12, "A team's base.";
        ACTOR = 255, "Drawn as a player, in the costume that `model` names and at `generic` percent of the \
            size, 0 for 100. OpenArena's cgame does not know it.";
    }
}

impl EntityKind {
    const FIRST_EVENT: i32 = 13;

    /// The kind of an entity that exists only to carry `event`.
    pub const fn of_event(event: Event) -> Self {
        Self(Self::FIRST_EVENT + event.0)
    }

    /// The event that an entity of this kind exists to carry, without its repeat bits.
    pub fn event(self) -> Option<Event> {
        let carries = self.0 > Self::FIRST_EVENT && !(Self::custom(0)..=Self::ACTOR).contains(&self);
        carries.then(|| Event::from_field(self.0 - Self::FIRST_EVENT))
    }
}

flag_set! {
    /// The `flags` of an entity or a player.
    EntityFlags {
        DEAD = 1, "It has no health left.";
        TICKING = 2, "A mine is stuck to the player.";
        TELEPORT = 4, "Flips at each sudden move, so that the move is not interpolated.";
        AWARD_EXCELLENT = 8, "Shows the medal for two quick frags.";
        PLAYER_EVENT = 0x10, "On an event entity: the event belongs to the player in `other_entity`.";
        BOUNCE = 0x10, "On a missile: it bounces.";
        BOUNCE_HALF = 0x20, "The missile bounces and loses speed.";
        AWARD_GAUNTLET = 0x40, "Shows the medal for a gauntlet frag.";
        NO_DRAW = 0x80, "It is not drawn, like an item that waits to return.";
        FIRING = 0x100, "The player holds the trigger.";
        KAMIKAZE = 0x200, "The player carries the kamikaze.";
        MOVER_STOP = 0x400, "The mover stops at what blocks it.";
        AWARD_CAPTURE = 0x800, "Shows the medal for a capture.";
        TALK = 0x1000, "The player is typing.";
        CONNECTION = 0x2000, "The player's connection is stalled.";
        VOTED = 0x4000, "The player has voted.";
        AWARD_IMPRESSIVE = 0x8000, "Shows the medal for two railgun hits.";
        AWARD_DEFEND = 0x1_0000, "Shows the medal for a defence.";
        AWARD_ASSIST = 0x2_0000, "Shows the medal for an assist.";
        AWARD_DENIED = 0x4_0000, "Somebody else took the powerup.";
        TEAM_VOTED = 0x8_0000, "The player has voted in the team.";
    }
}

/// Typed access to an [`EntityState`].
pub trait EntityStateExt {
    /// What sort of thing it is.
    fn kind(&self) -> EntityKind;
    /// Its flags.
    fn flags(&self) -> EntityFlags;
    /// Sets or clears flags.
    fn set_flags(&mut self, flags: EntityFlags, on: bool);
    /// The weapon it holds or came from.
    fn weapon(&self) -> Weapon;
    /// Which item it is, if its kind is [`EntityKind::ITEM`].
    fn item(&self) -> Item;
    /// What it stands on.
    fn ground(&self) -> Option<EntityId>;
    /// Whether it carries `powerup`.
    fn has_powerup(&self, powerup: Powerup) -> bool;
    /// Its latest event, or the one that it exists to carry.
    fn event(&self) -> Event;
    /// Replaces its event, in a way that clients notice even if it repeats the last.
    fn add_event(&mut self, event: Event, parm: i32);
}

impl EntityStateExt for EntityState {
    fn kind(&self) -> EntityKind {
        EntityKind(self.kind)
    }

    fn flags(&self) -> EntityFlags {
        EntityFlags::from_bits_retain(self.flags)
    }

    fn set_flags(&mut self, flags: EntityFlags, on: bool) {
        self.flags = if on { self.flags | flags.bits() } else { self.flags & !flags.bits() };
    }

    fn weapon(&self) -> Weapon {
        Weapon(self.weapon)
    }

    fn item(&self) -> Item {
        Item(self.model)
    }

    fn ground(&self) -> Option<EntityId> {
        entity_in(self.ground_entity)
    }

    fn has_powerup(&self, powerup: Powerup) -> bool {
        self.powerups & slot_bit(powerup.0) != 0
    }

    fn event(&self) -> Event {
        self.kind().event().unwrap_or(Event::from_field(self.event))
    }

    fn add_event(&mut self, event: Event, parm: i32) {
        self.event = event.after(self.event);
        self.event_parm = parm;
    }
}

/// The entity that a field of a state names.
pub(crate) fn entity_in(field: i32) -> Option<EntityId> {
    u16::try_from(field).ok().map(EntityId).filter(|&entity| entity < EntityId::NONE)
}

/// The bit for one of 16 slots; none for a number outside them.
pub(crate) fn slot_bit(slot: i32) -> i32 {
    if (0..16).contains(&slot) { 1 << slot } else { 0 }
}
