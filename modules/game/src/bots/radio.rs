//! What bots tell their team. They do not stop to type it, and they take turns.

use std::collections::VecDeque;

use harena_sdk::ClientId;
use serde::{Deserialize, Serialize};

use super::speech;
use crate::client::chat::{self, Channel};
use crate::{World, teams};

/// Milliseconds from one message to the next, so that a whole team's answers flood nobody.
const SPACING: i32 = 250;
/// Any more messages than this are not sent.
const MAX_WAITING: usize = 64;

/// An occasion of a chat file, and what a bot says whose file lacks it. `{0}` and `{1}` are its gaps.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line(pub &'static str, pub &'static str);

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Radio {
    waiting: VecDeque<Message>,
    busy_until: i32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Message {
    bot: ClientId,
    /// Whom it is for, if not the whole team.
    listener: Option<ClientId>,
    content: Content,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Content {
    Text { occasion: String, plain: String, variables: Vec<String> },
    Voice(String),
}

/// Has a bot say a line to one mate, or to all.
pub(super) fn say(world: &mut World, bot: ClientId, listener: Option<ClientId>, line: Line, gaps: &[&str]) {
    let (occasion, plain) = (line.0.to_owned(), fill(line.1, gaps));
    let variables = gaps.iter().map(|&gap| gap.to_owned()).collect();
    queue(world, Message { bot, listener, content: Content::Text { occasion, plain, variables } });
}

/// Has a bot make one of the sounds of voice chat, such as `yes`.
pub(super) fn call(world: &mut World, bot: ClientId, listener: Option<ClientId>, id: &str) {
    queue(world, Message { bot, listener, content: Content::Voice(id.to_owned()) });
}

/// Sends the oldest message, if it is time, and if its two ends are still mates.
pub(super) fn transmit(world: &mut World) {
    let radio = &mut world.level.bots.radio;
    if world.time < radio.busy_until {
        return;
    }
    let Some(Message { bot, listener, content }) = radio.waiting.pop_front() else { return };
    radio.busy_until = world.time + SPACING;
    if world.clients[bot].bot.is_none() || !teams::are_mates(world, bot, listener.unwrap_or(bot)) {
        return;
    }
    let channel = listener.map_or(Channel::Team, Channel::Private);
    match content {
        Content::Voice(id) => chat::voice(world, bot, channel, &id, true),
        Content::Text { occasion, plain, variables } => {
            let variables: Vec<_> = variables.iter().map(String::as_str).collect();
            let text = speech::phrase(world, bot, &occasion, &variables).unwrap_or(plain);
            chat::speak(world, bot, channel, &text);
        }
    }
}

fn queue(world: &mut World, message: Message) {
    let waiting = &mut world.level.bots.radio.waiting;
    if world.cvars.bot_no_chat.get() < 2 && waiting.len() < MAX_WAITING && !waiting.contains(&message) {
        waiting.push_back(message);
    }
}

fn fill(pattern: &str, gaps: &[&str]) -> String {
    let piece = |piece| match piece {
        "0" | "1" => gaps.get(usize::from(piece == "1")).copied().unwrap_or_default(),
        text => text,
    };
    pattern.split(['{', '}']).map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_looks_like_a_gap_stays_a_name() {
        assert_eq!(fill("{0}, cover {1}.", &["{1}", "bo"]), "{1}, cover bo.");
    }
}
