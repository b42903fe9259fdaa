//! Undoing what a server, and a mod that it brought, did to the cvars.

use super::{CvarId, Cvars};
use crate::cvar::Owner;
use crate::{Cvar, CvarFlags, Rights};

/// Every cvar as it was at one moment.
pub struct Checkpoint(Vec<Cvar>);

impl Cvars {
    /// Notes every cvar, for [`Self::restore`].
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.iter().map(|(_, cvar)| cvar.clone()).collect())
    }

    /// Puts back the values, flags and writers of `checkpoint`, and removes the cvars made since.
    ///
    /// What the engine has declared since stays declared, and what it reports in a read-only cvar stays.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        for id in self.ids() {
            let default = self[id].default.clone();
            match self[id].owner {
                Owner::Vacant => {}
                Owner::Engine if self.is_report(id) => {}
                Owner::Engine => _ = self.store(id, default),
                Owner::Nobody | Owner::Module => self.vacate(id),
            }
        }
        for old in &checkpoint.0 {
            let found = self.find(&old.name, Rights::Operator);
            let id = found.unwrap_or_else(|| self.occupy(&old.name, old.value.clone(), old.flags));
            let now = &self[id];
            let mut cvar = if now.owner > old.owner { now } else { old }.clone();
            cvar.value = if self.is_report(id) { &now.value } else { &old.value }.clone();
            cvar.changes = now.changes;
            let flags = now.flags;
            self.touch(flags);
            self.slots[id.0] = cvar;
            self.count_change(id);
        }
    }

    /// Puts back the values of those cvars in `checkpoint` that are `wanted`, and leaves the others as they are.
    pub fn carry_over(&mut self, checkpoint: &Checkpoint, wanted: impl Fn(&Cvar) -> bool) {
        for old in checkpoint.0.iter().filter(|old| wanted(old)) {
            let found = self.find(&old.name, Rights::Operator);
            let id = found.unwrap_or_else(|| self.occupy(&old.name, old.value.clone(), old.flags));
            self.store(id, old.value.clone());
            self.slots[id.0].latched.clone_from(&old.latched);
        }
    }

    /// Takes back each value that a server has set, and removes the cvars that only it had a use for.
    pub fn forget_server(&mut self) {
        for id in self.ids() {
            let cvar = &mut self.slots[id.0];
            let displaced = cvar.displaced.take();
            if cvar.flags.contains(CvarFlags::SERVER_CREATED) && cvar.owner == Owner::Nobody {
                self.vacate(id);
                continue;
            }
            cvar.flags.remove(CvarFlags::SERVER_CREATED);
            if cvar.value.writer == Rights::Remote {
                // `store` would leave an equal text to its last writer.
                cvar.value = displaced.unwrap_or_else(|| cvar.default.clone());
                self.count_change(id);
            }
        }
    }

    fn is_report(&self, id: CvarId) -> bool {
        let cvar = &self[id];
        cvar.owner == Owner::Engine
            && cvar.flags.intersects(CvarFlags::ROM | CvarFlags::INIT)
            && cvar.value.writer == Rights::Operator
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CvarSpec, ModuleKind};

    const CGAME: Rights = Rights::Module(ModuleKind::Cgame);

    fn listing(cvars: &Cvars) -> Vec<String> {
        let line =
            |(_, it): (_, &Cvar)| format!("{} {:?} {:?} {:?}", it.name, it.value, it.latched, it.flags);
        cvars.iter().map(line).collect()
    }

    #[test]
    fn a_checkpoint_undoes_all_that_a_mod_did() {
        let mut cvars = Cvars::new();
        cvars.declare(&CvarSpec::new("name", "Player", CvarFlags::ARCHIVE, ""));
        cvars.declare(&CvarSpec::new("r_mode", "3", CvarFlags::LATCH, ""));
        cvars.declare(&CvarSpec::new("sv_paused", "0", CvarFlags::ROM, ""));
        for (name, value) in [("name", "Ana"), ("r_mode", "4"), ("mine", "quit")] {
            cvars.set(name, value, Rights::Operator).unwrap();
        }
        let (before, checkpoint) = (listing(&cvars), cvars.checkpoint());

        for name in ["name", "r_mode", "sv_paused", "mine", "new"] {
            cvars.force(name, "1", CGAME).unwrap();
            cvars.register(name, "2", CvarFlags::USERINFO | CvarFlags::ARCHIVE, "", CGAME).unwrap();
        }
        let userinfo = cvars.flags_version(CvarFlags::USERINFO);
        cvars.restore(&checkpoint);

        assert_eq!(listing(&cvars), before);
        assert!(cvars.flags_version(CvarFlags::USERINFO) > userinfo);
    }

    #[test]
    fn a_servers_values_and_cvars_go_with_it() {
        let mut cvars = Cvars::new();
        cvars.declare(&CvarSpec::new("timescale", "1", CvarFlags::SYSTEMINFO, ""));
        cvars.set("timescale", "2", Rights::Operator).unwrap();
        let before = listing(&cvars);
        for (name, value) in [("timescale", "3"), ("timescale", "4"), ("sv_new", "5"), ("pmove_msec", "6")] {
            cvars.force(name, value, Rights::Remote).unwrap();
        }
        let registered = cvars.register("pmove_msec", "8", CvarFlags::empty(), "", CGAME).unwrap();

        cvars.forget_server();

        assert_eq!((cvars[registered].text(), &listing(&cvars)[1..]), ("8", &before[..]));
        assert!(cvars.force("pmove_msec", "9", Rights::Remote).is_err());
    }
}
