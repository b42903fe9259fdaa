//! A small immediate-mode widget toolkit.
//!
//! A page is a function over a [`Frame`]: it cuts the screen into rectangles and names a widget for each. It
//! runs once for every input, with nothing drawn, and once to draw, with no input. So no key waits for a
//! frame, and a page can be tested without an engine.
//!
//! Every widget works by mouse, keyboard and gamepad. The arrows move the focus by where the widgets lie.
//!
//! Lengths are in units. The canvas is at least 960 by 540 of them and has the window's shape.

mod canvas;
mod chrome;
mod fields;
mod focus;
mod frame;
mod gallery;
mod input;
mod keyboard;
mod layout;
mod scroller;
mod table;
mod text;
pub mod theme;
mod widgets;

use glam::Vec2;
use harena_sdk::audio::{Sound, Source};
use harena_sdk::graphics::Screen;

use canvas::Art;
pub use canvas::Canvas;
pub use focus::Focus;
pub use frame::{Frame, Look};
pub use gallery::{Card, Gallery, SCROLL_BAR};
pub use harena_sdk::graphics::Align;
pub use input::{Controls, Device, FIRST_PAD_KEY, Input, PAD_START};
pub use layout::Layout;
pub use scroller::Scroller;
pub use table::Column;
pub use text::{Style, Transcript};

/// A sound of the menus.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cue {
    /// Something was chosen.
    Accept,
    /// The focus or a value moved.
    Move,
    /// A page closed.
    Back,
    /// Nothing can be done.
    Refuse,
}

/// What all pages share. The default has no art or sound, and makes no syscalls until it draws.
#[derive(Default)]
pub struct Toolkit {
    /// The keyboard, the mouse and the gamepad.
    pub controls: Controls,
    /// Whether a match shows through the menus.
    pub over_match: bool,
    art: Art,
    sounds: [Option<Sound>; 4],
    pixels: Vec2,
    time: i32,
}

impl Toolkit {
    /// Loads the sounds. Those that are missing are done without.
    pub fn load() -> Self {
        let sounds = [1, 2, 3, 4].map(|number| Sound::load(&format!("sound/misc/menu{number}.wav")).ok());
        Self { art: Art::load(), sounds, ..Self::default() }
    }

    /// Notes the window's size and the time, before a page is drawn.
    pub fn begin_drawing(&mut self, pixels: Vec2, time: i32) {
        (self.pixels, self.time) = (pixels, time);
        self.art.renew_allowance();
    }

    /// Starts one run of a page, to draw on `screen` or to handle `input`.
    pub fn frame<'a>(
        &'a mut self,
        focus: &'a mut Focus,
        screen: Option<&'a mut Screen>,
        input: Option<Input>,
    ) -> Frame<'a> {
        let canvas = Canvas::new(screen, &mut self.art, self.pixels);
        Frame::new(canvas, focus, input, &self.controls, self.time, self.over_match)
    }

    /// Plays a sound.
    pub fn play(&self, cue: Cue) {
        if let Some(sound) = self.sounds[cue as usize] {
            sound.play(Source::Listener, 0);
        }
    }
}
