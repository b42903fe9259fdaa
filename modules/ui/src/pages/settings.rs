//! The player's name and model, and the few settings that everybody changes.

use harena_sdk::graphics::Rect;
use harena_sdk::{Cvar, CvarFlags, get_cvar, text};

use super::set;
use crate::library::{self, Character};
use crate::toolkit::{Card, Frame, Gallery, Layout, theme};
use crate::{Page, Transition};

const LONGEST_NAME: usize = 31;
const HINTS: &[(&str, &str)] = &[("Arrows", "Change"), ("Tab", "Next"), ("Esc", "Done")];

/// Settings beside a gallery of player models.
///
/// The name and the model are set on leaving, as a server tells everybody of each change.
pub struct Settings {
    name: String,
    renamed: bool,
    models: Vec<Character>,
    gallery: Gallery,
    /// The card that was selected at first. A model that is not in the gallery stays unless another is picked.
    worn: usize,
    fov: Cvar<f32>,
}

impl Settings {
    /// Lists the models, and reads the cvars.
    pub fn load() -> Self {
        let models = library::models();
        let own = Character::new("", &get_cvar("model").unwrap_or_default());
        let worn = models.iter().position(|wear| wear.model == own.model).unwrap_or(0);
        let mut gallery = Character::gallery();
        gallery.select(worn);
        // It is cgame's, and is registered here so that it is saved even before the first match.
        let help = "Degrees across a 4:3 view. Wider screens see more at the sides.";
        let fov = Cvar::new("cg_fov", "90", CvarFlags::ARCHIVE, help);
        Self { name: get_cvar("name").unwrap_or_default(), renamed: false, models, gallery, worn, fov }
    }

    fn show_options(&mut self, frame: &mut Frame, mut column: Rect) {
        let number = |name| get_cvar(name).map_or(0.0, |value| text::float(&value));

        section(frame, &mut column, "Player");
        self.renamed |= frame.text_field(column.row(theme::ROW), "Name", &mut self.name, is_allowed_name);

        column.cut_top(theme::PADDING);
        section(frame, &mut column, "Mouse");
        let mut speed = number("sensitivity");
        if frame.slider(column.row(theme::ROW), "Sensitivity", &mut speed, (0.25..=15.0, 0.25), |s| {
            format!("{s:.2}")
        }) {
            set("sensitivity", speed);
        }
        let pitch = number("m_pitch");
        if frame.toggle(column.row(theme::ROW), "Invert look", &mut (pitch < 0.0)) {
            set("m_pitch", -pitch);
        }

        column.cut_top(theme::PADDING);
        section(frame, &mut column, "View and sound");
        let mut fov = self.fov.get();
        if frame.slider(column.row(theme::ROW), "Field of view", &mut fov, (70.0..=130.0, 5.0), |f| {
            format!("{f:.0}")
        }) {
            set("cg_fov", fov);
        }
        let mut volume = number("s_volume");
        let percent = |volume: f32| format!("{:.0}%", volume * 100.0);
        if frame.slider(column.row(theme::ROW), "Volume", &mut volume, (0.0..=1.0, 0.05), percent) {
            set("s_volume", volume);
        }
    }
}

impl Page for Settings {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) = frame.sheet("Settings", HINTS);
        self.show_options(frame, body.cut_left(400.0));
        body.cut_left(theme::GUTTER);

        section(frame, &mut body, "Model");
        let chosen = self.gallery.show(frame, body, self.models.len(), |index| {
            let wear = &self.models[index];
            Card { note: wear.model.rsplit('/').next().unwrap_or("").to_owned(), ..wear.card() }
        });
        chosen.then_some(Transition::Back)
    }

    fn leave(&mut self) {
        if self.renamed && !self.name.trim().is_empty() {
            set("name", self.name.trim());
        }
        if let Some(wear) =
            self.models.get(self.gallery.selected()).filter(|_| self.gallery.selected() != self.worn)
        {
            for cvar in ["model", "headmodel", "team_model", "team_headmodel"] {
                set(cvar, &wear.model);
            }
        }
    }
}

fn section(frame: &mut Frame, column: &mut Rect, title: &str) {
    frame.canvas.text(column.row(18.0), title, theme::NOTE.colored(theme::ACCENT));
}

/// Whether `name` can go in a userinfo, and reach the server unchanged.
fn is_allowed_name(name: &str) -> bool {
    name.chars().count() <= LONGEST_NAME && !name.contains(['\\', '"', ';', '%'])
}
