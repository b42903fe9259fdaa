//! The server's life: from no match, through maps and restarts, to a stop or a fault.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use harena_common::Common;
use harena_console::{Command, ModuleKind, Rights};
use harena_protocol::{Packet, PlayerState, is_out_of_band};
use harena_vm::{Fault, GameCall, Lendable, LoadError, Reply, Runtime};

use crate::commands;
use crate::game::Game;
use crate::level::Level;
use crate::map::{Map, MapError};
use crate::running::{Match, Opening, Shared};
use crate::settings::{Settings, assign};
use crate::slot::{Address, Outgoing};

/// The map is loaded again at this level time, after 21 days, well before the time could overflow.
const LATEST_TIME: i32 = 0x7000_0000;

/// After this many loads and restarts with no frame between, commands wait for the next frame.
const STARTS_PER_FRAME: u32 = 4;

pub(crate) const SHUT_DOWN: &str = "The server was shut down.";

/// Something that whoever runs the server may need to act on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// A map has loaded, and clients can join.
    MapLoaded,
    /// No match is running, because one faulted or could not start. The message has been printed.
    Failed(String),
}

/// A server, which runs one match or none.
pub struct Server {
    runtime: Arc<Runtime>,
    pub(crate) settings: Settings,
    pub(crate) running: Option<Match>,
    outgoing: Outgoing,
    events: VecDeque<Event>,
    seed: u64,
    /// The id of the latest load or restart.
    server_id: i32,
    starts_this_frame: u32,
}

impl Server {
    /// Declares the server's cvars and commands. All its randomness follows from `seed`.
    pub fn new(common: &mut Common, runtime: Arc<Runtime>, seed: u64) -> Self {
        commands::declare(&mut common.commands);
        Self {
            runtime,
            settings: Settings::declare(&mut common.cvars),
            running: None,
            outgoing: Outgoing::new(),
            events: VecDeque::new(),
            seed,
            server_id: 0,
            starts_this_frame: 0,
        }
    }

    /// Whether there is a match.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The state that the game last published for an occupied slot.
    pub fn player(&self, client: u8) -> Option<PlayerState> {
        let running = self.running.as_ref()?;
        running.level.slots.get(usize::from(client))?.as_ref().map(|_| running.game.player(client))
    }

    /// Milliseconds until the next game frame is due, if there is a match.
    pub fn next_frame_in(&self, common: &Common) -> Option<i32> {
        self.running.as_ref().map(|running| (self.frame_step(common) - running.residue).max(0))
    }

    /// Offers the game a command that the engine does not know. Returns whether the game did.
    pub fn offer_to_game(&mut self, common: &mut Lendable<Common>, command: &Command) -> bool {
        let call = GameCall::ConsoleCommand(command.args.words());
        self.with_match(common, |running, common| running.call(common, call)) == Some(Reply::Yes)
    }

    /// Takes a packet.
    pub fn receive(&mut self, common: &mut Lendable<Common>, from: Address, packet: &[u8]) {
        let secret = self.seed;
        self.with_match(common, |running, common| match is_out_of_band(packet) {
            true => running.answer(common, from, packet, secret),
            false => running.receive(common, from, packet),
        });
    }

    /// Lets `elapsed` milliseconds pass.
    pub fn advance(&mut self, common: &mut Lendable<Common>, elapsed: i32) {
        self.starts_this_frame = 0;
        if common.cvars[self.settings.kill].bool() {
            assign(&mut common.cvars, self.settings.kill, 0);
            self.stop(common, SHUT_DOWN);
        }
        let Some(running) = &self.running else { return };
        let mut players = running.level.clients().filter(|(_, slot)| slot.link.is_some());
        let is_alone = players.next().is_some_and(|(_, slot)| slot.is_active()) && players.next().is_none();
        let paused = is_alone && common.cvars[self.settings.client_paused].bool();
        drop(players);
        if paused != common.cvars[self.settings.paused].bool() {
            assign(&mut common.cvars, self.settings.paused, i32::from(paused));
        }
        if running.time >= LATEST_TIME {
            self.load_map(common, &running.level.map.name.clone(), None);
        } else if running.restart_at.is_some_and(|due| running.time >= due) {
            self.restart(common);
        } else if !paused {
            let step = self.frame_step(common);
            self.with_match(common, |running, common| running.advance(common, elapsed, step));
        }
    }

