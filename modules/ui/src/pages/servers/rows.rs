//! A list of servers as the lines of a table.

use std::cmp::Reverse;

use harena_sdk::graphics::{Color, Rect};
use harena_sdk::text;
use harena_sdk::ui::servers::{Reach, Server, ServerList, Source};

use crate::memory::{self, number};
use crate::options::Mode;
use crate::toolkit::{Align, Column, Frame, Layout, theme};
use crate::{pages, words};

pub const COLUMNS: &[Column] = &[
    ("Server", 0.0, Align::Left),
    ("Map", 124.0, Align::Left),
    ("Game", 142.0, Align::Left),
    ("Players", 84.0, Align::Right),
    ("Ping", 58.0, Align::Right),
];

/// What the table shows of a server.
pub struct Row {
    pub address: String,
    /// With its colours.
    pub name: String,
    pub map: String,
    /// The mod's folder, if it runs one.
    pub game: String,
    pub is_locked: bool,
    pub reach: Reach,
    game_type: i32,
    /// The name of the mod, or else of the game type.
    played: String,
    /// Not counting bots, where the server tells them apart.
    people: i32,
    clients: i32,
    slots: i32,
}

impl Row {
    fn new(Server { address, label, reach, info }: &Server, modes: &[Mode]) -> Self {
        let plain = |text: &str| text::strip_colors(text).trim().to_owned();
        let [map, game] = ["mapname", "game"].map(|key| plain(info.get(key).unwrap_or("")));
        let names = [label.as_str(), info.get("hostname").unwrap_or("")];
        let count = |key| info.get(key).map(|count| text::integer(count).clamp(0, 999));
        let (game_type, clients) = (info.integer("gametype"), count("clients").unwrap_or(0));
        let game = if game.eq_ignore_ascii_case("baseoa") { String::new() } else { game };
        Self {
            address: address.clone(),
            name: names.into_iter().find(|name| !plain(name).is_empty()).unwrap_or(address).trim().to_owned(),
            map,
            played: if game.is_empty() { Mode::name_of(modes, game_type) } else { game.clone() },
            game,
            is_locked: info.integer("g_needpass") != 0,
            reach: *reach,
            game_type,
            people: count("g_humanplayers").unwrap_or(clients),
            clients,
            slots: count("sv_maxclients").unwrap_or(0),
        }
    }

    pub fn ping(&self) -> Option<u16> {
        if let Reach::Answered(ping) = self.reach { Some(ping) } else { None }
    }

    pub fn draw(&self, frame: &mut Frame, rect: Rect, mark: Option<Color>) {
        let bots = if self.clients > self.people {
            format!("+{}", self.clients - self.people)
        } else {
            String::new()
        };
        let (players, ping) =
            (format!("{}{bots}/{}", self.people, self.slots), self.ping().unwrap_or(0).to_string());
        // The spaces leave room for the padlock.
        let name = format!("{}{}", if self.is_locked { "    " } else { "" }, self.name);
        let cells: &[&str] = match self.reach {
            Reach::Answered(_) => &[&name, &self.map, &self.played, &players, &ping],
            Reach::Unasked | Reach::Asked => &[&name, "Asking"],
            Reach::Silent => &[&name, "No answer"],
            Reach::Incompatible => &[&name, "Another game"],
        };
        frame.table_row(rect, mark, COLUMNS, cells);
        if self.is_locked {
            frame.canvas.padlock({ rect }.cut_left(34.0), 12.0, theme::ACCENT);
        }
    }
}

/// Which servers the table shows, and in what order.
#[derive(Default)]
pub struct View {
    pub search: String,
    /// A column from 1 on; negative for the reverse of its usual order.
    pub sort: i32,
    pub game_type: Option<i32>,
    /// Those that are empty, full, locked or modded.
    pub hides: [bool; 4],
}

impl View {
    pub fn recall() -> Self {
        let switches = [memory::SHOW_EMPTY, memory::SHOW_FULL, memory::SHOW_LOCKED, memory::SHOW_MODS];
        Self {
            search: String::new(),
            sort: number(memory::SORT),
            game_type: Some(number(memory::GAME_TYPE)).filter(|kind| *kind >= 0),
            hides: switches.map(|name| number(name) == 0),
        }
    }

    pub fn column(&self) -> usize {
        (self.sort.unsigned_abs() as usize).clamp(1, COLUMNS.len()) - 1
    }

    /// Whether the least comes first. Of players, the usual order has the most first.
    pub fn is_rising(&self) -> bool {
        (self.column() == 3) == (self.sort < 0)
    }

