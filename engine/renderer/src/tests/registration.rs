//! Names, ids and bad files.

use harena_scene::{ModelId, SkinId};

use super::*;
use crate::{AssetError, PictureFormat, UnknownId};

fn png(color: [u8; 3]) -> Vec<u8> {
    Picture::new(UVec2::ONE, color.to_vec()).encode(PictureFormat::Png).unwrap()
}

#[test]
fn case_slashes_and_extensions_do_not_change_an_id() {
    let mut studio = Studio::new("", &[("gfx/a.png", png(RED)), ("models/a.md3", files::model("red"))]);
    assert_eq!(studio.shader("gfx/a"), studio.shader("/GFX\\A.tga"));
    assert_ne!(studio.shader("gfx/a"), studio.shader("red"));
    let [first, second] =
        ["models/a.md3", "Models\\A.md3"].map(|name| studio.renderer.register_model(name).unwrap());
    assert_eq!(first, second);
}

#[test]
fn the_named_extension_is_tried_first_and_then_the_others() {
    let files = [("red.png", png(GREEN)), ("only.png", png(BLUE)), ("only.tga", b"junk".to_vec())];
    let mut studio =
        Studio::new("a { { map red.png } } b { { map red.jpg } } c { { map only.tga } }", &files);
    for (name, expected) in [("a", GREEN), ("b", RED), ("c", BLUE)] {
        studio.cover(name);
        studio.shoot().shows(MIDDLE, expected);
    }
}

#[test]
fn of_duplicate_shaders_the_first_in_the_file_listed_last_wins() {
    let files = [("scripts/zz.shader", b"a { { map green } } A { { map blue } }".to_vec())];
    let mut studio = Studio::new("a { { map red } }", &files);
    assert_eq!(studio.vfs.list("scripts", ".shader"), ["test.shader", "zz.shader"]);
    studio.cover("a");
    studio.shoot().shows(MIDDLE, GREEN);
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let files = [("bad.tga", b"junk".to_vec()), ("bad.md3", vec![0; 200])];
    let mut studio = Studio::new("odd { glitter }\nholed { { map lost.tga } }\nopen {", &files);
    let renderer = &mut studio.renderer;
    let mut shader = |name: &str| renderer.register_shader(name, ShaderUse::Sharp).unwrap_err();
    assert_eq!(shader("holed"), AssetError::Incomplete("scripts/test.shader: line 2: lost.tga".into()));
    assert_eq!(shader("bad").to_string(), "bad.tga: the file ends early");
    assert_eq!(shader("odd").to_string(), "scripts/test.shader: line 1: odd: unknown keyword \"glitter\"");
    assert!(matches!(shader(&"a".repeat(256)), AssetError::Limit(_)));
    let mut model = |name| renderer.register_model(name).unwrap_err().to_string();
    assert_eq!(model("bad.md3"), "bad.md3: header.magic: not an MD3 model");
    assert_eq!(model("*1"), "*1: not found");
    assert_eq!(renderer.register_skin("lost.skin"), Err(AssetError::Missing("lost.skin".into())));
    assert_eq!(renderer.take_warnings(), ["scripts/test.shader: line 3: open: its { is never closed"]);
}

#[test]
fn a_model_with_a_missing_shader_warns_when_it_is_first_drawn_with_it() {
    let mut studio = Studio::new("", &[("a.md3", files::model("lost"))]);
    let (shape, red) =
        (Shape::Model(model(studio.renderer.register_model("a.md3").unwrap())), studio.shader("red"));
    let warnings = [Some(red), None, None].map(|shader| {
        studio.renderer.draw_scene(&scene(&[entity(shape, Vec3::X * 64.0, shader)])).unwrap();
        studio.renderer.take_warnings().join("")
    });
    assert_eq!(warnings, ["", "a.md3: shader lost: lost: not found", ""]);
}

#[test]
fn an_unknown_id_is_an_error_and_draws_nothing() {
    let mut studio = Studio::new("", &[("a.md3", files::model("red"))]);
    let stale = studio.shader("red");
    studio.reset(PLAIN);
    let square = model(studio.renderer.register_model("a.md3").unwrap());
    let renderer = &mut studio.renderer;
    assert_eq!(renderer.draw_quads(&[quad(None), quad(Some(stale))]), Err(UnknownId::Shader(stale)));
    let mut draw = |other| {
        let entities = [square, other].map(|model| entity(Shape::Model(model), Vec3::X * 64.0, None));
        renderer.draw_scene(&scene(&entities))
    };
    assert_eq!(draw(model(ModelId(0))), Err(UnknownId::Model(ModelId(0))));
    assert_eq!(
        draw(harena_scene::Model { skin: Some(SkinId(7)), ..square }),
        Err(UnknownId::Skin(SkinId(7)))
    );
    studio.shoot().shows(MIDDLE, BLACK);
}

#[test]
fn images_survive_resets_whether_or_not_they_were_drawn_between_them() {
    let mut studio = Studio::new("", &[]);
    for resets in [1, 1, 2, 3] {
        studio.shader("green");
        (0..resets).for_each(|_| studio.reset(PLAIN));
        studio.cover("green");
        studio.shoot().shows(MIDDLE, GREEN);
    }
}
