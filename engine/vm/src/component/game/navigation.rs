//! The `navigation` interface.
//!
//! Where a question has many places they are found one at a time, so that the time budget can act in between.

mod terms;
mod walking;

use glam::Vec3;
use harena_botfiles::Random;
use harena_botlib::moves::{self, Live, Physics, Surroundings};
use harena_collision::{Body, Bounds, CollisionMap, Rationed};
use harena_navigation::{AreaId, Centis, Travel, Via};
use wasmtime::Result;
use wasmtime::error::Context as _;

use self::walking::Stepper;
use super::guide::{Approach, Chart, Walkers};
use super::{GameContext, Mirror};
use crate::component::at_most;
use crate::component::bindings::navigation as wit;
use crate::component::geometry::{self, finite};
use crate::host::{self, Bots, Checked, Finding};

/// The most goals, spots or legs in one call.
const MAX_PLACES: usize = 1024;
const MAX_REGIONS: usize = 64;
const MAX_DETOURS: usize = 32;
/// How many points are tried for each spot of a sample.
const TRIES: usize = 8;

/// The navigation of a match that has some.
struct Land<'a> {
    chart: &'a mut Chart,
    walkers: &'a mut Walkers,
    level: Bots<'a>,
    bodies: &'a [Option<Body>],
}

impl wit::Host for GameContext {
    fn status(&mut self) -> Result<wit::Readiness> {
        self.syscall("status", |engine| {
            Ok(match engine.host.navigation(engine.common) {
                Finding::Ready(_) => wit::Readiness::Ready,
                Finding::Surveying(done) => wit::Readiness::Surveying(done),
                Finding::Missing => wit::Readiness::Missing,
            })
        })
    }

    fn locate(&mut self, place: wit::Place) -> Result<Option<wit::Spot>> {
        self.navigate("locate", geometry::bounds(place), |mut land, place| {
            let approach = land.approach(place)?;
            Some(land.spot(Approach {
                origin: land.chart.stand(&Rationed::new(land.map()), approach),
                ..approach
            }))
        })
    }

    fn sample(&mut self, seed: u32, count: u16) -> Result<Vec<wit::Spot>> {
        let (mut spots, mut random, count) = (Vec::new(), Random::new(seed.into()), usize::from(count));
        at_most(MAX_PLACES, "spots", count).context("sample")?;
        for _ in 0..count * TRIES {
            if spots.len() == count {
                break;
            }
            let spot = |land: Land, ()| Some(land.spot(land.chart.try_floor(land.map(), &mut random)?));
            spots.extend(self.navigate("sample", Ok(()), spot)?);
        }
        Ok(spots)
    }

    fn travel_times(
        &mut self,
        start: wit::Vec3,
        goals: Vec<wit::Place>,
        travel: wit::Travel,
    ) -> Result<Vec<Option<u32>>> {
        let (name, travel) = ("travel-times", travel.into());
        let start = at_most(MAX_PLACES, "goals", goals.len()).and(finite(start));
        let start = self.navigate(name, start, |land, start| Some((land.area_under(start)?, start)))?;
        let approach = |goal| {
            self.navigate(name, geometry::bounds(goal), |mut land, goal| {
                start.and_then(|_| land.approach(goal))
            })
        };
        let goals = goals.into_iter().map(approach).collect::<Result<Vec<_>>>()?;
        let times = self.navigate(name, Ok(()), |land, ()| Some(land.times(start?, &goals, travel)))?;
        Ok(times.unwrap_or_else(|| vec![None; goals.len()]))
    }

    fn route(
        &mut self,
        start: wit::Vec3,
        goal: wit::Place,
        travel: wit::Travel,
        limit: u16,
    ) -> Result<Option<Vec<wit::Leg>>> {
        let journey = at_most(MAX_PLACES, "legs", limit.into()).and(journey(start, goal));
        self.navigate("route", journey, |mut land, (start, goal)| {
            let (from, goal) = (land.area_under(start)?, land.approach(goal)?.area);
            land.legs(from, start, goal, travel.into(), limit.into())
        })
    }

    fn detours(
        &mut self,
        start: wit::Vec3,
        goal: wit::Place,
        travel: wit::Travel,
    ) -> Result<Vec<wit::Detour>> {
        let detours = self.navigate("detours", journey(start, goal), |mut land, (start, goal)| {
            let (from, goal) = (land.area_under(start)?, land.approach(goal)?.area);
            let doorways = Via::CLUSTER_PORTALS | Via::VIEW_PORTALS;
            let mut found = land.chart.router.alternatives(from, start, goal, travel.into(), doorways);
            found.sort_by_key(|alternative| alternative.extra);
            let map = Rationed::new(land.map());
            let detours = found.iter().take(MAX_DETOURS).map(|it| wit::Detour {
                origin: land.chart.floor_of(&map, it.area).into(),
                time_there: it.from_start.millis(),
                time_on: it.to_goal.millis(),
            });
            Some(detours.collect())
        });
        detours.map(Option::unwrap_or_default)
    }

    fn set_closed(&mut self, regions: Vec<wit::Bounds>) -> Result<()> {
        self.syscall("set-closed", |engine| {
            at_most(MAX_REGIONS, "regions", regions.len())?;
            engine.local.guide.set_closed(regions.into_iter().map(geometry::bounds).collect::<Checked<_>>()?);
            Ok(())
        })
    }

