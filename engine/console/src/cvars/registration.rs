//! Claiming a cvar, which a config file may have set long before its owner starts.

use super::{CvarError, CvarId, Cvars, birth_flags};
use crate::cvar::{Owner, Value, check_text};
use crate::{CvarFlags, CvarSpec, Rights, policy};

/// What a module or a `set` command may add to any cvar that it can change.
const SHARING: CvarFlags = CvarFlags::ARCHIVE.union(CvarFlags::INFO);

/// What only the engine may give.
const ENGINE_ONLY: CvarFlags = CvarFlags::USER_CREATED
    .union(CvarFlags::SERVER_CREATED)
    .union(CvarFlags::VM_CREATED)
    .union(CvarFlags::PROTECTED)
    .union(CvarFlags::PRIVATE);

impl Cvars {
    /// Registers an engine cvar. A value that is already set is kept if it suits the cvar.
    ///
    /// Declaring a cvar again adds to its flags, keeps its first default, and applies its latched value.
    pub fn declare(&mut self, spec: &CvarSpec) -> CvarId {
        let default = Value::new(spec.default, Rights::Operator);
        let id = self.find(spec.name, Rights::Operator).unwrap_or_else(|| {
            self.occupy(spec.name, default.clone(), birth_flags(spec.name, Rights::Operator))
        });

        let cvar = &mut self.slots[id.0];
        if cvar.owner != Owner::Engine {
            spec.name.clone_into(&mut cvar.name);
            spec.help.clone_into(&mut cvar.help);
            // Flags that a module chose must not bind the engine, nor publish its secrets.
            let is_secret = spec.flags.contains(CvarFlags::PRIVATE);
            let kept = if is_secret { CvarFlags::ARCHIVE } else { SHARING };
            cvar.flags &= kept | CvarFlags::USER_CREATED | birth_flags(spec.name, Rights::Operator);
        }
        cvar.range = spec.range.or(cvar.range);
        self.claim(id, Owner::Engine, default, spec.flags);
        id
    }

    /// Registers a module's cvar, or gives the module one that exists, with its latched value applied.
    ///
    /// Flags that `rights` may not give are ignored, and a protected cvar is left exactly as it is.
    pub fn register(
        &mut self,
        name: &str,
        default: &str,
        flags: CvarFlags,
        help: &str,
        rights: Rights,
    ) -> Result<CvarId, CvarError> {
        let found = match self.changeable(name, rights) {
            Ok(found) => found,
            Err(refusal) => return self.find(name, rights).ok_or(refusal),
        };
        let flags = flags.intersection(CvarFlags::all()).difference(ENGINE_ONLY);
        check_text(name, default, flags)?;
        if found.is_some_and(|id| self[id].owner < Owner::Module) {
            self.check_room_for_text(name, default, rights)?;
        }
        let id = found.map_or_else(|| self.create(name, default, CvarFlags::empty(), rights), Ok)?;

        let cvar = &mut self.slots[id.0];
        if cvar.owner >= Owner::Module {
            check_text(name, &cvar.default.text, flags)?;
        } else {
            check_text(name, default, cvar.flags)?;
            name.clone_into(&mut cvar.name);
            cvar.flags.remove(CvarFlags::ROM);
        }
        if cvar.help.is_empty() {
            cvar.help = help.chars().take(256).collect();
        }
        let flags = if cvar.owner == Owner::Engine { flags & SHARING } else { flags | CvarFlags::VM_CREATED };
        let (default, mut waiting) = (Value::new(default, rights), None);
        if self.taking_over {
            self.change_default(id, &default)?;
            waiting = self.slots[id.0].latched.take();
        }
        self.claim(id, Owner::Module, default, flags);
        self.slots[id.0].latched = waiting;
        Ok(id)
    }

    /// Says whether the module that registers cvars is taking over a running match. If so, latched values go on
    /// waiting for the next, and a cvar that nobody has set follows the new code's default.
    pub fn set_taking_over(&mut self, taking_over: bool) {
        self.taking_over = taking_over;
    }

