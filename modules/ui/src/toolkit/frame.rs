//! One run of a page: who has the focus, and who gets the input.

use glam::Vec2;
use harena_sdk::graphics::Rect;
use harena_sdk::ui::Key;

use super::{Canvas, Controls, Cue, Device, Focus, Input, Transcript};

/// How a widget stands in this run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// It has the keyboard.
    pub focused: bool,
    /// The pointer is over it. That never moves the focus, so a resting mouse cannot disturb the keys.
    pub hovered: bool,
    /// The mouse button has just gone down on it.
    pub pressed: bool,
    /// The mouse button went down on it, and the pointer has just moved.
    pub dragged: bool,
}

/// What a page is given to lay itself out with.
pub struct Frame<'a> {
    /// What to draw on.
    pub canvas: Canvas<'a>,
    /// Milliseconds, for animation.
    pub time: i32,
    /// Where the pointer is; outside the canvas while the mouse is not in use.
    pub pointer: Vec2,
    /// What the player has in hand.
    pub device: Device,
    pub(super) over_match: bool,
    pub(super) focus: &'a mut Focus,
    pub(super) input: Option<Input>,
    /// The page lies under a dialog.
    pub(super) is_covered: bool,
    cue: Option<Cue>,
}

impl<'a> Frame<'a> {
    pub(super) fn new(
        canvas: Canvas<'a>,
        focus: &'a mut Focus,
        mut input: Option<Input>,
        controls: &Controls,
        time: i32,
        over_match: bool,
    ) -> Self {
        let (device, mut cue) = (controls.device(), None);
        if matches!(input, Some(Input::Press | Input::Release)) {
            focus.grabbed = None;
        }
        if device != Device::Pad {
            focus.keyboard = None;
        }
        if let (Some(keyboard), Some(pressed)) = (focus.keyboard, input) {
            (focus.keyboard, input) = keyboard.press(pressed);
            cue = Some(Cue::Move);
        }
        focus.places.clear();
        focus.is_capturing = false;
        let pointer = controls.pointer().map_or(Vec2::NEG_ONE, |pixel| canvas.locate(pixel));
        Self { canvas, time, pointer, device, over_match, focus, input, is_covered: false, cue }
    }

    /// The run of a page that lies under a dialog, and so has no pointer and no hints.
    pub fn covered(self) -> Self {
        Self { pointer: Vec2::NEG_ONE, is_covered: true, ..self }
    }

    /// A run that also writes down all the text that it shows.
    pub fn transcribed(mut self, transcript: &'a mut Transcript) -> Self {
        self.canvas.transcript = Some(transcript);
        self
    }

    /// Ends the run. Arrows and Tab that no widget took move the focus. Returns the sound to play.
    pub fn finish(mut self) -> Option<Cue> {
        self.focus.has_run = true;
        if self.focus.steer(self.input) {
            self.sound(Cue::Move);
        }
        if let (Some(keyboard), Some(&field)) =
            (self.focus.keyboard, self.focus.places.get(self.focus.current))
        {
            keyboard.draw(&mut self, field);
        }
        self.cue
    }

    /// Takes the input if it is `wanted`, so that nothing else acts on it.
    pub fn take(&mut self, wanted: Input) -> bool {
        self.input.take_if(|input| *input == wanted).is_some()
    }

    /// Takes the input if `meaning` makes something of it.
    pub fn take_as<T>(&mut self, meaning: impl FnOnce(Input) -> Option<T>) -> Option<T> {
        meaning(self.input?).inspect(|_| self.input = None)
    }

    /// Asks for the next key, whatever it usually does, and returns it once it has come. Ask in each run.
    pub fn capture_key(&mut self) -> Option<Key> {
        let key = self.take_as(|input| if let Input::Captured(key) = input { Some(key) } else { None });
        self.focus.is_capturing = key.is_none();
        key
    }

    /// Asks for a sound.
    pub fn sound(&mut self, cue: Cue) {
        self.cue = Some(cue);
    }

    /// Makes `rect` the next widget that can have the focus.
    pub fn claim(&mut self, rect: Rect) -> Look {
        let index = self.focus.places.len();
        self.focus.places.push(rect);
        let hovered = rect.contains(self.pointer);
        let pressed = hovered && self.take(Input::Press);
        if pressed {
            self.focus.set(index);
            self.focus.grabbed = Some(index);
        }
        let dragged = self.focus.grabbed == Some(index) && self.take(Input::Drag);
        let focused = self.focus.current == index;
        if focused {
            self.canvas.note_focus();
        }
        Look { focused, hovered, pressed, dragged }
    }

    /// Gives the focus to the widget that is named next.
    pub fn focus_next(&mut self) {
        self.focus.set(self.focus.places.len());
    }

    /// Likewise if a character is being typed, for a page's only text field.
    pub fn focus_next_if_typing(&mut self) {
        if matches!(self.input, Some(Input::Character(_))) {
            self.focus_next();
        }
    }

    /// Has the page open with the focus on the widget that is named next.
    pub fn prefer_next(&mut self) {
        if !self.focus.has_run {
            self.focus_next();
        }
    }

    /// Whether the widget that is named next has the focus.
    pub fn is_next_focused(&self) -> bool {
        self.focus.current == self.focus.places.len()
    }
}
