//! Running config files, each with the rights of whoever supplied it.

use harena_console::{ModuleKind, Rights};
use harena_formats::text;
use harena_vfs::{PlaceKind, VfsError};

use crate::mod_files::{self, LEDGER};
use crate::{Common, settings};

/// A config's name, its text and its rights.
pub(crate) type Config = (&'static str, String, Rights);

impl Common {
    /// Makes the game's three configs, and after them `last`, the next text to run.
    pub(crate) fn queue_configs(&mut self, last: Vec<Config>) {
        let mut configs = Vec::new();
        for name in ["default.cfg", self.settings_file(), "autoexec.cfg"] {
            match self.load_config(name, Rights::Operator) {
                Ok((text, rights)) => {
                    self.println(format_args!("execing {name}"));
                    if let Some(format) =
                        settings::format_of(&text).filter(|format| *format > settings::FORMAT)
                    {
                        self.warn(format_args!("{name} has format {format}, from a newer Harena"));
                    }
                    let text = if name == self.settings_file() { self.vet_settings(text) } else { text };
                    configs.push((name, text, rights));
                }
                Err(error) if error.is_not_found() && name != "default.cfg" => {}
                Err(error) if name == self.settings_file() => self.notify(error),
                Err(error) => self.warn(error),
            }
        }
        for (name, text, rights) in configs.into_iter().chain(last).rev() {
            self.buffer
                .insert_own_file(&text, rights)
                .unwrap_or_else(|error| self.warn(format_args!("{name}: {error}")));
        }
    }

    /// Makes the config `name` the next text to run.
    pub(crate) fn exec(&mut self, name: &str, caller: Rights, announce: bool) {
        let name = with_config_extension(name);
        // Commands that the engine does not know go to the module, which would then have read the file.
        if caller != Rights::Operator && self.check_read(caller, &name).is_err() {
            return;
        }
        match self.load_config(&name, caller) {
            Ok((text, rights)) => {
                if announce {
                    self.println(format_args!("execing {name}"));
                }
                self.buffer
                    .insert_file(&text, rights)
                    .unwrap_or_else(|error| self.warn(format_args!("{name}: {error}")));
            }
            Err(error) => self.warn(format_args!("couldn't exec {error}")),
        }
    }

    fn load_config(&mut self, name: &str, caller: Rights) -> Result<(String, Rights), VfsError> {
        let file = name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
        let (bytes, rights) = match &*file {
            settings::CLIENT_FILE | settings::SERVER_FILE => (self.vfs.read_home(name)?, caller),
            "autoexec.cfg" => (self.vfs.read_loose(name)?, caller),
            _ if self.is_a_mods(name) => (self.vfs.read_config(name)?, self.mod_rights(caller)),
            _ => (self.vfs.read_config(name)?, caller),
        };
        Ok((text::decode_file(&bytes), rights))
    }

    /// Whether a config came in a mod's pak, runs unasked as a mod's defaults, or was written by a module.
    fn is_a_mods(&mut self, name: &str) -> bool {
        let Some(place) = self.vfs.locate_config(name).cloned() else { return false };
        if place.kind == PlaceKind::Folder && mod_files::is_written_by_module(&place.path, name) {
            self.remark(format!(
                "a module wrote {name}, so it runs with a module's rights while {LEDGER} lists it"
            ));
            return true;
        }
        !place.is_stock && (place.kind != PlaceKind::Folder || name == "default.cfg")
    }

    /// A config in a stranger's pak may do only what that stranger's module could.
    fn mod_rights(&self, caller: Rights) -> Rights {
        match caller {
            Rights::Operator if self.dedicated => Rights::Module(ModuleKind::Game),
            Rights::Operator => Rights::Module(ModuleKind::Ui),
            other => other,
        }
    }
}

/// `name`, with `.cfg` added if it has no extension.
pub(crate) fn with_config_extension(name: &str) -> String {
    let has_extension = name.rsplit(['/', '\\']).next().is_some_and(|file| file.contains('.'));
    if has_extension { name.to_owned() } else { format!("{name}.cfg") }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Disk, GAME};

    #[test]
    fn a_config_reads_alike_however_it_was_saved() {
        let text = "// greeting\nset a \"Zoë 1\"\nSET b 2 // two\n";
        let utf16 = "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let others =
            [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{FEFF}{}", text.trim())];
        for bytes in others.map(String::into_bytes).into_iter().chain([utf16]) {
            let mut run = Disk::new().start(&[]);
            run.disk.file("home/baseoa/My.CFG", bytes);
            assert_eq!(run.type_in("execq my"), "");
            assert_eq!([run.cvar("a"), run.cvar("b")], ["Zo\u{c3}\u{ab} 1", "2"]);
            assert!(run.passed_on.is_empty());
        }
    }

    #[test]
    fn a_missing_or_endless_config_is_reported_and_the_rest_runs() {
        let mut run = Disk::new().start(&[]);
        run.disk.file("home/baseoa/loop.cfg", "execq loop\nexecq loop\n");
        let printed = run.type_in("exec absent; execq loop; echo after");
        assert!(printed.contains("couldn't exec absent.cfg: not found"), "{printed}");
        assert!(printed.contains("loop.cfg: stopped after calling itself") && printed.ends_with("after"));
    }

    #[test]
    fn a_mods_pak_supplies_no_settings_and_gets_no_rights() {
        let disk = Disk::new();
        disk.file("home/mod/a.pk3dir/default.cfg", "set rconPassword theirs; set g_speed 400");
        disk.file("home/mod/a.pk3dir/autoexec.cfg", "set ran 1");
        disk.file("home/mod/a.pk3dir/q3config.cfg", "set ran 1");
        disk.file("install/baseoa/q3config.cfg", "set ran 1");
        let mut run = disk.start(&["+set", "fs_game", "mod"]);
        run.type_in("exec AUTOEXEC; exec ./q3config.cfg");
        assert_eq!(["rconPassword", "g_speed", "ran"].map(|name| run.cvar(name)), ["", "400", ""]);
    }

    #[test]
    fn a_module_gains_nothing_by_exec() {
        let mut run = Disk::new().start(&[]);
        run.disk.file("home/baseoa/rules.cfg", "wait; set net_port 1; set fraglimit 5");
        run.disk.file("home/baseoa/server.cfg", "rconPassword secret");
        run.send("exec rules; exec server", GAME);
        assert_eq!([run.cvar("net_port"), run.cvar("fraglimit")], ["", "5"]);
        assert!(run.passed_on.is_empty());
    }
}
