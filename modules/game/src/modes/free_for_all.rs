//! The game type in which everybody fights everybody.

use harena_sdk::ClientId;

use super::{limits, loadout};
use crate::combat::Hit;
use crate::{Rule, World, scores, teams};

/// A frag scores a point. The match ends at `fraglimit` or `timelimit`, but never in a tie.
pub struct FreeForAll;

impl Rule for FreeForAll {
    fn start(&self, world: &mut World) {
        loadout::announce_basics(world);
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        loadout::give_basics(world, client, 100);
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        let place = world.clients[victim].state.origin;
        let culprit = hit.attacker.unwrap_or(victim);
        if culprit != victim && !teams::are_mates(world, culprit, victim) {
            return scores::add(world, culprit, 1, place);
        }
        // As in OpenArena, an accident is the opponent's point in a duel, and never takes a score below 0.
        let others: Vec<_> = world.clients.players().filter(|&other| other != victim).collect();
        match others[..] {
            [] => {}
            [opponent] if !world.level.game_type.has_teams() => scores::add(world, opponent, 1, place),
            _ if world.clients[culprit].score() > 0 => scores::add(world, culprit, -1, place),
            _ => {}
        }
    }

    fn frame(&self, world: &mut World) {
        limits::check_players(world);
    }
}
