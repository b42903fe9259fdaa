//! Going on foot: cutting corners, getting past obstacles, and keeping back from brinks.

use glam::{Vec2, Vec3};
use harena_collision::{ENTITY_WORLD, Trace};
use harena_navigation::{Presence, Way, WayKind};

use super::figure::{Figure, Stride};
use super::flight::{Flight, Rest, braking};
use super::itinerary::Errand;
use super::terrain::{CARRYING, HARMFUL, bearing, flat, span};
use super::turn::Turn;
use super::whereabouts::model_of;
use super::{Actions, Obstacle};

/// How much of a sideways drift is steered against.
const DRIFT_CORRECTION: f32 = 0.6;
/// The seconds that it takes to brake.
const BRAKING_TIME: f32 = 0.05;
/// A point of the route counts as reached from this near.
const REACHED: f32 = 8.0;
/// How far ahead on the route a short cut may end, the best first.
const SHORT_CUTS: [f32; 2] = [112.0, 48.0];
/// The seconds for which a slope or a stair can keep a runner's feet off the ground, at usual gravity.
const SKIP_TIME: f32 = 0.4;
/// An entity is reported as an obstacle from this near. Games give up on a goal soon after.
const TOUCHING: f32 = 4.0;
/// How far below both itself and its target a walker may come down.
const HARMLESS_DROP: f32 = 40.0;
/// The angles, in radians, and the shares of the speed to try when the straight step is unsafe.
const SWERVES: [(f32, f32); 8] =
    [(0.0, 1.0), (0.0, 0.5), (0.4, 0.7), (-0.4, 0.7), (0.9, 0.6), (-0.9, 0.6), (0.0, 0.25), (0.0, 0.12)];

/// What lies within one think's travel.
pub enum Outlook {
    Clear,
    /// The floor ends, or hurts.
    Brink,
    /// Something stands in the way, this far off.
    Barred {
        trace: Trace,
        entity: u16,
        distance: f32,
    },
}

/// The velocity to wish for in order to go straight at `target`.
pub fn heading(figure: &Figure, target: Vec3, speed: f32) -> Vec3 {
    let direction = bearing(figure.origin, target);
    let drift = flat(figure.velocity) - direction * figure.velocity.dot(direction);
    (direction * speed - drift * DRIFT_CORRECTION).normalize_or_zero() * speed
}

/// Roughly where `figure` will be after wishing for `wish` for `seconds`.
pub fn reckon(figure: &Figure, wish: Vec3, seconds: f32) -> Vec3 {
    let grips = figure.ground.is_some_and(|ground| !ground.slick) && figure.skid <= 0.0;
    figure.origin + flat(figure.velocity).lerp(wish, if grips { 0.6 } else { 0.1 }) * seconds
}

