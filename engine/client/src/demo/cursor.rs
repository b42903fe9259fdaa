//! A place in a demo's file, and how much of the match lies before it.

use harena_protocol::{ClientEnd, ServerEvent, SnapshotFlags, demo};

use crate::session;

/// A longer gap between two snapshots is skipped, in milliseconds.
pub(super) const MAX_GAP: i32 = 5000;

pub(super) struct Cursor {
    offset: usize,
    messages: u32,
    end: ClientEnd,
    is_over: bool,
    /// A message that fails may have been taken in part, so it is not tried again.
    damage: Option<String>,
    /// The level time of the last snapshot on this map.
    newest: Option<i32>,
    /// How long the demo plays up to that snapshot, in milliseconds.
    pub played: u32,
    /// How many gamestates have come.
    pub maps: u32,
}

impl Cursor {
    pub fn start() -> Self {
        Self {
            offset: 0,
            messages: 0,
            end: ClientEnd::for_demo(),
            is_over: false,
            damage: None,
            newest: None,
            played: 0,
            maps: 0,
        }
    }

    /// The next message's number and events, or the end, or how the file is damaged there.
    pub fn next(&mut self, file: &[u8]) -> Result<Option<(i32, Vec<ServerEvent>)>, String> {
        match self.damage.clone() {
            Some(damage) => Err(damage),
            None => self.read(file).inspect_err(|damage| self.damage = Some(damage.clone())),
        }
    }

    fn read(&mut self, file: &[u8]) -> Result<Option<(i32, Vec<ServerEvent>)>, String> {
        if self.is_over {
            return Ok(None);
        }
        let Self { messages, offset, .. } = *self;
        let damage =
            |cause: String| format!("is damaged after {messages} messages, at byte {offset}: {cause}");
        let next = demo::split_record(&file[offset..]).map_err(|error| damage(error.to_string()))?;
        let Some((record, rest)) = next else { return Ok(None) };
        let events = self.end.receive_message(record.sequence, record.message);
        let events: Vec<ServerEvent> =
            events.map_err(|error| damage(error.to_string()))?.into_iter().collect();
        (self.offset, self.messages) = (file.len() - rest.len(), messages + 1);
        events.iter().for_each(|event| self.note(event));
        Ok((!self.is_over).then_some((record.sequence, events)))
    }

    fn note(&mut self, event: &ServerEvent) {
        match event {
            ServerEvent::Gamestate(_) => (self.newest, self.maps) = (None, self.maps + 1),
            ServerEvent::Command { text, .. } => self.is_over |= session::farewell(text).is_some(),
            ServerEvent::Snapshot(snapshot) if !snapshot.flags.contains(SnapshotFlags::NOT_ACTIVE) => {
                let before = self.newest.replace(snapshot.server_time);
                let gap = before.map(|before| snapshot.server_time.saturating_sub(before));
                let gap = gap.filter(|gap| (0..=MAX_GAP).contains(gap)).unwrap_or(0);
                self.played = self.played.saturating_add_signed(gap);
            }
            ServerEvent::Snapshot(_) | ServerEvent::Download(_) => {}
        }
    }
}
