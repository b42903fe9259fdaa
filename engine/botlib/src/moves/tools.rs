//! Travel by weapon: rocket jumps, BFG jumps and the grappling hook.

use glam::Vec3;
use harena_collision::{Contents, Sweep};
use harena_navigation::{Way, WayKind};

use super::figure::{Figure, Stride};
use super::flight::Flight;
use super::itinerary::Errand;
use super::terrain::{bearing, span};
use super::turn::Turn;
use super::walker::Manoeuvre;
use super::{Actions, Failure, Look, Need, Tool};

/// How far from its start a weapon is drawn.
const DRAWING_DISTANCE: f32 = 160.0;
/// The seconds that it takes to put one weapon away and raise another.
const DRAWING_TIME: f32 = 0.6;
/// The upward speed that a blast at the feet adds to a jump.
const BLAST_SPEED: f32 = 410.0;
/// Just short of the steepest that a player can look down.
const DOWN: f32 = 87.0;
/// The slowest that a hook is taken to fly.
const HOOK_SPEED: f32 = 700.0;
/// A hook that has pulled no nearer for this many seconds is let go of.
const HOOK_PATIENCE: f32 = 0.3;

impl Turn<'_> {
    /// Takes a way by jumping and firing at the floor.
    pub fn blast_off(&mut self, way: &Way, errand: Errand, tool: Tool) {
        let origin = self.figure.origin;
        let is_new = self.walker.attempt.manoeuvre.is_none();
        let Some(drawn) = self.draw(way, Some(tool)) else { return };
        let standing = self.terrain.floor_at(way.start).unwrap_or(way.start);
        if is_new && self.blast_flight(way, errand, standing).is_none() {
            if self.walker.itinerary.is_last_resort(self.now()) {
                // Unlike a failed leap, it would cost health every time.
                self.progress.failure = Some(Failure::NoRoute);
            }
            return self.give_up();
        }
        let mut look = Look::along(bearing(way.start, way.end), Need::Snap);
        look.angles.x = DOWN;
        (self.progress.look, self.input.view) = (Some(look), look.angles);

        let in_place = span(origin, way.start) < 8.0 && self.figure.speed() < 80.0;
        if !(drawn && in_place && look.error(self.pose.view)[0] < 4.0 && self.is_ready_to_jump()) {
            return self.walk_up_to(way.start);
        }
        let flight = self.blast_flight(way, errand, origin).unwrap_or(Flight::onto(way.end));
        let steering = flight.stride(&self.blasted(origin), self.terrain.physics, self.now(), self.think);
        self.act(Stride { jump: true, ..steering });
        self.input.press(Actions::ATTACK);
        self.walker.flight = Some((flight, self.now() + 0.15));
        self.walker.attempt.setbacks += 1;
    }

    fn blasted(&self, origin: Vec3) -> Figure {
        let velocity = Vec3::Z * (self.around.physics.jump_speed + BLAST_SPEED);
        Figure { origin, velocity, ..Figure::default() }
    }

    fn blast_flight(&self, way: &Way, errand: Errand, origin: Vec3) -> Option<Flight> {
        self.flights_along(way).into_iter().find(|&flight| {
            self.try_flight(self.blasted(origin), flight)
                .is_some_and(|rest| self.completes(way, errand, &rest))
        })
    }

    /// Asks for `tool` near the start of `way`, and says whether it should be ready. Further off it only
    /// goes nearer, and says nothing.
    fn draw(&mut self, way: &Way, tool: Option<Tool>) -> Option<bool> {
        let distance = span(self.figure.origin, way.start);
        let since = match self.walker.attempt.manoeuvre {
            Some(Manoeuvre::Arming(since)) => since,
            _ if distance > DRAWING_DISTANCE => {
                self.approach(way.start);
                return None;
            }
            _ => self.now(),
        };
        self.manoeuvre(Manoeuvre::Arming(since));
        self.progress.tool = tool;
        if distance < 32.0 {
            self.be_patient();
        }
        Some(tool.is_none() || self.now() - since >= DRAWING_TIME)
    }

    /// The hook, if it has to be held.
    fn hook_tool(&self) -> Option<Tool> {
        (!self.around.physics.offhand_hook).then_some(Tool::Grapple)
    }

    /// Aims at the end of `way`, and throws the hook.
    pub fn throw_hook(&mut self, way: &Way) {
        let Some(drawn) = self.draw(way, self.hook_tool()) else { return };
        let eye = self.figure.origin + self.pose.eye_offset;
        self.approach(way.start);
        let look = Look::along(way.end - eye, Need::Turn);
        self.progress.look = Some(look).filter(|look| look.angles.is_finite());
        let in_place = span(eye, way.start) < 8.0 && self.figure.speed() < 80.0;
        if !(drawn && in_place && look.error(self.pose.view).iter().all(|&error| error < 1.5)) {
            return;
        }
        let (line, _) = self.around.scene.trace(&Sweep::ray(eye, way.end, Contents::SOLID), self.pose.entity);
        if line.end.distance(way.end) > 16.0 {
            self.progress.failure = Some(Failure::HookObstructed);
            return self.give_up();
        }
        let distance = self.figure.origin.distance(way.end);
        self.manoeuvre(Manoeuvre::Hooked { distance, since: self.now() + distance / HOOK_SPEED });
        self.progress.hook = Some(true);
        self.keep_hook_out();
    }

    /// Hangs on to a hook that is still flying or pulling, and returns whether there is one.
    pub fn hold_hook(&mut self, errand: Errand) -> bool {
        let Some(Manoeuvre::Hooked { distance, since }) = self.walker.attempt.manoeuvre else { return false };
        let Some(way) = self.way().filter(|way| way.kind == WayKind::Grapple) else {
            self.drop_hook();
            return false;
        };
        let left = self.figure.origin.distance(way.end);
        let floor = self.around.navigation.area(way.to).center.with_z(way.end.z - 64.0);
        let flight =
            Flight::onto(self.terrain.ground_below(floor.with_z(way.end.z), 512.0).map_or(floor, |it| it.0));
        let can_let_go = || {
            let rest = self.try_flight(Figure { ground: None, ..self.figure }, flight);
            rest.is_some_and(|rest| self.completes(way, errand, &rest))
        };
        if self.pose.grappled && left < distance - 2.0 && !(left < 96.0 && can_let_go()) {
            self.manoeuvre(Manoeuvre::Hooked { distance: left, since: self.now() });
        } else if self.now() > since + HOOK_PATIENCE || self.pose.grappled && left < 96.0 && can_let_go() {
            self.drop_hook();
            self.walker.attempt.setbacks += 1;
            self.walker.flight = Some((flight, self.now() + 0.3));
            return true;
        }
        self.keep_hook_out();
        true
    }

    fn keep_hook_out(&mut self) {
        self.be_patient();
        self.progress.tool = self.hook_tool();
        if self.progress.tool.is_some() {
            self.input.press(Actions::ATTACK);
        }
    }

    pub fn drop_hook(&mut self) {
        if self.walker.attempt.manoeuvre.take_if(|it| matches!(it, Manoeuvre::Hooked { .. })).is_some() {
            self.progress.hook = Some(false);
        }
    }
}
