//! The C-like precompiler, which turns a file and all that it includes into a [`Source`].
//!
//! It runs to the end at once, so that its cost falls in one call and nothing stays open. Errors are plain causes
//! until they reach [`run`], which adds the file and line.

mod directives;
mod expansion;
mod expression;
mod lexer;
mod macros;
#[cfg(test)]
mod tests;

use harena_formats::{FormatError, text};

use self::directives::Condition;
use self::lexer::Lexer;
pub use self::macros::Defines;
use self::macros::Macros;
use crate::source::{Place, error_at};
use crate::{Kind, Loader, Source, Token};

/// How many tokens a source may have, and how many bytes of text in them.
const MAX_TOKENS: usize = 1 << 18;
const MAX_TEXT: usize = 4 << 20;

/// How many tokens macros may have given that are not yet read.
const MAX_PENDING: usize = 1 << 16;

/// Bounds both time and memory: each file and each token costs its size, every time it is handled.
pub struct Budget(usize);

impl Budget {
    fn new() -> Self {
        Self(48 << 20)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.0 =
            self.0.checked_sub(bytes).ok_or("the file, with its macros and includes, is too much work")?;
        Ok(())
    }
}

/// A file that is being read.
struct Input {
    lexer: Lexer,
    /// Its index among the source's files.
    file: usize,
    /// The `#if`s that it has open, outermost first.
    conditions: Vec<Condition>,
}

struct Precompiler<'a, 'b> {
    loader: &'a mut Loader<'b>,
    /// What every path starts from.
    folder: &'a str,
    files: Vec<String>,
    input: Input,
    /// The files that wait for an `#include` to end, outermost first.
    outer: Vec<Input>,
    macros: Macros,
    /// Tokens that come before the input's, last first, each with how many macros deep it arose.
    pending: Vec<(Token, u32)>,
    /// If so, the input ends with its line.
    is_in_directive: bool,
    budget: Budget,
    output: Vec<(Token, Place)>,
    output_text: usize,
}

/// Precompiles `path`, which like its includes starts from `folder`.
pub(crate) fn run(loader: &mut Loader, folder: &str, path: &str) -> Result<Source, FormatError> {
    let path = full_path(folder, path);
    let input = Input::new(&loader.read(&path)?, 0);
    let mut precompiler = Precompiler {
        macros: loader.defines().0.clone(),
        loader,
        folder,
        files: vec![path],
        input,
        outer: Vec::new(),
        pending: Vec::new(),
        is_in_directive: false,
        budget: Budget::new(),
        output: Vec::new(),
        output_text: 0,
    };
    let fault = precompiler.run().err().map(|cause| precompiler.error(&cause));
    Ok(Source::new(precompiler.files, precompiler.output, fault))
}

fn full_path(folder: &str, path: &str) -> String {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    format!("{folder}{}", parts.join("/"))
}

impl Input {
    fn new(bytes: &[u8], file: usize) -> Self {
        Self { lexer: Lexer::new(&text::decode_file(bytes)), file, conditions: Vec::new() }
    }

    fn is_skipping(&self) -> bool {
        self.conditions.last().is_some_and(|condition| !condition.is_active())
    }
}

impl Precompiler<'_, '_> {
    fn run(&mut self) -> Result<(), String> {
        loop {
            if self.input.is_skipping() {
                self.input.lexer.skip_to_directive();
            }
            match self.take()? {
                Some((token, 0)) if token.is("#") => self.directive()?,
                Some(_) if self.input.is_skipping() => {}
                Some((token, _)) if token.is("$") => self.dollar_directive()?,
                Some((token, depth)) => {
                    if let Some(token) = self.expand(token, depth)? {
                        self.emit(token)?;
                    }
                }
                None => {
                    self.warn_of_what_is_open();
                    let Some(outer) = self.outer.pop() else { return Ok(()) };
                    self.input = outer;
                }
            }
        }
    }

    /// The next token of the current file as it stands, and how many macros deep it arose.
    fn take(&mut self) -> Result<Option<(Token, u32)>, String> {
        let next = match self.pending.pop() {
            None if self.is_in_directive => self.input.lexer.read_on_line()?.map(|token| (token, 0)),
            None => self.input.lexer.read()?.map(|token| (token, 0)),
            next => next,
        };
        self.budget.spend(next.as_ref().map_or(0, |(token, _)| token.bytes()))?;
        Ok(next)
    }

    fn emit(&mut self, token: Token) -> Result<(), String> {
        self.output_text += token.text().len();
        if self.output.len() == MAX_TOKENS || self.output_text > MAX_TEXT {
            return Err(format!("the file comes to over {MAX_TOKENS} words or {} MiB", MAX_TEXT >> 20));
        }
        match self.output.last_mut() {
            Some((last, _))
                if last.kind == token.kind && matches!(token.kind, Kind::String | Kind::Literal) =>
            {
                *last = last.join(&token)?;
                self.budget.spend(last.bytes())?;
            }
            _ => self
                .output
                .push((token, Place { file: self.input.file as u32, line: self.input.lexer.line() })),
        }
        Ok(())
    }

    fn warn_of_what_is_open(&mut self) {
        let file = &self.files[self.input.file];
        if let Some(condition) = self.input.conditions.first() {
            self.loader.warn(error_at(file, condition.line, "this #if has no #endif"));
        }
        if let Some(line) = self.input.lexer.open_comment {
            self.loader.warn(error_at(file, line, "this comment has no end"));
        }
    }

    fn error(&self, cause: &str) -> FormatError {
        error_at(&self.files[self.input.file], self.input.lexer.line(), cause)
    }

    fn warn(&mut self, cause: &str) {
        self.loader.warn(self.error(cause));
    }
}
