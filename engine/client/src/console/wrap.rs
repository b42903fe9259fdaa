//! Breaking a line into rows.

use std::ops::Range;

/// Rows no wider than `room`, broken after a space where there is one. An empty line is one row.
pub fn by_width(characters: &[char], room: f32, width: impl Fn(char) -> f32) -> Vec<Range<usize>> {
    let (mut start, mut rows) = (0, Vec::new());
    loop {
        let (rest, mut used) = (&characters[start..], 0.0);
        let overflow = rest.iter().position(|&character| {
            used += width(character);
            used > room
        });
        let after_space =
            |end: usize| rest[..end].iter().rposition(|&it| it == ' ').map_or(end.max(1), |at| at + 1);
        let end = start + overflow.map_or(rest.len(), after_space);
        rows.push(start..end);
        if end == characters.len() {
            return rows;
        }
        start = end;
    }
}

/// The same for characters that are all as wide.
pub fn by_count(characters: &[char], columns: usize) -> Vec<Range<usize>> {
    by_width(characters, columns as f32, |_| 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(line: &str, room: f32) -> Vec<String> {
        let characters: Vec<char> = line.chars().collect();
        let rows = by_width(&characters, room, |it| if it == 'W' { 30.0 } else { 10.0 });
        rows.into_iter().map(|row| characters[row].iter().collect()).collect()
    }

    #[test]
    fn a_line_breaks_after_a_space_or_else_where_it_must() {
        assert_eq!(rows("ana: well played", 100.0), ["ana: well ", "played"]);
        assert_eq!(rows("ana: Well played", 100.0), ["ana: ", "Well ", "played"]);
        assert_eq!(rows("unbroken", 50.0), ["unbro", "ken"]);
        assert_eq!(rows("ab", 1.0), ["a", "b"]);
        assert_eq!(rows("", 50.0), [""]);
    }
}
