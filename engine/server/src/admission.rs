//! How a client gets a slot: a challenge, then a request that the server or the game may refuse.

use std::time::Duration;

use harena_console::Rights;
use harena_formats::info::Info;
use harena_formats::text;
use harena_protocol::{
    Address, ConnectRequest, Dialect, ENGINE_KEY, Framing, MAX_COMMAND_BYTES, OutOfBand, ServerEnd,
};
use harena_vm::{Fault, GameCall, Reply};

use crate::Server;
use crate::gate::{Request, is_password};
use crate::link::Link;
use crate::running::{Match, Shared};
use crate::settings::seconds;
use crate::slot::Slot;

const BAD_CHALLENGE: &str = "The challenge is wrong or has expired. Connect again.\n";

pub(crate) const NEEDS_HARENA: &str =
    "This server's mod is built as WebAssembly, which your client cannot run. Join it with Harena.";

impl Server {
    pub(crate) fn give_challenge(&mut self, common: &Shared, from: Address, packet: &[u8]) {
        let Ok(OutOfBand::GetChallenge { nonce, game }) = OutOfBand::decode(packet) else { return };
        let ours = common.cvars[self.settings.game_name].text();
        // Clients of the older framing name no game.
        if from != Address::Loopback && game.is_some_and(|game| game != ours) {
            return self.wire.print(from, &format!("Game mismatch: this is a {ours} server.\n"));
        }
        let challenge = self.random().cast_signed() & i32::MAX;
        self.gate.challenges.issue(self.wire.now, from, challenge);
        let protocol = Some(common.cvars[self.settings.protocol].int());
        self.wire.send(from, OutOfBand::ChallengeResponse { challenge, nonce, protocol }.encode());
    }

    pub(crate) fn take_connect(&mut self, common: &mut Shared, from: Address, packet: &[u8]) {
        let Some(running) = &self.running else { return };
        let known = running.level.links().find(|link| link.address == from);
        // Decoding is costly, so it is done only for those who may have been given a challenge.
        let is_expected = known.is_some() || self.gate.challenges.has_any_for(from);
        let request = match is_expected.then(|| OutOfBand::decode(packet)) {
            Some(Ok(OutOfBand::Connect(request))) => request,
            Some(_) => return self.rebuff(from, "The request for a slot is damaged or too long.\n"),
            None => return self.rebuff(from, BAD_CHALLENGE),
        };
        let welcome = OutOfBand::ConnectResponse { challenge: Some(request.challenge()) }.encode();
        if let Some(link) = known.filter(|link| link.challenge == request.challenge()) {
            // The answer was lost, unless the client has spoken since; then this is a stray copy.
            if link.heard_at.is_none() {
                self.wire.send(from, welcome);
            }
            return;
        }
        let Some(round_trip) = self.gate.challenges.check(self.wire.now, from, request.challenge()) else {
            return self.rebuff(from, BAD_CHALLENGE);
        };
        // The client repeats its request every few seconds, so silence only makes it wait.
        if self.is_too_soon(common, from, request.qport()) {
            return;
        }
        let outcome = self.screen(common, from, &request, round_trip).and_then(|framing| {
            self.wire.forget_zombie(from, request.qport());
            let end = ServerEnd::new(framing, request.qport(), request.challenge());
            let link = Link::new(from, end, request.challenge(), self.wire.now);
            self.with_match(common, |running, common, _| running.admit(common, link, &request))
                .unwrap_or_else(|| Err("The server's game module failed.".to_owned()))
        });
        match outcome {
            Ok(()) => {
                self.gate.challenges.spend(from);
                self.wire.send(from, welcome);
            }
            Err(reason) => {
                self.wire.forget_zombie(from, request.qport());
                self.wire.print(from, &format!("{reason}\n"));
            }
        }
    }

    fn rebuff(&mut self, to: Address, reason: &str) {
        if self.may_answer(to, Request::Connect) {
            self.wire.print(to, reason);
        }
    }

    fn is_too_soon(&self, common: &Shared, from: Address, qport: u16) -> bool {
        let limit = seconds(&common.cvars[self.settings.reconnect_limit]);
        let links = self.running.iter().flat_map(|running| running.level.links());
        links.chain(self.wire.zombies()).any(|link| {
            !link.is_local() && link.is_replaced_by(from, qport) && self.wire.now < link.connected_at + limit
        })
    }

