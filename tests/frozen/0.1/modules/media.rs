//! The syscalls that cgame and ui share, and a picture that is drawn from records or from words.

use crate::common::{at, show};
use crate::harena::engine::geometry::Vec3;
use crate::harena::engine::graphics::*;
use crate::harena::engine::{audio, cinema, cvars, graphics, keys};

const MODEL: &str = "models/players/sarge/upper.md3";
const SKIN: &str = "models/players/sarge/upper_red.skin";
const AXES: Axes = (at(1.0, 0.0, 0.0), at(0.0, 1.0, 0.0), at(0.0, 0.0, 1.0));
const EYE: Orientation = Orientation { origin: at(0.0, 0.0, 0.0), axes: AXES };
const POSE: Pose = Pose { from: 10, to: 20, fraction: 0.25 };
const CORNER: Rect = Rect { position: xy(10.0, 20.0), size: xy(60.0, 40.0) };

const fn xy(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

pub fn tour() {
    let model = register_model(MODEL).expect("the game's data");
    let sound = audio::register_sound("sound/misc/w_pkup.wav").expect("the game's data");
    let emitter = audio::Emitter { entity: 100, origin: at(50.0, 0.0, 0.0) };
    let looped = audio::Looped { sound, emitter, velocity: at(0.0, 0.0, 0.0), ambient: false };
    show! {
        screen_size();
        register_model("nothing.md3");
        register_font("*regular", 16).map(|font| ("glyphs", font.glyphs.len()));
        remap_shader("smokePuff", "smokePuff", 0);
        model_bounds(model);
        tag(model, POSE, "tag_head").map(|_| "tag_head");

        audio::duration(sound) > 0;
        audio::play(sound, audio::Source::Point(emitter), 9);
        audio::update(audio::Listener { entity: 0, ears: EYE, underwater: false }, &[emitter], &[looped]);
        audio::stop(audio::Playing::Channel((100, 9)));
        audio::play_music("sound/misc/w_pkup.wav", None);
        audio::stop_music();

        cinema::open("nothing.roq", cinema::Ending::Hold, true);
        cinema::advance(1);
        cinema::draw(1, CORNER);
        cinema::close(1);

        keys::is_down(32);
        keys::name(178);
        keys::binding(107);
        keys::bound_to("+zoom; +speed");
    }
}

/// Draws the same from records, or from words if the cvar `packed` is 1.
pub fn draw() {
    let shader = |name| register_shader(name, ShaderUse::Mipmapped).expect("the game's data");
    let (puff, rail, letters) = (shader("smokePuff"), shader("railCore"), shader("gfx/2d/bigchars"));
    let (id, skin) = (register_model(MODEL).unwrap(), register_skin(SKIN).unwrap());
    let view = View {
        viewport: Rect { position: xy(0.0, 0.0), size: screen_size() },
        fov: xy(90.0, 74.0),
        eye: EYE,
        time: 1000,
        hidden_areas: None,
        hyperspace: false,
        texts: Vec::new(),
    };
    let (lit_at, turned) = (at(40.0, 0.0, 0.0), (at(0.0, 1.0, 0.0), at(-1.0, 0.0, 0.0), at(0.0, 0.0, 1.5)));
    let lights =
        [Light { origin: at(20.0, 0.0, 20.0), radius: 200.0, color: at(1.0, 1.0, 0.5), additive: false }];
    let corners = [(at(60.0, 50.0, -10.0), 0.0), (at(60.0, 20.0, -10.0), 1.0), (at(60.0, 30.0, -40.0), 0.5)];

    if cvars::get("packed").as_deref() != Some("1") {
        let entity = |form, origin, shader, color, flags| Entity {
            form,
            origin,
            shader,
            color,
            shader_start: 100,
            texture_scroll: xy(0.0, 0.0),
            flags,
        };
        let (skin, shadow_plane, plain) = (Some(skin), None, EntityFlags::empty());
        let model =
            Model { id, axes: turned, pose: POSE, skin, lighting_origin: lit_at, variant: 0, shadow_plane };
        let sprite = Form::Sprite(Sprite { radius: 12.0, rotation: 30.0 });
        let entities = [
            entity(Form::Model(model), at(60.0, 0.0, -10.0), None, !0, EntityFlags::MIN_LIGHT),
            entity(sprite, at(60.0, -35.0, 20.0), Some(puff), 0xff00_80ff, plain),
            entity(sprite, at(60.0, 0.0, 30.0), Some(puff), !0, EntityFlags::THIRD_PERSON),
            entity(
                Form::RailCore(at(60.0, -50.0, -30.0)),
                at(60.0, 0.0, -35.0),
                Some(rail),
                0xff00_ff00,
                plain,
            ),
            entity(Form::Lightning(at(60.0, -55.0, 0.0)), at(60.0, -25.0, 0.0), Some(rail), !0, plain),
            entity(Form::RailRings(at(90.0, 80.0, 10.0)), at(90.0, -10.0, 55.0), Some(puff), !0, plain),
            entity(Form::Beam(at(60.0, -20.0, -15.0)), at(60.0, -50.0, -20.0), None, !0, plain),
        ];
        let vertex = |(position, u)| Vertex { position, texture: xy(u, u * u), color: 0xffff_8000 };
        draw_scene(
            &view,
            &entities,
            &[Polygon { shader: puff, vertices: corners.map(vertex).into() }],
            &lights,
        );
        let texture = (xy(0.0, 0.25), xy(0.5, 0.375));
        return draw_quads(&[
            Quad { rect: CORNER, texture, color: 0xff80_0000, shader: None },
            Quad { rect: CORNER, texture, color: 0xff00_ffff, shader: Some(letters) },
        ]);
    }

    let bits = |numbers: &[f32]| numbers.iter().map(|number| number.to_bits()).collect::<Vec<_>>();
    let point = |Vec3 { x, y, z }| bits(&[x, y, z]);
    let entity = |origin, shader, color, flags, case, held: Vec<u32>| {
        let mut words = [point(origin), vec![shader, color, 100, 0, 0, flags, case], held].concat();
        words.resize(30, 0);
        words
    };
    let axes = [turned.0, turned.1, turned.2].map(point).concat();
    let model = [vec![id], axes, vec![10, 20], bits(&[0.25]), vec![skin], point(lit_at)].concat();
    let entities = [
        entity(at(60.0, 0.0, -10.0), 0, !0, 1, 0, model),
        entity(at(60.0, -35.0, 20.0), puff, 0xff00_80ff, 0, 1, bits(&[12.0, 30.0])),
        entity(at(60.0, 0.0, 30.0), puff, !0, 2, 1, bits(&[12.0, 30.0])),
        entity(at(60.0, 0.0, -35.0), rail, 0xff00_ff00, 0, 2, bits(&[60.0, -50.0, -30.0])),
        entity(at(60.0, -25.0, 0.0), rail, !0, 0, 3, bits(&[60.0, -55.0, 0.0])),
        entity(at(90.0, -10.0, 55.0), puff, !0, 0, 4, bits(&[90.0, 80.0, 10.0])),
        entity(at(60.0, -50.0, -20.0), 0, !0, 0, 5, bits(&[60.0, -20.0, -15.0])),
    ];
    let vertex =
        |(position, u): (Vec3, f32)| [point(position), bits(&[u, u * u]), vec![0xffff_8000]].concat();
    let polygon = [vec![puff, 3], corners.map(vertex).concat()].concat();
    graphics::draw_packed_scene(&view, &entities.concat(), &polygon, &lights);
    let place = bits(&[10.0, 20.0, 60.0, 40.0, 0.0, 0.25, 0.5, 0.375]);
    draw_packed_quads(&[&place[..], &[0xff80_0000, 0], &place[..], &[0xff00_ffff, letters]].concat());
}
