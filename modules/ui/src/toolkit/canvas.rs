//! Drawing in units: fills, shapes, pictures and scenes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use glam::Vec2;
use harena_sdk::graphics::{Color, Fonts, Orientation, Quad, Rect, Scene, Screen, Shader, ShaderUse, View};

use super::{Layout, Transcript};

/// The least room that a page has.
const SMALLEST: Vec2 = Vec2::new(960.0, 540.0);
/// How many pictures may load while one frame is drawn, so that a page full of them opens at once.
const LOADS_PER_FRAME: u32 = 4;

/// The fonts, and the pictures asked for so far.
#[derive(Default)]
pub(super) struct Art {
    /// With none, as in a test without an engine, all characters are equally wide.
    pub fonts: Option<RefCell<Fonts>>,
    pictures: BTreeMap<String, Option<Shader>>,
    allowance: u32,
}

impl Art {
    pub fn load() -> Self {
        Self { fonts: Some(RefCell::default()), ..Self::default() }
    }

    pub fn renew_allowance(&mut self) {
        self.allowance = LOADS_PER_FRAME;
    }

    fn picture(&mut self, name: &str) -> Option<Shader> {
        if self.allowance > 0 && !self.pictures.contains_key(name) {
            self.allowance -= 1;
            self.pictures.insert(name.to_owned(), Shader::load(name, ShaderUse::Sharp).ok());
        }
        *self.pictures.get(name)?
    }
}

