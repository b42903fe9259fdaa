//! Running the player's commands ahead of the server, so that input shows at once.

mod obstacles;

use glam::Vec3;
use harena_sdk::cgame::connection;
use harena_sdk::{EntityId, PlayerState, UserCommand, log};
use harena_shared::movement::{self, Movement};
use harena_shared::prelude::*;
use harena_shared::{MoveFlags, MoveKind, Persistant, angles};
pub(crate) use obstacles::Obstacles;
use serde::{Deserialize, Serialize};

use crate::{Stage, Stopwatch, Timeline, timeline, world};

/// How many user commands the engine keeps. With as many unanswered, some may be lost.
const COMMANDS_KEPT: usize = 64;

/// The longest fixed step, in milliseconds.
const LONGEST_STEP: i32 = 33;

/// Errors smaller than this are rounding.
const TOLERANCE: f32 = 0.1;

/// What prediction remembers.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Prediction {
    /// The last frame's player is no guide to this one's.
    pub interrupted: bool,
    /// The player has touched a teleporter, and the server has not yet said where it leads.
    pub teleporting: bool,
    /// The server has stopped answering, so the player is held still.
    pub stalled: bool,
    error: Vec3,
    erred: Stopwatch,
}

impl Prediction {
    /// What is added to the eye, so that a correction is a glide of `decay` milliseconds and not a jump.
    pub fn offset(&self, now: i32, decay: i32) -> Vec3 {
        self.error * self.erred.remaining(now, decay)
    }

    fn miss(&mut self, error: Vec3, time: i32, decay: i32) {
        self.error = self.offset(time, decay) + error;
        self.erred = Stopwatch::at(time);
    }
}

/// Whether the viewer's movement is predicted, rather than blended from snapshots.
pub(crate) fn is_active(stage: &Stage) -> bool {
    let followed = stage.state.timeline.current().player.move_flags().contains(MoveFlags::FOLLOW);
    !(followed || stage.settings.no_predict.get() || stage.settings.synchronous.get())
}

/// Brings [`Match::player`](crate::Match::player) to the frame's time.
pub(crate) fn update(stage: &mut Stage) {
    obstacles::place(stage);
    stage.state.prediction.teleporting = false;
    stage.state.prediction.stalled = false;

    let base = stage.state.timeline.base().player;
    let mut player = if base.move_kind() == MoveKind::Intermission {
        // The server stops taking commands here, which would look like a stall.
        base
    } else if is_active(stage) {
        replay(stage, base)
    } else {
        let mut player = blend(&stage.state.timeline, stage.state.time);
        if !player.move_flags().contains(MoveFlags::FOLLOW)
            && let Some(latest) = connection::user_commands(player.command_time.saturating_sub(1)).last()
        {
            movement::update_view_angles(&mut player, latest);
        }
        player
    };
    (player.origin, player.velocity) = (world::tame(player.origin), world::tame(player.velocity));
    stage.state.previous_player = std::mem::replace(&mut stage.state.player, player);
}

/// Runs the commands that the server had not seen when it sent `player`.
fn replay(stage: &mut Stage, mut player: PlayerState) -> PlayerState {
    let settings = movement::Settings {
        fixed_step: stage.settings.pmove_fixed.get().then(|| stage.settings.pmove_msec.get()),
        float_velocity: stage.settings.pmove_float.get(),
        dm_flags: stage.state.server.dm_flags,
    };
    // A fixed step can run past the latest command, whose angles are still wanted.
    let overlap = if settings.fixed_step.is_some() { LONGEST_STEP } else { 0 };
    let commands = connection::user_commands(player.command_time.saturating_sub(overlap));

    let old = stage.state.player;
    let respawned = old.persistant(Persistant::SPAWN_COUNT) != player.persistant(Persistant::SPAWN_COUNT);
    let mut comparable = !(std::mem::take(&mut stage.state.prediction.interrupted)
        || respawned
        || timeline::jumped(&old, &player));
    if !comparable {
        stage.state.prediction.error = Vec3::ZERO;
    }
    if commands.len() >= COMMANDS_KEPT && commands[0].server_time > player.command_time {
        stage.state.prediction.stalled = true;
        // Keep the predicted place and events, but let the server's word on health and the rest through.
        return if comparable && old.command_time > player.command_time {
            PlayerState { stats: player.stats, persistant: player.persistant, ..old }
        } else {
            player
        };
    }

    let mut pending = commands.iter();
    loop {
        if comparable && player.command_time == old.command_time {
            comparable = false;
            measure_error(stage, &old, &player);
        }
        let Some(command) = pending.find(|command| command.server_time > player.command_time) else { break };
        step(stage, &mut player, *command, settings);
    }
    if let Some(latest) = commands.last().filter(|_| settings.fixed_step.is_some()) {
        movement::update_view_angles(&mut player, latest);
    }

    let state = &stage.state;
    player.origin += state.entities.travel(footing(&player), state.timeline.base().server_time, state.time);
    player
}

