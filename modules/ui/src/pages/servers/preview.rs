//! A look at the selected server: its map, its address and who is playing.

use std::cmp::Reverse;

use harena_sdk::graphics::Rect;
use harena_sdk::ui::servers::{self, Player};

use super::rows::Row;
use crate::library::{self, SHOT_ASPECT};
use crate::toolkit::{Align, Frame, Layout, theme};

const LINE: f32 = 18.0;
/// A row must stay selected for this many milliseconds, so that running down the list asks nobody.
const DWELL: i32 = 200;

#[derive(Default)]
pub struct Preview {
    address: String,
    selected_at: i32,
    is_asked: bool,
    /// The best first.
    players: Option<Vec<Player>>,
}

impl Preview {
    pub fn show(&mut self, frame: &mut Frame, mut rect: Rect, row: &Row) {
        frame.canvas.fill(rect, theme::PANEL);
        self.follow(row, frame.time);

        let height = (rect.size.y * 0.36).min(rect.size.x / SHOT_ASPECT);
        frame.portrait(rect.cut_top(height).inset(2.0, 2.0), &library::shot(&row.map), SHOT_ASPECT, 1.0);
        let mut rest = rect.inset(theme::PADDING, 8.0);
        frame.canvas.text(rest.cut_top(20.0), &row.name, theme::BODY);
        frame.canvas.text(rest.cut_top(LINE), &row.address, theme::NOTE);
        if !row.game.is_empty() {
            frame.canvas.text(rest.cut_top(LINE), &format!("Mod: {}", row.game), theme::NOTE);
        }
        rest.cut_top(theme::GAP);
        if let Some(players) = &self.players {
            draw_players(frame, rest, players);
        }
    }

    fn follow(&mut self, row: &Row, time: i32) {
        if self.address != row.address {
            *self = Self { address: row.address.clone(), selected_at: time, ..Self::default() };
        } else if !self.is_asked {
            let is_due = row.ping().is_some() && time.wrapping_sub(self.selected_at) >= DWELL;
            self.is_asked = is_due && servers::ask_status(&row.address).is_ok();
        } else if self.players.is_none()
            && let Ok(Some(mut status)) = servers::status(&row.address)
        {
            status.players.sort_by_key(|player| Reverse(player.score));
            self.players = Some(status.players);
        }
    }
}

fn draw_players(frame: &mut Frame, mut rect: Rect, players: &[Player]) {
    let room = (rect.size.y / LINE) as usize;
    let shown = if players.len() > room { room.saturating_sub(1) } else { players.len() };
    for player in &players[..shown] {
        let mut line = rect.cut_top(LINE);
        let style = theme::NOTE.colored(if player.ping == 0 { theme::MUTED } else { theme::TEXT });
        frame.canvas.text(line.cut_right(44.0), &player.score.to_string(), style.aligned(Align::Right));
        frame.canvas.text(line, &player.name, style);
    }
    let rest = match players.len() - shown {
        0 if players.is_empty() => "Nobody is playing.".to_owned(),
        0 => return,
        more => format!("and {more} more"),
    };
    frame.canvas.text(rect.cut_top(LINE), &rest, theme::NOTE);
}
