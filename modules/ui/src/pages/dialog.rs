//! A message, or a question, over another page.

use harena_sdk::text;

use crate::toolkit::{Frame, Layout, SCROLL_BAR, Scroller, theme};
use crate::{Page, Transition};

/// The button that says yes to a question, and what it does.
type Offer = (&'static str, Box<dyn FnMut()>);

/// Text, which is wrapped and scrolls if it is as long as a backtrace, and one or two buttons.
pub struct Dialog {
    title: &'static str,
    message: String,
    offer: Option<Offer>,
    is_grave: bool,
    scroller: Scroller,
}

impl Dialog {
    /// One that only tells.
    pub fn notice(title: &'static str, message: &str) -> Self {
        let message = text::strip_colors(message.trim()).replace('\t', "  ");
        Self { title, message, offer: None, is_grave: false, scroller: Scroller::default() }
    }

    /// One that calls `act` if the player chooses the button `yes`.
    pub fn confirm(
        title: &'static str,
        message: &str,
        yes: &'static str,
        act: impl FnMut() + 'static,
    ) -> Self {
        Self { offer: Some((yes, Box::new(act))), ..Self::notice(title, message) }
    }

    /// The same question about something that cannot be undone, so that the focus starts on no.
    pub fn grave(self) -> Self {
        Self { is_grave: true, ..self }
    }
}

impl Page for Dialog {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let width = if self.message.len() > 240 { 780.0 } else { 500.0 };
        let lines = frame.canvas.wrap(&self.message, width - SCROLL_BAR, theme::BODY);
        let trim = theme::BUTTON + theme::GUTTER;
        let shown = lines.len().min(((frame.tallest_dialog() - trim) / theme::LEADING) as usize);
        let mut room = frame.dialog(self.title, width, trim + shown as f32 * theme::LEADING);
        self.scroller.read(frame, room.cut_top(shown as f32 * theme::LEADING), &lines);

        let mut bar = room.cut_bottom(theme::BUTTON);
        let Some((yes, act)) = &mut self.offer else {
            return frame.button(bar.cut_right(150.0), "OK").then_some(Transition::Back);
        };
        if frame.button(bar.cut_right(150.0), yes) {
            act();
            return Some(Transition::Back);
        }
        if self.is_grave {
            frame.prefer_next();
        }
        bar.cut_right(theme::PADDING);
        frame.small_button(bar.cut_right(130.0), "Cancel").then_some(Transition::Back)
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
