//! Choosing a side, and changing it.

use harena_sdk::console::Args;
use harena_sdk::{ClientId, Info, log, text};
use harena_shared::Team;

use super::BOTH;
use crate::admin::{self, Flag};
use crate::client::spectate::{self, Camera};
use crate::client::{Connection, absent, connection, session};
use crate::combat::{corpse, death};
use crate::{World, intermission};

/// The least time between a remote player's changes of side, in milliseconds. Each is a fresh life.
const PAUSE: i32 = 5000;

/// The side that `word` means for a client. In a team game, any word but a side's means the [`weaker`] team.
pub fn named(world: &World, id: ClientId, word: &str) -> Team {
    match word.to_ascii_lowercase().as_str() {
        word if Camera::named(word).is_some() => Team::Spectator,
        _ if !world.level.game_type.has_teams() => Team::Free,
        "r" | "red" => Team::Red,
        "b" | "blue" => Team::Blue,
        _ => weaker(world, Some(id)),
    }
}

/// The open team that has fewer players apart from `ignored`, or else the lower score.
pub fn weaker(world: &World, ignored: Option<ClientId>) -> Team {
    let strength =
        |team| (super::is_locked(world, team), size(world, team, ignored), super::score(world, team));
    if strength(Team::Red) < strength(Team::Blue) { Team::Red } else { Team::Blue }
}

/// Whether `g_maxGameClients` leaves no room for another player, not counting `ignored`.
pub fn is_full(world: &World, ignored: Option<ClientId>) -> bool {
    let players: usize =
        [Team::Free, Team::Red, Team::Blue].map(|team| size(world, team, ignored)).iter().sum();
    (1..=players as i32).contains(&world.cvars.max_players.get())
}

/// Moves a client to a side that it has asked for, or tells it why not. Returns whether it is there now.
pub fn request(world: &mut World, id: ClientId, team: Team) -> bool {
    let client = &world.clients[id];
    if client.team == team {
        return true;
    }
    let is_privileged = admin::allows(world, id, Flag::FORCE_TEAM);
    if !client.local && !is_privileged && client.changed_team_at.is_some_and(|then| world.time - then < PAUSE)
    {
        world.tell(id, "You may change sides once in five seconds.");
        return false;
    }
    if !is_privileged && let Err(objection) = vet(world, id, team) {
        world.tell(id, &objection);
        if world.clients[id].bot.is_none() {
            world.server.center_print(Some(id), &objection);
        }
        return false;
    }
    world.clients[id].changed_team_at = Some(world.time);
    change(world, id, team);
    true
}

/// Moves a client to another side, where it starts afresh. No lock or limit stops this.
pub fn change(world: &mut World, id: ClientId, team: Team) {
    let client = &world.clients[id];
    let (former, playing) = (client.team, client.is_playing());
    if former == team || client.connection == Connection::Free {
        return;
    }
    if playing {
        world.active_rules().for_each(|rule| rule.withdraw(world, id));
        leave_field(world, id);
        absent::store(world, id);
    }
    session::seat(world, id, team);
    proclaim(world, id);
    connection::read_userinfo(world, id);
    super::replace_leader(world, former);
    // One who is still loading enters on the new side.
    if world.clients[id].in_match() {
        connection::begin(world, id);
    }
}

/// Deals the people out to the teams by their scores, then the bots, and starts the match again.
pub fn shuffle(world: &mut World) {
    if !world.level.game_type.has_teams() {
        return log!("shuffle: this game type has no teams");
    }
    let mut players: Vec<_> = world.clients.matching(|client| BOTH.contains(&client.team)).collect();
    players.sort_by_key(|&id| (world.clients[id].bot.is_some(), -i64::from(world.clients[id].score())));
    for (pick, id) in players.into_iter().enumerate() {
        // Red has the first pick; then each side has two in a row.
        let team = [Team::Red, Team::Blue, Team::Blue, Team::Red][pick % 4];
        if world.clients[id].team != team {
            session::seat(world, id, team);
            connection::read_userinfo(world, id);
        }
    }
    intermission::restart(world);
}

/// The side of a client that has just come to the server, or to this game type.
pub(crate) fn first_side(world: &World, id: ClientId, userinfo: &Info) -> Team {
    let wish = userinfo.get("team").unwrap_or_default();
    let team = match (world.level.game_type.has_teams(), world.clients[id].bot.is_some()) {
        // The operator has chosen a bot's team.
        (true, true) => return named(world, id, wish),
        (true, false) if world.cvars.team_auto_join.get() => weaker(world, Some(id)),
        (true, false) => Team::Spectator,
        (false, _) => named(world, id, wish),
    };
    if vet(world, id, team).is_ok() { team } else { Team::Spectator }
}

/// Tells everybody which side a client has joined.
pub(crate) fn proclaim(world: &mut World, id: ClientId) {
    let client = &world.clients[id];
    let side = ["battle", "red team", "blue team", "spectators"][client.team as usize];
    world.server.center_print(None, &format!("{}^7 joined the {side}.\n", client.name));
}

/// The command `team`.
pub(crate) fn choose(world: &mut World, id: ClientId, args: &Args) {
    let word = args.get(1);
    let (current, team) = (world.clients[id].team, named(world, id, word));
    if word.is_empty() || team == current && team != Team::Spectator {
        world.tell(id, ["Deathmatch-Playing", "Red team", "Blue team", "Spectator team"][current as usize]);
    } else if request(world, id, team)
        && let Some(camera) = Camera::named(word)
    {
        spectate::set_camera(world, id, camera);
    }
}

/// Why a client may not join a side.
fn vet(world: &World, id: ClientId, team: Team) -> Result<(), String> {
    if team == Team::Spectator {
        return Ok(());
    }
    let size = |team| size(world, team, Some(id));
    if is_full(world, Some(id)) {
        return Err("The match is full; you can join when a player leaves.".to_owned());
    }
    if super::is_locked(world, team) {
        let side = ["match", "red team", "blue team"][team as usize];
        return Err(format!("The {side} is locked."));
    }
    if world.cvars.team_force_balance.get() && size(team) > size(super::opponent(team)) + 1 {
        return Err(format!("{} team has too many players.", super::title(team)));
    }
    world.active_rules().try_for_each(|rule| rule.admit_player(world, id, team))
}

/// Those who are still loading count, or all who come at once would be sent to the same side.
fn size(world: &World, team: Team, ignored: Option<ClientId>) -> usize {
    world.clients.connected().filter(|&id| Some(id) != ignored && world.clients[id].team == team).count()
}

fn leave_field(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    if world.level.phase.shows_scores() || !client.has_body() {
        return;
    }
    if client.is_alive() {
        client.life.deserts = true;
        death::suicide(world, id);
    } else {
        corpse::leave(world, id);
    }
}

/// The command `teamtask`.
pub(crate) fn set_task(world: &mut World, id: ClientId, args: &Args) {
    let (task, mut userinfo) = (text::integer(args.get(1)), world.server.userinfo(id));
    userinfo.set("teamtask", &task.to_string());
    if task != world.clients[id].team_task && world.server.set_userinfo(id, &userinfo).is_ok() {
        connection::read_userinfo(world, id);
    }
}
