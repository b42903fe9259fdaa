//! `savegame` and `loadgame`.

mod file;

use std::time::Duration;

use harena_collision::World;
use harena_common::{Common, named_file};
use harena_console::{Command, Cvar, CvarFlags, ModuleKind, Rights};
use harena_formats::info::Info;
use harena_formats::text;
use harena_protocol::{Configstrings, UserCommand};
use harena_vm::envelope::{SAVE_EXTENSION, SAVE_FOLDER};
use harena_vm::{Fault, GameCall, Lendable, Occasion, SavedState};

pub use self::file::SavedGame;
use self::file::{Occupant, Setting};
use crate::game::Game;
use crate::level::Level;
use crate::link::Link;
use crate::map::Map;
use crate::reloading::Rejection;
use crate::running::{Match, Opening, Shared};
use crate::settings::Settings;
use crate::slot::Slot;
use crate::starts::Start;
use crate::wire::Wire;
use crate::{Commons, Event, Server};

/// A loaded game stands still for this long at most, while players on other machines load the map.
const PATIENCE: Duration = Duration::from_secs(20);

/// The `savegame` command.
pub(crate) fn save(server: &mut Server, common: &mut Shared, Command { args, .. }: &Command) {
    if args.len() != 2 {
        return common.println("usage: savegame NAME");
    }
    match named_file(SAVE_FOLDER, args.get(1), SAVE_EXTENSION).and_then(|file| server.save_game(common, file))
    {
        Ok(file) => common.println(format_args!("Saved {file}")),
        Err(cause) => common.error(format_args!("savegame: {cause}")),
    }
}

/// The `loadgame` command.
pub(crate) fn load(server: &mut Server, common: &mut Shared, Command { args, .. }: &Command) {
    if args.len() != 2 {
        let mut names = common.vfs.list(SAVE_FOLDER, SAVE_EXTENSION);
        names.sort();
        let names: String =
            names.iter().map(|name| format!("\n    {}", name.trim_end_matches(SAVE_EXTENSION))).collect();
        return common.println(format_args!("usage: loadgame NAME{names}"));
    }
    let loaded = named_file(SAVE_FOLDER, args.get(1), SAVE_EXTENSION)
        .and_then(|file| server.load_game(common, &file).map_err(|cause| format!("{file}: {cause}")));
    if let Err(cause) = loaded {
        common.error(format_args!("loadgame: {cause}"));
    }
    server.ration_starts(common);
}

impl Server {
    fn save_game(&mut self, common: &mut Shared, file: String) -> Result<String, String> {
        let state = self.game_state(common)?;
        let bytes = self.running.as_mut().ok_or("no match is running")?.saved(common, state).encode()?;
        let asker = common.buffer.origin();
        common.charge_disk(asker, bytes.len() as u64).map_err(|denial| denial.0)?;
        common.vfs.write(&file, &bytes).map_err(|error| error.to_string())?;
        Ok(file)
    }

    /// The running match goes on unless the save is sure to load.
    fn load_game(&mut self, common: &mut Shared, file: &str) -> Result<(), String> {
        if common.vfs.server_paks().is_some() || common.vfs.is_guest() {
            return Err("leave the server or the demo first, with disconnect".to_owned());
        }
        common.rescan();
        let bytes = common.vfs.read_loose(file).map_err(|error| match error.is_not_found() {
            true => "there is no such saved game".to_owned(),
            false => error.to_string(),
        })?;
        let saved = SavedGame::parse(&bytes).map_err(|error| error.to_string())?;
        let map = saved.setting.map(common, &self.commons)?;
        let start = Start { cheats: Some(saved.setting.cheats), by_operator: true };
        self.rehearse(common, &saved, &map, start)?;

        let opening = self.open_game(common, false, false).map_err(|error| error.to_string())?;
        common.println(format_args!("Loading {file}"));
        let old_slots = self.clear_stage();
        let players = old_slots.into_iter().flatten().filter(|slot| !slot.is_bot()).collect();
        saved.setting.apply_cvars(common, &self.settings);
        self.set_stage(common, map, Vec::new(), opening.server_id, start, false);
        let resume = |running: &mut Match, common: &mut Shared, wire: &mut Wire| {
            running.resume_by = wire.now + PATIENCE;
            running.resume(common, opening, &saved, players)
        };
        if self.with_match(common, resume).is_some() {
            self.events.push_back(Event::MapLoaded);
        }
        Ok(())
    }

