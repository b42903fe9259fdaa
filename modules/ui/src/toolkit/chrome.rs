//! What surrounds the widgets: backdrops, titles, panels, dialogs and hints for the keys.

use glam::Vec2;
use harena_sdk::graphics::Rect;

use super::{Align, Device, Frame, Input, Layout, theme};

/// The most room that a page takes, so that it holds together in a very wide window.
const LARGEST_PAGE: Vec2 = Vec2::new(1240.0, 760.0);
const DIALOG_MARGIN: f32 = 26.0;
const DIALOG_TITLE: f32 = 46.0;
/// What stands for each key of a hint on a gamepad. Other keys go unmentioned there.
const PAD_HINTS: [(&str, &str); 6] =
    [("Enter", "A"), ("Esc", "B"), ("Del", "X"), ("F5", "Y"), ("Ctrl+Tab", "LB RB"), ("Arrows", "Stick")];

impl Frame<'_> {
    /// The part of the canvas that a page's content goes in.
    pub fn page(&self) -> Rect {
        let inner = self.canvas.bounds().inset(32.0, 18.0);
        let size = inner.size.min(LARGEST_PAGE);
        inner.centered(size.x, size.y)
    }

    /// Covers the canvas with the background. A match still shows through a little.
    pub fn backdrop(&mut self) {
        let opacity = if self.over_match { 0.95 } else { 1.0 };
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
        body.cut_top(12.0);
        self.back_link(&mut header, title);
        self.hints(body.cut_bottom(22.0), hints);
        body.cut_bottom(12.0);
        (header, body)
    }

    /// Shades the left of a match for a column of entries, with hints under it. Returns the column.
    pub fn drawer(&mut self, hints: &[(&str, &str)]) -> Rect {
        let mut column = self.page().cut_left(440.0).inset(24.0, 0.0);
        let mut rest = self.canvas.bounds();
        let [shade, veil] = [0.95, 0.25].map(|opacity| theme::BACKGROUND.faded(opacity));
        self.canvas.fill(rest.cut_left(column.position.x + 280.0), shade);
        self.canvas.blend_across(rest.cut_left(400.0), [shade, veil]);
        self.canvas.fill(rest, veil);
        self.hints(column.last_row(22.0), hints);
        column
    }

    /// Takes a title off the left of `header`. A click on it is as good as Escape.
    pub fn back_link(&mut self, header: &mut Rect, title: &str) {
        let mut link =
            header.cut_left((28.0 + self.canvas.text_width(title, theme::TITLE)).min(header.size.x));
        let hovered = link.contains(self.pointer);
        if hovered && self.take(Input::Press) {
            self.input = Some(Input::Back);
        }
        self.canvas.chevron(link.cut_left(28.0).cut_left(16.0), -9.0, theme::ACCENT);
        self.canvas.text(
            link,
            title,
            theme::TITLE.colored(if hovered { theme::ACCENT } else { theme::TEXT }),
        );
    }

    /// Veils what is behind, and draws a box with a title. Returns the room in it, which has this size.
    pub fn dialog(&mut self, title: &str, width: f32, height: f32) -> Rect {
        self.canvas.fill(self.canvas.bounds(), theme::BACKGROUND.faded(0.8));
        let panel = self.page().centered(width, height + DIALOG_TITLE).inset(-DIALOG_MARGIN, -DIALOG_MARGIN);
        self.canvas.fill(panel, theme::BACKGROUND);
        self.canvas.outline(panel, 1.0, theme::LINE);
        self.canvas.fill(panel.inset(-1.0, -1.0).cut_top(4.0), theme::ACCENT);
        let mut room = panel.inset(DIALOG_MARGIN, DIALOG_MARGIN);
        self.canvas.text(room.cut_top(DIALOG_TITLE).cut_top(32.0), title, theme::TITLE);
        room
    }

    /// The most height that [`Self::dialog`] has room for.
    pub fn tallest_dialog(&self) -> f32 {
        self.page().size.y - 2.0 * DIALOG_MARGIN - DIALOG_TITLE
    }

    /// Draws a panel, and returns the room inside its margin.
    pub fn panel(&mut self, rect: Rect) -> Rect {
        self.canvas.fill(rect, theme::PANEL);
        rect.inset(theme::PADDING, theme::PADDING - 2.0)
    }

    /// The heading of a group of widgets.
    pub fn heading(&mut self, rect: Rect, title: &str) {
        self.canvas.text(rect, title, theme::STRONG.colored(theme::ACCENT));
    }

    /// Says why there is nothing in `rect`.
    pub fn placeholder(&mut self, rect: Rect, reason: &str) {
        self.canvas.text(rect, reason, theme::BODY.colored(theme::MUTED).aligned(Align::Center));
    }

    /// Lists keys, and what each does. On a gamepad, its buttons are named instead.
    pub fn hints(&mut self, mut rect: Rect, hints: &[(&str, &str)]) {
        if self.is_covered {
            return;
        }
        for &(key, effect) in hints {
            let on_pad = PAD_HINTS.iter().find(|hint| hint.0 == key).map(|hint| hint.1);
            let Some(key) = (if self.device == Device::Pad { on_pad } else { Some(key) }) else { continue };
            let cap = rect.cut_left(self.canvas.text_width(key, theme::NOTE) + 14.0);
            self.canvas.fill(cap, theme::RAISED);
            self.canvas.text(cap, key, theme::NOTE.colored(theme::TEXT).aligned(Align::Center));
            rect.cut_left(8.0);
            let label = rect.cut_left(self.canvas.text_width(effect, theme::NOTE) + 22.0);
            self.canvas.text(label, effect, theme::NOTE);
        }
    }
}
