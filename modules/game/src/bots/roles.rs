//! Sharing out a team's work among its bots.

use glam::Vec3;
use harena_sdk::ClientId;
use harena_shared::Team;
use serde::{Deserialize, Serialize};

use super::character::Trait;
use super::situation::{self, Situation};
use crate::objectives::{self, Kind};
use crate::{World, teams};

/// By how many units another must be nearer to a post to take it from the bot that has it.
const LOYALTY: f32 = 900.0;
/// By how many units a post seems nearer to the keenest camper than to the fiercest fighter.
const TEMPERAMENT: f32 = 600.0;
const MOST_ESCORTS: usize = 2;

/// A bot's part in its team. What that means follows from the [objectives](crate::objectives) of the match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// Fighting and fetching as it likes.
    #[default]
    Roam,
    /// Going for the flag, the enemy's obelisk, skulls, or the nearest point that the team lacks.
    Attack,
    /// Guarding the base, or the nearest point.
    Defend,
    /// Staying with the mate who carries a flag or skulls.
    Escort,
    /// Hunting the foe who has a flag, and returning the team's own.
    Retrieve,
    /// Taking and keeping a control point, counted from 0.
    Hold(u8),
}

/// A role that wants filling, and where it is played.
type Post = (Role, Vec3);

/// How many of a team's players each role needs. All others attack.
#[derive(Debug, PartialEq, Default)]
struct Quota {
    retrieve: usize,
    escort: usize,
    defend: usize,
}

/// What a quota depends on.
#[derive(Debug, Clone, Copy, Default)]
struct Outlook {
    /// The team's flag is away, or a foe has the only one.
    robbed: bool,
    carrying: bool,
    /// There is one flag, so the base needs guards while the enemy has it, and none while the team does.
    one_flag: bool,
    leading: bool,
}

impl Quota {
    fn of(players: usize, Outlook { robbed, carrying, one_flag, leading }: Outlook) -> Self {
        let (half, third) = (players.div_ceil(2), players / 3);
        let (retrieve, escort, defend) = match (robbed, carrying) {
            (true, _) if one_flag => (players.div_ceil(4), 0, third),
            (false, true) if one_flag => (0, players, 0),
            (true, true) => (players - third, third, 0),
            (true, false) => (half, 0, 0),
            (false, true) => (0, half.min(MOST_ESCORTS), (players + 1) / 3),
            (false, false) if leading => (0, 0, (2 * players + 1) / 5),
            (false, false) => (0, 0, third),
        };
        Self { retrieve, escort, defend }
    }
}

/// Gives each bot of a team its role. `defenders` is how many people have said that they defend.
pub(super) fn cast(world: &mut World, team: Team, defenders: usize) {
    let mut roles = Vec::new();
    let mut free = Vec::new();
    for id in teams::members(world, team) {
        let Some(bot) = &world.clients[id].bot else { continue };
        match &bot.charge {
            Some(charge) => roles.push((id, charge.job.role())),
            None if objectives::is_laden(world, id) => roles.push((id, Role::Attack)),
            None if !world.clients[id].has_body() => roles.push((id, Role::Roam)),
            None => free.push(id),
        }
    }
    let situation = Situation::of(world, team);
    let ordered = roles.iter().filter(|&&(_, role)| role == Role::Defend).count();
    for posts in posts(world, &situation, free.len(), defenders + ordered) {
        fill(world, posts, &mut free, &mut roles);
    }
    let rest = usual(&situation);
    roles.extend(free.into_iter().map(|id| (id, rest)));

    for (id, role) in roles {
        let role = world.active_rules().fold(role, |role, rule| rule.bot_role(world, id, role));
        if let Some(bot) = &mut world.clients[id].bot {
            bot.role = role;
        }
    }
}

/// What a person at `origin` would best do for a team.
pub(super) fn advice(situation: &Situation, origin: Vec3) -> Role {
    let lacking = situation.points().filter(|(_, point)| point.team != situation.team);
    match lacking.min_by_key(|(_, point)| point.home.distance(origin) as i32) {
        Some((number, _)) => Role::Hold(number),
        None if situation.thief.is_some() => Role::Retrieve,
        None if situation.carrier.is_some() => Role::Escort,
        None => usual(situation),
    }
}

/// The role of those who have no post.
fn usual(situation: &Situation) -> Role {
    match situation.prize {
        Some(_) => Role::Attack,
        None if situation.ward.is_some() || situation.points().next().is_some() => Role::Defend,
        None => Role::Roam,
    }
}

