//! A model in one pose, at one level of detail.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use harena_scene::Pose;

use super::builder::Builder;
use super::camera::Camera;
use crate::Settings;
use crate::assets::{Animated, Level, Part};
use crate::frame::{Joint, Stance, Stored, Weights};
use crate::space::Extent;

pub struct Figure<'a> {
    pub level: &'a Level,
    /// Where the device finds its vertices.
    pub stored: Stored,
    /// How far the second pose has replaced the first.
    pub fraction: f32,
    /// Sure to hold it, if any box is known to.
    pub extent: Option<Extent>,
    joints: Vec<Joint>,
}

impl<'a> Figure<'a> {
    /// `None` if the frame cannot afford to move its skeleton.
    pub fn new(model: &'a Animated, level: &'a Level, pose: Pose, builder: &mut Builder) -> Option<Self> {
        if level.data.weights.is_empty() {
            // A pose that overshoots its frames leaves their extent.
            let extent = (0.0..=1.0).contains(&pose.fraction).then(|| model.extent(pose));
            let stored = Stored { mesh: level.mesh, stance: Stance::Between(model.poses(pose)) };
            return Some(Self { level, stored, fraction: pose.fraction, extent, joints: Vec::new() });
        }
        if !builder.can_skin(level.data.points.len()) {
            return None;
        }
        let joints = model.joints(pose);
        let stored = builder.skin(level.mesh, level.data.points.len(), &joints);
        // Each vertex lies among the places where its joints would take it.
        let extent =
            joints.iter().map(|joint| level.at_rest.transformed(&affine(joint))).reduce(Extent::union);
        Some(Self { level, stored, fraction: 0.0, extent, joints })
    }

    /// Where the device will put a vertex, before any deform.
    #[inline]
    pub fn position(&self, vertex: u32) -> Vec3 {
        let (mesh, vertex) = (&self.level.data, vertex as usize);
        match self.stored.stance {
            Stance::Between([from, to]) => {
                let in_pose = |pose: u32| mesh.points[pose as usize * mesh.paints.len() + vertex].position;
                in_pose(from).lerp(in_pose(to), self.fraction)
            }
            Stance::Skinned(_) => {
                let at_rest = mesh.points[vertex].position.extend(1.0);
                let Weights { joints, shares } = mesh.weights[vertex];
                let pull = |(joint, share): (u8, u8)| {
                    let rows = self.joints.get(usize::from(joint))?;
                    Some(Vec3::from(rows.map(|row| row.dot(at_rest))) * f32::from(share) / 255.0)
                };
                joints.into_iter().zip(shares).filter_map(pull).sum()
            }
        }
    }

    pub fn indices(&self, part: &Part) -> &'a [u32] {
        &self.level.data.indices[part.indices.start as usize..part.indices.end as usize]
    }

    pub fn triangles(&self, part: &Part) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.indices(part)
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c]| [self.position(a), self.position(b), self.position(c)])
    }
}

/// The level of detail for a model at `origin`, which falls with its size on the screen.
pub fn level<'a>(
    model: &'a Animated,
    pose: Pose,
    origin: Vec3,
    camera: &Camera,
    settings: &Settings,
) -> &'a Level {
    let (count, (_, distance)) = (model.levels.len(), camera.project(origin));
    let share_of_screen = model.radius(pose) * camera.magnification / 0.75 / distance;
    let coarseness = if distance > 0.0 { 1.0 - share_of_screen.min(1.0) * settings.lod_scale } else { 0.0 };
    let by_size = ((coarseness * count as f32) as usize).min(count - 1);
    &model.levels[by_size.saturating_add_signed(settings.lod_bias as isize).min(count - 1)]
}

fn affine(&[x, y, z]: &Joint) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}
