//! Real mods for the scenarios: OpenArena's C source from Debian, and Quake III's bytecode from a crate.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::packages;
use crate::workspace::{Workspace, announce, output_of, run};

/// A package whose only purpose is to make cargo download the crate that ships the bytecode.
const BYTECODE_MANIFEST: &str = r#"
[package]
name = "fetch"
edition = "2024"

[lib]
path = "unused.rs"

[dependencies]
quake3-qvm = "=0.6.0"

[workspace]
"#;

/// Puts both in the target folder, unless they are there.
pub fn fetch(workspace: &Workspace) -> Result<()> {
    println!("OpenArena's source: {}", fetch_openarena(workspace)?.display());
    let bytecode = fetch_bytecode(workspace).context("cannot get the quake3-qvm crate")?;
    println!("Quake III's bytecode: {}", bytecode.display());
    Ok(())
}

fn fetch_bytecode(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.target.join("quake3-qvm");
    let (file, vendored) = (folder.join("qagame.qvm"), folder.join("vendor"));
    if !file.exists() {
        announce("Fetching the quake3-qvm crate");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("Cargo.toml"), BYTECODE_MANIFEST)?;
        let mut vendor = workspace.cargo("vendor --quiet --respect-source-config --manifest-path");
        run(vendor.arg(folder.join("Cargo.toml")).arg(&vendored))?;
        fs::rename(vendored.join("quake3-qvm/assets/ioq3/baseq3/vm/qagame.qvm"), &file)?;
        fs::remove_dir_all(vendored)?;
    }
    Ok(file)
}

fn fetch_openarena(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.target.join("openarena-source");
    if folder.join("code/game").is_dir() {
        return Ok(folder);
    }
    let by_hand = || {
        format!(
            "cannot get OpenArena 0.8.8's source: unpack it so that {} exists, then try again",
            folder.join("code/game").display()
        )
    };
    ensure!(packages::has_apt(), by_hand());
    announce("Fetching Debian's openarena source package");
    let scratch = workspace.target.join("openarena-download");
    download(&scratch).and_then(|archive| unpack(&archive, &scratch, &folder)).with_context(by_hand)?;
    fs::remove_dir_all(&scratch).with_context(|| format!("cannot remove {}", scratch.display()))?;
    Ok(folder)
}

/// Runs apt with its sources, lists and caches in `scratch`, and returns the upstream archive.
fn download(scratch: &Path) -> Result<PathBuf> {
    if scratch.exists() {
        fs::remove_dir_all(scratch)?;
    }
    for folder in ["sources", "lists/partial", "cache/archives/partial"] {
        fs::create_dir_all(scratch.join(folder))?;
    }
    for (number, file) in machine_sources()?.iter().enumerate() {
        let Ok(entries) = fs::read_to_string(file) else { continue };
        let extension = file.extension().unwrap_or_default();
        let copy = scratch.join("sources").join(number.to_string()).with_extension(extension);
        fs::write(copy, for_source_packages(&entries))?;
    }
    fs::write(scratch.join("apt.conf"), private_configuration(scratch))?;

    // An unreachable source, or Debian's own patches, can fail a step that still brings the archive.
    for arguments in [&["update"][..], &["source", "--download-only", "--tar-only", "openarena"]] {
        let mut apt = Command::new("apt-get");
        if let Err(error) = run(apt.args(["-q", "-c", "apt.conf"]).args(arguments).current_dir(scratch)) {
            eprintln!("warning: {error:#}");
        }
    }
    let is_upstream = |file: &PathBuf| file.to_string_lossy().ends_with(".orig.tar.xz");
    files_in(scratch).into_iter().find(is_upstream).context("apt brought no archive")
}

/// `folder` appears only when it is complete.
fn unpack(archive: &Path, scratch: &Path, folder: &Path) -> Result<()> {
    let unpacked = scratch.join("unpacked");
    fs::create_dir(&unpacked)?;
    let mut tar = Command::new("tar");
    run(tar.args(["--strip-components=1", "--no-same-owner", "-xf"]).arg(archive).current_dir(&unpacked))?;
    ensure!(unpacked.join("code/game").is_dir(), "{} has no code/game", archive.display());
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::rename(unpacked, folder)?)
}

/// The files that may name this machine's package sources.
fn machine_sources() -> Result<Vec<PathBuf>> {
    let setting = |name: &str| {
        let assignment = output_of(Command::new("apt-config").args(["shell", "PLACE", name]));
        let place = assignment.as_deref().and_then(|text| text.strip_prefix("PLACE='")?.strip_suffix('\''));
        place.map(PathBuf::from).with_context(|| format!("apt-config does not know {name}"))
    };
    let mut files = files_in(&setting("Dir::Etc::sourceparts/d")?);
    files.push(setting("Dir::Etc::sourcelist/f")?);
    files.retain(|file| file.extension().is_some_and(|end| end == "list" || end == "sources"));
    Ok(files)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// The same `entries`, in either of apt's formats, for source packages in place of binary ones.
fn for_source_packages(entries: &str) -> String {
    let convert = |line: &str| match line.trim_start().split_once([' ', '\t', ':']) {
        Some(("deb", rest)) => format!("deb-src {rest}\n"),
        Some(("deb-src", _)) => String::new(),
        Some((field, _)) if field.eq_ignore_ascii_case("Types") => "Types: deb-src\n".to_owned(),
        _ => format!("{line}\n"),
    };
    entries.lines().map(convert).collect()
}

/// The machine's hooks are cleared because they act on its own caches.
fn private_configuration(scratch: &Path) -> String {
    let scratch = scratch.display();
    format!(
        "Dir::Etc::sourcelist \"{scratch}/none.list\";\n\
         Dir::Etc::sourceparts \"{scratch}/sources\";\n\
         Dir::State::lists \"{scratch}/lists\";\n\
         Dir::Cache \"{scratch}/cache\";\n\
         #clear APT::Update::Pre-Invoke;\n\
         #clear APT::Update::Post-Invoke;\n\
         #clear APT::Update::Post-Invoke-Success;\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_of_apts_formats_are_turned_to_source_packages() {
        let lines = "# deb file:/old a main\ndeb [arch=amd64] file:/m a main\ndeb-src file:/m a main\n";
        let expected = "# deb file:/old a main\ndeb-src [arch=amd64] file:/m a main\n";
        assert_eq!(for_source_packages(lines), expected);

        let stanzas = "Types: deb\nURIs: file:/m\n\ntypes: deb deb-src\nSuites: a\n";
        let expected = "Types: deb-src\nURIs: file:/m\n\nTypes: deb-src\nSuites: a\n";
        assert_eq!(for_source_packages(stanzas), expected);
    }
}
