//! One think of a walker: finding out where it is, and handing over to the right kind of travel.

use glam::Vec3;
use harena_collision::ENTITY_WORLD;
use harena_navigation::{AreaContents, AreaId, Travel, Way, WayKind};

use super::figure::{Figure, GROUND_REACH, Stride};
use super::itinerary::Errand;
use super::terrain::{Terrain, bearing, compass, span};
use super::walker::{Attempt, Manoeuvre};
use super::whereabouts::area_under;
use super::{Actions, Failure, Input, Obstacle, Pose, Progress, Surroundings, Tool, Walker, is_swimming};

/// The seconds for which a push is taken to last.
const SKID_TIME: f32 = 0.1;
/// A walker that stays within this distance of one place for this many seconds is stuck.
const STUCK_RADIUS: f32 = 20.0;
const STUCK_TIME: f32 = 0.9;
const WRIGGLE_TIME: f32 = 0.3;
/// A walker that is further than this from the start of a manoeuvre has been put off it.
const COMMITMENT: Vec3 = Vec3::new(320.0, 320.0, 128.0);
/// How many setbacks a way is allowed.
pub const MAX_SETBACKS: u8 = 2;

/// A think in progress.
pub struct Turn<'a> {
    pub walker: &'a mut Walker,
    pub around: &'a Surroundings<'a>,
    pub terrain: Terrain<'a>,
    pub pose: Pose,
    /// The body as it is now.
    pub figure: Figure,
    /// The seconds until the next think.
    pub think: f32,
    pub may_jump: bool,
    pub input: &'a mut Input,
    pub progress: Progress,
}

impl<'a> Turn<'a> {
    pub fn new(
        walker: &'a mut Walker,
        around: &'a Surroundings<'a>,
        input: &'a mut Input,
        may_jump: bool,
    ) -> Self {
        let pose = *walker.pose();
        let terrain = Terrain::new(around, pose.entity);
        let mut figure = Figure {
            origin: pose.origin,
            velocity: pose.velocity,
            ground: None,
            crouched: pose.crouched,
            swimming: is_swimming(around.scene, pose.origin),
            skid: if pose.pushed { SKID_TIME } else { 0.0 },
        };
        // A mover may have sunk from under the feet since the game last looked.
        figure.find_ground(&terrain.with_bodies(), if pose.on_ground { 8.0 } else { GROUND_REACH });
        let think = if pose.think > 0.0 { pose.think.clamp(0.025, 0.25) } else { 0.1 };
        let may_jump = may_jump && around.physics.jump_speed > 0.0;
        Self { walker, around, terrain, pose, figure, think, may_jump, input, progress: Progress::default() }
    }

    /// Takes a step towards `target`, which is reached by `errand`.
    pub fn pursue(mut self, errand: Option<Errand>, target: Vec3) -> Progress {
        self.walker.pursued = self.now();
        match errand.map(|errand| self.with_escape(errand)) {
            Some(errand) if self.hold_hook(errand) => {}
            Some(errand) if self.is_airborne() => self.fly(Some(errand)),
            Some(errand) => self.travel(errand, target),
            None => {
                self.drop_hook();
                self.walker.itinerary.abandon();
                self.fail(Failure::NoRoute);
            }
        }
        self.walker.was_airborne = self.is_airborne();
        self.progress.way = self.walker.itinerary.current();
        self.progress.travel = self.way().map(|way| way.kind).or(self.progress.travel);
        self.progress.deterred = self.walker.itinerary.is_deterred();
        self.progress
    }

    pub fn now(&self) -> f32 {
        self.around.now
    }

    pub fn run_speed(&self) -> f32 {
        self.around.physics.run_speed
    }

