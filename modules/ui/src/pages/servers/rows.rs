//! A list of servers as the lines of a table.

use std::cmp::Reverse;

use harena_sdk::graphics::{Color, Rect};
use harena_sdk::text;
use harena_sdk::ui::servers::{Reach, Server, Source};

use crate::toolkit::{Align, Frame, Layout, Style, theme};

/// The titles and widths of the columns after the name.
const COLUMNS: [(&str, f32); 3] = [("Map", 140.0), ("Players", 76.0), ("Ping", 52.0)];

/// What the table shows of a server.
pub struct Row {
    pub address: String,
    pub name: String,
    pub map: String,
    /// The mod's folder, if it runs one.
    pub game: String,
    pub is_locked: bool,
    pub reach: Reach,
    /// Not counting bots, where the server tells them apart.
    people: i32,
    slots: i32,
}

impl Row {
    fn new(server: &Server) -> Self {
        let Server { address, label, reach, info } = server;
        let plain = |text: &str| text::strip_colors(text).trim().to_owned();
        let [name, map, game] = ["hostname", "mapname", "game"].map(|key| plain(info.get(key).unwrap_or("")));
        let people = info.get("g_humanplayers").or(info.get("clients")).map_or(0, text::integer);
        Self {
            address: address.clone(),
            name: [plain(label), name]
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_else(|| address.clone()),
            map,
            game,
            is_locked: info.integer("g_needpass") != 0,
            reach: *reach,
            people: people.clamp(0, 999),
            slots: info.integer("sv_maxclients").clamp(0, 999),
        }
    }

    pub fn ping(&self) -> Option<u16> {
        if let Reach::Answered(ping) = self.reach { Some(ping) } else { None }
    }

    pub fn draw(&self, frame: &mut Frame, rect: Rect, mark: Option<Color>) {
        let is_lit = mark.is_some() || rect.contains(frame.pointer);
        frame.canvas.fill(rect, if is_lit { theme::RAISED } else { theme::PANEL });
        if let Some(color) = mark {
            frame.canvas.fill({ rect }.cut_left(3.0), color);
        }
        let (players, ping) =
            (format!("{}/{}", self.people, self.slots), self.ping().unwrap_or(0).to_string());
        let cells = match self.reach {
            Reach::Answered(_) => [self.map.as_str(), &players, &ping],
            Reach::Unasked | Reach::Asked => ["...", "", ""],
            Reach::Silent => ["No answer", "", ""],
            Reach::Incompatible => ["Another game", "", ""],
        };
        let color = if self.ping().is_some() { theme::TEXT } else { theme::MUTED };
        draw_cells(frame, rect, (&self.name, theme::BODY.colored(color)), cells);
    }
}

/// The rows to show. Favourites keep their order; of the others, those that answered come busiest first.
pub fn arrange(source: Source, servers: &[Server]) -> Vec<Row> {
    let rows = servers.iter().map(Row::new);
    if source == Source::Favorites {
        return rows.collect();
    }
    let mut rows: Vec<Row> = rows.filter(|row| row.ping().is_some()).collect();
    rows.sort_by_key(|row| (Reverse(row.people), row.ping()));
    rows
}

pub fn tally(rows: &[Row], is_busy: bool) -> String {
    let count = |count: i32, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let people = rows.iter().filter(|row| row.ping().is_some()).map(|row| row.people).sum();
    let rest = if is_busy { " so far" } else { "" };
    format!("{}, {}{rest}", count(rows.len() as i32, "server"), count(people, "player"))
}

pub fn draw_headings(frame: &mut Frame, mut rect: Rect) {
    rect.cut_right(crate::toolkit::SCROLL_BAR);
    draw_cells(frame, rect, ("Server", theme::NOTE), COLUMNS.map(|(title, _)| title));
}

fn draw_cells(frame: &mut Frame, rect: Rect, (name, style): (&str, Style), cells: [&str; 3]) {
    let mut rect = rect.inset(theme::PADDING, 0.0);
    for (column, ((_, width), cell)) in COLUMNS.into_iter().zip(cells).enumerate().rev() {
        let align = if column == 0 { Align::Left } else { Align::Right };
        frame.canvas.text(rect.cut_right(width), cell, theme::NOTE.aligned(align));
    }
    rect.cut_right(theme::PADDING);
    frame.canvas.text(rect, name, style);
}

#[cfg(test)]
mod tests {
    use harena_sdk::Info;

    use super::*;

    fn servers() -> Vec<Server> {
        let server = |address: &str, label: &str, reach, info| Server {
            address: address.to_owned(),
            label: label.to_owned(),
            reach,
            info: Info::parse(info),
        };
        vec![
            server("a:1", "", Reach::Silent, ""),
            server("b:1", "", Reach::Answered(20), "\\hostname\\^1Bots \\clients\\9\\g_humanplayers\\0"),
            server("c:1", "", Reach::Answered(90), "\\hostname\\Busy\\clients\\2"),
            server("d:1", "Mine", Reach::Answered(10), "\\hostname\\Near\\clients\\-5"),
        ]
    }

    fn names(rows: &[Row]) -> Vec<&str> {
        rows.iter().map(|row| row.name.as_str()).collect()
    }

    #[test]
    fn people_count_before_ping_and_bots_do_not() {
        let rows = arrange(Source::Internet, &servers());
        assert_eq!(names(&rows), ["Busy", "Mine", "Bots"]);
        assert_eq!(tally(&rows, true), "3 servers, 2 players so far");
    }

    #[test]
    fn favourites_stay_in_order_even_when_silent() {
        assert_eq!(names(&arrange(Source::Favorites, &servers())), ["a:1", "Bots", "Busy", "Mine"]);
    }
}