    /// The server's own reasons to refuse a client, or else the framing that it speaks.
    fn screen(
        &mut self,
        common: &mut Shared,
        from: Address,
        request: &ConnectRequest,
        round_trip: Duration,
    ) -> Result<Framing, String> {
        self.bans.refresh(common);
        let (cvars, settings) = (&common.cvars, &self.settings);
        let [protocol, legacy, min_ping, max_ping] =
            [settings.protocol, settings.legacy_protocol, settings.min_ping, settings.max_ping]
                .map(|id| cvars[id].int());
        let ping = i32::try_from(round_trip.as_millis()).unwrap_or(i32::MAX);
        let needs_harena = self.running.as_ref().is_some_and(|running| running.paks.needs_harena);
        let mut links = self.running.iter().flat_map(|running| running.level.links());
        let is_back = links.any(|link| link.is_replaced_by(from, request.qport()));

        let Some(dialect) = Dialect::for_number(request.protocol(), protocol, legacy) else {
            let ours = settings.advertised_protocol(cvars);
            return Err(format!("The server speaks protocol {ours}, not {}.", request.protocol()));
        };
        if from.ip().is_some_and(|ip| self.bans.list.forbids(ip)) {
            Err("You are banned from this server.".to_owned())
        } else if self.is_closing && !is_back {
            Err("The server is closing, and takes no new players.".to_owned())
        } else if !from.is_lan() && ping < min_ping {
            Err(format!("The server is for pings of {min_ping} or more; yours is {ping}."))
        } else if !from.is_lan() && max_ping > 0 && ping > max_ping {
            Err(format!("The server is for pings up to {max_ping}; yours is {ping}."))
        } else if needs_harena && from != Address::Loopback && request.userinfo().get(ENGINE_KEY).is_none() {
            Err(NEEDS_HARENA.to_owned())
        } else if let Some(wait) = self.recovery.wait(self.wire.now) {
            // Only the game can check its password and its own bans.
            Err(format!("The server's game module failed, and starts again in {wait}."))
        } else {
            Ok(dialect.framing)
        }
    }
}

impl Match {
    /// How many of the first slots are kept for those who know `sv_privatePassword`.
    pub fn private_slots(&self, common: &Shared) -> usize {
        usize::try_from(common.cvars[self.settings.private_clients].int()).unwrap_or(0)
    }

    /// Says whether a player has given `sv_privatePassword`, and keeps that from the game, which reads userinfo.
    pub fn take_private_password(&self, common: &Shared, userinfo: &mut Info) -> bool {
        let given = userinfo.get("password").unwrap_or_default();
        let is_right = is_password(given, common.cvars[self.settings.private_password].text());
        let games_own = common.cvars.get("g_password", Rights::Operator).map(|cvar| cvar.text());
        if is_right && games_own != Some(given) {
            userinfo.remove("password");
        }
        is_right
    }

    fn admit(
        &mut self,
        common: &mut Shared,
        link: Link,
        request: &ConnectRequest,
    ) -> Result<Result<(), String>, Fault> {
        let (address, qport) = (link.address, request.qport());
        let mut userinfo = request.userinfo().clone();
        let is_privileged = self.take_private_password(common, &mut userinfo) || link.is_local();
        let first = if is_privileged { 0 } else { self.private_slots(common) };
        let slot = match Slot::player(link, userinfo) {
            Ok(slot) => slot,
            Err(error) => return Ok(Err(format!("The player's settings do not fit: {error}."))),
        };

        for old in self.level.slots.iter_mut().flatten() {
            // Its old connection is gone, and the new one would take a goodbye for its own.
            if old.link.take_if(|link| link.is_replaced_by(address, qport)).is_some() {
                old.dismiss("reconnected");
            }
        }
        self.drop_leavers(common)?;
        let mut kept =
            self.level.slots.iter_mut().flatten().filter(|kept| kept.is_host() && kept.link.is_none());
        if let Some(kept) = kept.next().filter(|_| slot.is_local()) {
            *kept = Slot { resumes: true, ..slot };
            return Ok(Ok(()));
        }
        let mut slots = (0..).zip(&mut self.level.slots).skip(first);
        let Some((client, free)) = slots.find(|(_, slot)| slot.is_none()) else {
            return Ok(Err("The server is full.".to_owned()));
        };
        let name = free.insert(slot).name();

        let call = GameCall::ClientConnect { client, first_time: true, bot: false };
        let refusal = match self.game.call(common, &mut self.level, call) {
            Ok(Reply::Refused(reason)) => Ok(reason),
            Err(fault) => Err(fault),
            Ok(_) => {
                self.drop_leavers(common)?;
                if self.level.client_at(address, qport).is_none() {
                    return Ok(Err("The game dropped the player.".to_owned()));
                } else if address != Address::Loopback {
                    common.println(format_args!("Client {client} is {name}, from {address}"));
                }
                return Ok(Ok(()));
            }
        };
        self.level.slots[usize::from(client)] = None;
        let reason = refusal?;
        self.drop_leavers(common)?;
        Ok(Err(text::truncate(&reason, MAX_COMMAND_BYTES).to_owned()))
    }
}
