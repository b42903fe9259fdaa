//! The cgame's traps for console commands and binds.

use harena_console::ModuleKind;
use harena_vm::host::Checked;

use super::Cgame;
use crate::trap::Trap;

impl Trap<'_, Cgame> {
    /// All the words after the command's name.
    pub(super) fn arguments(&mut self) -> Checked {
        self.answer_string(0, &self.shared.command.rest(1))
    }

    /// The text always waits for its turn, so it cannot unload the cgame under its own feet.
    pub(super) fn queue_text(&mut self) -> Checked {
        self.string(0).map(|text| self.queue_last(&text))
    }

    /// This is only for completion, as cgame is offered every command that the engine does not know.
    pub(super) fn add_command(&mut self) -> Checked {
        if let Err(error) = self.common.commands.register(&self.string(0)?, "", ModuleKind::Cgame) {
            self.common.debug(format_args!("{}: {error}", self.services.rights()));
        }
        Ok(())
    }

    pub(super) fn remove_command(&mut self) -> Checked {
        self.string(0).map(|name| self.common.commands.remove(&name, ModuleKind::Cgame))
    }

    /// The first key that runs some text, or -1.
    pub(super) fn key_bound_to(&mut self) -> Checked<i32> {
        let text = self.string(0)?;
        let key = (0..harena_vm::host::KEY_COUNT)
            .find(|&key| !text.is_empty() && self.host.binding(key).eq_ignore_ascii_case(&text));
        Ok(key.map_or(-1, i32::from))
    }
}
