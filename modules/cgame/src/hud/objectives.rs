//! Down the right edge, in OpenArena's other game types: flags, points and the round's clock.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{GameType, Team};

use super::{ACCENT, Align, Canvas, MARGIN, MUTED, PANEL, Style};
use crate::{Match, Stage, teams};

/// Below the clock, the scores and the frame rate.
const TOP: f32 = 106.0;
const ICON: f32 = 30.0;
const LINE: f32 = 17.0;

/// How long both points of Double Domination must be held, in milliseconds.
const HOLD_TIME: i32 = 10_000;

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
/// The pictures of the two points, by who holds each.
const POINT_A: &[&str] = &["icons/icona_white", "icons/icona_red", "icons/icona_blue"];
const POINT_B: &[&str] = &["icons/iconb_white", "icons/iconb_red", "icons/iconb_blue"];

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    let mut corner = Vec2::new(canvas.size.x - MARGIN, TOP);
    let icons = icons(stage.state.server.game_type, &stage.state.server.flag_status);
    for (index, icon) in icons.iter().rev().enumerate() {
        let position = corner - Vec2::X * (ICON + index as f32 * (ICON + 3.0));
        canvas.fill(Rect { position, size: Vec2::splat(ICON) }, PANEL);
        canvas.icon(position + ICON / 2.0, ICON - 4.0, stage.media.optional_shader(icon), Color::WHITE);
    }
    corner.y += if icons.is_empty() { 0.0 } else { ICON + 3.0 };
    for (row, (line, color)) in lines(&stage.state).iter().enumerate() {
        let at = corner + Vec2::Y * LINE * (row as f32 + 0.5);
        canvas.text(at, line, Style::new(14.0, Align::Right).colored(*color));
    }
}

/// Shows the player what they carry for their team.
pub(super) fn draw_burden(stage: &mut Stage, canvas: &mut Canvas) {
    let (player, at) = (&stage.state.player, Vec2::new(canvas.size.x / 2.0, canvas.size.y - MARGIN - 22.0));
    let flag = teams::FLAGS.iter().find(|&&(flag, _)| player.has_powerup(flag));
    if let Some(item) = flag.and_then(|&(flag, _)| stage.registry.items.by_powerup(flag)) {
        let icon = stage.registry.items.get(item).and_then(|item| stage.media.shader(item.icon));
        canvas.icon(at, 44.0, icon, Color::WHITE);
    } else if stage.state.server.game_type == GameType::HARVESTER && player.generic > 0 {
        let line = format!("Skulls: {}", player.generic);
        canvas.text(at, &line, Style::new(18.0, Align::Center).colored(ACCENT));
    }
}

fn icons(game_type: GameType, status: &str) -> Vec<&'static str> {
    let sets: &[&[&str]] = match game_type {
        GameType::CAPTURE_THE_FLAG | GameType::CTF_ELIMINATION => &[RED_FLAG, BLUE_FLAG],
        GameType::ONE_FLAG => &[ONE_FLAG],
        GameType::DOUBLE_DOMINATION => &[POINT_A, POINT_B],
        _ => &[],
    };
    let picture = |(set, digit): (&&[&'static str], char)| set.get(digit.to_digit(10)? as usize).copied();
    sets.iter().zip(status.chars()).filter_map(picture).collect()
}

fn lines(state: &Match) -> Vec<(String, Color)> {
    let (server, objectives) = (&state.server, &state.objectives);
    let seconds_until = |start: i32, length: i32| {
        start.saturating_add(length).saturating_sub(state.time).max(0).saturating_add(999) / 1000
    };
    let mut lines: Vec<_> =
        objectives.points.iter().map(|(name, holder)| (name.clone(), teams::color(*holder))).collect();

    if server.game_type == GameType::DOUBLE_DOMINATION
        && let Some(holder @ ("11" | "22")) = server.flag_status.get(..2)
    {
        let left = seconds_until(objectives.both_held_since, HOLD_TIME);
        lines.push((format!("Scores in {left}"), teams::color(teams::side(&holder[..1]))));
    }
    if server.game_type.has_rounds() && server.warmup == 0 {
        let left = seconds_until(objectives.round_start, server.round_time.saturating_mul(1000));
        match seconds_until(objectives.round_start, 0) {
            0 if server.round_time <= 0 => {}
            0 => lines.push((format!("Round {}:{:02}", left / 60, left % 60), MUTED)),
            wait => lines.push((format!("Round in {wait}"), ACCENT)),
        }
    }
    if let Some(attackers) = objectives.attackers.filter(|_| server.one_way) {
        let name = if attackers == Team::Red { "Red" } else { "Blue" };
        lines.push((format!("{name} attacks"), teams::color(attackers)));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_flag_shows_its_state_and_a_false_state_shows_nothing() {
        assert_eq!(icons(GameType::CAPTURE_THE_FLAG, "02"), ["icons/iconf_red1", "icons/iconf_blu3"]);
        assert_eq!(icons(GameType::ONE_FLAG, "3"), ["icons/iconf_blu2"]);
        assert!(icons(GameType::CAPTURE_THE_FLAG, "*9").is_empty());
        assert!(icons(GameType::FREE_FOR_ALL, "00").is_empty());
    }

    #[test]
    fn a_round_counts_down_to_its_start_and_then_to_its_end() {
        let mut state = Match::default();
        (state.server.game_type, state.server.round_time) = (GameType::ELIMINATION, 120);
        state.objectives.round_start = 10_000;
        let shown = [7_500, 10_000, 70_001, i32::MAX].map(|time| {
            state.time = time;
            lines(&state).remove(0).0
        });
        assert_eq!(shown, ["Round in 3", "Round 2:00", "Round 1:00", "Round 0:00"]);
    }
}
