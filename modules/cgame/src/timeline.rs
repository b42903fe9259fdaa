//! Taking snapshots as their time comes.

use harena_sdk::cgame::connection::{self, Snapshot};
use harena_sdk::{ClientId, EntityId, EntityState, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, MoveKind};
use serde::{Deserialize, Serialize};

use crate::entities::Entities;
use crate::world::tame;
use crate::{Stage, events, feedback, messages};

/// The snapshot on show, and the one after it if that has arrived.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Timeline {
    current: Snapshot,
    next: Option<Snapshot>,
    begun: bool,
}

impl Timeline {
    /// The latest snapshot that is not in the future.
    pub fn current(&self) -> &Snapshot {
        &self.current
    }

    /// The snapshot after it, unless the player jumps there rather than moves.
    pub fn smooth_next(&self) -> Option<&Snapshot> {
        self.next.as_ref().filter(|next| {
            next.restart_parity == self.current.restart_parity && !jumped(&self.current.player, &next.player)
        })
    }

    /// The level time of the next snapshot, if it has arrived.
    pub fn next_time(&self) -> Option<i32> {
        self.next.as_ref().map(|next| next.server_time)
    }

    /// How far `time` is from the current snapshot to the next, from 0 to 1.
    pub fn fraction(&self, time: i32) -> f32 {
        let since = |time: i32| time.wrapping_sub(self.current.server_time);
        let span = self.next_time().map(since).filter(|&span| span > 0);
        span.map_or(0.0, |span| (since(time) as f32 / span as f32).clamp(0.0, 1.0))
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.begun
    }

    /// The newest snapshot that prediction can start from.
    pub(crate) fn base(&self) -> &Snapshot {
        self.smooth_next().unwrap_or(&self.current)
    }

    /// Makes `snapshot` the next one.
    pub(crate) fn queue(&mut self, mut snapshot: Snapshot, entities: &mut Entities) {
        sanitize(&mut snapshot);
        if snapshot.restart_parity == self.current.restart_parity {
            snapshot.entities.iter().for_each(|state| entities[state.number].expect(state));
        }
        self.next = Some(snapshot);
    }

    /// Makes the next snapshot the current one.
    pub(crate) fn advance(&mut self, entities: &mut Entities) {
        let Some(next) = self.next.take() else { return };
        self.current.entities.iter().for_each(|state| entities[state.number].present = false);
        next.entities.iter().for_each(|state| entities[state.number].arrive(state, next.server_time));
        self.current = next;
        self.begun = true;
    }
}

/// Whether `new` is another player than `old`, or the same one after a teleport or the end of the match.
pub(crate) fn jumped(old: &PlayerState, new: &PlayerState) -> bool {
    let seated = |player: &PlayerState| player.move_kind() == MoveKind::Intermission;
    old.client != new.client
        || (old.flags() ^ new.flags()).contains(EntityFlags::TELEPORT)
        || seated(old) != seated(new)
}

/// Shows every snapshot up to the frame's time, with its commands and events.
pub(crate) fn catch_up(stage: &mut Stage) {
    loop {
        let state = &mut stage.state;
        if state.timeline.next.is_none()
            && let Some(snapshot) = connection::next_snapshot()
        {
            stage.hud.lagometer.note_snapshot(&snapshot);
            state.timeline.queue(snapshot, &mut state.entities);
        }
        let first = !state.timeline.begun;
        let Some(due) = state.timeline.next.as_ref().filter(|next| first || next.server_time <= state.time)
        else {
            return;
        };
        let (sequence, restarted) =
            (due.command_sequence, due.restart_parity != state.timeline.current.restart_parity);

        state.timeline.advance(&mut state.entities);
        if first {
            state.player = state.timeline.current.player;
            state.time = state.time.max(state.timeline.current.server_time);
            state.previous_time = state.time;
            feedback::respawn(state);
        }
        state.prediction.interrupted |= first || restarted;
        messages::receive(stage, sequence);
        events::raise_from_snapshot(stage);
    }
}

