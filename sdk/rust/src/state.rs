//! What travels between server and client.
//!
//! A field has 32 bits on the wire unless it names fewer; higher bits do not arrive. Level time is in
//! milliseconds.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::EntityId;
use crate::bindings::{mirror, state};

/// A value that changes with time by a formula, so that it need not be sent again.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Trajectory {
    /// Which formula applies. Game and cgame agree on the numbers. 8 bits.
    pub kind: i32,
    /// When the motion starts, in level time.
    pub time: i32,
    /// How long it lasts, or its period, in milliseconds.
    pub duration: i32,
    /// The value at `time`.
    pub base: Vec3,
    /// The rate of change, or the amplitude.
    pub delta: Vec3,
}

/// What clients know of an entity.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct EntityState {
    /// The entity's slot.
    pub number: EntityId,
    /// What sort of thing it is. 8 bits.
    pub kind: i32,
    /// Bits that game and cgame agree on. 19 bits.
    pub flags: i32,
    /// How it moves.
    pub position: Trajectory,
    /// How it turns, in degrees.
    pub rotation: Trajectory,
    /// A time whose meaning depends on `kind`.
    pub time: i32,
    /// A second such time.
    pub time2: i32,
    /// A point whose meaning depends on `kind`.
    pub origin: Vec3,
    /// A second such point, such as the start of a beam or a portal's camera.
    pub origin2: Vec3,
    /// Angles whose meaning depends on `kind`.
    pub angles: Vec3,
    /// More such angles.
    pub angles2: Vec3,
    /// A related entity, such as a shooter. 10 bits.
    pub other_entity: i32,
    /// A second related entity. 10 bits.
    pub other_entity2: i32,
    /// What it stands on; 1023 in the air. 10 bits.
    pub ground_entity: i32,
    /// A glow: red, green, blue and a quarter of the radius, from the lowest byte up.
    pub constant_light: i32,
    /// The sound it keeps making, by configstring index. 8 bits.
    pub loop_sound: i32,
    /// Its model, by configstring index, item number or inline model. 8 bits.
    pub model: i32,
    /// A second model. 8 bits.
    pub model2: i32,
    /// The player it shows. 8 bits.
    pub client: i32,
    /// Its animation frame. 16 bits.
    pub frame: i32,
    /// Its shape for prediction, which the engine packs from its body when it is linked.
    pub solid: i32,
    /// The latest event, under two bits that count repeats. 10 bits.
    pub event: i32,
    /// That event's argument. 8 bits.
    pub event_parm: i32,
    /// A bit for each powerup it carries. 16 bits.
    pub powerups: i32,
    /// The weapon it holds or came from. 8 bits.
    pub weapon: i32,
    /// The animation of its legs. 8 bits.
    pub legs_anim: i32,
    /// The animation of its torso. 8 bits.
    pub torso_anim: i32,
    /// Free for the mod. 8 bits.
    pub generic: i32,
}

