//! A body's guide: what it remembers between thinks, and what a game can ask of it.

use glam::Vec3;
use harena_botfiles::Random;
use harena_navigation::{AreaId, Travel, WayId, WayKind};

use super::flight::Flight;
use super::itinerary::{Errand, Itinerary};
use super::leaping::Leap;
use super::turn::Turn;
use super::{Failure, Gait, Input, MAX_SPOTS, Progress, Spot, Surroundings};

/// After this many seconds without a think, whatever was under way is over.
const LONGEST_PAUSE: f32 = 0.5;
/// No body is faster, so a longer move between two thinks is a teleport or a respawn.
const TOP_SPEED: f32 = 4000.0;
/// A change of velocity between two thinks that steering in the air cannot explain.
const JOLT: f32 = 120.0;
/// The most ways that a look along the route goes through.
const LOOK_WAYS: usize = 64;

/// The state of a body, as its game reports it before each think.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pose {
    /// Its entity.
    pub entity: Option<u16>,
    /// Where it is.
    pub origin: Vec3,
    /// How fast it is going.
    pub velocity: Vec3,
    /// Where it looks: pitch, yaw and roll in degrees.
    pub view: Vec3,
    /// Where its eye is, from its origin.
    pub eye_offset: Vec3,
    /// The seconds between its thinks.
    pub think: f32,
    /// Whether it is crouching.
    pub crouched: bool,
    /// Whether it stands on something.
    pub on_ground: bool,
    /// Whether it is leaping out of water.
    pub water_jumping: bool,
    /// Whether a teleporter or a blow has just pushed it, so that its feet do not grip.
    pub pushed: bool,
    /// Whether a grappling hook is pulling it.
    pub grappled: bool,
    /// Whether it should walk rather than run, where it can.
    pub walking: bool,
}

/// Where a walker is to go.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Destination {
    /// The very place.
    pub origin: Vec3,
    /// The area from which that is reached. Without one there is no route.
    pub area: Option<AreaId>,
}

/// Something that takes several thinks, and that entering another area must not cut short.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Manoeuvre {
    /// Going back to where a leap has room for its run.
    BackingUp(Vec3),
    /// Running at a leap.
    Leaping(Leap),
    /// Waiting for a platform, or riding it.
    Boarding,
    /// Drawing a weapon to jump with, since this time.
    Arming(f32),
    /// Hanging on the hook, which was this far off when it last came nearer.
    Hooked { distance: f32, since: f32 },
}

/// How the current way is going.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Attempt {
    pub way: Option<WayId>,
    /// When it should long have been done.
    pub deadline: f32,
    /// How often the walker has got stuck on it, or backed up in vain.
    pub setbacks: u8,
    pub manoeuvre: Option<Manoeuvre>,
    /// Whether the leap under way failed its rehearsal, and is made for want of any other.
    pub blind: bool,
}

/// Guides one body. All that it remembers can be lost at no more cost than a stumble.
#[derive(Debug, Clone, Default)]
pub struct Walker {
    pose: Pose,
    /// The time, the place and the velocity of the last think.
    last_think: (f32, Vec3, Vec3),
    /// Whether more than gravity and steering has changed its velocity since then.
    pub(super) was_jolted: bool,
    /// The size of the map that the ids below belong to.
    map: (usize, usize),
    /// The time of the last step towards a destination.
    pub(super) pursued: f32,
    pub(super) itinerary: Itinerary,
    pub(super) attempt: Attempt,
    /// How to steer once in the air, and when to check that again.
    pub(super) flight: Option<(Flight, f32)>,
    /// Whether the last think was in the air.
    pub(super) was_airborne: bool,
    /// Where it last stood.
    pub(super) footing: Option<Vec3>,
    /// A place that it has stayed near, and since when.
    pub(super) anchor: (Vec3, f32),
    /// A direction in which to shake loose, and until when.
    pub(super) wriggle: Option<(Vec3, f32)>,
    pub(super) random: Random,
}

impl Walker {
    /// Says how the body is now.
    pub fn set_pose(&mut self, pose: Pose) {
        self.pose = pose;
    }

    /// How the body was last said to be.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Adds to `input` the next step towards `destination`, by the means that `travel` allows.
    pub fn head_for(
        &mut self,
        around: &Surroundings,
        destination: Destination,
        travel: Travel,
        input: &mut Input,
    ) -> Progress {
        if !self.wake(around) {
            return Progress { failure: Some(Failure::OffTheMap), ..Progress::default() };
        }
        let errand = destination.area.filter(|_| destination.origin.is_finite());
        let errand = errand.map(|area| Errand { area, travel });
        let may_jump = travel.intersects(Travel::JUMP | Travel::BARRIER_JUMP);
        Turn::new(self, around, input, may_jump).pursue(errand, destination.origin)
    }

