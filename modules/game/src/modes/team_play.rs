//! What all games of red against blue have in common. With nothing more it is team deathmatch.

use harena_sdk::{ClientId, EntityId};
use harena_shared::MeansOfDeath;

use super::limits::{self, Limit};
use super::{FreeForAll, loadout};
use crate::client::points::Group;
use crate::combat::Hit;
use crate::{Rule, World, teams};

/// Teammates are not foes, and hurt each other only under `g_friendlyFire`. A frag scores for the player, and
/// a team wins at a limit.
///
/// A mod's team game is this, and a rule that gives the teams their points:
///
/// ```
/// use harena_game::prelude::*;
///
/// /// A frag with the gauntlet is a point for the team.
/// struct Brawl;
///
/// impl Rule for Brawl {
///     fn death(&self, world: &mut World, _: ClientId, hit: &Hit) {
///         if let Some(killer) = hit.attacker.filter(|_| hit.means == MeansOfDeath::GAUNTLET) {
///             teams::score_goal(world, world.clients[killer].team, 1);
///         }
///     }
/// }
///
/// Rules::default().set_mode(GameType::custom_teams(0), "ctf", TeamPlay::BASES).with(Brawl);
/// ```
#[derive(Debug, Clone, Copy)]
pub struct TeamPlay {
    /// What wins. Under [`Limit::Frags`] a player's points are also the team's.
    pub limit: Limit,
    /// The lead that it takes to win.
    pub margin: u32,
    /// Whether players spawn at their team's own points.
    pub bases: bool,
}

impl TeamPlay {
    /// Team deathmatch.
    pub const FRAGS: Self = Self { limit: Limit::Frags, margin: 1, bases: false };
    /// Teams spawn in their bases, and play to `capturelimit`.
    pub const BASES: Self = Self { limit: Limit::Captures, margin: 1, bases: true };
}

impl Rule for TeamPlay {
    fn start(&self, world: &mut World) {
        loadout::announce_basics(world);
    }

    fn spawn_groups(&self, world: &World, client: ClientId, groups: &mut Vec<Group>) {
        let client = &world.clients[client];
        if self.bases {
            groups.extend([Group::Start(client.team), Group::Base(client.team)]);
            if client.has_spawned {
                groups.reverse();
            }
        }
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        loadout::give_basics(world, client, if self.limit == Limit::Frags { 50 } else { 100 });
    }

    fn hostile(&self, world: &World, client: ClientId, other: EntityId, hostile: bool) -> bool {
        hostile && other.client().is_none_or(|other| !teams::are_mates(world, client, other))
    }

    fn spares(&self, world: &World, victim: ClientId, hit: &Hit) -> bool {
        let friendly_fire = match world.level.round {
            Some(_) => world.cvars.kit_self_damage.get() >= 2,
            None => world.cvars.friendly_fire.get(),
        };
        !friendly_fire
            && ![MeansOfDeath::KAMIKAZE, MeansOfDeath::JUICED, MeansOfDeath::CRUSH].contains(&hit.means)
            && hit
                .attacker
                .is_some_and(|attacker| attacker != victim && teams::are_mates(world, attacker, victim))
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        // Leaving a team must not cost it a point, nor a fall between rounds a player.
        let excused = world.clients[victim].life.deserts || !crate::rounds::is_live(world);
        if !excused {
            FreeForAll.death(world, victim, hit);
        }
    }

    fn scored(&self, world: &mut World, client: ClientId, points: i32) {
        if self.limit == Limit::Frags {
            let team = world.clients[client].team;
            teams::add_score(world, team, points);
            let (number, score) = (team.wire(), teams::score(world, team));
            world.log(format_args!("TeamScore: {number} {score}: Team {number} now has {score} points"));
        }
    }

    fn frame(&self, world: &mut World) {
        // Where one team attacks in each round, both must have had as many turns.
        let turns = if crate::rounds::attackers(world).is_some() { 2 } else { 1 };
        limits::check_teams(world, self.limit, self.margin.max(turns));
    }
}
