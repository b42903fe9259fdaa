//! A match in progress: the game module, its level and its clock.

use std::time::Duration;

use harena_collision::World;
use harena_common::Common;
use harena_protocol::{Baselines, ENGINE_KEY, MAX_CLIENTS, ServerIds, UserCommand};
use harena_vm::host::GameHost;
use harena_vm::{Fault, GameCall, Lendable, Reply};

use crate::admission::NEEDS_HARENA;
use crate::bucket::Meter;
use crate::game::Game;
use crate::level::Level;
use crate::link::Link;
use crate::paks::Paks;
use crate::settings::Settings;
use crate::wire::Wire;

/// A new level runs this many frames before anybody enters, so that items fall and doors find their teams.
const SETTLING_FRAMES: i32 = 3;
const SETTLING_STEP: i32 = 100;

/// Frames that are still owed after this many milliseconds on the live clock are given up.
const MAX_CATCH_UP: i32 = 500;

pub(crate) type Shared = Lendable<Common>;

/// What a match takes over from the server at each load or restart.
pub(crate) struct Opening {
    pub game: Game,
    pub server_id: i32,
    pub seed: u32,
    /// Whether the last game ended in good order, and so has left its notes on the clients.
    pub knows_clients: bool,
}

pub(crate) struct Match {
    pub game: Game,
    pub level: Lendable<Level>,
    pub settings: Settings,
    pub paks: Paks,
    pub ids: ServerIds,
    pub baselines: Baselines,
    pub checksum_feed: i32,
    /// The level time, in milliseconds.
    pub time: i32,
    /// Elapsed milliseconds that do not yet make a frame.
    pub residue: i32,
    /// The level time of a delayed `map_restart`.
    pub restart_at: Option<i32>,
    /// How long a loaded game waits for its players on other machines.
    pub resume_by: Duration,
    /// All downloads together, under `sv_dlRate`.
    pub download_meter: Meter,
    /// The slot that was last offered a block.
    pub download_turn: usize,
}

impl Match {
    /// [`Self::begin`] comes next.
    pub fn new(level: Level, settings: Settings, paks: Paks, checksum_feed: i32) -> Self {
        Self {
            game: Game::default(),
            level: Lendable::new(level),
            settings,
            paks,
            ids: ServerIds::default(),
            baselines: Baselines::default(),
            checksum_feed,
            time: 0,
            residue: 0,
            restart_at: None,
            resume_by: Duration::ZERO,
            download_meter: Meter::default(),
            download_turn: 0,
        }
    }

    /// Starts the game on a new map. Players from the last map get its gamestate when they are next heard.
    pub fn begin(&mut self, common: &mut Shared, opening: Opening) -> Result<(), Fault> {
        self.open(opening.game, opening.server_id);
        self.level.links_mut().for_each(Link::leave_map);
        let returning = self.init_game(common, opening.seed, false)?;
        self.baselines = self.game.entities().into_iter().map(|(state, _)| state).collect();
        self.readmit_clients(common, &returning, !opening.knows_clients)?;
        self.finish_start(common)
    }

    /// Starts the game afresh, while clients keep the map loaded.
    pub fn restart(&mut self, common: &mut Shared, opening: Opening) -> Result<(), Fault> {
        self.game = opening.game;
        self.ids.current = opening.server_id;
        self.restart_at = None;
        self.level.world = World::new(self.level.map.collision.clone());
        let returning = self.init_game(common, opening.seed, true)?;
        let players = self.level.slots.iter_mut().flatten().filter(|slot| slot.is_active());
        players.for_each(|slot| slot.send_command("map_restart\n"));
        self.readmit_clients(common, &returning, !opening.knows_clients)?;
        self.finish_start(common)
    }

    /// Takes the game for a map that has just been loaded.
    pub fn open(&mut self, game: Game, server_id: i32) {
        (self.game, self.ids) = (game, ServerIds { current: server_id, loaded: server_id });
    }

    /// Goes on without the game, which has faulted, perhaps in the middle of dropping a client.
    pub fn halt(&mut self, common: &mut Common, keeps_bots: bool) {
        (self.game, self.restart_at) = (Game::default(), None);
        for client in 0..self.level.slots.len() as u8 {
            match self.level.slot(client) {
                Some(slot) if slot.leaving.is_some() => self.level.finish_drop(common, client),
                Some(slot) if slot.is_bot() && !keeps_bots => self.level.turn_away(client, ""),
                _ => {}
            }
        }
    }