    /// Restores the save in a level and a game of their own, and undoes it all again.
    fn rehearse(
        &mut self,
        common: &mut Shared,
        saved: &SavedGame,
        map: &Map,
        start: Start,
    ) -> Result<(), String> {
        self.starts_this_frame += 1;
        let mut game = Game::load(&self.runtime, common, false).map_err(|error| error.to_string())?;
        game.check_resumable()?;
        let mut level = Lendable::new(Level::new(map.clone(), Vec::new(), false));
        saved.setting.furnish(&mut level)?;
        game.keep_past(common, &self.settings);

        let attempt = common.begin_attempt(ModuleKind::Game);
        saved.setting.apply_cvars(common, &self.settings);
        self.publish_map(&mut common.cvars, map, self.server_id, start);
        let outcome =
            game.restore(common, &mut level, saved.state.restore(saved.setting.time, Occasion::Load));
        common.undo_attempt(attempt);
        if let Err(Rejection::Faulted(fault)) = &outcome {
            self.record_fault(common, &mut game, fault);
        }
        outcome.map_err(|rejection| rejection.to_string())
    }
}

impl Match {
    /// Whether the level stands still, because a player of a saved game is still loading it.
    pub fn awaits_players(&self, now: Duration) -> bool {
        let is_awaited = |slot: &Slot| slot.resumes && (now < self.resume_by || slot.is_host());
        self.level.slots.iter().flatten().any(is_awaited)
    }

    fn saved(&mut self, common: &Common, state: SavedState) -> SavedGame {
        let Settings { game_type, frame_rate, cheats, .. } = self.settings;
        let cvars =
            self.game.cvars().into_iter().map(|id| &common.cvars[id]).filter(|cvar| is_part_of_match(cvar));
        let cvars = cvars.chain([game_type, frame_rate].map(|id| &common.cvars[id]));
        let occupant = |slot: &Slot| match slot {
            _ if slot.is_host() && (slot.resumes || slot.is_active()) => {
                Occupant::Host(slot.full_name().to_owned())
            }
            _ if slot.is_bot() => Occupant::Bot(slot.userinfo.to_string()),
            _ if slot.resumes || slot.is_active() => Occupant::Guest(slot.full_name().to_owned()),
            _ => Occupant::Loading,
        };
        let configstrings =
            self.level.configstrings.iter().filter(|(index, _)| *index > Configstrings::SYSTEM_INFO);
        let setting = Setting {
            game: common.vfs.roots().current_game().to_owned(),
            map: self.level.map.name.clone(),
            map_checksum: self.level.map.checksum,
            time: self.time,
            cheats: common.cvars[cheats].bool(),
            cvars: cvars.map(|cvar| (cvar.name().to_owned(), cvar.text().to_owned())).collect(),
            configstrings: configstrings.map(|(index, value)| (index, value.to_owned())).collect(),
            portals: self.level.world.open_portals(),
            slots: self.level.slots.iter().map(|slot| slot.as_ref().map(occupant)).collect(),
            schema: state.schema,
        };
        SavedGame { setting, state }
    }

    /// Starts the game from a save that has been rehearsed. Those of `players` who are in it carry on.
    fn resume(
        &mut self,
        common: &mut Shared,
        opening: Opening,
        saved: &SavedGame,
        mut players: Vec<Slot>,
    ) -> Result<(), Fault> {
        self.open(opening.game, opening.server_id);
        self.time = saved.setting.time;
        saved.setting.furnish(&mut self.level).ok();
        for player in &mut players {
            player.resumes = false;
            player.link.iter_mut().for_each(Link::leave_map);
        }
        let absent = self.seat(&saved.setting, &mut players, !common.is_dedicated());

        self.level.share_cvars(common);
        self.game.keep_past(common, &self.settings);
        self.game.follow_vm_record(common, &self.settings);
        let outcome = self.carry_on(common, saved, &absent);
        // The others get a slot even if the game has faulted, and wait with everybody for its next start.
        let newcomers = self.level.seat_anywhere(players);
        outcome?;
        self.readmit_clients(common, &newcomers, true)?;
        self.drop_leavers(common)
    }

    /// Gives `players` their saved slots, and returns those whose players are not there. The host may yet come.
    fn seat(&mut self, setting: &Setting, players: &mut Vec<Slot>, has_host: bool) -> Vec<u8> {
        let mut absent = Vec::new();
        for (client, occupant) in (0..).zip(&setting.slots) {
            let found = match occupant {
                None | Some(Occupant::Bot(_)) => continue,
                Some(Occupant::Host(_)) if has_host => players.iter().position(Slot::is_local),
                Some(Occupant::Host(name) | Occupant::Guest(name)) => players
                    .iter()
                    .position(|player| player.full_name() == name && !(has_host && player.is_local())),
                Some(Occupant::Loading) => None,
            };
            let Some(slot) = self.level.slot_mut(client) else { continue };
            match found {
                Some(index) => *slot = Slot { resumes: true, ..players.remove(index) },
                None if has_host && matches!(occupant, Some(Occupant::Host(_))) => slot.resumes = true,
                None => absent.push(client),
            }
        }
        absent
    }

