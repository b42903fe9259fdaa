//! Lightmaps of each kind, Quake Live's maps, decals and remapped shaders, on the gallery's wall.

use glam::{Vec2, Vec3};
use harena_renderer::Settings;
use harena_scene::Vertex;

use super::gallery::{GREY, LIGHT, MAGENTA, WHITE};
use super::studio::{Studio, colors, plain};

/// The upper and lower half of each lightmapped panel.
const PANELS: [(u32, u32); 4] = [(16, 24), (16, 72), (48, 24), (48, 72)];
const INTO_THE_WALL: Vec3 = Vec3::new(20.0, 0.0, 0.0);

fn on_the_map(map: &str) -> Studio {
    let mut studio = Studio::with(&[]);
    studio.enter(map, plain());
    studio
}

/// A rectangle that faces -x.
fn outline(center: Vec3, half: Vec2) -> [Vec3; 4] {
    [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
        .map(|(y, z)| center + Vec3::new(0.0, y * half.x, z * half.y))
}

/// Negative for a piece that faces away from the eye.
fn area(pieces: &[Vec<Vec3>]) -> f32 {
    let fan = |piece: &Vec<Vec3>| {
        piece.windows(2).map(|it| (it[0] - piece[0]).cross(it[1] - piece[0]).x).sum::<f32>()
    };
    pieces.iter().map(fan).sum::<f32>() / 2.0
}

#[test]
fn light_is_the_same_from_the_map_from_images_beside_it_and_in_version_47() {
    let mut studio = Studio::with(&[]);
    for map in ["plain", "live", "external", "scripted"] {
        // Lightmaps keep their detail when textures lose theirs.
        studio.enter(map, Settings { picmip: 16, ..plain() });
        assert_eq!(
            colors(&studio.view(Vec::new(), Default::default()), PANELS),
            LIGHT.as_flattened(),
            "{map}"
        );
        assert_eq!(studio.renderer.take_warnings(), [""; 0]);
    }
}

#[test]
fn a_surface_whose_lightmap_is_damaged_is_lit_by_its_corners_and_the_image_is_named() {
    let mut studio = Studio::with(&[("maps/external/lm_0000.tga", b"junk")]);
    studio.enter("external", plain());
    assert_eq!(
        colors(&studio.view(Vec::new(), Default::default()), PANELS),
        [GREY, GREY, LIGHT[1][0], LIGHT[1][1]]
    );
    let warning = "maps/external.bsp: lightmap maps/external/lm_0000.tga: the file ends early";
    assert_eq!(studio.renderer.take_warnings(), [warning]);
}

#[test]
fn a_decal_lies_on_faces_curves_and_meshes_but_not_on_what_takes_no_marks() {
    let mut studio = Studio::with(&[]);
    for (marks_on_meshes, mesh) in [(true, MAGENTA), (false, GREY)] {
        studio.enter("plain", Settings { marks_on_meshes, ..plain() });
        let shader = studio.shader("gallery/mark");
        let pieces =
            studio.renderer.project_decal(&outline(Vec3::X * 64.0, Vec2::new(56.0, 12.0)), INTO_THE_WALL);
        let vertex = |position| Vertex { position, texture: Vec2::ZERO, color: [255; 4] };
        let polygons = pieces.into_iter().map(|piece| (shader, piece.into_iter().map(vertex)));

        let picture = studio.view(Vec::new(), polygons.collect());

        let inside = [(10, 38), (48, 58), (80, 48), (112, 42), (112, 54)];
        assert_eq!(colors(&picture, inside), [MAGENTA, MAGENTA, MAGENTA, mesh, GREY]);
        assert_eq!(colors(&picture, [(6, 40), (48, 62), (80, 30)]), [LIGHT[0][0], LIGHT[1][1], GREY]);
    }
}

#[test]
fn a_decal_is_cut_to_its_outline_and_reaches_only_what_is_near_and_faces_it() {
    let studio = on_the_map("plain");
    let covered = |x, projection| {
        area(&studio.renderer.project_decal(&outline(Vec3::new(x, 30.0, 0.0), Vec2::splat(8.0)), projection))
    };
    assert_eq!([45.0, 64.0, 83.0].map(|x| covered(x, INTO_THE_WALL).round()), [256.0; 3]);
    assert_eq!([43.0, 85.0].map(|x| covered(x, INTO_THE_WALL)), [0.0; 2]);
    // From behind, at a glance, and with no direction.
    for projection in [-INTO_THE_WALL, Vec3::new(8.0, 0.0, 20.0), Vec3::ZERO, Vec3::NAN] {
        assert_eq!(covered(64.0, projection), 0.0, "{projection}");
    }
    for corners in [&[][..], &[Vec3::X * 64.0; 5000], &outline(Vec3::X * 64.0, Vec2::MAX), &[Vec3::NAN; 4]] {
        assert_eq!(studio.renderer.project_decal(corners, INTO_THE_WALL).len(), 0);
    }
}

#[test]
fn a_remapped_shader_changes_wherever_it_is_used_and_keeps_each_surfaces_lightmap() {
    let mut studio = on_the_map("plain");
    let seen = |studio: &mut Studio| {
        colors(&studio.view(Vec::new(), Default::default()), [(8, 24), (24, 24), (112, 24)])
    };
    let before = seen(&mut studio);
    studio.renderer.remap_shader("Gallery/White.tga", "images/plain", 0.0).unwrap();
    studio.renderer.remap_shader("gallery/mesh", "gallery/mark", 0.0).unwrap();
    studio.renderer.remap_shader("gallery/mark", "gallery/mesh", 0.0).unwrap();
    assert_eq!(
        studio.renderer.remap_shader("gallery/mesh", "lost", 0.0).unwrap_err().to_string(),
        "lost: not found"
    );

    // Red light on the image's red and green quarters.
    assert_eq!(seen(&mut studio), [LIGHT[0][0], [0; 3], MAGENTA]);
    let later = studio.shader("gallery/white");
    assert_eq!(colors(&studio.show(later, 0), [(32, 24), (96, 72)]), [LIGHT[0][0], WHITE]);

    ["gallery/white", "gallery/mesh"]
        .iter()
        .for_each(|name| studio.renderer.remap_shader(name, name, 0.0).unwrap());
    assert_eq!(seen(&mut studio), before);
}
