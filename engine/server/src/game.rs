//! The game module, through whichever front end it needs.

use harena_common::Common;
use harena_console::ModuleKind;
use harena_legacy::LegacyGame;
use harena_protocol::{EntityState, PlayerState};
use harena_vfs::Vfs;
use harena_vm::host::Audience;
use harena_vm::{Fault, GameCall, GameModule, Lendable, LoadError, Reply, Runtime, Source};

use crate::level::Level;
use crate::running::Shared;

pub(crate) struct Game {
    source: Source,
    module: Module,
}

enum Module {
    Component(GameModule),
    Legacy(LegacyGame),
}

impl Game {
    pub fn load(runtime: &Runtime, vfs: &Vfs) -> Result<Self, LoadError> {
        let source = runtime.stock().choose(ModuleKind::Game, vfs)?;
        let module = match source.is_legacy() {
            false => Module::Component(GameModule::load(runtime, &source)?),
            true => Module::Legacy(LegacyGame::load(runtime, &source)?),
        };
        Ok(Self { source, module })
    }

    pub fn announce(&self, common: &mut Common) {
        self.source.announce(common);
    }

    pub fn call(
        &mut self,
        common: &mut Shared,
        level: &mut Lendable<Level>,
        call: GameCall<'_>,
    ) -> Result<Reply, Fault> {
        match &mut self.module {
            Module::Component(game) => game.call(common, level, call),
            Module::Legacy(game) => game.call(common, level, call),
        }
    }

    /// The state of each linked entity, by rising number, and who is sent it.
    pub fn entities(&self) -> Vec<(EntityState, Audience)> {
        match &self.module {
            Module::Component(game) => game.entities().collect(),
            Module::Legacy(game) => game.entities().collect(),
        }
    }

    pub fn player(&self, client: u8) -> PlayerState {
        match &self.module {
            Module::Component(game) => game.player(client),
            Module::Legacy(game) => game.player(client),
        }
    }
}
