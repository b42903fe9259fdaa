//! The whole game, off screen and in simulated time.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use harena_app::{Engine, Launcher};
use harena_client::{Devices, Input, Key};
use harena_console::Rights;
use harena_renderer::Target;
use harena_sound::{Mixer, Sound};
use harena_vm::Runtime;
use harena_vm::host::Phase;
use image::RgbImage;

use crate::home::{self, Home, Transcript};

/// The length of a frame, in milliseconds.
pub const FRAME: i32 = 25;

/// A software rasteriser does the drawing, so the picture is small.
const SIZE: UVec2 = UVec2::new(320, 240);

/// A player's desk: a screen, speakers and a keyboard. Only the frames of screenshots are drawn.
pub struct Desk {
    /// The game.
    pub engine: Engine,
    /// What the speakers would play.
    pub speakers: Mixer,
    /// The home folder.
    pub home: Home,
    transcript: Transcript,
}

impl Desk {
    /// A player in a match on `map`, with cheats.
    pub fn on_map(map: &str) -> Self {
        let mut desk = Self::start(Home::default(), &format!("+devmap {map}"));
        desk.wait_for(Phase::Playing);
        desk.run_for(500);
        desk
    }

    /// A game that has run the command line `arguments`, and one frame.
    pub fn start(home: Home, arguments: &str) -> Self {
        Self::start_with(home::runtime(), SIZE, home, arguments)
    }

    /// Like [`Self::start`], with a runtime and a screen of one's own.
    pub fn start_with(runtime: Arc<Runtime>, size: UVec2, home: Home, arguments: &str) -> Self {
        let (common, transcript) = home.start(&format!("+set r_skipBackEnd 1 {arguments}"), false);
        let (sound, speakers) = Sound::offline(22_050);
        let engine =
            Launcher::new(common, runtime, 1).finish(Devices { target: Target::Offscreen, size, sound });
        let mut desk =
            Self { engine: engine.unwrap_or_else(|error| panic!("{error}")), speakers, home, transcript };
        desk.run_for(FRAME);
        desk
    }

    /// Runs text as the operator, in the next frame.
    pub fn operate(&mut self, text: &str) {
        self.engine.common.queue(text, Rights::Operator);
        self.run_for(FRAME);
    }

    /// Presses and releases a key, and runs a frame.
    pub fn tap(&mut self, key: Key) {
        self.input(Input::Press(key));
        self.input(Input::Release(key));
        self.run_for(FRAME);
    }

    /// Clicks on a pixel, and runs a frame.
    pub fn click(&mut self, x: f32, y: f32) {
        self.input(Input::Pointer(Vec2::new(x, y)));
        self.tap(Key::named("MOUSE1").expect("a key"));
    }

    /// Types characters.
    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|character| self.input(Input::Character(character)));
    }

    /// Passes one input to the client.
    pub fn input(&mut self, input: Input) {
        self.engine.client.input(&mut self.engine.common, input);
    }

    /// Lets `milliseconds` pass.
    pub fn run_for(&mut self, milliseconds: i32) {
        for _ in 0..milliseconds / FRAME {
            self.engine.frame(FRAME).unwrap_or_else(|error| panic!("{error}"));
        }
    }

    /// Runs until the client is in `phase`, which must be within a second.
    pub fn wait_for(&mut self, phase: Phase) {
        for _ in 0..1000 / FRAME {
            self.run_for(FRAME);
            if self.engine.client.phase() == phase {
                return;
            }
        }
        panic!("the client is {:?}, not {phase:?}:\n{}", self.engine.client.phase(), self.console());
    }

    /// The screen in the next frame.
    pub fn picture(&mut self) -> RgbImage {
        self.operate("screenshotPNG desk");
        let files = self.engine.client.files_for(&self.engine.common, Rights::Operator);
        let file = files.writable_dir().join("screenshots/desk.png");
        let picture = image::open(&file).unwrap_or_else(|error| panic!("{error}\n{}", self.console()));
        std::fs::remove_file(file).expect("a file that was just read");
        picture.into_rgb8()
    }

    /// All that the engine has printed.
    pub fn console(&self) -> String {
        self.transcript.text()
    }

    /// What the engine has printed since the last call, which is then forgotten.
    pub fn take_console(&mut self) -> String {
        self.transcript.take()
    }

    /// A cvar's value; empty if it does not exist.
    pub fn cvar(&self, name: &str) -> &str {
        self.engine.common.cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text())
    }

    /// The match's time, as far as the player has moved in it.
    pub fn level_time(&self) -> i32 {
        self.engine.client.player().expect("a match").command_time
    }

    /// The energy in the next second from the speakers, with no more frames run.
    pub fn listen(&mut self) -> f32 {
        let mut second = vec![[0.0; 2]; 22_050];
        self.speakers.mix(&mut second);
        second.as_flattened().iter().map(|sample| sample * sample).sum()
    }

    /// Quits, and leaves the home folder for another start.
    pub fn quit(self) -> Home {
        self.home
    }
}
