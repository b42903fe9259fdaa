//! Jumps, ledges and barriers. Each is rehearsed first, and made only in a manner that worked.

use glam::Vec3;
use harena_navigation::{Way, WayKind};

use super::figure::{Figure, Stride};
use super::flight::{Flight, LONGEST_FLIGHT, Rest};
use super::itinerary::Errand;
use super::terrain::{bearing, flat, span};
use super::turn::{MAX_SETBACKS, Turn};
use super::walker::Manoeuvre;
use super::walking::{heading, reckon};

/// How near the brink a leap is planned.
const PLANNING_DISTANCE: f32 = 104.0;
/// How far back a run may start.
const RUN_UPS: [f32; 4] = [48.0, 72.0, 24.0, 4.0];
/// A run that stays on the ground is over this near to its aim, or after this many seconds.
const ARRIVED: f32 = 12.0;
const LONGEST_RUN: f32 = 1.6;

/// A manner of getting from a brink to an aim.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Leap {
    brink: Vec3,
    aim: Vec3,
    manner: Manner,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Manner {
    /// The share of full speed to run at.
    pace: f32,
    /// Whether to run straight for the aim, rather than by the brink.
    direct: bool,
    /// From how near the brink to jump, if at all. It jumps anyway where the floor ends or a wall begins.
    jump: Option<f32>,
    /// Whether to go flat out in the air.
    eager: bool,
}

const RUN: Manner = Manner { pace: 1.0, direct: false, jump: None, eager: false };
const JUMP: Manner = Manner { jump: Some(0.0), ..RUN };

const DROPS: [Manner; 4] =
    [Manner { eager: true, ..RUN }, RUN, Manner { pace: 0.55, ..RUN }, Manner { pace: 0.25, ..RUN }];
const JUMPS: [Manner; 5] = [
    JUMP,
    Manner { direct: true, ..JUMP },
    Manner { jump: Some(48.0), ..JUMP },
    Manner { pace: 0.85, eager: true, ..JUMP },
    Manner { pace: 0.55, ..JUMP },
];
const VAULTS: [Manner; 3] = [
    Manner { jump: Some(72.0), eager: true, ..JUMP },
    Manner { eager: true, ..JUMP },
    Manner { pace: 0.4, jump: Some(12.0), ..JUMP },
];

/// Something to get across.
pub struct Crossing<'a> {
    pub brink: Vec3,
    /// Where to come down, the best first. There is at least one.
    pub aims: &'a dyn Fn(&Turn) -> Vec<Vec3>,
    pub kind: WayKind,
    /// Whether it has been crossed.
    pub is_done: &'a dyn Fn(&Turn, &Rest) -> bool,
}

impl Crossing<'_> {
    fn manners(&self, may_jump: bool) -> impl Iterator<Item = Manner> {
        let (first, second): (&[Manner], &[Manner]) = match self.kind {
            WayKind::BarrierJump => (&VAULTS, &[]),
            WayKind::Ledge | WayKind::Lift { .. } => (&DROPS, &JUMPS[..2]),
            WayKind::Bobber { .. } => (&DROPS[1..2], &JUMPS),
            _ => (&JUMPS, &DROPS[..1]),
        };
        first.iter().chain(second).copied().filter(move |manner| may_jump || manner.jump.is_none())
    }
}

impl Leap {
    fn flight(&self) -> Flight {
        Flight { eager: self.manner.eager, ..Flight::onto(self.aim) }
    }

    /// What `figure`, which is on the ground, does next. Nothing, once it is there.
    fn stride(&self, turn: &Turn, figure: &Figure) -> Option<Stride> {
        let Self { brink, aim, manner } = *self;
        if span(figure.origin, aim) < ARRIVED && (figure.origin.z - aim.z).abs() < ARRIVED * 1.5 {
            return None;
        }
        let (speed, distance) = (turn.run_speed() * manner.pace, span(figure.origin, brink));
        let beyond = flat(figure.origin - brink).dot(bearing(brink, aim)) > 0.0 && distance < 64.0;
        let straight = manner.direct || beyond || distance < speed * turn.think + 4.0;
        let wish = heading(figure, if straight { aim } else { brink }, speed);
        let jump = manner.jump.is_some_and(|lead| {
            distance < lead || turn.terrain.floor_at(reckon(figure, wish, turn.think * 1.1)).is_none()
        });
        if !jump {
            return Some(Stride::at(wish));
        }
        let velocity = figure.velocity.with_z(turn.terrain.physics.jump_speed);
        let steering =
            self.flight().stride(&Figure { velocity, ..*figure }, turn.terrain.physics, 0.0, turn.think);
        Some(Stride { jump, ..steering })
    }
}

