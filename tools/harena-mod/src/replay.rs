//! A recording of a game, run again with no server.

use std::path::Path;

use anyhow::{Context, Result};
use harena_console::ModuleKind;
use harena_vm::{Limits, Recording, Replayed, Runtime, Source, StockModules};

use crate::files;

/// Replays the recording in `file` with its own module, or with the game in the file `module`.
///
/// `print` gets a description of the recording, and then all that the module prints. Modules are compiled by
/// this program, whose `main` must begin with `serve_as_compiler`.
pub fn replay(file: &Path, module: Option<&Path>, print: &mut dyn FnMut(&str)) -> Result<Replayed> {
    let bytes = files::read_up_to(file, harena_vm::MAX_RECORDING_BYTES as u64)?;
    let recording = Recording::parse(&bytes).with_context(|| format!("cannot replay {}", file.display()))?;
    let source = |file: &Path| {
        let name = harena_vfs::path_text(file);
        files::read(file).map(|bytes| Source::new(ModuleKind::Game, name, bytes))
    };
    let other = module.map(source).transpose()?;

    let cache = harena_vfs::cache_dir().map(|folder| folder.join("modules"));
    let runtime = Runtime::new(StockModules { game: &[], cgame: &[], ui: &[] }, Limits::default(), cache)?;
    let runtime = runtime.with_compiler(harena_vm::this_program()?);
    print(&format!("{}\n", recording.about));
    Ok(harena_legacy::replay(&runtime, &recording, other, print)?)
}
