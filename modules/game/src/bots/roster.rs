//! Adding, listing and removing bots.

use harena_sdk::console::Args;
use harena_sdk::game::TextError;
use harena_sdk::{ClientId, Info, log, text, warn};
use harena_shared::{GameType, Team, catalog};

use super::Role;
use crate::client::connection;
use crate::client::spectate::Camera;
use crate::{World, cvars, teams};

pub(crate) const USAGE: &str = "addbot NAME [skill 1-5] [team] [delay in milliseconds] [name to use]";
const DEFAULT_SKILL: f32 = 4.0;
/// Milliseconds between the changes that `bot_minplayers` makes.
const CENSUS_PERIOD: i32 = 1000;
/// In a single-player match, the milliseconds until the first bot enters, and from each to the next.
const FIRST_ENTRANCE: i32 = 1000;
const NEXT_ENTRANCE: i32 = 1500;
/// How much longer the player is left alone in an arena for training.
const TRAINING: i32 = 10_000;
/// The frag limit of an arena that names no limit.
const ARENA_FRAGS: i32 = 10;
/// The key in the userinfo of a bot that `bot_minplayers` has added.
const FILLER: &str = "filler";
/// The words for a side that plays.
const SIDES: [&str; 7] = ["", "free", "f", "red", "r", "blue", "b"];

/// What follows the bot's name in `addbot`.
#[derive(Debug, PartialEq)]
struct Request<'a> {
    skill: f32,
    team: &'a str,
    delay: i32,
    alias: &'a str,
}

