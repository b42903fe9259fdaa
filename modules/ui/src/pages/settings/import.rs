//! Taking over the settings of another engine.

use harena_sdk::ui::catalog::{self, ForeignConfig, ImportStatus};

use crate::pages::queued;
use crate::toolkit::{Frame, Layout, theme};
use crate::{Page, Transition, words};

const MOST_CONFIGS: usize = 5;

/// The configs that were found. The engine itself asks the player before it imports one.
pub struct Import {
    configs: Vec<ForeignConfig>,
    has_asked: bool,
}

impl Import {
    pub fn load() -> Self {
        Self {
            configs: catalog::foreign_configs().into_iter().take(MOST_CONFIGS).collect(),
            has_asked: false,
        }
    }
}

impl Page for Import {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let status = if self.has_asked { catalog::import_status() } else { ImportStatus::Idle };
        let (message, color) = match &status {
            _ if self.configs.is_empty() => (
                "No settings of OpenArena or Quake III were found in their usual folders.".to_owned(),
                theme::TEXT,
            ),
            ImportStatus::Done(count) => {
                let [binds, settings] = [(count.binds, "key"), (count.settings, "setting")]
                    .map(|it| words::count(it.0 as usize, it.1));
                (format!("Imported {binds} and {settings}."), theme::GOOD)
            }
            ImportStatus::Failed(reason) => (format!("Nothing was imported: {reason}"), theme::RED),
            _ => (
                "Take over your name, keys, mouse, favourites and progress. The other game's file is left as it is."
                    .to_owned(),
                theme::TEXT,
            ),
        };
        let offered = if matches!(status, ImportStatus::Done(_)) { &[] } else { &self.configs[..] };
        let list = offered.len() as f32 * (theme::ROW + theme::GAP);
        let mut room = frame.dialog(
            "Import settings",
            520.0,
            3.0 * theme::LEADING + list + theme::PADDING + theme::BUTTON,
        );
        frame.canvas.paragraph(&mut room.cut_top(3.0 * theme::LEADING), &message, theme::BODY.colored(color));
        for config in offered {
            let date = config.date.map(|date| format!(", last played {}", words::date(Some(date))));
            let label = format!("Import from {}{}", config.game, date.unwrap_or_default());
            if frame.small_button(room.row(theme::ROW), &label) {
                queued(config.ask_to_import());
                self.has_asked = true;
            }
        }
        let place = room.cut_bottom(theme::BUTTON).cut_right(150.0);
        let is_left = if offered.is_empty() {
            frame.button(place, "Close")
        } else {
            frame.small_button(place, "Cancel")
        };
        is_left.then_some(Transition::Back)
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
