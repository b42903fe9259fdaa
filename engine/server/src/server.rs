//! The server as its program drives it: packets and time in, packets and events out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use harena_common::Common;
use harena_console::{Command, ModuleKind};
use harena_protocol::{Address, Packet, PlayerState, is_out_of_band, packet_qport};
use harena_vm::{Fault, GameCall, Lendable, Reloader, Reply, Runtime};
use sha2::{Digest, Sha256};

use crate::bans::Bans;
use crate::bucket::Bucket;
use crate::gate::Gate;
use crate::masters::Masters;
use crate::navigating::Navigating;
use crate::recovery::Recovery;
use crate::running::{Match, Shared};
use crate::settings::{Settings, seconds};
use crate::starts::Start;
use crate::wire::Wire;
use crate::{Commons, commands};

/// The map is loaded again at this level time, after 21 days, well before the time could overflow.
pub(crate) const LATEST_TIME: i32 = 0x7000_0000;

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
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) commons: Arc<Commons>,
    pub(crate) settings: Settings,
    pub(crate) running: Option<Match>,
    /// While there is a match, its level has this.
    pub(crate) navigating: Navigating,
    pub(crate) recovery: Recovery,
    pub(crate) reloader: Reloader,
    pub(crate) fault_recordings: Bucket,
    pub(crate) faults: u64,
    /// Whether new players are turned away.
    pub(crate) is_closing: bool,
    pub(crate) wire: Wire,
    pub(crate) gate: Gate,
    pub(crate) bans: Bans,
    pub(crate) masters: Masters,
    pub(crate) events: VecDeque<Event>,
    /// The id of the latest load or restart.
    pub(crate) server_id: i32,
    pub(crate) starts_this_frame: u32,
    /// All the time that [`Self::advance`] has let pass.
    advanced: Duration,
    seed: u64,
    numbers_drawn: u64,
}

impl Server {
    /// Declares the server's cvars and commands. All its randomness follows from `seed`, so keep that secret.
    pub fn new(common: &mut Common, runtime: Arc<Runtime>, seed: u64) -> Self {
        commands::declare(common);
        let settings = Settings::declare(common);
        Self {
            navigating: Navigating::caching_in(runtime.cache_folder()),
            runtime,
            commons: Arc::default(),
            settings,
            running: None,
            recovery: Recovery::default(),
            reloader: Reloader::new(ModuleKind::Game, harena_legacy::try_out),
            fault_recordings: Bucket::default(),
            faults: 0,
            is_closing: false,
            wire: Wire::default(),
            gate: Gate::new(seed),
            bans: Bans::new(settings.ban_file),
            masters: Masters::default(),
            events: VecDeque::new(),
            server_id: 0,
            starts_this_frame: 0,
            advanced: Duration::ZERO,
            seed,
            numbers_drawn: 0,
        }
    }

    /// Has it share maps with the other servers that have these `commons`, from the next map on.
    pub fn share(&mut self, commons: Arc<Commons>) {
        self.navigating.commons = commons.clone();
        self.commons = commons;
    }

    /// Turns new players away from now on, and gives the `news` to those who are there.
    pub fn close(&mut self, common: &mut Lendable<Common>, news: &str) {
        self.is_closing = true;
        self.tell_all(common, news);
    }

    /// Tries again to write what a full or read-only disk has refused.
    pub fn save_again(&mut self, common: &mut Common) {
        self.bans.save_again(common);
    }

