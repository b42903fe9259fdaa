//! One frame of the client: loading, time, input and drawing.

use std::time::Duration;

use harena_common::Common;
use harena_console::Rights;
use harena_renderer::{Output, RenderError};
use harena_vm::host::{MediaHost, Phase, UiHost};
use harena_vm::{CgameCall, Coverage, Lendable, UiCall};

use super::{Client, Shared, run_once};
use crate::connection::{Connection, Source};
use crate::console::{Painter, notices};
use crate::events::Focus;
use crate::input::Moment;
use crate::stage::Stage;

/// A longer frame counts as this long, so that a slow load or a suspended machine times nothing out.
const LONGEST_FRAME: Duration = Duration::from_secs(5);

impl Client {
    /// Lets real milliseconds pass. A frame starts with this, so that its packets are timed rightly.
    pub fn pass_real_time(&mut self, elapsed: i32) {
        let stage = &mut *self.stage;
        stage.last_frame = Duration::from_millis(elapsed.unsigned_abs().into()).min(LONGEST_FRAME);
        stage.real += stage.last_frame;
    }

    /// Says how long the last frame took by a finer clock, which a timedemo then goes by.
    pub fn time_frame(&mut self, length: Duration) {
        self.stage.exact_frame = Some(length);
    }

    /// Lets `elapsed` milliseconds of game time pass: loads, sends input, and draws. Fails if the graphics device
    /// is gone for good.
    pub fn frame(&mut self, common: &mut Lendable<Common>, elapsed: i32) -> Result<(), RenderError> {
        let elapsed = self.media_time(common, elapsed);
        self.stage.now += Duration::from_millis(elapsed.unsigned_abs().into());
        let Stage { connection, real, .. } = &mut *self.stage;
        connection.iter_mut().for_each(|connection| connection.check_time(common, &self.settings, *real));
        self.follow_connection(common);
        self.follow_request(common);
        self.follow_game_folder(common);
        self.follow_reload(common);
        self.follow_screen(common)?;
        self.show_modules_who_types();
        self.repeat_pad(common);
        let has_loaded = !self.modules.is_loaded();
        if !self.follow_seek(common) {
            self.load(common);
            self.keep_time(common, elapsed, has_loaded);
        }
        self.send_input(common, elapsed);
        if !self.show_cinematic(common) {
            self.draw_modules(common);
        }
        self.run_browser(common);
        self.draw_overlay(common);
        self.tend_sound(common);
        self.cue_film();
        self.stage.end_frame(common, true);
        // A demo would otherwise begin with a pause, while the device takes in what was loaded last.
        if has_loaded && self.modules.is_loaded() && self.stage.plays_demo() {
            self.stage.renderer.settle();
        }
        Ok(())
    }

    /// Shows `text` alone, in place of a frame. It needs no module, so it serves while those are compiled.
    pub fn show_placard(&mut self, text: &str) {
        let mut painter = Painter::new(self.stage.screen_size(), None, 2.0);
        painter.placard(text);
        let renderer = &mut self.stage.renderer;
        renderer.begin_overlay();
        renderer.draw_quads(&painter.quads).expect("the built-in font needs no shader");
        // The next frame begins by mending a failure.
        renderer.end_frame(0, Output::Present).ok();
    }

    /// Starts the modules afresh if the server has changed the mod under them.
    fn follow_game_folder(&mut self, common: &mut Shared) {
        if self.game_folder != common.vfs.roots().game {
            self.restart_media(common);
            self.modules.forgive();
        }
    }

    fn load(&mut self, common: &mut Shared) {
        let is_loading = !self.modules.is_loaded();
        if self.stage.session_mut().is_some_and(|session| !std::mem::replace(&mut session.is_settled, true))
            && let Err(reason) = self.settle_in(common)
        {
            self.give_up(common, reason);
        }
        if let Some(session) = self.stage.session().filter(|session| session.is_new) {
            let (map, client) = (session.map_name(), session.client);
            if session.clock.is_none() {
                self.buttons.recenter();
            }
            self.restart_media(common);
            self.stage.session_mut().into_iter().for_each(|session| session.is_new = false);
            match self.stage.load_map(common, &map) {
                Ok(()) => self.modules.start_cgame(common, &mut self.stage, client),
                Err(error) => {
                    let lack = self.visit.as_ref().and_then(|visit| visit.lack.as_ref());
                    let error = lack.map_or_else(|| error.to_string(), |lack| format!("{error}; {lack}"));
                    common.error(&error);
                    self.abandon(common, error);
                }
            }
        }
        self.modules.load_some(common, &mut self.stage);
        if is_loading {
            self.quiet_before = common.now();
        }
        self.check_modules(common);
    }

