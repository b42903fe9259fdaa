//! Charting a map that was not made for monsters, by trying every step and jump with their own physics.

use harena_sdk::glam::{IVec2, Vec3};

use super::chart::{CELL, cell_of};
use super::walk::{Refusal, footing, is_safe, walk};
use super::{BODY, Chart, Flight, Leap, Passage, Terrain, level};

/// The first four are along the axes.
const DIRECTIONS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// Flights are tried in steps of a usual server frame, for this many at most.
const TICK: f32 = 0.05;
const MOST_TICKS: usize = 100;
/// The highest ledge that is worth trying to jump on.
const LEDGE: f32 = 48.0;

impl Chart {
    /// Has the survey spread from the floor below `origin` too, if that is safe. Returns the point on it.
    pub fn seed(&mut self, terrain: &mut impl Terrain, origin: Vec3) -> Option<Vec3> {
        let floor = footing(terrain, origin, 512.0)?.origin;
        if self.nearest(floor).is_none() {
            self.add_spot(Some(floor).filter(|&floor| is_safe(terrain, floor))?);
        }
        Some(floor)
    }

    /// Tries the ways out of up to `count` more spots.
    pub fn survey(&mut self, terrain: &mut impl Terrain, count: usize) {
        for _ in 0..count {
            let from = self.surveyed;
            let Some(origin) = self.spots.get(from).map(|spot| spot.origin) else { return };
            self.surveyed += 1;
            for direction in DIRECTIONS.map(IVec2::from) {
                self.try_direction(terrain, from, direction);
            }
            match terrain.passage(origin) {
                Some(Passage::JumpPad(velocity)) => self.try_pad(terrain, from, velocity),
                Some(Passage::Teleporter(exit)) => {
                    let landing = land(terrain, exit, Flight::default());
                    self.add_leap(from, landing, Leap::Teleport(exit));
                }
                None => {}
            }
        }
    }

    fn try_direction(&mut self, terrain: &mut impl Terrain, from: usize, direction: IVec2) {
        let origin = self.spots[from].origin;
        let middle = ((cell_of(origin) + direction).as_vec2() * CELL).extend(origin.z);
        let known = self.spot_at(middle);
        if known.is_some_and(|known| self.spots[from].walks.contains(&known)) {
            return;
        }
        let aim = known.map_or(middle, |known| self.spots[known].origin);
        let (end, refusal) = walk(terrain, origin, aim);
        if self.add_walk(terrain, from, end) || direction.length_squared() > 1 {
            return;
        }

        let heading = direction.as_vec2().extend(0.0);
        let reaches: &[f32] = match refusal {
            Some(Refusal::Ledge) => &[64.0, 176.0],
            Some(Refusal::Wall(_)) => {
                let top = terrain.sweep(end, end + Vec3::Z * LEDGE, BODY).end;
                if terrain.sweep(top, top + heading * CELL, BODY).fraction == 1.0 { &[56.0] } else { &[] }
            }
            None => &[],
        };
        for &reach in reaches {
            let flight = Flight::jump(origin, origin + heading * reach);
            self.add_leap(from, land(terrain, origin, flight), Leap::Fly(flight));
        }
    }

    /// Many pads throw straight up, and leave it to the player to reach a ledge.
    fn try_pad(&mut self, terrain: &mut impl Terrain, from: usize, velocity: Vec3) {
        let (origin, free) = (self.spots[from].origin, Flight::thrown(velocity));
        let peak = origin + level(velocity) * velocity.z / terrain.gravity();
        let aims = DIRECTIONS.map(|direction| peak + IVec2::from(direction).as_vec2().extend(0.0) * 112.0);
        for flight in [free].into_iter().chain(aims.map(|aim| free.steered(aim, 280.0))) {
            self.add_leap(from, land(terrain, origin, flight), Leap::Fly(flight));
        }
    }

    /// Notes a walk that has ended at `end`. Returns whether that is at another spot.
    fn add_walk(&mut self, terrain: &mut impl Terrain, from: usize, end: Vec3) -> bool {
        let Some(to) = self.add_spot(end).filter(|&to| to != from) else { return false };
        let there = self.spots[to].origin;
        if end.distance(there) > 4.0 && walk(terrain, end, there).0.distance(there) > 4.0 {
            return false;
        }
        if !self.spots[from].walks.contains(&to) {
            self.spots[from].walks.push(to);
            self.spots[to].walks.push(from);
        }
        true
    }

