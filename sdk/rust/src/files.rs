//! Files on the search path. Paths use `/`, and letter case does not matter.

use crate::bindings::files;
pub use crate::bindings::files::FileError;
use crate::text;

/// A whole file.
pub fn read(path: &str) -> Result<Vec<u8>, FileError> {
    files::read(path)
}

/// A whole text file, however an editor saved it.
pub fn read_text(path: &str) -> Result<String, FileError> {
    read(path).map(|bytes| text::decode(&bytes))
}

/// The names, relative to `folder`, of the files in it that end in `extension`, such as `.bsp`.
pub fn list(folder: &str, extension: &str) -> Vec<String> {
    files::list(folder, extension)
}

/// Replaces a file in the mod's own writable folder, all at once.
pub fn write(path: &str, data: &[u8]) -> Result<(), FileError> {
    files::write(path, data)
}

/// Adds to the end of a file in the mod's own writable folder, creating it if needed.
pub fn append(path: &str, data: &[u8]) -> Result<(), FileError> {
    files::append(path, data)
}

/// Renames a damaged file in the mod's own writable folder, and returns its new name.
pub fn set_aside(path: &str) -> Result<String, FileError> {
    files::set_aside(path)
}

impl FileError {
    /// The cause, for a message.
    pub fn reason(&self) -> &str {
        match self {
            Self::NotFound => "there is no such file",
            Self::Denied(reason) | Self::Failed(reason) => reason,
        }
    }
}
