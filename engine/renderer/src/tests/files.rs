//! Made-up images, models and maps.

use harena_formats::bsp::{Bsp, LIGHTMAP_SIZE};

/// The y and z of a square's corners, clockwise as seen from -x.
pub const CORNERS: [[f32; 2]; 4] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
pub const TRIANGLES: [i32; 6] = [0, 1, 2, 0, 2, 3];

pub fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn name(text: &str) -> Vec<u8> {
    [text.as_bytes(), &vec![0; 64 - text.len()]].concat()
}

/// A Targa of upright stripes, each 16 pixels wide.
pub fn image(stripes: &[[u8; 4]]) -> Vec<u8> {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16 * stripes.len() as u8, 0, 1, 0, 32, 8];
    let pixels = stripes.iter().flat_map(|&[red, green, blue, alpha]| [blue, green, red, alpha].repeat(16));
    header.into_iter().chain(pixels).collect()
}

/// A square 32 units wide that faces -x, in a surface named `face`. In the second frame it and its tag
/// `tag_a` are 64 units further left.
pub fn model(shader: &str) -> Vec<u8> {
    rectangle(shader, 16.0, TRIANGLES)
}

/// The same, reaching `top` units up and down.
pub fn rectangle(shader: &str, top: f32, triangles: [i32; 6]) -> Vec<u8> {
    let frame = [floats(&[0.0, -16.0, -top, 0.0, 16.0, top]), vec![0; 32]].concat();
    let tag =
        |y| [name("tag_a"), floats(&[0.0, y, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0])].concat();
    let vertices = |left: f32| {
        let vertex = |[y, z]: [f32; 2]| {
            let steps = [0.0, left + 16.0 * y, top * z].map(|units| ((units * 64.0) as i16).to_le_bytes());
            [steps.as_flattened(), &[64, 128]].concat()
        };
        CORNERS.map(vertex).concat()
    };
    [
        [b"IDP3".to_vec(), ints(&[15]), name(""), ints(&[0, 2, 1, 1, 0, 108, 220, 444, 0])].concat(),
        [frame.repeat(2), tag(0.0), tag(64.0)].concat(),
        [b"IDP3".to_vec(), name("face"), ints(&[0, 2, 1, 4, 2, 108, 132, 200, 232, 296])].concat(),
        [ints(&triangles), name(shader), ints(&[0]), floats(&[0.5; 8]), vertices(0.0), vertices(64.0)]
            .concat(),
    ]
    .concat()
}

/// A map of two leafs, each its own cluster and area, that meet at x = 32.
pub struct Map {
    /// The shader of a square 64 units wide at x = 64 that faces -x. It is in the far leaf, and has the
    /// second lightmap. A copy with the first lightmap is the inline model `*1`.
    pub wall: &'static str,
    pub lightmaps: [[u8; 3]; 2],
    /// The shader of a fog that fills the map.
    pub fog: Option<&'static str>,
    pub near_sees_far: bool,
    pub entities: &'static str,
}

impl Map {
    pub fn new(wall: &'static str) -> Self {
        Self { wall, lightmaps: [[255; 3]; 2], fog: None, near_sees_far: true, entities: "" }
    }

    /// Its light grid has two points: ambient red at z = 0, and green from -x at z = 128.
    pub fn build(&self) -> Bsp {
        let vertex = |[y, z]: [f32; 2]| {
            [
                floats(&[64.0, 32.0 * y, 32.0 * z, 0.5 - y / 2.0, 0.5 - z / 2.0, 0.5, 0.5, -1.0, 0.0, 0.0]),
                vec![255; 4],
            ]
            .concat()
        };
        let surface = |lightmap| {
            let fog = if self.fog.is_some() { 0 } else { -1 };
            [ints(&[0, fog, 1, 0, 4, 0, 6, lightmap]), vec![0; 52], floats(&[-1.0, 0.0, 0.0]), vec![0; 8]]
                .concat()
        };
        let leaf = |number| [ints(&[number, number]), vec![0; 24], ints(&[0, number, 0, 0])].concat();
        let lumps = [
            self.entities.as_bytes().to_vec(),
            [name(self.wall), ints(&[0, 1])].concat(),
            floats(&[1.0, 0.0, 0.0, 32.0]),
            ints(&[0, -2, -1, 0, 0, 0, 0, 0, 0]),
            [leaf(0), leaf(1)].concat(),
            ints(&[0]),
            Vec::new(),
            [
                [floats(&[0.0, 0.0, 0.0, 1.0, 1.0, 128.0]), ints(&[0, 1, 0, 0])].concat(),
                [floats(&[64.0, -32.0, -32.0, 64.0, 32.0, 32.0]), ints(&[1, 1, 0, 0])].concat(),
            ]
            .concat(),
            Vec::new(),
            Vec::new(),
            CORNERS.map(vertex).concat(),
            ints(&TRIANGLES),
            self.fog.map_or(Vec::new(), |fog| [name(fog), ints(&[-1, -1])].concat()),
            [surface(1), surface(0)].concat(),
            self.lightmaps.map(|color| color.repeat(LIGHTMAP_SIZE * LIGHTMAP_SIZE)).concat(),
            vec![200, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 100, 0, 64, 128],
            [ints(&[2, 1]), vec![if self.near_sees_far { 3 } else { 1 }, 3]].concat(),
        ];
        bsp(&lumps)
    }
}

pub fn bsp(lumps: &[Vec<u8>; 17]) -> Bsp {
    let mut file = [b"IBSP".to_vec(), ints(&[46])].concat();
    let mut at = 8 + 8 * lumps.len() as i32;
    for lump in lumps {
        file.extend(ints(&[at, lump.len() as i32]));
        at += lump.len() as i32;
    }
    Bsp::parse("maps/test.bsp", &[file, lumps.concat()].concat()).unwrap()
}
