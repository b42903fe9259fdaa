//! Hosts' names, and the addresses that were last found for them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use crate::pace::{Meter, Rate};

/// Enough at once for every favourite and master.
const LOOKUPS: Rate = Rate::new(1, 160);
/// A lookup may hold a thread until it ends.
const MAX_UNDER_WAY: usize = 8;
const MAX_ADDRESSES: usize = 16;
const TIME_OUT: Duration = Duration::from_secs(15);
const KEEP_ADDRESSES: Duration = Duration::from_secs(60);
const KEEP_FAILURE: Duration = Duration::from_secs(5);

/// A name's addresses, or why it has none.
pub(crate) type Found = Result<Vec<IpAddr>, String>;

/// The rate of lookups and their short life bound its size.
#[derive(Default)]
pub(crate) struct Names {
    /// With the time when each was asked for.
    under_way: HashMap<String, Duration>,
    /// With the time when each is forgotten.
    known: HashMap<String, (Found, Duration)>,
    meter: Meter,
}

impl Names {
    pub fn get(&self, name: &str) -> Option<&Found> {
        self.known.get(name).map(|(found, _)| found)
    }

    /// Whether a lookup of `name` should start now. If so, it counts as started.
    pub fn start(&mut self, name: &str, now: Duration) -> bool {
        let starts = self.under_way.len() < MAX_UNDER_WAY
            && !self.under_way.contains_key(name)
            && self.meter.admit(LOOKUPS, now);
        if starts {
            self.under_way.insert(name.to_owned(), now);
        }
        starts
    }

    /// Ends a lookup, unless it was never started or has been given up.
    pub fn finish(&mut self, name: &str, mut found: Found, now: Duration) {
        if let Some((name, _)) = self.under_way.remove_entry(name) {
            found.iter_mut().for_each(|addresses| addresses.truncate(MAX_ADDRESSES));
            let life = if found.is_ok() { KEEP_ADDRESSES } else { KEEP_FAILURE };
            self.known.insert(name, (found, now + life));
        }
    }

    pub fn expire(&mut self, now: Duration) {
        self.known.retain(|_, (_, until)| now < *until);
        for (name, _) in self.under_way.extract_if(|_, since| now >= *since + TIME_OUT) {
            self.known.insert(name, (Err("the lookup timed out".to_owned()), now + KEEP_FAILURE));
        }
    }
}
