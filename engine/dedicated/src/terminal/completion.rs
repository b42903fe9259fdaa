//! What Tab offers.

use harena_common::Common;

const TAKE_A_MAP: [&str; 4] = ["map", "devmap", "spmap", "spdevmap"];
const TAKE_A_CONFIG: [&str; 2] = ["exec", "execq"];
const TAKE_A_CVAR: [&str; 9] = ["set", "seta", "sets", "setu", "reset", "unset", "toggle", "print", "vstr"];

/// Where the last word of `line` starts.
pub fn word_start(line: &str) -> usize {
    let start = line.rfind([' ', ';']).map_or(0, |at| at + 1);
    // The game's own console has taught players to start with a slash.
    start.max(usize::from(line.starts_with(['/', '\\'])))
}

/// What the last word of `line` could become, sorted.
pub fn candidates(common: &Common, line: &str) -> Vec<String> {
    let (before, word) = line.split_at(word_start(line));
    let command = before.rsplit(';').next().unwrap_or_default().trim_start_matches(['/', '\\']);
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect::<Vec<_>>();
    let mut found = match command.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [] => owned([common.commands.complete(word), common.cvars.complete(word)].concat()),
        [name] if TAKE_A_CVAR.contains(&name) => owned(common.cvars.complete(word)),
        [name] if TAKE_A_CONFIG.contains(&name) => common.vfs.list("", ".cfg"),
        [name] if TAKE_A_MAP.contains(&name) => {
            let files = common.vfs.list("maps", ".bsp");
            files.iter().filter_map(|file| Some(file.rsplit_once('.')?.0.to_owned())).collect()
        }
        _ => Vec::new(),
    };
    // Modules and paks choose some of these names, and they go to the terminal as they are.
    found.retain(|name| {
        name.bytes().all(|byte| byte.is_ascii_graphic() && !b";\"".contains(&byte))
            && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    });
    found.sort();
    found.dedup();
    found
}
