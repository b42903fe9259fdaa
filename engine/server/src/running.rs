//! A match in progress: the game module, its level and its clock.

use std::time::Duration;

use harena_collision::World;
use harena_common::Common;
use harena_console::ModuleKind;
use harena_protocol::{Baselines, MAX_CLIENTS, ServerIds, UserCommand};
use harena_vm::host::GameHost;
use harena_vm::{Fault, GameCall, Lendable, Reply};

use crate::game::Game;
use crate::level::Level;
use crate::slot::Link;

/// A new level runs this many frames before anybody enters, so that items fall and doors find their teams.
const SETTLING_FRAMES: i32 = 3;
const SETTLING_STEP: i32 = 100;

pub(crate) type Shared = Lendable<Common>;

/// What a match takes over from the server at each load or restart.
pub(crate) struct Opening {
    pub game: Game,
    pub server_id: i32,
    pub seed: u32,
}

pub(crate) struct Match {
    pub game: Game,
    pub level: Lendable<Level>,
    pub ids: ServerIds,
    pub baselines: Baselines,
    pub checksum_feed: i32,
    /// The level time, in milliseconds.
    pub time: i32,
    /// The time that pings are measured on, which does not go in whole frames.
    pub clock: Duration,
    /// Elapsed milliseconds that do not yet make a frame.
    pub residue: i32,
    /// The level time of a delayed `map_restart`.
    pub restart_at: Option<i32>,
}

impl Match {
    /// [`Self::begin`] comes next.
    pub fn new(level: Level, game: Game, server_id: i32, checksum_feed: i32) -> Self {
        Self {
            game,
            level: Lendable::new(level),
            ids: ServerIds { current: server_id, loaded: server_id },
            baselines: Baselines::default(),
            checksum_feed,
            time: 0,
            clock: Duration::ZERO,
            residue: 0,
            restart_at: None,
        }
    }

    /// Starts the game on a new map. Players from the last map get its gamestate when they are next heard.
    pub fn begin(&mut self, common: &mut Shared, seed: u32) -> Result<(), Fault> {
        self.level.slots.iter_mut().flatten().filter_map(|slot| slot.link.as_mut()).for_each(Link::leave_map);
        let returning = self.init_game(common, seed, false)?;
        self.baselines = self.game.entities().into_iter().map(|(state, _)| state).collect();
        self.readmit_clients(common, &returning)
    }

    /// Starts the game afresh, while clients keep the map loaded.
    pub fn restart(&mut self, common: &mut Shared, opening: Opening) -> Result<(), Fault> {
        self.end_game(common, true)?;
        self.game = opening.game;
        self.ids.current = opening.server_id;
        self.restart_at = None;
        self.level.world = World::new(self.level.map.collision.clone());
        let returning = self.init_game(common, opening.seed, true)?;
        self.level.slots.iter_mut().flatten().for_each(|slot| slot.send_command("map_restart\n"));
        self.readmit_clients(common, &returning)
    }

    pub fn end_game(&mut self, common: &mut Shared, restart: bool) -> Result<(), Fault> {
        let ended = self.game.call(common, &mut self.level, GameCall::Shutdown { restart });
        common.module_ended(ModuleKind::Game);
        ended.map(drop)
    }

    /// Runs the game frames that `elapsed` milliseconds complete, and then sends snapshots.
    pub fn advance(&mut self, common: &mut Shared, elapsed: i32, step: i32) -> Result<(), Fault> {
        self.clock += Duration::from_millis(elapsed.unsigned_abs().into());
        self.residue = self.residue.saturating_add(elapsed);
        if self.residue < step {
            return Ok(());
        }
        while self.residue >= step {
            self.residue -= step;
            self.time += step;
            self.call(common, GameCall::RunFrame(self.time))?;
        }
        self.level.share_cvars(common);
        self.send_snapshots();
        Ok(())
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

    /// Returns the clients that were there before the game, and so are still to be introduced to it.
    fn init_game(&mut self, common: &mut Shared, seed: u32, restart: bool) -> Result<Vec<u8>, Fault> {
        let returning = self.level.clients().map(|(client, _)| client).collect();
        self.level.share_cvars(common);
        self.game.announce(common);
        // The new game has not met the clients yet, so those whom it dismisses wait for `readmit_clients`.
        self.game.call(common, &mut self.level, GameCall::Init { time: self.time, seed, restart })?;
        for _ in 0..SETTLING_FRAMES {
            self.game.call(common, &mut self.level, GameCall::RunFrame(self.time))?;
            self.time += SETTLING_STEP;
        }
        Ok(returning)
    }

    fn readmit_clients(&mut self, common: &mut Shared, returning: &[u8]) -> Result<(), Fault> {
        for &client in returning {
            let Some(slot) = self.level.slot_mut(client) else { continue };
            let (bot, active) = (slot.link.is_none(), slot.is_active());
            let input = slot.link.as_ref().map_or(UserCommand::default(), |link| link.last_input);
            let connect = GameCall::ClientConnect { client, first_time: false, bot };
            if let Reply::Refused(reason) = self.game.call(common, &mut self.level, connect)? {
                self.turn_away(client, &reason);
            // One that is still loading learns the new server id, which its input needs, only once it is in.
            } else if self.level.is_present(client) && (active || self.level.enter(client, input)) {
                self.game.call(common, &mut self.level, GameCall::ClientBegin(client, input))?;
            }
        }
        self.call(common, GameCall::RunFrame(self.time))?;
        self.time += SETTLING_STEP;
        self.level.share_cvars(common);
        Ok(())
    }

    /// Frees a slot that the game does not count as taken.
    fn turn_away(&mut self, client: u8, reason: &str) {
        if let Some(slot) = self.level.slots[usize::from(client)].take() {
            slot.say_goodbye(reason, &mut self.level.outgoing);
        }
    }
}
