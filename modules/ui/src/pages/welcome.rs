//! The first start.

use harena_sdk::ui::catalog;

use super::set;
use super::settings::import::Import;
use super::settings::player::{self, Wardrobe};
use crate::toolkit::{Frame, Input, Layout, SCROLL_BAR, theme};
use crate::{Page, Transition, memory};

/// Asks a newcomer for a name and a model, and offers a veteran their old settings.
pub struct Welcome {
    wardrobe: Wardrobe,
    /// The game whose settings could be imported.
    other_game: Option<String>,
}

impl Welcome {
    /// Whether the player has yet to see it. Somebody who has a name, or has started a mod, needs no welcome.
    pub fn is_due() -> bool {
        memory::number(memory::WELCOMED) == 0 && player::is_unnamed() && memory::recall("fs_game").is_empty()
    }

    /// Looks for another game's settings.
    pub fn load() -> Self {
        Self {
            wardrobe: Wardrobe::load(),
            other_game: catalog::foreign_configs().into_iter().next().map(|it| it.game),
        }
    }
}

impl Page for Welcome {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) =
            frame.sheet("Welcome to Harena", &[("Arrows", "Choose"), ("Enter", "Continue"), ("Esc", "Skip")]);
        let mut side = body.side();
        let lead = "Type a name and pick a look. You can change both later, under Settings.";
        frame.canvas.text(body.row(24.0), lead, theme::BODY.colored(theme::MUTED));
        self.wardrobe.show_name(frame, &mut body);
        let button = side.last_row(theme::BUTTON);
        let offer = self.other_game.as_ref().map(|game| (game, body.last_row(theme::BUTTON)));
        let is_chosen = self.wardrobe.show_models(frame, body, side);
        if let Some((game, mut bar)) = offer {
            bar.cut_right(SCROLL_BAR);
            let button = bar.last_cell(170.0);
            frame.canvas.text(bar, &format!("You have played {game} here."), theme::BODY);
            if frame.small_button(button, "Import settings") {
                self.wardrobe.commit();
                return Some(Transition::to(Import::load()));
            }
        }
        let is_done = frame.button(button, "Continue")
            || is_chosen
            || frame.take(Input::Accept)
            || frame.take(Input::Back);
        is_done.then(|| {
            set(memory::WELCOMED, 1);
            Transition::Back
        })
    }

    fn resume(&mut self) {
        self.wardrobe.commit();
        self.wardrobe = Wardrobe::load();
    }

    fn leave(&mut self) {
        self.wardrobe.commit();
    }
}
