//! Scores, ranks, medals and the scoreboard.

use std::cmp::Ordering;

use glam::Vec3;
use harena_sdk::ClientId;
use harena_sdk::game::Audience;
use harena_shared::prelude::*;
use harena_shared::{
    EntityFlags, Event, Persistant, RANK_TIED, SCORE_NOT_PRESENT, Team, Weapon, configstring,
};
use serde::{Deserialize, Serialize};

use crate::client::{Client, Clients};
use crate::{World, challenges, effects, teams};

/// The flags that show a medal over a player's head.
pub(crate) const MEDALS: EntityFlags = EntityFlags::AWARD_GAUNTLET
    .union(EntityFlags::AWARD_EXCELLENT)
    .union(EntityFlags::AWARD_IMPRESSIVE)
    .union(EntityFlags::AWARD_DEFEND)
    .union(EntityFlags::AWARD_CAPTURE)
    .union(EntityFlags::AWARD_ASSIST);
/// In a team game, everybody's rank says how the match stands.
const RED_LEADS: i32 = 0;
const BLUE_LEADS: i32 = 1;
const TEAMS_TIED: i32 = 2;
const MEDAL_TIME: i32 = 2000;
/// What a server command leaves for rows, after its first words.
const ROOM_FOR_ROWS: usize = 975;

/// A medal, numbered as in the log.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medal {
    /// A frag with the gauntlet.
    Gauntlet = 0,
    /// Two frags in quick succession.
    Excellent = 1,
    /// A railgun hit that follows another.
    Impressive = 2,
    /// A frag that guards an objective or its carrier.
    Defence = 3,
    /// A capture.
    Capture = 4,
    /// A deed that led to a teammate's capture.
    Assist = 5,
}

/// A player's shots and hits with each weapon.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(crate) struct Accuracy([(u32, u32); Weapon::COUNT]);

impl Accuracy {
    pub fn add(&mut self, weapon: Weapon, shots: u32, hits: u32) {
        if let Some(tally) = self.0.get_mut(weapon.0 as usize) {
            *tally = (tally.0.saturating_add(shots), tally.1.saturating_add(hits));
        }
    }

    pub fn percent(&self) -> i32 {
        let total = |part: fn(&(u32, u32)) -> u32| self.0.iter().map(part).map(u64::from).sum::<u64>();
        (total(|it| it.1) * 100 / total(|it| it.0).max(1)).min(100) as i32
    }
}

/// Whether points count now: after the warm-up, and before the final scores.
pub fn count(world: &World) -> bool {
    world.level.warmup.is_none() && !world.level.phase.shows_scores()
}

/// Changes a player's score, and shows them the points at `place`.
pub fn add(world: &mut World, id: ClientId, points: i32, place: Vec3) {
    if !count(world) {
        return;
    }
    world.clients[id].state.add_persistant(Persistant::SCORE, points);
    world.active_rules().for_each(|rule| rule.scored(world, id, points));
    let client = &world.clients[id];
    let (name, score) = (client.name.clone(), client.score());
    world.log(format_args!("PlayerScore: {} {score}: {name} now has {score} points", id.0));
    if let Some(plum) = effects::show_to(world, Audience::Only(id), place, Event::SCORE_PLUM, 0) {
        plum.state.other_entity = id.0.into();
        plum.state.time = points;
    }
    rank(world);
}

/// Gives a player a medal.
pub fn award(world: &mut World, id: ClientId, medal: Medal) {
    let (count, flag, title) = match medal {
        Medal::Gauntlet => (Persistant::GAUNTLET_FRAG_COUNT, EntityFlags::AWARD_GAUNTLET, "GAUNTLET"),
        Medal::Excellent => (Persistant::EXCELLENT_COUNT, EntityFlags::AWARD_EXCELLENT, "EXCELLENT"),
        Medal::Impressive => (Persistant::IMPRESSIVE_COUNT, EntityFlags::AWARD_IMPRESSIVE, "IMPRESSIVE"),
        Medal::Defence => (Persistant::DEFEND_COUNT, EntityFlags::AWARD_DEFEND, "DEFENCE"),
        Medal::Capture => (Persistant::CAPTURES, EntityFlags::AWARD_CAPTURE, "CAPTURE"),
        Medal::Assist => (Persistant::ASSIST_COUNT, EntityFlags::AWARD_ASSIST, "ASSIST"),
    };
    let client = &mut world.clients[id];
    client.state.add_persistant(count, 1);
    client.state.set_flags(MEDALS, false);
    client.state.set_flags(flag, true);
    client.life.medal_until = world.time + MEDAL_TIME;
    let name = client.name.clone();
    world.log(format_args!("Award: {} {}: {name} gained the {title} award!", id.0, medal as i32));
    challenges::count_medal(world, id, medal);
}

/// Sorts the clients again, after a score or the list of players has changed.
pub fn rank(world: &mut World) {
    world.level.ranking = assign_ranks(world.clients);
    let [first, second] = if world.level.game_type.has_teams() {
        let [red, blue] = teams::BOTH.map(|team| teams::score(world, team));
        let standing = match red.cmp(&blue) {
            Ordering::Greater => RED_LEADS,
            Ordering::Less => BLUE_LEADS,
            Ordering::Equal => TEAMS_TIED,
        };
        for id in world.clients.in_match() {
            world.clients[id].state.set_persistant(Persistant::RANK, standing);
        }
        [red, blue]
    } else {
        [0, 1].map(|place| {
            let holder = world.level.ranking.get(place).map(|&id| &world.clients[id]);
            holder.filter(|client| client.is_playing()).map_or(SCORE_NOT_PRESENT, Client::score)
        })
    };
    world.set_configstring(configstring::SCORES1, &first.to_string());
    world.set_configstring(configstring::SCORES2, &second.to_string());
    world.level.ranked_anew = true;
}

