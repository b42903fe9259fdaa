//! The questions of the server list: an address, a password, and what to show.

use harena_sdk::text;

use super::rows::{COLUMNS, View};
use crate::memory::{self, GIVEN_PASSWORD};
use crate::options::{Control, Form, Mode, Setting};
use crate::pages::{run, set};
use crate::toolkit::{Cue, Frame, Input, Layout, SCROLL_BAR, theme};
use crate::{Page, Transition, words};

const WIDTH: f32 = 520.0;
const PITCH: f32 = theme::ROW + theme::GAP;

#[rustfmt::skip]
const SWITCHES: [Setting; 4] = [
    Setting::new("Empty servers", memory::SHOW_EMPTY, "", Control::Switch, ""),
    Setting::new("Full servers", memory::SHOW_FULL, "", Control::Switch, ""),
    Setting::new("Servers with a password", memory::SHOW_LOCKED, "", Control::Switch, ""),
    Setting::new("Servers with a mod", memory::SHOW_MODS, "", Control::Switch, ""),
];

/// Asks for a password, and for the address too unless the server is from the list.
pub struct Connect {
    address: String,
    listed_as: Option<String>,
    password: String,
}

impl Connect {
    pub fn to_address(typed: &str) -> Self {
        Self { address: typed.trim().to_owned(), listed_as: None, password: String::new() }
    }

    pub fn to_locked(address: &str, name: &str) -> Self {
        Self { listed_as: Some(name.to_owned()), ..Self::to_address(address) }
    }
}

impl Page for Connect {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let title = if self.listed_as.is_some() { "Password needed" } else { "Join by address" };
        let mut room = frame.dialog(title, WIDTH, 2.0 * PITCH + theme::BUTTON + theme::GUTTER);
        match &self.listed_as {
            Some(name) => frame.canvas.text(room.row(theme::ROW), name, theme::BODY),
            None => {
                _ = frame
                    .text_field(room.row(theme::ROW), "Address", &mut self.address, |text| text.len() <= 255)
            }
        }
        frame.secret_field(room.row(theme::ROW), "Password", &mut self.password, |text| {
            words::is_sendable(text, 64)
        });

        let (mut bar, address) = (room.cut_bottom(theme::BUTTON), self.address.trim());
        let is_asked = frame.button(bar.last_cell(150.0), "Join");
        if frame.small_button(bar.last_cell(110.0), "Cancel") {
            return Some(Transition::Back);
        }
        let failure = if self.listed_as.is_none() {
            super::favorite_button(frame, bar.cell(180.0), address, "")
        } else {
            None
        };
        if !(is_asked || frame.take(Input::Accept)) {
            return failure;
        }
        if address.is_empty() {
            frame.sound(Cue::Refuse);
            return None;
        }
        connect(address, &self.password);
        Some(Transition::Back)
    }

    fn is_dialog(&self) -> bool {
        true
    }
}

/// Joins a server. A password that the menu set for another is cleared first; one that was set by hand stays.
pub fn connect(address: &str, password: &str) {
    let given = memory::recall(GIVEN_PASSWORD);
    if !password.is_empty() {
        set("password", password);
        set(GIVEN_PASSWORD, format!("{password}\\{address}"));
    } else if let Some((password, _)) = given.split_once('\\').filter(|(_, owner)| *owner != address) {
        if memory::recall("password") == password {
            set("password", "");
        }
        set(GIVEN_PASSWORD, "");
    }
    set(memory::RETURN, super::JoinServer::TITLE);
    run(&format!("connect {}", text::quote(address)));
}

/// The order of the list, and what it leaves out.
pub struct Filters {
    modes: Vec<Mode>,
    form: Form,
}

impl Filters {
    pub fn new(modes: &[Mode]) -> Self {
        Self { modes: modes.to_vec(), form: Form::default() }
    }
}

impl Page for Filters {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let mut room = frame.dialog("Filters", WIDTH, 7.0 * PITCH + theme::BUTTON + theme::PADDING);
        let mut view = View::recall();
        let mut column = view.column();
        if frame
            .choice(room.row(theme::ROW), "Sort by", (&mut column, COLUMNS.len()), |index| COLUMNS[index].0)
        {
            view.sort_by(column);
        }
        if frame.toggle(room.row(theme::ROW), "Reverse the order", &mut (view.sort < 0)) {
            view.sort_by(column);
        }
        let wanted = memory::number(memory::GAME_TYPE);
        let mut index = self.modes.iter().position(|mode| mode.kind.0 == wanted).unwrap_or(self.modes.len());
        let name = |index: usize| self.modes.get(index).map_or("All", |mode| mode.name);
        if frame.choice(room.row(theme::ROW), "Game type", (&mut index, self.modes.len() + 1), name) {
            set(memory::GAME_TYPE, self.modes.get(index).map_or(-1, |mode| mode.kind.0));
        }
        let mut rows = room.cut_top(4.0 * PITCH - theme::GAP);
        rows.size.x += SCROLL_BAR;
        if let Some((setting, value)) = self.form.show(frame, rows, &SWITCHES, Setting::value) {
            setting.store(&value);
        }
        frame.button(room.cut_bottom(theme::BUTTON).cut_right(150.0), "Done").then_some(Transition::Back)
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
