//! A file's bytes to samples, a packet at a time.

mod ogg;
mod vorbis;
mod wave;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use harena_formats::roq::Soundtrack;

use self::vorbis::Vorbis;
use self::wave::Wave;
use crate::SoundError;

const MAX_RATE: u32 = 384_000;
pub const EMPTY: &str = "the file holds no samples";

type Cause = Box<dyn Error>;

/// A sound that is being read.
pub struct Decoder {
    file: String,
    format: Format,
    codec: Codec,
    /// The latest packet, with its channels interleaved.
    block: Vec<i16>,
}

/// A rate and a number of channels that can be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    /// Frames a second.
    pub rate: u32,
    /// 1 or 2.
    pub channels: usize,
}

enum Codec {
    Wave(Box<Wave>),
    Vorbis(Box<Vorbis>),
    Roq(Soundtrack),
}

impl Decoder {
    /// Reads the headers of a WAV or Ogg Vorbis file of at most `limit` bytes, whatever its name says.
    pub fn open(file: &str, bytes: Vec<u8>, limit: usize) -> Result<Self, SoundError> {
        check_size(file, bytes.len(), limit)?;
        let (codec, format) = guarded(file, || match bytes.first_chunk() {
            Some(b"RIFF") => Wave::open(file, bytes).map(|(it, format)| (Codec::Wave(it.into()), format)),
            Some(b"OggS") => {
                Vorbis::open(bytes.into()).map(|(it, format)| (Codec::Vorbis(it.into()), format))
            }
            _ => Err("not a WAV or Ogg Vorbis file".into()),
        })?;
        Ok(Self { file: file.to_owned(), format, codec, block: Vec::new() })
    }

    pub fn of_movie(soundtrack: Soundtrack) -> Self {
        let format = Format { rate: Soundtrack::RATE, channels: 2 };
        Self { file: String::new(), format, codec: Codec::Roq(soundtrack), block: Vec::new() }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Adds the next packet, which may be empty, to each of `sides`: the left, and perhaps the right. Returns
    /// false at the end.
    pub fn read(&mut self, sides: &mut [Vec<i16>]) -> Result<bool, SoundError> {
        let Self { file, format, codec, block } = self;
        block.clear();
        let has_more = guarded(file, || match codec {
            Codec::Wave(wave) => wave.read(block),
            Codec::Vorbis(vorbis) => vorbis.read(block),
            Codec::Roq(soundtrack) => Ok(soundtrack.read(block)),
        })?;
        for (index, side) in sides.iter_mut().enumerate() {
            side.extend(block.chunks_exact(format.channels).map(|frame| frame[index % format.channels]));
        }
        Ok(has_more)
    }

    /// Goes back to the start. A movie's sound cannot, and stays where it is.
    pub fn rewind(&mut self) -> Result<(), SoundError> {
        match &mut self.codec {
            Codec::Wave(wave) => return guarded(&self.file, || wave.rewind()),
            Codec::Vorbis(vorbis) => vorbis.rewind(),
            Codec::Roq(_) => {}
        }
        Ok(())
    }
}

impl Format {
    fn new(rate: u32, channels: usize) -> Result<Self, Cause> {
        if !(1..=MAX_RATE).contains(&rate) {
            Err(format!("the sample rate is {rate} Hz; it must be from 1 to {MAX_RATE}").into())
        } else if !(1..=2).contains(&channels) {
            Err(format!("the file has {channels} channels; it must be mono or stereo").into())
        } else {
            Ok(Self { rate, channels })
        }
    }
}

pub fn check_size(file: &str, bytes: usize, limit: usize) -> Result<(), SoundError> {
    if bytes > limit {
        return Err(SoundError::decode(
            file,
            format!("the sound is larger than the limit of {} MiB", limit >> 20),
        ));
    }
    Ok(())
}

/// The codecs are not ours to vouch for, and the bytes may come from any server.
fn guarded<T>(file: &str, work: impl FnOnce() -> Result<T, Cause>) -> Result<T, SoundError> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err("the file is damaged".into()))
        .map_err(|cause| SoundError::decode(file, cause))
}
