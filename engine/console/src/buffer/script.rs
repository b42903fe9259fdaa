//! One piece of queued text, and how it splits into commands.

use super::{Account, Command};
use crate::quoting::line_rights;
use crate::{Args, Rights};

/// What a script is counted as beyond its text, so that many short ones cannot fill the memory.
pub(super) const OVERHEAD: usize = 64;

#[derive(Clone)]
pub(super) struct Script {
    pub text: String,
    /// How much of `text` has run.
    pub done: usize,
    /// The words, if `text` is one command that is not to be split again.
    pub args: Option<Args>,
    pub rights: Rights,
    /// The same, except for the operator's text that somebody else has called.
    pub origin: Rights,
    pub account: Account,
    /// How many insertions led to this one since the last wait.
    pub depth: u32,
    /// Its place in the whole buffer; the lowest runs first.
    pub turn: i64,
}

impl Script {
    pub fn size(&self) -> usize {
        self.text.len() + OVERHEAD
    }

    pub fn take_command(&mut self) -> Command {
        if let Some(args) = self.args.take() {
            self.done = self.text.len();
            return Command { args, rights: self.rights };
        }
        let (line, rest) = split_command(&self.text[self.done..]);
        self.done = self.text.len() - rest.len();
        Command { args: Args::parse(line), rights: line_rights(line, self.rights) }
    }
}

/// The commands in `text`, as the buffer would split it.
pub fn commands_in(mut text: &str) -> impl Iterator<Item = Args> {
    std::iter::from_fn(move || {
        let (line, rest) = split_command(Some(text).filter(|text| !text.is_empty())?);
        text = rest;
        Some(Args::parse(line))
    })
}

/// The first command of `text`, and what follows it.
///
/// A command ends at a line break, even within quotes, at a semicolon outside quotes and comments,
/// or with a `/* */` comment.
fn split_command(text: &str) -> (&str, &str) {
    let bytes = text.as_bytes();
    let mut quoted = false;
    let mut commented = false;
    for at in 0..bytes.len() {
        match bytes[at..] {
            [b'\n' | b'\r', ..] => return (&text[..at], &text[at + 1..]),
            _ if commented => {}
            [b'"', ..] => quoted = !quoted,
            _ if quoted => {}
            [b';', ..] => return (&text[..at], &text[at + 1..]),
            [b'/', b'/', ..] => commented = true,
            [b'/', b'*', ..] => return (&text[..at], text[at + 2..].split_once("*/").unwrap_or_default().1),
            _ => {}
        }
    }
    (text, "")
}