fn step(stage: &mut Stage, player: &mut PlayerState, command: UserCommand, settings: movement::Settings) {
    let movement = Movement {
        weapons: &stage.registry.weapons,
        items: &stage.registry.items,
        settings,
        mask: movement::solid_mask(player),
        melee_hit: false,
    };
    let command = UserCommand { server_time: settings.command_time(command.server_time), ..command };
    let outcome = movement.run(player, command, &mut obstacles::ClientWorld);
    obstacles::touch(stage, player, outcome.bounds);
}

/// Compares two predictions for the same command: last frame's, and one from a newer snapshot.
fn measure_error(stage: &mut Stage, old: &PlayerState, new: &PlayerState) {
    let state = &mut stage.state;
    let carried = state.entities.travel(footing(new), state.timeline.base().server_time, state.previous_time);
    let error = old.origin - world::tame(new.origin + carried);
    if error.length() > TOLERANCE {
        if stage.settings.show_miss.get() {
            log!("Prediction miss: {:.3}", error.length());
        }
        state.prediction.miss(error, state.previous_time, stage.settings.error_decay.get());
    }
}

/// What carries the player. One who flies through walls keeps the last ground in its state, but has left it.
fn footing(player: &PlayerState) -> Option<EntityId> {
    player.ground().filter(|_| player.move_kind() != MoveKind::Noclip)
}

/// The player between the current snapshot and the next.
fn blend(timeline: &Timeline, now: i32) -> PlayerState {
    let from = timeline.current().player;
    let Some(to) = timeline.smooth_next().map(|next| &next.player) else { return from };
    let fraction = timeline.fraction(now);
    let stride = to.bob_cycle.wrapping_sub(from.bob_cycle) & 0xFF;
    PlayerState {
        origin: from.origin.lerp(to.origin, fraction),
        velocity: from.velocity.lerp(to.velocity, fraction),
        view_angles: angles::lerp_all(from.view_angles, to.view_angles, fraction),
        bob_cycle: from.bob_cycle.wrapping_add((stride as f32 * fraction) as i32) & 0xFF,
        ..from
    }
}

#[cfg(test)]
mod tests {
    use harena_sdk::cgame::connection::Snapshot;

    use super::*;
    use crate::entities::Entities;

    #[test]
    fn a_second_miss_adds_to_what_is_left_of_the_first() {
        let mut prediction = Prediction::default();
        prediction.miss(Vec3::X * 8.0, 1000, 100);
        prediction.miss(Vec3::Y * 2.0, 1050, 100);
        assert_eq!(prediction.offset(1100, 100), Vec3::new(2.0, 1.0, 0.0));
        assert_eq!(prediction.offset(1150, 100), Vec3::ZERO);
    }

    #[test]
    fn a_followed_player_turns_and_strides_the_short_way_round() {
        let (mut timeline, mut entities) = (Timeline::default(), Entities::default());
        let snapshot = |server_time, yaw: f32, bob_cycle| Snapshot {
            server_time,
            player: PlayerState { view_angles: Vec3::Y * yaw, bob_cycle, ..PlayerState::default() },
            ..Snapshot::default()
        };
        timeline.queue(snapshot(1000, 350.0, 250), &mut entities);
        timeline.advance(&mut entities);
        timeline.queue(snapshot(1050, 10.0, 10), &mut entities);

        let halfway = blend(&timeline, 1025);
        assert_eq!((halfway.view_angles.y, halfway.bob_cycle), (360.0, 2));
    }
}
