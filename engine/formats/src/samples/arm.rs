//! One animated model, in each format.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};

use super::{floats, ints, name, offsets};
use crate::{iqm, md3, mdr};

const BONE_LENGTH: f32 = 16.0;
const BOUNDS: [f32; 6] = [-4.0, -16.0, 0.0, 4.0, 4.0, 32.0];

/// A square tube, 8 wide, that stands 32 high in its first frame. In its second, the upper half points to -y.
///
/// Its one surface is `arm`, and it has a tag at its end.
pub struct Arm;

/// How an IQM stores its vertices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// As exporters do: floats and bytes.
    Usual,
    /// In doubles, halves and shorts, and with no normals.
    Unusual,
}

struct Corner {
    position: Vec3,
    normal: Vec3,
    texture: Vec2,
    /// How much it follows the upper bone.
    upper: f32,
}

impl Arm {
    /// The shader of each level of detail.
    pub const SHADERS: [&str; 2] = ["models/arm_near", "models/arm_far"];
    /// The name of its tag.
    pub const TAG: &str = "tag_hand";
    /// Where that is in each frame.
    pub const HAND: [Vec3; 2] = [Vec3::new(0.0, 0.0, 32.0), Vec3::new(0.0, -16.0, 16.0)];

    /// Its vertices in a frame.
    pub fn positions(frame: usize) -> Vec<Vec3> {
        corners().map(|corner| corner.posed(frame).0).collect()
    }

    /// An MD3 of one level of detail.
    pub fn md3(level: usize) -> Vec<u8> {
        let vertex = |(position, normal): (Vec3, Vec3)| {
            let angles =
                [normal.z.acos(), normal.y.atan2(normal.x)].map(|angle| (angle / TAU * 256.0) as i32 as u8);
            let steps = (position * 64.0).round().to_array().map(|steps| (steps as i16).to_le_bytes());
            [steps.as_flattened(), &angles].concat()
        };
        let tables = [
            ints(&triangles()),
            [name(Self::SHADERS[level], 64), ints(&[0])].concat(),
            corners().flat_map(|corner| floats(&corner.texture.to_array())).collect(),
            (0..2).flat_map(|frame| corners().flat_map(move |corner| vertex(corner.posed(frame)))).collect(),
        ];
        let counts = ints(&[0, 2, 1, 15, 16]);
        let surface =
            [&md3::MAGIC[..], &name("arm", 64), &counts, &ints(&offsets(108, &tables)), &tables.concat()];
        let tag = |frame| {
            let hand = bones(frame)[2];
            [name(Self::TAG, 64), floats(&hand.translation.to_array()), floats(&hand.matrix3.to_cols_array())]
                .concat()
        };
        let frame = [floats(&BOUNDS), floats(&[0.0, 0.0, 0.0, 33.0]), name("", 16)].concat();
        let parts = [frame.repeat(2), [tag(0), tag(1)].concat(), surface.concat()];
        let header = [ints(&[15]), name("", 64), ints(&[0, 2, 1, 1, 0]), ints(&offsets(108, &parts))];
        [&md3::MAGIC[..], &header.concat(), &parts.concat()].concat()
    }

    /// An MDR with two levels of detail, whose bones are floats or else packed.
    pub fn mdr(is_packed: bool) -> Vec<u8> {
        let bone = |bone: Affine3A| {
            let rows = [0, 1, 2].map(|row| Mat4::from(bone).row(row));
            if !is_packed {
                return floats(rows.map(|row| row.to_array()).as_flattened());
            }
            let numbers = [Vec3::from(bone.translation) * 64.0].into_iter();
            let numbers =
                numbers.chain(rows.map(|row| row.truncate() * 32766.0)).flat_map(|it| it.to_array());
            numbers.flat_map(|number| ((number.round() + 32768.0) as u16).to_le_bytes()).collect()
        };
        let frame = |frame| {
            let sphere = [floats(&[0.0, 0.0, 0.0, 33.0]), name("", if is_packed { 0 } else { 16 })];
            [floats(&BOUNDS), sphere.concat(), bones(frame).map(bone).concat()].concat()
        };
        let tag = [ints(&[2]), name(Self::TAG, 32)].concat();
        let parts = [[0, 1].map(frame).concat(), Self::SHADERS.map(mdr_level).concat(), tag];
        let at = offsets(104, &parts);
        let counts = ints(&[2, 3, if is_packed { -at[0] } else { at[0] }, 2, at[1], 1, at[2], at[3]]);
        [&mdr::MAGIC[..], &ints(&[2]), &name("", 64), &counts, &parts.concat()].concat()
    }

