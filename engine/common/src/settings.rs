//! Saving archived cvars and key bindings as a config file.

mod damage;
mod provisional;

use harena_console::{Args, Cvar, CvarFlags, saved_command};
use harena_formats::text;
use harena_vfs::{Roots, Vfs, VfsError};

use crate::Common;
use crate::configs::with_config_extension;

pub(crate) const CLIENT_FILE: &str = "q3config.cfg";
pub(crate) const SERVER_FILE: &str = "q3config_server.cfg";

/// The format that this version writes.
pub(crate) const FORMAT: u32 = 1;
const FORMAT_PREFIX: &str = "// Harena settings, format ";
const NOTICE: &str = "// This file is rewritten; keep your own lines in autoexec.cfg.\n\
    // A line that ends in \"set by\" and a module runs with only that module's rights.\n";

/// How many saves may follow closely on each other, and how many milliseconds the next then waits.
const SAVE_BURST: u32 = 20;
const SAVE_INTERVAL: u32 = 1000;
/// How many milliseconds after a save has failed it is tried again.
const RETRY_INTERVAL: u32 = 10_000;

/// The starts of the names of the settings that a player wants alike in every base game.
const PERSONAL: [&str; 6] = ["com_maxfps", "m_", "name", "r_", "s_", "sensitivity"];

#[derive(Default)]
pub(crate) struct Saves {
    /// By the live clock.
    latest: i32,
    in_a_row: u32,
    /// If the latest has failed, whether that was after `quit`.
    failure: Option<bool>,
    /// What is saved in place of the cvars that are provisional.
    confirmed: Vec<Cvar>,
}

impl Common {
    /// A `seta` line for each archived cvar, sorted by name, including those that nobody has registered.
    fn settings_text(&self) -> String {
        let lines = self.cvars.with_flags(CvarFlags::ARCHIVE).filter_map(|cvar| {
            let (value, writer) = self.confirmed(cvar).saved()?;
            Some(saved_command("seta", cvar.name(), value, writer))
        });
        lines.collect()
    }

    /// Whether an archived cvar has changed since [`Self::save_settings`] was last called, or that failed and is
    /// worth another try: the disk may have room again.
    pub fn settings_changed(&self) -> bool {
        let is_due = || self.quit_requested || self.since(self.saves.latest) >= RETRY_INTERVAL;
        self.saves.failure == Some(false) && is_due()
            || self.saved_version.is_some_and(|saved| saved != self.cvars.flags_version(CvarFlags::ARCHIVE))
    }

    /// Whether a frame should look for changes to save. After a burst of saves it does so once a second, so
    /// that a module which changes a setting in every frame does not wear the disk.
    pub fn is_time_to_save(&self) -> bool {
        self.saves.in_a_row < SAVE_BURST || self.since(self.saves.latest) >= SAVE_INTERVAL
    }

    /// Saves the settings for the next start. `binds` is config text; see [`saved_command`].
    ///
    /// Nothing is saved until start-up has finished, since the old settings may not have run yet.
    /// A file from another engine or a newer Harena is first copied to a `.bak` beside it, and a damaged
    /// one is set aside. Of failures in a row only the first is an error, and the first after `quit`.
    pub fn save_settings(&mut self, binds: &str) -> Result<(), VfsError> {
        let Some(saved) = &mut self.saved_version else { return Ok(()) };
        // Counted even if it fails, so that a read-only home is not tried in every frame.
        *saved = self.cvars.flags_version(CvarFlags::ARCHIVE);

        let is_soon = self.since(self.saves.latest) < 2 * SAVE_INTERVAL;
        let in_a_row = if is_soon { self.saves.in_a_row.saturating_add(1) } else { 1 };
        (self.saves.latest, self.saves.in_a_row) = (self.now(), in_a_row);

        let outcome = self.replace_settings(binds);
        let failure = outcome.is_err().then_some(self.quit_requested);
        match (std::mem::replace(&mut self.saves.failure, failure), &outcome) {
            (Some(_), Ok(())) => self.println("The settings are saved now."),
            (earlier, Err(_)) if earlier == failure => return Ok(()),
            (None, Err(error)) => self.keep_notice(&format!(
                "Your settings cannot be saved: {error}. They hold until you quit, and are saved if that is \
                 mended by then."
            )),
            _ => {}
        }
        outcome
    }

