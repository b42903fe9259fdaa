//! Info strings: `\key\value\key\value`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text;

/// Keys and values in order, as in a userinfo or serverinfo. Keys ignore letter case.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Info(Vec<(String, String)>);

impl Info {
    /// Reads an info string, with or without its first backslash.
    pub fn parse(text: &str) -> Self {
        let mut parts = text.strip_prefix('\\').unwrap_or(text).split('\\');
        std::iter::from_fn(|| Some((parts.next()?.to_owned(), parts.next()?.to_owned()))).collect()
    }

    /// The first value of `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// The whole number that the value of `key` starts with, or 0.
    pub fn integer(&self, key: &str) -> i32 {
        self.get(key).map_or(0, text::integer)
    }

    /// Sets a value. Backslashes, quotes, semicolons and control characters are left out of both texts,
    /// as they would break the string.
    pub fn set(&mut self, key: &str, value: &str) {
        let clean = |text: &str| text.replace(|c: char| c < ' ' || "\\\";".contains(c), "");
        let (key, value) = (clean(key), clean(value));
        match self.0.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(&key)) {
            Some((_, old)) => *old = value,
            None => self.0.push((key, value)),
        }
    }

    /// The keys and values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

impl FromIterator<(String, String)> for Info {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl fmt::Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(key, value)| write!(out, "\\{key}\\{value}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_add_a_key() {
        let mut info = Info::parse("Name\\ana\\rate\\25000");
        info.set("name", "bo\\ip\\localhost\"");
        assert_eq!(info.to_string(), "\\Name\\boiplocalhost\\rate\\25000");
        assert_eq!(info.integer("RATE"), 25000);
    }
}
