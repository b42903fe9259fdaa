use glam::{Affine2, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const EVERYTHING: &str = "// A comment.\r
textures/a/Everything\r
{\r
    qer_editorimage a.tga\r
    q3map_sun 1 1 1 100 90 0\r
    SurfaceParm nodlight\r
    tessSize 64\r
    light 100\r
    cull disable\r
    sort 11.5\r
    noMipMaps\r
    polygonOffset\r
    entityMergable\r
    clampTime 2\r
    fogParms ( 1 0.5 0 ) 256 128 128\r
    deformVertexes wave 100 triangle 1 2 0.25 4\r
    deformVertexes move 0 0 3 sin 0 1 0 0.1\r
    deformVertexes autoSprite2\r
    deformVertexes bulge 1 2 3\r
    {\r
        animMap 5 a.tga b.tga\r
        blendFunc GL_ONE GL_ONE_MINUS_SRC_COLOR\r
        alphaFunc GE128\r
        depthFunc equal\r
        depthWrite\r
        rgbGen const ( 0.5, .25f -1e1 )\r
        alphaGen portal\r
        tcGen vector ( 1 0 0 ) ( 0 1 0 )\r
        tcMod transform 1 2 3 4 5 6\r
        tcMod scroll 1 2 surplus\r
        tcMod scale 2\r
        detail\r
    }\r
}\r
";

fn shader(body: &str) -> Result<Shader, FormatError> {
    Script::parse("a.shader", format!("name\n{{\n{body}\n}}").as_bytes()).definitions.remove(0).shader
}

fn stage(body: &str) -> Stage {
    shader(&format!("{{\nmap a\n{body}\n}}")).unwrap().stages.remove(0)
}

#[test]
fn every_kind_of_keyword_is_read_whatever_its_case_and_line_ending() {
    let mut script = Script::parse("a.shader", EVERYTHING.as_bytes());
    let Definition { name, shader } = script.definitions.remove(0);
    let shader = shader.unwrap();
    assert_eq!((&*name, script.error), ("textures/a/Everything", None));
    assert!(shader.sun.unwrap().abs_diff_eq(Vec3::Y, 1e-6));
    let stage = Stage {
        map: Map::Animation { rate: 5.0, frames: vec!["a.tga".into(), "b.tga".into()] },
        blend: Blend { source: Factor::One, destination: Factor::OneMinusStageColor },
        alpha_test: Some(AlphaTest::AtLeastHalf),
        depth_test: DepthTest::Equal,
        depth_write: true,
        color: ColorSource::Constant(Vec3::new(0.5, 0.25, -10.0)),
        alpha: AlphaSource::Portal(256.0),
        coordinates: Coordinates::Projected([Vec3::X, Vec3::Y]),
        texture_mods: vec![
            TextureMod::Transform(Affine2::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])),
            TextureMod::Scroll(Vec2::new(1.0, 2.0)),
        ],
        detail: true,
    };
    let wave = Wave { shape: WaveShape::Triangle, base: 1.0, amplitude: 2.0, phase: 0.25, frequency: 4.0 };
    let bob = Wave { amplitude: 1.0, frequency: 0.1, ..Wave::default() };
    let expected = Shader {
        stages: vec![stage],
        deforms: vec![
            Deform::Wave { spread: 0.01, wave },
            Deform::Move(Vec3::Z * 3.0, bob),
            Deform::AxialSprite,
        ],
        explicit_sort: Some(11.5),
        sides: Sides::Both,
        polygon_offset: true,
        no_mipmaps: true,
        no_picmip: true,
        clamp_time: Some(2.0),
        sky: None,
        fog: Some(Fog { color: Vec3::new(1.0, 0.5, 0.0), opaque_depth: 256.0 }),
        bounds_fog: false,
        ignores_lights: true,
        ignores_marks: false,
        sun: shader.sun,
        remarks: vec![FormatError::new(
            "a.shader",
            "line 31: textures/a/Everything: a value after tcmod is missing or unknown",
        )],
        defined_at: Some(("a.shader".into(), 2)),
    };
    assert_eq!(shader, expected);
}

#[test]
fn a_stages_defaults_follow_its_blend() {
    let defaults = |body| (stage(body).color, stage(body).depth_write);
    assert_eq!(defaults(""), (ColorSource::IdentityLighting, true));
    assert_eq!(defaults("blendFunc GL_ONE GL_ZERO"), (ColorSource::IdentityLighting, true));
    assert_eq!(defaults("blendFunc add"), (ColorSource::IdentityLighting, false));
    assert_eq!(defaults("blendFunc filter"), (ColorSource::Identity, false));
    assert_eq!(stage("rgbGen vertex").alpha, AlphaSource::Vertex);
    assert_eq!(stage("map $LightMap").coordinates, Coordinates::Lightmap);
    assert_eq!(stage("blendFunc GL_DST_COLOR GL_ONE_MINUS_DST_ALPHA").blend, Blend::FILTER);
}

