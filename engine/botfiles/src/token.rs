//! The words that the precompiler gives, with the numbers by which old modules know them.

use std::fmt;
use std::sync::Arc;

use harena_formats::text;

/// The longest text of a token, in bytes.
pub const MAX_TOKEN: usize = 1023;

/// In the order of their subtypes, which start at 1. A mark comes before any that it starts with.
const PUNCTUATION: [&str; 52] = [
    ">>=", "<<=", "...", "##", "&&", "||", ">=", "<=", "==", "!=", "*=", "/=", "%=", "+=", "-=", "++", "--",
    "&=", "|=", "^=", ">>", "<<", "->", "::", ".*", "*", "/", "%", "+", "-", "=", "&", "|", "^", "~", "!",
    ">", "<", ".", ",", ";", ":", "?", "(", ")", "{", "}", "[", "]", "\\", "#", "$",
];

/// The bits of a number's subtype.
pub(crate) mod notation {
    pub const DECIMAL: u16 = 0x8;
    pub const HEXADECIMAL: u16 = 0x100;
    pub const OCTAL: u16 = 0x200;
    pub const BINARY: u16 = 0x400;
    pub const FLOAT: u16 = 0x800;
    pub const INTEGER: u16 = 0x1000;
    pub const LONG: u16 = 0x2000;
    pub const UNSIGNED: u16 = 0x4000;
}

/// What a token is. The numbers are those that old modules see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Text in double quotes. Neighbours are joined into one.
    String = 1,
    /// Text in single quotes.
    Literal = 2,
    /// A number, which has no sign: that is a token of its own.
    Number = 3,
    /// Letters, digits and underscores.
    Name = 4,
    /// An operator or a bracket of C.
    Punctuation = 5,
}

/// One word of a precompiled file.
#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    text: Arc<str>,
    subtype: u16,
    integer: i64,
    float: f32,
}

impl Token {
    /// Its text. A string has lost its quotes and a number its suffix, but a literal keeps its quotes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As old modules see it: a number's notation, a mark's place in their list, or the length as written.
    pub fn subtype(&self) -> i32 {
        self.subtype.into()
    }

    /// The low 32 bits of a number's whole part. Other tokens give 0.
    pub fn integer(&self) -> i32 {
        self.integer as i32
    }

    /// A number's value, which is finite. Other tokens give 0.
    pub fn float(&self) -> f32 {
        self.float
    }

    /// Whether it is a number written without a point.
    pub fn is_integer(&self) -> bool {
        self.kind == Kind::Number && self.subtype & notation::INTEGER != 0
    }

    /// Whether it is this mark, or this name in any letter case.
    pub fn is(&self, word: &str) -> bool {
        matches!(self.kind, Kind::Name | Kind::Punctuation) && self.text.eq_ignore_ascii_case(word)
    }

    /// A name, a string without its quotes, or a literal with them.
    pub(crate) fn word(kind: Kind, text: &str) -> Result<Self, String> {
        let length = checked_length(text)?;
        let subtype = if kind == Kind::String { length + 2 } else { length };
        Ok(Self { kind, text: text.into(), subtype, integer: 0, float: 0.0 })
    }

    pub(crate) fn number(text: &str, notation: u16, integer: i64, float: f32) -> Result<Self, String> {
        checked_length(text)?;
        if !float.is_finite() {
            return Err(format!("the number {text} is out of range"));
        }
        Ok(Self { kind: Kind::Number, text: text.into(), subtype: notation, integer, float })
    }

    /// The longest mark that `bytes` start with.
    pub(crate) fn punctuation(bytes: &[u8]) -> Option<Self> {
        let first = bytes.first()?;
        let fits = |mark: &[u8]| mark[0] == *first && bytes.starts_with(mark);
        let (subtype, &mark) = (1..).zip(&PUNCTUATION).find(|(_, mark)| fits(mark.as_bytes()))?;
        Some(Self { kind: Kind::Punctuation, text: mark.into(), subtype, integer: 0, float: 0.0 })
    }

    /// This and `next` as one token, if they are of kinds that join.
    pub(crate) fn join(&self, next: &Self) -> Result<Self, String> {
        match (self.kind, next.kind) {
            (Kind::String, Kind::String) => Self::word(Kind::String, &[self.text(), next.text()].concat()),
            (Kind::Literal, Kind::Literal) => {
                Self::word(Kind::Literal, &[&self.text[..self.text.len() - 1], &next.text[1..]].concat())
            }
            // Old modules see the length of the first part.
            (Kind::Name, Kind::Name | Kind::Number) => {
                Self::word(Kind::Name, &[self.text(), next.text()].concat())
                    .map(|name| Self { subtype: self.subtype, ..name })
            }
            _ => Err(format!("{self} cannot be joined with {next}")),
        }
    }

    pub(crate) fn shared_text(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }

    /// All the bits of a number's whole part.
    pub(crate) fn long(&self) -> i64 {
        self.integer
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }
}

/// As a message quotes it.
impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.replace(|c: char| c.is_ascii_control(), " ");
        if self.kind == Kind::String { write!(f, "\"{text}\"") } else { f.write_str(&text) }
    }
}

fn checked_length(text: &str) -> Result<u16, String> {
    match text::len(text) {
        length @ ..=MAX_TOKEN => Ok(length as u16),
        _ => Err(format!("a word or a string is over {MAX_TOKEN} bytes long")),
    }
}
