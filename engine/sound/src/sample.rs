//! A sound effect, decoded whole.

use std::error::Error;
use std::io::{Cursor, ErrorKind};
use std::time::Duration;

use harena_formats::wav;
use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error as CodecError;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::packet::Packet;
use symphonia::default::formats::{OggReader, WavReader};

use crate::SoundError;

/// The most that one sound may take, as a file or decoded: three minutes of stereo at 44.1 kHz.
pub const MAX_SAMPLE_BYTES: usize = 32 << 20;

const MAX_RATE: u32 = 384_000;

type Cause = Box<dyn Error>;

/// A sound effect in mono or stereo, at the rate it was recorded. It is never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    rate: u32,
    channels: usize,
    /// One for each channel of each frame.
    values: Vec<i16>,
}

impl Sample {
    /// Decodes a WAV or Ogg Vorbis file, whatever its name says. `file` is only for errors.
    pub fn decode(file: &str, bytes: Vec<u8>) -> Result<Self, SoundError> {
        // The decoders are not ours to vouch for, and the bytes may come from any server.
        std::panic::catch_unwind(|| read(open(file, bytes)?.as_mut()))
            .unwrap_or_else(|_| Err("the file is damaged".into()))
            .map_err(|cause| SoundError::Decode { file: file.to_owned(), cause: cause.to_string() })
    }

    /// How long it plays.
    pub fn duration(&self) -> Duration {
        Duration::from_secs(self.frames() as u64) / self.rate
    }

    pub(crate) fn rate(&self) -> u32 {
        self.rate
    }

    pub(crate) fn frames(&self) -> usize {
        self.values.len() / self.channels
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    /// Left and right at frame `index`, from -1 to 1.
    pub(crate) fn frame(&self, index: usize) -> [f32; 2] {
        let first = index * self.channels;
        [first, first + self.channels - 1].map(|at| f32::from(self.values[at]) / 32_768.0)
    }
}

fn open(file: &str, bytes: Vec<u8>) -> Result<Box<dyn FormatReader>, Cause> {
    check_size(bytes.len())?;
    let stream =
        |bytes| MediaSourceStream::new(Box::new(Cursor::new(bytes)), MediaSourceStreamOptions::default());
    match bytes.first_chunk() {
        Some(b"RIFF") => {
            let tidied = wav::tidy(file, &bytes).map_err(|error| error.cause().to_owned())?;
            Ok(Box::new(WavReader::try_new(stream(tidied), FormatOptions::default())?))
        }
        Some(b"OggS") => Ok(Box::new(OggReader::try_new(stream(bytes), FormatOptions::default())?)),
        _ => Err("not a WAV or Ogg Vorbis file".into()),
    }
}

fn read(reader: &mut dyn FormatReader) -> Result<Sample, Cause> {
    let track = reader.default_track(TrackType::Audio).ok_or("the file holds no audio")?;
    let format = track.codec_params.as_ref().and_then(|format| format.audio()).ok_or("unknown codec")?;
    let rate = format.sample_rate.unwrap_or(0);
    let channels = format.channels.as_ref().map_or(0, |channels| channels.count());
    if !(1..=MAX_RATE).contains(&rate) {
        return Err(format!("the sample rate is {rate} Hz; it must be from 1 to {MAX_RATE}").into());
    } else if !(1..=2).contains(&channels) {
        return Err(format!("the file has {channels} channels; it must be mono or stereo").into());
    }

    let track = track.id;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(format, &AudioDecoderOptions::default())?;
    let (mut values, mut block) = (Vec::new(), Vec::<i16>::new());
    while let Some(packet) = next_packet(reader)? {
        if packet.track_id == track {
            decoder.decode(&packet)?.copy_to_vec_interleaved(&mut block);
            check_size((values.len() + block.len()) * size_of::<i16>())?;
            values.extend_from_slice(&block);
        }
    }
    if values.len() < channels {
        return Err("the file holds no samples".into());
    }
    values.shrink_to_fit();
    Ok(Sample { rate, channels, values })
}

/// A file that is cut short, or goes on with another stream, plays as far as it makes sense.
fn next_packet(reader: &mut dyn FormatReader) -> Result<Option<Packet>, CodecError> {
    match reader.next_packet() {
        Err(CodecError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
        Err(CodecError::ResetRequired) => Ok(None),
        other => other,
    }
}

fn check_size(bytes: usize) -> Result<(), Cause> {
    if bytes > MAX_SAMPLE_BYTES {
        return Err(format!("the sound is larger than the limit of {} MiB", MAX_SAMPLE_BYTES >> 20).into());
    }
    Ok(())
}
