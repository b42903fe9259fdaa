//! The file of matches: from its text to a checked plan for each.

mod addresses;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use harena_console::{Cvars, Rights};
use harena_formats::text;
use harena_policy::{Entry, PolicyError, Reader};
use harena_vfs::{Vfs, host_path, is_game_name, is_plain_name, path_text};

use self::addresses::Addresses;

/// Stands for every match on the console.
pub const ALL: &str = "all";

const MAX_MATCHES: usize = 1000;
const MAX_NAME_BYTES: usize = 63;
/// For the file itself, and for each config.
const MAX_FILE_BYTES: u64 = 1 << 20;

const KEYS: &str = "port, mod, map, config, policy, public, log, commands and cvars";

/// The cvars that a match cannot set, by the start of their names, and what to do instead.
const RESERVED: [(&[&str], &str); 5] = [
    (&["net_port"], "use the key port"),
    (&["fs_game"], "use the key mod"),
    (&["dedicated"], "use the key public"),
    (
        &["fs_", "com_basegame", "vm_compilelimit"],
        "this is for all matches; give it with +set on the command line",
    ),
    (
        &["vm_timelimit", "vm_memorylimit"],
        "grant it in the match's policy, or give it with +set on the command line",
    ),
];

type Result<T> = std::result::Result<T, PolicyError>;

/// All that a match is started from. Its strings are game text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    /// In lower case.
    pub name: String,
    /// 0 is any that is free.
    pub port: u16,
    pub addresses: Addresses,
    pub game: Option<String>,
    pub map: Option<String>,
    /// The text of each.
    pub configs: Vec<String>,
    pub policy: Option<PathBuf>,
    pub is_public: Option<bool>,
    pub log: Destination,
    pub commands: Vec<String>,
    pub cvars: Vec<(String, String)>,
}

/// Where all of a match's console goes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Destination {
    #[default]
    File,
    Stdout,
    Both,
}

/// A plan, and where its parts were written.
#[derive(Clone, Default)]
struct Draft<'a> {
    plan: Plan,
    port: Option<Entry<'a>>,
    game: Option<Entry<'a>>,
    map: Option<Entry<'a>>,
}

/// Reads and checks the file at `path`, and all that it names. `vfs`, `policy` and `sets` are the fleet's own.
pub fn read(
    path: &Path,
    vfs: &Vfs,
    policy: &Path,
    sets: &[(String, String)],
) -> std::result::Result<Vec<Plan>, String> {
    let name = path_text(path);
    let bytes = read_file(path).map_err(|error| format!("{name}: cannot read it: {error}"))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let plans = Reader::new(&name, &bytes).and_then(|reader| plans(&reader, folder, vfs, sets));
    let plans = plans.map_err(|error| error.to_string())?;
    if plans.is_empty() {
        return Err(format!("{name}: there is no match; each is a table like [matches.NAME], with a port"));
    } else if plans.iter().any(|plan| plan.policy.is_none()) {
        harena_common::read_policy(policy)?;
    }
    Ok(plans)
}

fn plans(reader: &Reader, folder: &Path, vfs: &Vfs, sets: &[(String, String)]) -> Result<Vec<Plan>> {
    let (mut defaults, mut tables) = (Draft::default(), Vec::new());
    for entry in reader.entries() {
        match entry.key.as_str() {
            "format" => {}
            "defaults" => defaults.add(&entry, folder)?,
            "matches" => tables.extend(entry.table()?),
            _ => return Err(entry.error("unknown key; the file has format, [defaults] and [matches.NAME]")),
        }
    }
    if let Some(extra) = tables.get(MAX_MATCHES) {
        return Err(extra.error(&format!("one process runs {MAX_MATCHES} matches at most")));
    }
    let mut plans = Vec::new();
    for table in tables {
        let mut draft = defaults.clone();
        draft.plan.name = name(&table, &plans)?;
        draft.add(&table, folder)?;
        let addresses = Addresses::after(&draft.plan.configs, sets.iter().chain(&draft.plan.cvars));
        draft.plan.addresses = addresses.map_err(|cause| table.error(&cause))?;
        draft.check_port(&table, &plans)?;
        draft.find_files(&table, vfs)?;
        plans.push(draft.plan);
    }
    Ok(plans)
}

