//! Making a choice of game data last.

use std::path::Path;
use std::{fs, io};

use harena_vfs::{Chosen, replace_shared_file};

use crate::WriteError;

/// Has every later start in `home` use `chosen`. If this fails, the earlier choice stands.
pub fn remember(home: &Path, chosen: &Chosen) -> Result<(), WriteError> {
    let file = Chosen::file(home);
    chosen.to_bytes(home).and_then(|bytes| replace_shared_file(&file, &bytes)).map_err(WriteError::at(&file))
}

/// Has later starts look for the data themselves.
pub fn forget(home: &Path) -> Result<(), WriteError> {
    let file = Chosen::file(home);
    match fs::remove_file(&file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.map_err(WriteError::at(&file)),
    }
}
