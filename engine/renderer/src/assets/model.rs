//! Models, laid out for the device in the same way whatever their format.

mod blueprint;
mod files;

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};
use harena_formats::bsp::Bounds;
use harena_formats::iqm::Skeleton;
use harena_scene::{Drawable, Orientation, Pose};

use self::blueprint::Blueprint;
use super::{Effort, MaterialId, Materials, Outbox};
use crate::AssetError;
use crate::frame::{Joint, Mesh, MeshId};
use crate::material::Usage;
use crate::space::Extent;

/// Over all models.
pub const MAX_BYTES: usize = 512 << 20;
const MAX_COMPLAINTS: usize = 16;

pub enum Model {
    /// A part of the map.
    Inline(usize),
    Animated(Animated),
}

impl Model {
    pub fn has_surface(&self, name: &str) -> bool {
        matches!(self, Self::Animated(model) if model.levels[0].parts.iter().any(|part| part.name == name))
    }
}

pub struct Animated {
    /// Where it was found.
    pub file: String,
    /// At least one, finest first.
    pub levels: Vec<Level>,
    /// What its file says of the first frame, by which modules place it.
    pub bounds: Bounds,
    /// About how much memory it takes.
    pub bytes: usize,
    /// For each frame. They are measured, as the ones in files are not always right.
    extents: Vec<Extent>,
    rig: Rig,
    /// What is wrong with its own shaders. Many models are only ever drawn with others, and name whatever
    /// their editor made up, so this waits until it matters.
    pub complaints: Vec<String>,
}

/// One level of detail.
pub struct Level {
    pub mesh: MeshId,
    /// What the device has under that id.
    pub data: Arc<Mesh>,
    pub parts: Vec<Part>,
    /// Around its vertices as they are stored, before any joint moves them.
    pub at_rest: Extent,
}

/// One surface.
pub struct Part {
    /// What skins call it.
    pub name: String,
    pub indices: Range<u32>,
    /// The only ones that its indices name.
    pub vertices: Range<u32>,
    /// At least one.
    materials: Vec<MaterialId>,
}

/// What moves a model's tags.
enum Rig {
    /// Each tag's name, and its place in every frame. The meshes have a pose for every frame too.
    Baked(Vec<(String, Vec<Orientation>)>),
    /// Each joint is a tag. The meshes have one pose, which the joints move.
    Skeleton(Skeleton),
}

impl Part {
    pub fn material(&self, variant: u32) -> MaterialId {
        self.materials[variant as usize % self.materials.len()]
    }
}

impl Animated {
    /// Finds the model that `path` names, unless it would take more than `room` bytes.
    pub fn load(
        path: &str,
        room: usize,
        materials: &mut Materials,
        outbox: &mut Outbox,
    ) -> Result<Self, AssetError> {
        let (file, source) = files::find(path, materials, outbox)?;
        let bytes = source.weigh(&file)?;
        if bytes > room {
            return Err(AssetError::Limit(format!("{file}: models take over {} MiB", MAX_BYTES >> 20)));
        }
        let wanted: Vec<_> = source.shaders().into_iter().map(|name| (name, Usage::Model)).collect();
        let known = outbox.warnings.len();
        let (ids, Blueprint { levels, bounds, extents, rig }) = rayon::join(
            || materials.load_for(&file, &wanted, MaterialId::DEFAULT, Effort::ASSET, outbox),
            || source.lay_out(),
        );
        let complaints = outbox.warnings.drain(known..).take(MAX_COMPLAINTS).collect();

        let mut ids = ids.into_iter();
        let levels = levels.into_iter().map(|(mesh, mut parts)| {
            for (slot, id) in parts.iter_mut().flat_map(|part| &mut part.materials).zip(&mut ids) {
                *slot = id;
            }
            let at_rest = Extent::around(mesh.points.iter().map(|point| point.position));
            let data = Arc::new(mesh);
            Level { mesh: outbox.add_mesh(Arc::clone(&data)), data, parts, at_rest }
        });
        Ok(Self { levels: levels.collect(), file, bounds, bytes, extents, rig, complaints })
    }

    pub fn frame_count(&self) -> usize {
        self.extents.len()
    }

    /// The two frames of `pose`, or the last one for any beyond it.
    pub fn frames(&self, pose: Pose) -> [usize; 2] {
        let last = self.frame_count() - 1;
        [(pose.from as usize).min(last), (pose.to as usize).min(last)]
    }

    /// Which of a mesh's poses are blended for `pose`.
    pub fn poses(&self, pose: Pose) -> [u32; 2] {
        match self.rig {
            Rig::Baked(_) => self.frames(pose).map(|frame| frame as u32),
            Rig::Skeleton(_) => [0; 2],
        }
    }

    /// What moves the vertices of a mesh that has weights. The last is for those that follow no joint.
    pub fn joints(&self, pose: Pose) -> Vec<Joint> {
        let Rig::Skeleton(skeleton) = &self.rig else { return Vec::new() };
        let joints = skeleton.skinning(self.frames(pose), pose.fraction.clamp(0.0, 1.0));
        let rows = |joint| [0, 1, 2].map(|row| Mat4::from(tame(joint)).row(row));
        joints.into_iter().chain([Affine3A::IDENTITY]).map(rows).collect()
    }

    /// `pose` with its frames counted round and round.
    pub fn wrapped(&self, pose: Pose) -> Pose {
        let count = self.frame_count() as u32;
        Pose { from: pose.from % count, to: pose.to % count, ..pose }
    }

    pub fn extent(&self, pose: Pose) -> Extent {
        let [from, to] = self.frames(pose);
        self.extents[from].union(self.extents[to])
    }

    /// How far it reaches from its origin, which decides its level of detail.
    pub fn radius(&self, pose: Pose) -> f32 {
        let Extent { center, half } = self.extents[self.frames(pose)[1]];
        (center.abs() + half).length()
    }

    pub fn tag(&self, pose: Pose, name: &str) -> Option<Orientation> {
        let place = match &self.rig {
            Rig::Baked(tags) => {
                let (_, places) = tags.iter().find(|(tag, _)| tag == name)?;
                let [from, to] = self.frames(pose);
                let (from, to) = (&places[from], &places[to]);
                let blend = |from: Vec3, to: Vec3| from.lerp(to, pose.fraction);
                let axis = |axis: usize| blend(from.axes[axis], to.axes[axis]).normalize_or_zero();
                Orientation { origin: blend(from.origin, to.origin), axes: [axis(0), axis(1), axis(2)] }
            }
            Rig::Skeleton(skeleton) => {
                let joint = skeleton.joints().iter().position(|joint| joint.name == name)?;
                orientation(skeleton.places(self.frames(pose), pose.fraction.clamp(0.0, 1.0))[joint])
            }
        };
        Some(place).filter(Drawable::is_drawable)
    }
}

fn orientation(place: Affine3A) -> Orientation {
    let axes = [0, 1, 2].map(|axis| place.matrix3.col(axis).into());
    Orientation { origin: place.translation.into(), axes }
}

/// A damaged skeleton can multiply its way to any number.
fn tame(joint: Affine3A) -> Affine3A {
    let is_tame = joint.to_cols_array().iter().all(|number| number.abs() <= blueprint::MAX_REACH);
    if is_tame { joint } else { Affine3A::IDENTITY }
}
