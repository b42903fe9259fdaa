//! Registered fonts, drawn as a module would.

use glam::Vec2;
use harena_formats::samples::{self, Composition};
use harena_scene::{Quad, Rect};
use image::RgbImage;

use super::gallery::{BLACK, GREEN, RED, WHITE};
use super::studio::{Studio, colors};

/// A line whose baseline starts at (0, 64).
fn write(studio: &mut Studio, file: &str, size: u32, line: &[u8]) -> RgbImage {
    let (font, mut pen) = (studio.renderer.register_font(file, size).unwrap(), Vec2::new(0.0, 64.0));
    for glyph in line.iter().map(|&byte| font.glyphs[usize::from(byte)]) {
        let (rect, shader) =
            (Rect { position: pen + glyph.offset, size: glyph.size }, glyph.page.map(|it| font.pages[it]));
        studio
            .renderer
            .draw_quads(&[Quad { rect, texture: glyph.texture, color: [255; 4], shader }])
            .unwrap();
        pen.x += glyph.advance;
    }
    studio.shoot(0)
}

#[test]
fn outlines_are_sharp_at_each_size_that_is_asked_for() {
    let mut studio = Studio::with(&[]);
    for (file, unit) in [("fonts/a.ttf", 8), ("Fonts/A.otf", 8), ("fonts/a.ttf", 2)] {
        let picture = write(&mut studio, file, 8 * unit, b"LL");
        let (stem, bay, foot) = ((unit, 64 - 6 * unit), (2 * unit, 63 - unit), (11 * unit - 1, 63));
        assert_eq!(colors(&picture, [stem, bay, foot, (unit, 64)]), [WHITE, BLACK, WHITE, BLACK], "{file}");
        assert_eq!(crate::pictures::colors(&picture), 2, "{file}");
    }
}

#[test]
fn a_ready_made_font_is_cut_from_its_page_whatever_size_is_asked_for() {
    let picture = write(&mut Studio::with(&[]), "fonts/fontImage_16.dat", 99, b"AL");
    assert_eq!(colors(&picture, [(6, 53), (20, 67), (6, 50), (20, 69)]), [RED, GREEN, BLACK, BLACK]);
}

#[test]
fn a_font_that_cannot_be_used_is_named_and_there_are_only_so_many() {
    let (endless, pageless) = (samples::truetype(Composition::Endless), samples::font_table("lost"));
    let mut studio = Studio::with(&[("endless.ttf", &endless), ("pageless.dat", &pageless)]);
    let mut error = |name, size| studio.renderer.register_font(name, size).unwrap_err().to_string();
    assert_eq!(error("endless.ttf", 12), "endless.ttf: its outlines are too intricate to draw in time");
    assert_eq!(error("pageless.dat", 12), "pageless.dat: lost: not found");
    assert_eq!((0..255).map(|size| error("lost.ttf", size)).last().unwrap(), "lost.ttf: more than 256 fonts");
}
