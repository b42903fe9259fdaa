//! One file's text as tokens, before any directive or macro.

use harena_formats::text;

use crate::token::notation;
use crate::{Kind, Token};

/// Reads tokens from the front of a text. An error is a cause, which lies on [`Lexer::line`].
pub struct Lexer {
    /// Lines end in `\n` alone.
    bytes: Vec<u8>,
    at: usize,
    line_at: u32,
    token_line: u32,
    /// Whether a line has ended since the last token.
    line_ended: bool,
    /// The line of a comment that has swallowed the rest of the text.
    pub open_comment: Option<u32>,
}

impl Lexer {
    pub fn new(text: &str) -> Self {
        let bytes = text::encode(text);
        Self { bytes, at: 0, line_at: 1, token_line: 1, line_ended: false, open_comment: None }
    }

    /// The line of the last token.
    pub fn line(&self) -> u32 {
        self.token_line
    }

    /// Whether `byte` comes next, with not even a space before it.
    pub fn touches(&self, byte: u8) -> bool {
        self.rest().first() == Some(&byte)
    }

    /// The first byte of the next token.
    pub fn peek(&mut self) -> Option<u8> {
        self.skip_blanks();
        self.rest().first().copied()
    }

    /// The next token, unless the line ends first.
    pub fn read_on_line(&mut self) -> Result<Option<Token>, String> {
        self.skip_blanks();
        if self.line_ended { Ok(None) } else { self.read() }
    }

