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
        out.extend_from_slice(&[SYSCALL, a, b, c]);
        signed(out, number);
        unsigned(out, journal.numbers().into());
        unsigned(out, reads.len() as u32);
        reads.iter().for_each(|read| span(out, read));
        writes(out, journal, memory, None);
        if let Ok(word) = answer {
            out.push(0);
            signed(out, *word);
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
    unsigned(out, journal.writes().len() as u32);
    for &(address, written) in journal.writes() {
        let mut bytes = &memory[address..][..written.length as usize];
        // Most of a buffer for text is zeroes, which are left out.
        if written.is_text
            && let Some(end) = bytes.iter().position(|&byte| byte == 0)
            && bytes[end..].iter().fold(0, |all, byte| all | byte) == 0
        {
            bytes = &bytes[..end];
        }
        span(out, &Span { place: players.map_or(written.place, |it| written.place.among(it)), ..written });
        unsigned(out, bytes.len() as u32);
        out.extend_from_slice(bytes);
    }
}

#[inline]
fn span(out: &mut Vec<u8>, span: &Span) {
    match *span {
        Span { place: Place::Argument(index, 0), length: length @ ..0x80, is_text } => {
            out.extend_from_slice(&[0, index, 0, length as u8, is_text.into()]);
        }
        _ => rare_span(out, span),
    }
}

#[inline(never)]
fn rare_span(out: &mut Vec<u8>, &Span { place, length, is_text }: &Span) {
    let (Place::Argument(_, offset) | Place::Player(_, offset) | Place::Absolute(offset)) = place;
    match place {
        Place::Argument(index, _) => out.extend_from_slice(&[0, index]),
        Place::Player(client, _) => out.extend_from_slice(&[1, client]),
        Place::Absolute(_) => out.push(2),
    }
    unsigned(out, offset);
    unsigned(out, length);
    out.push(is_text.into());
}

#[inline]
fn signed(out: &mut Vec<u8>, number: i32) {
    unsigned(out, ((number << 1) ^ (number >> 31)).cast_unsigned());
}

#[inline]
fn unsigned(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
