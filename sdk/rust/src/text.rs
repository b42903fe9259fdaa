//! Game text: bytes, held as characters from U+0000 to U+00FF, with colour codes and loose numbers.

/// The text of a file. A byte order mark is dropped, and every line ends in `\n`. UTF-16 gives what the same
/// text in UTF-8 would.
pub fn decode(bytes: &[u8]) -> String {
    let plain = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect();
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        plain(String::from_utf16_lossy(&units).as_bytes())
    };
    let text: String = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => plain(rest),
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => plain(bytes),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The bytes of `text`. A character above U+00FF becomes `?`.
pub fn encode(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
}

/// The characters of `text`, each with the colour that the latest code, `^0` to `^8`, gave it.
pub fn colored(text: &str) -> impl Iterator<Item = (Option<u32>, char)> {
    let mut rest = text;
    let mut color = None;
    std::iter::from_fn(move || {
        while let [b'^', digit @ b'0'..=b'8', ..] = rest.as_bytes() {
            color = Some(u32::from(digit - b'0'));
            rest = &rest[2..];
        }
        let character = rest.chars().next()?;
        rest = &rest[character.len_utf8()..];
        Some((color, character))
    })
}

/// `text` without its colour codes.
pub fn strip_colors(text: &str) -> String {
    colored(text).map(|(_, character)| character).collect()
}

/// `text` as one word of a command: in quotes, with its own quotes and control characters made harmless.
pub fn quote(text: &str) -> String {
    let harmless = text.chars().map(|character| match character {
        '"' => '\'',
        '\0'..' ' => ' ',
        other => other,
    });
    format!("\"{}\"", harmless.collect::<String>())
}

/// The whole number that `text` starts with, or 0. One too large becomes the largest.
pub fn integer(text: &str) -> i32 {
    leading_number(text, false) as i32
}

/// The finite number that `text` starts with, or 0.
pub fn float(text: &str) -> f32 {
    Some(leading_number(text, true) as f32).filter(|number| number.is_finite()).unwrap_or(0.0)
}

fn leading_number(text: &str, fraction: bool) -> f64 {
    let text = text.trim_start();
    let allowed =
        |byte: &u8| byte.is_ascii_digit() || b"+-".contains(byte) || fraction && b".eE".contains(byte);
    let longest = text.bytes().take(64).take_while(allowed).count();
    (1..=longest).rev().find_map(|end| text[..end].parse().ok()).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_from_the_start_of_any_text() {
        assert_eq!(["12x", " -3.9", "x", "", "99999999999"].map(integer), [12, -3, 0, 0, i32::MAX]);
        assert_eq!(["1.5f", "-.5", "2e2", "3e", "1e99", "nan"].map(float), [1.5, -0.5, 200.0, 3.0, 0.0, 0.0]);
    }

    #[test]
    fn quoted_text_cannot_end_its_word_or_line() {
        assert_eq!(quote("a\"; quit\nb"), "\"a'; quit b\"");
    }

    #[test]
    fn colour_codes_end_at_eight() {
        assert_eq!(strip_colors("^1^2é^^8b^9^"), "é^b^9^");
    }

    #[test]
    fn files_read_alike_however_they_were_saved() {
        for saved in [&b"hi"[..], b"\xEF\xBB\xBFhi", b"\xFF\xFEh\0i\0", b"\xFE\xFF\0h\0i"] {
            assert_eq!(decode(saved), "hi");
        }
    }
}