    /// Runs the game frames that `elapsed` milliseconds complete, and then sends snapshots.
    pub fn advance(
        &mut self,
        common: &mut Shared,
        wire: &mut Wire,
        elapsed: i32,
        step: i32,
    ) -> Result<(), Fault> {
        self.residue = self.residue.saturating_add(elapsed);
        if self.residue < step {
            return Ok(());
        }
        self.level.navigating.poll(common);
        let (began, time_before) = (common.now(), self.time);
        if self.awaits_players(wire.now) {
            self.residue %= step;
        }
        while self.residue >= step {
            self.residue -= step;
            self.run_bots(common)?;
            self.time = self.time.saturating_add(step);
            self.call(common, GameCall::RunFrame(self.time))?;
            // A game slower than real time would fall ever further behind, and nobody would be heard.
            if common.now().wrapping_sub(began) >= MAX_CATCH_UP {
                self.residue %= step;
            }
        }
        self.tend_clients(common, wire.now)?;
        self.level.share_cvars(common);
        self.send_snapshots(common, wire, self.time - time_before);
        Ok(())
    }

    /// The score that the game last published.
    pub fn score(&self, client: u8) -> i32 {
        self.game.player(client).persistant[0]
    }

    /// Calls the game, and then carries out what it queued.
    pub fn call(&mut self, common: &mut Shared, call: GameCall<'_>) -> Result<Reply, Fault> {
        let reply = self.game.call(common, &mut self.level, call)?;
        self.drop_leavers(common)?;
        Ok(reply)
    }

    /// Frees the slots of dismissed clients. A game that keeps adding and dropping bots gets one round.
    pub fn drop_leavers(&mut self, common: &mut Shared) -> Result<(), Fault> {
        for _ in 0..MAX_CLIENTS {
            let Some(client) = self.level.begin_drop() else { break };
            self.game.call(common, &mut self.level, GameCall::ClientDisconnect(client))?;
            self.level.finish_drop(common, client);
        }
        Ok(())
    }

    fn run_bots(&mut self, common: &mut Shared) -> Result<(), Fault> {
        match common.cvars[self.settings.bots].bool() {
            true => self.game.run_bots(common, &mut self.level, self.time),
            false => Ok(()),
        }
    }

    /// Returns the clients that were there before the game, and so are still to be introduced to it.
    fn init_game(&mut self, common: &mut Shared, seed: u32, restart: bool) -> Result<Vec<u8>, Fault> {
        self.level.forget_saved_game();
        let returning = self.level.clients().map(|(client, _)| client).collect();
        self.level.share_cvars(common);
        self.game.source().into_iter().for_each(|source| source.announce(common));
        self.game.keep_past(common, &self.settings);
        self.game.follow_vm_record(common, &self.settings);
        // The new game has not met the clients yet, so those whom it dismisses wait for `readmit_clients`.
        self.game.call(common, &mut self.level, GameCall::Init { time: self.time, seed, restart })?;
        for _ in 0..SETTLING_FRAMES {
            self.game.call(common, &mut self.level, GameCall::RunFrame(self.time))?;
            // An old game takes no bot, not even one from the last map, until its library has run a frame.
            if !restart {
                self.run_bots(common)?;
            }
            self.time += SETTLING_STEP;
        }
        Ok(returning)
    }

    /// Introduces to the game the clients that were there before it.
    pub fn readmit_clients(
        &mut self,
        common: &mut Shared,
        returning: &[u8],
        first_time: bool,
    ) -> Result<(), Fault> {
        for &client in returning {
            let Some(slot) = self.level.slot(client) else { continue };
            let (bot, active) = (slot.is_bot(), slot.is_active());
            let input = slot.link.as_ref().map_or(UserCommand::default(), |link| link.last_input);
            let connect = GameCall::ClientConnect { client, first_time, bot };
            if self.paks.needs_harena && !bot && !slot.is_local() && slot.userinfo.get(ENGINE_KEY).is_none() {
                self.level.turn_away(client, NEEDS_HARENA);
            } else if let Reply::Refused(reason) = self.game.call(common, &mut self.level, connect)? {
                self.level.turn_away(client, &reason);
            } else if active && self.level.is_present(client) {
                self.game.call(common, &mut self.level, GameCall::ClientBegin(client, input))?;
            }
        }
        Ok(())
    }

    fn finish_start(&mut self, common: &mut Shared) -> Result<(), Fault> {
        self.call(common, GameCall::RunFrame(self.time))?;
        self.time += SETTLING_STEP;
        self.level.share_cvars(common);
        Ok(())
    }
}
