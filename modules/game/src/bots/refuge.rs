//! Getting out of lava and slime, and up for air.

use glam::Vec3;
use harena_sdk::Sweep;
use harena_shared::movement::{STANDING, WaterLevel};
use harena_shared::prelude::*;
use harena_shared::{Item, Powerup, mask};
use serde::{Deserialize, Serialize};

use super::legs::Course;
use super::mind::Turn;

/// A bot heads for air when it has this many milliseconds of breath left.
const RESERVE: i32 = 5000;
/// How many spots from all over the map are looked through for dry ones, and how many of those are compared.
const SAMPLES: u16 = 128;
const CANDIDATES: usize = 5;
/// Milliseconds between second thoughts.
const REVIEW: i32 = 2000;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Refuge {
    /// The last place where it could breathe and nothing burnt.
    haven: Option<Vec3>,
    /// Its way out, and when that is next reviewed.
    escape: Option<(Course, i32)>,
}

impl Refuge {
    pub fn is_needed(&self) -> bool {
        self.escape.is_some()
    }

    /// The course to safety, if the bot is in trouble.
    pub fn course(&mut self, turn: &mut Turn) -> Option<Course> {
        let (life, time) = (turn.life(), turn.time);
        let under = life.water_level == WaterLevel::Under;
        let burning = turn.is_burning() && turn.me.powerup(Powerup::BATTLE_SUIT) - time < RESERVE;
        if !(burning || under && life.air_until - time < RESERVE) {
            if !under && !turn.is_burning() {
                self.haven = Some(turn.me.origin);
            }
            self.escape = None;
            return None;
        }
        if self.escape.is_none_or(|(_, review)| time >= review) {
            let course = if !burning && has_air_above(turn) { Course::Rise } else { self.way_out(turn) };
            self.escape = Some((course, time + if burning { REVIEW } else { REVIEW / 4 }));
        }
        self.escape.map(|(course, _)| course)
    }

    fn way_out(&self, turn: &mut Turn) -> Course {
        let (origin, seed) = (turn.me.origin, turn.random().bits());
        let spots = turn.world.server.navigation().sample(seed, SAMPLES).into_iter();
        let mut dry: Vec<_> = spots.filter(|spot| spot.liquids.is_empty()).map(|spot| spot.origin).collect();
        dry.sort_by_key(|spot| spot.distance(origin) as i32);
        dry.truncate(CANDIDATES);

        let mut places: Vec<_> =
            dry.into_iter().chain(self.haven).map(|spot| Item::BOUNDS.at(spot)).collect();
        if let Some((Course::Travel(place), _)) = self.escape {
            places.push(place);
        }
        let times = turn.times_to(&places).into_iter().zip(places);
        let nearest = times.filter_map(|(time, place)| Some((time?, place))).min_by_key(|&(time, _)| time);
        match (nearest, self.haven) {
            (Some((_, place)), _) => Course::Travel(place),
            (None, Some(haven)) => Course::Scramble(haven),
            (None, None) => Course::Rise,
        }
    }
}

fn has_air_above(turn: &mut Turn) -> bool {
    let origin = turn.me.origin;
    let sweep = Sweep::new(origin, origin + Vec3::Z * 600.0, STANDING, mask::DEAD_SOLID);
    let top = turn.world.server.trace(&sweep, None).end;
    !turn.world.server.contents_at(top + (turn.me.eye() - origin), None).intersects(mask::LIQUID)
}
