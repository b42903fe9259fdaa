//! The shaders that the search path's scripts define.

use std::collections::HashMap;

use harena_formats::FormatError;
use harena_formats::shader::{MAX_SCRIPT_BYTES, Script, Shader};
use harena_vfs::Vfs;
use rayon::prelude::*;

use super::{Outbox, names};

/// Over all scripts. OpenArena's are about 1 MiB, with about 2,000 shaders.
const MAX_BYTES: usize = 32 << 20;
const MAX_SHADERS: usize = 1 << 17;
/// The limits are checked after this many files, which are parsed side by side.
const BATCH: usize = 8;

pub type Scripts = HashMap<String, Result<Shader, FormatError>>;

/// Where a name is defined twice, the file that is listed last wins, and within a file the first
/// definition. The list starts with the highest pak, so the lowest tends to win; maps rely on that.
/// A broken definition never wins over a sound one.
pub fn read(vfs: &Vfs, outbox: &mut Outbox) -> Scripts {
    let (mut scripts, mut total) = (Scripts::new(), 0);
    for batch in vfs.list("scripts", ".shader").rchunks(BATCH) {
        if total > MAX_BYTES || scripts.len() == MAX_SHADERS {
            let limits = format!("{} MiB or {MAX_SHADERS} shaders", MAX_BYTES >> 20);
            outbox.warn(format!("the scripts hold over {limits}; the rest of them are ignored"));
            break;
        }
        let parse = |name| {
            let file = format!("scripts/{name}");
            vfs.read_at_most(&file, MAX_SCRIPT_BYTES).map(|bytes| (bytes.len(), Script::parse(&file, &bytes)))
        };
        for parsed in batch.par_iter().rev().map(parse).collect::<Vec<_>>() {
            match parsed {
                Ok((bytes, script)) => {
                    total += bytes;
                    add(&mut scripts, script, outbox);
                }
                Err(error) => {
                    // A damaged file may have been unpacked almost to its end.
                    total += MAX_SCRIPT_BYTES;
                    outbox.warn(error.to_string());
                }
            }
        }
    }
    scripts
}

fn add(scripts: &mut Scripts, Script { definitions, error }: Script, outbox: &mut Outbox) {
    for definition in definitions {
        if let Ok(name) = names::path(&definition.name)
            && scripts.len() < MAX_SHADERS
        {
            let is_better = |known: &Result<_, _>| known.is_err() && definition.shader.is_ok();
            if scripts.get(&name).is_none_or(is_better) {
                scripts.insert(name, definition.shader);
            }
        }
    }
    if let Some(error) = error {
        outbox.warn(error.to_string());
    }
}
