//! The verbs and wild calls that the cgame and ui puppets share.

use harena_sdk::bindings::cgame::harena::engine::{audio, cinema, graphics, keys};

use crate::dice::{Dice, Text};
use crate::script::verdict;
use crate::wild::{any, calls, geometry, list, records, rolls};

const NOWHERE: geometry::Vec3 = geometry::Vec3 { x: f32::NAN, y: f32::INFINITY, z: 0.0 };

rolls! {
    graphics::EntityFlags => |dice| Self::from_bits_truncate(dice.below(256) as u8),
    graphics::ShaderUse => |dice| dice.pick(&[Self::Mipmapped, Self::Sharp]),
    graphics::Form => |dice| match dice.below(10) {
        0 => Self::Sprite(any(dice)),
        1 => Self::RailCore(any(dice)),
        2 => Self::Lightning(any(dice)),
        3 => Self::RailRings(any(dice)),
        4 => Self::Beam(any(dice)),
        5 => Self::Mirror,
        6 => Self::Portal(any(dice)),
        _ => Self::Model(any(dice)),
    },
    String => |dice| dice.text(Text::Word),
    cinema::Ending => |dice| dice.pick(&[Self::Stop, Self::Hold, Self::Repeat]),
    audio::Playing => |dice| match dice.below(3) {
        0 => Self::All,
        1 => Self::Entity(any(dice)),
        _ => Self::Channel((any(dice), any(dice))),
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
    graphics::View { viewport fov eye time hidden_areas hyperspace texts }
    graphics::Model { id axes pose skin lighting_origin variant shadow_plane }
    graphics::Sprite { radius rotation }
    graphics::Entity { form origin shader color shader_start texture_scroll flags }
    graphics::Vertex { position texture color }
    graphics::Polygon { shader vertices }
    graphics::Light { origin radius color additive }
    audio::Emitter { entity origin }
    audio::Looped { sound emitter velocity ambient }
    audio::Listener { entity ears underwater }
}

pub fn call(name: &str, dice: &mut Dice) -> bool {
    calls!(name, {
        "graphics.screen-size" => graphics::screen_size(),
        "graphics.register-model" => graphics::register_model(&dice.text(Text::Model)),
        "graphics.register-skin" => graphics::register_skin(&dice.text(Text::Skin)),
        "graphics.register-shader" => graphics::register_shader(&dice.text(Text::Shader), any(dice)),
        "graphics.register-font" => graphics::register_font(&dice.text(Text::Font), dice.integer(4, 8) as u32),
        "graphics.remap-shader" => graphics::remap_shader(&dice.text(Text::Shader), &dice.text(Text::Shader), any(dice)),
        "graphics.model-bounds" => graphics::model_bounds(any(dice)),
        "graphics.tag" => graphics::tag(any(dice), any(dice), &dice.text(Text::Tag)),
        "graphics.draw-scene" => graphics::draw_scene(&view(dice), &list(dice), &list(dice), &list(dice)),
        "graphics.draw-quads" => graphics::draw_quads(&list(dice)),
        "graphics.draw-packed-scene" => {
            graphics::draw_packed_scene(&view(dice), &packed(dice, 30), &packed(dice, 20), &list(dice))
        },
        "graphics.draw-packed-quads" => graphics::draw_packed_quads(&packed(dice, 10)),
        "audio.register-sound" => audio::register_sound(&dice.text(Text::Sound)),
        "audio.play" => audio::play(any(dice), any(dice), any(dice)),
        "audio.update" => audio::update(any(dice), &list(dice), &list(dice)),
        "audio.duration" => audio::duration(any(dice)),
        "audio.stop" => audio::stop(any(dice)),
        "audio.play-music" => audio::play_music(&dice.text(Text::Sound), any::<bool>(dice).then(|| dice.text(Text::Sound)).as_deref()),
        "audio.stop-music" => audio::stop_music(),
        "cinema.open" => cinema::open(&dice.text(Text::Film), any(dice), any(dice)),
        "cinema.advance" => cinema::advance(dice.integer(0, 2) as u32),
        "cinema.draw" => cinema::draw(dice.integer(0, 2) as u32, any(dice)),
        "cinema.close" => cinema::close(dice.integer(0, 2) as u32),
        "keys.is-down" => keys::is_down(dice.integer(0, 300) as u16),
        "keys.name" => keys::name(dice.integer(0, 300) as u16),
        "keys.binding" => keys::binding(dice.integer(0, 300) as u16),
        "keys.bound-to" => keys::bound_to(&dice.text(Text::Command)),
    })
}

pub fn obey(verb: &str, word: &str) -> Option<String> {
    Some(match verb {
        "model" => verdict(graphics::register_model(word)),
        "skin" => verdict(graphics::register_skin(word)),
        "shader" => verdict(graphics::register_shader(word, graphics::ShaderUse::Mipmapped)),
        "sound" => verdict(audio::register_sound(word)),
        "font" => verdict(graphics::register_font(word, 16)),
        "film" => verdict(cinema::open(word, cinema::Ending::Repeat, false)),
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
        "ears" => audio::update(audio::Listener { entity: 0, ears: nowhere, underwater: false }, &[], &[]),
        "eye" => graphics::draw_scene(&graphics::View { eye: nowhere, hidden_areas: None, ..any(dice) }, &[], &[], &[]),
    })
}

/// Records of so many `words`, mostly of small numbers such as ids and counts are; or else any words at all.
fn packed(dice: &mut Dice, words: usize) -> Vec<u32> {
    let records: usize = dice.pick(&[0, 0, 0, 1, 2, 3]);
    if records == 3 {
        return list(dice);
    }
    let word = |_| if dice.below(4) == 0 { any(dice) } else { dice.pick(&[0, 0, 1, 3]) };
    (0..records * words).map(word).collect()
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
