//! The joints of an IQM, and where they are in each frame.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::{Header, Names};
use crate::FormatError;
use crate::reader::{Reader, Record};

/// A translation, a quaternion and a scale.
const CHANNELS: usize = 10;

/// Joints and their frames. It has at least one frame, and may have no joints.
#[derive(Debug, Clone, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
    /// Every joint of the first frame, then of the second, and so on.
    poses: Vec<Transform>,
}

/// One joint. Its name also serves as a tag.
#[derive(Debug, Clone, PartialEq)]
pub struct Joint {
    /// As written.
    pub name: String,
    /// Always an earlier one.
    parent: Option<usize>,
    /// From the model at rest into the joint's own space.
    from_rest: Affine3A,
}

/// Where a joint is, relative to its parent.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Transform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

/// How one joint's channels are stored: each is a base, plus a step times 16 bits if it varies.
struct Packing {
    varying: u32,
    base: [f32; CHANNELS],
    step: [f32; CHANNELS],
}

impl Skeleton {
    pub(super) fn read(reader: Reader, header: &Header, names: Names) -> Result<Self, FormatError> {
        let (mut at_rest, mut places) = (Vec::new(), Vec::<Affine3A>::new());
        let joints = reader.table("joints", header.joints.at, header.joints.count, 48)?.read(|record| {
            let (name, parent) =
                (names.read(record, "name")?, record.optional_index("parent", places.len())?);
            let transform = Transform::new(read_channels(record)?);
            let place = parent.map_or(Affine3A::IDENTITY, |parent| places[parent]) * transform.matrix();
            at_rest.push(transform);
            places.push(place);
            let from_rest = Some(place.inverse()).filter(Affine3A::is_finite).unwrap_or(Affine3A::IDENTITY);
            Ok(Joint { name, parent, from_rest })
        })?;
        let poses = read_poses(reader, header)?;
        Ok(Self { joints, poses: if poses.is_empty() { at_rest } else { poses } })
    }

    /// Its joints, each after its parent.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// How many frames it has.
    pub fn frames(&self) -> usize {
        self.poses.len().checked_div(self.joints.len()).unwrap_or(1)
    }

    /// Where each joint is in the model, `fraction` of the way between two frames. Panics if there is no
    /// such frame. A damaged model can give numbers that are not finite.
    pub fn places(&self, frames: [usize; 2], fraction: f32) -> Vec<Affine3A> {
        let [from, to] = frames.map(|frame| &self.poses[frame * self.joints.len()..][..self.joints.len()]);
        let mut places = Vec::<Affine3A>::with_capacity(self.joints.len());
        for (joint, (from, to)) in self.joints.iter().zip(from.iter().zip(to)) {
            let local = if from == to { from.matrix() } else { from.blend(to, fraction).matrix() };
            places.push(joint.parent.map_or(local, |parent| places[parent] * local));
        }
        places
    }

    /// What each joint does to a vertex at rest, likewise.
    pub fn skinning(&self, frames: [usize; 2], fraction: f32) -> Vec<Affine3A> {
        let places = self.places(frames, fraction).into_iter();
        places.zip(&self.joints).map(|(place, joint)| place * joint.from_rest).collect()
    }

    /// About how much memory it holds.
    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&*self.poses)
            + self.joints.iter().map(|it| size_of::<Joint>() + it.name.len()).sum::<usize>()
    }
}

impl Transform {
    fn new([x, y, z, i, j, k, w, wide, deep, high]: [f32; CHANNELS]) -> Self {
        let rotation = Quat::from_vec4(Vec4::new(i, j, k, w).normalize_or(Vec4::W));
        Self { translation: Vec3::new(x, y, z), rotation, scale: Vec3::new(wide, deep, high) }
    }

    fn blend(&self, other: &Self, fraction: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, fraction),
            rotation: self.rotation.slerp(other.rotation, fraction),
            scale: self.scale.lerp(other.scale, fraction),
        }
    }

    fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

fn read_channels(record: &mut Record) -> Result<[f32; CHANNELS], FormatError> {
    let mut channels = [0.0; CHANNELS];
    for channel in &mut channels {
        *channel = record.f32("channels")?;
    }
    Ok(channels)
}

fn read_poses(reader: Reader, header: &Header) -> Result<Vec<Transform>, FormatError> {
    let packings = reader.table("poses", header.poses.at, header.poses.count, 88)?.read(|record| {
        record.i32("parent")?;
        let varying = record.u32("mask")? & ((1 << CHANNELS) - 1);
        Ok(Packing { varying, base: read_channels(record)?, step: read_channels(record)? })
    })?;
    let varying: usize = packings.iter().map(|packing| packing.varying.count_ones() as usize).sum();
    let bytes = reader.bytes("frames", header.frames_at, 2 * varying * header.frames)?;
    let mut stored = bytes.as_chunks().0.iter().map(|&bytes| f32::from(u16::from_le_bytes(bytes)));
    let unpack = |packing: &Packing| {
        Transform::new(std::array::from_fn(|channel| {
            let steps = (packing.varying >> channel & 1 != 0).then(|| stored.next()).flatten();
            packing.base[channel] + steps.unwrap_or(0.0) * packing.step[channel]
        }))
    };
    Ok(packings.iter().cycle().take(packings.len() * header.frames).map(unpack).collect())
}
