//! One command line, split into words.

use crate::quote_if_needed;

/// Words past this many are dropped.
const MAX_WORDS: usize = 1024;

/// A command's name and arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Args {
    line: String,
    words: Vec<String>,
}

impl Args {
    /// Splits `line` at white space. Double quotes group words and have no escape; `//` and
    /// `/* */` outside them are comments. A semicolon is an ordinary character here.
    pub fn parse(line: &str) -> Self {
        let mut rest = line;
        let words = std::iter::from_fn(|| next_word(&mut rest)).take(MAX_WORDS).map(str::to_owned).collect();
        Self { line: line.to_owned(), words }
    }

    /// A command of exactly these words, whatever they contain.
    pub fn from_words(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words: Vec<String> = words.into_iter().map(Into::into).collect();
        Self { line: words.iter().map(|word| quote_if_needed(word)).collect::<Vec<_>>().join(" "), words }
    }

    /// The first word, as it was typed. Commands ignore letter case.
    pub fn name(&self) -> &str {
        self.get(0)
    }

    /// Word `index`, where the name is word 0. Empty when there is none.
    pub fn get(&self, index: usize) -> &str {
        self.words.get(index).map_or("", String::as_str)
    }

    /// The number of words, counting the name.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether the line was blank or only a comment.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The words from index `from` on, joined by single spaces.
    pub fn rest(&self, from: usize) -> String {
        self.words.get(from..).unwrap_or_default().join(" ")
    }

    /// Every word, the name first.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The text before it was split.
    pub fn line(&self) -> &str {
        &self.line
    }
}

fn next_word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mut text = rest.trim_start_matches(is_space);
    while let Some(comment) = text.strip_prefix("/*") {
        text = comment.split_once("*/")?.1.trim_start_matches(is_space);
    }
    if text.is_empty() || text.starts_with("//") {
        return None;
    }
    let word;
    (word, *rest) = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
        None => text.split_at(bare_length(text)),
    };
    Some(word)
}

/// How much of `text` can be one word without quotes.
pub(crate) fn bare_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends_word = |at: &usize| matches!(bytes[*at..], [0..=b' ' | b'"', ..] | [b'/', b'/' | b'*', ..]);
    (0..bytes.len()).find(ends_word).unwrap_or(bytes.len())
}

fn is_space(character: char) -> bool {
    character <= ' '
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_split_as_in_quake() {
        let cases: [(&str, &[&str]); 9] = [
            ("  say\thello  there\r", &["say", "hello", "there"]),
            (r#"set a "b; c // d" """#, &["set", "a", "b; c // d", ""]),
            (r#"a"b c"d"#, &["a", "b c", "d"]),
            (r#"say "open end"#, &["say", "open end"]),
            (r#"say "a\" b"#, &["say", r"a\", "b"]),
            ("connect http://host", &["connect", "http:"]),
            ("a/* b */c /* open", &["a", "c"]),
            ("name Ren\u{e9}e\u{a0}x;y", &["name", "Ren\u{e9}e\u{a0}x;y"]),
            ("// nothing", &[]),
        ];
        for (line, words) in cases {
            assert_eq!(Args::parse(line).words(), words, "{line}");
        }
    }

    #[test]
    fn absent_words_are_empty() {
        let args = Args::parse(r#"tell  3 "hi  you" all"#);
        assert_eq!((args.name(), args.get(9)), ("tell", ""));
        assert_eq!([args.rest(2), args.rest(9)], ["hi  you all", ""]);
    }
}
