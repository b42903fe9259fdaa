//! Whole files, with errors that name them.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Far above any source file, and above the largest module that the engine loads.
const MAX_BYTES: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, MAX_BYTES)
}

pub fn read_up_to(path: &Path, most: u64) -> Result<Vec<u8>> {
    let read = || {
        let about = fs::metadata(path)?;
        ensure!(about.is_file(), "it is not a file");
        ensure!(about.len() <= most, "it is larger than {} MiB", most >> 20);
        let mut bytes = Vec::new();
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read(path)?))
}

/// Reads UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

/// What `folder` holds under `name`, in any letter case.
pub fn child(folder: &Path, name: &str) -> io::Result<Option<PathBuf>> {
    let names = fs::read_dir(folder)?.flatten().map(|entry| entry.file_name());
    let found = names.filter(|other| other.eq_ignore_ascii_case(name)).min_by_key(|other| other != name);
    Ok(found.map(|name| folder.join(name)))
}

/// The program that a shell would run for `name`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let (folders, file) = (env::var_os("PATH")?, format!("{name}{}", env::consts::EXE_SUFFIX));
    env::split_paths(&folders).map(|folder| folder.join(&file)).find(|program| program.is_file())
}

/// Makes the folders above `path`, and replaces it in one step, so that a running engine never reads half.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if path.exists() && !path.is_file() {
            return fs::write(path, bytes);
        }
        let partial = path.with_added_extension("partial");
        fs::write(&partial, bytes)?;
        fs::rename(partial, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