    fn keep_time(&mut self, common: &mut Shared, elapsed: i32, has_loaded: bool) {
        // A legacy ui sets the cvar itself, since not all of its menus pause.
        let wants_pause = self.phase() == Phase::Playing
            && self.modules.coverage != Coverage::Hidden
            && (!self.modules.has_legacy_ui() || common.cvars[self.settings.paused].bool());
        if wants_pause != common.cvars[self.settings.paused].bool() {
            common.cvars.force("cl_paused", if wants_pause { "1" } else { "0" }, Rights::Operator).ok();
        }
        let paused = wants_pause && common.cvars[self.settings.server_paused].bool();
        // A restart brings a client into the match early, but its time starts when it can show it.
        let is_ready = self.modules.is_loaded() || self.phase() == Phase::Playing;
        let nudge = common.cvars[self.settings.time_nudge].int();
        let started = match self.stage.plays_demo() {
            true => self.advance_demo(common, elapsed, has_loaded),
            false => {
                is_ready && !paused && self.stage.session_mut().is_some_and(|it| it.advance(elapsed, nudge))
            }
        };
        if started {
            self.quiet_before = common.now();
            run_once(common, self.settings.active_action, self.asker);
        }
        self.follow_connection(common);
    }

    fn send_input(&mut self, common: &mut Shared, elapsed: i32) {
        let moment = Moment {
            server_time: self.level_time().unwrap_or(0),
            elapsed,
            weapon: self.stage.weapon,
            sensitivity: self.stage.sensitivity,
            typing: self.phase() != Phase::Playing || self.focus() != Focus::Match,
            any_key: !self.stage.keyboard.down.is_empty(),
        };
        let input = self.buttons.sample(&common.cvars, &self.settings, &moment);
        // Input tells the server that the player is ready to enter. In a pause it would flush the history.
        let wanted = self.modules.is_loaded() && !common.cvars[self.settings.server_paused].bool();
        let Stage { connection, real, .. } = &mut *self.stage;
        if let Some(Connection { source: Source::Open(link), session, outgoing, .. }) = connection {
            outgoing.extend(link.send(
                common,
                &self.settings,
                *real,
                session.as_mut(),
                wanted.then_some(input),
            ));
        }
    }

    fn level_time(&self) -> Option<i32> {
        self.stage.session()?.time()
    }

    fn draw_modules(&mut self, common: &mut Shared) {
        self.deliver_pointer(common);
        self.modules.update_coverage(common, &mut self.stage);
        if self.modules.coverage != Coverage::Full {
            let time = self.level_time().filter(|_| self.modules.is_loaded());
            self.modules.call_cgame(
                common,
                &mut self.stage,
                time.map_or(CgameCall::DrawLoading, CgameCall::DrawFrame),
            );
            self.check_modules(common);
        }
        match self.phase() {
            Phase::Disconnected => self.modules.show_main_menu(common, &mut self.stage),
            Phase::Playing => self.modules.tend_match_menu(common, &mut self.stage),
            Phase::Connecting if self.stage.connection.as_ref().is_some_and(|it| !it.is_local()) => {
                self.modules.call_ui(common, &mut self.stage, UiCall::DrawConnecting { overlay: false });
            }
            phase => self.modules.draw_connecting(common, &mut self.stage, phase == Phase::Loading),
        }
        // A menu that is not called cannot stall the prompt.
        if self.modules.coverage != Coverage::Hidden && self.prompt.is_none() {
            let time = self.stage.time();
            self.modules.call_ui(common, &mut self.stage, UiCall::Draw(time));
        }
        self.check_modules(common);
    }

    /// Draws what is the engine's own, over all that the modules have drawn.
    fn draw_overlay(&mut self, common: &Common) {
        let is_alone = self.phase() == Phase::Disconnected && self.modules.has_no_menu();
        self.console.is_open |= is_alone;
        self.console.slide(self.stage.last_frame.as_millis() as i32);
        if self.console.is_visible() {
            // A module can read its screenshots, but must not read the log or what is being typed.
            self.stage.screenshots.retain(|screenshot| screenshot.rights == Rights::Operator);
        }
        let (controls, number) = (self.settings.controls, |id| common.cvars[id].float());
        let mut painter = Painter::new(self.stage.screen_size(), self.font, number(controls.console_scale));
        let size = notices::face_size(self.stage.screen_size(), number(controls.console_scale));
        if self.phase() == Phase::Loading {
            // Its letters are drawn now, or the first frame of the match would wait for them.
            self.notice_face.at(&mut self.stage.renderer, size);
        }
        if self.phase() == Phase::Playing && matches!(self.focus(), Focus::Chat | Focus::Match) {
            let shown_for = (common.cvars[self.settings.notify_time].float() * 1000.0) as i32;
            let since = self.stage.shown_ago(common, shown_for).max(self.quiet_before);
            let (screen, count) = (self.stage.screen_size(), number(controls.notify_lines) as usize);
            let bottom = self.notice_face.at(&mut self.stage.renderer, size).map_or(0.0, |face| {
                notices::draw(&mut painter.quads, face, screen.x, &common.log, since, count)
            });
            if let Some((command, line)) = &self.chat {
                let prompt = match &**command {
                    "say" => "say: ",
                    "say_team" => "team: ",
                    _ => "tell: ",
                };
                painter.chat(prompt, line, bottom, common.now());
            }
        }
        let height = if is_alone { 1.0 } else { number(controls.console_height) };
        painter.console(&mut self.console, &common.log, common.now(), height);
        if let Some(prompt) = &mut self.prompt {
            painter = Painter::new(self.stage.screen_size(), None, 1.0);
            prompt.answers = painter.prompt(&prompt.question, prompt.takes_keys(), prompt.pointer);
        }
        self.stage.renderer.begin_overlay();
        self.stage.renderer.draw_quads(&painter.quads).expect("the font is registered after every reset");
    }
}
