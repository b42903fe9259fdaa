//! Last Man Standing.

use harena_sdk::ClientId;
use harena_shared::MeansOfDeath;

use super::limits;
use crate::combat::{self, Hit, HitFlags};
use crate::intermission::Phase;
use crate::rounds::{self, Round, Stage};
use crate::{Rule, Verdict, World, scores};

/// What overtime takes from each player every second.
const OVERTIME_DAMAGE: i32 = 5;

/// Everybody has `g_lms_lives` in a [round](rounds::Rounds). Frags count for nothing; staying alive scores.
pub struct LastManStanding;

/// What `g_lms_mode` chooses.
#[derive(Clone, Copy)]
struct Variant {
    /// Each elimination scores for all who are left. Otherwise those left at the end of a round score.
    per_elimination: bool,
    /// When the time is up, everybody wastes away. Otherwise the round ends.
    overtime: bool,
}

impl Variant {
    fn of(world: &World) -> Self {
        let mode = world.cvars.lms_mode.get().clamp(0, 3);
        Self { per_elimination: mode >= 2, overtime: mode % 2 == 0 }
    }
}

impl Rule for LastManStanding {
    fn may_spawn(&self, world: &mut World, client: ClientId) -> Verdict {
        let open =
            world.level.round.is_some_and(|round| matches!(round.stage, Stage::Waiting | Stage::Lineup));
        let lives = if open { full_lives(world) } else { world.clients[client].lives.unwrap_or(0) };
        world.clients[client].lives = Some(lives);
        Verdict::Allow
    }

    fn round(&self, world: &mut World, round: Round) {
        if round.stage == Stage::Live {
            world.log(format_args!("LMS: {0} -1 0: Round {0} has started!", round.number));
        }
    }

    fn death(&self, world: &mut World, victim: ClientId, _: &Hit) {
        let Some(round) = world.level.round.filter(|round| round.stage == Stage::Live) else { return };
        let client = &mut world.clients[victim];
        let left = client.lives.map_or(0, |lives| lives - 1);
        client.lives = Some(left);
        if left == 0 {
            let name = client.name.clone();
            world.log(format_args!("LMS: {} {} 1: Player \"{name}^7\" eliminated!", round.number, victim.0));
            if Variant::of(world).per_elimination {
                reward_survivors(world);
            }
        }
    }

    fn frame(&self, world: &mut World) {
        if rounds::is_live(world) && world.level.phase == Phase::Playing {
            judge(world, Variant::of(world));
        }
        limits::check_players(world);
    }
}

fn judge(world: &mut World, variant: Variant) {
    let news = match survivors(world).count() {
        0 => "Nobody survived.",
        1 => "We have a winner!",
        _ if !rounds::is_overdue(world) => return,
        _ if variant.overtime => return waste_away(world),
        _ => "Time is up.",
    };
    world.server.print(None, news);
    if !variant.per_elimination {
        reward_survivors(world);
    }
    survivors(world).for_each(|id| world.clients[id].life.cheers = true);
    rounds::finish(world);
}

fn waste_away(world: &mut World) {
    if world.passes(1000) {
        let hit = Hit { flags: HitFlags::PIERCING, ..Hit::new(OVERTIME_DAMAGE, MeansOfDeath::UNKNOWN) };
        for id in world.clients.living() {
            combat::damage(world, id.entity(), hit);
        }
    }
}

fn reward_survivors(world: &mut World) {
    for id in survivors(world) {
        scores::add(world, id, 1, world.clients[id].state.origin);
    }
}

/// Those who are alive, or have a life to return with.
fn survivors(world: &World) -> impl Iterator<Item = ClientId> + use<> {
    world.clients.matching(|client| client.has_body() && client.lives > Some(0))
}

fn full_lives(world: &World) -> i32 {
    world.cvars.lms_lives.get().clamp(1, 999)
}
