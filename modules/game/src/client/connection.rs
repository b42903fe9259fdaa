//! Joining, leaving, and what others are told about a client.

use harena_sdk::{ClientId, Info, PlayerState, files, text};
use harena_shared::prelude::*;
use harena_shared::{GameType, Persistant, Stat, Team, configstring};

use super::commands::echo;
use super::{Client, Connection, absent, conduct, lag, session, spawn};
use crate::admin::{self, visitors};
use crate::bots::{self, Bot};
use crate::combat::death;
use crate::{World, cvars, scores, teams};

/// The longest name that OpenArena's cgame keeps, colour codes included.
const MAX_NAME: usize = 31;
const MAX_MODEL: usize = 63;
/// The last of the roles that OpenArena's cgame has a picture for.
const MAX_TASK: i32 = 7;
/// Leaves room for the command around the message of the day.
const MAX_GREETING: usize = 1000;

pub(crate) fn connect(world: &mut World, id: ClientId, first_time: bool, bot: bool) -> Result<(), String> {
    // A player who connects again from the same address takes over the old slot.
    disconnect(world, id);
    let userinfo = world.server.userinfo(id);
    let local = userinfo.get("ip") == Some("localhost");
    if let Some(password) = password(world)
        && !(bot || local)
        && userinfo.get("password") != Some(&password)
    {
        return Err("Invalid password".to_owned());
    }

    world.active_rules().try_for_each(|rule| rule.admit(world, id))?;
    let guid = guid(&userinfo);
    if first_time {
        drop_ghosts(world, &guid);
    }

    let bot = bot.then(|| Box::new(Bot::new(world, &userinfo, first_time)));
    world.clients[id] = Client {
        connection: Connection::Loading,
        bot,
        local,
        guid,
        entered_at: world.time,
        ..Client::default()
    };
    session::open(world, id, &userinfo, first_time);
    read_userinfo(world, id);
    world.log(format_args!("ClientConnect: {}", id.0));
    if first_time {
        world.server.print(None, &format!("{}^7 connected", world.clients[id].name));
        if teams::BOTH.contains(&world.clients[id].team) {
            teams::proclaim(world, id);
        }
    }
    scores::rank(world);
    Ok(())
}

/// Brings a client into the match, with no score unless it has played in it before.
pub(crate) fn begin(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    if client.connection == Connection::Free {
        return;
    }
    let arriving = std::mem::replace(&mut client.connection, Connection::InMatch) == Connection::Loading;
    (client.entered_at, client.last_input_at, client.last_active_at) = (world.time, world.time, world.time);
    (client.accuracy, client.has_spawned, client.lives) = (Default::default(), false, None);
    let spawns = client.state.persistant(Persistant::SPAWN_COUNT);
    client.state = PlayerState { persistant: [0; 16], ..client.state };
    if client.bot.is_some() && !std::mem::replace(&mut world.level.had_bots, true) {
        world.log(format_args!("Info: There has been at least 1 bot now"));
    }
    if world.clients[id].is_playing() {
        absent::restore(world, id);
    }
    world.clients[id].state.set_persistant(Persistant::SPAWN_COUNT, spawns);

    teams::consider_for_leader(world, id);
    spawn::spawn(world, id);
    if world.clients[id].has_body() && world.level.game_type != GameType::TOURNAMENT {
        world.server.print(None, &format!("{}^7 entered the game", world.clients[id].name));
    }
    world.log(format_args!("ClientBegin: {}", id.0));
    scores::rank(world);
    if arriving {
        greet(world, id);
        bots::notice_arrival(world, id);
        world.active_rules().for_each(|rule| rule.brief(world, id));
        world.active_rules().for_each(|rule| rule.join(world, id));
    }
}

