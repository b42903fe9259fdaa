//! Sound decoding, mixing and output.
//!
//! A [`Sample`] is decoded from a file's bytes and registered with [`Sound`], which is told what plays
//! where and works out how each voice sounds in each ear. [`Music`] and a movie's sound are decoded a
//! little ahead instead. The [`Mixer`] turns all that into output on the audio thread, where it never
//! blocks, allocates or frees.
//!
//! This crate must never know where files come from, what time it is, or what the game means by a sound.

mod bank;
mod decoder;
mod device;
mod error;
mod filter;
mod link;
mod listener;
mod mixer;
mod output;
mod sample;
mod scene;
mod sound;
mod speakers;
mod stream;
#[cfg(test)]
mod tests;
mod voices;

pub use bank::{MAX_NAME_LENGTH, MAX_SOUND_BYTES, MAX_SOUNDS, SoundId};
pub use device::probe;
pub use error::{SoundError, UnknownSound};
pub use link::MAX_VOICES;
pub use listener::Listener;
pub use mixer::Mixer;
pub use output::STREAM_LEAD;
pub use sample::{MAX_SAMPLE_BYTES, Sample};
pub use scene::{Frame, Loop, Source};
pub use sound::{News, Settings, Sound};
pub use stream::{MAX_MUSIC_BYTES, Music};
