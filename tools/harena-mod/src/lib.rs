//! Makes, builds, runs, tests and packs mods: the work behind the `harena-mod` command.
//!
//! `create` starts a mod from a [`Template`], and a `Project` is the source of one: in Rust, in C, or in
//! Quake III's C. The program carries the SDKs, so it needs no checkout. A `Checker` says whether the engine
//! would load a mod and what it asks for. Only [`cli`], and what Harena's own tests need, is exported.

mod c;
mod carried;
mod check;
pub mod cli;
mod contents;
mod files;
mod manifest;
mod new;
mod play;
mod project;
mod replay;
mod rust;
mod scenario;
mod shell;
mod syscalls;
mod translate;
mod tree;
mod watch;

use std::path::Path;

use anyhow::Result;
use harena_common::module_stem as file_stem;
use harena_console::ModuleKind;

pub use manifest::Language;
pub use new::Template;
use project::{BuildOptions, Project};
pub use project::{Built, Progress};

const KINDS: [ModuleKind; 3] = ModuleKind::ALL;

/// Builds the mod in `source` into the mod folder `out`. To see no progress, pass `&|_| {}`.
pub fn build(source: &Path, out: &Path, report: &(dyn Fn(Progress) + Sync)) -> Result<Vec<Built>> {
    let options = BuildOptions { out: Some(out.to_owned()), ..BuildOptions::default() };
    Ok(Project::open(source)?.build(&options, report)?.modules)
}
