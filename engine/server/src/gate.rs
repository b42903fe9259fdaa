//! Packets from outside any connection: who is heard at all, how often, and what they ask.

mod challenges;
mod queries;
mod rcon;
mod throttle;

use std::collections::VecDeque;

use challenges::Challenges;
use harena_console::{Args, Rights};
use harena_formats::text;
use harena_protocol::{Address, OutOfBand};
pub(crate) use rcon::is_password;
pub(crate) use throttle::Request;
use throttle::Throttle;

use crate::Server;
use crate::bucket::{Bucket, Quota};
use crate::running::Shared;
use crate::settings::SINGLE_PLAYER;

/// No request but a `connect` has a use for more.
const MAX_REQUEST_BYTES: usize = 2048;
const HINTS: Quota = Quota::new(1, 60_000);

pub(crate) struct Gate {
    pub throttle: Throttle,
    pub challenges: Challenges,
    rcon_waiting: VecDeque<(Address, Args)>,
    /// Who is owed the console's text.
    rcon_running: Option<Address>,
    hint_use: Bucket,
}

impl Gate {
    pub fn new(salt: u64) -> Self {
        Self {
            throttle: Throttle::new(salt),
            challenges: Challenges::default(),
            rcon_waiting: VecDeque::new(),
            rcon_running: None,
            hint_use: Bucket::default(),
        }
    }
}

impl Server {
    /// Answers a request. Anything else may be meant for a client on the same socket, and is passed over.
    pub(crate) fn answer(&mut self, common: &mut Shared, from: Address, packet: &[u8]) {
        let Some(request) = classify(packet) else { return };
        if self.running.is_none() && !(common.is_dedicated() && matches!(request, Request::Rcon)) {
            return;
        } else if !self.is_welcome(common, from) {
            return self.hint_at_guests(common, from, request);
        } else if from.ip().is_some_and(|ip| !self.gate.throttle.allows_address(self.wire.now, ip, request)) {
            return;
        }
        match request {
            Request::Connect => self.take_connect(common, from, packet),
            Request::Rcon => self.take_rcon(common, from, &first_line(packet)["rcon".len()..]),
            _ if !self.may_answer(from, request) => {}
            Request::Challenge => self.give_challenge(common, from, packet),
            Request::Query => self.answer_query(common, from, &Args::parse(&first_line(packet))),
        }
    }

    /// Counts an answer to someone who has proved nothing, and whose address may be a victim's.
    pub(crate) fn may_answer(&mut self, to: Address, request: Request) -> bool {
        // A flood must not get the server struck off the masters' lists.
        to == Address::Loopback
            || self.masters.is_at(to)
            || self.gate.throttle.allows_overall(self.wire.now, request)
    }

    fn answer_query(&mut self, common: &mut Shared, from: Address, args: &Args) {
        let Some(running) = &mut self.running else { return };
        let response = match args.name().eq_ignore_ascii_case("getinfo") {
            true => running.info_response(common, args.get(1)),
            false => running.status_response(common, args.get(1)),
        };
        if let Some(response) = response {
            self.wire.send(from, OutOfBand::Other(response).encode());
        }
    }

    /// A dedicated server is there for everybody. A player's own match is as open as the player has chosen.
    fn is_welcome(&self, common: &Shared, from: Address) -> bool {
        if common.is_dedicated() || from == Address::Loopback {
            return true;
        }
        !self.is_single_player(common)
            && match common.cvars[self.settings.guests].int() {
                0 => false,
                1 => from.is_lan(),
                _ => true,
            }
    }

    fn is_single_player(&self, common: &Shared) -> bool {
        common.cvars[self.settings.game_type].int() == SINGLE_PLAYER
            || common.cvars.get("ui_singlePlayerActive", Rights::Operator).is_some_and(|cvar| cvar.bool())
    }

    fn hint_at_guests(&mut self, common: &mut Shared, from: Address, request: Request) {
        if matches!(request, Request::Challenge)
            && !self.is_single_player(common)
            && self.gate.hint_use.take(self.wire.now, HINTS)
        {
            let level = if from.is_lan() { 1 } else { 2 };
            common.println(format_args!(
                "Someone at {from} would like to join; `net_guests {level}` allows that."
            ));
        }
    }
}

/// Goes by the first word alone, so that junk costs next to nothing.
fn classify(packet: &[u8]) -> Option<Request> {
    if OutOfBand::is_connect(packet) {
        return Some(Request::Connect);
    }
    let body = packet.get(4..).filter(|body| body.len() <= MAX_REQUEST_BYTES)?;
    let starts = |name: &str| {
        body.get(..name.len()).is_some_and(|word| word.eq_ignore_ascii_case(name.as_bytes()))
            && body.get(name.len()).is_none_or(|&next| next <= b' ')
    };
    let requests = [
        ("getinfo", Request::Query),
        ("getstatus", Request::Query),
        ("getchallenge", Request::Challenge),
        ("rcon", Request::Rcon),
    ];
    requests.into_iter().find(|(name, _)| starts(name)).map(|(_, request)| request)
}

fn first_line(packet: &[u8]) -> String {
    let mut lines = packet[4..].split(|byte| matches!(byte, b'\n' | b'\r' | 0));
    text::decode(lines.next().unwrap_or_default())
}