/// After this every entity has a slot, the player is a client, and every vector is finite.
fn sanitize(snapshot: &mut Snapshot) {
    let player = &mut snapshot.player;
    player.client = player.client.clamp(0, ClientId::COUNT as i32 - 1);
    for vector in
        [&mut player.origin, &mut player.velocity, &mut player.view_angles, &mut player.grapple_point]
    {
        *vector = tame(*vector);
    }

    let own = player.entity();
    snapshot.entities.retain(|state| state.number < EntityId::WORLD && state.number != own);
    for EntityState { position, rotation, origin, origin2, angles, angles2, .. } in &mut snapshot.entities {
        let motion = [&mut position.base, &mut position.delta, &mut rotation.base, &mut rotation.delta];
        for vector in motion.into_iter().chain([origin, origin2, angles, angles2]) {
            *vector = tame(*vector);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use harena_sdk::Trajectory;
    use harena_shared::{EntityKind, Event, TrajectoryKind};

    use super::*;
    use crate::{Match, entities};

    const BO: EntityId = EntityId(4);

    fn bo_at(x: f32) -> EntityState {
        let kind = TrajectoryKind::Interpolate.wire();
        let position = Trajectory { kind, base: Vec3::X * x, ..Trajectory::default() };
        EntityState { number: BO, kind: EntityKind::PLAYER.0, position, ..EntityState::default() }
    }

    fn queue(state: &mut Match, server_time: i32, entities: &[EntityState]) {
        let snapshot = Snapshot { server_time, entities: entities.to_vec(), ..Snapshot::default() };
        state.timeline.queue(snapshot, &mut state.entities);
    }

    fn show(state: &mut Match, server_time: i32, entities: &[EntityState]) {
        queue(state, server_time, entities);
        state.timeline.advance(&mut state.entities);
    }

    fn origin_at(state: &mut Match, entity: EntityId, time: i32) -> Vec3 {
        state.time = time;
        entities::locate(state);
        state.entities[entity].origin
    }

    #[test]
    fn players_glide_between_snapshots_but_not_through_teleporters() {
        let mut state = Match::default();
        show(&mut state, 1000, &[bo_at(0.0)]);
        queue(&mut state, 1050, &[bo_at(10.0)]);
        assert_eq!(origin_at(&mut state, BO, 1025).x, 5.0);

        state.timeline.advance(&mut state.entities);
        queue(&mut state, 1100, &[EntityState { flags: EntityFlags::TELEPORT.bits(), ..bo_at(900.0) }]);
        assert_eq!(origin_at(&mut state, BO, 1075).x, 10.0);
    }

    #[test]
    fn a_platform_starts_and_stops_on_time_between_snapshots() {
        let lift = |position| EntityState { number: EntityId(80), position, ..EntityState::default() };
        let mut state = Match::default();
        show(&mut state, 1000, &[lift(Trajectory::stationary(Vec3::ZERO))]);
        queue(&mut state, 1050, &[lift(Trajectory::linear_stop(Vec3::ZERO, Vec3::Z * 1000.0, 1000, 100))]);
        assert_eq!(origin_at(&mut state, EntityId(80), 1025).z, 25.0);

        state.timeline.advance(&mut state.entities);
        queue(
            &mut state,
            1100,
            &[lift(Trajectory { time: 1100, ..Trajectory::stationary(Vec3::Z * 100.0) })],
        );
        assert_eq!(origin_at(&mut state, EntityId(80), 1075).z, 75.0);
    }

    #[test]
    fn a_turntable_carries_its_rider_round() {
        let (number, rotation) = (EntityId(80), Trajectory::linear(Vec3::ZERO, Vec3::Y * 90.0, 0));
        let mut state = Match::default();
        show(
            &mut state,
            1000,
            &[EntityState { number, kind: EntityKind::MOVER.0, rotation, ..EntityState::default() }],
        );

        let travel = state.entities.travel(Some(number), Vec3::X * 100.0, 1000, 2000);

        assert!(travel.abs_diff_eq(Vec3::new(-100.0, 100.0, 0.0), 0.01), "{travel}");
    }

    #[test]
    fn an_event_happens_once_however_often_it_is_sent() {
        let (mut state, mut bo) = (Match::default(), bo_at(0.0));
        let mut heard = |time, bo| {
            show(&mut state, time, &[bo]);
            state.entities[BO].take_event(false)
        };
        bo.add_event(Event::JUMP, 0);
        assert_eq!([heard(1000, bo), heard(1050, bo)], [Some(Event::JUMP), None]);
        bo.add_event(Event::JUMP, 0);
        assert_eq!(heard(1100, bo), Some(Event::JUMP));
    }

    #[test]
    fn an_event_entity_fires_again_only_when_its_slot_is_reused() {
        let number = EntityId(90);
        let shot =
            EntityState { number, kind: EntityKind::of_event(Event::SHOTGUN).0, ..EntityState::default() };
        let mut state = Match::default();
        let heard = [1000, 1100, 3000].map(|time| {
            show(&mut state, time - 50, &[]);
            show(&mut state, time, &[shot]);
            state.entities[number].take_event(true)
        });
        assert_eq!(heard, [Some(Event::SHOTGUN), None, Some(Event::SHOTGUN)]);
    }

    #[test]
    fn a_hostile_snapshot_is_made_harmless() {
        let wild = Trajectory::falling(Vec3::NAN, Vec3::INFINITY, i32::MIN);
        let entities =
            [BO, EntityId(5000)].map(|number| EntityState { number, position: wild, ..bo_at(0.0) });
        let player = PlayerState { client: 255, origin: Vec3::NAN, ..PlayerState::default() };
        let mut state = Match::default();
        let snapshot = Snapshot { player, entities: entities.to_vec(), ..Snapshot::default() };
        state.timeline.queue(snapshot, &mut state.entities);
        state.timeline.advance(&mut state.entities);

        let shown = state.timeline.current();
        assert_eq!((shown.player.client, shown.player.origin, shown.entities.len()), (63, Vec3::ZERO, 1));
        assert!(origin_at(&mut state, BO, i32::MAX).is_finite());
    }
}
