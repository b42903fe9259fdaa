//! Letting a new game work on the level in such a way that it can be undone.

use std::ops::Range;

use harena_collision::World;
use harena_formats::info::Info;
use harena_protocol::{Configstrings, MAX_CONFIGSTRINGS};
use harena_vm::host::{Checked, Violation};

use super::Level;

/// As many as may wait for one client.
const MAX_HELD: usize = 1024;

/// The level as it was before a trial. Clients are sent nothing meanwhile.
pub(crate) struct Trial {
    world: World,
    configstrings: Configstrings,
    info_version: Option<u64>,
    /// Each occupied slot's userinfo, and why it was leaving.
    slots: Vec<Option<(Info, Option<String>)>>,
    /// The game's commands, each with the slots that it is for.
    held: Vec<(Range<usize>, String)>,
}

impl Trial {
    pub fn hold(&mut self, recipients: Range<usize>, command: &str) -> Checked {
        if self.held.len() == MAX_HELD {
            return Err(Violation(format!("it sent more than {MAX_HELD} commands while it was restored")));
        }
        self.held.push((recipients, command.to_owned()));
        Ok(())
    }
}

impl Level {
    /// Unlinks everything, and notes all that a game can change.
    pub fn begin_trial(&mut self) {
        let empty = World::with_open_portals(self.map.collision.clone(), &self.world.open_portals());
        let slots =
            self.slots.iter().map(|slot| slot.as_ref().map(|it| (it.userinfo.clone(), it.leaving.clone())));
        self.trial = Some(Trial {
            slots: slots.collect(),
            world: std::mem::replace(&mut self.world, empty),
            configstrings: self.configstrings.clone(),
            info_version: self.info_version,
            held: Vec::new(),
        });
    }

    /// Tells the clients what the game has done.
    pub fn keep_trial(&mut self) {
        let Some(Trial { configstrings: old, held, .. }) = self.trial.take() else { return };
        let new = &self.configstrings;
        let mut changed: Vec<_> =
            (0..MAX_CONFIGSTRINGS).filter(|&index| old.get(index) != new.get(index)).collect();
        // A client has no more room than the server, so those that shrink go first.
        changed.sort_by_key(|&index| new.get(index).len() > old.get(index).len());
        for index in changed {
            self.slots.iter_mut().flatten().for_each(|slot| slot.send_configstring(index, new.get(index)));
        }
        for (recipients, command) in held {
            self.slots[recipients].iter_mut().flatten().for_each(|slot| slot.send_command(&command));
        }
    }

    /// Takes back what the game has done.
    pub fn undo_trial(&mut self) {
        let Some(Trial { world, configstrings, info_version, slots, .. }) = self.trial.take() else { return };
        (self.world, self.configstrings, self.info_version) = (world, configstrings, info_version);
        for (slot, before) in self.slots.iter_mut().zip(slots) {
            match (slot, before) {
                (Some(slot), Some(before)) => (slot.userinfo, slot.leaving) = before,
                (added_bot, _) => *added_bot = None,
            }
        }
    }
}
