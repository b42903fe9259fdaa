//! What happens to a flag in any game type that has one: it is taken, dropped, returned and captured.

use std::fmt::Arguments;

use harena_sdk::game::Audience;
use harena_sdk::{ClientId, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Event, MeansOfDeath, Team, TeamItem, TeamSound, configstring};
use serde::{Deserialize, Serialize};

use super::bonuses;
use super::props::{self, Site};
use crate::combat::Hit;
use crate::objectives::{self, Kind, Objective, State};
use crate::{World, effects, items, rounds, targets, teams};

/// A flag that changes hands in the field is announced at most this often, in milliseconds.
const ANNOUNCER_PAUSE: i32 = 10_000;

/// What the log records of a flag, by its numbers.
#[derive(Debug, Clone, Copy)]
pub(super) enum Deed {
    Taken = 0,
    Captured = 1,
    Returned = 2,
    CarrierFragged = 3,
}

/// The stands of the neutral, red and blue flags.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct FlagStands([Stand; 3]);

#[derive(Debug, Default, Serialize, Deserialize)]
struct Stand {
    /// The map's item, which is hidden while the flag is away.
    item: Option<EntityId>,
    announced_at: i32,
}

/// Makes the map's flag of a team an objective.
pub(super) fn raise(world: &mut World, kind: Kind, team: Team) {
    if let Some(site) = Site::of(world, team) {
        site.show(world);
    }
    if let Some(item) = props::map_flag(world, team) {
        stand(world, team).item = Some(item);
        let objective = Objective::new(world, kind, team, item);
        world.level.objectives.push(objective);
    }
    publish(world);
}

/// A player picks up the flag at `index` of the objectives.
pub(super) fn take(world: &mut World, id: ClientId, index: usize) {
    let Objective { team, state, entity: Some(item), .. } = world.level.objectives[index] else { return };
    let (origin, flag) = (world.entities[item].origin, props::flag_of(team));
    props::log_touch(world, id, TeamItem::Flag(flag));
    world.clients[id].state.set_powerup(flag, i32::MAX);
    set_state(world, index, State::Carried(id), None);

    let number = props::item(world, TeamItem::Flag(flag)).0;
    if world.clients[id].predicts_items {
        world.clients[id].state.add_predictable_event(Event::ITEM_PICKUP, number);
    } else {
        effects::add(world, id.entity(), Event::ITEM_PICKUP, number);
    }
    effects::show_to(world, Audience::Everybody, origin, Event::GLOBAL_ITEM_PICKUP, number);
    // For the neutral flag, clients take the two sounds the other way round.
    let side = if team == Team::Free { world.clients[id].team } else { team };
    if state == State::Home || world.time - stand(world, team).announced_at >= ANNOUNCER_PAUSE {
        stand(world, team).announced_at = world.time;
        teams::announce(world, if side == Team::Blue { TeamSound::RedTaken } else { TeamSound::BlueTaken });
    }
    report(world, id, side, Deed::Taken, &format!("got the {}!", title(team)));

    if state == State::Home {
        items::set_present(world, item, false);
        targets::fire(world, item, Some(id));
    } else {
        world.remove(item);
    }
}

/// A player brings the flag that they carry to the objective at `goal`, if they carry one.
pub(super) fn capture(world: &mut World, id: ClientId, goal: usize) {
    let Some(index) = carried(world, id) else { return };
    let (flag, team) = (world.level.objectives[index].team, world.clients[id].team);
    props::log_touch(world, id, TeamItem::Flag(props::flag_of(world.level.objectives[goal].team)));
    report(world, id, flag, Deed::Captured, &format!("captured the {}!", title(flag)));
    reset(world, index);
    teams::score_goal(world, team, 1);
    bonuses::reward_capture(world, id, 1, world.level.objectives[goal].home);
    rounds::finish(world);
}

/// Puts a flag back on its stand, and has the announcer say so.
pub(super) fn bring_home(world: &mut World, index: usize) {
    let team = world.level.objectives[index].team;
    reset(world, index);
    teams::announce(world, if team == Team::Blue { TeamSound::RedReturn } else { TeamSound::BlueReturn });
}

/// A player who has died loses any flag. To keep `kill` from being a pass, a suicide's goes home.
pub(super) fn lose(world: &mut World, id: ClientId, hit: &Hit) {
    if hit.means == MeansOfDeath::SUICIDE { give_up(world, id) } else { drop(world, id) }
}

/// Any flag that a player carries goes home.
pub(super) fn give_up(world: &mut World, id: ClientId) {
    if let Some(index) = carried(world, id) {
        recall(world, index);
    }
}

