//! The player's name and model.

use glam::Vec2;
use harena_sdk::graphics::Rect;
use harena_sdk::{describe_cvar, text};

use crate::figure::Figure;
use crate::library::{self, Character};
use crate::memory::recall;
use crate::options::{Control, Setting};
use crate::pages::set;
use crate::toolkit::{Align, Card, Frame, Gallery, Layout, SCROLL_BAR, theme};
use crate::words;

const LONGEST_NAME: usize = 31;
const COLORS: Control = Control::Choice(&[
    ("4", "^1Red"),
    ("6", "^3Yellow"),
    ("2", "^2Green"),
    ("3", "^5Cyan"),
    ("1", "^4Blue"),
    ("5", "^6Magenta"),
    ("7", "White"),
]);

pub const SETTINGS: &[Setting] = &[
    Setting::new("Health and damage", "handicap", "", Control::Slider(5.0, 100.0, 5.0, " %"), ""),
    Setting::new("Rail core", "color1", "", COLORS, ""),
    Setting::new("Rail spiral", "color2", "", COLORS, ""),
];

/// A name, and a gallery of models beside the selected one in the round.
///
/// They are set only by [`Self::commit`], as a server tells everybody of each change.
pub struct Wardrobe {
    name: String,
    is_renamed: bool,
    models: Vec<Character>,
    gallery: Gallery,
    /// The card that was selected at first. A model that is not in the gallery stays unless another is picked.
    worn: usize,
    figure: Figure,
}

impl Wardrobe {
    /// A player who has never chosen a name starts with an empty field.
    pub fn load() -> Self {
        let (models, own) = (library::models(), Character::new("", &recall("model")));
        let worn = models.iter().position(|wear| wear.model == own.model).unwrap_or(0);
        let mut gallery = Gallery::new(Vec2::splat(64.0), 1.0);
        gallery.select(worn);
        let name = if is_unnamed() { String::new() } else { recall("name") };
        Self { name, is_renamed: false, models, gallery, worn, figure: Figure::default() }
    }

    /// Takes a row off the top of `column`.
    pub fn show_name(&mut self, frame: &mut Frame, column: &mut Rect) {
        let mut row = column.row(theme::ROW);
        row.cut_right(SCROLL_BAR);
        frame.focus_next_if_typing();
        self.is_renamed |=
            frame.text_field(row, "Name", &mut self.name, |name| words::is_sendable(name, LONGEST_NAME));
    }

    /// Returns whether a model was chosen.
    pub fn show_models(&mut self, frame: &mut Frame, rect: Rect, preview: Rect) -> bool {
        let card = |index: usize| Card { picture: self.models[index].icon(), ..Card::default() };
        let has_focus = frame.is_next_focused();
        let is_chosen = self.gallery.show(frame, rect.inset(0.0, 2.0), self.models.len(), card);

        let mut room = frame.panel(preview);
        frame.canvas.blend_down(preview, [theme::PANEL, theme::RAISED]);
        let name = if self.name.is_empty() { recall("name") } else { self.name.clone() };
        frame.canvas.text(room.cut_top(26.0), &name, theme::ACTION.aligned(Align::Center));
        if let Some(wear) = self.models.get(self.gallery.selected()) {
            if has_focus {
                frame.canvas.note_focus();
            }
            frame.canvas.text(
                room.cut_bottom(20.0),
                wear.model.trim_end_matches("/default"),
                theme::NOTE.aligned(Align::Center),
            );
            self.figure.wear(&wear.model);
            self.figure.draw(frame, room, 15.0 + 35.0 * (frame.time as f32 / 1900.0).sin(), true);
        }
        is_chosen
    }

    pub fn commit(&mut self) {
        if std::mem::take(&mut self.is_renamed) && !text::strip_colors(&self.name).trim().is_empty() {
            set("name", self.name.trim());
        }
        let before = std::mem::replace(&mut self.worn, self.gallery.selected());
        if let Some(wear) = self.models.get(self.worn).filter(|_| self.worn != before) {
            for cvar in ["model", "headmodel", "team_model", "team_headmodel"] {
                set(cvar, &wear.model);
            }
        }
    }
}

pub fn is_unnamed() -> bool {
    describe_cvar("name").is_some_and(|name| name.default == recall("name"))
}
