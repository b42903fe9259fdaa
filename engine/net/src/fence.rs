//! Keeping a server from sending the player's web requests into the player's own machine or network.

use std::io;
use std::net::IpAddr;

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

use crate::HttpError;

/// A resolver that leaves out what is too near. It judges the very addresses that are then connected to, so
/// a name gains nothing by changing its own.
#[derive(Debug)]
pub(crate) struct Fence {
    /// The server that named the web address.
    pub named_by: IpAddr,
    /// The player's own choice, which may be anywhere.
    pub proxy: Option<Uri>,
}

impl Resolver for Fence {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        let is_proxy = self.proxy.as_ref() == Some(uri);
        let mut allowed = self.empty();
        for address in found.iter().filter(|address| is_proxy || !is_nearer(address.ip(), self.named_by)) {
            allowed.push(*address);
        }
        if allowed.is_empty() {
            Err(ureq::Error::Io(io::Error::other(HttpError::TooNear)))
        } else {
            Ok(allowed)
        }
    }
}

/// This machine is nearer than a private network, and that is nearer than the internet.
pub(crate) fn is_nearer(ip: IpAddr, than: IpAddr) -> bool {
    remoteness(ip) < remoteness(than)
}

fn remoteness(ip: IpAddr) -> u8 {
    match ip.to_canonical() {
        ip if ip.is_loopback() || ip.is_unspecified() => 0,
        // The last range is that of carriers' own networks, and of many VPNs.
        IpAddr::V4(ip)
            if ip.is_private() || ip.is_link_local() || matches!(ip.octets(), [100, 64..=127, ..]) =>
        {
            1
        }
        IpAddr::V6(ip) if ip.is_unique_local() || ip.is_unicast_link_local() => 1,
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_as_near_however_it_is_spelled() {
        let here = ["127.0.0.9", "0.0.0.0", "::", "::ffff:127.0.0.1"];
        let private = ["10.0.0.1", "100.64.0.1", "fe80::1", "::ffff:192.168.0.1"];
        let public = ["192.0.2.1", "203.0.113.1", "2001:db8::1", "::ffff:192.0.2.1"];
        for (addresses, expected) in [here, private, public].into_iter().zip(0..) {
            assert_eq!(addresses.map(|ip| remoteness(ip.parse().unwrap())), [expected; 4]);
        }
    }
}
