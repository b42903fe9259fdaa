//! A map's brushes and patches, and the groups of them that leafs and inline models hold.

use std::ops::Range;

use glam::Vec3;
use harena_formats::FormatError;
use harena_formats::bsp::{self, Bsp, SurfaceKind};

use crate::brush::{Brush, Sides};
use crate::cells::Cells;
use crate::mover::{Mover, SKIN};
use crate::patch::{Budget, Patch};
use crate::{Bounds, Contents, SurfaceFlags, Trace};

/// Enough about some colliders to rule them all out for most movers.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    bounds: Bounds,
    contents: Contents,
}

impl Extent {
    pub const EMPTY: Self = Self { bounds: Bounds::EMPTY, contents: Contents::empty() };

    pub fn union(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), contents: self.contents | other.contents }
    }

    #[inline]
    pub fn may_stop(&self, mover: &Mover) -> bool {
        self.contents.intersects(mover.mask) & self.bounds.touches(&mover.swept)
    }
}

/// The colliders of a leaf or an inline model: brushes, then patches. Of equal hits, the first counts.
#[derive(Debug, Clone)]
pub(crate) struct Group {
    pub extent: Extent,
    /// The planes of all its members, which is the most that one sweep can be tested against.
    pub planes: u32,
    members: Range<u32>,
}

/// A collider. Each group has its own copy, so that ruling its members out reads memory in order.
#[derive(Clone, Copy)]
struct Member {
    extent: Extent,
    /// An index into [`Colliders::solids`].
    solid: u32,
}

enum Solid {
    Brush { bounds: Bounds, sides: Range<u32>, side_count: u32 },
    Patch(Box<Patch>),
}

impl Solid {
    fn plane_count(&self) -> u32 {
        match self {
            Self::Brush { side_count, .. } => *side_count,
            Self::Patch(patch) => patch.plane_count() as u32,
        }
    }
}

#[derive(Default)]
pub(crate) struct Colliders {
    solids: Vec<Solid>,
    sides: Vec<Sides>,
    members: Vec<Member>,
    /// Each collider of the leafs once, and where those are.
    fixed: Vec<Member>,
    cells: Cells,
}

/// Some of the colliders that one sweep has been clipped to, since a collider is in many leafs.
///
/// Clipping twice changes nothing, so forgetting one only costs time.
pub(crate) struct Recent([u32; 32]);

impl Recent {
    pub fn new() -> Self {
        Self([u32::MAX; _])
    }

    fn is_new(&mut self, solid: u32) -> bool {
        std::mem::replace(&mut self.0[solid as usize % self.0.len()], solid) != solid
    }
}

impl Colliders {
    /// Shortens `trace` to the first member of `group` that the mover runs into or, if it is still, overlaps.
    /// Returns the work: one for each member, and the planes of those that were not ruled out.
    pub fn clip(&self, group: &Group, mover: &Mover, recent: &mut Recent, trace: &mut Trace) -> u64 {
        let mut work = self.members(group).len() as u64;
        for member in self.members(group) {
            if !member.extent.may_stop(mover) || !recent.is_new(member.solid) {
                continue;
            }
            work += self.clip_to(member, mover, trace);
            if trace.fraction == 0.0 {
                break;
            }
        }
        work
    }

    /// Clips a clear `trace` to the colliders of all leafs without walking the tree, which is far quicker. Returns
    /// the work. There is no answer for a long sweep, or if it would depend on the order of the leafs.
    pub fn clip_nearby(&self, mover: &Mover, clear: &Trace) -> (Option<Trace>, u64) {
        let (mut nearest, mut work) = (*clear, 0);
        let (mut is_tied, mut starts_solid) = (false, false);
        let listed = self.cells.visit(&mover.swept, |index| {
            let (member, mut own) = (&self.fixed[index], *clear);
            if !member.extent.contents.intersects(mover.mask) {
                return;
            }
            work += self.clip_to(member, mover, &mut own);
            starts_solid |= own.start_solid;
            if own.fraction < nearest.fraction {
                (nearest, is_tied) = (own, false);
            } else if own.fraction == nearest.fraction && own.fraction < 1.0 {
                is_tied |= own != nearest;
            }
        });
        ((listed.is_some() && !is_tied && !starts_solid).then_some(nearest), work + listed.unwrap_or(0))
    }

    /// What fills the brushes of `group` that hold `point`, and the work. A patch has no inside.
    pub fn contents_at(&self, group: &Group, point: Vec3) -> (Contents, u64) {
        let (spot, members) = (Bounds::new(point, point), self.members(group));
        let (mut contents, mut work) = (Contents::empty(), members.len() as u64);
        for member in members.iter().filter(|member| member.extent.bounds.touches(&spot)) {
            if let solid @ Solid::Brush { bounds, sides, .. } = &self.solids[member.solid as usize] {
                work += u64::from(solid.plane_count());
                if self.brush(bounds, sides, member.extent.contents).contains(point) {
                    contents |= member.extent.contents;
                }
            }
        }
        (contents, work)
    }

