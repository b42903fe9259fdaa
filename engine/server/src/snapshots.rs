//! What each client is shown, and how often.

use std::time::Duration;

use glam::Vec3;
use harena_collision::World;
use harena_console::leading_int;
use harena_protocol::{
    DownloadReply, EntityState, MAX_AREA_BYTES, MAX_SNAPSHOT_ENTITIES, PlayerState, Snapshot, SnapshotFlags,
};
use harena_vm::host::Audience;

use crate::downloads::Download;
use crate::link::Link;
use crate::running::{Match, Shared};
use crate::slot::Slot;
use crate::wire::Wire;

/// The least and the most that a client can ask for, and what one gets that does not, in bytes a second.
const MIN_RATE: i32 = 1000;
const MAX_RATE: i32 = 90_000;
const DEFAULT_RATE: i32 = 3000;

/// A client that gets no snapshots hears from the server this often.
const KEEP_ALIVE: Duration = Duration::from_millis(200);

/// Each costs another look at every entity.
const MAX_PORTALS: usize = 8;

/// The operator's bounds on what clients ask for.
pub(crate) struct Rates {
    min: i32,
    max: i32,
    frees_lan: bool,
}

impl Rates {
    pub fn apply(&self, slot: &mut Slot) {
        let Some(link) = &mut slot.link else { return };
        let wish = slot.userinfo.get("rate").map_or(DEFAULT_RATE, leading_int).clamp(MIN_RATE, MAX_RATE);
        let capped = if self.max > 0 { wish.min(self.max.max(MIN_RATE)) } else { wish };
        let is_free = link.is_local() || (self.frees_lan && link.address.is_lan());
        link.rate = (!is_free).then_some(capped.max(self.min).unsigned_abs());
    }
}

impl Match {
    pub fn rates(&self, common: &Shared) -> Rates {
        let settings = &self.settings;
        let [min, max, lan] =
            [settings.min_rate, settings.max_rate, settings.lan_force_rate].map(|id| common.cvars[id].int());
        Rates { min, max, frees_lan: lan != 0 }
    }

    /// Sends each client what is due after frames of `played` milliseconds.
    pub fn send_snapshots(&mut self, common: &Shared, wire: &mut Wire, played: i32) {
        let (rates, now) = (self.rates(common), wire.now);
        let level = &mut *self.level;
        if level.links().next().is_none() {
            return;
        }
        let mut on_offer = self.game.entities();
        on_offer.retain(|(_, audience)| audience.clients != 0);

        for (client, slot) in (0..).zip(&mut level.slots) {
            let Some(slot) = slot else { continue };
            rates.apply(slot);
            let interval = slot.userinfo.get("snaps").map_or(0, |wish| 1000 / leading_int(wish).max(1));
            let Some(link) = &mut slot.link else { continue };
            link.release(wire);
            if link.is_active()
                && !link.is_local()
                && link.shown_at.is_some_and(|at| self.time - at < interval)
            {
                // It has asked for fewer.
            } else if link.is_busy(now) {
                link.was_delayed = link.is_active();
            } else if self.game.is_gone() && (link.is_active() || link.end.has_sent_snapshot()) {
                let elapsed =
                    link.shown_at.replace(self.time).map_or(played, |at| (self.time - at).max(played));
                link.post(wire, |end| end.send_still(now, elapsed));
            } else if link.is_active() {
                let mut flags = SnapshotFlags::empty();
                flags.set(SnapshotFlags::RESTART_TOGGLE, self.ids.current % 2 != 0);
                flags.set(SnapshotFlags::RATE_DELAYED, std::mem::take(&mut link.was_delayed));
                let view = view(self.game.player(client), &level.world, &on_offer);
                let snapshot = Snapshot { server_time: self.time, flags, ..view };
                link.post(wire, |end| end.send_snapshot(now, &snapshot, &self.baselines));
                link.shown_at = Some(self.time);
            } else {
                keep_alive(link, wire);
            }
        }
    }
}

/// These messages also show a client's acknowledgements to have passed a lost block of its download.
fn keep_alive(link: &mut Link, wire: &mut Wire) {
    if link.heard_at.is_none() || link.awaits_gamestate() || wire.now < link.sent_at + KEEP_ALIVE {
        return;
    }
    if let Some(Download::Refused(reason)) = &link.download {
        let reason = reason.clone();
        link.post(wire, |end| end.send_download(&DownloadReply::Refusal(&reason)));
    } else {
        link.post(wire, |end| end.send_commands());
    }
}

/// The player, areas and entities that a client sees.
fn view(player: PlayerState, world: &World, on_offer: &[(EntityState, Audience)]) -> Snapshot {
    let (seen, area_mask) = sight(&player, world, on_offer);
    Snapshot { player, area_mask, entities: seen.into_iter().copied().collect(), ..Snapshot::default() }
}

/// What a player sees, with its own eyes and through portals, and a bit for each area that is hidden from it.
pub(crate) fn sight<'a>(
    player: &PlayerState,
    world: &World,
    on_offer: &'a [(EntityState, Audience)],
) -> (Vec<&'a EntityState>, [u8; MAX_AREA_BYTES]) {
    // A follower sees as the followed player does, whose entity the client makes from the player state.
    let viewer = Audience::bit(player.client);
    let mut unseen = Vec::with_capacity(on_offer.len());
    unseen.extend(on_offer.iter().filter(|(state, audience)| {
        i32::from(state.number) != player.client && audience.clients & viewer != 0
    }));
    let (mut seen, mut area_mask) = (Vec::with_capacity(unseen.len()), [0; MAX_AREA_BYTES]);
    let mut eyes = vec![player.origin + Vec3::Z * player.view_height as f32];

    for index in 0..=MAX_PORTALS {
        let Some(&eye) = eyes.get(index) else { break };
        let viewpoint = world.viewpoint(eye);
        let is_seen = |(state, audience): &mut &(EntityState, Audience)| {
            audience.everywhere || world.sees(&viewpoint, state.number)
        };
        for (state, audience) in unseen.extract_if(.., is_seen) {
            seen.push(state);
            // A portal may give the distance within which it shows anything.
            let is_near = || state.generic == 0 || state.origin.distance(eye) <= state.generic as f32;
            if audience.portal && state.origin2.is_finite() && is_near() {
                eyes.push(state.origin2);
            }
        }
        let (connected, length) = viewpoint.connected_areas();
        for (hidden, connected) in area_mask.iter_mut().zip(connected).take(length) {
            *hidden = !connected & if index == 0 { u8::MAX } else { *hidden };
        }
    }
    seen.truncate(MAX_SNAPSHOT_ENTITIES);
    (seen, area_mask)
}
