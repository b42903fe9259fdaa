//! The `catalog` and `devices` interfaces.

use glam::UVec2;
use harena_common::{Common, ImportStatus, InstalledMod, Stored};
use harena_protocol::demo::PROTOCOLS;
use wasmtime::Result;

use super::UiContext;
use crate::component::bindings::{catalog, devices};
use crate::envelope::{SAVE_EXTENSION, SAVE_FOLDER, saved_map};
use crate::host::Monitor;

const MAX_DEMOS: usize = 4096;
const MAX_SAVES: usize = 256;
/// How many bytes of saved games one listing reads. A save is seldom a thousandth of this.
const MAX_SAVE_BYTES: u64 = 128 << 20;

impl catalog::Host for UiContext {
    fn mods(&mut self) -> Result<Vec<catalog::InstalledMod>> {
        self.syscall("mods", |engine| {
            Ok(engine.common.installed_mods().into_iter().map(Into::into).collect())
        })
    }

    fn demos(&mut self) -> Result<Vec<catalog::Demo>> {
        self.syscall("demos", |engine| {
            let demo = |Stored { name, size, date }| catalog::Demo { name, size, date: date.map(Into::into) };
            Ok(engine.common.newest_files("demos", MAX_DEMOS, is_demo).into_iter().map(demo).collect())
        })
    }

    fn saved_games(&mut self) -> Result<Vec<catalog::SavedGame>> {
        self.syscall("saved-games", |engine| Ok(saved_games(engine.common)))
    }

    fn foreign_configs(&mut self) -> Result<Vec<catalog::ForeignConfig>> {
        self.syscall("foreign-configs", |engine| {
            let configs = engine.common.foreign_configs().into_iter().zip(1..);
            let configs = configs.map(|(config, number)| catalog::ForeignConfig {
                number,
                game: config.game.to_owned(),
                date: config.date.map(Into::into),
            });
            Ok(configs.collect())
        })
    }

    fn current_import(&mut self) -> Result<catalog::ImportStatus> {
        self.syscall("current-import", |engine| {
            Ok(match *engine.common.import_status() {
                ImportStatus::Idle => catalog::ImportStatus::Idle,
                ImportStatus::Asking => catalog::ImportStatus::Asking,
                ImportStatus::Declined => catalog::ImportStatus::Declined,
                ImportStatus::Done { binds, settings } => catalog::ImportStatus::Done(catalog::Imported {
                    binds: binds as u32,
                    settings: settings as u32,
                }),
                ImportStatus::Failed(ref reason) => catalog::ImportStatus::Failed(reason.clone()),
            })
        })
    }
}

impl devices::Host for UiContext {
    fn current_monitor(&mut self) -> Result<devices::Monitor> {
        self.syscall("current-monitor", |engine| {
            let Monitor { desktop, modes, samples, max_anisotropy } = engine.host.monitor();
            let size = |size: UVec2| devices::Size { width: size.x, height: size.y };
            let modes = modes.into_iter().map(size).collect();
            Ok(devices::Monitor { desktop: size(desktop), modes, samples, max_anisotropy })
        })
    }

    fn trial_left(&mut self) -> Result<Option<u32>> {
        self.syscall("trial-left", |engine| Ok(engine.host.trial_left().map(|left| left.as_millis() as u32)))
    }

    fn sound_outputs(&mut self) -> Result<Vec<String>> {
        self.syscall("sound-outputs", |engine| {
            Ok(if engine.common.vfs.is_guest() { Vec::new() } else { engine.host.sound_outputs() })
        })
    }
}

impl From<InstalledMod> for catalog::InstalledMod {
    fn from(game: InstalledMod) -> Self {
        let InstalledMod { folder, title, version, description, permissions, problem, is_running } = game;
        let permissions = permissions
            .into_iter()
            .map(|(want, granted)| catalog::Permission { text: want.to_string(), granted })
            .collect();
        Self { folder, title, version, description, permissions, problem, running: is_running }
    }
}

fn is_demo(name: &str) -> bool {
    let protocol = name.to_ascii_lowercase().rsplit_once(".dm_").and_then(|(_, number)| number.parse().ok());
    protocol.is_some_and(|protocol| PROTOCOLS.contains(&protocol))
}

fn saved_games(common: &Common) -> Vec<catalog::SavedGame> {
    let mut room = MAX_SAVE_BYTES;
    let files = common.newest_files(SAVE_FOLDER, MAX_SAVES, |name| name.ends_with(SAVE_EXTENSION));
    // `loadgame` takes nothing from a pak, and only a loose file has a date.
    let saves = files.into_iter().filter(|file| file.date.is_some()).map(|Stored { name, size, date }| {
        let map_name =
            room.checked_sub(size).ok_or("it is too large to look into".to_owned()).and_then(|rest| {
                room = rest;
                let bytes = common.vfs.read_loose(&format!("{SAVE_FOLDER}/{name}"));
                let bytes = bytes.map_err(|error| common.hide_paths(&error.to_string()))?;
                saved_map(&bytes).map_err(|error| error.to_string())
            });
        let name = name.strip_suffix(SAVE_EXTENSION).unwrap_or(&name).to_owned();
        catalog::SavedGame { name, map_name, date: date.map(Into::into) }
    });
    saves.collect()
}
