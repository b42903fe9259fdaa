//! The browser: what it holds, and how packets and time reach its parts.

mod lists;
mod singles;

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use harena_common::Common;
use harena_console::{Cvar, CvarFlags, CvarSpec, Rights};
use harena_formats::info::Info;

pub use self::singles::{Details, PING_SLOTS};
use crate::favorites::Favorites;
use crate::masters::Masters;
use crate::probes::{Asker, Probes, Reply, Report};
use crate::scan::Scan;
use crate::uplink::{Families, Uplink};
use crate::wire::{self, Answer, Question};
use crate::{List, Listing, Reach, Request, Server, Target, commands, target};

const MAX_PING: CvarSpec = CvarSpec::new(
    "cl_maxPing",
    "800",
    CvarFlags::ARCHIVE,
    "How many milliseconds a server has to answer the browser",
)
.range(100.0, 5000.0);

/// The cvars that name a protocol which the client speaks. Masters are asked for the first.
const PROTOCOLS: [&str; 3] = ["protocol", "com_protocol", "com_legacyprotocol"];

/// The lists of servers, and every question that is on its way to one.
pub struct Browser {
    uplink: Uplink,
    probes: Probes,
    scan: Option<Scan>,
    masters: Masters,
    favorites: Favorites,
    listings: [Listing; 3],
    /// Who started the latest search of each list.
    searchers: [Searcher; 3],
    /// Whether a master has been asked, and none has answered.
    awaits_master: bool,
    slots: [Option<singles::Slot>; PING_SLOTS],
    /// The oldest question first.
    details: VecDeque<(Target, Details)>,
}

/// Who wants a list filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Searcher {
    /// [`Browser::refresh`], which pings whatever it finds.
    Refresh,
    /// A module's command. The module does its own pinging.
    Module,
    /// The player's command, which prints whatever it finds.
    Console,
}

impl Browser {
    /// Declares the browser's cvar and commands.
    pub fn declare(common: &mut Common) {
        common.cvars.declare(&MAX_PING);
        commands::declare(&mut common.commands);
    }

    /// A browser with the player's favourites, which has asked nobody anything. `seed` should be random.
    pub fn new(common: &mut Common, seed: u64) -> Self {
        let mut browser = Self {
            uplink: Uplink::new(seed),
            probes: Probes::default(),
            scan: None,
            masters: Masters::default(),
            favorites: Favorites::new(&common.vfs.roots().home),
            listings: [List::Local, List::Internet, List::Favorites].map(Listing::new),
            searchers: [Searcher::Module; 3],
            awaits_master: false,
            slots: Default::default(),
            details: VecDeque::new(),
        };
        browser.reload_favorites();
        if let Some(problem) = browser.listing(List::Favorites).problem() {
            common.warn(problem);
        }
        browser
    }

    /// Lets time pass, and gives what should go out now. Pings are timed from `now`.
    pub fn poll(&mut self, common: &mut Common, now: Duration) -> Vec<Request> {
        self.uplink.begin_frame(now, families(common));
        let time_out = Duration::from_millis(Self::max_ping(common).into());
        self.poll_searches(common, time_out);
        for report in self.probes.poll(&mut self.uplink, time_out) {
            self.deliver(common, report);
        }
        self.uplink.take_requests()
    }

    /// Takes a packet. Returns whether it is of a kind that only a browser reads, wanted or not.
    pub fn receive(&mut self, common: &mut Common, now: Duration, from: SocketAddr, packet: &[u8]) -> bool {
        let Some((answer, body)) = wire::classify(packet) else { return false };
        let from = target::canonical(from);
        match answer {
            Answer::Master => {
                if let Some(addresses) = self.masters.receive(now, from, body) {
                    self.found_on_internet(common, from, &addresses);
                }
            }
            Answer::Server(question) => {
                if let Some(report) = self.probes.receive(now, from, question, body) {
                    self.deliver(common, report);
                } else if let (Question::Info, Some(scan)) = (question, &self.scan)
                    && let Some(reply) = scan.receive(now, from, body)
                {
                    self.found_nearby(common, heard(common, from.into(), Some(reply)));
                }
            }
        }
        true
    }

    /// Takes the answer to a [`Request::Lookup`]: every address of `host`, or why there is none.
    pub fn resolved(&mut self, host: &str, addresses: Result<Vec<IpAddr>, String>) {
        self.uplink.resolved(host, addresses);
    }

    /// How many milliseconds a server has to answer.
    pub fn max_ping(common: &Common) -> u16 {
        cvar(common, MAX_PING.name).map_or(800, |cvar| cvar.int().clamp(100, 5000) as u16)
    }

    fn deliver(&mut self, common: &mut Common, (probe, outcome): Report) {
        match (probe.asker, probe.question) {
            (Asker::Console, question) => commands::print_answer(common, question, outcome),
            (_, Question::Status) => self.note_details(&probe.target, outcome.map(|reply| reply.status)),
            (asker, Question::Info) => {
                let server = heard(common, probe.target, outcome.ok());
                self.note_in_lists(asker, &server);
                if let Asker::Slot(slot) = asker {
                    self.note_in_slot(slot, &server);
                }
            }
        }
    }
}

/// What a reply, or the lack of one, says of `target`.
fn heard(common: &Common, target: Target, reply: Option<Reply>) -> Server {
    let server = Server::new(target, String::new());
    let Some(Reply { from, round_trip, status }) = reply else {
        return Server { reach: Reach::Silent, ..server };
    };
    let reach = match speaks_with(common, &status.rules) {
        true => Reach::Answered(u16::try_from(round_trip.as_millis()).unwrap_or(u16::MAX).max(1)),
        false => Reach::Incompatible,
    };
    Server { address: Some(from), reach, info: status.rules, ..server }
}

fn speaks_with(common: &Common, info: &Info) -> bool {
    let theirs = info.get("protocol").and_then(|number| number.parse().ok());
    theirs.is_some_and(|theirs| protocols(common).any(|ours| ours == theirs))
}

fn protocols(common: &Common) -> impl Iterator<Item = i32> {
    PROTOCOLS.iter().filter_map(|name| cvar(common, name)).map(Cvar::int).filter(|&number| number > 0)
}

fn families(common: &Common) -> Families {
    cvar(common, "net_enabled").map_or(Families::ANY, |cvar| Families::from_net_enabled(cvar.int()))
}

/// The server, the client and the sockets declare most of what the browser reads.
fn cvar<'a>(common: &'a Common, name: &str) -> Option<&'a Cvar> {
    common.cvars.get(name, Rights::Operator)
}
