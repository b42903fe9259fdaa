//! Info strings: the `\key\value\key\value` lists that describe a player, a server or a game.

use std::collections::HashSet;
use std::fmt;

use crate::text;

/// An ordered list of keys and values. Keys are unique, ignoring case.
///
/// No key or value holds a character that could end it, or the command that carries it, early.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Info {
    pairs: Vec<(String, String)>,
}

/// Why an info string could not be changed or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InfoError {
    /// A key must have a name.
    #[error("an info key cannot be empty")]
    EmptyKey,
    /// A key or its value holds a character that has a meaning in info strings or commands.
    #[error("info key {key:?}: the character {character:?} is not allowed in a key or a value")]
    Forbidden {
        /// The key that was being set.
        key: String,
        /// The first offending character.
        character: char,
    },
    /// The encoded string would not fit where it is going.
    #[error("the info string is {length} bytes long, and the limit is {limit}")]
    TooLong {
        /// Its length in bytes of game text.
        length: usize,
        /// The most that was allowed.
        limit: usize,
    },
}

impl Info {
    /// The longest userinfo or serverinfo that stock peers accept.
    pub const LIMIT: usize = 1023;
    /// The longest systeminfo that stock peers accept.
    pub const BIG_LIMIT: usize = 8191;

    /// Reads whatever can be read from `text`.
    ///
    /// The leading backslash is optional. The first of two equal keys wins, as it does for a stock
    /// module. A pair that [`Info::set`] would refuse, or that has no value, is left out.
    pub fn parse(text: &str) -> Self {
        let mut info = Self::default();
        let mut seen = HashSet::new();
        let mut fields = text.strip_prefix('\\').unwrap_or(text).split('\\');
        while let (Some(key), Some(value)) = (fields.next(), fields.next()) {
            if !value.is_empty() && check(key, value).is_ok() && seen.insert(key.to_ascii_lowercase()) {
                info.pairs.push((key.to_owned(), value.to_owned()));
            }
        }
        info
    }

    /// The value of `key`, which is never empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.position(key).map(|index| self.pairs[index].1.as_str())
    }

    /// Gives `key` a value. A key keeps its place; a new one goes last; an empty value removes it.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), InfoError> {
        check(key, value)?;
        match self.position(key) {
            _ if value.is_empty() => drop(self.remove(key)),
            Some(index) => value.clone_into(&mut self.pairs[index].1),
            None => self.pairs.push((key.to_owned(), value.to_owned())),
        }
        Ok(())
    }

    /// Takes `key` out, and returns the value it had.
    pub fn remove(&mut self, key: &str) -> Option<String> {
        self.position(key).map(|index| self.pairs.remove(index).1)
    }

    /// Each key with its value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The info string, if it is at most `limit` bytes of game text.
    pub fn encode(&self, limit: usize) -> Result<String, InfoError> {
        let encoded = self.to_string();
        match text::len(&encoded) {
            length if length > limit => Err(InfoError::TooLong { length, limit }),
            _ => Ok(encoded),
        }
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.pairs.iter().position(|(name, _)| name.eq_ignore_ascii_case(key))
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(key, value)| write!(f, "\\{key}\\{value}"))
    }
}

fn check(key: &str, value: &str) -> Result<(), InfoError> {
    if key.is_empty() {
        return Err(InfoError::EmptyKey);
    }
    match key.chars().chain(value.chars()).find(|c| matches!(c, '\\' | '"' | ';' | '\n' | '\r' | '\0')) {
        Some(character) => Err(InfoError::Forbidden { key: key.to_owned(), character }),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_case_and_keep_their_place() {
        let mut info = Info::parse(r"\Name\ana\rate\25000");
        info.set("NAME", "bo").unwrap();
        info.set("snaps", "20").unwrap();
        assert_eq!(info.get("name"), Some("bo"));
        assert_eq!(info.to_string(), r"\Name\bo\rate\25000\snaps\20");
    }

    #[test]
    fn parsing_keeps_what_makes_sense() {
        let info = Info::parse("a\\1\\A\\2\\\\3\\empty\\\\quoted\\x\"y\\b\\4\\dangling");
        assert_eq!(info.iter().collect::<Vec<_>>(), [("a", "1"), ("b", "4")]);
        assert_eq!(Info::parse(""), Info::default());
    }

    #[test]
    fn an_empty_value_removes_the_key() {
        let mut info = Info::parse(r"\a\1\b\2");
        info.set("A", "").unwrap();
        assert_eq!(info.get("a"), None);
        assert_eq!(info.remove("B").as_deref(), Some("2"));
        assert_eq!(info.to_string(), "");
    }

    #[test]
    fn text_that_could_escape_its_field_is_refused() {
        let mut info = Info::parse(r"\name\ana");
        for character in ['\\', '"', ';', '\n', '\r', '\0'] {
            let refusal = Err(InfoError::Forbidden { key: "name".to_owned(), character });
            assert_eq!(info.set("name", &format!("a{character}b")), refusal);
            assert!(info.set(&format!("a{character}b"), "1").is_err());
        }
        assert_eq!(info.set("", "1"), Err(InfoError::EmptyKey));
        assert_eq!(info.to_string(), r"\name\ana");
    }

    #[test]
    fn the_limit_counts_bytes_of_game_text() {
        let info = Info::parse(r"\n\éé");
        assert_eq!(info.encode(5).unwrap(), r"\n\éé");
        let error = info.encode(4).unwrap_err();
        assert_eq!(error.to_string(), "the info string is 5 bytes long, and the limit is 4");
    }

    /// A module can pass megabytes. Comparing each key with all before it would not finish.
    #[test]
    fn a_string_of_very_many_keys_is_read() {
        let text: String = (0..500_000).map(|number| format!(r"\{number:06}\x")).collect();
        assert_eq!(Info::parse(&text).iter().count(), 500_000);
    }
}
