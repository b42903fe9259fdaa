//! What to fetch, and from where.

use std::ffi::OsStr;
use std::fmt;
use std::path::PathBuf;

/// The last is for machines with no root certificates. The checksum makes it as safe as the others.
const MIRRORS: [&str; 3] = [
    "https://download.tuxfamily.org/openarena/rel/088/openarena-0.8.8.zip",
    "https://downloads.sourceforge.net/project/oarena/openarena-0.8.8.zip",
    "http://download.tuxfamily.org/openarena/rel/088/openarena-0.8.8.zip",
];
const SHA256: &str = "5a8faf7f5b51f351b0a1618c06b6b98a5f1a6758f1d39818de2c87df2a0bac4a";
const BYTES: u64 = 425_189_255;

/// The most that an archive of unknown size may hold, packed or unpacked.
pub(crate) const MAX_BYTES: u64 = 4 << 30;

/// A zip of OpenArena's data. The default is the release 0.8.8, from its publishers' mirrors.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// Where it is to be had, in the order to try.
    pub mirrors: Vec<Mirror>,
    /// Its checksum, in hexadecimal.
    pub sha256: String,
    /// Its size, if that is known.
    pub bytes: Option<u64>,
}

/// A place that has the archive. It displays as a short name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mirror {
    /// Its address.
    Web(String),
    /// A copy on this machine, which is left as it is.
    File(PathBuf),
}

impl Default for Source {
    fn default() -> Self {
        let mirrors = MIRRORS.map(|url| Mirror::Web(url.to_owned())).into();
        Self { mirrors, sha256: SHA256.to_owned(), bytes: Some(BYTES) }
    }
}

impl From<&OsStr> for Mirror {
    fn from(given: &OsStr) -> Self {
        let url = given.to_str().filter(|text| text.contains("://"));
        url.map_or_else(|| Self::File(given.into()), |url| Self::Web(url.to_owned()))
    }
}

impl fmt::Display for Mirror {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Web(url) => {
                let (scheme, rest) = url.split_once("://").unwrap_or(("http", url));
                // Before the host there may be a password.
                let host = rest.split(['/', '?']).next().and_then(|authority| authority.rsplit('@').next());
                write!(formatter, "{scheme}://{}", host.unwrap_or_default())
            }
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}
