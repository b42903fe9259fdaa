//! Which areas are at a point, near it, on a line or in a box.
//!
//! A tree can be made so that the shortest line crosses all of it. So each walk has a limit on its nodes, well
//! above what real maps need, and takes whatever is beyond that for solid.

use glam::{Vec3, vec3};
use harena_collision::{Bounds, Contents, Rationed, Sweep};

use crate::tree::Rule;
use crate::{AreaFlags, AreaId, Navigation, Presence};

/// How far a trace ends from what stopped it: this much off the plane, and this much again back along the line.
const CLEARANCE: f32 = 0.125;
/// How many areas a feeler of [`Navigation::area_near`] looks into.
const FEELER_AREAS: usize = 10;
/// How far below an item its floor is looked for.
const ITEM_DROP: f32 = 50.0;

/// The most nodes that are visited for a box of any size. OpenArena's largest tree has 65,192.
pub(crate) const BOX_NODES: usize = 1 << 18;
/// The same for the box of one thing. Those maps need about 4,000.
pub(crate) const THING_NODES: usize = 1 << 15;
/// For a line of any length. They need about 1,000.
pub(crate) const LINE_NODES: usize = 1 << 15;
/// For a short line, of which one question may take dozens. They need about 300.
pub(crate) const FEELER_NODES: usize = 1 << 11;
/// For all 225 points around an item. That is enough for their deepest tree.
const FOOTING_NODES: usize = 1 << 16;

/// How far a player's origin gets along a line through the areas.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AreaTrace {
    /// Whether the player does not fit where the line begins.
    pub start_solid: bool,
    /// Where the origin ends up.
    pub end: Vec3,
}

impl Navigation {
    /// The area that `point` is in.
    pub fn area_at(&self, point: Vec3) -> Option<AreaId> {
        self.tree.area_at(point)
    }

    /// The areas on a line, in order, each with the point where the line enters it. Solid is passed through.
    ///
    /// A file's area may come several times running, once for each of its leaves, as old mods know it to.
    pub fn areas_along(&self, start: Vec3, end: Vec3) -> impl Iterator<Item = (AreaId, Vec3)> {
        self.along(start, end, LINE_NODES)
    }

    fn along(&self, start: Vec3, end: Vec3, nodes: usize) -> impl Iterator<Item = (AreaId, Vec3)> {
        let compiled = self.tree.compiled;
        let mut previous = None;
        self.tree.leaves(start, end, if compiled { Rule::Literal } else { Rule::Tolerant }, nodes).filter_map(
            move |leaf| {
                let repeats = std::mem::replace(&mut previous, leaf.area) == leaf.area;
                Some((leaf.area.filter(|_| compiled || !repeats)?, leaf.entry))
            },
        )
    }

    /// The areas that `bounds` may touch, each once and in Quake III's order.
    pub fn areas_in(&self, bounds: Bounds) -> Vec<AreaId> {
        self.within(bounds, BOX_NODES)
    }

    /// The areas in which a crouching player may touch `thing`, which is a box in the world such as an item's.
    pub fn areas_touching(&self, thing: Bounds) -> Vec<AreaId> {
        let player = Presence::CROUCH.bounds();
        self.within(Bounds::new(thing.min - player.max, thing.max - player.min), THING_NODES)
    }

    fn within(&self, bounds: Bounds, nodes: usize) -> Vec<AreaId> {
        let mut areas = Vec::new();
        let mut listed = vec![0u64; self.area_count().div_ceil(64)];
        self.tree.visit_box(bounds, nodes, |area| {
            let (word, bit) = (&mut listed[area.index() / 64], 1 << (area.index() % 64));
            if *word & bit == 0 {
                *word |= bit;
                areas.push(area);
            }
        });
        areas.reverse();
        areas
    }

    /// Moves a player from `start` towards `end` for as long as one of the postures in `presence` fits. Only
    /// the map stops it, not entities.
    pub fn trace(&self, start: Vec3, end: Vec3, presence: Presence) -> AreaTrace {
        self.trace_through(start, end, presence, LINE_NODES)
    }

    fn trace_through(&self, start: Vec3, end: Vec3, presence: Presence, nodes: usize) -> AreaTrace {
        let mut trace = AreaTrace { start_solid: true, end: start };
        for leaf in self.tree.leaves(start, end, Rule::Tolerant, nodes) {
            if leaf.area.is_some_and(|area| self.area(area).presence.intersects(presence)) {
                trace = AreaTrace { start_solid: false, end };
                continue;
            }
            if let Some(normal) = leaf.normal {
                let (direction, length) = (end - start).normalize_and_length();
                let free = start.distance(leaf.entry) - CLEARANCE / normal.dot(direction).abs() - CLEARANCE;
                trace.end = start + direction * free.max(0.0).min(length);
            }
            break;
        }
        trace
    }

