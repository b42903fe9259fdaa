//! Sound, cinematics and video, through the whole client.

mod cinematics;
mod music;
mod video;

use harena_formats::wav::chunk;

use crate::desk::{Desk, FRAME};

/// Frames a second at a desk's speakers.
const RATE: usize = 22_050;

/// What the speakers play while `milliseconds` pass.
fn listen(desk: &mut Desk, milliseconds: i32) -> Vec<[f32; 2]> {
    let mut heard = vec![[0.0; 2]; milliseconds as usize * RATE / 1000];
    for frames in heard.chunks_mut((FRAME as usize * RATE).div_ceil(1000)) {
        desk.run_for(FRAME);
        desk.speakers.mix(frames);
    }
    heard
}

fn peak(frames: &[[f32; 2]]) -> f32 {
    frames.as_flattened().iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// A WAV file that stays at `percent` of full scale.
fn steady(percent: i16, milliseconds: usize) -> Vec<u8> {
    let format = [0x1_0001_u32, 8000, 16_000, 0x10_0002].map(u32::to_le_bytes).concat();
    let values = ((i32::from(percent) * 32_768 / 100) as i16).to_le_bytes().repeat(8 * milliseconds);
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunk(b"fmt ", &format), chunk(b"data", &values)].concat())
}
