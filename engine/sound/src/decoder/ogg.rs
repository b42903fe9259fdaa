//! The packets of the first stream in an Ogg file.
//!
//! A general reader keeps every stream and every tag of a file, at many times their size. This keeps one
//! packet.

use std::sync::Arc;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::Cause;

/// The most pages that one packet may lie across, counting those of other streams.
const MAX_PAGES: usize = 4096;
/// The size of a page's header, up to its table of segments.
const HEADER: usize = 27;
const IS_LAST: u8 = 4;

/// A place in a file.
#[derive(Clone)]
pub struct Packets {
    bytes: Arc<[u8]>,
    /// The stream's number, once a page has been read.
    serial: Option<[u8; 4]>,
    /// Where the next segment's length is, where those lengths end, and where the segment is.
    table: usize,
    table_end: usize,
    body: usize,
    /// How many frames the stream holds up to the end of this page, and of the one before.
    position: u64,
    last_position: u64,
    is_last_page: bool,
}

impl Packets {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        let (serial, is_last_page) = (None, false);
        Self { bytes, serial, table: 0, table_end: 0, body: 0, position: 0, last_position: 0, is_last_page }
    }

    /// How many frames of the last page count, if that is where the latest packet ended. The rest is padding.
    pub fn frames_in_last_page(&self) -> Option<u64> {
        self.position.checked_sub(self.last_position).filter(|_| self.is_last_page)
    }

    /// The first `most` bytes of the next packet. A file that is cut short ends with its last whole page.
    pub fn take(&mut self, most: usize) -> Result<Option<Vec<u8>>, Cause> {
        let mut packet = Vec::new();
        for _ in 0..MAX_PAGES {
            while self.table < self.table_end {
                let length = usize::from(self.bytes[self.table]);
                packet.extend_from_slice(&self.bytes[self.body..][..length.min(most - packet.len())]);
                (self.table, self.body) = (self.table + 1, self.body + length);
                if length < 255 {
                    return Ok(Some(packet));
                }
            }
            if self.is_last_page || !self.turn_page()? {
                return Ok(None);
            }
        }
        Err(format!("an Ogg packet lies across more than {MAX_PAGES} pages").into())
    }

    /// Goes into the next page, or past it if it is another stream's. Returns whether there is one.
    fn turn_page(&mut self) -> Result<bool, Cause> {
        let (start, rest) = (self.body, &self.bytes[self.body..]);
        let Some(header) = rest.first_chunk::<HEADER>() else { return Ok(false) };
        let damaged = || format!("the Ogg page at byte {start} is damaged").into();
        if !header.starts_with(b"OggS\0") {
            return Err(damaged());
        }
        let Some(table) = rest[HEADER..].get(..header[26].into()) else { return Ok(false) };
        let size = HEADER + table.len() + table.iter().map(|&length| usize::from(length)).sum::<usize>();
        let Some(page) = rest.get(..size) else { return Ok(false) };

        let serial = field(header, 14);
        if *self.serial.get_or_insert(serial) != serial {
            self.body += size;
            return Ok(true);
        }
        let mut sum = Crc32::new(0);
        [&page[..22], &[0; 4], &page[26..]].into_iter().for_each(|part| sum.process_buf_bytes(part));
        if sum.crc() != u32::from_le_bytes(field(header, 22)) {
            return Err(damaged());
        }
        // A page on which no packet ends has no position.
        if let Ok(position) = i64::from_le_bytes(field(header, 6)).try_into() {
            self.last_position = std::mem::replace(&mut self.position, position);
        }
        self.is_last_page = header[5] & IS_LAST != 0;
        (self.table, self.table_end) = (start + HEADER, start + HEADER + table.len());
        self.body = self.table_end;
        Ok(true)
    }
}

fn field<const N: usize>(header: &[u8; HEADER], offset: usize) -> [u8; N] {
    std::array::from_fn(|at| header[offset + at])
}
