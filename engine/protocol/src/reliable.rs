//! Commands that are repeated in every message until the other side acknowledges them.

use std::collections::VecDeque;

use harena_formats::text;

use crate::bits::{Reader, Writer, wire_text};
use crate::{MAX_COMMAND_BYTES, MAX_RELIABLE_COMMANDS, ProtocolError};

/// More pending text than this is given up for a goodbye.
const GOODBYE_COMPANY_BYTES: usize = 4096;

/// Why a reliable command was not queued.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Overflow {
    /// The other side is too far behind. It can no longer be kept in step, so end the connection.
    #[error("more than {MAX_RELIABLE_COMMANDS} reliable commands await acknowledgement")]
    Full,
    /// The command is this many bytes long. The connection is unharmed.
    #[error("a command of {0} bytes is too long; the limit is {MAX_COMMAND_BYTES}")]
    TooLong(usize),
}

/// A reliable command as it is on the wire. Number 0 is the empty one that a connection starts from.
#[derive(Debug, Default, Clone)]
pub struct Command {
    pub sequence: i32,
    pub text: String,
}

impl Command {
    pub fn write(&self, out: &mut Writer, opcode: u8) {
        out.byte(opcode);
        out.int(self.sequence);
        out.text(&self.text);
    }

    /// Reads what follows the opcode.
    pub fn read(input: &mut Reader) -> Result<Self, ProtocolError> {
        // Stock peers can send one byte more than they are sure to deliver.
        Ok(Self { sequence: input.int()?, text: input.text(MAX_COMMAND_BYTES + 1)? })
    }
}

/// The commands that one side has sent.
#[derive(Debug, Default)]
pub struct Outbox {
    /// The last one acknowledged, whose text keys what the other side sends.
    acknowledged: Command,
    pending: VecDeque<Command>,
}

impl Outbox {
    /// Queues all of `commands`, or none.
    pub fn queue(&mut self, commands: &[impl AsRef<str>]) -> Result<(), Overflow> {
        let longest = commands.iter().map(|command| text::len(command.as_ref())).max().unwrap_or(0);
        if longest > MAX_COMMAND_BYTES {
            return Err(Overflow::TooLong(longest));
        } else if self.pending.len() + commands.len() > MAX_RELIABLE_COMMANDS {
            return Err(Overflow::Full);
        }
        commands.iter().for_each(|command| self.push(command.as_ref()));
        Ok(())
    }

    /// Queues `command`, cut to fit, in a place kept for the last one of a connection.
    pub fn queue_goodbye(&mut self, command: &str) {
        // It must share one message with all before it, since no acknowledgement is waited for.
        if self.pending.iter().map(|command| command.text.len()).sum::<usize>() > GOODBYE_COMPANY_BYTES {
            self.pending.iter_mut().for_each(|command| command.text.clear());
        }
        if self.pending.len() <= MAX_RELIABLE_COMMANDS {
            self.push(text::truncate(command, MAX_COMMAND_BYTES));
        }
    }

    /// The command queued last.
    pub fn latest(&self) -> &Command {
        self.pending.back().unwrap_or(&self.acknowledged)
    }

    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// The text of command `sequence`, if the other side could honestly acknowledge it now.
    pub fn text(&self, sequence: i32) -> Result<&str, ProtocolError> {
        let mut candidates = std::iter::once(&self.acknowledged).chain(&self.pending);
        match candidates.find(|command| command.sequence == sequence) {
            Some(command) => Ok(&command.text),
            None => Err(ProtocolError::out_of_range("command acknowledgement", sequence)),
        }
    }

    pub fn acknowledge(&mut self, sequence: i32) {
        while let Some(command) = self.pending.pop_front_if(|command| command.sequence <= sequence) {
            self.acknowledged = command;
        }
    }

    /// Writes the pending commands, oldest first, as far as `limit` bytes. Says whether all fitted.
    pub fn write(&self, out: &mut Writer, opcode: u8, limit: usize) -> bool {
        self.pending.iter().all(|command| out.within(limit, |out| command.write(out, opcode)))
    }

    fn push(&mut self, text: &str) {
        self.pending.push_back(Command { sequence: self.latest().sequence + 1, text: wire_text(text) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_takes_only_a_goodbye() {
        let mut outbox = Outbox::default();
        outbox.queue(&["x"; 63]).unwrap();
        assert_eq!(outbox.queue(&["y", "z"]), Err(Overflow::Full));
        outbox.queue(&["y"]).unwrap();
        assert_eq!(outbox.queue(&["z"]), Err(Overflow::Full));
        outbox.queue_goodbye("disconnect");
        outbox.queue_goodbye("again");
        assert_eq!((outbox.latest().sequence, outbox.latest().text.as_str()), (65, "disconnect"));
    }

    #[test]
    fn an_overlong_command_is_refused_whole() {
        let mut outbox = Outbox::default();
        assert_eq!(outbox.queue(&["x".repeat(1023)]), Err(Overflow::TooLong(1023)));
        assert_eq!(outbox.queue(&["é".repeat(1022)]), Ok(()));
        assert_eq!(outbox.pending(), 1);
    }

    #[test]
    fn only_commands_in_flight_can_be_acknowledged() {
        let mut outbox = Outbox::default();
        outbox.queue(&["a", "b%", "c"]).unwrap();
        outbox.acknowledge(2);
        assert_eq!((outbox.text(2), outbox.text(3), outbox.pending()), (Ok("b."), Ok("c"), 1));
        assert!([i32::MIN, 1, 4, i32::MAX].iter().all(|&sequence| outbox.text(sequence).is_err()));
    }
}
