//! The places where a monster can stand, and the way from each to the nearest player.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use harena_sdk::glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Flight;

/// The side of a square that has one spot for each floor.
pub(super) const CELL: f32 = 32.0;
/// Spots of one square that are nearer than this in height are on one floor.
const STOREY: f32 = 40.0;
/// Several times what the largest stock map has.
const MOST_SPOTS: usize = 60_000;
/// The longest way round that a troublesome spot is worth.
const MOST_TOLL: u32 = 320;

/// A graph of the map's floors. The [survey](Self::survey) fills it in, and a save leaves it out.
#[derive(Default, Serialize, Deserialize)]
pub struct Chart {
    #[serde(skip)]
    pub(super) spots: Vec<Spot>,
    /// The survey has tried the ways out of this many spots.
    #[serde(skip)]
    pub(super) surveyed: usize,
    #[serde(skip)]
    cells: HashMap<IVec2, Vec<usize>>,
    /// By spot. Those without a route, or newer than the last plan, have none.
    #[serde(skip)]
    routes: Vec<Option<Route>>,
}

pub(super) struct Spot {
    pub origin: Vec3,
    /// The spots that are a short walk away. A walk goes both ways.
    pub walks: Vec<usize>,
    /// The spots that lead here by a leap.
    pub arrivals: Vec<(usize, Leap)>,
    /// How much longer it makes a route seem, since monsters have got stuck on the way to it.
    toll: u32,
}

/// A way to get somewhere without walking.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Leap {
    /// A jump, or a jump pad.
    Fly(Flight),
    /// A teleporter to this point.
    Teleport(Vec3),
}

/// What to do next to reach a player.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lead {
    /// Walk to this point.
    Walk(Vec3),
    /// Walk to this point, and leap from it.
    Leap(Vec3, Leap),
}

#[derive(Clone, Copy)]
struct Route {
    length: u32,
    next: usize,
    leap: Option<Leap>,
}

impl Chart {
    /// How many spots it has, and whether the survey has found all.
    pub fn extent(&self) -> (usize, bool) {
        (self.spots.len(), self.surveyed == self.spots.len())
    }

    /// Finds the shortest way from every spot to the nearest of `goals`.
    pub fn plan(&mut self, goals: &[Vec3]) {
        let mut routes = vec![None; self.spots.len()];
        let mut open = BinaryHeap::new();
        for goal in goals.iter().filter_map(|&goal| self.nearest(goal)) {
            routes[goal] = Some(Route { length: 0, next: goal, leap: None });
            open.push(Reverse((0, goal)));
        }
        while let Some(Reverse((so_far, next))) = open.pop() {
            if routes[next].is_some_and(|route: Route| route.length < so_far) {
                continue;
            }
            let spot = &self.spots[next];
            let walks = spot.walks.iter().map(|&from| (from, None));
            for (from, leap) in walks.chain(spot.arrivals.iter().map(|&(from, leap)| (from, Some(leap)))) {
                // Walls have things to catch on, so routes keep to the open.
                let cramp = 4 * 8_usize.saturating_sub(spot.walks.len()) as u32;
                let distance = self.spots[from].origin.distance(spot.origin) as u32 + cramp + spot.toll;
                let length = match leap {
                    None => so_far + distance,
                    // Leaps can go wrong, so a short way round is better.
                    Some(Leap::Fly(_)) => so_far + distance + 120,
                    Some(Leap::Teleport(_)) => so_far + 200,
                };
                if routes[from].is_none_or(|route| length < route.length) {
                    routes[from] = Some(Route { length, next, leap });
                    open.push(Reverse((length, from)));
                }
            }
        }
        self.routes = routes;
    }

    /// How far somebody at `origin` is from a goal, if there is a way.
    pub fn distance(&self, origin: Vec3) -> Option<f32> {
        Some(self.route(self.nearest(origin)?)?.length as f32)
    }

    /// Which way a goal is from `origin`. With `cut_corners` it looks a spot further, for a smoother walk.
    pub fn lead(&self, origin: Vec3, cut_corners: bool) -> Option<Lead> {
        let here = self.nearest(origin)?;
        let route = self.route(here).filter(|route| route.length > 0)?;
        if let Some(leap) = route.leap {
            return Some(Lead::Leap(self.spots[here].origin, leap));
        }
        let further = self.route(route.next).filter(|then| cut_corners && then.leap.is_none());
        Some(Lead::Walk(self.spots[further.unwrap_or(route).next].origin))
    }

    /// Notes that the lead from `origin` gets a monster nowhere, so that later plans look for another.
    pub fn discourage(&mut self, origin: Vec3) {
        if let Some(route) = self.nearest(origin).and_then(|here| self.route(here)) {
            let toll = &mut self.spots[route.next].toll;
            *toll = (*toll + 40).min(MOST_TOLL);
        }
    }

    /// The spots that have a way to a goal and room on every side, each with the length of that way.
    pub fn clearings(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let open = self.spots.iter().zip(&self.routes).filter(|(spot, _)| spot.walks.len() >= 5);
        open.filter_map(|(spot, route)| Some((spot.origin, route.as_ref()?.length as f32)))
    }

    /// The spot of the square and floor that `origin` is on.
    pub(super) fn spot_at(&self, origin: Vec3) -> Option<usize> {
        self.on_floor(cell_of(origin), origin.z).next()
    }

    /// The same, made at `origin` if there is none.
    pub(super) fn add_spot(&mut self, origin: Vec3) -> Option<usize> {
        self.spot_at(origin).or_else(|| {
            let index = Some(self.spots.len()).filter(|&index| index < MOST_SPOTS)?;
            self.spots.push(Spot { origin, walks: Vec::new(), arrivals: Vec::new(), toll: 0 });
            self.cells.entry(cell_of(origin)).or_default().push(index);
            Some(index)
        })
    }

    pub(super) fn nearest(&self, origin: Vec3) -> Option<usize> {
        let around = (0..9).map(|index| cell_of(origin) + IVec2::new(index % 3 - 1, index / 3 - 1));
        let distance = |&spot: &usize| self.spots[spot].origin.distance_squared(origin) as u32;
        around.flat_map(|cell| self.on_floor(cell, origin.z)).min_by_key(distance)
    }

    fn on_floor(&self, cell: IVec2, height: f32) -> impl Iterator<Item = usize> {
        let spots = self.cells.get(&cell).into_iter().flatten().copied();
        spots.filter(move |&spot| (self.spots[spot].origin.z - height).abs() < STOREY)
    }

    fn route(&self, spot: usize) -> Option<Route> {
        *self.routes.get(spot)?
    }
}

pub(super) fn cell_of(origin: Vec3) -> IVec2 {
    (origin.truncate() / CELL).round().as_ivec2()
}
