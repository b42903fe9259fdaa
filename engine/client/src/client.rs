//! The client's life: from the menu into a match and back.

mod frame;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use harena_browser::Browser;
use harena_common::Common;
use harena_console::{Command, CvarId, Rights};
use harena_formats::info::Info;
use harena_protocol::{Address, PlayerState};
use harena_renderer::{RenderError, Renderer, Target};
use harena_scene::ShaderId;
use harena_sound::Sound;
use harena_vm::host::{Joining, KeyHost, Phase, UiHost};
use harena_vm::{Lendable, Runtime};

use crate::connection::{Connection, Dice, Source};
use crate::console::{Clipboard, Console, Line, notices};
use crate::display::Screen;
use crate::events::Focus;
use crate::input::{Binds, Buttons};
use crate::modules::Modules;
use crate::network::Network;
use crate::prompt::Prompt;
use crate::settings::Settings;
use crate::stage::Stage;
use crate::visit::Visit;
use crate::{Desktop, Video, commands};

pub(crate) type Shared = Lendable<Common>;

/// The longest frame that `com_maxfps`, which any module can set, may impose on the console or the prompt.
const SLOWEST_TYPING: Duration = Duration::from_millis(50);
const FONT: &str = "gfx/2d/bigchars";

/// Something that whoever runs the client needs to act on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The client has left the local server, which has no further use.
    Left,
    /// It has set out for another machine's match, or for a demo's.
    SetOut,
    /// It has not got there, for this reason.
    TurnedBack(String),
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
    pub(crate) clipboard: Option<Clipboard>,
    /// What the player is about to say, and the command that will say it.
    pub(crate) chat: Option<(String, Line)>,
    pub(crate) events: VecDeque<Event>,
    pub(crate) prompt: Option<Prompt>,
    pub(crate) network: Network,
    /// While the files and cvars are those of another machine's server, or of a demo.
    pub(crate) visit: Option<Visit>,
    pub(crate) dice: Dice,
    /// The demos that could not be played since one last was.
    pub(crate) failed_demos: BTreeSet<String>,
    /// Who asked for the latest match or demo, and so chose the moment for `activeAction` and `nextdemo`.
    pub(crate) asker: Rights,
    font: Option<ShaderId>,
    notice_face: notices::Face,
    pub(crate) screen: Screen,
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
        crate::settings::declare_unread(&mut common.cvars);
        Self { settings: Settings::declare(&mut common.cvars), binds: Binds::default() }
    }

    /// Runs `command` if it is about binds, and returns whether it is.
    pub fn execute(&mut self, common: &mut Common, command: &Command) -> bool {
        self.binds.execute(common, command)
    }

    /// The window that the player wants on `desktop`.
    pub fn video(&self, common: &Common, desktop: &Desktop) -> Video {
        let cvars = self.settings.screen;
        cvars.video(&common.cvars, &cvars.latched(&common.cvars), desktop)
    }

    /// Asks for a window that works everywhere, after a `failure`. Says whether that is worth another try.
    pub fn make_video_safe(&self, common: &mut Common, failure: &dyn std::fmt::Display) -> bool {
        self.settings.screen.make_safe(common, failure)
    }

    /// Starts the renderer. The menu opens in the first frame that has no server.
    pub fn finish(
        self,
        common: &mut Common,
        runtime: Arc<Runtime>,
        devices: Devices,
        seed: u64,
    ) -> Result<Client, RenderError> {
        let has_window = matches!(devices.target, Target::Window(_));
        let screen = Screen::new(devices.size, has_window, self.settings.screen.latched(&common.cvars));
        let renderer = Renderer::new(devices.target, devices.size, self.settings.look.read(&common.cvars))?;
        common.println(format_args!("Graphics: {}", renderer.abilities().adapter));
        let mut dice = Dice::new(seed);
        let browser = Browser::new(common, dice.roll());
        let mut client = Client {
            settings: self.settings,
            stage: Lendable::new(Stage::new(renderer, devices.sound, self.binds, browser, self.settings)),
            modules: Modules::new(runtime),
            buttons: Buttons::default(),
            pointer: None,
            motion: Vec2::ZERO,
            console: Console::new(common),
            clipboard: None,
            chat: None,
            events: VecDeque::new(),
            prompt: None,
            network: Network::default(),
            visit: None,
            dice,
            failed_demos: BTreeSet::new(),
            asker: Rights::Operator,
            font: None,
            notice_face: notices::Face::default(),
            screen,
            game_folder: None,
            quiet_before: 0,
        };
        client.clear_stage(common);
        client.tend_sound(common);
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

    /// Whether it has set out for another machine's match or for a demo's, and is not there yet.
    pub fn is_on_its_way(&self) -> bool {
        self.phase() != Phase::Playing && self.stage.connection.as_ref().is_some_and(|it| !it.is_local())
    }

    /// The player in the newest snapshot, while there is a match.
    pub fn player(&self) -> Option<&PlayerState> {
        self.stage.session().filter(|session| session.clock.is_some()).map(|session| &session.player)
    }

    /// How far the client has come on its way into a match, until the map loads.
    pub fn joining(&self) -> Option<Joining> {
        self.stage.joining()
    }

    /// The least time between frames that `com_maxfps` allows. A timedemo or a video has none.
    pub fn frame_interval(&self, common: &Common) -> Duration {
        let is_racing = common.cvars[self.settings.timedemo].bool() || self.stage.filming.is_some();
        if self.stage.plays_demo() && is_racing {
            return Duration::ZERO;
        }
        let (settings, window) = (&self.settings, &self.stage.hearing);
        let limits = [
            (settings.minimized_fps, window.is_minimized),
            (settings.unfocused_fps, window.is_unfocused),
            (settings.max_fps, true),
        ];
        let rates = limits.iter().filter(|(_, applies)| *applies).map(|(id, _)| common.cvars[*id].int());
        let interval = match rates.map(i32::unsigned_abs).find(|rate| *rate > 0) {
            None => Duration::ZERO,
            // Players choose 76 or 333 for what frames of exactly 13 or 3 ms do to their jumps.
            Some(rate) if 1000 / (1000 / rate) == rate => Duration::from_millis((1000 / rate).into()),
            Some(rate) => Duration::from_secs(1) / rate,
        };
        match self.focus() {
            Focus::Console | Focus::Prompt => interval.min(SLOWEST_TYPING),
            _ => interval,
        }
    }

    /// Whether the mouse aims or moves a pointer that a module draws, and so should be grabbed and hidden.
    pub fn wants_mouse(&self) -> bool {
        match self.focus() {
            Focus::Console | Focus::Prompt => false,
            Focus::Menu => self.modules.has_legacy_ui(),
            Focus::Cgame | Focus::Chat | Focus::Match => self.phase() == Phase::Playing,
        }
    }

    /// Whether `in_nograb` leaves the mouse to the desktop all the same.
    pub fn spares_mouse(&self, common: &Common) -> bool {
        common.cvars[self.settings.controls.no_grab].bool()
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
    pub(crate) fn leave_for_local_match(&mut self, common: &mut Lendable<Common>) {
        if self.stage.connection.as_ref().is_some_and(|connection| !connection.is_local()) {
            self.leave(common, None);
        }
    }

    /// Leaves any match for the main menu, which shows `error`.
    pub fn leave(&mut self, common: &mut Lendable<Common>, error: Option<String>) {
        if self.is_on_its_way() {
            self.events.extend(error.clone().map(Event::TurnedBack));
        }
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
        self.stage.stop_filming(common);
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
        self.asker = common.buffer.origin();
        self.modules.error = None;
        self.console.make_way();
        common.cvars.force("com_errorMessage", "", Rights::Operator).ok();
        let is_local = connection.is_local();
        self.stage.connection = Some(connection);
        if !is_local {
            self.events.push_back(Event::SetOut);
            self.modules.close_menu(common, &mut self.stage);
        }
        self.stage.catch_input(common, false, false);
    }

    /// Leaves the match, and says why in the console and in the menu.
    pub(crate) fn give_up(&mut self, common: &mut Shared, reason: String) {
        common.println(&reason);
        self.abandon(common, reason);
    }

    /// Leaves a match that cannot go on, for a `reason` that has been printed. After a demo comes the next.
    pub(crate) fn abandon(&mut self, common: &mut Shared, reason: String) {
        match self.stage.connection.as_ref().filter(|it| it.is_demo()).map(|it| it.name.clone()) {
            Some(name) => {
                common.println(format_args!("Cannot play the demo {name}."));
                self.leave(common, Some(format!("Cannot play the demo {name}: {reason}")));
                self.pass_over_demo(common, name);
            }
            None => self.leave(common, Some(reason)),
        }
    }

    /// Acts on what the server has said since this was last called.
    pub(crate) fn follow_connection(&mut self, common: &mut Shared) {
        let Some(connection) = &mut self.stage.connection else { return };
        if let Some(reason) = connection.broken.take() {
            return self.give_up(common, reason);
        }
        if connection.link().is_some_and(|link| link.is_stuck) {
            // It is still the server that they chose.
            let asker = self.asker;
            self.reconnect(common);
            self.asker = asker;
            return;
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
            self.abandon(common, failure);
        }
    }

    fn clear_stage(&mut self, common: &mut Common) {
        self.stage.clear(common);
        self.game_folder = common.vfs.roots().game.clone();
        self.notice_face = notices::Face::default();
        // A server's mod could bring a font in which the console cannot be read.
        let may_use_font = !common.vfs.is_guest();
        self.font = may_use_font.then(|| self.stage.renderer.register_charset(FONT)).and_then(|outcome| {
            outcome
                .inspect_err(|error| common.warn(format_args!("{error}; the console uses its own font")))
                .ok()
        });
    }
}

/// Queues the commands in a cvar with their writer's rights, and empties it. If a module is the `asker` of what
/// has led to this, the operator's commands run as if it had called them with `vstr`, and so without `rcon`.
pub(crate) fn run_once(common: &mut Common, id: CvarId, asker: Rights) {
    let cvar = common.cvars[id].clone();
    match (asker, cvar.writer()) {
        _ if cvar.text().is_empty() => {}
        (Rights::Module(kind), Rights::Operator) => {
            let caller = common.buffer.set_caller(Some(kind));
            let outcome = common.buffer.insert(cvar.text(), Rights::Operator);
            common.buffer.set_caller(caller);
            outcome.unwrap_or_else(|error| common.warn(format_args!("{}: {error}", cvar.name())));
        }
        (Rights::Remote, Rights::Operator) => common.queue(cvar.text(), Rights::Remote),
        (_, writer) => common.queue(cvar.text(), writer),
    }
    common.cvars.force(cvar.name(), "", Rights::Operator).ok();
}
