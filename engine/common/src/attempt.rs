//! Undoing what a module did to the shared state, when it turns out that it cannot take over.

use harena_console::{CommandBuffer, Commands, Cvars, ModuleKind};

use crate::Common;
use crate::standing::Standing;

/// The cvars, commands and queued text from before a module tried to start.
#[must_use = "an attempt is kept or undone"]
pub struct Attempt {
    kind: ModuleKind,
    cvars: Cvars,
    commands: Commands,
    buffer: CommandBuffer,
    standing: Standing,
}

impl Common {
    /// Begins an attempt by a new module to take the place of the one of its kind. Nothing else may run until it
    /// is kept or undone.
    ///
    /// Meanwhile latched values go on waiting, and a cvar that nobody has set follows a changed default.
    pub fn begin_attempt(&mut self, kind: ModuleKind) -> Attempt {
        let attempt = Attempt {
            kind,
            cvars: self.cvars.clone(),
            commands: self.commands.clone(),
            buffer: self.buffer.clone(),
            standing: self.standings[kind].clone(),
        };
        self.commands.remove_all(kind);
        self.cvars.set_taking_over(true);
        attempt
    }

    /// Lets all stand that the module has done.
    pub fn keep_attempt(&mut self, _: Attempt) {
        self.cvars.set_taking_over(false);
    }

    /// Takes back all that the module has done, but for what it has printed.
    pub fn undo_attempt(&mut self, Attempt { kind, cvars, commands, buffer, standing }: Attempt) {
        (self.cvars, self.commands, self.buffer) = (cvars, commands, buffer);
        let log = std::mem::take(&mut self.standings[kind].log);
        self.standings[kind] = Standing { log, ..standing };
    }
}