impl<'a> Request<'a> {
    /// An empty word stands for the default.
    fn read([skill, team, delay, alias]: [&'a str; 4]) -> Result<Self, String> {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
        let read = |what: &str, word: &str, default: f32| match word {
            "" => Ok(f64::from(default)),
            _ => number(word).ok_or_else(|| format!("the {what} must be a number, not \"{word}\"")),
        };
        // Team Arena's menus leave the team out where there are none.
        let [team, delay, alias] =
            if number(team).is_some() { ["", team, delay] } else { [team, delay, alias] };
        let skill = read("skill", skill, DEFAULT_SKILL)? as f32;
        let plays = SIDES.iter().any(|side| side.eq_ignore_ascii_case(team));
        if !plays && Camera::named(team).is_none() {
            return Err(format!("the team must be free, red, blue or spectator, not \"{team}\""));
        }
        Ok(Self { skill, team, delay: read("delay", delay, 0.0)? as i32, alias })
    }
}

pub(crate) fn add_by_command(world: &mut World, args: &Args) {
    let (name, bots) = (args.get(1), catalog::bots());
    let Some(profile) = find(&bots, name) else {
        let names: Vec<_> = bots.iter().filter_map(|bot| bot.get("name")).collect();
        if !name.is_empty() {
            warn!("there is no bot named {name}");
        }
        return log!("usage: {USAGE}\nThe bots are: {}", names.join(", "));
    };
    let request = match Request::read([2, 3, 4, 5].map(|index| args.get(index))) {
        Ok(request) => request,
        Err(problem) => return warn!("cannot add {name}: {problem}\nusage: {USAGE}"),
    };
    let mut userinfo = userinfo(profile, request.skill);
    userinfo.set("team", request.team);
    if !request.alias.is_empty() {
        userinfo.set("name", request.alias);
    }
    if let Err(problem) = add(world, &userinfo, request.delay) {
        warn!("cannot add {name}: {problem}");
    }
}

/// `botlist`.
pub(crate) fn list(_: &mut World, _: &Args) {
    let row = |[name, model, file, alias]: [&str; 4]| {
        log!("{}", format!("{name:16} {model:20} {file:22} {alias}").trim_end())
    };
    row(["name", "model", "aifile", "funname"]);
    for bot in catalog::bots() {
        row(["name", "model", "aifile", "funname"].map(|key| bot.get(key).unwrap_or_default()));
    }
}

/// `botstatus`.
pub(crate) fn report(world: &mut World, _: &Args) {
    for id in world.clients.in_match() {
        let client = &world.clients[id];
        let Some((bot, mind)) = client.bot.as_ref().and_then(|bot| Some((bot, bot.mind.as_ref()?))) else {
            continue;
        };
        let doing = match client.is_alive() {
            true => mind.wits.plan.describe(world),
            false if client.is_playing() => "dead".to_owned(),
            false => "watching".to_owned(),
        };
        let role = if bot.role == Role::Roam { String::new() } else { format!(" [{:?}]", bot.role) };
        let (name, [x, y, z]) = (text::strip_colors(&client.name), client.state.origin.as_ivec3().to_array());
        log!("{:2} {name:16} skill {:.1} at ({x} {y} {z}){role}: {doing}", id.0, bot.skill);
    }
}

/// Gives a single-player match the limits of its arena, and invites its bots, unless a `restart` has kept
/// them.
pub(crate) fn open_arena(world: &mut World, restart: bool) {
    let (map, arenas) = (cvars::engine::<String>("mapname"), catalog::arenas());
    let Some(arena) = arenas.iter().find(|it| it.get("map").is_some_and(|it| it.eq_ignore_ascii_case(&map)))
    else {
        return warn!("no arena file lists {map}, so it has no bots of its own");
    };
    let [frags, minutes] = ["fraglimit", "timelimit"].map(|key| arena.integer(key).max(0));
    let frags = if frags == 0 && minutes == 0 { ARENA_FRAGS } else { frags };
    cvars::set("fraglimit", &frags.to_string());
    cvars::set("timelimit", &minutes.to_string());
    if !restart {
        let names = arena.get("bots").unwrap_or_default().split_whitespace().take(ClientId::COUNT);
        let training = arena.get("special").is_some_and(|it| it.eq_ignore_ascii_case("training"));
        let delay = FIRST_ENTRANCE + if training { TRAINING } else { 0 };
        world.level.bots.invited = Some((names.map(str::to_owned).collect(), delay));
    }
}

/// Now and then, adds the bots that an arena has invited, or what `bot_minplayers` asks for.
pub(super) fn take_census(world: &mut World) {
    if world.time < world.level.bots.next_census {
        return;
    }
    world.level.bots.next_census = world.time + CENSUS_PERIOD;
    match world.level.bots.invited.take() {
        Some((names, delay)) => add_invited(world, &names, delay),
        None => keep_minimum(world),
    }
}

fn add_invited(world: &mut World, names: &[String], first_delay: i32) {
    let bots = catalog::bots();
    for (name, delay) in names.iter().zip((first_delay..).step_by(NEXT_ENTRANCE as usize)) {
        let profile = find(&bots, name).ok_or("there is no such bot".to_owned());
        let skill = world.cvars.bot_skill.get();
        if let Err(problem) = profile.and_then(|profile| add(world, &userinfo(profile, skill), delay)) {
            warn!("the arena cannot add {name}: {problem}");
        }
    }
}

/// Adds or removes one bot, if `bot_minplayers` asks for that. In a team game it counts for each team.
fn keep_minimum(world: &mut World) {
    let asked = usize::try_from(world.cvars.min_players.get()).unwrap_or(0);
    if asked == 0 || world.level.game_type == GameType::SINGLE_PLAYER || !are_enabled() {
        return;
    }
    // One slot stays free, or no person could ever join.
    let slots = (cvars::engine::<i32>("sv_maxclients") as usize).saturating_sub(1);
    let sides = if world.level.game_type.has_teams() { &teams::BOTH[..] } else { &[Team::Free] };
    let wanted = asked.min(slots / sides.len());
    let mut counts: Vec<_> = sides.iter().map(|&team| (team, contenders(world, team))).collect();
    counts.sort_by_key(|(_, present)| present.len());

    // Those that somebody has asked for by name go last, and those that play after those that wait.
    let surplus =
        counts.iter().rev().filter(|(_, present)| present.len() > asked).find_map(|(_, present)| {
            let bots = present.iter().copied().filter(|&id| world.clients[id].bot.is_some());
            bots.max_by_key(|&id| (is_filler(world, id), !world.clients[id].is_playing()))
        });
    let room = world.clients.connected().count() < slots && !teams::is_full(world, None);
    let short =
        counts.iter().find(|(team, present)| present.len() < wanted && !teams::is_locked(world, *team));
    if let Some(id) = surplus {
        world.server.drop_client(id, &format!("was kicked, as bot_minplayers is {asked}"));
    } else if let Some(&(team, _)) = short.filter(|_| room) {
        add_filler(world, team);
    }
}

/// Those who play on a side. Without teams, also those who wait for their turn.
fn contenders(world: &World, team: Team) -> Vec<ClientId> {
    let waits = |id: ClientId| {
        team == Team::Free
            && (is_filler(world, id)
                || world.level.game_type == GameType::TOURNAMENT && world.clients[id].camera == Camera::Free)
    };
    let counts = |&id: &ClientId| match world.clients[id].team {
        Team::Spectator => waits(id),
        side => side == team,
    };
    world.clients.connected().filter(counts).collect()
}

fn is_filler(world: &World, id: ClientId) -> bool {
    world.clients[id].bot.is_some() && world.server.userinfo(id).get(FILLER).is_some()
}

fn add_filler(world: &mut World, team: Team) {
    let mut bots = catalog::bots();
    let in_use = |bot: &Info| {
        let name = bot.get("funname").filter(|it| !it.is_empty()).or(bot.get("name"));
        world.clients.connected().any(|id| name == Some(&world.clients[id].name))
    };
    if !bots.iter().all(in_use) {
        bots.retain(|bot| !in_use(bot));
    }
    let Some(profile) = world.level.random.pick(&bots) else { return };
    let mut userinfo = userinfo(profile, world.cvars.bot_skill.get());
    userinfo.set(FILLER, "1");
    userinfo.set("team", teams::name(team));
    if let Err(problem) = add(world, &userinfo, 0) {
        warn!("bot_minplayers cannot add a bot: {problem}");
    }
}

fn are_enabled() -> bool {
    cvars::engine("bot_enable")
}

fn find<'a>(bots: &'a [Info], name: &str) -> Option<&'a Info> {
    bots.iter().find(|bot| bot.get("name").is_some_and(|it| it.eq_ignore_ascii_case(name)))
}