pub(crate) fn disconnect(world: &mut World, id: ClientId) {
    if world.clients[id].connection == Connection::Free {
        return;
    }
    if world.clients[id].in_match() {
        bots::notice_departure(world, id);
        world.active_rules().for_each(|rule| rule.leave(world, id));
    }
    if world.clients[id].is_playing() {
        world.active_rules().for_each(|rule| rule.withdraw(world, id));
    }
    if world.clients[id].is_alive() && !world.level.phase.shows_scores() {
        death::withdraw(world, id);
    }
    if world.clients[id].is_playing() {
        absent::store(world, id);
    }
    visitors::note_departure(world, id);
    world.remove(id.entity());
    let team = std::mem::take(&mut world.clients[id]).team;
    teams::replace_leader(world, team);
    world.set_configstring(configstring::player(id), "");
    world.log(format_args!("ClientDisconnect: {}", id.0));
    scores::rank(world);
}

/// The client in the match that `word` names, by slot or else by name. The error is for whoever asked.
pub(crate) fn find(world: &World, word: &str) -> Result<ClientId, String> {
    let wanted = text::strip_colors(word);
    let by_name = |id: &ClientId| text::strip_colors(&world.clients[*id].name).eq_ignore_ascii_case(&wanted);
    let by_slot = world.clients.in_match().find(|id| word.parse() == Ok(id.0));
    by_slot
        .or_else(|| world.clients.in_match().find(by_name))
        .ok_or_else(|| format!("There is no player {} in the match.", echo(&wanted)))
}

/// Tells server browsers whether there is a password.
pub(crate) fn advertise_password(world: &World) {
    let needed = password(world).is_some();
    if world.cvars.needs_password.get() != needed {
        cvars::set("g_needpass", if needed { "1" } else { "0" });
    }
}

/// Frees the name, the seat and the score that a lost connection holds of a player who has come back.
fn drop_ghosts(world: &mut World, guid: &str) {
    for id in world.clients.matching(|client| admin::same_guid(guid, &client.guid)) {
        if lag::is_cut_off(world, id) {
            disconnect(world, id);
            world.server.drop_client(id, "has connected again");
        }
    }
}

/// What remote players must know to join.
fn password(world: &World) -> Option<String> {
    Some(world.cvars.password.get()).filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("none"))
}

pub(crate) fn read_userinfo(world: &mut World, id: ClientId) {
    if world.clients[id].connection == Connection::Free {
        return;
    }
    let userinfo = world.server.userinfo(id);
    let name = conduct::settle_name(world, id, clean_name(userinfo.get("name").unwrap_or_default(), id));
    let client = &mut world.clients[id];
    if client.in_match() && name != client.name {
        world.server.print(None, &format!("{}^7 renamed to {name}", client.name));
    }
    client.name = name;
    client.team_task = userinfo.integer("teamtask").clamp(0, MAX_TASK);
    client.predicts_items = userinfo.integer("cg_predictItems") != 0;
    client.handicap = Some(userinfo.integer("handicap")).filter(|it| (1..=100).contains(it)).unwrap_or(100);
    let guarded = client.state.has_powerup(harena_shared::Powerup::GUARD);
    client.state.set_stat(Stat::MAX_HEALTH, if guarded { client.handicap * 2 } else { client.handicap });
    client.timing.read(&userinfo);

    let description = describe(client, &appearance(world.level.game_type, client.team, userinfo));
    world.set_configstring(configstring::player(id), &description);
    let guid = world.clients[id].guid.clone();
    visitors::note(world, id);
    world.log(format_args!("ClientUserinfoChanged: {} {description}\\id\\{guid}", id.0));
}

/// Admin tools give rights by this, so it is only hex digits, and cannot change during a visit.
fn guid(userinfo: &Info) -> String {
    let digits = userinfo.get("cl_guid").unwrap_or_default().chars().take_while(char::is_ascii_hexdigit);
    digits.take(admin::GUID_LENGTH).collect()
}

