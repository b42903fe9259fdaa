//! Double Domination.

use harena_sdk::{ClientId, Contents};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, ItemKind, ItemSpec, Powerup, Team, TeamItem, configstring};
use serde::{Deserialize, Serialize};

use super::{bonuses, props};
use crate::client::points::Group;
use crate::combat::Hit;
use crate::map::Place;
use crate::objectives::{Kind, Objective, State, points};
use crate::{Rule, World, entity, items, scores, teams};

/// How long both points must be held, in milliseconds. Clients count this down themselves.
const HOLD_TIME: i32 = 10_000;
/// Deeds in this last part of that time earn a point more.
const CLOSE_CALL: i32 = 3000;
/// How long the points are gone after a score.
const BREAK: i32 = 10_000;

/// A team scores by holding both of two points for ten seconds. They stand where the map has its flags.
pub struct DoubleDomination;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct PointHold {
    /// When a team last came to hold both points.
    since: i32,
    /// When the points return, if they are gone.
    resumes_at: Option<i32>,
}

impl Rule for DoubleDomination {
    fn start(&self, world: &mut World) {
        for (name, flag) in [("A", Team::Red), ("B", Team::Blue)] {
            erect(world, name, flag);
        }
        reset(world, true);
    }

    fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
        match item.kind {
            ItemKind::Team(TeamItem::Flag(Powerup::RED_FLAG | Powerup::BLUE_FLAG)) => true,
            ItemKind::Rune(_) => false,
            _ => offered,
        }
    }

    fn brief(&self, world: &mut World, client: ClientId) {
        let since = hold(world).since;
        world.send(client, &format!("ddtaken {since}"));
    }

    fn spawn_groups(&self, world: &World, client: ClientId, groups: &mut Vec<Group>) {
        groups.extend([world.clients[client].team, Team::Free].map(Group::Domination));
    }

    fn reach(&self, world: &mut World, client: ClientId, index: usize) -> bool {
        let point = &world.level.objectives[index];
        if point.kind == Kind::Point && point.state == State::Home && point.team != world.clients[client].team
        {
            take(world, client, index);
            if let Some(team) = dominant(world) {
                hold(world).since = world.time;
                world.server.print(None, &format!("{}^7 is dominating!", teams::name(team)));
                world.clients.in_match().for_each(|id| self.brief(world, id));
            }
            return true;
        }
        false
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        if let Some(killer) = hit.attacker.filter(|&killer| !teams::are_mates(world, killer, victim))
            && [killer, victim].into_iter().any(|id| is_at_point(world, id, world.clients[killer].team))
        {
            let points = 1 + i32::from(is_close(world));
            bonuses::reward_defence(world, killer, victim, points);
        }
    }

    fn frame(&self, world: &mut World) {
        let PointHold { since, resumes_at } = *hold(world);
        if world.level.phase.shows_scores() {
            return;
        }
        if let Some(team) = dominant(world).filter(|_| world.time - since >= HOLD_TIME) {
            score(world, team);
            reset(world, false);
        } else if resumes_at.is_some_and(|due| world.time > due) {
            world.server.print(None, "A new round has started");
            reset(world, true);
        }
    }
}

fn erect(world: &mut World, name: &str, flag: Team) -> Option<()> {
    let id = props::map_flag(world, flag)?;
    // Clients play a sound when they touch the unseen flag of a point that is not theirs.
    let marker = &mut world.entities[id];
    (marker.kind, marker.contents) = (entity::Kind::Place(Place::Marker), Contents::empty());
    marker.state.set_flags(EntityFlags::NO_DRAW, true);
    world.link(id);

    for team in [Team::Free, Team::Red, Team::Blue] {
        props::item(world, look(name, team));
    }
    let item = props::place_point(world, look(name, Team::Free), world.entities[id].origin)?;
    let point = Objective { name: name.to_owned(), ..Objective::new(world, Kind::Point, Team::Free, item) };
    world.level.objectives.push(point);
    Some(())
}

fn look(name: &str, holder: Team) -> TeamItem {
    if name == "A" { TeamItem::PointA(holder) } else { TeamItem::PointB(holder) }
}

fn take(world: &mut World, id: ClientId, index: usize) {
    let (team, player) = (world.clients[id].team, world.clients[id].name.clone());
    let Objective { name, home, .. } = world.level.objectives[index].clone();
    let (number, flag) = if name == "A" { (0, Powerup::RED_FLAG) } else { (1, Powerup::BLUE_FLAG) };
    let points = 1 + i32::from(dominant(world).is_some()) + i32::from(is_close(world));
    props::log_touch(world, id, TeamItem::Flag(flag));
    set_holder(world, index, team, true);

    let side = teams::name(team);
    world.server.print(None, &format!("{player}^7 ({side}) took control of {name}!"));
    world.log(format_args!("DD: {} {} {number}: {player} took point {name} for {side}!", id.0, team.wire()));
    scores::add(world, id, points, home);
}

fn score(world: &mut World, team: Team) {
    world.server.print(None, &format!("{} team scores!", teams::title(team)));
    teams::score_goal(world, team, 1);
    world.log(format_args!("DD: -1 {} 2: {} scores!", team.wire(), teams::name(team)));
    for id in teams::members(world, team) {
        if world.clients[id].is_alive() && is_at_point(world, id, team) {
            scores::add(world, id, 1, world.clients[id].state.origin);
        }
    }
}

/// Makes both points nobody's, and shows or hides them.
fn reset(world: &mut World, present: bool) {
    hold(world).resumes_at = (!present).then_some(world.time + BREAK);
    for index in 0..world.level.objectives.len() {
        if world.level.objectives[index].kind == Kind::Point {
            set_holder(world, index, Team::Free, present);
        }
    }
}

fn set_holder(world: &mut World, index: usize, team: Team, present: bool) {
    let point = &mut world.level.objectives[index];
    (point.team, point.state) = (team, if present { State::Home } else { State::Absent });
    if let (Some(item), look) = (point.entity, look(&point.name, team)) {
        props::recolor_point(world, item, look);
        items::set_present(world, item, present);
    }
    let holder = |name| points(world).find(|it| it.name == name && it.state == State::Home).map(|it| it.team);
    let [a, b] = ["A", "B"].map(|name| holder(name).unwrap_or(Team::Spectator).wire());
    world.set_configstring(configstring::FLAG_STATUS, &format!("{a}{b}"));
}

fn hold<'w>(world: &'w mut World) -> &'w mut PointHold {
    world.level.data.get_mut()
}

/// The team that holds both points.
fn dominant(world: &World) -> Option<Team> {
    teams::BOTH.into_iter().find(|&team| points(world).filter(|point| point.team == team).count() == 2)
}

/// Whether a team is about to score.
fn is_close(world: &mut World) -> bool {
    dominant(world).is_some() && world.time - hold(world).since > HOLD_TIME - CLOSE_CALL
}

/// Whether a player is near a point that `team` holds.
fn is_at_point(world: &World, id: ClientId, team: Team) -> bool {
    points(world).any(|point| point.team == team && bonuses::is_near(world, id, point.home))
}
