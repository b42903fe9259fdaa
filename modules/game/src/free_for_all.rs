//! The game type in which everybody fights everybody.

use harena_sdk::ClientId;
use harena_shared::prelude::*;
use harena_shared::{Weapon, WeaponSpec};

use crate::combat::Hit;
use crate::intermission::{self, Phase};
use crate::{Rule, World, items, scores};

const LOADOUT: [(Weapon, i32); 2] = [(Weapon::GAUNTLET, WeaponSpec::ENDLESS_AMMO), (Weapon::MACHINEGUN, 100)];

/// A frag scores a point. The match ends at `fraglimit` or `timelimit`, but never in a tie.
pub struct FreeForAll;

impl Rule for FreeForAll {
    fn start(&self, world: &mut World) {
        for (weapon, _) in LOADOUT {
            items::announce_weapon(world, weapon);
        }
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        let player = &mut world.clients[client].state;
        for (weapon, ammo) in LOADOUT {
            player.arm(weapon, ammo);
        }
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        let place = world.clients[victim].state.origin;
        if let Some(killer) = hit.attacker.filter(|&attacker| attacker != victim) {
            return scores::add(world, killer, 1, place);
        }
        // As in OpenArena, an accident is the opponent's point in a duel, and never takes a score below 0.
        let opponents: Vec<_> = world.clients.players().filter(|&other| other != victim).collect();
        match opponents[..] {
            [] => {}
            [opponent] => scores::add(world, opponent, 1, place),
            _ if world.clients[victim].score() > 0 => scores::add(world, victim, -1, place),
            _ => {}
        }
    }

    fn frame(&self, world: &mut World) {
        if world.level.phase != Phase::Playing {
            return;
        }
        let mut standings =
            world.level.ranking.iter().map(|&id| &world.clients[id]).filter(|it| it.is_playing());
        let rivals = standings.next().zip(standings.next());
        if rivals.is_some_and(|(first, second)| first.score() == second.score()) {
            return;
        }
        let (frag_limit, time_limit) = (world.cvars.frag_limit.get(), world.cvars.time_limit.get());
        let minutes = (world.time - world.level.start_time) / 60_000;
        if time_limit > 0 && minutes >= time_limit {
            world.server.print(None, "Timelimit hit.");
            intermission::end_match(world, "Timelimit hit.");
        } else if let Some((leader, _)) = rivals
            && frag_limit > 0
            && leader.score() >= frag_limit
        {
            world.server.print(None, &format!("{}^7 hit the fraglimit.", leader.name));
            intermission::end_match(world, "Fraglimit hit.");
        }
    }
}
