//! Small pictures of made-up content, drawn off screen, and the installed content.

mod display;
mod effects;
mod files;
mod generators;
mod inspection;
mod installed;
mod limits;
mod maps;
mod portals;
mod registration;
mod scenes;
mod set;
mod stages;

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use harena_scene::{
    Entity, EntityFlags, Orientation, Polygons, Quad, Rect, Scene, ShaderId, ShaderUse, Shape, View,
};
use harena_vfs::{Roots, Vfs};
use tempfile::TempDir;

use crate::{Output, Picture, Renderer, Settings, Target};

const SIDE: f32 = 32.0;
const SCREEN: Rect = Rect { position: Vec2::ZERO, size: Vec2::splat(SIDE) };
const MIDDLE: (u32, u32) = (16, 16);

const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// No overbright, so that colours come out as they went in.
const PLAIN: Settings = Settings { overbright_bits: 0, map_overbright_bits: 0, ..Settings::DEFAULT };

/// A renderer over a game folder of its own.
struct Studio {
    renderer: Renderer,
    vfs: Arc<Vfs>,
    _folder: TempDir,
}

impl Studio {
    /// Besides `script` and `files` it has opaque images named `red`, `green` and `blue`.
    fn new(script: &str, files: &[(&str, Vec<u8>)]) -> Self {
        let folder = TempDir::new().unwrap();
        let standard = [
            ("scripts/test.shader", script.as_bytes().to_vec()),
            ("red.tga", files::image(&[[255, 0, 0, 255]])),
            ("green.tga", files::image(&[[0, 255, 0, 255]])),
            ("blue.tga", files::image(&[[0, 0, 255, 255]])),
        ];
        for (name, bytes) in standard.iter().chain(files) {
            let path = folder.path().join("install/base").join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let [install, home] = ["install", "home"].map(|name| folder.path().join(name));
        Self::open(Roots { install, home, base_game: "base".into(), game: None }, folder)
    }

    fn installed() -> Self {
        let folder = TempDir::new().unwrap();
        let install = harena_vfs::find_install().expect("OpenArena's data is installed");
        Self::open(
            Roots { install, home: folder.path().into(), base_game: "baseoa".into(), game: None },
            folder,
        )
    }

    fn open(roots: Roots, folder: TempDir) -> Self {
        let renderer = Renderer::new(Target::Offscreen, UVec2::splat(SIDE as u32), PLAIN).unwrap();
        let mut studio = Self { renderer, vfs: Arc::new(Vfs::open(&roots)), _folder: folder };
        studio.reset(PLAIN);
        studio
    }

    fn reset(&mut self, settings: Settings) {
        self.renderer.reset(Arc::clone(&self.vfs), settings);
    }

    fn furnish(&mut self, set: set::Set) {
        self.renderer.load_world("maps/test.bsp", &set.build()).unwrap();
    }

    fn shader(&mut self, name: &str) -> ShaderId {
        self.renderer.register_shader(name, ShaderUse::Mipmapped).unwrap()
    }

    fn fill(&mut self, [red, green, blue]: [u8; 3]) {
        self.renderer.draw_quads(&[Quad { color: [red, green, blue, 255], ..quad(None) }]).unwrap();
    }

    /// Covers the screen with a shader.
    fn cover(&mut self, name: &str) {
        let shader = self.shader(name);
        self.renderer.draw_quads(&[quad(Some(shader))]).unwrap();
    }

    fn shoot_at(&mut self, time_ms: i32) -> Shot {
        Shot(self.renderer.end_frame(time_ms, Output::Capture).unwrap().unwrap())
    }

    fn shoot(&mut self) -> Shot {
        self.shoot_at(0)
    }

    fn shoot_scene(&mut self, scene: &Scene) -> Shot {
        self.renderer.draw_scene(scene).unwrap();
        self.shoot()
    }
}

struct Shot(Picture);

impl Shot {
    fn at(&self, (x, y): (u32, u32)) -> [u8; 3] {
        self.0.rgb().as_chunks().0[(y * self.0.size().x + x) as usize]
    }

    /// Drivers may round differently, so a channel may be a little off.
    #[track_caller]
    fn shows(&self, (x, y): (u32, u32), expected: [u8; 3]) -> &Self {
        let actual = self.at((x, y));
        let near = actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= 3);
        assert!(near, "({x}, {y}) is {actual:?}, not {expected:?}");
        self
    }
}

fn quad(shader: Option<ShaderId>) -> Quad {
    Quad { rect: SCREEN, texture: [Vec2::ZERO, Vec2::ONE], color: [255; 4], shader }
}

/// Seen from the origin along +x. At a distance of 64, a pixel is four units wide.
fn scene(entities: &[Entity]) -> Scene {
    let eye = Orientation { origin: Vec3::ZERO, axes: Vec3::AXES };
    let view = View {
        viewport: SCREEN,
        fov: Vec2::splat(90.0),
        eye,
        time: 0,
        hidden_areas: Some([0; 32]),
        hyperspace: false,
    };
    Scene {
        view,
        entities: entities.to_vec(),
        polygons: Polygons::default(),
        lights: Vec::new(),
        texts: Vec::new(),
    }
}

fn entity(shape: Shape, origin: Vec3, shader: Option<ShaderId>) -> Entity {
    Entity {
        shape,
        origin,
        shader,
        color: [255; 4],
        shader_start: 0,
        texture_scroll: Vec2::ZERO,
        flags: EntityFlags::empty(),
    }
}

fn model(id: harena_scene::ModelId) -> harena_scene::Model {
    harena_scene::Model {
        id,
        axes: Vec3::AXES,
        pose: Default::default(),
        skin: None,
        variant: 0,
        lighting_origin: Vec3::ZERO,
        shadow_plane: None,
    }
}
