//! The screen's size, and pictures on it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use harena_scene::{Drawable, PLACEHOLDER_SHADER, Quad, Rect, ShaderId, ShaderUse};
use harena_vm::host::{Checked, MediaHost};

use super::{Asset, Presenter};
use crate::memory::fill;
use crate::trap::Trap;

pub(super) struct Screen {
    /// The size that the module was last told. It asks only as it starts, while a window can change.
    told: Option<Vec2>,
    color: [u8; 4],
}

impl Default for Screen {
    fn default() -> Self {
        Self { told: None, color: [255; 4] }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawDisplay {
    /// The renderer, its vendor and its version.
    names: [[u8; 1024]; 3],
    extensions: [[u8; 1024]; 8],
    max_texture_size: i32,
    texture_units: i32,
    color_bits: i32,
    depth_bits: i32,
    stencil_bits: i32,
    /// Zero stands for a driver and a card with no faults to work around.
    driver_and_card: [i32; 2],
    has_gamma: i32,
    compression: i32,
    adds_textures: i32,
    size: [i32; 2],
    aspect: f32,
    /// The refresh rate, and flags for full screen, stereo and threads.
    unreported: [i32; 4],
}

const _: () = assert!(size_of::<RawDisplay>() == 11_332);

impl<W: Presenter> Trap<'_, W> {
    pub fn display(&mut self) -> Checked {
        let size = *self.world.media().screen.told.insert(self.host.screen_size());
        let mut display = RawDisplay {
            max_texture_size: 8192,
            texture_units: 8,
            color_bits: 32,
            depth_bits: 24,
            has_gamma: 1,
            adds_textures: 1,
            size: size.as_ivec2().into(),
            aspect: size.x / size.y,
            ..RawDisplay::zeroed()
        };
        let names = ["wgpu", "Harena", env!("CARGO_PKG_VERSION")];
        display.names.iter_mut().zip(names).for_each(|(buffer, name)| fill(buffer, name));
        self.memory.write(self.word(0), &display)
    }

    /// The RGBA of later pictures. Null is white.
    pub fn set_color(&mut self) -> Checked {
        let color = self.memory.read_optional::<[f32; 4]>(self.word(0))?.unwrap_or([1.0; 4]);
        self.world.media().screen.color = color.map(|channel| (channel * 255.0) as u8);
        Ok(())
    }

    /// A position, a size, two texture corners and a shader.
    pub fn draw_picture(&mut self) -> Checked {
        let [position, size, start, end] =
            [0, 2, 4, 6].map(|at| Vec2::new(self.float(at), self.float(at + 1)));
        let shader = match self.asset(Asset::Shader, self.word(8)) {
            Some(id) => Some(ShaderId(id)),
            None => self.host.register_shader(self.common, PLACEHOLDER_SHADER, ShaderUse::Sharp).ok(),
        };
        let (rect, color) = (self.on_screen(position, size), self.world.media().screen.color);
        self.host.draw_quads(
            Some(Quad { rect, texture: [start, end], color, shader }).filter(Quad::is_drawable).as_slice(),
        )
    }

    /// A rectangle of the screen that the module knows, stretched to the one that there is now.
    pub(super) fn on_screen(&mut self, position: Vec2, size: Vec2) -> Rect {
        let scale = self.world.media().screen.told.map_or(Vec2::ONE, |told| self.host.screen_size() / told);
        Rect { position: position * scale, size: size * scale }
    }
}