/// Shows a person the file that `g_motdfile` names, if there is one.
fn greet(world: &mut World, id: ClientId) {
    let path = world.cvars.motd_file.get();
    if world.clients[id].bot.is_none()
        && !path.is_empty()
        && let Ok(greeting) = files::read_text(&path)
    {
        let greeting: String =
            greeting.chars().filter(|&it| it >= ' ' || it == '\n').take(MAX_GREETING).collect();
        world.server.center_print(Some(id), &greeting);
    }
}

/// In a team game a player wears their team model, and under instagib their rail has the team's colour.
fn appearance(game_type: GameType, team: Team, mut userinfo: Info) -> Info {
    if game_type.has_teams() {
        for (key, source) in [("model", "team_model"), ("headmodel", "team_headmodel")] {
            if let Some(value) = userinfo.get(source).filter(|value| !value.is_empty()).map(str::to_owned) {
                userinfo.set(key, &value);
            }
        }
        if teams::BOTH.contains(&team) && cvars::engine("g_instantgib") {
            let color = if team == Team::Red { "4" } else { "1" };
            userinfo.set("color1", color);
            userinfo.set("color2", color);
        }
    }
    userinfo
}

/// A client's configstring. Values are cut, so that no client can fill the gamestate.
fn describe(client: &Client, userinfo: &Info) -> String {
    let copied = |key, length| userinfo.get(key).unwrap_or_default().chars().take(length).collect::<String>();
    let mut info = Info::default();
    info.set("n", &client.name);
    info.set("t", &client.team.wire().to_string());
    info.set("model", &copied("model", MAX_MODEL));
    info.set("hmodel", &copied("headmodel", MAX_MODEL));
    if client.bot.is_none() {
        // Only Team Arena's menus fill these in, but log parsers count on their places.
        info.set("g_redteam", "");
        info.set("g_blueteam", "");
    }
    info.set("c1", &copied("color1", 2));
    info.set("c2", &copied("color2", 2));
    info.set("hc", &client.handicap.to_string());
    info.set("w", &client.record.wins.to_string());
    info.set("l", &client.record.losses.to_string());
    if let Some(bot) = &client.bot {
        info.set("skill", &format!("{:5.2}", bot.skill));
    }
    info.set("tt", &client.team_task.to_string());
    info.set("tl", if client.leads { "1" } else { "0" });
    info.to_string().split_off(1)
}

pub(crate) fn clean_name(wanted: &str, id: ClientId) -> String {
    let harmless =
        wanted.replace(|character: char| character.is_ascii_control() || "\\\";".contains(character), "");
    let words: Vec<_> = harmless.split(' ').filter(|word| !word.is_empty()).collect();
    let name: String = words.join(" ").chars().take(MAX_NAME).collect();
    let plain = text::strip_colors(&name);
    // Black letters cannot be read on the scoreboard.
    let legible = text::colored(&name).any(|(color, character)| color != Some(0) && character != ' ');
    match (plain.trim(), legible) {
        ("", _) => format!("Nameless{}", id.0),
        (plain, false) => plain.to_owned(),
        (_, true) => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_legible_text() {
        let clean = |name| clean_name(name, ClientId(4));
        assert_eq!(clean("  ^1Zoë   the\n\"; quit"), "^1Zoë the quit");
        assert_eq!(clean("^0ghost"), "ghost");
        assert_eq!(clean("^1 ^2"), "Nameless4");
        assert_eq!(clean(&"é".repeat(99)).chars().count(), MAX_NAME);
    }

    #[test]
    fn a_player_is_described_with_the_keys_of_openarena() {
        let client = Client { name: "ana".to_owned(), handicap: 90, ..Client::default() };
        let userinfo = Info::parse(r"\model\sarge/red\headmodel\sarge\color1\4\color2\5\password\secret");

        assert_eq!(
            describe(&client, &userinfo),
            r"n\ana\t\0\model\sarge/red\hmodel\sarge\g_redteam\\g_blueteam\\c1\4\c2\5\hc\90\w\0\l\0\tt\0\tl\0"
        );
    }
}
