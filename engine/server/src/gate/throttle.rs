//! How many requests are answered, from each address and from all together.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::IpAddr;
use std::time::Duration;

use crate::bucket::{Bucket, Quota};

const EACH_ADDRESS: Quota = Quota::new(10, 1000);

/// The table has this many rows of [`WAYS`] addresses.
const ROWS: usize = 4096;
const WAYS: usize = 4;

/// Each kind is counted apart, so that a flood of queries shuts out neither players nor the operator.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Request {
    /// `getinfo` and `getstatus`, whose answers are far longer than they are.
    Query,
    Challenge,
    Connect,
    Rcon,
}

pub(crate) struct Throttle {
    /// Keeps outsiders from knowing which addresses share a row.
    salt: u64,
    /// Empty until the first request.
    table: Vec<[(u64, Bucket); WAYS]>,
    overall: [Bucket; 4],
}

impl Request {
    /// Of connects and rcons, only the answers to those that prove nothing count here.
    fn overall(self) -> Quota {
        match self {
            Self::Query | Self::Connect => Quota::new(10, 100),
            // All of a full server's players come back at once after it has been down.
            Self::Challenge => Quota::new(64, 100),
            Self::Rcon => Quota::new(10, 1000),
        }
    }
}

impl Throttle {
    pub fn new(salt: u64) -> Self {
        Self { salt, table: Vec::new(), overall: Default::default() }
    }

    /// Counts a request against its address. A newcomer takes the place of whoever has asked least.
    pub fn allows_address(&mut self, now: Duration, ip: IpAddr, request: Request) -> bool {
        // One subscriber has all the addresses of an IPv6 /64.
        let subscriber = match ip {
            IpAddr::V4(ip) => (4, u128::from(ip.to_bits())),
            IpAddr::V6(ip) => (6, ip.to_bits() >> 64),
        };
        let mut hasher = DefaultHasher::new();
        (self.salt, subscriber, request).hash(&mut hasher);
        let key = hasher.finish();

        self.table.resize(ROWS, Default::default());
        let row = &mut self.table[key as usize % ROWS];
        let Some(entry) = row.iter_mut().min_by_key(|(other, bucket)| (*other != key, *bucket)) else {
            return false;
        };
        if entry.0 != key {
            *entry = (key, Bucket::default());
        }
        entry.1.take(now, EACH_ADDRESS)
    }

    /// Counts an answer against all of its kind.
    pub fn allows_overall(&mut self, now: Duration, request: Request) -> bool {
        self.overall[request as usize].take(now, request.overall())
    }
}
