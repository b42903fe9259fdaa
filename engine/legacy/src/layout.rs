//! The structs that game and cgame both exchange with the engine, as they lie in a module's memory.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use harena_collision::Trace;
use harena_protocol::{EntityState, PlayerState, Trajectory, UserCommand};

const _: () = assert!(cfg!(target_endian = "little"), "module memory is read without swapping bytes");
const _: () = assert!(size_of::<RawEntity>() == 208 && size_of::<RawPlayer>() == 468);
const _: () = assert!(size_of::<RawCommand>() == 24 && size_of::<RawTrace>() == 56);

/// Declares a struct of the interface, with conversions to and from the engine's. Fields marked `same`
/// have the same name in both; one marked `own` is the module's business, and is zero from the engine.
macro_rules! layout {
    ($raw:ident = $ours:ident { $($role:ident $field:ident: $type:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy, Pod, Zeroable)]
        pub(crate) struct $raw {
            $(pub $field: $type,)*
        }

        impl From<$raw> for $ours {
            fn from(raw: $raw) -> Self {
                let mut ours = Self::default();
                $(layout!(@$role ours.$field = raw.$field.into());)*
                ours
            }
        }

        impl From<$ours> for $raw {
            fn from(ours: $ours) -> Self {
                let mut raw = Self::zeroed();
                $(layout!(@$role raw.$field = ours.$field.into());)*
                raw
            }
        }
    };
    (@same $($assignment:tt)*) => { $($assignment)* };
    (@own $($assignment:tt)*) => {};
}

/// An entity number in a whole word.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Number(pub i32);

impl From<u16> for Number {
    fn from(number: u16) -> Self {
        Self(number.into())
    }
}

impl From<Number> for u16 {
    fn from(number: Number) -> Self {
        number.0 as u16
    }
}

layout!(RawTrajectory = Trajectory {
    same kind: i32,
    same time: i32,
    same duration: i32,
    same base: Vec3,
    same delta: Vec3,
});

layout!(RawEntity = EntityState {
    same number: Number,
    same kind: i32,
    same flags: i32,
    same position: RawTrajectory,
    same rotation: RawTrajectory,
    same time: i32,
    same time2: i32,
    same origin: Vec3,
    same origin2: Vec3,
    same angles: Vec3,
    same angles2: Vec3,
    same other_entity: i32,
    same other_entity2: i32,
    same ground_entity: i32,
    same constant_light: i32,
    same loop_sound: i32,
    same model: i32,
    same model2: i32,
    same client: i32,
    same frame: i32,
    same solid: i32,
    same event: i32,
    same event_parm: i32,
    same powerups: i32,
    same weapon: i32,
    same legs_anim: i32,
    same torso_anim: i32,
    same generic: i32,
});

layout!(RawPlayer = PlayerState {
    same command_time: i32,
    same move_kind: i32,
    same bob_cycle: i32,
    same move_flags: i32,
    same move_time: i32,
    same origin: Vec3,
    same velocity: Vec3,
    same weapon_time: i32,
    same gravity: i32,
    same speed: i32,
    same delta_angles: [i32; 3],
    same ground_entity: i32,
    same legs_timer: i32,
    same legs_anim: i32,
    same torso_timer: i32,
    same torso_anim: i32,
    same movement_dir: i32,
    same grapple_point: Vec3,
    same flags: i32,
    same event_sequence: i32,
    same events: [i32; 2],
    same event_parms: [i32; 2],
    same external_event: i32,
    same external_event_parm: i32,
    own external_event_time: i32,
    same client: i32,
    same weapon: i32,
    same weapon_state: i32,
    same view_angles: Vec3,
    same view_height: i32,
    same damage_event: i32,
    same damage_yaw: i32,
    same damage_pitch: i32,
    same damage_count: i32,
    same stats: [i32; 16],
    same persistant: [i32; 16],
    same powerups: [i32; 16],
    same ammo: [i32; 16],
    same generic: i32,
    same loop_sound: i32,
    same jump_pad_entity: i32,
    own ping: i32,
    own counters: [i32; 3],
});

layout!(RawCommand = UserCommand {
    same server_time: i32,
    same angles: [i32; 3],
    same buttons: i32,
    same weapon: u8,
    same forward: i8,
    same right: i8,
    same up: i8,
});

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct RawTrace {
    all_solid: i32,
    start_solid: i32,
    fraction: f32,
    end: Vec3,
    normal: Vec3,
    distance: f32,
    /// The axis that the normal lies along, or else 3; then a bit for each negative component.
    plane_hints: [u8; 4],
    surface: u32,
    contents: u32,
    entity: i32,
}

impl RawTrace {
    pub fn new(trace: &Trace, entity: u16) -> Self {
        let axis = trace.normal.cmpeq(Vec3::ONE).bitmask().trailing_zeros().min(3);
        Self {
            all_solid: trace.all_solid.into(),
            start_solid: trace.start_solid.into(),
            fraction: trace.fraction,
            end: trace.end,
            normal: trace.normal,
            distance: trace.distance,
            plane_hints: [axis as u8, trace.normal.cmplt(Vec3::ZERO).bitmask() as u8, 0, 0],
            surface: trace.surface.bits(),
            contents: trace.contents.bits(),
            entity: entity.into(),
        }
    }
}
