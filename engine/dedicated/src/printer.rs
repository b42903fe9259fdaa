//! Standard output, written by a thread of its own, so that no match waits for whoever reads it.

use std::io::{self, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use crate::logs::{Level, Line, Lines, LogFormat};
use crate::vitals::Vitals;

/// How much text may wait: of each of a fleet's matches, and of the process's own console.
const MATCH_ROOM: usize = 256 << 10;
const CONSOLE_ROOM: usize = 4 << 20;
/// What a line that waits takes up, however short it is.
const LEAST_LINE_BYTES: usize = 64;
/// The last lines are given up when none has been taken for this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// The thread, which lasts as long as any copy of this.
#[derive(Clone)]
pub struct Printer {
    pub format: LogFormat,
    queue: mpsc::Sender<Print>,
    /// How many lines it has written.
    progress: Arc<AtomicUsize>,
}

enum Print {
    /// A line, and the count of waiting bytes that it is in.
    Line(Vec<u8>, Arc<AtomicUsize>),
    /// Is dropped when all before it is written.
    Mark(mpsc::Sender<()>),
}

/// One console's way to the [`Printer`].
pub struct Feed {
    /// The match, if it is one of a fleet.
    name: Option<String>,
    /// Where the dropped lines are counted.
    vitals: Option<Vitals>,
    printer: Printer,
    waiting: Arc<AtomicUsize>,
    /// How many lines have been dropped since that was last said.
    dropped: u64,
}

impl Printer {
    pub fn on_stdout(format: LogFormat) -> io::Result<Self> {
        Self::start(Box::new(io::stdout()), format)
    }

    pub fn start(mut output: Box<dyn Write + Send>, format: LogFormat) -> io::Result<Self> {
        let ((queue, prints), progress) = (mpsc::channel(), Arc::<AtomicUsize>::default());
        let written = progress.clone();
        let print = move |print| match print {
            Print::Line(line, waiting) => {
                // There is nowhere to report a closed pipe.
                output.write_all(&line).ok();
                waiting.fetch_sub(line.len().max(LEAST_LINE_BYTES), Relaxed);
                written.fetch_add(1, Relaxed);
            }
            Print::Mark(mark) => drop(mark),
        };
        thread::Builder::new()
            .name("printer".to_owned())
            .spawn(move || prints.into_iter().for_each(print))?;
        Ok(Self { format, queue, progress })
    }

    /// The output for the process's own console. Dropping it waits for all lines so far, while they are read.
    pub fn console(&self, vitals: Option<Vitals>) -> Box<dyn Write + Send> {
        let mut feed = self.feed(None, vitals);
        Box::new(Lines::new(move |line| feed.offer(line)))
    }

    /// For the console of a fleet's match.
    pub fn match_feed(&self, name: &str, vitals: Vitals) -> Feed {
        self.feed(Some(name), Some(vitals))
    }

    /// Prints a line of the fleet's own about the match `name`.
    pub fn report(&self, name: &str, level: Level, text: &str) {
        let text = harena_common::for_terminal(text);
        self.feed(Some(name), None).print(Line { level, text: &text });
    }

    fn feed(&self, name: Option<&str>, vitals: Option<Vitals>) -> Feed {
        let name = name.map(str::to_owned);
        Feed { name, vitals, printer: self.clone(), waiting: Arc::default(), dropped: 0 }
    }

    fn catch_up(&self) {
        let (mark, passed) = mpsc::channel();
        self.queue.send(Print::Mark(mark)).ok();
        loop {
            let before = self.progress.load(Relaxed);
            let has_passed = passed.recv_timeout(PATIENCE) != Err(mpsc::RecvTimeoutError::Timeout);
            if has_passed || self.progress.load(Relaxed) == before {
                return;
            }
        }
    }
}

impl Feed {
    /// Has the line printed if there is room for it, and counts it if not.
    pub fn offer(&mut self, line: Line) {
        if line.text.is_empty() && self.printer.format == LogFormat::Json {
            return;
        }
        let room = if self.name.is_some() { MATCH_ROOM } else { CONSOLE_ROOM };
        // A flood comes through in stretches, and not a line at a time with a notice for each.
        if self.waiting.load(Relaxed) < if self.dropped > 0 { room / 2 } else { room } {
            self.tell_of_gap();
            self.print(line);
        } else {
            self.dropped += 1;
            self.vitals.iter().for_each(|vitals| vitals.write().lines_dropped += 1);
        }
    }

    fn tell_of_gap(&mut self) {
        if let dropped @ 1.. = std::mem::take(&mut self.dropped) {
            let text = format!("WARNING: standard output fell behind, so {dropped} lines are left out of it");
            self.print(Line { level: Level::Warning, text: text.as_bytes() });
        }
    }

    fn print(&self, line: Line) {
        let line = match (self.printer.format, self.name.as_deref()) {
            (LogFormat::Text, Some(name)) => [b"[", name.as_bytes(), b"] ", line.text, b"\n"].concat(),
            (LogFormat::Text, None) => [line.text, b"\n"].concat(),
            (LogFormat::Json, name) => line.to_json(name),
        };
        self.waiting.fetch_add(line.len().max(LEAST_LINE_BYTES), Relaxed);
        self.printer.queue.send(Print::Line(line, self.waiting.clone())).ok();
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.tell_of_gap();
        // The process may end next, or another output take over.
        if self.name.is_none() {
            self.printer.catch_up();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    /// The output is a pipe that nobody reads until all of `text` is written.
    fn shown(format: LogFormat, text: &str) -> (String, u64) {
        let ((mut reader, writer), vitals) = (io::pipe().unwrap(), Vitals::new("main"));
        let mut console = Printer::start(Box::new(writer), format).unwrap().console(Some(vitals.clone()));
        console.write_all(text.as_bytes()).unwrap();
        thread::spawn(move || drop(console));
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        (text, vitals.read().lines_dropped)
    }

    #[test]
    fn a_consoles_text_comes_as_it_is_and_as_json_without_blank_lines() {
        assert_eq!(shown(LogFormat::Text, "one\n\n  two").0, "one\n\n  two\n");
        assert_eq!(shown(LogFormat::Json, "one\n\n  two").0.lines().count(), 2);
    }

    #[test]
    fn a_flood_does_not_wait_for_its_reader_and_what_is_dropped_is_counted_and_told() {
        let (text, dropped) = shown(LogFormat::Text, &format!("{:999}\n", "flood").repeat(8000));

        assert_eq!(text.matches("flood").count() as u64 + dropped, 8000);
        assert!(text.ends_with(&format!("so {dropped} lines are left out of it\n")));
    }
}
