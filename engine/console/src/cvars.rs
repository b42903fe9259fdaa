//! The table of cvars, and who may do what to it.

mod quotas;
mod registration;
#[cfg(test)]
mod tests;
mod visit;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use self::quotas::{MAX_CVARS, MAX_LONG_TEXT};
pub use self::visit::Checkpoint;
use crate::cvar::{MAX_NAME, MAX_VALUE, Owner, Value, check_text, is_valid_name};
use crate::{Cvar, CvarFlags, ModuleKind, Rights, policy};

/// A cvar of one [`Cvars`], valid for as long as that is. An unset cvar reads as empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CvarId(usize);

/// What a successful set did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOutcome {
    /// The cvar had that value already.
    Unchanged,
    /// The cvar has the new value, clamped if it has a range.
    Changed,
    /// The new value waits until the cvar's owner restarts.
    Latched,
}

/// Why a cvar was left as it was. A `String` is the cvar's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CvarError {
    /// The name could not be typed or sent.
    #[error("a cvar's name must be one word of at most {MAX_NAME} bytes, without \\, \" or ;")]
    BadName,
    /// There is no such cvar.
    #[error("{0}: there is no such cvar")]
    Unknown(String),
    /// The cvar is out of the caller's reach.
    #[error("{name} is protected from {rights}")]
    Protected {
        /// The cvar.
        name: String,
        /// Who tried.
        rights: Rights,
    },
    /// It has [`CvarFlags::ROM`].
    #[error("{0} is read only")]
    ReadOnly(String),
    /// It has [`CvarFlags::INIT`].
    #[error("{0} can be set only on the command line, with +set")]
    StartOnly(String),
    /// It has [`CvarFlags::CHEAT`].
    #[error("{0} is cheat protected")]
    Cheat(String),
    /// The value would break an info string.
    #[error("{0} is sent over the network, so it cannot hold \\, \", ; or a line break")]
    BreaksInfo(String),
    /// The cvar has a range.
    #[error("{name} must be a number from {min} to {max}")]
    NotANumber {
        /// The cvar.
        name: String,
        /// Its least value.
        min: f32,
        /// Its greatest value.
        max: f32,
    },
    /// The value is over the limit.
    #[error("{0}: a value can be at most {MAX_VALUE} bytes long")]
    TooLong(String),
    /// The caller has made all the cvars that it may.
    #[error("{0}: a module or a server may make {MAX_CVARS} cvars")]
    TooMany(String),
    /// The caller has written all the long values that it may.
    #[error("{0}: the long values that a module or a server sets may hold {size} MiB in all", size = MAX_LONG_TEXT >> 20)]
    TooMuchText(String),
    /// The engine or a module has registered it.
    #[error("{0} is in use; only a cvar made with set can be unset")]
    InUse(String),
}

/// Every cvar. Names ignore letter case.
#[derive(Clone, Default)]
pub struct Cvars {
    slots: Vec<Cvar>,
    by_key: BTreeMap<String, CvarId>,
    version: u64,
    /// For each flag's bit, the version at which a cvar with that flag last changed.
    flag_versions: [u64; 16],
    cheats_forbidden: bool,
    /// Whether the module that registers cvars is taking over a running match.
    taking_over: bool,
    /// The protected cvars, in lower case, that each module may read and change all the same.
    granted: BTreeMap<ModuleKind, BTreeSet<String>>,
}

impl Index<CvarId> for Cvars {
    type Output = Cvar;

    fn index(&self, id: CvarId) -> &Cvar {
        &self.slots[id.0]
    }
}

impl Cvars {
    /// An empty table, with cheats allowed.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cvar `name`, if it exists and `rights` may read it.
    pub fn find(&self, name: &str, rights: Rights) -> Option<CvarId> {
        let id = *self.by_key.get(&name.to_ascii_lowercase())?;
        let hidden = rights != Rights::Operator
            && self[id].flags.contains(CvarFlags::PRIVATE)
            && !self.is_granted(name, rights);
        (self[id].owner != Owner::Vacant && !hidden).then_some(id)
    }

    /// Like [`Self::find`], but gives the cvar itself.
    pub fn get(&self, name: &str, rights: Rights) -> Option<&Cvar> {
        Some(&self[self.find(name, rights)?])
    }

