//! What a program does in place of playing: `--doctor`, `--fetch-data` and `--use-data`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use harena_common::Launch;
use harena_gamedata::{FetchError, Job, Progress, Source, Stage};
use harena_vfs::Chosen;

use crate::doctor::{self, Finding};
use crate::process::{self, Arguments, UsageError};

/// What stands for no folder.
pub const AUTO: &str = "auto";

const REDRAW: Duration = Duration::from_millis(200);

/// Runs the errand that `arguments` ask for, if any. `examine` gives the program's own part of `--doctor`.
pub fn run(arguments: &Arguments, examine: fn(&Launch) -> Vec<Finding>) -> Option<Result<()>> {
    let launch = || process::launch(arguments.commands.clone(), true);
    if arguments.doctor {
        return Some(doctor::report(&launch(), examine));
    }
    (arguments.fetch_data || arguments.use_data.is_some()).then(|| change_data(arguments, &launch()))
}

/// Why a fetch has failed, and what can be done.
pub fn explain(error: &FetchError) -> String {
    let advice = match error {
        _ if error.is_disk_full() => {
            "\nIt needs 850 MB for a moment, and 420 MB in the end. What has come is kept."
        }
        FetchError::Mirrors(_) => {
            "\nWhat has come in good order is kept. --data-mirror takes another address, or a copy on this machine."
        }
        _ => "",
    };
    format!("OpenArena is not fetched: {error}{advice}")
}

fn change_data(arguments: &Arguments, launch: &Launch) -> Result<()> {
    let home = launch.home()?;
    if launch.has_commands() {
        return Err(UsageError(
            "--fetch-data and --use-data exit when they are done, so they take only +set",
        )
        .into());
    }
    let chosen = match &arguments.use_data {
        Some(folder) if folder.as_os_str() == AUTO => {
            harena_gamedata::forget(&home)?;
            return say("From now on Harena looks for the game data itself.");
        }
        Some(folder) => harena_gamedata::inspect(folder)?,
        None => fetch(arguments.source(), &home).map_err(|error| anyhow::anyhow!(explain(&error)))?,
    };
    harena_gamedata::remember(&home, &chosen)?;
    say(&format!("From now on Harena uses {}", chosen.folder.join(chosen.base_game).display()))
}

/// A terminal has one line that changes. A log gets one for each tenth.
fn fetch(source: Source, home: &Path) -> Result<Chosen, FetchError> {
    let (job, is_terminal) = (Job::start(source, home), io::stderr().is_terminal());
    let mut shown = None;
    let outcome = loop {
        if let Some(outcome) = job.outcome(REDRAW) {
            break outcome;
        }
        let progress = job.progress();
        let tenth = progress.done * 10 / progress.total.unwrap_or(u64::MAX).max(1);
        let mark = Some((progress.stage, progress.mirror.clone(), tenth));
        if is_terminal {
            write!(io::stderr(), "\r{:<79.79}", describe(&progress)).ok();
        } else if shown != mark {
            writeln!(io::stderr(), "{}", describe(&progress)).ok();
        }
        shown = mark;
    };
    if is_terminal && shown.is_some() {
        writeln!(io::stderr()).ok();
    }
    outcome
}

fn describe(Progress { stage, mirror, done, total }: &Progress) -> String {
    let total = total.map(|total| format!(" of {} MB ({}%)", total / 1_000_000, done * 100 / total.max(1)));
    let from = if *stage == Stage::Fetching { format!(", from {mirror}") } else { String::new() };
    format!("{} {}{}{from}", stage.name(), done / 1_000_000, total.unwrap_or(" MB".to_owned()))
}

/// A reader that has gone away, as `head` does, is no failure.
pub(crate) fn say(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
