//! Models: one that is accepted can be indexed in every frame, and is in proportion to its file.

#![no_main]

use harena_formats::md3::Md3;
use harena_fuzz::seeds;

libfuzzer_sys::fuzz_target!(init: seeds::plant(|| seeds::installed("models", ".md3", 40)), |bytes: &[u8]| {
    let Ok(md3) = Md3::parse("fuzz.md3", bytes) else { return };
    assert!(md3.size_in_bytes() < (64 << 10) + 8 * bytes.len());
    assert!(!md3.frames().is_empty());
    for (frame, bounds) in md3.frames().iter().enumerate() {
        assert!(bounds.min.is_finite() && bounds.max.is_finite());
        assert_eq!(md3.tags(frame).len(), md3.tags(0).len());
        assert!(md3.tags(frame).iter().all(|tag| tag.origin.is_finite()));
    }
    for surface in md3.surfaces() {
        let vertices = surface.vertices(md3.frames().len() - 1);
        assert_eq!(surface.name(), surface.name().to_ascii_lowercase());
        for &corner in surface.triangles().as_flattened() {
            assert!(vertices[corner as usize].position().is_finite());
            assert!(surface.texture()[corner as usize].is_finite());
        }
    }
});