impl Turn<'_> {
    /// Follows ways that are walked, towards `goal`.
    pub fn walk_on(&mut self, errand: Errand, goal: Vec3) {
        let origin = self.figure.origin;
        let is_done = |way: &Way| {
            let is_past_start = (origin - way.start).dot(bearing(way.start, way.end)) >= 0.0;
            is_past_start && span(origin, way.end) < REACHED && (way.end.z - origin.z).abs() < 32.0
        };
        if self.way().is_some_and(is_done) && self.walker.itinerary.ways().nth(1).is_some() {
            self.walker.itinerary.skip();
        }
        let speed = if self.pose.walking { self.run_speed() / 2.0 } else { self.run_speed() };
        if self.pose.walking {
            self.input.press(Actions::WALK);
        }
        let next = self.route_point(errand, goal, 0.0);
        let distance = span(origin, next);
        for length in SHORT_CUTS.into_iter().filter(|&length| length > distance) {
            let point = self.route_point(errand, goal, length);
            let wish = heading(&self.figure, point, speed);
            if point != next
                && self.is_open(point)
                && matches!(self.outlook(wish, self.think + BRAKING_TIME), Outlook::Clear)
            {
                return self.act(Stride::at(wish));
            }
        }
        // Where the route is too tight for any short cut, a full stride would overshoot it.
        self.walk_to(next, speed.min((distance + REACHED) / self.think));
    }

    /// The point `reach` along the route, but not before its next corner, nor past anything but plain ways.
    pub fn route_point(&self, errand: Errand, goal: Vec3, reach: f32) -> Vec3 {
        let Some(first) = self.way() else { return goal };
        let mut point = if is_plain(first) && self.has_begun(first) { first.end } else { first.start };
        let mut left = reach - self.figure.origin.distance(point);
        let mut extend = |corner: Vec3| {
            let length = point.distance(corner);
            point = point.move_towards(corner, left.max(0.0));
            left -= length;
            left > 0.0
        };
        for (index, way) in self.walker.itinerary.ways().map(|id| self.around.navigation.way(id)).enumerate()
        {
            if !((index == 0 || extend(way.start)) && is_plain(way) && extend(way.end)) {
                break;
            }
            if way.to == errand.area {
                extend(goal);
            }
        }
        point
    }

    /// Whether the walker is at the start of `way`, or about on its line beyond that.
    fn has_begun(&self, way: &Way) -> bool {
        let (offset, along) = (flat(self.figure.origin - way.start), bearing(way.start, way.end));
        let gone = offset.dot(along).max(0.0);
        let leeway = (self.figure.speed() * self.think * 0.6).max(REACHED + 4.0);
        offset.distance(along * gone) < leeway + 0.3 * gone.min(span(way.start, way.end))
    }

    /// Whether the straight line to `place` is as good as the route.
    fn is_open(&self, place: Vec3) -> bool {
        let (origin, navigation) = (self.figure.origin, self.around.navigation);
        let on_route = |area| self.walker.itinerary.ways().any(|id| navigation.way(id).to == area);
        let mut crossed = navigation.areas_along(origin, place).take(16);
        let (trace, _) = self.terrain.sweep_over_stairs(origin, place, false);
        trace.fraction == 1.0
            && crossed
                .all(|(id, _)| !navigation.area(id).contents.intersects(HARMFUL | CARRYING) || on_route(id))
            && self.terrain.floor_at(origin.midpoint(place)).is_some()
    }

    /// Walks into a teleporter or onto a jump pad.
    pub fn enter_trigger(&mut self, way: &Way) {
        // An area can be wider than its trigger, whose middle is then the better guess.
        let center = self.around.navigation.area(way.from).center;
        let target = if self.walker.attempt.setbacks == 1 { center } else { way.start };
        let jump = span(self.figure.origin, target) < 24.0 && target.z > self.figure.origin.z + 24.0;
        let wish = heading(&self.figure, target, self.run_speed());
        self.report(&self.outlook(wish, self.think));
        self.act(Stride { wish, jump: jump && self.may_jump, crouch: false });
    }

    /// Walks to `target` and stops there. It jumps for one that hangs overhead.
    pub fn walk_up_to(&mut self, target: Vec3) {
        let offset = target - self.figure.origin;
        let distance = flat(offset).length();
        let top = if self.pose.walking { self.run_speed() / 2.0 } else { self.run_speed() };
        if distance < 2.0 {
            self.stand();
        } else {
            self.walk_to(target, (distance / (self.think + 0.08)).clamp(30.0, top.max(30.0)));
        }
        if distance < 16.0 && (36.0..84.0).contains(&offset.z) && self.may_jump && self.figure.speed() < 120.0
        {
            self.input.jump();
        }
    }

    /// Comes to a stop.
    pub fn stand(&mut self) {
        self.act(braking(&self.figure, self.run_speed(), self.think));
    }

    /// Takes the best safe step towards `target`.
    pub fn walk_to(&mut self, target: Vec3, speed: f32) {
        let wish = heading(&self.figure, target, speed);
        let outlook = self.outlook(wish, self.think + BRAKING_TIME);
        self.report(&outlook);
        let stride = match outlook {
            Outlook::Clear => Stride::at(wish),
            Outlook::Brink => self.safest(Stride::at(wish), target),
            Outlook::Barred { trace, entity, .. } => self.get_past(wish, target, trace.normal, entity),
        };
        self.act(stride);
        if wish != Vec3::ZERO {
            // Games step aside from this direction, so it has to be the one that is meant.
            self.progress.direction = bearing(self.figure.origin, target);
        }
    }

    /// A quick look at where `wish` leads in `seconds`. It errs towards trouble.
    pub fn outlook(&self, wish: Vec3, seconds: f32) -> Outlook {
        let origin = self.figure.origin;
        let slides = self.figure.ground.is_some_and(|ground| ground.slick);
        let end = reckon(&self.figure, wish, if slides { seconds + 0.4 } else { seconds });
        let (trace, entity) = self.terrain.with_bodies().sweep_over_stairs(origin, end, false);
        if trace.fraction < 1.0 && !self.terrain.is_walkable(&trace) {
            return Outlook::Barred { trace, entity, distance: origin.distance(trace.end) };
        }
        let Some(floor) = self.terrain.floor_at(trace.end).filter(|&floor| self.is_inviting(floor)) else {
            return Outlook::Brink;
        };
        let is_level = (floor.z - origin.z).abs() < 1.0 && self.figure.velocity.z.abs() < 10.0;
        if is_level || self.has_room_to_skip(floor, (end - origin) / seconds) {
            Outlook::Clear
        } else {
            Outlook::Brink
        }
    }

    /// Whether a body that leaves the ground at `place` with `velocity` has a floor to come down on.
    pub fn has_room_to_skip(&self, place: Vec3, velocity: Vec3) -> bool {
        let seconds = SKIP_TIME * (800.0 / self.around.physics.gravity).sqrt().min(3.0);
        let raised = place + Vec3::Z * 8.0;
        let (trace, _) = self.terrain.sweep_over_stairs(raised, raised + flat(velocity) * seconds, true);
        let below = self.terrain.ground_below(trace.end + Vec3::Z * self.around.physics.step_height, 160.0);
        below.is_some_and(|(floor, _)| !self.terrain.hurts(floor))
    }

    /// Whether going to `floor` neither hurts, nor takes the walker anywhere that it is not bound for.
    fn is_inviting(&self, floor: Vec3) -> bool {
        !self.terrain.hurts(floor)
            && ![floor, floor.midpoint(self.figure.origin)].iter().any(|&it| self.carries_astray(it))
    }

    pub fn carries_astray(&self, place: Vec3) -> bool {
        let navigation = self.around.navigation;
        let is_carrier = |area| navigation.area(area).contents.intersects(CARRYING);
        let mut ways = self.walker.itinerary.ways().take(4).map(|id| navigation.way(id));
        self.terrain.holds(place).intersects(CARRYING)
            && !ways.any(|way| is_carrier(way.to))
            && !self.terrain.holds(self.figure.origin).intersects(CARRYING)
    }

    pub fn report(&mut self, outlook: &Outlook) {
        if let Outlook::Barred { trace, entity, distance } = *outlook
            && entity < ENTITY_WORLD
            && distance < TOUCHING
            && !trace.start_solid
        {
            self.progress.obstacle = Some(Obstacle { entity, underfoot: false });
        }
    }

    fn get_past(&mut self, wish: Vec3, target: Vec3, normal: Vec3, entity: u16) -> Stride {
        let (origin, straight) = (self.figure.origin, Stride::at(wish));
        let ducking = Stride { crouch: true, ..straight };
        let fits_ducked = || {
            let end = origin + wish.normalize_or_zero() * span(origin, target).clamp(8.0, 24.0);
            self.terrain.sweep_over_stairs(origin, end, true).0.fraction == 1.0
                && self.terrain.sweep_over_stairs(origin, end, false).0.fraction < 1.0
        };
        let round = Stride::at(self.tangent(wish, normal));
        if entity < ENTITY_WORLD && model_of(&self.terrain, entity).is_none() {
            let is_at_target = span(origin, target) < 24.0;
            return self.safest(if is_at_target { straight } else { round }, target);
        }
        if self.is_bound_for_low_ceiling() && fits_ducked() {
            return ducking;
        }
        let enough = 0.4 * span(origin, target).min(wish.length() * self.think);
        let gains = |rest: Rest| span(origin, target) - span(rest.origin, target) >= enough;
        match self.try_stride(straight, target) {
            Some(rest) if gains(rest) => straight,
            None => self.safest(straight, target),
            _ if fits_ducked() => ducking,
            _ if self.try_hop(target).is_some_and(|rest| gains(rest) && rest.origin.z > origin.z + 8.0) => {
                self.walker.flight = Some((Flight::charge(target), self.now() + 0.5));
                Stride { jump: true, ..straight }
            }
            // A door opens for whoever stands at it, or is reported so that the game can open it.
            _ if entity < ENTITY_WORLD => straight,
            _ => self.safest(round, target),
        }
    }

    fn is_bound_for_low_ceiling(&self) -> bool {
        let navigation = self.around.navigation;
        let is_low = |area| !navigation.area(area).presence.contains(Presence::STAND);
        let mut ways = self.walker.itinerary.ways().take(2).map(|id| navigation.way(id));
        ways.any(|way| way.kind == WayKind::Crouch || is_low(way.from) || is_low(way.to))
    }

    /// `wish`, turned along a wall. Head on, it keeps to the side that it was drifting to, or to the right.
    fn tangent(&self, wish: Vec3, normal: Vec3) -> Vec3 {
        let right = normal.truncate().perp().normalize_or_zero().extend(0.0);
        let lean = right.dot(wish + self.figure.velocity * 0.5) + 0.1 * wish.length();
        right * wish.length().copysign(lean)
    }

    /// `stride` or the nearest thing to it that keeps the walker on its feet.
    fn safest(&self, stride: Stride, target: Vec3) -> Stride {
        if self.walker.itinerary.is_last_resort(self.now()) || self.terrain.hurts(self.figure.origin) {
            return stride;
        }
        let mut swerves = SWERVES.into_iter().map(|(angle, share)| {
            let wish = Vec2::from_angle(angle).rotate(stride.wish.truncate()).extend(0.0) * share;
            Stride { wish, ..stride }
        });
        let safe = swerves.find(|&stride| self.try_stride(stride, target).is_some());
        safe.unwrap_or_else(|| braking(&self.figure, self.run_speed(), self.think))
    }

    /// Where the walker would stop after one think of `stride`, unless that is somewhere bad.
    fn try_stride(&self, stride: Stride, target: Vec3) -> Option<Rest> {
        let rest = self.rehearse(self.figure, 1.5, |_, time| (time == 0.0).then_some(stride))?;
        self.is_harmless(&rest, target).then_some(rest)
    }

    fn try_hop(&self, target: Vec3) -> Option<Rest> {
        let flight = Flight::charge(target);
        let rest = self.is_ready_to_jump().then(|| self.try_jump(flight))??;
        self.is_harmless(&rest, target).then_some(rest)
    }

    fn is_harmless(&self, rest: &Rest, target: Vec3) -> bool {
        rest.origin.z >= self.figure.origin.z.min(target.z) - HARMLESS_DROP
            && !self.carries_astray(rest.origin)
    }
}

/// Whether `way` is made by just going from its start to its end.
fn is_plain(way: &Way) -> bool {
    matches!(way.kind, WayKind::Walk | WayKind::Crouch | WayKind::Swim)
}
