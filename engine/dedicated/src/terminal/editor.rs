//! A terminal's edited line, which stays whole below the console's text.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use harena_common::{Common, History, Unfinished};
use harena_formats::text;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, ExternalPrinter, Helper};

use super::tty::{self, Mode};
use super::{Input, Outlet, RETRY};

const PROMPT: &str = "] ";

/// Pieces of text that may wait for the terminal, as while it is paused. A match is never held up for it.
const MAX_UNPRINTED: usize = 1 << 16;
/// How long the other threads are waited for: for a completion, and for the last text at the end.
const PATIENCE: Duration = Duration::from_secs(1);
/// The editor does not say when it has drawn the text that it was handed.
const DRAWING_TIME: Duration = Duration::from_millis(50);

type LineEditor = rustyline::Editor<Outlet, MemHistory>;

/// Two threads: one edits lines, and one hands it the console's text.
pub struct Editor {
    /// `None` ends the printing.
    texts: SyncSender<Option<String>>,
    /// Closes when that has happened.
    printed: Receiver<()>,
    /// From before the first line was edited. A job in the background would see the shell's.
    mode: Arc<OnceLock<Option<Mode>>>,
}

/// Where the console's text goes meanwhile.
struct Output {
    texts: SyncSender<Option<String>>,
    /// The editor would end an unfinished line.
    unfinished: Vec<u8>,
    has_gap: bool,
}

impl Editor {
    /// Gives `None` unless input and output are both a terminal that can be driven.
    pub fn start(common: &mut Common, outlet: &Outlet) -> Option<Self> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .bracketed_paste(false)
            .max_history_size(History::MAX_LINES)
            .ok()?
            .build();
        let mut editor = LineEditor::with_history(config.clone(), MemHistory::with_config(&config)).ok()?;
        let printer = editor.create_external_printer().ok()?;
        editor.set_helper(Some(outlet.clone()));

        let (texts, waiting) = mpsc::sync_channel(MAX_UNPRINTED);
        let (is_printing, printed) = mpsc::channel();
        thread::spawn(move || {
            print(printer, &waiting);
            drop((waiting, is_printing));
        });

        let (history, outlet) = (History::new(common.vfs.clone()), outlet.clone());
        let this = Self { texts, printed, mode: Arc::default() };
        common.log.set_output(this.output());
        let (mode, texts) = (this.mode.clone(), this.texts.clone());
        thread::spawn(move || edit(editor, &history, &outlet, &mode, &texts));
        Some(this)
    }

    /// Where to write text that is to appear above the edited line.
    pub fn output(&self) -> Box<dyn Write + Send> {
        Box::new(Output { texts: self.texts.clone(), unfinished: Vec::new(), has_gap: false })
    }
}

impl Drop for Editor {
    /// The editing thread cannot be stopped while it reads, so its work is undone from here.
    fn drop(&mut self) {
        if self.texts.try_send(None).is_ok() {
            self.printed.recv_timeout(PATIENCE).ok();
        }
        if let Some(mode) = self.mode.get().filter(|_| tty::is_in_foreground()) {
            thread::sleep(DRAWING_TIME);
            mode.iter().for_each(Mode::restore);
            io::stdout().write_all(b"\r\x1b[K").and_then(|()| io::stdout().flush()).ok();
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unfinished.extend(bytes);
        let line_end = bytes.iter().rposition(|&byte| byte == b'\n');
        let kept = match line_end {
            Some(at) => bytes.len() - at - 1,
            None if self.unfinished.len() < 4096 => return Ok(bytes.len()),
            None => 0,
        };
        let lines: Vec<u8> = self.unfinished.drain(..self.unfinished.len() - kept).collect();
        let gap = if self.has_gap { "(The terminal fell behind, so some text is left out.)\n" } else { "" };
        match self.texts.try_send(Some(format!("{gap}{}", String::from_utf8_lossy(&lines)))) {
            Err(TrySendError::Disconnected(_)) => io::stdout().write_all(&lines)?,
            outcome => self.has_gap = outcome.is_err(),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Completer for Outlet {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let (reply, answer) = mpsc::channel();
        self.send(Input::Complete(line[..cursor].to_owned(), reply));
        let mut candidates = answer.recv_timeout(PATIENCE).unwrap_or_default();
        if let [only] = &mut candidates[..] {
            only.push(' ');
        }
        Ok((Unfinished::new(&line[..cursor]).start, candidates))
    }
}

impl Hinter for Outlet {
    type Hint = String;
}

impl Highlighter for Outlet {}

impl Validator for Outlet {}

impl Helper for Outlet {}

fn edit(
    mut editor: LineEditor,
    history: &History,
    outlet: &Outlet,
    mode: &OnceLock<Option<Mode>>,
    texts: &SyncSender<Option<String>>,
) {
    history.lines().iter().for_each(|line| drop(editor.add_history_entry(line)));
    let mut is_saving = true;
    loop {
        if !tty::is_in_foreground() {
            thread::sleep(RETRY);
            continue;
        }
        mode.get_or_init(Mode::save);
        match editor.readline(PROMPT) {
            Ok(line) => {
                editor.add_history_entry(&line).ok();
                // This comes first, since the line may be `quit`.
                if is_saving && let Err(error) = history.add(&line) {
                    texts.try_send(Some(format!("WARNING: the history is not saved: {error}\n"))).ok();
                    is_saving = false;
                }
                if !outlet.send(Input::Line(text::decode(line.as_bytes()))) {
                    return;
                }
            }
            // The terminal is now as it was, so a second Ctrl+C is a signal, which ends the process at once.
            Err(ReadlineError::Interrupted) => return outlet.interrupt(),
            Err(_) => thread::sleep(RETRY),
        }
    }
}

/// Joins what has piled up, so that the edited line is drawn again only once.
fn print(mut printer: impl ExternalPrinter, waiting: &Receiver<Option<String>>) {
    while let Ok(Some(mut text)) = waiting.recv() {
        let is_last = waiting.try_iter().take(1000).any(|more| more.map(|more| text += &more).is_none());
        printer.print(text).ok();
        if is_last {
            return;
        }
    }
}
