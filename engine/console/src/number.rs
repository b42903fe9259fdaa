//! Numbers as the console reads them: as much of the text as makes one, or else zero.

/// The integer that `text` starts with. `"2.9"` is 2, and one too large is the nearest `i32`.
pub fn leading_int(text: &str) -> i32 {
    let text = text.trim_ascii_start();
    let length = sign(text) + digits(&text[sign(text)..]);
    text[..length].parse::<f64>().map_or(0, |number| number as i32)
}

/// The number that `text` starts with. It is always finite.
pub fn leading_float(text: &str) -> f32 {
    let text = text.trim_ascii_start();
    // Mods keep colours in cvars as hexadecimal numbers.
    if let Some(hex) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        let digits = hex.chars().map_while(|digit| digit.to_digit(16));
        return digits.fold(0.0, |sum: f32, digit| (sum * 16.0 + digit as f32).min(f32::MAX));
    }
    let mut length = sign(text) + digits(&text[sign(text)..]);
    if let Some(fraction) = text[length..].strip_prefix('.') {
        length += 1 + digits(fraction);
    }
    if let Some(exponent) = text[length..].strip_prefix(['e', 'E'])
        && let count @ 1.. = digits(&exponent[sign(exponent)..])
    {
        length += 1 + sign(exponent) + count;
    }
    text[..length].parse::<f32>().map_or(0.0, |number| number.clamp(f32::MIN, f32::MAX))
}

fn sign(text: &str) -> usize {
    usize::from(text.starts_with(['+', '-']))
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_ends_where_its_text_stops_making_sense() {
        for (text, int, float) in [
            (" -2.75x", -2, -2.75),
            (".5", 0, 0.5),
            ("1e2", 1, 100.0),
            ("3e", 3, 3.0),
            ("+7 8", 7, 7.0),
            ("nan", 0, 0.0),
            ("0x1Fz", 0, 31.0),
            ("-", 0, 0.0),
            ("1e99", 1, f32::MAX),
            ("4000000000", i32::MAX, 4e9),
        ] {
            assert_eq!((leading_int(text), leading_float(text)), (int, float), "{text}");
        }
    }
}
