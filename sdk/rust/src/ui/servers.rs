//! Finding servers. To join one, run the command `connect`.
//!
//! Nothing here waits for the network: ask, then look again in later frames. The engine paces what it sends,
//! however often it is asked. What a server says is a stranger's text, which may have colour codes.

use crate::Info;
use crate::bindings::servers;
pub use crate::bindings::servers::{Player, Reach, ServerError, Source};

/// A server in a list.
#[derive(Debug, Clone)]
pub struct Server {
    /// What to connect to. It is always one word of a command.
    pub address: String,
    /// What the player calls it, if it is a favourite.
    pub label: String,
    /// What came of asking it.
    pub reach: Reach,
    /// What it last said of itself. Stock servers have `hostname`, `mapname`, `gametype`, `clients` and
    /// `sv_maxclients`, and may have `game`, `g_humanplayers` and `g_needpass`.
    pub info: Info,
}

/// What a server says of itself at length.
#[derive(Debug, Clone)]
pub struct Status {
    /// Its public settings.
    pub rules: Info,
    /// Who is playing.
    pub players: Vec<Player>,
}

/// A copy of one of the engine's lists, which outlive the module.
#[derive(Debug, Clone)]
pub struct ServerList {
    source: Source,
    revision: u64,
    servers: Vec<Server>,
    is_busy: bool,
    problem: Option<String>,
}

impl ServerList {
    /// An empty copy, which [`Self::update`] fills.
    pub fn new(source: Source) -> Self {
        Self { source, revision: 0, servers: Vec::new(), is_busy: false, problem: None }
    }

    /// Which list it is.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Has the engine fill the list afresh, and ping all that is in it. For the internet list this asks the
    /// master servers, so call it only when the player opens that list.
    pub fn refresh(&self) {
        servers::refresh(self.source);
    }

    /// Ends the search and the pings, and keeps what has been found.
    pub fn stop(&self) {
        servers::stop(self.source);
    }

    /// Brings the copy up to date, and returns whether a server changed. Call it in each frame.
    pub fn update(&mut self) -> bool {
        self.apply(servers::changes(self.source, self.revision))
    }

    /// The servers, in the order in which they were found.
    pub fn servers(&self) -> &[Server] {
        &self.servers
    }

    /// Whether the list may still grow, or has pings under way.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Why the list is empty or incomplete, for the player.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    fn apply(&mut self, listing: servers::Listing) -> bool {
        let servers::Listing { revision, count, changed, busy, problem } = listing;
        let has_changed = !changed.is_empty() || self.servers.len() != count as usize;
        (self.revision, self.is_busy, self.problem) = (revision, busy, problem);
        self.servers.truncate(count as usize);
        for servers::Entry { place, address, label, reach, info } in changed {
            let server = Server { address, label, reach, info: Info::parse(&info) };
            match self.servers.get_mut(place as usize) {
                Some(known) => *known = server,
                None => self.servers.push(server),
            }
        }
        has_changed
    }
}

impl ServerError {
    /// The message for the player.
    pub fn reason(&self) -> &str {
        let (Self::BadAddress(reason) | Self::Unreachable(reason) | Self::NotSaved(reason)) = self;
        reason
    }
}

/// Asks a server for its players and rules, unless it is being asked.
pub fn ask_status(address: &str) -> Result<(), ServerError> {
    servers::ask_status(address)
}

/// What came of [`ask_status`], once something has. The engine keeps this for the last 32 servers.
pub fn status(address: &str) -> Result<Option<Status>, ServerError> {
    let status = servers::known_status(address)?;
    Ok(status.map(|status| Status { rules: Info::parse(&status.rules), players: status.players }))
}

/// Whether a server is a favourite, by its name or its address.
pub fn is_favorite(address: &str) -> bool {
    servers::is_favorite(address)
}

/// Saves a favourite and pings it, unless it is one already.
pub fn add_favorite(address: &str, label: &str) -> Result<(), ServerError> {
    servers::add_favorite(address, label)
}

/// Removes a favourite, if it is one.
pub fn remove_favorite(address: &str) -> Result<(), ServerError> {
    servers::remove_favorite(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_follows_a_list_that_grows_changes_and_shrinks() {
        let mut list = ServerList::new(Source::Internet);
        let mut apply = |count, changed: &[(u32, &str)]| {
            let entry = |&(place, address): &(u32, &str)| servers::Entry {
                place,
                address: address.to_owned(),
                label: String::new(),
                reach: Reach::Asked,
                info: String::new(),
            };
            let changed = changed.iter().map(entry).collect();
            let has_changed =
                list.apply(servers::Listing { revision: 1, count, changed, busy: true, problem: None });
            (has_changed, list.servers().iter().map(|server| server.address.as_str()).collect::<String>())
        };
        assert_eq!(apply(2, &[(0, "a"), (1, "b")]), (true, "ab".to_owned()));
        assert_eq!(apply(2, &[]), (false, "ab".to_owned()));
        assert_eq!(apply(3, &[(0, "x"), (2, "c")]), (true, "xbc".to_owned()));
        assert_eq!(apply(0, &[]), (true, String::new()));
    }
}
