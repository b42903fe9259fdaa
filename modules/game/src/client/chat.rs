//! What players say: to all, to their team or to one, in words or with a recorded voice.

use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};
use harena_shared::{GameType, Team};

use super::connection;
use crate::admin::{self, Flag};
use crate::{World, bots, locations, teams};

/// The longest message.
const MAX_CHAT: usize = 149;
/// The longest name of a recorded line.
const MAX_VOICE: usize = 63;
/// The longest name of a place, beside a message.
const MAX_PLACE: usize = 63;
/// Marks the signs around a name in a chat line. Clients do not show it.
const MARK: char = '\x19';
/// What `gc` says, by its number. Bots match on the words.
const ORDERS: [&str; 7] = [
    "hold your position",
    "hold this position",
    "come here",
    "cover me",
    "guard location",
    "search and destroy",
    "report",
];

/// Whom a message is meant for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// Everybody.
    All,
    /// The speaker's side. In a game without teams that is everybody.
    Team,
    /// One client.
    Private(ClientId),
}

impl Channel {
    fn in_game(self, game_type: GameType) -> Self {
        if self == Self::Team && !game_type.has_teams() { Self::All } else { self }
    }

    fn color(self) -> char {
        match self {
            Self::All => '2',
            Self::Team => '5',
            Self::Private(_) => '6',
        }
    }
}

/// Has a client say `words`. They are cut to 149 characters, and stay text whatever they hold.
pub fn speak(world: &mut World, id: ClientId, channel: Channel, words: &str) {
    let Some(message) = message(words) else { return };
    let channel = channel.in_game(world.level.game_type);
    let from = world.clients[id].name.clone();
    let (verb, label) = match channel {
        Channel::All => {
            world.log(format_args!("say: {from}: {message}"));
            ("chat", format!("{from}^7"))
        }
        Channel::Team => {
            world.log(format_args!("sayteam: {from}: {message}"));
            ("tchat", format!("{MARK}({from}^7{MARK}){}", whereabouts(world, id)))
        }
        Channel::Private(listener) => {
            let to = world.clients[listener].name.clone();
            world.log(format_args!("tell: {from} to {to}: {message}"));
            let place =
                if teams::are_mates(world, id, listener) { whereabouts(world, id) } else { String::new() };
            ("chat", format!("{MARK}[{from}^7{MARK}]{place}"))
        }
    };
    deliver(world, id, channel, &command(verb, &format!("{label}{MARK}: ^{}{message}", channel.color())));
    bots::hear(world, id, channel, &message);
}

/// Has a client say the recorded `line`, such as `onmyway`. With `voice_only`, its words are not shown.
/// Nothing is said in a duel, or if `line` is not one plain word.
pub fn voice(world: &mut World, id: ClientId, channel: Channel, line: &str, voice_only: bool) {
    if !is_voice_line(line) || world.level.game_type == GameType::TOURNAMENT {
        return;
    }
    let channel = channel.in_game(world.level.game_type);
    let verb = match channel {
        Channel::All => "vchat",
        Channel::Team => "vtchat",
        Channel::Private(listener) => {
            let [from, to] = [id, listener].map(|it| world.clients[it].name.clone());
            world.log(format_args!("vtell: {from} to {to}: {line}"));
            "vtell"
        }
    };
    let (quiet, color) = (u8::from(voice_only), u32::from(channel.color()));
    deliver(world, id, channel, &format!("{verb} {quiet} {} {color} {line}", id.0));
    bots::hear_voice(world, id, channel, line);
}

/// Whether `listener` gets what `speaker` says on `channel`. A speaker gets it too.
pub fn reaches(world: &World, speaker: ClientId, channel: Channel, listener: ClientId) -> bool {
    let [from, to] = [speaker, listener].map(|id| world.clients[id].team);
    let meant = match channel.in_game(world.level.game_type) {
        Channel::All => true,
        Channel::Team => {
            from == to || to == Team::Spectator && admin::allows(world, listener, Flag::OVERHEARS)
        }
        Channel::Private(addressee) => listener == addressee || listener == speaker,
    };
    // In a duel an onlooker could tell a player where the other is.
    let kept_apart = world.level.game_type == GameType::TOURNAMENT || !world.cvars.spectator_chat.get();
    let heckles = kept_apart && from == Team::Spectator && to != Team::Spectator;
    meant && !heckles && world.clients[listener].in_match()
}

/// `say` and `say_team`.
pub(super) fn say(world: &mut World, id: ClientId, args: &Args) {
    let channel = if args.name() == "say_team" { Channel::Team } else { Channel::All };
    let words = args.rest(1);
    speak(world, id, channel, &words);
    if world.cvars.admin_parse_say.get()
        && (channel == Channel::All || admin::allows(world, id, Flag::TEAM_ORDERS))
    {
        admin::run(world, Some(id), &Args(words.split_whitespace().map(str::to_owned).collect()));
    }
}

