//! How files come in and warnings go out.

use harena_formats::FormatError;

use crate::{Defines, Source, precompiler};

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: usize = 2 << 20;

/// The folder that holds the files of bots, and that their `#include` lines start from.
pub(crate) const BOT_FOLDER: &str = "botfiles/";

const MAX_WARNINGS: usize = 32;

/// Gives the bytes of the file at a path, or says why it cannot.
type Read<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Reads and precompiles files, and collects the warnings about them.
pub struct Loader<'a> {
    read: Read<'a>,
    defines: &'a Defines,
    warnings: Vec<FormatError>,
}

impl<'a> Loader<'a> {
    /// `read` gets paths from the game's root. Every file starts with `defines`.
    pub fn new(read: Read<'a>, defines: &'a Defines) -> Self {
        Self { read, defines, warnings: Vec::new() }
    }

    /// Precompiles a file whose path and `#include` lines start from the game's root, as a menu's do.
    ///
    /// Fails only if that file cannot be read. Any other fault is met among the tokens.
    pub fn source(&mut self, path: &str) -> Result<Source, FormatError> {
        precompiler::run(self, "", path)
    }

    /// The same, starting from `botfiles/`.
    pub fn bot_source(&mut self, path: &str) -> Result<Source, FormatError> {
        precompiler::run(self, BOT_FOLDER, path)
    }

    /// Notes something that did not stop the loading. The first 32 different ones are kept.
    pub fn warn(&mut self, warning: FormatError) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<FormatError> {
        std::mem::take(&mut self.warnings)
    }

    pub(crate) fn defines(&self) -> &'a Defines {
        self.defines
    }

    pub(crate) fn read(&mut self, path: &str) -> Result<Vec<u8>, FormatError> {
        let bytes = (self.read)(path).map_err(|cause| {
            // A reader's own message usually starts with the path.
            let bare = cause.strip_prefix(path).map(|rest| rest.trim_start_matches([':', ' ']));
            FormatError::new(path, bare.unwrap_or(&cause))
        })?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(FormatError::new(
                path,
                format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
            ));
        }
        Ok(bytes)
    }
}
