//! A cgame that draws the exhibits that `exhibit` commands name, through the SDK. `c-gallery` is its twin.

#![no_main]

use harena_sdk::cgame::{Cgame, catch_input, scenery};
use harena_sdk::cinema::{Ending, Film};
use harena_sdk::console::{self, Args};
use harena_sdk::glam::{Vec2, Vec3};
use harena_sdk::graphics::{
    Color, Entity, Form, Model, Orientation, Pose, Rect, Scene, Screen, Shader, ShaderUse, Typeface, View,
};
use harena_sdk::{ClientId, audio, keys};

#[derive(Default)]
struct Gallery {
    exhibits: Vec<Exhibit>,
}

enum Exhibit {
    Text(Typeface, Vec2, String),
    Film(Film, Rect),
    Entity(Entity),
    Mark(Shader, Vec3, f32),
    View,
}

impl Cgame for Gallery {
    fn init(_: ClientId) -> Self {
        Self::default()
    }

    fn draw_frame(&mut self, screen: &mut Screen, time: i32) {
        let mut scene = Scene::default();
        for exhibit in &mut self.exhibits {
            match exhibit {
                Exhibit::Text(font, corner, line) => font.draw(screen, line, *corner, Color::WHITE),
                Exhibit::Film(film, rect) => _ = film.show(screen, *rect),
                Exhibit::Entity(entity) => scene.add(entity),
                Exhibit::Mark(shader, origin, radius) => {
                    let polygons = scenery::mark(*origin, Vec3::NEG_X, *radius, 0.0, Color::WHITE);
                    polygons.iter().for_each(|polygon| scene.add_polygon(*shader, polygon));
                }
                Exhibit::View => {
                    let viewport = Rect { position: Vec2::ZERO, size: screen.size() };
                    let (fov, eye) = (Vec2::new(90.0, 73.74), Orientation::IDENTITY);
                    screen.draw_scene(
                        &View { viewport, fov, eye, time, hidden_areas: Some([0; 32]) },
                        &mut scene,
                    );
                }
            }
        }
    }

    fn console_command(&mut self, args: &Args) -> bool {
        let name = args.get(2);
        let number = |at: usize| args.get(at).parse::<f32>().unwrap_or_default();
        let point = Vec3::new(number(3), number(4), number(5));
        match (args.get(0), args.get(1)) {
            ("exhibit", "text") => {
                let font = Typeface::load(name, point.x).expect(name);
                self.exhibits.push(Exhibit::Text(font, Vec2::new(point.y, point.z), args.get(6).to_owned()));
            }
            ("exhibit", "film") => {
                let rect = Rect::new(point.x, point.y, point.z, number(6));
                self.exhibits.push(Exhibit::Film(Film::open(name, Ending::Repeat).expect(name), rect));
            }
            ("exhibit", "model") => {
                let form = Form::Model {
                    model: Model::load(name).expect(name),
                    axes: Vec3::AXES,
                    pose: Pose { from: 0, to: 1, fraction: number(6) },
                    skin: None,
                    lighting_origin: point,
                };
                self.exhibits.push(Exhibit::Entity(Entity::new(form, point)));
            }
            ("exhibit", "mark") => {
                let shader = Shader::load(name, ShaderUse::Mipmapped).expect(name);
                self.exhibits.push(Exhibit::Mark(shader, point, number(6)));
            }
            ("exhibit", "view") => self.exhibits.push(Exhibit::View),
            ("exhibit", "remap") => Shader::remap(name, args.get(3), 0).expect(name),
            ("exhibit", "music") => audio::play_music(name, "").expect(name),
            ("exhibit", "silence") => audio::stop_music(),
            ("exhibit", "nothing") => self.exhibits.clear(),
            ("exhibit", "keys") => catch_input(true),
            _ => return false,
        }
        true
    }

    fn key(&mut self, key: keys::Key, down: bool) {
        console::print(&format!(
            "{} runs {}: {down} {}\n",
            keys::name(key),
            keys::binding(key),
            keys::is_down(key)
        ));
    }

    fn input_released(&mut self) {
        console::print("released\n");
    }
}

harena_sdk::export_cgame!(Gallery);
