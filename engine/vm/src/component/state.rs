//! The `state` interface's records, converted to and from the protocol's.

use harena_protocol::{EntityState, PlayerState, Trajectory, UserCommand};

use super::bindings::state as wit;
use super::words::words;
use crate::host::{Checked, Violation};
use crate::sandbox::Context;

impl<H: ?Sized, L> wit::Host for Context<H, L> {}

/// Builds a `$to` from the fields of the same names in `$from`.
macro_rules! same_fields {
    ($from:ident => $to:ty { $($field:ident),* $(; $($rest:tt)*)? }) => {{
        type To = $to;
        To { $($field: $from.$field.into(),)* $($($rest)*)? }
    }};
}

/// Converts both ways between two structs with the same fields.
macro_rules! twins {
    ($ours:ty = $theirs:ty { $($field:ident),* }) => {
        impl From<$ours> for $theirs {
            fn from(value: $ours) -> Self {
                same_fields!(value => $theirs { $($field),* })
            }
        }

        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> Self {
                same_fields!(value => $ours { $($field),* })
            }
        }
    };
}

/// The same for one that also crosses as words.
macro_rules! packed_twins {
    ($ours:ty = $theirs:ty { $($field:ident),* }) => {
        twins!($ours = $theirs { $($field),* });
        words!($ours { $($field),* });
    };
}

packed_twins!(Trajectory = wit::Trajectory { kind, time, duration, base, delta });
twins!(UserCommand = wit::UserCommand { server_time, angles, buttons, weapon, forward, right, up });
packed_twins!(
    EntityState = wit::EntityState {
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

words! { PlayerState {
    command_time, move_kind, bob_cycle, move_flags, move_time, origin, velocity, weapon_time, gravity, speed,
    delta_angles, ground_entity, legs_timer, legs_anim, torso_timer, torso_anim, movement_dir, grapple_point, flags,
    event_sequence, events, event_parms, external_event, external_event_parm, client, weapon, weapon_state,
    view_angles, view_height, damage_event, damage_yaw, damage_pitch, damage_count, stats, persistant, powerups,
    ammo, generic, loop_sound, jump_pad_entity
} }

macro_rules! player_fields {
    ($from:ident => $to:ty; $($rest:tt)*) => {
        same_fields!($from => $to {
            command_time, move_kind, bob_cycle, move_flags, move_time, origin, velocity, weapon_time, gravity,
            speed, delta_angles, ground_entity, legs_timer, legs_anim, torso_timer, torso_anim, movement_dir,
            grapple_point, flags, event_sequence, events, event_parms, external_event, external_event_parm,
            client, weapon, weapon_state, view_angles, view_height, damage_event, damage_yaw, damage_pitch,
            damage_count, generic, loop_sound, jump_pad_entity;
            $($rest)*
        })
    };
}

impl From<PlayerState> for wit::PlayerState {
    fn from(state: PlayerState) -> Self {
        player_fields!(state => wit::PlayerState;
            stats: state.stats.into(),
            persistant: state.persistant.into(),
            powerups: state.powerups.into(),
            ammo: state.ammo.into(),
        )
    }
}

pub fn player(state: &wit::PlayerState) -> Checked<PlayerState> {
    Ok(player_fields!(state => PlayerState;
        stats: padded("stats", &state.stats)?,
        persistant: padded("persistant", &state.persistant)?,
        powerups: padded("powerups", &state.powerups)?,
        ammo: padded("ammo", &state.ammo)?,
    ))
}

/// `values`, followed by zeroes.
pub fn padded<T: Copy + Default, const N: usize>(name: &str, values: &[T]) -> Checked<[T; N]> {
    let mut all = [T::default(); N];
    let start = all.get_mut(..values.len());
    let start = start.ok_or_else(|| Violation(format!("{name} has {} values, not {N}", values.len())))?;
    start.copy_from_slice(values);
    Ok(all)
}
