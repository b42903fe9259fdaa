//! A search of the local network.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use crate::Request;
use crate::probes::Reply;
use crate::target::SERVER_PORT;
use crate::uplink::Uplink;
use crate::wire::Question;

/// A server whose port is taken tries the next, so one machine's servers are on the first few.
const PORTS: u16 = 4;
/// A broadcast is easily lost, above all on a wireless network.
const ROUNDS: usize = 2;
const BETWEEN_ROUNDS: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Scan {
    /// The challenge of each round so far, and when it was sent.
    rounds: Vec<(String, Duration)>,
}

impl Scan {
    /// Sends the next round when it is due. Returns whether the search goes on.
    pub fn poll(&mut self, uplink: &mut Uplink, time_out: Duration) -> bool {
        let now = uplink.now;
        let has_waited = |time| self.rounds.last().is_none_or(|(_, at)| now >= *at + time);
        if self.rounds.len() == ROUNDS {
            return !has_waited(time_out);
        }
        if has_waited(BETWEEN_ROUNDS) {
            let challenge = uplink.challenge();
            let ask = |offset| Request::Broadcast(SERVER_PORT + offset, Question::Info.packet(&challenge));
            if uplink.search(Ipv4Addr::BROADCAST.into(), (0..PORTS).map(ask).collect()) {
                self.rounds.push((challenge, now));
            }
        }
        true
    }

    /// The answer in `body`, if whoever sent it has seen a round of this search.
    pub fn receive(&self, now: Duration, from: SocketAddr, body: &[u8]) -> Option<Reply> {
        self.rounds.iter().find_map(|(challenge, at)| {
            let status = Question::Info.read_answer(body, challenge)?;
            Some(Reply { from, round_trip: now.saturating_sub(*at), status })
        })
    }
}
