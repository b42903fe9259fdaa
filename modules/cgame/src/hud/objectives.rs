//! How the objectives stand: flags, obelisks and points above the scores, and rounds at the top.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::{GameType, Team};

use super::alerts::countdown;
use super::meters::clock;
use super::standings::place_pair;
use super::{ACCENT, ALARM, Align, Anchor, Canvas, GOOD, MUTED, PANEL, Style, size};
use crate::objectives::{self, seconds_until};
use crate::{Match, Stage, teams};

const ICON: f32 = 32.0;

/// The pictures of the flags, by the digit of each: at home, carried, dropped.
const RED_FLAG: &[&str] = &["icons/iconf_red1", "icons/iconf_red2", "icons/iconf_red3"];
const BLUE_FLAG: &[&str] = &["icons/iconf_blu1", "icons/iconf_blu2", "icons/iconf_blu3"];
/// The neutral flag also tells who carries it.
const ONE_FLAG: &[&str] = &[
    "icons/iconf_neutral1",
    "icons/iconf_neutral2",
    "icons/iconf_red2",
    "icons/iconf_blu2",
    "icons/iconf_neutral3",
];
/// The pictures of the two points, by who holds each. After a score both are out of play for a while.
const POINT_A: &[&str] = &["icons/icona_white", "icons/icona_red", "icons/icona_blue", "icons/noammo"];
const POINT_B: &[&str] = &["icons/iconb_white", "icons/iconb_red", "icons/iconb_blue", "icons/noammo"];

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    let icons = icons(state.server.game_type, &state.server.flag_status);
    if icons != [None; 2] {
        for (icon, cell) in icons.into_iter().zip(place_pair(canvas, ICON)) {
            let shader = icon.and_then(|name| stage.media.optional_shader(name));
            canvas.icon(cell.position + cell.size / 2.0, ICON, shader, Color::WHITE);
        }
    }
    match state.server.game_type {
        GameType::OVERLOAD => draw_obelisks(state, canvas),
        GameType::DOMINATION => draw_points(state, canvas),
        _ => {}
    }
}

/// The round's clock, between the counts of the living.
pub(super) fn draw_round(stage: &mut Stage, canvas: &mut Canvas) {
    const CELL: Vec2 = Vec2::new(34.0, 26.0);
    const CLOCK: f32 = 76.0;
    let (state, server) = (&stage.state, &stage.state.server);
    if !server.game_type.has_rounds() || server.warmup != 0 {
        return;
    }
    let panel = canvas.place(Anchor::Top, CELL.with_x(CLOCK));
    let (line, color) = round_clock(state);
    let height = if line.len() > 5 { size::BODY } else { size::LARGE };
    canvas.fill(panel, PANEL);
    canvas.text(panel.position + panel.size / 2.0, &line, Style::new(height, Align::Center).colored(color));

    let living = |team| state.objectives.living(server, team);
    if server.game_type.has_teams() {
        for (team, x) in [(Team::Red, -CELL.x), (Team::Blue, CLOCK)] {
            let cell = Rect { position: panel.position + Vec2::X * x, size: CELL };
            canvas.fill(cell, teams::color(team).dimmed(0.6).faded(0.8));
            canvas.text(
                cell.position + CELL / 2.0,
                &living(team).to_string(),
                Style::new(size::LARGE, Align::Center),
            );
        }
    }
}

/// What is about to happen, and who has the one flag.
pub(super) fn draw_news(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    if state.server.finished {
        return;
    }
    draw_sides(state, canvas);
    if let Some(start) = objectives::next_round(state) {
        countdown(canvas, "Round in", seconds_until(start, state.time), ACCENT);
    } else if let Some((team, end)) = objectives::domination(state) {
        let what = format!("{} scores in", team_name(team));
        countdown(canvas, &what, seconds_until(end, state.time).clamp(1, 10), teams::color(team));
    } else if state.server.game_type == GameType::ONE_FLAG {
        match state.server.flag_status.get(..1) {
            Some("2") => canvas.headline("Red has the flag", size::LARGE, teams::color(Team::Red)),
            Some("3") => canvas.headline("Blue has the flag", size::LARGE, teams::color(Team::Blue)),
            Some("4") => canvas.headline("The flag is dropped", size::LARGE, Color::WHITE),
            _ => {}
        }
    }
}

pub(super) fn team_name(team: Team) -> &'static str {
    if team == Team::Red { "Red" } else { "Blue" }
}

