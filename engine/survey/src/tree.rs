//! Builds the tree of planes that says which area a point is in.

use glam::{IVec2, IVec3, Vec3, vec3};
use harena_collision::Bounds;
use harena_navigation::{AreaId, Child, MAX_NODES, Node};

use crate::grid::PITCH;
use crate::site::Site;
use crate::{SurveyError, at_most};

/// The size of the unit that blocks are measured in, and the corner of the one at the origin.
const UNIT: Vec3 = vec3(PITCH, PITCH, 4.0);
const CORNER: Vec3 = vec3(-PITCH / 2.0, -PITCH / 2.0, 0.0);
/// Below this many planes, space is simply halved, so that no map makes the tree too deep.
const CAREFUL_DEPTH: usize = 96;
/// An area that is cut in two costs as much as this many that are on the fuller side.
const CUT_COST: usize = 4;

/// A box that belongs to an area, in units. It holds `min` but not `max`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Block {
    pub min: IVec3,
    pub max: IVec3,
    pub area: AreaId,
    /// There is a floor under it, so whatever is traced down through it must stop there.
    pub is_floored: bool,
}

impl Block {
    /// A part of a column.
    pub fn new(cell: IVec2, bottom: f32, top: f32, area: AreaId) -> Self {
        let [bottom, top] = [bottom, top].map(|height| (height / UNIT.z).round() as i32);
        Self { min: cell.extend(bottom), max: (cell + 1).extend(top), area, is_floored: false }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.min.as_vec3() * UNIT + CORNER, self.max.as_vec3() * UNIT + CORNER)
    }

    /// Whether it makes one box with a block of the next column along x.
    pub fn leads_into(&self, next: &Self) -> bool {
        (self.area, self.is_floored) == (next.area, next.is_floored)
            && self.min.with_x(self.max.x) == next.min
            && self.max.z == next.max.z
    }

    /// The parts before and after a place on an axis.
    pub fn cut(self, axis: usize, place: i32) -> (Option<Self>, Option<Self>) {
        let (mut before, mut after) = (self, self);
        (before.max[axis], after.min[axis]) = (self.max[axis].min(place), self.min[axis].max(place));
        after.is_floored &= after.min.z == self.min.z;
        ((self.min[axis] < place).then_some(before), (self.max[axis] > place).then_some(after))
    }

    fn union(self, other: Self) -> Self {
        let min = self.min.min(other.min);
        let is_floored = [self, other].iter().any(|it| it.is_floored && it.min.z == min.z);
        Self { min, max: self.max.max(other.max), is_floored, ..self }
    }
}

/// The nodes for blocks that do not overlap, with the root first. Space that is far from them all is solid.
pub(crate) fn build(site: &Site, blocks: Vec<Block>, areas: usize) -> Result<Vec<Node>, SurveyError> {
    let mut builder =
        Builder { site, nodes: Vec::new(), places: vec![None; areas], placed: 0, all: blocks.len() };
    builder.branch(blocks, [IVec3::MIN, IVec3::MAX], 0)?;
    Ok(builder.nodes)
}

struct Builder<'a> {
    site: &'a Site<'a>,
    nodes: Vec<Node>,
    /// Scratch space: where each area is in a list of extents.
    places: Vec<Option<usize>>,
    /// How many blocks have come to a leaf, and how many there were at first.
    placed: usize,
    all: usize,
}

