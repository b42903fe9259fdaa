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
/// How far ahead on the route a short cut may end.
const SHORT_CUT: f32 = 112.0;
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
        if self.way().is_some_and(|way| span(origin, way.end) < REACHED && (way.end - origin).z.abs() < 32.0)
            && self.walker.itinerary.ways().nth(1).is_some()
        {
            self.walker.itinerary.skip();
        }
        let (next, short_cut) = self.route_points(errand, goal);
        let speed = if self.pose.walking { self.run_speed() / 2.0 } else { self.run_speed() };
        if self.pose.walking {
            self.input.press(Actions::WALK);
        }
        let open = short_cut != next && self.is_open(short_cut);
        let wish = heading(&self.figure, short_cut, speed);
        if open && matches!(self.outlook(wish, self.think + BRAKING_TIME), Outlook::Clear) {
            self.act(Stride::at(wish));
        } else {
            self.walk_to(next, speed);
        }
    }

    /// The next point that the route goes through, and the furthest that is worth heading straight for.
    pub fn route_points(&self, errand: Errand, goal: Vec3) -> (Vec3, Vec3) {
        let origin = self.figure.origin;
        let mut ways = self.walker.itinerary.ways().map(|id| self.around.navigation.way(id)).peekable();
        let Some(&first) = ways.peek() else { return (goal, goal) };
        let begun = self.has_begun(first);
        let next = if begun && is_plain(first) { first.end } else { first.start };

        let (mut furthest, mut length) = (next, origin.distance(next));
        let mut extend = |point: Vec3| {
            let left = (SHORT_CUT - length).max(0.0);
            length += furthest.distance(point);
            furthest = furthest.move_towards(point, left);
            length < SHORT_CUT
        };
        for (index, way) in ways.enumerate() {
            let goes_on = (index == 0 || extend(way.start)) && is_plain(way) && extend(way.end);
            if !goes_on {
                break;
            }
            if way.to == errand.area {
                extend(goal);
            }
        }
        (next, furthest)
    }

    /// Whether the walker is at the start of `way`, or on its line beyond that.
    fn has_begun(&self, way: &Way) -> bool {
        let (offset, along) = (flat(self.figure.origin - way.start), bearing(way.start, way.end));
        let aside = offset - along * offset.dot(along).max(0.0);
        aside.length() < (self.figure.speed() * self.think * 0.6).max(REACHED + 4.0)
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
        match self.terrain.floor_at(trace.end) {
            Some(floor) if !self.terrain.hurts(floor) => Outlook::Clear,
            _ => Outlook::Brink,
        }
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
    }
}

/// Whether `way` is made by just going from its start to its end.
fn is_plain(way: &Way) -> bool {
    matches!(way.kind, WayKind::Walk | WayKind::Crouch | WayKind::Swim)
}
