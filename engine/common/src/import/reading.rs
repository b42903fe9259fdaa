//! From another engine's config files to the binds and cvars that they leave behind. Nothing in them is run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use harena_console::{Args, Cvars, Rights, commands_in};
use harena_formats::text;
use harena_vfs::{file_beside, path_text};

use super::choice::is_wanted;
use crate::configs::with_config_extension;
use crate::requests::UI;

/// Each is far above any real config.
const MAX_BYTES: u64 = 1 << 20;
const MAX_FILES: usize = 16;
const MAX_ENTRIES: usize = 1024;

/// What an import would do.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Import {
    /// The path, for the player.
    pub file: String,
    /// Whether all other keys lose their binds.
    pub replaces_binds: bool,
    /// By the key's name in lower case.
    pub binds: BTreeMap<String, String>,
    /// Each name and value, by the name in lower case.
    pub cvars: BTreeMap<String, (String, String)>,
    /// The keys whose commands a ui could not run.
    pub left_out: Vec<String>,
}

struct Reader<'a> {
    import: Import,
    first: &'a Path,
    known: &'a Cvars,
    files: usize,
}

impl Import {
    /// Reads a config, those that it `exec`s, and beside a `q3config.cfg` the `autoexec.cfg`.
    pub fn read(path: &Path, known: &Cvars) -> Result<Self, String> {
        let import = Self { file: path_text(path), ..Self::default() };
        let mut reader = Reader { import, first: path, known, files: 0 };
        reader.read(path)?;
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("q3config.cfg")) {
            reader.follow("autoexec.cfg");
        }
        let mut import = reader.import;
        import.cvars.retain(|_, (name, value)| is_wanted(name, value, known));
        let is_barred = |_: &String, text: &mut String| commands_in(text).any(|it| !UI.may_run(it.name()));
        import.left_out = import.binds.extract_if(.., is_barred).map(|(key, _)| key).collect();
        import.replaces_binds &= !import.binds.is_empty();
        match import.binds.len().max(import.cvars.len()) {
            0 => Err("it has no binds or settings".to_owned()),
            1..=MAX_ENTRIES => Ok(import),
            _ => Err(format!("it has more than {MAX_ENTRIES} binds or settings")),
        }
    }

    /// What the player is asked.
    pub fn question(&self) -> String {
        let plain = |words: &str| {
            text::truncate(words, 200).replace(|it: char| it == '^' || it.is_ascii_control(), " ")
        };
        let name = self.cvars.get("name").map(|(_, name)| plain(&text::strip_colors(name)));
        format!(
            "The menu asks to import {}{} from\n{}\n\
             They replace those that you have here. That file is left as it is.",
            amounts(self.binds.len(), self.cvars.len()),
            name.map(|name| format!(" of the player {name}")).unwrap_or_default(),
            plain(&self.file),
        )
    }
}

/// Such as `1 bind and 2 settings`.
pub(super) fn amounts(binds: usize, settings: usize) -> String {
    let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    format!("{} and {}", count(binds, "bind"), count(settings, "setting"))
}

impl Reader<'_> {
    fn read(&mut self, path: &Path) -> Result<(), String> {
        self.files += 1;
        // Opening a pipe would never return.
        if !path.is_file() {
            return Err("there is no such file".to_owned());
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| format!("it cannot be read: {cause}"))? as u64 > MAX_BYTES {
            return Err(format!("it is larger than {} MiB", MAX_BYTES >> 20));
        }
        let text = text::decode_file(&bytes);
        if text.trim_end_matches('\0').contains('\0') {
            return Err("it is not text".to_owned());
        }
        commands_in(&text).for_each(|args| self.note(&args));
        Ok(())
    }

    /// The other engine went on without a config that it could not read, too.
    fn follow(&mut self, name: &str) {
        if let Some(path) = file_beside(self.first, name).filter(|_| self.files < MAX_FILES) {
            self.read(&path).ok();
        }
    }

    fn note(&mut self, args: &Args) {
        let import = &mut self.import;
        // People copy lines from the console, with their slash.
        let command = args.name().trim_start_matches(['/', '\\']).to_ascii_lowercase();
        let subject = args.get(1).to_ascii_lowercase();
        match (&*command, args.len()) {
            ("unbindall", _) => (import.replaces_binds, import.binds) = (true, BTreeMap::new()),
            ("bind", 3..) if !args.rest(2).is_empty() => _ = import.binds.insert(subject, args.rest(2)),
            ("bind", 3..) | ("unbind", _) => _ = import.binds.remove(&subject),
            ("set" | "seta" | "setu" | "sets", 3..) => {
                import.cvars.insert(subject, (args.get(1).to_owned(), args.rest(2)));
            }
            ("exec" | "execq", 2..) => self.follow(&with_config_extension(args.get(1))),
            // A name alone sets a cvar that exists. Cgame's do only once it has run.
            (name, 2..)
                if name.starts_with("cg_")
                    || import.cvars.contains_key(name)
                    || self.known.find(name, Rights::Operator).is_some() =>
            {
                import.cvars.insert(command.clone(), (command.clone(), args.rest(1)));
            }
            _ => {}
        }
    }
}
