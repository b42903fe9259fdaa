//! The triangles of an item, and what they cost.

use std::ops::Range;

use glam::Vec3;
use harena_formats::shader::Deform;

use super::allowance::{Allowance, Lens};
use super::builder::Builder;
use super::collect::{Content, Item, Shown, Visible};
use super::shapes;
use crate::frame::{Geometry, Mesh, Paint, Source, Stored};
use crate::world::World;

/// The triangles of a quad whose corners go round.
const FAN: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// An item's triangles. Those that depend on the view are added to the frame.
pub fn of(builder: &mut Builder, visible: &Visible, item: &Item) -> Geometry {
    let Visible { camera, settings, .. } = visible;
    let first = builder.frame.mesh.indices.len();
    if item.material.rebuilding().is_some_and(|deform| rebuild(builder, visible, item, deform)) {
        return builder.geometry_since(Source::Frame, first);
    }
    let (mesh, color) = (&mut builder.frame.mesh, visible.objects[item.object].color);
    match item.content {
        Content::Surfaces(world, ref run) => {
            return pick(builder, world, visible.surfaces[run.clone()].iter());
        }
        Content::Part(figure, part) => {
            let figure = &visible.figures[figure];
            return builder.stored(figure.stored, &figure.level.data, part.indices.clone());
        }
        Content::Sprite { center, radius, rotation } => {
            shapes::sprite(mesh, camera.facing_axes(), center, radius, rotation, color);
        }
        Content::RailCore(ends) => shapes::rail_core(mesh, camera.origin, ends, settings.rail, color),
        Content::Lightning(ends) => shapes::lightning(mesh, camera.origin, ends, color),
        Content::RailRings(ends) => shapes::rail_rings(mesh, ends, settings.rail, color),
        Content::Beam(ends) => shapes::tube(mesh, ends, color),
        Content::Polygon(corners) => {
            let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].position);
            let corners =
                corners.iter().map(|corner| (corner.position, Paint::new(corner.texture, corner.color)));
            shapes::fan(mesh, (c - a).cross(b - a).normalize_or_zero(), corners);
        }
    }
    builder.geometry_since(Source::Frame, first)
}

/// Lists the triangles of some of the map's surfaces, so that one draw covers them.
pub fn pick<'s>(
    builder: &mut Builder,
    world: &World,
    surfaces: impl Iterator<Item = &'s Shown<'s>>,
) -> Geometry {
    let indices = &mut builder.frame.mesh.indices;
    let first = indices.len();
    surfaces.for_each(|shown| indices.extend_from_slice(shown.indices));
    builder.geometry_since(Source::Picked(Stored::still(world.mesh_id)), first)
}

/// Whether the frame can afford to draw an item, whose triangles are `geometry`.
pub fn pay_for(
    builder: &mut Builder,
    visible: &Visible,
    item: &Item,
    geometry: &Geometry,
    lens: &Lens,
) -> bool {
    match item.content {
        _ if geometry.source == Source::Frame => builder.pay_for(geometry, lens),
        Content::Surfaces(world, ref run) => {
            pay_for_surfaces(&mut builder.allowance, world, visible.surfaces[run.clone()].iter(), lens)
        }
        Content::Part(figure, part) => {
            let figure = &visible.figures[figure];
            builder.allowance.draw(lens, figure.extent, figure.triangles(part))
        }
        _ => false,
    }
}

pub fn pay_for_surfaces<'s>(
    allowance: &mut Allowance,
    world: &World,
    mut surfaces: impl Iterator<Item = &'s Shown<'s>>,
    lens: &Lens,
) -> bool {
    surfaces
        .all(|shown| allowance.draw(lens, Some(shown.surface.extent), triangles(&world.mesh, shown.indices)))
}

/// The corners of the triangles of a mesh that has one pose.
pub fn triangles(mesh: &Mesh, indices: &[u32]) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
    indices.as_chunks().0.iter().map(|corners| corners.map(|at| mesh.points[at as usize].position))
}

/// Takes an item's vertices four at a time, and adds what `deform` makes of each quad. False for the
/// shapes that it does nothing to.
fn rebuild(builder: &mut Builder, visible: &Visible, item: &Item, deform: Deform) -> bool {
    let object = &visible.objects[item.object];
    let view = visible.camera.facing_axes().map(|axis| object.local_vector(axis).normalize_or_zero());
    let mut add = |vertices: Range<usize>, corner: &dyn Fn(usize) -> (Vec3, Paint), indices: &[u32]| {
        let mut windings = indices.as_chunks::<6>().0.iter();
        for first in (0..vertices.len() / 4).map(|quad| vertices.start + 4 * quad) {
            if builder.is_full() {
                return;
            }
            let winding =
                windings.next().map_or([0; 6], |it| it.map(|index| index.wrapping_sub(first as u32)));
            let (mesh, corners) = (&mut builder.frame.mesh, [0, 1, 2, 3].map(|at| corner(first + at)));
            match deform {
                Deform::Text(line) => {
                    let text = visible.scene.texts.get(usize::from(line)).map_or("", String::as_str);
                    return shapes::text(mesh, corners.map(|(position, _)| position), winding, text);
                }
                Deform::AxialSprite => shapes::axial_sprite(mesh, view, corners, winding),
                _ => shapes::square_sprite(mesh, view, corners),
            }
        }
    };
    match item.content {
        Content::Surfaces(world, ref run) => {
            let corner = |at: usize| (world.mesh.points[at].position, world.mesh.paints[at]);
            for shown in &visible.surfaces[run.clone()] {
                add(shown.surface.vertices.clone(), &corner, shown.indices);
            }
        }
        Content::Part(figure, part) => {
            let figure = &visible.figures[figure];
            let corner = |at: usize| (figure.position(at as u32), figure.level.data.paints[at]);
            add(part.vertices.start as usize..part.vertices.end as usize, &corner, figure.indices(part));
        }
        Content::Polygon(corners) if corners.len() == 4 => {
            add(0..4, &|at| (corners[at].position, Paint::new(corners[at].texture, corners[at].color)), &FAN);
        }
        Content::Sprite { center, radius, rotation } if matches!(deform, Deform::Text(_)) => {
            let corners = shapes::sprite_corners(view, center, radius, rotation, object.color);
            add(0..4, &|at| corners[at], &FAN);
        }
        // Only the sprite's rotation is lost.
        Content::Sprite { center, radius, .. } if deform == Deform::Sprite => {
            shapes::sprite(&mut builder.frame.mesh, view, center, radius.abs(), 0.0, object.color);
        }
        _ => return false,
    }
    true
}
