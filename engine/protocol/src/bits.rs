//! The bit stream that messages are written in.
//!
//! Bits fill each byte from the lowest up. A value's odd low bits go as they are, and each whole byte
//! above them as its Huffman code.

use harena_formats::text;

use crate::ProtocolError;
use crate::huffman::fixed;

/// The byte that stands for `character` on the wire.
///
/// Stock peers make this change on both reading and writing, and key their scrambling on the result.
pub fn wire_byte(character: char) -> u8 {
    match text::byte(character) {
        0 | b'%' | 128.. => b'.',
        byte => byte,
    }
}

/// `text` as the other side will see it.
pub fn wire_text(text: &str) -> String {
    text.chars().map(|character| char::from(wire_byte(character))).collect()
}

/// A message being written.
#[derive(Default)]
pub struct Writer {
    /// Whole words of 32 bits.
    bytes: Vec<u8>,
    /// The bits after those, and how many they are. The rest of `pending` is zero.
    pending: u64,
    pending_bits: u32,
}

impl Writer {
    /// Writes the low `width` bits of `value` without compression.
    #[inline]
    pub fn raw(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value & mask(width)) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.pending_bits) = (self.pending >> 32, self.pending_bits - 32);
        }
    }

    /// Writes `count` flags that are clear.
    pub fn zeros(&mut self, count: u32) {
        (0..count / 32).for_each(|_| self.raw(0, 32));
        self.raw(0, count % 32);
    }

    /// Writes a flag, and returns it so that the caller can branch on it.
    pub fn bit(&mut self, set: bool) -> bool {
        self.raw(set.into(), 1);
        set
    }

    pub fn byte(&mut self, byte: u8) {
        let (code, length) = fixed::encode(byte);
        self.raw(code, length);
    }

    /// Writes the low `width` bits of `value`.
    pub fn bits(&mut self, value: i32, width: u32) {
        let odd = width % 8;
        self.raw(value as u32, odd);
        for shift in (odd..width).step_by(8) {
            self.byte((value >> shift) as u8);
        }
    }

    pub fn int(&mut self, value: i32) {
        self.bits(value, 32);
    }

    pub fn text(&mut self, text: &str) {
        text.chars().for_each(|character| self.byte(wire_byte(character)));
        self.byte(0);
    }

    /// Keeps what `write` adds only if the message is then at most `limit` bytes long.
    pub fn within(&mut self, limit: usize, write: impl FnOnce(&mut Self)) -> bool {
        let (length, pending) = (self.bytes.len(), (self.pending, self.pending_bits));
        write(self);
        let fits = self.length() <= limit;
        if !fits {
            self.bytes.truncate(length);
            (self.pending, self.pending_bits) = pending;
        }
        fits
    }

    /// The bytes that `finish` would give. Stock readers need one spare bit at the end.
    pub fn length(&self) -> usize {
        self.bytes.len() + self.pending_bits as usize / 8 + 1
    }

    pub fn finish(mut self) -> Vec<u8> {
        let rest = self.length() - self.bytes.len();
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..rest]);
        self.bytes
    }
}

/// A message being read.
pub struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// Reads `width` uncompressed bits, 24 at most.
    pub fn raw(&mut self, width: u32) -> Result<u32, ProtocolError> {
        let value = self.peek() & mask(width);
        self.advance(width)?;
        Ok(value)
    }

    pub fn bit(&mut self) -> Result<bool, ProtocolError> {
        Ok(self.raw(1)? == 1)
    }

    pub fn byte(&mut self) -> Result<u8, ProtocolError> {
        let (byte, length) = fixed::decode(self.peek()).ok_or(ProtocolError::Malformed("unused code"))?;
        self.advance(length)?;
        Ok(byte)
    }

    /// Reads a value of `width` bits. Only a full 32 can be negative.
    pub fn bits(&mut self, width: u32) -> Result<i32, ProtocolError> {
        let odd = width % 8;
        let mut value = self.raw(odd)?;
        for shift in (odd..width).step_by(8) {
            value |= u32::from(self.byte()?) << shift;
        }
        Ok(value as i32)
    }

    /// Reads a value of `width` bits whose highest is its sign.
    pub fn signed(&mut self, width: u32) -> Result<i32, ProtocolError> {
        Ok(self.bits(width)? << (32 - width) >> (32 - width))
    }

    pub fn int(&mut self) -> Result<i32, ProtocolError> {
        self.bits(32)
    }

    /// Reads a byte that counts something of which there may be at most `limit`.
    pub fn count(&mut self, what: &'static str, limit: usize) -> Result<usize, ProtocolError> {
        match self.byte()? {
            count if usize::from(count) <= limit => Ok(count.into()),
            count => Err(ProtocolError::out_of_range(what, count)),
        }
    }

    /// Reads a string of at most `limit` bytes. The result is ASCII.
    pub fn text(&mut self, limit: usize) -> Result<String, ProtocolError> {
        let mut text = String::new();
        loop {
            match self.byte()? {
                0 => return Ok(text),
                _ if text.len() == limit => return Err(ProtocolError::Malformed("a string is too long")),
                byte => text.push(wire_byte(byte.into()).into()),
            }
        }
    }

    /// At least the next 24 bits, with zeros beyond the end.
    fn peek(&self) -> u32 {
        let rest = &self.bytes[self.position / 8..];
        let word = match rest.first_chunk() {
            Some(&chunk) => u32::from_le_bytes(chunk),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
        };
        word >> (self.position % 8)
    }

    fn advance(&mut self, width: u32) -> Result<(), ProtocolError> {
        let position = self.position + width as usize;
        if position > self.bytes.len() * 8 {
            return Err(ProtocolError::Truncated);
        }
        self.position = position;
        Ok(())
    }
}

/// The low `width` bits.
pub fn mask(width: u32) -> u32 {
    !u32::MAX.unbounded_shl(width)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::tests::seeded;

    #[test]
    fn percent_signs_and_high_bytes_become_full_stops() {
        let mut out = Writer::default();
        out.text("100% caf\u{e9}\0!");
        [b'%', 0xE9, b'x', 0].into_iter().for_each(|byte| out.byte(byte));
        let bytes = out.finish();
        let mut input = Reader::new(&bytes);
        assert_eq!(input.text(11).unwrap(), "100. caf..!");
        assert_eq!(input.text(11).unwrap(), "..x");
        assert!(Reader::new(&bytes).text(10).is_err());
    }

    #[test]
    fn a_write_that_does_not_fit_leaves_no_trace() {
        let mut out = Writer::default();
        assert!(out.within(1, |out| out.raw(0b101, 3)));
        assert!(!out.within(4, |out| out.raw(u32::MAX, 32)));
        out.raw(0, 5);
        assert_eq!(out.finish(), [0b101, 0]);
    }

    #[test]
    fn reading_past_the_end_fails() {
        let mut input = Reader::new(&[0xFF]);
        assert_eq!(input.raw(8), Ok(0xFF));
        assert_eq!(input.bit(), Err(ProtocolError::Truncated));
        assert_eq!(input.byte(), Err(ProtocolError::Truncated));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn values_of_any_width_survive(values in vec((any::<i32>(), 1..=32_u32), 0..50)) {
            let mut out = Writer::default();
            values.iter().for_each(|&(value, width)| out.bits(value, width));
            let bytes = out.finish();
            let mut input = Reader::new(&bytes);
            for (value, width) in values {
                prop_assert_eq!(input.bits(width), Ok(value & mask(width) as i32));
            }
        }
    }
}
