//! The client's life: from the menu into a match and back, one frame at a time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use harena_browser::Browser;
use harena_common::Common;
use harena_console::{Command, CvarId, Rights};
use harena_formats::info::Info;
use harena_protocol::{Address, PlayerState};
use harena_renderer::{RenderError, Renderer, Target};
use harena_scene::{ShaderId, ShaderUse};
use harena_sound::Sound;
use harena_vm::host::{Joining, KeyHost, MediaHost, Phase, UiHost};
use harena_vm::{CgameCall, Coverage, Lendable, Runtime, UiCall};

use crate::connection::{Connection, Dice, Source};
use crate::console::{Console, Line, Painter};
use crate::events::Focus;
use crate::input::{Binds, Buttons, Moment};
use crate::modules::Modules;
use crate::network::Network;
use crate::prompt::Prompt;
use crate::settings::Settings;
use crate::stage::Stage;
use crate::visit::Visit;
use crate::{Video, commands};

pub(crate) type Shared = Lendable<Common>;

const RESIZE_SETTLING: Duration = Duration::from_millis(500);
/// A longer frame counts as this long, so that a slow load or a suspended machine times nothing out.
const LONGEST_FRAME: Duration = Duration::from_secs(5);
const FONT: &str = "gfx/2d/bigchars";

/// Something that whoever runs the client needs to act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// The client has left the local server, which has no further use.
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
    pub(crate) prompt: Option<Prompt>,
    pub(crate) network: Network,
    /// While the files and cvars are those of another machine's server, or of a demo.
    pub(crate) visit: Option<Visit>,
    pub(crate) dice: Dice,
    font: Option<ShaderId>,
    /// When the screen last changed its size, if that was after the modules started.
    resized_at: Option<Duration>,
    /// The mod that the modules and assets came from.
    game_folder: Option<String>,
    /// Lines printed before this time do not show over the match.
    quiet_before: i32,
}

