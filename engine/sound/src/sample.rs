//! A sound effect, decoded whole.

use std::time::Duration;

use crate::SoundError;
use crate::decoder::{self, Decoder, Format};

/// The most that one sound may take, as a file or decoded: three minutes of stereo at 44.1 kHz.
pub const MAX_SAMPLE_BYTES: usize = 32 << 20;

/// Packets that may give nothing, as the first and the last few of a real file do.
const MAX_EMPTY_PACKETS: usize = 1024;

/// A sound effect in mono or stereo, at the rate it was recorded. It is never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    rate: u32,
    /// The left and the right, or one for both.
    sides: Vec<Vec<i16>>,
}

impl Sample {
    /// Decodes a WAV or Ogg Vorbis file, whatever its name says. `file` is only for errors.
    pub fn decode(file: &str, bytes: Vec<u8>) -> Result<Self, SoundError> {
        let mut decoder = Decoder::open(file, bytes, MAX_SAMPLE_BYTES)?;
        let Format { rate, channels } = decoder.format();
        let mut sample = Self { rate, sides: vec![Vec::new(); channels] };
        let (mut frames, mut empty_packets) = (0, 0);
        while empty_packets < MAX_EMPTY_PACKETS && decoder.read(&mut sample.sides)? {
            decoder::check_size(file, sample.bytes(), MAX_SAMPLE_BYTES)?;
            empty_packets += usize::from(std::mem::replace(&mut frames, sample.frames()) == sample.frames());
        }
        if frames == 0 {
            return Err(SoundError::decode(file, decoder::EMPTY));
        }
        sample.sides.iter_mut().for_each(Vec::shrink_to_fit);
        Ok(sample)
    }

    /// How long it plays.
    pub fn duration(&self) -> Duration {
        Duration::from_secs(self.frames() as u64) / self.rate
    }

    /// Its frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Whether it has two sides.
    pub fn is_stereo(&self) -> bool {
        self.sides.len() == 2
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.frames() * self.sides.len() * size_of::<i16>()
    }

    pub(crate) fn frames(&self) -> usize {
        self.sides[0].len()
    }

    pub(crate) fn sides(&self) -> &[Vec<i16>] {
        &self.sides
    }
}
