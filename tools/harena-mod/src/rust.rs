//! Rust to modules, with cargo.

pub mod sdk;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use harena_console::ModuleKind;
use harena_module_build::TARGET;
use serde_json::Value;
use toml_edit::DocumentMut;

use crate::project::{Module, Project, Report};
use crate::{KINDS, file_stem, files};

/// Names the cargo profile to build with, in place of `dev` and `release`.
const PROFILE_VARIABLE: &str = "HARENA_MOD_PROFILE";

/// Names the folder that modules, but not tests, are built in.
const FOLDER_VARIABLE: &str = "HARENA_MOD_TARGET_DIR";

/// The feature that a crate's binaries need, since they link only as WebAssembly.
const EXPORT: &str = "export";

/// Builds each of the crate's binaries that is named as a module.
pub fn build(project: &Project, release: bool, report: Report) -> Result<Vec<Module>> {
    project.manifest.document.for_each(|entry| match entry.key() {
        "build" => Err(entry.error("is for C; a mod in Rust is built as its Cargo.toml says")),
        _ => Ok(()),
    })?;
    let file = project.root.join("Cargo.toml");
    let text = files::read_text(&file)?;
    let package: DocumentMut = text.parse().with_context(|| format!("cannot read {}", file.display()))?;
    if text.contains(crate::project::PRIVATE) {
        sdk::unpack(&project.root, report)?;
    }
    harena_module_build::require_target(&project.root)?;

    // `cargo run` in Harena's checkout sets both variables, for its examples, whatever mod is meant.
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let is_for_another = variable(PROFILE_VARIABLE).is_some_and(|name| lacks_profile(&package, &name));
    let variable = |name| variable(name).filter(|_| !is_for_another);
    let usual = if release { "release" } else { "dev" };
    let profile = variable(PROFILE_VARIABLE).unwrap_or(usual.into());
    let mut cargo = cargo(&project.root)?;
    cargo.args(["build", "--bins", "--target", TARGET, "--message-format=json-render-diagnostics"]);
    cargo.arg("--profile").arg(&profile);
    if package.get("features").is_some_and(|features| features.get(EXPORT).is_some()) {
        cargo.args(["--features", EXPORT]);
    }
    if let Some(folder) = variable(FOLDER_VARIABLE) {
        cargo.arg("--target-dir").arg(std::path::absolute(folder)?);
    }
    if profile == "release" {
        cargo.arg("--config").arg(without_paths(&project.root));
    }
    let output = cargo.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    if !output.status.success() {
        // Macros are compiled for this machine, and linked by its C compiler.
        ensure!(
            cfg!(windows) || files::on_path("cc").is_some(),
            "Rust needs a C compiler to link with. On Debian or Ubuntu, run:\n\n    sudo apt-get install gcc\n"
        );
        bail!("{} does not compile", project.name());
    }
    modules(&String::from_utf8_lossy(&output.stdout))
}

/// Cargo, to be run in `root`, where it finds the mod's own settings and toolchain.
pub fn cargo(root: &Path) -> Result<Command> {
    let mut cargo = harena_module_build::cargo();
    if let Some(folder) = env::var_os("CARGO_TARGET_DIR").filter(|folder| !folder.is_empty()) {
        cargo.env("CARGO_TARGET_DIR", std::path::absolute(folder)?);
    }
    cargo.current_dir(root);
    Ok(cargo)
}

/// Whether `package` is a workspace of its own, which has no such profile.
fn lacks_profile(package: &DocumentMut, name: &str) -> bool {
    let is_declared = package.get("profile").is_some_and(|profiles| profiles.get(name).is_some());
    package.contains_key("workspace") && !is_declared && !matches!(name, "dev" | "release")
}

/// A setting that keeps this machine's folders out of panics and backtraces, so that any machine builds the
/// same bytes.
fn without_paths(root: &Path) -> OsString {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    // The last that matches wins.
    let folders = [(Some(root.to_owned()), "."), (root.canonicalize().ok(), "."), (cargo_home, "cargo")];
    let flags = folders
        .into_iter()
        .filter_map(|(folder, name)| Some(format!("--remap-path-prefix={}={name}", folder?.display())));
    format!("target.{TARGET}.rustflags={}", toml_edit::Array::from_iter(flags)).into()
}

/// The modules among what cargo says that it has built.
fn modules(messages: &str) -> Result<Vec<Module>> {
    let mut modules: Vec<Module> = Vec::new();
    for message in messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        let name = message["target"]["name"].as_str().unwrap_or_default();
        let (Some(file), Some(kind)) = (message["executable"].as_str(), kind_of(name)) else { continue };
        ensure!(
            modules.iter().all(|other| other.kind != kind),
            "two binaries are named as the {kind} module"
        );
        modules.push(Module { kind, wasm: harena_module_build::wrap(file.as_ref())?, sources: Vec::new() });
    }
    ensure!(!modules.is_empty(), "Cargo.toml has no [[bin]] whose name ends in -game, -cgame or -ui");
    modules.sort_by_key(|module| module.kind);
    Ok(modules)
}

fn kind_of(binary: &str) -> Option<ModuleKind> {
    let end = binary.rsplit(['-', '_']).next()?;
    KINDS.into_iter().find(|&kind| end == kind.to_string() || end == file_stem(kind))
}
