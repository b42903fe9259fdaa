//! A screen measured in units that keep their shape and apparent size at any resolution.

use glam::Vec2;
use harena_sdk::graphics::{Color, Entity, Fonts, Orientation, Rect, Scene, Screen, Shader, View};

use super::MARGIN;
use super::status::BAR;

/// The least room that a canvas has, in its own units.
const LEAST: Vec2 = Vec2::new(640.0, 480.0);

/// The gap between two things at one anchor.
const GAP: f32 = 4.0;

/// The top left corner is the console's, down to here.
const CONSOLE: f32 = 84.0;

/// The degrees that the picture of a model spans.
pub(super) const MODEL_FOV: f32 = 30.0;

/// The ground of the HUD's panels.
pub const PANEL: Color = Color([8, 10, 16, 150]);
/// The ground of a table.
pub const BOARD: Color = Color([8, 10, 16, 215]);
/// What stands out: the status bar's numbers, the selected weapon, the player's own row.
pub const ACCENT: Color = Color::rgb(255, 176, 20);
/// Labels and other quiet text.
pub const MUTED: Color = Color::rgb(190, 196, 208);
/// Warnings.
pub const ALARM: Color = Color::rgb(255, 70, 55);
/// Good news.
pub const GOOD: Color = Color::rgb(110, 225, 100);

/// Where things stack up, each beyond the last, so that none covers another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// Down the left edge, from under the console's lines.
    TopLeft,
    /// Down the middle.
    Top,
    /// Down the right edge.
    TopRight,
    /// Up the left edge, from the status bar.
    BottomLeft,
    /// Up the right edge, likewise.
    BottomRight,
}

/// The screen as the HUD sees it: square units, and at least 640 by 480 of them.
pub struct Canvas<'a> {
    pub(super) screen: &'a mut Screen,
    pub(super) fonts: Fonts,
    /// Pixels to a unit.
    pub(super) scale: f32,
    /// The units of screen on each side of it.
    side: f32,
    /// How far from its edge each anchor's stack reaches.
    used: [f32; 5],
    /// The widest thing in each top corner.
    widest: [Rect; 2],
    /// The room at the left edge that the stacks keep out of.
    indent: f32,
    scene: Scene,
    /// Its width and height in units. With `cg_hudAspect`, that is only the middle of the screen.
    pub size: Vec2,
    /// Where the 3D view is.
    pub view: Rect,
    /// Fades all but models, from 0 to 1. Each element starts with 1.
    pub opacity: f32,
}

impl<'a> Canvas<'a> {
    /// `zoom` enlarges what is drawn, as far as it still fits. With an `aspect` above 0, the canvas is at
    /// most that many times as wide as high.
    pub(crate) fn new(screen: &'a mut Screen, fonts: Fonts, zoom: f32, aspect: f32) -> Self {
        let pixels = screen.size().max(Vec2::ONE);
        Self::measured(screen, fonts, pixels, zoom, aspect)
    }

    /// Hands back the fonts, for the next frame.
    pub(crate) fn finish(self) -> Fonts {
        self.fonts
    }

    /// All of the screen.
    pub fn whole(&self) -> Rect {
        Rect::new(-self.side, 0.0, self.size.x + 2.0 * self.side, self.size.y)
    }

    /// The point that [`Camera::project`](crate::view::Camera::project) names.
    pub fn in_view(&self, share: Vec2) -> Vec2 {
        self.view.position + share * self.view.size
    }

    /// Takes the next free room at an anchor.
    pub fn place(&mut self, anchor: Anchor, size: Vec2) -> Rect {
        if anchor == Anchor::Top {
            self.pass_corners(size);
        }
        let used = self.used(anchor);
        self.used[anchor as usize] += size.y + GAP;
        let (left, right, bottom) =
            (MARGIN + self.indent, self.size.x - MARGIN - size.x, self.size.y - used - size.y);
        let position = match anchor {
            Anchor::TopLeft => Vec2::new(left, used),
            Anchor::Top => Vec2::new((self.size.x - size.x) / 2.0, used),
            Anchor::TopRight => Vec2::new(right, used),
            Anchor::BottomLeft => Vec2::new(left, bottom),
            Anchor::BottomRight => Vec2::new(right, bottom),
        };
        if let Some(side) = [Anchor::TopLeft, Anchor::TopRight].iter().position(|&it| it == anchor)
            && size.x >= self.widest[side].size.x
        {
            self.widest[side] = Rect { position, size };
        }
        Rect { position, size }
    }

