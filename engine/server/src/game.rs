//! The game module, through whichever front end it needs.

use harena_common::Common;
use harena_console::{CvarId, ModuleKind};
use harena_legacy::LegacyGame;
use harena_protocol::{EntityState, PlayerState};
use harena_vm::host::Audience;
use harena_vm::tape::Deck;
use harena_vm::{Fault, GameCall, GameModule, Lendable, LoadError, Reply, Runtime, Source};

use crate::level::Level;
use crate::recordings::Take;
use crate::running::Shared;

/// A running game, or the lack of one, which answers every call with nothing.
#[derive(Default)]
pub(crate) struct Game {
    source: Option<Source>,
    module: Module,
    /// The recording that is being made of it.
    pub take: Option<Take>,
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
        Self::of(runtime, source)
    }

    pub fn of(runtime: &Runtime, source: Source) -> Result<Self, LoadError> {
        let module = match source.is_legacy() {
            false => Module::Component(GameModule::load(runtime, &source)?),
            true => Module::Legacy(LegacyGame::load(runtime, &source)?),
        };
        Ok(Self { source: Some(source), module, take: None })
    }

    /// Whether it has ended or faulted.
    pub fn is_gone(&self) -> bool {
        matches!(self.module, Module::Gone)
    }

    pub fn is_stock(&self) -> bool {
        self.source.as_ref().is_some_and(Source::is_stock)
    }

    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    /// Fails unless it can hand over its state and take one back.
    pub fn check_resumable(&self) -> Result<(), String> {
        let lack = match &self.module {
            Module::Component(game) if game.is_resumable() => return Ok(()),
            Module::Component(_) => "it does not export game-state, as the world resumable-game does",
            Module::Legacy(_) => "the legacy interface has no way to; the SDK has",
            Module::Gone => return Err("the game has faulted, and has no state".to_owned()),
        };
        let name = self.source.as_ref().map(Source::name).unwrap_or_default();
        Err(format!("{name} cannot hand over a match's state: {lack}"))
    }

    /// Takes over what the engine remembers for the `old` game, whose match it carries on.
    pub fn inherit(&mut self, old: &mut Self) {
        if let (Module::Component(new), Module::Component(old)) = (&mut self.module, &mut old.module) {
            new.inherit(old);
        }
    }

    /// The cvars that a game which can be saved has registered.
    pub fn cvars(&mut self) -> Vec<CvarId> {
        if let Module::Component(game) = &mut self.module { game.cvars() } else { Vec::new() }
    }

    /// The controls for recording it, and its code.
    pub fn deck(&mut self) -> Option<(Deck<'_>, &Source)> {
        let deck = match &mut self.module {
            Module::Component(game) => Deck(game),
            Module::Legacy(game) => Deck(game),
            Module::Gone => return None,
        };
        Some((deck, self.source.as_ref()?))
    }

    pub fn call(
        &mut self,
        common: &mut Shared,
        level: &mut Lendable<Level>,
        call: GameCall<'_>,
    ) -> Result<Reply, Fault> {
        self.tend_tape(common);
        match &mut self.module {
            Module::Component(game) => game.call(common, level, call),
            Module::Legacy(game) => game.call(common, level, call),
            Module::Gone => Ok(Reply::Nothing),
        }
    }

    /// Has an old game move its bots. A component does that in its own frame.
    pub fn run_bots(
        &mut self,
        common: &mut Shared,
        level: &mut Lendable<Level>,
        time: i32,
    ) -> Result<(), Fault> {
        match &mut self.module {
            Module::Legacy(game) => game.run_bots(common, level, time),
            Module::Component(_) | Module::Gone => Ok(()),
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
