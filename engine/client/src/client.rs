//! The client's life: from the menu into a match and back, one frame at a time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use harena_common::Common;
use harena_console::{Command, Rights};
use harena_protocol::{Packet, PlayerState};
use harena_renderer::{RenderError, Renderer, Target};
use harena_scene::{ShaderId, ShaderUse};
use harena_sound::Sound;
use harena_vm::host::{KeyHost, MediaHost, Phase, UiHost};
use harena_vm::{CgameCall, Coverage, Lendable, Runtime, UiCall};

use crate::connection::Connection;
use crate::console::{Console, Line, Painter};
use crate::events::Focus;
use crate::input::{Binds, Buttons, Moment};
use crate::modules::Modules;
use crate::settings::Settings;
use crate::stage::Stage;
use crate::{Video, commands};

pub(crate) type Shared = Lendable<Common>;

const RESIZE_SETTLING: Duration = Duration::from_millis(500);
const FONT: &str = "gfx/2d/bigchars";

/// Something that whoever runs the client needs to act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// The client has left its server. A local one has no further use.
    Left,
    /// `vid_restart` asks for the window that [`Client::video`] describes.
    VideoRestarted,
}

/// A client's cvars and binds, which the start-up configs need before there is a window.
pub struct Startup {
    settings: Settings,
    binds: Binds,
}

/// What a client draws and plays on.
pub struct Devices {
    /// A window, or none.
    pub target: Target,
    /// Its size in pixels.
    pub size: UVec2,
    /// The speakers, or silence.
    pub sound: Sound,
}

/// A client, which is in the menu or in one match.
pub struct Client {
    pub(crate) settings: Settings,
    pub(crate) stage: Lendable<Stage>,
    pub(crate) modules: Modules,
    pub(crate) buttons: Buttons,
    pub(crate) pointer: Option<Vec2>,
    /// Mouse counts that a module with a pointer of its own has not been given.
    pub(crate) motion: Vec2,
    pub(crate) console: Console,
    /// What the player is about to say, and the command that will say it.
    pub(crate) chat: Option<(String, Line)>,
    pub(crate) events: VecDeque<Event>,
    /// The last packets of a closed connection.
    parting: VecDeque<Packet>,
    font: Option<ShaderId>,
    /// When the screen last changed its size, if that was after the modules started.
    resized_at: Option<Duration>,
    /// The mod that the modules and assets came from.
    game_folder: Option<String>,
    /// Lines printed before this time do not show over the match.
    quiet_before: i32,
    seed: u64,
}

impl Startup {
    /// Declares the client's cvars and commands.
    pub fn new(common: &mut Common) -> Self {
        commands::declare(&mut common.commands);
        Self { settings: Settings::declare(&mut common.cvars), binds: Binds::default() }
    }

    /// Runs `command` if it is about binds, and returns whether it is.
    pub fn execute(&mut self, common: &mut Common, command: &Command) -> bool {
        self.binds.execute(common, command)
    }

    /// The window that the player wants.
    pub fn video(&self, common: &Common) -> Video {
        self.settings.video(&common.cvars)
    }

    /// Starts the renderer. The menu opens in the first frame that has no server.
    pub fn finish(
        self,
        common: &mut Common,
        runtime: Arc<Runtime>,
        devices: Devices,
        seed: u64,
    ) -> Result<Client, RenderError> {
        let renderer = Renderer::new(devices.target, devices.size, self.settings.renderer(&common.cvars))?;
        common.println(format_args!("Graphics: {}", renderer.adapter_name()));
        let mut client = Client {
            settings: self.settings,
            stage: Lendable::new(Stage::new(renderer, devices.sound, self.binds, self.settings)),
            modules: Modules::new(runtime),
            buttons: Buttons::default(),
            pointer: None,
            motion: Vec2::ZERO,
            console: Console::default(),
            chat: None,
            events: VecDeque::new(),
            parting: VecDeque::new(),
            font: None,
            resized_at: None,
            game_folder: None,
            quiet_before: 0,
            seed,
        };
        client.clear_stage(common);
        let skipped: Vec<String> = common.vfs.warnings().iter().map(ToString::to_string).collect();
        client.modules.error = (!skipped.is_empty()).then(|| skipped.join("\n"));
        Ok(client)
    }
}

