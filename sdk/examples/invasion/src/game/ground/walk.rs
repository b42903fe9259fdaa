//! Step physics: a walker has no momentum. It takes a step whole, up or down a stair, or not at all.

use harena_sdk::glam::{Vec2, Vec3};
use harena_sdk::{Bounds, EntityId};
use harena_shared::movement::STEP_HEIGHT;
use serde::{Deserialize, Serialize};

use super::{BODY, STEEP, Terrain, level};

/// The longest step. A longer one could need two stairs at once.
const STRIDE: f32 = 16.0;
/// The middle of a walker must be over ground. This box looks for it, and does not slip through a crack.
const SOLE: Bounds = Bounds::new(Vec3::new(-4.0, -4.0, BODY.min.z), Vec3::new(4.0, 4.0, 0.0));
/// How far a walker keeps to a way round an obstacle before it tries the straight way again.
const DETOUR: f32 = 28.0;

/// Where somebody stands, and on what.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Footing {
    /// The origin of the body.
    pub origin: Vec3,
    /// The world, a mover, or somebody's head.
    pub ground: Option<EntityId>,
}

/// Why a step cannot be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// This is in the way.
    Wall(Option<EntityId>),
    /// There is a drop ahead, or something deadly.
    Ledge,
}

/// Walks towards a goal, and round what is in the way.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Walker {
    /// What last stopped the straight way, until that is free again.
    pub obstacle: Option<EntityId>,
    /// It goes round obstacles to the right. Keeping to one side stops it from dithering.
    right_handed: bool,
    /// What is left of the way round.
    detour: Vec3,
}

impl Walker {
    /// Goes up to `distance` towards `goal`.
    pub fn advance(&mut self, terrain: &mut impl Terrain, from: Vec3, goal: Vec3, distance: f32) -> Vec3 {
        let strides = (distance / STRIDE).ceil();
        (0..strides as u32).fold(from, |here, _| self.stride(terrain, here, goal, distance / strides))
    }

    fn stride(&mut self, terrain: &mut impl Terrain, from: Vec3, goal: Vec3, length: f32) -> Vec3 {
        let detour = std::mem::take(&mut self.detour);
        if detour.length() >= length
            && let Ok(next) = step(terrain, from, detour.clamp_length_max(length))
        {
            self.detour = detour - detour.clamp_length_max(length);
            return next;
        }

        let straight = level(goal - from).clamp_length_max(length);
        if straight.length() < 0.5 {
            return from;
        }
        let refusal = match step(terrain, from, straight) {
            Ok(next) => {
                self.obstacle = None;
                return next;
            }
            Err(refusal) => refusal,
        };
        self.obstacle = if let Refusal::Wall(Some(it)) = refusal { Some(it) } else { Some(EntityId::WORLD) };

        let side: f32 = if self.right_handed { -1.0 } else { 1.0 };
        for degrees in [45.0, 90.0, -45.0, -90.0] {
            let way = Vec2::from_angle((side * degrees).to_radians()).rotate(straight.truncate()).extend(0.0);
            if let Ok(next) = step(terrain, from, way) {
                self.right_handed ^= degrees < 0.0;
                self.detour = level(next - from).normalize_or_zero() * DETOUR;
                return next;
            }
        }
        from
    }
}

/// Walks straight towards `goal`. Gives the point reached, and why it stopped if that was early.
pub fn walk(terrain: &mut impl Terrain, from: Vec3, goal: Vec3) -> (Vec3, Option<Refusal>) {
    let mut here = from;
    // One to spare, as sliding along a wall makes strides shorter.
    for _ in 0..=(level(goal - from).length() / STRIDE).ceil() as u32 {
        let way = level(goal - here);
        if way.length() < 1.0 {
            break;
        }
        match step(terrain, here, way.clamp_length_max(STRIDE)) {
            Ok(next) => here = next,
            Err(refusal) => return (here, Some(refusal)),
        }
    }
    (here, None)
}

/// The floor that a body at `origin` finds within `depth` below it.
pub fn footing(terrain: &mut impl Terrain, origin: Vec3, depth: f32) -> Option<Footing> {
    let trace = terrain.sweep(origin, origin - Vec3::Z * depth, BODY);
    let firm = trace.all_solid || trace.fraction < 1.0 && trace.normal.z >= STEEP;
    firm.then_some(Footing { origin: if trace.all_solid { origin } else { trace.end }, ground: trace.entity })
}

