//! The shaders that the search path's scripts define.

use std::collections::HashMap;

use harena_formats::FormatError;
use harena_formats::shader::{Script, Shader};
use harena_vfs::Vfs;
use rayon::prelude::*;

use super::{Outbox, names};

pub type Scripts = HashMap<String, Result<Shader, FormatError>>;

/// Where a name is defined twice, the file that is listed last wins, and within a file the first
/// definition. The list starts with the highest pak, so the lowest tends to win; maps rely on that.
pub fn read(vfs: &Vfs, outbox: &mut Outbox) -> Scripts {
    let parsed: Vec<_> = (vfs.list("scripts", ".shader").into_par_iter())
        .map(|name| {
            let file = format!("scripts/{name}");
            vfs.read(&file).map(|bytes| Script::parse(&file, &bytes))
        })
        .collect();
    let mut scripts = Scripts::new();
    for script in parsed.into_iter().rev() {
        match script {
            Ok(Script { definitions, error }) => {
                for definition in definitions {
                    if let Ok(name) = names::path(&definition.name) {
                        scripts.entry(name).or_insert(definition.shader);
                    }
                }
                if let Some(error) = error {
                    outbox.warn(format!("{error}; the rest of the file is ignored"));
                }
            }
            Err(error) => outbox.warn(error.to_string()),
        }
    }
    scripts
}