    /// Gives another base game the player's name, screen, sound and mouse, unless it has settings of its own.
    pub fn pass_settings_to(&self, base_game: &str) -> Result<(), VfsError> {
        let roots = self.vfs.roots();
        let files = Vfs::open(&Roots { install: roots.home.clone(), ..roots.only(base_game) });
        if files.written_size(CLIENT_FILE).is_some() {
            return Ok(());
        }
        let all = self.settings_text();
        let is_personal =
            |line: &&str| PERSONAL.iter().any(|start| Args::parse(line).get(1).starts_with(start));
        let lines: String = all.split_inclusive('\n').filter(is_personal).collect();
        files.write(CLIENT_FILE, &text::encode(&format!("{FORMAT_PREFIX}{FORMAT}\n{NOTICE}{lines}")))
    }

    fn replace_settings(&mut self, binds: &str) -> Result<(), VfsError> {
        let name = self.settings_file();
        let new = self.config_bytes(binds);
        match self.vfs.read_home(name) {
            Ok(old) if old == new => return Ok(()),
            Ok(old) if damage::damage(&text::decode_file(&old)).is_some() => {
                if let Some(new) = self.set_settings_aside()? {
                    self.notify(format_args!("{name} is damaged. It is kept as {new}."));
                }
            }
            Ok(old) if format_of(&text::decode_file(&old)).is_none_or(|format| format > FORMAT) => {
                // The first copy may be the player's own, or the only one from before Harena.
                let first = format!("{name}.bak");
                let is_taken = self.vfs.written_size(&first).is_some()
                    && !self.vfs.read_home(&first).is_ok_and(|kept| kept == old);
                self.vfs.write(&if is_taken { format!("{first}2") } else { first }, &old)?;
            }
            Err(error) if !error.is_not_found() => return Err(error),
            _ => {}
        }
        self.vfs.write(name, &new)
    }

    /// Writes the settings to `name`, which gets `.cfg` if it has no extension and may have no other.
    pub fn write_config(&mut self, name: &str, binds: &str) -> Result<(), VfsError> {
        let file = with_config_extension(name);
        if !file.to_ascii_lowercase().ends_with(".cfg") {
            return Err(VfsError::Refused { file, reason: "a config's name must end in .cfg" });
        }
        self.vfs.write(&file, &self.config_bytes(binds))?;
        self.println(format_args!("Wrote {file}"));
        Ok(())
    }

    pub(crate) fn settings_file(&self) -> &'static str {
        if self.dedicated { SERVER_FILE } else { CLIENT_FILE }
    }

    fn config_bytes(&self, binds: &str) -> Vec<u8> {
        let gap = if binds.is_empty() || binds.ends_with('\n') { "" } else { "\n" };
        text::encode(&format!("{FORMAT_PREFIX}{FORMAT}\n{NOTICE}{binds}{gap}{}", self.settings_text()))
    }
}

