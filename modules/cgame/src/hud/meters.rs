//! The top right corner: the clock, the frame rate, the speed and the snapshot.

use glam::Vec2;
use harena_sdk::console;
use harena_sdk::graphics::Color;

use super::{ALARM, Align, Anchor, Canvas, MUTED, Style, size};
use crate::objectives::seconds_until;
use crate::{ServerInfo, Stage};

/// Counts frames against the real clock.
#[derive(Default)]
pub(super) struct FrameRate {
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

/// Minutes and seconds.
pub(super) fn clock(seconds: i32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub(super) fn draw_clock(stage: &mut Stage, canvas: &mut Canvas) {
    let (state, mode) = (&stage.state, stage.hud.settings.draw_timer.get());
    if mode != 0 {
        let (line, overtime) = reading(&state.server, state.time, mode == 2);
        corner_line(canvas, &line, size::LARGE, if overtime { ALARM } else { Color::WHITE });
    }
}

pub(super) fn draw_frame_rate(stage: &mut Stage, canvas: &mut Canvas) {
    if stage.hud.settings.draw_fps.get() {
        let rate = stage.hud.frame_rate.tick(console::milliseconds());
        corner_line(canvas, &format!("{rate} fps"), size::BODY, MUTED);
    }
}

pub(super) fn draw_speed(stage: &mut Stage, canvas: &mut Canvas) {
    let line = || format!("{:.0} ups", stage.state.player.velocity.truncate().length());
    match stage.hud.settings.draw_speed.get() {
        0 => {}
        1 => corner_line(canvas, &line(), size::BODY, Color::WHITE),
        _ => canvas.text(canvas.size * Vec2::new(0.5, 0.64), &line(), Style::new(size::BODY, Align::Center)),
    }
}

pub(super) fn draw_snapshot(stage: &mut Stage, canvas: &mut Canvas) {
    if stage.hud.settings.draw_snapshot.get() {
        let snapshot = stage.state.timeline.current();
        let line = format!("time {}  command {}", snapshot.server_time, snapshot.command_sequence);
        corner_line(canvas, &line, size::SMALL, MUTED);
    }
}

fn corner_line(canvas: &mut Canvas, line: &str, height: f32, color: Color) {
    let place = canvas.place(Anchor::TopRight, Vec2::Y * height);
    canvas.text(place.position + place.size / 2.0, line, Style::new(height, Align::Right).colored(color));
}

/// What the clock says, and whether the time limit has passed.
fn reading(server: &ServerInfo, now: i32, downwards: bool) -> (String, bool) {
    let played = now.saturating_sub(server.start_time).max(0);
    let limit =
        Some(server.time_limit.saturating_mul(60_000)).filter(|&limit| limit > 0 && server.warmup == 0);
    let line = match limit.filter(|_| downwards) {
        Some(limit) if played > limit => format!("+{}", clock((played - limit) / 1000)),
        Some(limit) => clock(seconds_until(limit, played)),
        None => clock(played / 1000),
    };
    (line, limit.is_some_and(|limit| played > limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_rate_is_an_average() {
        let mut rate = FrameRate::default();
        assert_eq!((1..=130).map(|frame| rate.tick(frame * 8)).last(), Some(125));
    }

    #[test]
    fn the_clock_runs_down_to_the_limit_and_then_counts_overtime() {
        let mut server = ServerInfo::default();
        (server.start_time, server.time_limit) = (1000, 2);
        let readings = [0, 61_500, 126_000].map(|now| reading(&server, now, true));
        assert_eq!(readings, [("2:00".into(), false), ("1:00".into(), false), ("+0:05".into(), true)]);
        assert_eq!(reading(&server, 61_500, false).0, "1:00");
    }
}
