//! The menu that Escape opens in a match, and the pages behind it.

mod bots;
mod orders;
mod teams;
mod votes;

pub use bots::{AddBots, RemoveBots};
pub(super) use bots::{add_command, skill_stepper};
use harena_shared::catalog;
pub use orders::team_orders;
pub use teams::Teams;
pub use votes::votes;

use crate::library::Map;
use crate::toolkit::{Frame, Layout, theme};
use crate::{Entry, Page, Situation, Transition, server};

const HEADING: f32 = 66.0;

/// What can be done about the match, over the match itself.
pub struct InGameMenu {
    map: Map,
    entries: Vec<Entry>,
}

impl InGameMenu {
    /// Looks up the map that is being played.
    pub fn load(entries: Vec<Entry>) -> Self {
        Self { map: Map::new(server::rules().get("mapname").unwrap_or(""), &catalog::arenas()), entries }
    }
}

impl Page for InGameMenu {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let column = frame.drawer(&[("Enter", "Accept"), ("Esc", "Resume")]);
        let situation = Situation::in_match();
        let entries: Vec<_> = self.entries.iter().filter(|entry| (entry.shown)(situation)).collect();
        let pitch = ((column.size.y - HEADING) / entries.len() as f32).min(38.0);
        let mut column = column.centered(column.size.x, HEADING + entries.len() as f32 * pitch);
        let mut heading = column.cut_top(HEADING).inset(20.0, 0.0);
        heading.size.x = 640.0;
        frame.canvas.text(heading.cut_top(34.0), &self.map.title, theme::TITLE);
        frame.canvas.text(heading.cut_top(20.0), &self.map.name, theme::BODY.colored(theme::ACCENT));

        super::list(frame, column, pitch, &entries)
    }
}
