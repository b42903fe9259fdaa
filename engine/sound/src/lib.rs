//! Sound decoding, mixing and output.
//!
//! A [`Sample`] is decoded from a file's bytes and registered with [`Sound`], which is told what plays
//! where and works out how loud each voice is in each ear. The [`Mixer`] turns those voices into
//! output on the audio thread, where it never blocks, allocates or frees.
//!
//! This crate must never know where files come from, or what the game means by a sound.

mod bank;
mod device;
mod error;
mod link;
mod listener;
mod mixer;
mod sample;
mod sound;
#[cfg(test)]
mod tests;
mod voices;

pub use bank::{MAX_NAME_LENGTH, MAX_SOUND_BYTES, MAX_SOUNDS, SoundId};
pub use error::{SoundError, UnknownSound};
pub use link::MAX_VOICES;
pub use listener::Listener;
pub use mixer::Mixer;
pub use sample::{MAX_SAMPLE_BYTES, Sample};
pub use sound::{Frame, Loop, Sound, Source};