/// Who is left without teams, and who attacks where only one team may.
fn draw_sides(state: &Match, canvas: &mut Canvas) {
    let (server, objectives) = (&state.server, &state.objectives);
    if server.game_type == GameType::LAST_MAN_STANDING && objectives::is_round_on(state) {
        let standing = objectives.living(server, Team::Free);
        let line = match objectives.lives(state.client) {
            lives @ 2.. => format!("{standing} standing, and you have {lives} lives"),
            _ => format!("{standing} standing"),
        };
        canvas.headline(&line, size::BODY, MUTED);
    } else if server.game_type == GameType::CTF_ELIMINATION
        && let Some(team) = objectives.attackers.filter(|_| server.one_way)
    {
        canvas.headline(&format!("{} attacks", team_name(team)), size::BODY, teams::color(team));
    }
}

fn draw_obelisks(state: &Match, canvas: &mut Canvas) {
    let sides = [Team::Red, Team::Blue].into_iter().zip(state.objectives.obelisk_damage);
    for ((team, damage), cell) in sides.zip(place_pair(canvas, 16.0)) {
        let health = 100 - damage;
        canvas.fill(cell, PANEL);
        let filled = Rect { size: cell.size * Vec2::new(health as f32 / 100.0, 1.0), ..cell };
        canvas.fill(filled, teams::color(team).dimmed(0.8));
        canvas.text(
            cell.position + cell.size / 2.0,
            &format!("{health}%"),
            Style::new(size::SMALL, Align::Center),
        );
    }
}

fn draw_points(state: &Match, canvas: &mut Canvas) {
    const ROW: Vec2 = Vec2::new(112.0, 14.0);
    let points = &state.objectives.points;
    let panel = canvas.place(Anchor::BottomRight, ROW * Vec2::new(1.0, points.len() as f32));
    for (index, (name, holder)) in points.iter().enumerate() {
        let row = Rect { position: panel.position + Vec2::Y * ROW.y * index as f32, size: ROW - Vec2::Y };
        canvas.fill(
            row,
            if *holder == Team::Free { PANEL } else { teams::color(*holder).dimmed(0.6).faded(0.8) },
        );
        let style = Style::new(size::SMALL, Align::Center).within(ROW.x - 6.0);
        canvas.text(row.position + row.size / 2.0, name, style);
    }
}

fn icons(game_type: GameType, status: &str) -> [Option<&'static str>; 2] {
    let picture =
        |set: &[&'static str], place| set.get(status.chars().nth(place)?.to_digit(10)? as usize).copied();
    match game_type {
        GameType::CAPTURE_THE_FLAG | GameType::CTF_ELIMINATION => {
            [picture(RED_FLAG, 0), picture(BLUE_FLAG, 1)]
        }
        GameType::ONE_FLAG => [None, picture(ONE_FLAG, 0)],
        GameType::DOUBLE_DOMINATION => [picture(POINT_A, 0), picture(POINT_B, 1)],
        _ => [None; 2],
    }
}

/// It runs down to the round's start, and then to its end. A round without an end counts up.
fn round_clock(state: &Match) -> (String, Color) {
    let (start, length) = (state.objectives.round_start, state.server.round_time);
    if state.time < start {
        return (clock(seconds_until(start, state.time)), GOOD);
    }
    if length <= 0 {
        return (clock(state.time.saturating_sub(start) / 1000), Color::WHITE);
    }
    match seconds_until(start.saturating_add(length.saturating_mul(1000)), state.time) {
        0 => ("Overtime".to_owned(), ALARM),
        left @ ..=10 => (clock(left), ALARM),
        left @ ..=30 => (clock(left), ACCENT),
        left => (clock(left), Color::WHITE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_flag_shows_its_state_and_a_false_state_shows_nothing() {
        assert_eq!(
            icons(GameType::CAPTURE_THE_FLAG, "02"),
            ["icons/iconf_red1", "icons/iconf_blu3"].map(Some)
        );
        assert_eq!(icons(GameType::ONE_FLAG, "3"), [None, Some("icons/iconf_blu2")]);
        assert_eq!(icons(GameType::CAPTURE_THE_FLAG, "*9"), [None; 2]);
        assert_eq!(icons(GameType::DOUBLE_DOMINATION, "33"), [Some("icons/noammo"); 2]);
        assert_eq!(icons(GameType::FREE_FOR_ALL, "00"), [None; 2]);
    }

    #[test]
    fn a_round_counts_down_to_its_start_and_then_to_its_end() {
        let mut state = Match::default();
        (state.server.game_type, state.server.round_time) = (GameType::ELIMINATION, 120);
        state.objectives.round_start = 10_000;
        let shown = [7_500, 10_000, 70_001, i32::MAX].map(|time| {
            state.time = time;
            round_clock(&state).0
        });
        assert_eq!(shown, ["0:03", "2:00", "1:00", "Overtime"]);
    }
}
