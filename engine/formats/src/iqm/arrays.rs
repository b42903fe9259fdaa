//! The vertex arrays of an IQM, in whichever kind of number they are stored.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::{Header, Vertex};
use crate::FormatError;
use crate::reader::{Reader, Record};

// What an array holds. Tangents, which are 3, and the kinds that tools make up are not used.
const POSITIONS: usize = 0;
const TEXTURE: usize = 1;
const NORMALS: usize = 2;
const JOINTS: usize = 4;
const SHARES: usize = 5;
const COLORS: usize = 6;

/// A kind of number.
#[derive(Clone, Copy)]
struct Format {
    bytes: usize,
    /// The value of a colour at its brightest.
    full: f32,
    read: fn(u64) -> f32,
}

/// By their numbers in the file.
const FORMATS: [Format; 9] = [
    Format { bytes: 1, full: i8::MAX as f32, read: |bits| (bits as i8).into() },
    Format { bytes: 1, full: u8::MAX as f32, read: |bits| bits as f32 },
    Format { bytes: 2, full: i16::MAX as f32, read: |bits| (bits as i16).into() },
    Format { bytes: 2, full: u16::MAX as f32, read: |bits| bits as f32 },
    Format { bytes: 4, full: i32::MAX as f32, read: |bits| bits as i32 as f32 },
    Format { bytes: 4, full: u32::MAX as f32, read: |bits| bits as f32 },
    Format { bytes: 2, full: 1.0, read: half },
    Format { bytes: 4, full: 1.0, read: |bits| f32::from_bits(bits as u32) },
    Format { bytes: 8, full: 1.0, read: |bits| f64::from_bits(bits) as f32 },
];

/// Some numbers for each vertex.
#[derive(Clone, Copy)]
struct Array<'a> {
    format: Format,
    width: usize,
    bytes: &'a [u8],
}

impl Array<'_> {
    /// The first four numbers of a vertex, with those of `rest` for any that it lacks.
    fn get(&self, vertex: usize, mut rest: Vec4) -> Vec4 {
        let stride = self.width * self.format.bytes;
        let numbers = self.bytes[vertex * stride..][..stride].chunks(self.format.bytes);
        for (part, bytes) in rest.as_mut().iter_mut().zip(numbers) {
            let value = (self.format.read)(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
            *part = if value.is_finite() { value } else { 0.0 };
        }
        rest
    }
}

pub(super) fn read(
    reader: Reader,
    header: &Header,
    triangles: &[[u32; 3]],
) -> Result<Vec<Vertex>, FormatError> {
    let mut arrays = [None; COLORS + 1];
    reader.table("arrays", header.arrays.at, header.arrays.count, 20)?.read(|record| {
        if let Some(slot @ None) = arrays.get_mut(record.u32("kind")? as usize) {
            *slot = Some(read_array(reader, record, header.vertices)?);
        }
        Ok(())
    })?;
    if header.vertices > 0 && arrays[POSITIONS].is_none() {
        return Err(reader.error("arrays: none holds positions"));
    }
    let vertex = |index| {
        let get = |kind: usize| arrays[kind].map(|array| array.get(index, Vec4::ZERO));
        // A model with joints but no shares is rigid: each vertex follows its first joint alone.
        let pulls = get(JOINTS).filter(|_| header.joints.count > 0).map(|joints| (joints, get(SHARES)));
        let (joints, shares) = pulls.map_or(([0; 4], [0; 4]), |(joints, shares)| {
            tie(joints, shares.unwrap_or(Vec4::X), header.joints.count)
        });
        Vertex {
            position: get(POSITIONS).unwrap_or_default().xyz(),
            normal: get(NORMALS).unwrap_or_default().xyz().normalize_or_zero(),
            texture: get(TEXTURE).unwrap_or_default().xy(),
            color: arrays[COLORS].map(|array| {
                let color = array.get(index, Vec4::splat(array.format.full)) / array.format.full;
                color.to_array().map(|channel| (channel * 255.0).round() as u8)
            }),
            joints,
            shares,
        }
    };
    let mut vertices: Vec<_> = (0..header.vertices).map(vertex).collect();
    if arrays[NORMALS].is_none() {
        derive_normals(&mut vertices, triangles);
    }
    Ok(vertices)
}

fn read_array<'a>(
    reader: Reader<'a>,
    record: &mut Record,
    vertices: usize,
) -> Result<Array<'a>, FormatError> {
    record.i32("flags")?;
    let (format, width) = (FORMATS[record.index("format", FORMATS.len())?], record.some("size", 16)?);
    let bytes = reader.bytes("arrays", record.u32("offset")? as usize, vertices * width * format.bytes)?;
    Ok(Array { format, width, bytes })
}

/// Joints that are all below `count`, and shares that sum to 255 unless there are none. Tools leave any
/// number in the place of a joint that has no share.
fn tie(joints: Vec4, shares: Vec4, count: usize) -> ([u8; 4], [u8; 4]) {
    let exists = joints.cmpge(Vec4::ZERO) & joints.cmplt(Vec4::splat(count as f32));
    let [joints, shares] =
        [joints, shares.max(Vec4::ZERO)].map(|parts| Vec4::select(exists, parts, Vec4::ZERO));
    // Rounding the running sum leaves nothing over.
    let (total, mut sum, mut given) = (shares.to_array().map(f64::from).iter().sum::<f64>(), 0.0, 0);
    let shares = shares.to_array().map(|share| {
        sum += f64::from(share);
        let due = (sum / total * 255.0).round() as u8;
        due - std::mem::replace(&mut given, due)
    });
    (joints.to_array().map(|joint| joint as u8), shares)
}

fn derive_normals(vertices: &mut [Vertex], triangles: &[[u32; 3]]) {
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].position);
        let outwards: Vec3 = (c - a).cross(b - a);
        triangle.iter().for_each(|&corner| vertices[corner as usize].normal += outwards);
    }
    vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or_zero());
}

/// A 16-bit float. Moved into the places of a 32-bit one, it is too small by the difference of their biases.
fn half(bits: u64) -> f32 {
    let (sign, magnitude) = (bits as u32 & 0x8000, bits as u32 & 0x7FFF);
    f32::from_bits(sign << 16 | magnitude << 13) * 2f32.powi(112)
}
