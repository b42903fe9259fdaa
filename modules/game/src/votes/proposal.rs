//! What can be voted on. A caller's words only choose among things that the server already has: none of them
//! ever becomes console text.

use harena_sdk::{ClientId, Cvar, text};
use harena_shared::{GameType, Team};
use serde::{Deserialize, Serialize};

use super::menu;
use crate::admin::{self, Flag};
use crate::client::commands::echo;
use crate::client::connection;
use crate::{World, cvars, intermission, operator, teams};

/// What is done if a vote passes.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Proposal {
    /// Console text, made of numbers or taken from the operator's file.
    Run(String),
    NextMap,
    Map(String),
    Kick(ClientId),
    Shuffle,
    Leader(ClientId, Team),
}

/// A proposal with the question that voters see, or else why there is none.
type Drafted = Result<(Proposal, String), String>;

struct Topic {
    name: &'static str,
    /// What follows the name.
    takes: &'static str,
    /// Its bit in `voteflags`.
    bit: i32,
    draft: fn(&World, &str) -> Drafted,
}

const fn topic(
    name: &'static str,
    takes: &'static str,
    bit: i32,
    draft: fn(&World, &str) -> Drafted,
) -> Topic {
    Topic { name, takes, bit, draft }
}

const TOPICS: [Topic; 11] = [
    topic("map_restart", "", 1, |_, _| {
        Ok((Proposal::Run("map_restart".to_owned()), "Restart map?".to_owned()))
    }),
    topic("nextmap", "", 2, |_, _| Ok((Proposal::NextMap, "Next map?".to_owned()))),
    topic("map", " NAME", 4, map),
    topic("g_gametype", " NUMBER", 8, game_type),
    topic("kick", " NAME", 0, kick),
    topic("clientkick", " NUMBER", 16, kick),
    topic("g_doWarmup", " 0|1", 32, warm_up),
    topic("timelimit", " MINUTES", 64, |world, word| {
        limit("timelimit", word, world.cvars.vote_min_time.get(), world.cvars.vote_max_time.get())
    }),
    topic("fraglimit", " FRAGS", 128, |world, word| {
        limit("fraglimit", word, world.cvars.vote_min_frags.get(), world.cvars.vote_max_frags.get())
    }),
    topic("custom", " NAME", 256, custom),
    topic("shuffle", "", 512, shuffle),
];

/// What voters call the stock game types.
const TITLES: [&str; 13] = [
    "Free For All",
    "Tournament",
    "Single Player",
    "Team Deathmatch",
    "Capture the Flag",
    "One Flag CTF",
    "Overload",
    "Harvester",
    "Elimination",
    "CTF Elimination",
    "Last Man Standing",
    "Double Domination",
    "Domination",
];

impl Proposal {
    /// The client that it is about.
    pub fn subject(&self) -> Option<ClientId> {
        match *self {
            Self::Kick(id) | Self::Leader(id, _) => Some(id),
            _ => None,
        }
    }

    pub fn carry_out(self, world: &mut World) {
        match self {
            Self::Run(text) => operator::queue(&text),
            Self::NextMap => intermission::next_map(world),
            Self::Map(name) => change_map(&name),
            Self::Kick(id) => admin::vote_out(world, id),
            Self::Shuffle => teams::shuffle(world),
            Self::Leader(id, team) if world.clients[id].team == team => teams::set_leader(world, id),
            Self::Leader(..) => {}
        }
    }
}

pub(super) fn for_all(world: &World, name: &str, subject: &str) -> Drafted {
    if let Some(topic) = allowed(world).find(|topic| topic.name.eq_ignore_ascii_case(name)) {
        return (topic.draft)(world, subject.trim());
    }
    let choices: Vec<_> = allowed(world).map(|topic| format!("{}{}", topic.name, topic.takes)).collect();
    Err(format!(
        "You can call these votes: {}.",
        if choices.is_empty() { "none".to_owned() } else { choices.join(", ") }
    ))
}

pub(super) fn for_team(world: &World, caller: ClientId, name: &str, subject: &str) -> Drafted {
    if !name.eq_ignore_ascii_case("leader") {
        return Err("usage: callteamvote leader [PLAYER]".to_owned());
    }
    let id = if subject.is_empty() { caller } else { connection::find(world, subject)? };
    let client = &world.clients[id];
    if client.team != world.clients[caller].team {
        return Err(format!("{}^7 is not in your team.", client.name));
    }
    Ok((Proposal::Leader(id, client.team), format!("Make {}^7 the leader?", client.name)))
}

/// Tells vote menus what `g_voteNames` allows.
pub(super) fn advertise(world: &World) {
    let bits: i32 = allowed(world).map(|topic| topic.bit).sum();
    if world.cvars.vote_flags.get() != bits {
        cvars::set("voteflags", &bits.to_string());
    }
}

