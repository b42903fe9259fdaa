//! Queries about a map alone.

use std::fmt;

use glam::Vec3;
use harena_formats::FormatError;
use harena_formats::bsp::{Bsp, Visibility};

use crate::colliders::{Builder, Colliders, Group, Recent};
use crate::mover::Mover;
use crate::tree::Tree;
use crate::{Area, Bounds, Cluster, Contents, Location, Pvs, Shape, Sweep, Trace};

/// The most planes that the leafs may hold between them, which bounds the time of any one trace.
const MAX_LEAF_PLANES: u64 = 1 << 27;
/// The most planes in an inline model.
const MAX_MODEL_PLANES: u32 = 1 << 19;
/// The most that the entities met by one query may [cost](CollisionMap::cost) between them. A thousand
/// entities can share one model, even the whole world.
pub const MAX_QUERY_COST: u64 = MAX_LEAF_PLANES;

/// A part of a map that an entity can move, such as a door. It is valid only for the map that gave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct InlineModel(u32);

impl InlineModel {
    /// Model 0: all of the map that never moves.
    pub const WORLD: Self = Self(0);

    /// The number in its name, as in `*3`.
    pub fn index(self) -> u32 {
        self.0
    }
}

/// The solid parts of a map, and what can be seen from where.
pub struct CollisionMap {
    pub(crate) tree: Tree,
    /// The planes in all the leafs of the tree.
    leaf_planes: u64,
    pub(crate) colliders: Colliders,
    models: Vec<Model>,
    visibility: Option<Visibility>,
    area_count: usize,
}

struct Model {
    bounds: Bounds,
    group: Group,
}

impl CollisionMap {
    /// Fails if the map would take too long to build or to trace through. `file` names it in that error.
    pub fn new(file: &str, bsp: &Bsp) -> Result<Self, FormatError> {
        let mut builder = Builder::new(file, bsp)?;
        let tree = Tree::new(bsp, &mut builder);
        let planes = tree.plane_count();
        if planes > MAX_LEAF_PLANES {
            let cause =
                format!("leafs: they hold {planes} planes in all, over the limit of {MAX_LEAF_PLANES}");
            return Err(FormatError::new(file, cause));
        }
        let models = bsp.models().iter().map(|model| Model {
            bounds: Bounds::from(model.bounds).grown(1.0),
            group: builder.group(model.brushes.clone(), model.surfaces.clone()),
        });
        let models: Vec<_> = models.collect();
        if let Some(index) = (1..models.len()).find(|&index| models[index].group.planes > MAX_MODEL_PLANES) {
            let cause = format!("models[{index}]: it has more than {MAX_MODEL_PLANES} planes");
            return Err(FormatError::new(file, cause));
        }
        Ok(Self {
            leaf_planes: planes,
            models,
            colliders: builder.finish(tree.groups()),
            tree,
            visibility: bsp.visibility().cloned(),
            area_count: bsp.area_count(),
        })
    }

    /// The model named `*index`, if the map has it.
    pub fn inline_model(&self, index: u32) -> Option<InlineModel> {
        (index < self.inline_model_count()).then_some(InlineModel(index))
    }

    /// The number of inline models, counting the world.
    pub fn inline_model_count(&self) -> u32 {
        self.models.len() as u32
    }

    /// The box around a model, with a unit to spare on every side.
    pub fn model_bounds(&self, model: InlineModel) -> Bounds {
        self.model(model).bounds
    }

    /// The most planes that one query of `shape` can test.
    pub fn cost(&self, shape: Shape) -> u64 {
        match shape {
            Shape::Inline(InlineModel::WORLD) => self.leaf_planes + self.tree.node_count(),
            Shape::Inline(model) => self.model(model).group.planes.into(),
            Shape::Box(_) | Shape::Capsule(_) => 6,
        }
    }

    /// Sweeps through the parts of the map that never move.
    pub fn trace(&self, sweep: &Sweep) -> Trace {
        self.trace_counting(sweep).0
    }

    /// What fills `point`, among the parts of the map that never move.
    pub fn contents_at(&self, point: Vec3) -> Contents {
        self.contents_counting(point).0
    }

    /// The cluster and area that hold `point`.
    pub fn locate(&self, point: Vec3) -> Location {
        self.tree.leaf_at(point).location
    }

    /// What may be visible from a cluster, or from a [`Location`] that has none.
    pub fn visible_from(&self, cluster: impl Into<Option<Cluster>>) -> Pvs<'_> {
        Pvs::new(self.visibility.as_ref(), cluster.into())
    }

    /// The area numbered `index`, if the map has it.
    pub fn area(&self, index: usize) -> Option<Area> {
        (index < self.area_count).then_some(Area(index as u8))
    }

    /// The number of areas; at most 256.
    pub fn area_count(&self) -> usize {
        self.area_count
    }

    /// A trace, and the work that it took.
    pub(crate) fn trace_counting(&self, sweep: &Sweep) -> (Trace, u64) {
        if !sweep.is_finite() {
            return (Trace::stuck(sweep.start), 0);
        }
        let mut trace = Trace::clear(sweep.end);
        let work = self.clip_to_model(InlineModel::WORLD, &Mover::new(sweep), &mut trace);
        if trace.fraction < 1.0 {
            trace.end = sweep.point_at(trace.fraction);
        }
        (trace, work)
    }

    /// What fills `point`, and the work that it took to find out.
    pub(crate) fn contents_counting(&self, point: Vec3) -> (Contents, u64) {
        let (leaf, depth) = self.tree.descend(point);
        let (contents, work) = self.colliders.contents_at(&leaf.group, point);
        (contents, depth + work)
    }

    /// `mover` is in the model's own frame. Returns the work.
    pub(crate) fn clip_to_model(&self, model: InlineModel, mover: &Mover, trace: &mut Trace) -> u64 {
        match model {
            InlineModel::WORLD => self.clip_to_world(mover, trace),
            _ => self.colliders.clip(&self.model(model).group, mover, &mut Recent::new(), trace),
        }
    }

    /// `point` is in the model's own frame.
    pub(crate) fn model_contents_at(&self, model: InlineModel, point: Vec3) -> Contents {
        match model {
            InlineModel::WORLD => self.contents_at(point),
            _ => self.colliders.contents_at(&self.model(model).group, point).0,
        }
    }

    fn clip_to_world(&self, mover: &Mover, trace: &mut Trace) -> u64 {
        // A point follows the tree closely, and so misses what sticks out of its own leafs.
        let (answer, work) =
            if mover.is_point { (None, 0) } else { self.colliders.clip_nearby(mover, trace) };
        match answer {
            Some(answer) => *trace = answer,
            None => return work + self.tree.clip(&self.colliders, mover, trace),
        }
        work
    }

    fn model(&self, model: InlineModel) -> &Model {
        &self.models[model.0 as usize]
    }
}

impl fmt::Debug for CollisionMap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("CollisionMap")
            .field("models", &self.models.len())
            .field("areas", &self.area_count)
            .finish_non_exhaustive()
    }
}
