//! Where a match's console goes: to its own file, and to the standard output that all matches share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::file::{Destination, Plan};
use crate::logs::{Level, Line, Lines, LogFormat};
use crate::printer::{Feed, Printer};
use crate::vitals::Vitals;

const FILE: &str = "console.log";
/// At this size the file takes the place of the older one.
const MAX_FILE_BYTES: u64 = 16 << 20;
const OLDER_FILE: &str = "console.log.1";
/// How soon a file that could not be written is tried again.
const RETRY: Duration = Duration::from_secs(5);

/// Has all of a match's lines shown for a while.
#[derive(Clone, Default)]
pub struct Attention(Arc<AtomicBool>);

pub struct Logbook {
    name: String,
    format: LogFormat,
    destination: Destination,
    file: LogFile,
    /// While the file cannot be written: when that was last tried.
    failed_at: Option<Instant>,
    feed: Feed,
    attention: Attention,
}

struct LogFile {
    path: PathBuf,
    /// Once it is open.
    file: Option<File>,
    opened_at: Instant,
}

impl Attention {
    pub fn during(&self, work: impl FnOnce()) {
        self.0.store(true, Relaxed);
        work();
        self.0.store(false, Relaxed);
    }
}

impl Logbook {
    /// The output for the console of a match with that `home`.
    pub fn open(
        plan: &Plan,
        home: &Path,
        printer: &Printer,
        vitals: &Vitals,
    ) -> (Box<dyn Write + Send>, Attention) {
        let attention = Attention::default();
        let mut logbook = Self {
            name: plan.name.clone(),
            format: printer.format,
            destination: plan.log,
            file: LogFile { path: home.join(FILE), file: None, opened_at: Instant::now() },
            failed_at: None,
            feed: printer.match_feed(&plan.name, vitals.clone()),
            attention: attention.clone(),
        };
        (Box::new(Lines::new(move |line| logbook.take(line))), attention)
    }

    fn take(&mut self, line: Line) {
        if line.text.is_empty() {
            return;
        }
        let is_filed = self.destination != Destination::Stdout && self.file(line);
        let is_wanted = self.destination == Destination::Both || self.attention.0.load(Relaxed);
        if !is_filed || is_wanted || line.level != Level::Info {
            self.feed.offer(line);
        }
    }

    /// Returns whether the line is in the file.
    fn file(&mut self, line: Line) -> bool {
        if self.failed_at.is_some_and(|then| then.elapsed() < RETRY) {
            return false;
        }
        let bytes = match self.format {
            LogFormat::Text => {
                let time = jiff::Timestamp::now().strftime("%FT%TZ ").to_string();
                [time.as_bytes(), line.text, b"\n"].concat()
            }
            LogFormat::Json => line.to_json(Some(&self.name)),
        };
        let outcome = self.file.append(&bytes);
        let had_failed =
            std::mem::replace(&mut self.failed_at, outcome.is_err().then(Instant::now)).is_some();
        let path = self.file.path.display();
        match &outcome {
            Err(error) if !had_failed => {
                let text =
                    format!("WARNING: cannot write {path}, so its lines come here until that works: {error}");
                self.feed.offer(Line { level: Level::Warning, text: text.as_bytes() });
            }
            Ok(()) if had_failed => {
                self.feed
                    .offer(Line { level: Level::Info, text: format!("{path} is written again").as_bytes() });
            }
            _ => {}
        }
        outcome.is_ok()
    }
}

impl LogFile {
    /// Writes all of `bytes`, or none.
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        // Opening it again follows a tool that moves or removes logs.
        let open = self.file.take().filter(|_| self.opened_at.elapsed() < RETRY);
        let mut file = open.map_or_else(|| self.open(), Ok)?;
        let mut length = file.metadata()?.len();
        if length >= MAX_FILE_BYTES {
            drop(file);
            fs::rename(&self.path, self.path.with_file_name(OLDER_FILE))?;
            (file, length) = (self.open()?, 0);
        }
        file.write_all(bytes).inspect_err(|_| drop(file.set_len(length)))?;
        self.file = Some(file);
        Ok(())
    }

    fn open(&mut self) -> io::Result<File> {
        self.opened_at = Instant::now();
        self.path.parent().map(fs::create_dir_all).transpose()?;
        File::options().append(true).create(true).open(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    /// Standard output is a pipe that nobody reads until `script` is over.
    fn shown(
        home: &Path,
        log: Destination,
        script: impl FnOnce(&mut dyn Write, &Attention),
    ) -> (String, u64) {
        let ((mut reader, writer), vitals) = (io::pipe().unwrap(), Vitals::new("duel"));
        let printer = Printer::start(Box::new(writer), LogFormat::Text).unwrap();
        let plan = Plan { name: "duel".to_owned(), log, ..Plan::default() };
        let (mut console, attention) = Logbook::open(&plan, home, &printer, &vitals);
        script(&mut console, &attention);
        drop((console, printer));
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        (text, vitals.read().lines_dropped)
    }

    #[test]
    fn the_file_has_every_line_and_the_operator_sees_trouble_and_answers() {
        let home = tempfile::tempdir().unwrap();
        File::create(home.path().join(FILE)).unwrap().set_len(MAX_FILE_BYTES).unwrap();

        let (text, _) = shown(home.path(), Destination::File, |console, attention| {
            console.write_all(b"Kill: 1\nWARNING: odd\n").unwrap();
            attention.during(|| console.write_all(b"map: pit\n").unwrap());
        });

        assert_eq!(text, "[duel] WARNING: odd\n[duel] map: pit\n");
        assert_eq!(fs::read_to_string(home.path().join(FILE)).unwrap().lines().count(), 3);
        assert_eq!(home.path().join(OLDER_FILE).metadata().unwrap().len(), MAX_FILE_BYTES);
    }

    #[test]
    fn lines_that_the_disk_refuses_are_shown_after_one_warning() {
        let not_a_folder = tempfile::NamedTempFile::new().unwrap();

        let (text, _) =
            shown(not_a_folder.path(), Destination::File, |console, _| console.write_all(b"a\nb\n").unwrap());

        let (warning, rest) = text.split_once('\n').unwrap();
        assert!(warning.starts_with("[duel] WARNING: cannot write ") && warning.contains(FILE), "{text}");
        assert_eq!(rest, "[duel] a\n[duel] b\n");
    }

    #[test]
    fn a_flood_does_not_wait_for_standard_output_and_what_is_dropped_is_counted() {
        let flood = |console: &mut dyn Write, _: &Attention| {
            (0..5000).for_each(|_| writeln!(console, "{:900}", "flood").unwrap());
        };

        let (text, dropped) = shown(Path::new("unused"), Destination::Stdout, flood);

        assert!(dropped > 0 && text.matches("flood").count() as u64 + dropped == 5000);
    }
}
