//! A saved game as a file: what the engine knows of the match, and then the game's own state.

use harena_formats::info::Info;
use harena_formats::text;
use harena_protocol::MAX_CLIENTS;
use harena_vm::SavedState;
use harena_vm::envelope::{EnvelopeError, MAX_SAVE_HEADING, SAVED_GAME};
use harena_vm::sandbox::MAX_SYSCALL_BYTES;
use serde::{Deserialize, Serialize};

use crate::server::LATEST_TIME;

/// A match at one moment.
pub struct SavedGame {
    pub(crate) setting: Setting,
    pub(crate) state: SavedState,
}

/// The engine's part of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Setting {
    /// The mod's folder.
    pub game: String,
    pub map: String,
    pub map_checksum: i32,
    pub time: i32,
    pub cheats: bool,
    pub cvars: Vec<(String, String)>,
    pub configstrings: Vec<(usize, String)>,
    pub portals: Vec<(usize, usize, u64)>,
    pub slots: Vec<Option<Occupant>>,
    pub schema: u32,
}

/// Who had a slot. Of a player only the name is kept, so that a save can be passed around.
#[derive(Serialize, Deserialize)]
pub(crate) enum Occupant {
    /// With its userinfo.
    Bot(String),
    /// The player of the very process.
    Host(String),
    Guest(String),
    /// A player who had not entered the match yet.
    Loading,
}

impl SavedGame {
    /// Reads a file that is whole and makes sense. Whether its game takes the state is found out later.
    pub fn parse(file: &[u8]) -> Result<Self, EnvelopeError> {
        let damaged = |how: &str| EnvelopeError::Damaged(how.to_owned());
        let [setting, data] = SAVED_GAME.open(file)?[..] else {
            return Err(damaged("it does not have two parts"));
        };
        let setting: Setting = rmp_serde::from_slice(&setting.unpack("its heading", MAX_SAVE_HEADING)?)
            .map_err(|_| damaged("its heading makes no sense"))?;
        let is_too_long = |occupant: &Occupant| match occupant {
            Occupant::Bot(text) | Occupant::Host(text) | Occupant::Guest(text) => {
                text::len(text) > Info::LIMIT
            }
            Occupant::Loading => false,
        };
        if !(0..LATEST_TIME).contains(&setting.time) {
            return Err(damaged("its level time is out of range"));
        } else if !(1..=MAX_CLIENTS).contains(&setting.slots.len())
            || setting.slots.iter().flatten().any(is_too_long)
        {
            return Err(damaged("its clients do not fit a server"));
        }
        let state = SavedState { schema: setting.schema, data: data.unpack("its state", MAX_SYSCALL_BYTES)? };
        Ok(Self { setting, state })
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>, String> {
        let setting = rmp_serde::to_vec_named(&self.setting).map_err(|error| error.to_string())?;
        if setting.len() > MAX_SAVE_HEADING {
            return Err(format!("the game's cvars hold more than {} MiB", MAX_SAVE_HEADING >> 20));
        }
        let mut file = SAVED_GAME.begin();
        file.add(&setting);
        file.add(&self.state.data);
        Ok(file.seal())
    }
}
