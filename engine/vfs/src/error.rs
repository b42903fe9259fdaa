//! Why a file could not be read or written.

use std::io;
use std::path::PathBuf;

use crate::path_text;

/// A failure that names the file, where it was, and the cause. Its message is game text.
#[derive(Debug, thiserror::Error)]
pub enum VfsError {
    /// No place on the search path has the file.
    #[error("{file}: not found")]
    NotFound {
        /// The name asked for.
        file: String,
    },
    /// The name is not allowed for this use.
    #[error("{file}: {reason}")]
    Refused {
        /// The name asked for.
        file: String,
        /// The rule that it breaks.
        reason: &'static str,
    },
    /// A module may not use the file, unless the operator grants that.
    #[error("{file}: {reason}")]
    Withheld {
        /// The name asked for.
        file: String,
        /// Why it is kept from modules.
        reason: &'static str,
    },
    /// The file is larger than [`crate::MAX_FILE_SIZE`], or than its reader accepts.
    #[error("{file} in {}: {size} bytes is over the limit of {}", path_text(place), size_text(*limit))]
    TooLarge {
        /// The name asked for.
        file: String,
        /// The pak or folder that has it.
        place: PathBuf,
        /// The size that it claims.
        size: u64,
        /// The most that is accepted.
        limit: u64,
    },
    /// The file exists, but is damaged or the system would not hand it over.
    #[error("{file} in {}: cannot read it: {cause}", path_text(place))]
    Read {
        /// The name asked for.
        file: String,
        /// The pak or folder that has it.
        place: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The system refused a write.
    #[error("{file} in {}: cannot write it: {cause}", path_text(place))]
    Write {
        /// The name asked for.
        file: String,
        /// The writable folder.
        place: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// A whole pak or folder was left off the search path.
    #[error("{} is skipped: {cause}", path_text(place))]
    Skipped {
        /// The pak or folder.
        place: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
}

impl VfsError {
    /// Whether the file is merely absent, which callers often expect.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::NotFound { .. })
    }

    pub(crate) fn not_found(file: &str) -> Self {
        Self::NotFound { file: file.to_owned() }
    }

    pub(crate) fn refused(file: &str, reason: &'static str) -> Self {
        Self::Refused { file: file.to_owned(), reason }
    }
}

fn size_text(bytes: u64) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{} KiB", bytes >> 10) }
}
