//! Targa images and the WAV container. The other image and sound decoders are not ours.

#![no_main]

use glam::UVec2;
use harena_formats::{tga, wav};
use harena_fuzz::seeds;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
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

fn first_inputs() -> Vec<Vec<u8>> {
    let made = tga::encode(UVec2::new(2, 3), &seeds::noise(1, 18));
    [vec![made], seeds::installed("gfx", ".tga", 20), seeds::installed("sound", ".wav", 10)].concat()
}
