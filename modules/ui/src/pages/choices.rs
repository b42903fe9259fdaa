//! A column of things to do, over a match.

use crate::toolkit::{Frame, Layout, Scroller, theme};
use crate::{Page, Transition};

const PITCH: f32 = 38.0;

/// What a choice leads to.
#[non_exhaustive]
pub enum Outcome {
    /// These commands run, and the match goes on.
    Run(String),
    /// Another page opens.
    Open(Box<dyn Fn() -> Box<dyn Page>>),
}

impl Outcome {
    /// Opens the page that `make` gives.
    pub fn page<P: Page + 'static>(make: impl Fn() -> P + 'static) -> Self {
        Self::Open(Box::new(move || Box::new(make())))
    }
}

/// A page with a title, a line under it, and a list.
pub struct Choices {
    title: String,
    note: String,
    items: Vec<(String, Outcome)>,
    scroller: Scroller,
}

impl Choices {
    /// A page of these labels, each with what it leads to.
    pub fn new(title: &str, note: &str, items: impl IntoIterator<Item = (String, Outcome)>) -> Self {
        let items = items.into_iter().collect();
        Self { title: title.to_owned(), note: note.to_owned(), items, scroller: Scroller::default() }
    }
}

impl Page for Choices {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let column = frame.drawer(&[("Enter", "Accept"), ("Esc", "Back")]);
        let mut column =
            column.centered(column.size.x, column.size.y.min(80.0 + self.items.len() as f32 * PITCH));
        frame.back_link(&mut column.cut_top(38.0), &self.title);
        frame.canvas.paragraph(&mut column.cut_top(42.0), &self.note, theme::NOTE);

        let mut chosen = None;
        self.scroller.show(frame, column, (self.items.len(), PITCH), |frame, place, index| {
            if frame.entry(place, &self.items[index].0) {
                chosen = Some(index);
            }
        });
        Some(match &self.items[chosen?].1 {
            Outcome::Run(commands) => {
                super::run(commands);
                Transition::Close
            }
            Outcome::Open(page) => Transition::Open(page()),
        })
    }
}
