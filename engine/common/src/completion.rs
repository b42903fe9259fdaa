//! What Tab offers, in the game's console and in a terminal.

use crate::Common;

/// What a command's first argument names.
#[derive(Clone, Copy)]
enum Argument {
    Cvar,
    CvarOrCommand,
    Mod,
    /// Files in a folder, with one of some extensions, which is left off.
    File(&'static str, &'static [&'static str]),
    Config,
}

/// The commands that start the local server on a map.
pub const MAP_COMMANDS: [&str; 4] = ["map", "devmap", "spmap", "spdevmap"];

const DEMOS: [&str; 6] = [".dm_66", ".dm_67", ".dm_68", ".dm_69", ".dm_70", ".dm_71"];

const ARGUMENTS: [(&[&str], Argument); 8] = [
    (
        &["set", "seta", "sets", "setu", "reset", "unset", "toggle", "print", "vstr", "cvarlist"],
        Argument::Cvar,
    ),
    (&["help", "rcon"], Argument::CvarOrCommand),
    (&["game_restart", "fs_game"], Argument::Mod),
    (&MAP_COMMANDS, Argument::File("maps", &[".bsp"])),
    (&["demo"], Argument::File("demos", &DEMOS)),
    (&["cinematic"], Argument::File("video", &[".roq"])),
    (&["loadgame", "savegame"], Argument::File("saves", &[".save"])),
    (&["exec", "execq", "writeconfig"], Argument::Config),
];

/// A line that is being typed, up to the cursor.
pub struct Unfinished<'a> {
    /// Where its last word starts, in bytes.
    pub start: usize,
    word: &'a str,
    /// The earlier words of the same command.
    before: Vec<&'a str>,
}

impl<'a> Unfinished<'a> {
    /// Finds the last word of `line`.
    pub fn new(line: &'a str) -> Self {
        let command = line.rsplit(';').next().unwrap_or_default().trim_start();
        // Players are used to starting with a slash.
        let mut before: Vec<&str> = command.trim_start_matches(['/', '\\']).split(' ').collect();
        let word = before.pop().unwrap_or_default();
        before.retain(|word| !word.is_empty());
        Self { start: line.len() - word.len(), word, before }
    }

    /// Whether the last word is the first argument of one of `commands`.
    pub fn is_argument_of(&self, commands: &[&str]) -> bool {
        matches!(self.before[..], [name] if commands.iter().any(|it| it.eq_ignore_ascii_case(name)))
    }

    /// What the last word could become, sorted.
    pub fn candidates(&self, common: &Common) -> Vec<String> {
        let argument = ARGUMENTS.iter().find(|(commands, _)| self.is_argument_of(commands)).map(|it| it.1);
        let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect::<Vec<_>>();
        let names = match argument.or(self.before.is_empty().then_some(Argument::CvarOrCommand)) {
            None => Vec::new(),
            Some(Argument::Cvar) => owned(common.cvars.complete(self.word)),
            Some(Argument::CvarOrCommand) => {
                owned([common.commands.complete(self.word), common.cvars.complete(self.word)].concat())
            }
            Some(Argument::Mod) => common.vfs.mods().into_iter().map(|found| found.name).collect(),
            Some(Argument::File(folder, extensions)) => {
                let files = extensions.iter().flat_map(|extension| common.vfs.list(folder, extension));
                files.filter_map(|file| Some(file.rsplit_once('.')?.0.to_owned())).collect()
            }
            Some(Argument::Config) => common.vfs.list("", ".cfg"),
        };
        self.among(names)
    }

    /// Those of `names` that the last word could become, sorted.
    pub fn among(&self, mut names: Vec<String>) -> Vec<String> {
        // Modules and paks choose some of these, and they go into a command as they are.
        names.retain(|name| {
            name.bytes().all(|byte| byte.is_ascii_graphic() && !b";\"".contains(&byte))
                && name.get(..self.word.len()).is_some_and(|start| start.eq_ignore_ascii_case(self.word))
        });
        names.sort_by_cached_key(|name| name.to_ascii_lowercase());
        names.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    #[test]
    fn each_command_is_offered_what_it_takes_and_never_a_name_that_would_run() {
        let disk = Disk::new();
        for file in ["maps/Pit.BSP", "maps/pi;quit.bsp", "demos/pit.dm_68", "demos/pit.dm_71", "pistol.cfg"] {
            disk.file(&format!("home/baseoa/{file}"), "");
        }
        let run = disk.start(&[]);
        let offers = |line| Unfinished::new(line).candidates(&run.common).join(" ");

        assert_eq!(offers("echo; /DevMap  pi"), "Pit");
        assert_eq!(offers("demo p"), "pit");
        assert_eq!(offers("exec pi"), "pistol.cfg");
        assert_eq!(offers("\\cvarl"), "cvarlist");
        assert_eq!(offers("help timesc"), "timescale");
        assert_eq!(offers("map pit p"), "");
    }
}
