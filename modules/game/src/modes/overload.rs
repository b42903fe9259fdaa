//! Overload.

use harena_sdk::game::Audience;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::{Event, Team, TeamSound};
use serde::{Deserialize, Serialize};

use super::bonuses;
use super::props::Site;
use crate::combat::Hit;
use crate::entity::Entity;
use crate::objectives::{self, Kind, Objective, State};
use crate::scores::{self, Medal};
use crate::{Class, Rule, Verdict, World, effects, teams};

/// A team is told of an attack at most this often, in milliseconds.
const ALARM_PAUSE: i32 = 20_000;
/// An attacker gets a point for each so much damage in a hit, and at least one.
const DAMAGE_PER_POINT: i32 = 10;

/// Each team has an obelisk, which mends itself. The other scores by shooting it down.
pub struct Overload;

/// The red and blue obelisks' health in percent, as clients were last told it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ObeliskGauges([i32; 2]);

/// The solid part of an obelisk.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ObeliskBody {
    team: Team,
    /// The entity that is drawn.
    model: EntityId,
    alarmed_at: Option<i32>,
}

/// The `frame` of an obelisk's model.
#[derive(Clone, Copy)]
enum Look {
    Calm = 0,
    Struck = 1,
    Fallen = 2,
}

impl Rule for Overload {
    fn start(&self, world: &mut World) {
        for team in teams::BOTH {
            erect(world, team);
        }
    }

    fn brief(&self, world: &mut World, client: ClientId) {
        let [red, blue] = gauges(world).0;
        world.send(client, &format!("oh {red} {blue}"));
    }

    fn damage(&self, world: &mut World, victim: EntityId, hit: &mut Hit) -> Verdict {
        let Some(obelisk) = world.entities[victim].class::<ObeliskBody>() else { return Verdict::Allow };
        let by_enemy = hit.attacker.is_some_and(|id| world.clients[id].team == teams::opponent(obelisk.team));
        if by_enemy { Verdict::Allow } else { Verdict::Deny }
    }

    fn frame(&self, world: &mut World) {
        let now = gauges(world);
        if world.level.data.get() != Some(&now) {
            world.level.data.insert(now);
            world.clients.in_match().for_each(|id| self.brief(world, id));
        }
    }
}

impl Class for ObeliskBody {
    const NAME: &str = "overload_obelisk";

    fn think(&mut self, world: &mut World, id: EntityId) {
        let (full, health) = (full_health(world), world.entities[id].health);
        if health <= 0 {
            world.entities[id].health = full;
            set_standing(world, id, true);
        } else if health < full {
            world.entities[id].health = (health + world.cvars.obelisk_repair.get().clamp(0, full)).min(full);
            effects::add(world, id, Event::POWERUP_REGEN, 0);
        }
        self.show(world, id, Look::Calm);
        world.entities[id].think_at =
            Some(world.time + world.cvars.obelisk_period.get().clamp(0, 3600) * 1000);
    }

    fn hurt(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        if self.alarmed_at.is_none_or(|then| world.time - then > ALARM_PAUSE) {
            self.alarmed_at = Some(world.time);
            let red = self.team == Team::Red;
            teams::announce(
                world,
                if red { TeamSound::RedObeliskAttacked } else { TeamSound::BlueObeliskAttacked },
            );
        }
        if world.entities[self.model].state.frame == Look::Calm as i32 {
            effects::add(world, id, Event::OBELISK_PAIN, 0);
        }
        self.show(world, id, Look::Struck);
        if let Some(attacker) = hit.attacker {
            let points = (hit.amount / DAMAGE_PER_POINT).max(1);
            scores::add(world, attacker, points, world.entities[id].origin);
            log(world, attacker, 1, points, &format!("dealt {points} damage to the enemy obelisk."));
        }
    }

    fn die(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        self.alarmed_at = None;
        set_standing(world, id, false);
        self.show(world, id, Look::Fallen);
        effects::add(world, self.model, Event::OBELISK_EXPLODE, 0);
        world.entities[id].think_at =
            Some(world.time + world.cvars.obelisk_delay.get().clamp(0, 3600) * 1000);
        teams::score_goal(world, teams::opponent(self.team), 1);
        if let Some(attacker) = hit.attacker {
            scores::add(world, attacker, bonuses::CAPTURE, world.entities[id].origin);
            scores::award(world, attacker, Medal::Capture);
            log(world, attacker, 3, 0, "destroyed the enemy obelisk.");
        }
    }
}

impl ObeliskBody {
    fn show(&self, world: &mut World, id: EntityId, look: Look) {
        let glow = if matches!(look, Look::Fallen) { 255 } else { share(world, id, 255) };
        let model = &mut world.entities[self.model].state;
        (model.frame, model.model2) = (look as i32, glow);
    }
}

fn erect(world: &mut World, team: Team) -> Option<()> {
    let site = Site::required(world, team)?;
    let model = site.show(world)?;
    let body = site.body(world, ObeliskBody { team, model, alarmed_at: None }, Contents::SOLID);
    let health = full_health(world);
    let think_at = Some(world.time);
    let id =
        world.spawn(Entity { health, think_at, vulnerable: true, audience: Audience::Nearby, ..body })?;
    let objective = Objective::new(world, Kind::Obelisk, team, id);
    world.level.objectives.push(objective);
    Some(())
}

fn set_standing(world: &mut World, id: EntityId, standing: bool) {
    world.entities[id].vulnerable = standing;
    for objective in world.level.objectives.iter_mut().filter(|objective| objective.entity == Some(id)) {
        objective.state = if standing { State::Home } else { State::Absent };
    }
}

fn full_health(world: &World) -> i32 {
    world.cvars.obelisk_health.get().clamp(1, 1_000_000)
}

/// An obelisk's health on a scale from 0 to `scale`.
fn share(world: &World, id: EntityId, scale: i32) -> i32 {
    let full = full_health(world);
    world.entities[id].health.clamp(0, full) * scale / full
}

fn gauges(world: &World) -> ObeliskGauges {
    let obelisk = |team| objectives::find(world, Kind::Obelisk, team)?.entity;
    ObeliskGauges(teams::BOTH.map(|team| obelisk(team).map_or(0, |id| share(world, id, 100))))
}

fn log(world: &mut World, id: ClientId, event: i32, points: i32, what: &str) {
    let (name, team) = (world.clients[id].name.clone(), world.clients[id].team.wire());
    world.log(format_args!("OBELISK: {} {team} {event} {points}: {name} {what}", id.0));
}
