//! Objects to one core module.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use harena_console::ModuleKind;

use super::compile::{Compiler, Object};
use super::linked::{ENTRY, Linked};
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
    // The linker drops a function whose every call has the wrong signature. Exporting it brings it back,
    // perhaps with wrong calls of its own.
    let mut exports = BTreeSet::from([ENTRY.to_owned()]);
    loop {
        let outcome = link_once(compiler, kind, objects, spares, &exports)?;
        let Outcome::Linked { wasm, .. } = &outcome else { return Ok(outcome) };
        let count = exports.len();
        exports.extend(Linked::parse(wasm)?.mismatched_names().into_iter().map(str::to_owned));
        if exports.len() == count {
            return Ok(outcome);
        }
    }
}

fn link_once(
    compiler: &Compiler,
    kind: ModuleKind,
    objects: &[Object],
    spares: &[Object],
    exports: &BTreeSet<String>,
) -> Result<Outcome> {
    let folder = compiler.folder(kind);
    let path = |object: &Object| format!("./{}", object.name);
    let mut clang = compiler.command();
    clang.current_dir(&folder).args(["-nostartfiles", "-o", "linked.wasm", "-Wl,--no-entry,--trace"]);
    // With the stack lowest, an overflow traps, and a null pointer reads zeros as it does in bytecode.
    clang.arg(format!("-Wl,--stack-first,-z,stack-size={STACK_BYTES}"));
    clang.args(exports.iter().map(|name| format!("-Wl,--export={name}")));
    clang.args(objects.iter().map(path));
    clang.arg("-Wl,--start-lib").args(spares.iter().map(path)).arg("-Wl,--end-lib");

    let output = clang.output().context("cannot run clang")?;
    if !output.status.success() {
        let errors = errors(&String::from_utf8_lossy(&output.stderr));
        ensure!(errors.contains("undefined symbol"), "it does not link:\n{errors}");
        return Ok(Outcome::Undefined(errors));
    }
    let loaded = String::from_utf8_lossy(&output.stdout);
    let used = spares.iter().filter(|spare| loaded.contains(&path(spare)));
    let spares_used = used.map(|spare| spare.source.clone()).collect();
    Ok(Outcome::Linked { wasm: files::read(&folder.join("linked.wasm"))?, spares_used })
}

/// The linker's errors, without its warnings or its repeats.
fn errors(said: &str) -> String {
    let mut errors: Vec<&str> = said.split("wasm-ld: ").filter(|part| !part.starts_with("warning")).collect();
    errors.dedup();
    errors.concat().trim_end().to_owned()
}
