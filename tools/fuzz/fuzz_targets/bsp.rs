//! Maps: every index in one that is accepted can be followed, and traces through it make sense.
//!
//! The last bytes of the input, which the parser need not read, choose the traces.

#![no_main]

use std::sync::Arc;

use glam::{Vec3, vec3};
use harena_collision::{Body, Bounds, CollisionMap, Contents, Sweep, Trace, World};
use harena_formats::bsp::{self, Bsp, Child, Draft, Form, Lighting, Piece, SurfaceKind};
use harena_fuzz::{Input, seeds};

const QUERY_BYTES: usize = 96;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let Ok(bsp) = Bsp::parse("fuzz.bsp", bytes) else { return };
    check_tree(&bsp);
    check_surfaces(&bsp);
    if let Ok(map) = CollisionMap::new("fuzz.bsp", &bsp) {
        explore(Arc::new(map), &mut Input::new(&bytes[bytes.len() - QUERY_BYTES..]));
    }
});

fn first_inputs() -> Vec<Vec<u8>> {
    let piece = |form| Piece { form, contents: Contents::SOLID.bits(), surface_flags: 0 };
    let cube = |half: f32| bsp::Bounds { min: Vec3::splat(-half), max: Vec3::splat(half) };
    let slope = bsp::Plane { normal: vec3(0.6, 0.0, 0.8), distance: 8.0 };
    let wedge = piece(Form::Brush(cube(64.0), vec![slope]));
    let row = |y: f32| [vec3(-128.0, y, 0.0), vec3(0.0, y, 128.0 - y), vec3(128.0, y, 0.0)];
    let hump = piece(Form::Patch(3, [-64.0, 0.0, 64.0].map(row).concat()));
    let worlds = [
        vec![vec![wedge.clone()]],
        vec![vec![hump.clone()]],
        vec![vec![wedge.clone(), hump.clone()], vec![wedge, hump]],
    ];
    let map = |(models, seed)| {
        let entity_text = "{ gridsize \"512 512 512\" }".to_owned();
        let mut file =
            Draft { bounds: cube(256.0), dividers: vec![-32.0, 32.0], models, entity_text }.to_bytes();
        // A draft leaves these out: one triangle, one fog, and a light grid of one sample.
        for (lump, length) in [(11, 12), (12, 72), (15, 8)] {
            let place = seeds::words(&[file.len() as i32, length]);
            file[8 + 8 * lump..][..8].copy_from_slice(&place);
            file.resize(file.len() + length as usize, 0);
        }
        [file, seeds::noise(seed, QUERY_BYTES)].concat()
    };
    worlds.into_iter().cycle().zip(0..12).map(map).collect()
}

fn check_tree(bsp: &Bsp) {
    for node in bsp.nodes() {
        assert!(bsp.planes()[node.plane].normal.is_finite());
        for child in [node.front, node.back] {
            match child {
                Child::Node(node) => assert!(node < bsp.nodes().len()),
                Child::Leaf(leaf) => assert!(leaf < bsp.leafs().len()),
            }
        }
    }
    for leaf in bsp.leafs() {
        assert!(leaf.area.is_none_or(|area| area < bsp.area_count().min(bsp::MAX_AREAS)));
        if let Some((visibility, cluster)) = bsp.visibility().zip(leaf.cluster) {
            assert!(visibility.row(cluster).unwrap().len() * 8 >= visibility.clusters());
        }
    }
    if let Some(grid) = bsp.light_grid() {
        assert_eq!(grid.counts.iter().product::<usize>(), grid.samples.len());
        assert!(grid.origin.is_finite() && grid.spacing.is_finite() && grid.spacing.min_element() > 0.0);
    }
}

fn check_surfaces(bsp: &Bsp) {
    for surface in bsp.surfaces() {
        let vertices = &bsp.vertices()[surface.vertices.clone()];
        let indices = &bsp.indices()[surface.indices.clone()];
        assert!(indices.len().is_multiple_of(3));
        assert!(indices.iter().all(|&index| vertices[index as usize].position.is_finite()));
        assert!(surface.shader < bsp.shaders().len() && surface.fog.is_none_or(|fog| fog < bsp.fogs().len()));
        if let Lighting::Lightmap(lightmap) = surface.lighting {
            assert!(lightmap < bsp.lightmaps().len());
        }
        if let SurfaceKind::Patch { width, height, .. } = surface.kind {
            assert_eq!((width * height, width % 2, height % 2), (vertices.len(), 1, 1));
        }
    }
}

fn explore(map: Arc<CollisionMap>, input: &mut Input) {
    let mut world = World::new(Arc::clone(&map));
    let model = map.inline_model(1);
    let bounds = model.map_or(Bounds::POINT.grown(16.0), |model| map.model_bounds(model));
    let (origin, angles, capsule) = (point(input), point(input), input.flag());
    let door = Body { origin, angles, bounds, model, capsule, contents: Contents::all(), owner: None };
    world.link(0, &door);
    world.set_portal(0, true);

    while !input.is_empty() {
        let start = point(input);
        let end = if input.flag() { start } else { point(input) };
        let bounds = Bounds::POINT.grown(input.pick(&[0.0, 15.0, 400.0]));
        let sweep = Sweep { start, end, bounds, mask: Contents::all(), capsule: input.flag() };
        check_trace(&map.trace(&sweep));
        check_trace(&world.trace(&[Some(door)][..], &sweep, None).0);
        world.contents_at(&[Some(door)][..], start, None);
        world.in_pvs(start, end, false);
        world.sees(&world.viewpoint(start), 0);
    }
}

/// A module is given these numbers, and may be stopped for passing on one that is not finite.
fn check_trace(trace: &Trace) {
    assert!((0.0..=1.0).contains(&trace.fraction), "{trace:?}");
    assert!(trace.end.is_finite() && trace.normal.is_finite() && trace.distance.is_finite(), "{trace:?}");
}

fn point(input: &mut Input) -> Vec3 {
    Vec3::from([(); 3].map(|()| 2.0 * f32::from(input.byte().cast_signed())))
}
