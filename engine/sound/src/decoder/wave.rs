//! WAV: integers of 8 to 32 bits, floats, A-law and mu-law.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use harena_formats::wav;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::default::formats::WavReader;

use super::{Cause, Format};

/// Where a tidy file gives its number of channels.
const CHANNELS_AT: usize = 22;

pub struct Wave {
    bytes: Arc<[u8]>,
    reader: WavReader<'static>,
    codec: Box<dyn AudioDecoder>,
}

impl Wave {
    pub fn open(file: &str, bytes: Vec<u8>) -> Result<(Self, Format), Cause> {
        let tidied = wav::tidy(file, &bytes).map_err(|error| error.cause().to_owned())?;
        drop(bytes);
        // The reader overflows on a huge number of channels.
        let channels = tidied.get(CHANNELS_AT..).and_then(<[u8]>::first_chunk);
        Format::new(1, channels.map_or(1, |&count| u16::from_le_bytes(count).into()))?;
        let bytes = Arc::from(tidied);
        let reader = reader(&bytes)?;
        let track = reader.default_track(TrackType::Audio).ok_or("the file holds no audio")?;
        let stated = track.codec_params.as_ref().and_then(|format| format.audio()).ok_or("unknown codec")?;
        let channels = stated.channels.as_ref().map_or(0, |channels| channels.count());
        let format = Format::new(stated.sample_rate.unwrap_or(0), channels)?;
        let codec =
            symphonia::default::get_codecs().make_audio_decoder(stated, &AudioDecoderOptions::default());
        let codec = codec.map_err(|_| "the WAV file is compressed in a way that cannot be played")?;
        Ok((Self { bytes, reader, codec }, format))
    }

    pub fn read(&mut self, values: &mut Vec<i16>) -> Result<bool, Cause> {
        let packet = match self.reader.next_packet() {
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => None,
            other => other?,
        };
        let Some(packet) = packet else { return Ok(false) };
        self.codec.decode(&packet)?.copy_to_vec_interleaved(values);
        Ok(true)
    }

    pub fn rewind(&mut self) -> Result<(), Cause> {
        self.reader = reader(&self.bytes)?;
        Ok(())
    }
}

fn reader(bytes: &Arc<[u8]>) -> Result<WavReader<'static>, Error> {
    let source = Box::new(Cursor::new(Arc::clone(bytes)));
    WavReader::try_new(
        MediaSourceStream::new(source, MediaSourceStreamOptions::default()),
        FormatOptions::default(),
    )
}
