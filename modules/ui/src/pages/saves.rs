//! Saving a match, and carrying one on.

use harena_sdk::ui::catalog::{self, SavedGame};

use super::{Dialog, queued};
use crate::toolkit::{Align, Column, Cue, Frame, Gallery, Input, Layout, theme};
use crate::{Page, Transition, server, words};

const COLUMNS: &[Column] =
    &[("Name", 0.0, Align::Left), ("Map", 200.0, Align::Left), ("Saved", 150.0, Align::Right)];
const LONGEST_NAME: usize = 32;

/// The saved games.
pub struct Saves {
    saves: Vec<SavedGame>,
    table: Gallery,
    /// What to save the match as, if that is what the page is for.
    name: Option<String>,
    stale_in: Option<u8>,
}

impl Saves {
    /// The page for loading one.
    pub fn to_load() -> Self {
        Self {
            saves: catalog::saved_games(),
            table: Gallery::rows(theme::TABLE_ROW),
            name: None,
            stale_in: None,
        }
    }

    /// The page for making one, which offers a name that is free.
    pub fn to_save() -> Self {
        let page = Self::to_load();
        let map: String = server::rules()
            .get("mapname")
            .unwrap_or("")
            .chars()
            .filter(is_plain)
            .take(LONGEST_NAME - 4)
            .collect();
        Self { name: (1..).map(|number| format!("{map}-{number}")).find(|name| !page.has(name)), ..page }
    }

    fn has(&self, name: &str) -> bool {
        self.saves.iter().any(|save| save.name.eq_ignore_ascii_case(name))
    }

    fn save(&mut self, name: String) -> Option<Transition> {
        if self.has(&name) {
            let question = format!("There is a saved game called {name}. Replace it?");
            let replace = move || queued(catalog::save_game(&name));
            return Some(Transition::to(Dialog::confirm("Save game", &question, "Replace", replace).grave()));
        }
        queued(catalog::save_game(&name));
        self.resume();
        None
    }
}

impl Page for Saves {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        if super::is_due(frame, &mut self.stale_in) {
            self.saves = catalog::saved_games();
            self.table.select(0);
        }
        let (title, verb) = if self.name.is_some() { ("Save game", "Save") } else { ("Load game", "Load") };
        let (_, mut body) = frame.sheet(title, &[("Enter", verb), ("Esc", "Back")]);
        let mut bar = body.last_row(theme::BUTTON);
        let button = bar.last_cell(theme::SIDE);
        body.cut_bottom(theme::GAP);
        if let Some(name) = &mut self.name {
            frame.text_field(bar, "Save as", name, |name| {
                name.len() <= LONGEST_NAME && name.chars().all(|it| is_plain(&it))
            });
        }
        frame.table_head(&mut body, COLUMNS, None);
        let chosen = self.table.show_with(frame, body, self.saves.len(), |frame, place, index, mark| {
            let SavedGame { name, map_name, date } = &self.saves[index];
            frame.table_row(
                place,
                mark,
                COLUMNS,
                &[name, map_name.as_deref().unwrap_or("^1Cannot be loaded"), &words::date(*date)],
            );
        });
        if self.saves.is_empty() {
            let advice = if self.name.is_some() { "" } else { " Save a match of your own from its menu." };
            frame.placeholder(body, &format!("Nothing is saved yet.{advice}"));
        }
        if !(frame.button(button, verb) || chosen || frame.take(Input::Accept)) {
            return None;
        }
        match (self.name.clone(), self.saves.get(self.table.selected())) {
            (Some(_), Some(save)) if chosen => return self.save(save.name.clone()),
            (Some(name), _) if !name.is_empty() => return self.save(name),
            (None, Some(SavedGame { map_name: Err(cause), .. })) => {
                return Some(Transition::to(Dialog::notice(title, cause)));
            }
            (None, Some(save)) => queued(save.load()),
            _ => frame.sound(Cue::Refuse),
        }
        None
    }

    fn resume(&mut self) {
        self.stale_in = Some(super::SETTLING_FRAMES);
    }
}

fn is_plain(character: &char) -> bool {
    character.is_ascii_alphanumeric() || "-_".contains(*character)
}
