//! Objects to one core module.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use harena_console::ModuleKind;

use super::linked::ENTRY;
use super::split;
use crate::c::compile::{Compiler, Object};
use crate::files;

/// Four times what a native module had on Windows. Pages that are never touched cost nothing.
const STACK_BYTES: usize = 4 << 20;

/// What came of linking.
pub enum Outcome {
    Linked {
        wasm: Vec<u8>,
        /// The sources of those spares that were needed.
        spares_used: Vec<String>,
    },
    /// Something is used but not defined. This holds the linker's words.
    Undefined(String),
}

impl Outcome {
    pub fn into_module(self) -> Result<Vec<u8>> {
        match self {
            Self::Linked { wasm, .. } => Ok(wasm),
            Self::Undefined(errors) => bail!("it uses what no source file defines:\n{errors}"),
        }
    }
}

/// Links all of `objects`, and those `spares` that they need.
pub fn link(compiler: &Compiler, kind: ModuleKind, objects: &[Object], spares: &[Object]) -> Result<Outcome> {
    // Once the linker has named the functions that are called wrongly, it runs again with their calls set
    // apart, and with them exported, since it would drop one that is never called rightly.
    let mut mismatched = BTreeSet::new();
    loop {
        let count = mismatched.len();
        let outcome = link_once(compiler, kind, objects, spares, &mut mismatched)?;
        if mismatched.len() == count || matches!(outcome, Outcome::Undefined(_)) {
            return Ok(outcome);
        }
    }
}

/// Adds to `mismatched` the functions that the linker warns of.
fn link_once(
    compiler: &Compiler,
    kind: ModuleKind,
    objects: &[Object],
    spares: &[Object],
    mismatched: &mut BTreeSet<String>,
) -> Result<Outcome> {
    let folder = compiler.folder(kind);
    let inputs = objects.iter().chain(spares).enumerate().map(|(tag, object)| {
        if mismatched.is_empty() {
            return Ok(format!("./{}", object.name));
        }
        let (whole, input) = (files::read(&folder.join(&object.name))?, format!("split/{}", object.name));
        files::write(&folder.join(&input), &split::separate_calls(&whole, mismatched, tag)?)?;
        Ok(input)
    });
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let (always, if_needed) = inputs.split_at(objects.len());

    let mut clang = compiler.command();
    clang.current_dir(&folder).args(["-nostartfiles", "-o", "linked.wasm", "-Wl,--no-entry,--trace"]);
    // With the stack lowest, an overflow traps, and a null pointer reads zeros as it does in bytecode.
    clang.arg(format!("-Wl,--stack-first,-z,stack-size={STACK_BYTES},--export={ENTRY}"));
    clang.args(mismatched.iter().map(|name| format!("-Wl,--export-if-defined={name}")));
    clang.args(always).arg("-Wl,--start-lib").args(if_needed).arg("-Wl,--end-lib");

    let output = clang.output().context("cannot run clang")?;
    let said = String::from_utf8_lossy(&output.stderr);
    let warnings = said.lines().filter_map(|line| line.split_once("function signature mismatch: "));
    mismatched.extend(warnings.map(|(_, name)| name.trim().to_owned()));
    if !output.status.success() {
        let errors = errors(&said);
        ensure!(errors.contains("undefined symbol"), "it does not link:\n{errors}");
        return Ok(Outcome::Undefined(errors));
    }
    let loaded = String::from_utf8_lossy(&output.stdout);
    let used = spares.iter().filter(|spare| loaded.contains(&spare.name));
    let spares_used = used.map(|spare| spare.source.clone()).collect();
    Ok(Outcome::Linked { wasm: files::read(&folder.join("linked.wasm"))?, spares_used })
}

/// The linker's errors, without its warnings or its repeats.
fn errors(said: &str) -> String {
    let mut errors: Vec<&str> = said.split("wasm-ld: ").filter(|part| !part.starts_with("warning")).collect();
    errors.dedup();
    errors.concat().trim_end().to_owned()
}
