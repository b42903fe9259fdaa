//! What is remembered of each entity from one snapshot to the next.

use std::ops::{Index, IndexMut};

use glam::{Mat3, Vec3};
use harena_sdk::{EntityId, EntityState, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, EntityKind, Event, TrajectoryKind, angles};
use serde::{Deserialize, Serialize};

use crate::players::Figure;
use crate::{Stopwatch, Timeline, world};

/// How long a player keeps moving when the next snapshot is late, in milliseconds.
pub(crate) const COAST: i32 = 50;

/// An entity as this client follows it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Tracked {
    /// Its state in the latest snapshot that had it.
    pub state: EntityState,
    /// Whether that is the current snapshot.
    pub present: bool,
    /// Where it is in this frame.
    pub origin: Vec3,
    /// How it is turned in this frame.
    pub angles: Vec3,
    /// For its kind to use: when an item returned, or a speaker last spoke.
    pub timer: Stopwatch,
    /// For its kind to use: how long a speaker waits.
    pub delay: i32,
    /// The level time up to which its trail has been laid.
    pub trail_time: i32,
    /// Its animation, if it is a player.
    pub figure: Figure,
    next: Option<EntityState>,
    seen: Stopwatch,
    /// The event field that was last acted on.
    last_event: i32,
}

/// Every entity slot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entities(Vec<Tracked>);

impl Tracked {
    /// Where its trajectory puts it at `time`. A mover that starts or stops between two snapshots does so
    /// at the moment that the later one names.
    pub fn position_at(&self, time: i32) -> Vec3 {
        world::tame(self.trajectory(time, |state| &state.position).position_at(time))
    }

    /// How its trajectory turns it at `time`.
    pub fn angles_at(&self, time: i32) -> Vec3 {
        world::tame(self.trajectory(time, |state| &state.rotation).position_at(time))
    }

    /// Its state in the next snapshot, if that has arrived and it moves there smoothly.
    pub fn next(&self) -> Option<&EntityState> {
        self.next.as_ref()
    }

    /// Notes its state in the next snapshot.
    pub(crate) fn expect(&mut self, next: &EntityState) {
        let teleported = (self.state.flags() ^ next.flags()).contains(EntityFlags::TELEPORT);
        self.next = (self.present && !teleported).then_some(*next);
    }

    /// Takes its state from the snapshot that is now shown.
    pub(crate) fn arrive(&mut self, state: &EntityState, time: i32) {
        if self.next.take().is_none() {
            // One that only left the view for a moment may still carry an event that has been heard.
            if !self.seen.within(time, Event::LIFETIME + 1) {
                self.last_event = 0;
            }
            self.trail_time = time;
            self.figure = Figure::default();
        }
        (self.state, self.present, self.seen) = (*state, true, Stopwatch::at(time));
    }

    /// Takes its state from the next snapshot already, although the current one does not have it.
    pub(super) fn preview(&mut self, state: &EntityState, time: i32) {
        if self.next.is_none() {
            self.arrive(state, time);
            (self.present, self.next) = (false, Some(*state));
        }
        self.origin = self.position_at(time);
    }

    /// Its event, unless that has been taken before. A `carrier` exists only for that one event.
    pub(crate) fn take_event(&mut self, carrier: bool) -> Option<Event> {
        let field = if carrier { self.state.kind } else { self.state.event };
        let event = if carrier { self.state.event() } else { Event::from_field(field) };
        (std::mem::replace(&mut self.last_event, field) != field && event != Event::NONE).then_some(event)
    }

    /// Whether its place is a blend of two snapshots, which already includes any mover that it rides.
    pub(super) fn is_interpolated(&self) -> bool {
        self.next.is_some() && self.is_sampled()
    }

    /// Its origin and angles at `time`.
    pub(super) fn place_at(&self, time: i32, timeline: &Timeline) -> (Vec3, Vec3) {
        if !self.is_sampled() {
            return (self.position_at(time), self.angles_at(time));
        }
        let shown = timeline.current().server_time;
        let (origin, turn) = (self.state.position.position_at(shown), self.state.rotation.position_at(shown));
        match self.next.zip(timeline.next_time()) {
            Some((next, then)) => {
                let fraction = timeline.fraction(time);
                let origin = origin.lerp(next.position.position_at(then), fraction);
                (origin, angles::lerp_all(turn, next.rotation.position_at(then), fraction))
            }
            None => {
                let late = time.wrapping_sub(shown).clamp(0, COAST) as f32 / 1000.0;
                (origin + self.state.position.delta * late, turn)
            }
        }
    }

    /// Whether each snapshot gives only a position, not a formula. The short extrapolation that a server
    /// may attach to a player counts as that.
    fn is_sampled(&self) -> bool {
        match self.state.position.kind() {
            TrajectoryKind::Interpolate => true,
            TrajectoryKind::LinearStop => self.state.number.client().is_some(),
            _ => false,
        }
    }

    fn trajectory(&self, time: i32, part: fn(&EntityState) -> &Trajectory) -> &Trajectory {
        let next = self.next.as_ref().filter(|next| next.kind == self.state.kind).map(part);
        // A start of 0 belongs to a trajectory that was simply stopped, at a moment that is not known.
        next.filter(|next| next.time != 0 && next.time <= time).unwrap_or(part(&self.state))
    }
}

impl Entities {
    /// Every slot, present or not.
    pub fn iter(&self) -> impl Iterator<Item = &Tracked> {
        self.0.iter()
    }

    /// How far `ground` carries a rider at `point` between two level times; nowhere, unless it is a mover.
    pub fn travel(&self, ground: Option<EntityId>, point: Vec3, from: i32, to: i32) -> Vec3 {
        let mover =
            ground.map(|ground| &self[ground]).filter(|ground| ground.state.kind() == EntityKind::MOVER);
        let Some(mover) = mover else { return Vec3::ZERO };
        let (arm, turn) = (point - mover.position_at(from), mover.angles_at(to) - mover.angles_at(from));
        let [forward, left, up] = angles::axes(turn);
        let swing = Mat3::from_cols(forward, left, up) * arm - arm;
        mover.position_at(to) - mover.position_at(from) + swing
    }
}

impl Default for Entities {
    fn default() -> Self {
        Self(vec![Tracked::default(); EntityId::COUNT])
    }
}

/// An id out of range gives the slot that stands for no entity.
impl Index<EntityId> for Entities {
    type Output = Tracked;

    fn index(&self, entity: EntityId) -> &Tracked {
        &self.0[entity.min(EntityId::NONE).index()]
    }
}

impl IndexMut<EntityId> for Entities {
    fn index_mut(&mut self, entity: EntityId) -> &mut Tracked {
        &mut self.0[entity.min(EntityId::NONE).index()]
    }
}
