//! The services that every kind of module has: cvars, commands and files, under the module's rights.

use std::time::{Duration, Instant};

use harena_common::{Common, Denial, FileError, ModFile};
use harena_console::{CvarError, CvarFlags, CvarId, ModuleKind, Rights, commands_in};

/// The most that one wait for the disk is charged, so that a module is not blamed for a busy one.
const MAX_WAIT: Duration = Duration::from_millis(100);

/// One module's standing with the engine.
pub struct Services {
    /// Which module it is.
    pub kind: ModuleKind,
    /// Registered cvars by the module's own ids, each with the version it was last given.
    cvars: Vec<(CvarId, Option<u64>)>,
    /// The version of the whole table when the module was last brought up to date.
    cvars_version: Option<u64>,
    /// Time in which the disk, and not the processor, has worked for it since the budget last looked.
    pub(crate) waited: Duration,
    /// Set during a call that may have to be undone, which a written file could not be.
    pub(crate) is_on_trial: bool,
    /// It has written below `botfiles/`, so what has been read from there may be stale.
    pub(crate) has_written_bot_file: bool,
}

impl Services {
    pub(crate) fn new(kind: ModuleKind) -> Self {
        Self {
            kind,
            cvars: Vec::new(),
            cvars_version: None,
            waited: Duration::ZERO,
            is_on_trial: false,
            has_written_bot_file: false,
        }
    }

    /// What the module may do.
    pub fn rights(&self) -> Rights {
        Rights::Module(self.kind)
    }

    /// The cvar behind one of the module's own ids.
    pub fn cvar(&self, index: usize) -> Option<CvarId> {
        self.cvars.get(index).map(|(id, _)| *id)
    }

    /// Every cvar that the module has registered.
    pub fn cvars(&self) -> impl Iterator<Item = CvarId> {
        self.cvars.iter().map(|(id, _)| *id)
    }

    /// Registers a cvar, and returns the module's own id for it.
    pub fn register_cvar(
        &mut self,
        common: &mut Common,
        name: &str,
        default: &str,
        flags: CvarFlags,
        help: &str,
    ) -> Result<usize, CvarError> {
        let id = common.cvars.register(name, default, flags, help, self.rights());
        let id = id.inspect_err(|error| _ = common.report_protected(error))?;
        let index = self.cvars.iter().position(|(known, _)| *known == id).unwrap_or_else(|| {
            self.cvars.push((id, None));
            self.cvars.len() - 1
        });
        self.cvars[index].1 = None;
        self.cvars_version = None;
        Ok(index)
    }

    /// Checks each command of `text`. That happens again when it runs, but by then the module cannot be told.
    pub(crate) fn check_commands(&self, common: &mut Common, text: &str) -> Result<(), Denial> {
        commands_in(text).try_for_each(|args| common.check_command(self.rights(), args.name()))
    }

    /// Replaces a file, or adds to it.
    pub(crate) fn write_file(
        &mut self,
        common: &mut Common,
        path: &str,
        data: &[u8],
        append: bool,
    ) -> Result<(), FileError> {
        self.prepare_to_write(path)?;
        let mut file = common.open_for(self.kind, path, append)?;
        file.write(common, data)?;
        self.publish(common, &mut file)
    }

    /// Renames a damaged file, and returns its new name.
    pub(crate) fn set_file_aside(&mut self, common: &mut Common, path: &str) -> Result<String, FileError> {
        self.prepare_to_write(path)?;
        common.set_aside_for(self.kind, path)
    }

    fn prepare_to_write(&mut self, path: &str) -> Result<(), Denial> {
        if self.is_on_trial {
            return Err(Denial("no file can be written while a state is restored".to_owned()));
        }
        self.has_written_bot_file |=
            path.split(['/', '\\']).any(|folder| folder.eq_ignore_ascii_case("botfiles"));
        Ok(())
    }

    /// Puts a file in the old one's place. Waiting for the disk counts against the module's time.
    pub fn publish(&mut self, common: &mut Common, file: &mut ModFile) -> Result<(), FileError> {
        let began = Instant::now();
        let outcome = file.publish(common);
        self.waited += began.elapsed().min(MAX_WAIT);
        outcome
    }

    /// The registered cvars whose values the module has not been given yet.
    pub(crate) fn changed_cvars(&mut self, common: &Common) -> Vec<(usize, String)> {
        let version = common.cvars.version();
        if self.cvars_version.replace(version) == Some(version) {
            return Vec::new();
        }
        let changed = self.cvars.iter_mut().enumerate().filter_map(|(index, (id, given))| {
            let cvar = &common.cvars[*id];
            (given.replace(cvar.version()) != Some(cvar.version())).then(|| (index, cvar.text().to_owned()))
        });
        changed.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_to_a_bots_file_is_noticed_however_it_is_spelled() {
        for (path, is_noticed) in [("botfiles/a.c", true), (r"BotFiles\a.c", true), ("games.log", false)] {
            let mut services = Services::new(ModuleKind::Game);
            services.prepare_to_write(path).unwrap();
            assert_eq!(services.has_written_bot_file, is_noticed, "{path}");
        }
    }
}
