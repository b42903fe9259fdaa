//! The top right corner: the clock, the leading scores and the frame rate.

use glam::Vec2;
use harena_sdk::console;
use harena_sdk::graphics::{Color, Rect};
use harena_shared::prelude::*;
use harena_shared::{Persistant, Team};

use super::{ACCENT, Align, Canvas, MARGIN, MUTED, PANEL, Style};
use crate::{Stage, teams};

const CELL: Vec2 = Vec2::new(44.0, 24.0);
const SPACING: f32 = 3.0;

/// Counts frames against the real clock.
#[derive(Default)]
pub(crate) struct FrameRate {
    since: i32,
    frames: i32,
    shown: i32,
}

impl FrameRate {
    /// Counts a frame, and returns the rate over the last half second.
    fn tick(&mut self, now: i32) -> i32 {
        self.frames += 1;
        let elapsed = now.wrapping_sub(self.since);
        if !(0..500).contains(&elapsed) {
            let shown = (self.frames as f32 * 1000.0 / elapsed as f32).round().max(0.0) as i32;
            *self = Self { since: now, frames: 0, shown };
        }
        self.shown
    }
}

pub(super) fn draw_clock(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    let size = CELL.with_x(2.0 * CELL.x + SPACING);
    let corner = Vec2::new(canvas.size.x - MARGIN - size.x, MARGIN);
    if stage.settings.draw_timer.get() && !state.in_intermission() {
        let seconds = state.time.saturating_sub(state.server.start_time).max(0) / 1000;
        canvas.fill(Rect { position: corner, size }, PANEL);
        let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
        canvas.text(corner + size / 2.0, &clock, Style::new(17.0, Align::Center));
    }
    if stage.settings.draw_fps.get() {
        let rate = format!("{} fps", stage.frame_rate.tick(console::milliseconds()));
        let at = corner + Vec2::new(size.x, 2.0 * CELL.y + 34.0);
        canvas.text(at, &rate, Style::new(14.0, Align::Right).colored(MUTED));
    }
}

pub(super) fn draw_scores(stage: &mut Stage, canvas: &mut Canvas) {
    let state = &stage.state;
    let own = (state.is_playing() && !state.server.game_type.has_teams())
        .then(|| state.player.persistant(Persistant::SCORE));
    let top = MARGIN + if stage.settings.draw_timer.get() { CELL.y + SPACING } else { 0.0 };
    let right = canvas.size.x - MARGIN;

    let mut corner = Vec2::new(right - CELL.x, top);
    for (place, team) in
        rivals(state.server.leading_scores, own).into_iter().zip([Team::Red, Team::Blue]).rev()
    {
        let Some((score, mut mine)) = place else { continue };
        let mut ground = if mine { ACCENT.dimmed(0.45).faded(0.8) } else { PANEL };
        if state.server.game_type.has_teams() {
            (ground, mine) = (teams::color(team).dimmed(0.55).faded(0.8), team == state.player.team());
        }
        canvas.fill(Rect { position: corner, size: CELL }, ground);
        if mine && state.server.game_type.has_teams() {
            canvas.fill(Rect { position: corner, size: CELL.with_y(2.0) }, ACCENT);
        }
        let style = Style::new(17.0, Align::Center).colored(if mine { Color::WHITE } else { MUTED });
        canvas.text(corner + CELL / 2.0, &score.clamp(-99, 999).to_string(), style);
        corner.x -= CELL.x + SPACING;
    }
    if state.server.score_limit() > 0 {
        let limit = format!("limit {}", state.server.score_limit());
        canvas.text(
            Vec2::new(right, top + CELL.y + 11.0),
            &limit,
            Style::new(13.0, Align::Right).colored(MUTED),
        );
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

    #[test]
    fn the_frame_rate_is_an_average() {
        let mut rate = FrameRate::default();
        assert_eq!((1..=130).map(|frame| rate.tick(frame * 8)).last(), Some(125));
    }
}
