//! How matches begin and end: maps, restarts and stops.

use harena_common::Common;
use harena_console::{Cvars, ModuleKind};
use harena_protocol::MAX_CLIENTS;
use harena_vfs::Roots;
use harena_vm::{GameCall, LoadError};

use crate::game::Game;
use crate::level::Level;
use crate::map::{Map, MapError};
use crate::paks::Paks;
use crate::recovery::Recovery;
use crate::running::{Match, Opening, Shared};
use crate::settings::Settings;
use crate::slot::Slot;
use crate::{Event, Server};

/// After this many loads and restarts with no frame between, commands wait for the next frame.
const STARTS_PER_FRAME: u32 = 4;

/// Why a map is loaded.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    /// Whether to allow cheats. `None` goes on with the match as it was, `nextmap` included.
    pub cheats: Option<bool>,
    pub by_operator: bool,
}

impl Start {
    /// The server's own doing.
    pub const AGAIN: Self = Self { cheats: None, by_operator: false };
}

impl Server {
    /// Ends the match, if there is one, and tells the players `reason`.
    pub fn stop(&mut self, common: &mut Shared, reason: &str) {
        self.end_game(common, false);
        self.disband(common, reason);
    }

    /// Changes to a map, keeping the clients.
    pub(crate) fn load_map(&mut self, common: &mut Shared, name: &str, start: Start) {
        common.rescan();
        let map = match Map::load(&common.vfs, &self.commons, name) {
            Ok(map) => map,
            // A typing slip costs nobody their match.
            Err(error @ (MapError::Missing(_) | MapError::BadName(_))) => {
                return self.refuse(common, &error, false);
            }
            Err(error) => return self.refuse(common, &error, true),
        };
        let stands_in = self.recovery.stands_in && !start.by_operator;
        let opening = match self.open_game(common, stands_in, false) {
            Ok(opening) => opening,
            Err(error) => return self.refuse(common, &error, true),
        };
        common.println(format!("Starting {}", map.name));
        let old_slots = self.clear_stage();
        let slots = self.resize(common, old_slots);
        self.set_stage(common, map, slots, opening.server_id, start, stands_in);
        if self.with_match(common, |running, common, _| running.begin(common, opening)).is_some() {
            self.events.push_back(Event::MapLoaded);
        }
    }

    /// Drops the match, but for what the next one takes over. Returns its slots.
    pub(crate) fn clear_stage(&mut self) -> Vec<Option<Slot>> {
        let Some(mut old) = self.running.take() else { return Vec::new() };
        self.navigating = std::mem::take(&mut old.level.navigating);
        std::mem::take(&mut old.level.slots)
    }

    /// Makes a match on `map`, which has no game yet.
    pub(crate) fn set_stage(
        &mut self,
        common: &mut Shared,
        map: Map,
        slots: Vec<Option<Slot>>,
        server_id: i32,
        start: Start,
        stands_in: bool,
    ) {
        self.recovery.note_start(self.wire.now, start.by_operator);
        self.bans.refresh(common);
        self.publish_map(&mut common.cvars, &map, server_id, start);
        let (feed, file) = (self.random().cast_signed(), Map::file(&map.name));
        // Under the stock game, clients must leave the mod's cgame too, unless they need the mod for the map.
        let base = stands_in.then(|| common.vfs.reopen(&Roots { game: None, ..common.vfs.roots().clone() }));
        let (base, mounted) = (base.filter(|base| base.exists(&file)), common.vfs.clone());
        let paks = Paks::publish(common, &self.settings, base.as_ref().unwrap_or(&mounted), &file, feed);

        let mut level = Level::new(map, slots, base.is_some());
        self.navigating.begin(common, &level.map);
        level.navigating = std::mem::take(&mut self.navigating);
        self.running = Some(Match::new(level, self.settings, paks, feed));
        self.masters.hurry();
    }

    pub(crate) fn reload_map(&mut self, common: &mut Shared, start: Start) {
        if let Some(name) = self.running.as_ref().map(|running| running.level.map.name.clone()) {
            self.load_map(common, &name, start);
        }
    }

    /// Starts the match again on the same map.
    pub(crate) fn restart(&mut self, common: &mut Shared) {
        let Some(running) = &mut self.running else { return };
        running.restart_at = None;
        let waiting = |id| common.cvars[id].latched_text().is_some();
        let resized = common.cvars[self.settings.max_clients].int() as usize != running.level.slots.len();
        if resized || waiting(self.settings.max_clients) || waiting(self.settings.game_type) {
            return self.reload_map(common, Start::AGAIN);
        }
        match self.open_game(common, self.recovery.stands_in, true) {
            Ok(opening) => {
                common.cvars.assign(self.settings.server_id, opening.server_id);
                self.with_match(common, |running, common, _| running.restart(common, opening));
            }
            Err(error) => self.refuse(common, &error, true),
        }
    }

