//! Where a packet comes from or goes to.

use std::fmt;
use std::net::SocketAddr;

/// The far end of a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    /// The other side of this process, which no socket lies between.
    Loopback,
    /// A UDP port.
    Ip(SocketAddr),
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self::Ip(address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Loopback => f.pad("loopback"),
            Self::Ip(address) => address.fmt(f),
        }
    }
}