    fn step_towards(
        &mut self,
        walker: wit::Walker,
        goal: wit::Place,
        travel: wit::Travel,
        hazards: Vec<wit::Hazard>,
    ) -> Result<wit::Step> {
        let errand = || Ok((Stepper::new(walker)?, geometry::bounds(goal)?, walking::spots(&hazards)?));
        let step = self.navigate("step-towards", errand(), |mut land, (stepper, place, spots)| {
            Some(match land.approach(place) {
                Some(goal) => stepper.towards(land, place, goal, travel.into(), spots),
                None => walking::idle(wit::Progress::NoGoal),
            })
        });
        Ok(step?.unwrap_or(walking::idle(wit::Progress::NotReady)))
    }

    fn step_along(&mut self, walker: wit::Walker, wish: wit::Stride) -> Result<wit::Step> {
        let errand = || Ok((Stepper::new(walker)?, finite(wish.heading)?));
        let step =
            self.navigate("step-along", errand(), |land, (stepper, _)| Some(stepper.along(land, wish)));
        Ok(step?.unwrap_or(walking::idle(wit::Progress::NotReady)))
    }

    fn forget(&mut self, entity: u16) -> Result<()> {
        self.syscall("forget", |engine| {
            engine.local.guide.walkers.insert(host::entity(entity)?, Default::default());
            Ok(())
        })
    }

    fn predict(
        &mut self,
        walker: wit::Walker,
        stride: wit::Stride,
        time: u32,
        until: wit::Incidents,
    ) -> Result<wit::Forecast> {
        let errand = || Ok((Stepper::new(walker)?, finite(stride.heading)?));
        let forecast = self.navigate("predict", errand(), |land, (stepper, _)| {
            Some(stepper.predict(&land, stride, time, until))
        });
        let wit::Walker { origin, velocity, .. } = walker;
        Ok(forecast?.unwrap_or(wit::Forecast {
            origin,
            velocity,
            time: 0,
            incidents: wit::Incidents::empty(),
        }))
    }
}

impl GameContext {
    /// Runs `body` if the map has navigation. Bad `arguments` trap even if it has none.
    fn navigate<A, R>(
        &mut self,
        name: &'static str,
        arguments: Checked<A>,
        body: impl FnOnce(Land, A) -> Option<R>,
    ) -> Result<Option<R>> {
        self.syscall(name, |engine| {
            let (arguments, Mirror { guide, bodies, .. }) = (arguments?, engine.local);
            guide.look(engine.host, engine.common);
            let (walkers, level) = (&mut guide.walkers, engine.host.bots());
            Ok(guide.chart.as_mut().and_then(|chart| body(Land { chart, walkers, level, bodies }, arguments)))
        })
    }
}

impl<'a> Land<'a> {
    fn map(&self) -> &CollisionMap {
        self.level.world.map()
    }

    fn scene(&self) -> Live<'a, [Option<Body>]> {
        Live::new(self.level.world, self.bodies)
    }

    fn approach(&mut self, place: Bounds) -> Option<Approach> {
        self.chart.approach(self.level.world.map(), self.level.map_entities, place)
    }

    /// The area that somebody at `origin` stands in, or will come down in.
    fn area_under(&self, origin: Vec3) -> Option<AreaId> {
        let (scene, navigation, routes) = (&self.scene(), self.chart.navigation(), &self.chart.router);
        moves::standing_area(
            &Surroundings { scene, navigation, routes, physics: Physics::default(), now: 0.0 },
            origin,
            None,
        )
    }

    fn spot(&self, Approach { area, origin }: Approach) -> wit::Spot {
        let liquids = terms::liquids(self.chart.navigation().area(area).contents).bits();
        wit::Spot { origin: origin.into(), liquids }
    }

    /// The milliseconds from `start`, in the area `from`, to each of `goals`.
    fn times(
        &self,
        (from, start): (AreaId, Vec3),
        goals: &[Option<Approach>],
        travel: Travel,
    ) -> Vec<Option<u32>> {
        let outset = self.chart.router.outset(from, start, travel, goals.len());
        let time = |goal: Approach| match from == goal.area {
            true => Some(self.chart.navigation().area(from).time_across(start, goal.origin)),
            false => outset.time_to(goal.area),
        };
        goals.iter().map(|goal| goal.and_then(time).map(Centis::millis)).collect()
    }

    fn legs(
        &self,
        from: AreaId,
        start: Vec3,
        goal: AreaId,
        travel: Travel,
        limit: usize,
    ) -> Option<Vec<wit::Leg>> {
        let (navigation, router) = (self.chart.navigation(), &self.chart.router);
        router.route(from, Some(start), goal, travel)?;
        let (mut here, mut time) = (start, Centis(0));
        let legs = router.follow(from, start, goal, travel).take(limit).map_while(|id| {
            let way = navigation.way(id);
            time += navigation.area(way.from).time_across(here, way.start) + way.time;
            here = way.end;
            let door = || navigation.area(way.to).contents.model().map(u32::from);
            Some(wit::Leg {
                way: terms::way(way.kind)?,
                start: way.start.into(),
                end: way.end.into(),
                mover: way.kind.model().map(u32::from).or_else(door),
                time: time.millis(),
            })
        });
        Some(legs.collect())
    }
}

fn journey(start: wit::Vec3, goal: wit::Place) -> Checked<(Vec3, Bounds)> {
    Ok((finite(start)?, geometry::bounds(goal)?))
}
