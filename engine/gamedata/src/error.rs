//! What can go wrong. The messages are for the user, and name the host's folders.

use std::io;
use std::path::{Path, PathBuf};

/// Why the data has not been fetched. What had been received in good order is kept for the next try.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    /// The user has stopped it.
    #[error("it was cancelled")]
    Cancelled,
    /// Each mirror's name, and what was wrong there.
    #[error("no mirror had the file:{}", .0.iter().map(|(name, why)| format!("\n  {name}: {why}")).collect::<String>())]
    Mirrors(Vec<(String, String)>),
    /// Another process is at the same work.
    #[error("another Harena is fetching into {}", .0.display())]
    Busy(PathBuf),
    /// The archive has the right checksum, but is not what it should be.
    #[error("the archive cannot be used: {0}")]
    Archive(String),
    /// The disk is full, or does not allow it.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Why a file or folder cannot be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {}", .path.display(), explain(.cause))]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// Why a folder will not do as the game's data.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// There is nothing of that name.
    #[error("there is no folder {}", .0.display())]
    Missing(PathBuf),
    /// It holds neither game.
    #[error("{} has neither baseq3/pak0.pk3 (Quake III) nor baseoa/pak0.pk3 (OpenArena)", .0.display())]
    NoGame(PathBuf),
    /// It holds Quake III as that came on the disc.
    #[error(
        "{} lacks Quake III's last patch; copy pak1.pk3 to pak8.pk3 of the 1.32 point release beside its pak0.pk3",
        .0.display()
    )]
    Unpatched(PathBuf),
}

impl WriteError {
    /// For `map_err`.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        |cause| Self { path: path.to_owned(), cause }
    }
}

impl FetchError {
    /// Whether more room on the disk would mend it.
    pub fn is_disk_full(&self) -> bool {
        matches!(self, Self::Write(WriteError { cause, .. }) if is_full(cause))
    }
}

fn is_full(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

fn explain(cause: &io::Error) -> String {
    if is_full(cause) { "the disk is full".to_owned() } else { cause.to_string() }
}
