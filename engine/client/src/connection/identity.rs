//! The numbers by which a server knows the player, none of which tells it anything about another's.

use std::io;

use harena_common::Common;
use harena_console::Rights;
use harena_protocol::Address;
use harena_vfs::KEY_BYTES;
use md5::{Digest, Md5};

use crate::settings::Settings;

/// Numbers that follow from a seed, but give neither it nor each other away.
pub(crate) struct Dice {
    seed: u64,
    rolls: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, rolls: 0 }
    }

    pub fn roll(&mut self) -> u64 {
        self.rolls += 1;
        self.nth(self.rolls)
    }

    /// The same for every connection, so that a server gives a player who comes back their old slot.
    pub fn qport(&self) -> u16 {
        self.nth(0) as u16
    }

    fn nth(&self, roll: u64) -> u64 {
        let digest =
            Md5::new().chain_update(self.seed.to_le_bytes()).chain_update(roll.to_le_bytes()).finalize();
        u128::from_le_bytes(digest.into()) as u64
    }
}

/// Sets `cl_guid` for `server`. With the same key, ioquake3 gives an IPv4 server the same one.
pub(super) fn publish_guid(common: &mut Common, settings: &Settings, server: Address) {
    let Address::Ip(server) = server else { return };
    let random = || {
        let mut key = [0; KEY_BYTES];
        getrandom::fill(&mut key).map(|()| key).map_err(|error| io::Error::other(error.to_string()))
    };
    match common.vfs.roots().key(random) {
        Ok(key) => {
            let salt = if common.cvars[settings.guid_per_server].bool() {
                server.to_string()
            } else {
                String::new()
            };
            let digest = Md5::new().chain_update(salt).chain_update(key).finalize();
            let guid = format!("{:032X}", u128::from_be_bytes(digest.into()));
            common.cvars.force("cl_guid", &guid, Rights::Operator).ok();
        }
        Err(error) => {
            common.warn(format_args!("there is no cl_guid, as the file qkey is of no use: {error}"))
        }
    }
}
