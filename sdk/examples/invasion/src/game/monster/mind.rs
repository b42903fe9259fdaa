//! What a monster chooses to do: stand, patrol, notice, chase or attack.

use harena_game::World;
use harena_sdk::EntityId;
use harena_sdk::glam::{Vec2, Vec3};
use harena_shared::mask;
use serde::{Deserialize, Serialize};

use super::clips::Clip;
use super::progress::{Progress, Verdict};
use super::{Monster, senses};
use crate::game::ground::{self, Lead, Map, level};
use crate::game::siege;

/// How far from its post a monster patrols.
const BEAT_RADIUS: f32 = 260.0;
/// Within this distance, and on one floor with its enemy, it goes straight for it.
const CHARGE_RANGE: f32 = 130.0;
/// A quarrel with another monster is forgotten after this many milliseconds out of sight.
const GRUDGE: i32 = 3000;
/// One that is held up this near to a player is only waiting its turn.
const QUEUE: f32 = 300.0;

/// What a monster knows and intends. Times are level times.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mind {
    /// It knows that there are players about, and will not rest again.
    pub hunting: bool,
    /// Whom it is after: a player, or a monster that hurt it.
    pub enemy: Option<EntityId>,
    /// Whether it sees that enemy now.
    pub in_sight: bool,
    /// The point that it faces and shoots at.
    pub aim: Vec3,
    /// The aim stays as it is for the rest of this attack.
    pub committed: bool,
    seen_at: i32,
    attack_at: i32,
    /// Where it patrols around, and when it next stops or sets off.
    post: Vec3,
    restless_at: i32,
    progress: Progress,
}

impl Mind {
    /// The mind of a monster that has just appeared.
    pub fn at(post: Vec3, time: i32) -> Self {
        Self { post, restless_at: time + 1500, progress: Progress::begin(post, time), ..Self::default() }
    }

    /// Takes up the hunt for `enemy`.
    pub fn turn_on(&mut self, enemy: EntityId, time: i32) {
        (self.hunting, self.enemy, self.seen_at) = (true, Some(enemy), time);
    }
}

impl Monster {
    /// Looks around, and chooses a clip and a goal.
    pub(super) fn decide(&mut self, world: &mut World, id: EntityId) {
        self.perceive(world, id);
        if self.mind.hunting {
            self.hunt(world, id);
        } else {
            self.patrol(world, id);
        }
    }

    fn perceive(&mut self, world: &mut World, id: EntityId) {
        let (mind, breed) = (&mut self.mind, self.species.breed());
        let forgiven = |enemy: EntityId| enemy.client().is_none() && world.time - mind.seen_at > GRUDGE;
        mind.enemy =
            mind.enemy.filter(|&enemy| enemy != id && senses::is_prey(world, enemy) && !forgiven(enemy));
        mind.in_sight = mind.enemy.is_some_and(|enemy| senses::can_see(world, id, enemy));

        if !mind.in_sight && mind.enemy.is_none_or(|enemy| enemy.client().is_some()) {
            let spotted = senses::spot_player(world, id, mind.hunting);
            let noticed =
                if mind.hunting { spotted } else { spotted.or_else(|| senses::follow_pack(world, id)) };
            if let Some(player) = noticed {
                if !mind.hunting {
                    self.animator.play(Clip::Alert, breed);
                }
                mind.turn_on(player, world.time);
                mind.in_sight = senses::can_see(world, id, player);
                // Nobody is shot in the very moment of coming round a corner.
                mind.attack_at = mind.attack_at.max(world.time + 300);
            }
        }

        mind.committed &= matches!(self.animator.clip(), Clip::Attack(_));
        if let Some(enemy) = mind.enemy.filter(|_| mind.in_sight) {
            mind.seen_at = world.time;
            if !mind.committed {
                mind.aim = world.entities[enemy].area().center()
                    + level(senses::velocity(world, enemy)) * breed.lead;
            }
        }
    }

