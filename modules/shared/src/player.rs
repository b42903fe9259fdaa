//! Typed access to a player's state and input, and what other players see of that state.

use glam::Vec3;
use harena_sdk::{EntityId, EntityState, PlayerState, UserCommand};

use crate::entity::{entity_in, slot_bit};
use crate::sets::{closed_set, flag_set, open_set};
use crate::{
    EntityFlags, EntityKind, EntityStateExt, Event, EventCursor, GIB_HEALTH, Powerup, Team, TrajectoryKind,
    Weapon, angles,
};

closed_set! {
    /// Which physics apply to a player.
    MoveKind {
        Normal = 0, "Alive and playing.";
        Noclip = 1, "Flying through walls.";
        Spectator = 2, "Flying, but stopped by walls.";
        Dead = 3, "Falling and sliding without control.";
        Frozen = 4, "Held in place.";
        Intermission = 5, "Looking at the final scores.";
        Podium = 6, "Looking at the winners of a single-player match.";
    }
}

closed_set! {
    /// What the weapon in hand is doing.
    WeaponState {
        Ready = 0, "Nothing.";
        Raising = 1, "Coming up.";
        Dropping = 2, "Going down, to be changed.";
        Firing = 3, "Recovering from a shot.";
    }
}

flag_set! {
    /// What movement remembers between commands.
    MoveFlags {
        DUCKED = 1, "The player is crouching.";
        JUMP_HELD = 2, "The jump key has not been released since the last jump.";
        BACKWARDS_JUMP = 8, "The last jump was backwards.";
        BACKWARDS_RUN = 16, "The last run was backwards.";
        TIME_LAND = 32, "`move_time` counts down from a hard landing.";
        TIME_KNOCKBACK = 64, "The ground gives no grip until `move_time` ends.";
        TIME_WATER_JUMP = 256, "The player leaps from water, without control until `move_time` ends.";
        RESPAWNED = 512, "No firing or jumping until the trigger is released.";
        USE_ITEM_HELD = 1024, "The use key has not been released since the last use.";
        GRAPPLE_PULL = 2048, "The player is pulled to `grapple_point`.";
        FOLLOW = 4096, "The state is that of a followed player.";
        SCOREBOARD = 8192, "The spectator sees only the scores.";
        INVULNERABILITY_EXPANDED = 16384, "The invulnerability sphere has its full size.";
        ELIMINATION_WARMUP = 32768, "The round has not begun, so weapons do not fire.";
    }
}

flag_set! {
    /// The buttons of a user command.
    Buttons {
        ATTACK = 1, "Fire.";
        TALK = 2, "The player is typing, so other input is ignored.";
        USE_HOLDABLE = 4, "Use the holdable.";
        GESTURE = 8, "Taunt.";
        WALKING = 16, "Move without footsteps.";
        AFFIRMATIVE = 32, "Signal yes.";
        NEGATIVE = 64, "Signal no.";
        GET_FLAG = 128, "Signal to get the flag.";
        GUARD_BASE = 256, "Signal to guard the base.";
        PATROL = 512, "Signal to patrol.";
        FOLLOW_ME = 1024, "Signal to follow.";
        ANY = 2048, "Some key is down.";
    }
}

open_set! {
    /// One of the 16 slots of `stats`, which a respawn clears.
    Stat {
        HEALTH = 0, "Health.";
        HOLDABLE_ITEM = 1, "The item number of the holdable.";
        RUNE_ITEM = 2, "The item number of the rune.";
        WEAPONS = 3, "A bit for each weapon owned.";
        ARMOR = 4, "Armour.";
        DEAD_YAW = 5, "Where a dead player looks, in degrees.";
        CLIENTS_READY = 6, "A bit for each of the first 16 clients that wants the intermission to end.";
        MAX_HEALTH = 7, "The usual limit of health and armour, after the handicap.";
    }
}

open_set! {
    /// One of the 16 slots of `persistant`, which outlive a death.
    Persistant {
        SCORE = 0, "The score.";
        HITS = 1, "Rises when the player hurts an enemy, and falls for a teammate.";
        RANK = 2, "The place, from 0, perhaps with [`RANK_TIED`](crate::RANK_TIED).";
        TEAM = 3, "The [`Team`].";
        SPAWN_COUNT = 4, "Rises at each respawn.";
        PLAYER_EVENTS = 5, "The [`PlayerEvents`].";
        ATTACKER = 6, "The entity that last hurt the player.";
        ATTACKEE_ARMOR = 7, "The health and, in the low byte, the armour of the last victim.";
        KILLED = 8, "Deaths.";
        IMPRESSIVE_COUNT = 9, "Medals for two railgun hits.";
        EXCELLENT_COUNT = 10, "Medals for two quick frags.";
        DEFEND_COUNT = 11, "Medals for defences.";
        ASSIST_COUNT = 12, "Medals for assists.";
        GAUNTLET_FRAG_COUNT = 13, "Medals for gauntlet frags.";
        CAPTURES = 14, "Captures.";
    }
}

