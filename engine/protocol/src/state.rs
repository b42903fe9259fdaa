//! What the game tells clients about the world, and what they ask of it, as plain values.
//!
//! The game and cgame give these numbers their meaning. A field's documentation says how many bits
//! of it cross the wire, where that is fewer than it has.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How something moves or turns over time.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trajectory {
    /// Which formula applies; 8 bits.
    pub kind: i32,
    /// Server time at which the motion starts, in milliseconds.
    pub time: i32,
    /// How long it lasts, or its period, in milliseconds.
    pub duration: i32,
    /// The value at `time`.
    pub base: Vec3,
    /// The rate of change, or the amplitude.
    pub delta: Vec3,
}

/// What clients are told about an entity.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct EntityState {
    /// Its slot, below [`ENTITY_NONE`](crate::ENTITY_NONE).
    pub number: u16,
    /// What sort of thing it is; 8 bits.
    pub kind: i32,
    /// Effect flags; 19 bits.
    pub flags: i32,
    /// Where it is over time.
    pub position: Trajectory,
    /// Its angles over time.
    pub rotation: Trajectory,
    /// A time whose meaning depends on the kind.
    pub time: i32,
    /// A second such time.
    pub time2: i32,
    /// A point whose meaning depends on the kind.
    pub origin: Vec3,
    /// A second such point.
    pub origin2: Vec3,
    /// Angles whose meaning depends on the kind.
    pub angles: Vec3,
    /// A second set of such angles.
    pub angles2: Vec3,
    /// An entity that it refers to; 10 bits.
    pub other_entity: i32,
    /// A second entity that it refers to; 10 bits.
    pub other_entity2: i32,
    /// The entity it rests on; 10 bits.
    pub ground_entity: i32,
    /// A light that it gives off: red, green, blue and intensity, from the low byte up.
    pub constant_light: i32,
    /// The sound it keeps making; 8 bits.
    pub loop_sound: i32,
    /// Its model; 8 bits.
    pub model: i32,
    /// A second model; 8 bits.
    pub model2: i32,
    /// The client whose player or corpse it is; 8 bits.
    pub client: i32,
    /// Its animation frame; 16 bits.
    pub frame: i32,
    /// Its packed bounding box, for prediction; 24 bits.
    pub solid: i32,
    /// Its latest event, with two bits that tell repeats apart; 10 bits.
    pub event: i32,
    /// That event's argument; 8 bits.
    pub event_parm: i32,
    /// A bit for each powerup it carries; 16 bits.
    pub powerups: i32,
    /// The weapon it holds, or that fired it; 8 bits.
    pub weapon: i32,
    /// The animation of a player's legs; 8 bits.
    pub legs_anim: i32,
    /// The animation of a player's torso; 8 bits.
    pub torso_anim: i32,
    /// For the game's own use; 8 bits.
    pub generic: i32,
}

/// What a client is told about the player whose eyes it looks through.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PlayerState {
    /// The time of the last user command that was run.
    pub command_time: i32,
    /// How the player moves: walking, flying, dead and so on; 8 bits.
    pub move_kind: i32,
    /// The phase of view bobbing and footsteps; 8 bits.
    pub bob_cycle: i32,
    /// Movement flags; 16 bits.
    pub move_flags: i32,
    /// Milliseconds left for the timed movement flags; 16 bits, signed.
    pub move_time: i32,
    /// Where the player is.
    pub origin: Vec3,
    /// Units a second.
    pub velocity: Vec3,
    /// Milliseconds until the weapon is ready; 16 bits, signed.
    pub weapon_time: i32,
    /// Units a second squared; 16 bits.
    pub gravity: i32,
    /// Running speed, in units a second; 16 bits.
    pub speed: i32,
    /// Added to a user command's angles to get the view; 16 bits each.
    pub delta_angles: [i32; 3],
    /// The entity the player stands on; 10 bits.
    pub ground_entity: i32,
    /// Milliseconds until the legs may change animation; 8 bits.
    pub legs_timer: i32,
    /// The animation of the legs; 8 bits.
    pub legs_anim: i32,
    /// Milliseconds until the torso may change animation; 12 bits.
    pub torso_timer: i32,
    /// The animation of the torso; 8 bits.
    pub torso_anim: i32,
    /// The direction of travel relative to the view, in eighths of a turn; 4 bits.
    pub movement_dir: i32,
    /// Where the grappling hook pulls to.
    pub grapple_point: Vec3,
    /// Effect flags; 16 bits.
    pub flags: i32,
    /// How many predictable events there have been; 16 bits.
    pub event_sequence: i32,
    /// The last two predictable events; 8 bits each.
    pub events: [i32; 2],
    /// Their arguments; 8 bits each.
    pub event_parms: [i32; 2],
    /// The latest event that the client could not predict; 10 bits.
    pub external_event: i32,
    /// Its argument; 8 bits.
    pub external_event_parm: i32,
    /// The client whose state this is; 8 bits.
    pub client: i32,
    /// The weapon in hand; 5 bits.
    pub weapon: i32,
    /// What that weapon is doing; 4 bits.
    pub weapon_state: i32,
    /// Pitch, yaw and roll, in degrees.
    pub view_angles: Vec3,
    /// The height of the eyes above `origin`; 8 bits, signed.
    pub view_height: i32,
    /// Changes with each hit taken; 8 bits.
    pub damage_event: i32,
    /// Where the hit came from, in 256ths of a turn; 8 bits.
    pub damage_yaw: i32,
    /// Likewise, up and down; 8 bits.
    pub damage_pitch: i32,
    /// How hard it was; 8 bits.
    pub damage_count: i32,
    /// Health, armour and the like; 16 bits each, signed.
    pub stats: [i32; 16],
    /// What outlives a respawn, such as the score; 16 bits each, signed.
    pub persistant: [i32; 16],
    /// The time at which each powerup runs out.
    pub powerups: [i32; 16],
    /// Rounds for each weapon; 16 bits each, signed.
    pub ammo: [i32; 16],
    /// For the game's own use; 8 bits.
    pub generic: i32,
    /// The sound the player keeps making; 16 bits.
    pub loop_sound: i32,
    /// The jump pad touched last; 10 bits.
    pub jump_pad_entity: i32,
}

/// A player's input for one client frame.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct UserCommand {
    /// The server time that it moves the player up to, in milliseconds.
    pub server_time: i32,
    /// Pitch, yaw and roll, in 65,536ths of a turn; 16 bits each.
    pub angles: [i32; 3],
    /// A bit for each button held; 16 bits.
    pub buttons: i32,
    /// The weapon wanted.
    pub weapon: u8,
    /// Forward movement, from -127 to 127.
    pub forward: i8,
    /// Sideways movement, from -127 to 127.
    pub right: i8,
    /// Jumping above zero, crouching below.
    pub up: i8,
}
