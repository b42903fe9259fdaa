//! Decides which sides can be seen, textures them, and gathers them into charts.

use glam::{Vec2, Vec3};
use harena_formats::bsp::Vertex;
use rayon::prelude::*;

use super::chart::{CLEARANCE, Chart};
use super::polygon::{self, height};
use super::rays::Rays;
use super::scene::{Scene, Sheet};
use super::solid::Side;
use crate::world::materials::{Mapping, Material};

/// A face runs on this far into what buries it, so that no crack shows between them.
const TUCK: f32 = 1.0;
/// A side whose normal rises more than this is a top.
const LEVEL: f32 = 0.8;

/// All that is drawn.
#[derive(Default)]
pub struct Skin {
    pub faces: Vec<Face>,
    pub charts: Vec<Chart>,
    /// The chart of each side of each solid.
    pub side_charts: Vec<Vec<Option<usize>>>,
}

pub struct Face {
    pub material: Material,
    /// Anticlockwise.
    pub corners: Vec<Vertex>,
    pub chart: Option<usize>,
    pub lightmap: Option<u16>,
}

/// A side that is not wholly buried.
struct Shown<'a> {
    solid: usize,
    index: usize,
    side: &'a Side,
    material: Material,
    exposed: Vec<Vec<Vec3>>,
}

pub fn skin(scene: &Scene, rays: &Rays) -> Skin {
    let shown: Vec<_> =
        (0..scene.solids.len()).into_par_iter().map(|solid| shown(scene, rays, solid)).collect();
    let side_charts = scene.solids.iter().map(|solid| vec![None; solid.sides.len()]).collect();
    let mut skin = Skin { side_charts, ..Skin::default() };
    let mut groups: Vec<Vec<Shown>> = Vec::new();
    let mut first_open = 0;
    for (sides, finish) in shown.into_iter().zip(&scene.finishes) {
        if !finish.continues {
            first_open = groups.len();
        }
        for shown in sides {
            let is_level = |other: &Side| {
                let offset = |&corner: &Vec3| height(other.plane, corner).abs();
                other.plane.normal.dot(shown.side.plane.normal) > 0.0
                    && shown.side.corners.iter().all(|corner| offset(corner) < 0.1)
            };
            match groups[first_open..].iter_mut().find(|group| is_level(group[0].side)) {
                Some(group) => group.push(shown),
                None => groups.push(vec![shown]),
            }
        }
    }
    groups.iter().for_each(|group| skin.add_sides(group, scene));
    scene.sheets.iter().for_each(|sheet| skin.add_sheet(sheet));
    skin
}

/// The parts of a side that have open air before them.
fn exposed(side: &Side, rays: &Rays) -> Vec<Vec<Vec3>> {
    let lift = side.plane.normal * CLEARANCE;
    let lifted: Vec<_> = side.corners.iter().map(|&corner| corner + lift).collect();
    let parts = rays.near(polygon::bounds(lifted.iter().copied())).fold(vec![lifted], |parts, solid| {
        parts.into_iter().flat_map(|part| polygon::outside(part, solid.planes())).collect()
    });
    parts.into_iter().map(|part| part.into_iter().map(|corner| corner - lift).collect()).collect()
}

fn shown<'a>(scene: &'a Scene, rays: &Rays, solid: usize) -> Vec<Shown<'a>> {
    let (finish, sides) = (scene.finishes[solid], scene.solids[solid].sides.iter().enumerate());
    let facing = sides.filter(|(_, side)| scene.viewpoints.iter().any(|&eye| height(side.plane, eye) > 0.0));
    let shown = facing.map(|(index, side)| {
        let parts =
            exposed(side, rays).into_iter().map(|it| polygon::inset(&it, side.plane.normal, CLEARANCE));
        let rise = finish.axis.map_or(side.plane.normal.z, |(_, axis)| side.plane.normal.dot(axis));
        let material = match rise {
            LEVEL.. => finish.top,
            _ if rise < -LEVEL => finish.bottom,
            _ => finish.sides,
        };
        Shown { solid, index, side, material, exposed: parts.filter(|part| !part.is_empty()).collect() }
    });
    shown.filter(|shown| !shown.exposed.is_empty()).collect()
}

