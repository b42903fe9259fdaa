//! Why a match ended or could not start.

use harena_sdk::text;

use crate::toolkit::{Frame, Input, Layout, theme};
use crate::{Page, Transition};

const WIDTH: f32 = 760.0;
const MARGIN: f32 = 28.0;
const LINE_HEIGHT: f32 = 22.0;
const TITLE_HEIGHT: f32 = 48.0;
/// The height of everything but the message.
const TRIM: f32 = 3.0 * MARGIN + TITLE_HEIGHT + theme::BUTTON;

/// A message, wrapped, and scrolling if it is as long as a backtrace.
pub struct ErrorDialog {
    message: String,
    first_line: usize,
}

impl ErrorDialog {
    /// A dialog that shows `message`.
    pub fn new(message: &str) -> Self {
        Self { message: text::strip_colors(message.trim()).replace('\t', "  "), first_line: 0 }
    }
}

impl Page for ErrorDialog {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        frame.backdrop();
        let page = frame.page();
        let lines = frame.canvas.wrap(&self.message, WIDTH - 2.0 * MARGIN, theme::BODY);
        let shown = lines.len().min(((page.size.y - TRIM) / LINE_HEIGHT) as usize);
        let scroll = frame.take_as(|input| match input {
            Input::Up => Some(-1),
            Input::Down => Some(1),
            Input::Scroll(way) => Some(3 * way),
            Input::PageUp => Some(-(shown as isize)),
            Input::PageDown => Some(shown as isize),
            _ => None,
        });
        self.first_line = self.first_line.saturating_add_signed(scroll.unwrap_or(0)).min(lines.len() - shown);

        let dialog = page.centered(WIDTH, TRIM + shown as f32 * LINE_HEIGHT);
        frame.canvas.fill(dialog, theme::PANEL);
        frame.canvas.fill({ dialog }.cut_top(4.0), theme::ACCENT);
        let mut rest = dialog.inset(MARGIN, MARGIN);
        frame.canvas.text(rest.cut_top(TITLE_HEIGHT).cut_top(32.0), "Something went wrong", theme::TITLE);

        let mut message = rest.cut_top(shown as f32 * LINE_HEIGHT);
        if shown < lines.len() {
            frame.scroll_bar(message.inset(-MARGIN / 2.0, 0.0), self.first_line, shown, lines.len());
        }
        for line in &lines[self.first_line..][..shown] {
            frame.canvas.text(message.cut_top(LINE_HEIGHT), line, theme::BODY);
        }
        frame.button(rest.cut_bottom(theme::BUTTON).cut_right(160.0), "OK").then_some(Transition::Back)
    }
}