#[test]
fn the_drawing_order_follows_the_first_stage_unless_it_is_given() {
    let order = |body| shader(body).unwrap().sort();
    assert_eq!(order("{ map a }\n{ map b blendFunc add }"), sort::OPAQUE);
    assert_eq!(order("{ map a blendFunc blend }"), sort::BLEND);
    assert_eq!(order("{ map a blendFunc blend depthWrite }"), sort::SEE_THROUGH);
    assert_eq!(order("polygonOffset { map a }"), sort::DECAL);
    assert_eq!(order("sort additive { map a }"), sort::ADDITIVE);
    assert_eq!(order("sort additive skyParms - 0 -"), sort::SKY);
    assert_eq!(order("surfaceparm fog"), sort::FOG);
}

#[test]
fn a_block_may_close_on_a_keywords_line() {
    let script =
        Script::parse("a.shader", b"a { q3map_x 1 { map a tcMod scroll 1 1 } }\nb { { animMap 1 c } }");
    let stages = |at: usize| script.definitions[at].shader.as_ref().unwrap().stages.len();
    assert_eq!((stages(0), stages(1), &script.error), (1, 1, &None));
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let shader = shader("qer_editorimage a.tga\rnopicmip\r{\rmap a\r}").unwrap();
    assert!(shader.no_picmip);
}

#[test]
fn each_kind_of_mistake_names_its_line_and_spoils_no_other_shader() {
    let never_closed = "line 2: a: its { is never closed";
    for (broken, complaint) in [
        ("a {\n{\nglitter\n}\n}", "line 4: a: unknown keyword \"glitter\" in a stage"),
        ("a {\nnopicmip\n{ map a }", never_closed),
        ("a {\n{ map a", never_closed),
        ("a {\n{ map a\n{ map b }\n}", never_closed),
        ("a { { map a } } }", "line 2: }: expected a name and then {"),
        ("a\n{ { map a } }\n{ map b }", "line 4: {: expected a name and then {"),
        ("a {\n{ map a\nrgbGen rainbow 1 2\n} }", "line 4: a: a value after rgbgen is missing or unknown"),
        ("a { { map a blendFunc GL_ONE GL_TWO } }", "line 2: a: unknown blend factor \"gl_two\""),
    ] {
        let text = format!(
            "before {{ {{ map x }} }}\n{broken}\nbare {{ surfaceparm fog }}\nafter\n{{ {{ map y }} }}"
        );
        let Script { definitions, error } = Script::parse("a.shader", text.as_bytes());
        let of_shaders = definitions
            .iter()
            .flat_map(|it| it.shader.clone().map_or_else(|error| vec![error], |it| it.remarks));
        assert_eq!(of_shaders.chain(error).next().unwrap().to_string(), format!("a.shader: {complaint}"));
        for name in ["before", "bare", "after"] {
            assert!(definitions.iter().any(|it| it.name == name && it.shader.is_ok()), "{name} in {text}");
        }
    }
}

#[test]
fn a_file_of_open_blocks_is_read_in_one_go() {
    let script = Script::parse("a.shader", &b"a {\n".repeat(100_000));
    assert_eq!(script.definitions.len(), 100_000);
}

#[test]
fn too_many_stages_or_changes_are_refused() {
    assert_eq!(shader(&"{ map a } ".repeat(8)).unwrap().stages.len(), 8);
    assert!(shader(&"{ map a } ".repeat(9)).unwrap_err().cause().ends_with("more than 8 stages"));
    assert!(shader(&format!("{{ map a\n{} }}", "tcMod rotate 1\n".repeat(9))).is_err());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_garbled_script_stays_within_the_limits(
        swaps in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 0..6),
        stray in any::<(prop::sample::Index, u8)>(),
    ) {
        let mut words: Vec<&str> = EVERYTHING.split_inclusive([' ', '\n']).filter(|word| *word != " ").collect();
        for [to, from] in swaps {
            let word = *from.get(&words);
            *to.get_mut(&mut words) = word;
        }
        let mut bytes = words.concat().into_bytes();
        *stray.0.get_mut(&mut bytes) = stray.1;
        let script = Script::parse("a.shader", &bytes);
        for shader in script.definitions.iter().filter_map(|definition| definition.shader.as_ref().ok()) {
            prop_assert!(shader.stages.len() <= MAX_STAGES && shader.deforms.len() <= MAX_DEFORMS);
            prop_assert!(shader.sort().is_finite());
        }
    }
}

#[test]
fn a_brace_in_quotes_opens_no_stage() {
    let script = Script::parse("f", b"a { \"{\" map x } portal { map y }");
    let error = script.definitions[0].shader.as_ref().unwrap_err();
    assert_eq!(error.cause(), "line 1: a: unknown keyword \"'{'\"");
}

#[test]
fn a_huge_file_is_refused() {
    let script = Script::parse("f", &b"a { }\n".repeat(MAX_SCRIPT_BYTES / 6 + 1));
    assert_eq!(script.definitions, []);
    assert_eq!(script.error.unwrap().cause(), "larger than the limit of 8 MiB");
}