fn name(table: &Entry, others: &[Plan]) -> Result<String> {
    let name = &table.key;
    let is_simple = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if !is_simple || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        Err(table.error(&format!("a match's name is up to {MAX_NAME_BYTES} letters, digits, - and _")))
    } else if name == ALL || !is_plain_name(name) {
        Err(table.error("this name is reserved"))
    } else if others.iter().any(|other| other.name == *name) {
        Err(table.error("this match is listed twice"))
    } else {
        Ok(name.clone())
    }
}

impl<'a> Draft<'a> {
    /// Lists grow, and the rest is replaced.
    fn add(&mut self, table: &Entry<'a>, folder: &Path) -> Result<()> {
        let (plan, mut seen) = (&mut self.plan, Vec::new());
        for entry in table.table()? {
            if seen.contains(&entry.key) {
                return Err(entry.error("this key is given twice"));
            }
            seen.push(entry.key.clone());
            match entry.key.as_str() {
                "port" => (plan.port, self.port) = (port(&entry)?, Some(entry)),
                "mod" => (plan.game, self.game) = (game(&entry)?, Some(entry)),
                "map" => (plan.map, self.map) = (non_empty(entry.string()?), Some(entry)),
                "config" => plan.configs.extend(configs(&entry, folder)?),
                "policy" => plan.policy = policy(&entry, folder)?,
                "public" => plan.is_public = Some(entry.flag()?),
                "log" => plan.log = destination(&entry)?,
                "commands" => plan.commands.extend(entry.strings()?.into_iter().map(str::to_owned)),
                "cvars" => entry.table()?.try_for_each(|cvar| plan.set(&cvar))?,
                _ => {
                    return Err(
                        entry.error(&format!("unknown key; the keys are {KEYS}. A cvar goes in cvars"))
                    );
                }
            }
        }
        Ok(())
    }

    fn check_port(&self, table: &Entry, others: &[Plan]) -> Result<()> {
        let entry = self.port.as_ref().ok_or_else(|| table.error("it needs a port, as in port = 27960"))?;
        let Some((other, cvar)) = others.iter().find_map(|other| Some((other, other.clash(&self.plan)?)))
        else {
            return Ok(());
        };
        Err(entry.error(&format!(
            "{} is the port of {} too; to share it, each needs its own {cvar}, as a number",
            other.port, other.name
        )))
    }

    fn find_files(&mut self, table: &Entry, fleet: &Vfs) -> Result<()> {
        let (plan, vfs) = (&self.plan, fleet.for_match(&self.plan.name, self.plan.game.clone()));
        let has_map =
            |map: &str| vfs.exists(&format!("maps/{}.bsp", map.strip_suffix(".bsp").unwrap_or(map)));
        if let Some(entry) = self.game.as_ref().filter(|_| !vfs.has_its_game()) {
            let (game, home) = (vfs.roots().current_game(), path_text(&fleet.roots().home));
            return Err(
                entry.error(&format!("there is no folder {game} in {home}, or beside the game's data"))
            );
        }
        if let Some((entry, map)) = self.map.as_ref().zip(plan.map.as_ref()).filter(|(_, map)| !has_map(map))
        {
            return Err(entry.error(&format!("{} has no map {}", plan.name, map.escape_debug())));
        }
        if self.map.is_none() && plan.configs.is_empty() {
            let usual = harena_common::FIRST_MAPS.into_iter().find(|map| has_map(map));
            self.plan.map = Some(usual.ok_or_else(|| table.error("it needs a map"))?.to_owned());
        }
        Ok(())
    }
}