impl Skin {
    fn add_sides(&mut self, group: &[Shown], scene: &Scene) {
        let (first, normal) = (&group[0], group[0].side.plane.normal);
        let is_fitted = |shown: &Shown| shown.material.mapping == Mapping::Fitted;
        let extent = group.iter().flat_map(|shown| match is_fitted(shown) {
            true => shown.side.corners.clone(),
            false => shown.exposed.concat(),
        });
        let exposed: Vec<_> = group.iter().flat_map(|shown| &shown.exposed).map(Vec::as_slice).collect();
        let (axes, axis) = ((normal, grain(first.side)), scene.finishes[first.solid].axis);
        let chart = Chart::new(axes, first.material, axis, &Vec::from_iter(extent), &exposed);
        for shown in group {
            let positions = polygon::within(&shown.side.corners, chart.fences(TUCK));
            let places = texture_places(shown.material.mapping, shown.side, &positions);
            self.add_face(shown.material, positions.into_iter().zip(places), normal, Some(self.charts.len()));
            self.side_charts[shown.solid][shown.index] = Some(self.charts.len());
        }
        self.charts.push(chart);
    }

    fn add_sheet(&mut self, sheet: &Sheet) {
        let [origin, right, down] = sheet.frame;
        let normal = down.cross(right).normalize();
        let chart = sheet.material.is_lit().then_some(self.charts.len());
        sheet.quads().for_each(|quad| self.add_face(sheet.material, quad.into_iter(), normal, chart));
        if chart.is_some() {
            let whole = [origin, origin + down, origin + down + right, origin + right];
            self.charts.push(Chart::new(
                (normal, right.normalize()),
                sheet.material,
                None,
                &whole,
                &[&whole],
            ));
        }
    }

    fn add_face(
        &mut self,
        material: Material,
        corners: impl Iterator<Item = (Vec3, Vec2)>,
        normal: Vec3,
        chart: Option<usize>,
    ) {
        let plain = Vertex { normal, color: [u8::MAX; 4], ..Vertex::default() };
        let corners = corners.map(|(position, texture)| Vertex { position, texture, ..plain }).collect();
        self.faces.push(Face { material, corners, chart, lightmap: None });
    }
}

/// The way that a side's texture runs: level on a slope, and else along the parallel edges of a trapezium.
fn grain(side: &Side) -> Vec3 {
    if side.plane.normal.z.abs() < 0.999 {
        return Vec3::Z.cross(side.plane.normal).normalize();
    }
    let directions = || polygon::edges(&side.corners).map(|(from, to)| (to - from).normalize());
    let parallel = directions().find(|one| directions().any(|other| one.dot(other) < -0.9999));
    parallel.or(directions().next()).expect("a side has edges")
}

fn longest_edge(side: &Side) -> usize {
    let lengths = polygon::edges(&side.corners).map(|(from, to)| from.distance(to)).enumerate();
    lengths.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

fn texture_places(mapping: Mapping, side: &Side, positions: &[Vec3]) -> Vec<Vec2> {
    let (right, normal) = (grain(side), side.plane.normal);
    let flat = |position: Vec3| Vec2::new(position.dot(right), position.dot(right.cross(normal)));
    let extent = polygon::bounds(side.corners.iter().map(|&corner| flat(corner).extend(0.0)));
    let (corner, size) = (extent.min.truncate(), (extent.max - extent.min).truncate());
    let place = |(index, &position): (usize, &Vec3)| match mapping {
        Mapping::Tiled(width) => flat(position) / width,
        Mapping::Ground(width) => position.truncate() * Vec2::new(1.0, -1.0) / width,
        Mapping::Centred(width) => position.truncate() * Vec2::new(1.0, -1.0) / width + 0.5,
        Mapping::Band(width) => (flat(position) - corner - size * Vec2::X / 2.0) / size.with_x(width),
        Mapping::Fitted if positions.len() == 4 => {
            [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X][(index + 4 - longest_edge(side)) % 4]
        }
        Mapping::Fitted => (flat(position) - corner) / size,
    };
    positions.iter().enumerate().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::layout;

    #[test]
    fn no_two_solids_show_the_same_piece_of_a_plane() {
        let scene = layout::scene();
        let rays = Rays::new(&scene.solids);
        let mut flickering = Vec::new();
        for shown in (0..scene.solids.len()).flat_map(|solid| shown(&scene, &rays, solid)) {
            for part in &shown.exposed {
                let sunk: Vec<_> = part.iter().map(|corner| corner - shown.side.plane.normal * 0.1).collect();
                let holders = rays.near(polygon::bounds(sunk.iter().copied())).filter(|solid| {
                    solid.planes().any(|plane| plane.normal.dot(shown.side.plane.normal) > 0.9999)
                        && !polygon::within(&sunk, solid.planes()).is_empty()
                });
                flickering.extend((holders.count() > 1).then(|| part[0].as_ivec3().to_array()));
            }
        }
        assert_eq!(flickering, [[0; 3]; 0]);
    }
}
