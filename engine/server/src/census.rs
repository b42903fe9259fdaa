//! What a server tells those who watch over it.

use crate::Server;

/// How a server stands at one moment.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Census<'a> {
    /// The map, if there is a match.
    pub map: Option<&'a str>,
    /// The people who are connected, spectators included.
    pub players: usize,
    /// The bots.
    pub bots: usize,
    /// How many of either there is room for.
    pub slots: usize,
    /// How often the game has faulted.
    pub faults: u64,
}

impl Server {
    /// Counts them.
    pub fn census(&self) -> Census<'_> {
        let empty = Census { faults: self.faults, ..Census::default() };
        let Some(level) = self.running.as_ref().map(|running| &running.level) else { return empty };
        let (players, slots) = (level.links().count(), level.slots.len());
        Census {
            map: Some(&level.map.name),
            players,
            bots: level.clients().count() - players,
            slots,
            ..empty
        }
    }
}
