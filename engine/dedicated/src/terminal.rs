//! Commands from standard input, and the signals that ask a program to end.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use harena_common::Common;
use harena_console::Rights;
use harena_formats::text;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A longer line is taken in pieces.
const MAX_LINE_BYTES: u64 = 1 << 20;
const LINES_PER_FRAME: usize = 1000;
/// How often a job in the background looks whether it has its terminal back.
const RETRY: Duration = Duration::from_millis(500);

/// Lines from standard input, as the operator's commands. Ctrl+C is a `quit`; the end of the input is not.
pub struct Terminal {
    lines: mpsc::Receiver<String>,
    interrupted: Arc<AtomicBool>,
}

impl Terminal {
    /// Starts reading.
    pub fn open() -> Self {
        keep_running_in_background();
        let (sender, lines) = mpsc::sync_channel(64);
        thread::spawn(move || while read_line().is_some_and(|line| sender.send(line).is_ok()) {});
        let interrupted = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            // A second one ends the process at once. So does the first, if these fail.
            flag::register_conditional_default(signal, Arc::clone(&interrupted)).ok();
            flag::register(signal, Arc::clone(&interrupted)).ok();
        }
        Self { lines, interrupted }
    }

    /// Queues the lines that have come, waiting up to `patience` for the first.
    pub fn feed(&self, common: &mut Common, patience: Duration) {
        if self.interrupted.load(Ordering::Relaxed) {
            return common.request_quit();
        }
        match self.lines.recv_timeout(patience) {
            Ok(first) => {
                let lines = std::iter::once(first).chain(self.lines.try_iter().take(LINES_PER_FRAME));
                lines.for_each(|line| common.queue(line.trim_start_matches(['/', '\\']), Rights::Operator));
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => thread::sleep(patience),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
        }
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

/// A Unix job that reads its terminal from the background is stopped, unless it ignores the signal for that.
#[allow(unsafe_code, reason = "the standard library cannot ignore a signal")]
fn keep_running_in_background() {
    #[cfg(unix)]
    // SAFETY: no handler is installed, so no code runs when the signal comes.
    unsafe {
        libc::signal(libc::SIGTTIN, libc::SIG_IGN);
    }
}
