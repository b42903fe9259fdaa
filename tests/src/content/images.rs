//! Images in every form, good and bad.

use glam::UVec2;
use harena_scene::ShaderUse;
use image::ImageFormat;

use super::gallery::{self, BLACK, BLUE, GREEN, QUARTERS, RED, encode};
use super::studio::{Studio, colors, plain};

const MIDDLES: [(u32, u32); 4] = [(32, 24), (96, 24), (32, 72), (96, 72)];

fn flat(color: [u8; 3], format: ImageFormat) -> Vec<u8> {
    encode(image::RgbImage::from_pixel(8, 8, image::Rgb(color)), format)
}

#[test]
fn every_form_of_every_format_is_drawn_upright_and_in_its_colours() {
    let mut studio = Studio::with(&[]);
    for (file, _) in gallery::images() {
        let shader = studio.shader(file);
        let wanted = if file.contains("grey") { QUARTERS.map(|[red, ..]| [red; 3]) } else { QUARTERS };
        assert_eq!(colors(&studio.show(shader, 0), MIDDLES), wanted, "{file}");
    }
    assert_eq!(studio.renderer.take_warnings(), [""; 0]);
}

#[test]
fn a_targa_keeps_its_alpha_even_if_its_header_counts_none() {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 0];
    let mut studio = Studio::with(&[("faint.tga", &[&header[..], &[0, 0, 255, 64]].concat())]);
    let shader = studio.shader("faint");
    assert_eq!(colors(&studio.show(shader, 0), [(64, 48)]), [[64, 0, 0]]);
}

#[test]
fn a_bad_image_is_named_with_its_cause_and_gives_way_to_a_good_one_of_another_format() {
    let mut huge = flat(RED, ImageFormat::Bmp);
    huge[18..22].copy_from_slice(&60_000i32.to_le_bytes());
    let (photo, drawing) = (flat(RED, ImageFormat::Jpeg), flat(GREEN, ImageFormat::Png));
    let mut studio = Studio::with(&[
        ("huge.bmp", &huge),
        ("cut.jpg", &photo[..40]),
        ("cut.png", &drawing[..40]),
        ("empty.pcx", b""),
        ("twin.tga", b"junk"),
        ("twin.png", &drawing),
    ]);
    let mut error = |name| studio.renderer.register_shader(name, ShaderUse::Sharp).unwrap_err().to_string();
    assert_eq!(error("huge"), "huge.bmp: 60000 by 8 pixels; each side must be from 1 to 8192");
    assert!(error("cut.png").starts_with("cut.png: ") && error("empty").starts_with("empty.pcx: "));
    let shader = studio.shader("twin.tga");
    assert_eq!(colors(&studio.show(shader, 0), [(64, 48)]), [GREEN]);
}

#[test]
fn only_scripts_in_their_own_folder_count_whatever_the_editors_list_says() {
    let mut studio = Studio::with(&[
        ("scripts/shaderlist.txt", b"another"),
        (
            "scripts/marked.shader",
            b"\xEF\xBB\xBFmarked\r\n{\r\nqer_trans 0.5\r\n{\r\nMAP /Images\\Plain.TGA\r\n}\r\n}\r\n",
        ),
        ("models/stray.shader", b"stray { { map $whiteimage \n } }"),
    ]);
    let shader = studio.shader("marked");
    assert_eq!(colors(&studio.show(shader, 0), MIDDLES), QUARTERS);
    assert_eq!(
        studio.renderer.register_shader("stray", ShaderUse::Sharp).unwrap_err().to_string(),
        "stray: not found"
    );
}

#[test]
fn a_loose_image_or_script_that_is_edited_shows_after_a_restart() {
    let script = |image: &str| format!("edited {{ {{ map {image} \n }} }}");
    let (red, blue) = (flat(RED, ImageFormat::Png), flat(BLUE, ImageFormat::Png));
    let mut studio =
        Studio::with(&[("a.png", &red), ("b.png", &red), ("scripts/a.shader", script("a").as_bytes())]);
    let mut seen = Vec::new();
    for (file, bytes) in [("a.png", &red[..]), ("a.png", &blue), ("scripts/a.shader", script("b").as_bytes())]
    {
        std::fs::write(studio.home.path(&format!("base/{file}")), bytes).unwrap();
        studio.renderer.reset(studio.vfs.clone(), plain());
        let shader = studio.shader("edited");
        seen.extend(colors(&studio.show(shader, 0), [(64, 48)]));
    }
    assert_eq!(seen, [RED, BLUE, RED]);
}

#[test]
fn a_canvas_shows_its_latest_picture_at_any_size() {
    let mut studio = Studio::with(&[]);
    let first = studio.renderer.set_canvas(3, UVec2::ONE, &[255, 0, 0, 255]);
    assert_eq!(colors(&studio.show(first, 0), [(64, 48)]), [RED]);
    let second = studio.renderer.set_canvas(3, UVec2::new(1, 2), &[0, 255, 0, 255, 0, 0, 255, 255]);
    assert_eq!((second, colors(&studio.show(first, 0), [(64, 4), (64, 92)])), (first, [GREEN, BLUE]));
    studio.renderer.set_canvas(3, UVec2::MAX, &[1, 2, 3]);
    assert_eq!(colors(&studio.show(first, 0), [(64, 48)]), [BLACK]);
}

#[test]
fn a_shader_plays_its_film_and_one_that_is_missing_is_named_and_black() {
    let film = crate::home::installed().read("video/idlogo.roq").unwrap();
    let mut studio =
        Studio::with(&[("video/idlogo.roq", &film), ("scripts/a.shader", b"dark { { videoMap lost \n } }")]);
    let screen = studio.shader("gallery/screen");
    let frames: Vec<_> = (0..20).map(|step| studio.show(screen, 100 * step)).collect();
    assert!(crate::pictures::difference(&frames[0], &frames[19]) > 0.02);

    let dark = studio.shader("dark");
    assert_eq!(crate::pictures::colors(&studio.show(dark, 0)), 1);
    assert_eq!(studio.renderer.take_warnings(), ["video/lost.roq: not found"]);
}

#[test]
fn damaged_films_are_read_once_each_and_only_so_many_of_them() {
    let names: Vec<_> = (0..17).map(|number| format!("video/{number}.roq")).collect();
    let script: String =
        (0..34).map(|at| format!("screen{at} {{ {{ videoMap {} \n }} }}\n", at / 2)).collect();
    let films = names.iter().map(|name| (name.as_str(), &b"junk"[..]));
    let mut studio =
        Studio::with(&films.chain([("scripts/a.shader", script.as_bytes())]).collect::<Vec<_>>());
    (0..34).for_each(|at| _ = studio.shader(&format!("screen{at}")));
    let warnings = studio.renderer.take_warnings();
    assert_eq!(warnings[16..], ["video/16.roq: shaders show over 16 films or 256 MiB"]);
}
