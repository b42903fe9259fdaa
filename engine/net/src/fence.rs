//! Keeping a server from sending the player's web requests into the player's own machine or network.

use std::io;
use std::net::IpAddr;

use harena_protocol::Remoteness;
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
    Remoteness::of(ip) < Remoteness::of(than)
}