    /// The area with a way out that a player at `point` is in or all but in. Failing that, any area there.
    pub fn area_near(&self, point: Vec3) -> Option<AreaId> {
        let here = self.area_at(point);
        if here.is_some_and(|area| self.has_exits(area)) {
            return here;
        }
        let feel = |reach: Vec3| self.along(point, point + reach, FEELER_NODES).take(FEELER_AREAS);
        let useful = |reach| feel(reach).find(|&(area, _)| self.has_exits(area));
        // A player who has sunk into a floor belongs above it, so higher feelers come first.
        let layers = [12.0, 0.0, -12.0].map(|height| ring(-8.0, height));
        let nearest = |layer: [Vec3; 9]| {
            let found = layer.into_iter().filter_map(useful);
            found.min_by(|(_, a), (_, b)| point.distance(*a).total_cmp(&point.distance(*b)))
        };
        let found = useful(4.0 * Vec3::Z).or_else(|| layers.into_iter().find_map(nearest));
        let any = || layers.into_iter().flatten().find_map(|reach| feel(reach).next());
        found.map(|(area, _)| area).or(here).or_else(|| any().map(|(area, _)| area))
    }

    /// Where to go to touch a thing whose box is `bounds` about `origin`: an area, and a point to head for.
    pub fn best_area(&self, origin: Vec3, bounds: Bounds) -> Option<(AreaId, Vec3)> {
        self.footing_near(origin).or_else(|| {
            let areas = self.areas_touching(bounds.moved(origin));
            let holds_one_up =
                |&&area: &&AreaId| self.area(area).flags.intersects(AreaFlags::GROUNDED | AreaFlags::LIQUID);
            Some((*areas.iter().find(holds_one_up).or(areas.first())?, origin))
        })
    }

    /// Items lie closer to walls and floors than a player's origin can, so this looks outwards and upwards
    /// for room, and then drops to the floor.
    fn footing_near(&self, origin: Vec3) -> Option<(AreaId, Vec3)> {
        const STEPS: [f32; 5] = [0.0, 4.0, 8.0, 12.0, 16.0];
        let offsets = STEPS.into_iter().flat_map(|height| STEPS.map(|radius| ring(radius, height))).flatten();
        let mut visited = 0;
        let mut tries = offsets.map(|offset| origin + offset).map_while(|point| {
            (visited < FOOTING_NODES).then(|| (self.tree.descend(point, &mut visited), point))
        });
        let (area, point) = tries.find_map(|(area, point)| Some((area?, point)))?;
        let lifted = point + 0.25 * Vec3::Z;
        let drop = self.trace_through(lifted, point - ITEM_DROP * Vec3::Z, Presence::CROUCH, FEELER_NODES);
        // A drafted slope is rough, and the drop may go through it into some pocket below.
        let is_no_worse =
            |&below: &AreaId| !drop.start_solid && (self.has_exits(below) || !self.has_exits(area));
        Some(self.area_at(drop.end).filter(is_no_worse).map_or((area, lifted), |below| (below, drop.end)))
    }
}

/// Raises `point` onto the floor of `map` if a player there would be sunk in it, and otherwise leaves it.
///
/// Drafted areas may reach below their floors, so a point that was dropped through them needs this.
pub fn out_of_floor(map: &Rationed, point: Vec3) -> Vec3 {
    let (bounds, mask) = (Presence::CROUCH.bounds(), Contents::SOLID | Contents::PLAYER_CLIP);
    let lower = |start, end| map.trace(&Sweep { start, end, bounds, mask, capsule: false });
    let mut starts = [0.0, 20.0, 40.0, 64.0].into_iter().map(|height| point + height * Vec3::Z);
    starts.find(|&start| !lower(start, start).start_solid).map_or(point, |start| lower(start, point).end)
}

/// The corners, the middles of the sides and the centre of a level square, from (-`radius`, -`radius`) on.
fn ring(radius: f32, height: f32) -> [Vec3; 9] {
    let across = [-radius, 0.0, radius];
    std::array::from_fn(|index| vec3(across[index / 3], across[index % 3], height))
}
