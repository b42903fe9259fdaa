//! The licences of the crates that are linked into the programs and the stock modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::output;

const SHIPPED: [&str; 4] = ["harena", "harena-game", "harena-cgame", "harena-ui"];
const FILE_NAMES: [&str; 5] = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"];

/// A list of the crates, and then each different text once, with the crates that carry it.
pub fn of_linked_crates(root: &Path) -> Result<String> {
    let host = output(Command::new("rustc").args(["--print", "host-tuple"]).current_dir(root))?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["metadata", "--format-version=1", "--locked", "--filter-platform", &host]).current_dir(root);
    let metadata: Value = serde_json::from_str(&output(&mut cargo)?)?;

    let mut page =
        "Harena contains these crates. Each one's source is at the address given, and in the Rust \
                    package registry\nunder its name and version. Where a crate carries no licence file, the \
                    standard text of its licence applies.\n\n"
            .to_owned();
    let mut carriers: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in linked(&metadata).into_iter().filter(|package| !package["source"].is_null()) {
        let name = format!("{} {}", text(&package["name"]), text(&package["version"]));
        let licence = package["license"].as_str().with_context(|| format!("{name} names no licence"))?;
        page += &format!("{name}: {licence}\n    {}\n", text(&package["repository"]));
        let folder = Path::new(text(&package["manifest_path"])).parent().unwrap_or(root);
        for file in licence_files(folder, false) {
            let words = String::from_utf8_lossy(&fs::read(file)?).replace("\r\n", "\n");
            carriers.entry(words.trim_matches('\n').to_owned()).or_default().push(name.clone());
        }
    }
    for (words, mut names) in carriers {
        names.dedup();
        page += &format!("\n{}\nFrom {}:\n\n{words}\n", "=".repeat(79), names.join(", "));
    }
    Ok(page)
}

/// Macros and build scripts leave none of their own code in a program.
fn linked(metadata: &Value) -> Vec<&Value> {
    let packages = list(&metadata["packages"]);
    let is_macro = |package: &Value| list(&package["targets"]).iter().any(|it| it["kind"][0] == "proc-macro");
    let mut waiting: Vec<&Value> =
        packages.iter().filter(|it| SHIPPED.contains(&text(&it["name"]))).collect();
    let mut seen = BTreeSet::new();
    while let Some(package) = waiting.pop() {
        if is_macro(package) || !seen.insert(text(&package["id"])) {
            continue;
        }
        let node = list(&metadata["resolve"]["nodes"]).iter().find(|node| node["id"] == package["id"]);
        for dependency in node.map_or(&[][..], |node| list(&node["deps"])) {
            if list(&dependency["dep_kinds"]).iter().any(|it| it["kind"].is_null()) {
                waiting.extend(packages.iter().find(|it| it["id"] == dependency["pkg"]));
            }
        }
    }
    packages.iter().filter(|package| seen.contains(text(&package["id"]))).collect()
}

/// Those at the top of a crate, and all that is in a folder of such a name.
fn licence_files(folder: &Path, takes_all: bool) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if takes_all || FILE_NAMES.iter().any(|start| name.starts_with(start)) {
            files.extend(if entry.path().is_dir() {
                licence_files(&entry.path(), true)
            } else {
                vec![entry.path()]
            });
        }
    }
    files
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_linked_is_listed_with_its_text_and_what_only_builds_or_tests_is_not() {
        let page = of_linked_crates(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap();

        let lists = |name: &str| {
            page.lines().any(|line| line.starts_with(&format!("{name} ")) && line.contains(": "))
        };
        assert!(["wasmtime", "wgpu", "ring", "symphonia", "wit-bindgen"].into_iter().all(lists));
        assert!(!["proptest", "clap_mangen", "serde_derive", "harena-vm"].into_iter().any(lists));
        assert!(page.contains("Mozilla Public License") && page.contains("LLVM Exceptions"));
    }
}