    /// Leaves the room at an anchor empty, up to this distance from the top or the bottom of the screen.
    pub fn skip_to(&mut self, anchor: Anchor, distance: f32) {
        self.used[anchor as usize] = self.used(anchor).max(distance);
    }

    /// How far the stack at an anchor reaches from the top or the bottom of the screen.
    pub fn used(&self, anchor: Anchor) -> f32 {
        self.used[anchor as usize]
    }

    /// Fills a rectangle, blended by the colour's alpha.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.screen.fill(self.to_pixels(rect), color.faded(self.opacity));
    }

    /// Fills a rectangle with a colour that fades away towards the top.
    pub fn rising(&mut self, rect: Rect, color: Color) {
        const BANDS: f32 = 24.0;
        let Rect { position, size } = self.to_pixels(rect);
        for band in (0..BANDS as u8).map(f32::from) {
            let [top, bottom] = [band, band + 1.0].map(|edge| (size.y * edge / BANDS).round());
            let strip = Rect::new(position.x, position.y + top, size.x, bottom - top);
            self.screen.fill(strip, color.faded((band + 0.5) / BANDS * self.opacity));
        }
    }

    /// Draws a line around the inside of a rectangle.
    pub fn outline(&mut self, rect: Rect, thickness: f32, color: Color) {
        let (Rect { position, size }, line) =
            (self.to_pixels(rect), (thickness * self.scale).round().max(1.0));
        let (across, down) = (size.with_y(line), Vec2::new(line, size.y - 2.0 * line));
        for (x, y, size) in
            [(0.0, 0.0, across), (0.0, size.y - line, across), (0.0, line, down), (size.x - line, line, down)]
        {
            self.screen.fill(Rect { position: position + Vec2::new(x, y), size }, color.faded(self.opacity));
        }
    }

    /// Draws a picture, if there is one.
    pub fn picture(&mut self, rect: Rect, shader: Option<Shader>, color: Color) {
        if let Some(shader) = shader {
            self.screen.draw_picture(self.to_pixels(rect), shader, color.faded(self.opacity));
        }
    }

    /// Draws a square picture around a point.
    pub fn icon(&mut self, center: Vec2, side: f32, shader: Option<Shader>, color: Color) {
        // Rounding each edge apart would make a small icon oblong.
        let size = Vec2::splat((side * self.scale / 2.0).round().max(1.0) * 2.0);
        if let Some(shader) = shader {
            let position = self.to_pixel(center).round() - size / 2.0;
            self.screen.draw_picture(Rect { position, size }, shader, color.faded(self.opacity));
        }
    }

    /// Draws a model in a square, as an eye at the origin sees it along X, through 30 degrees.
    pub fn model(&mut self, square: Rect, model: &Entity, time: i32) {
        let (viewport, fov) = (self.to_pixels(square), Vec2::splat(MODEL_FOV));
        self.scene.add(model);
        let view = View { viewport, fov, eye: Orientation::IDENTITY, time, hidden_areas: None };
        self.screen.draw_scene(&view, &mut self.scene);
    }

    pub(super) fn set_view(&mut self, pixels: Rect) {
        self.view = Rect {
            position: pixels.position / self.scale - Vec2::X * self.side,
            size: pixels.size / self.scale,
        };
    }

    /// Keeps the stacks on the left this far from the edge.
    pub(super) fn indent_left(&mut self, width: f32) {
        self.indent = width;
    }

    pub(super) fn to_pixel(&self, point: Vec2) -> Vec2 {
        (point + Vec2::X * self.side) * self.scale
    }

    /// On a narrow screen, something of this size in the middle may have to go below what is in the corners.
    fn pass_corners(&mut self, size: Vec2) {
        let mut corners = self.widest;
        corners.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        for corner in corners {
            let start = Vec2::new((self.size.x - size.x) / 2.0, self.used(Anchor::Top)) - GAP;
            let (end, corner_end) = (start + size + 2.0 * GAP, corner.position + corner.size);
            if start.cmplt(corner_end).all() && corner.position.cmplt(end).all() {
                self.skip_to(Anchor::Top, corner_end.y + GAP);
            }
        }
    }

    fn measured(screen: &'a mut Screen, fonts: Fonts, pixels: Vec2, zoom: f32, aspect: f32) -> Self {
        let scale = pixels_per_unit(pixels, zoom);
        let whole = pixels / scale;
        let size =
            whole.with_x(if aspect > 0.0 { whole.x.min((whole.y * aspect).max(LEAST.x)) } else { whole.x });
        let side = (whole.x - size.x) / 2.0;
        let (used, view) =
            ([CONSOLE, MARGIN, MARGIN, BAR + GAP, BAR + GAP], Rect::new(-side, 0.0, whole.x, whole.y));
        Self {
            screen,
            fonts,
            scale,
            side,
            used,
            widest: Default::default(),
            indent: 0.0,
            scene: Scene::default(),
            size,
            view,
            opacity: 1.0,
        }
    }

    fn to_pixels(&self, rect: Rect) -> Rect {
        let position = self.to_pixel(rect.position).round();
        let far = self.to_pixel(rect.position + rect.size).round();
        Rect { position, size: (far - position).max(Vec2::ONE) }
    }
}

