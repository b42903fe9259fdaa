//! A recording of a game, run again with no server.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use harena_console::ModuleKind;
use harena_vm::tape::Outcome;
use harena_vm::{Limits, Recording, Replayed, Runtime, Source, StockModules};

use crate::files;

/// How to replay. A recording may be a stranger's, so it has no say in the limits.
#[derive(Debug, Clone, Default)]
pub struct ReplayOptions {
    /// The file of a game to run in place of the recorded one.
    pub module: Option<PathBuf>,
    /// The module's limit of memory in MiB, in place of the default.
    pub memory: Option<u32>,
    /// Its limit of milliseconds for one call, likewise.
    pub time: Option<u32>,
}

impl ReplayOptions {
    /// Whether `replayed` went as recorded, or other code got past the recorded fault.
    pub fn is_met_by(&self, replayed: &Replayed) -> bool {
        replayed.is_faithful() || self.module.is_some() && matches!(replayed.outcome, Outcome::Survived(..))
    }

    fn limits(&self) -> Limits {
        let usual = Limits::default();
        let timed = self.time.map_or(usual, |time| usual.with_call_time(Duration::from_millis(time.into())));
        Limits { memory: self.memory.map_or(usual.memory, |size| (size as usize) << 20), ..timed }
    }
}

/// Replays the recording in `file`.
///
/// `print` gets a description of the recording, and then all that the module prints. Modules are compiled by
/// this program, whose `main` must begin with `serve_as_compiler`.
pub fn replay(file: &Path, options: &ReplayOptions, print: &mut dyn FnMut(&str)) -> Result<Replayed> {
    let bytes = files::read_up_to(file, harena_vm::MAX_RECORDING_BYTES as u64)?;
    let recording = Recording::parse(&bytes).with_context(|| format!("cannot replay {}", file.display()))?;
    let source = |file: &Path| {
        let name = harena_vfs::path_text(file);
        files::read(file).map(|bytes| Source::new(ModuleKind::Game, name, bytes))
    };
    let other = options.module.as_deref().map(source).transpose()?;

    let cache = harena_vfs::cache_dir().map(|folder| folder.join("modules"));
    let runtime = Runtime::new(StockModules { game: &[], cgame: &[], ui: &[] }, options.limits(), cache)?;
    let runtime = runtime.with_compiler(harena_vm::this_program()?);
    print(&format!("{}\n", recording.about));
    let mut replayed = harena_legacy::replay(&runtime, &recording, other, print).map_err(|error| {
        remedy(&error.to_string()).map_or_else(|| anyhow!("{error}"), |remedy| anyhow!("{error}. {remedy}"))
    })?;
    if let Outcome::Faulted { fault, as_recorded: false } = &mut replayed.outcome {
        fault.remedy = remedy(&fault.cause).map(str::to_owned);
    }
    Ok(replayed)
}

/// The option that raises the limit of which `cause` tells, if it tells of one.
fn remedy(cause: &str) -> Option<&'static str> {
    const MEMORY: [&str; 3] = ["its memory limit", "more memory than", "image of the module's memory"];
    if MEMORY.iter().any(|words| cause.contains(words)) {
        return Some("If the mod was granted more memory, replay it with the same: --memory MIB");
    }
    let time =
        "If the mod was granted more time, or this machine is slower, raise the limit: --time MILLISECONDS";
    cause.contains("its time limit").then_some(time)
}