impl Builder<'_> {
    fn branch(&mut self, blocks: Vec<Block>, room: [IVec3; 2], depth: usize) -> Result<Child, SurveyError> {
        self.site.spend(2 * blocks.len())?;
        let extents = self.extents(&blocks);
        let Some(whole) = extents.iter().copied().reduce(Block::union) else { return Ok(Child::Solid) };
        if extents.len() == 1 {
            self.placed += blocks.len();
            self.site.report(95..99, self.placed, self.all)?;
            return self.leaf(whole, room);
        }
        let (axis, place) = if depth < CAREFUL_DEPTH { best_cut(&extents, whole) } else { halving(whole) };
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (first, second) in blocks.into_iter().map(|block| block.cut(axis, place)) {
            before.extend(first);
            after.extend(second);
        }
        at_most(before.len() + after.len(), 2 * self.all + 1000, "pieces of space")?;
        let (mut behind, mut ahead) = (room, room);
        (behind[1][axis], ahead[0][axis]) = (place, place);
        let node = self.node(axis, place)?;
        self.nodes[node].back = self.branch(before, behind, depth + 1)?;
        self.nodes[node].front = self.branch(after, ahead, depth + 1)?;
        Ok(Child::Node(node as u32))
    }

    /// An area, behind a plane on each side where it does not fill its room.
    fn leaf(&mut self, mut block: Block, [min, max]: [IVec3; 2]) -> Result<Child, SurveyError> {
        // The area below may have been given the space up to this one's, so leave a layer of solid.
        block.min.z += i32::from(block.is_floored && block.max.z > block.min.z + 1);
        let first = self.nodes.len();
        let faces = (0..3).flat_map(|axis| [(axis, block.min, min, true), (axis, block.max, max, false)]);
        let mut faces = faces.filter(|&(axis, face, wall, _)| face[axis] != wall[axis]).peekable();
        while let Some((axis, face, _, is_in_front)) = faces.next() {
            let index = self.node(axis, face[axis])?;
            let node = &mut self.nodes[index];
            *(if is_in_front { &mut node.front } else { &mut node.back }) =
                if faces.peek().is_some() { Child::Node(index as u32 + 1) } else { Child::Area(block.area) };
        }
        Ok(if self.nodes.len() > first { Child::Node(first as u32) } else { Child::Area(block.area) })
    }

    fn node(&mut self, axis: usize, place: i32) -> Result<usize, SurveyError> {
        at_most(self.nodes.len() + 1, MAX_NODES, "planes between areas")?;
        let distance = place as f32 * UNIT[axis] + CORNER[axis];
        self.nodes.push(Node { normal: Vec3::AXES[axis], distance, front: Child::Solid, back: Child::Solid });
        Ok(self.nodes.len() - 1)
    }

    /// The box around each area's blocks.
    fn extents(&mut self, blocks: &[Block]) -> Vec<Block> {
        let mut extents: Vec<Block> = Vec::new();
        for &block in blocks {
            match &mut self.places[block.area.index()] {
                Some(place) => extents[*place] = extents[*place].union(block),
                free => {
                    *free = Some(extents.len());
                    extents.push(block);
                }
            }
        }
        extents.iter().for_each(|extent| self.places[extent.area.index()] = None);
        extents
    }
}

/// The face of an extent that cuts the fewest others and parts them most evenly.
fn best_cut(extents: &[Block], whole: Block) -> (usize, i32) {
    let cuts = (0..3).flat_map(|axis| {
        let sorted = |face: fn(&Block) -> IVec3| {
            let mut places: Vec<_> = extents.iter().map(|extent| face(extent)[axis]).collect();
            places.sort_unstable();
            places
        };
        let (starts, ends) = (sorted(|it| it.min), sorted(|it| it.max));
        let inside = starts.iter().chain(&ends).filter(|&&it| whole.min[axis] < it && it < whole.max[axis]);
        let costs = inside.map(|&place| {
            let before = starts.partition_point(|&start| start < place);
            let after = ends.len() - ends.partition_point(|&end| end <= place);
            let off_center = (2 * place - whole.min[axis] - whole.max[axis]).abs();
            let lopsidedness = 64 * off_center / (whole.max[axis] - whole.min[axis]);
            (CUT_COST * (before + after) + before.abs_diff(after), axis / 2, lopsidedness, axis, place)
        });
        costs.min()
    });
    cuts.min().map_or_else(|| halving(whole), |(.., axis, place)| (axis, place))
}

/// Halves the longer level side, or the height of a single column.
fn halving(whole: Block) -> (usize, i32) {
    let size = (whole.max - whole.min).truncate();
    let axis = if size.max_element() > 1 { size.max_position() } else { 2 };
    (axis, whole.min[axis] + (whole.max[axis] - whole.min[axis]) / 2)
}
