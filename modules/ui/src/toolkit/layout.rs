//! Laying out by cutting pieces off a rectangle.

use glam::Vec2;
use harena_sdk::graphics::Rect;

use super::theme;

/// Cutting and placing rectangles.
pub trait Layout: Sized {
    /// Takes a strip off the top.
    fn cut_top(&mut self, height: f32) -> Self;
    /// Takes a strip off the bottom.
    fn cut_bottom(&mut self, height: f32) -> Self;
    /// Takes a strip off the left.
    fn cut_left(&mut self, width: f32) -> Self;
    /// Takes a strip off the right.
    fn cut_right(&mut self, width: f32) -> Self;
    /// The rectangle with a margin taken off each side.
    fn inset(self, x: f32, y: f32) -> Self;
    /// A rectangle of this size with the same middle.
    fn centered(self, width: f32, height: f32) -> Self;

    /// Takes a widget's place off the top, and the gap under it.
    fn row(&mut self, height: f32) -> Self {
        let row = self.cut_top(height);
        self.cut_top(theme::GAP);
        row
    }

    /// Takes a widget's place off the bottom, and the gap above it.
    fn last_row(&mut self, height: f32) -> Self {
        let row = self.cut_bottom(height);
        self.cut_bottom(theme::GAP);
        row
    }

    /// Takes a widget's place off the left, and the gap after it.
    fn cell(&mut self, width: f32) -> Self {
        let cell = self.cut_left(width);
        self.cut_left(theme::GAP);
        cell
    }

    /// Takes a widget's place off the right, and the gap before it.
    fn last_cell(&mut self, width: f32) -> Self {
        let cell = self.cut_right(width);
        self.cut_right(theme::GAP);
        cell
    }

    /// Takes the column that goes beside a page's content off the right.
    fn side(&mut self) -> Self {
        let side = self.cut_right(theme::SIDE);
        self.cut_right(theme::GUTTER - super::SCROLL_BAR);
        side
    }
}

impl Layout for Rect {
    fn cut_top(&mut self, height: f32) -> Self {
        let strip = Self { size: self.size.with_y(height), ..*self };
        self.position.y += height;
        self.size.y -= height;
        strip
    }

    fn cut_bottom(&mut self, height: f32) -> Self {
        self.size.y -= height;
        Self::new(self.position.x, self.position.y + self.size.y, self.size.x, height)
    }

    fn cut_left(&mut self, width: f32) -> Self {
        let strip = Self { size: self.size.with_x(width), ..*self };
        self.position.x += width;
        self.size.x -= width;
        strip
    }

    fn cut_right(&mut self, width: f32) -> Self {
        self.size.x -= width;
        Self::new(self.position.x + self.size.x, self.position.y, width, self.size.y)
    }

    fn inset(self, x: f32, y: f32) -> Self {
        self.centered(self.size.x - 2.0 * x, self.size.y - 2.0 * y)
    }

    fn centered(self, width: f32, height: f32) -> Self {
        let size = Vec2::new(width, height);
        Self { position: self.position + (self.size - size) / 2.0, size }
    }
}
