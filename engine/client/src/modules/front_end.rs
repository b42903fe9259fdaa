//! A cgame or a ui, behind whichever front end its code needs.

use harena_legacy::{LegacyCgame, LegacyUi};
use harena_vm::{
    CgameCall, CgameModule, Fault, Lendable, LoadError, Reply, Runtime, Source, UiCall, UiModule,
};

use crate::client::Shared;
use crate::stage::Stage;

pub(super) enum Cgame {
    Component(CgameModule),
    Legacy(LegacyCgame),
}

pub(super) enum Ui {
    Component(UiModule),
    Legacy(LegacyUi),
}

impl Cgame {
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        match source.is_legacy() {
            true => LegacyCgame::load(runtime, source).map(Self::Legacy),
            false => CgameModule::load(runtime, source).map(Self::Component),
        }
    }

    pub fn call(
        &mut self,
        common: &mut Shared,
        stage: &mut Lendable<Stage>,
        call: CgameCall<'_>,
    ) -> Result<Reply, Fault> {
        match self {
            Self::Component(cgame) => cgame.call(common, stage, call),
            Self::Legacy(cgame) => cgame.call(common, stage, call),
        }
    }
}

impl Ui {
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        match source.is_legacy() {
            true => LegacyUi::load(runtime, source).map(Self::Legacy),
            false => UiModule::load(runtime, source).map(Self::Component),
        }
    }

    pub fn call(
        &mut self,
        common: &mut Shared,
        stage: &mut Lendable<Stage>,
        call: UiCall<'_>,
    ) -> Result<Reply, Fault> {
        match self {
            Self::Component(ui) => ui.call(common, stage, call),
            Self::Legacy(ui) => ui.call(common, stage, call),
        }
    }
}
