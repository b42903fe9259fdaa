//! The bytes of an AVI file, with OpenDML's extension for files of any size.
//!
//! A file is a run of segments. The first starts with the header, which points to an index of each
//! stream in each segment. It also ends in the old kind of index, for players that know no other.

use glam::UVec2;
use harena_formats::wav::chunk;

/// The sound is 16-bit stereo at this many frames a second.
pub const SOUND_RATE: u32 = 48_000;
const SOUND_FRAME: u32 = 4;
/// The header has room for this many.
pub const MAX_SEGMENTS: usize = 1024;
/// The size of a chunk's id and length.
pub const CHUNK_HEAD: u64 = 8;

const HAS_INDEX: u32 = 0x10;
const IS_INTERLEAVED: u32 = 0x100;
const KEY_FRAME: u32 = 0x10;

/// What a file's pictures are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    pub size: UVec2,
    /// Frames in a thousand seconds.
    pub rate: u32,
    pub is_jpeg: bool,
}

/// One frame in a file: a chunk of picture, and then one of sound.
#[derive(Clone, Copy)]
pub struct Entry {
    pub offset: u64,
    /// Of the two bodies.
    pub lengths: [u32; 2],
}

/// What the header says of one segment.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    /// Where its frames end, and where it does.
    pub frames_end: u64,
    pub end: u64,
    /// For each stream, how many frames of its kind there are and the size of the largest chunk.
    pub durations: [u32; 2],
    pub largest: [u32; 2],
    pub is_indexed: bool,
}

impl Entry {
    /// Where a stream's chunk is.
    fn chunk(&self, stream: usize) -> u64 {
        self.offset
            + self.lengths[..stream]
                .iter()
                .map(|&it| CHUNK_HEAD + u64::from(it.next_multiple_of(2)))
                .sum::<u64>()
    }

    pub fn end(&self) -> u64 {
        self.chunk(2)
    }
}

impl Segment {
    /// One whose frames are `entries`, or would start at `empty_end`, and which has no index yet.
    pub fn of(entries: &[Entry], empty_end: u64) -> Self {
        let end = entries.last().map_or(empty_end, Entry::end);
        let sound = entries.iter().map(|entry| entry.lengths[1] / SOUND_FRAME).sum();
        let largest = [0, 1].map(|stream| entries.iter().map(|it| it.lengths[stream]).max().unwrap_or(0));
        Self { frames_end: end, end, durations: [entries.len() as u32, sound], largest, is_indexed: false }
    }

    fn index_size(&self) -> u32 {
        32 + 8 * self.durations[0]
    }
}

impl Format {
    /// An uncompressed frame: blue first, the bottom row first, and each row a multiple of four bytes.
    pub fn bitmap(&self, rgb: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bitmap_size() as usize);
        for row in rgb.chunks(self.size.x as usize * 3).rev() {
            bytes.extend(row.as_chunks().0.iter().flat_map(|&[red, green, blue]| [blue, green, red]));
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        bytes
    }

    pub fn frame(&self, image: &[u8], sound: &[u8]) -> Vec<u8> {
        [chunk(self.id(0), image), chunk(self.id(1), sound)].concat()
    }

    /// Where the first frame is.
    pub fn header_size(&self) -> u64 {
        self.header(&[Segment::default()]).len() as u64
    }

    /// All that comes before the first frame of a file of `segments`, of which there is at least one.
    pub fn header(&self, segments: &[Segment]) -> Vec<u8> {
        let total =
            |stream: usize| segments.iter().fold(0, |sum: u32, it| sum.saturating_add(it.durations[stream]));
        let largest = |stream: usize| segments.iter().map(|it| it.largest[stream]).max().unwrap_or(0);
        let (UVec2 { x: width, y: height }, first) = (self.size, segments[0]);
        let flags = IS_INTERLEAVED | if first.is_indexed { HAS_INDEX } else { 0 };
        let microseconds = 1_000_000_000 / self.rate;
        let main = words(&[
            microseconds,
            0,
            0,
            flags,
            first.durations[0],
            0,
            2,
            largest(0),
            width,
            height,
            0,
            0,
            0,
            0,
        ]);

        let codec = if self.is_jpeg { u32::from_le_bytes(*b"MJPG") } else { 0 };
        let [video, audio] = [b"vids", b"auds"].map(|kind| u32::from_le_bytes(*kind));
        let (corner, bytes_a_second) = (pair(width, height), SOUND_RATE * SOUND_FRAME);
        let streams = [
            (
                words(&[
                    video,
                    codec,
                    0,
                    0,
                    0,
                    1000,
                    self.rate,
                    0,
                    total(0),
                    largest(0),
                    u32::MAX,
                    0,
                    0,
                    corner,
                ]),
                words(&[40, width, height, pair(1, 24), codec, self.bitmap_size(), 0, 0, 0, 0]),
            ),
            (
                words(&[
                    audio,
                    0,
                    0,
                    0,
                    0,
                    1,
                    SOUND_RATE,
                    0,
                    total(1),
                    largest(1),
                    u32::MAX,
                    SOUND_FRAME,
                    0,
                    0,
                ]),
                words(&[pair(1, 2), SOUND_RATE, bytes_a_second, pair(SOUND_FRAME, 16)]),
            ),
        ];
        let [video, audio] = [0, 1].map(|stream| {
            let (timing, format) = &streams[stream];
            list(
                b"strl",
                &[chunk(b"strh", timing), chunk(b"strf", format), self.index_of_indexes(stream, segments)],
            )
        });
        let mut extended = words(&[total(0)]);
        extended.resize(248, 0);
        let lists = list(
            b"hdrl",
            &[chunk(b"avih", &main), video, audio, list(b"odml", &[chunk(b"dmlh", &extended)])],
        );
        opening(b"AVI ", &lists, 0, &first)
    }

