//! An AVI file as it is written. It is whole after any failure, and playable even after a kill.

#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use super::layout::{self, CHUNK_HEAD, Entry, Format, MAX_SEGMENTS, Segment};

/// A segment ends with the frame that takes it past this many bytes or frames.
const SEGMENT_BYTES: u64 = 1 << 30;
const SEGMENT_FRAMES: usize = 1 << 17;
/// The header is brought up to date after this many frames.
const HEADER_INTERVAL: usize = 64;
/// What one frame adds to the indexes.
const INDEX_COST: u64 = 48;

/// Somewhere to write that may run out of room.
pub trait Disk {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    fn cut_at(&mut self, offset: u64) -> io::Result<()>;
}

pub struct Avi<D> {
    disk: D,
    format: Format,
    segment_bytes: u64,
    finished: Vec<Segment>,
    /// The frames of the segment that is being written.
    entries: Vec<Entry>,
}

impl Disk for File {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset))?;
        self.write_all(bytes)
    }

    fn cut_at(&mut self, offset: u64) -> io::Result<()> {
        self.set_len(offset)
    }
}

/// The most that a frame adds to a file.
pub fn cost(image: &[u8], sound: &[u8]) -> u64 {
    (image.len() + sound.len() + 1) as u64 + 2 * CHUNK_HEAD + INDEX_COST
}

impl<D: Disk> Avi<D> {
    pub fn new(disk: D, format: Format) -> Self {
        Self { disk, format, segment_bytes: SEGMENT_BYTES, finished: Vec::new(), entries: Vec::new() }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Adds a picture and the sound that goes with it. After an error, [`Self::finish`] saves what there is.
    pub fn add(&mut self, image: &[u8], sound: &[u8]) -> io::Result<()> {
        let size = self.entries.last().map_or(0, |last| last.end() - self.start());
        if size >= self.segment_bytes || self.entries.len() == SEGMENT_FRAMES {
            if self.finished.len() + 1 == MAX_SEGMENTS {
                return Err(io::Error::other("the file is as large as it can be"));
            }
            self.end_segment()?;
        }
        let offset = self.entries.last().map_or_else(|| self.first_frame(), Entry::end);
        if self.entries.len().is_multiple_of(HEADER_INTERVAL) {
            self.write_headers(Segment::of(&self.entries, offset))?;
        }
        self.disk.write_at(offset, &self.format.frame(image, sound))?;
        self.entries.push(Entry { offset, lengths: [image.len() as u32, sound.len() as u32] });
        Ok(())
    }

    /// Writes the indexes, in place of the last few frames if there is no other room. Gives the number of frames.
    pub fn finish(mut self) -> io::Result<u32> {
        let mut dropped = 1;
        while !self.entries.is_empty() {
            match self.end_segment() {
                Err(error) if is_lack_of_room(&error) => {
                    self.entries.truncate(self.entries.len().saturating_sub(dropped));
                    dropped *= 2;
                }
                other => other?,
            }
        }
        self.disk.cut_at(self.start())?;
        if !self.finished.is_empty() {
            self.disk.write_at(0, &self.format.header(&self.finished))?;
        }
        Ok(self.finished.iter().map(|segment| segment.durations[0]).sum())
    }

    /// Where the segment that is being written starts.
    fn start(&self) -> u64 {
        self.finished.last().map_or(0, |segment| segment.end)
    }

    fn first_frame(&self) -> u64 {
        match self.start() {
            0 => self.format.header_size(),
            start => start + layout::sequel(start, &Segment::default()).len() as u64,
        }
    }

    fn end_segment(&mut self) -> io::Result<()> {
        let mut segment = Segment::of(&self.entries, self.first_frame());
        let mut indexes = self.format.indexes(&self.entries, self.start());
        if self.finished.is_empty() {
            indexes.extend(self.format.old_index(&self.entries));
        }
        // Some file systems need free room even to write over what is there.
        self.disk.cut_at(segment.frames_end)?;
        self.disk.write_at(segment.frames_end, &indexes)?;
        (segment.end, segment.is_indexed) = (segment.frames_end + indexes.len() as u64, true);
        self.write_headers(segment)?;
        self.finished.push(segment);
        self.entries.clear();
        Ok(())
    }

    fn write_headers(&mut self, latest: Segment) -> io::Result<()> {
        if let start @ 1.. = self.start() {
            self.disk.write_at(start, &layout::sequel(start, &latest))?;
        }
        self.disk.write_at(0, &self.format.header(&[&self.finished[..], &[latest]].concat()))
    }
}

fn is_lack_of_room(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}