    /// The next packet to send.
    pub fn poll_packet(&mut self) -> Option<(Address, Packet)> {
        self.outgoing.pop_front().or_else(|| self.running.as_mut()?.level.outgoing.pop_front())
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Ends the match, if there is one, and tells the players `reason`.
    pub fn stop(&mut self, common: &mut Lendable<Common>, reason: &str) {
        self.with_match(common, |running, common| running.end_game(common, false));
        self.disband(common, reason);
    }

    /// Changes to a map, keeping the clients. `cheats` says whether to allow them, or keeps them as they are.
    pub(crate) fn load_map(&mut self, common: &mut Shared, name: &str, cheats: Option<bool>) {
        common.rescan();
        let map = match Map::load(&common.vfs, name) {
            Ok(map) => map,
            // A typing slip costs nobody their match.
            Err(error @ (MapError::Missing(_) | MapError::BadName(_))) => {
                return self.refuse(common, &error, false);
            }
            Err(error) => return self.refuse(common, &error, true),
        };
        let Opening { game, server_id, seed } = match self.prepare_game(common) {
            Ok(opening) => opening,
            Err(error) => return self.refuse(common, &error, true),
        };
        self.with_match(common, |running, common| running.end_game(common, false));
        common.println(format!("Starting {}", map.name));

        let mut slots = self.running.take().map_or_else(Vec::new, |mut old| {
            self.outgoing.append(&mut old.level.outgoing);
            std::mem::take(&mut old.level.slots)
        });
        let Settings { max_clients, game_type, next_map, .. } = self.settings;
        let cvars = &mut common.cvars;
        cvars.apply_latched(game_type);
        cvars.apply_latched(max_clients);
        // Nobody loses a slot to a lower limit.
        let in_use = slots.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        slots.resize_with(in_use.max(cvars[max_clients].int() as usize), || None);
        assign(cvars, max_clients, slots.len());
        assign(cvars, next_map, "map_restart 0");
        assign(cvars, self.settings.server_id, server_id);
        assign(cvars, self.settings.map_name, &map.name);
        assign(cvars, self.settings.map_checksum, map.checksum);
        assign(cvars, self.settings.running, 1);
        assign(cvars, self.settings.kill, 0);
        if let Some(cheats) = cheats {
            assign(cvars, self.settings.cheats, i32::from(cheats));
            cvars.set_cheats_allowed(cheats);
        }

        let checksum_feed = self.random("feed").cast_signed();
        self.running = Some(Match::new(Level::new(map, slots), game, server_id, checksum_feed));
        if self.with_match(common, |running, common| running.begin(common, seed)).is_some() {
            self.events.push_back(Event::MapLoaded);
        }
    }

    /// Starts the match again on the same map.
    pub(crate) fn restart(&mut self, common: &mut Shared) {
        let Some(running) = &mut self.running else { return };
        running.restart_at = None;
        let waiting = |id| common.cvars[id].latched_text().is_some();
        let resized = common.cvars[self.settings.max_clients].int() as usize != running.level.slots.len();
        if resized || waiting(self.settings.max_clients) || waiting(self.settings.game_type) {
            let name = running.level.map.name.clone();
            return self.load_map(common, &name, None);
        }
        match self.prepare_game(common) {
            Ok(opening) => {
                assign(&mut common.cvars, self.settings.server_id, opening.server_id);
                self.with_match(common, |running, common| running.restart(common, opening));
            }
            Err(error) => self.refuse(common, &error, true),
        }
    }

    /// Works on the match, if there is one, and ends it if the game faults.
    pub(crate) fn with_match<R>(
        &mut self,
        common: &mut Shared,
        work: impl FnOnce(&mut Match, &mut Shared) -> Result<R, Fault>,
    ) -> Option<R> {
        let fault = match work(self.running.as_mut()?, common) {
            Ok(result) => return Some(result),
            Err(fault) => fault,
        };
        common.error(&fault);
        common.print(&fault.backtrace_text());
        common.module_ended(ModuleKind::Game);
        common.buffer.discard(Rights::Module(ModuleKind::Game));
        self.disband(common, "The server's game module failed.");
        self.events.push_back(Event::Failed(fault.to_string()));
        None
    }

    /// Keeps a game that asks for a restart as it starts from holding up the frame and the console.
    pub(crate) fn ration_starts(&self, common: &mut Common) {
        if self.starts_this_frame >= STARTS_PER_FRAME && !common.buffer.is_empty() {
            common.buffer.wait(1);
        }
    }

    fn prepare_game(&mut self, common: &Common) -> Result<Opening, LoadError> {
        self.starts_this_frame += 1;
        let game = Game::load(&self.runtime, &common.vfs)?;
        self.server_id += 1;
        Ok(Opening { game, server_id: self.server_id, seed: self.random("game") })
    }

    /// Reports why a match cannot start. A dedicated server's players go on with the one they have; a
    /// player's own server returns to the menu if the cause is `grave`.
    fn refuse(&mut self, common: &mut Shared, error: &dyn std::error::Error, grave: bool) {
        common.error(error);
        if grave && !common.is_dedicated() {
            self.stop(common, "The server could not start the match.");
        }
        if !self.is_running() {
            self.events.push_back(Event::Failed(error.to_string()));
        }
    }

    /// Drops every client and the match, without calling the game.
    fn disband(&mut self, common: &mut Common, reason: &str) {
        let Some(mut ended) = self.running.take() else { return };
        self.outgoing.append(&mut ended.level.outgoing);
        ended.level.slots.drain(..).flatten().for_each(|slot| slot.say_goodbye(reason, &mut self.outgoing));
        assign(&mut common.cvars, self.settings.running, 0);
        assign(&mut common.cvars, self.settings.paused, 0);
    }

    fn frame_step(&self, common: &Common) -> i32 {
        1000 / common.cvars[self.settings.frame_rate].int().clamp(1, 1000)
    }

    /// A number that differs with each `purpose`, and with each load or restart.
    fn random(&self, purpose: &str) -> u32 {
        let mut hasher = DefaultHasher::new();
        (self.seed, self.server_id, purpose).hash(&mut hasher);
        hasher.finish() as u32
    }
}
