//! How a client gets a slot: a challenge, then a request that the game may refuse.

use std::hash::{DefaultHasher, Hash, Hasher};

use harena_protocol::{ConnectRequest, Dialect, OutOfBand, ServerEnd};
use harena_vm::{Fault, GameCall, Reply};

use crate::running::{Match, Shared};
use crate::slot::{Address, Link, Slot};

const DIALECT: Dialect = Dialect::OPENARENA;

impl Match {
    /// Answers a message from outside any connection. `secret` keys the challenges.
    pub fn answer(
        &mut self,
        common: &mut Shared,
        from: Address,
        packet: &[u8],
        secret: u64,
    ) -> Result<(), Fault> {
        let challenge = challenge(secret, from);
        let reply = match OutOfBand::decode(packet) {
            Ok(OutOfBand::GetChallenge { nonce, .. }) => {
                OutOfBand::ChallengeResponse { challenge, nonce, protocol: Some(DIALECT.number) }
            }
            Ok(OutOfBand::Connect(request)) => match self.admit(common, from, &request, challenge)? {
                Ok(()) => OutOfBand::ConnectResponse { challenge: Some(challenge) },
                Err(reason) => OutOfBand::Print(format!("{reason}\n")),
            },
            _ => return Ok(()),
        };
        self.level.outgoing.push_back((from, reply.encode()));
        Ok(())
    }

    /// The client at an address, told apart from others there by its qport.
    pub fn client_at(&self, address: Address, qport: u16) -> Option<u8> {
        let is_there = |link: &Link| link.address == address && link.end.qport() == qport;
        self.level
            .clients()
            .find(|(_, slot)| slot.link.as_ref().is_some_and(is_there))
            .map(|(client, _)| client)
    }

    fn admit(
        &mut self,
        common: &mut Shared,
        address: Address,
        request: &ConnectRequest,
        challenge: i32,
    ) -> Result<Result<(), String>, Fault> {
        if request.protocol() != DIALECT.number {
            return Ok(Err(format!(
                "The server speaks protocol {}, not {}.",
                DIALECT.number,
                request.protocol()
            )));
        }
        if request.challenge() != challenge {
            return Ok(Err("The challenge is wrong.".to_owned()));
        }
        if let Some(slot) = self.client_at(address, request.qport()).and_then(|old| self.level.slot_mut(old))
        {
            // Its old connection is gone, and the new one would take a goodbye for its own.
            slot.link = None;
            slot.dismiss("reconnected");
            self.drop_leavers(common)?;
        }
        let Some((client, free)) = (0..).zip(&mut self.level.slots).find(|(_, slot)| slot.is_none()) else {
            return Ok(Err("The server is full.".to_owned()));
        };
        let end = ServerEnd::new(DIALECT.framing, request.qport(), challenge);
        let link = Link::new(address, end);
        let slot = free.insert(Slot::new(Some(link)));
        if let Err(error) = slot.accept_userinfo(request.userinfo().clone()) {
            *free = None;
            return Ok(Err(format!("The player's settings do not fit: {error}.")));
        }
        match self.call(common, GameCall::ClientConnect { client, first_time: true, bot: false })? {
            Reply::Refused(reason) => {
                self.level.slots[usize::from(client)] = None;
                Ok(Err(reason))
            }
            _ if self.client_at(address, request.qport()).is_none() => {
                Ok(Err("The game dropped the player.".to_owned()))
            }
            _ => Ok(Ok(())),
        }
    }
}

/// A number that only whoever receives packets at `address` can know.
fn challenge(secret: u64, address: Address) -> i32 {
    let mut hasher = DefaultHasher::new();
    (secret, address).hash(&mut hasher);
    hasher.finish() as i32 & i32::MAX
}
