//! The bottom right corner: the score limit and the two scores that matter.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{Persistant, Team};

use super::{ACCENT, Align, Anchor, Canvas, MUTED, PANEL, Style, size};
use crate::{Stage, teams};

/// The box of a score. What belongs to its team stands above it.
pub(super) const CELL: Vec2 = Vec2::new(42.0, 24.0);
const SPACING: f32 = 3.0;

/// Takes the room for a row of two boxes.
pub(super) fn place_pair(canvas: &mut Canvas, height: f32) -> [Rect; 2] {
    let row = canvas.place(Anchor::BottomRight, Vec2::new(2.0 * CELL.x + SPACING, height));
    [0.0, CELL.x + SPACING].map(|x| Rect { position: row.position + Vec2::X * x, size: CELL.with_y(height) })
}

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, server) = (&stage.state, &stage.state.server);
    let own = (state.player.team() != Team::Spectator && !server.game_type.has_teams())
        .then(|| state.player.persistant(Persistant::SCORE));
    let places = rivals(server.leading_scores, own).into_iter().zip([Team::Red, Team::Blue]).rev();
    let cells = place_pair(canvas, CELL.y);
    let mut left = cells[1].position + CELL * Vec2::new(1.0, 0.5);

    let shown = places.filter_map(|(place, team)| Some((place?, team)));
    for (((score, mine), team), cell) in shown.zip(cells.into_iter().rev()) {
        let tint = |team| teams::color(team).dimmed(0.6).faded(0.8);
        // Without teams, the viewer's box is blue in the lead and red behind.
        let (ground, mine) = match server.game_type.has_teams() {
            true => (tint(team), team == state.player.team()),
            false if mine => (tint(if team == Team::Red { Team::Blue } else { Team::Red }), true),
            false => (PANEL, false),
        };
        canvas.fill(cell, ground);
        if mine {
            canvas.outline(cell, 1.5, ACCENT);
        }
        let height = if (-99..1000).contains(&score) { size::LARGE } else { size::BODY };
        let style = Style::new(height, Align::Center).colored(Color::WHITE);
        canvas.text(cell.position + CELL / 2.0, &score.clamp(-999, 9999).to_string(), style);
        left.x = cell.position.x;
    }
    if server.score_limit() > 0 {
        let style = Style::new(size::BODY, Align::Right).colored(MUTED);
        canvas.text(left - Vec2::X * 6.0, &server.score_limit().min(9999).to_string(), style);
    }
}

/// The two scores to show, each with whether it is the viewer's: the leader's, and the viewer's or the second.
fn rivals([first, second]: [Option<i32>; 2], own: Option<i32>) -> [Option<(i32, bool)>; 2] {
    let other = |score: Option<i32>| score.map(|score| (score, false));
    match own {
        Some(own) if first.is_none_or(|first| own >= first) => [Some((own, true)), other(second)],
        Some(own) => [other(first), Some((own, true))],
        None => [other(first), other(second)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_viewer_is_always_one_of_the_two_scores() {
        let leaders = [Some(9), Some(7)];
        assert_eq!(rivals(leaders, Some(9)), [Some((9, true)), Some((7, false))]);
        assert_eq!(rivals(leaders, Some(2)), [Some((9, false)), Some((2, true))]);
        assert_eq!(rivals([Some(1), None], None), [Some((1, false)), None]);
    }
}
