//! Saves the recordings of faults from a scratch home, which does not outlast its test.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// What the server prints before the path of a fault's recording.
const LEAD: &str = "To reproduce it: harena-mod replay ";

/// Copies each recording that `console` offers from `scratch` to `lasting`, and names the copies instead.
pub fn keep_recordings(console: &str, scratch: &Path, lasting: &Path) -> String {
    let mend = |line: &str| {
        let (before, path) = line.split_once(LEAD)?;
        let bytes = fs::read(scratch.join(Path::new(path.trim_end()).file_name()?)).ok()?;
        Some(match keep(&bytes, lasting) {
            Ok(copy) => format!("{before}{LEAD}{}\n", copy.display()),
            Err(error) => format!("{before}The recording cannot be kept in {}: {error}\n", lasting.display()),
        })
    };
    console.split_inclusive('\n').map(|line| mend(line).unwrap_or_else(|| line.to_owned())).collect()
}

/// The name comes from the bytes, so tests that run side by side do not clash.
fn keep(bytes: &[u8], folder: &Path) -> io::Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let file = folder.join(format!("test-{:016x}.replay", hasher.finish()));
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(&file)?;
    Ok(file)
}
