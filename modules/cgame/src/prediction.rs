//! Running the player's commands ahead of the server, so that input shows at once.

mod obstacles;

use glam::Vec3;
use harena_sdk::cgame::connection;
use harena_sdk::{PlayerState, Sweep, UserCommand, log};
use harena_shared::movement::{self, Movement};
use harena_shared::prelude::*;
use harena_shared::{Event, MoveFlags, MoveKind, Persistant, angles, mask};
pub(crate) use obstacles::Obstacles;
use serde::{Deserialize, Serialize};

use crate::entities::COAST;
use crate::{Match, Stage, Stopwatch, Timeline, timeline, world};

/// How many user commands the engine keeps. With as many unanswered, some may be lost.
const COMMANDS_KEPT: usize = 64;

/// The longest fixed step, in milliseconds.
const LONGEST_STEP: i32 = 33;

/// Errors smaller than this are rounding.
const TOLERANCE: f32 = 0.1;

/// Milliseconds without an answer from the server that count as a broken connection.
const CUT_OFF: i32 = 1000;

/// What prediction remembers.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Prediction {
    /// The last frame's player is no guide to this one's.
    pub interrupted: bool,
    /// The player has touched a teleporter, and the server has not yet said where it leads.
    pub teleporting: bool,
    /// The time of the latest command that fired a shot, which seeds its spread.
    pub fired_at: i32,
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
    is_steered(&stage.state) && !stage.settings.no_predict.get() && !stage.state.server.synchronous
}

/// Whether snapshots have stopped coming, or show that input has stopped arriving. `commands_after` gives this
/// client's commands that are later than a level time.
pub(crate) fn is_cut_off(state: &Match, commands_after: impl FnOnce(i32) -> Vec<UserCommand>) -> bool {
    let (newest, overdue) = (state.timeline.base(), |time: i32| state.time.saturating_sub(time) > CUT_OFF);
    if !is_steered(state) {
        return !state.demo && overdue(newest.server_time);
    }
    overdue(newest.player.command_time) && {
        // One long frame leaves a gap in the commands too, which is no fault of the connection.
        let waiting = commands_after(newest.player.command_time);
        waiting.len() >= COMMANDS_KEPT || waiting.first().is_some_and(|oldest| overdue(oldest.server_time))
    }
}

/// Whether the server moves the viewer by this client's commands. For the final scores it stops taking them.
fn is_steered(state: &Match) -> bool {
    let takes_commands = |player: &PlayerState| {
        !player.move_flags().intersects(MoveFlags::FOLLOW | MoveFlags::SCOREBOARD)
            && !matches!(player.move_kind(), MoveKind::Intermission | MoveKind::Podium)
    };
    !state.demo
        && [state.timeline.current(), state.timeline.base()].iter().all(|it| takes_commands(&it.player))
}

/// Brings [`Match::player`](crate::Match::player) to the frame's time.
pub(crate) fn update(stage: &mut Stage) {
    obstacles::place(stage);
    stage.state.prediction.teleporting = false;

    let mut player = if is_active(stage) {
        replay(stage, stage.state.timeline.base().player)
    } else {
        // This is no prediction to hold the next one against.
        stage.state.prediction.interrupted = true;
        let mut player = blend(&stage.state.timeline, stage.state.time);
        coast(&mut player, &stage.state.timeline, stage.state.time);
        if is_steered(&stage.state)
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
    let settings = stage.state.server.movement;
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
        if comparable && old.command_time > player.command_time {
            // Keep the predicted place and events, but let the server's word on health and the rest through.
            player = PlayerState { stats: player.stats, persistant: player.persistant, ..old };
        }
        movement::update_view_angles(&mut player, &commands[commands.len() - 1]);
        return player;
    }

    // When the clock has been set back, the commands from before that lie in the future.
    let now = commands.last().map_or(0, |latest| latest.server_time);
    let mut pending = commands.iter().filter(|command| command.server_time <= now);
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
    player.origin += carried(state, &player, state.time);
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
    let (sent, sequence) = (command.server_time, player.event_sequence);
    let command = UserCommand { server_time: settings.command_time(command.server_time), ..command };
    let outcome = movement.run(player, command, &mut obstacles::ClientWorld);
    if player.events_since(sequence).any(|(event, _)| event == Event::FIRE_WEAPON) {
        stage.state.prediction.fired_at = sent;
    }
    obstacles::touch(stage, player, outcome.bounds);
}

