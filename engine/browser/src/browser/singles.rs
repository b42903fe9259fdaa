//! Questions about one server: its players and rules, and the queue through which an old ui pings.

use super::Browser;
use crate::probes::{Asker, Probe};
use crate::uplink::Families;
use crate::wire::Question;
use crate::{BrowserError, Reach, Server, Status, Target};

/// How many pings the queue holds. Old uis count on this number.
pub const PING_SLOTS: usize = 32;
/// How many servers' details are kept. An old ui asks up to 16 at once.
const MAX_DETAILS: usize = 32;
/// How many questions typed at the console may be open.
const MAX_PRINTED: usize = 16;

/// What came of asking a server for its players and rules.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Details {
    /// Nothing yet.
    Awaited,
    /// Its answer.
    Known(Status),
    /// Why there is none.
    Failed(BrowserError),
}

pub(super) struct Slot {
    /// The address as the ui wrote it, which is how it knows its own pings.
    written: String,
    server: Server,
}

impl Browser {
    /// Asks a server for its players and rules, unless it is being asked.
    pub fn ask_details(&mut self, target: &Target) {
        if self.details(target) != Some(&Details::Awaited) {
            self.forget_details(Some(target));
            if self.details.len() == MAX_DETAILS {
                let oldest = self.details[0].0.clone();
                self.forget_details(Some(&oldest));
            }
            self.details.push_back((target.clone(), Details::Awaited));
            self.probes.start(Probe::new(Asker::Details, target.clone(), Question::Status));
        }
    }

    /// What came of [`Self::ask_details`], for the last few servers that were asked.
    pub fn details(&self, target: &Target) -> Option<&Details> {
        self.details.iter().find(|(asked, _)| asked == target).map(|(_, details)| details)
    }

    /// Forgets the details of one server, or else of all.
    pub fn forget_details(&mut self, target: Option<&Target>) {
        let is_meant = |other: &Target| target.is_none_or(|target| target == other);
        self.details.retain(|(asked, _)| !is_meant(asked));
        self.probes.cancel(|probe| probe.asker == Asker::Details && is_meant(&probe.target));
    }

    /// A slot of the ping queue, if it is in use: the address as `ping` was given it, and what came of it.
    pub fn ping_slot(&self, slot: usize) -> Option<(&str, &Server)> {
        self.slots.get(slot)?.as_ref().map(|slot| (slot.written.as_str(), &slot.server))
    }

    /// Frees a slot of the ping queue, if there is such a slot.
    pub fn clear_ping_slot(&mut self, slot: usize) {
        if self.slots.get_mut(slot).and_then(Option::take).is_some() {
            self.probes.cancel(|probe| probe.asker == Asker::Slot(slot));
        }
    }

    /// Pings through a free slot, or else one that has its answer. With neither, the ping is dropped.
    pub(crate) fn queue_ping(&mut self, written: &str, target: Target, families: Families) {
        let is_done = |slot: &Option<Slot>| slot.as_ref().is_some_and(|it| it.server.reach != Reach::Asked);
        let free =
            self.slots.iter().position(Option::is_none).or_else(|| self.slots.iter().position(is_done));
        if let Some(slot) = free {
            let server = Server { reach: Reach::Asked, ..Server::new(target.clone(), String::new()) };
            self.slots[slot] = Some(Slot { written: written.trim_ascii().to_owned(), server });
            self.probes.start(Probe::new(Asker::Slot(slot), target, Question::Info).over(families));
        }
    }

    /// Asks a question whose answer is printed. Returns whether there was room for it.
    pub(crate) fn ask_aloud(&mut self, target: Target, question: Question, families: Families) -> bool {
        let has_room = self.probes.of(Asker::Console).count() < MAX_PRINTED;
        if has_room {
            self.probes.start(Probe::new(Asker::Console, target, question).over(families));
        }
        has_room
    }

    pub(super) fn note_in_slot(&mut self, slot: usize, heard: &Server) {
        self.slots[slot].iter_mut().for_each(|slot| slot.server.learn(heard));
    }

    pub(super) fn note_details(&mut self, target: &Target, outcome: Result<Status, BrowserError>) {
        if let Some((_, details)) = self.details.iter_mut().find(|(asked, _)| asked == target) {
            *details = outcome.map_or_else(Details::Failed, Details::Known);
        }
    }
}
