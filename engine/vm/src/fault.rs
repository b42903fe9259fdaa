//! Why a module did not load, or stopped.

use harena_formats::text;
use harena_vfs::VfsError;
use wasmtime::{FrameInfo, WasmBacktrace};

use crate::Source;
use crate::lines::{Lines, Symbol};

/// A module's own message can be as long as its memory.
const MAX_CAUSE_BYTES: usize = 1000;

/// Lines of a backtrace, counting inlined calls.
const MAX_FRAMES: usize = 64;

/// Why a module did not load.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// Its file could not be read.
    #[error(transparent)]
    Unreadable(VfsError),
    /// No module can run on this machine.
    #[error("WebAssembly cannot run here: {0}")]
    Unsupported(String),
    /// It is not a module that this engine can run.
    #[error("{module} cannot be loaded: {cause}")]
    Refused {
        /// The file and its place.
        module: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl LoadError {
    /// `source` is not a module that this engine can run.
    pub fn refused(source: &Source, cause: impl std::fmt::Display) -> Self {
        Self::Refused { module: source.name(), cause: shorten(format!("{cause:#}")) }
    }
}

/// Why a running module stopped. The module must not be called again.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{module} stopped: {cause}")]
pub struct Fault {
    /// The file and its place.
    pub module: String,
    /// What went wrong.
    pub cause: String,
    /// The module's functions, innermost first, with file and line where it has them.
    pub backtrace: Vec<String>,
    /// How the operator could raise the limit that it passed, if it did.
    pub remedy: Option<String>,
}

impl Fault {
    /// Files and lines come from the debug information of `annotated`.
    pub(crate) fn new(module: &str, annotated: Option<&Source>, error: &wasmtime::Error) -> Self {
        let lines = annotated.and_then(|source| Lines::of(source.bytes()));
        let frames = error.downcast_ref::<WasmBacktrace>().map(WasmBacktrace::frames).unwrap_or_default();
        // Wasmtime adds the backtrace as the outermost context.
        let causes: Vec<String> =
            error.chain().skip(usize::from(!frames.is_empty())).map(ToString::to_string).collect();
        Self {
            module: module.to_owned(),
            cause: shorten(causes.join(": ")),
            backtrace: frames
                .iter()
                .flat_map(|frame| describe(frame, lines.as_ref()))
                .filter(|line| !is_plumbing(line))
                .map(shorten)
                .take(MAX_FRAMES)
                .collect(),
            remedy: None,
        }
    }

    /// The backtrace and the remedy as indented lines, for the console.
    pub fn backtrace_text(&self) -> String {
        let remedy = self.remedy.iter().map(|remedy| format!("    {remedy}\n"));
        self.backtrace.iter().map(|line| format!("    in {line}\n")).chain(remedy).collect()
    }
}

/// A line for each function of a frame; there are several where calls were inlined.
fn describe(frame: &FrameInfo, lines: Option<&Lines<'_>>) -> Vec<String> {
    let symbols =
        lines.zip(frame.module_offset()).map(|(lines, offset)| lines.at(offset)).unwrap_or_default();
    if symbols.is_empty() {
        return vec![own_name(frame)];
    }
    let line = |Symbol { name, place }| {
        let name = name.map_or_else(|| own_name(frame), |name| demangle(&name));
        match place {
            Some((file, line)) => format!("{name} at {file}:{line}"),
            None => name,
        }
    };
    symbols.into_iter().map(line).collect()
}

/// The name of a frame's function, for a profile.
pub(crate) fn function(frame: &FrameInfo) -> Option<String> {
    Some(own_name(frame)).filter(|name| !is_plumbing(name)).map(shorten)
}

fn own_name(frame: &FrameInfo) -> String {
    frame.func_name().map_or_else(|| format!("function {}", frame.func_index()), demangle)
}

fn demangle(name: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(name))
}

/// Rust's own library and the generated shims say nothing of what the module did wrong.
fn is_plumbing(line: &str) -> bool {
    line.contains(" at /rustc/") || line.starts_with("indirect-") || line.starts_with("__rustc::")
}

fn shorten(message: String) -> String {
    text::narrow(text::truncate(&message, MAX_CAUSE_BYTES).replace('\n', " "))
}
