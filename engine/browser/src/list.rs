//! The three lists, and what is known of each server in them.

use std::collections::HashMap;
use std::net::SocketAddr;

use harena_formats::info::Info;

use crate::{BrowserError, Target};

/// How many servers the internet list holds. No list holds more.
pub const MAX_SERVERS: usize = 4096;
/// How many the others hold, which is also all that an old ui has room for.
const MAX_NEARBY: usize = 128;

/// One of the lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum List {
    /// The servers that answer a broadcast.
    Local,
    /// Those that the master servers name.
    Internet,
    /// Those that the player keeps.
    Favorites,
}

impl List {
    /// How many servers it holds.
    pub fn limit(self) -> usize {
        if self == Self::Internet { MAX_SERVERS } else { MAX_NEARBY }
    }
}

/// What came of asking a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It has not been asked.
    Unasked,
    /// It is being asked.
    Asked,
    /// It did not answer in time, or could not be found.
    Silent,
    /// It answered, but speaks another protocol.
    Incompatible,
    /// It answered after so many milliseconds, which is at least 1.
    Answered(u16),
}

/// A server in a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Server {
    /// What to connect to.
    pub target: Target,
    /// Where that is, once it is known.
    pub address: Option<SocketAddr>,
    /// What the player calls it, if it is a favourite.
    pub label: String,
    /// What came of asking it.
    pub reach: Reach,
    /// What it last said of itself, such as `hostname`, `mapname` and `clients`.
    pub info: Info,
    /// The [`Listing::revision`] in which it last changed or moved.
    pub revision: u64,
}

impl Server {
    pub(crate) fn new(target: Target, label: String) -> Self {
        let address = target.address();
        Self { target, address, label, reach: Reach::Unasked, info: Info::default(), revision: 0 }
    }

    /// Whether `target` is this server, by its name or its address.
    pub fn is(&self, target: &Target) -> bool {
        self.target == *target || self.address.is_some() && self.address == target.address()
    }

    /// Takes what `other` has heard from the same server.
    pub(crate) fn learn(&mut self, other: &Self) {
        (self.address, self.reach) = (other.address.or(self.address), other.reach);
        self.info.clone_from(&other.info);
    }
}

/// The servers of one list, in the order in which they were found.
#[derive(Debug)]
pub struct Listing {
    list: List,
    servers: Vec<Server>,
    places: HashMap<Target, usize>,
    revision: u64,
    pub(crate) problem: Option<String>,
}

impl Listing {
    pub(crate) fn new(list: List) -> Self {
        Self { list, servers: Vec::new(), places: HashMap::new(), revision: 0, problem: None }
    }

    /// The servers.
    pub fn servers(&self) -> &[Server] {
        &self.servers
    }

    /// A number that rises whenever a server changes, so that a reader can skip those that have not.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Why the list is empty or incomplete, for the player.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    pub(crate) fn place(&self, target: &Target) -> Option<usize> {
        self.places.get(target).copied()
    }

    /// The server at `place`, which counts as changed.
    pub(crate) fn change(&mut self, place: usize) -> &mut Server {
        self.revision += 1;
        let server = &mut self.servers[place];
        server.revision = self.revision;
        server
    }

    /// Adds `server` at the end, and gives its place, unless it is there already.
    pub(crate) fn add(&mut self, server: Server) -> Result<Option<usize>, BrowserError> {
        let place = self.servers.len();
        if self.places.contains_key(&server.target) {
            return Ok(None);
        } else if place == self.list.limit() {
            return Err(BrowserError::Full(place));
        }
        self.places.insert(server.target.clone(), place);
        self.servers.push(server);
        self.change(place);
        Ok(Some(place))
    }

    /// Empties the list, and gives what it held.
    pub(crate) fn take(&mut self) -> Vec<Server> {
        self.places.clear();
        self.problem = None;
        std::mem::take(&mut self.servers)
    }

    /// Adds each of `servers`, and notes it as a problem if there is no room.
    pub(crate) fn extend(&mut self, servers: impl IntoIterator<Item = Server>) {
        if let Some(error) = servers.into_iter().find_map(|server| self.add(server).err()) {
            self.problem = Some(error.to_string());
        }
    }
}
