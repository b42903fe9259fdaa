//! Commands from standard input, and the signals that ask a program to end.

mod editor;
mod signals;
mod tty;

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use editor::Editor;
use harena_common::{Common, Unfinished};
use harena_console::{CvarFlags, CvarSpec, Rights};
use harena_formats::text;
use harena_net::Waker;
use signal_hook::consts::{SIGINT, SIGTERM};

/// A longer line is taken in pieces.
const MAX_LINE_BYTES: u64 = 1 << 20;
const LINES_PER_FRAME: usize = 1000;
/// How often a job in the background looks whether it has its terminal back.
const RETRY: Duration = Duration::from_millis(500);

const EDITING: CvarSpec = CvarSpec::new(
    "ttycon",
    "1",
    CvarFlags::INIT.union(CvarFlags::PROTECTED),
    "Whether a terminal has line editing, history and completion",
);

/// Lines from standard input, as the operator's commands. Ctrl+C is a `quit`; the end of the input is not.
///
/// On a terminal the lines can be edited. Dropping this leaves the terminal as it was found.
pub struct Terminal {
    inputs: mpsc::Receiver<Input>,
    interrupted: Arc<AtomicBool>,
    /// Is set by SIGTERM, where that does not quit.
    terminated: Arc<AtomicBool>,
    is_draining: AtomicBool,
    editor: Option<Editor>,
}

/// Where a server's [`Terminal`] differs from a player's.
#[derive(Clone, Copy)]
pub(crate) struct Habits {
    /// Whether lines may be edited, which puts a prompt among the output.
    pub edits: bool,
    /// Whether the first SIGTERM asks for a drain.
    pub drains: bool,
    /// Whether SIGHUP is left to [`HangUps`].
    pub reloads: bool,
}

/// SIGHUP, as a request to reload.
pub(crate) struct HangUps(Arc<AtomicBool>);

/// What the thread that reads has for the one that runs commands.
enum Input {
    /// In game text.
    Line(String),
    /// The line up to the cursor, and where to send what its last word could become.
    Complete(String, mpsc::Sender<Vec<String>>),
}

/// The reading thread's end.
#[derive(Clone)]
struct Outlet {
    inputs: mpsc::SyncSender<Input>,
    interrupted: Arc<AtomicBool>,
    waker: Waker,
}

impl Terminal {
    /// Starts reading. `waker` is woken whenever [`Self::take_lines`] has something to do.
    pub fn start(common: &mut Common, waker: Waker) -> Self {
        Self::start_with(common, waker, Habits { edits: true, drains: false, reloads: false })
    }

    pub(crate) fn start_with(common: &mut Common, waker: Waker, habits: Habits) -> Self {
        tty::keep_running_in_background();
        let [interrupted, terminated]: [Arc<AtomicBool>; 2] = Default::default();
        for (signal, flag) in
            [(SIGINT, &interrupted), (SIGTERM, if habits.drains { &terminated } else { &interrupted })]
        {
            signals::hear(signal, Arc::clone(flag), Arc::clone(&interrupted));
        }
        if !habits.reloads {
            tty::on_hang_up(Arc::clone(&interrupted), false);
        }
        let (sender, inputs) = mpsc::sync_channel(64);
        let outlet = Outlet { inputs: sender, interrupted: Arc::clone(&interrupted), waker };
        let editing = common.cvars.declare(&EDITING);
        let editor =
            if habits.edits && common.cvars[editing].bool() { Editor::start(common, &outlet) } else { None };
        if editor.is_none() {
            thread::spawn(move || while read_line().is_some_and(|line| outlet.send(Input::Line(line))) {});
        }
        Self { inputs, interrupted, terminated, is_draining: AtomicBool::new(false), editor }
    }

    /// Whether the first SIGTERM has just come. The second is a `quit`.
    pub(crate) fn is_asked_to_drain(&self) -> bool {
        let is_asked = self.terminated.swap(false, Ordering::Relaxed);
        let is_again = is_asked && self.is_draining.swap(true, Ordering::Relaxed);
        self.interrupted.fetch_or(is_again, Ordering::Relaxed);
        is_asked && !is_again
    }

    /// Standard output, for whole lines that must not break into the one that is being edited.
    pub(crate) fn output(&self) -> Box<dyn Write + Send> {
        self.editor.as_ref().map_or_else(|| Box::new(io::stdout()) as _, Editor::output)
    }

    /// Queues the lines that have come, and returns whether there were any. It never waits.
    pub fn take_lines(&self, common: &mut Common) -> bool {
        if self.interrupted.load(Ordering::Relaxed) {
            common.request_quit();
        }
        let mut has_lines = false;
        for input in self.inputs.try_iter().take(LINES_PER_FRAME) {
            match input {
                Input::Line(line) => {
                    common.queue(line.trim_start_matches(['/', '\\']), Rights::Operator);
                    has_lines = true;
                }
                Input::Complete(line, reply) => drop(reply.send(Unfinished::new(&line).candidates(common))),
            }
        }
        has_lines
    }
}

impl HangUps {
    /// Until this is called, the signal ends the process.
    pub fn hear() -> Self {
        let flag = Arc::default();
        tty::on_hang_up(Arc::clone(&flag), true);
        Self(flag)
    }

    /// Whether one has come since this was last asked.
    pub fn has_come(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

impl Outlet {
    /// Returns whether anybody still listens.
    fn send(&self, input: Input) -> bool {
        let is_heard = self.inputs.send(input).is_ok();
        self.waker.wake();
        is_heard
    }

    fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
        self.waker.wake();
    }
}

fn read_line() -> Option<String> {
    let mut line = Vec::new();
    loop {
        match io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(1..) => return Some(text::decode_file(&line)),
            Err(_) if io::stdin().is_terminal() => thread::sleep(RETRY),
            _ => return None,
        }
    }
}
