//! Models: one that is accepted can be indexed and posed.

#![no_main]

use harena_formats::iqm::Iqm;
use harena_formats::md3::Md3;
use harena_formats::mdr::Mdr;
use harena_formats::samples::{Arm, Encoding};
use harena_fuzz::seeds;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    md3(bytes);
    mdr(bytes);
    iqm(bytes);
});

fn first_inputs() -> Vec<Vec<u8>> {
    let made = vec![Arm::mdr(false), Arm::mdr(true), Arm::iqm(Encoding::Usual)];
    [made, seeds::installed("models", ".md3", 40)].concat()
}

fn md3(bytes: &[u8]) {
    let Ok(md3) = Md3::parse("fuzz.md3", bytes) else { return };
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
}

fn mdr(bytes: &[u8]) {
    let Ok(mdr) = Mdr::parse("fuzz.mdr", bytes) else { return };
    let last = mdr.frames().last().expect("a frame");
    assert!(mdr.tags().iter().all(|tag| last.bones[tag.bone].is_finite()));
    for surface in mdr.levels().iter().flatten() {
        for &corner in surface.triangles.as_flattened() {
            let vertex = &surface.vertices[corner as usize];
            assert!(vertex.texture.is_finite() && vertex.posed(last).1.is_finite());
        }
    }
}

fn iqm(bytes: &[u8]) {
    let Ok(iqm) = Iqm::parse("fuzz.iqm", bytes) else { return };
    let skeleton = iqm.skeleton();
    let joints = skeleton.skinning([0, skeleton.frames().saturating_sub(1)], 0.5);
    assert_eq!(joints.len(), skeleton.joints().len());
    for mesh in iqm.meshes() {
        assert!(mesh.vertices.end <= iqm.vertices().len());
        for &corner in iqm.triangles()[mesh.triangles.clone()].as_flattened() {
            let vertex = &iqm.vertices()[corner as usize];
            assert!(vertex.position.is_finite() && vertex.texture.is_finite());
            assert!(
                joints.is_empty() || vertex.joints.iter().all(|&joint| usize::from(joint) < joints.len())
            );
        }
    }
}