/// Goes to an installed map, after which the rotation goes on where it was.
pub(crate) fn change_map(name: &str) {
    let next: String = cvars::engine("nextmap");
    operator::queue(&format!("map {}; set nextmap {}", text::quote(name), text::quote(&next)));
}

fn allowed(world: &World) -> impl Iterator<Item = &'static Topic> + use<> {
    let is_listed = list(world.cvars.vote_names);
    TOPICS.iter().filter(move |topic| is_listed(topic.name))
}

/// Whether a word is in a list like `/a/b/`, or the list is `*`.
fn list(cvar: Cvar<String>) -> impl Fn(&str) -> bool {
    let list = cvar.get();
    move |word| list.split(['/', ' ', ',']).any(|it| it == "*" || it.eq_ignore_ascii_case(word))
}

fn map(world: &World, word: &str) -> Drafted {
    let name = menu::maps(world).into_iter().find(|name| name.eq_ignore_ascii_case(word));
    let name = name.ok_or_else(|| format!("There is no map {} to vote for.", echo(word)))?;
    Ok((Proposal::Map(name.clone()), format!("Change map to: {name}?")))
}

fn game_type(world: &World, word: &str) -> Drafted {
    let is_offered = |it: &GameType| {
        *it != GameType::SINGLE_PLAYER
            && world.rules.modes.contains_key(it)
            && list(world.cvars.vote_game_types)(&it.0.to_string())
    };
    let wanted = word.parse().ok().map(GameType).filter(is_offered).ok_or_else(|| {
        let numbers: Vec<_> =
            world.rules.modes.keys().copied().filter(is_offered).map(|it| it.0.to_string()).collect();
        format!("The game types to vote for are: {}.", numbers.join(", "))
    })?;
    if wanted == world.level.game_type {
        return Err("That game type is being played.".to_owned());
    }
    let title = TITLES.get(wanted.0 as usize).copied().unwrap_or(world.rules.modes[&wanted].name);
    Ok((
        Proposal::Run(format!("g_gametype {}; map_restart 0", wanted.0)),
        format!("Change gametype to: {title}?"),
    ))
}

fn kick(world: &World, word: &str) -> Drafted {
    let id = connection::find(world, word)?;
    let name = &world.clients[id].name;
    if world.clients[id].is_host() || admin::allows(world, id, Flag::IMMUNE) {
        return Err(format!("{name}^7 cannot be voted out."));
    }
    Ok((Proposal::Kick(id), format!("Kick {name}^7?")))
}

fn warm_up(_: &World, word: &str) -> Drafted {
    let verb = match word {
        "0" => "Disable",
        "1" => "Enable",
        _ => return Err("usage: callvote g_doWarmup 0|1".to_owned()),
    };
    Ok((Proposal::Run(format!("g_doWarmup {}", u8::from(word == "1"))), format!("{verb} warmup?")))
}

/// A limit of 0 is none, and so is above any `most`.
fn limit(name: &str, word: &str, least: i32, most: i32) -> Drafted {
    let least = least.max(1);
    match word.parse::<i32>() {
        Ok(0) if most <= 0 => Ok((Proposal::Run(format!("{name} 0")), format!("Remove {name}?"))),
        Ok(value) if value >= least && (most <= 0 || value <= most) => {
            Ok((Proposal::Run(format!("{name} {value}")), format!("Change {name} to: {value}?")))
        }
        _ if most <= 0 => Err(format!("The {name} can be {least} or more, or 0 for none.")),
        _ => Err(format!("The {name} can be from {least} to {most}.")),
    }
}

fn custom(world: &World, word: &str) -> Drafted {
    let votes = menu::custom_votes(world).0;
    match votes.iter().find(|vote| vote.name.eq_ignore_ascii_case(word)) {
        Some(vote) => Ok((Proposal::Run(vote.command.clone()), vote.question.clone())),
        None if votes.is_empty() => Err("This server has no custom votes.".to_owned()),
        None => Err(format!("The custom votes are:{}", menu::names(&votes))),
    }
}

fn shuffle(world: &World, _: &str) -> Drafted {
    match world.level.game_type.has_teams() {
        true => Ok((Proposal::Shuffle, "Shuffle teams?".to_owned())),
        false => Err("This game has no teams.".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_a_whole_number_within_the_operators_bounds() {
        let allowed =
            |most| ["0", "4", "5", "30", "31", "-1", "9;quit", ""].map(|it| limit("x", it, 5, most).is_ok());
        assert_eq!(allowed(30), [false, false, true, true, false, false, false, false]);
        assert_eq!(allowed(0), [true, false, true, true, true, false, false, false]);
    }
}
