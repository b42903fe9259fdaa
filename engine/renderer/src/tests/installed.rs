//! OpenArena's own content.

use std::collections::HashSet;

use harena_formats::shader::Script;

use super::*;
use crate::back::wgsl;
use crate::frame::{Binding, Sampling, TextureId};
use crate::material::{Material, Usage};

/// Every file under `folder` with `extension`, by its full name.
fn find(vfs: &Vfs, folder: &str, extension: &str) -> HashSet<String> {
    let mut found: HashSet<_> =
        vfs.list(folder, extension).iter().map(|name| format!("{folder}/{name}")).collect();
    for inner in vfs.list(folder, "/") {
        found.extend(find(vfs, &format!("{folder}/{}", inner.trim_end_matches('/')), extension));
    }
    found
}

#[test]
fn every_script_parses_and_yields_valid_wgsl() {
    let vfs = Studio::installed().vfs;
    let image = Binding { texture: TextureId(0), sampling: Sampling { clamped: false, mipmapped: true } };
    let (mut codes, mut count) = (HashSet::new(), 0);
    for file in find(&vfs, "scripts", ".shader") {
        let script = Script::parse(&file, &vfs.read(&file).unwrap());
        assert_eq!(script.error, None);
        for definition in script.definitions {
            let shader = definition.shader.unwrap();
            let images = vec![vec![image]; shader.stages.len()];
            let material = Material::new(&shader, Usage::Lightmapped, images, &PLAIN);
            codes.extend(material.pipelines(true).map(|(pipeline, _)| pipeline.code));
            count += 1;
        }
    }
    // Each program is slow to compile, so shaders must share them.
    assert!(count > 1000 && codes.len() < 40, "{count} shaders in {} programs", codes.len());
    codes.into_iter().for_each(|code| drop(wgsl::tests::validated(code)));
}

#[test]
fn a_film_in_a_shader_plays_on_however_slow_the_frames_are() {
    let logo = Studio::installed().vfs.read("video/idlogo.roq").unwrap();
    let mut studio = Studio::new("screen { { videoMap logo } }", &[("video/logo.roq", logo)]);
    let shots = [0, 1000, 2000, 3000, 4000].map(|time| {
        studio.cover("screen");
        studio.shoot_at(time)
    });
    assert!(shots[0].0.rgb() != shots[4].0.rgb());
}
