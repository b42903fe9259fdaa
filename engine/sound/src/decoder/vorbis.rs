//! Vorbis in Ogg, with its headers vetted before the codec sees them.

use std::sync::Arc;

use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::codecs::VorbisDecoder;

use super::ogg::Packets;
use super::{Cause, Format};

/// What all codebooks together may expand to. A code can cost the codec 2 KiB, so that 332 bytes of
/// header would take over 4 GiB. Real files have under 5,000 codes, for under 70,000 values.
const MAX_CODES: u64 = 1 << 15;
const MAX_VALUES: u64 = 1 << 22;
/// Bytes that are read of the setup header, and of a packet of sound.
const MAX_SETUP: usize = 1 << 20;
const MAX_PACKET: usize = 1 << 16;
const IDENTIFICATION_SIZE: usize = 30;
const DAMAGED: &str = "the Vorbis headers are damaged";

pub struct Vorbis {
    /// Just after the headers.
    start: Packets,
    packets: Packets,
    codec: VorbisDecoder,
    channels: usize,
    /// Frames that have been given of the last page.
    last_frames: u64,
}

impl Vorbis {
    pub fn open(bytes: Arc<[u8]>) -> Result<(Self, Format), Cause> {
        let mut packets = Packets::new(bytes);
        let first = packets.take(IDENTIFICATION_SIZE)?.ok_or(DAMAGED)?;
        let Some(&[_, _, _, _, channels, a, b, c, d, ..]) = first.strip_prefix(b"\x01vorbis") else {
            return Err("the Ogg file holds something other than Vorbis".into());
        };
        let format = Format::new(u32::from_le_bytes([a, b, c, d]), channels.into())?;
        let _tags = packets.take(0)?;
        let setup = packets.take(MAX_SETUP)?.filter(|_| first.len() == IDENTIFICATION_SIZE).ok_or(DAMAGED)?;
        let (codes, values) = codebook_sizes(&setup).ok_or(DAMAGED)?;
        if codes > MAX_CODES || values > MAX_VALUES {
            let limits = format!("the limits are {MAX_CODES} and {MAX_VALUES}");
            return Err(
                format!("the Vorbis codebooks have {codes} codes for {values} values; {limits}").into()
            );
        }

        let mut parameters = AudioCodecParameters::new();
        parameters.for_codec(CODEC_ID_VORBIS).with_extra_data([first, setup].concat().into());
        let codec = VorbisDecoder::try_new(&parameters, &AudioDecoderOptions::default())?;
        let channels = format.channels;
        Ok((Self { start: packets.clone(), packets, codec, channels, last_frames: 0 }, format))
    }

    pub fn read(&mut self, values: &mut Vec<i16>) -> Result<bool, Cause> {
        let Some(packet) = self.packets.take(MAX_PACKET)? else { return Ok(false) };
        if !packet.is_empty() {
            let packet = PacketRef::new(0, Timestamp::ZERO, Duration::ZERO, &packet);
            self.codec.decode_ref(&packet)?.copy_to_vec_interleaved(values);
        }
        // Padding at the end would be a gap in a loop.
        if let Some(wanted) = self.packets.frames_in_last_page() {
            let frames = wanted.saturating_sub(self.last_frames).min((values.len() / self.channels) as u64);
            values.truncate(frames as usize * self.channels);
            self.last_frames += frames;
        }
        Ok(true)
    }

    pub fn rewind(&mut self) {
        (self.packets, self.last_frames) = (self.start.clone(), 0);
        self.codec.reset();
    }
}

/// How many codes the codebooks of a setup header have, and how many values they hold.
fn codebook_sizes(setup: &[u8]) -> Option<(u64, u64)> {
    let mut reader = BitReaderRtl::new(setup.strip_prefix(b"\x05vorbis")?);
    let mut read = |bits| reader.read_bits_leq32(bits).ok();
    let (mut all_codes, mut all_values) = (0, 0);
    for _ in 0..=read(8)? {
        let (_sync, dimensions, entries) = (read(24)?, read(16).filter(|&it| it > 0)?, read(24)?);
        all_codes += u64::from(count_codes(&mut read, entries)?);
        let values = u64::from(entries) * u64::from(dimensions);
        let stored = match read(4)? {
            0 => continue,
            1 => whole_root(entries, dimensions).into(),
            2 => values,
            _ => return None,
        };
        all_values += values;
        let (_least, _step, bits, _is_sequence) = (read(32)?, read(32)?, read(4)? + 1, read(1)?);
        (0..stored).try_for_each(|_| read(bits).map(drop))?;
    }
    Some((all_codes, all_values))
}

/// Reads the lengths of a codebook's codes, and counts the entries that have one.
fn count_codes(read: &mut impl FnMut(u32) -> Option<u32>, entries: u32) -> Option<u32> {
    if read(1)? == 0 {
        let is_sparse = read(1)? == 1;
        return (0..entries)
            .map(|_| if is_sparse && read(1)? == 0 { Some(0) } else { read(5).map(|_| 1) })
            .sum();
    }
    // In order of length, as a count for each.
    let mut left = entries;
    for _length in read(5)? + 1..=32 {
        left = left.checked_sub(read(u32::BITS - left.leading_zeros())?)?;
        if left == 0 {
            return Some(entries);
        }
    }
    None
}

/// The largest number whose `power` is at most `value`. It is worked out just as the codec does it, or the
/// two would not be reading the same codebooks.
fn whole_root(value: u32, power: u32) -> u32 {
    (value as f32).powf(1.0 / power as f32) as u32
}
