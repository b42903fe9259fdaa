//! Adding and removing bots.

use harena_sdk::console::Args;
use harena_sdk::game::TextError;
use harena_sdk::{Info, log, text, warn};
use harena_shared::{Team, catalog};

use crate::World;
use crate::client::{Connection, connection};

pub(crate) const USAGE: &str = "addbot NAME [skill 1-5] [team] [delay in milliseconds] [name to use]";
const DEFAULT_SKILL: f32 = 4.0;
/// Milliseconds between the changes that `bot_minplayers` makes.
const CENSUS_PERIOD: i32 = 1000;

pub(crate) fn add_by_command(world: &mut World, args: &Args) {
    let (name, bots) = (args.get(1), catalog::bots());
    let Some(profile) =
        bots.iter().find(|bot| bot.get("name").is_some_and(|it| it.eq_ignore_ascii_case(name)))
    else {
        let names: Vec<_> = bots.iter().filter_map(|bot| bot.get("name")).collect();
        if !name.is_empty() {
            warn!("there is no bot named {name}");
        }
        return log!("usage: {USAGE}\nThe bots are: {}", names.join(", "));
    };
    let skill = if args.get(2).is_empty() { DEFAULT_SKILL } else { text::float(args.get(2)) };
    let mut userinfo = userinfo(profile, skill);
    userinfo.set("team", args.get(3));
    if !args.get(5).is_empty() {
        userinfo.set("name", args.get(5));
    }
    if let Err(problem) = add(world, &userinfo, text::integer(args.get(4))) {
        warn!("cannot add {name}: {problem}");
    }
}

/// Adds or removes one bot, if `bot_minplayers` asks for that.
pub(super) fn keep_minimum(world: &mut World) {
    let wanted = usize::try_from(world.cvars.min_players.get()).unwrap_or(0);
    if wanted == 0 || world.time < world.level.next_census {
        return;
    }
    world.level.next_census = world.time + CENSUS_PERIOD;
    let present: Vec<_> = world
        .clients
        .matching(|client| client.connection != Connection::Free && client.team != Team::Spectator)
        .collect();
    // One slot stays free, or no person could ever join.
    let slots = crate::cvars::engine::<i32>("sv_maxclients") as usize;
    if present.len() < wanted && world.clients.connected().count() + 1 < slots {
        let mut bots = catalog::bots();
        let in_use = |bot: &Info| present.iter().any(|&id| bot.get("name") == Some(&world.clients[id].name));
        if !bots.iter().all(in_use) {
            bots.retain(|bot| !in_use(bot));
        }
        if let Some(profile) = world.level.random.pick(&bots)
            && let Err(problem) = add(world, &userinfo(profile, world.cvars.bot_skill.get()), 0)
        {
            warn!("bot_minplayers cannot add a bot: {problem}");
        }
    } else if present.len() > wanted
        && let Some(&id) = present.iter().rfind(|&&id| world.clients[id].bot.is_some())
    {
        world.server.drop_client(id, "was kicked");
    }
}

fn add(world: &mut World, userinfo: &Info, delay: i32) -> Result<(), String> {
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
