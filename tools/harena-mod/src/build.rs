//! From a tree of C to a mod folder: choose the sources, compile, link, and mend what old C gets wrong.

mod adapt;
mod commons;
mod compile;
mod discover;
mod link;
mod linked;
mod manifest;
mod split;
mod toolchain;
mod tree;

#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use harena_console::ModuleKind;

use self::compile::Compiler;
use self::discover::Plan;
use self::link::Outcome;
use self::manifest::Manifest;
use self::toolchain::Toolchain;
use self::tree::Tree;
use crate::{KINDS, file_stem, files};

/// The folder in a source tree that the command builds into, unless it is told another.
pub const DEFAULT_OUTPUT: &str = "harena-build";

/// The folder in the output that keeps objects between builds.
const WORK_FOLDER: &str = ".build";

/// Something that happened during a build.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    /// A file was new or had changed, and has been compiled.
    Compiled {
        /// The module that it is for.
        kind: ModuleKind,
        /// Its path in the source tree.
        file: &'a str,
        /// How many of `total` are done.
        done: usize,
        /// How many files of the module need compiling.
        total: usize,
    },
    /// Lines for the mod's author, which do not stop the build.
    Warning(&'a str),
}

/// A finished module.
#[derive(Debug, Clone)]
pub struct Built {
    /// Which of the three it is.
    pub kind: ModuleKind,
    /// Where it was written.
    pub file: PathBuf,
    /// Its size.
    pub bytes: usize,
    /// The files that it was linked from, by their paths in the source tree.
    pub sources: Vec<String>,
}

type Report<'a> = &'a (dyn Fn(Progress) + Sync);

/// Compiles the mod in `source` to `out/vm/NAME.wasm`, for each module that it has.
///
/// Writes only in `out`, and compiles only what has changed since the last build there. Builds into the same
/// folder take turns. To see no progress, pass `&|_| {}`.
pub fn build(source: &Path, out: &Path, report: &(dyn Fn(Progress) + Sync)) -> Result<Vec<Built>> {
    let tree = Tree::read(source)?;
    let manifest = Manifest::read(&tree)?;
    manifest.warnings.iter().for_each(|warning| report(Progress::Warning(warning)));
    let plans = discover::plans(&tree, &manifest)?;
    let toolchain = Toolchain::find()?;

    let work = std::path::absolute(out.join(WORK_FOLDER))?;
    let _turn = take_turn(&work).with_context(|| format!("cannot write in {}", out.display()))?;
    let compiler = Compiler::new(&toolchain, &tree, &work, report)?;
    let module_file = |kind| out.join("vm").join(file_stem(kind)).with_extension("wasm");
    let unplanned = KINDS.into_iter().filter(|kind| plans.iter().all(|plan| plan.kind != *kind));
    // It may have come from somewhere else on purpose, so it stays.
    for file in unplanned.map(module_file).filter(|file| file.exists()) {
        report(Progress::Warning(&format!(
            "warning: {} is not from this build, and will still run",
            file.display()
        )));
    }
    // One from an earlier build must not go on asking.
    let stale =
        files::read(&out.join(manifest::FILE)).and_then(|_| files::read(&source.join(manifest::FILE)));
    if let Some(bytes) = manifest.for_engine.clone().or(stale.ok()) {
        files::write(&out.join(manifest::FILE), &bytes)?;
    }
    let build_one = |plan: &Plan| {
        let (module, sources) = build_module(&compiler, plan, report)
            .with_context(|| format!("cannot build the {} module", plan.kind))?;
        let file = module_file(plan.kind);
        files::write(&file, &module)?;
        Ok(Built { kind: plan.kind, file, bytes: module.len(), sources })
    };
    plans.iter().map(build_one).collect()
}

/// Waits until no other build uses `work`. The turn ends when the file is closed.
fn take_turn(work: &Path) -> Result<File> {
    fs::create_dir_all(work)?;
    let lock = File::create(work.join("lock"))?;
    lock.lock()?;
    Ok(lock)
}

/// The module, and the sources that went into it.
fn build_module(compiler: &Compiler, plan: &Plan, report: Report) -> Result<(Vec<u8>, Vec<String>)> {
    let (mut objects, failures) = compiler.sources(plan, &plan.sources);
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    objects.extend(compiler.support(plan.kind)?);

    let mut sources = plan.sources.clone();
    let mut outcome = link::link(compiler, plan.kind, &objects, &[])?;
    if matches!(outcome, Outcome::Undefined(_)) && !plan.spares.is_empty() {
        let (spares, failures) = compiler.sources(plan, &plan.spares);
        outcome = link::link(compiler, plan.kind, &objects, &spares)?;
        match &mut outcome {
            Outcome::Linked { spares_used, .. } => sources.append(spares_used),
            Outcome::Undefined(errors) => errors.extend(failures.iter().map(|text| format!("\n{text}"))),
        }
    }
    let wasm = outcome.into_module()?;
    let module = linked::Linked::parse(&wasm)?;
    // Older releases give the entry point fewer parameters, which is no mistake.
    for name in module.mismatched_names().into_iter().filter(|&name| name != "vmMain") {
        let warning = format!("warning: {name} is not called as it is defined; the calls have been adapted");
        report(Progress::Warning(&warning));
    }
    Ok((adapt::finish(&module)?, sources))
}
