//! The bot library's structs, as they lie in a game's memory.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use harena_botfiles::chat::VARIABLES;

use crate::memory;

/// Declares structs of the interface, each with the size that C gives it.
macro_rules! structs {
    ($($(#[$doc:meta])* $name:ident = $size:literal { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Pod, Zeroable)]
        pub(super) struct $name {
            $($(#[$note])* pub $field: $type,)*
        }

        const _: () = assert!(size_of::<$name>() == $size);
    )*};
}

pub(super) const MESSAGE_SIZE: usize = 256;

type Name = [u8; 80];

structs! {
    /// `bot_entitystate_t`
    RawReport = 112 {
        kind: i32,
        flags: i32,
        origin: Vec3,
        angles: Vec3,
        origin2: Vec3,
        min: Vec3,
        max: Vec3,
        ground: i32,
        solid: i32,
        model: i32,
        looks: [i32; 8],
    }

    /// `aas_entityinfo_t`
    RawKnown = 140 {
        is_current: i32,
        kind: i32,
        flags: i32,
        time: f32,
        interval: f32,
        number: i32,
        origin: Vec3,
        angles: Vec3,
        origin2: Vec3,
        previous_origin: Vec3,
        min: Vec3,
        max: Vec3,
        ground: i32,
        solid: i32,
        model: i32,
        looks: [i32; 8],
    }

    /// `aas_areainfo_t`
    RawArea = 52 {
        contents: u32,
        flags: u32,
        presence: u32,
        cluster: i32,
        min: Vec3,
        max: Vec3,
        center: Vec3,
    }

    /// `aas_trace_t`
    RawAreaTrace = 36 {
        start_solid: i32,
        fraction: f32,
        end: Vec3,
        entity: i32,
        last_area: i32,
        /// The area and the plane that stopped it. No trap takes a plane's number.
        obstacle: [i32; 2],
    }

    /// `aas_clientmove_t`
    RawMovement = 84 {
        origin: Vec3,
        area: i32,
        velocity: Vec3,
        trace: RawAreaTrace,
        presence: u32,
        stopped: u32,
        contents: u32,
        time: f32,
        frames: u32,
    }

    /// `aas_altroutegoal_t`
    RawAlternative = 24 {
        origin: Vec3,
        area: i32,
        /// From the start, to the goal, and how much longer that is.
        times: [u16; 3],
        padding: u16,
    }

    /// `aas_predictroute_t`
    RawRoute = 36 {
        position: Vec3,
        area: i32,
        event: i32,
        contents: u32,
        travel: u32,
        ways: i32,
        time: u32,
    }

    /// `bot_input_t`
    RawInput = 40 {
        think: f32,
        direction: Vec3,
        speed: f32,
        view: Vec3,
        actions: u32,
        weapon: i32,
    }

    /// `bot_goal_t`
    RawGoal = 56 {
        origin: Vec3,
        area: i32,
        min: Vec3,
        max: Vec3,
        entity: i32,
        number: i32,
        flags: u32,
        kind: i32,
    }

    /// `bot_initmove_t`
    RawPose = 68 {
        origin: Vec3,
        velocity: Vec3,
        eye_offset: Vec3,
        entity: i32,
        client: i32,
        think: f32,
        presence: u32,
        view: Vec3,
        flags: u32,
    }

    /// `bot_moveresult_t`
    RawProgress = 52 {
        /// Failure, its kind, blocked, by which entity, the kind of way, and flags.
        words: [i32; 6],
        weapon: i32,
        direction: Vec3,
        view: Vec3,
    }

    /// `bot_consolemessage_t`, but for the two pointers at its end, which games never follow.
    RawMessage = 268 {
        handle: i32,
        time: f32,
        kind: i32,
        text: [u8; MESSAGE_SIZE],
    }

    /// `bot_matchvariable_t`
    RawVariable = 8 {
        /// A C `char`, and -1 if there is no such variable.
        offset: u8,
        padding: [u8; 3],
        length: i32,
    }

    /// `bot_match_t`
    RawMatch = 328 {
        text: [u8; MESSAGE_SIZE],
        kind: i32,
        subkind: i32,
        variables: [RawVariable; VARIABLES],
    }

    /// `projectileinfo_t`
    RawProjectile = 208 {
        name: Name,
        model: Name,
        flags: i32,
        gravity: f32,
        damage: i32,
        radius: f32,
        visible_damage: i32,
        damage_type: i32,
        health_increase: i32,
        push: f32,
        detonation: f32,
        bounce: f32,
        bounce_friction: f32,
        bounce_stop: f32,
    }

    /// `weaponinfo_t`
    RawWeapon = 552 {
        is_valid: i32,
        number: i32,
        name: Name,
        model: Name,
        level: i32,
        slot: i32,
        flags: i32,
        projectile_name: Name,
        projectile_count: i32,
        horizontal_spread: f32,
        vertical_spread: f32,
        speed: f32,
        acceleration: f32,
        recoil: Vec3,
        offset: Vec3,
        angle_offset: Vec3,
        extra_z_velocity: f32,
        ammo_amount: i32,
        ammo_slot: i32,
        activate: f32,
        reload: f32,
        spin_up: f32,
        spin_down: f32,
        projectile: RawProjectile,
    }
}

/// A C string in an array of its own.
pub(super) fn chars<const N: usize>(text: &str) -> [u8; N] {
    let mut array = [0; N];
    memory::fill(&mut array, text);
    array
}
