//! From a tree of Quake III's C to modules: choose the sources, compile, link, and mend what old C gets wrong.

mod adapt;
mod commons;
mod discover;
mod link;
mod linked;
mod objects;
mod split;

#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::discover::Plan;
use self::link::Outcome;
use super::compile::Compiler;
use super::settings::Overrides;
use super::toolchain::Toolchain;
use crate::project::{self, Module, Progress, Project, Report};
use crate::tree::Tree;

/// The folder in the output that keeps objects between builds, so that the source tree is only read.
const WORK_FOLDER: &str = ".build";

/// Each module that the tree has, and this build's turn in the mod folder `out`.
pub fn build(project: &Project, out: &Path, report: Report) -> Result<(Vec<Module>, File)> {
    let tree = Tree::read_sources(&project.root, &[], report)?;
    let plans = discover::plans(&tree, &Overrides::read(&project.manifest.document, &tree)?)?;
    let (toolchain, work) = (Toolchain::find()?, std::path::absolute(out.join(WORK_FOLDER))?);
    let turn = project::take_turn(&work)?;
    objects::prepare(&tree, &work)?;

    let compiler = Compiler { toolchain, work, mend: commons::allow_duplicates, report };
    let build_one = |plan: &Plan| {
        build_module(&compiler, &tree, plan).with_context(|| format!("cannot build the {} module", plan.kind))
    };
    Ok((plans.iter().map(build_one).collect::<Result<_>>()?, turn))
}

fn build_module(compiler: &Compiler, tree: &Tree, plan: &Plan) -> Result<Module> {
    let (mut objects, failures) = objects::compile(compiler, tree, plan, &plan.sources);
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    objects.extend(objects::support(compiler, plan.kind)?);

    let mut sources = plan.sources.clone();
    let mut outcome = link::link(compiler, plan.kind, &objects, &[])?;
    if matches!(outcome, Outcome::Undefined(_)) && !plan.spares.is_empty() {
        let (spares, failures) = objects::compile(compiler, tree, plan, &plan.spares);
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
        (compiler.report)(Progress::Message(&warning));
    }
    Ok(Module { kind: plan.kind, wasm: adapt::finish(&module)?, sources })
}