    #[inline]
    fn clip_to(&self, member: &Member, mover: &Mover, trace: &mut Trace) -> u64 {
        let solid = &self.solids[member.solid as usize];
        match solid {
            Solid::Brush { bounds, sides, .. } => {
                self.brush(bounds, sides, member.extent.contents).clip(mover, trace)
            }
            Solid::Patch(patch) => patch.clip(mover, trace),
        }
        solid.plane_count().into()
    }

    fn members(&self, group: &Group) -> &[Member] {
        &self.members[group.members.start as usize..group.members.end as usize]
    }

    fn brush<'a>(&'a self, bounds: &'a Bounds, sides: &Range<u32>, contents: Contents) -> Brush<'a> {
        Brush { bounds, sides: &self.sides[sides.start as usize..sides.end as usize], contents }
    }
}

/// Makes a map's colliders, and then groups them. The map format's limits keep every count within a `u32`.
pub(crate) struct Builder {
    colliders: Colliders,
    brushes: Vec<Member>,
    /// For each surface, its collider if it has one.
    patches: Vec<Option<Member>>,
}

impl Builder {
    pub fn new(file: &str, bsp: &Bsp) -> Result<Self, FormatError> {
        let mut colliders = Colliders::default();
        let brushes = bsp.brushes().iter().map(|brush| add_brush(&mut colliders, bsp, brush)).collect();
        let mut budget = Budget::new();
        let patches = bsp.surfaces().iter().enumerate().map(|(index, surface)| {
            add_patch(&mut colliders, bsp, surface, &mut budget)
                .map_err(|cause| FormatError::new(file, format!("surfaces[{index}]: {cause}")))
        });
        let patches = patches.collect::<Result<_, _>>()?;
        Ok(Self { colliders, brushes, patches })
    }

    /// Groups brushes and surfaces, given their indices in the map.
    pub fn group(
        &mut self,
        brushes: impl Iterator<Item = usize>,
        surfaces: impl Iterator<Item = usize>,
    ) -> Group {
        let members = &mut self.colliders.members;
        let first = members.len();
        members.extend(brushes.map(|brush| self.brushes[brush]));
        members.extend(surfaces.filter_map(|surface| self.patches[surface]));
        let extent = members[first..].iter().map(|member| member.extent).fold(Extent::EMPTY, Extent::union);
        let planes =
            members[first..].iter().map(|member| self.colliders.solids[member.solid as usize].plane_count());
        Group {
            extent,
            planes: planes.fold(0, u32::saturating_add),
            members: first as u32..members.len() as u32,
        }
    }

    /// `leafs` are the groups that make up the part of the map that never moves.
    pub fn finish<'a>(self, leafs: impl Iterator<Item = &'a Group>) -> Colliders {
        let mut is_new = vec![true; self.colliders.solids.len()];
        let members = leafs.flat_map(|group| self.colliders.members(group));
        let fixed: Vec<_> =
            members.filter(|it| std::mem::take(&mut is_new[it.solid as usize])).copied().collect();
        let cells = Cells::new(&fixed.iter().map(|member| member.extent.bounds).collect::<Vec<_>>());
        Colliders { fixed, cells, ..self.colliders }
    }
}

fn add_brush(colliders: &mut Colliders, bsp: &Bsp, brush: &bsp::Brush) -> Member {
    let first = colliders.sides.len();
    let side = |side: &bsp::BrushSide| {
        (
            bsp.planes()[side.plane].into(),
            SurfaceFlags::from_bits_retain(bsp.shaders()[side.shader].surface_flags),
        )
    };
    let sides = bsp.brush_sides(brush);
    colliders.sides.extend(sides.chunks(4).map(|four| Sides::new(four.iter().map(side))));
    let bounds = Bounds::from(bsp.brush_bounds(brush));
    let contents = Contents::from_bits_retain(bsp.shaders()[brush.shader].contents);
    let solid = Solid::Brush {
        bounds,
        sides: first as u32..colliders.sides.len() as u32,
        side_count: sides.len() as u32,
    };
    add(colliders, solid, Extent { bounds: bounds.grown(SKIN), contents })
}

fn add_patch(
    colliders: &mut Colliders,
    bsp: &Bsp,
    surface: &bsp::Surface,
    budget: &mut Budget,
) -> Result<Option<Member>, String> {
    let shader = &bsp.shaders()[surface.shader];
    let contents = Contents::from_bits_retain(shader.contents);
    let width = match surface.kind {
        SurfaceKind::Patch { width, .. } if !contents.is_empty() => width,
        _ => return Ok(None),
    };
    let points: Vec<_> =
        bsp.vertices()[surface.vertices.clone()].iter().map(|vertex| vertex.position).collect();
    let patch =
        Patch::new(&points, width, SurfaceFlags::from_bits_retain(shader.surface_flags), contents, budget)?;
    let extent = Extent { bounds: patch.bounds(), contents };
    Ok(Some(add(colliders, Solid::Patch(Box::new(patch)), extent)))
}

fn add(colliders: &mut Colliders, solid: Solid, extent: Extent) -> Member {
    colliders.solids.push(solid);
    Member { extent, solid: colliders.solids.len() as u32 - 1 }
}