    fn change_default(&mut self, id: CvarId, default: &Value) -> Result<(), CvarError> {
        let cvar = &self[id];
        if cvar.owner == Owner::Module && cvar.default.writer == default.writer && cvar.default != *default {
            check_text(&cvar.name, &default.text, cvar.flags)?;
            self.check_room_for_text(&cvar.name, &default.text, default.writer)?;
            if cvar.value == cvar.default && !cvar.flags.contains(CvarFlags::LATCH) {
                self.store(id, default.clone());
            }
            self.slots[id.0].default = default.clone();
        }
        Ok(())
    }

    /// Marks a cvar as saved or as part of an info string. Other `flags` are ignored.
    pub fn add_flags(&mut self, name: &str, flags: CvarFlags, rights: Rights) -> Result<(), CvarError> {
        if self.get(name, rights).is_some_and(|cvar| cvar.flags.contains(flags & SHARING)) {
            return Ok(());
        }
        let id = self.existing(name, rights)?;
        let cvar = &mut self.slots[id.0];
        let added = (flags & SHARING) - cvar.flags;
        for value in [Some(&cvar.value), Some(&cvar.default), cvar.latched.as_ref()].into_iter().flatten() {
            check_text(name, &value.text, added)?;
        }
        cvar.flags |= added;
        self.touch(added);
        Ok(())
    }

    /// Undoes what modules have set and registered, so that one mod's cvars do not pass to the next.
    /// What the operator has set stays.
    pub fn forget_modules(&mut self) {
        self.granted.clear();
        for id in self.ids() {
            let cvar = &mut self.slots[id.0];
            let is_kept = cvar.owner == Owner::Engine && cvar.flags.contains(CvarFlags::NORESTART);
            if is_kept || cvar.name.eq_ignore_ascii_case(policy::GAME_CVAR) {
                continue;
            }
            match (cvar.owner, cvar.value.writer) {
                (Owner::Engine, Rights::Module(_)) => {
                    let default = cvar.default.clone();
                    self.store(id, default);
                }
                (_, Rights::Module(_)) => self.vacate(id),
                (Owner::Module, writer) => {
                    let (name, value) = (cvar.name.clone(), cvar.value.clone());
                    self.vacate(id);
                    self.occupy(&name, value, CvarFlags::USER_CREATED | birth_flags(&name, writer));
                }
                _ => {}
            }
        }
    }

    /// Adds `flags`, hands the cvar to `owner` if that outranks its present one, and then gives up
    /// any value that the cvar could no longer be set to.
    fn claim(&mut self, id: CvarId, owner: Owner, default: Value, flags: CvarFlags) {
        self.apply_latched(id);
        let cvar = &mut self.slots[id.0];
        let was_typed = cvar.flags.contains(CvarFlags::USER_CREATED);
        let added = flags - cvar.flags;
        cvar.flags = (cvar.flags | flags) - CvarFlags::USER_CREATED;
        if owner > cvar.owner {
            (cvar.owner, cvar.default) = (owner, default);
        }
        if !added.is_empty() {
            self.touch(added);
        }

        let cvar = &self[id];
        // A module keeps its own records in saved read-only cvars, which come back through `seta`.
        let is_read_only = flags.contains(CvarFlags::ROM) && !flags.contains(CvarFlags::ARCHIVE);
        let is_protected = added.intersects(CvarFlags::PROTECTED | CvarFlags::PRIVATE);
        let must_reset = (was_typed && is_read_only)
            || (is_protected && cvar.value.writer != Rights::Operator)
            || (added.contains(CvarFlags::CHEAT) && self.cheats_forbidden);
        let kept = cvar.accept(&cvar.value.text, cvar.value.writer).ok().filter(|_| !must_reset);
        self.store(id, kept.unwrap_or_else(|| cvar.default.clone()));
    }
}
