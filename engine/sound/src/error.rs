//! What can go wrong with sound.

use crate::{MAX_NAME_LENGTH, MAX_SOUND_BYTES, MAX_SOUNDS, SoundId};

/// Why a sound could not be loaded, or why nothing can be heard.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SoundError {
    /// A file is damaged, too large or in a format that we cannot read.
    #[error("{file}: {cause}")]
    Decode {
        /// The file's name.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// There is no room to register the sound with this name.
    #[error("{0}: too many sounds; the limits are {MAX_SOUNDS} sounds and {mib} MiB", mib = MAX_SOUND_BYTES >> 20)]
    Full(String),
    /// The name that starts like this is too long.
    #[error("{0}...: a name has over {MAX_NAME_LENGTH} bytes")]
    LongName(String),
    /// The audio device could not be opened, or has stopped, for this reason.
    #[error("no audio output: {0}")]
    Device(String),
    /// There is nothing to open.
    #[error("no audio output: this machine has no sound card or sound server")]
    NoDevice,
}

impl SoundError {
    pub(crate) fn decode(file: &str, cause: impl ToString) -> Self {
        Self::Decode { file: file.to_owned(), cause: cause.to_string() }
    }
}

/// An id that was never given out, or not since the last reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("sound {} is not registered", .0.0)]
pub struct UnknownSound(pub SoundId);
