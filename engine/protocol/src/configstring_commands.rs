//! The reliable commands that change a configstring: `cs`, or `bcs0` to `bcs2` for a long one.

use crate::MAX_CONFIGSTRING_BYTES;
use crate::bits::wire_text;

/// The most of a value that one command carries.
const PIECE_BYTES: usize = 999;

/// The slot and new value in a `cs` command from the server; `None` for any other command.
pub fn parse_configstring_command(command: &str) -> Option<(usize, &str)> {
    parse(command).and_then(|(name, index, value)| (name == "cs").then_some((index, value)))
}

/// The commands that set configstring `index` to `value`.
pub fn split(index: usize, value: &str) -> Vec<String> {
    let value = wire_text(value);
    let last = value.len().saturating_sub(1) / PIECE_BYTES;
    let command = |piece: usize| {
        let name = match piece {
            _ if last == 0 => "cs",
            0 => "bcs0",
            _ if piece < last => "bcs1",
            _ => "bcs2",
        };
        let rest = &value[piece * PIECE_BYTES..];
        format!("{name} {index} \"{}\"\n", &rest[..rest.len().min(PIECE_BYTES)])
    };
    (0..=last).map(command).collect()
}

/// Puts long configstrings back together.
#[derive(Debug, Default)]
pub struct Joiner {
    /// The pieces so far. A demo can start after the first, and then there is nothing to join.
    value: Option<String>,
}

impl Joiner {
    /// Gives any other command back, and one `cs` command for the last of a run of pieces.
    pub fn push(&mut self, command: String) -> Option<String> {
        let Some((name @ ("bcs0" | "bcs1" | "bcs2"), index, piece)) = parse(&command) else {
            return Some(command);
        };
        let mut value = if name == "bcs0" { String::new() } else { self.value.take()? };
        // A value that has passed the limit stops growing, and is refused when it is stored.
        if value.len() <= MAX_CONFIGSTRING_BYTES {
            value.push_str(piece);
        }
        if name == "bcs2" {
            return Some(format!("cs {index} \"{value}\"\n"));
        }
        self.value = Some(value);
        None
    }
}

/// Reads `NAME INDEX "VALUE"`. The value runs to the last quote, so it may hold others.
fn parse(command: &str) -> Option<(&str, usize, &str)> {
    let (name, rest) = command.trim_end().split_once(' ')?;
    let (index, value) = rest.split_once(' ').unwrap_or((rest, ""));
    let value = value.strip_prefix('"').map_or(value, |open| open.strip_suffix('"').unwrap_or(open));
    Some((name, index.parse().ok()?, value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ConfigstringError, Configstrings};

    fn join(commands: Vec<String>) -> Vec<String> {
        let mut joiner = Joiner::default();
        commands.into_iter().filter_map(|command| joiner.push(command)).collect()
    }

    #[test]
    fn values_split_where_stock_servers_split_them() {
        let names = |length| {
            let commands = split(5, &"x".repeat(length));
            commands.iter().map(|command| parse(command).unwrap().0).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            [0, 999, 1000, 1998, 1999].map(names),
            ["cs", "cs", "bcs0 bcs2", "bcs0 bcs2", "bcs0 bcs1 bcs2"]
        );
        assert_eq!(split(5, "a b"), ["cs 5 \"a b\"\n"]);
    }

    #[test]
    fn any_value_is_joined_unchanged() {
        for length in [0, 1, 2, 999, 1000, 1001, MAX_CONFIGSTRING_BYTES] {
            let value: String = "\" a\n\\;".chars().cycle().take(length).collect();
            let joined = join(split(1023, &value));
            assert_eq!(joined.len(), 1);
            assert_eq!(parse_configstring_command(&joined[0]), Some((1023, value.as_str())));
        }
    }

    #[test]
    fn other_commands_pass_and_pieces_without_a_start_do_not() {
        let commands = ["bcs1 3 \"a\"", "scores 1 2", "bcs2 3 \"b\""].map(String::from);
        assert_eq!(join(commands.into()), ["scores 1 2"]);
        assert_eq!(parse_configstring_command("scores 1 2"), None);
    }

    #[test]
    fn endless_pieces_take_bounded_memory_and_end_in_an_error() {
        let joined = join(split(3, &"x".repeat(100_000)));
        let (index, value) = parse_configstring_command(&joined[0]).unwrap();
        assert!(value.len() < 10_000);
        assert_eq!(Configstrings::default().set(index, value), Err(ConfigstringError::TooLong(3)));
    }
}