/// What a page draws on. While input is handled it measures, but draws nothing.
pub struct Canvas<'a> {
    pub(super) screen: Option<&'a mut Screen>,
    pub(super) art: &'a mut Art,
    pub(super) transcript: Option<&'a mut Transcript>,
    /// Pixels to the unit.
    pub(super) scale: f32,
    size: Vec2,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(screen: Option<&'a mut Screen>, art: &'a mut Art, pixels: Vec2) -> Self {
        let pixels = if pixels.min_element() >= 1.0 { pixels } else { SMALLEST };
        let fit = (pixels / SMALLEST).min_element();
        // A large window shows somewhat more, rather than only larger.
        let scale = fit.min(fit.powf(0.8));
        Self { screen, art, transcript: None, scale, size: pixels / scale }
    }

    /// The whole window.
    pub fn bounds(&self) -> Rect {
        Rect { position: Vec2::ZERO, size: self.size }
    }

    /// The point at a pixel.
    pub fn locate(&self, pixel: Vec2) -> Vec2 {
        pixel / self.scale
    }

    /// Fills a rectangle.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.fill_pixels(self.to_pixels(rect), color);
    }

    /// Draws a line of this thickness around the outside of a rectangle.
    pub fn outline(&mut self, rect: Rect, thickness: f32, color: Color) {
        let thickness = (thickness * self.scale).round().max(1.0);
        let mut outer = self.to_pixels(rect).inset(-thickness, -thickness);
        for cut in [Rect::cut_top, Rect::cut_bottom, Rect::cut_left, Rect::cut_right] {
            self.fill_pixels(cut(&mut outer, thickness), color);
        }
    }

    /// Fills a rectangle with a smooth blend from one colour at the top to another at the bottom.
    pub fn blend_down(&mut self, rect: Rect, colors: [Color; 2]) {
        self.blend(rect, colors, |rest, share| rest.cut_top(rest.size.y * share));
    }

    /// Likewise, from left to right.
    pub fn blend_across(&mut self, rect: Rect, colors: [Color; 2]) {
        self.blend(rect, colors, |rest, share| rest.cut_left(rest.size.x * share));
    }

    /// Fills the shape between two level edges, each given by its height and its left and right ends. The
    /// sides are smooth at any size.
    pub fn trapezoid(&mut self, top: (f32, [f32; 2]), bottom: (f32, [f32; 2]), color: Color) {
        let [first, last] = [top.0, bottom.0].map(|y| (y * self.scale).round());
        for y in (first as i32..last as i32).map(|y| y as f32) {
            let ends =
                Vec2::from(top.1).lerp(bottom.1.into(), (y + 0.5 - first) / (last - first)) * self.scale;
            let (left, right) = (ends.x.ceil(), ends.y.floor().max(ends.x.ceil()));
            self.fill_pixels(Rect::new(left - 1.0, y, 1.0, 1.0), color.faded(left.min(ends.y) - ends.x));
            self.fill_pixels(Rect::new(left, y, right - left, 1.0), color);
            self.fill_pixels(Rect::new(right, y, 1.0, 1.0), color.faded(ends.y - right));
        }
    }

    /// Draws an arrowhead in the middle of `rect`. It points right if `reach` is positive, or else left.
    pub fn chevron(&mut self, rect: Rect, reach: f32, color: Color) {
        let middle = rect.position + rect.size / 2.0;
        let edge = |y: f32, x: f32| (middle.y + y, [-0.3, 0.3].map(|side| middle.x + x + side * reach.abs()));
        self.trapezoid(edge(-reach.abs(), -reach / 2.0), edge(0.0, reach / 2.0), color);
        self.trapezoid(edge(0.0, reach / 2.0), edge(reach.abs(), -reach / 2.0), color);
    }

    /// Covers `rect` with the middle of a picture that is meant to be `aspect` times as wide as high. Returns
    /// whether it did: the picture may be missing, or not yet loaded.
    pub fn picture(&mut self, rect: Rect, name: &str, aspect: f32, tint: Color) -> bool {
        let rect = self.to_pixels(rect);
        let Some(screen) = &mut self.screen else { return false };
        let Some(shader) = self.art.picture(name) else { return false };
        let shown = rect.size / Vec2::new(aspect, 1.0);
        let reach = shown / shown.max_element() / 2.0;
        screen.draw_quad(&Quad {
            rect,
            texture: [0.5 - reach, 0.5 + reach],
            color: tint,
            shader: Some(shader),
        });
        true
    }

    /// Whether this run draws.
    pub fn is_drawing(&self) -> bool {
        self.screen.is_some()
    }

    /// Draws models as `eye` sees them, with `fov` degrees from the top of `rect` to its bottom.
    pub fn scene(&mut self, rect: Rect, eye: Orientation, fov: f32, time: i32, scene: &mut Scene) {
        let viewport = self.to_pixels(rect);
        if let Some(screen) = self.screen.as_mut().filter(|_| viewport.size.min_element() >= 1.0) {
            let across = ((fov / 2.0).to_radians().tan() * viewport.size.x / viewport.size.y).atan();
            let fov = Vec2::new(2.0 * across.to_degrees(), fov);
            screen.draw_scene(&View { viewport, fov, eye, time, hidden_areas: None }, scene);
        }
    }

    /// Draws a padlock in the middle of `rect`.
    pub fn padlock(&mut self, rect: Rect, height: f32, color: Color) {
        let mut body = rect.centered(height * 0.8, height);
        let mut shackle = body.cut_top(height * 0.42).inset(height * 0.14, 0.0);
        for cut in [Rect::cut_top, Rect::cut_left, Rect::cut_right] {
            self.fill(cut(&mut shackle, height * 0.13), color);
        }
        self.fill(body, color);
    }

    /// Edges fall on whole pixels, so that they are sharp and neighbours meet.
    fn to_pixels(&self, rect: Rect) -> Rect {
        let position = (rect.position * self.scale).round();
        Rect { position, size: ((rect.position + rect.size) * self.scale).round() - position }
    }

    fn fill_pixels(&mut self, rect: Rect, color: Color) {
        if let Some(screen) = &mut self.screen
            && color.0[3] > 0
            && rect.size.min_element() > 0.0
        {
            screen.fill(rect, color);
        }
    }

    fn blend(&mut self, mut rest: Rect, [from, to]: [Color; 2], cut: fn(&mut Rect, f32) -> Rect) {
        const BANDS: u8 = 96;
        for band in 0..BANDS {
            let along = f32::from(band) / f32::from(BANDS - 1);
            let eased = along * along * (3.0 - 2.0 * along);
            let channel = |at: usize| {
                (f32::from(from.0[at]) * (1.0 - eased) + f32::from(to.0[at]) * eased).round() as u8
            };
            self.fill(cut(&mut rest, 1.0 / f32::from(BANDS - band)), Color(std::array::from_fn(channel)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_window_has_room_for_a_page_and_keeps_its_shape() {
        for pixels in [[640.0, 360.0], [1024.0, 768.0], [3440.0, 1440.0], [3840.0, 2160.0], [600.0, 900.0]] {
            let size = Canvas::new(None, &mut Art::default(), pixels.into()).bounds().size;
            assert!(size.cmpge(SMALLEST - 0.01).all(), "{pixels:?} gives {size}");
            assert!((size.x / size.y - pixels[0] / pixels[1]).abs() < 1e-4);
        }
    }
}
