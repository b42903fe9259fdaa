//! Lifts and bobbing platforms: waiting for one, getting on, and getting off.

use glam::Vec3;
use harena_collision::Bounds;
use harena_navigation::{AreaFlags, Way, WayKind};

use super::Platform;
use super::flight::Rest;
use super::itinerary::Errand;
use super::leaping::Crossing;
use super::terrain::{GIRTH, bearing, span};
use super::turn::Turn;
use super::walker::Manoeuvre;
use super::whereabouts::model_of;

/// How near to the end of its swing a bobbing platform is got on or off. It is slow there.
const NEAR_END: f32 = 28.0;
/// How near the start of its way a walker has to be before it gets on.
const BOARDING_DISTANCE: f32 = 96.0;
/// How far above and below the walker a deck can be boarded.
const DECK_ABOVE: f32 = 40.0;
const DECK_BELOW: f32 = 256.0;
/// The seconds that a rider allows for the rest of the ride.
const RIDE_TIME: f32 = 20.0;

impl Turn<'_> {
    /// Whether `entity` is the platform of `way`.
    pub fn is_on_platform(&self, way: &Way, entity: u16) -> bool {
        way.kind.model().is_some_and(|model| model_of(&self.terrain, entity) == Some(model))
    }

    /// Whether the walker is on a platform, where areas mean nothing. If so, the current way leads off it.
    pub fn stay_aboard(&mut self, errand: Errand) -> bool {
        let Some(ground) = self.figure.ground else { return false };
        let Some(model) = model_of(&self.terrain, ground.entity) else { return false };
        if self.way().is_some_and(|way| way.kind.model() == Some(model)) {
            return true;
        }
        if matches!(self.walker.attempt.manoeuvre, Some(Manoeuvre::Leaping(_))) && self.way().is_some() {
            // The platform happens to bridge the gap.
            return true;
        }
        let (origin, navigation) = (self.figure.origin, self.around.navigation);
        let floor = navigation.area_at(origin).filter(|&area| navigation.has_exits(area));
        let floor = floor.map(|area| navigation.area(area));
        if floor.is_some_and(|it| it.flags.contains(AreaFlags::GROUNDED) && origin.z - it.bounds.min.z < 40.0)
        {
            return false;
        }
        let onward = |way: &Way| errand.time_from(self.around, way.to, way.end).unwrap_or(u32::MAX);
        let best = navigation.ways_on(model).min_by_key(|(_, way)| onward(way));
        best.map(|(id, _)| self.walker.itinerary.adopt(errand, id)).is_some()
    }

    /// Takes a way by lift or bobbing platform.
    pub fn ride(&mut self, way: &Way, errand: Errand) {
        let platform =
            if matches!(way.kind, WayKind::Lift { .. }) { Platform::Lift } else { Platform::Bobber };
        let Some(bounds) = way.kind.model().and_then(|model| self.around.scene.mover(model.into())) else {
            return self.give_up();
        };
        if self.figure.ground.is_some_and(|ground| self.is_on_platform(way, ground.entity)) {
            if self.walker.attempt.manoeuvre.is_none() {
                self.walker.attempt.deadline = self.now() + RIDE_TIME;
            }
            self.progress.riding = Some(platform);
            self.be_patient();
            self.get_off(way, errand, bounds);
        } else if self.is_past(way) {
            self.walker.attempt.manoeuvre = None;
            self.walker.itinerary.abandon();
            self.walk_to(way.end, self.run_speed());
        } else if !self.get_on(way, bounds) {
            let is_down = platform == Platform::Lift && (0.0..64.0).contains(&(way.start.z - bounds.max.z));
            let has_come = self.walker.attempt.manoeuvre.is_some()
                || span(self.figure.origin, way.start) < BOARDING_DISTANCE;
            if is_down && has_come {
                // There is nothing more to wait for, so this either works or soon counts as being stuck.
                self.manoeuvre(Manoeuvre::Boarding);
                self.approach(bounds.center().with_z(way.start.z));
            } else {
                self.wait_for(way, bounds, platform);
            }
        }
    }

    fn is_past(&self, way: &Way) -> bool {
        let origin = self.figure.origin;
        self.walker.attempt.manoeuvre.is_some() && origin.distance(way.end) < origin.distance(way.start) / 2.0
    }

    fn get_on(&mut self, way: &Way, bounds: Bounds) -> bool {
        let has_come = match way.kind {
            WayKind::Bobber { axis, board, .. } => (bounds.center()[axis.index()] - board).abs() < NEAR_END,
            _ => true,
        };
        let under_way = matches!(self.walker.attempt.manoeuvre, Some(Manoeuvre::Leaping(_)));
        if !under_way && (!has_come || span(self.figure.origin, way.start) > BOARDING_DISTANCE) {
            return false;
        }
        // The middle is not always deck: there may be a pillar, or a hole.
        let rim = way.start.max(bounds.min).min(bounds.max);
        let places =
            [1.0, 0.6, 0.3].map(|share| rim.lerp(bounds.center(), share).with_z(way.start.z + DECK_ABOVE));
        let below =
            places.into_iter().filter_map(|place| self.terrain.ground_below(place, DECK_ABOVE + DECK_BELOW));
        let decks: Vec<_> = below
            .filter(|(_, ground)| self.is_on_platform(way, ground.entity))
            .map(|(deck, _)| deck)
            .collect();
        let Some(&deck) = decks.first() else { return false };
        if self.figure.swimming {
            self.manoeuvre(Manoeuvre::Boarding);
            self.swim_to(deck);
            return true;
        }
        self.cross(&Crossing {
            brink: way.start,
            aims: &|_| decks.clone(),
            kind: way.kind,
            is_done: &|turn, rest| turn.is_on_platform(way, rest.entity),
        })
    }

    fn wait_for(&mut self, way: &Way, bounds: Bounds, platform: Platform) {
        // Whoever waits under a lift sends it back up.
        let shadow = bounds.grown(GIRTH + 2.0);
        let is_beneath = |place: &Vec3| shadow.touches(&Bounds::POINT.moved(place.with_z(shadow.min.z)));
        let away = bearing(bounds.center(), way.start);
        let mut places = (0..8).map(|step| way.start + away * (4.0 + 8.0 * step as f32));
        let place = places.find(|place| platform == Platform::Bobber || !is_beneath(place));
        let place = place.and_then(|place| self.terrain.floor_at(place)).unwrap_or(way.start);
        if span(self.figure.origin, place) < 32.0 {
            self.manoeuvre(Manoeuvre::Boarding);
            self.progress.waiting = Some(platform);
            self.be_patient();
        }
        self.approach(place);
    }

    fn get_off(&mut self, way: &Way, errand: Errand, bounds: Bounds) {
        let origin = self.figure.origin;
        let has_arrived = match way.kind {
            WayKind::Bobber { axis, leave, .. } => (bounds.center()[axis.index()] - leave).abs() < NEAR_END,
            _ => way.end.z - origin.z < DECK_ABOVE,
        };
        let is_done = |turn: &Turn, rest: &Rest| {
            !turn.is_on_platform(way, rest.entity) && turn.completes(way, errand, rest)
        };
        let edge = way.end.max(bounds.min - GIRTH).min(bounds.max + GIRTH).with_z(origin.z);
        let crossing = Crossing {
            brink: edge,
            aims: &|turn| turn.landing_places(way),
            kind: way.kind,
            is_done: &is_done,
        };
        if !has_arrived {
            self.manoeuvre(Manoeuvre::Boarding);
        }
        if !(has_arrived && self.cross(&crossing)) {
            self.manoeuvre(Manoeuvre::Boarding);
            self.walk_up_to(bounds.center().with_z(origin.z));
        }
    }
}