    /// An IQM.
    pub fn iqm(encoding: Encoding) -> Vec<u8> {
        let text =
            ["", "Arm", Self::SHADERS[0], "shoulder", "elbow", Self::TAG].map(|text| name(text, 32)).concat();
        let at_rest = |joint| {
            floats(&[0.0, 0.0, BONE_LENGTH * f32::from(joint > 0), 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0])
        };
        let joint = |joint: i32| [ints(&[32 * (joint + 3), joint - 1]), at_rest(joint)].concat();
        // Only the elbow moves, in the first and last parts of its quaternion.
        let steps = floats(&[0.0, 0.0, 0.0, FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2 - 1.0, 0.0, 0.0, 0.0]);
        let pose = |joint: i32| {
            [ints(&[joint - 1, 0x48 * i32::from(joint == 1)]), at_rest(joint), steps.clone()].concat()
        };
        let arrays = iqm_arrays(encoding);
        let data: Vec<_> = arrays.iter().map(|(_, data)| data.clone()).collect();
        let listing = arrays
            .iter()
            .zip(offsets(124, &data))
            .map(|(([kind, format, size], _), at)| ints(&[*kind, 0, *format, *size, at]));
        let parts = [
            data.concat(),
            text,
            ints(&[32, 64, 0, 15, 0, 16]),
            listing.flatten().collect(),
            ints(&triangles()),
            [0, 1, 2].map(joint).concat(),
            [0, 1, 2].map(pose).concat(),
            vec![0, 0, 0, 0, 1, 0, 1, 0],
            [floats(&BOUNDS), floats(&[17.0, 33.0])].concat().repeat(2),
        ];
        let at = offsets(124, &parts);
        let header = [
            &[2, at[9], 0, 6 * 32, at[1], 1, at[2], arrays.len() as i32, 15, at[3], 16, at[4], 0][..],
            &[3, at[5], 3, at[6], 0, 0, 2, 2, at[7], at[8], 0, 0, 0, 0],
        ];
        [&iqm::MAGIC[..], &ints(&header.concat()), &parts.concat()].concat()
    }
}

impl Corner {
    fn posed(&self, frame: usize) -> (Vec3, Vec3) {
        let bend = bones(frame)[1] * bones(0)[1].inverse();
        let position = self.position.lerp(bend.transform_point3(self.position), self.upper);
        (position, self.normal.lerp(bend.transform_vector3(self.normal), self.upper).normalize())
    }
}

/// The shoulder, the elbow and the hand.
fn bones(frame: usize) -> [Affine3A; 3] {
    let turn = Quat::from_rotation_x(FRAC_PI_2 * frame as f32);
    let elbow = Affine3A::from_rotation_translation(turn, Vec3::Z * BONE_LENGTH);
    [Affine3A::IDENTITY, elbow, elbow * Affine3A::from_translation(Vec3::Z * BONE_LENGTH)]
}

/// Three rings of five, of which the last lies on the first.
fn corners() -> impl Iterator<Item = Corner> {
    let around = [(-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    [0.0, 0.5, 1.0].into_iter().flat_map(move |upper| {
        around.into_iter().zip(0u8..).map(move |((x, y), step)| Corner {
            position: Vec3::new(4.0 * x, 4.0 * y, 2.0 * BONE_LENGTH * upper),
            normal: Vec3::new(x, y, 0.0).normalize(),
            texture: Vec2::new(step.into(), 1.0 - upper),
            upper,
        })
    })
}

fn triangles() -> Vec<i32> {
    [0, 1, 2, 3, 5, 6, 7, 8].into_iter().flat_map(|at| [at, at + 5, at + 6, at, at + 6, at + 1]).collect()
}

fn mdr_level(shader: &str) -> Vec<u8> {
    let vertex = |corner: Corner| {
        let shares =
            [(0, 1.0 - corner.upper), (1, corner.upper)].into_iter().filter(|&(_, share)| share > 0.0);
        let weights = shares.map(|(bone, share)| {
            let offset = corner.position - Vec3::Z * BONE_LENGTH * bone as f32;
            [ints(&[bone]), floats(&[share]), floats(&offset.to_array())].concat()
        });
        let weights: Vec<_> = weights.collect();
        let count = ints(&[weights.len() as i32]);
        [floats(&corner.normal.to_array()), floats(&corner.texture.to_array()), count, weights.concat()]
            .concat()
    };
    let tables = [corners().flat_map(vertex).collect(), ints(&triangles())];
    let at = offsets(168, &tables);
    let counts = ints(&[0, 0, 15, at[0], 16, at[1], 0, at[2], at[2]]);
    [ints(&[1, 12, 12 + at[2], 0]), name("Arm", 64), name(shader, 64), counts, tables.concat()].concat()
}

/// What each array holds, its format and its numbers for each vertex; and its bytes.
fn iqm_arrays(encoding: Encoding) -> Vec<([i32; 3], Vec<u8>)> {
    let each = |bytes: fn(Corner) -> Vec<u8>| corners().flat_map(bytes).collect::<Vec<u8>>();
    match encoding {
        Encoding::Usual => vec![
            ([0, 7, 3], each(|corner| floats(&corner.position.to_array()))),
            ([1, 7, 2], each(|corner| floats(&corner.texture.to_array()))),
            ([2, 7, 3], each(|corner| floats(&corner.normal.to_array()))),
            // The largest share comes first.
            ([4, 1, 4], each(|it| vec![(it.upper == 1.0).into(), 1, 0, 0])),
            ([5, 1, 4], each(|it| if it.upper == 0.5 { vec![128, 127, 0, 0] } else { vec![255, 0, 0, 0] })),
        ],
        Encoding::Unusual => vec![
            ([0, 8, 3], each(|it| it.position.as_dvec3().to_array().map(f64::to_le_bytes).concat())),
            ([1, 6, 2], each(|it| it.texture.to_array().map(|part| half(part).to_le_bytes()).concat())),
            ([4, 2, 4], each(|_| [1i16, 0, -1, 999].map(i16::to_le_bytes).concat())),
            ([5, 7, 2], each(|it| floats(&[3.0 * it.upper, 3.0 * (1.0 - it.upper)]))),
            ([16, 99, 0], Vec::new()),
        ],
    }
}

/// For a number that is zero or plainly positive.
fn half(value: f32) -> u16 {
    (value.to_bits() >> 13).saturating_sub(112 << 10) as u16
}
