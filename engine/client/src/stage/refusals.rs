//! The sounds, music and films that could not be used, so that none is unpacked again and again.

use std::collections::HashMap;

use harena_common::Common;
use harena_vm::host::AssetError;

use super::unusable;

/// Of one kind.
const MAX_REFUSED: usize = 4096;

/// The kinds are kept apart, since a file that is too long for a sound may do as music.
#[derive(Default)]
pub(super) struct Refused {
    pub sounds: Refusals,
    pub music: Refusals,
    pub films: Refusals,
}

/// The files that could not be used as one kind of thing, and why.
#[derive(Default)]
pub(super) struct Refusals(HashMap<String, AssetError>);

impl Refusals {
    /// Reads `file`, of up to `limit` bytes, and gives them to `open`, unless that has failed before.
    pub fn load<T, E: ToString>(
        &mut self,
        common: &mut Common,
        file: &str,
        limit: usize,
        open: impl FnOnce(Vec<u8>) -> Result<T, E>,
    ) -> Result<T, AssetError> {
        let key = file.to_ascii_lowercase().replace('\\', "/");
        if let Some(error) = self.0.get(&key) {
            return Err(error.clone());
        } else if self.0.len() == MAX_REFUSED {
            return Err(unusable(
                common,
                format_args!("{file}: not read, since {MAX_REFUSED} others have failed"),
            ));
        }
        let bytes = common.vfs.read_at_most(file, limit).map_err(|error| unusable(common, error));
        let outcome = bytes.and_then(|bytes| open(bytes).map_err(|error| unusable(common, error)));
        outcome.inspect_err(|error| _ = self.0.insert(key, error.clone()))
    }
}
