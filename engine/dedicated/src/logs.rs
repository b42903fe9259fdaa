//! The console's text as whole lines, each with a level, and those as JSON.

use std::io::{self, Write};

use harena_formats::text;

/// A longer line is passed on in pieces.
const MAX_LINE_BYTES: usize = 16 << 10;

/// How lines are written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    /// As they are
    #[default]
    Text,
    /// An object on each line, with time, level, match and message
    Json,
}

/// How much a line matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
}

/// One line, without its break.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub level: Level,
    /// Fit for a terminal, and usually UTF-8.
    pub text: &'a [u8],
}

/// A console's output that hands each line to a function.
pub struct Lines<F: FnMut(Line)> {
    take: F,
    unfinished: Vec<u8>,
}

impl Level {
    const PREFIXES: [(&[u8], Self); 2] = [(b"WARNING: ", Self::Warning), (b"ERROR: ", Self::Error)];

    fn of(text: &[u8]) -> Option<(Self, &[u8])> {
        Self::PREFIXES.into_iter().find_map(|(prefix, level)| Some((level, text.strip_prefix(prefix)?)))
    }
}

impl Line<'_> {
    /// The line as JSON, with its break. `source` is the match that it is from, if there are many.
    pub fn to_json(self, source: Option<&str>) -> Vec<u8> {
        let message = Level::of(self.text).map_or(self.text, |(_, rest)| rest);
        // Old clients send names in Latin-1.
        let pieces =
            message.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &text::decode(chunk.invalid()));
        let message = serde_json::Value::from(pieces.collect::<String>());
        let level = match self.level {
            Level::Info => "info",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        let source =
            source.map(|name| format!(",\"match\":{}", serde_json::Value::from(name))).unwrap_or_default();
        let time = jiff::Timestamp::now();
        format!("{{\"time\":\"{time:.3}\",\"level\":\"{level}\"{source},\"message\":{message}}}\n")
            .into_bytes()
    }
}

impl<F: FnMut(Line)> Lines<F> {
    pub fn new(take: F) -> Self {
        Self { take, unfinished: Vec::new() }
    }

    /// Passes on what there is. An indented line, as of a backtrace, keeps the `level` of the one before.
    fn finish(&mut self, level: &mut Level) {
        let text = self.unfinished.strip_suffix(b"\n").unwrap_or(&self.unfinished);
        if !text.starts_with(b" ") {
            *level = Level::of(text).map_or(Level::Info, |(level, _)| level);
        }
        if !self.unfinished.is_empty() {
            (self.take)(Line { level: *level, text });
        }
        self.unfinished.clear();
    }
}

impl<F: FnMut(Line)> Write for Lines<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut level = Level::Info;
        for piece in bytes.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(MAX_LINE_BYTES))
        {
            self.unfinished.extend(piece);
            if piece.ends_with(b"\n") || self.unfinished.len() >= MAX_LINE_BYTES {
                self.finish(&mut level);
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<F: FnMut(Line)> Drop for Lines<F> {
    fn drop(&mut self) {
        self.finish(&mut Level::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logged(writes: &[&[u8]]) -> Vec<String> {
        let mut found = Vec::new();
        let mut lines = Lines::new(|line: Line| {
            let json: serde_json::Value = serde_json::from_slice(&line.to_json(Some("duel"))).unwrap();
            assert!(
                json["match"] == "duel" && json["time"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok()
            );
            found.push(format!("{} {}", json["level"].as_str().unwrap(), json["message"].as_str().unwrap()));
        });
        writes.iter().for_each(|bytes| lines.write_all(bytes).unwrap());
        drop(lines);
        found
    }

    #[test]
    fn pieces_join_into_lines_and_a_backtrace_keeps_its_level() {
        let lines = logged(&[b"one ", b"line\n\nERROR: it fell\n    in run\n", b" 0 Ana\nWARNING: last"]);
        assert_eq!(
            lines,
            ["info one line", "info ", "error it fell", "error     in run", "info  0 Ana", "warning last"]
        );
        assert_eq!(logged(&[&[b'a'; 3 * MAX_LINE_BYTES]]).len(), 3);
    }

    #[test]
    fn a_players_text_stays_text() {
        let lines = logged(&[b"say: Zo\xeb: \",\"level\":\"error\\ \t\xc5\x9a\n"]);
        assert_eq!(lines, ["info say: Zoë: \",\"level\":\"error\\ \tŚ"]);
    }
}
