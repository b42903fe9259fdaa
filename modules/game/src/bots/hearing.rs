//! When bots hear chat: a person's at once, and each other's in a later frame, since a rule may answer it.

use std::collections::VecDeque;

use harena_sdk::ClientId;
use serde::{Deserialize, Serialize};

use super::speech;
use crate::World;
use crate::client::chat::Channel;

/// How many lines may wait. Players see any more, but no bot hears them.
const MAX_WAITING: usize = 16;
/// How many answers to answers are heard, so that every exchange ends.
const MAX_ROUNDS: u8 = 4;

/// What bots have said, and the others have yet to hear.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Backlog {
    lines: VecDeque<Line>,
    /// The round of whatever is said now.
    #[serde(skip)]
    round: u8,
}

#[derive(Debug, Serialize, Deserialize)]
struct Line {
    speaker: ClientId,
    listener: Option<ClientId>,
    message: String,
    /// How many lines of bots have led up to it.
    round: u8,
}

/// Somebody has said `message` on a channel.
pub(crate) fn hear(world: &mut World, speaker: ClientId, channel: Channel, message: &str) {
    let listener = if let Channel::Private(listener) = channel { Some(listener) } else { None };
    if world.clients[speaker].bot.is_none() {
        return speech::respond(world, speaker, listener, message);
    }
    let Backlog { lines, round } = &mut world.level.bots.backlog;
    if lines.len() < MAX_WAITING && *round < MAX_ROUNDS {
        lines.push_back(Line { speaker, listener, message: message.to_owned(), round: *round });
    }
}

/// Has the oldest line heard, unless its speaker has left. One in a frame keeps the answers from flooding clients.
pub(super) fn catch_up(world: &mut World) {
    if let Some(line) = world.level.bots.backlog.lines.pop_front()
        && world.clients[line.speaker].in_match()
    {
        world.level.bots.backlog.round = line.round.saturating_add(1);
        speech::respond(world, line.speaker, line.listener, &line.message);
        world.level.bots.backlog.round = 0;
    }
}
