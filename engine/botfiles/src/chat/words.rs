//! Searching and tidying chat, as bytes.

use harena_formats::text;

use super::MAX_MESSAGE;

/// Stands for a file's `~` while a line is put together. That keeps synonyms off the word after it, and is not said.
/// No variable holds this byte, so a player's own tildes stay.
pub const SHIELD: u8 = 0;

/// The offset in bytes at which `text` first holds `part`.
pub fn find(text: &str, part: &str, exact_case: bool) -> Option<usize> {
    // The standard search takes linear time, whatever a module asks.
    let at =
        if exact_case { text.find(part) } else { text.to_ascii_lowercase().find(&part.to_ascii_lowercase()) };
    at.map(|at| text::len(&text[..at]))
}

/// `text` with a single space between its words, and none around them. All that is not a letter, a digit or
/// ordinary punctuation parts words.
pub fn tidy(text: &str) -> String {
    tidy_but_for(text, "")
}

/// As [`tidy`], but the marks around a speaker's name stay, since templates match on them.
pub fn tidy_chat(text: &str) -> String {
    tidy_but_for(text, "\x19")
}

fn tidy_but_for(text: &str, kept: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || "()?:'/,.[]-_+=".contains(c) || kept.contains(c);
    text.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// As much of `text` as a message holds, with nothing that could end a quoted argument, start another line or pass
/// for the marks around a speaker's name.
pub fn plain(text: &str) -> Vec<u8> {
    let bytes = text.chars().filter_map(|c| match c {
        '"' => Some(b'\''),
        '\t' | '\n' | '\r' => Some(b' '),
        _ if c.is_ascii_control() => None,
        _ => Some(text::byte(c)),
    });
    bytes.take(MAX_MESSAGE).collect()
}

/// In any letter case, as are the others below.
pub fn starts_with(text: &[u8], phrase: &[u8]) -> bool {
    text.get(..phrase.len()).is_some_and(|start| start.eq_ignore_ascii_case(phrase))
}

/// Where `text` first holds `phrase`, even inside a word.
pub fn position(text: &[u8], phrase: &[u8]) -> Option<usize> {
    (0..=text.len().checked_sub(phrase.len())?).find(|&at| starts_with(&text[at..], phrase))
}

/// Whether `text` starts with `phrase`, and a word ends where that does.
pub fn starts_with_words(text: &[u8], phrase: &[u8]) -> bool {
    starts_with(text, phrase) && text.get(phrase.len()).is_none_or(|&next| is_separator(next))
}

/// Where words may start.
pub fn word_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(|&at| at == 0 || is_separator(text[at - 1]))
}

/// The same for synonyms, which old modules do not see replaced after a pair of separators such as ", ".
pub fn synonym_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut last = 0;
    word_starts(text).filter(move |&at| {
        let is_seen = at != last + 1;
        last = if is_seen { at } else { last };
        is_seen
    })
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'.' | b',' | b'!')
}
