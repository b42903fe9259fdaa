//! The ui's traps for the client's connection, and for what it keeps from a menu.

use bytemuck::{Pod, Zeroable};
use harena_console::{ModuleKind, Rights};
use harena_protocol::MAX_CONFIGSTRINGS;
use harena_vm::host::{Awaited, Checked, Joining, Phase};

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
    news_of_the_day: [u8; 1024],
    message: [u8; 1024],
}

impl RawClientState {
    fn new(phase: Phase, joining: &Joining, slot: u8, server: &str) -> Self {
        let phase = match (phase, joining.awaited) {
            (Phase::Disconnected, _) => 1,
            (Phase::Connecting, Awaited::Address | Awaited::Challenge) => 3,
            (Phase::Connecting, Awaited::Admission) => 4,
            (Phase::Connecting, Awaited::Gamestate) => 5,
            (Phase::Loading, _) => 7,
            (Phase::Playing, _) => 8,
        };
        let mut state =
            Self { phase, attempts: joining.attempts.cast_signed(), slot: slot.into(), ..Self::zeroed() };
        fill(&mut state.server, server);
        fill(&mut state.message, &joining.message);
        state
    }
}

impl Trap<'_, Ui> {
    pub(super) fn client_state(&mut self) -> Checked {
        let (joining, slot) = (self.host.joining().unwrap_or_default(), self.host.slot().unwrap_or(0));
        let state = RawClientState::new(self.host.phase(), &joining, slot, self.host.server_name());
        self.memory.write(self.word(0), &state)
    }

    /// Sets the cvars from which a menu draws a download's progress.
    pub(super) fn publish_download(&mut self) {
        let download = self.host.joining().and_then(|joining| joining.download).unwrap_or_default();
        let bytes = |count: u64| count.min(i32::MAX as u64).to_string();
        let started = self.host.time().wrapping_sub(download.elapsed.as_millis() as i32);
        let values = [
            // A menu divides by the size, unless that is 0.
            ("cl_downloadSize", bytes(download.size.map_or(0, |size| size.max(download.received)))),
            ("cl_downloadCount", bytes(download.received)),
            ("cl_downloadTime", started.to_string()),
            ("cl_downloadName", download.name),
        ];
        for (name, value) in values {
            // The name is the server's, and must gain no rights if a script runs it.
            self.common.cvars.force(name, &value, Rights::Module(ModuleKind::Cgame)).ok();
        }
    }

    /// A buffer and its size.
    pub(super) fn empty_text(&mut self) -> Checked {
        self.answer_string(0, "")
    }

    /// An index, a buffer and its size. Answers whether the string is set.
    pub(super) fn configstring(&mut self) -> Checked<bool> {
        let Ok(index) = self.index(0, "configstring", MAX_CONFIGSTRINGS) else { return Ok(false) };
        let value = self.host.configstring(index);
        self.memory.write_string(self.word(1), self.word(2), value)?;
        Ok(!value.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_menu_finds_the_step_the_tries_and_the_servers_words_where_its_struct_has_them() {
        let joining =
            Joining { awaited: Awaited::Admission, attempts: 2, message: "Full".to_owned(), download: None };
        let state = RawClientState::new(Phase::Connecting, &joining, 7, "pit");
        let bytes = bytemuck::bytes_of(&state);
        assert_eq!(bytes[..16], *b"\x04\0\0\0\x02\0\0\0\x07\0\0\0pit\0");
        assert_eq!(bytes[2059..2065], *b"\0Full\0");
    }
}