    fn carry_on(&mut self, common: &mut Shared, saved: &SavedGame, absent: &[u8]) -> Result<(), Fault> {
        absent.iter().for_each(|&client| self.level.dismiss(client, "has not come back"));
        match self.game.restore(common, &mut self.level, saved.state.restore(self.time, Occasion::Load)) {
            Ok(()) => {}
            Err(Rejection::Faulted(fault)) => return Err(fault),
            Err(refusal) => {
                let module = self.game.source().map(|source| source.name()).unwrap_or_default();
                return Err(Fault {
                    module,
                    cause: refusal.to_string(),
                    backtrace: Vec::new(),
                    remedy: None,
                });
            }
        }
        self.drop_leavers(common)?;
        self.baselines = self.game.entities().into_iter().map(|(state, _)| state).collect();
        Ok(())
    }

    /// Tells the game that a client has loaded the map, and has sent its `first` input.
    pub fn bring_in(&mut self, common: &mut Shared, client: u8, first: UserCommand) -> Result<(), Fault> {
        if !self.level.slot_mut(client).is_some_and(|slot| std::mem::take(&mut slot.resumes)) {
            return self.call(common, GameCall::ClientBegin(client, first)).map(drop);
        }
        self.call(common, GameCall::ClientResume(client, first))?;
        if self.level.slot(client).is_some() {
            self.call(common, GameCall::ClientUserinfoChanged(client))?;
        }
        Ok(())
    }
}

impl Setting {
    /// The map, if this is the mod and the very map that the save was made with.
    fn map(&self, common: &Common, commons: &Commons) -> Result<Map, String> {
        let (theirs, ours) = (text::truncate(&self.game, 64), common.vfs.roots().current_game());
        if !theirs.eq_ignore_ascii_case(ours) {
            return Err(format!("it belongs to the mod {theirs}, and this is {ours}"));
        }
        let map = Map::load(&common.vfs, commons, text::truncate(&self.map, 256))
            .map_err(|error| error.to_string())?;
        match map.checksum == self.map_checksum {
            true => Ok(map),
            false => Err(format!("it was made with another version of the map {}", map.name)),
        }
    }

    /// A save may come from anybody, so it can set only what the game could.
    fn apply_cvars(&self, common: &mut Common, settings: &Settings) {
        for (name, value) in &self.cvars {
            let is_engines = [settings.game_type, settings.frame_rate].map(|id| common.cvars[id].name());
            let known = common.cvars.get(name, Rights::Operator);
            let is_unclaimed = |cvar: &Cvar| cvar.flags().contains(CvarFlags::USER_CREATED);
            let is_fit = known.is_none_or(|cvar| {
                is_part_of_match(cvar) || is_unclaimed(cvar) || is_engines.contains(&cvar.name())
            });
            if is_fit {
                common.cvars.force(name, value, Rights::Module(ModuleKind::Game)).ok();
            }
        }
        common.cvars.assign(settings.max_clients, self.slots.len());
    }

    /// Fills an empty level. Each player is stood in for by a slot with no link.
    fn furnish(&self, level: &mut Level) -> Result<(), String> {
        level.world = World::with_open_portals(level.map.collision.clone(), &self.portals);
        let slot = |occupant: &Occupant| {
            let mut userinfo = Info::default();
            match occupant {
                Occupant::Bot(text) => userinfo = Info::parse(text),
                Occupant::Host(name) | Occupant::Guest(name) => _ = userinfo.set("name", name),
                Occupant::Loading => {}
            }
            Slot { userinfo, ..Slot::bot() }
        };
        level.slots = self.slots.iter().map(|occupant| occupant.as_ref().map(slot)).collect();
        let mut configstrings =
            self.configstrings.iter().filter(|(index, _)| *index > Configstrings::SYSTEM_INFO);
        let outcome = configstrings.try_for_each(|(index, value)| level.configstrings.set(*index, value));
        outcome.map_err(|error| format!("it is damaged: {error}"))
    }
}

/// Whether a cvar that the game has registered is its own, and no secret.
fn is_part_of_match(cvar: &Cvar) -> bool {
    cvar.flags().contains(CvarFlags::VM_CREATED) && !cvar.name().to_ascii_lowercase().contains("password")
}
