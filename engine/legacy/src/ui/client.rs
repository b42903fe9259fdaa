//! The ui's traps for the client's connection and its console.

use bytemuck::{Pod, Zeroable};
use harena_protocol::MAX_CONFIGSTRINGS;
use harena_vm::host::{Checked, Phase};

use super::Ui;
use crate::memory::fill;
use crate::trap::Trap;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawClientState {
    phase: i32,
    attempts: i32,
    slot: i32,
    server: [u8; 1024],
    /// The news of the day, and why the server refuses us.
    messages: [[u8; 1024]; 2],
}

impl Trap<'_, Ui> {
    pub(super) fn client_state(&mut self) -> Checked {
        let phase = match self.host.phase() {
            Phase::Disconnected => 1,
            Phase::Connecting => 5,
            Phase::Loading => 7,
            Phase::Playing => 8,
        };
        let slot = self.host.slot().unwrap_or(0).into();
        let mut state = RawClientState { phase, slot, ..RawClientState::zeroed() };
        fill(&mut state.server, self.host.server_name());
        self.memory.write(self.word(0), &state)
    }

    /// An index, a buffer and its size. Answers whether the string is set.
    pub(super) fn configstring(&mut self) -> Checked<bool> {
        let Ok(index) = self.index(0, "configstring", MAX_CONFIGSTRINGS) else { return Ok(false) };
        let value = self.host.configstring(index);
        self.memory.write_string(self.word(1), self.word(2), value)?;
        Ok(!value.is_empty())
    }
}
