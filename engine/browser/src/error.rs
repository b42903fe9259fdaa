//! What can go wrong in asking for servers, and in keeping them.

use crate::favorites::{FILE, VERSION};

/// Why the browser could not do something. No message names a host path, as modules read them.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BrowserError {
    /// The text is neither an address nor a host's name.
    #[error("\"{0}\" is not a server's address, such as example.org, 192.0.2.7:27961 or [2001:db8::7]:27961")]
    BadAddress(String),
    /// A name has no address that can be used.
    #[error("cannot find {0}: {1}")]
    NotFound(String, String),
    /// `net_enabled`, or the command, rules out the address's family.
    #[error("{0} cannot be reached with the IP versions that are on; see net_enabled")]
    NoRoute(String),
    /// Every try went unanswered.
    #[error("{0} did not answer")]
    NoAnswer(String),
    /// There is nobody to ask for the internet list.
    #[error("no master server is set in {0}")]
    NoMaster(String),
    /// A list has no room.
    #[error("the list is full: it holds {0} servers")]
    Full(usize),
    /// The favourites change faster than a player could want.
    #[error("the favourites are being changed too often")]
    TooOften,
    /// The file of favourites is from a later engine, and is left as it is.
    #[error("{FILE} has version {0}, and this engine knows only version {VERSION}")]
    Version(String),
    /// The file of favourites cannot be read or replaced.
    #[error("{FILE}: {0}")]
    File(String),
}
