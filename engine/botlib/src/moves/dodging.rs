//! Going in a direction, as in a fight, without coming to harm.

use glam::Vec3;
use harena_collision::ENTITY_WORLD;
use harena_navigation::Travel;

use super::figure::{Figure, Stride};
use super::flight::{Flight, LONGEST_FLIGHT, Rest};
use super::terrain::{flat, span};
use super::turn::Turn;
use super::walker::Manoeuvre;
use super::walking::{Outlook, reckon};

/// The seconds of travel that a body adds by coasting, if its game then gives it nothing to do.
const COASTING_TIME: f32 = 0.16;
/// A drop of more than this is taken only where there is a way back.
const SHORT_DROP: f32 = 40.0;

/// How a body goes in a direction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Gait {
    /// On foot. It still jumps onto a barrier or over a gap.
    #[default]
    Walk,
    /// Crouching.
    Crouch,
    /// With a jump, if that is safe.
    Jump,
}

impl Gait {
    /// From an old mod's `MOVE_*` bits.
    pub fn from_legacy(bits: i32) -> Self {
        match (bits & 4 != 0, bits & 2 != 0) {
            (true, _) => Self::Jump,
            (_, true) => Self::Crouch,
            _ => Self::Walk,
        }
    }
}

impl Turn<'_> {
    /// Goes in `direction` at a `share` of full speed, and returns whether it can.
    pub fn dodge(mut self, direction: Vec3, share: f32, gait: Gait) -> bool {
        self.walker.attempt.manoeuvre.take_if(|it| !matches!(it, Manoeuvre::Hooked { .. }));
        // Games step round an obstacle in the same think that reported it. That time counts against the way,
        // but a fight's does not.
        if self.walker.pursued != self.now() {
            self.walker.attempt.deadline = self.walker.attempt.deadline.max(self.now() + 2.0);
            self.be_patient();
        }
        let airborne = self.is_airborne();
        let moved = if self.figure.swimming {
            self.act(Stride::at(direction.normalize_or_zero() * share * self.run_speed()));
            true
        } else if airborne {
            self.fly(None);
            true
        } else {
            (self.walker.flight, self.walker.footing) = (None, Some(self.figure.origin));
            let direction = flat(direction).normalize_or_zero();
            let crouch = gait == Gait::Crouch;
            self.step(Stride { wish: direction * share * self.run_speed(), jump: gait == Gait::Jump, crouch })
        };
        self.walker.was_airborne = airborne;
        moved
    }

    /// Like [`Self::dodge`], for a walker on the ground that has a route to go on with.
    pub fn sidestep(&mut self, direction: Vec3, jump: bool) -> bool {
        self.step(Stride { wish: direction * self.run_speed(), jump, crouch: false })
    }

    fn step(&mut self, wanted: Stride) -> bool {
        let (origin, can_jump) = (self.figure.origin, self.is_ready_to_jump());
        let (walk, jump) = (Stride { jump: false, ..wanted }, Stride { jump: true, crouch: false, ..wanted });
        if wanted.jump && can_jump && self.jump_if(jump, |_| true) {
            return true;
        }
        let seconds = self.think + COASTING_TIME;
        let outlook = self.outlook(walk.wish, seconds);
        let halfway = reckon(&self.figure, walk.wish, seconds / 2.0);
        let rest = match outlook {
            Outlook::Clear if self.terrain.floor_at(halfway).is_some() => {
                self.act(walk);
                return true;
            }
            _ => self.try_dodge(walk, Flight::default()),
        };

        let top = if walk.crouch { self.around.physics.crouch_speed } else { self.run_speed() };
        let enough = walk.wish.length().min(top) * self.think * 0.4;
        let is_walled = |rest: &Rest| match outlook {
            Outlook::Barred { trace, entity, distance } if entity < ENTITY_WORLD => {
                distance < enough && trace.normal.dot(walk.wish.normalize_or_zero()) < -0.8
            }
            Outlook::Barred { .. } => span(origin, rest.origin) < enough,
            _ => false,
        };
        let gets_on = |rest: &Rest| span(origin, rest.origin) > enough;
        match rest {
            Some(rest) if !is_walled(&rest) => self.act(walk),
            Some(_) => return can_jump && self.jump_if(jump, |rest| rest.origin.z > origin.z + 8.0),
            None if can_jump && !walk.crouch && self.jump_if(jump, gets_on) => {}
            None => {
                self.stand();
                return false;
            }
        }
        true
    }

    /// Jumps if that ends safely, at a place that `suits`.
    fn jump_if(&mut self, stride: Stride, suits: impl Fn(&Rest) -> bool) -> bool {
        let flight = Flight::charge(self.figure.origin + stride.wish * 2.0);
        let flight = if stride.wish == Vec3::ZERO { Flight::default() } else { flight };
        let safe = self.try_dodge(stride, flight).is_some_and(|rest| suits(&rest));
        if safe {
            self.walker.flight = Some((flight, self.now() + 0.3));
            self.act(stride);
        }
        safe
    }

    /// Where one think of `stride` ends if the body is then left to coast, unless that is somewhere bad.
    fn try_dodge(&self, stride: Stride, flight: Flight) -> Option<Rest> {
        let rest =
            self.rehearse(self.figure, LONGEST_FLIGHT / 2.0, |figure: &Figure, time| match figure.ground {
                _ if time == 0.0 => Some(stride),
                None => Some(flight.stride(figure, self.terrain.physics, 0.0, self.think)),
                Some(ground) => (figure.speed() > 60.0 && !ground.slick).then(Stride::default),
            })?;
        let leads_back = || {
            let here = self.around.navigation.area_near(self.figure.origin);
            let here = here.filter(|&area| self.around.navigation.has_exits(area));
            let route = |(there, here)| self.around.routes.time(there, None, here, Travel::DEFAULT).is_some();
            // From a place off the map, anywhere on it is better.
            if here.is_some() { rest.area.zip(here).is_some_and(route) } else { self.is_on_the_map(&rest) }
        };
        let is_level = self.figure.origin.z - rest.origin.z < SHORT_DROP;
        (!rest.hurt && !self.carries_astray(rest.origin) && (is_level || leads_back())).then_some(rest)
    }
}