/// Any flag that a player carries falls to the floor.
pub(super) fn drop(world: &mut World, id: ClientId) {
    let Some(index) = carried(world, id) else { return };
    let flag = props::flag_of(world.level.objectives[index].team);
    let player = &mut world.clients[id].state;
    player.set_powerup(flag, 0);
    let (origin, yaw) = (player.origin, player.view_angles.y + 45.0);
    match props::toss(world, TeamItem::Flag(flag), origin, yaw) {
        Some(item) => set_state(world, index, State::Dropped, Some(item)),
        None => recall(world, index),
    }
}

/// Brings home each flag that is lost: it has lain too long, has fallen into a pit, or was taken from its carrier.
pub(super) fn run(world: &mut World) {
    for index in 0..world.level.objectives.len() {
        let Objective { kind, team, state, entity, .. } = world.level.objectives[index];
        if kind != Kind::Flag || state == State::Home || world.level.phase.shows_scores() {
            continue;
        }
        let flag = props::flag_of(team);
        let in_play = match state {
            State::Carried(id) => world.clients[id].is_alive() && world.clients[id].state.has_powerup(flag),
            _ => entity.is_some_and(|id| lies_there(world, id, team)),
        };
        if !rounds::is_live(world) {
            reset(world, index);
        } else if !in_play {
            recall(world, index);
        }
    }
}

/// Tells the players and the log what somebody has done. `team` is whom the log names.
pub(super) fn report(world: &mut World, id: ClientId, team: Team, deed: Deed, what: &str) {
    let name = world.clients[id].name.clone();
    world.server.print(None, &format!("{name}^7 {what}"));
    log(world, id.0.into(), team, deed, format_args!("{name} {what}"));
}

/// What messages call a team's flag.
pub(super) fn title(team: Team) -> String {
    if team == Team::Free { "flag".to_owned() } else { format!("{} flag", teams::name(team)) }
}

fn carried(world: &World, id: ClientId) -> Option<usize> {
    world.level.objectives.iter().position(|objective| objective.state == State::Carried(id))
}

fn lies_there(world: &mut World, id: EntityId, team: Team) -> bool {
    let item = props::item(world, TeamItem::Flag(props::flag_of(team)));
    props::holds(world, id, item)
}

/// Brings a flag home that nobody has returned.
fn recall(world: &mut World, index: usize) {
    let team = world.level.objectives[index].team;
    bring_home(world, index);
    world.server.print(None, &format!("The {} has returned!", title(team)));
    log(world, -1, team, Deed::Returned, format_args!("The {} was returned!", title(team)));
}

fn reset(world: &mut World, index: usize) {
    let Objective { team, state, entity, .. } = world.level.objectives[index];
    match (state, entity) {
        (State::Carried(id), _) => world.clients[id].state.set_powerup(props::flag_of(team), 0),
        (State::Dropped, Some(item)) if lies_there(world, item, team) => world.remove(item),
        _ => {}
    }
    let item = stand(world, team).item;
    if let Some(item) = item {
        items::set_present(world, item, true);
        effects::add(world, item, Event::ITEM_RESPAWN, 0);
    }
    set_state(world, index, State::Home, item);
}

fn stand<'w>(world: &'w mut World, team: Team) -> &'w mut Stand {
    &mut world.level.data.get_mut::<FlagStands>().0[team as usize]
}

fn set_state(world: &mut World, index: usize, state: State, entity: Option<EntityId>) {
    let flag = &mut world.level.objectives[index];
    (flag.state, flag.entity) = (state, entity);
    publish(world);
}

fn publish(world: &mut World) {
    let state = |team| objectives::find(world, Kind::Flag, team).map(|flag| flag.state);
    let digit = |team| match (team, state(team)) {
        (Team::Free, Some(State::Carried(id))) if world.clients[id].team == Team::Red => '2',
        (Team::Free, Some(State::Carried(_))) => '3',
        (Team::Free, Some(State::Dropped)) => '4',
        (_, Some(State::Carried(_))) => '1',
        (_, Some(State::Dropped)) => '2',
        _ => '0',
    };
    let flags: &[Team] = if state(Team::Free).is_some() { &[Team::Free] } else { &teams::BOTH };
    let status: String = flags.iter().copied().map(digit).collect();
    world.set_configstring(configstring::FLAG_STATUS, &status);
}

fn log(world: &mut World, client: i32, team: Team, deed: Deed, text: Arguments) {
    let heading = match world.level.round {
        Some(round) => format!("CTF_ELIMINATION: {}", round.number),
        None if objectives::find(world, Kind::Flag, Team::Free).is_some() => "1FCTF:".to_owned(),
        None => "CTF:".to_owned(),
    };
    let team = if team == Team::Free { -1 } else { team.wire() };
    world.log(format_args!("{heading} {client} {team} {}: {text}", deed as i32));
}