    pub fn way(&self) -> Option<&'a Way> {
        self.walker.itinerary.current().map(|id| self.around.navigation.way(id))
    }

    pub fn is_airborne(&self) -> bool {
        let climbing = || self.way().is_some_and(|way| way.kind == WayKind::Ladder) && self.is_at_ladder();
        self.figure.ground.is_none() && !self.figure.swimming && !climbing()
    }

    /// Whether the body can jump in this very think.
    pub fn is_ready_to_jump(&self) -> bool {
        self.may_jump && !self.input.actions.contains(Actions::JUMPED)
    }

    /// Puts `stride` into the input.
    pub fn act(&mut self, stride: Stride) {
        let (direction, share) = (stride.wish.normalize_or_zero(), stride.wish.length() / self.run_speed());
        self.input.go(direction, if share > 0.0 { share * Input::FULL_SPEED } else { 0.0 });
        if stride.jump {
            self.input.jump();
        }
        if stride.crouch {
            self.input.press(Actions::CROUCH);
        }
        self.progress.direction = direction;
    }

    /// Says that standing still is meant.
    pub fn be_patient(&mut self) {
        self.walker.anchor = (self.figure.origin, self.now());
    }

    /// Leaves the current way for another, from the next think on.
    pub fn give_up(&mut self) {
        self.walker.itinerary.shun(self.now());
        self.walker.attempt = Attempt::default();
        self.stand();
    }

    pub fn fail(&mut self, failure: Failure) {
        self.progress.failure = Some(failure);
        if self.is_airborne() { self.fly(None) } else { self.stand() }
    }

    /// Whoever has fallen into lava or slime may go through it to get out.
    fn with_escape(&self, mut errand: Errand) -> Errand {
        let here = self.terrain.holds(self.figure.origin);
        for (liquid, travel) in [(AreaContents::LAVA, Travel::LAVA), (AreaContents::SLIME, Travel::SLIME)] {
            if here.contains(liquid) && !self.is_airborne() {
                errand.travel |= travel;
            }
        }
        errand
    }

    /// A think on the ground, in water or on a ladder.
    fn travel(&mut self, errand: Errand, target: Vec3) {
        let origin = self.figure.origin;
        let landed = self.walker.flight.take().is_some() && self.walker.was_airborne;
        if landed {
            self.walker.attempt.manoeuvre = None;
        }
        self.walker.footing = Some(origin);

        if !self.stay_aboard(errand) {
            let area = area_under(&self.terrain, origin);
            let Some(area) =
                area.filter(|&area| area == errand.area || self.around.navigation.has_exits(area))
            else {
                return self.find_the_map(area);
            };
            if area == errand.area && !self.leads_off_pad(errand) {
                return self.arrive(target);
            }
            if !self.is_committed(errand, area) && area != errand.area {
                self.walker.itinerary.update(self.around, errand, area, origin);
            }
        }
        let Some(way) = self.way() else { return self.fail(Failure::NoRoute) };
        self.begin(way);
        if self.now() > self.walker.attempt.deadline || self.walker.attempt.setbacks > MAX_SETBACKS {
            return self.give_up();
        }
        if !self.shake_loose(way.start) {
            self.take(way, errand, target);
        }
    }

    fn take(&mut self, way: &Way, errand: Errand, target: Vec3) {
        match way.kind {
            WayKind::Lift { .. } | WayKind::Bobber { .. } => self.ride(way, errand),
            WayKind::WaterJump => self.climb_out(way),
            WayKind::Ladder => self.climb(way),
            WayKind::Grapple => self.throw_hook(way),
            _ if self.figure.swimming => self.swim_on(way, errand, target),
            WayKind::Walk | WayKind::Crouch | WayKind::Swim => self.walk_on(errand, target),
            WayKind::Teleport | WayKind::JumpPad { .. } => self.enter_trigger(way),
            WayKind::RocketJump => self.blast_off(way, errand, Tool::RocketLauncher),
            WayKind::BfgJump => self.blast_off(way, errand, Tool::Bfg),
            WayKind::Ledge
            | WayKind::BarrierJump
            | WayKind::Jump
            | WayKind::DoubleJump
            | WayKind::RampJump
            | WayKind::StrafeJump => self.leap_over(way, errand),
            WayKind::Unusable => self.give_up(),
        }
    }

    fn is_committed(&self, errand: Errand, area: AreaId) -> bool {
        self.walker.attempt.manoeuvre.is_some()
            && self.walker.itinerary.errand() == Some(errand)
            && self.way().is_some_and(|way| {
                way.to != area && (self.figure.origin - way.start).abs().cmplt(COMMITMENT).all()
            })
    }

    /// Starts a new attempt, if `way` is not the one being made.
    fn begin(&mut self, way: &Way) {
        let id = self.walker.itinerary.current();
        if self.walker.attempt.way != id {
            let distance = self.figure.origin.distance(way.start) + span(way.start, way.end).min(512.0);
            let slowest = match way.kind {
                WayKind::Crouch | WayKind::Swim => self.around.physics.crouch_speed,
                _ => self.run_speed() / 3.0,
            };
            let wait = if way.kind.model().is_some() { 16.0 } else { 4.0 };
            let deadline = self.now() + distance / slowest + wait;
            self.walker.attempt = Attempt { way: id, deadline, ..Attempt::default() };
        }
    }

    /// A goal in a jump pad's area hangs in the path of its flight, so the pad has to be taken.
    fn leads_off_pad(&mut self, errand: Errand) -> bool {
        let mut exits = self.around.navigation.exits(errand.area);
        let pad = exits.find(|(_, way)| matches!(way.kind, WayKind::JumpPad { .. }));
        pad.map(|(id, _)| self.walker.itinerary.adopt(errand, id)).is_some()
    }

    /// The last stretch, within the goal's own area.
    fn arrive(&mut self, target: Vec3) {
        self.walker.itinerary.abandon();
        self.walker.attempt = Attempt::default();
        self.progress.travel = Some(if self.figure.swimming { WayKind::Swim } else { WayKind::Walk });
        if span(self.figure.origin, target) < 2.0 * STUCK_RADIUS {
            self.be_patient();
        }
        if !self.shake_loose(target) {
            self.approach(target);
        }
    }

    /// Swims or walks to `place`, and stops there.
    pub fn approach(&mut self, place: Vec3) {
        if self.figure.swimming { self.swim_to(place) } else { self.walk_up_to(place) }
    }

    /// Heads for the nearest area with a way out, from a place that has none.
    fn find_the_map(&mut self, area: Option<AreaId>) {
        let (origin, navigation) = (self.figure.origin, self.around.navigation);
        self.walker.itinerary.abandon();
        let rings = [24.0, 56.0, 112.0, 200.0].into_iter();
        let mut places =
            rings.flat_map(|radius| (0..8).map(move |eighth| compass(eighth as f32 / 8.0) * radius));
        let refuge = places.find_map(|offset| {
            let reached = self.terrain.sweep_over_stairs(origin, origin + offset, true).0.end;
            let floor = self.terrain.ground_below(reached + Vec3::Z * 18.0, 400.0).map_or(reached, |it| it.0);
            let leads_on = navigation.area_at(floor).is_some_and(|area| navigation.has_exits(area));
            (leads_on && !self.terrain.hurts(floor)).then_some(floor)
        });
        if refuge.is_none() {
            self.progress.failure = Some(if area.is_some() { Failure::NoRoute } else { Failure::OffTheMap });
            let entity = self.figure.ground.map(|ground| ground.entity).filter(|&it| it < ENTITY_WORLD);
            self.progress.obstacle = entity.map(|entity| Obstacle { entity, underfoot: true });
        }
        match refuge {
            _ if self.shake_loose(refuge.unwrap_or(origin)) => {}
            Some(refuge) if self.figure.swimming => self.swim_to(refuge),
            Some(refuge) => self.walk_to(refuge, self.run_speed()),
            // Any direction may lead back to the map, and a new one comes every two seconds.
            None => _ = self.sidestep(compass((self.now() / 2.0).floor() * 0.382), false),
        }
    }

    /// If the walker is stuck on its way to `target`, moves it some other way and returns true.
    fn shake_loose(&mut self, target: Vec3) -> bool {
        let (origin, now) = (self.figure.origin, self.now());
        let (anchor, since) = self.walker.anchor;
        let patience = STUCK_TIME * (320.0 / self.run_speed()).max(1.0);
        let mut hop = false;
        if origin.distance(anchor) > STUCK_RADIUS {
            self.be_patient();
        } else if now - since > patience {
            self.be_patient();
            let attempt = &mut self.walker.attempt;
            (attempt.setbacks, attempt.manoeuvre) = (attempt.setbacks.saturating_add(1), None);
            let ahead = bearing(origin, target).normalize_or(Vec3::X);
            // First a hop straight on, which clears most snags.
            hop = attempt.setbacks == 1 && self.may_jump;
            let turn = if hop { 0.0 } else { 0.2 + 0.6 * self.walker.random.unit() };
            let direction = ahead.truncate().rotate(compass(turn).truncate()).extend(0.0);
            self.walker.wriggle = Some((direction, now + WRIGGLE_TIME));
        }
        let Some((direction, _)) = self.walker.wriggle.filter(|&(_, until)| now < until) else {
            return false;
        };
        if self.figure.swimming {
            self.swim_to(origin + (direction + Vec3::Z * (now * 3.0).sin()) * 100.0);
            return true;
        }
        let moved = self.sidestep(direction, hop);
        self.walker.wriggle = self.walker.wriggle.filter(|_| moved);
        moved
    }

    pub fn manoeuvre(&mut self, manoeuvre: Manoeuvre) {
        self.walker.attempt.manoeuvre = Some(manoeuvre);
    }
}
