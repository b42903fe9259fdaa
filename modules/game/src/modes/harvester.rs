//! Harvester.

use glam::Vec3;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::{ItemKind, Team, TeamItem};
use serde::{Deserialize, Serialize};

use super::bonuses;
use super::props::{self, Site};
use crate::combat::Hit;
use crate::objectives::{self, Kind, Objective, State};
use crate::{Class, Rule, World, teams};

/// Where skulls leave the generator, above its foot.
const SPOUT: Vec3 = Vec3::new(0.0, 0.0, 44.0);
/// With more lying about than this, no new one appears.
const MAX_LYING: usize = 128;
/// The count has 8 bits on the wire.
const MAX_CARRIED: i32 = 255;

/// Each death leaves a skull at the generator. The other team scores by bringing it to the dead's receptacle.
pub struct Harvester;

/// Where the other team hands in its skulls.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SkullReceptacle {
    team: Team,
}

impl Rule for Harvester {
    fn start(&self, world: &mut World) {
        erect(world, Kind::Generator, Team::Free);
        for team in teams::BOTH {
            erect(world, Kind::Receptacle, team);
            props::item(world, TeamItem::Cube(team));
        }
    }

    fn death(&self, world: &mut World, victim: ClientId, _: &Hit) {
        world.clients[victim].state.generic = 0;
        if let Some(generator) = objectives::find(world, Kind::Generator, Team::Free) {
            let (origin, yaw) = (generator.home + SPOUT, 180.0 * world.level.random.signed());
            toss_skull(world, world.clients[victim].team, origin, yaw);
        }
    }

    fn let_go(&self, world: &mut World, client: ClientId) {
        let (team, player) = (teams::opponent(world.clients[client].team), &mut world.clients[client].state);
        let (origin, yaw) = (player.origin, player.view_angles.y);
        for _ in 0..std::mem::take(&mut player.generic) {
            toss_skull(world, team, origin, yaw);
        }
    }

    fn reach(&self, world: &mut World, client: ClientId, index: usize) -> bool {
        let Objective { kind: Kind::Skull, team, entity: Some(skull), .. } = world.level.objectives[index]
        else {
            return false;
        };
        world.level.objectives.remove(index);
        world.remove(skull);
        props::log_touch(world, client, TeamItem::Cube(team));
        if team == world.clients[client].team {
            log(world, client, 2, 1, "destroyed a skull.");
        } else {
            let carried = &mut world.clients[client].state.generic;
            *carried = (*carried + 1).min(MAX_CARRIED);
            log(world, client, 3, 1, "picked up a skull.");
        }
        true
    }

    fn frame(&self, world: &mut World) {
        let mut objectives = std::mem::take(&mut world.level.objectives);
        objectives.retain(|objective| objective.kind != Kind::Skull || still_lies(world, objective));
        world.level.objectives = objectives;
    }
}

impl Class for SkullReceptacle {
    const NAME: &str = "harvester_receptacle";

    fn touch(&mut self, world: &mut World, id: EntityId, player: ClientId) {
        let (team, skulls) = (world.clients[player].team, objectives::skulls(world, player));
        if skulls <= 0 || team != teams::opponent(self.team) {
            return;
        }
        world.clients[player].state.generic = 0;
        let what = format!("brought in {skulls} skull{}", if skulls > 1 { "s" } else { "" });
        world.server.print(None, &format!("{}^7 {what}.", world.clients[player].name));
        log(world, player, 0, skulls, &format!("{what} for {}", teams::name(team)));
        teams::score_goal(world, team, skulls);
        bonuses::reward_capture(world, player, skulls, world.entities[id].origin);
    }
}

pub(super) fn report_carrier_frag(world: &mut World, killer: ClientId, victim: ClientId) {
    let [killer_name, victim_name] = [killer, victim].map(|id| world.clients[id].name.clone());
    let (team, skulls) = (world.clients[victim].team, objectives::skulls(world, victim));
    let (number, side) = (team.wire(), teams::name(team));
    world.server.print(None, &format!("{killer_name}^7 fragged {side}'s skull carrier!"));
    let text = format!("{killer_name} fragged {victim_name} ({side}) who had {skulls} skulls.");
    world.log(format_args!("HARVESTER: {} {number} 1 {} {skulls}: {text}", killer.0, victim.0));
}

fn erect(world: &mut World, kind: Kind, team: Team) -> Option<()> {
    let site = Site::required(world, team)?;
    site.show(world);
    let body = site.body(world, SkullReceptacle { team }, Contents::TRIGGER);
    let id = world.spawn(body)?;
    let objective = Objective::new(world, kind, team, id);
    world.level.objectives.push(objective);
    Some(())
}

fn toss_skull(world: &mut World, team: Team, origin: Vec3, yaw: f32) {
    if world.level.objectives.iter().filter(|objective| objective.kind == Kind::Skull).count() < MAX_LYING
        && let Some(id) = props::toss(world, TeamItem::Cube(team), origin, yaw)
    {
        world.entities[id].think_at =
            Some(world.time + world.cvars.skull_timeout.get().clamp(1, 3600) * 1000);
        let skull = Objective { state: State::Dropped, ..Objective::new(world, Kind::Skull, team, id) };
        world.level.objectives.push(skull);
    }
}

fn still_lies(world: &World, skull: &Objective) -> bool {
    let item = world.rules.items.by_kind(ItemKind::Team(TeamItem::Cube(skull.team)));
    skull.entity.zip(item).is_some_and(|(id, item)| props::holds(world, id, item))
}

fn log(world: &mut World, id: ClientId, event: i32, skulls: i32, what: &str) {
    let (name, team) = (world.clients[id].name.clone(), world.clients[id].team.wire());
    world.log(format_args!("HARVESTER: {} {team} {event} -1 {skulls}: {name} {what}", id.0));
}