impl Turn<'_> {
    /// Takes a way that is a jump, a ledge or a barrier.
    pub fn leap_over(&mut self, way: &Way, errand: Errand) {
        let crossing = Crossing {
            brink: way.start,
            aims: &|turn| turn.landing_places(way),
            kind: way.kind,
            is_done: &|turn, rest| turn.completes(way, errand, rest),
        };
        let origin = self.figure.origin;
        match self.walker.attempt.manoeuvre {
            None if span(origin, way.start) > PLANNING_DISTANCE => {
                return self.walk_to(way.start, self.run_speed());
            }
            Some(Manoeuvre::BackingUp(place)) if span(origin, place) > 6.0 || self.figure.speed() > 100.0 => {
                return self.walk_up_to(place);
            }
            Some(Manoeuvre::BackingUp(_)) => self.walker.attempt.setbacks += 1,
            _ => {}
        }
        if self.cross(&crossing) {
            return;
        }
        let may_back_up = self.walker.attempt.setbacks < MAX_SETBACKS;
        if self.walker.attempt.manoeuvre.is_none() && self.is_kept_from(way.start) {
            // The rehearsals ran into a door or a stair, and say nothing about the leap.
            self.walk_to(way.start, self.run_speed());
        } else if may_back_up && let Some(place) = self.run_up(&crossing) {
            self.manoeuvre(Manoeuvre::BackingUp(place));
            self.walk_up_to(place);
        } else if self.walker.itinerary.is_last_resort(self.now()) {
            self.leap_blindly(&crossing);
        } else {
            self.give_up();
        }
    }

    /// Makes a leap that failed its rehearsals, with as much of a run as there is room for.
    fn leap_blindly(&mut self, crossing: &Crossing) {
        let manner = crossing.manners(self.may_jump).next().unwrap_or(RUN);
        let place = self.run_ups(crossing).first().copied();
        if let Some(place) =
            place.filter(|_| crossing.kind == WayKind::Jump && self.walker.attempt.setbacks == 0)
        {
            self.manoeuvre(Manoeuvre::BackingUp(place));
            return self.walk_up_to(place);
        }
        self.run(Leap { brink: crossing.brink, aim: (crossing.aims)(self)[0], manner }, true);
    }

    /// Goes on with a leap across, if there is one that works from here. Returns whether there is.
    pub fn cross(&mut self, crossing: &Crossing) -> bool {
        let current = match self.walker.attempt.manoeuvre {
            Some(Manoeuvre::Leaping(leap)) => Some(leap),
            _ => None,
        };
        let blind = current.is_some() && self.walker.attempt.blind;
        let current = current.filter(|leap| blind || self.works(leap, self.figure, crossing));
        let Some(leap) = current.or_else(|| self.find_leap(self.figure, crossing)) else { return false };
        self.run(leap, blind);
        true
    }

    /// `blind` is for a leap that failed its rehearsal.
    fn run(&mut self, leap: Leap, blind: bool) {
        let Some(stride) = leap.stride(self, &self.figure) else {
            self.walker.attempt.manoeuvre = None;
            return self.stand();
        };
        self.manoeuvre(Manoeuvre::Leaping(leap));
        self.walker.attempt.blind = blind;
        if stride.jump && !self.is_ready_to_jump() {
            return self.stand();
        }
        self.walker.flight = Some((leap.flight(), self.now() + 0.5));
        self.report(&self.outlook(stride.wish, self.think));
        self.act(stride);
    }

    fn find_leap(&self, figure: Figure, crossing: &Crossing) -> Option<Leap> {
        let aims = (crossing.aims)(self);
        let mut leaps = aims.iter().flat_map(|&aim| {
            crossing.manners(self.may_jump).map(move |manner| Leap { brink: crossing.brink, aim, manner })
        });
        leaps.find(|leap| self.works(leap, figure, crossing))
    }

    fn works(&self, leap: &Leap, figure: Figure, crossing: &Crossing) -> bool {
        let (flight, mut has_leapt, mut is_over) = (leap.flight(), false, false);
        let rest = self.rehearse(figure, LONGEST_FLIGHT, |figure, time| {
            if figure.ground.is_none() && !is_over {
                has_leapt |= span(figure.origin, leap.brink) < 48.0 || figure.velocity.z < -250.0;
                return Some(flight.stride(figure, self.terrain.physics, 0.0, self.think));
            }
            let stride =
                (!is_over && !has_leapt && time < LONGEST_RUN).then(|| leap.stride(self, figure)).flatten();
            has_leapt |= stride.is_some_and(|stride| stride.jump);
            is_over = stride.is_none();
            stride
        });
        rest.is_some_and(|rest| (crossing.is_done)(self, &rest))
    }

    /// A place near the brink from which a standing start gets across.
    fn run_up(&self, crossing: &Crossing) -> Option<Vec3> {
        self.run_ups(crossing).into_iter().find(|&origin| {
            let mut figure = Figure { origin, ..Figure::default() };
            figure.find_ground(&self.terrain, 1.0);
            self.find_leap(figure, crossing).is_some()
        })
    }

    fn run_ups(&self, crossing: &Crossing) -> Vec<Vec3> {
        let brink = crossing.brink;
        let back = bearing((crossing.aims)(self)[0], brink).normalize_or(bearing(brink, self.figure.origin));
        let inward =
            self.way().map_or(back, |way| bearing(brink, self.around.navigation.area(way.from).center));
        let offsets =
            RUN_UPS.map(|distance| back * distance).into_iter().chain([inward * 56.0, inward * 24.0]);
        let places = offsets.filter_map(|offset| {
            self.terrain.floor_at(self.terrain.sweep_over_stairs(brink, brink + offset, false).0.end)
        });
        places.filter(|&place| !self.terrain.hurts(place)).collect()
    }

    fn is_kept_from(&self, brink: Vec3) -> bool {
        let origin = self.figure.origin;
        let (trace, _) = self.terrain.sweep_over_stairs(origin, brink.with_z(brink.z.max(origin.z)), false);
        span(trace.end, brink) > 16.0
    }
}
