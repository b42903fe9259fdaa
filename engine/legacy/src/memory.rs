//! A module's memory, behind checks.

use bytemuck::Pod;
use harena_formats::text;
use harena_vm::host::{Checked, Violation};

use crate::journal::Journal;

/// No text in the interface comes near this length; the longest is a systeminfo of 8,192 bytes.
const MAX_STRING: usize = 1 << 16;

/// A module's linear memory: `&[u8]` to read, `&mut [u8]` to write as well.
///
/// Addresses and lengths are the module's own words, so a negative one is simply out of range.
pub(crate) struct Memory<B> {
    all: B,
    /// Is told of each access, while the module is recorded or looked into.
    journal: Option<Box<Journal>>,
}

impl<B: AsRef<[u8]>> Memory<B> {
    pub fn new(all: B) -> Self {
        Self { all, journal: None }
    }

    /// `journal` starts afresh.
    pub fn with_journal(all: B, mut journal: Box<Journal>) -> Self {
        journal.clear();
        Self { all, journal: Some(journal) }
    }

    pub fn into_parts(self) -> (B, Option<Box<Journal>>) {
        (self.all, self.journal)
    }

    /// The same memory, for reading what is no argument of the trap.
    pub fn unnoted(&self) -> Memory<&[u8]> {
        Memory::new(self.all.as_ref())
    }

    /// Tells the journal which handler this is.
    #[inline]
    pub fn note_handler(&mut self, name: &'static str) {
        self.journal.iter_mut().for_each(|journal| journal.name = name);
    }

    /// One of the arguments at `address`. Nothing says how many there are, so one past the end reads as zero.
    #[inline]
    pub fn argument(&self, address: i32, index: usize) -> i32 {
        let start = (address.cast_unsigned() as usize).saturating_add(index * 4);
        let bytes = self.all.as_ref().get(start..).and_then(<[u8]>::first_chunk);
        let word = bytes.map_or(0, |bytes| i32::from_le_bytes(*bytes));
        self.journal.iter().for_each(|journal| journal.note_argument(index, word));
        word
    }

    #[inline(always)]
    pub fn bytes(&self, address: i32, length: i32) -> Checked<&[u8]> {
        Ok(self.noted(range(self.all.as_ref(), address, length)?, false))
    }

    #[inline(always)]
    pub fn read<T: Pod>(&self, address: i32) -> Checked<T> {
        self.bytes(address, size_of::<T>() as i32).map(bytemuck::pod_read_unaligned)
    }

    /// `None` for a null pointer.
    pub fn read_optional<T: Pod>(&self, address: i32) -> Checked<Option<T>> {
        (address != 0).then(|| self.read(address)).transpose()
    }

    /// The bytes from `address` up to a zero, but no more than `limit`.
    fn until_zero(&self, address: i32, limit: usize) -> Checked<&[u8]> {
        let all = self.all.as_ref();
        let start = range(all, address, 0)?.start;
        let rest = &all[start..];
        match rest.iter().take(limit).position(|&byte| byte == 0) {
            Some(length) => Ok(&self.noted(start..start + length + 1, true)[..length]),
            None => rest.get(..limit).ok_or_else(|| unterminated(address)),
        }
    }

    /// A C string, as game text. A null pointer reads as empty.
    pub fn string(&self, address: i32) -> Checked<String> {
        if address == 0 {
            return Ok(String::new());
        }
        let bytes = self.until_zero(address, MAX_STRING)?;
        if bytes.len() < MAX_STRING { Ok(text::decode(bytes)) } else { Err(unterminated(address)) }
    }

    #[inline(always)]
    fn noted(&self, range: std::ops::Range<usize>, is_text: bool) -> &[u8] {
        let (start, bytes) = (range.start, &self.all.as_ref()[range]);
        self.journal.iter().for_each(|journal| journal.note_read(start, bytes, is_text));
        bytes
    }
}

impl Memory<&mut [u8]> {
    #[inline(always)]
    pub fn bytes_mut(&mut self, address: i32, length: i32) -> Checked<&mut [u8]> {
        Ok(self.noted_mut(range(self.all, address, length)?, false))
    }

