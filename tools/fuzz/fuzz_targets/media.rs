//! Targa images, the WAV container, films and fonts. The other image and sound decoders are not ours.

#![no_main]

use glam::UVec2;
use harena_formats::roq::Movie;
use harena_formats::samples::{self, Composition};
use harena_formats::{font, tga, wav};
use harena_fuzz::seeds;

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| {
    film(bytes);
    fonts(bytes);
    if let Ok(image) = tga::decode("fuzz.tga", bytes) {
        assert_eq!(image.pixels.len(), image.size.element_product() as usize);
        assert!((1..=64 * bytes.len()).contains(&image.pixels.len()));
        let rgb = |image: &tga::Image| Vec::from_iter(image.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]));
        let again = tga::decode("again.tga", &tga::encode(image.size, &rgb(&image))).unwrap();
        assert_eq!((again.size, rgb(&again)), (image.size, rgb(&image)));
    }
    if let Ok(tidied) = wav::tidy("fuzz.wav", bytes) {
        assert!(tidied.len() <= bytes.len() + 2);
        assert_eq!(tidied, wav::chunk(b"RIFF", &tidied[8..]), "the container states its own length");
        assert_eq!(wav::tidy("again.wav", &tidied).as_ref(), Ok(&tidied));
    }
});

fn start() {
    seeds::plant(first_inputs);
    harena_fuzz::allow_caught_panics();
}

fn film(bytes: &[u8]) {
    let Ok(mut movie) = Movie::open("fuzz.roq", bytes.to_vec()) else { return };
    for _ in 0..8 {
        assert_eq!(movie.rgba().len(), 4 * movie.size().element_product() as usize);
        if movie.next_frame() != Ok(true) {
            break;
        }
    }
    let (mut soundtrack, mut values) = (movie.soundtrack(), Vec::new());
    while soundtrack.read(&mut values) {
        assert!(values.len() <= 2 * bytes.len());
    }
}

fn fonts(bytes: &[u8]) {
    fn check<Page>(font: font::Font<Page>) {
        assert_eq!(font.glyphs.len(), font::GLYPHS);
        for glyph in font.glyphs {
            assert!(glyph.advance.is_finite() && glyph.size.is_finite() && glyph.offset.is_finite());
            assert!(glyph.page.is_none_or(|page| page < font.pages.len()));
        }
    }
    font::parse("fuzz.dat", bytes).into_iter().for_each(check);
    font::rasterize("fuzz.ttf", bytes, 8).into_iter().for_each(check);
}

fn first_inputs() -> Vec<Vec<u8>> {
    let made = vec![
        tga::encode(UVec2::new(2, 3), &seeds::noise(1, 18)),
        samples::font_table("fonts/page"),
        samples::truetype(Composition::Plain),
        samples::opentype(Composition::Plain),
    ];
    [
        made,
        seeds::installed("video", ".roq", 1),
        seeds::installed("gfx", ".tga", 20),
        seeds::installed("sound", ".wav", 10),
    ]
    .concat()
}
