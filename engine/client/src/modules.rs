//! The running cgame and ui, and what becomes of them when they fail.

mod front_end;
mod reloading;

use std::sync::Arc;
use std::time::Duration;

use harena_console::ModuleKind;
use harena_vm::host::KeyHost;
use harena_vm::{CgameCall, Coverage, Fault, Lendable, LoadError, Menu, Reply, Runtime, Source, UiCall};

use self::front_end::{Cgame, Ui};
use self::reloading::Lineage;
use crate::client::Shared;
use crate::stage::Stage;

/// Cgame loads for this many milliseconds, or steps, between two pictures of the loading screen.
const LOADING_SLICE: i32 = 100;
const STEPS_PER_SLICE: usize = 10_000;
/// How long a cgame counts as having just started.
const NEW_FOR: Duration = Duration::from_millis(500);
/// An error that no menu has taken stops growing here.
const MAX_ERROR_BYTES: usize = 8192;

pub(crate) struct Modules {
    runtime: Arc<Runtime>,
    cgame: Option<Cgame>,
    cgame_loaded: bool,
    cgame_started: Duration,
    /// Started when it is first needed.
    ui: Option<Ui>,
    ui_choice: UiChoice,
    cgame_code: Lineage,
    ui_code: Lineage,
    /// Whether a reloaded cgame has failed, and its old code is to start again.
    must_restart: bool,
    pub coverage: Coverage,
    /// Why cgame failed. The match must end for it.
    pub failure: Option<String>,
    /// What the menu is yet to show.
    pub error: Option<String>,
    /// Whether the menu is to open over the match, as soon as that is loaded.
    pub wants_menu: bool,
}

/// Each failure of a ui moves one step down.
#[derive(Clone, Copy, PartialEq, Eq)]
enum UiChoice {
    SearchPath,
    Stock,
    None,
}

