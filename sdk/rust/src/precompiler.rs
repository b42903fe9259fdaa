//! Reads text files in the C-like syntax of bots' files and Team Arena's menus.
//!
//! ```no_run
//! use harena_sdk::precompiler::{self, ScriptError, Word};
//!
//! /// The numbers in a file, which may use comments, `#include`, `#define` and `#if`.
//! fn numbers(path: &str) -> Result<Vec<u32>, ScriptError> {
//!     let script = precompiler::read("", path, &["LIVES 3"])?;
//!     let numbers = script.tokens.iter().map(|token| match token.word {
//!         Word::Integer(number) => Ok(number),
//!         _ => Err(script.error_at(token, "expected a whole number")),
//!     });
//!     numbers.collect()
//! }
//! ```

use std::fmt;

use crate::bindings::precompiler;
pub use crate::bindings::precompiler::{Script, Token, Word};

/// Why a file cannot be used. It shows as `file:line: cause`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptError {
    /// The file at fault, which may be an included one.
    pub file: String,
    /// The line, from 1, unless the fault is with the whole file.
    pub line: Option<u32>,
    /// What is wrong.
    pub cause: String,
}

/// Reads the file `path`. That and every `#include` are relative to `folder`, which may be empty. Each of up to 256
/// `defines` is what would follow `#define`, such as `MISSIONPACK` or `LIVES 3`.
pub fn read(folder: &str, path: &str, defines: &[&str]) -> Result<Script, ScriptError> {
    let defines: Vec<String> = defines.iter().map(|&define| define.to_owned()).collect();
    Ok(precompiler::precompile(folder, path, &defines)?)
}

impl Script {
    /// An error at the place of one of its tokens.
    pub fn error_at(&self, token: &Token, cause: impl fmt::Display) -> ScriptError {
        let file = self.files.get(token.file as usize).cloned().unwrap_or_default();
        ScriptError { file, line: Some(token.line), cause: cause.to_string() }
    }
}

impl From<precompiler::ScriptError> for ScriptError {
    fn from(precompiler::ScriptError { file, line, cause }: precompiler::ScriptError) -> Self {
        Self { file, line: (line > 0).then_some(line), cause }
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}: line {line}: {}", self.file, self.cause),
            None => write!(out, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for ScriptError {}
