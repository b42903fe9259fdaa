//! Tests through the public interface, and the made-up files that all tests share.

mod decoding;
mod devices;
mod mixing;
mod streaming;
mod studio;
mod vorbis;

use harena_formats::wav::chunk;
use harena_vfs::{Roots, Vfs};

use crate::Sample;

/// A mono sample of 16-bit `values`.
pub fn sample(rate: u32, values: &[i16]) -> Sample {
    Sample::decode("made-up.wav", wave(rate, values)).unwrap()
}

fn installed() -> Vfs {
    let install = harena_vfs::find_install().expect("OpenArena's data is not installed");
    // Nothing is written, and no user's files may take part.
    Vfs::open(&Roots {
        home: install.clone(),
        install,
        base_game: harena_vfs::BASE_GAME.to_owned(),
        game: None,
    })
}

fn wave(rate: u32, values: &[i16]) -> Vec<u8> {
    riff(&[chunk(b"fmt ", &pcm_format(1, rate, 16)), data(values)])
}

fn pcm_format(channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    let frame_bytes = channels * bits / 8;
    let shorts = |numbers: [u16; 2]| numbers.map(u16::to_le_bytes).concat();
    let rates = [rate, rate * u32::from(frame_bytes)].map(u32::to_le_bytes).concat();
    [shorts([1, channels]), rates, shorts([frame_bytes, bits])].concat()
}

fn data(values: &[i16]) -> Vec<u8> {
    chunk(b"data", &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
}

fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunks.concat()].concat())
}
