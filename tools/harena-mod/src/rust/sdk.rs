//! The copy of the SDK, the stock libraries and the harness that a mod in Rust depends on by path.
//!
//! It lies inside the mod, so the mod can be moved, and every build restores it, so it need not be committed.
//! Its version ends in a digest of its files. The mod's `Cargo.lock` therefore records which SDK it was built
//! with, and cargo never takes one SDK's build for another's.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use toml_edit::{Array, DocumentMut, value};

use crate::contents::Contents;
use crate::project::{PRIVATE, Progress, Report};
use crate::{carried, files};

/// The folders of the checkout that make up the copy.
const FOLDERS: [&str; 4] = ["wit/", "sdk/rust/", "modules/", "tools/harness/"];

/// The time of a new copy's files. Mods that share a target folder then share one build of the SDK.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// Brings the copy in the mod at `root` up to date, and locks its dependencies if nothing does.
pub fn unpack(root: &Path, report: Report) -> Result<()> {
    let (folder, workspace) = (root.join(PRIVATE), workspace()?);
    let manifest = folder.join("Cargo.toml");
    let earlier = files::read_text(&manifest).ok().and_then(|text| text.parse::<DocumentMut>().ok());
    let new = version(&workspace).unwrap_or_default();
    if let Some(old) = earlier.as_ref().and_then(version).filter(|&old| old != new) {
        report(Progress::Message(&format!("The SDK in {PRIVATE} goes from version {old} to {new}")));
    }

    let mut contents = Contents::default();
    contents.add("Cargo.toml", workspace.to_string().into_bytes())?;
    sources().try_for_each(|(path, bytes)| contents.add(path, bytes.to_vec()))?;
    let missing: Vec<_> =
        sources().map(|(path, _)| folder.join(path)).filter(|file| !file.exists()).collect();
    contents.install(&folder)?;
    for file in missing {
        let aged = File::options().write(true).open(&file);
        aged.and_then(|file| file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }

    // Cargo keeps the versions that it finds here, and drops the packages that the mod has no use for.
    let lock = root.join("Cargo.lock");
    if lock.exists() { Ok(()) } else { files::write(&lock, carried::text("Cargo.lock")?.as_bytes()) }
}

/// Harena's own `Cargo.toml`, cut down to the crates of the copy.
pub fn workspace() -> Result<DocumentMut> {
    let mut whole: DocumentMut = carried::text("Cargo.toml")?.parse()?;
    let mut digest = Sha256::new();
    for (path, bytes) in sources() {
        digest.update(Sha256::new_with_prefix(path).chain_update(bytes).finalize());
    }
    let digest: String = digest.finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect();

    whole.remove("profile");
    let workspace = whole["workspace"].as_table_mut().context("no [workspace]")?;
    workspace.remove("exclude");
    let members = sources().filter_map(|(path, _)| path.strip_suffix("/Cargo.toml"));
    workspace["members"] = value(Array::from_iter(members));
    workspace["package"]["version"] = value(format!("{}+{digest}", env!("CARGO_PKG_VERSION")));
    Ok(whole)
}

fn sources() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    carried::FILES.iter().copied().filter(|(path, _)| FOLDERS.iter().any(|folder| path.starts_with(folder)))
}

fn version(workspace: &DocumentMut) -> Option<&str> {
    workspace.get("workspace")?.get("package")?.get("version")?.as_str()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn another_versions_copy_is_replaced_and_the_mods_own_lock_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let path = |file: &str| root.path().join(file);
        let mut old = Contents::default();
        old.add("Cargo.toml", b"[workspace.package]\nversion = '0.0.9'".to_vec()).unwrap();
        old.add("wit/gone.wit", Vec::new()).unwrap();
        old.add("wit/game.wit", Vec::new()).unwrap();
        old.install(&path(PRIVATE)).unwrap();
        fs::write(path("Cargo.lock"), "mine").unwrap();
        let said = Mutex::new(String::new());

        for _ in 0..2 {
            unpack(root.path(), &|progress| *said.lock().unwrap() += &format!("{progress:?}")).unwrap();
        }

        assert_eq!(said.into_inner().unwrap().matches("from version 0.0.9 to 0.").count(), 1);
        assert!(!path(".harena/wit/gone.wit").exists());
        let read = |file| fs::read_to_string(path(file)).unwrap();
        assert_eq!(read(".harena/wit/game.wit"), carried::text("wit/game.wit").unwrap());
        assert_eq!(read("Cargo.lock"), "mine");
    }
}
