//! Lists the files of the checkout that the program carries, for `src/carried.rs`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Carried whole.
const PARTS: [&str; 7] = ["Cargo.toml", "Cargo.lock", "wit", "sdk/c", "sdk/rust", "modules", "tools/harness"];

/// Each folder in these is a template.
const TEMPLATES: [&str; 2] = ["sdk/templates", "sdk/examples"];

/// What a new mod takes from a template. The rest is about the template, or was left there by a build.
const TEMPLATE_PARTS: [&str; 5] = ["Cargo.toml", "mod.toml", "src", "assets", "tests"];

fn main() -> io::Result<()> {
    let variable = |name| env::var_os(name).map(PathBuf::from).ok_or(io::ErrorKind::NotFound);
    let checkout = variable("CARGO_MANIFEST_DIR")?.join("../..");
    let mut parts = PARTS.map(String::from).to_vec();
    for shelf in TEMPLATES {
        for template in names(&checkout.join(shelf))? {
            parts.extend(TEMPLATE_PARTS.map(|part| format!("{shelf}/{template}/{part}")));
        }
    }

    let mut list = String::from("&[\n");
    for part in parts.iter().filter(|part| checkout.join(part).exists()) {
        println!("cargo::rerun-if-changed={}", checkout.join(part).display());
        add(&checkout, part, &mut list)?;
    }
    fs::write(variable("OUT_DIR")?.join("carried.rs"), list + "]\n")
}

fn add(checkout: &Path, part: &str, list: &mut String) -> io::Result<()> {
    let path = checkout.join(part);
    if path.is_file() {
        return writeln!(list, "({part:?}, include_bytes!({path:?})),").map_err(io::Error::other);
    }
    names(&path)?.iter().try_for_each(|name| add(checkout, &format!("{part}/{name}"), list))
}

/// What a folder holds, in order, without what editors and builds leave there.
fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string());
    }
    names.retain(|name| !name.starts_with('.') && !name.ends_with('~') && name != "target");
    names.sort();
    Ok(names)
}