    pub fn read(&mut self) -> Result<Option<Token>, String> {
        self.skip_blanks();
        if self.rest().is_empty() {
            return Ok(None);
        }
        (self.token_line, self.line_ended) = (self.line_at, false);
        let token = match self.rest() {
            [b'"', ..] => self.quoted(b'"').and_then(|text| Token::word(Kind::String, &text)),
            [b'\'', ..] => {
                self.quoted(b'\'').and_then(|text| Token::word(Kind::Literal, &format!("'{text}'")))
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Token::word(
                Kind::Name,
                &text::decode(self.take_while(|c| c.is_ascii_alphanumeric() || c == b'_')),
            ),
            rest => {
                let mark =
                    Token::punctuation(rest).ok_or_else(|| format!("stray {}", char::from(rest[0])))?;
                self.at += mark.text().len();
                Ok(mark)
            }
        };
        token.map(Some)
    }

    /// The name after `#include`, in which a backslash is only a backslash.
    pub fn read_path(&mut self) -> Option<String> {
        let end = match self.peek().filter(|_| !self.line_ended)? {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        self.at += 1;
        let path = text::decode(self.take_while(|byte| byte != end && byte >= b' '));
        self.touches(end).then(|| self.at += 1)?;
        Some(path)
    }

    /// Drops the rest of the line, which need not be made of tokens.
    pub fn skip_line(&mut self) {
        while self.peek().is_some() && !self.line_ended {
            self.skip_word();
        }
    }

    /// The same, for all before the next `#`.
    pub fn skip_to_directive(&mut self) {
        while self.peek().is_some_and(|byte| byte != b'#') {
            self.skip_word();
        }
    }

    fn skip_word(&mut self) {
        match self.rest()[0] {
            quote @ (b'"' | b'\'') => drop(self.quoted(quote)),
            _ => self.at += 1,
        }
    }

    fn rest(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    fn take_while(&mut self, fits: impl Fn(u8) -> bool) -> &[u8] {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| fits(byte)).count();
        &self.bytes[start..self.at]
    }

    /// Outside quotes, all but printable ASCII is blank.
    fn skip_blanks(&mut self) {
        loop {
            let rest = self.rest();
            let through = |end: &[u8], from: usize| {
                let found = rest[from..].windows(end.len()).position(|window| window == end);
                found.map_or(rest.len(), |at| from + at + end.len())
            };
            let length = match rest {
                [b'/', b'/', ..] => through(b"\n", 2),
                [b'/', b'*', ..] => through(b"*/", 2),
                [b'\\', after @ ..] if is_end_of_line(after) => through(b"\n", 1),
                [..=b' ' | 0x7f.., ..] => 1,
                _ => return,
            };
            let lines = rest[..length].iter().filter(|&&byte| byte == b'\n').count() as u32;
            let is_continued = rest[0] == b'\\';
            if rest.starts_with(b"/*") && !rest[2..length].ends_with(b"*/") {
                self.open_comment = Some(self.line_at);
            }
            self.line_ended |= lines > 0 && !is_continued;
            self.line_at += lines;
            self.at += length;
        }
    }

    fn quoted(&mut self, quote: u8) -> Result<String, String> {
        let mut bytes = Vec::new();
        self.at += 1;
        loop {
            let Some(&byte) = self.rest().first().filter(|&&byte| byte != b'\n') else {
                return Err(format!("the closing {} is missing", char::from(quote)));
            };
            self.at += 1;
            match byte {
                b'\\' => bytes.push(self.escape()),
                // Modules hold it as a C string, so a zero ends it.
                _ if byte == quote => {
                    return Ok(bytes.into_iter().take_while(|&c| c != 0).map(char::from).collect());
                }
                _ => bytes.push(byte),
            }
        }
    }

    /// What a backslash stands for. Before anything unknown, as in a Windows path, that is itself.
    fn escape(&mut self) -> u8 {
        let byte = match *self.rest() {
            // Unlike C's, these are decimal.
            [b'0'..=b'9', ..] => return self.byte_in(10),
            [b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                self.at += 1;
                return self.byte_in(16);
            }
            [b'a', ..] => 7,
            [b'b', ..] => 8,
            [b't', ..] => b'\t',
            [b'n', ..] => b'\n',
            [b'v', ..] => 11,
            [b'f', ..] => 12,
            [b'r', ..] => b'\r',
            [same @ (b'\\' | b'\'' | b'"' | b'?'), ..] => same,
            _ => return b'\\',
        };
        self.at += 1;
        byte
    }

    fn byte_in(&mut self, radix: u32) -> u8 {
        let digits = self.take_while(|c| char::from(c).is_digit(radix));
        u8::try_from(whole(digits, radix)).unwrap_or(u8::MAX)
    }

    fn number(&mut self) -> Result<Token, String> {
        let start = self.at;
        let (mut subtype, radix) = match self.rest() {
            [b'0', b'x' | b'X', ..] => (notation::HEXADECIMAL, 16),
            [b'0', b'b' | b'B', ..] => (notation::BINARY, 2),
            _ => (notation::DECIMAL, 10),
        };
        self.at += if radix == 10 { 0 } else { 2 };
        let digits = self.take_while(|c| char::from(c).is_digit(radix) || (radix == 10 && c == b'.'));
        // Even 0.5 is called octal, though it is not read so.
        let is_octal = radix == 10 && digits[0] == b'0' && digits.iter().all(|&digit| digit < b'8');
        if is_octal {
            subtype = notation::OCTAL;
        }
        let (integer, float) = if digits.contains(&b'.') {
            subtype |= notation::FLOAT;
            let value = fractional(digits);
            (value as i64, value)
        } else {
            subtype |= notation::INTEGER;
            let value = whole(digits, if is_octal { 8 } else { radix });
            (value as i64, value as f32)
        };
        let written = text::decode(&self.bytes[start..self.at]);
        loop {
            subtype |= match self.rest() {
                [b'l' | b'L', ..] if subtype & notation::LONG == 0 => notation::LONG,
                [b'u' | b'U', ..] if subtype & (notation::UNSIGNED | notation::FLOAT) == 0 => {
                    notation::UNSIGNED
                }
                _ => return Token::number(&written, subtype, integer, float),
            };
            self.at += 1;
        }
    }
}

/// Whether only spaces and a comment come before the line's end.
fn is_end_of_line(bytes: &[u8]) -> bool {
    let spaces = bytes.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
    matches!(bytes[spaces..], [b'\n', ..] | [b'/', b'/', ..])
}

fn whole(digits: &[u8], radix: u32) -> u64 {
    let values = digits.iter().filter_map(|&digit| char::from(digit).to_digit(radix));
    values.fold(0, |value: u64, digit| value.saturating_mul(radix.into()).saturating_add(digit.into()))
}

/// Rounds after each digit. That is not always the nearest float, but it is the one that old modules get.
///
/// To them a doubled point is also a digit, worth -2, so the `0..30` in one of OpenArena's characters is -0.17.
fn fractional(digits: &[u8]) -> f32 {
    let worth = |digit: u8| f32::from(digit) - f32::from(b'0');
    let mut parts = digits.splitn(2, |&byte| byte == b'.');
    let (before, after) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let units = before
        .iter()
        .fold(0.0, |value: f32, &digit| (f64::from(value) * 10.0 + f64::from(worth(digit))) as f32);
    let places =
        after.iter().zip(1..=u64::MAX.ilog10()).take_while(|&(&digit, place)| digit != b'.' || place == 1);
    places.fold(units, |value, (&digit, place)| value + worth(digit) / 10u64.pow(place) as f32)
}