flag_set! {
    /// Bits that flip in [`Persistant::PLAYER_EVENTS`] to have the announcer speak.
    PlayerEvents {
        DENIED = 1, "Somebody took a powerup from under the player's nose.";
        GAUNTLET = 2, "The player died by the gauntlet.";
        NEAR_CAPTURE = 4, "A flag carrier died just short of capturing.";
    }
}

/// Typed access to a [`UserCommand`].
pub trait UserCommandExt {
    /// The buttons held.
    fn buttons(&self) -> Buttons;
    /// The weapon selected.
    fn weapon(&self) -> Weapon;
}

impl UserCommandExt for UserCommand {
    fn buttons(&self) -> Buttons {
        Buttons::from_bits_retain(self.buttons)
    }

    fn weapon(&self) -> Weapon {
        Weapon(self.weapon.into())
    }
}

/// Typed access to a [`PlayerState`]. A slot outside the 16 reads as 0, and writing it does nothing.
pub trait PlayerStateExt {
    /// Which physics apply. An unknown number counts as frozen.
    fn move_kind(&self) -> MoveKind;
    /// What movement remembers.
    fn move_flags(&self) -> MoveFlags;
    /// Sets or clears some of that.
    fn set_move_flags(&mut self, flags: MoveFlags, on: bool);
    /// The flags of the player's entity.
    fn flags(&self) -> EntityFlags;
    /// Sets or clears some of them.
    fn set_flags(&mut self, flags: EntityFlags, on: bool);
    /// The player's entity.
    fn entity(&self) -> EntityId;
    /// What the player stands on.
    fn ground(&self) -> Option<EntityId>;
    /// Where the player looks from.
    fn eye(&self) -> Vec3;

    /// A stat.
    fn stat(&self, stat: Stat) -> i32;
    /// Sets a stat.
    fn set_stat(&mut self, stat: Stat, value: i32);
    /// A value that outlives a death.
    fn persistant(&self, slot: Persistant) -> i32;
    /// Sets such a value.
    fn set_persistant(&mut self, slot: Persistant, value: i32);
    /// Adds to such a value.
    fn add_persistant(&mut self, slot: Persistant, amount: i32);
    /// The health.
    fn health(&self) -> i32;
    /// The team.
    fn team(&self) -> Team;

    /// The weapon in hand.
    fn weapon(&self) -> Weapon;
    /// What it is doing.
    fn weapon_state(&self) -> WeaponState;
    /// Whether the player owns `weapon`.
    fn has_weapon(&self, weapon: Weapon) -> bool;
    /// Gives the player `weapon`, without ammunition.
    fn give_weapon(&mut self, weapon: Weapon);
    /// Gives the player `weapon`, with this much ammunition.
    fn arm(&mut self, weapon: Weapon, ammo: i32);
    /// Takes `weapon` and its ammunition away.
    fn take_weapon(&mut self, weapon: Weapon);
    /// The ammunition for `weapon`; -1 never runs out.
    fn ammo(&self, weapon: Weapon) -> i32;
    /// Sets that.
    fn set_ammo(&mut self, weapon: Weapon, ammo: i32);
    /// The level time at which `powerup` ends, or 0 without it.
    fn powerup(&self, powerup: Powerup) -> i32;
    /// Sets that.
    fn set_powerup(&mut self, powerup: Powerup, until: i32);
    /// Whether the player carries `powerup`.
    fn has_powerup(&self, powerup: Powerup) -> bool;

    /// Adds an event that prediction adds too.
    fn add_predictable_event(&mut self, event: Event, parm: i32);
    /// The predictable events, with their arguments, since `event_sequence` was `sequence`: the last two at
    /// most.
    fn events_since(&self, sequence: i32) -> impl Iterator<Item = (Event, i32)> + use<Self>;
    /// Replaces the event that prediction cannot foresee.
    fn add_external_event(&mut self, event: Event, parm: i32);

    /// Throws the player off `pad`, unless the player flies or is not playing. After a move that touches no
    /// pad, set `jump_pad_entity` to 0, or that pad will be silent next time.
    fn touch_jump_pad(&mut self, pad: &EntityState);

