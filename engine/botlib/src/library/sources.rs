//! The precompiler, as an old game, cgame or ui uses it.

use harena_botfiles::{Defines, Loader, Source};
use harena_formats::FormatError;

use super::{Files, Handles, Slip};

/// What all of a module's open sources may hold.
const MAX_BYTES: usize = 64 << 20;

/// A module's open sources, and the macros that it has defined for all of them.
pub struct Sources {
    /// These apply to the files that are opened from now on.
    pub defines: Defines,
    /// Each is read token by token.
    pub open: Handles<Source>,
}

impl Default for Sources {
    fn default() -> Self {
        Self { defines: Defines::default(), open: Handles::new("source") }
    }
}

impl Sources {
    /// Precompiles a file, and returns that with any warnings. Its path and those that it includes start at the
    /// game's folder.
    pub fn read(&self, path: &str, files: Files<'_>) -> Result<(Source, Vec<FormatError>), FormatError> {
        let mut loader = Loader::new(files, &self.defines);
        let source = loader.source(path)?;
        Ok((source, loader.take_warnings()))
    }

    /// Keeps a source open, if there is room, and returns its handle.
    pub fn keep(&mut self, source: Source) -> Result<i32, Slip> {
        if self.open.iter().chain([&source]).map(Source::bytes).sum::<usize>() > MAX_BYTES {
            return Err(Slip(format!("a module's open sources may hold {} MiB", MAX_BYTES >> 20)));
        }
        self.open.add(source)
    }
}
