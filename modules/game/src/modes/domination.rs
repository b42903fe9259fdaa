//! Domination.

use harena_sdk::ClientId;
use harena_shared::{Team, TeamItem};

use super::props::{self, ObjectiveSites};
use crate::intermission::Phase;
use crate::objectives::{Kind, Objective, points};
use crate::{Rule, World, teams};

/// The most points that clients show.
const MAX_POINTS: usize = 6;
/// Each name takes this many characters of the command that lists them, of which clients keep two fewer.
const NAME_WIDTH: usize = 20;
/// Milliseconds between scores. A map with more than [`FEW`] points scores half as often.
const PERIOD: i32 = 2000;
const FEW: usize = 3;

/// A point belongs to the team that touched it last, and scores for it every few seconds.
pub struct Domination;

impl Rule for Domination {
    fn start(&self, world: &mut World) {
        let sites =
            world.level.data.get_mut::<ObjectiveSites>().0.iter().filter(|site| site.obelisk.is_none());
        let sites: Vec<_> = sites.take(MAX_POINTS).cloned().collect();
        if sites.is_empty() {
            props::warn_of_missing("domination_point");
        }
        for team in teams::BOTH {
            props::item(world, TeamItem::Point(team));
        }
        for (number, site) in sites.into_iter().enumerate() {
            let Some(item) = props::place_point(world, TeamItem::Point(Team::Free), site.origin) else {
                break;
            };
            let name = site.name.unwrap_or_else(|| format!("Point {number}"));
            let name = name.chars().filter(|&it| it >= ' ' && it != '"').take(NAME_WIDTH - 2).collect();
            let point = Objective { name, ..Objective::new(world, Kind::Point, Team::Free, item) };
            world.level.objectives.push(point);
        }
    }

    fn brief(&self, world: &mut World, client: ClientId) {
        let names: String = points(world).map(|point| format!("{:NAME_WIDTH$}", point.name)).collect();
        world.send(client, &format!("dompointnames {} \"{names}\"", points(world).count()));
        world.send(client, &status(world));
    }

    fn reach(&self, world: &mut World, client: ClientId, index: usize) -> bool {
        let team = world.clients[client].team;
        let Objective { kind: Kind::Point, team: holder, entity: Some(item), .. } =
            world.level.objectives[index]
        else {
            return false;
        };
        if holder != team {
            props::log_touch(world, client, TeamItem::Point(holder));
            props::recolor_point(world, item, TeamItem::Point(team));
            world.level.objectives[index].team = team;
            let name = world.level.objectives[index].name.clone();
            let number = points(world).take_while(|point| point.entity != Some(item)).count();
            let (wire, side) = (team.wire(), teams::name(team));
            world.server.print(None, &format!("{} took '{name}'", teams::title(team)));
            world.log(format_args!("DOM: {} {number} 0 {wire}: {side} takes point {name}!", client.0));
            let status = status(world);
            world.clients.in_match().for_each(|id| world.send(id, &status));
        }
        true
    }

    fn frame(&self, world: &mut World) {
        let period = if points(world).count() > FEW { 2 * PERIOD } else { PERIOD };
        let open = world.level.phase == Phase::Playing && world.level.warmup.is_none();
        if !open || !world.passes(period) || world.clients.players().count() == 0 {
            return;
        }
        let holdings: Vec<_> = points(world).map(|point| (point.team, point.name.clone())).collect();
        for (number, (team, name)) in holdings.into_iter().enumerate().filter(|(_, it)| it.0 != Team::Free) {
            teams::add_score(world, team, 1);
            let (wire, side) = (team.wire(), teams::name(team));
            world.log(format_args!("DOM: -1 {number} 1 {wire}: {side} holds point {name} for 1 point!"));
        }
    }
}

fn status(world: &World) -> String {
    // On the wire, a point that nobody holds is the spectators'.
    let holder = |point: &Objective| if point.team == Team::Free { Team::Spectator } else { point.team };
    let holders: String = points(world).map(|point| format!(" {}", holder(point).wire())).collect();
    format!("domStatus {}{holders}", points(world).count())
}
