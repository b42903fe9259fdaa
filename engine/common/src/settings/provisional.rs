//! Settings that are in effect but not confirmed. Until they are, the values from before them are saved.

use harena_console::Cvar;

use crate::Common;

impl Common {
    /// Makes every change from now on to a cvar that starts with `prefix` provisional, unless some are already.
    pub fn begin_provisional(&mut self, prefix: &str) {
        if self.saves.confirmed.is_empty() {
            let cvars = self.cvars.with_flags(harena_console::CvarFlags::ARCHIVE);
            self.saves.confirmed = cvars.filter(|cvar| cvar.name().starts_with(prefix)).cloned().collect();
        }
    }

    /// Confirms those changes, so that they are saved.
    pub fn keep_provisional(&mut self) {
        self.saves.confirmed.clear();
        self.saved_version = self.saved_version.and(Some(0));
    }

    /// Takes them back.
    pub fn undo_provisional(&mut self) {
        for old in std::mem::take(&mut self.saves.confirmed) {
            self.cvars.force(old.name(), old.text(), old.writer()).ok();
        }
    }

    /// `cvar` as it was last confirmed.
    pub(super) fn confirmed<'a>(&'a self, cvar: &'a Cvar) -> &'a Cvar {
        self.saves.confirmed.iter().find(|old| old.name() == cvar.name()).unwrap_or(cvar)
    }
}