/// Compares two predictions for the same command: last frame's, and one from a newer snapshot.
fn measure_error(stage: &mut Stage, old: &PlayerState, new: &PlayerState) {
    let state = &mut stage.state;
    let error = old.origin - world::tame(new.origin + carried(state, new, state.previous_time));
    if error.length() > TOLERANCE {
        if stage.settings.show_miss.get() {
            log!("Prediction miss: {:.3}", error.length());
        }
        state.prediction.miss(error, state.previous_time, stage.settings.error_decay.get());
    }
}

/// How far its ground has carried `player` from the snapshot that prediction starts from until `time`.
fn carried(state: &Match, player: &PlayerState, time: i32) -> Vec3 {
    // One who flies through walls keeps the last ground in its state, but has left it.
    let ground = player.ground().filter(|_| player.move_kind() != MoveKind::Noclip);
    state.entities.travel(ground, player.origin, state.timeline.base().server_time, time)
}

/// Lets a player run on for a moment when the next snapshot is late, but not into a wall.
fn coast(player: &mut PlayerState, timeline: &Timeline, now: i32) {
    let late = now.wrapping_sub(timeline.current().server_time).min(COAST);
    let moving = matches!(player.move_kind(), MoveKind::Normal | MoveKind::Spectator);
    if moving && late > 0 && timeline.next_time().is_none() {
        let end = player.origin + player.velocity * (late as f32 / 1000.0);
        let sweep = Sweep::new(player.origin, end, movement::CROUCHING, mask::DEAD_SOLID);
        player.origin = world::trace(&sweep, Some(player.entity())).end;
    }
}

/// The player between the current snapshot and the next.
pub(crate) fn blend(timeline: &Timeline, now: i32) -> PlayerState {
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

    /// At level time 5,000, with commands made at these times.
    fn cut_off(server_time: i32, command_time: i32, move_flags: MoveFlags, demo: bool, made: &[i32]) -> bool {
        let mut state = Match { time: 5000, demo, ..Match::default() };
        let player = PlayerState { command_time, move_flags: move_flags.bits(), ..PlayerState::default() };
        state.timeline.queue(Snapshot { server_time, player, ..Snapshot::default() }, &mut state.entities);
        state.timeline.advance(&mut state.entities);
        is_cut_off(&state, |_| {
            made.iter().map(|&server_time| UserCommand { server_time, ..Default::default() }).collect()
        })
    }

    #[test]
    fn a_connection_is_cut_off_when_either_direction_has_been_silent_for_a_second() {
        assert!(!cut_off(5000, 4500, MoveFlags::empty(), false, &[4550]));
        assert!(cut_off(5000, 3900, MoveFlags::empty(), false, &[3950, 5000]));
        assert!(cut_off(5000, 3900, MoveFlags::empty(), false, &[4900; COMMANDS_KEPT]));
        assert!(!cut_off(5000, 3900, MoveFlags::FOLLOW, false, &[3950]));
        assert!(cut_off(3900, 3900, MoveFlags::FOLLOW, false, &[3950]));
        assert!(!cut_off(3900, 3900, MoveFlags::empty(), true, &[]));
    }

    #[test]
    fn one_long_frame_is_no_broken_connection() {
        assert!(!cut_off(5000, 3000, MoveFlags::empty(), false, &[4990, 5000]));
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
