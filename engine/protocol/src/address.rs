//! Where a packet comes from or goes to.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

/// The far end of a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    /// The other side of this process, which no socket lies between.
    Loopback,
    /// A UDP port.
    Ip(SocketAddr),
}

impl Address {
    /// The machine, unless it is this very process.
    pub fn ip(self) -> Option<IpAddr> {
        match self {
            Self::Loopback => None,
            Self::Ip(address) => Some(address.ip().to_canonical()),
        }
    }

    /// Whether it is on this machine, or in a range that the internet does not carry.
    pub fn is_lan(self) -> bool {
        self.ip().is_none_or(|ip| match ip {
            IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
            IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
        })
    }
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
