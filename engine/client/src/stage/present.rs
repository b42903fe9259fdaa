//! The end of a frame.

use harena_common::{Common, Gauge};
use harena_console::Rights;
use harena_renderer::Output;
use harena_sound::{MAX_SOUND_BYTES, MAX_SOUNDS};
use harena_vm::host::UiHost;

use super::Stage;

impl Stage {
    /// Ends the frame. Unless it is `wanted` or a screenshot or a video needs it, nobody sees it.
    pub fn end_frame(&mut self, common: &mut Common, wanted: bool) {
        self.renderer.adjust(self.settings.look.read(&common.cvars));
        // A module that could freeze the screen could hide the console and the prompt.
        let skip = &common.cvars[self.settings.screen.skip_back_end];
        let output = if !self.screenshots.is_empty() || self.wants_film_picture() {
            Output::Capture
        } else if wanted && !(skip.bool() && skip.writer() == Rights::Operator) {
            Output::Present
        } else {
            Output::Discard
        };
        // The next frame begins by mending a failure, when no module is in the middle of a call.
        let picture = self.renderer.end_frame(self.time(), output).unwrap_or(None);
        self.note_use(common);
        self.report_warnings(common);
        if let Some(picture) = &picture {
            self.screenshots.drain(..).for_each(|screenshot| screenshot.save(common, picture));
        }
        self.film(common, picture.as_ref());
    }

    /// Keeps `vminfo` up to date with what the modules have registered.
    fn note_use(&self, common: &mut Common) {
        let (sounds, sound_bytes) = self.sound.held();
        let counts = self.renderer.counts().into_iter().chain([("sounds", (sounds, MAX_SOUNDS))]);
        let sizes =
            self.renderer.sizes().into_iter().chain([("sound memory", (sound_bytes, MAX_SOUND_BYTES))]);
        counts.for_each(|(name, amounts)| common.note_media_use(Gauge::count(name, amounts)));
        sizes.for_each(|(name, amounts)| common.note_media_use(Gauge::bytes(name, amounts)));
    }
}