    /// Every cvar with its id, private ones included, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (CvarId, &Cvar)> {
        self.by_key.values().map(|&id| (id, &self[id])).filter(|(_, cvar)| cvar.owner != Owner::Vacant)
    }

    /// The cvars that have any of `flags`, sorted by name.
    pub fn with_flags(&self, flags: CvarFlags) -> impl Iterator<Item = &Cvar> {
        self.iter().map(|(_, cvar)| cvar).filter(move |cvar| cvar.flags.intersects(flags))
    }

    /// The names that start with `prefix`, sorted.
    pub fn complete(&self, prefix: &str) -> Vec<&str> {
        let starts = |name: &&str| name.get(..prefix.len()).is_some_and(|s| s.eq_ignore_ascii_case(prefix));
        self.iter().map(|(_, cvar)| cvar.name()).filter(starts).collect()
    }

    /// A counter that grows with every change to any cvar.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// What [`Self::version`] was just after the last change to a cvar with any of `flags`.
    pub fn flags_version(&self, flags: CvarFlags) -> u64 {
        bits(flags).map(|bit| self.flag_versions[bit]).max().unwrap_or(0)
    }

    /// Sets a cvar as the `set` command does, making it if need be.
    pub fn set(&mut self, name: &str, value: &str, rights: Rights) -> Result<SetOutcome, CvarError> {
        match self.changeable(name, rights)? {
            Some(id) => self.request(id, self.accept(id, value, rights)?),
            None => self.create(name, value, CvarFlags::USER_CREATED, rights).map(|_| SetOutcome::Changed),
        }
    }

    /// Sets a cvar as its owner does, at once, even if it is read only, latched or a cheat.
    /// What is protected from `rights` stays so.
    pub fn force(&mut self, name: &str, value: &str, rights: Rights) -> Result<SetOutcome, CvarError> {
        match self.changeable(name, rights)? {
            Some(id) => Ok(self.store(id, self.accept(id, value, rights)?)),
            None => self.create(name, value, CvarFlags::empty(), rights).map(|_| SetOutcome::Changed),
        }
    }

    /// Gives one of the engine's own cvars a value at once. One that the cvar cannot hold is passed over.
    pub fn assign(&mut self, id: CvarId, value: impl ToString) {
        if let Ok(value) = self.accept(id, &value.to_string(), Rights::Operator) {
            self.store(id, value);
        }
    }

    /// Sets a cvar to its default, as [`Self::set`] would. The default keeps its author's rights.
    pub fn reset(&mut self, name: &str, rights: Rights) -> Result<SetOutcome, CvarError> {
        let id = self.existing(name, rights)?;
        self.request(id, self[id].default.clone())
    }

    /// Removes a cvar that [`Self::set`] made and nobody has registered.
    pub fn unset(&mut self, name: &str, rights: Rights) -> Result<(), CvarError> {
        let id = self.existing(name, rights)?;
        if !self[id].flags.contains(CvarFlags::USER_CREATED) {
            return Err(CvarError::InUse(self[id].name.clone()));
        }
        self.vacate(id);
        Ok(())
    }

    /// Gives a cvar its latched value, if one waits. Says whether one did.
    pub fn apply_latched(&mut self, id: CvarId) -> bool {
        self.slots[id.0].latched.take().map(|value| self.store(id, value)).is_some()
    }

    /// Whether cvars with [`CvarFlags::CHEAT`] can be set.
    pub fn cheats_allowed(&self) -> bool {
        !self.cheats_forbidden
    }

    /// Allows cheat cvars to be set, or forbids that and returns them to their defaults.
    pub fn set_cheats_allowed(&mut self, allowed: bool) {
        self.cheats_forbidden = !allowed;
        for id in self.ids() {
            if self.is_forbidden_cheat(id) {
                self.store(id, self[id].default.clone());
            }
        }
    }

    /// Lets a module read and change the protected cvars `names`, which are in lower case, and no others.
    pub fn grant(&mut self, module: ModuleKind, names: BTreeSet<String>) {
        self.granted.insert(module, names);
    }

    fn is_granted(&self, name: &str, rights: Rights) -> bool {
        let Rights::Module(module) = rights else { return false };
        self.granted.get(&module).is_some_and(|names| names.contains(&name.to_ascii_lowercase()))
    }

    fn accept(&self, id: CvarId, text: &str, rights: Rights) -> Result<Value, CvarError> {
        let value = self[id].accept(text, rights)?;
        if text.len() > self[id].value.text.len() || self[id].value.writer != rights {
            self.check_room_for_text(&self[id].name, text, rights)?;
        }
        Ok(value)
    }

    fn ids(&self) -> impl Iterator<Item = CvarId> + use<> {
        (0..self.slots.len()).map(CvarId)
    }

    fn is_forbidden_cheat(&self, id: CvarId) -> bool {
        self.cheats_forbidden && self[id].flags.contains(CvarFlags::CHEAT)
    }

    /// The cvar `name` if it exists, provided that `rights` may change or make it.
    fn changeable(&self, name: &str, rights: Rights) -> Result<Option<CvarId>, CvarError> {
        if !is_valid_name(name) {
            return Err(CvarError::BadName);
        }
        let id = self.find(name, Rights::Operator);
        let flags = id.map_or_else(|| birth_flags(name, rights), |id| self[id].flags);
        if !policy::may_change(name, flags, rights) && !self.is_granted(name, rights) {
            return Err(CvarError::Protected { name: name.to_owned(), rights });
        }
        Ok(id)
    }

    fn existing(&self, name: &str, rights: Rights) -> Result<CvarId, CvarError> {
        self.changeable(name, rights)?.ok_or_else(|| CvarError::Unknown(name.to_owned()))
    }

    fn create(
        &mut self,
        name: &str,
        text: &str,
        flags: CvarFlags,
        rights: Rights,
    ) -> Result<CvarId, CvarError> {
        check_text(name, text, flags)?;
        self.make_room(name, text, rights)?;
        Ok(self.occupy(name, Value::new(text, rights), flags | birth_flags(name, rights)))
    }

    fn occupy(&mut self, name: &str, value: Value, flags: CvarFlags) -> CvarId {
        let (owner, maker) = (Owner::Nobody, value.writer);
        let cvar = Cvar { owner, maker, default: value.clone(), value, ..Cvar::vacant(name, flags) };
        let id = *self.by_key.entry(name.to_ascii_lowercase()).or_insert(CvarId(self.slots.len()));
        match self.slots.get_mut(id.0) {
            Some(slot) => *slot = cvar,
            None => self.slots.push(cvar),
        }
        self.count_change(id);
        id
    }

    fn vacate(&mut self, id: CvarId) {
        let version = self.touch(self[id].flags);
        self.slots[id.0] = Cvar { version, ..Cvar::vacant(&self[id].name, CvarFlags::empty()) };
    }

    /// Stores `value` if the cvar's flags let a console user do so.
    fn request(&mut self, id: CvarId, value: Value) -> Result<SetOutcome, CvarError> {
        let Cvar { name, flags, .. } = &self[id];
        if value.text == self[id].value.text {
            Ok(self.store(id, value))
        } else if flags.contains(CvarFlags::ROM) {
            Err(CvarError::ReadOnly(name.clone()))
        } else if flags.contains(CvarFlags::INIT) {
            Err(CvarError::StartOnly(name.clone()))
        } else if self.is_forbidden_cheat(id) {
            Err(CvarError::Cheat(name.clone()))
        } else if flags.contains(CvarFlags::LATCH) {
            self.count_change(id);
            self.slots[id.0].latched = Some(value);
            Ok(SetOutcome::Latched)
        } else {
            Ok(self.store(id, value))
        }
    }

    fn store(&mut self, id: CvarId, value: Value) -> SetOutcome {
        let cvar = &mut self.slots[id.0];
        let flags = cvar.flags;
        let was_latched = cvar.latched.take().is_some();
        if value.text == cvar.value.text {
            // Repeating a value does not take it from its writer, except that the operator adopts it.
            let adopted = value.writer == Rights::Operator && cvar.value.writer != Rights::Operator;
            if adopted {
                cvar.value = value;
            }
            if adopted || was_latched {
                self.touch(flags);
            }
            return SetOutcome::Unchanged;
        }
        let old = std::mem::replace(&mut cvar.value, value);
        if cvar.value.writer == Rights::Remote && old.writer != Rights::Remote {
            cvar.displaced = Some(old);
        }
        self.count_change(id);
        SetOutcome::Changed
    }

    fn count_change(&mut self, id: CvarId) {
        let version = self.touch(self[id].flags);
        let cvar = &mut self.slots[id.0];
        (cvar.version, cvar.changes) = (version, cvar.changes.wrapping_add(1));
    }

    /// Counts a change to a cvar with `flags`, and gives the new version.
    fn touch(&mut self, flags: CvarFlags) -> u64 {
        self.version += 1;
        for bit in bits(flags) {
            self.flag_versions[bit] = self.version;
        }
        self.version
    }
}

/// The flags that a cvar starts with when `rights` makes it.
fn birth_flags(name: &str, rights: Rights) -> CvarFlags {
    let implied = policy::implied_flags(&name.to_ascii_lowercase());
    if rights == Rights::Remote { implied | CvarFlags::SERVER_CREATED | CvarFlags::ROM } else { implied }
}

fn bits(flags: CvarFlags) -> impl Iterator<Item = usize> {
    (0..16).filter(move |bit| flags.bits() & (1 << bit) != 0)
}
