//! The ui's own traps for cvars and binds.

use harena_console::Cvar;
use harena_vm::host::Checked;

use super::Ui;
use crate::media::key;
use crate::trap::Trap;

impl Trap<'_, Ui> {
    pub(super) fn cvar_float(&mut self) -> Checked<f32> {
        Ok(self.named_cvar()?.map_or(0.0, Cvar::float))
    }

    /// A name and a float, which is written as the original writes it.
    pub(super) fn cvar_set_float(&mut self) -> Checked {
        let value = self.float(1);
        let is_whole = value == (value as i32) as f32;
        self.set_named_cvar(&if is_whole { (value as i32).to_string() } else { format!("{value:.6}") })
    }

    pub(super) fn cvar_reset(&mut self) -> Checked {
        if let Err(error) = self.common.cvars.reset(&self.string(0)?, self.services.rights()) {
            self.common.debug(format_args!("{}: {error}", self.services.rights()));
        }
        Ok(())
    }

    /// A name, a default and flags.
    pub(super) fn cvar_create(&mut self) -> Checked {
        self.register(&self.string(0)?, &self.string(1)?, self.word(2));
        Ok(())
    }

    /// A key, a buffer and its size.
    pub(super) fn key_name(&mut self) -> Checked {
        let name = key(self.word(0)).map(|key| self.host.key_name(key));
        self.answer_string(1, name.as_deref().unwrap_or("<KEY NOT FOUND>"))
    }

    /// A key, a buffer and its size.
    pub(super) fn binding(&mut self) -> Checked {
        let text = key(self.word(0)).map_or("", |key| self.host.binding(key));
        self.memory.write_string(self.word(1), self.word(2), text)
    }

    /// A key and its commands, which will run with the ui's rights.
    pub(super) fn bind(&mut self) -> Checked {
        let text = self.string(1)?;
        if let Some(key) = key(self.word(0)) {
            self.host.bind(self.common, key, &text, self.services.rights());
        }
        Ok(())
    }

    pub(super) fn set_overstrike(&mut self) {
        self.world.overstrike = self.flag(0);
    }

    pub(super) fn release_keys(&mut self) {
        self.host.release_keys(self.common);
    }
}
