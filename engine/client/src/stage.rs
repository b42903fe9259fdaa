//! The part of the client that cgame and ui work on, and the syscalls over it.

mod audio;
mod cinema;
mod graphics;
mod hosts;
mod present;
mod refusals;

use std::time::Duration;

use harena_browser::Browser;
use harena_collision::CollisionMap;
use harena_common::Common;
use harena_formats::bsp::Bsp;
use harena_renderer::Renderer;
use harena_sound::Sound;
use harena_vm::host::{AssetError, Violation};

use self::refusals::Refused;
use crate::Desktop;
use crate::cinema::Cinema;
use crate::connection::{Connection, Link};
use crate::filming::Filming;
use crate::hearing::Hearing;
use crate::input::Binds;
use crate::keyboard::Keyboard;
use crate::screenshot::Screenshot;
use crate::session::Session;
use crate::settings::Settings;

pub(crate) struct Stage {
    pub renderer: Renderer,
    pub sound: Sound,
    pub hearing: Hearing,
    pub cinema: Cinema,
    /// While `video` writes a file.
    pub filming: Option<Filming>,
    pub connection: Option<Connection>,
    pub keyboard: Keyboard,
    pub browser: Browser,
    /// The monitor that the window is on.
    pub desktop: Desktop,
    /// How long until the video settings on trial are taken back.
    pub trial_left: Option<Duration>,
    /// The sum of all frames, in game time.
    pub now: Duration,
    /// The same in real time, which the network goes by, and its last term.
    pub real: Duration,
    pub last_frame: Duration,
    /// That term by a finer clock, if there is one.
    pub exact_frame: Option<Duration>,
    /// To be taken of the next picture.
    pub screenshots: Vec<Screenshot>,
    /// Whether cgame has drawn the map since it was loaded. Until it has a snapshot, it shows a loading screen.
    pub has_shown_map: bool,
    refused: Refused,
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
            hearing: Hearing::default(),
            cinema: Cinema::default(),
            filming: None,
            connection: None,
            keyboard: Keyboard::new(binds),
            browser,
            desktop: Desktop::default(),
            trial_left: None,
            now: Duration::ZERO,
            real: Duration::ZERO,
            last_frame: Duration::ZERO,
            exact_frame: None,
            screenshots: Vec::new(),
            has_shown_map: false,
            refused: Refused::default(),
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
        self.renderer.reset(common.vfs.clone(), self.settings.look.read(&common.cvars));
        self.sound.reset();
        self.cinema.clear();
        (self.has_shown_map, self.refused) = Default::default();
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

    fn report_warnings(&mut self, common: &mut Common) {
        self.renderer.take_warnings().into_iter().for_each(|warning| common.warn(warning));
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
