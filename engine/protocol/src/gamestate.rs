//! What a client is told once for each map: configstrings, baselines and its own slot.

use std::collections::BTreeMap;

use harena_formats::info::Info;
use harena_formats::text;

use crate::bits::{Reader, Writer};
use crate::opcode::server::{BASELINE, CONFIGSTRING, END};
use crate::{
    ENTITY_NONE, EntityState, MAX_CLIENTS, MAX_CONFIGSTRING_BYTES, MAX_CONFIGSTRINGS, MAX_GAMESTATE_BYTES,
    ProtocolError, delta,
};

/// Room for what follows the baselines, up to the end of the message.
const TRAILER_BYTES: usize = 16;

/// Everything that a client needs before its first snapshot of a map.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Gamestate {
    /// The configstrings as they stand. Later changes come as reliable commands.
    pub configstrings: Configstrings,
    /// The state that each entity's first appearance is compared with.
    pub baselines: Baselines,
    /// The slot of the client that receives it, below [`MAX_CLIENTS`].
    pub client: u8,
    /// A number that the server picks for each map, to salt pak checksums and user commands.
    pub checksum_feed: i32,
    /// The last reliable command whose effect it includes. Filled in on arrival; a sender's is ignored.
    pub command_sequence: i32,
}

impl Gamestate {
    /// Writes as many baselines as fit in `limit` bytes. Returns the first entity number left out.
    pub(crate) fn write(&self, out: &mut Writer, command_sequence: i32, limit: usize) -> u16 {
        out.int(command_sequence);
        for (index, value) in self.configstrings.iter() {
            out.byte(CONFIGSTRING);
            out.bits(index as i32, 16);
            out.text(value);
        }
        let left_out = self.baselines.iter().find(|&&baseline| {
            !out.within(limit - TRAILER_BYTES, |out| {
                out.byte(BASELINE);
                delta::write_entity(out, EntityState::default(), baseline);
            })
        });
        out.byte(END);
        out.int(self.client.into());
        out.int(self.checksum_feed);
        left_out.map_or(ENTITY_NONE, |baseline| baseline.number)
    }

    pub(crate) fn read(input: &mut Reader) -> Result<Self, ProtocolError> {
        let mut gamestate = Self { command_sequence: input.int()?, ..Self::default() };
        loop {
            match input.byte()? {
                END => break,
                CONFIGSTRING => {
                    let index = input.bits(16)? as usize;
                    gamestate.configstrings.set(index, &input.text(MAX_GAMESTATE_BYTES)?)?;
                }
                BASELINE => {
                    let blank = blank(delta::read_number(input)?);
                    gamestate.baselines.set(delta::read_entity(input, blank)?.unwrap_or(blank));
                }
                other => return Err(ProtocolError::out_of_range("gamestate opcode", other)),
            }
        }
        gamestate.client = match input.int()? {
            client if (0..MAX_CLIENTS as i32).contains(&client) => client as u8,
            client => return Err(ProtocolError::out_of_range("client number", client)),
        };
        gamestate.checksum_feed = input.int()?;
        Ok(gamestate)
    }
}

/// Numbered strings that the server keeps the same on every client, within what stock clients hold.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Configstrings {
    /// Only those that are not empty.
    strings: BTreeMap<usize, String>,
    /// What they count towards [`MAX_GAMESTATE_BYTES`].
    bytes: usize,
}

/// Why a configstring could not be set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ConfigstringError {
    /// There is no such slot.
    #[error("configstring {0} is out of range; there are {MAX_CONFIGSTRINGS}")]
    Index(usize),
    /// The value for this slot is too long.
    #[error("configstring {0} is longer than the limit of {MAX_CONFIGSTRING_BYTES} bytes")]
    TooLong(usize),
    /// The value for this slot does not fit beside the others.
    #[error("configstring {0} does not fit; together they may hold {MAX_GAMESTATE_BYTES} bytes")]
    Full(usize),
}

