//! Who has been in this match, from where and under which names, so that one who has left can be banned.

use std::net::IpAddr;

use harena_sdk::ClientId;
use serde::{Deserialize, Serialize};

use super::book::Record;
use super::rights;
use crate::World;
use crate::client::conduct::plain;
use crate::filters::{self, Range};

/// How many are remembered. The first who has left makes room.
const MOST: usize = 256;
/// How many names of each. The first is always kept.
const NAMES: usize = 5;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Visitor {
    /// Its slot, while it is here.
    pub slot: Option<ClientId>,
    pub guid: String,
    pub address: Option<IpAddr>,
    /// From the first to the latest.
    pub names: Vec<String>,
}

impl Visitor {
    /// A client as it is now.
    pub fn of(world: &World, id: ClientId) -> Self {
        let client = &world.clients[id];
        let (guid, names) = (client.guid.clone(), vec![client.name.clone()]);
        Self { slot: Some(id), guid, address: filters::address(world, id), names }
    }

    pub fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    /// Its address as text; empty for a bot or the host.
    pub fn place(&self) -> String {
        self.address.map(|address| address.to_string()).unwrap_or_default()
    }

    /// Whether any of its names holds `part`, which is in its plain form.
    pub fn was_called(&self, part: &str) -> bool {
        self.names.iter().any(|name| plain(name).contains(part))
    }

    /// Whether a ban or a warning is for it.
    pub fn is_meant_by(&self, record: &Record) -> bool {
        let range = Range::parse(record.get("ip"));
        rights::same_guid(record.get("guid"), &self.guid)
            || range.zip(self.address).is_some_and(|(range, address)| range.contains(address))
    }
}

/// Notes a person's present name.
pub(crate) fn note(world: &mut World, id: ClientId) {
    if world.clients[id].bot.is_some() {
        return;
    }
    let mut visitor = Visitor::of(world, id);
    let all = &mut world.level.admin.visitors;
    let is_same = |it: &Visitor| {
        it.slot.is_none_or(|slot| slot == id) && it.guid == visitor.guid && it.address == visitor.address
    };
    if let Some(index) = all.iter().position(is_same) {
        let mut names = all.remove(index).names;
        names.retain(|name| plain(name) != plain(visitor.name()));
        if names.len() >= NAMES {
            names.remove(1);
        }
        visitor.names.splice(..0, names);
    }
    if let Some(index) = all.iter().position(|it| it.slot.is_none()).filter(|_| all.len() >= MOST) {
        all.remove(index);
    }
    all.push(visitor);
}

/// Notes that a client has given up its slot.
pub(crate) fn note_departure(world: &mut World, id: ClientId) {
    world.level.admin.visitors.iter_mut().filter(|it| it.slot == Some(id)).for_each(|it| it.slot = None);
}
