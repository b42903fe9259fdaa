//! Records as the plain words of `draw-packed-scene` and `draw-packed-quads`.

use glam::Vec3;

use super::{Color, Entity, Form, Quad, Shader, Vertex};

pub const ENTITY_WORDS: usize = 30;
pub const QUAD_WORDS: usize = 10;

pub fn entity(entity: &Entity) -> [u32; ENTITY_WORDS] {
    let mut words = [0; ENTITY_WORDS];
    let (shared, fields) = words.split_at_mut(10);
    let mut put = |at: usize, vectors: &[Vec3]| {
        for (slot, vector) in fields[at..].as_chunks_mut().0.iter_mut().zip(vectors) {
            *slot = bits(*vector);
        }
    };
    let mut ends_at = |case: u32, end: Vec3| {
        put(0, &[end]);
        case
    };
    let case = match entity.form {
        Form::Model { model, axes, pose, skin, lighting_origin } => {
            put(1, &axes);
            put(14, &[lighting_origin]);
            fields[0] = model.0;
            fields[10..14].copy_from_slice(&[
                pose.from,
                pose.to,
                pose.fraction.to_bits(),
                skin.map_or(0, |it| it.0),
            ]);
            let ground = entity.shadow_plane;
            fields[17..].copy_from_slice(&[
                entity.variant,
                ground.is_some().into(),
                ground.map_or(0, f32::to_bits),
            ]);
            0
        }
        Form::Sprite { radius, rotation } => {
            fields[..2].copy_from_slice(&[radius.to_bits(), rotation.to_bits()]);
            1
        }
        Form::RailCore(end) => ends_at(2, end),
        Form::Lightning(end) => ends_at(3, end),
        Form::RailRings(end) => ends_at(4, end),
        Form::Beam(end) => ends_at(5, end),
        Form::Mirror => 6,
        Form::Portal(camera) => {
            put(0, &[camera.origin]);
            put(3, &camera.axes);
            7
        }
    };
    let ([x, y, z], scroll) = (bits(entity.origin), entity.texture_scroll);
    let (start, flags) = (entity.shader_start.cast_unsigned(), entity.flags.bits().into());
    let (shader, color) = (shader(entity.shader), color(entity.color));
    shared.copy_from_slice(&[
        x,
        y,
        z,
        shader,
        color,
        start,
        scroll.x.to_bits(),
        scroll.y.to_bits(),
        flags,
        case,
    ]);
    words
}

pub fn add_polygon(words: &mut Vec<u32>, shader: Shader, vertices: &[Vertex]) {
    words.extend([shader.0, vertices.len() as u32]);
    words.extend(vertices.iter().flat_map(|vertex| {
        let [x, y, z] = bits(vertex.position);
        [x, y, z, vertex.texture.x.to_bits(), vertex.texture.y.to_bits(), color(vertex.color)]
    }));
}

pub fn quad(quad: &Quad) -> [u32; QUAD_WORDS] {
    let [[x, y], [width, height], [left, top], [right, bottom]] =
        [quad.rect.position, quad.rect.size, quad.texture[0], quad.texture[1]]
            .map(|it| [it.x.to_bits(), it.y.to_bits()]);
    [x, y, width, height, left, top, right, bottom, color(quad.color), shader(quad.shader)]
}

fn bits(Vec3 { x, y, z }: Vec3) -> [u32; 3] {
    [x.to_bits(), y.to_bits(), z.to_bits()]
}

fn color(color: Color) -> u32 {
    u32::from_le_bytes(color.0)
}

fn shader(shader: Option<Shader>) -> u32 {
    shader.map_or(0, |shader| shader.0)
}