    /// Whether a match is being played.
    pub fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|running| !running.game.is_gone())
    }

    /// Whether the game has faulted, and the clients are waiting for the match to start again.
    pub fn is_recovering(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.game.is_gone())
    }

    /// The state that the game last published for an occupied slot.
    pub fn player(&self, client: u8) -> Option<PlayerState> {
        let running = self.running.as_ref()?;
        running.level.slot(client).map(|_| running.game.player(client))
    }

    /// Milliseconds until the next game frame is due, if there is a match.
    pub fn next_frame_in(&self, common: &Common) -> Option<i32> {
        self.running.as_ref().map(|running| (self.frame_step(common) - running.residue).max(0))
    }

    /// Offers the game a command that the engine does not know. Returns whether the game did.
    pub fn offer_to_game(&mut self, common: &mut Lendable<Common>, command: &Command) -> bool {
        let call = GameCall::ConsoleCommand(command.args.words());
        self.with_match(common, |running, common, _| running.call(common, call)) == Some(Reply::Yes)
    }

    /// Takes a packet. One that is not for a server is passed over, so a client can share the socket.
    pub fn receive(&mut self, common: &mut Lendable<Common>, from: Address, packet: &[u8]) {
        if is_out_of_band(packet) {
            self.answer(common, from, packet);
        } else if let Some(qport) = packet_qport(packet) {
            self.wire.hear_zombie(from, qport, packet);
            self.with_match(common, |running, common, wire| {
                running.receive(common, wire, (from, qport), packet)
            });
        }
    }

    /// Lets `elapsed` milliseconds pass.
    pub fn advance(&mut self, common: &mut Lendable<Common>, elapsed: i32) {
        self.starts_this_frame = 0;
        self.advanced += Duration::from_millis(elapsed.unsigned_abs().into());
        self.set_clock(Duration::ZERO);
        self.gate.challenges.expire(self.wire.now);
        if common.cvars[self.settings.kill].bool() {
            common.cvars.assign(self.settings.kill, 0);
            self.stop(common, SHUT_DOWN);
        }
        self.follow_reload(common);
        self.recover(common);
        self.play(common, elapsed);
        self.tend_masters(common);
        self.wire.repeat_goodbyes(true);
        self.send_waiting(common);
    }

    /// Says how long ago [`Self::advance`] was called. Pings and rates are as fine as this is told.
    pub fn set_clock(&mut self, since_advance: Duration) {
        self.wire.now = self.wire.now.max(self.advanced + since_advance);
    }

    /// Sends the fragments and download blocks that are due. Returns whether more will be before long.
    ///
    /// [`Self::advance`] does this too. Calls between frames spread the packets evenly.
    pub fn send_waiting(&mut self, common: &mut Lendable<Common>) -> bool {
        let Some(running) = &mut self.running else { return false };
        running.level.links_mut().for_each(|link| link.release(&mut self.wire));
        running.send_downloads(common, &mut self.wire);
        running
            .level
            .links()
            .any(|link| link.has_queue() || link.download.as_ref().is_some_and(|it| it.has_block_ready()))
    }

    /// The next packet to send.
    pub fn poll_packet(&mut self) -> Option<(Address, Packet)> {
        self.wire.poll()
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Works on the match, if there is one, and contains the game if it faults.
    pub(crate) fn with_match<R>(
        &mut self,
        common: &mut Shared,
        work: impl FnOnce(&mut Match, &mut Shared, &mut Wire) -> Result<R, Fault>,
    ) -> Option<R> {
        let outcome = work(self.running.as_mut()?, common, &mut self.wire);
        let result = outcome.inspect_err(|fault| self.contain(common, fault)).ok();
        self.see_off_departed(common);
        result
    }

    pub(crate) fn see_off_departed(&mut self, common: &Common) {
        for link in self.running.iter_mut().flat_map(|running| running.level.departed.drain(..)) {
            self.wire.see_off(link, seconds(&common.cvars[self.settings.zombie_time]));
        }
    }

    /// A number that nobody can foretell from the others without the seed.
    pub(crate) fn random(&mut self) -> u32 {
        self.numbers_drawn += 1;
        let digest = Sha256::digest([self.seed, self.numbers_drawn].map(u64::to_le_bytes).as_flattened());
        u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
    }

    fn play(&mut self, common: &mut Shared, elapsed: i32) {
        let Some(running) = &self.running else { return };
        let is_alone = running.level.links().count() == 1
            && running.level.links().all(|link| link.is_local() && link.is_active());
        let paused = is_alone && common.cvars[self.settings.client_paused].bool();
        if paused != common.cvars[self.settings.paused].bool() {
            common.cvars.assign(self.settings.paused, i32::from(paused));
        }
        if running.time >= LATEST_TIME && !running.game.is_gone() {
            self.reload_map(common, Start::AGAIN);
        } else if running.restart_at.is_some_and(|due| running.time >= due) {
            self.restart(common);
        } else if !paused {
            let step = self.frame_step(common);
            self.with_match(common, |running, common, wire| running.advance(common, wire, elapsed, step));
        }
    }

    /// Milliseconds from one game frame to the next.
    pub fn frame_step(&self, common: &Common) -> i32 {
        1000 / common.cvars[self.settings.frame_rate].int().clamp(1, 1000)
    }
}
