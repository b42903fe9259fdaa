//! The table of all players.

use std::cmp::Ordering;

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{Persistant, Stat, Team};

use super::{ACCENT, Align, Canvas, MUTED, Style};
use crate::events::place_name;
use crate::{Match, Score, Stage, teams};

const WIDTH: f32 = 520.0;
const HEADER: f32 = 66.0;

/// The height of a row when there are few, and when there are many.
const ROOMY: f32 = 30.0;
const TIGHT: f32 = 17.0;

/// Where the name starts, and where the numbers end.
const NAME: f32 = 46.0;
const COLUMNS: [(&str, f32); 3] = [("Score", 372.0), ("Ping", 440.0), ("Time", 506.0)];

/// The console's latest lines are above this.
pub(super) fn top(canvas: &Canvas) -> f32 {
    (canvas.size.y * 0.16).max(92.0)
}

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    let mut rows: Vec<Score> =
        state.scores.rows.iter().copied().filter(|row| state.server.client(row.client).is_some()).collect();
    let team_of = |state: &Match, row: &Score| state.server.client(row.client).map(|info| info.team);
    rows.sort_by_key(|row| team_of(state, row));
    let top = top(canvas) + if state.in_intermission() { super::winner::ROOM } else { 0.0 };
    let room = canvas.size.y - top - HEADER - 54.0;
    let height = (room / rows.len().max(1) as f32).clamp(TIGHT, ROOMY);
    let own = rows.iter().position(|row| i32::from(row.client.0) == state.player.client);
    keep_visible(&mut rows, (room / height + 0.01) as usize, own);

    let corner = Vec2::new((canvas.size.x - WIDTH) / 2.0, top);
    let size = Vec2::new(WIDTH, HEADER + rows.len() as f32 * height + 6.0);
    canvas.fill(Rect { position: corner, size }, Color([8, 10, 16, 205]));
    canvas.fill(Rect { position: corner, size: size.with_y(2.0) }, ACCENT);
    let title = headline(state);
    let title = canvas.clip(&title, 20.0, WIDTH - 20.0);
    canvas.text(corner + Vec2::new(WIDTH / 2.0, 23.0), title, Style::new(20.0, Align::Center));

    let labels = corner + Vec2::Y * (HEADER - 12.0);
    canvas.text(labels + Vec2::X * NAME, "Player", Style::new(13.0, Align::Left).colored(MUTED));
    for (label, x) in COLUMNS {
        canvas.text(labels + Vec2::X * x, label, Style::new(13.0, Align::Right).colored(MUTED));
    }
    for (index, line) in [killer(state), prompt(state)].iter().flatten().enumerate() {
        let at = corner + Vec2::new(WIDTH / 2.0, size.y + 15.0 + index as f32 * 20.0);
        canvas.text(at, line, Style::new(15.0, Align::Center).colored(ACCENT));
    }

    for (index, row) in rows.iter().enumerate() {
        let rect = Rect::new(corner.x, corner.y + HEADER + index as f32 * height, WIDTH, height);
        if let Some(team @ (Team::Red | Team::Blue)) = team_of(&stage.state, row) {
            canvas.fill(rect, teams::color(team).faded(0.25));
        }
        if i32::from(row.client.0) == stage.state.player.client {
            canvas.fill(rect, ACCENT.faded(0.25));
        } else if index % 2 == 0 {
            canvas.fill(rect, Color::WHITE.faded(0.05));
        }
        draw_row(stage, canvas, row, rect);
    }
}

fn draw_row(stage: &mut Stage, canvas: &mut Canvas, row: &Score, rect: Rect) {
    let Some(info) = stage.state.server.client(row.client) else { return };
    let at = |x: f32| rect.position + Vec2::new(x, rect.size.y / 2.0);
    let height = (rect.size.y - 4.0).min(16.0);

    let face = stage.media.outfit(&info.costume).and_then(|outfit| outfit.icon);
    canvas.icon(at(NAME / 2.0), rect.size.y - 4.0, face, Color::WHITE);

    let ready = stage.state.in_intermission()
        && row.client.0 < 16
        && stage.state.player.stat(Stat::CLIENTS_READY) & (1 << row.client.0) != 0;
    let name_end = if ready { 262.0 } else { 316.0 };
    canvas.text(at(NAME), canvas.clip(&info.name, height, name_end - NAME), Style::new(height, Align::Left));
    if ready {
        canvas.text(at(name_end + 4.0), "Ready", Style::new(13.0, Align::Left).colored(ACCENT));
    }

    let score = if info.team == Team::Spectator {
        "Spec".to_owned()
    } else {
        row.score.clamp(-999, 9999).to_string()
    };
    let ping = match row.ping {
        _ if info.is_bot => "Bot".to_owned(),
        Some(ping) => ping.min(999).to_string(),
        None => "...".to_owned(),
    };
    let cells = [(score, Color::WHITE), (ping, MUTED), (row.minutes.clamp(0, 9999).to_string(), MUTED)];
    for ((cell, color), (_, x)) in cells.iter().zip(COLUMNS) {
        canvas.text(at(x), cell, Style::new(height, Align::Right).colored(*color));
    }
}

fn headline(state: &Match) -> String {
    let player = &state.player;
    if state.server.game_type.has_teams() {
        let [red, blue] = state.server.leading_scores.map(Option::unwrap_or_default);
        return match red.cmp(&blue) {
            Ordering::Greater => format!("Red leads {red} to {blue}"),
            Ordering::Less => format!("Blue leads {blue} to {red}"),
            Ordering::Equal => format!("The teams are tied at {red}"),
        };
    }
    if player.team() == Team::Spectator {
        return "Scores".to_owned();
    }
    format!(
        "{} with {}",
        place_name(player.persistant(Persistant::RANK)),
        player.persistant(Persistant::SCORE)
    )
}

fn prompt(state: &Match) -> Option<String> {
    if state.demo {
        return None;
    }
    if state.in_intermission() {
        return Some("Press fire when you are ready to go on".to_owned());
    }
    let dead = state.is_playing() && !state.is_following() && state.player.health() <= 0;
    (dead && !state.server.game_type.has_rounds()).then(|| {
        match state.notices.respawn_time.saturating_sub(state.time) {
            _ if state.notices.respawn_time == i32::MAX => "Out until the next round".to_owned(),
            ..=0 => "Press fire to respawn".to_owned(),
            wait => format!("Respawn in {:.1}", wait as f32 / 1000.0),
        }
    })
}

fn killer(state: &Match) -> Option<String> {
    let killer = state.server.client(state.notices.killer.filter(|_| !state.in_intermission())?)?;
    Some(format!("Fragged by ^7{}", killer.name))
}

/// Keeps the first `room` rows. If row `own` is not among them, it takes the last place.
fn keep_visible<T>(rows: &mut Vec<T>, room: usize, own: Option<usize>) {
    if let Some((own, last)) = own.filter(|&own| own >= room).zip(room.checked_sub(1)) {
        rows.swap(own, last);
    }
    rows.truncate(room);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_table_still_shows_the_viewer() {
        let mut rows = vec!["ana", "bo", "cy", "di", "me"];
        keep_visible(&mut rows, 3, Some(4));
        assert_eq!(rows, ["ana", "bo", "me"]);
    }
}
