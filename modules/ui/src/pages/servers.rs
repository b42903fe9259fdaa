//! Finding a server and joining it.

mod preview;
mod rows;

use harena_sdk::graphics::Rect;
use harena_sdk::ui::servers::{self, ServerList, Source};
use harena_sdk::{get_cvar, text};

use self::preview::Preview;
use self::rows::Row;
use super::{run, set};
use crate::toolkit::{Align, Cue, Frame, Gallery, Input, Layout, theme};
use crate::{Page, Transition};

const SOURCES: [Source; 3] = [Source::Local, Source::Internet, Source::Favorites];
const TABS: [&str; 3] = ["Local", "Internet", "Favourites"];
const HINTS: &[(&str, &str)] =
    &[("Enter", "Join"), ("Left, Right", "List"), ("Tab", "Next"), ("Esc", "Back")];
const SIDE: f32 = 250.0;
const LONGEST_PASSWORD: usize = 64;
/// The password that this page last set, a `\`, and the address that it is for. A cvar outlasts the menu.
const GIVEN_PASSWORD: &str = "ui_givenPassword";

/// The servers of one list beside a look at the selected one, and a box for any other address.
pub struct JoinServer {
    tab: usize,
    list: ServerList,
    rows: Vec<Row>,
    table: Gallery,
    /// Whether the player has picked a row, which then stays selected as the list sorts itself.
    has_picked: bool,
    preview: Preview,
    /// While there is one, it is what the buttons act on.
    typed: String,
    password: String,
    /// Why the last thing that the player asked for failed.
    failure: Option<String>,
}

impl JoinServer {
    /// Searches the local network. No master server is asked until the player turns to the internet list.
    pub fn load() -> Self {
        let list = ServerList::new(SOURCES[0]);
        list.refresh();
        Self {
            tab: 0,
            list,
            rows: Vec::new(),
            table: Gallery::rows(26.0),
            has_picked: false,
            preview: Preview::default(),
            typed: String::new(),
            password: String::new(),
            failure: None,
        }
    }

    fn refresh(&mut self) {
        self.list.stop();
        self.list = ServerList::new(SOURCES[self.tab]);
        self.list.refresh();
        self.rows.clear();
        (self.has_picked, self.preview, self.failure) = (false, Preview::default(), None);
    }

    fn selected(&self) -> Option<&Row> {
        self.rows.get(self.table.selected())
    }

    /// The server that the buttons act on, and what to call it.
    fn wanted(&self) -> Option<(String, String)> {
        match self.typed.trim() {
            "" => self.selected().map(|row| (row.address.clone(), row.name.clone())),
            typed => Some((typed.to_owned(), String::new())),
        }
    }

    /// Nothing is known of a typed address, so it may be locked too.
    fn may_be_locked(&self) -> bool {
        !self.typed.is_empty() || self.selected().is_some_and(|row| row.is_locked)
    }

    fn follow_list(&mut self) {
        if self.list.update() {
            let picked = self.selected().filter(|_| self.has_picked).map(|row| row.address.clone());
            self.rows = rows::arrange(self.list.source(), self.list.servers());
            let place = self.rows.iter().position(|row| Some(&row.address) == picked.as_ref());
            self.table.follow(place.unwrap_or(0));
        }
    }

    /// Returns whether a row was chosen.
    fn show_table(&mut self, frame: &mut Frame, mut rect: Rect) -> bool {
        let (note, color) = match self.failure.as_deref().or(self.list.problem()) {
            Some(problem) => (problem.to_owned(), theme::ACCENT),
            None => (rows::tally(&self.rows, self.list.is_busy()), theme::MUTED),
        };
        frame.canvas.text(rect.cut_bottom(26.0), &note, theme::NOTE.colored(color));
        rows::draw_headings(frame, rect.cut_top(22.0));
        if self.rows.is_empty() {
            let reason = match self.list.source() {
                _ if self.list.is_busy() => "Searching...",
                Source::Local => "No server on the local network answered.",
                Source::Internet => "No server was found.",
                Source::Favorites => "Pick a server or type its address, then add it here.",
            };
            frame.canvas.text(rect, reason, theme::BODY.colored(theme::MUTED).aligned(Align::Center));
        }
        let (rows, before) = (&self.rows, self.table.selected());
        let chosen = self.table.show_with(frame, rect, rows.len(), |frame, place, index, mark| {
            rows[index].draw(frame, place, mark);
        });
        self.has_picked |= !rows.is_empty() && self.table.selected() != before;
        chosen
    }

