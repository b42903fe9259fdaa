//! A player's desk and a dedicated server, joined by a simulated network.

mod demos;
mod downloads;
mod joining;
mod mods;
mod programs;
mod prompt;

use std::collections::BTreeMap;
use std::net::SocketAddr;

use harena_client::{Fetched, Request};
use harena_vm::host::Phase;

use crate::arena::{Arena, Line};
use crate::desk::{Desk, FRAME};
use crate::home::Home;
use crate::packing::pak;

/// The server's name, which has an address of each family. No real lookup is made.
pub const SERVER: &str = "arena.test";

/// These are set aside for documentation, and no packet really goes to them.
const SERVER_ADDRESSES: [&str; 2] = ["192.0.2.1", "2001:db8::1"];
const PLAYER: ([u8; 4], u16) = ([198, 51, 100, 7], 27960);

/// A desk and an arena that run in step.
pub struct Wire {
    /// The server.
    pub arena: Arena,
    /// The player.
    pub desk: Desk,
    /// The way to the server.
    pub uplink: Line,
    /// The way back.
    pub downlink: Line,
    /// How long every packet takes each way, beyond a frame, in milliseconds.
    pub delay: i64,
    /// What web servers have, by address.
    pub web: BTreeMap<String, Vec<u8>>,
    /// Whether they leave every request unanswered.
    pub is_web_silent: bool,
    /// Every address that they have been asked for.
    pub web_requests: Vec<String>,
    /// How many packets the player has sent.
    pub packets_sent: usize,
    /// Where the player last sent one, and so where the answers come from.
    pub server_address: SocketAddr,
    answered_ticket: Option<u64>,
    now: i64,
}

impl Wire {
    /// A player who is in a match on a pure server with cheats, which has run the command line `arguments`.
    pub fn playing(arguments: &str) -> Self {
        let mut wire = Self::new(
            Arena::start(Home::default(), &format!("+set sv_pure 1 {arguments}")),
            Home::default(),
            "",
        );
        wire.join();
        wire
    }

    /// A player in the menu, who has run the command line `arguments`.
    pub fn new(arena: Arena, home: Home, arguments: &str) -> Self {
        Self {
            arena,
            desk: Desk::start(home, &format!("+set r_picmip 4 {arguments}")),
            uplink: Line::default(),
            downlink: Line::default(),
            delay: 0,
            web: BTreeMap::new(),
            is_web_silent: false,
            web_requests: Vec::new(),
            packets_sent: 0,
            server_address: PLAYER.into(),
            answered_ticket: None,
            now: 0,
        }
    }

    /// Connects, and runs until the player is in the match.
    pub fn join(&mut self) {
        self.operate(&format!("connect {SERVER}"));
        self.wait_for(Phase::Playing);
        self.run_for(500);
    }

    /// Connects, runs until the player is back in the menu, and returns the last line of the console.
    pub fn fail_to_join(&mut self) -> String {
        self.operate(&format!("connect {SERVER}"));
        self.wait_for(Phase::Disconnected);
        self.desk.console().lines().last().unwrap_or_default().to_owned()
    }

    /// Runs text as the player, in the next frame.
    pub fn operate(&mut self, text: &str) {
        self.desk.engine.common.queue(text, harena_console::Rights::Operator);
        self.step();
    }

    /// Lets `milliseconds` pass.
    pub fn run_for(&mut self, milliseconds: i32) {
        (0..milliseconds / FRAME).for_each(|_| self.step());
    }

    /// Runs until `condition` holds, which must be within five minutes.
    pub fn run_until(&mut self, what: &str, mut condition: impl FnMut(&Self) -> bool) {
        for _ in 0..300_000 / FRAME {
            if condition(self) {
                return;
            }
            self.step();
        }
        panic!("gave up waiting for {what}\n{}", self.consoles());
    }

    /// Runs until the client is in `phase`. It must not end up in the menu on its way to another.
    pub fn wait_for(&mut self, phase: Phase) {
        self.run_until(&format!("{phase:?}"), |wire| [phase, Phase::Disconnected].contains(&wire.phase()));
        assert_eq!(self.phase(), phase, "{}", self.consoles());
    }

    /// Where the client stands.
    pub fn phase(&self) -> Phase {
        self.desk.engine.client.phase()
    }

    /// What both sides have printed.
    pub fn consoles(&self) -> String {
        format!("--- player\n{}--- server\n{}", self.desk.console(), self.arena.console())
    }

    fn step(&mut self) {
        self.desk.run_for(FRAME);
        self.answer_requests();
        while let Some((to, packet)) = self.desk.engine.poll_packet() {
            (self.server_address, self.packets_sent) = (to, self.packets_sent + 1);
            self.uplink.send(self.now + self.delay, packet);
        }
        for packet in self.uplink.arrivals(self.now) {
            self.arena.host.receive(SocketAddr::from(PLAYER).into(), &packet);
        }
        self.arena.run_for(FRAME);
        self.arena.strays.drain(..).for_each(|(_, packet)| self.downlink.send(self.now + self.delay, packet));
        for packet in self.downlink.arrivals(self.now) {
            self.desk.engine.receive(self.server_address, packet);
        }
        self.now += i64::from(FRAME);
    }

    fn answer_requests(&mut self) {
        let engine = &mut self.desk.engine;
        while let Some(request) = engine.client.poll_request() {
            let Request::LookUp { ticket, name, default_port } = request else { continue };
            let named =
                SERVER_ADDRESSES.map(|ip| SocketAddr::new(ip.parse().expect("an address"), default_port));
            let found =
                if name == SERVER { Ok(named.to_vec()) } else { name.parse().map(|address| vec![address]) };
            engine.client.looked_up(&mut engine.common, ticket, found.map_err(|_| "no such host".to_owned()));
        }
        let Some(fetch) = engine
            .client
            .wanted_fetch()
            .filter(|it| !self.is_web_silent && Some(it.ticket) != self.answered_ticket)
            .cloned()
        else {
            return;
        };
        let news = match self.web.get(&fetch.url) {
            Some(file) => vec![Fetched::Started(None), Fetched::Bytes(file.clone()), Fetched::End],
            None => vec![Fetched::Failed("the web server answered with status 404".to_owned())],
        };
        news.into_iter().for_each(|news| engine.client.fetched(&mut engine.common, fetch.ticket, news));
        self.answered_ticket = Some(fetch.ticket);
        self.web_requests.push(fetch.url);
    }
}

/// A pak with a small map called `name`, and so many bytes of noise.
pub fn map_pak(name: &str, noise: usize) -> Vec<u8> {
    let map = crate::home::installed().read("maps/oa_dm1.bsp").expect("OpenArena's data");
    let noise: Vec<u8> =
        (0..noise as u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    pak(&[(&format!("maps/{name}.bsp"), &map), ("noise.bin", &noise)])
}
