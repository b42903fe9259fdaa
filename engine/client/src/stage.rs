//! The part of the client that cgame and ui work on, and the syscalls over it.

use std::time::Duration;

use glam::{Vec2, Vec3};
use harena_browser::Browser;
use harena_collision::CollisionMap;
use harena_common::{Common, Gauge};
use harena_console::Rights;
use harena_formats::bsp::Bsp;
use harena_protocol::{Snapshot, UserCommand};
use harena_renderer::{Output, RenderError, Renderer};
use harena_scene::{Illumination, ModelId, Orientation, Pose, Quad, Scene, ShaderId, ShaderUse, SkinId};
use harena_sound::{
    Frame, Listener, Loop, MAX_NAME_LENGTH, MAX_SOUND_BYTES, MAX_SOUNDS, Sample, Sound, SoundId, Source,
};
use harena_vm::host::{
    AssetError, CgameHost, Checked, Joining, MediaHost, Phase, Progress, ServerCommand, SoundSource,
    Soundscape, UiHost, Violation,
};

use crate::connection::{Connection, Link};
use crate::input::Binds;
use crate::keyboard::Keyboard;
use crate::screenshot::Screenshot;
use crate::session::Session;
use crate::settings::Settings;

/// A module that shows its progress as it loads gets a picture at most this often, in milliseconds.
const PROGRESS_INTERVAL: i32 = 100;

pub(crate) struct Stage {
    pub renderer: Renderer,
    pub sound: Sound,
    pub connection: Option<Connection>,
    pub keyboard: Keyboard,
    pub browser: Browser,
    /// The sum of all frames, in game time.
    pub now: Duration,
    /// The same in real time, which the network goes by, and its last term.
    pub real: Duration,
    pub last_frame: Duration,
    /// To be taken of the next picture.
    pub screenshots: Vec<Screenshot>,
    settings: Settings,
    map: Option<CollisionMap>,
    entity_text: String,
    /// By the live clock.
    progress_shown_at: Option<i32>,
    /// What cgame has chosen for the user commands.
    pub weapon: u8,
    pub sensitivity: f32,
}

impl Stage {
    pub fn new(renderer: Renderer, sound: Sound, binds: Binds, browser: Browser, settings: Settings) -> Self {
        Self {
            renderer,
            sound,
            connection: None,
            keyboard: Keyboard::new(binds),
            browser,
            now: Duration::ZERO,
            real: Duration::ZERO,
            last_frame: Duration::ZERO,
            screenshots: Vec::new(),
            settings,
            map: None,
            entity_text: String::new(),
            progress_shown_at: None,
            weapon: 0,
            sensitivity: 1.0,
        }
    }

    pub fn session(&self) -> Option<&Session> {
        self.connection.as_ref()?.session.as_ref()
    }

    pub fn session_mut(&mut self) -> Option<&mut Session> {
        self.connection.as_mut()?.session.as_mut()
    }

    pub fn link_mut(&mut self) -> Option<&mut Link> {
        self.connection.as_mut()?.link_mut()
    }

    pub fn plays_demo(&self) -> bool {
        self.connection.as_ref().is_some_and(Connection::is_demo)
    }

    /// Forgets the map and every asset. No module may be running.
    pub fn clear(&mut self, common: &mut Common) {
        self.renderer.reset(common.vfs.clone(), self.settings.renderer(&common.cvars));
        self.sound.reset();
        (self.map, self.weapon, self.sensitivity) = (None, 0, 1.0);
        self.report_warnings(common);
    }

    pub fn load_map(&mut self, common: &mut Common, name: &str) -> Result<(), Box<dyn std::error::Error>> {
        let file = format!("maps/{name}.bsp");
        let bsp = Bsp::parse(&file, &common.vfs.read(&file)?)?;
        self.map = Some(CollisionMap::new(&file, &bsp)?);
        bsp.entity_text().clone_into(&mut self.entity_text);
        self.renderer.load_world(&file, &bsp)?;
        self.report_warnings(common);
        Ok(())
    }

