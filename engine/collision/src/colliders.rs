//! A map's brushes and patches, and the groups of them that leafs and inline models hold.

use std::ops::Range;

use glam::Vec3;
use harena_formats::FormatError;
use harena_formats::bsp::{self, Bsp, SurfaceKind};

use crate::brush::{Brush, Side};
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
    Brush { bounds: Bounds, sides: Range<u32> },
    Patch(Box<Patch>),
}

impl Solid {
    fn plane_count(&self) -> u32 {
        match self {
            Self::Brush { sides, .. } => sides.end - sides.start,
            Self::Patch(patch) => patch.plane_count() as u32,
        }
    }
}

pub(crate) struct Colliders {
    solids: Vec<Solid>,
    sides: Vec<Side>,
    members: Vec<Member>,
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
            let (solid, contents) = (&self.solids[member.solid as usize], member.extent.contents);
            work += u64::from(solid.plane_count());
            match solid {
                Solid::Brush { bounds, sides } => self.brush(bounds, sides, contents).clip(mover, trace),
                Solid::Patch(patch) => patch.clip(mover, trace),
            }
            if trace.fraction == 0.0 {
                break;
            }
        }
        work
    }

    /// What fills the brushes of `group` that hold `point`, and the work. A patch has no inside.
    pub fn contents_at(&self, group: &Group, point: Vec3) -> (Contents, u64) {
        let (spot, members) = (Bounds::new(point, point), self.members(group));
        let (mut contents, mut work) = (Contents::empty(), members.len() as u64);
        for member in members.iter().filter(|member| member.extent.bounds.touches(&spot)) {
            if let solid @ Solid::Brush { bounds, sides } = &self.solids[member.solid as usize] {
                work += u64::from(solid.plane_count());
                if self.brush(bounds, sides, member.extent.contents).contains(point) {
                    contents |= member.extent.contents;
                }
            }
        }
        (contents, work)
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
        let mut colliders = Colliders { solids: Vec::new(), sides: Vec::new(), members: Vec::new() };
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

    pub fn finish(self) -> Colliders {
        self.colliders
    }
}

fn add_brush(colliders: &mut Colliders, bsp: &Bsp, brush: &bsp::Brush) -> Member {
    let first = colliders.sides.len();
    colliders.sides.extend(bsp.brush_sides(brush).iter().map(|side| Side {
        plane: bsp.planes()[side.plane].into(),
        surface: SurfaceFlags::from_bits_retain(bsp.shaders()[side.shader].surface_flags),
    }));
    let bounds = Bounds::from(bsp.brush_bounds(brush));
    let contents = Contents::from_bits_retain(bsp.shaders()[brush.shader].contents);
    let solid = Solid::Brush { bounds, sides: first as u32..colliders.sides.len() as u32 };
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
