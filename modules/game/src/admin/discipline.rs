//! What admins do to one player, short of a ban.

use harena_sdk::{ClientId, text};
use harena_shared::prelude::*;
use harena_shared::{Event, Stat, angles};

use super::call::{self, Call, Outcome};
use super::{lists, rights};
use crate::client::commands::echo;
use crate::client::{conduct, connection};
use crate::{World, effects, filters};

const USUAL_SLAP: i32 = 25;
/// How many are muted at once. The first makes room.
const MAX_MUTED: usize = 128;

/// Whether a client may not speak. That is kept in a cvar, to outlast the map and a new connection.
pub(crate) fn is_muted(world: &World, id: ClientId) -> bool {
    let muted = world.cvars.muted.get();
    !muted.is_empty() && muted.split(' ').any(|word| word.eq_ignore_ascii_case(&identity(world, id)))
}

pub(super) fn mute(world: &mut World, call: &Call, silenced: bool) -> Outcome {
    let id = call.subject(world)?;
    let name = world.clients[id].name.clone();
    if world.clients[id].bot.is_some() {
        return Err("bots are silenced with bot_nochat".to_owned());
    } else if is_muted(world, id) == silenced {
        return Err(format!("{name}^7 is {} muted", if silenced { "already" } else { "not" }));
    }
    let (before, identity) = (world.cvars.muted.get(), identity(world, id));
    let mut muted: Vec<_> =
        before.split_whitespace().filter(|it| !it.eq_ignore_ascii_case(&identity)).collect();
    muted.extend(silenced.then_some(identity.as_str()));
    let kept = muted[muted.len().saturating_sub(MAX_MUTED)..].join(" ");
    world.cvars.muted.set(&kept).map_err(|error| error.reason().to_owned())?;
    tell_of(world, call, id, &format!("{}d", call.name), None);
    Ok(())
}

pub(super) fn rename(world: &mut World, call: &Call) -> Outcome {
    let id = call.subject(world)?;
    let (old, name) = (world.clients[id].name.clone(), connection::clean_name(&call.args.rest(2), id));
    if let Some(problem) = conduct::owner_of(world, id, &name) {
        return Err(problem);
    } else if !conduct::write_name(world, id, &name) {
        return Err("that player's settings have no room for the name".to_owned());
    }
    call.announce(world, &format!("renamed {old}^7 to {name}"));
    world.clients[id].conduct.name_imposed = true;
    connection::read_userinfo(world, id);
    Ok(())
}

pub(super) fn slap(world: &mut World, call: &Call) -> Outcome {
    let id = call.subject(world)?;
    if !world.clients[id].is_alive() {
        return Err("that player is not alive".to_owned());
    }
    let damage = call.args.get(2).parse::<u16>().ok().map(i32::from);
    let player = &mut world.clients[id].state;
    player.set_stat(Stat::HEALTH, (player.health() - damage.unwrap_or(USUAL_SLAP)).max(1));
    let (place, sound) = (player.origin, effects::sound(world, "sound/admin/slap.wav"));
    effects::show(world, place, Event::GENERAL_SOUND, sound);
    tell_of(world, call, id, "slapped", call.reason(if damage.is_some() { 3 } else { 2 }));
    Ok(())
}

pub(super) fn disorient(world: &mut World, call: &Call) -> Outcome {
    let id = call.subject(world)?;
    if !world.clients[id].is_playing() || world.level.admin.disoriented.contains(&id) {
        return Err("that player is not playing, or is upside down already".to_owned());
    }
    world.level.admin.disoriented.push(id);
    tell_of(world, call, id, "disoriented", call.reason(2));
    Ok(())
}

pub(super) fn orient(world: &mut World, call: &Call) -> Outcome {
    let id = call::find(world, call.args.get(1))?;
    let disoriented = &mut world.level.admin.disoriented;
    disoriented.remove(disoriented.iter().position(|&it| it == id).ok_or("that player is the right way up")?);
    roll_view(world, id, 0.0);
    tell_of(world, call, id, "righted", None);
    Ok(())
}

pub(super) fn roll_view(world: &mut World, id: ClientId, degrees: f32) {
    let client = &mut world.clients[id];
    client.state.delta_angles[2] = angles::to_short(degrees).wrapping_sub(client.command.angles[2]) & 0xFFFF;
}

pub(super) fn set_level(world: &mut World, call: &Call) -> Outcome {
    let level =
        call.args.get(2).parse().ok().filter(|&level| level == 0 || rights::rank(world, level).is_some());
    let level = level.ok_or_else(|| format!("there is no level {}", echo(call.args.get(2))))?;
    if call.by.is_some_and(|id| level > rights::level(world, id)) {
        return Err("that is above your own level".to_owned());
    }
    let (name, guid) = candidate(world, call.args.get(1))?;
    if !rights::is_guid(&guid) {
        return Err(format!("{name}^7 has no cl_guid to be known by"));
    }
    call.check_rank(world, &guid)?;

    let (known, number) = (rights::admin(world, &guid).map(|(index, _)| index), level.to_string());
    let book = &mut world.level.admin.archive.book;
    match known {
        Some(index) => {
            [("name", &name), ("level", &number)].iter().for_each(|it| book.records[index].set(it.0, it.1))
        }
        None => book.add("admin", &[("name", &name), ("guid", &guid), ("level", &number), ("flags", "")]),
    }
    call.save(world);
    call.announce(world, &format!("gave {name}^7 level {level}"));
    Ok(())
}

/// The name and `cl_guid` of a player who is here, or else of an admin who is not.
fn candidate(world: &World, word: &str) -> Result<(String, String), String> {
    let wanted = conduct::plain(word);
    let mut admins = lists::numbered_admins(world);
    let stored =
        admins.find(|(number, it)| word.parse() == Ok(*number) || conduct::plain(it.get("name")) == wanted);
    let stored = stored.map(|(_, admin)| (admin.get("name").to_owned(), admin.get("guid").to_owned()));
    match call::find(world, word).map(|id| &world.clients[id]) {
        // A stranger whose name merely holds an absent admin's must not get what was meant for that admin.
        Ok(client)
            if stored.is_none() || conduct::plain(&client.name) == wanted || word.parse::<u8>().is_ok() =>
        {
            Ok((client.name.clone(), client.guid.clone()))
        }
        found => stored.ok_or_else(|| found.err().unwrap_or_default()),
    }
}

/// What a client is known by when it comes back.
fn identity(world: &World, id: ClientId) -> String {
    let client = &world.clients[id];
    match filters::address(world, id) {
        _ if rights::is_guid(&client.guid) => client.guid.clone(),
        Some(address) => address.to_string(),
        None => text::strip_colors(&client.name).replace(' ', "_"),
    }
}

/// Tells a player on its screen, and everybody in their consoles, what was done to it.
fn tell_of(world: &mut World, call: &Call, id: ClientId, verb: &str, reason: Option<String>) {
    let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
    call.announce(world, &format!("{verb} {}^7{reason}", world.clients[id].name));
    world.server.center_print(Some(id), &format!("{}^7 {verb} you{reason}", call.author(world)));
}
