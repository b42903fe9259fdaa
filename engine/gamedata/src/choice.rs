//! Making a choice of game data last.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use harena_vfs::Chosen;

use crate::WriteError;

/// Has every later start in `home` use `chosen`. If this fails, the earlier choice stands.
pub fn remember(home: &Path, chosen: &Chosen) -> Result<(), WriteError> {
    let file = Chosen::file(home);
    let draft = file.with_extension(format!("{}.tmp", std::process::id()));
    let write = || {
        let bytes = chosen.to_bytes(home)?;
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create(&draft).and_then(|mut draft| draft.write_all(&bytes).and_then(|()| draft.sync_all()))?;
        fs::rename(&draft, &file)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft))).map_err(WriteError::at(&file))
}

/// Has later starts look for the data themselves.
pub fn forget(home: &Path) -> Result<(), WriteError> {
    let file = Chosen::file(home);
    match fs::remove_file(&file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.map_err(WriteError::at(&file)),
    }
}
