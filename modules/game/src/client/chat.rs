//! What players say to all, or to one.

use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};

use super::connection;
use crate::{World, bots};

/// The longest message.
const MAX_CHAT: usize = 149;
/// Marks where a name ends in a chat line. Clients do not show it.
const MARK: char = '\x19';

pub(super) fn say(world: &mut World, id: ClientId, args: &Args) {
    speak(world, id, None, &args.rest(1));
}

pub(super) fn tell(world: &mut World, id: ClientId, args: &Args) {
    let Some(message) = message(&args.rest(2)) else {
        return world.tell(id, "usage: tell PLAYER TEXT, where PLAYER is a number or a name");
    };
    match connection::find(world, args.get(1)) {
        Ok(listener) => speak(world, id, Some(listener), &message),
        Err(problem) => world.tell(id, &problem),
    }
}

/// Has a client say `words` to one listener, or to all.
pub(crate) fn speak(world: &mut World, id: ClientId, listener: Option<ClientId>, words: &str) {
    let Some(message) = message(words) else { return };
    let from = world.clients[id].name.clone();
    match listener {
        None => {
            world.log(format_args!("say: {from}: {message}"));
            world.server.send_command(None, &command(&format!("{from}^7{MARK}: ^2{message}")));
        }
        Some(listener) if world.clients[listener].in_match() => {
            let to = world.clients[listener].name.clone();
            world.log(format_args!("tell: {from} to {to}: {message}"));
            let line = command(&format!("{MARK}[{from}^7{MARK}]{MARK}: ^6{message}"));
            world.send(listener, &line);
            if listener != id {
                world.send(id, &line);
            }
        }
        Some(_) => return,
    }
    bots::hear(world, id, listener, &message);
}

/// The server command that shows `line` as chat. Whatever it holds, it stays one word.
pub(crate) fn command(line: &str) -> String {
    let pieces: Vec<_> = line.split(MARK).map(|it| text::quote(it).trim_matches('"').to_owned()).collect();
    format!("chat \"{}\"", pieces.join(&MARK.to_string()))
}

/// The words, unless they are blank. A mark in them could pose as the end of another name.
fn message(words: &str) -> Option<String> {
    let message: String = words.replace(MARK, "").chars().take(MAX_CHAT).collect();
    Some(message).filter(|message| !message.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chat_stays_one_word_of_one_command() {
        assert_eq!(command("ana\x19: hi\" \ndisconnect"), "chat \"ana\x19: hi'  disconnect\"");
    }

    #[test]
    fn a_message_is_cut_to_length_and_loses_its_marks() {
        assert_eq!(message("bo\x19: hi").as_deref(), Some("bo: hi"));
        assert_eq!(message(&"é".repeat(500)), Some("é".repeat(MAX_CHAT)));
        assert_eq!(message("  \x19 "), None);
    }
}
