//! Turns a compiled map into the bytes of its file.

use std::collections::BTreeMap;

use glam::Vec3;
use harena_formats::bsp::{Bounds, Child, Plane, Shader, Vertex, Writer};

use super::light::GRID_SPACING;
use super::solid::Solid;
use super::tree::{self, Node, Tree};
use super::{Map, scene};
use crate::world::materials::{self, Material};

// Contents and surface flags, as map files number them.
const SOLID: u32 = 1;
const PLAYER_CLIP: u32 = 1 << 16;
const TRIGGER: u32 = 1 << 30;
const SKY: u32 = 1 << 2;
const NO_IMPACT: u32 = 1 << 4;
const NO_DRAW: u32 = 1 << 7;

impl Map<'_> {
    /// `keys` are those of the world's entity.
    pub fn to_bsp(&self, keys: &[(&str, &str)]) -> Vec<u8> {
        let (mut writer, scene, bounds) = (Writer::default(), self.scene, self.scene.bounds());
        let grid_size = format!("{} {} {}", GRID_SPACING.x, GRID_SPACING.y, GRID_SPACING.z);
        writer.entities(&scene::entity_text("worldspawn", &[keys, &[("gridsize", &grid_size)]].concat()));
        writer.entities(&scene.entity_text);
        let mut shader = |name: &str, contents, surface_flags| {
            writer.shader(&Shader { name: materials::path(name), contents, surface_flags })
        };
        let drawn: BTreeMap<_, _> =
            materials::ALL.iter().map(|it| (it.name, shader(it.name, SOLID, 0))).collect();
        let (sky, clip) = (shader("sky", SOLID, SKY | NO_IMPACT), shader("clip", PLAYER_CLIP, NO_DRAW));
        let trigger = shader("trigger", TRIGGER, NO_DRAW);
        let number = |material: Material| drawn[material.name];

        for face in &self.faces {
            writer.face(
                number(face.material),
                face.lightmap,
                &Vec::from_iter(face.corners.iter().rev().copied()),
            );
        }
        let (outer, walls) = (Bounds { min: bounds.min - 16.0, max: bounds.max + 16.0 }, enclosure(bounds));
        for side in &cuboid(bounds).sides {
            let corner = |&position| Vertex { position, normal: -side.plane.normal, ..Vertex::default() };
            writer.face(sky, None, &Vec::from_iter(side.corners.iter().map(corner)));
        }
        let stones = scene.solids.iter().zip(scene.finishes.iter().map(|finish| number(finish.top)));
        let unseen = scene.clips.iter().map(|it| (it, clip)).chain(walls.iter().map(|it| (it, sky)));
        let brushes: Vec<_> = stones.chain(unseen).collect();
        brushes.iter().for_each(|&(solid, shader)| writer.brush(shader, solid.bounds, &solid.cuts()));
        writer.model(bounds);
        for solid in &scene.triggers {
            writer.brush(trigger, solid.bounds, &solid.cuts());
            writer.model(solid.bounds);
        }

        let tree = Tree::new(&Vec::from_iter(brushes.iter().map(|&(solid, _)| solid)), 4.0);
        write_tree(&mut writer, &tree, outer, self.faces.len() + 6);
        writer.light(&self.atlas.pages, &self.grid);
        writer.finish()
    }
}

fn cuboid(Bounds { min, max }: Bounds) -> Solid {
    let corner = |bits: u8| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
    Solid::hull(&Vec::from_iter((0..8).map(corner)))
}

/// Six walls around `inside`.
fn enclosure(inside: Bounds) -> Vec<Solid> {
    let outer = Bounds { min: inside.min - 16.0, max: inside.max + 16.0 };
    let pair = |axis| {
        [tree::halves(outer, axis, inside.min[axis])[0], tree::halves(outer, axis, inside.max[axis])[1]]
    };
    (0..3).flat_map(pair).map(cuboid).collect()
}

/// Every leaf sees every other, so it is enough that the first lists the surfaces.
fn write_tree(writer: &mut Writer, tree: &Tree, bounds: Bounds, surfaces: usize) {
    let mut counts = [0, 0];
    let mut next = |kind: usize| {
        counts[kind] += 1;
        counts[kind] - 1
    };
    let number = |node: &Node| match node {
        Node::Split { .. } => Child::Node(next(0)),
        Node::Leaf(_) => Child::Leaf(next(1)),
    };
    let numbers: Vec<_> = tree.nodes.iter().map(number).collect();
    let (mut surfaces, mut spaces) = (Vec::from_iter(0..surfaces), vec![bounds; tree.nodes.len()]);
    for (index, node) in tree.nodes.iter().enumerate() {
        match *node {
            Node::Split { axis, at, above } => {
                let plane = Plane { normal: Vec3::AXES[axis], distance: at };
                writer.node(plane, [numbers[above], numbers[index + 1]], spaces[index]);
                [spaces[index + 1], spaces[above]] = tree::halves(spaces[index], axis, at);
            }
            Node::Leaf(ref brushes) => writer.leaf(spaces[index], &std::mem::take(&mut surfaces), brushes),
        }
    }
}
