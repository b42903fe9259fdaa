//! The numbers by which clients prove that they receive packets at their addresses.

use std::collections::VecDeque;
use std::time::Duration;

use harena_protocol::Address;

const LIFETIME: Duration = Duration::from_secs(60);
/// More than the throttle lets out in a lifetime. Past it, the one that was used longest ago goes.
const MAX_OPEN: usize = 1024;

/// Each is good for one slot, until a minute after its last use: a client waits for a place on a full server
/// by repeating its request. They are in the order of that use.
#[derive(Default)]
pub(crate) struct Challenges(VecDeque<Challenge>);

struct Challenge {
    address: Address,
    number: i32,
    used_at: Duration,
    /// How long it took to come back the first time.
    round_trip: Option<Duration>,
}

impl Challenges {
    pub fn issue(&mut self, now: Duration, address: Address, number: i32) {
        self.0.push_back(Challenge { address, number, used_at: now, round_trip: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_OPEN));
    }

    pub fn expire(&mut self, now: Duration) {
        while self.0.pop_front_if(|challenge| challenge.used_at + LIFETIME < now).is_some() {}
    }

    pub fn has_any_for(&self, address: Address) -> bool {
        self.0.iter().any(|challenge| challenge.address == address)
    }

    /// The client's round trip, if it was given this number.
    pub fn check(&mut self, now: Duration, address: Address, number: i32) -> Option<Duration> {
        let place = self.0.iter().position(|it| it.address == address && it.number == number)?;
        let challenge = self.0.remove(place)?;
        let round_trip = challenge.round_trip.or(Some(now - challenge.used_at));
        self.0.push_back(Challenge { used_at: now, round_trip, ..challenge });
        round_trip
    }

    /// Makes all of a client's challenges void, so that no copy of its requests gets a slot.
    pub fn spend(&mut self, address: Address) {
        self.0.retain(|challenge| challenge.address != address);
    }
}