/// The format that a config's first line declares, if Harena wrote it.
pub(crate) fn format_of(config: &str) -> Option<u32> {
    config.lines().next()?.strip_prefix(FORMAT_PREFIX)?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use harena_console::Rights;

    use crate::testing::{Disk, UI};

    #[test]
    fn values_and_their_writers_survive_a_restart() {
        let mut run = Disk::new().start(&[]);
        run.type_in("seta mine \"a; b // c\"; set unsaved 1");
        run.send("seta theirs \"set rconPassword x\"", UI);
        assert!(run.common.settings_changed());
        run.common.save_settings("bind w +forward").unwrap();
        assert!(!run.common.settings_changed());

        let text = run.common.settings_text();
        let mut run = run.disk.start(&[]);
        assert_eq!(run.passed_on, ["bind|w|+forward"]);
        assert_eq!(run.common.settings_text(), text);
        run.type_in("vstr theirs");
        assert_eq!(["mine", "unsaved", "rconPassword"].map(|name| run.cvar(name)), ["a; b // c", "", ""]);
    }

    #[test]
    fn a_saved_value_cannot_add_a_line() {
        let mut run = Disk::new().start(&[]);
        run.type_in("seta a 1");
        run.common.cvars.force("a", "\"\nset rconPassword x\r\"; quit", UI).unwrap();
        run.common.save_settings("").unwrap();

        let run = run.disk.start(&[]);
        assert!(!run.common.quit_requested());
        assert_eq!(run.common.cvars.find("rconPassword", Rights::Operator), None);
        assert_eq!(run.cvar("a"), "' set rconPassword x '; quit");
    }

    #[test]
    fn settings_from_elsewhere_are_read_and_kept_as_a_copy() {
        for old in ["seta a 1\n", "// Harena settings, format 99\nseta a 1\n"] {
            let disk = Disk::new();
            disk.file("home/baseoa/q3config.cfg", old);
            disk.try_start(&[""; 0]).unwrap().save_settings("").unwrap();

            let mut run = disk.start(&[]);
            run.common.save_settings("").unwrap();
            run.common.save_settings("unbindall").unwrap();
            assert_eq!(run.cvar("a"), "1");
            assert_eq!(run.common.vfs.read("q3config.cfg.bak").unwrap(), old.as_bytes());
        }
    }

    #[test]
    fn a_copy_that_is_there_already_is_not_overwritten() {
        let disk = Disk::new();
        disk.file("home/baseoa/q3config.cfg", "seta a 2\n");
        disk.file("home/baseoa/q3config.cfg.bak", "seta a 1\n");
        let mut run = disk.start(&[]);
        run.common.save_settings("").unwrap();
        let copies = ["q3config.cfg.bak", "q3config.cfg.bak2"].map(|name| run.common.vfs.read(name).unwrap());
        assert_eq!(copies, [b"seta a 1\n", b"seta a 2\n"]);
    }

    #[test]
    fn settings_that_could_not_be_saved_are_reported_once_and_saved_when_they_can_be() {
        let mut run = Disk::new().start(&[]);
        run.disk.file("home/baseoa", "in the way");
        run.type_in("seta a 1");
        assert!(run.common.save_settings("").is_err() && run.common.take_notices().len() == 1);
        run.type_in("seta a 2");
        assert!(run.common.save_settings("").is_ok() && !run.common.settings_changed());

        std::fs::remove_file(run.disk.path("home/baseoa")).unwrap();
        run.type_in("quit");
        assert!(run.common.settings_changed() && run.common.save_settings("").is_ok());
        assert_eq!(run.disk.start(&[]).cvar("a"), "2");
    }

    #[test]
    fn another_base_game_starts_with_the_personal_settings_and_then_keeps_its_own() {
        let mut run = Disk::new().start(&[]);
        for name in ["Ana", "Bo"] {
            run.type_in(&format!("seta name {name}; seta model grism"));
            run.common.pass_settings_to("baseq3").unwrap();
        }
        run.disk.file("install/baseq3/default.cfg", "");

        let run = run.disk.start(&["+set", "com_basegame", "baseq3"]);
        assert_eq!([run.cvar("name"), run.cvar("model")], ["Ana", ""]);
    }

    #[test]
    fn only_configs_can_be_written() {
        let mut run = Disk::new().start(&[]);
        run.common.write_config("backup", "").unwrap();
        assert!(run.common.vfs.exists("backup.cfg"));
        for name in ["a.txt", "../a.cfg", "a.pk3"] {
            assert!(run.common.write_config(name, "").is_err(), "{name}");
        }
    }
}
