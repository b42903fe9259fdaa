//! What the engine keeps for each bot of an old module: what it has heard, and what it is about to say.

use std::collections::VecDeque;
use std::sync::Arc;

use harena_formats::text;

use super::words::plain;
use super::{Lines, MAX_MESSAGE, Speaker};

const MAX_MESSAGES: usize = 128;

/// Handles run from 1 to this, and round again.
const LAST_HANDLE: i32 = 8192;

/// Who a bot speaks to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Everyone.
    All,
    /// Its team.
    Team,
    /// The client with this number.
    One(i32),
}

/// One bot's side of the conversation.
#[derive(Debug, Clone, Default)]
pub struct ChatState {
    /// Who it is.
    pub speaker: Speaker,
    /// Its client number, as the module gave it.
    pub client: i32,
    /// Its own lines, once they are loaded.
    pub lines: Option<Arc<Lines>>,
    /// What it has composed and not yet said.
    pub draft: String,
    /// What it has heard and not yet dealt with.
    pub inbox: Inbox,
}

impl ChatState {
    /// Takes the draft, unless it is empty, as the client command that says it. The text is always one argument.
    pub fn take_command(&mut self, audience: Audience) -> Option<String> {
        let said = text::decode(&plain(&std::mem::take(&mut self.draft)));
        (!said.is_empty()).then(|| match audience {
            Audience::All => format!("say \"{said}\""),
            Audience::Team => format!("say_team \"{said}\""),
            Audience::One(client) => format!("tell {client} \"{said}\""),
        })
    }
}

/// A line that a bot would have seen on its console.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    /// Names it within its inbox, and is never 0.
    pub handle: i32,
    /// When it came, in seconds.
    pub time: f32,
    /// The module's own number for chat and other prints.
    pub kind: i32,
    /// At most [`MAX_MESSAGE`] bytes.
    pub text: String,
}

/// The latest 128 messages that have not been removed.
#[derive(Debug, Clone, Default)]
pub struct Inbox {
    messages: VecDeque<Message>,
    last_handle: i32,
}

impl Inbox {
    /// Adds a message, and drops the oldest if there is no room.
    pub fn push(&mut self, kind: i32, text: &str, now: f32) {
        if self.messages.len() == MAX_MESSAGES {
            self.messages.pop_front();
        }
        self.last_handle = self.last_handle % LAST_HANDLE + 1;
        let text = text::truncate(text, MAX_MESSAGE).to_owned();
        self.messages.push_back(Message { handle: self.last_handle, time: now, kind, text });
    }

    /// The oldest message.
    pub fn first(&self) -> Option<&Message> {
        self.messages.front()
    }

    /// Removes the message with this handle, if there is one.
    pub fn remove(&mut self, handle: i32) {
        self.messages.retain(|message| message.handle != handle);
    }

    /// How many messages wait.
    pub fn len(&self) -> usize {
        self.messages.len()
    }

    /// Whether none does.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }
}
