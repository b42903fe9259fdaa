//! A view that is smaller than the screen, and the tiles around it.

use glam::Vec2;
use harena_sdk::graphics::{Color, Quad, Rect, Screen};

use crate::Stage;

/// The side of a tile, in pixels.
const TILE: f32 = 64.0;

/// Where the view goes on a screen of `pixels`.
pub(crate) fn viewport(stage: &Stage, pixels: Vec2) -> Rect {
    let share = if stage.state.in_intermission() { 100 } else { percentage(stage) };
    let margin = (pixels * (100 - share) as f32 / 200.0).floor();
    Rect { position: margin, size: pixels - 2.0 * margin }
}

/// Grows or shrinks the view by a percentage of the screen.
pub(crate) fn resize_view(stage: &Stage, step: i32) {
    // The cvar is this module's own, so it can be set.
    _ = stage.hud.settings.view_size.set(&(percentage(stage) + step).clamp(30, 100));
}

pub(super) fn draw(stage: &mut Stage, screen: &mut Screen, pixels: Vec2) {
    let Rect { position: margin, size } = viewport(stage, pixels);
    if margin == Vec2::ZERO {
        return;
    }
    let shader = stage.media.shader("gfx/2d/backtile");
    for rect in [
        Rect::new(0.0, 0.0, pixels.x, margin.y),
        Rect::new(0.0, margin.y + size.y, pixels.x, margin.y),
        Rect::new(0.0, margin.y, margin.x, size.y),
        Rect::new(margin.x + size.x, margin.y, margin.x, size.y),
    ] {
        let texture = [rect.position / TILE, (rect.position + rect.size) / TILE];
        screen.draw_quad(&Quad {
            rect,
            texture,
            color: shader.map_or(Color::BLACK, |_| Color::WHITE),
            shader,
        });
    }
}

fn percentage(stage: &Stage) -> i32 {
    stage.hud.settings.view_size.get().clamp(30, 100)
}
