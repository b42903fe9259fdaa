//! When bots hear chat: a person's at once, and each other's in a later frame, since a rule may answer it.

use std::collections::VecDeque;

use harena_sdk::{ClientId, text};
use serde::{Deserialize, Serialize};

use super::{obedience, speech};
use crate::client::chat::{self, Channel};
use crate::{World, teams};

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
    channel: Channel,
    message: String,
    /// How many lines of bots have led up to it.
    round: u8,
}

/// Somebody has said `message` on a channel.
pub(crate) fn hear(world: &mut World, speaker: ClientId, channel: Channel, message: &str) {
    if world.clients[speaker].bot.is_none() {
        return deliver(world, speaker, channel, message);
    }
    let Backlog { lines, round } = &mut world.level.bots.backlog;
    if lines.len() < MAX_WAITING && *round < MAX_ROUNDS {
        lines.push_back(Line { speaker, channel, message: message.to_owned(), round: *round });
    }
}

/// Somebody has given the voice command `id` on a channel.
pub(crate) fn hear_voice(world: &mut World, speaker: ClientId, channel: Channel, id: &str) {
    let audience = subordinates(world, speaker, channel, &audience(world, speaker, channel));
    obedience::heed_voice(world, speaker, &audience, id);
}

/// Has the oldest line heard, unless its speaker has left. One in a frame keeps the answers from flooding
/// clients.
pub(super) fn catch_up(world: &mut World) {
    if let Some(line) = world.level.bots.backlog.lines.pop_front()
        && world.clients[line.speaker].in_match()
    {
        world.level.bots.backlog.round = line.round.saturating_add(1);
        deliver(world, line.speaker, line.channel, &line.message);
        world.level.bots.backlog.round = 0;
    }
}

/// The rules hear a message for each bot. If none has dealt with it, it may be an order, or else small talk.
fn deliver(world: &mut World, speaker: ClientId, channel: Channel, message: &str) {
    let (audience, message) = (audience(world, speaker, channel), text::strip_colors(message));
    let heard =
        |&id: &ClientId| world.active_rules().any(|rule| rule.bot_hears(world, id, speaker, &message));
    if audience.iter().copied().filter(heard).count() > 0 {
        return;
    }
    let subordinates = subordinates(world, speaker, channel, &audience);
    let is_radio = channel == Channel::Team && world.clients[speaker].bot.is_some();
    if !obedience::heed(world, speaker, &subordinates, &message) && !is_radio {
        speech::respond(world, speaker, channel, &audience, &message);
    }
}

fn audience(world: &World, speaker: ClientId, channel: Channel) -> Vec<ClientId> {
    let bots = world.clients.matching(|client| client.bot.is_some() && client.in_match());
    bots.filter(|&id| id != speaker && chat::reaches(world, speaker, channel, id)).collect()
}

/// Bots take orders from the people of their own team, in what the enemy cannot hear.
fn subordinates(world: &World, speaker: ClientId, channel: Channel, audience: &[ClientId]) -> Vec<ClientId> {
    let commands = channel != Channel::All && world.clients[speaker].bot.is_none();
    audience.iter().copied().filter(|&id| commands && teams::are_mates(world, speaker, id)).collect()
}
