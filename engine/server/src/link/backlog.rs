//! Reliable commands that wait for room among the 64 that a client keeps.

use std::collections::VecDeque;
use std::time::Duration;

use harena_protocol::{MAX_RELIABLE_COMMANDS, Overflow, ServerEnd};

/// Adding or kicking 63 bots at once makes about 300 messages.
const MAX_MESSAGES: usize = 1024;
const MAX_BYTES: usize = 1 << 20;

/// A stock client acknowledges a command as it comes, but keeps it until a later snapshot is shown.
const RUN_WITHIN: Duration = Duration::from_millis(250);

/// A little less than each command of a long configstring carries.
const PIECE_BYTES: usize = 990;

pub(crate) enum Reliable {
    Command(String),
    Configstring(usize, String),
}

#[derive(Default)]
pub(crate) struct Backlog {
    waiting: VecDeque<Reliable>,
    bytes: usize,
    /// When each command was acknowledged that the client may not have run yet.
    unrun: VecDeque<Duration>,
}

impl Reliable {
    fn bytes(&self) -> usize {
        let (Self::Command(text) | Self::Configstring(_, text)) = self;
        text.len()
    }
}

impl Backlog {
    /// Returns whether there was room.
    pub fn push(&mut self, message: Reliable) -> bool {
        let has_room = self.waiting.len() < MAX_MESSAGES && self.bytes + message.bytes() <= MAX_BYTES;
        if has_room {
            self.bytes += message.bytes();
            self.waiting.push_back(message);
        }
        has_room
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn note_acknowledged(&mut self, now: Duration, count: usize) {
        self.unrun.extend(std::iter::repeat_n(now, count));
        self.unrun.drain(..self.unrun.len().saturating_sub(MAX_RELIABLE_COMMANDS));
    }

    /// Moves as many messages into the protocol's window as the client has room for.
    pub fn work_off(&mut self, now: Duration, end: &mut ServerEnd) {
        while self.unrun.pop_front_if(|acknowledged| *acknowledged + RUN_WITHIN <= now).is_some() {}
        while let Some(message) = self.waiting.front() {
            let commands = message.bytes() / PIECE_BYTES + 1;
            if end.pending_commands() + self.unrun.len() + commands > MAX_RELIABLE_COMMANDS {
                break;
            }
            let queued = match message {
                Reliable::Command(command) => end.queue_command(command),
                Reliable::Configstring(index, value) => end.queue_configstring(*index, value),
            };
            if queued == Err(Overflow::Full) {
                break;
            }
            self.bytes -= message.bytes();
            self.waiting.pop_front();
        }
    }
}