    /// The index of each stream, which follow the frames of a segment that is at `start`.
    pub fn indexes(&self, entries: &[Entry], start: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        for stream in 0..2 {
            let id = u32::from_le_bytes(*self.id(stream));
            let mut index =
                vec![pair(2, 0x100), entries.len() as u32, id, start as u32, (start >> 32) as u32, 0];
            index.extend(
                entries
                    .iter()
                    .flat_map(|it| [(it.chunk(stream) + CHUNK_HEAD - start) as u32, it.lengths[stream]]),
            );
            bytes.extend(chunk([b"ix00", b"ix01"][stream], &words(&index)));
        }
        bytes
    }

    /// The old kind of index, whose offsets count from the name of the list of frames.
    pub fn old_index(&self, entries: &[Entry]) -> Vec<u8> {
        let base = self.header_size() - 4;
        let row = |entry: &Entry, stream| {
            let id = u32::from_le_bytes(*self.id(stream));
            [id, KEY_FRAME, (entry.chunk(stream) - base) as u32, entry.lengths[stream]]
        };
        chunk(
            b"idx1",
            &words(&entries.iter().flat_map(|it| [row(it, 0), row(it, 1)]).flatten().collect::<Vec<_>>()),
        )
    }

    fn index_of_indexes(&self, stream: usize, segments: &[Segment]) -> Vec<u8> {
        let indexed = segments.iter().filter(|segment| segment.is_indexed);
        let mut index =
            vec![4, indexed.clone().count() as u32, u32::from_le_bytes(*self.id(stream)), 0, 0, 0];
        for segment in indexed {
            let offset = segment.frames_end + stream as u64 * u64::from(segment.index_size());
            index.extend([
                offset as u32,
                (offset >> 32) as u32,
                segment.index_size(),
                segment.durations[stream],
            ]);
        }
        index.resize(6 + 4 * MAX_SEGMENTS, 0);
        // Players read a file that has no index from start to end, but not if it seems to have an empty one.
        chunk(if segments[0].is_indexed { b"indx" } else { b"JUNK" }, &words(&index))
    }

    fn id(&self, stream: usize) -> &'static [u8; 4] {
        [if self.is_jpeg { b"00dc" } else { b"00db" }, b"01wb"][stream]
    }

    fn bitmap_size(&self) -> u32 {
        (self.size.x * 3).next_multiple_of(4) * self.size.y
    }
}

/// All that comes before the first frame of a later `segment`, which is at `start`.
pub fn sequel(start: u64, segment: &Segment) -> Vec<u8> {
    opening(b"AVIX", &[], start, segment)
}

fn opening(kind: &[u8; 4], lists: &[u8], start: u64, segment: &Segment) -> Vec<u8> {
    let length = |from: u64, to: u64| (to.saturating_sub(from + CHUNK_HEAD) as u32).to_le_bytes();
    let indexes = if segment.is_indexed { 2 * u64::from(segment.index_size()) } else { 0 };
    let frames = length(start + 12 + lists.len() as u64, segment.frames_end + indexes);
    [&b"RIFF"[..], &length(start, segment.end), kind, lists, b"LIST", &frames, b"movi"].concat()
}

fn list(kind: &[u8; 4], chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"LIST", &[kind.to_vec(), chunks.concat()].concat())
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Two numbers of 16 bits.
fn pair(first: u32, second: u32) -> u32 {
    first | second << 16
}
