//! Joining, leaving, changing sides, and what others are told about a client.

use harena_sdk::{ClientId, Info, PlayerState, files, text};
use harena_shared::prelude::*;
use harena_shared::{Persistant, Stat, Team, configstring};

use super::{Client, Connection, absent, spawn};
use crate::bots::{self, Bot};
use crate::combat::{corpse, death};
use crate::{World, cvars, scores};

/// The longest name that OpenArena's cgame keeps, colour codes included.
const MAX_NAME: usize = 31;
const MAX_MODEL: usize = 63;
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

    let watches = if first_time {
        userinfo.get("team").map(team_named) == Some(Team::Spectator) || is_full(world)
    } else {
        cvars::engine::<i32>(&session_cvar(id)) == Team::Spectator.wire()
    };
    let bot = bot.then(|| Box::new(Bot::new(world, &userinfo, first_time)));
    world.clients[id] = Client {
        connection: Connection::Loading,
        bot,
        local,
        guid: guid(&userinfo),
        entered_at: world.time,
        ..Client::default()
    };
    assign(world, id, if watches { Team::Spectator } else { Team::Free });
    read_userinfo(world, id);
    world.log(format_args!("ClientConnect: {}", id.0));
    if first_time {
        world.server.print(None, &format!("{}^7 connected", world.clients[id].name));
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
    client.accuracy = Default::default();
    let spawns = client.state.persistant(Persistant::SPAWN_COUNT);
    client.state = PlayerState { persistant: [0; 16], ..client.state };
    if client.bot.is_some() && !std::mem::replace(&mut world.level.had_bots, true) {
        world.log(format_args!("Info: There has been at least 1 bot now"));
    }
    if world.clients[id].is_playing() {
        absent::restore(world, id);
    }
    world.clients[id].state.set_persistant(Persistant::SPAWN_COUNT, spawns);

    spawn::spawn(world, id);
    if world.clients[id].is_playing() {
        world.server.print(None, &format!("{}^7 entered the game", world.clients[id].name));
    }
    world.log(format_args!("ClientBegin: {}", id.0));
    scores::rank(world);
    if arriving {
        greet(world, id);
        bots::notice_arrival(world, id);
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
    if world.clients[id].is_alive() && !world.level.phase.shows_scores() {
        death::withdraw(world, id);
    }
    if world.clients[id].is_playing() {
        absent::store(world, id);
    }
    world.remove(id.entity());
    world.clients[id] = Client::default();
    world.set_configstring(configstring::player(id), "");
    world.log(format_args!("ClientDisconnect: {}", id.0));
    scores::rank(world);
}

/// Moves a client to another side, where it starts afresh.
pub fn change_team(world: &mut World, id: ClientId, team: Team) {
    let client = &world.clients[id];
    let (alive, playing) = (client.is_alive(), client.is_playing());
    if client.team == team {
        return;
    }
    if alive && !world.level.phase.shows_scores() {
        death::suicide(world, id);
    } else if playing && !alive {
        corpse::leave(world, id);
    }
    if playing {
        absent::store(world, id);
    }
    assign(world, id, team);
    let side = if team == Team::Spectator { "spectators" } else { "battle" };
    world.server.center_print(None, &format!("{}^7 joined the {side}.\n", world.clients[id].name));
    read_userinfo(world, id);
    begin(world, id);
}

/// The side that a player or the operator means by `word`.
pub(crate) fn team_named(word: &str) -> Team {
    let watches = ["s", "spectator", "score", "scoreboard", "follow1", "follow2"];
    if watches.iter().any(|name| name.eq_ignore_ascii_case(word)) { Team::Spectator } else { Team::Free }
}

/// Whether `g_maxGameClients` leaves no room for another player.
pub(crate) fn is_full(world: &World) -> bool {
    let places = world.clients.connected().filter(|&id| world.clients[id].team != Team::Spectator).count();
    (1..=places as i32).contains(&world.cvars.max_players.get())
}

/// The client in the match that `word` names, by slot or else by name. The error is for whoever asked.
pub(crate) fn find(world: &World, word: &str) -> Result<ClientId, String> {
    let wanted = text::strip_colors(word);
    let by_name = |id: &ClientId| text::strip_colors(&world.clients[*id].name).eq_ignore_ascii_case(&wanted);
    let by_slot = world.clients.in_match().find(|id| word.parse() == Ok(id.0));
    by_slot.or_else(|| world.clients.in_match().find(by_name)).ok_or_else(|| {
        format!("There is no player {} in the match.", wanted.chars().take(64).collect::<String>())
    })
}

/// Tells server browsers whether there is a password.
pub(crate) fn advertise_password(world: &World) {
    let needed = password(world).is_some();
    if world.cvars.needs_password.get() != needed {
        cvars::set("g_needpass", if needed { "1" } else { "0" });
    }
}

/// What remote players must know to join.
fn password(world: &World) -> Option<String> {
    Some(world.cvars.password.get()).filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("none"))
}

pub(crate) fn read_userinfo(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    if client.connection == Connection::Free {
        return;
    }
    let userinfo = world.server.userinfo(id);
    let name = clean_name(userinfo.get("name").unwrap_or_default(), id);
    if client.in_match() && name != client.name {
        world.server.print(None, &format!("{}^7 renamed to {name}", client.name));
    }
    client.name = name;
    client.predicts_items = userinfo.integer("cg_predictItems") != 0;
    client.handicap = Some(userinfo.integer("handicap")).filter(|it| (1..=100).contains(it)).unwrap_or(100);
    client.state.set_stat(Stat::MAX_HEALTH, client.handicap);

    let description = describe(client, &userinfo);
    world.set_configstring(configstring::player(id), &description);
    let guid = world.clients[id].guid.clone();
    world.log(format_args!("ClientUserinfoChanged: {} {description}\\id\\{guid}", id.0));
}

/// Admin tools give rights by this, so it is only hex digits, and cannot change during a visit.
fn guid(userinfo: &Info) -> String {
    let digits = userinfo.get("cl_guid").unwrap_or_default().chars().take_while(char::is_ascii_hexdigit);
    digits.take(absent::GUID_LENGTH).collect()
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

/// The module does not outlive the map, so a client's side is kept in a cvar.
pub(crate) fn assign(world: &mut World, id: ClientId, team: Team) {
    world.clients[id].team = team;
    cvars::set(&session_cvar(id), &team.wire().to_string());
}

fn session_cvar(id: ClientId) -> String {
    format!("session{}", id.0)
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
    info.set("w", "0");
    info.set("l", "0");
    if let Some(bot) = &client.bot {
        info.set("skill", &format!("{:5.2}", bot.skill));
    }
    info.set("tt", "0");
    info.set("tl", "0");
    info.to_string().split_off(1)
}

fn clean_name(wanted: &str, id: ClientId) -> String {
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
