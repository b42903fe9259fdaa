//! Red against blue: who is on which side, who leads it, and what it has scored.

mod joining;
pub(crate) mod overlay;

use glam::Vec3;
use harena_sdk::ClientId;
use harena_sdk::game::Audience;
use harena_shared::{Event, Team, TeamSound};
use serde::{Deserialize, Serialize};

pub use self::joining::{change, is_full, named, request, shuffle, weaker};
pub(crate) use self::joining::{choose, first_side, proclaim, set_task};
use crate::client::connection;
use crate::{World, effects, scores};

/// The two that play each other.
pub const BOTH: [Team; 2] = [Team::Red, Team::Blue];

/// What a match remembers of each side.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sides {
    scores: [i32; 4],
    locked: [bool; 4],
}

/// Blue for red, and red for blue. The others have none, and stay as they are.
pub fn opponent(team: Team) -> Team {
    match team {
        Team::Red => Team::Blue,
        Team::Blue => Team::Red,
        other => other,
    }
}

/// What the log calls a side, such as `RED`.
pub fn name(team: Team) -> &'static str {
    ["FREE", "RED", "BLUE", "SPECTATOR"][team as usize]
}

/// The same to start a sentence, such as `Red`.
pub fn title(team: Team) -> &'static str {
    ["Free", "Red", "Blue", "Spectator"][team as usize]
}

/// Whether two clients are both red or both blue.
pub fn are_mates(world: &World, one: ClientId, other: ClientId) -> bool {
    let team = world.clients[one].team;
    BOTH.contains(&team) && world.clients[other].team == team
}

/// Those in the match who are on a side, alive or not.
pub fn members(world: &World, team: Team) -> impl Iterator<Item = ClientId> + use<> {
    world.clients.matching(|client| client.in_match() && client.team == team)
}

/// Whether there is anybody to play against: somebody on each team, or two players where there are no teams.
pub fn are_manned(world: &World) -> bool {
    if world.level.game_type.has_teams() {
        BOTH.into_iter().all(|team| members(world, team).next().is_some())
    } else {
        world.clients.players().count() >= 2
    }
}

/// A team's score.
pub fn score(world: &World, team: Team) -> i32 {
    world.level.sides.scores[team as usize]
}

/// Changes a team's score in silence, unless nothing [counts](scores::count) now.
pub fn add_score(world: &mut World, team: Team, points: i32) {
    if scores::count(world) {
        let score = &mut world.level.sides.scores[team as usize];
        *score = score.saturating_add(points);
        scores::rank(world);
    }
}

/// Gives a team points. Its players cheer, and the announcer says how the match stands.
pub fn score_goal(world: &mut World, team: Team, points: i32) {
    let lead = |world: &World| score(world, team).cmp(&score(world, opponent(team)));
    let before = lead(world);
    add_score(world, team, points);
    cheer(world, team);
    if scores::count(world) {
        let pick = |red, blue| if team == Team::Red { red } else { blue };
        let sound = match lead(world) {
            after if after.is_eq() => TeamSound::TeamsTied,
            after if after.is_gt() && before.is_le() => pick(TeamSound::RedTookLead, TeamSound::BlueTookLead),
            _ => pick(TeamSound::RedScored, TeamSound::BlueScored),
        };
        announce(world, sound);
    }
}

/// Has a side's players gesture.
pub fn cheer(world: &mut World, team: Team) {
    for id in members(world, team) {
        world.clients[id].life.cheers = true;
    }
}

/// Has everybody hear the announcer.
pub fn announce(world: &mut World, sound: TeamSound) {
    effects::show_to(world, Audience::Everybody, Vec3::ZERO, Event::GLOBAL_TEAM_SOUND, sound.wire());
}

/// Who leads a team.
pub fn leader(world: &World, team: Team) -> Option<ClientId> {
    world.clients.matching(|client| client.leads && client.team == team).next()
}

/// Makes a client the leader of its team, if it has one, and tells the team.
pub fn set_leader(world: &mut World, id: ClientId) {
    let team = world.clients[id].team;
    if !BOTH.contains(&team) || world.clients[id].leads {
        return;
    }
    appoint(world, id);
    let news = format!("{}^7 is the new team leader", world.clients[id].name);
    members(world, team).for_each(|mate| world.tell(mate, &news));
}

/// Whether players are kept from joining a side. [`Team::Free`] stands for a match without teams.
pub fn is_locked(world: &World, team: Team) -> bool {
    world.level.sides.locked[team as usize]
}

/// Locks a side for the rest of the match, or opens it. Those on it stay.
pub fn set_locked(world: &mut World, team: Team, locked: bool) {
    world.level.sides.locked[team as usize] = locked && team != Team::Spectator;
}

/// Makes a client the only leader of its team.
pub(crate) fn appoint(world: &mut World, id: ClientId) {
    if let Some(former) = leader(world, world.clients[id].team) {
        world.clients[former].leads = false;
        connection::read_userinfo(world, former);
    }
    world.clients[id].leads = true;
    connection::read_userinfo(world, id);
}

/// A newcomer leads a team that has no leader, and a person takes over from a bot.
pub(crate) fn consider_for_leader(world: &mut World, id: ClientId) {
    let is_bot = |id: ClientId| world.clients[id].bot.is_some();
    if leader(world, world.clients[id].team).is_none_or(|leader| is_bot(leader) && !is_bot(id)) {
        set_leader(world, id);
    }
}

/// Finds a leader for a team that has lost its own: a person, if there is one.
pub(crate) fn replace_leader(world: &mut World, team: Team) {
    if leader(world, team).is_none()
        && let Some(heir) = members(world, team).min_by_key(|&id| world.clients[id].bot.is_some())
    {
        set_leader(world, heir);
    }
}