impl Configstrings {
    /// The slot of the info string that describes the match.
    pub const SERVER_INFO: usize = 0;
    /// The slot of the info string whose cvars clients must share with the server.
    pub const SYSTEM_INFO: usize = 1;

    /// The string in slot `index`; empty if it is unset or there is no such slot.
    pub fn get(&self, index: usize) -> &str {
        self.strings.get(&index).map_or("", String::as_str)
    }

    /// Replaces the string in slot `index`, or changes nothing.
    pub fn set(&mut self, index: usize, value: &str) -> Result<(), ConfigstringError> {
        let cost = |value: &str| if value.is_empty() { 0 } else { text::len(value) + 1 };
        let bytes = self.bytes - cost(self.get(index)) + cost(value);
        if index >= MAX_CONFIGSTRINGS {
            return Err(ConfigstringError::Index(index));
        } else if text::len(value) > MAX_CONFIGSTRING_BYTES {
            return Err(ConfigstringError::TooLong(index));
        } else if bytes >= MAX_GAMESTATE_BYTES {
            return Err(ConfigstringError::Full(index));
        }
        self.bytes = bytes;
        if value.is_empty() {
            self.strings.remove(&index);
        } else {
            self.strings.insert(index, value.to_owned());
        }
        Ok(())
    }

    /// Each string that is set, with its slot, in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        self.strings.iter().map(|(&index, value)| (index, value.as_str()))
    }

    /// The `sv_serverid` of the system info, which a client repeats in every packet; otherwise 0.
    pub fn server_id(&self) -> i32 {
        let info = Info::parse(self.get(Self::SYSTEM_INFO));
        info.get("sv_serverid").and_then(|id| id.parse().ok()).unwrap_or(0)
    }
}

/// The state of each entity when the map began. Only what differs from it is sent later.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Baselines {
    entities: BTreeMap<u16, EntityState>,
}

impl Baselines {
    /// The baseline of entity `number`; all zeros but the number if it has none.
    pub fn get(&self, number: u16) -> EntityState {
        self.entities.get(&number).copied().unwrap_or_else(|| blank(number))
    }

    /// Makes `entity` the baseline for its number, unless no snapshot could hold that number.
    pub fn set(&mut self, entity: EntityState) {
        if entity.number < ENTITY_NONE {
            self.entities.insert(entity.number, entity);
        }
    }

    /// Each baseline that is set, by rising number.
    pub fn iter(&self) -> impl Iterator<Item = &EntityState> {
        self.entities.values()
    }
}

impl FromIterator<EntityState> for Baselines {
    fn from_iter<I: IntoIterator<Item = EntityState>>(entities: I) -> Self {
        let mut baselines = Self::default();
        entities.into_iter().for_each(|entity| baselines.set(entity));
        baselines
    }
}

/// The baseline of an entity that has none.
pub(crate) fn blank(number: u16) -> EntityState {
    EntityState { number, ..EntityState::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn configstrings_stay_within_what_a_stock_client_holds() {
        let mut strings = Configstrings::default();
        assert_eq!(strings.set(1024, "x"), Err(ConfigstringError::Index(1024)));
        assert_eq!(strings.set(1, &"x".repeat(8192)), Err(ConfigstringError::TooLong(1)));
        strings.set(1, &"x".repeat(8000)).unwrap();
        strings.set(2, &"é".repeat(7997)).unwrap();
        assert_eq!(strings.set(2, &"x".repeat(7998)), Err(ConfigstringError::Full(2)));
        assert_eq!(strings.get(2), "é".repeat(7997));

        strings.set(1, "").unwrap();
        strings.set(3, &"x".repeat(8000)).unwrap();
        assert_eq!(strings.iter().map(|(index, _)| index).collect::<Vec<_>>(), [2, 3]);
    }

    #[test]
    fn a_slot_that_no_client_can_have_is_refused() {
        let mut out = Writer::default();
        Gamestate { client: 64, ..Gamestate::default() }.write(&mut out, 0, 100);
        let result = Gamestate::read(&mut Reader::new(&out.finish()));
        assert_eq!(result, Err(ProtocolError::out_of_range("client number", 64)));
    }
}