/// The posts for `free` bots in groups, the most needed first. `defenders` others guard the base already.
fn posts(world: &World, situation: &Situation, free: usize, defenders: usize) -> Vec<Vec<Post>> {
    let team = situation.team;
    let points = |held: bool| -> Vec<Post> {
        let points = situation.points().filter(|(_, point)| (point.team == team) == held);
        points.map(|(number, point)| (Role::Hold(number), point.home)).collect()
    };
    let (lacking, held) = (points(false), points(true));
    if !lacking.is_empty() || !held.is_empty() {
        let further = if lacking.is_empty() { held.clone() } else { lacking.clone() };
        return [lacking, held].into_iter().chain(std::iter::repeat_n(further, free)).collect();
    }

    let place = |id: ClientId| world.clients[id].state.origin;
    let loss = situation.thief.map(place).or(situation.stray().map(|flag| flag.place(world)));
    let outlook = Outlook {
        robbed: loss.is_some(),
        carrying: situation.carrier.is_some(),
        one_flag: situation.ward.is_some_and(|it| it.kind == Kind::Base),
        leading: teams::score(world, team) > teams::score(world, teams::opponent(team)),
    };
    let mut quota = Quota::of(free + defenders, outlook);
    if situation.prize.is_none() && outlook.robbed {
        quota.retrieve = free;
    }
    let group = |role, place: Option<Vec3>, count| place.map(|place| vec![(role, place); count]);
    let groups = [
        group(Role::Retrieve, loss, quota.retrieve),
        group(Role::Escort, situation.carrier.map(place), quota.escort),
        group(Role::Defend, situation.ward.map(|it| it.home), quota.defend.saturating_sub(defenders)),
    ];
    groups.into_iter().flatten().collect()
}

/// Pairs bots with posts, the best suited first, until either run out.
fn fill(world: &World, posts: Vec<Post>, free: &mut Vec<ClientId>, roles: &mut Vec<(ClientId, Role)>) {
    let pairs = free.iter().flat_map(|&id| (0..posts.len()).map(move |post| (id, post)));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by_cached_key(|&(id, post)| reluctance(world, id, posts[post]) as i32);
    let mut open: Vec<_> = posts.into_iter().map(Some).collect();
    for (id, post) in pairs {
        if let Some((role, _)) = open[post].take_if(|_| free.contains(&id)) {
            free.retain(|&other| other != id);
            roles.push((id, role));
        }
    }
}

/// How far a post seems to a bot.
fn reluctance(world: &World, id: ClientId, (role, place): Post) -> f32 {
    let client = &world.clients[id];
    let Some(bot) = &client.bot else { return f32::MAX };
    let restless = (bot.mind.as_ref().filter(|_| role == Role::Defend))
        .map_or(0.0, |mind| mind.character.get(Trait::AGGRESSION) - mind.character.get(Trait::CAMPER));
    // The dead are likely to come back in their base.
    let base = situation::base_of(&world.level.objectives, client.team).filter(|_| !client.is_alive());
    let distance = base.map_or(client.state.origin, |base| base.home).distance(place);
    distance + 0.5 * TEMPERAMENT * restless - if bot.role == role { LOYALTY } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_quota_asks_for_more_players_than_there_are() {
        for (players, bits) in (0..=32).flat_map(|players| (0..16).map(move |bits| (players, bits))) {
            let [robbed, carrying, one_flag, leading] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
            let quota = Quota::of(players, Outlook { robbed, carrying, one_flag, leading });

            assert!(quota.retrieve + quota.escort + quota.defend <= players, "{quota:?} of {players}");
            assert_eq!(quota.retrieve > 0, robbed && players > 0);
        }
    }

    #[test]
    fn nobody_stays_at_home_while_the_team_has_the_only_flag() {
        let quota = Quota::of(3, Outlook { carrying: true, one_flag: true, ..Outlook::default() });
        assert_eq!(quota, Quota { escort: 3, ..Quota::default() });
    }

    #[test]
    fn a_lone_player_attacks_and_a_team_that_leads_defends_more() {
        let defenders =
            |players, leading| Quota::of(players, Outlook { leading, ..Outlook::default() }).defend;
        assert_eq!([1, 2, 5].map(|players| defenders(players, false)), [0, 0, 1]);
        assert_eq!([1, 2, 5].map(|players| defenders(players, true)), [0, 1, 2]);
    }
}
