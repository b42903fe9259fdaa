//! Made-up maps, and the tests that use them.

mod brushes;
mod entities;
mod maps;
mod patches;
mod shapes;
mod sight;

use std::sync::Arc;

use glam::{Vec3, vec3};
use harena_formats::FormatError;
use harena_formats::bsp::{self, Bsp, Draft, Form, Piece};

use crate::*;

const PLAYER: Bounds = Bounds::new(vec3(-15.0, -15.0, -24.0), vec3(15.0, 15.0, 32.0));
const STOPS_PLAYER: Contents = Contents::SOLID.union(Contents::PLAYER_CLIP).union(Contents::BODY);

fn cube(half_size: f32) -> Bounds {
    Bounds::POINT.grown(half_size)
}

fn piece(form: Form, contents: Contents, surface: SurfaceFlags) -> Piece {
    Piece { form, contents: contents.bits(), surface_flags: surface.bits() }
}

fn box_form(min: [f32; 3], max: [f32; 3]) -> Form {
    Form::Brush(bsp::Bounds { min: min.into(), max: max.into() }, Vec::new())
}

fn solid(form: Form) -> Piece {
    piece(form, Contents::SOLID, SurfaceFlags::empty())
}

/// Its top is at zero.
fn floor() -> Piece {
    piece(
        box_form([-1000.0, -1000.0, -16.0], [1000.0, 1000.0, 0.0]),
        Contents::SOLID,
        SurfaceFlags::METAL_STEPS,
    )
}

/// Rises at 45 degrees from x = 0 to x = 100.
fn ramp() -> Piece {
    let slope = bsp::Plane { normal: vec3(-1.0, 0.0, 1.0).normalize(), distance: 0.0 };
    solid(Form::Brush(bsp::Bounds { min: vec3(0.0, -100.0, 0.0), max: Vec3::splat(100.0) }, vec![slope]))
}

/// A parabola over x from -128 to 128, facing up, whose crest at x = 0 is `height` high.
fn hump(height: f32) -> Piece {
    let row = |y| [vec3(-128.0, y, 0.0), vec3(0.0, y, 2.0 * height), vec3(128.0, y, 0.0)];
    piece(Form::Patch(3, [-64.0, 0.0, 64.0].map(row).concat()), Contents::SOLID, SurfaceFlags::SLICK)
}

/// Four rooms, divided at x = -400, 0 and 400. The first model is the world.
fn draft(models: Vec<Vec<Piece>>) -> Draft {
    Draft {
        bounds: bsp::Bounds { min: vec3(-1000.0, -1000.0, -500.0), max: Vec3::splat(1000.0) },
        dividers: vec![-400.0, 0.0, 400.0],
        models,
        entity_text: String::new(),
    }
}

fn load(bytes: &[u8]) -> Result<CollisionMap, FormatError> {
    CollisionMap::new("maps/draft.bsp", &Bsp::parse("maps/draft.bsp", bytes)?)
}

fn map_of(world: Vec<Piece>) -> CollisionMap {
    load(&draft(vec![world]).to_bytes()).unwrap()
}

/// A floor, and as model 1 a door 16 thick along x and 200 wide along y.
fn world_with_door() -> (World, Body) {
    let door = solid(box_form([-8.0, -100.0, 0.0], [8.0, 100.0, 100.0]));
    let map = Arc::new(load(&draft(vec![vec![floor()], vec![door]]).to_bytes()).unwrap());
    let model = map.inline_model(1);
    let door = Body {
        model,
        bounds: map.model_bounds(model.unwrap()),
        contents: Contents::all(),
        ..Body::default()
    };
    (World::new(map), door)
}

fn player_at(x: f32) -> Body {
    Body { origin: vec3(x, 0.0, 30.0), bounds: PLAYER, contents: Contents::BODY, ..Body::default() }
}

fn walk(start: [f32; 3], end: [f32; 3]) -> Sweep {
    Sweep { bounds: PLAYER, ..shot(start, end) }
}

fn stand(at: [f32; 3]) -> Sweep {
    walk(at, at)
}

fn shot(start: [f32; 3], end: [f32; 3]) -> Sweep {
    Sweep::ray(start.into(), end.into(), STOPS_PLAYER)
}

fn rounded(sweep: Sweep) -> Sweep {
    Sweep { capsule: true, ..sweep }
}

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 0.01), "{actual} is not near {expected:?}");
}
