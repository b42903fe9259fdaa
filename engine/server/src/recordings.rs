//! When a game is recorded, and where the files go.

use harena_common::{Common, named_file};
use harena_console::{Command, Rights};
use harena_vfs::path_text;
use harena_vm::Fault;
use harena_vm::tape::About;

use crate::Server;
use crate::bucket::Quota;
use crate::game::Game;
use crate::running::Shared;
use crate::settings::Settings;

const FOLDER: &str = "replays";
const EXTENSION: &str = ".replay";

/// How many of the files that `vm_record` makes are kept.
const KEPT_MATCHES: usize = 64;

/// Writing one holds up the server for a moment, and a game can fault as often as it likes.
const FAULT_RECORDINGS: Quota = Quota::new(4, 60_000);

/// What is to become of a recording that is being made.
pub(crate) enum Take {
    /// It goes in this file.
    Named(String),
    /// It joins the series of matches.
    Automatic,
}

impl Game {
    /// Keeps the recent past of a game that has not been called yet, if that is wanted.
    pub fn keep_past(&mut self, common: &Common, settings: &Settings) {
        let is_wanted = [settings.record, settings.record_faults].iter().any(|&id| common.cvars[id].bool());
        let least = (common.cvars[settings.record_past].int().unsigned_abs() as usize) << 20;
        self.deck().filter(|_| is_wanted).into_iter().for_each(|(mut deck, _)| deck.keep_from_start(least));
    }

    /// Begins a recording of a new game, if `vm_record` asks for that.
    pub fn follow_vm_record(&mut self, common: &mut Common, settings: &Settings) {
        if common.cvars[settings.record].bool() {
            self.begin_take(common, Take::Automatic);
        }
    }

    /// Does what is due before each call.
    pub fn tend_tape(&mut self, common: &mut Common) {
        let Some((mut deck, _)) = self.deck() else { return };
        deck.before_call();
        if deck.is_take_full() {
            common.warn("the recording can hold no more, and ends here");
            self.end_take(common, None);
        }
    }

    /// Writes the recording that is being made, if there is one.
    pub fn end_take(&mut self, common: &mut Common, fault: Option<&Fault>) {
        let Some(take) = self.take.take() else { return };
        let Some((bytes, state)) = self.deck().and_then(|(mut deck, _)| deck.end_take(fault)) else { return };
        let written = match take {
            Take::Named(file) => write(common, &file, &bytes),
            Take::Automatic => write_in_series(common, "match", KEPT_MATCHES, &bytes),
        };
        if let Some(path) = written {
            let state = state.map_or_else(String::new, |state| format!(", to the state hash {state}"));
            common.println(format_args!("Recorded {path} ({} kB){state}", bytes.len().div_ceil(1000)));
        }
    }

    fn begin_take(&mut self, common: &mut Common, take: Take) -> bool {
        let about = about(common);
        self.take =
            self.deck().is_some_and(|(mut deck, source)| deck.begin_take(&about, source)).then_some(take);
        self.take.is_some()
    }
}

impl Server {
    /// Writes the recordings of a game that has had `fault`.
    pub(crate) fn record_fault(&mut self, common: &mut Common, game: &mut Game, fault: &Fault) {
        game.end_take(common, Some(fault));
        let kept = common.cvars[self.settings.record_faults].int().unsigned_abs() as usize;
        if kept == 0 || !self.fault_recordings.take(self.wire.now, FAULT_RECORDINGS) {
            return;
        }
        let about = about(common);
        let bytes = game.deck().and_then(|(mut deck, source)| deck.fault_recording(&about, source, fault));
        if let Some(path) = bytes.and_then(|bytes| write_in_series(common, "fault", kept, &bytes)) {
            common.println(format_args!("To reproduce it: harena-mod replay {path}"));
        }
    }
}

/// The `vmrecord` command.
pub(crate) fn record(server: &mut Server, common: &mut Shared, Command { args, .. }: &Command) {
    let Some(game) = server.running.as_mut().map(|running| &mut running.game) else { return };
    let name = if args.len() > 1 { args.get(1).to_owned() } else { common.date_stem() };
    match named_file(FOLDER, &name, EXTENSION) {
        Err(error) => common.error(format_args!("vmrecord: {error}")),
        Ok(_) if game.take.is_some() => common.error("vmrecord: the game is being recorded already"),
        Ok(file) if game.begin_take(common, Take::Named(file.clone())) => {
            common.println(format_args!("Recording to {file}, until vmstoprecord or the game's end"));
        }
        Ok(_) => common.error("vmrecord: there is no game whose state can be read"),
    }
}

/// The `vmstoprecord` command.
pub(crate) fn stop_recording(server: &mut Server, common: &mut Shared, _: &Command) {
    match server.running.as_mut().filter(|running| running.game.take.is_some()) {
        Some(running) => running.game.end_take(common, None),
        None => common.println("vmstoprecord: the game is not being recorded"),
    }
}

fn about(common: &Common) -> About {
    let text = |name| common.cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text()).to_owned();
    About {
        engine: text("version"),
        game: common.vfs.roots().current_game().to_owned(),
        map: text("mapname"),
        date: common.date().strftime("%F at %T").to_string(),
    }
}

/// Returns the file's whole path, or says why there is none.
fn write(common: &mut Common, file: &str, bytes: &[u8]) -> Option<String> {
    let written = common.vfs.write(file, bytes);
    written.inspect_err(|error| common.error(format_args!("the recording is lost: {error}"))).ok()?;
    Some(path_text(&common.vfs.writable_dir().join(file)))
}

/// Writes a file named `series`, the time and a count, and removes all but the latest `kept` of such files.
fn write_in_series(common: &mut Common, series: &str, kept: usize, bytes: &[u8]) -> Option<String> {
    let (prefix, date) = (format!("{FOLDER}/{series}-"), common.date_stem());
    // The engine removes only what it could have named itself.
    let count_of = |file: &str| {
        let (then, count) = file.strip_prefix(&prefix)?.strip_suffix(EXTENSION)?.rsplit_once('-')?;
        let is_date =
            then.len() == date.len() && then.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        Some((then.to_owned(), count.parse::<u16>().ok().filter(|_| is_date)?))
    };
    let files = common.vfs.list(FOLDER, EXTENSION).into_iter().map(|name| format!("{FOLDER}/{name}"));
    let own = files.filter(|file| common.vfs.written_size(file).is_some());
    let mut older: Vec<_> = own.filter_map(|file| Some((count_of(&file)?, file))).collect();
    older.sort();
    let last =
        older.iter().filter(|((then, _), _)| *then == date).map(|((_, count), _)| u32::from(*count)).max();
    let path = write(common, &format!("{prefix}{date}-{}{EXTENSION}", last.unwrap_or(0) + 1), bytes)?;
    for (_, file) in older.iter().rev().skip(kept - 1) {
        common.vfs.remove(file).unwrap_or_else(|error| common.warn(error));
    }
    Some(path)
}
