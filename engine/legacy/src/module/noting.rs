//! Puts a legacy game's traps on a tape.
//!
//! Bots make thousands of traps in a frame, and going through serde doubled their cost. So this writes by hand
//! what `taped` reads with serde: in postcard's encoding, with variants by their order and numbers as varints.

use harena_vm::host::{Checked, Violation};
use harena_vm::tape::{Cue, Landmarks, Tape};

use crate::journal::{Journal, MAX_READS, Place, Span};

/// The first byte of [`Cue::Syscall`].
const SYSCALL: u8 = 1;
/// No span takes more, with the length of its bytes; nor does what comes before the spans.
const SPAN_BYTES: usize = 20;

/// Notes a trap that has just run.
#[inline]
pub(super) fn trap(tape: &mut Tape, journal: &Journal, memory: &[u8], number: i32, answer: &Checked<i32>) {
    tape.put_encoded((1 + MAX_READS) * SPAN_BYTES + size_of_writes(journal), |out| {
        let ([a, b, c], reads) = (journal.mark(number), journal.reads());
        let head = Run::of([SYSCALL, a, b, c]).signed(number).unsigned(journal.numbers().into());
        head.byte(reads.len() as u8).write(out);
        reads.iter().for_each(|read| span(read).write(out));
        writes(out, journal, memory, None);
        if let Ok(word) = answer {
            Run::of([0]).signed(*word).write(out);
        }
    });
    if let Err(Violation(cause)) = answer {
        tape.put(&Err::<i32, _>(cause));
    }
}

/// Notes what the engine has written outside any trap, if anything.
pub(super) fn aside(tape: &mut Tape, journal: &Journal, memory: &[u8], players: Landmarks) {
    if !journal.writes().is_empty() {
        tape.put(&Cue::Wrote);
        tape.put_encoded(size_of_writes(journal), |out| writes(out, journal, memory, Some(players)));
    }
}

#[inline]
fn size_of_writes(journal: &Journal) -> usize {
    journal
        .writes()
        .iter()
        .fold(SPAN_BYTES, |size, (_, span)| size.saturating_add(SPAN_BYTES + span.length as usize))
}

#[inline]
fn writes(out: &mut Vec<u8>, journal: &Journal, memory: &[u8], players: Option<Landmarks>) {
    Run::of([]).unsigned(journal.writes().len() as u32).write(out);
    for &(address, written) in journal.writes() {
        let mut bytes = &memory[address..][..written.length as usize];
        // Most of a buffer for text is zeroes, which are left out.
        if written.is_text
            && let Some(end) = bytes.iter().position(|&byte| byte == 0)
            && bytes[end..].iter().fold(0, |all, byte| all | byte) == 0
        {
            bytes = &bytes[..end];
        }
        let place = players.map_or(written.place, |it| written.place.among(it));
        span(&Span { place, ..written }).write(out);
        Run::of([]).unsigned(bytes.len() as u32).write(out);
        out.extend_from_slice(bytes);
    }
}

#[inline(always)]
fn span(&Span { place, length, is_text }: &Span) -> Run {
    let place = match place {
        Place::Argument(index, offset) => Run::of([0, index]).unsigned(offset),
        Place::Player(client, offset) => Run::of([1, client]).unsigned(offset),
        Place::Absolute(address) => Run::of([2]).unsigned(address),
    };
    place.unsigned(length).byte(is_text.into())
}

/// Up to 16 bytes, gathered in registers: each byte pushed onto a vector would check and store its length.
#[derive(Clone, Copy)]
struct Run {
    bytes: u128,
    length: usize,
}

impl Run {
    #[inline(always)]
    fn of<const N: usize>(bytes: [u8; N]) -> Self {
        bytes.into_iter().fold(Self { bytes: 0, length: 0 }, Self::byte)
    }

    #[inline(always)]
    fn byte(self, byte: u8) -> Self {
        self.then(byte.into(), 1)
    }

    #[inline(always)]
    fn signed(self, number: i32) -> Self {
        self.unsigned(((number << 1) ^ (number >> 31)).cast_unsigned())
    }

    /// Seven bits to a byte, with the eighth set in all but the last. No branch, since none could be foreseen.
    #[inline(always)]
    fn unsigned(self, number: u32) -> Self {
        let length = (number | 1).ilog2() as usize / 7 + 1;
        let spread = (0..5).fold(0, |all, group| all | (u64::from(number) & 0x7f << (7 * group)) << group);
        self.then(spread | 0x8080_8080 >> (8 * (5 - length)), length)
    }

    #[inline(always)]
    fn then(self, bytes: u64, length: usize) -> Self {
        Self { bytes: self.bytes | u128::from(bytes) << (8 * self.length), length: self.length + length }
    }

    #[inline(always)]
    fn write(self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        out.extend_from_slice(&self.bytes.to_le_bytes());
        out.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_take_seven_bits_to_a_byte() {
        for (number, bytes) in [
            (0, &[0][..]),
            (0x7f, &[0x7f]),
            (0x80, &[0x80, 1]),
            (0x3fff, &[0xff, 0x7f]),
            (0x4000, &[0x80, 0x80, 1]),
            (1 << 21, &[0x80, 0x80, 0x80, 1]),
            (u32::MAX, &[0xff, 0xff, 0xff, 0xff, 0xf]),
        ] {
            let mut out = vec![9];
            Run::of([8]).unsigned(number).signed(-2).write(&mut out);
            assert_eq!(out, [&[9, 8], bytes, &[3]].concat());
        }
    }
}