impl Plan {
    /// If the two want the same socket: the cvar that gives its address.
    pub fn clash(&self, other: &Self) -> Option<&'static str> {
        (self.port != 0 && self.port == other.port).then(|| self.addresses.overlap(&other.addresses))?
    }

    /// The cvars to set, if that is all it takes to turn a match of the `old` plan into this one.
    pub fn update_from(&self, old: &Self) -> Option<Vec<(String, String)>> {
        let is_same_otherwise = Self { cvars: old.cvars.clone(), ..self.clone() } == *old;
        let keeps_all = old.cvars.iter().all(|(name, _)| self.cvar(name).is_some());
        let changed = self.cvars.iter().filter(|(name, value)| old.cvar(name) != Some(value));
        // Those are read only as a match starts.
        let is_fixed =
            |name: &str| ["net_", "com_"].iter().any(|start| name.to_ascii_lowercase().starts_with(start));
        let is_live = !changed.clone().any(|(name, _)| is_fixed(name));
        (is_same_otherwise && keeps_all && is_live).then(|| changed.cloned().collect())
    }

    fn cvar(&self, name: &str) -> Option<&String> {
        self.cvars.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    fn set(&mut self, entry: &Entry) -> Result<()> {
        let is_reserved = |starts: &[&str]| starts.iter().any(|start| entry.key.starts_with(start));
        if let Some((_, remedy)) = RESERVED.iter().find(|(starts, _)| is_reserved(starts)) {
            return Err(entry.error(remedy));
        }
        let value = entry.words().or_else(|| entry.flag().ok().map(|flag| u8::from(flag).to_string()));
        let value = value.ok_or_else(|| entry.error("expected a string, a number, true or false"))?;
        let trial = Cvars::new().set(entry.spelling, &value, Rights::Operator);
        trial.map_err(|error| entry.error(&error.to_string()))?;
        self.cvars.retain(|(name, _)| !name.eq_ignore_ascii_case(&entry.key));
        self.cvars.push((entry.spelling.to_owned(), value));
        Ok(())
    }
}

fn port(entry: &Entry) -> Result<u16> {
    let port = entry.words().and_then(|port| port.replace('_', "").parse().ok());
    port.ok_or_else(|| entry.error("expected a number from 1 to 65535, or 0 for any free port"))
}

fn game(entry: &Entry) -> Result<Option<String>> {
    match non_empty(entry.string()?) {
        Some(game) if !is_game_name(&game) => Err(entry.error("expected the plain name of a mod's folder")),
        game => Ok(game),
    }
}

fn configs(entry: &Entry, folder: &Path) -> Result<Vec<String>> {
    let read = |name| named_file(entry, &folder.join(host_path(name))).map(|bytes| text::decode_file(&bytes));
    entry.strings()?.into_iter().map(read).collect()
}

fn policy(entry: &Entry, folder: &Path) -> Result<Option<PathBuf>> {
    let Some(name) = non_empty(entry.string()?) else { return Ok(None) };
    let path = folder.join(host_path(&name));
    // A missing policy is an empty one, so a slip in its name would undo its pins.
    named_file(entry, &path)?;
    harena_common::read_policy(&path).map_err(|error| entry.error(&error))?;
    Ok(Some(path))
}

fn destination(entry: &Entry) -> Result<Destination> {
    match entry.string().map(str::to_ascii_lowercase).as_deref() {
        Ok("file") => Ok(Destination::File),
        Ok("stdout") => Ok(Destination::Stdout),
        Ok("both") => Ok(Destination::Both),
        _ => Err(entry.error("expected \"file\", \"stdout\" or \"both\"")),
    }
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn named_file(entry: &Entry, path: &Path) -> Result<Vec<u8>> {
    read_file(path).map_err(|error| entry.error(&format!("cannot read {}: {error}", path_text(path))))
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // A pipe would hang the console, and could not be read again.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let mut bytes = Vec::new();
    match File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        ..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(io::Error::other(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20))),
    }
}

#[cfg(test)]
mod tests;