pub(super) fn tell(world: &mut World, id: ClientId, args: &Args) {
    if let Some(channel) = addressee(world, id, args, "TEXT") {
        speak(world, id, channel, &args.rest(2));
    }
}

/// `gc`, which tells a player one of the set orders.
pub(super) fn give_order(world: &mut World, id: ClientId, args: &Args) {
    let Some(channel) = addressee(world, id, args, "ORDER") else { return };
    match args.get(2).parse().ok().and_then(|number: usize| ORDERS.get(number)) {
        Some(order) => speak(world, id, channel, order),
        None => world.tell(id, &format!("The orders, from 0, are: {}.", ORDERS.join(", "))),
    }
}

/// `vsay`, `vtell` and their kin. An `o` after the `v` asks for the voice alone.
pub(super) fn say_aloud(world: &mut World, id: ClientId, args: &Args) {
    let name = args.name();
    let (channel, line) = if name.ends_with("tell") {
        let Some(channel) = addressee(world, id, args, "LINE") else { return };
        (channel, args.rest(2))
    } else {
        (if name.ends_with("_team") { Channel::Team } else { Channel::All }, args.rest(1))
    };
    if is_voice_line(&line) {
        voice(world, id, channel, &line, name.starts_with("vo"));
    } else {
        world.tell(id, &format!("{name} takes the name of a recorded line, such as onmyway."));
    }
}

/// `vtaunt`: a word for one's killer, one's victim or a team mate who has done well, or else for all.
pub(super) fn taunt(world: &mut World, id: ClientId, _: &Args) {
    let present = |other: &ClientId| world.clients[*other].in_match();
    let conduct = &world.clients[id].conduct;
    let (killer, victim) = (conduct.killer.filter(present), conduct.victim.filter(|it| present(&it.0)));
    let honoured = world.clients.players().find(|&mate| {
        mate != id && teams::are_mates(world, id, mate) && world.clients[mate].life.medal_until > world.time
    });
    let conduct = &mut world.clients[id].conduct;
    let (channel, line) = if let Some(killer) = killer {
        conduct.killer = None;
        (Channel::Private(killer), "death_insult")
    } else if let Some((victim, by_gauntlet)) = victim {
        conduct.victim = None;
        (Channel::Private(victim), if by_gauntlet { "kill_gauntlet" } else { "kill_insult" })
    } else {
        honoured.map_or((Channel::All, "taunt"), |mate| (Channel::Private(mate), "praise"))
    };
    voice(world, id, channel, line, false);
}

/// The server command `verb` with a line of chat. Whatever that holds, it stays one word.
pub(crate) fn command(verb: &str, line: &str) -> String {
    let pieces: Vec<_> = line.split(MARK).map(|it| text::quote(it).trim_matches('"').to_owned()).collect();
    format!("{verb} \"{}\"", pieces.join(&MARK.to_string()))
}

/// The words, unless they are blank. A mark in them could pose as the end of another name.
pub(crate) fn message(words: &str) -> Option<String> {
    let message: String = words.replace(MARK, "").chars().take(MAX_CHAT).collect();
    Some(message).filter(|message| !message.trim().is_empty())
}

fn deliver(world: &mut World, speaker: ClientId, channel: Channel, command: &str) {
    for listener in world.clients.in_match() {
        if reaches(world, speaker, channel, listener) {
            world.send(listener, command);
        }
    }
}

/// The player that a command's first word names. The sender is told if there is none, or nothing to say.
fn addressee(world: &mut World, id: ClientId, args: &Args, what: &str) -> Option<Channel> {
    let found = match args.count() {
        0..=2 => Err(format!("usage: {} PLAYER {what}, where PLAYER is a number or a name", args.name())),
        _ => connection::find(world, args.get(1)),
    };
    found.map(Channel::Private).map_err(|problem| world.tell(id, &problem)).ok()
}

/// Where a player is, as it follows the name; nothing on a map without names for its places.
fn whereabouts(world: &World, id: ClientId) -> String {
    let client = &world.clients[id];
    let place = locations::describe(world, client.state.origin).filter(|_| client.is_playing());
    place.map_or(String::new(), |place| format!(" ({})", place.chars().take(MAX_PLACE).collect::<String>()))
}

fn is_voice_line(line: &str) -> bool {
    (1..=MAX_VOICE).contains(&line.len())
        && line.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chat_stays_one_word_of_one_command() {
        assert_eq!(command("chat", "ana\x19: hi\" \ndisconnect"), "chat \"ana\x19: hi'  disconnect\"");
    }

    #[test]
    fn a_message_is_cut_to_length_and_loses_its_marks() {
        assert_eq!(message("bo\x19: hi").as_deref(), Some("bo: hi"));
        assert_eq!(message(&"é".repeat(500)), Some("é".repeat(MAX_CHAT)));
        assert_eq!(message("  \x19 "), None);
    }
}