fn add(world: &mut World, userinfo: &Info, delay: i32) -> Result<(), String> {
    if !are_enabled() {
        return Err("bot_enable is 0; set it to 1 and load the map again".to_owned());
    }
    let id =
        world.server.add_bot().ok_or("every slot is taken; raise sv_maxclients and load the map again")?;
    let stored = world.server.set_userinfo(id, userinfo).map_err(|TextError::Refused(reason)| reason);
    if let Err(problem) = stored.and_then(|()| connection::connect(world, id, true, true)) {
        world.server.drop_client(id, &problem);
        return Err(problem);
    }
    match &mut world.clients[id].bot {
        Some(bot) if delay > 0 => bot.enters_at = Some(world.time.saturating_add(delay)),
        _ => connection::begin(world, id),
    }
    // OpenArena's cgame otherwise shows a newcomer with a borrowed model until the next scoreboard.
    if world.clients.in_match().any(|id| world.clients[id].local) {
        world.server.send_command(None, "loaddefered");
    }
    Ok(())
}

/// All that a bot is. The engine keeps it from map to map.
fn userinfo(profile: &Info, skill: f32) -> Info {
    let skill = skill.clamp(1.0, 5.0);
    let value = |key| profile.get(key).filter(|value| !value.is_empty());
    let model = value("model").unwrap_or("sarge");
    let mut info = Info::default();
    info.set("name", value("funname").or(value("name")).unwrap_or_default());
    info.set("skill", &format!("{skill:.2}"));
    info.set("handicap", ["50", "70", "90", "100", "100"][skill as usize - 1]);
    info.set("characterfile", value("aifile").unwrap_or_default());
    info.set("model", model);
    info.set("headmodel", value("headmodel").unwrap_or(model));
    info.set("color1", value("color1").unwrap_or("4"));
    info.set("color2", value("color2").unwrap_or("5"));
    info
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addbot_takes_what_menus_send_and_refuses_words_that_mean_nothing() {
        let request = |skill, team, delay, alias| Ok(Request { skill, team, delay, alias });
        assert_eq!(Request::read(["", "", "", "Rex"]), request(4.0, "", 0, "Rex"));
        assert_eq!(Request::read(["2.500000", "Blue", "1500", ""]), request(2.5, "Blue", 1500, ""));
        assert_eq!(Request::read(["3", "500", "Rex", ""]), request(3.0, "", 500, "Rex"));
        for (words, fault) in [
            (["Rex", "", "", ""], "the skill"),
            (["nan", "", "", ""], "the skill"),
            (["7", "purple", "xyz", ""], "the team"),
            (["3", "spectator", "xyz", ""], "the delay"),
        ] {
            assert!(Request::read(words).unwrap_err().starts_with(fault), "{words:?}");
        }
    }

    #[test]
    fn a_weak_bot_has_a_handicap_and_any_skill_is_brought_into_range() {
        let profile = Info::parse(r"name\Sarge\model\sarge/classic");
        let read = |skill| {
            let info = userinfo(&profile, skill);
            (info.integer("skill"), info.integer("handicap"))
        };
        assert_eq!([-3.0, 2.5, 99.0].map(read), [(1, 50), (2, 70), (5, 100)]);
        assert_eq!(userinfo(&profile, 4.0).get("headmodel"), Some("sarge/classic"));
    }
}
