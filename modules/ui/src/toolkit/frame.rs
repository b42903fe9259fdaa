//! One run of a page: who has the focus, who gets the input, and what surrounds every page.

use glam::Vec2;
use harena_sdk::graphics::Rect;

use super::{Canvas, Cue, Input, Layout, theme};

/// The most room that a page takes, so that it holds together in a very wide window.
const LARGEST_PAGE: Vec2 = Vec2::new(1240.0, 760.0);

/// Which of a page's widgets has the keyboard. Widgets are counted in the order the page names them.
#[derive(Debug, Default)]
pub struct Focus {
    current: usize,
    /// The widget on which the mouse button last went down.
    grabbed: Option<usize>,
}

/// How a widget stands in this run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    /// Where the pointer is; outside the canvas until it has been seen.
    pub pointer: Vec2,
    over_match: bool,
    focus: &'a mut Focus,
    input: Option<Input>,
    widgets: usize,
    cue: Option<Cue>,
}

impl<'a> Frame<'a> {
    pub(super) fn new(
        canvas: Canvas<'a>,
        focus: &'a mut Focus,
        input: Option<Input>,
        pointer: Option<Vec2>,
        time: i32,
        over_match: bool,
    ) -> Self {
        if input == Some(Input::Press) {
            focus.grabbed = None;
        }
        let pointer = pointer.map_or(Vec2::NEG_ONE, |pixel| canvas.locate(pixel));
        Self { canvas, time, pointer, over_match, focus, input, widgets: 0, cue: None }
    }

    /// Ends the run. Arrows and Tab that no widget took move the focus. Returns the sound to play.
    pub fn finish(mut self) -> Option<Cue> {
        let count = self.widgets.max(1);
        let step = match self.input {
            Some(Input::Next | Input::Down) => 1,
            Some(Input::Previous | Input::Up) => count - 1,
            _ => 0,
        };
        self.focus.current = (self.focus.current.min(count - 1) + step) % count;
        if step % count != 0 {
            self.sound(Cue::Move);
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

    /// Asks for a sound.
    pub fn sound(&mut self, cue: Cue) {
        self.cue = Some(cue);
    }

    /// Makes `rect` the next widget that can have the focus.
    pub fn claim(&mut self, rect: Rect) -> Look {
        let index = self.widgets;
        self.widgets += 1;
        let hovered = rect.contains(self.pointer);
        let pressed = hovered && self.take(Input::Press);
        if pressed {
            *self.focus = Focus { current: index, grabbed: Some(index) };
        }
        let dragged = self.focus.grabbed == Some(index) && self.take(Input::Drag);
        Look { focused: self.focus.current == index, hovered, pressed, dragged }
    }

    /// Gives the focus to the widget that is named next.
    pub fn focus_next(&mut self) {
        self.focus.current = self.widgets;
    }

    /// Gives the focus to the page's first widget.
    pub fn focus_first(&mut self) {
        self.focus.current = 0;
    }

    /// Whether the widget that is named next has the focus.
    pub fn is_next_focused(&self) -> bool {
        self.focus.current == self.widgets
    }

    /// The part of the canvas that a page's content goes in.
    pub fn page(&self) -> Rect {
        let inner = self.canvas.bounds().inset(32.0, 18.0);
        let size = inner.size.min(LARGEST_PAGE);
        inner.centered(size.x, size.y)
    }

    /// Covers the canvas with the background. A match still shows through a little.
    pub fn backdrop(&mut self) {
        let opacity = if self.over_match { 0.96 } else { 1.0 };
        let mut bounds = self.canvas.bounds();
        self.canvas.fill(bounds.cut_top(bounds.size.y * 0.4), theme::BACKGROUND.faded(opacity));
        self.canvas.blend_down(bounds, [theme::BACKGROUND, theme::EMBER].map(|color| color.faded(opacity)));
    }

    /// Draws what surrounds a page: the backdrop, a title that leads back when clicked, and hints for the
    /// keys. Returns the room beside the title, and the room for the content.
    pub fn sheet(&mut self, title: &str, hints: &[(&str, &str)]) -> (Rect, Rect) {
        self.backdrop();
        let mut body = self.page();
        let mut header = body.cut_top(44.0);
        body.cut_top(14.0);
        self.hints(body.cut_bottom(22.0), hints);
        body.cut_bottom(14.0);

        let mut link = header.cut_left(30.0 + self.canvas.text_width(title, theme::TITLE));
        let hovered = link.contains(self.pointer);
        if hovered && self.take(Input::Press) {
            self.input = Some(Input::Back);
        }
        self.canvas.chevron(link.cut_left(30.0).cut_left(16.0), -9.0, theme::ACCENT);
        self.canvas.text(
            link,
            title,
            theme::TITLE.colored(if hovered { theme::ACCENT } else { theme::TEXT }),
        );
        (header, body)
    }

    /// Lists keys, and what each does.
    pub fn hints(&mut self, mut rect: Rect, hints: &[(&str, &str)]) {
        for (key, effect) in hints {
            let cap = rect.cut_left(self.canvas.text_width(key, theme::NOTE) + 14.0);
            self.canvas.fill(cap, theme::RAISED);
            self.canvas.text(cap.inset(7.0, 0.0), key, theme::NOTE.colored(theme::TEXT));
            rect.cut_left(8.0);
            let label = rect.cut_left(self.canvas.text_width(effect, theme::NOTE) + 22.0);
            self.canvas.text(label, effect, theme::NOTE);
        }
    }
}
