//! Why a message could not be read or written.

use crate::{ConfigstringError, MAX_MESSAGE_BYTES};

/// Why a message could not be read or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ProtocolError {
    /// The bytes end in the middle of a value.
    #[error("the message ends too soon")]
    Truncated,
    /// The bytes are not something that a peer could have meant.
    #[error("the message is malformed: {0}")]
    Malformed(&'static str),
    /// A count, index or opcode is outside what the protocol allows.
    #[error("the message is malformed: {what} {value} is out of range")]
    OutOfRange {
        /// What the number is.
        what: &'static str,
        /// The number.
        value: i64,
    },
    /// The configstrings of a gamestate break a limit.
    #[error("the gamestate is malformed: {0}")]
    Configstring(#[from] ConfigstringError),
    /// The message is, or would be, longer than peers accept.
    #[error("a message of {0} bytes is too long; the limit is {MAX_MESSAGE_BYTES} with its header")]
    TooLong(usize),
}

impl ProtocolError {
    pub(crate) fn out_of_range(what: &'static str, value: impl Into<i64>) -> Self {
        Self::OutOfRange { what, value: value.into() }
    }
}