    /// Writes what others see of the player into `entity`, with one event that `events` has not yet passed
    /// on. `snap` cuts position and angles to whole numbers, which are cheaper to send.
    fn write_entity(&self, entity: &mut EntityState, events: &mut EventCursor, snap: bool);
}

impl PlayerStateExt for PlayerState {
    fn move_kind(&self) -> MoveKind {
        MoveKind::from_wire(self.move_kind).unwrap_or(MoveKind::Frozen)
    }

    fn move_flags(&self) -> MoveFlags {
        MoveFlags::from_bits_retain(self.move_flags)
    }

    fn set_move_flags(&mut self, flags: MoveFlags, on: bool) {
        self.move_flags = if on { self.move_flags | flags.bits() } else { self.move_flags & !flags.bits() };
    }

    fn flags(&self) -> EntityFlags {
        EntityFlags::from_bits_retain(self.flags)
    }

    fn set_flags(&mut self, flags: EntityFlags, on: bool) {
        self.flags = if on { self.flags | flags.bits() } else { self.flags & !flags.bits() };
    }

    fn entity(&self) -> EntityId {
        entity_in(self.client).unwrap_or(EntityId::NONE)
    }

    fn ground(&self) -> Option<EntityId> {
        entity_in(self.ground_entity)
    }

    fn eye(&self) -> Vec3 {
        self.origin.with_z(self.origin.z + self.view_height as f32)
    }

    fn stat(&self, stat: Stat) -> i32 {
        read(&self.stats, stat.0)
    }

    fn set_stat(&mut self, stat: Stat, value: i32) {
        write(&mut self.stats, stat.0, value);
    }

    fn persistant(&self, slot: Persistant) -> i32 {
        read(&self.persistant, slot.0)
    }

    fn set_persistant(&mut self, slot: Persistant, value: i32) {
        write(&mut self.persistant, slot.0, value);
    }

    fn add_persistant(&mut self, slot: Persistant, amount: i32) {
        self.set_persistant(slot, self.persistant(slot).wrapping_add(amount));
    }

    fn health(&self) -> i32 {
        self.stat(Stat::HEALTH)
    }

    fn team(&self) -> Team {
        Team::from_wire(self.persistant(Persistant::TEAM)).unwrap_or_default()
    }

    fn weapon(&self) -> Weapon {
        Weapon(self.weapon)
    }

    fn weapon_state(&self) -> WeaponState {
        WeaponState::from_wire(self.weapon_state).unwrap_or_default()
    }

    fn has_weapon(&self, weapon: Weapon) -> bool {
        self.stat(Stat::WEAPONS) & slot_bit(weapon.0) != 0
    }

    fn give_weapon(&mut self, weapon: Weapon) {
        self.set_stat(Stat::WEAPONS, self.stat(Stat::WEAPONS) | slot_bit(weapon.0));
    }

    fn arm(&mut self, weapon: Weapon, ammo: i32) {
        self.give_weapon(weapon);
        self.set_ammo(weapon, ammo);
    }

    fn take_weapon(&mut self, weapon: Weapon) {
        self.set_stat(Stat::WEAPONS, self.stat(Stat::WEAPONS) & !slot_bit(weapon.0));
        self.set_ammo(weapon, 0);
    }

    fn ammo(&self, weapon: Weapon) -> i32 {
        read(&self.ammo, weapon.0)
    }

    fn set_ammo(&mut self, weapon: Weapon, ammo: i32) {
        write(&mut self.ammo, weapon.0, ammo);
    }

    fn powerup(&self, powerup: Powerup) -> i32 {
        read(&self.powerups, powerup.0)
    }

    fn set_powerup(&mut self, powerup: Powerup, until: i32) {
        write(&mut self.powerups, powerup.0, until);
    }

    fn has_powerup(&self, powerup: Powerup) -> bool {
        self.powerup(powerup) != 0
    }

    fn add_predictable_event(&mut self, event: Event, parm: i32) {
        let slot = (self.event_sequence & 1) as usize;
        self.events[slot] = event.0;
        self.event_parms[slot] = parm;
        self.event_sequence = self.event_sequence.wrapping_add(1);
    }

    fn events_since(&self, sequence: i32) -> impl Iterator<Item = (Event, i32)> + use<> {
        let (events, parms) = (self.events, self.event_parms);
        (sequence.max(self.event_sequence.saturating_sub(2))..self.event_sequence)
            .map(|sequence| (sequence & 1) as usize)
            .map(move |slot| (Event(events[slot]), parms[slot]))
    }

