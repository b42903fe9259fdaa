//! Finding the way about the map, for bots and monsters with a player's box.
//!
//! Every walker has a player's box: 30 units wide, from 24 below its origin to 32 above, or 16 when crouched.
//! Routes may be too narrow for a larger body, and miss gaps that only a smaller one fits.
//!
//! The engine reads the map's `.aas` file, or else surveys the map while the match goes on. A creature that moves
//! as a player does asks for each [`Step`]. One with physics of its own follows the [`Leg`]s of a route:
//!
//! ```no_run
//! use harena_sdk::game::Server;
//! use harena_sdk::game::navigation::Travel;
//! use harena_sdk::glam::Vec3;
//!
//! /// The point to walk towards, if there is a way on foot.
//! fn lead(server: &mut Server, monster: Vec3, prey: Vec3) -> Option<Vec3> {
//!     let legs = server.navigation().route(monster, prey, Travel::WALK | Travel::LEDGE, 1)?;
//!     Some(match legs.first() {
//!         None => prey,
//!         Some(leg) if monster.distance(leg.start) < 16.0 => leg.end,
//!         Some(leg) => leg.start,
//!     })
//! }
//! ```

mod routes;
mod walking;

use std::marker::PhantomData;

use glam::Vec3;
pub use routes::{Detour, Leg, Spot, Travel, Way};
pub use walking::{Forecast, Hazard, Incidents, Progress, Stance, Step, Stride, Walker};

use super::Server;
use crate::bindings::{Mirror, lower_all, navigation};
use crate::{Bounds, EntityId};

/// The engine traps a module that asks for more in one call.
const PLACES_PER_CALL: u16 = 1024;

/// Whether there is navigation for this map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Readiness {
    /// There is.
    Ready,
    /// There will be. Holds the part of the survey that is done, from 0 to 1.
    Surveying(f32),
    /// There is none, and the console has been told why.
    Missing,
}

/// The ways about the map, from [`Server::navigation`].
///
/// Until it is [`Readiness::Ready`], no place is found, no route leads anywhere, and every step fails. A place or
/// a goal is a point, or the box of an item, a player or a button where that is in the map. Times are in
/// milliseconds, and are estimates with extra for risky legs. A number that is not finite traps the module.
pub struct Navigation<'a>(PhantomData<&'a mut Server>);

impl Navigation<'_> {
    /// The most hazards that a step heeds.
    pub const MAX_HAZARDS: usize = 32;
    /// The most regions that may be closed at once.
    pub const MAX_CLOSED: usize = 64;

    pub(super) fn new() -> Self {
        Self(PhantomData)
    }

    /// Whether there is navigation. The engine looks for it when a game first asks anything here.
    pub fn status(&self) -> Readiness {
        match navigation::status() {
            navigation::Readiness::Ready => Readiness::Ready,
            navigation::Readiness::Surveying(done) => Readiness::Surveying(done),
            navigation::Readiness::Missing => Readiness::Missing,
        }
    }

    /// The spot from which `place` is reached, if there is one.
    pub fn locate(&self, place: impl Into<Bounds>) -> Option<Spot> {
        Mirror::lift(navigation::locate(place.into().lower()))
    }

    /// Up to `count` spots on the ground, and at most 1,024, spread evenly over the map by `seed`. Some may be cut
    /// off from the rest.
    pub fn sample(&self, seed: u32, count: u16) -> Vec<Spot> {
        Mirror::lift(navigation::sample(seed, count.min(PLACES_PER_CALL)))
    }

    /// The time from `start` to each of `goals` that has a route.
    pub fn travel_times(&self, start: Vec3, goals: &[Bounds], travel: Travel) -> Vec<Option<u32>> {
        let times = |goals| navigation::travel_times(start.lower(), &lower_all(goals), travel.lower());
        goals.chunks(PLACES_PER_CALL.into()).flat_map(times).collect()
    }

    /// The time from `start` to `goal`, if there is a route.
    pub fn travel_time(&self, start: Vec3, goal: impl Into<Bounds>, travel: Travel) -> Option<u32> {
        self.travel_times(start, &[goal.into()], travel).pop()?
    }

    /// The first `limit` legs of the quickest route, and at most 1,024. It has none when the goal is a straight walk
    /// away.
    pub fn route(
        &self,
        start: Vec3,
        goal: impl Into<Bounds>,
        travel: Travel,
        limit: u16,
    ) -> Option<Vec<Leg>> {
        let limit = limit.min(PLACES_PER_CALL);
        Mirror::lift(navigation::route(start.lower(), goal.into().lower(), travel.lower(), limit))
    }

    /// A spot on each of up to 32 other routes to `goal` that are not much longer than the quickest.
    pub fn detours(&self, start: Vec3, goal: impl Into<Bounds>, travel: Travel) -> Vec<Detour> {
        Mirror::lift(navigation::detours(start.lower(), goal.into().lower(), travel.lower()))
    }

    /// Keeps all routes out of the areas that meet `regions`, and opens all others again. More than
    /// [`MAX_CLOSED`](Self::MAX_CLOSED) trap. Nothing is closed when a game is restored.
    ///
    /// A mod of the stock game uses `World::close_routes`, as the bots close regions too.
    pub fn set_closed(&self, regions: &[Bounds]) {
        navigation::set_closed(&lower_all(regions));
    }

    /// A walker's next step towards `goal`, clear of the first [`MAX_HAZARDS`](Self::MAX_HAZARDS) of `hazards`.
    ///
    /// The engine remembers for each entity which leg it is on, and which have led nowhere. That outlasts a reload.
    /// A saved game lacks it, so there the walker sets off afresh.
    pub fn step_towards(
        &self,
        walker: &Walker,
        goal: impl Into<Bounds>,
        travel: Travel,
        hazards: &[Hazard],
    ) -> Step {
        let hazards = lower_all(&hazards[..hazards.len().min(Self::MAX_HAZARDS)]);
        Step::lift(navigation::step_towards(walker.lower(), goal.into().lower(), travel.lower(), &hazards))
    }

    /// A walker's next step as it wishes, with a jump where a gap or a barrier needs one. It is
    /// [`Progress::Unsafe`] if that would end in a long fall, in lava or slime, or against a wall.
    pub fn step_along(&self, walker: &Walker, wish: Stride) -> Step {
        Step::lift(navigation::step_along(walker.lower(), wish.lower()))
    }

    /// Forgets what is remembered of a walker, as when it respawns or its entity is reused.
    pub fn forget(&self, entity: EntityId) {
        navigation::forget(entity.0);
    }

    /// Where a walker gets to if it keeps to `stride` for `time`, or until one of `until` happens. With `jump` it
    /// jumps whenever it can. The forecast ends after 5 seconds at the latest.
    pub fn predict(&self, walker: &Walker, stride: Stride, time: u32, until: Incidents) -> Forecast {
        Forecast::lift(navigation::predict(walker.lower(), stride.lower(), time, until.lower()))
    }
}
