//! Steering in the air, and rehearsing a move to see where it ends.

use glam::Vec3;
use harena_collision::{ENTITY_NONE, ENTITY_WORLD};
use harena_navigation::{AreaContents, AreaId, Way, WayKind};

use super::figure::{Figure, Stride};
use super::itinerary::Errand;
use super::terrain::{CARRYING, HARMFUL, bearing, compass, flat, span};
use super::turn::Turn;
use super::walking::heading;
use super::{Physics, is_swimming};

/// The longest frame of a rehearsal, in seconds. Servers move bots at this rate.
const FRAME: f32 = 0.05;
/// The longest flight that is followed to its end, in seconds.
pub const LONGEST_FLIGHT: f32 = 5.0;
/// The seconds after which a flight is checked again, in case something has knocked the body off course.
const RECHECK: f32 = 0.4;
/// Below this speed a body on the ground stops where it is.
const AT_REST: f32 = 60.0;
/// The seconds for which steering may be put off, so as to rise past an overhang first.
const DELAYS: [f32; 4] = [0.25, 0.5, 0.8, 1.2];

/// How to steer in the air.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Flight {
    /// Without one, it does not steer.
    pub aim: Option<Vec3>,
    /// Whether it goes flat out for the aim, rather than just fast enough to come down on it.
    pub eager: bool,
    /// The time until which it drifts.
    pub from: f32,
}

/// Where a rehearsed move ends: standing, afloat, or in a teleporter or jump pad.
#[derive(Debug, Clone, Copy)]
pub struct Rest {
    pub origin: Vec3,
    pub area: Option<AreaId>,
    /// What it stands on.
    pub entity: u16,
    /// Whether a landing on the way cost health.
    pub hurt: bool,
}

impl Flight {
    pub fn onto(aim: Vec3) -> Self {
        Self { aim: Some(aim), eager: false, from: f32::MIN }
    }

    pub fn charge(aim: Vec3) -> Self {
        Self { eager: true, ..Self::onto(aim) }
    }

    /// What `figure` should do from `now` until its next think.
    pub fn stride(&self, figure: &Figure, physics: &Physics, now: f32, think: f32) -> Stride {
        let Some(aim) = self.aim.filter(|_| now >= self.from) else { return Stride::default() };
        let offset = aim - figure.origin;
        let time = physics.time_to_fall(figure.velocity.z, -offset.z).filter(|_| !self.eager);
        let Some(time) = time else { return Stride::at(heading(figure, aim, physics.run_speed)) };

        let correction = flat(offset) / time.max(think) - flat(figure.velocity);
        let direction = correction.normalize_or_zero();
        // The air only adds speed up to what is wished for.
        let least = figure.velocity.dot(direction) + correction.length();
        let speed = (correction.length() / (think * physics.air_acceleration)).max(least);
        let negligible = correction.length() * time < 2.0;
        Stride::at(if negligible { Vec3::ZERO } else { direction * speed.min(physics.run_speed) })
    }
}

/// The stride that stops `figure` soonest without sending it back.
pub fn braking(figure: &Figure, run_speed: f32, think: f32) -> Stride {
    let grips = figure.ground.is_some_and(|ground| !ground.slick) && figure.skid <= 0.0;
    let force =
        if grips { (figure.speed() - AT_REST).max(0.0) * 0.05 / think } else { figure.speed() / think };
    Stride::at(-flat(figure.velocity).normalize_or_zero() * force.min(run_speed))
}