    /// Ends the frame. Unless it is `wanted` or a screenshot is due, nobody sees it.
    pub fn present(&mut self, common: &mut Common, wanted: bool) -> Result<(), RenderError> {
        self.sound.set_volume(common.cvars[self.settings.volume].float());
        if let Some(error) = self.sound.take_error() {
            common.warn(format_args!("{error}; the game goes on without sound"));
        }
        self.renderer.set_gamma(common.cvars[self.settings.gamma].float());
        // A module that could freeze the screen could hide the console and the prompt.
        let skip = &common.cvars[self.settings.skip_back_end];
        let output = if !self.screenshots.is_empty() {
            Output::Capture
        } else if wanted && !(skip.bool() && skip.writer() == Rights::Operator) {
            Output::Present
        } else {
            Output::Discard
        };
        let picture = self.renderer.end_frame(self.time(), output)?;
        self.note_use(common);
        self.report_warnings(common);
        if let Some(picture) = picture {
            self.screenshots.drain(..).for_each(|screenshot| screenshot.save(common, &picture));
        }
        Ok(())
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

    fn report_warnings(&mut self, common: &mut Common) {
        self.renderer.take_warnings().into_iter().for_each(|warning| common.warn(warning));
    }

    fn registered<T>(
        &mut self,
        common: &mut Common,
        outcome: Result<T, harena_renderer::AssetError>,
    ) -> Result<T, AssetError> {
        self.report_warnings(common);
        outcome.map_err(|error| match error {
            harena_renderer::AssetError::Missing(name) => missing(common, &name),
            error => unusable(common, error),
        })
    }

    fn shared_string(&self, index: usize) -> &str {
        self.session().map_or("", |session| session.configstrings.get(index))
    }
}

/// Modules try optional files, so it is for them to say when a missing one matters.
fn missing(common: &mut Common, name: &str) -> AssetError {
    common.debug(format_args!("{name}: not found"));
    AssetError::Missing
}

fn unusable(common: &mut Common, error: impl ToString) -> AssetError {
    common.warn(error.to_string());
    AssetError::Unusable(common.hide_paths(&error.to_string()))
}

fn violation(error: impl ToString) -> Violation {
    Violation(error.to_string())
}

impl MediaHost for Stage {
    fn screen_size(&self) -> Vec2 {
        self.renderer.size().as_vec2()
    }

    fn register_model(&mut self, common: &mut Common, name: &str) -> Result<ModelId, AssetError> {
        let outcome = self.renderer.register_model(name);
        self.registered(common, outcome)
    }

    fn register_skin(&mut self, common: &mut Common, name: &str) -> Result<SkinId, AssetError> {
        let outcome = self.renderer.register_skin(name);
        self.registered(common, outcome)
    }

    fn register_shader(
        &mut self,
        common: &mut Common,
        name: &str,
        usage: ShaderUse,
    ) -> Result<ShaderId, AssetError> {
        let outcome = self.renderer.register_shader(name, usage);
        self.registered(common, outcome)
    }

    fn model_bounds(&self, model: ModelId) -> Checked<(Vec3, Vec3)> {
        self.renderer.model_bounds(model).map_err(violation)
    }

    fn tag(&self, model: ModelId, pose: Pose, name: &str) -> Checked<Option<Orientation>> {
        let pose =
            if pose.fraction.is_finite() { pose } else { Pose { from: pose.to, fraction: 0.0, ..pose } };
        self.renderer.tag(model, pose, name).map_err(violation)
    }

    fn draw_scene(&mut self, scene: &Scene) -> Checked {
        self.renderer.draw_scene(scene).map_err(violation)
    }

    fn draw_quads(&mut self, quads: &[Quad]) -> Checked {
        self.renderer.draw_quads(quads).map_err(violation)
    }

    fn show_progress(&mut self, common: &mut Common) -> Checked {
        // These pictures have no prompt on them.
        let is_due = common.request().is_none()
            && self.progress_shown_at.is_none_or(|at| common.now().wrapping_sub(at) >= PROGRESS_INTERVAL);
        self.present(common, is_due).map_err(violation)?;
        if is_due {
            self.progress_shown_at = Some(common.now());
        }
        Ok(())
    }

