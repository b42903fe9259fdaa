//! Telling whether a hunt is getting anywhere.

use harena_sdk::glam::Vec3;
use serde::{Deserialize, Serialize};

/// Whoever stays within this distance of one point is not moving.
const RUT: f32 = 80.0;
/// Milliseconds in a rut until a monster counts as snagged, and until it gives up.
const SNAG: i32 = 900;
const STUCK: i32 = 5000;
/// It also gives up after moving about for this long without coming nearer.
const PATIENCE: i32 = 10_000;
/// A route that grows by this much has changed because the player has moved.
const OUTRUN: f32 = 500.0;

/// The best that a hunter has done since it last fought, with the level times of that.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    place: Vec3,
    moved_at: i32,
    shortest: Option<f32>,
    gained_at: i32,
}

/// How a hunt is going.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Well enough.
    Fine,
    /// The hunter has stopped moving.
    Snagged,
    /// It will not get there by itself.
    Hopeless,
}

impl Progress {
    /// A clean slate.
    pub fn begin(place: Vec3, time: i32) -> Self {
        Self { place, moved_at: time, shortest: None, gained_at: time }
    }

    /// Notes where the hunter is, and how long its route is if it has one.
    pub fn judge(&mut self, place: Vec3, to_go: Option<f32>, time: i32) -> Verdict {
        if place.distance(self.place) > RUT {
            (self.place, self.moved_at) = (place, time);
        }
        if to_go.is_some_and(|to_go| self.shortest.is_none_or(|best| !(best..best + OUTRUN).contains(&to_go)))
        {
            (self.shortest, self.gained_at) = (to_go, time);
        }
        match time - self.moved_at {
            _ if time - self.gained_at > PATIENCE => Verdict::Hopeless,
            ..SNAG => Verdict::Fine,
            SNAG..STUCK => Verdict::Snagged,
            _ => Verdict::Hopeless,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first second at which a hunter gives up, given its place along a line and its route's length.
    fn gives_up(hunt: impl Fn(f32) -> (f32, Option<f32>)) -> Option<i32> {
        let mut progress = Progress::begin(Vec3::ZERO, 0);
        (0..30).find(|&second| {
            let (x, to_go) = hunt(second as f32);
            progress.judge(Vec3::X * x, to_go, second * 1000) == Verdict::Hopeless
        })
    }

    #[test]
    fn a_hunter_gives_up_when_stuck_or_going_in_circles_but_not_when_outrun() {
        assert_eq!(gives_up(|second| (0.0, Some(second * 600.0))), Some(5));
        assert_eq!(gives_up(|second| (second % 2.0 * 200.0, Some(900.0 + second % 2.0 * 200.0))), Some(11));
        assert_eq!(gives_up(|second| (second * 200.0, None)), Some(11));
        assert_eq!(gives_up(|second| (second * 200.0, Some(9000.0 - second * 200.0))), None);
        assert_eq!(gives_up(|second| (second * 200.0, Some(second * 120.0))), None);
    }
}