    /// Stands for a while, and strolls for a while.
    fn patrol(&mut self, world: &mut World, id: EntityId) {
        let (origin, breed) = (world.entities[id].origin, self.species.breed());
        self.mind.progress = Progress::begin(origin, world.time);
        let walking = self.animator.clip() == Clip::Walk;
        let arrived = walking && level(self.legs.goal - origin).length() < 8.0;
        if world.time < self.mind.restless_at && !arrived {
            return;
        }
        let random = &mut world.level.random;
        self.mind.restless_at = world.time + if walking { 800 + random.below(1500) as i32 } else { 5000 };
        if !walking {
            let way = Vec2::from_angle(random.unit() * std::f32::consts::TAU).extend(0.0) * BEAT_RADIUS;
            self.legs.goal = ground::walk(&mut Map::without_bodies(world), origin, self.mind.post + way).0;
        }
        self.animator.play(if walking { Clip::Stand } else { Clip::Walk }, breed);
    }

    fn hunt(&mut self, world: &mut World, id: EntityId) {
        let (origin, breed) = (world.entities[id].origin, self.species.breed());
        let enemy = self.mind.enemy.filter(|_| self.mind.in_sight);
        let place = enemy.map(|enemy| world.entities[enemy].origin);
        let has_line = enemy.is_some_and(|enemy| self.has_line(world, id, enemy));
        let distance = place.filter(|_| has_line).map(|place| place.distance(origin));
        if let Some(distance) = distance {
            self.try_attack(world, origin, distance);
        }

        let close =
            place.filter(|place| place.distance(origin) < CHARGE_RANGE && (place.z - origin.z).abs() < 24.0);
        // It follows another monster only by sight, and smells out the players.
        let prey: Vec<_> = match enemy.filter(|enemy| enemy.client().is_none()) {
            Some(rival) => vec![world.entities[rival].origin],
            None => world.clients.living().map(|id| world.clients[id].state.origin).collect(),
        };
        let quarry = ground::nearest(world, origin, &prey);
        let lead = (close.map(Lead::Walk))
            .or_else(|| ground::lead(world, origin, quarry?.0))
            .or(place.map(Lead::Walk));
        let to_go = quarry.map(|(_, distance)| distance);
        let content = distance.is_some_and(|distance| distance <= breed.stand_off);
        self.animator.play(if lead.is_some() && !content { Clip::Run } else { Clip::Stand }, breed);
        self.legs.follow(lead.filter(|_| !content).unwrap_or(Lead::Walk(origin)));

        if content || enemy.is_some() && to_go.is_some_and(|to_go| to_go < QUEUE) {
            self.mind.progress = Progress::begin(origin, world.time);
        }
        self.keep_going(world, id, to_go);
    }

    /// Has it hop where it is stuck, and at last teleports it, so that no wave drags on.
    fn keep_going(&mut self, world: &mut World, id: EntityId, to_go: Option<f32>) {
        let origin = world.entities[id].origin;
        match self.mind.progress.judge(origin, to_go, world.time) {
            Verdict::Fine => {}
            // Without a route, its goal may lie beyond a pit.
            Verdict::Snagged if self.legs.is_blocked_by_the_map() && to_go.is_some() => self.legs.hop(origin),
            Verdict::Snagged => {}
            Verdict::Hopeless => {
                if let Some(gate) = siege::find_gate(world, 500.0) {
                    self.teleport(world, id, gate);
                }
                self.mind.progress = Progress::begin(origin, world.time);
            }
        }
    }

    /// Whether a shot would get to `enemy`. Only its own kind make a monster hold its fire.
    fn has_line(&self, world: &mut World, id: EntityId, enemy: EntityId) -> bool {
        let trace =
            world.ray(senses::eye(world, id), world.entities[enemy].area().center(), mask::SHOT, Some(id));
        trace.entity.is_none_or(|hit| {
            let stranger =
                world.entities[hit].class::<Self>().is_some_and(|other| other.species != self.species);
            hit == enemy || stranger && self.species.breed().gun.is_some()
        })
    }

    fn try_attack(&mut self, world: &mut World, origin: Vec3, distance: f32) {
        let breed = self.species.breed();
        let fitting = breed.moves.iter().position(|it| it.range.contains(&distance));
        if let Some(index) =
            fitting.filter(|_| world.time >= self.mind.attack_at && self.legs.flight.is_none())
            && self.animator.play(Clip::Attack(index), breed)
        {
            let rest = breed.moves[index].rest;
            self.mind.attack_at = world.time + rest + world.level.random.below(rest as usize / 2) as i32;
            self.mind.progress = Progress::begin(origin, world.time);
        }
    }
}
