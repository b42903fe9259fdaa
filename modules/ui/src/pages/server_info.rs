//! All that a server says of itself: who is playing, and its rules.

use std::cmp::Reverse;

use harena_sdk::Info;
use harena_sdk::ui::{self, servers};

use crate::options::Mode;
use crate::toolkit::{Align, Column, Frame, Gallery, Layout, theme};
use crate::{Page, Registry, Transition, memory, server};

const LISTED: &[Column] =
    &[("Player", 0.0, Align::Left), ("Score", 70.0, Align::Right), ("Ping", 70.0, Align::Right)];
const JOINED: &[Column] =
    &[("Player", 0.0, Align::Left), ("Side", 90.0, Align::Left), ("", 50.0, Align::Right)];
const RULES: &[Column] = &[("Rule", 0.0, Align::Left), ("Value", 240.0, Align::Left)];

/// The players and the rules of a server, side by side.
pub struct ServerInfo {
    /// Empty for a match on this machine.
    address: String,
    modes: Vec<Mode>,
    columns: &'static [Column],
    players: Vec<[String; 3]>,
    /// Until the server has answered, what to say instead.
    rules: Result<Info, String>,
    tables: [Gallery; 2],
}

impl ServerInfo {
    /// That of the match that is running.
    pub fn of_match(registry: &Registry) -> Self {
        let mut players = server::players();
        players.sort_by_key(|player| player.team.wire());
        let row = |player: server::Player| {
            [
                player.character.name,
                server::side(player.team).0.into(),
                if player.is_bot { "Bot" } else { "" }.into(),
            ]
        };
        Self {
            address: if memory::number("sv_running") == 0 { ui::server_name() } else { String::new() },
            modes: registry.modes.clone(),
            columns: JOINED,
            players: players.into_iter().map(row).collect(),
            rules: Ok(sorted(&server::rules())),
            tables: [(); 2].map(|()| Gallery::rows(theme::TABLE_ROW)),
        }
    }

    /// That of any server, which is asked.
    pub fn of_address(address: &str, modes: &[Mode]) -> Self {
        let asked = servers::ask_status(address);
        Self {
            address: address.to_owned(),
            modes: modes.to_vec(),
            columns: LISTED,
            players: Vec::new(),
            rules: Err(asked.map_or_else(|error| error.reason().to_owned(), |()| "Asking...".to_owned())),
            tables: [(); 2].map(|()| Gallery::rows(theme::TABLE_ROW)),
        }
    }

    fn listen(&mut self) {
        match servers::status(&self.address) {
            Ok(Some(mut status)) => {
                status.players.sort_by_key(|player| Reverse(player.score));
                let ping = |ping: i32| if ping == 0 { "Bot".to_owned() } else { ping.to_string() };
                self.players = status
                    .players
                    .into_iter()
                    .map(|it| [it.name, it.score.to_string(), ping(it.ping)])
                    .collect();
                self.rules = Ok(sorted(&status.rules));
            }
            Ok(None) => {}
            Err(error) => self.rules = Err(error.reason().to_owned()),
        }
    }
}

impl Page for ServerInfo {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        if self.rules.is_err() {
            self.listen();
        }
        let (mut header, mut body) = frame.sheet("Server info", &[("Arrows", "Scroll"), ("Esc", "Back")]);
        let rules = match &self.rules {
            Ok(rules) => rules,
            Err(reason) => {
                frame.placeholder(body, reason);
                return None;
            }
        };
        let value = |key| rules.get(key).unwrap_or("");
        let mode = Mode::name_of(&self.modes, rules.integer("g_gametype"));
        frame.canvas.text(body.cut_top(24.0), value("sv_hostname"), theme::ACTION);
        frame.canvas.text(
            body.row(22.0),
            &format!("{mode} on {}     {}", value("mapname"), self.address),
            theme::NOTE,
        );

        let mut left = body.cut_left(body.size.x * 0.42);
        body.cut_left(theme::GAP);
        frame.table_head(&mut left, self.columns, None);
        self.tables[0].show_with(frame, left, self.players.len(), |frame, place, index, mark| {
            frame.table_row(place, mark, self.columns, &self.players[index].each_ref().map(String::as_str));
        });
        if self.players.is_empty() {
            frame.placeholder(left, "Nobody is playing.");
        }
        let pairs: Vec<_> = rules.iter().collect();
        frame.table_head(&mut body, RULES, None);
        self.tables[1].show_with(frame, body, pairs.len(), |frame, place, index, mark| {
            frame.table_row(place, mark, RULES, &[pairs[index].0, pairs[index].1]);
        });
        if self.address.is_empty() {
            return None;
        }
        let button = header.cut_right(220.0).inset(0.0, 6.0);
        super::servers::favorite_button(frame, button, &self.address, value("sv_hostname"))
    }
}

fn sorted(rules: &Info) -> Info {
    let mut pairs: Vec<_> = rules.iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    pairs.sort_by_cached_key(|(key, _)| key.to_ascii_lowercase());
    pairs.into_iter().collect()
}
