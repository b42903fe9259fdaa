//! `games.log`, in the form that OpenArena's log parsers read.

use std::fmt::{Arguments, Write};

use harena_sdk::{Cvar, console, files, text, warn};
use harena_shared::configstring;

use crate::{Cvars, World, cvars};

const DIVIDER: &str = "------------------------------------------------------------";
/// The longest that a line waits to be written without `g_logsync`, in milliseconds.
const PATIENCE: i32 = 5000;
/// The most bytes that wait.
const BATCH: usize = 32 * 1024;
/// The room for a serverinfo in OpenArena, which its log states.
const INFO_SIZE: usize = 1024;
/// How many bytes may wait for a full disk.
const MAX_WAITING: usize = 1 << 20;

pub(crate) struct Log {
    path: Option<String>,
    sync: Cvar<bool>,
    echo: bool,
    unwritten: String,
    written_at: i32,
    /// The last write failed, and that has been said.
    failing: bool,
}

impl Log {
    pub fn open(settings: &Cvars, time: i32) -> Self {
        let path = Some(settings.log.get()).filter(|path| !path.is_empty());
        let echo = cvars::engine("dedicated");
        Self {
            path,
            sync: settings.log_sync,
            echo,
            unwritten: String::new(),
            written_at: time,
            failing: false,
        }
    }

    pub fn flush_if_due(&mut self, time: i32) {
        let is_urgent = !self.failing && (self.unwritten.len() >= BATCH || self.sync.get());
        if !self.unwritten.is_empty() && (is_urgent || time - self.written_at >= PATIENCE) {
            self.written_at = time;
            self.flush();
        }
    }

    /// Writes what waits. If the disk is full it goes on waiting, as far as there is room.
    pub fn flush(&mut self) {
        let lines = std::mem::take(&mut self.unwritten);
        let Some(path) = self.path.as_ref().filter(|_| !lines.is_empty()) else { return };
        let outcome = files::append(path, &text::encode(&lines));
        if let (Err(error), false) = (&outcome, self.failing) {
            warn!("cannot write {path}, so its lines wait until there is room: {}", error.reason());
        }
        if outcome.is_err() && lines.len() < MAX_WAITING {
            self.unwritten = lines;
        } else if outcome.is_err() {
            warn!("{} KiB of lines for {path} are given up", lines.len() >> 10);
        }
        self.failing = outcome.is_err();
    }
}

impl World<'_> {
    /// Adds a line to `games.log`, and on a dedicated server to the console.
    pub fn log(&mut self, line: Arguments) {
        let line = one_line(line);
        if self.log.echo {
            console::print(&line);
        }
        if self.log.path.is_some() {
            // The clock starts with the map, and runs on through restarts.
            let _ = write!(self.log.unwritten, "{} {line}", clock(self.time));
        }
    }

    pub(crate) fn log_start(&mut self) {
        let info = self.server.configstring(configstring::SERVER_INFO);
        self.log(format_args!("{DIVIDER}"));
        self.log(format_args!("InitGame: {info}"));
        self.log(format_args!("Info: ServerInfo length: {} of {INFO_SIZE}", info.chars().count()));
    }

    pub(crate) fn log_end(&mut self) {
        self.log(format_args!("ShutdownGame:"));
        self.log(format_args!("{DIVIDER}"));
        self.log.flush();
    }
}

/// Nothing that a player wrote can start a line of its own.
pub(crate) fn one_line(line: Arguments) -> String {
    line.to_string().replace(|character| character < ' ', " ") + "\n"
}

pub(crate) fn clock(milliseconds: i32) -> String {
    format!("{:3}:{:02}", milliseconds / 60_000, milliseconds / 1000 % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_start_with_minutes_and_seconds() {
        assert_eq!([0, 65_999, 60_000_000].map(clock), ["  0:00", "  1:05", "1000:00"]);
    }

    #[test]
    fn chat_cannot_forge_a_line() {
        assert_eq!(one_line(format_args!("say: a: x\n  0:01 Exit:")), "say: a: x   0:01 Exit:\n");
    }
}