/// Large screens are seen from about as near as small ones, so the HUD grows a little slower than they do.
fn pixels_per_unit(pixels: Vec2, zoom: f32) -> f32 {
    let fitting = (pixels / LEAST).min_element();
    (fitting.powf(0.85) * zoom.clamp(0.5, 2.0)).min(fitting)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_screen_has_room_for_the_layout() {
        for (width, height) in [(320, 240), (640, 360), (1280, 1024), (600, 900), (3440, 1440), (3840, 2160)]
        {
            for zoom in [-1.0, 1.0, 50.0] {
                let pixels = Vec2::new(width as f32, height as f32);
                let size = pixels / pixels_per_unit(pixels, zoom);
                assert!(size.cmpge(LEAST - 0.01).all(), "{pixels} at zoom {zoom} has only {size}");
            }
        }
    }

    #[test]
    fn a_central_hud_keeps_the_middle_of_a_wide_screen_and_stacks_from_its_own_edge() {
        let (mut screen, pixels) = (Screen::default(), Vec2::new(3440.0, 1440.0));
        let mut canvas = Canvas::measured(&mut screen, Fonts::default(), pixels, 1.0, 16.0 / 9.0);
        assert_eq!(canvas.to_pixel(canvas.size / 2.0).round(), pixels / 2.0);
        assert_eq!(canvas.to_pixels(canvas.whole()), Rect { position: Vec2::ZERO, size: pixels });

        let [first, second] = [20.0, 30.0].map(|side| canvas.place(Anchor::BottomRight, Vec2::splat(side)));
        assert!(second.position.y + second.size.y < first.position.y);
        assert_eq!(canvas.to_pixel(first.position + first.size + MARGIN).x.round(), 3000.0);
    }

    #[test]
    fn on_a_narrow_screen_only_what_would_meet_a_corner_goes_below_it() {
        let mut screen = Screen::default();
        let mut canvas = Canvas::measured(&mut screen, Fonts::default(), LEAST, 1.0, 0.0);
        canvas.place(Anchor::TopRight, Vec2::new(220.0, 100.0));
        let tops = [100.0, 300.0].map(|width| canvas.place(Anchor::Top, Vec2::new(width, 20.0)).position.y);
        assert_eq!(tops, [MARGIN, MARGIN + 100.0 + GAP]);
    }
}
