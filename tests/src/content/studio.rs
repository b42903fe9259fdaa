//! A renderer over made-up files alone, and questions about its pictures.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use harena_formats::bsp::Bsp;
use harena_renderer::{Output, Renderer, Settings, Target};
use harena_scene::{Entity, Orientation, Polygons, Quad, Rect, Scene, ShaderId, ShaderUse, View};
use harena_vfs::{Roots, Vfs};
use image::RgbImage;

use super::gallery;
use crate::home::Home;

/// At x = 64, a unit is a pixel.
pub const SIZE: UVec2 = UVec2::new(128, 96);

pub struct Studio {
    pub renderer: Renderer,
    pub vfs: Arc<Vfs>,
    pub home: Home,
}

/// No overbright, so that colours come out as they went in.
pub fn plain() -> Settings {
    Settings { overbright_bits: 0, map_overbright_bits: 0, ..Settings::default() }
}

impl Studio {
    /// Over the gallery, and `more`.
    pub fn with(more: &[(&str, &[u8])]) -> Self {
        let add = |home: Home, (name, bytes): &(&str, &[u8])| home.with(&format!("base/{name}"), bytes);
        let home = more.iter().fold(gallery::home("base"), add);
        let roots =
            Roots { install: home.path(""), home: home.path(""), base_game: "base".into(), game: None };
        Self::open(&roots, home, plain())
    }

    pub fn open(roots: &Roots, home: Home, settings: Settings) -> Self {
        let (mut renderer, vfs) =
            (Renderer::new(Target::Offscreen, SIZE, settings).unwrap(), Arc::new(Vfs::open(roots)));
        renderer.reset(Arc::clone(&vfs), settings);
        Self { renderer, vfs, home }
    }

    pub fn enter(&mut self, map: &str, settings: Settings) {
        let file = format!("maps/{map}.bsp");
        self.renderer.reset(Arc::clone(&self.vfs), settings);
        self.renderer.load_world(&file, &Bsp::parse(&file, &self.vfs.read(&file).unwrap()).unwrap()).unwrap();
    }

    pub fn shader(&mut self, name: &str) -> ShaderId {
        self.renderer.register_shader(name, ShaderUse::Sharp).unwrap()
    }

    /// A picture of nothing but `shader`.
    pub fn show(&mut self, shader: ShaderId, time: i32) -> RgbImage {
        let rect = Rect { position: Vec2::ZERO, size: SIZE.as_vec2() };
        let quad = Quad { rect, texture: [Vec2::ZERO, Vec2::ONE], color: [255; 4], shader: Some(shader) };
        self.renderer.draw_quads(&[quad]).unwrap();
        self.shoot(time)
    }

    /// A picture of the map, if there is one, from the origin along +x.
    pub fn view(&mut self, entities: Vec<Entity>, polygons: Polygons) -> RgbImage {
        let view = View {
            viewport: Rect { position: Vec2::ZERO, size: SIZE.as_vec2() },
            fov: Vec2::new(90.0, 73.74),
            eye: Orientation { origin: Vec3::ZERO, axes: Vec3::AXES },
            time: 0,
            hidden_areas: Some([0; 32]),
            hyperspace: false,
        };
        self.renderer
            .draw_scene(&Scene { view, entities, polygons, lights: Vec::new(), texts: Vec::new() })
            .unwrap();
        self.shoot(0)
    }

    pub fn shoot(&mut self, time: i32) -> RgbImage {
        let picture = self.renderer.end_frame(time, Output::Capture).unwrap().unwrap();
        RgbImage::from_raw(SIZE.x, SIZE.y, picture.rgb().to_vec()).unwrap()
    }
}

/// The colours at some pixels, each channel rounded to a quarter of its range, which hides what JPEG and drivers do.
pub fn colors<const N: usize>(picture: &RgbImage, pixels: [(u32, u32); N]) -> [[u8; 3]; N] {
    pixels.map(|pixel| picture[pixel].0.map(|channel| ((u32::from(channel) + 32) / 64 * 64).min(255) as u8))
}
