//! A precompiled file, and what a parser needs to read it.

use std::fmt::Display;

use harena_formats::FormatError;

use crate::{Kind, Token};

/// A line of one of the files that went into a [`Source`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    pub file: u32,
    pub line: u32,
}

/// The tokens of a file and of all that it includes, up to its end or its first fault.
#[derive(Debug, Clone)]
pub struct Source {
    files: Vec<String>,
    tokens: Vec<(Token, Place)>,
    fault: Option<FormatError>,
    /// How many tokens have been read.
    position: usize,
}

impl Source {
    /// `files` starts with the one that was asked for.
    pub(crate) fn new(
        files: Vec<String>,
        mut tokens: Vec<(Token, Place)>,
        fault: Option<FormatError>,
    ) -> Self {
        tokens.shrink_to_fit();
        Self { files, tokens, fault, position: 0 }
    }

    /// The next token. A fault is given once, and is followed by the end.
    pub fn read(&mut self) -> Result<Option<Token>, FormatError> {
        match self.take_if(|_| true) {
            None => self.fault.take().map_or(Ok(None), Err),
            token => Ok(token),
        }
    }

    /// The next token, which stays unread.
    pub fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.position).map(|(token, _)| token)
    }

    /// Whether there is another token. Fails if a fault comes next.
    pub fn more(&self) -> Result<bool, FormatError> {
        match (self.peek(), &self.fault) {
            (None, Some(fault)) => Err(fault.clone()),
            (next, _) => Ok(next.is_some()),
        }
    }

    /// The file and line of the last token that was read.
    pub fn place(&self) -> (&str, u32) {
        self.place_of(self.position.checked_sub(1))
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let tokens = self.tokens.iter().map(|(token, place)| token.bytes() + size_of_val(place));
        tokens.chain(self.files.iter().map(String::len)).sum()
    }

    /// An error at the last token that was read.
    pub fn error(&self, cause: impl Display) -> FormatError {
        let (file, line) = self.place();
        error_at(file, line, cause)
    }

    /// An error for when the next token is not what is `wanted`.
    pub fn unexpected(&self, wanted: &str) -> FormatError {
        match (self.peek(), &self.fault) {
            (Some(found), _) => {
                let (file, line) = self.place_of(Some(self.position));
                error_at(file, line, format_args!("expected {wanted}, found {found}"))
            }
            (None, Some(fault)) => fault.clone(),
            (None, None) => self.error(format_args!("expected {wanted}, found the end of the file")),
        }
    }

    /// The next token, which must be there.
    pub fn token(&mut self) -> Result<Token, FormatError> {
        self.take("more", |_| true)
    }

    /// Reads the next token if it [is](Token::is) `word`.
    pub fn accept(&mut self, word: &str) -> bool {
        self.take_if(|token| token.is(word)).is_some()
    }

    /// Reads `word`, which must come next.
    pub fn expect(&mut self, word: &str) -> Result<(), FormatError> {
        self.take(word, |token| token.is(word)).map(drop)
    }

    /// Reads a name.
    pub fn name(&mut self) -> Result<String, FormatError> {
        Ok(self.take("a name", |token| token.kind == Kind::Name)?.text().to_owned())
    }

    /// Reads a string.
    pub fn string(&mut self) -> Result<String, FormatError> {
        Ok(self.take("a string", |token| token.kind == Kind::String)?.text().to_owned())
    }

    /// Reads a whole number and any minus sign. It wraps at 32 bits, so that masks can be written.
    pub fn integer(&mut self) -> Result<i32, FormatError> {
        let sign = if self.accept("-") { -1 } else { 1 };
        Ok(self.take("a whole number", Token::is_integer)?.integer().wrapping_mul(sign))
    }

    /// Reads a number and any minus sign. It is finite.
    pub fn float(&mut self) -> Result<f32, FormatError> {
        let sign = if self.accept("-") { -1.0 } else { 1.0 };
        Ok(self.take("a number", |token| token.kind == Kind::Number)?.float() * sign)
    }

    /// Reads to the end of the block whose `{` has been read.
    pub fn skip_block(&mut self) -> Result<(), FormatError> {
        let mut depth = 1;
        while depth > 0 {
            let token = self.take("}", |_| true)?;
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
        }
        Ok(())
    }

    /// Reads the next token if it `fits`.
    pub(crate) fn take_if(&mut self, fits: impl FnOnce(&Token) -> bool) -> Option<Token> {
        let token = self.peek().filter(|token| fits(token))?.clone();
        self.position += 1;
        Some(token)
    }

    fn take(&mut self, wanted: &str, fits: impl FnOnce(&Token) -> bool) -> Result<Token, FormatError> {
        self.take_if(fits).ok_or_else(|| self.unexpected(wanted))
    }

    fn place_of(&self, index: Option<usize>) -> (&str, u32) {
        let place = index.map_or(Place { file: 0, line: 1 }, |index| self.tokens[index].1);
        (&self.files[place.file as usize], place.line)
    }
}

pub(crate) fn error_at(file: &str, line: u32, cause: impl Display) -> FormatError {
    FormatError::new(file, format!("line {line}: {cause}"))
}
