//! A lit room to show effects in. The player starts 256 units from the east wall, facing it.
//!
//! The north wall has a mirror and the south wall a portal. The western corners hold shallow and deep water.

use glam::{Vec2, Vec3};
use harena_formats::bsp::{Bounds, Draft, Edition, Form, Piece, Vertex};

use crate::home::Home;
use crate::numbers::{SOLID, WATER};

/// It rises only where a server has `g_enableDust 1`.
const DUST: u32 = 1 << 18;

const SHADERS: &str =
    "room/glass { portal \n { map $whiteimage \n blendFunc GL_ZERO GL_ONE \n depthWrite \n } }";

const ENTITIES: &str = r#"
{ "classname" "worldspawn" }
{ "classname" "info_player_deathmatch" "origin" "256 0 25" }
{ "classname" "misc_portal_surface" "origin" "256 490 96" }
{ "classname" "misc_portal_surface" "origin" "256 -490 96" "target" "camera" }
{ "classname" "misc_portal_camera" "origin" "0 0 60" "targetname" "camera" "roll" "90" "spawnflags" "4" }
"#;

/// A home with the map `room`, which has these entities too.
pub fn home(entities: &str) -> Home {
    let piece = |form, contents| Piece { form, contents, surface_flags: DUST };
    let block =
        |min: Vec3, max: Vec3, contents| piece(Form::Brush(Bounds { min, max }, Vec::new()), contents);
    let (middle, half) = (Vec3::Z * 160.0, Vec3::new(512.0, 512.0, 160.0));
    let mut pieces = Vec::new();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (center, reach) = (middle - normal * half, half * (1.0 - normal.abs()));
        let (front, back) = (center - reach, center + reach - normal * 32.0);
        pieces.push(block(front.min(back), front.max(back), SOLID));
        pieces.push(piece(face("textures/base_floor/concrete", center, normal, reach), SOLID));
    }
    for side in [1.0, -1.0] {
        let center = Vec3::new(256.0, 508.0 * side, 96.0);
        pieces
            .push(piece(face("room/glass", center, Vec3::NEG_Y * side, Vec3::new(128.0, 0.0, 96.0)), SOLID));
    }
    for (y, depth) in [(-384.0, 30.0), (384.0, 200.0)] {
        let (top, reach) = (Vec3::new(-384.0, y, depth), Vec3::new(128.0, 128.0, 0.0));
        pieces.push(block((top - reach).with_z(0.0), top + reach, WATER));
        pieces.push(piece(face("textures/liquids/clear_calm1", top, Vec3::Z, reach), WATER));
    }
    let draft = Draft {
        bounds: Bounds { min: Vec3::splat(-1024.0), max: Vec3::splat(1024.0) },
        dividers: Vec::new(),
        models: vec![pieces],
        entity_text: [ENTITIES, entities].concat(),
    };
    let map = draft.to_lit_bytes(&[[56; _]], Edition::Quake3);
    Home::default().with("baseoa/maps/room.bsp", map).with("baseoa/scripts/room.shader", SHADERS)
}

/// A rectangle that faces along an axis, and extends by `reach` along the other two.
fn face(shader: &str, center: Vec3, normal: Vec3, reach: Vec3) -> Form {
    let down = if normal.z == 0.0 { Vec3::NEG_Z } else { Vec3::X };
    let [right, down] = [normal.cross(down), down].map(|axis| axis * reach);
    let corners = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)].map(|at| Vertex {
        position: center + right * at.x + down * at.y,
        texture: at * Vec2::new(right.length(), down.length()) / 256.0,
        lightmap: Vec2::splat(0.5),
        normal,
        color: [128, 128, 128, 255],
    });
    Form::Face { shader: shader.to_owned(), lightmap: Some(0), corners: corners.into() }
}
