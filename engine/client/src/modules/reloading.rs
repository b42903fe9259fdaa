//! Starting cgame and the ui again with new code, in the middle of a local match.
//!
//! Neither has a state worth keeping, so this is a `vid_restart` with code that is known to load.

use harena_common::Common;
use harena_console::ModuleKind;
use harena_vm::{NewCode, Reloader, Source};

use crate::Client;
use crate::client::Shared;

/// The code of cgame or of the ui, over its reloads.
pub(super) struct Lineage {
    kind: ModuleKind,
    reloader: Reloader,
    /// What was started last.
    current: Option<Source>,
    /// What that replaced, to go back to if it fails.
    fallback: Option<Source>,
    /// Waits for the other module's new code, so that one restart does for both.
    ready: Option<NewCode>,
    /// What the next start uses in place of the search path's, and its fallback.
    next: Option<(Source, Option<Source>)>,
}

impl Lineage {
    pub fn new(kind: ModuleKind) -> Self {
        let reloader = Reloader::new(kind, harena_legacy::try_out);
        Self { kind, reloader, current: None, fallback: None, ready: None, next: None }
    }

    /// The code that a reload has chosen for this start, if any.
    pub fn take_next(&mut self) -> Option<Source> {
        let (source, fallback) = self.next.take()?;
        self.fallback = fallback;
        Some(source)
    }

    /// Whether a reload has chosen the code for the next start, and if so whether that is a legacy module.
    pub fn is_next_legacy(&self) -> Option<bool> {
        self.next.as_ref().map(|(source, _)| source.is_legacy())
    }

    pub fn note_start(&mut self, source: &Source) {
        self.current = Some(source.clone());
    }

    pub fn note_stop(&mut self) {
        self.fallback = None;
    }

    /// Has the next start use the code from before the last reload. Returns whether there is any.
    pub fn fall_back(&mut self, common: &mut Common) -> bool {
        let Some(old) = self.fallback.take() else { return false };
        self.reloader.report(common, &"its new code has failed");
        self.next = Some((old, None));
        true
    }

    /// Leaves the next start to the search path.
    pub fn forget(&mut self) {
        (self.ready, self.next) = (None, None);
    }

    /// The other module keeps its code too, whatever has become of its file.
    fn advance(&mut self, common: &mut Common) {
        let good = self.next.take().map(|(source, _)| source).or(self.current.clone());
        self.next = match self.ready.take().inspect(|code| code.announce(common)) {
            Some(code) => Some((code.source, good)),
            None => good.map(|source| (source, None)),
        };
        self.current = self.next.as_ref().map(|(source, _)| source.clone());
    }
}

impl Client {
    /// Follows `vm_reload` and `vm_watch`. On another machine's server, that server chooses the code.
    pub(crate) fn follow_reload(&mut self, common: &mut Shared) {
        let is_local = self.stage.connection.as_ref().map(|connection| connection.is_local());
        let modules = &mut self.modules;
        for lineage in [&mut modules.cgame_code, &mut modules.ui_code] {
            if is_local.unwrap_or(lineage.kind == ModuleKind::Ui) {
                match lineage.reloader.poll(&modules.runtime, common, lineage.current.as_ref()) {
                    // One that has not been needed yet will start from its file.
                    Some(code) if lineage.current.is_none() => code.announce(common),
                    Some(code) => lineage.ready = Some(code),
                    None => {}
                }
                continue;
            }
            if common.take_reload(lineage.kind).is_some() {
                lineage.reloader.report(common, &"this is not a local match");
            }
            lineage.reloader.cancel(common);
            lineage.forget();
            lineage.note_stop();
        }
        let both = [&modules.cgame_code, &modules.ui_code];
        let is_due =
            both.iter().any(|it| it.ready.is_some()) && !both.iter().any(|it| it.reloader.is_busy(common));
        if is_due && modules.ui_code.ready.is_some() {
            modules.ui_choice = super::UiChoice::SearchPath;
        }
        if std::mem::take(&mut modules.must_restart) || is_due {
            self.restart_media(common);
            self.modules.cgame_code.advance(common);
            self.modules.ui_code.advance(common);
        }
    }
}
