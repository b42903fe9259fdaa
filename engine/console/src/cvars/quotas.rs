//! How much of the table a module or a server may take. Each has its own share, and the operator has no limit.

use super::{CvarError, Cvars};
use crate::Rights;
use crate::cvar::Owner;

/// How many cvars each may make. OSP makes over a thousand.
pub(super) const MAX_CVARS: usize = 4096;
/// The bytes that the long values of each may hold in all.
pub(super) const MAX_LONG_TEXT: usize = 1 << 20;
/// Values up to this length are bounded by their number.
const SHORT: usize = 256;
/// With this many slots, one that has been vacated goes to a new name. Ids of it are long unused by then.
const CROWDED: usize = 4 * MAX_CVARS;

impl Cvars {
    /// How many of the cvars `rights` has made, and the most that it may.
    pub fn made_by(&self, rights: Rights) -> (usize, usize) {
        (self.slots.iter().filter(|cvar| cvar.maker == rights).count(), MAX_CVARS)
    }

    /// Removes the cvars that a module has made and the operator has not set, if they take more than half
    /// of its share, so that the one which follows it after a fault has room.
    pub fn evict_hoard(&mut self, rights: Rights) {
        if self.made_by(rights).0 > MAX_CVARS / 2 {
            for id in self.ids() {
                let cvar = &self[id];
                if cvar.maker == rights && cvar.writer() == rights && cvar.owner != Owner::Engine {
                    self.vacate(id);
                }
            }
        }
    }

    /// Checks that `rights` may make the cvar `name`.
    pub(super) fn make_room(&mut self, name: &str, text: &str, rights: Rights) -> Result<(), CvarError> {
        if rights == Rights::Operator {
            return Ok(());
        }
        if self.slots.len() >= MAX_CVARS && self.made_by(rights).0 >= MAX_CVARS {
            return Err(CvarError::TooMany(name.to_owned()));
        }
        self.check_room_for_text(name, text, rights)?;
        let key = name.to_ascii_lowercase();
        if self.slots.len() >= CROWDED
            && !self.by_key.contains_key(&key)
            && let Some(id) = self.ids().find(|&id| self[id].owner == Owner::Vacant)
        {
            self.by_key.remove(&self.slots[id.0].name.to_ascii_lowercase());
            self.by_key.insert(key, id);
        }
        Ok(())
    }

    pub(super) fn check_room_for_text(
        &self,
        name: &str,
        text: &str,
        rights: Rights,
    ) -> Result<(), CvarError> {
        if rights == Rights::Operator || text.len() <= SHORT {
            return Ok(());
        }
        let values = self.slots.iter().flat_map(|cvar| {
            [Some(&cvar.value), Some(&cvar.default), cvar.latched.as_ref(), cvar.displaced.as_ref()]
        });
        let lengths = values.flatten().filter(|value| value.writer == rights).map(|value| value.text.len());
        if lengths.filter(|&length| length > SHORT).sum::<usize>() + text.len() > MAX_LONG_TEXT {
            return Err(CvarError::TooMuchText(name.to_owned()));
        }
        Ok(())
    }
}