    /// Choosing the same column again reverses it.
    pub fn sort_by(&mut self, column: usize) {
        let wanted = column as i32 + 1;
        self.sort = if self.sort == wanted { -wanted } else { wanted };
        pages::set(memory::SORT, self.sort);
    }

    /// The rows to show. Favourites are listed whether they answer or not, and whatever the filters say.
    pub fn arrange(&self, source: Source, servers: &[Server], modes: &[Mode]) -> Vec<Row> {
        let is_found = |row: &Row| {
            [&row.name, &row.map, &row.played, &row.address]
                .iter()
                .any(|it| words::mentions(it, &self.search))
        };
        let rows = servers.iter().map(|server| Row::new(server, modes));
        let mut rows: Vec<_> =
            rows.filter(|row| (source == Source::Favorites || self.admits(row)) && is_found(row)).collect();
        rows.sort_by_key(|row| (Reverse(row.people), row.ping()));
        match self.column() {
            3 => {}
            4 => rows.sort_by_key(Row::ping),
            column => rows.sort_by_cached_key(|row| {
                text::strip_colors([&row.name, &row.map, &row.played][column]).to_lowercase()
            }),
        }
        if self.sort < 0 {
            rows.reverse();
        }
        rows.sort_by_key(|row| row.ping().is_none());
        rows
    }

    fn admits(&self, row: &Row) -> bool {
        let kinds =
            [row.people == 0, row.slots > 0 && row.clients >= row.slots, row.is_locked, !row.game.is_empty()];
        row.ping().is_some()
            && self.game_type.is_none_or(|wanted| wanted == row.game_type)
            && !kinds.into_iter().zip(self.hides).any(|(is_such, hides)| is_such && hides)
    }
}

/// How many servers have answered, and are not among the rows.
pub fn hidden(rows: &[Row], list: &ServerList) -> usize {
    let answered = list.servers().iter().filter(|server| matches!(server.reach, Reach::Answered(_)));
    answered.count().saturating_sub(rows.len())
}

pub fn tally(rows: &[Row], list: &ServerList) -> String {
    let people: i32 = rows.iter().filter(|row| row.ping().is_some()).map(|row| row.people).sum();
    let so_far = if list.is_busy() { " so far" } else { "" };
    let hidden = Some(hidden(rows, list))
        .filter(|count| *count > 0)
        .map_or_else(String::new, |count| format!("; {count} hidden"));
    format!(
        "{}, {}{so_far}{hidden}",
        words::count(rows.len(), "server"),
        words::count(people as usize, "player")
    )
}

#[cfg(test)]
mod tests {
    use harena_sdk::Info;

    use super::*;
    use crate::options::MODES;

    fn listed(source: Source, view: View) -> String {
        let server = |address: &str, label: &str, reach, info| Server {
            address: address.to_owned(),
            label: label.to_owned(),
            reach,
            info: Info::parse(info),
        };
        let servers = [
            server("a:1", "", Reach::Silent, ""),
            server(
                "b:1",
                "",
                Reach::Answered(20),
                r"\hostname\^1Bots \clients\9\g_humanplayers\0\sv_maxclients\9",
            ),
            server("c:1", "", Reach::Answered(90), r"\hostname\Busy\clients\2\gametype\4\g_needpass\1"),
            server("d:1", "Mine", Reach::Answered(10), r"\hostname\Near\clients\-5\game\osp"),
        ];
        view.arrange(source, &servers, MODES)
            .iter()
            .map(|row| text::strip_colors(&row.name))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn each_column_sorts_both_ways_and_bots_do_not_count_as_people() {
        let sorted =
            [4, -4, 1, 3, 5, i32::MIN].map(|sort| listed(Source::Internet, View { sort, ..View::default() }));
        assert_eq!(
            sorted,
            [
                "Busy Mine Bots",
                "Bots Mine Busy",
                "Bots Busy Mine",
                "Busy Bots Mine",
                "Mine Bots Busy",
                "Busy Bots Mine"
            ]
        );
    }

    #[test]
    fn each_filter_hides_its_kind_but_no_favourite() {
        let without = |kind| View { hides: std::array::from_fn(|index| index == kind), ..View::default() };
        assert_eq!(
            [0, 1, 2, 3].map(|kind| listed(Source::Local, without(kind))),
            ["Busy", "Busy Mine", "Bots Mine", "Bots Busy"]
        );
        assert_eq!(listed(Source::Local, View { game_type: Some(4), ..View::default() }), "Busy");
        assert_eq!(listed(Source::Local, View { search: "THE FLAG".into(), ..View::default() }), "Busy");
        assert_eq!(listed(Source::Favorites, without(0)), "Bots Busy Mine a:1");
    }
}