    fn add_leap(&mut self, from: usize, landing: Option<Vec3>, leap: Leap) {
        if let Some(to) = landing.and_then(|landing| self.add_spot(landing)).filter(|&to| to != from) {
            self.spots[to].arrivals.push((from, leap));
        }
    }
}

/// Where a flight ends, if it ends well.
fn land(terrain: &mut impl Terrain, from: Vec3, mut flight: Flight) -> Option<Vec3> {
    let mut origin = from;
    for _ in 0..MOST_TICKS {
        let next = flight.advance(terrain, origin, TICK);
        origin = next.origin;
        if next.ground.is_some() {
            return (origin != from && is_safe(terrain, origin)).then_some(origin);
        }
        if terrain.is_deadly(origin) {
            return None;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use harena_sdk::glam::vec3;

    use super::super::yard::{START, Yard};
    use super::super::{Lead, Walker};
    use super::*;

    fn room() -> Yard {
        Yard::default().block([-200, -200, -9], [400, 200, 0])
    }

    /// Charts the yard, and follows the chart from the start. Gives the count of leaps, if it leads to `goal`.
    fn leaps_to(mut yard: Yard, goal: Vec3) -> Option<usize> {
        let mut chart = Chart::default();
        chart.seed(&mut yard, START);
        chart.survey(&mut yard, usize::MAX);
        chart.plan(&[goal]);
        let (mut here, mut walker, mut leaps) = (START, Walker::default(), 0);
        for _ in 0..200 {
            if here.distance(goal) < 48.0 {
                return Some(leaps);
            }
            here = match chart.lead(here, walker.obstacle.is_none())? {
                Lead::Walk(point) => walker.advance(&mut yard, here, point, 24.0),
                Lead::Leap(point, leap) => {
                    leaps += 1;
                    match leap {
                        Leap::Fly(flight) => land(&mut yard, point, flight)?,
                        Leap::Teleport(exit) => land(&mut yard, exit, Flight::default())?,
                    }
                }
            };
        }
        panic!("lost at {here}");
    }

    #[test]
    fn a_route_leaves_a_dead_end_by_going_the_other_way() {
        let trap = room().block([60, -100, 0], [80, 100, 200]);
        let trap = trap.block([-80, 80, 0], [80, 100, 200]).block([-80, -100, 0], [80, -80, 200]);
        assert_eq!(leaps_to(trap, vec3(300.0, 0.0, 24.0)), Some(0));
    }

    #[test]
    fn a_doorway_between_two_rows_of_spots_is_found() {
        let wall = room().block([100, -999, 0], [140, 56, 200]).block([100, 96, 0], [140, 999, 200]);
        assert_eq!(leaps_to(wall, vec3(300.0, 0.0, 24.0)), Some(0));
    }

    #[test]
    fn routes_jump_on_crates_over_gaps_and_down_cliffs_but_not_up_them() {
        let beyond = |height: i32, start| {
            let yard = room().block([start, -200, -400], [800, 200, height]);
            leaps_to(yard, vec3(700.0, 0.0, height as f32 + 24.0))
        };
        assert_eq!([beyond(40, 400), beyond(0, 500), beyond(-300, 400)], [Some(1); 3]);
        assert_eq!(beyond(100, 400), None);
    }

    #[test]
    fn no_route_crosses_a_lake_of_lava() {
        assert_eq!(leaps_to(room().lava([60, -999, 0], [320, 999, 8]), vec3(370.0, 0.0, 24.0)), None);
    }

    #[test]
    fn routes_take_teleporters_and_steer_off_jump_pads() {
        let (tower, top) = (room().block([200, -200, 0], [400, 200, 200]), vec3(300.0, 0.0, 224.0));
        for passage in [Passage::Teleporter(top + Vec3::Z), Passage::JumpPad(Vec3::Z * 620.0)] {
            assert_eq!(leaps_to(tower.clone().trigger([140, -20, 0], [180, 20, 8], passage), top), Some(1));
        }
    }
}
