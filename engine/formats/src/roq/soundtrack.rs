//! The sound codec: a byte for each sample, holding the square root of its step from the last.

use super::chunks::{Chunk, Chunks, MONO, STEREO};

/// A track ends where this many chunks in a row hold no sound, which is over a minute of pictures.
const LONGEST_GAP: usize = 4096;
/// And at a chunk of more bytes than this, which is over twenty seconds of sound.
const LARGEST_CHUNK: usize = 1 << 20;

/// The sound of a [`Movie`](super::Movie), which is read apart from its pictures.
pub struct Soundtrack {
    chunks: Chunks,
}

impl Soundtrack {
    /// Its frames a second.
    pub const RATE: u32 = 22_050;

    pub(super) fn new(chunks: Chunks) -> Self {
        Self { chunks }
    }

    /// Adds the next few frames to `values`, left then right. Returns false at the end, or at any damage,
    /// which is for the movie to tell of.
    pub fn read(&mut self, values: &mut Vec<i16>) -> bool {
        for _ in 0..LONGEST_GAP {
            let Ok(Some(Chunk { kind, argument, body })) = self.chunks.take() else { break };
            match kind {
                MONO | STEREO if body.len() > LARGEST_CHUNK => break,
                MONO => {
                    let mut level = i16::from_le_bytes(argument);
                    values.extend(body.iter().flat_map(|&byte| [step(&mut level, byte); 2]));
                }
                STEREO => {
                    let [mut right, mut left] = argument.map(|high| i16::from_le_bytes([0, high]));
                    let frames = body.as_chunks().0.iter();
                    values.extend(frames.flat_map(|&[a, b]| [step(&mut left, a), step(&mut right, b)]));
                }
                _ => continue,
            }
            return true;
        }
        false
    }
}

fn step(level: &mut i16, byte: u8) -> i16 {
    let size = i16::from(byte & 0x7F).pow(2);
    *level = level.saturating_add(if byte < 0x80 { size } else { -size });
    *level
}