    #[inline]
    pub fn write<T: Pod>(&mut self, address: i32, value: &T) -> Checked {
        self.bytes_mut(address, size_of::<T>() as i32)?.copy_from_slice(bytemuck::bytes_of(value));
        Ok(())
    }

    /// Writes `list` to the start of an array.
    pub fn write_list<T: Pod>(&mut self, address: i32, list: &[T]) -> Checked {
        let bytes: &[u8] = bytemuck::cast_slice(list);
        self.bytes_mut(address, bytes.len() as i32)?.copy_from_slice(bytes);
        Ok(())
    }

    /// Fills a buffer of `size` bytes with as much of `value` as fits before a zero.
    pub fn write_string(&mut self, address: i32, size: i32, value: &str) -> Checked {
        fill(self.noted_mut(range(self.all, address, size)?, true), value);
        Ok(())
    }

    /// Copies as `memmove` does.
    #[inline]
    pub fn copy(&mut self, to: i32, from: i32, length: i32) -> Checked {
        let (to, from) = (range(self.all, to, length)?, range(self.all, from, length)?);
        self.noted_mut(to.clone(), false);
        self.all.copy_within(from, to.start);
        Ok(())
    }

    /// Does as `strncpy` does.
    pub fn copy_string(&mut self, [to, from, size]: [i32; 3]) -> Checked<i32> {
        let room = range(self.all, to, size)?.len();
        let length = self.until_zero(from, room)?.len();
        self.copy(to, from, length as i32)?;
        self.bytes_mut(to, size)?[length..].fill(0);
        Ok(to)
    }

    #[inline(always)]
    fn noted_mut(&mut self, range: std::ops::Range<usize>, is_text: bool) -> &mut [u8] {
        self.journal.iter_mut().for_each(|journal| journal.note_write(range.start, range.len(), is_text));
        &mut self.all[range]
    }
}

/// Makes `buffer` a C string. All the rest is zeroed, which DeFRaG relies on.
pub(crate) fn fill(buffer: &mut [u8], value: &str) {
    buffer.fill(0);
    let room = buffer.len().saturating_sub(1);
    buffer[..room].iter_mut().zip(value.chars()).for_each(|(byte, character)| *byte = text::byte(character));
}

#[inline]
fn range(memory: &[u8], address: i32, length: i32) -> Checked<std::ops::Range<usize>> {
    let start = address.cast_unsigned() as usize;
    match usize::try_from(length).ok().and_then(|length| start.checked_add(length)) {
        Some(end) if end <= memory.len() => Ok(start..end),
        _ => Err(outside(memory.len(), address, length)),
    }
}

#[cold]
fn outside(size: usize, address: i32, length: i32) -> Violation {
    Violation(format!("{length} bytes at {address:#x} are outside its {size} bytes of memory"))
}

fn unterminated(address: i32) -> Violation {
    Violation(format!("the string at {address:#x} has no end"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_or_length_reaches_past_the_memory() {
        let mut bytes = [1; 16];
        let mut memory = Memory::new(&mut bytes[..]);
        assert!(memory.bytes(12, 4).is_ok() && memory.bytes(16, 0).is_ok());
        for (address, length) in
            [(13, 4), (17, 0), (-1, 2), (4, -1), (i32::MAX, i32::MAX), (i32::MIN, i32::MIN)]
        {
            assert!(memory.bytes_mut(address, length).is_err(), "{address} {length}");
            assert!(memory.copy(0, address, length).is_err() && memory.copy(address, 0, length).is_err());
        }
        assert!(memory.string(4).is_err());
        assert_eq!(memory.until_zero(12, 4).unwrap().len(), 4);
    }

    #[test]
    fn a_string_is_cut_to_fit_and_padded_with_zeroes() {
        let mut bytes = [9; 10];
        let mut memory = Memory::new(&mut bytes[..]);
        memory.write_string(1, 4, "é").unwrap();
        memory.write_string(5, 3, "long").unwrap();
        memory.write_string(8, 0, "none").unwrap();
        assert_eq!([memory.string(0), memory.string(1)], [Ok(String::new()), Ok("é".to_owned())]);
        assert_eq!(bytes, [9, 0xE9, 0, 0, 0, b'l', b'o', 0, 9, 9]);
    }
}
