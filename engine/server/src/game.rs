//! The game module, through whichever front end it needs.

use harena_common::Common;
use harena_console::ModuleKind;
use harena_legacy::LegacyGame;
use harena_protocol::{EntityState, PlayerState};
use harena_vm::host::Audience;
use harena_vm::{Fault, GameCall, GameModule, Lendable, LoadError, Reply, Runtime, Source};

use crate::level::Level;
use crate::running::Shared;

/// A running game, or the lack of one, which answers every call with nothing.
#[derive(Default)]
pub(crate) struct Game {
    source: Option<Source>,
    module: Module,
}

#[derive(Default)]
enum Module {
    Component(GameModule),
    Legacy(LegacyGame),
    #[default]
    Gone,
}

impl Game {
    /// The search path's game, or the stock one if that `stands_in`.
    pub fn load(runtime: &Runtime, common: &mut Common, stands_in: bool) -> Result<Self, LoadError> {
        let source = match stands_in {
            true => runtime.stock().source(ModuleKind::Game),
            false => runtime.choose(ModuleKind::Game, common)?,
        };
        let module = match source.is_legacy() {
            false => Module::Component(GameModule::load(runtime, &source)?),
            true => Module::Legacy(LegacyGame::load(runtime, &source)?),
        };
        Ok(Self { source: Some(source), module })
    }

    /// Whether it has ended or faulted.
    pub fn is_gone(&self) -> bool {
        matches!(self.module, Module::Gone)
    }

    pub fn is_stock(&self) -> bool {
        self.source.as_ref().is_some_and(Source::is_stock)
    }

    pub fn announce(&self, common: &mut Common) {
        self.source.iter().for_each(|source| source.announce(common));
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
            Module::Gone => Ok(Reply::Nothing),
        }
    }

    /// The state of each linked entity, by rising number, and who is sent it.
    pub fn entities(&self) -> Vec<(EntityState, Audience)> {
        match &self.module {
            Module::Component(game) => game.entities().collect(),
            Module::Legacy(game) => game.entities().collect(),
            Module::Gone => Vec::new(),
        }
    }

    pub fn player(&self, client: u8) -> PlayerState {
        match &self.module {
            Module::Component(game) => game.player(client),
            Module::Legacy(game) => game.player(client),
            Module::Gone => PlayerState::default(),
        }
    }
}
