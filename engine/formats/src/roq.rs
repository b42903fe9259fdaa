//! RoQ, the format of cinematics and of `videoMap` textures.
//!
//! A movie is decoded as it plays, so damage is found only when it is reached. No call does more than a
//! bounded amount of work.

mod chunks;
mod picture;
mod soundtrack;
#[cfg(test)]
mod tests;

use glam::UVec2;

use self::chunks::{CODEBOOK, Chunks, INFO, PICTURE, SIGNATURE};
use self::picture::{MACROBLOCK, Pictures};
pub use self::soundtrack::Soundtrack;
use crate::FormatError;

/// The most pixels on a side.
pub const MAX_SIDE: u32 = 2048;

/// Frames a second. A file that states none, or more than the most, gets the usual number.
const USUAL_RATE: u32 = 30;
const MAX_RATE: u32 = 120;
/// The most chunks for one picture. Real files have three.
const MAX_CHUNKS: usize = 256;
/// A loop that is not drawn for longer than this many milliseconds has stood still.
const LONGEST_LOOP_STEP: u32 = 250;
const EMPTY: &str = "the file holds no pictures";

/// A movie, showing one of its frames.
pub struct Movie {
    file: String,
    chunks: Chunks,
    rate: u32,
    pictures: Pictures,
    /// How many frames have been decoded since the start.
    frames: u32,
    /// For [`Self::loop_to`]: when it was last called, and the thousandths of a frame that were left over.
    looped_at: Option<i32>,
    remainder: u32,
    has_told_of_damage: bool,
}

/// The file that `name` stands for: it is in `video` unless it has a folder, and `.roq` unless it has an extension.
pub fn path(name: &str) -> String {
    let (folder, file) = name.rsplit_once(['/', '\\']).map_or(("video/", name), |(_, file)| ("", file));
    format!("{folder}{name}{}", if file.contains('.') { "" } else { ".roq" })
}

impl Movie {
    /// Reads as far as the first frame. `file` names it in errors.
    pub fn open(file: &str, bytes: Vec<u8>) -> Result<Self, FormatError> {
        let rate = match bytes.first_chunk() {
            Some(&[a, b, _, _, _, _, low, high]) if [a, b] == SIGNATURE.to_le_bytes() => {
                u32::from(u16::from_le_bytes([low, high]))
            }
            _ => return Err(FormatError::new(file, "not a RoQ file")),
        };
        let chunks = Chunks::new(bytes.into());
        let size = find_size(chunks.clone()).map_err(|cause| FormatError::new(file, cause))?;
        let mut movie = Self {
            file: file.to_owned(),
            chunks,
            rate: if (1..=MAX_RATE).contains(&rate) { rate } else { USUAL_RATE },
            pictures: Pictures::new(size),
            frames: 0,
            looped_at: None,
            remainder: 0,
            has_told_of_damage: false,
        };
        if movie.next_frame()? { Ok(movie) } else { Err(FormatError::new(file, EMPTY)) }
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.pictures.size()
    }

    /// Its frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.chunks.file_size() + 2 * self.rgba().len()
    }

    /// The frame being shown: four bytes for each pixel, top row first.
    pub fn rgba(&self) -> &[u8] {
        self.pictures.rgba()
    }

    /// Its sound, from the start.
    pub fn soundtrack(&self) -> Soundtrack {
        Soundtrack::new(self.chunks.rewound())
    }

    /// Moves on by a frame, and returns whether there was one. At the end or at damage, the last stays.
    pub fn next_frame(&mut self) -> Result<bool, FormatError> {
        let outcome = self.read_frame();
        outcome.map_err(|cause| FormatError::new(&self.file, format!("frame {}: {cause}", self.frames + 1)))
    }

    /// Goes back to the first frame.
    pub fn rewind(&mut self) {
        (self.chunks, self.pictures, self.frames) = (self.chunks.rewound(), Pictures::new(self.size()), 0);
        self.read_frame().expect("the same bytes gave a frame when the movie was opened");
    }

    /// Plays round and round, by a clock that now says `time_ms`. Returns whether the frame has changed.
    ///
    /// Damage counts as the end. The first time it is also an error, and the frame has changed then too.
    pub fn loop_to(&mut self, time_ms: i32) -> Result<bool, FormatError> {
        let step =
            self.looped_at.replace(time_ms).map_or(0, |last| time_ms.wrapping_sub(last).cast_unsigned());
        let due = self.remainder + if step <= LONGEST_LOOP_STEP { step * self.rate } else { 0 };
        self.remainder = due % 1000;
        for _ in 0..due / 1000 {
            let outcome = self.next_frame();
            if outcome != Ok(true) {
                self.rewind();
                if outcome.is_err() && !std::mem::replace(&mut self.has_told_of_damage, true) {
                    return outcome;
                }
            }
        }
        Ok(due >= 1000)
    }

    fn read_frame(&mut self) -> Result<bool, String> {
        for _ in 0..MAX_CHUNKS {
            match self.chunks.take()? {
                None => return Ok(false),
                Some(chunk) if chunk.kind == CODEBOOK => self.pictures.read_codebook(&chunk)?,
                Some(chunk) if chunk.kind == PICTURE => {
                    self.pictures.read_picture(&chunk)?;
                    self.frames += 1;
                    return Ok(true);
                }
                Some(_) => {}
            }
        }
        Err(format!("{MAX_CHUNKS} chunks hold no picture"))
    }
}

fn find_size(mut chunks: Chunks) -> Result<UVec2, String> {
    for _ in 0..MAX_CHUNKS {
        let chunk = chunks.take()?.ok_or(EMPTY)?;
        if let (INFO, &[a, b, c, d, ..]) = (chunk.kind, chunk.body) {
            let sides = [[a, b], [c, d]].map(|side| u32::from(u16::from_le_bytes(side)));
            if sides.iter().all(|side| (1..=MAX_SIDE).contains(side) && side.is_multiple_of(MACROBLOCK)) {
                return Ok(sides.into());
            }
            let [width, height] = sides;
            return Err(format!(
                "it is {width}x{height}; each side must be a multiple of {MACROBLOCK}, up to {MAX_SIDE}"
            ));
        }
    }
    Err(EMPTY.to_owned())
}
