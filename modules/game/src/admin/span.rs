//! Lengths of time, as admins write and read them.

const UNITS: [(char, i64); 5] = [('w', 604_800), ('d', 86_400), ('h', 3600), ('m', 60), ('s', 1)];

/// The seconds in a text like `1w2d`, `90m` or `45`.
pub(super) fn parse(text: &str) -> Option<i64> {
    let part = |part: &str| {
        let unit = UNITS.iter().find_map(|&(letter, size)| Some((part.strip_suffix(letter)?, size)));
        let (count, size) = unit.unwrap_or((part, 1));
        count.bytes().all(|it| it.is_ascii_digit()).then(|| count.parse::<i64>().ok()?.checked_mul(size))?
    };
    let text = text.trim().to_ascii_lowercase();
    let mut parts = text.split_inclusive(|character: char| !character.is_ascii_digit());
    parts.try_fold(0, |sum: i64, it| sum.checked_add(part(it)?)).filter(|_| !text.is_empty())
}

/// `for` and the two largest units of some seconds, or for none `for ever`.
pub(super) fn describe(seconds: Option<i64>) -> String {
    let Some(mut left) = seconds else { return "for ever".to_owned() };
    let mut words = "for ".to_owned();
    for (letter, size) in UNITS.into_iter().skip_while(move |&(_, size)| size > left.max(1)).take(2) {
        if left >= size || words.ends_with(' ') {
            words += &format!("{}{letter}", left / size);
        }
        left %= size;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_numbers_with_units() {
        assert_eq!(["45", "2M", "1w1d1h1m1", "0"].map(parse), [45, 120, 694_861, 0].map(Some));
        assert_eq!(["", "m", "5x", "-5", "1.5h", "spam", "99999999999999999w"].map(parse), [None; 7]);
        let described = [Some(0), Some(120), Some(694_861), None].map(describe);
        assert_eq!(described, ["for 0s", "for 2m", "for 1w1d", "for ever"]);
    }
}