impl Startup {
    /// Declares the client's cvars and commands.
    pub fn new(common: &mut Common) -> Self {
        commands::declare(&mut common.commands);
        Browser::declare(common);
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
        let mut dice = Dice::new(seed);
        let browser = Browser::new(common, dice.roll());
        let mut client = Client {
            settings: self.settings,
            stage: Lendable::new(Stage::new(renderer, devices.sound, self.binds, browser, self.settings)),
            modules: Modules::new(runtime),
            buttons: Buttons::default(),
            pointer: None,
            motion: Vec2::ZERO,
            console: Console::default(),
            chat: None,
            events: VecDeque::new(),
            prompt: None,
            network: Network::default(),
            visit: None,
            dice,
            font: None,
            resized_at: None,
            game_folder: None,
            quiet_before: 0,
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

    /// How far the client has come on its way into a match, until the map loads.
    pub fn joining(&self) -> Option<Joining> {
        self.stage.joining()
    }

    /// The window that the player wants.
    pub fn video(&self, common: &Common) -> Video {
        self.settings.video(&common.cvars)
    }

    /// The least time between frames that `com_maxfps` allows. A timedemo has none.
    pub fn frame_interval(&self, common: &Common) -> Duration {
        if self.stage.plays_demo() && common.cvars[self.settings.timedemo].bool() {
            return Duration::ZERO;
        }
        let rate = common.cvars[self.settings.max_fps].int().unsigned_abs();
        Duration::from_millis(1000u32.checked_div(rate).unwrap_or(0).into())
    }

    /// Whether the mouse aims or moves a pointer that a module draws, and so should be grabbed and hidden.
    pub fn wants_mouse(&self) -> bool {
        match self.focus() {
            Focus::Console | Focus::Prompt => false,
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

    /// Joins the local server, unless the client is with it already.
    pub fn join(&mut self, common: &mut Lendable<Common>) {
        self.leave_for_local_match(common);
        if self.stage.connection.is_none() {
            // Whichever match the client has left, it is not this one.
            self.events.retain(|event| *event != Event::Left);
            let source = Source::knock(common, &self.settings, Address::Loopback, &mut self.dice);
            self.begin(common, Connection::new("localhost", source));
        }
    }

    /// Leaves a demo or another machine's server. The local server must not start on their files.
    pub fn leave_for_local_match(&mut self, common: &mut Lendable<Common>) {
        if self.stage.connection.as_ref().is_some_and(|connection| !connection.is_local()) {
            self.leave(common, None);
        }
    }

    /// Leaves any match for the main menu, which shows `error`.
    pub fn leave(&mut self, common: &mut Lendable<Common>, error: Option<String>) {
        if self.stage.connection.is_some() {
            self.shut_down(common);
            self.clear_stage(common);
        }
        if error.is_some() {
            self.modules.error = error;
        }
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Lets real milliseconds pass. A frame starts with this, so that its packets are timed rightly.
    pub fn pass_real_time(&mut self, elapsed: i32) {
        let stage = &mut *self.stage;
        stage.last_frame = Duration::from_millis(elapsed.unsigned_abs().into()).min(LONGEST_FRAME);
        stage.real += stage.last_frame;
    }

    /// Lets `elapsed` milliseconds of game time pass: loads, sends input, and draws. Fails if the graphics device does.
    pub fn frame(&mut self, common: &mut Lendable<Common>, elapsed: i32) -> Result<(), RenderError> {
        self.stage.now += Duration::from_millis(elapsed.unsigned_abs().into());
        let Stage { connection, real, .. } = &mut *self.stage;
        connection.iter_mut().for_each(|connection| connection.check_time(common, &self.settings, *real));
        self.follow_connection(common);
        self.follow_request(common);
        self.follow_game_folder(common);
        self.follow_screen_size(common);
        self.show_modules_who_types();
        self.load(common);
        self.keep_time(common, elapsed);
        self.send_input(common, elapsed);
        self.draw_modules(common);
        self.run_browser(common);
        self.draw_overlay(common);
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
        if let Some(connection) = self.stage.connection.take() {
            self.events.extend(connection.is_local().then_some(Event::Left));
            connection.close(common).into_iter().for_each(|(to, packet)| self.network.send(to, packet));
        }
        self.chat = None;
        self.end_visit(common);
    }

    /// Makes `connection` the client's, which must have none.
    pub(crate) fn begin(&mut self, common: &mut Shared, connection: Connection) {
        self.modules.error = None;
        self.console.make_way();
        common.cvars.force("com_errorMessage", "", Rights::Operator).ok();
        let is_local = connection.is_local();
        self.stage.connection = Some(connection);
        if !is_local {
            self.modules.close_menu(common, &mut self.stage);
        }
        self.stage.catch_input(common, false, false);
    }

    /// Leaves the match, and says why in the console and in the menu.
    pub(crate) fn give_up(&mut self, common: &mut Shared, reason: String) {
        common.println(&reason);
        self.leave(common, Some(reason));
    }

    /// Acts on what the server has said since this was last called.
    pub(crate) fn follow_connection(&mut self, common: &mut Shared) {
        let Some(connection) = &mut self.stage.connection else { return };
        if let Some(reason) = connection.broken.take() {
            return self.give_up(common, reason);
        }
        let is_settled = connection.session.as_ref().is_some_and(|session| session.is_settled);
        if let Some(systeminfo) =
            connection.link_mut().and_then(|link| link.systeminfo.take_if(|_| is_settled))
        {
            self.take_on_cvars(common, &Info::parse(&systeminfo));
        }
        if self.stage.session().is_some_and(|session| session.is_new) {
            // The running cgame belongs to the last map, and must not draw this one.
            self.modules.stop_cgame(common, &mut self.stage);
            self.modules.failure = None;
        }
    }

    /// Ends both modules and forgets every asset. A match loads again in the next frame.
    pub(crate) fn restart_media(&mut self, common: &mut Shared) {
        self.modules.stop(common, &mut self.stage);
        self.clear_stage(common);
        if let Some(session) = self.stage.session_mut() {
            session.is_new = true;
        }
    }

    /// Ends the match if cgame has failed.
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

    fn clear_stage(&mut self, common: &mut Common) {
        self.stage.clear(common);
        self.resized_at = None;
        self.game_folder = common.vfs.roots().game.clone();
        // A server's mod could bring a font in which the console cannot be read.
        let may_use_font = !common.vfs.is_guest();
        self.font =
            may_use_font.then(|| self.stage.register_shader(common, FONT, ShaderUse::Sharp).ok()).flatten();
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
                    self.leave(common, Some(error));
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
        let nudge = common.cvars[self.settings.time_nudge].int();
        let started = match self.stage.plays_demo() {
            true => self.advance_demo(common, elapsed),
            false => {
                is_ready && !paused && self.stage.session_mut().is_some_and(|it| it.advance(elapsed, nudge))
            }
        };
        if started {
            self.quiet_before = common.now();
            run_once(common, self.settings.active_action);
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
            Phase::Playing => {}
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
        let mut painter = Painter::new(self.stage.screen_size(), self.font);
        if self.phase() == Phase::Playing && matches!(self.focus(), Focus::Chat | Focus::Match) {
            let shown_for = (common.cvars[self.settings.notify_time].float() * 1000.0) as i32;
            let since = common.now().saturating_sub(shown_for).max(self.quiet_before);
            painter.overlay(&common.log, since, self.chat.as_ref().map(|(_, line)| line), common.now());
        }
        painter.console(&mut self.console, &common.log, common.now(), is_alone);
        if let Some(prompt) = &mut self.prompt {
            painter = Painter::new(self.stage.screen_size(), None);
            prompt.fits = painter.prompt(&prompt.question, prompt.takes_keys());
        }
        self.stage.renderer.begin_overlay();
        self.stage.renderer.draw_quads(&painter.quads).expect("the font is registered after every reset");
    }
}

/// Queues the commands in a cvar with their writer's rights, and empties it.
pub(crate) fn run_once(common: &mut Common, id: CvarId) {
    let cvar = common.cvars[id].clone();
    common.queue(cvar.text(), cvar.writer());
    common.cvars.force(cvar.name(), "", Rights::Operator).ok();
}