    /// Keeps a game that asks for a restart as it starts from holding up the frame and the console.
    pub(crate) fn ration_starts(&self, common: &mut Common) {
        if self.starts_this_frame >= STARTS_PER_FRAME && !common.buffer.is_empty() {
            common.buffer.wait(1);
        }
    }

    /// Drops every client and the match, without calling the game.
    pub(crate) fn disband(&mut self, common: &mut Common, reason: &str) {
        let Some(running) = &mut self.running else { return };
        (0..running.level.slots.len() as u8).for_each(|client| running.level.turn_away(client, reason));
        self.see_off_departed(common);
        // The process may be about to end.
        self.wire.repeat_goodbyes(false);
        self.leave_masters(common);
        self.clear_stage();
        self.navigating.cancel();
        self.recovery = Recovery::default();
        common.cvars.assign(self.settings.running, 0);
        common.cvars.assign(self.settings.paused, 0);
    }

    /// Loads the next game, and only if that works ends the last.
    pub(crate) fn open_game(
        &mut self,
        common: &mut Shared,
        stands_in: bool,
        restart: bool,
    ) -> Result<Opening, LoadError> {
        self.starts_this_frame += 1;
        let game = Game::load(&self.runtime, common, stands_in)?;
        let knows_clients = self.end_game(common, restart);
        self.server_id = self.server_id.saturating_add(1);
        Ok(Opening { game, server_id: self.server_id, seed: self.random(), knows_clients })
    }

    /// Returns whether there was a game, and it ended in good order. A fault now costs nobody anything more.
    fn end_game(&mut self, common: &mut Shared, restart: bool) -> bool {
        let Some(running) = self.running.as_mut().filter(|running| !running.game.is_gone()) else {
            return false;
        };
        let ended = running.game.call(common, &mut running.level, GameCall::Shutdown { restart });
        if let Err(fault) = &ended {
            self.discard_game(common, fault);
            self.running.iter_mut().for_each(|running| running.halt(common, true));
        } else {
            std::mem::take(&mut running.game).end_take(common, None);
            common.module_ended(ModuleKind::Game);
        }
        self.see_off_departed(common);
        ended.is_ok()
    }

    /// Applies `sv_maxclients`. Nobody loses a slot to a lower limit.
    fn resize(&self, common: &mut Common, mut slots: Vec<Option<Slot>>) -> Vec<Option<Slot>> {
        let id = self.settings.max_clients;
        common.cvars.apply_latched(id);
        let wanted = common.cvars[id].int() as usize;
        if wanted > MAX_CLIENTS {
            common.warn(format_args!("sv_maxclients is {wanted}, but the protocol's limit is {MAX_CLIENTS}"));
        }
        let in_use = slots.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        slots.resize_with(wanted.clamp(in_use.max(1), MAX_CLIENTS), || None);
        common.cvars.assign(id, slots.len());
        slots
    }

    pub(crate) fn publish_map(&self, cvars: &mut Cvars, map: &Map, server_id: i32, start: Start) {
        let Settings { bots, game_type, pure, next_map, .. } = self.settings;
        cvars.apply_latched(bots);
        cvars.apply_latched(game_type);
        cvars.apply_latched(pure);
        cvars.assign(self.settings.server_id, server_id);
        cvars.assign(self.settings.map_name, &map.name);
        cvars.assign(self.settings.map_checksum, map.checksum);
        cvars.assign(self.settings.running, 1);
        cvars.assign(self.settings.kill, 0);
        if let Some(cheats) = start.cheats {
            cvars.assign(next_map, "map_restart 0");
            cvars.assign(self.settings.cheats, i32::from(cheats));
            cvars.set_cheats_allowed(cheats);
        }
    }

    /// Reports why a match cannot start. A dedicated server's players go on with the one they have; a
    /// player's own server returns to the menu if the cause is `grave`.
    fn refuse(&mut self, common: &mut Shared, error: &dyn std::error::Error, grave: bool) {
        common.error(error);
        if grave && !common.is_dedicated() {
            self.stop(common, "The server could not start the match.");
        }
        if self.running.is_none() {
            self.events.push_back(Event::Failed(error.to_string()));
        }
    }
}