    fn register_sound(&mut self, common: &mut Common, name: &str) -> Result<u32, AssetError> {
        if harena_formats::text::len(name) > MAX_NAME_LENGTH {
            return Err(unusable(
                common,
                format_args!("a sound's name is longer than {MAX_NAME_LENGTH} bytes"),
            ));
        }
        if let Some(known) = self.sound.find(name) {
            return Ok(known.0);
        }
        let stem = name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(name, |(stem, _)| stem);
        let names = [name.to_owned(), format!("{stem}.wav"), format!("{stem}.ogg")];
        let Some(file) = names.into_iter().find(|file| common.vfs.exists(file)) else {
            return Err(missing(common, name));
        };
        let bytes = common.vfs.read(&file).map_err(|error| unusable(common, error))?;
        let id = Sample::decode(&file, bytes).and_then(|sample| self.sound.register(name, sample));
        id.map(|id| id.0).map_err(|error| unusable(common, error))
    }

    fn play_sound(&mut self, sound: u32, source: SoundSource, channel: u8) -> Checked {
        let source = match source {
            SoundSource::Listener => Source::Listener,
            SoundSource::Entity(entity) => Source::Entity(entity),
            SoundSource::Point((entity, origin)) => Source::Point { entity, origin },
        };
        self.sound.play(SoundId(sound), source, channel).map_err(violation)
    }

    fn update_sound(&mut self, soundscape: &Soundscape) -> Checked {
        let Soundscape { listener, ears, emitters, loops } = soundscape;
        let loops: Vec<Loop> = loops
            .iter()
            .map(|&(sound, (entity, origin))| Loop { entity, sound: SoundId(sound), origin })
            .collect();
        let listener = Listener { entity: *listener, origin: ears.origin, axes: ears.axes };
        self.sound.update(&Frame { listener, positions: emitters, loops: &loops }).map_err(violation)
    }
}

impl CgameHost for Stage {
    fn map(&self) -> Checked<&CollisionMap> {
        self.map.as_ref().ok_or_else(|| violation("no map is loaded"))
    }

    fn entity_text(&self) -> &str {
        &self.entity_text
    }

    fn light_at(&self, point: Vec3) -> Option<Illumination> {
        self.renderer.light_at(point)
    }

    fn is_demo(&self) -> bool {
        self.plays_demo()
    }

    fn progress(&self) -> Progress {
        self.session().map(Session::progress).unwrap_or_default()
    }

    fn snapshot(&self, number: i32) -> Option<&(Snapshot, i32)> {
        self.session()?.snapshot(number)
    }

    fn server_command(&mut self, common: &mut Common, number: i32) -> Option<ServerCommand> {
        self.session_mut()?.command(common, number)
    }

    fn next_snapshot(&mut self) -> Option<(Snapshot, i32)> {
        self.session_mut()?.next_snapshot()
    }

    fn next_server_command(&mut self, common: &mut Common, sequence: i32) -> Option<ServerCommand> {
        self.session_mut()?.next_command(common, sequence)
    }

    fn configstring(&self, index: usize) -> &str {
        self.shared_string(index)
    }

    fn user_commands(&self) -> &[UserCommand] {
        self.session().map_or(&[], |session| &session.input)
    }

    fn set_input(&mut self, weapon: u8, sensitivity: f32) {
        (self.weapon, self.sensitivity) = (weapon, if sensitivity.is_finite() { sensitivity } else { 1.0 });
    }

    fn send_command(&mut self, common: &mut Common, text: &str) {
        if let Some(connection) = &mut self.connection {
            connection.send_command(common, text);
        }
    }
}

impl UiHost for Stage {
    fn time(&self) -> i32 {
        self.now.as_millis() as i32
    }

    fn server_name(&self) -> &str {
        self.connection.as_ref().map_or("", |connection| &connection.name)
    }

    fn is_demo(&self) -> bool {
        self.plays_demo()
    }

    fn joining(&self) -> Option<Joining> {
        let connection = self.connection.as_ref().filter(|connection| connection.session.is_none());
        connection.map(|connection| connection.joining(self.real))
    }

    fn browser(&mut self) -> &mut Browser {
        &mut self.browser
    }

    fn slot(&self) -> Option<u8> {
        self.session().map(|session| session.client)
    }

    fn phase(&self) -> Phase {
        match self.connection.as_ref().map(|connection| &connection.session) {
            None => Phase::Disconnected,
            Some(None) => Phase::Connecting,
            Some(Some(Session { clock: None, .. })) => Phase::Loading,
            Some(Some(_)) => Phase::Playing,
        }
    }

    fn configstring(&self, index: usize) -> &str {
        self.shared_string(index)
    }
}