impl Turn<'_> {
    /// Plays a move out for at most `limit` seconds. At each think `pilot` gives the stride for the time
    /// since the start, or nothing to brake. There is no rest for a move that ends in harm or does not end.
    pub fn rehearse(
        &self,
        mut figure: Figure,
        limit: f32,
        mut pilot: impl FnMut(&Figure, f32) -> Option<Stride>,
    ) -> Option<Rest> {
        let (terrain, think) = (&self.terrain, self.think);
        let frames = (think / FRAME - 0.1).ceil();
        // What it starts in does not count until it has left it.
        let (mut known, mut hurt) = (terrain.holds(figure.origin), false);
        figure.swimming = false;
        for tick in 0..(limit / think) as u32 {
            let stride = match pilot(&figure, tick as f32 * think) {
                Some(stride) => stride,
                None if figure.ground.is_some() && figure.speed() < AT_REST => {
                    let burns = !known.intersects(HARMFUL) && terrain.hurts(figure.origin);
                    return (!burns).then(|| self.rest(&figure, hurt));
                }
                None => braking(&figure, self.run_speed(), think),
            };
            for frame in 0..frames as u32 {
                // A jump key that stays down does not jump again.
                let stride =
                    Stride { jump: stride.jump && (frame == 0 || figure.ground.is_none()), ..stride };
                hurt |= figure.advance(terrain, stride, think / frames).is_some_and(|bump| bump.is_painful());
                let holds = terrain.holds(figure.origin);
                let entered = holds - std::mem::replace(&mut known, holds);
                if entered.intersects(HARMFUL) {
                    return None;
                }
                let afloat = holds.contains(AreaContents::WATER)
                    && figure.ground.is_none()
                    && figure.velocity.z < 0.0
                    && is_swimming(terrain.scene, figure.origin);
                if afloat || entered.intersects(CARRYING) {
                    return Some(self.rest(&figure, hurt));
                }
            }
        }
        None
    }

    fn rest(&self, figure: &Figure, hurt: bool) -> Rest {
        let entity = figure.ground.map_or(ENTITY_NONE, |ground| ground.entity);
        Rest { origin: figure.origin, area: self.around.navigation.area_near(figure.origin), entity, hurt }
    }

    /// Where `figure`, which is in the air, comes to rest by `flight`.
    pub fn try_flight(&self, figure: Figure, flight: Flight) -> Option<Rest> {
        let mut landed = false;
        self.rehearse(figure, LONGEST_FLIGHT, |figure, time| {
            landed |= figure.ground.is_some();
            (!landed).then(|| flight.stride(figure, self.terrain.physics, self.now() + time, self.think))
        })
    }

    /// Where the walker comes to rest if it jumps now.
    pub fn try_jump(&self, flight: Flight) -> Option<Rest> {
        let velocity = self.figure.velocity.with_z(self.around.physics.jump_speed);
        self.try_flight(Figure { velocity, ground: None, ..self.figure }, flight)
    }

    /// The hundredths of a second from `rest` to the goal.
    pub fn time_from(&self, rest: &Rest, errand: Errand) -> Option<u32> {
        errand.time_from(self.around, rest.area?, rest.origin)
    }

    /// Whether ending at `rest` is about as good as ending where `way` does.
    pub fn completes(&self, way: &Way, errand: Errand, rest: &Rest) -> bool {
        let planned = || errand.time_from(self.around, way.to, way.end);
        let slack = (way.time.0 / 2).min(100);
        rest.area == Some(way.to)
            || rest.area != Some(way.from)
                && self
                    .time_from(rest, errand)
                    .zip(planned())
                    .is_some_and(|(time, planned)| time <= planned.saturating_add(slack))
    }

    /// Places to come down on for `way`, the best first. Its own end is often on the very brink.
    pub fn landing_places(&self, way: &Way) -> Vec<Vec3> {
        let onward = bearing(way.start, way.end);
        let inward = bearing(way.end, self.around.navigation.area(way.to).center);
        let beyond = [onward * 24.0, inward * 24.0].map(|offset| way.end + offset);
        let mut places: Vec<_> =
            beyond.into_iter().filter_map(|place| self.terrain.floor_at(place)).collect();
        places.dedup_by(|one, other| one.distance(*other) < 8.0);
        places.push(way.end);
        places
    }

    /// Flights that may bring a body that has been thrown into the air to the end of `way`.
    pub fn flights_along(&self, way: &Way) -> Vec<Flight> {
        let places = self.landing_places(way);
        let styles = [Flight::onto(places[0]), Flight::charge(places[0])];
        let delayed =
            DELAYS.iter().flat_map(|delay| styles.map(|it| Flight { from: self.now() + delay, ..it }));
        places.iter().copied().map(Flight::onto).chain([styles[1]]).chain(delayed).collect()
    }

    /// A think in the air. Without an errand, any safe landing will do.
    pub fn fly(&mut self, errand: Option<Errand>) {
        let (now, figure) = (self.now(), self.figure);
        self.be_patient();
        if let Some(errand) = errand {
            self.notice_pad(errand);
        }
        let way = self.way().filter(|_| errand.is_some());
        if let Some(way) = way.filter(|way| way.kind == WayKind::WaterJump && self.is_at_bank(way)) {
            return self.climb_out(way);
        }
        let flight = match self.walker.flight {
            Some((flight, recheck)) if now < recheck => flight,
            None if self.is_skipping() => return self.skip_along(errand),
            _ => {
                let flight = self.plan_flight(errand, way);
                // A pad pushes for as long as it is touched, which a rehearsal does not know.
                let on_pad = self.terrain.holds(figure.origin).contains(AreaContents::JUMP_PAD);
                self.walker.flight = Some((flight, if on_pad { now } else { now + RECHECK }));
                flight
            }
        };
        self.act(flight.stride(&figure, self.terrain.physics, now, self.think));
    }

    /// Whether the walker is only off the ground as it is on the way downstairs.
    fn is_skipping(&self) -> bool {
        let Figure { origin, velocity, .. } = self.figure;
        velocity.z < 100.0
            && self.terrain.ground_below(origin, 64.0).is_some_and(|(floor, _)| !self.terrain.hurts(floor))
            && self.has_room_to_skip(origin, velocity)
    }

    fn skip_along(&mut self, errand: Option<Errand>) {
        let (Some(errand), Some(_)) = (errand, self.way()) else { return };
        let (origin, navigation) = (self.figure.origin, self.around.navigation);
        let planned = |area: &AreaId| self.walker.itinerary.ways().any(|id| navigation.way(id).from == *area);
        if self.walker.attempt.manoeuvre.is_none()
            && let Some(area) = navigation.area_at(origin).filter(planned)
        {
            self.walker.itinerary.update(self.around, errand, area, origin);
        }
        let ahead = self.route_point(errand, self.way().map_or(origin, |way| way.end), 96.0);
        self.act(Stride::at(heading(&self.figure, ahead, self.run_speed())));
    }

    /// If a jump pad has thrown the walker since its last think, makes one of the pad's ways the current one.
    fn notice_pad(&mut self, errand: Errand) {
        let (Figure { origin, velocity, .. }, navigation) = (self.figure, self.around.navigation);
        let mut behind = navigation.areas_along(origin, origin - velocity * self.think * 1.2).take(16);
        let is_pad = |area: AreaId| navigation.area(area).contents.contains(AreaContents::JUMP_PAD);
        let thrown_from =
            self.way().filter(|way| matches!(way.kind, WayKind::JumpPad { .. })).map(|way| way.from);
        let changed = self.walker.itinerary.errand() != Some(errand);
        // A pad's area can reach far above it, so passing through one does not mean much by itself.
        let is_thrown = self.walker.was_jolted || !self.walker.was_airborne;
        let pad = behind.find(|&(area, _)| is_thrown && is_pad(area)).map(|(area, _)| area);
        let Some(pad) = pad.or(thrown_from.filter(|_| changed)) else { return };
        if thrown_from == Some(pad) && !changed {
            return;
        }
        self.walker.itinerary.update(self.around, errand, pad, origin);
        if !self.way().is_some_and(|way| matches!(way.kind, WayKind::JumpPad { .. })) {
            let exits = navigation.exits(pad).filter(|(_, way)| matches!(way.kind, WayKind::JumpPad { .. }));
            let best = exits.min_by_key(|(_, way)| errand.time_by(self.around, way).unwrap_or(u32::MAX));
            match best {
                Some((id, _)) => self.walker.itinerary.adopt(errand, id),
                None => self.walker.itinerary.abandon(),
            }
        }
        (self.walker.flight, self.walker.attempt.manoeuvre) = (Some((Flight::default(), f32::MIN)), None);
    }

    fn plan_flight(&self, errand: Option<Errand>, way: Option<&Way>) -> Flight {
        let current = self.walker.flight.map(|(flight, _)| flight);
        let leap = way.filter(|way| !matches!(way.kind, WayKind::Walk | WayKind::Crouch | WayKind::Teleport));
        let mut flights = Vec::from_iter(current);
        match (leap, way) {
            (Some(way), _) => flights.extend(self.flights_along(way)),
            (None, Some(way)) => flights.push(Flight::onto(way.end)),
            (None, None) => {}
        }
        flights.push(Flight::default());
        let footing = self.walker.footing.filter(|&footing| span(footing, self.figure.origin) < 512.0);
        flights.extend(footing.map(Flight::onto));

        let mut best = None;
        for &flight in &flights {
            let Some(rest) = self.try_flight(self.figure, flight) else { continue };
            let on_platform = leap.is_some_and(|way| self.is_on_platform(way, rest.entity));
            let time = match errand {
                Some(errand) => self.time_from(&rest, errand),
                None => self.is_on_the_map(&rest).then_some(0),
            };
            let will_do = match leap.zip(errand) {
                // A goal that hangs over a pad is reached by letting the pad do its work.
                Some((way, errand)) if way.from != errand.area => self.completes(way, errand, &rest),
                _ => time.is_some(),
            };
            if will_do || on_platform {
                return flight;
            }
            let time = time.unwrap_or(u32::MAX);
            best = best.filter(|&(least, _)| least <= time).or(Some((time, flight)));
        }
        if let Some(way) = leap.filter(|way| matches!(way.kind, WayKind::JumpPad { .. }))
            && self.figure.origin.distance(way.start) < 128.0
            && self.walker.was_airborne
            && self.walker.was_jolted
        {
            // It has caught the pad's corner, and is being thrown against something again and again.
            return Flight::charge(way.start);
        }
        let fallback = leap.map(|way| Flight::onto(way.end)).or(footing.map(Flight::charge));
        match best {
            Some((time, flight)) if time < u32::MAX => flight,
            _ => self.rescue().or(best.map(|(_, flight)| flight)).or(fallback).unwrap_or_default(),
        }
    }

    /// A last look round for anything to land on.
    fn rescue(&self) -> Option<Flight> {
        let aims = (0..6).map(|sixth| self.figure.origin + compass(sixth as f32 / 6.0) * 2000.0);
        let is_safe =
            |&flight: &Flight| self.try_flight(self.figure, flight).is_some_and(|it| self.is_on_the_map(&it));
        aims.map(Flight::charge).find(is_safe)
    }

    /// Whether there is a way on from `rest`.
    pub fn is_on_the_map(&self, rest: &Rest) -> bool {
        rest.area.is_some_and(|area| self.around.navigation.has_exits(area)) || rest.entity < ENTITY_WORLD
    }
}