    fn add_external_event(&mut self, event: Event, parm: i32) {
        self.external_event = event.after(self.external_event);
        self.external_event_parm = parm;
    }

    fn touch_jump_pad(&mut self, pad: &EntityState) {
        if self.move_kind() != MoveKind::Normal || self.has_powerup(Powerup::FLIGHT) {
            return;
        }
        let number = i32::from(pad.number.0);
        if self.jump_pad_entity != number {
            let steep = angles::signed(angles::from_vector(pad.origin2).x).abs() >= 45.0;
            self.add_predictable_event(Event::JUMP_PAD, steep.into());
        }
        self.jump_pad_entity = number;
        self.velocity = pad.origin2;
    }

    fn write_entity(&self, entity: &mut EntityState, events: &mut EventCursor, snap: bool) {
        let unseen = matches!(self.move_kind(), MoveKind::Intermission | MoveKind::Spectator)
            || self.health() <= GIB_HEALTH;
        // Through integers, as a negative zero would cost 32 bits on the wire.
        let snapped = |vector: Vec3| if snap { vector.as_ivec3().as_vec3() } else { vector };

        entity.number = self.entity();
        entity.client = self.client;
        entity.kind = if unseen { EntityKind::INVISIBLE.0 } else { EntityKind::PLAYER.0 };
        entity.flags = self.flags;
        entity.set_flags(EntityFlags::DEAD, self.health() <= 0);

        entity.position.kind = TrajectoryKind::Interpolate.wire();
        entity.position.base = snapped(self.origin);
        entity.position.delta = self.velocity;
        entity.rotation.kind = TrajectoryKind::Interpolate.wire();
        entity.rotation.base = snapped(self.view_angles);
        entity.angles2.y = self.movement_dir as f32;
        entity.ground_entity = self.ground_entity;

        entity.legs_anim = self.legs_anim;
        entity.torso_anim = self.torso_anim;
        entity.weapon = self.weapon;
        entity.powerups = (0..16).filter(|&slot| self.has_powerup(Powerup(slot))).map(slot_bit).sum();
        entity.loop_sound = self.loop_sound;
        entity.generic = self.generic;

        if self.external_event != 0 {
            (entity.event, entity.event_parm) = (self.external_event, self.external_event_parm);
        } else if let Some(next) = events.next(self) {
            (entity.event, entity.event_parm) = next;
        }
    }
}

fn read(slots: &[i32; 16], slot: i32) -> i32 {
    slots.get(slot as usize).copied().unwrap_or(0)
}

fn write(slots: &mut [i32; 16], slot: i32, value: i32) {
    if let Some(slot) = slots.get_mut(slot as usize) {
        *slot = value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn others_get_the_last_two_events_one_at_a_time() {
        let (mut player, mut entity, mut cursor) = <(PlayerState, EntityState, EventCursor)>::default();
        for event in [Event::FOOTSTEP, Event::JUMP, Event::JUMP] {
            player.add_predictable_event(event, 0);
        }
        let fields = [(); 3].map(|()| {
            player.write_entity(&mut entity, &mut cursor, false);
            entity.event
        });
        assert_eq!(fields, [0x10E, 0x20E, 0x20E]);
    }

    #[test]
    fn others_see_a_truncated_position_and_no_gibbed_body() {
        let mut player = PlayerState { origin: Vec3::new(1.9, -1.9, -0.5), ..PlayerState::default() };
        let mut entity = EntityState::default();
        player.set_stat(Stat::HEALTH, GIB_HEALTH);
        player.set_powerup(Powerup::QUAD, 9000);
        player.write_entity(&mut entity, &mut EventCursor::default(), true);
        assert_eq!(entity.position.base.to_array().map(f32::to_bits), [1.0, -1.0, 0.0].map(f32::to_bits));
        assert_eq!((entity.kind(), entity.flags()), (EntityKind::INVISIBLE, EntityFlags::DEAD));
        assert!(entity.has_powerup(Powerup::QUAD));
    }

    #[test]
    fn a_jump_pad_sounds_once_however_long_it_is_touched() {
        let pad =
            EntityState { number: EntityId(80), origin2: Vec3::new(100.0, 0.0, 700.0), ..Default::default() };
        let mut player = PlayerState::default();
        player.touch_jump_pad(&pad);
        player.touch_jump_pad(&pad);
        assert_eq!(player.events_since(0).collect::<Vec<_>>(), [(Event::JUMP_PAD, 1)]);
        assert_eq!(player.velocity, pad.origin2);
    }
}