impl Client {
    /// Where the client stands with a server.
    pub fn phase(&self) -> Phase {
        self.stage.phase()
    }

    /// The player in the newest snapshot, while there is a match.
    pub fn player(&self) -> Option<&PlayerState> {
        self.stage.session().filter(|session| session.clock.is_some()).map(|session| &session.player)
    }

    /// The window that the player wants.
    pub fn video(&self, common: &Common) -> Video {
        self.settings.video(&common.cvars)
    }

    /// The least time between frames that `com_maxfps` allows.
    pub fn frame_interval(&self, common: &Common) -> Duration {
        let rate = common.cvars[self.settings.max_fps].int().unsigned_abs();
        Duration::from_millis(1000u32.checked_div(rate).unwrap_or(0).into())
    }

    /// Whether the mouse aims or moves a pointer that a module draws, and so should be grabbed and hidden.
    pub fn wants_mouse(&self) -> bool {
        match self.focus() {
            Focus::Console => false,
            Focus::Menu => self.modules.has_legacy_ui(),
            Focus::Cgame | Focus::Chat | Focus::Match => self.phase() == Phase::Playing,
        }
    }

    /// The window has a new size in pixels.
    pub fn resize(&mut self, size: UVec2) {
        if size != self.stage.renderer.size() {
            self.stage.renderer.resize(size);
            self.resized_at = Some(self.stage.now);
        }
    }

    /// Joins the server at the other end of the link, unless the client is with it already.
    pub fn join(&mut self, common: &mut Lendable<Common>) {
        if self.stage.connection.is_none() {
            // Whichever server the client has left, it is not this one.
            self.events.retain(|event| *event != Event::Left);
            self.modules.error = None;
            self.console.is_open = false;
            common.cvars.force("com_errorMessage", "", Rights::Operator).ok();
            self.stage.catch_input(common, false, false);
            self.seed = self.seed.rotate_left(17).wrapping_add(1);
            self.stage.connection = Some(Connection::new(common, self.seed));
        }
    }

    /// Leaves any match for the main menu, which shows `error`.
    pub fn leave(&mut self, common: &mut Lendable<Common>, error: Option<String>) {
        if self.stage.connection.is_some() {
            self.restart_media(common);
            self.parting.extend(self.stage.connection.take().into_iter().flat_map(Connection::close));
            self.chat = None;
            self.events.push_back(Event::Left);
        }
        if error.is_some() {
            self.modules.error = error;
        }
    }

    /// Takes a packet from the server.
    pub fn receive(&mut self, common: &mut Lendable<Common>, packet: &[u8]) {
        let Stage { connection: Some(connection), now, .. } = &mut *self.stage else { return };
        connection.receive(common, *now, packet);
        self.check_connection(common);
        if self.stage.session().is_some_and(|session| session.is_new) {
            // The running cgame belongs to the last map, and must not draw this one.
            self.modules.stop_cgame(common, &mut self.stage);
        }
    }

