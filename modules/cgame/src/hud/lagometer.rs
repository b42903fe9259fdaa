//! A graph of the connection: above, how far each frame was from the newest snapshot; below, the pings.

use std::collections::VecDeque;

use glam::Vec2;
use harena_sdk::cgame::connection::Snapshot;
use harena_sdk::graphics::{Color, Rect};

use super::{ACCENT, ALARM, Align, Canvas, GOOD, MUTED, PANEL, Style, size};
use crate::Stage;

/// Each sample is a unit wide.
const SAMPLES: usize = 46;
const SIDE: f32 = SAMPLES as f32;

/// The milliseconds that fill each half of the graph.
const MOST_OFFSET: f32 = 150.0;
const MOST_PING: f32 = 450.0;

/// The latest frames and snapshots, newest first.
#[derive(Default)]
pub(crate) struct Lagometer {
    /// Milliseconds past the newest snapshot. A negative number is as it should be.
    offsets: VecDeque<i32>,
    /// The ping of each snapshot, and the milliseconds since the one before.
    arrivals: VecDeque<(i32, i32)>,
    newest: Option<i32>,
}

impl Lagometer {
    pub fn note_snapshot(&mut self, snapshot: &Snapshot) {
        if let Some(last) = self.newest.replace(snapshot.server_time) {
            push(&mut self.arrivals, (snapshot.ping, snapshot.server_time.saturating_sub(last)));
        }
    }

    pub(super) fn note_frame(&mut self, now: i32) {
        push(&mut self.offsets, now.saturating_sub(self.newest.unwrap_or(now)));
    }

    /// The pings, with `None` for each snapshot that is missing from the usual rhythm.
    fn pings(&self) -> impl Iterator<Item = Option<i32>> {
        let usual = self.arrivals.iter().map(|&(_, gap)| gap).filter(|&gap| gap > 0).min().unwrap_or(1);
        let with_losses = move |&(ping, gap): &(i32, i32)| {
            let lost = (gap as f32 / usual as f32 - 0.6) as usize;
            std::iter::once(Some(ping)).chain(std::iter::repeat_n(None, lost))
        };
        self.arrivals.iter().flat_map(with_losses).take(SAMPLES)
    }
}

pub(super) fn is_shown(stage: &Stage) -> bool {
    stage.hud.settings.lagometer.get() && stage.hud.remote && !stage.state.demo
}

pub(super) fn place(canvas: &Canvas) -> Rect {
    Rect { position: canvas.size - SIDE - 4.0, size: Vec2::splat(SIDE) }
}

pub(super) fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    if !is_shown(stage) {
        return;
    }
    let (graph, meter) = (place(canvas), &stage.hud.lagometer);
    canvas.fill(graph, PANEL);
    let mut bar = |age: usize, foot: f32, height: f32, color| {
        let corner = graph.position + Vec2::new(SIDE - 1.0 - age as f32, foot - height.max(0.0));
        canvas.fill(Rect { position: corner, size: Vec2::new(1.0, height.abs()) }, color);
    };
    for (age, &offset) in meter.offsets.iter().enumerate() {
        let height = (offset as f32 / MOST_OFFSET).clamp(-1.0, 1.0) * SIDE / 4.0;
        bar(age, SIDE / 2.0, height, if offset > 0 { ACCENT } else { Color::rgb(80, 140, 255) });
    }
    for (age, ping) in meter.pings().enumerate() {
        let share = ping.map_or(1.0, |ping| (ping as f32 / MOST_PING).clamp(0.0, 1.0));
        bar(age, SIDE, share * SIDE / 2.0, if ping.is_some() { GOOD } else { ALARM });
    }

    let total: f32 = meter.arrivals.iter().map(|&(ping, _)| ping.clamp(0, 999) as f32).sum();
    let label = match stage.settings.no_predict.get() || stage.state.server.synchronous {
        true => "sync".to_owned(),
        false => format!("{:.0} ms", total / meter.arrivals.len().max(1) as f32),
    };
    let at = graph.position + Vec2::new(SIDE - 2.0, size::SMALL * 0.6);
    canvas.text(at, &label, Style::new(size::SMALL, Align::Right).colored(MUTED));
}

fn push<T>(samples: &mut VecDeque<T>, sample: T) {
    samples.truncate(SAMPLES - 1);
    samples.push_front(sample);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pings(times: &[i32]) -> Vec<Option<i32>> {
        let mut meter = Lagometer::default();
        for &server_time in times {
            meter.note_snapshot(&Snapshot { server_time, ping: 30, ..Snapshot::default() });
        }
        meter.pings().collect()
    }

    #[test]
    fn a_gap_in_the_snapshots_shows_as_losses() {
        assert_eq!(pings(&[0, 50, 200, 250]), [Some(30), Some(30), None, None, Some(30)]);
        assert_eq!(pings(&[i32::MIN, 0, 1, i32::MAX]).len(), SAMPLES);
    }
}
