//! The order and width of each state's fields on the wire. Those that change most often come first.

use Field::{Float, Signed, Unsigned};

use crate::{EntityState, PlayerState};

/// Bits in an entity number.
pub const ENTITY_BITS: u32 = 10;

/// One field of a state; for an integer, with its width in bits.
pub enum Field<'a> {
    Unsigned(&'a mut i32, u32),
    Signed(&'a mut i32, u32),
    Float(&'a mut f32),
}

impl Field<'_> {
    /// The field's bits in memory. Comparing these makes a NaN equal to itself.
    pub fn pattern(&self) -> u32 {
        match self {
            Unsigned(value, _) | Signed(value, _) => **value as u32,
            Float(value) => value.to_bits(),
        }
    }

    pub fn is_zero(&self) -> bool {
        match self {
            Unsigned(value, _) | Signed(value, _) => **value == 0,
            Float(value) => **value == 0.0,
        }
    }

    pub fn clear(&mut self) {
        match self {
            Unsigned(value, _) | Signed(value, _) => **value = 0,
            Float(value) => **value = 0.0,
        }
    }
}

/// Every field of an entity but its number.
#[inline(always)]
pub fn of_entity(entity: &mut EntityState) -> [Field<'_>; 51] {
    [
        Unsigned(&mut entity.position.time, 32),
        Float(&mut entity.position.base.x),
        Float(&mut entity.position.base.y),
        Float(&mut entity.position.delta.x),
        Float(&mut entity.position.delta.y),
        Float(&mut entity.position.base.z),
        Float(&mut entity.rotation.base.y),
        Float(&mut entity.position.delta.z),
        Float(&mut entity.rotation.base.x),
        Unsigned(&mut entity.event, 10),
        Float(&mut entity.angles2.y),
        Unsigned(&mut entity.kind, 8),
        Unsigned(&mut entity.torso_anim, 8),
        Unsigned(&mut entity.event_parm, 8),
        Unsigned(&mut entity.legs_anim, 8),
        Unsigned(&mut entity.ground_entity, ENTITY_BITS),
        Unsigned(&mut entity.position.kind, 8),
        Unsigned(&mut entity.flags, 19),
        Unsigned(&mut entity.other_entity, ENTITY_BITS),
        Unsigned(&mut entity.weapon, 8),
        Unsigned(&mut entity.client, 8),
        Float(&mut entity.angles.y),
        Unsigned(&mut entity.position.duration, 32),
        Unsigned(&mut entity.rotation.kind, 8),
        Float(&mut entity.origin.x),
        Float(&mut entity.origin.y),
        Float(&mut entity.origin.z),
        Unsigned(&mut entity.solid, 24),
        Unsigned(&mut entity.powerups, 16),
        Unsigned(&mut entity.model, 8),
        Unsigned(&mut entity.other_entity2, ENTITY_BITS),
        Unsigned(&mut entity.loop_sound, 8),
        Unsigned(&mut entity.generic, 8),
        Float(&mut entity.origin2.z),
        Float(&mut entity.origin2.x),
        Float(&mut entity.origin2.y),
        Unsigned(&mut entity.model2, 8),
        Float(&mut entity.angles.x),
        Unsigned(&mut entity.time, 32),
        Unsigned(&mut entity.rotation.time, 32),
        Unsigned(&mut entity.rotation.duration, 32),
        Float(&mut entity.rotation.base.z),
        Float(&mut entity.rotation.delta.x),
        Float(&mut entity.rotation.delta.y),
        Float(&mut entity.rotation.delta.z),
        Unsigned(&mut entity.time2, 32),
        Float(&mut entity.angles.z),
        Float(&mut entity.angles2.x),
        Float(&mut entity.angles2.z),
        Unsigned(&mut entity.constant_light, 32),
        Unsigned(&mut entity.frame, 16),
    ]
}

/// Every field of a player but the four tables.
#[inline(always)]
pub fn of_player(player: &mut PlayerState) -> [Field<'_>; 48] {
    let [event0, event1] = &mut player.events;
    let [parm0, parm1] = &mut player.event_parms;
    let [pitch, yaw, roll] = &mut player.delta_angles;
    [
        Unsigned(&mut player.command_time, 32),
        Float(&mut player.origin.x),
        Float(&mut player.origin.y),
        Unsigned(&mut player.bob_cycle, 8),
        Float(&mut player.velocity.x),
        Float(&mut player.velocity.y),
        Float(&mut player.view_angles.y),
        Float(&mut player.view_angles.x),
        Signed(&mut player.weapon_time, 16),
        Float(&mut player.origin.z),
        Float(&mut player.velocity.z),
        Unsigned(&mut player.legs_timer, 8),
        Signed(&mut player.move_time, 16),
        Unsigned(&mut player.event_sequence, 16),
        Unsigned(&mut player.torso_anim, 8),
        Unsigned(&mut player.movement_dir, 4),
        Unsigned(event0, 8),
        Unsigned(&mut player.legs_anim, 8),
        Unsigned(event1, 8),
        Unsigned(&mut player.move_flags, 16),
        Unsigned(&mut player.ground_entity, ENTITY_BITS),
        Unsigned(&mut player.weapon_state, 4),
        Unsigned(&mut player.flags, 16),
        Unsigned(&mut player.external_event, 10),
        Unsigned(&mut player.gravity, 16),
        Unsigned(&mut player.speed, 16),
        Unsigned(yaw, 16),
        Unsigned(&mut player.external_event_parm, 8),
        Signed(&mut player.view_height, 8),
        Unsigned(&mut player.damage_event, 8),
        Unsigned(&mut player.damage_yaw, 8),
        Unsigned(&mut player.damage_pitch, 8),
        Unsigned(&mut player.damage_count, 8),
        Unsigned(&mut player.generic, 8),
        Unsigned(&mut player.move_kind, 8),
        Unsigned(pitch, 16),
        Unsigned(roll, 16),
        Unsigned(&mut player.torso_timer, 12),
        Unsigned(parm0, 8),
        Unsigned(parm1, 8),
        Unsigned(&mut player.client, 8),
        Unsigned(&mut player.weapon, 5),
        Float(&mut player.view_angles.z),
        Float(&mut player.grapple_point.x),
        Float(&mut player.grapple_point.y),
        Float(&mut player.grapple_point.z),
        Unsigned(&mut player.jump_pad_entity, ENTITY_BITS),
        Unsigned(&mut player.loop_sound, 16),
    ]
}

/// A player's tables, each with the width of its signed entries.
pub fn tables(player: &mut PlayerState) -> [(&mut [i32; 16], u32); 4] {
    [
        (&mut player.stats, 16),
        (&mut player.persistant, 16),
        (&mut player.ammo, 16),
        (&mut player.powerups, 32),
    ]
}
