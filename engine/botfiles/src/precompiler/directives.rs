//! The lines that start with `#`.

use std::sync::Arc;

use super::expression::{Number, evaluate};
use super::macros::{Macro, read_name};
use super::{Input, Precompiler, full_path};
use crate::{Kind, Token};

/// How deep files may include each other, and how many may go into one source.
const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_FILES: usize = 256;

const MAX_CONDITIONS: usize = 128;

/// What a byte of an included file costs of the budget, so that they come to 12 MiB at most.
const BYTE_COST: usize = 4;

/// An `#if` that has not ended.
pub struct Condition {
    pub line: u32,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    /// No branch has been taken yet.
    Sought,
    Taken,
    /// An earlier one was taken, or the whole `#if` is skipped.
    Past,
}

impl Condition {
    pub fn is_active(&self) -> bool {
        self.branch == Branch::Taken
    }
}

impl Precompiler<'_, '_> {
    /// Carries out a directive, after its `#`.
    pub(super) fn directive(&mut self) -> Result<(), String> {
        let is_skipping = self.input.is_skipping();
        let name = match self.input.lexer.read_on_line() {
            Ok(Some(name)) if name.kind == Kind::Name => name.text().to_ascii_lowercase(),
            _ if is_skipping => return Ok(()),
            _ => return Err("# must be followed by a directive".to_owned()),
        };
        match name.as_str() {
            "if" | "ifdef" | "ifndef" => self.open_condition(&name)?,
            "elif" | "else" => self.next_branch(&name)?,
            "endif" => _ = self.input.conditions.pop().ok_or("#endif has no #if")?,
            _ if is_skipping => self.input.lexer.skip_line(),
            "include" => self.include()?,
            "define" => self.define()?,
            "undef" => drop(self.macros.remove(read_name(&mut self.input.lexer, "#undef")?.text())),
            "eval" => self.terms_of_line().and_then(|terms| self.emit_value::<i64>(&terms))?,
            "evalfloat" => self.terms_of_line().and_then(|terms| self.emit_value::<f32>(&terms))?,
            "error" => {
                let words = std::iter::from_fn(|| self.input.lexer.read_on_line().ok()?);
                return Err(
                    words.fold("#error".to_owned(), |message, word| message + " " + &word.to_string())
                );
            }
            "line" | "pragma" => {
                self.warn(&format!("#{name} is ignored"));
                self.input.lexer.skip_line();
            }
            _ => return Err(format!("unknown directive #{name}")),
        }
        Ok(())
    }

    fn define(&mut self) -> Result<(), String> {
        let (name, mut definition) = Macro::read(&mut self.input.lexer, &mut self.budget)?;
        if definition.remove(&name) {
            self.warn(&format!("{name} is left out of its own definition"));
        }
        if self.macros.get(&name).is_some_and(|old| **old != definition) {
            self.warn(&format!("{name} is defined again, differently"));
        }
        self.macros.insert(name, Arc::new(definition));
        Ok(())
    }

    fn include(&mut self) -> Result<(), String> {
        let path = full_path(self.folder, &self.included_name()?);
        if self
            .outer
            .iter()
            .chain([&self.input])
            .any(|open| self.files[open.file].eq_ignore_ascii_case(&path))
        {
            self.warn(&format!("{path} is not included inside itself"));
            return self.budget.spend(path.len() * self.outer.len());
        } else if self.outer.len() == MAX_INCLUDE_DEPTH {
            return Err(format!("files include each other over {MAX_INCLUDE_DEPTH} deep"));
        } else if self.files.len() == MAX_FILES {
            return Err(format!("over {MAX_FILES} files are included"));
        }
        let bytes = self.loader.read(&path).map_err(|error| format!("cannot include {error}"))?;
        self.budget.spend(bytes.len() * BYTE_COST)?;
        self.outer.push(std::mem::replace(&mut self.input, Input::new(&bytes, self.files.len())));
        self.files.push(path);
        Ok(())
    }

    fn included_name(&mut self) -> Result<String, String> {
        let name = self.input.lexer.read_path().filter(|name| !name.is_empty());
        let name = name.ok_or("#include needs a file's name, in quotes or between < and >")?;
        Ok(Token::word(Kind::String, &name)?.text().to_owned())
    }

    fn open_condition(&mut self, directive: &str) -> Result<(), String> {
        if self.input.conditions.len() == MAX_CONDITIONS {
            return Err(format!("#if is nested over {MAX_CONDITIONS} deep"));
        }
        let line = self.input.lexer.line();
        let branch = if self.input.is_skipping() { Branch::Past } else { self.test(directive)? };
        self.input.conditions.push(Condition { line, branch, has_else: false });
        Ok(())
    }

    fn next_branch(&mut self, directive: &str) -> Result<(), String> {
        let condition = self.input.conditions.pop().ok_or_else(|| format!("#{directive} has no #if"))?;
        if condition.has_else {
            return Err(format!("#{directive} comes after #else"));
        }
        let branch = if condition.branch == Branch::Sought { self.test(directive)? } else { Branch::Past };
        self.input.conditions.push(Condition { branch, has_else: directive == "else", ..condition });
        Ok(())
    }

    /// Whether the branch that `directive` starts is taken.
    fn test(&mut self, directive: &str) -> Result<Branch, String> {
        let holds = match directive {
            "else" => true,
            "ifdef" | "ifndef" => {
                let name = read_name(&mut self.input.lexer, &format!("#{directive}"))?;
                self.is_defined(name.text()) == (directive == "ifdef")
            }
            _ => {
                let (mut terms, zero) = (self.terms_of_line()?, 0i64.magnitude()?);
                // As in C, a name that is no macro counts as 0.
                terms.iter_mut().filter(|term| term.kind == Kind::Name).for_each(|name| *name = zero.clone());
                evaluate::<i64>(&terms)?.is_true()
            }
        };
        Ok(if holds { Branch::Taken } else { Branch::Sought })
    }
}
