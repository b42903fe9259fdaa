//! Shader scripts: limits hold, numbers are finite, and a shader depends on nothing but its own block.

#![no_main]

use harena_formats::shader::{self, Map, Script, Shader};
use harena_formats::text;
use harena_fuzz::seeds;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let script = Script::parse("fuzz.shader", bytes);
    script.definitions.iter().flat_map(|definition| &definition.shader).for_each(check);

    let text = text::decode_file(bytes);
    let resaved = |text: &str| Script::parse("fuzz.shader", &[b"\xEF\xBB\xBF", &*text::encode(text)].concat());
    assert!(resaved(&format!("{text}\nportal {{ map x }}")).definitions.starts_with(&script.definitions));
    if !text.contains('"') {
        assert_eq!(resaved(&text.replace('\n', "\r\n")), script);
    }
});

/// A few of the shaders in each installed script.
fn first_inputs() -> Vec<Vec<u8>> {
    let files = seeds::installed("scripts", ".shader", usize::MAX);
    let texts: Vec<_> = files.iter().map(|file| text::decode_file(file)).collect();
    texts.iter().flat_map(|text| text.split_inclusive("\n}").step_by(5).map(text::encode)).collect()
}

fn check(shader: &Shader) {
    assert!(shader.stages.len() <= shader::MAX_STAGES && shader.deforms.len() <= shader::MAX_DEFORMS);
    assert!(shader.sort().is_finite() && shader.sun.is_none_or(|sun| sun.is_normalized()));
    let mut numbers = format!("{:?}", (&shader.deforms, shader.fog, shader.clamp_time));
    for stage in &shader.stages {
        assert!(stage.texture_mods.len() <= shader::MAX_TEXTURE_MODS);
        if let Map::Animation { rate, frames } = &stage.map {
            assert!(rate.is_finite() && (1..=shader::MAX_ANIMATION_FRAMES).contains(&frames.len()));
        }
        numbers += &format!("{:?}", (stage.color, stage.alpha, stage.coordinates, &stage.texture_mods));
    }
    assert!(!numbers.contains("NaN") && !numbers.contains("inf"), "{numbers}");
}
