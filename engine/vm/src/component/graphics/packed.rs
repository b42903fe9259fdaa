//! The records of `draw-packed-scene` and `draw-packed-quads`, laid out as the WIT says.

use glam::{Vec2, Vec3};
use harena_scene::{
    Axes, Drawable, Entity, EntityFlags, Model, ModelId, Orientation, Polygons, Pose, Quad, Rect, ShaderId,
    Shape, SkinId, Vertex,
};

use crate::component::words::records;
use crate::host::{Checked, Violation};

const ENTITY_WORDS: usize = 30;
const VERTEX_WORDS: usize = 6;
const QUAD_WORDS: usize = 10;

pub fn entities(words: &[u32]) -> Checked<Vec<Entity>> {
    let records = records(words, "an entity")?;
    let mut entities = Vec::with_capacity(records.len());
    for record in records {
        entities.push(entity(record)?);
    }
    Ok(entities)
}

pub fn polygons(mut words: &[u32]) -> Checked<Polygons> {
    let mut polygons = Polygons::with_capacity(words.len() / VERTEX_WORDS);
    while !words.is_empty() {
        let short = || Violation("the list ends within a polygon".to_owned());
        let (&[shader, count], rest) = words.split_first_chunk::<2>().ok_or_else(short)?;
        let corners = rest.as_chunks::<VERTEX_WORDS>().0.get(..count as usize).ok_or_else(short)?;
        polygons.add(ShaderId(shader), corners.iter().map(vertex));
        words = &rest[corners.len() * VERTEX_WORDS..];
    }
    Ok(polygons)
}

pub fn quads(words: &[u32]) -> Checked<Vec<Quad>> {
    let quad = |words: &[u32; QUAD_WORDS]| Quad {
        rect: Rect { position: vec2(words), size: vec2(&words[2..]) },
        texture: [vec2(&words[4..]), vec2(&words[6..])],
        color: words[8].to_le_bytes(),
        shader: id(words[9]).map(ShaderId),
    };
    let mut quads: Vec<_> = records(words, "a quad")?.iter().map(quad).collect();
    quads.retain(Quad::is_drawable);
    Ok(quads)
}

#[inline]
fn entity(words: &[u32; ENTITY_WORDS]) -> Checked<Entity> {
    let form = &words[10..];
    let shape = match words[9] {
        0 => Shape::Model(Model {
            id: ModelId(form[0]),
            axes: axes(&form[1..]),
            pose: Pose { from: form[10], to: form[11], fraction: f32::from_bits(form[12]) },
            skin: id(form[13]).map(SkinId),
            lighting_origin: vec3(&form[14..]),
            variant: form[17],
            shadow_plane: (form[18] != 0).then_some(f32::from_bits(form[19])),
        }),
        1 => Shape::Sprite { radius: f32::from_bits(form[0]), rotation: f32::from_bits(form[1]) },
        2 => Shape::RailCore(vec3(form)),
        3 => Shape::Lightning(vec3(form)),
        4 => Shape::RailRings(vec3(form)),
        5 => Shape::Beam(vec3(form)),
        6 => Shape::Mirror,
        7 => Shape::Portal { camera: Orientation { origin: vec3(form), axes: axes(&form[3..]) } },
        other => return Err(Violation(format!("an entity has the form {other}, which does not exist"))),
    };
    Ok(Entity {
        shape,
        origin: vec3(words),
        shader: id(words[3]).map(ShaderId),
        color: words[4].to_le_bytes(),
        shader_start: words[5].cast_signed(),
        texture_scroll: vec2(&words[6..]),
        flags: EntityFlags::from_bits_truncate(words[8] as u8),
    })
}

#[inline]
fn vertex(words: &[u32; VERTEX_WORDS]) -> Vertex {
    Vertex { position: vec3(words), texture: vec2(&words[3..]), color: words[5].to_le_bytes() }
}

#[inline]
fn id(word: u32) -> Option<u32> {
    (word != 0).then_some(word)
}

#[inline]
fn axes(words: &[u32]) -> Axes {
    [vec3(words), vec3(&words[3..]), vec3(&words[6..])]
}

#[inline]
fn vec3(words: &[u32]) -> Vec3 {
    vec2(words).extend(f32::from_bits(words[2]))
}

#[inline]
fn vec2(words: &[u32]) -> Vec2 {
    Vec2::new(f32::from_bits(words[0]), f32::from_bits(words[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_ends_within_a_record_or_names_no_form_is_refused() {
        let causes = [
            entities(&[0; ENTITY_WORDS + 1]).err(),
            entities(&[8; ENTITY_WORDS]).err(),
            polygons(&[1]).err(),
            polygons(&[1, u32::MAX, 0, 0, 0, 0, 0, 0]).err(),
            quads(&[0; QUAD_WORDS - 1]).err(),
        ];
        let ends = ["an entity", "does not exist", "a polygon", "a polygon", "a quad"];
        for (cause, end) in causes.into_iter().zip(ends) {
            assert!(cause.is_some_and(|Violation(cause)| cause.ends_with(end)), "{end}");
        }
    }

    #[test]
    fn a_polygon_that_cannot_be_drawn_costs_only_itself() {
        let polygon = |shader: u32, corners: usize, word: f32| {
            [vec![shader, corners as u32], vec![word.to_bits(); corners * VERTEX_WORDS]].concat()
        };
        let words = [polygon(1, 3, 1.0), polygon(2, 3, f32::NAN), polygon(3, 2, 1.0), polygon(4, 5, 2.0)];

        let kept = polygons(&words.concat()).unwrap();

        let kept = kept.iter().map(|(shader, corners)| (shader.0, corners.len(), corners[0].position.z));
        assert_eq!(Vec::from_iter(kept), [(1, 3, 1.0), (4, 5, 2.0)]);
    }

    #[test]
    fn flags_have_the_bits_that_the_wit_gives_them() {
        for (theirs, ours) in super::super::FLAGS {
            assert_eq!(theirs.as_array(), [u32::from(ours.bits())]);
        }
    }
}
