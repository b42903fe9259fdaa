//! Demo files: the messages that a client received, one record each.

use std::ops::RangeInclusive;

use crate::bits::Writer;
use crate::channel::SEND_LIMIT;
use crate::opcode::server;
use crate::{ENTITY_NONE, Gamestate, MAX_MESSAGE_BYTES, ProtocolError};

/// The protocols whose demos can be played. A file is named for its own, as in `duel.dm_71`.
pub const PROTOCOLS: RangeInclusive<i32> = 66..=71;

/// What follows the last record.
pub const END: [u8; 8] = [0xFF; 8];

/// One message, for [`ClientEnd::receive_message`](crate::ClientEnd::receive_message).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record<'a> {
    /// Its sequence number.
    pub sequence: i32,
    /// Its bytes, which are not scrambled.
    pub message: &'a [u8],
}

/// Why the rest of a demo cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DemoError {
    /// The file stops before its end marker, as when the recording engine crashed.
    #[error("the demo is cut short")]
    Truncated,
    /// A record states this length.
    #[error("a demo message claims {0} bytes; the limit is {MAX_MESSAGE_BYTES}")]
    Length(i32),
}

impl Record<'_> {
    /// The record as a file holds it.
    pub fn encode(&self) -> Vec<u8> {
        [&self.sequence.to_le_bytes(), &(self.message.len() as i32).to_le_bytes(), self.message].concat()
    }
}

/// The message that opens a demo which starts in the middle of a match.
pub fn opening(gamestate: &Gamestate) -> Result<Vec<u8>, ProtocolError> {
    let mut out = Writer::default();
    out.int(0);
    out.byte(server::GAMESTATE);
    let has_all_baselines = gamestate.write(&mut out, gamestate.command_sequence, SEND_LIMIT) == ENTITY_NONE;
    out.byte(server::END);
    match out.length() {
        length if length <= MAX_MESSAGE_BYTES && has_all_baselines => Ok(out.finish()),
        length => Err(ProtocolError::TooLong(length.max(MAX_MESSAGE_BYTES))),
    }
}

/// The records of a demo file, up to its end marker or the first error.
pub fn records(file: &[u8]) -> impl Iterator<Item = Result<Record<'_>, DemoError>> {
    let mut rest = Some(file);
    std::iter::from_fn(move || {
        let next = split_record(rest.take()?).transpose()?;
        Some(next.map(|(record, after)| {
            rest = Some(after);
            record
        }))
    })
}

/// The first record in `bytes` and what follows it, or nothing at the end marker.
pub fn split_record(bytes: &[u8]) -> Result<Option<(Record<'_>, &[u8])>, DemoError> {
    let (sequence, bytes) = bytes.split_first_chunk().ok_or(DemoError::Truncated)?;
    let (length, bytes) = bytes.split_first_chunk().ok_or(DemoError::Truncated)?;
    let length = match i32::from_le_bytes(*length) {
        -1 => return Ok(None),
        length if (0..=MAX_MESSAGE_BYTES as i32).contains(&length) => length as usize,
        length => return Err(DemoError::Length(length)),
    };
    let (message, rest) = bytes.split_at_checked(length).ok_or(DemoError::Truncated)?;
    Ok(Some((Record { sequence: i32::from_le_bytes(*sequence), message }, rest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_before_the_damage_are_kept() {
        let first = Ok(Record { sequence: 7, message: b"hi" });
        for (tail, error) in [
            (&b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFFjunk"[..], None),
            (b"", Some(DemoError::Truncated)),
            (b"\x08\0\0\0\x02\0\0\0h", Some(DemoError::Truncated)),
            (b"\x08\0\0\0\xFE\xFF\xFF\xFF", Some(DemoError::Length(-2))),
            (b"\x08\0\0\0\0\0\0\x01", Some(DemoError::Length(1 << 24))),
        ] {
            let file = [b"\x07\0\0\0\x02\0\0\0hi", tail].concat();
            let expected: Vec<_> = std::iter::once(first).chain(error.map(Err)).collect();
            assert_eq!(records(&file).collect::<Vec<_>>(), expected);
        }
    }
}
