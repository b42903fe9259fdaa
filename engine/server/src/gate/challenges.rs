//! The numbers by which clients prove that they receive packets at their addresses.

use std::collections::VecDeque;
use std::time::Duration;

use harena_protocol::Address;

const LIFETIME: Duration = Duration::from_secs(60);
/// More than the throttle lets out in a lifetime, so none is ever pushed out early.
const MAX_OPEN: usize = 1024;

/// Each is good for one slot, for one minute.
#[derive(Default)]
pub(crate) struct Challenges(VecDeque<Challenge>);

struct Challenge {
    address: Address,
    number: i32,
    issued_at: Duration,
    /// How long it took to come back the first time.
    round_trip: Option<Duration>,
}

impl Challenges {
    pub fn issue(&mut self, now: Duration, address: Address, number: i32) {
        self.0.push_back(Challenge { address, number, issued_at: now, round_trip: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_OPEN));
    }

    pub fn expire(&mut self, now: Duration) {
        while self.0.pop_front_if(|challenge| challenge.issued_at + LIFETIME < now).is_some() {}
    }

    pub fn has_any_for(&self, address: Address) -> bool {
        self.0.iter().any(|challenge| challenge.address == address)
    }

    /// The client's round trip, if it was given this number.
    pub fn check(&mut self, now: Duration, address: Address, number: i32) -> Option<Duration> {
        let challenge = self.0.iter_mut().find(|it| it.address == address && it.number == number)?;
        Some(*challenge.round_trip.get_or_insert(now - challenge.issued_at))
    }

    /// Makes all of a client's challenges void, so that no copy of its requests gets a slot.
    pub fn spend(&mut self, address: Address) {
        self.0.retain(|challenge| challenge.address != address);
    }
}