    /// Returns whether the player asked to join.
    fn show_side(&mut self, frame: &mut Frame, mut side: Rect) -> bool {
        let mut next = |height| {
            let place = side.cut_bottom(height);
            side.cut_bottom(theme::GAP);
            place
        };
        let row = self.rows.get(self.table.selected()).filter(|_| self.typed.is_empty());
        let (join, favorite) = (next(theme::BUTTON), next(theme::ROW));
        let password = self.may_be_locked().then(|| next(theme::ROW));
        self.preview.show(frame, side, row);

        if let Some(rect) = password {
            let allowed = |text: &str| text.len() <= LONGEST_PASSWORD && !text.contains(['\\', '"', ';']);
            self.has_picked |= frame.text_field(rect, "Password", &mut self.password, allowed);
        }
        self.show_favorite(frame, favorite);
        frame.button(join, "Join")
    }

    fn show_favorite(&mut self, frame: &mut Frame, rect: Rect) {
        let wanted = self.wanted();
        let is_kept = wanted.as_ref().is_some_and(|(address, _)| servers::is_favorite(address));
        if frame.small_button(rect, if is_kept { "Remove from favourites" } else { "Add to favourites" }) {
            let outcome = match wanted {
                Some((address, _)) if is_kept => servers::remove_favorite(&address),
                Some((address, name)) => servers::add_favorite(&address, &name),
                None => return frame.sound(Cue::Refuse),
            };
            self.failure = outcome.err().map(|error| error.reason().to_owned());
        }
    }

    fn join(&mut self, frame: &mut Frame) {
        let Some((address, _)) = self.wanted() else { return frame.sound(Cue::Refuse) };
        if self.may_be_locked() && !self.password.is_empty() {
            set("password", &self.password);
            set(GIVEN_PASSWORD, format!("{}\\{address}", std::mem::take(&mut self.password)));
        } else {
            withhold_password_from(&address);
        }
        run(&format!("connect {}", text::quote(&address)));
    }
}

/// Clears a password that this page set for another server. One that the player set by hand stays.
fn withhold_password_from(address: &str) {
    let given = get_cvar(GIVEN_PASSWORD).unwrap_or_default();
    if let Some((password, _)) = given.split_once('\\').filter(|(_, owner)| *owner != address) {
        if get_cvar("password").as_deref() == Some(password) {
            set("password", "");
        }
        set(GIVEN_PASSWORD, "");
    }
}

impl Page for JoinServer {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (mut header, mut body) = frame.sheet("Join a server", HINTS);
        if frame.tabs(header.cut_right(420.0), &TABS, &mut self.tab) {
            self.refresh();
        }
        self.follow_list();

        let side = body.cut_right(SIDE);
        body.cut_right(theme::GUTTER);
        let mut bar = body.cut_bottom(theme::ROW);
        // What was typed comes before the row that has the focus.
        let has_typed = !self.typed.is_empty() && frame.is_next_focused() && frame.take(Input::Accept);
        let is_chosen = self.show_table(frame, body);
        if frame.small_button(bar.cut_right(110.0), "Refresh") {
            self.refresh();
        }
        let is_asked = self.show_side(frame, side);
        bar.cut_right(theme::GAP);
        if frame.search_box(bar, "Or type an address", &mut self.typed) {
            self.failure = None;
            frame.focus_first();
        }
        if is_chosen {
            self.typed.clear();
        }
        if has_typed || is_chosen || is_asked || frame.take(Input::Accept) {
            self.join(frame);
        }
        None
    }

    fn leave(&mut self) {
        self.list.stop();
    }
}