    /// Adds to `input` a step in `direction`, with [`Input::FULL_SPEED`] for flat out.
    ///
    /// Returns false if that leads into a wall, a pit or lava. The body then brakes if it has to.
    pub fn head_along(
        &mut self,
        around: &Surroundings,
        direction: Vec3,
        speed: f32,
        gait: Gait,
        input: &mut Input,
    ) -> bool {
        let share = (speed / Input::FULL_SPEED).clamp(-1.0, 1.0);
        (direction * share).is_finite()
            && self.wake(around)
            && Turn::new(self, around, input, true).dodge(direction, share, gait)
    }

    /// The point `distance` further along the route, for the body to look at. There is none until
    /// [`Self::head_for`] has chosen a way, and none in the destination's own area.
    pub fn look_ahead(
        &self,
        around: &Surroundings,
        destination: Destination,
        travel: Travel,
        distance: f32,
    ) -> Option<Vec3> {
        let navigation = around.navigation;
        let goal = destination.area.filter(|_| self.map == size(around))?;
        let last = navigation.way(self.itinerary.ways().last()?);
        let beyond = around.routes.follow(last.to, last.end, goal, travel);
        let ways = self.itinerary.ways().chain(beyond).take(LOOK_WAYS).map(|id| navigation.way(id));

        let (mut place, mut left) = (self.pose.origin, distance.max(0.0));
        let mut go_on = |place: &mut Vec3, corner: Vec3| {
            let length = place.distance(corner);
            *place = place.move_towards(corner, left);
            left -= length;
            left > 0.0
        };
        let mut is_cut_short = false;
        for (index, way) in ways.enumerate() {
            let is_under_way = index == 0 && self.was_airborne && self.flight.is_some();
            is_cut_short = !(is_under_way || go_on(&mut place, way.start))
                || match way.kind {
                    WayKind::Teleport | WayKind::RocketJump | WayKind::BfgJump if !is_under_way => true,
                    // The view goes to where a ride leads, however long that is.
                    WayKind::JumpPad { .. } | WayKind::Lift { .. } | WayKind::Bobber { .. } => {
                        place = way.end;
                        false
                    }
                    _ => !go_on(&mut place, way.end),
                };
            if is_cut_short {
                break;
            }
        }
        if !is_cut_short {
            go_on(&mut place, destination.origin);
        }
        place.is_finite().then_some(place)
    }

    /// Keeps away from `spot`, unless there are [`MAX_SPOTS`] already.
    pub fn avoid(&mut self, spot: Spot) {
        if self.itinerary.spots.len() < MAX_SPOTS && spot.centre.is_finite() && spot.radius > 0.0 {
            self.itinerary.spots.push(spot);
        }
    }

    /// Stops avoiding any spots.
    pub fn clear_spots(&mut self) {
        self.itinerary.spots.clear();
    }

    /// Forgets which ways have failed.
    pub fn forgive_ways(&mut self) {
        self.itinerary.forgive();
    }

    /// Does not hold it against the latest way that it was left unfinished.
    pub fn forgive_last_way(&mut self) {
        self.itinerary.forgive_last();
    }

    /// Forgets whatever has gone stale since the last think, and returns whether the pose makes sense.
    fn wake(&mut self, around: &Surroundings) -> bool {
        let Pose { origin, velocity, .. } = self.pose;
        if !(origin.is_finite() && velocity.is_finite() && around.now.is_finite()) {
            return false;
        }
        let (then, there, earlier) = std::mem::replace(&mut self.last_think, (around.now, origin, velocity));
        let pause = around.now - then;
        let elapsed = pause.max(self.pose.think);
        self.was_jolted = velocity.distance(earlier - Vec3::Z * around.physics.gravity * elapsed) > JOLT;
        if std::mem::replace(&mut self.map, size(around)) != self.map || pause < 0.0 {
            self.itinerary.forgive();
        } else if pause < LONGEST_PAUSE {
            let pace = (velocity.length() + around.physics.run_speed * 2.0).min(TOP_SPEED);
            if origin.distance(there) <= pace * elapsed + 32.0 || self.is_flying() {
                return true;
            }
        }
        self.itinerary.abandon();
        // A hook that is out still has to be let go of.
        let manoeuvre = self.attempt.manoeuvre.filter(|it| matches!(it, Manoeuvre::Hooked { .. }));
        self.attempt = Attempt { manoeuvre, ..Attempt::default() };
        (self.flight, self.footing, self.wriggle, self.anchor) = (None, None, None, (origin, around.now));
        true
    }

    fn is_flying(&self) -> bool {
        self.pose.grappled || self.flight.is_some() && !self.pose.pushed
    }
}

fn size(around: &Surroundings) -> (usize, usize) {
    (around.navigation.area_count(), around.navigation.way_count())
}