impl Modules {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self {
            runtime,
            cgame: None,
            cgame_loaded: false,
            cgame_started: Duration::ZERO,
            ui: None,
            ui_choice: UiChoice::SearchPath,
            cgame_code: Lineage::new(ModuleKind::Cgame),
            ui_code: Lineage::new(ModuleKind::Ui),
            must_restart: false,
            coverage: Coverage::Hidden,
            failure: None,
            error: None,
            wants_menu: false,
        }
    }

    /// Whether a cgame is running and has loaded all it needs.
    pub fn is_loaded(&self) -> bool {
        self.cgame.is_some() && self.cgame_loaded
    }

    pub fn is_cgame_new(&self, now: Duration) -> bool {
        self.cgame.is_some() && now < self.cgame_started + NEW_FOR
    }

    /// Whether the running ui is one that draws its own pointer and pauses the match itself.
    pub fn has_legacy_ui(&self) -> bool {
        matches!(self.ui, Some(Ui::Legacy(_)))
    }

    /// Whether either module is a legacy one.
    pub fn has_legacy(&self) -> bool {
        self.has_legacy_ui() || matches!(self.cgame, Some(Cgame::Legacy(_)))
    }

    /// Whether even the stock ui has failed.
    pub fn has_no_menu(&self) -> bool {
        self.ui_choice == UiChoice::None
    }

    /// Gives the search path's ui another chance.
    pub fn forgive(&mut self) {
        self.cgame_code.forget();
        self.ui_code.forget();
        self.ui_choice = UiChoice::SearchPath;
    }

    pub fn start_cgame(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>, client: u8) {
        // A legacy ui draws the connect screen, and registers cvars that its cgame counts on.
        let is_legacy = || self.runtime.choose(ModuleKind::Ui, common).is_ok_and(|source| source.is_legacy());
        if self.ui_choice == UiChoice::SearchPath && self.ui_code.is_next_legacy().unwrap_or_else(is_legacy) {
            self.start_ui(common, stage);
        }
        self.cgame_started = stage.now;
        let source = self.choose(common, ModuleKind::Cgame);
        match source.and_then(|source| Cgame::load(&self.runtime, &source)) {
            Ok(cgame) => (self.cgame, self.cgame_loaded) = (Some(cgame), false),
            Err(error) => self.fail(common, ModuleKind::Cgame, &error, ""),
        }
        self.call_cgame(common, stage, CgameCall::Init(client));
    }

    /// Lets cgame load for about a frame's time.
    pub fn load_some(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        let began = common.now();
        for _ in 0..STEPS_PER_SLICE {
            if self.cgame.is_none() || self.cgame_loaded || common.now().wrapping_sub(began) >= LOADING_SLICE
            {
                break;
            }
            self.cgame_loaded = self.call_cgame(common, stage, CgameCall::LoadStep) == Reply::Yes;
        }
    }

    /// Calls cgame, if it is running.
    pub fn call_cgame(
        &mut self,
        common: &mut Shared,
        stage: &mut Lendable<Stage>,
        call: CgameCall<'_>,
    ) -> Reply {
        let Some(cgame) = &mut self.cgame else { return Reply::Nothing };
        cgame.call(common, stage, call).unwrap_or_else(|fault| self.fault(common, ModuleKind::Cgame, &fault))
    }

    /// Calls the ui, starting it if need be, and notes how much of the screen it takes afterwards.
    pub fn call_ui(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>, call: UiCall<'_>) -> Reply {
        if self.ui.is_none() {
            self.start_ui(common, stage);
        }
        let reply = self.call_running_ui(common, stage, call);
        self.update_coverage(common, stage);
        reply
    }

    /// Asks the ui how much of the screen it takes. A legacy cgame can close its menus.
    pub fn update_coverage(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        if let Reply::Coverage(coverage) = self.call_running_ui(common, stage, UiCall::Coverage) {
            self.coverage = coverage;
        }
        let cgame = self.cgame.is_some() && stage.keyboard.catchers.cgame;
        stage.catch_input(common, self.coverage != Coverage::Hidden, cgame);
    }

    /// Closes any menu, as a connection starts.
    pub fn close_menu(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        self.call_running_ui(common, stage, UiCall::Open(Menu::Closed));
        self.update_coverage(common, stage);
    }

    pub fn draw_connecting(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>, overlay: bool) {
        self.call_running_ui(common, stage, UiCall::DrawConnecting { overlay });
    }

    pub fn show_main_menu(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        self.take_notices(common);
        self.wants_menu = false;
        if self.coverage == Coverage::Hidden {
            self.call_ui(common, stage, UiCall::Open(Menu::Main));
        }
        self.show_error(common, stage);
    }

    /// Opens the menu over a match if there is cause, and tells an open one of errors.
    pub fn tend_match_menu(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        // An old ui shows an error only in its main menu.
        if self.has_legacy_ui() {
            common.take_notices();
            return;
        }
        self.wants_menu |= self.take_notices(common);
        if self.is_loaded() && std::mem::take(&mut self.wants_menu) && self.coverage == Coverage::Hidden {
            self.call_ui(common, stage, UiCall::Open(Menu::InGame));
        }
        if self.coverage != Coverage::Hidden {
            self.show_error(common, stage);
        }
    }

    /// Adds the engine's notices to the error, and says whether there were any.
    fn take_notices(&mut self, common: &mut Shared) -> bool {
        let notices = common.take_notices();
        for notice in &notices {
            match &mut self.error {
                Some(error) if error.contains(notice) || error.len() > MAX_ERROR_BYTES => {}
                Some(error) => *error += &format!("\n{notice}"),
                None => self.error = Some(notice.clone()),
            }
        }
        !notices.is_empty()
    }

    fn show_error(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        if let Some(error) = self.error.take_if(|_| self.ui.is_some()) {
            let error = common.hide_paths(&error);
            self.call_ui(common, stage, UiCall::ShowError(&error));
        }
    }

    pub fn stop_cgame(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        self.cgame_code.note_stop();
        self.call_cgame(common, stage, CgameCall::Shutdown);
        self.discard(common, ModuleKind::Cgame);
    }

    pub fn stop(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        self.stop_cgame(common, stage);
        let error = self.error.clone();
        self.ui_code.note_stop();
        self.call_running_ui(common, stage, UiCall::Shutdown);
        self.discard(common, ModuleKind::Ui);
        stage.catch_input(common, false, false);
        // A module that fails as it ends has been reported, and is gone either way.
        (self.failure, self.error) = (None, error);
    }

    fn start_ui(&mut self, common: &mut Shared, stage: &mut Lendable<Stage>) {
        let source = match self.ui_choice {
            UiChoice::SearchPath => self.choose(common, ModuleKind::Ui),
            UiChoice::Stock => {
                Ok(self.runtime.stock().source(ModuleKind::Ui)).inspect(|it| it.announce(common))
            }
            UiChoice::None => return,
        };
        match source.and_then(|source| Ui::load(&self.runtime, &source)) {
            Ok(ui) => self.ui = Some(ui),
            Err(error) => self.fail(common, ModuleKind::Ui, &error, ""),
        }
        self.call_running_ui(common, stage, UiCall::Init);
    }

    fn call_running_ui(
        &mut self,
        common: &mut Shared,
        stage: &mut Lendable<Stage>,
        call: UiCall<'_>,
    ) -> Reply {
        let Some(ui) = &mut self.ui else { return Reply::Nothing };
        ui.call(common, stage, call).unwrap_or_else(|fault| self.fault(common, ModuleKind::Ui, &fault))
    }

    fn lineage(&mut self, kind: ModuleKind) -> &mut Lineage {
        if kind == ModuleKind::Ui { &mut self.ui_code } else { &mut self.cgame_code }
    }

    fn choose(&mut self, common: &mut Shared, kind: ModuleKind) -> Result<Source, LoadError> {
        let source = self.lineage(kind).take_next().map_or_else(|| self.runtime.choose(kind, common), Ok)?;
        self.lineage(kind).note_start(&source);
        source.announce(common);
        Ok(source)
    }

    fn fault(&mut self, common: &mut Shared, kind: ModuleKind, fault: &Fault) -> Reply {
        self.fail(common, kind, fault, &fault.backtrace_text());
        Reply::Nothing
    }

    /// A match cannot go on without its cgame, but can with another ui.
    fn fail(
        &mut self,
        common: &mut Shared,
        kind: ModuleKind,
        error: &dyn std::fmt::Display,
        backtrace: &str,
    ) {
        common.report_fault(kind, error, backtrace);
        // A player who was in the menu is told at once, and one who was playing when the menu next opens.
        self.wants_menu |= kind == ModuleKind::Ui && self.coverage != Coverage::Hidden;
        self.discard(common, kind);
        if self.lineage(kind).fall_back(common) {
            self.must_restart |= kind == ModuleKind::Cgame;
        } else if kind == ModuleKind::Ui {
            self.error = Some(error.to_string());
            self.ui_choice =
                if self.ui_choice == UiChoice::SearchPath { UiChoice::Stock } else { UiChoice::None };
        } else {
            self.failure = Some(error.to_string());
        }
    }

    fn discard(&mut self, common: &mut Shared, kind: ModuleKind) {
        common.module_ended(kind);
        match kind {
            ModuleKind::Ui => (self.ui, self.coverage) = (None, Coverage::Hidden),
            _ => self.cgame = None,
        }
    }
}
