//! Travel that follows the view: swimming, leaping out of water, and ladders.

use glam::Vec3;
use harena_collision::SurfaceFlags;
use harena_navigation::{AreaFlags, Way, WayKind};

use super::figure::{Figure, Stride};
use super::itinerary::Errand;
use super::terrain::{LIQUIDS, bearing, bounds, compass, flat, span};
use super::turn::Turn;
use super::walking::Outlook;
use super::{Actions, Look, Need, is_swimming};

/// The upward part of a heading from which the keys for up and down help the view.
const STEEP: f32 = 0.5;
/// From this near to a bank, a swimmer faces it and rises.
const BANK_DISTANCE: f32 = 48.0;
/// How far ahead on the route a short cut may end, the best first.
const SHORT_CUTS: [f32; 3] = [400.0, 160.0, 48.0];

impl Turn<'_> {
    /// Takes `way` as a swimmer, whatever its kind.
    pub fn swim_on(&mut self, way: &Way, errand: Errand, goal: Vec3) {
        let origin = self.figure.origin;
        let is_open = |place: &Vec3| self.terrain.sweep(origin, *place, bounds(false)).0.fraction == 1.0;
        if matches!(way.kind, WayKind::Teleport | WayKind::JumpPad { .. }) {
            return self.swim_to(way.start);
        }
        let is_up_a_bank = way.end.z > origin.z - 8.0 && !is_swimming(self.around.scene, way.end);
        if is_up_a_bank && origin.distance(way.start) < BANK_DISTANCE {
            return self.climb_out(way);
        }
        let mut short_cuts = SHORT_CUTS.into_iter().map(|length| self.route_point(errand, goal, length));
        let corner = if origin.distance(way.start) < 16.0 { way.end } else { way.start };
        let beyond = corner + (way.end - way.start).normalize_or_zero() * 4.0;
        self.swim_to(
            short_cuts.find(|point| origin.distance(*point) > 16.0 && is_open(point)).unwrap_or(beyond),
        );
    }

    pub fn swim_to(&mut self, target: Vec3) {
        let Figure { origin, velocity, .. } = self.figure;
        let straight = (target - origin).normalize_or_zero();
        let (trace, entity) =
            self.terrain.with_bodies().sweep(origin, origin + straight * 16.0, bounds(false));
        self.report(&Outlook::Barred { trace, entity, distance: origin.distance(trace.end) });
        let drift = velocity - straight * velocity.dot(straight);
        let mut direction = (straight * self.around.physics.swim_speed - drift * 0.7).normalize_or_zero();
        if trace.fraction < 1.0 && trace.normal.z.abs() < STEEP && target.z > origin.z - 24.0 {
            // Swimmers do not climb stairs.
            direction = (direction + Vec3::Z * 0.7).normalize_or_zero();
        }
        let (rises, dives) = (direction.z > STEEP, direction.z < -STEEP);
        // Games swim along the view, which lags, so the keys do most of what is steep.
        let share = if rises && self.may_jump || dives { flat(direction).length().max(0.1) } else { 1.0 };
        self.act(Stride::at(direction * self.run_speed() * share * (origin.distance(target) / 8.0).min(1.0)));
        self.progress.look = Some(Look::along(direction, Need::Swimming));
        if rises {
            self.rise();
        } else if dives {
            self.input.press(Actions::MOVE_DOWN | Actions::CROUCH);
        }
    }

    /// Whether the walker is still at the surface beside the bank of `way`, or leaping onto it.
    pub fn is_at_bank(&self, way: &Way) -> bool {
        let wet = self.terrain.at_soles(self.figure.origin - Vec3::Z * 16.0).intersects(LIQUIDS);
        self.pose.water_jumping || wet && self.figure.origin.z < way.end.z + 32.0
    }

    /// A player leaps out of water by facing a low bank with the head above the surface.
    pub fn climb_out(&mut self, way: &Way) {
        let origin = self.figure.origin;
        let onward = bearing(way.start, way.end).normalize_or(bearing(origin, way.end));
        let near = span(origin, way.start).min(span(origin, way.end)) < BANK_DISTANCE
            && origin.z > way.start.z - BANK_DISTANCE;
        match (near, self.figure.swimming) {
            (false, true) => return self.swim_to(way.start - onward * 8.0),
            (false, false) if self.figure.ground.is_some() => {
                return self.walk_to(way.start, self.run_speed());
            }
            _ => {}
        }
        let direction = bearing(origin, way.end + onward * 16.0);
        self.act(Stride::at(direction * self.run_speed()));
        self.progress.look = Some(Look::along(direction + Vec3::Z * 0.2, Need::Turn));
        if self.figure.swimming {
            self.rise();
        } else if self.figure.ground.is_some() && self.may_jump {
            self.input.jump();
        }
    }

    /// Most games know only the jump key for swimming up.
    fn rise(&mut self) {
        self.input.press(if self.may_jump { Actions::MOVE_UP | Actions::JUMP } else { Actions::MOVE_UP });
    }

    pub fn is_at_ladder(&self) -> bool {
        let navigation = self.around.navigation;
        let area = navigation.area_near(self.figure.origin);
        area.is_some_and(|area| navigation.area(area).flags.contains(AreaFlags::LADDER))
    }

    /// In the mods that have ladders, a player climbs by going forward while looking up or down.
    pub fn climb(&mut self, way: &Way) {
        let origin = self.figure.origin;
        if self.figure.ground.is_some() && span(origin, way.start) > 32.0 {
            return self.walk_to(way.start, self.run_speed());
        }
        let rungs = (0..4).map(|quarter| compass(quarter as f32 / 4.0)).find_map(|side| {
            let (trace, _) = self.terrain.sweep(origin, origin + side * 32.0, bounds(false));
            trace.surface.contains(SurfaceFlags::LADDER).then_some(-trace.normal)
        });
        let rise = way.end.z - origin.z;
        let direction = match rungs {
            Some(facing) if rise.abs() > 4.0 || span(origin, way.end) < 16.0 => {
                facing + Vec3::Z * 2.0_f32.copysign(rise)
            }
            _ => bearing(origin, way.end) + Vec3::Z * (rise / 32.0).clamp(-2.0, 2.0),
        };
        let direction = direction.normalize_or_zero();
        self.act(Stride::at(direction * self.run_speed()));
        self.input.press(Actions::MOVE_FORWARD);
        self.progress.look = Some(Look::along(direction, Need::Turn));
    }
}