/// Those who play, in the order of their ranks.
pub(crate) fn standings(world: &World) -> Vec<ClientId> {
    world.level.ranking.iter().copied().filter(|&id| world.clients[id].is_playing()).collect()
}

/// Keeps the final scores up to date, with one scoreboard a frame however much has changed in it.
pub(crate) fn refresh_final(world: &mut World) {
    if std::mem::take(&mut world.level.ranked_anew) && world.level.phase.shows_scores() {
        world.clients.in_match().for_each(|id| send(world, id));
    }
}

/// Sends a client the scoreboard: as many rows as one command holds.
pub fn send(world: &mut World, to: ClientId) {
    if world.clients[to].bot.is_some() {
        return;
    }
    let (mut count, mut rows) = (0, String::new());
    for &id in &world.level.ranking {
        let client = &world.clients[id];
        let ping = if client.in_match() { crate::client::lag::ping(world, id) } else { -1 };
        let row = row(id, client, ping, world.time, world.entities[id.entity()].state.powerups);
        if rows.len() + row.len() > ROOM_FOR_ROWS {
            break;
        }
        rows += &row;
        count += 1;
    }
    let [red, blue] = teams::BOTH.map(|team| teams::score(world, team));
    let round = world.level.round.map_or(0, |round| round.starts_at);
    world.server.send_command(Some(to), &format!("scores {count} {red} {blue} {round}{rows}"));
}

/// Sends a client its shots and hits with each of OpenArena's guns.
pub(crate) fn send_accuracy(world: &mut World, to: ClientId) {
    let guns = &world.clients[to].accuracy.0[Weapon::MACHINEGUN.0 as usize..=Weapon::CHAINGUN.0 as usize];
    let numbers: String = guns.iter().map(|(shots, hits)| format!(" {shots} {hits}")).collect();
    world.send(to, &format!("accs{numbers}"));
}

fn assign_ranks(clients: &mut Clients) -> Vec<ClientId> {
    let mut ranking: Vec<_> = clients.connected().collect();
    ranking.sort_by_key(|&id| {
        let client = &clients[id];
        // A team's survivors come first, and spectators stand in their queue.
        let out = client.eliminated && client.team != Team::Free;
        let place = if client.is_playing() { -i64::from(client.score()) } else { client.ticket.into() };
        (!client.in_match(), !client.is_playing(), out, place)
    });
    let scores: Vec<_> = clients.players().map(|id| clients[id].score()).collect();
    for id in clients.players() {
        let own = clients[id].score();
        let ahead = scores.iter().filter(|&&score| score > own).count() as i32;
        let tied = scores.iter().filter(|&&score| score == own).count() > 1;
        clients[id].state.set_persistant(Persistant::RANK, if tied { ahead | RANK_TIED } else { ahead });
    }
    ranking
}

/// Whether a client leads, or its team does, and it has never died.
pub(crate) fn is_perfect(client: &Client) -> bool {
    let leading = if client.team == Team::Blue { BLUE_LEADS } else { RED_LEADS };
    client.state.persistant(Persistant::RANK) == leading && client.state.persistant(Persistant::KILLED) == 0
}

/// The 15 numbers that OpenArena's cgame reads for each client.
fn row(id: ClientId, client: &Client, ping: i32, time: i32, powerups: i32) -> String {
    let count = |slot| client.state.persistant(slot);
    let flags = 0;
    [
        id.0.into(),
        client.score(),
        ping,
        (time - client.entered_at) / 60_000,
        flags,
        powerups,
        client.accuracy.percent(),
        count(Persistant::IMPRESSIVE_COUNT),
        count(Persistant::EXCELLENT_COUNT),
        count(Persistant::GAUNTLET_FRAG_COUNT),
        count(Persistant::DEFEND_COUNT),
        count(Persistant::ASSIST_COUNT),
        is_perfect(client).into(),
        count(Persistant::CAPTURES),
        client.lives.unwrap_or(client.eliminated.into()),
    ]
    .map(|number| format!(" {number}"))
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::Connection;

    fn clients(scores: &[i32]) -> Clients {
        let mut clients = Clients::default();
        for (id, &score) in (0..).map(ClientId).zip(scores) {
            clients[id].connection = Connection::InMatch;
            clients[id].state.set_persistant(Persistant::SCORE, score);
        }
        clients
    }

    #[test]
    fn equal_scores_share_a_rank_and_spectators_come_last() {
        let mut clients = clients(&[9, 2, 5, 5]);
        clients[ClientId(0)].team = Team::Spectator;

        assert_eq!(assign_ranks(&mut clients), [2, 3, 1, 0].map(ClientId));
        let ranks = [1, 2, 3].map(|id| clients[ClientId(id)].state.persistant(Persistant::RANK));
        assert_eq!(ranks, [2, RANK_TIED, RANK_TIED]);
    }

    #[test]
    fn a_row_has_the_layout_of_openarena() {
        let client = &mut clients(&[7])[ClientId(0)];
        client.accuracy.add(Weapon::SHOTGUN, 3, 0);
        client.accuracy.add(Weapon::RAILGUN, 1, 1);
        client.state.set_persistant(Persistant::EXCELLENT_COUNT, 3);

        assert_eq!(row(ClientId(5), client, 48, 130_000, 2), " 5 7 48 2 0 2 25 0 3 0 0 0 1 0 0");
    }
}
