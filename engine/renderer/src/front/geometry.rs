//! The triangles of an item, and what they cost.

use std::ops::Range;

use glam::Vec3;
use harena_formats::shader::Deform;
use harena_scene::Axes;

use super::allowance::{Allowance, Lens};
use super::builder::Builder;
use super::collect::{Content, Item, Shown, Visible};
use super::shapes;
use crate::frame::{Geometry, Paint, Source, Stored};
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
            let (a, b, c) = (corners[0].position, corners[1].position, corners[2].position);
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
        _ if geometry.source == Source::Frame => {
            builder.pay_for(geometry, Some(builder.extent(geometry)), lens)
        }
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
        .all(|shown| allowance.draw(lens, Some(shown.surface.extent), world.mesh.triangles(shown.indices)))
}

/// Takes an item's vertices four at a time, and adds what `deform` makes of each quad. False for the
/// shapes that it does nothing to.
fn rebuild(builder: &mut Builder, visible: &Visible, item: &Item, deform: Deform) -> bool {
    let object = &visible.objects[item.object];
    let ([forward, left, up], local) =
        (visible.camera.facing_axes(), |axis| object.local_vector(axis).normalize_or_zero());
    let view = [local(forward), local(left), local(up)];
    let recipe = Recipe { deform, view, texts: &visible.scene.texts };
    match item.content {
        Content::Surfaces(world, ref run) => {
            let corner = |at: usize| (world.mesh.points[at].position, world.mesh.paints[at]);
            for shown in &visible.surfaces[run.clone()] {
                recipe.add(builder, shown.surface.vertices.clone(), corner, shown.indices);
            }
        }
        Content::Part(figure, part) => {
            let figure = &visible.figures[figure];
            let corner = |at: usize| (figure.position(at as u32), figure.level.data.paints[at]);
            let vertices = part.vertices.start as usize..part.vertices.end as usize;
            recipe.add(builder, vertices, corner, figure.indices(part));
        }
        Content::Polygon(corners) if corners.len() == 4 => {
            let corner =
                |at: usize| (corners[at].position, Paint::new(corners[at].texture, corners[at].color));
            recipe.add(builder, 0..4, corner, &FAN);
        }
        Content::Sprite { center, radius, rotation } if matches!(deform, Deform::Text(_)) => {
            let corners = shapes::sprite_corners(view, center, radius, rotation, object.color);
            recipe.add(builder, 0..4, |at| corners[at], &FAN);
        }
        // Only the sprite's rotation is lost.
        Content::Sprite { center, radius, .. } if deform == Deform::Sprite => {
            shapes::sprite(&mut builder.frame.mesh, view, center, radius.abs(), 0.0, object.color);
        }
        _ => return false,
    }
    true
}

/// How quads are rebuilt.
struct Recipe<'a> {
    deform: Deform,
    /// The camera's axes, in the space of the vertices.
    view: Axes,
    texts: &'a [String],
}

impl Recipe<'_> {
    fn add(
        &self,
        builder: &mut Builder,
        vertices: Range<usize>,
        corner: impl Fn(usize) -> (Vec3, Paint),
        indices: &[u32],
    ) {
        for quad in 0..vertices.len() / 4 {
            if builder.is_full() {
                return;
            }
            let first = vertices.start + 4 * quad;
            let own = |indices: &[u32; 6]| indices.map(|index| index.wrapping_sub(first as u32));
            let winding = || indices.as_chunks::<6>().0.get(quad).map_or([0; 6], own);
            let corners = [corner(first), corner(first + 1), corner(first + 2), corner(first + 3)];
            let mesh = &mut builder.frame.mesh;
            match self.deform {
                Deform::Text(line) => {
                    let text = self.texts.get(usize::from(line)).map_or("", String::as_str);
                    return shapes::text(mesh, corners.map(|(position, _)| position), winding(), text);
                }
                Deform::AxialSprite => shapes::axial_sprite(mesh, self.view, corners, winding()),
                _ => shapes::square_sprite(mesh, self.view, corners),
            }
        }
    }
}
