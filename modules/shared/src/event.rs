//! Things that happen once, and how they ride on states that may be lost or repeated.

use harena_sdk::PlayerState;
use serde::{Deserialize, Serialize};

use crate::Holdable;
use crate::sets::{closed_set, open_set};

/// The bits of an event field that count, so that a repeat can be told from a state sent again.
const REPEAT_BITS: i32 = 0x300;

open_set! {
    /// Something that happened to an entity.
    Event {
        NONE = 0, "Nothing happened.";
        FOOTSTEP = 1, "A step.";
        FOOTSTEP_METAL = 2, "A step on metal.";
        FOOT_SPLASH = 3, "A step in shallow water.";
        FOOT_WADE = 4, "A step in deeper water.";
        SWIM = 5, "A swimming stroke.";
        STEP_4 = 6, "The player climbed a stair of about 4 units.";
        STEP_8 = 7, "One of about 8 units.";
        STEP_12 = 8, "One of about 12 units.";
        STEP_16 = 9, "One of about 16 units.";
        FALL_SHORT = 10, "A harmless landing.";
        FALL_MEDIUM = 11, "A landing that hurts.";
        FALL_FAR = 12, "One that hurts more.";
        JUMP_PAD = 13, "A jump pad fired. The argument is 1 if it is steep.";
        JUMP = 14, "A jump.";
        WATER_TOUCH = 15, "The feet entered a liquid.";
        WATER_LEAVE = 16, "The feet left it.";
        WATER_UNDER = 17, "The head went under.";
        WATER_CLEAR = 18, "The head came up.";
        ITEM_PICKUP = 19, "The item in the argument was picked up.";
        GLOBAL_ITEM_PICKUP = 20, "Likewise, and everybody hears it.";
        NO_AMMO = 21, "The trigger was pulled on an empty weapon.";
        CHANGE_WEAPON = 22, "The player began to change weapons.";
        FIRE_WEAPON = 23, "The player fired.";
        USE_NOTHING = 24, "The player tried to use a holdable, and had none. See [`Event::using`].";
        ITEM_RESPAWN = 40, "An item returned.";
        ITEM_POP = 41, "An item vanished.";
        PLAYER_TELEPORT_IN = 42, "A player appeared.";
        PLAYER_TELEPORT_OUT = 43, "A player disappeared.";
        GRENADE_BOUNCE = 44, "A grenade bounced.";
        GENERAL_SOUND = 45, "The sound in the argument plays here.";
        GLOBAL_SOUND = 46, "It plays everywhere.";
        GLOBAL_TEAM_SOUND = 47, "The [`TeamSound`] in the argument plays everywhere.";
        BULLET_HIT_FLESH = 48, "A bullet of `other_entity` hit the entity in the argument.";
        BULLET_HIT_WALL = 49, "It hit a wall that faces the packed direction in the argument.";
        MISSILE_HIT = 50, "A missile hit `other_entity`. The argument is a packed direction.";
        MISSILE_MISS = 51, "A missile hit a wall, likewise.";
        MISSILE_MISS_METAL = 52, "A missile hit metal, likewise.";
        RAIL_TRAIL = 53, "A slug came here from `origin2`. The argument is a packed direction, or 255.";
        SHOTGUN = 54, "A shotgun fired along `origin2`. The argument seeds the pattern.";
        BULLET = 55, "A bullet was fired.";
        PAIN = 56, "A player was hurt. The argument is the health left.";
        DEATH1 = 57, "A player died.";
        DEATH2 = 58, "A player died with the second cry.";
        DEATH3 = 59, "A player died with the third cry.";
        OBITUARY = 60, "`other_entity2` killed `other_entity` by the [`MeansOfDeath`] in the argument.";
        POWERUP_QUAD = 61, "The quad damage acted.";
        POWERUP_BATTLE_SUIT = 62, "The battle suit acted.";
        POWERUP_REGEN = 63, "Regeneration acted.";
        GIB_PLAYER = 64, "A body burst.";
        SCORE_PLUM = 65, "`other_entity` scored the points in `time`.";
        MINE_STICK = 66, "A mine stuck to something.";
        MINE_TRIGGER = 67, "A mine was set off.";
        KAMIKAZE = 68, "The kamikaze exploded.";
        OBELISK_EXPLODE = 69, "An obelisk fell.";
        OBELISK_PAIN = 70, "An obelisk was hit.";
        INVULNERABILITY_IMPACT = 71, "A shot hit an invulnerability sphere.";
        JUICED = 72, "A mine exploded inside such a sphere.";
        LIGHTNING_BOLT = 73, "Lightning glanced off one.";
        DEBUG_LINE = 74, "A line to draw for debugging.";
        STOP_LOOPING_SOUND = 75, "The entity's looping sound ends.";
        TAUNT = 76, "A taunt.";
        TAUNT_YES = 77, "A signal for yes.";
        TAUNT_NO = 78, "A signal for no.";
        TAUNT_FOLLOW_ME = 79, "A signal to follow.";
        TAUNT_GET_FLAG = 80, "A signal to get the flag.";
        TAUNT_GUARD_BASE = 81, "A signal to guard the base.";
        TAUNT_PATROL = 82, "A signal to patrol.";
    }
}

