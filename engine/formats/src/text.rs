//! Game text.
//!
//! Text in the game is bytes in no particular encoding. The engine holds it in a `String` with one
//! character from U+0000 to U+00FF for each byte, so it reaches modules, logs and the wire unchanged.

/// Game text for `bytes`, one character each.
pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// Game text for a whole text file, however an editor saved it.
///
/// A byte order mark is dropped, and every line ends in `\n`. UTF-16 gives what the same text in UTF-8 would.
pub fn decode_file(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => decode(rest),
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        _ => decode(bytes),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The bytes of game text. A character above U+00FF becomes `?`.
pub fn encode(text: &str) -> Vec<u8> {
    text.chars().map(byte).collect()
}

/// The byte for one character of game text.
pub fn byte(character: char) -> u8 {
    u8::try_from(character).unwrap_or(b'?')
}

/// Game text for a string that may hold any character, such as one from a module.
pub fn narrow(text: String) -> String {
    if text.is_ascii() { text } else { text.chars().map(|c| char::from(byte(c))).collect() }
}

/// The length of game text in bytes, which is what limits count.
pub fn len(text: &str) -> usize {
    text.chars().count()
}

/// The first `limit` bytes of game text.
pub fn truncate(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// The characters of `text`, each with the colour that the latest code, `^0` to `^8`, gave it.
pub fn colored(text: &str) -> impl Iterator<Item = (Option<u8>, char)> {
    let mut characters = text.chars().peekable();
    let mut color = None;
    std::iter::from_fn(move || {
        loop {
            let character = characters.next()?;
            match characters.next_if(|next| character == '^' && ('0'..='8').contains(next)) {
                Some(digit) => color = Some(byte(digit) - b'0'),
                None => return Some((color, character)),
            }
        }
    })
}

/// `text` without its colour codes.
pub fn strip_colors(text: &str) -> String {
    colored(text).map(|(_, character)| character).collect()
}

/// The first `limit` bytes of a stranger's text, with a space for each that a terminal or a file's line would act on.
pub fn printable(text: &str, limit: usize) -> String {
    narrow(truncate(text, limit).replace(|character: char| character.is_ascii_control(), " "))
}

/// Whether `text` is `pattern`, in which each `*` stands for any run of characters.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    middle.split('*').fold(inner, |rest, piece| Some(rest?.split_once(piece)?.1)).is_some()
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    decode(String::from_utf16_lossy(&units).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_a_round_trip() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(encode(&decode(&bytes)), bytes);
        assert_eq!(len(&decode(&bytes)), 256);
    }

    #[test]
    fn characters_beyond_a_byte_become_question_marks() {
        assert_eq!(narrow("é€".to_owned()), "é?");
        assert_eq!(truncate("ééé", 2), "éé");
    }

    #[test]
    fn files_read_alike_with_any_byte_order_mark() {
        assert_eq!(decode_file(b"\xEF\xBB\xBFhi"), "hi");
        assert_eq!(decode_file(b"\xFF\xFEh\0i\0"), "hi");
        assert_eq!(decode_file(b"\xFE\xFF\0h\0i"), "hi");
    }

    #[test]
    fn only_digits_up_to_eight_are_colour_codes() {
        assert_eq!(strip_colors("^1a^^8b^9c^xd^"), "a^b^9c^xd^");
        assert_eq!(colored("a^2b").collect::<Vec<_>>(), [(None, 'a'), (Some(2), 'b')]);
    }

    #[test]
    fn files_read_alike_with_any_line_ends() {
        assert_eq!(decode_file(b"a\r\nb\rc\n\r\r\nd"), "a\nb\nc\n\n\nd");
    }

    #[test]
    fn a_strangers_text_is_cut_and_cannot_work_a_terminal() {
        assert_eq!(printable("\x1b[2Jé\nmore", 7), " [2Jé m");
    }

    #[test]
    fn a_star_matches_any_run_but_no_character_twice() {
        for (pattern, text) in [("a", "a"), ("*", ""), ("a*c*e", "abcde"), ("*.c", "a.c.c")] {
            assert!(matches(pattern, text), "{pattern}");
        }
        for (pattern, text) in [("a", "ab"), ("a", "A"), ("ab*bc", "abc"), ("*c*b*", "abc")] {
            assert!(!matches(pattern, text), "{pattern}");
        }
    }
}