/// What a client knows of its own player.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct PlayerState {
    /// The time of the last user command applied.
    pub command_time: i32,
    /// Which physics apply: walking, flying, dead and so on. 8 bits.
    pub move_kind: i32,
    /// The phase of the footsteps. 8 bits.
    pub bob_cycle: i32,
    /// Bits that movement keeps between commands. 16 bits.
    pub move_flags: i32,
    /// Milliseconds until the timed bits of `move_flags` clear. 16 bits, signed.
    pub move_time: i32,
    /// Where the player is.
    pub origin: Vec3,
    /// Units a second.
    pub velocity: Vec3,
    /// Milliseconds until the weapon can act. 16 bits, signed.
    pub weapon_time: i32,
    /// Units a second squared. 16 bits.
    pub gravity: i32,
    /// Running speed, in units a second. 16 bits.
    pub speed: i32,
    /// Added to a user command's angles to give the view.
    pub delta_angles: [i32; 3],
    /// What the player stands on; 1023 in the air. 10 bits.
    pub ground_entity: i32,
    /// Milliseconds until the legs take another animation. 8 bits.
    pub legs_timer: i32,
    /// The animation of the legs. 8 bits.
    pub legs_anim: i32,
    /// Milliseconds until the torso takes another animation. 12 bits.
    pub torso_timer: i32,
    /// The animation of the torso. 8 bits.
    pub torso_anim: i32,
    /// Which of eight ways the legs point, relative to the view. 4 bits.
    pub movement_dir: i32,
    /// Where a grapple pulls to.
    pub grapple_point: Vec3,
    /// Bits copied to the player's entity. 16 bits.
    pub flags: i32,
    /// How many predictable events there have been. 16 bits.
    pub event_sequence: i32,
    /// The last two predictable events, by `event_sequence` modulo 2. 8 bits each.
    pub events: [i32; 2],
    /// Their arguments. 8 bits each.
    pub event_parms: [i32; 2],
    /// The latest event that the client cannot predict. 10 bits.
    pub external_event: i32,
    /// Its argument. 8 bits.
    pub external_event_parm: i32,
    /// Whose state this is; another player's while following them. 8 bits.
    pub client: i32,
    /// The weapon in hand. 5 bits.
    pub weapon: i32,
    /// What that weapon is doing. 4 bits.
    pub weapon_state: i32,
    /// Pitch, yaw and roll, in degrees.
    pub view_angles: Vec3,
    /// The height of the eye above `origin`. 8 bits, signed.
    pub view_height: i32,
    /// Changes each time the player is hurt. 8 bits.
    pub damage_event: i32,
    /// The yaw that the damage came from, in 256ths of a turn.
    pub damage_yaw: i32,
    /// Its pitch, likewise.
    pub damage_pitch: i32,
    /// How much it was. 8 bits.
    pub damage_count: i32,
    /// Health, armour and the like: 16 values of 16 bits, signed.
    pub stats: [i32; 16],
    /// What outlives a death: 16 values of 16 bits, signed. The engine reports the first as the score.
    pub persistant: [i32; 16],
    /// When each powerup ends: 16 level times.
    pub powerups: [i32; 16],
    /// Ammunition for each weapon: 16 values of 16 bits, signed.
    pub ammo: [i32; 16],
    /// Free for the mod. 8 bits.
    pub generic: i32,
    /// The sound the player keeps making, by configstring index. 16 bits.
    pub loop_sound: i32,
    /// The jump pad being touched. 10 bits.
    pub jump_pad_entity: i32,
}

/// A player's input over one client frame.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct UserCommand {
    /// The level time at which this input ends.
    pub server_time: i32,
    /// Where the player points, before `delta_angles`.
    pub angles: [i32; 3],
    /// A bit for each of `+button0` to `+button14`; `+attack` is the lowest. 16 bits.
    pub buttons: i32,
    /// The weapon that cgame selected.
    pub weapon: u8,
    /// Forward movement, from -127 to 127.
    pub forward: i8,
    /// Sideways movement, likewise.
    pub right: i8,
    /// Jumping when positive, crouching when negative.
    pub up: i8,
}

/// A mirror that also crosses as words.
macro_rules! packed_mirror {
    ($ours:ident = $module:ident::$theirs:ident { $($field:ident),* }) => {
        mirror!($ours = $module::$theirs { $($field),* });
        crate::words::words!($ours { $($field),* });
    };
}

packed_mirror!(Trajectory = state::Trajectory { kind, time, duration, base, delta });
packed_mirror!(
    EntityState = state::EntityState {
        number,
        kind,
        flags,
        position,
        rotation,
        time,
        time2,
        origin,
        origin2,
        angles,
        angles2,
        other_entity,
        other_entity2,
        ground_entity,
        constant_light,
        loop_sound,
        model,
        model2,
        client,
        frame,
        solid,
        event,
        event_parm,
        powerups,
        weapon,
        legs_anim,
        torso_anim,
        generic
    }
);
packed_mirror!(
    PlayerState = state::PlayerState {
        command_time,
        move_kind,
        bob_cycle,
        move_flags,
        move_time,
        origin,
        velocity,
        weapon_time,
        gravity,
        speed,
        delta_angles,
        ground_entity,
        legs_timer,
        legs_anim,
        torso_timer,
        torso_anim,
        movement_dir,
        grapple_point,
        flags,
        event_sequence,
        events,
        event_parms,
        external_event,
        external_event_parm,
        client,
        weapon,
        weapon_state,
        view_angles,
        view_height,
        damage_event,
        damage_yaw,
        damage_pitch,
        damage_count,
        stats,
        persistant,
        powerups,
        ammo,
        generic,
        loop_sound,
        jump_pad_entity
    }
);
mirror!(UserCommand = state::UserCommand { server_time, angles, buttons, weapon, forward, right, up });
