//! Finding a server and joining it.

mod dialogs;
mod preview;
mod rows;

use harena_sdk::graphics::Rect;
use harena_sdk::text;
use harena_sdk::ui::servers::{self, ServerList, Source};

use self::dialogs::{Connect, Filters, connect};
use self::preview::Preview;
use self::rows::{Row, View};
use super::{Dialog, ServerInfo, set};
use crate::options::Mode;
use crate::toolkit::{Cue, Frame, Gallery, Input, Layout, SCROLL_BAR, theme};
use crate::{Page, Registry, Transition, memory};

const SOURCES: [Source; 3] = [Source::Local, Source::Internet, Source::Favorites];
const TABS: [&str; 3] = ["Local", "Internet", "Favourites"];
const HINTS: &[(&str, &str)] = &[("Enter", "Join"), ("F5", "Refresh"), ("Ctrl+Tab", "List"), ("Esc", "Back")];
const SIDE: f32 = 224.0;

/// The servers of one list, beside a look at the selected one.
pub struct JoinServer {
    modes: Vec<Mode>,
    tab: usize,
    list: ServerList,
    view: View,
    rows: Vec<Row>,
    table: Gallery,
    /// Whether the player has picked a row, which then stays selected as the list sorts itself.
    has_picked: bool,
    preview: Preview,
}

impl JoinServer {
    pub(crate) const TITLE: &str = "Join a server";

    /// Fills the list that was open last. That is the local one at first, so no master server is asked until
    /// the player has turned to the internet list.
    pub fn load(registry: &Registry) -> Self {
        adopt_old_favorites();
        let tab = memory::number(memory::SOURCE).clamp(0, 2) as usize;
        let list = ServerList::new(SOURCES[tab]);
        list.refresh();
        Self {
            modes: registry.modes.clone(),
            tab,
            list,
            view: View::recall(),
            rows: Vec::new(),
            table: Gallery::rows(theme::TABLE_ROW),
            has_picked: false,
            preview: Preview::default(),
        }
    }

    fn refresh(&mut self) {
        self.list.stop();
        self.list = ServerList::new(SOURCES[self.tab]);
        self.list.refresh();
        self.rows.clear();
        (self.has_picked, self.preview) = (false, Preview::default());
    }

    fn selected(&self) -> Option<&Row> {
        self.rows.get(self.table.selected())
    }

    fn arrange(&mut self) {
        let picked = self.selected().filter(|_| self.has_picked).map(|row| row.address.clone());
        self.rows = self.view.arrange(self.list.source(), self.list.servers(), &self.modes);
        let place = self.rows.iter().position(|row| Some(&row.address) == picked.as_ref());
        self.table.follow(place.unwrap_or(0));
    }

    /// Returns whether a row was chosen.
    fn show_table(&mut self, frame: &mut Frame, mut rect: Rect) -> bool {
        let (note, color) = match self.list.problem() {
            Some(problem) => (problem.to_owned(), theme::ACCENT),
            None => (rows::tally(&self.rows, &self.list), theme::MUTED),
        };
        frame.canvas.text(rect.cut_bottom(24.0), &note, theme::NOTE.colored(color));
        if let Some(column) =
            frame.table_head(&mut rect, rows::COLUMNS, Some((self.view.column(), self.view.is_rising())))
        {
            self.view.sort_by(column);
            self.arrange();
        }
        if self.rows.is_empty() {
            let reason = match self.list.source() {
                _ if self.list.is_busy() => "Searching...",
                _ if rows::hidden(&self.rows, &self.list) > 0 => {
                    "The search and the filters hide every server."
                }
                Source::Local => "Nothing answered on the local network. Try the Internet tab.",
                Source::Internet => "No server was found.",
                Source::Favorites => "Add a server from another list, or by its address.",
            };
            frame.placeholder(rect, reason);
        }
        let (rows, before) = (&self.rows, self.table.selected());
        let chosen = self.table.show_with(frame, rect, rows.len(), |frame, place, index, mark| {
            rows[index].draw(frame, place, mark);
        });
        self.has_picked |= self.table.was_clicked() || !rows.is_empty() && self.table.selected() != before;
        chosen
    }

