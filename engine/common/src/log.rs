//! The console's text: one copy for the terminal, and one to scroll through.

use std::collections::VecDeque;
use std::io::Write;
use std::ops::Range;

use harena_formats::text;

/// How many lines the scroll-back keeps.
const MAX_LINES: usize = 8192;
/// A longer line is kept as several, in bytes.
const MAX_LINE_LENGTH: usize = 1024;

/// A line of the scroll-back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Game text with its colour codes, and no control character.
    pub text: String,
    /// When it was last added to, by [`Common::now`](crate::Common::now).
    pub time: i32,
}

/// Where everything printed goes.
pub struct Log {
    output: Box<dyn Write + Send>,
    lines: VecDeque<Line>,
    /// How many more bytes the last line takes, or `None` if it has ended.
    room: Option<usize>,
    /// How many lines came before those that are kept.
    dropped: usize,
    max_lines: usize,
}

impl Log {
    /// A log that copies its text to `output`.
    pub fn new(output: Box<dyn Write + Send>) -> Self {
        Self { output, lines: VecDeque::new(), room: None, dropped: 0, max_lines: MAX_LINES }
    }

    /// Copies the text to `output` from now on.
    pub fn set_output(&mut self, output: Box<dyn Write + Send>) {
        self.output = output;
    }

    /// Keeps only the last line from now on, as nobody will scroll.
    pub fn forgo_scroll_back(&mut self) {
        self.clear();
        self.max_lines = 1;
    }

    /// Adds game text at `time`. It need not be a whole line.
    pub fn write(&mut self, text: &str, time: i32) {
        // A closed pipe or a full disk must not end a match, and there is nowhere to report it.
        self.output.write_all(&for_terminal(text)).and_then(|()| self.output.flush()).ok();

        for character in text.chars() {
            match character {
                '\n' => {
                    self.open_line(time, 0);
                    self.room = None;
                }
                '\t' => self.open_line(time, 1).push(' '),
                _ if character.is_ascii_control() => {}
                _ => self.open_line(time, 1).push(char::from(text::byte(character))),
            }
        }
    }

    /// The scroll-back, oldest first. The last line may be unfinished.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> + ExactSizeIterator {
        self.lines.iter()
    }

    /// The numbers of those lines. A line keeps its number as others come and go.
    pub fn numbers(&self) -> Range<usize> {
        self.dropped..self.dropped + self.lines.len()
    }

    /// The text of a line, or nothing if it is not kept.
    pub fn line(&self, number: usize) -> &str {
        number.checked_sub(self.dropped).and_then(|index| self.lines.get(index)).map_or("", |line| &line.text)
    }

    /// Empties the scroll-back.
    pub fn clear(&mut self) {
        self.dropped += self.lines.len();
        self.lines.clear();
        self.room = None;
    }

    /// The text of the line that the next `length` bytes belong to.
    fn open_line(&mut self, time: i32, length: usize) -> &mut String {
        self.room = self.room.and_then(|room| room.checked_sub(length));
        if self.room.is_none() {
            if self.lines.len() == self.max_lines {
                self.lines.pop_front();
                self.dropped += 1;
            }
            self.lines.push_back(Line { text: String::new(), time });
            self.room = Some(MAX_LINE_LENGTH - length);
        }
        let last = self.lines.len() - 1;
        self.lines[last].time = time;
        &mut self.lines[last].text
    }
}

/// The bytes of `text` without colour codes, and without what a terminal could take as a command.
///
/// The controls from 0x80 to 0x9F are dropped both alone and in UTF-8, but a name in UTF-8 that
/// merely has such a byte passes.
pub fn for_terminal(text: &str) -> Vec<u8> {
    // The console of Windows refuses all but UTF-8, and would then take nothing more.
    without_controls(text, cfg!(windows))
}

/// With `only_utf8`, a byte that is not part of any is taken for Latin-1.
fn without_controls(text: &str, only_utf8: bool) -> Vec<u8> {
    let bytes = text::encode(&text::strip_colors(text));
    let mut safe = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let pieces = chunk.valid().split(|c: char| c.is_control() && c != '\n' && c != '\t');
        safe.extend(pieces.flat_map(str::bytes));
        let strays = chunk.invalid().iter().copied().filter(|&byte| byte >= 0xA0);
        match only_utf8 {
            true => safe.extend(strays.map(char::from).collect::<String>().bytes()),
            false => safe.extend(strays),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log() -> Log {
        Log::new(Box::new(std::io::sink()))
    }

    #[test]
    fn no_colour_or_control_reaches_the_terminal() {
        assert_eq!(for_terminal("^1a\x1b[2J\x07\r\x7f\tb\n"), b"a[2J\tb\n");
        let mixed = text::decode(b"\x9b1m \xc2\x9b2m \xe9");
        assert_eq!(without_controls(&mixed, false), b"1m 2m \xe9");
        assert_eq!(without_controls(&mixed, true), "1m 2m é".as_bytes());
        assert_eq!(for_terminal(&text::decode("Śmiały".as_bytes())), "Śmiały".as_bytes());
    }

    #[test]
    fn fragments_join_into_coloured_lines() {
        let mut log = log();
        log.write("^1one", 10);
        log.write(" two\r\n\nthree", 20);
        let lines: Vec<_> = log.lines().map(|line| (&*line.text, line.time)).collect();
        assert_eq!(lines, [("^1one two", 20), ("", 20), ("three", 20)]);

        log.clear();
        log.write("four", 30);
        assert_eq!(log.lines().next_back().unwrap().text, "four");
    }

    #[test]
    fn the_scroll_back_is_bounded_with_or_without_line_breaks() {
        let mut log = log();
        log.write(&"a".repeat(MAX_LINE_LENGTH + 1), 0);
        assert_eq!(log.lines().map(|line| line.text.len()).collect::<Vec<_>>(), [MAX_LINE_LENGTH, 1]);
        log.write(&"b\n".repeat(2 * MAX_LINES), 0);
        assert_eq!(log.lines().len(), MAX_LINES);
    }
}