/// Whether a body at `origin` is neither teetering on an edge nor in something deadly.
pub fn is_safe(terrain: &mut impl Terrain, origin: Vec3) -> bool {
    // On stairs and slopes the box rests on its rim, well above the ground under its middle.
    terrain.sweep(origin, origin - Vec3::Z * 2.0 * STEP_HEIGHT, SOLE).fraction < 1.0
        && !terrain.is_deadly(origin)
}

/// One step along the level vector `way`. If a shoulder catches on a corner, it is taken a little to the side.
fn step(terrain: &mut impl Terrain, from: Vec3, way: Vec3) -> Result<Vec3, Refusal> {
    let straight = straight_step(terrain, from, way);
    if straight != Err(Refusal::Wall(Some(EntityId::WORLD))) {
        return straight;
    }
    for shift in [8.0, -8.0, 16.0, -16.0] {
        let aside = from + way.normalize().cross(Vec3::Z) * shift;
        let ahead = terrain.sweep(aside, aside + way, BODY);
        if ahead.fraction == 1.0 && !ahead.start_solid {
            return straight_step(terrain, aside, way);
        }
    }
    straight
}

fn straight_step(terrain: &mut impl Terrain, from: Vec3, way: Vec3) -> Result<Vec3, Refusal> {
    let flat = terrain.sweep(from, from + way, BODY);
    let ahead = if flat.fraction == 1.0 {
        flat.end
    } else {
        let raised = terrain.sweep(from, from + Vec3::Z * STEP_HEIGHT, BODY).end;
        let high = terrain.sweep(raised, raised + way, BODY);
        let best = if high.fraction > flat.fraction { high } else { flat };
        let along_wall =
            (way * (1.0 - best.fraction)).reject_from_normalized(level(best.normal).normalize_or_zero());
        let slid = if best.fraction < 1.0 {
            terrain.sweep(best.end, best.end + along_wall, BODY).end
        } else {
            best.end
        };
        if flat.all_solid || level(slid - from).length() < way.length() * 0.4 {
            return Err(Refusal::Wall(best.entity));
        }
        slid
    };
    let landed = footing(terrain, ahead, ahead.z - from.z + STEP_HEIGHT + 1.0).ok_or(Refusal::Ledge)?.origin;
    // Whoever has been thrown somewhere unsafe must be free to walk out of it.
    if is_safe(terrain, landed) || !is_safe(terrain, from) { Ok(landed) } else { Err(Refusal::Ledge) }
}

#[cfg(test)]
mod tests {
    use harena_sdk::glam::vec3;

    use super::super::yard::{START, Yard};
    use super::*;

    /// Where a walker is after up to 600 units on its way 300 to the east.
    fn eastwards(mut yard: Yard) -> Vec3 {
        Walker::default().advance(&mut yard, START, START + Vec3::X * 300.0, 600.0).round()
    }

    #[test]
    fn stairs_are_walked_up_and_down() {
        let stairs = Yard::new().block([50, -999, 0], [200, 999, 18]).block([80, -999, 0], [150, 999, 36]);
        assert_eq!(walk(&mut stairs.clone(), START, Vec3::X * 100.0).0.round(), vec3(100.0, 0.0, 60.0));
        assert_eq!(eastwards(stairs), vec3(300.0, 0.0, 24.0));
    }

    #[test]
    fn what_is_higher_than_a_stair_is_a_wall() {
        let end = eastwards(Yard::new().block([50, -999, 0], [200, 999, 20]));
        assert!(end.x <= 35.0 && end.z == 24.0, "{end}");
    }

    #[test]
    fn a_low_doorway_is_no_obstacle() {
        assert_eq!(eastwards(Yard::new().block([50, -999, 58], [200, 999, 200])).x, 300.0);
    }

    #[test]
    fn a_walker_keeps_its_middle_off_ledges_and_out_of_lava() {
        let cliff = eastwards(Yard::default().block([-99, -999, -9], [100, 999, 0]));
        assert!((80.0..=104.0).contains(&cliff.x) && cliff.z == 24.0, "{cliff}");
        let lava = eastwards(Yard::new().lava([100, -999, 0], [200, 999, 8]));
        assert!((60.0..=85.0).contains(&lava.x), "{lava}");
    }

    #[test]
    fn a_walker_goes_round_a_pillar() {
        assert_eq!(eastwards(Yard::new().block([100, -24, 0], [150, 24, 200])), vec3(300.0, 0.0, 24.0));
    }
}