    fn show_side(&mut self, frame: &mut Frame, mut side: Rect) -> Option<Transition> {
        let Some(row) = self.rows.get(self.table.selected()) else {
            frame.panel(side);
            return None;
        };
        let [join, favorite, details] =
            [theme::BUTTON, theme::ROW, theme::ROW].map(|height| side.last_row(height));
        self.preview.show(frame, side, row);
        if frame.small_button(details, "Players and rules") {
            return Some(Transition::to(ServerInfo::of_address(&row.address, &self.modes)));
        }
        let failure = favorite_button(frame, favorite, &row.address, &row.name);
        if frame.button(join, "Join") { self.join(frame) } else { failure }
    }

    fn show_tools(&mut self, frame: &mut Frame, mut bar: Rect) -> Option<Transition> {
        bar.cut_right(SCROLL_BAR);
        let [refresh, address, filters] = [90.0, 110.0, 90.0].map(|width| bar.last_cell(width));
        if frame.search_box(bar, "Type to search", &mut self.view.search) {
            self.has_picked = false;
            self.table.select(0);
            self.arrange();
        }
        let asked = [(filters, "Filters"), (address, "By address"), (refresh, "Refresh")];
        match asked.map(|(place, label)| frame.small_button(place, label)) {
            [true, _, _] => return Some(Transition::to(Filters::new(&self.modes))),
            [_, true, _] => return Some(Transition::to(Connect::to_address(""))),
            [_, _, is_asked] if is_asked || frame.take(Input::Extra) => self.refresh(),
            _ => {}
        }
        None
    }

    fn join(&self, frame: &mut Frame) -> Option<Transition> {
        match self.selected() {
            Some(row) if row.is_locked => {
                return Some(Transition::to(Connect::to_locked(&row.address, &row.name)));
            }
            Some(row) => connect(&row.address, ""),
            // What finds nothing may be an address.
            None if !self.view.search.is_empty() => {
                return Some(Transition::to(Connect::to_address(&self.view.search)));
            }
            None => frame.sound(Cue::Refuse),
        }
        None
    }
}

impl Page for JoinServer {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (mut header, mut body) = frame.sheet(Self::TITLE, HINTS);
        if frame.tabs(frame.tab_room(&mut header, &TABS), &TABS, &mut self.tab) {
            set(memory::SOURCE, self.tab);
            self.refresh();
        }
        if self.list.update() {
            self.arrange();
        }
        let side = body.cut_right(SIDE);
        body.cut_right(theme::GAP);
        let bar = body.last_row(theme::ROW);
        let is_chosen = self.show_table(frame, body);
        let transition = self.show_tools(frame, bar).or(self.show_side(frame, side));
        if is_chosen || frame.take(Input::Accept) { self.join(frame) } else { transition }
    }

    fn resume(&mut self) {
        self.view = View { search: std::mem::take(&mut self.view.search), ..View::recall() };
        self.arrange();
    }

    fn leave(&mut self) {
        self.list.stop();
    }
}

/// Moves the favourites of an imported config, which has them in sixteen cvars, to the list.
fn adopt_old_favorites() {
    for cvar in (1..=16).map(|number| format!("server{number}")) {
        let address = memory::recall(&cvar);
        if !address.is_empty()
            && (servers::is_favorite(&address) || servers::add_favorite(&address, "").is_ok())
        {
            set(&cvar, "");
        }
    }
}

/// Adds a server to the favourites, or takes it out. Leads to the reason if that fails.
pub fn favorite_button(frame: &mut Frame, rect: Rect, address: &str, name: &str) -> Option<Transition> {
    let is_kept = servers::is_favorite(address);
    let outcome =
        match frame.small_button(rect, if is_kept { "Remove favourite" } else { "Add to favourites" }) {
            true if is_kept => servers::remove_favorite(address),
            true => servers::add_favorite(address, text::strip_colors(name).trim()),
            false => Ok(()),
        };
    outcome.err().map(|error| Transition::to(Dialog::notice("Favourites", error.reason())))
}
