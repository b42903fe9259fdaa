//! The verbs and wild calls that the cgame and ui puppets share.

use harena_sdk::bindings::cgame::harena::engine::{audio, graphics};

use crate::dice::{Dice, Text};
use crate::script::verdict;
use crate::wild::{any, calls, geometry, list, records, rolls};

const NOWHERE: geometry::Vec3 = geometry::Vec3 { x: f32::NAN, y: f32::INFINITY, z: 0.0 };

rolls! {
    graphics::EntityFlags => |dice| Self::from_bits_truncate(dice.below(256) as u8),
    graphics::ShaderUse => |dice| dice.pick(&[Self::Mipmapped, Self::Sharp]),
    graphics::Form => |dice| match dice.below(5) {
        0 => Self::Sprite(any(dice)),
        1 => Self::RailCore(any(dice)),
        2 => Self::Lightning(any(dice)),
        _ => Self::Model(any(dice)),
    },
    audio::Source => |dice| match dice.below(3) {
        0 => Self::Listener,
        1 => Self::Entity(any(dice)),
        _ => Self::Point(any(dice)),
    },
}

records! {
    graphics::Vec2 { x y }
    graphics::Rect { position size }
    graphics::Orientation { origin axes }
    graphics::Pose { from to fraction }
    graphics::Quad { rect texture color shader }
    graphics::View { viewport fov eye time hidden_areas }
    graphics::Model { id axes pose skin lighting_origin }
    graphics::Sprite { radius rotation }
    graphics::Entity { form origin shader color shader_start flags }
    graphics::Vertex { position texture color }
    graphics::Polygon { shader vertices }
    graphics::Light { origin radius color }
    audio::Emitter { entity origin }
    audio::Looped { sound emitter }
}

pub fn call(name: &str, dice: &mut Dice) -> bool {
    calls!(name, {
        "graphics.screen-size" => graphics::screen_size(),
        "graphics.register-model" => graphics::register_model(&dice.text(Text::Model)),
        "graphics.register-skin" => graphics::register_skin(&dice.text(Text::Skin)),
        "graphics.register-shader" => graphics::register_shader(&dice.text(Text::Shader), any(dice)),
        "graphics.model-bounds" => graphics::model_bounds(any(dice)),
        "graphics.tag" => graphics::tag(any(dice), any(dice), &dice.text(Text::Tag)),
        "graphics.draw-scene" => graphics::draw_scene(&view(dice), &list(dice), &list(dice), &list(dice)),
        "graphics.draw-quads" => graphics::draw_quads(&list(dice)),
        "audio.register-sound" => audio::register_sound(&dice.text(Text::Sound)),
        "audio.play" => audio::play(any(dice), any(dice), any(dice)),
        "audio.update" => audio::update(any(dice), any(dice), &list(dice), &list(dice)),
    })
}

pub fn obey(verb: &str, word: &str) -> Option<String> {
    Some(match verb {
        "model" => verdict(graphics::register_model(word)),
        "skin" => verdict(graphics::register_skin(word)),
        "shader" => verdict(graphics::register_shader(word, graphics::ShaderUse::Mipmapped)),
        "sound" => verdict(audio::register_sound(word)),
        "cover" => {
            graphics::draw_quads(&[cover(None)]);
            "yes".to_owned()
        }
        "breach" if breach(word) => "survived".to_owned(),
        _ => return None,
    })
}

fn breach(name: &str) -> bool {
    let dice = &mut Dice::new(0);
    let nowhere = graphics::Orientation { origin: NOWHERE, axes: (NOWHERE, NOWHERE, NOWHERE) };
    calls!(name, {
        "model" => graphics::model_bounds(9999),
        "shader" => graphics::draw_quads(&[cover(Some(9999))]),
        "sound" => audio::play(9999, audio::Source::Listener, 0),
        "entity" => audio::play(0, audio::Source::Entity(1024), 0),
        "ears" => audio::update(0, nowhere, &[], &[]),
        "eye" => graphics::draw_scene(&graphics::View { eye: nowhere, hidden_areas: None, ..any(dice) }, &[], &[], &[]),
    })
}

/// Red, all over the screen.
fn cover(shader: Option<u32>) -> graphics::Quad {
    let corner = graphics::Vec2 { x: 0.0, y: 0.0 };
    let rect = graphics::Rect { position: corner, size: graphics::screen_size() };
    graphics::Quad { rect, texture: (corner, corner), color: 0xFF00_00FF, shader }
}

/// One that shows something more often than not.
fn view(dice: &mut Dice) -> graphics::View {
    let mut view: graphics::View = any(dice);
    view.fov = graphics::Vec2 { x: view.fov.x.abs(), y: view.fov.y.abs() };
    if !dice.is_wild() {
        let axis = |x, y, z| geometry::Vec3 { x, y, z };
        view.viewport = cover(None).rect;
        view.eye.axes = (axis(1.0, 0.0, 0.0), axis(0.0, 1.0, 0.0), axis(0.0, 0.0, 1.0));
        view.eye.origin.x = -100.0;
    }
    view
}
