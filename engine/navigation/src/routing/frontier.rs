//! The order in which a search spreads.
//!
//! The time through an area depends on where it is left, and a search remembers only the best way out so far.
//! So times depend on the order, and Quake III's come only from its own.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// How many times over a [`Queue`] may go through everything before it stops going back to improve times. On a
/// map made for it, that would take quadratic time. OpenArena's most open map needs about 20.
const PATIENCE: usize = 64;

/// The places whose times have improved since they were last spread from.
pub(super) trait Frontier {
    fn add(&mut self, place: u16, time: u16);

    fn take(&mut self) -> Option<u16>;

    /// Hears how much `work` the last place was.
    fn spend(&mut self, _work: usize) {}
}

/// Gives the place with the least time, which can then improve no more. Each is spread from once.
pub(super) struct Nearest {
    /// The time, and below it the place. A place's worse times are left in, and passed over.
    waiting: BinaryHeap<Reverse<u32>>,
    taken: Vec<bool>,
}

impl Nearest {
    pub fn new(places: usize) -> Self {
        Self { waiting: BinaryHeap::with_capacity(places), taken: vec![false; places] }
    }
}

impl Frontier for Nearest {
    #[inline]
    fn add(&mut self, place: u16, time: u16) {
        self.waiting.push(Reverse(u32::from(time) << 16 | u32::from(place)));
    }

    #[inline]
    fn take(&mut self) -> Option<u16> {
        loop {
            let place = self.waiting.pop()?.0 as u16;
            if !std::mem::replace(&mut self.taken[usize::from(place)], true) {
                return Some(place);
            }
        }
    }
}

/// Quake III's order: first come, first served, and again whenever a time improves.
pub(super) struct Queue {
    waiting: VecDeque<u16>,
    states: Vec<State>,
    /// The work that is left before places are no longer taken twice.
    patience: usize,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Waiting,
    Taken,
}

impl Queue {
    /// `work` is what it costs to spread from each of the `places` once.
    pub fn new(places: usize, work: usize) -> Self {
        let (waiting, states) = (VecDeque::with_capacity(places), vec![State::Unseen; places]);
        Self { waiting, states, patience: PATIENCE * work }
    }
}

impl Frontier for Queue {
    #[inline]
    fn add(&mut self, place: u16, _time: u16) {
        let state = &mut self.states[usize::from(place)];
        match state {
            State::Waiting => {}
            State::Taken if self.patience == 0 => {}
            State::Unseen | State::Taken => {
                *state = State::Waiting;
                self.waiting.push_back(place);
            }
        }
    }

    #[inline]
    fn take(&mut self) -> Option<u16> {
        let place = self.waiting.pop_front()?;
        self.states[usize::from(place)] = State::Taken;
        Some(place)
    }

    #[inline]
    fn spend(&mut self, work: usize) {
        self.patience = self.patience.saturating_sub(work);
    }
}