impl Event {
    /// How long an entity carries an event, in milliseconds.
    pub const LIFETIME: i32 = 300;

    /// The event in an `event` or `external_event` field.
    pub fn from_field(field: i32) -> Self {
        Self(field & !REPEAT_BITS)
    }

    /// The field that announces this event, in place of `previous`.
    pub fn after(self, previous: i32) -> i32 {
        self.0 | (previous.wrapping_add(0x100) & REPEAT_BITS)
    }

    /// The event of using a holdable.
    pub const fn using(holdable: Holdable) -> Self {
        Self(Self::USE_NOTHING.0 + holdable.0)
    }

    /// The holdable that this event uses, if it is such an event.
    pub fn used(self) -> Option<Holdable> {
        (Self::USE_NOTHING..Self::ITEM_RESPAWN)
            .contains(&self)
            .then(|| Holdable(self.0 - Self::USE_NOTHING.0))
    }
}

/// How many of a player's predictable events have been passed on to others. It starts as the player's
/// `event_sequence`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct EventCursor(pub i32);

impl EventCursor {
    /// The oldest event not yet passed on, as an event field with its repeat bits, and its argument. A state
    /// keeps two; older ones are skipped.
    pub fn next(&mut self, player: &PlayerState) -> Option<(i32, i32)> {
        if self.0 >= player.event_sequence {
            return None;
        }
        let sequence = self.0.max(player.event_sequence.saturating_sub(2));
        self.0 = sequence + 1;
        let slot = (sequence & 1) as usize;
        Some((player.events[slot] | ((sequence << 8) & REPEAT_BITS), player.event_parms[slot]))
    }
}

open_set! {
    /// What caused damage.
    MeansOfDeath {
        UNKNOWN = 0, "No known cause.";
        SHOTGUN = 1, "Pellets.";
        GAUNTLET = 2, "The gauntlet.";
        MACHINEGUN = 3, "Machinegun bullets.";
        GRENADE = 4, "A direct hit by a grenade.";
        GRENADE_SPLASH = 5, "A grenade's blast.";
        ROCKET = 6, "A direct hit by a rocket.";
        ROCKET_SPLASH = 7, "A rocket's blast.";
        PLASMA = 8, "A direct hit by plasma.";
        PLASMA_SPLASH = 9, "Plasma's blast.";
        RAILGUN = 10, "A slug.";
        LIGHTNING = 11, "The lightning gun.";
        BFG = 12, "A direct hit by the BFG.";
        BFG_SPLASH = 13, "The BFG's blast.";
        WATER = 14, "Drowning.";
        SLIME = 15, "Slime.";
        LAVA = 16, "Lava.";
        CRUSH = 17, "A mover.";
        TELEFRAG = 18, "Somebody appearing in the same place.";
        FALLING = 19, "A fall.";
        SUICIDE = 20, "The `kill` command.";
        TARGET_LASER = 21, "A map's laser.";
        TRIGGER_HURT = 22, "A map's harmful volume.";
        NAIL = 23, "Nails.";
        CHAINGUN = 24, "Chaingun bullets.";
        PROXIMITY_MINE = 25, "A mine.";
        KAMIKAZE = 26, "The kamikaze.";
        JUICED = 27, "A mine inside an invulnerability sphere.";
        GRAPPLE = 28, "The hook.";
    }
}

closed_set! {
    /// The argument of [`Event::GLOBAL_TEAM_SOUND`].
    TeamSound {
        RedCapture = 0, "Red captured a flag.";
        BlueCapture = 1, "Blue captured a flag.";
        RedReturn = 2, "A flag went home, as red hears it.";
        BlueReturn = 3, "A flag went home, as blue hears it.";
        RedTaken = 4, "Red took a flag.";
        BlueTaken = 5, "Blue took a flag.";
        RedObeliskAttacked = 6, "The red obelisk is under attack.";
        BlueObeliskAttacked = 7, "The blue obelisk is under attack.";
        RedScored = 8, "Red scored.";
        BlueScored = 9, "Blue scored.";
        RedTookLead = 10, "Red leads.";
        BlueTookLead = 11, "Blue leads.";
        TeamsTied = 12, "The scores are level.";
        Kamikaze = 13, "The kamikaze went off.";
    }
}
