//! QVM bytecode in, WebAssembly out.
//!
//! Translation is a pure function: the same bytes always give the same module. This crate must never
//! know a runtime or a file system, nor whether it is translating a game, a cgame or a ui.
//!
//! # The module
//!
//! | Item | Meaning |
//! |---|---|
//! | import `env.syscall` | `(number, address of the first argument word) -> i32` |
//! | export `vmMain` | 13 `i32` in, one out. It may be called again from inside a syscall |
//! | export `memory` | The QVM's image at address 0, then spare bytes. It cannot grow |
//! | export `fault` | An `i32` that says why the module ran `unreachable`: see [`describe_fault`] |
//!
//! Division by zero, `INT_MIN / -1` and running out of native stack are WebAssembly's own traps, and
//! leave `fault` at zero. An instance that has trapped must not be called again. The module needs
//! WebAssembly 2.0 and tail calls.
//!
//! The host does not hear of a direct call of `sqrt`, nor of a `memset` or `memcpy` whose length is a small
//! constant and whose range is sound. The module does those itself.
//!
//! # Passes
//!
//! | Pass | Gives |
//! |---|---|
//! | `file` | The segments, and the layout of memory |
//! | `decode` | Instructions |
//! | `validate` | Functions whose branches, calls and operand stacks are sound. No later pass can fail |
//! | `lift` | For each function, a graph of blocks that hold expression trees: the form to optimise |
//! | `promote` | The same, with the locals that no pointer can reach read from variables |
//! | `structure` | The blocks in order, nested in loops with one entry each |
//! | `emit` | WebAssembly |

mod decode;
mod emit;
mod error;
mod fault;
mod file;
mod ir;
mod lift;
mod limits;
mod promote;
mod structure;
mod symbols;
#[cfg(test)]
mod tests;
mod validate;

pub use error::{Flaw, QvmError};
pub use fault::{FAULT_GLOBAL, describe_fault};

use file::QvmFile;
use symbols::Symbols;
use validate::Program;

/// The vital figures of a valid QVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The header's version: 1, or 2 if it lists its jump targets.
    pub version: u32,
    /// How many instructions it has.
    pub instructions: usize,
    /// How many functions it has.
    pub functions: usize,
    /// Bytes of data, literals, zeroed data and stack: a power of two, at which addresses wrap.
    pub image_size: u32,
}

/// Whether `bytes` start as a QVM of either version does. They may still be invalid.
pub fn is_qvm(bytes: &[u8]) -> bool {
    file::version(bytes).is_some()
}

/// Validates a QVM without translating it. It fails exactly when [`translate`] would.
pub fn inspect(qvm: &[u8]) -> Result<Summary, QvmError> {
    let file = QvmFile::parse(qvm)?;
    let program = Program::validate(decode::decode(&file)?)?;
    Ok(Summary {
        version: file.version,
        instructions: file.instruction_count,
        functions: program.functions().len(),
        image_size: file.layout.size,
    })
}

/// Translates a QVM to a core WebAssembly module.
///
/// `symbols` is the text of the `.map` file that the assembler wrote, which names the functions in
/// backtraces. Lines of it that make no sense are ignored.
pub fn translate(qvm: &[u8], symbols: Option<&str>) -> Result<Vec<u8>, QvmError> {
    let file = QvmFile::parse(qvm)?;
    let program = Program::validate(decode::decode(&file)?)?;
    let jump_targets = file.jump_targets();
    let bodies = program.functions().iter().map(|function| {
        let mut body = lift::lift(&program, function, &jump_targets);
        promote::promote(&mut body, program.ops(function));
        let order = structure::arrange(&mut body);
        emit::function(&body, &order, file.layout)
    });
    Ok(emit::module(&file, &program, &Symbols::parse(symbols.unwrap_or_default(), &program), bodies))
}
