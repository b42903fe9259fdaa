//! The game's traps for clients, and for what they are sent.

use harena_protocol::{MAX_CLIENTS, MAX_CONFIGSTRINGS, UserCommand};
use harena_vm::host::Checked;

use super::Game;
use crate::layout::RawCommand;
use crate::trap::Trap;

impl Trap<'_, Game> {
    /// Keeps a client's input for the game to fetch, and returns whether the client is still there.
    pub(super) fn offer_input(&mut self, client: u8, command: UserCommand) -> Checked<bool> {
        self.world.commands[usize::from(client)] = command;
        Ok(self.host.is_present(client))
    }

    /// The game finds each client's ping in its player state.
    pub(super) fn share_pings(&mut self) -> Checked {
        for client in (0..MAX_CLIENTS as u8).filter(|&client| self.host.is_present(client)) {
            self.world.arrays.set_ping(&mut self.memory, client, self.host.ping(client)?)?;
        }
        Ok(())
    }

    pub(super) fn user_command(&mut self) -> Checked {
        let command = self.world.commands[usize::from(self.client()?)];
        self.memory.write(self.word(1), &RawCommand::from(command))
    }

    pub(super) fn drop_client(&mut self) -> Checked {
        let Some(client) = self.present_client() else { return Ok(()) };
        self.shared.unsettled = true;
        self.host.drop_client(client, &self.string(1)?)
    }

    /// A client, or -1 for all, and the command.
    pub(super) fn send_server_command(&mut self) -> Checked {
        let (client, text) = (self.present_client(), self.string(1)?);
        if client.is_none() && self.word(0) != -1 {
            return Ok(());
        }
        // A client with no room for it is dropped before the trap returns.
        self.shared.unsettled = true;
        self.host.send_command(self.common, client, &text)
    }

    pub(super) fn configstring(&mut self) -> Checked {
        let (index, [_, buffer, size]) = (self.index(0, "configstring", MAX_CONFIGSTRINGS)?, self.words());
        self.memory.write_string(buffer, size, self.host.configstring(self.common, index))
    }

    pub(super) fn set_configstring(&mut self) -> Checked {
        let (index, value) = (self.index(0, "configstring", MAX_CONFIGSTRINGS)?, self.string(1)?);
        self.host.set_configstring(index, &value).unwrap_or_else(|reason| self.common.warn(reason));
        Ok(())
    }

    pub(super) fn userinfo(&mut self) -> Checked {
        let userinfo = self.host.userinfo(self.client()?)?;
        self.answer_string(1, &userinfo)
    }

    pub(super) fn set_userinfo(&mut self) -> Checked {
        let (client, userinfo) = (self.client()?, self.string(1)?);
        self.host.set_userinfo(client, &userinfo)?.unwrap_or_else(|reason| self.common.debug(reason));
        Ok(())
    }

    pub(super) fn allocate_bot(&mut self) -> i32 {
        let Some(client) = self.host.add_bot() else { return -1 };
        if let Some(entity) = self.world.arrays.entity(&self.memory.unnoted(), client.into()) {
            entity.renumber(&mut self.memory, client.into());
        }
        client.into()
    }

    /// Gives back a slot whose bot never came in, so the game is not told.
    pub(super) fn free_bot(&mut self) -> Checked {
        let client = self.client()?;
        self.unmark_bot(client);
        self.host.free_bot(client)
    }

    /// Old games leave this to the engine, and would take the slot's next player for a bot.
    pub(super) fn unmark_bot(&mut self, client: u8) {
        if let Some(entity) = self.world.arrays.entity(&self.memory.unnoted(), client.into()) {
            entity.unmark_bot(&mut self.memory);
        }
    }

    fn client(&self) -> Checked<u8> {
        self.index(0, "client", MAX_CLIENTS).map(|client| client as u8)
    }

    /// Old games address empty slots and other entities freely, and nothing comes of it.
    fn present_client(&self) -> Option<u8> {
        u8::try_from(self.word(0)).ok().filter(|&client| self.host.is_present(client))
    }
}