    /// The next packet for the server.
    pub fn poll_packet(&mut self) -> Option<Packet> {
        let now = self.stage.now;
        self.parting.pop_front().or_else(|| self.stage.connection.as_mut()?.poll_packet(now))
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Lets `elapsed` milliseconds pass: loads, sends input, and draws. Fails if the graphics device does.
    pub fn frame(&mut self, common: &mut Lendable<Common>, elapsed: i32) -> Result<(), RenderError> {
        self.stage.now += Duration::from_millis(elapsed.unsigned_abs().into());
        self.check_connection(common);
        self.follow_game_folder(common);
        self.follow_screen_size(common);
        self.show_modules_who_types();
        self.load(common);
        self.keep_time(common, elapsed);
        self.send_input(common, elapsed);
        self.draw_modules(common);
        self.draw_console(common, elapsed);
        self.stage.present(common, true)
    }

    /// Saves the settings and binds, if either has changed.
    pub fn save_settings(&mut self, common: &mut Common) {
        if (std::mem::take(&mut self.stage.keyboard.binds.changed) | common.settings_changed())
            && let Err(error) = common.save_settings(&self.stage.keyboard.binds.config())
        {
            common.warn(format_args!("the settings are not saved: {error}"));
        }
    }

    /// Leaves any match, and ends the modules.
    pub fn shut_down(&mut self, common: &mut Lendable<Common>) {
        self.modules.stop(common, &mut self.stage);
        self.parting.extend(self.stage.connection.take().into_iter().flat_map(Connection::close));
    }

    /// Ends both modules and forgets every asset. A match loads again in the next frame.
    pub(crate) fn restart_media(&mut self, common: &mut Shared) {
        self.modules.stop(common, &mut self.stage);
        self.clear_stage(common);
        if let Some(session) = self.stage.session_mut() {
            session.is_new = true;
        }
    }

    /// Ends the match if a module has failed.
    pub(crate) fn check_modules(&mut self, common: &mut Shared) {
        if let Some(failure) = self.modules.failure.take() {
            self.leave(common, Some(failure));
        }
    }

    /// Starts the modules afresh if the server has changed the mod under them.
    fn follow_game_folder(&mut self, common: &mut Shared) {
        if self.game_folder != common.vfs.roots().game {
            self.restart_media(common);
            self.modules.forgive();
        }
    }

    /// A legacy module asks for the screen's size only once, so it starts again when a new one has settled.
    fn follow_screen_size(&mut self, common: &mut Shared) {
        let now = self.stage.now;
        if self.resized_at.take_if(|at| now - *at >= RESIZE_SETTLING).is_some() && self.modules.has_legacy() {
            self.restart_media(common);
        }
    }

    fn check_connection(&mut self, common: &mut Shared) {
        if let Some(reason) = self.stage.connection.as_mut().and_then(|connection| connection.broken.take()) {
            common.println(&reason);
            self.leave(common, Some(reason));
        }
    }

    fn clear_stage(&mut self, common: &mut Common) {
        self.stage.clear(common);
        self.resized_at = None;
        self.game_folder = common.vfs.roots().game.clone();
        self.font = self.stage.register_shader(common, FONT, ShaderUse::Sharp).ok();
    }

    fn load(&mut self, common: &mut Shared) {
        let is_loading = !self.modules.is_loaded();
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
                    common.error(&error);
                    self.leave(common, Some(error.to_string()));
                }
            }
        }
        self.modules.load_some(common, &mut self.stage);
        if is_loading {
            self.quiet_before = common.now();
        }
        self.check_modules(common);
    }

    fn keep_time(&mut self, common: &mut Shared, elapsed: i32) {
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
        let started =
            is_ready && !paused && self.stage.session_mut().is_some_and(|session| session.advance(elapsed));
        if started {
            self.quiet_before = common.now();
            let action = &common.cvars[self.settings.active_action];
            let (text, rights) = (action.text().to_owned(), action.writer());
            common.queue(&text, rights);
            common.cvars.force("activeAction", "", Rights::Operator).ok();
        }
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
        if let Stage { connection: Some(connection), now, .. } = &mut *self.stage {
            connection.send(common, *now, wanted.then_some(input));
        }
    }

    fn level_time(&self) -> Option<i32> {
        Some(self.stage.session()?.clock.as_ref()?.time())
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
            Phase::Playing => {}
            phase => self.modules.draw_connecting(common, &mut self.stage, phase == Phase::Loading),
        }
        if self.modules.coverage != Coverage::Hidden {
            let time = self.stage.time();
            self.modules.call_ui(common, &mut self.stage, UiCall::Draw(time));
        }
        self.check_modules(common);
    }

    fn draw_console(&mut self, common: &Common, elapsed: i32) {
        let is_alone = self.phase() == Phase::Disconnected && self.modules.has_no_menu();
        self.console.is_open |= is_alone;
        self.console.slide(elapsed);
        let mut painter = Painter::new(self.stage.screen_size(), self.font);
        if self.phase() == Phase::Playing && matches!(self.focus(), Focus::Chat | Focus::Match) {
            let shown_for = (common.cvars[self.settings.notify_time].float() * 1000.0) as i32;
            let since = common.now().saturating_sub(shown_for).max(self.quiet_before);
            painter.overlay(&common.log, since, self.chat.as_ref().map(|(_, line)| line), common.now());
        }
        painter.console(&mut self.console, &common.log, common.now(), is_alone);
        self.stage.renderer.draw_quads(&painter.quads).expect("the font is registered after every reset");
    }
}
