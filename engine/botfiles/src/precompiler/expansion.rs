//! Replacing macros and expressions with what they stand for.

use std::sync::Arc;

use super::expression::{Number, evaluate};
use super::{MAX_PENDING, Precompiler};
use crate::token::notation;
use crate::{Kind, Token};

/// How deep macros may use each other.
const MAX_DEPTH: u32 = 128;

/// Defined unless a file or a module says otherwise.
const BUILTINS: [&str; 4] = ["__LINE__", "__FILE__", "__DATE__", "__TIME__"];

impl Precompiler<'_, '_> {
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name) || BUILTINS.contains(&name)
    }

    /// Gives `token` back, unless it is a macro: then what that stands for is read next.
    pub(super) fn expand(&mut self, token: Token, depth: u32) -> Result<Option<Token>, String> {
        if token.kind != Kind::Name {
            return Ok(Some(token));
        }
        let Some(definition) = self.macros.get(token.text()).map(Arc::clone) else {
            return self.builtin(token).map(Some);
        };
        let arguments = match definition.parameters {
            None => Vec::new(),
            Some(count) if self.accept_bracket()? => self.arguments(&token, count)?,
            Some(_) => return Ok(Some(token)),
        };
        if depth == MAX_DEPTH {
            return Err(format!("{token} is defined in terms of itself, or over {MAX_DEPTH} macros deep"));
        }
        let tokens = definition.fill(&arguments, &mut self.budget)?;
        // Old modules stop reading here too, unless they were looking for a string to join.
        if tokens.is_empty() && self.output.last().is_none_or(|(last, _)| last.kind != Kind::String) {
            return Err(format!("{token} is defined as nothing"));
        }
        if self.pending.len() + tokens.len() > MAX_PENDING {
            return Err(format!("{token} comes to over {MAX_PENDING} words"));
        }
        self.pending.extend(tokens.into_iter().rev().map(|token| (token, depth + 1)));
        Ok(None)
    }

    /// `$evalint(...)` or `$evalfloat(...)`, after its `$`.
    pub(super) fn dollar_directive(&mut self) -> Result<(), String> {
        let name =
            self.take()?.map(|(name, _)| name).filter(|name| name.is("evalint") || name.is("evalfloat"));
        let name = name.ok_or("$ must be followed by evalint or evalfloat")?;
        if !self.accept_bracket()? {
            return Err(format!("${name} must be followed by ("));
        }
        let (mut terms, mut open) = (Vec::new(), 1);
        loop {
            let term = self.term()?.ok_or_else(|| format!("${name} has no closing )"))?;
            open += i32::from(term.is("(")) - i32::from(term.is(")"));
            if open == 0 {
                return if name.is("evalint") {
                    self.emit_value::<i64>(&terms)
                } else {
                    self.emit_value::<f32>(&terms)
                };
            }
            terms.push(term);
        }
    }

    /// The rest of the line, ready to be worked out.
    pub(super) fn terms_of_line(&mut self) -> Result<Vec<Token>, String> {
        self.is_in_directive = true;
        let terms = std::iter::from_fn(|| self.term().transpose()).collect();
        self.is_in_directive = false;
        terms
    }

    pub(super) fn emit_value<N: Number>(&mut self, terms: &[Token]) -> Result<(), String> {
        let value: N = evaluate(terms)?;
        let sign = Token::punctuation(b"-").filter(|_| value < N::from(false));
        sign.into_iter().chain([value.magnitude()?]).try_for_each(|token| self.emit(token))
    }

    /// The next token of an expression, with macros expanded and `defined` answered.
    fn term(&mut self) -> Result<Option<Token>, String> {
        while let Some((token, depth)) = self.take()? {
            if token.is("defined") {
                return self.defined().map(Some);
            } else if let Some(token) = self.expand(token, depth)? {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    fn defined(&mut self) -> Result<Token, String> {
        let is_bracketed = self.accept_bracket()?;
        let (name, _) =
            self.take()?.filter(|(name, _)| name.kind == Kind::Name).ok_or("defined needs a name")?;
        if is_bracketed && !self.take()?.is_some_and(|(mark, _)| mark.is(")")) {
            return Err("defined has no closing )".to_owned());
        }
        i64::from(self.is_defined(name.text())).magnitude()
    }

    /// No clock is read, so that a file always gives the same tokens.
    fn builtin(&self, name: Token) -> Result<Token, String> {
        let line = self.input.lexer.line();
        match name.text() {
            "__LINE__" => Token::number(
                &line.to_string(),
                notation::DECIMAL | notation::INTEGER,
                line.into(),
                line as f32,
            ),
            "__FILE__" => Token::word(Kind::String, &self.files[self.input.file]),
            "__DATE__" => Token::word(Kind::String, "Jan  1 1970"),
            "__TIME__" => Token::word(Kind::String, "00:00:00"),
            _ => Ok(name),
        }
    }

    /// Reads a `(` if one comes next.
    fn accept_bracket(&mut self) -> Result<bool, String> {
        let is_next = match self.pending.last() {
            Some((token, _)) => token.is("("),
            None => self.input.lexer.peek() == Some(b'('),
        };
        Ok(is_next && self.take()?.is_some())
    }

    /// The arguments of a call, after its `(`.
    fn arguments(&mut self, name: &Token, count: usize) -> Result<Vec<Vec<Token>>, String> {
        let (mut arguments, mut argument, mut open) = (Vec::new(), Vec::new(), 1);
        while open > 0 {
            let (token, _) = self.take()?.ok_or_else(|| format!("{name} has no closing )"))?;
            open += i32::from(token.is("(")) - i32::from(token.is(")"));
            if open > 1 || (open == 1 && !token.is(",")) {
                argument.push(token);
            } else if arguments.len() < count {
                arguments.push(std::mem::take(&mut argument));
            } else if count > 0 || open > 0 || !argument.is_empty() {
                return Err(format!("{name} has too many arguments: it takes {count}"));
            }
        }
        if arguments.len() < count {
            self.warn(&format!("{name} has too few arguments: it takes {count}"));
        }
        Ok(arguments)
    }
}
