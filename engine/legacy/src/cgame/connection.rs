//! The cgame's traps for what the server has said, and what the player has sent.

use bytemuck::{Pod, Zeroable};
use harena_console::Args;
use harena_formats::text;
use harena_protocol::{MAX_CONFIGSTRINGS, MAX_GAMESTATE_BYTES, MAX_SNAPSHOT_ENTITIES, UserCommand};
use harena_vm::host::{Checked, INPUT_HISTORY, ServerCommand, Violation};

use super::Cgame;
use crate::layout::{RawCommand, RawEntity, RawPlayer};
use crate::trap::Trap;

/// The entities follow this, and then a count that nobody reads and the number of a server command.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawSnapshotHead {
    flags: i32,
    ping: i32,
    server_time: i32,
    hidden_areas: [u8; 32],
    player: RawPlayer,
    entity_count: i32,
}

impl Trap<'_, Cgame> {
    /// Fills in an offset for each configstring, then their text, then its length. Offset 0 is empty.
    pub(super) fn gamestate(&mut self) -> Checked {
        let (mut offsets, mut strings) = ([0; MAX_CONFIGSTRINGS], vec![0]);
        for (index, offset) in offsets.iter_mut().enumerate() {
            let value = self.host.configstring(index);
            if !value.is_empty() {
                *offset = strings.len() as i32;
                strings.extend(value.chars().map(text::byte).chain([0]));
            }
        }
        let length = strings.len() as i32;
        strings.resize(MAX_GAMESTATE_BYTES, 0);
        let whole = [bytemuck::cast_slice(&offsets), &strings[..], &length.to_le_bytes()].concat();
        self.memory.write_list(self.word(0), &whole)
    }

    /// Where its number goes, and where its time goes.
    pub(super) fn latest_snapshot(&mut self) -> Checked {
        let progress = self.host.progress();
        self.memory.write(self.word(0), &progress.snapshot)?;
        self.memory.write(self.word(1), &progress.snapshot_time)
    }

    /// A number, and where the snapshot goes. Answers whether there is one.
    pub(super) fn snapshot(&mut self) -> Checked<bool> {
        let Some((snapshot, ping)) = self.host.snapshot(self.word(0)) else { return Ok(false) };
        let head = RawSnapshotHead {
            flags: snapshot.flags.bits().into(),
            ping: *ping,
            server_time: snapshot.server_time,
            hidden_areas: snapshot.area_mask,
            player: snapshot.player.into(),
            entity_count: snapshot.entities.len().min(MAX_SNAPSHOT_ENTITIES) as i32,
        };
        let entity_bytes = MAX_SNAPSHOT_ENTITIES * size_of::<RawEntity>();
        let whole = self.memory.bytes_mut(self.word(1), (size_of_val(&head) + entity_bytes + 8) as i32)?;
        let (front, rest) = whole.split_at_mut(size_of_val(&head));
        let (entities, back) = rest.split_at_mut(entity_bytes);
        front.copy_from_slice(bytemuck::bytes_of(&head));
        for (place, &entity) in entities.chunks_mut(size_of::<RawEntity>()).zip(&snapshot.entities) {
            place.copy_from_slice(bytemuck::bytes_of(&RawEntity::from(entity)));
        }
        back.copy_from_slice(bytemuck::bytes_of(&[0, snapshot.command_sequence]));
        Ok(true)
    }

    /// Makes the command with some number the one that the argument traps read. Answers whether there is one.
    pub(super) fn server_command(&mut self) -> bool {
        self.shared.command = match self.host.server_command(self.common, self.word(0)) {
            Some(ServerCommand::Words(words)) => Args::from_words(words),
            Some(ServerCommand::Configstring(index)) => {
                Args::from_words(["cs", &index.to_string(), self.host.configstring(index.into())])
            }
            None => return false,
        };
        true
    }

    pub(super) fn latest_user_command(&mut self) -> i32 {
        self.host.progress().user_command
    }

    /// A number, and where the command goes. Answers whether it is recent enough.
    pub(super) fn user_command(&mut self) -> Checked<bool> {
        let number = self.word(0);
        let age = usize::try_from(i64::from(self.latest_user_command()) - i64::from(number))
            .map_err(|_| Violation(format!("user command {number} has not been made yet")))?;
        if age >= INPUT_HISTORY {
            return Ok(false);
        }
        // From its first frame on, prediction reads the whole history without looking at the answer.
        let command: UserCommand =
            self.host.user_commands().iter().nth_back(age).copied().unwrap_or_default();
        self.memory.write(self.word(1), &RawCommand::from(command))?;
        Ok(true)
    }

    /// A weapon, and a factor on mouse sensitivity.
    pub(super) fn set_input(&mut self) {
        self.host.set_input(self.word(0) as u8, self.float(1));
    }

    pub(super) fn send_command(&mut self) -> Checked {
        self.string(0).map(|text| self.host.send_command(self.common, &text))
    }
}
