//! More rows of widgets than there is room for.

use glam::Vec2;
use harena_sdk::graphics::Rect;

use super::{Frame, Input, Layout, SCROLL_BAR, theme};

/// Rows that are out of sight are stacked this closely at the edges, so that the arrows find them in order.
const SLIVER: f32 = 0.01;

/// A column of rows that scrolls by the wheel, by its bar, and to keep the focus in sight.
#[derive(Debug, Default)]
pub struct Scroller {
    first: usize,
    /// The row that had the focus in the last run.
    focused: Option<usize>,
    is_scrubbing: bool,
}

impl Scroller {
    /// Calls `row` with the place and index of each of `count` rows, which with their gaps are about `pitch`
    /// high. Those out of sight are not drawn. Returns the row that has the focus.
    pub fn show(
        &mut self,
        frame: &mut Frame,
        mut rect: Rect,
        (count, pitch): (usize, f32),
        mut row: impl FnMut(&mut Frame, Rect, usize),
    ) -> Option<usize> {
        let shown = (((rect.size.y + theme::GAP) / pitch).round() as usize).max(1);
        let pitch = if count >= shown { (rect.size.y + theme::GAP) / shown as f32 } else { pitch };
        self.scroll(frame, rect, shown, count);
        rect.cut_right(SCROLL_BAR);

        let mut focused = None;
        for index in 0..count {
            let slot = index as f32 - self.first as f32;
            let before = frame.focus.places.len();
            if (self.first..self.first + shown).contains(&index) {
                let position = rect.position + Vec2::Y * slot * pitch;
                row(frame, Rect { position, size: rect.size.with_y(pitch - theme::GAP) }, index);
            } else {
                let edge = if slot < 0.0 { 0.0 } else { rect.size.y };
                let position = rect.position + Vec2::Y * (edge + slot * SLIVER);
                let screen = frame.canvas.screen.take();
                row(frame, Rect { position, size: rect.size.with_y(0.0) }, index);
                frame.canvas.screen = screen;
            }
            if (before..frame.focus.places.len()).contains(&frame.focus.current) {
                focused = Some(index);
            }
        }
        if let Some(index) = focused.filter(|_| focused != self.focused) {
            // One more row shows, which may be this one's heading.
            let margin = usize::from(shown > 2 && frame.focus.grabbed.is_none());
            self.first =
                self.first.clamp((index + 1 + margin).saturating_sub(shown), index.saturating_sub(margin));
        }
        self.focused = focused;
        focused
    }

    /// Shows lines of text, which the arrows scroll.
    pub fn read(&mut self, frame: &mut Frame, mut rect: Rect, lines: &[&str]) {
        let shown = (rect.size.y / theme::LEADING + 0.01) as usize;
        let way = frame.take_as(|input| match input {
            Input::Up if lines.len() > shown => Some(-1),
            Input::Down if lines.len() > shown => Some(1),
            _ => None,
        });
        self.first = self.first.saturating_add_signed(way.unwrap_or(0));
        self.scroll(frame, rect, shown, lines.len());
        for line in lines.iter().skip(self.first).take(shown) {
            frame.canvas.text(rect.cut_top(theme::LEADING), line, theme::BODY);
        }
    }

    fn scroll(&mut self, frame: &mut Frame, mut rect: Rect, shown: usize, count: usize) {
        if count > shown {
            let (is_hovered, bar) = (rect.contains(frame.pointer), rect.cut_right(SCROLL_BAR));
            let rows = frame.take_as(|input| match input {
                Input::Scroll(way) if is_hovered => Some(3 * way),
                Input::PageUp => Some(-(shown as isize)),
                Input::PageDown => Some(shown as isize),
                _ => None,
            });
            self.first = self.first.saturating_add_signed(rows.unwrap_or(0));
            if frame.input == Some(Input::Press) {
                self.is_scrubbing = bar.contains(frame.pointer);
            }
            if self.is_scrubbing && (frame.take(Input::Press) || frame.take(Input::Drag)) {
                self.first = frame.scrubbed_row(bar, shown, count);
            }
            frame.scroll_bar(bar, self.first.min(count - shown), shown, count);
        }
        self.first = self.first.min(count.saturating_sub(shown));
    }
}

impl Frame<'_> {
    /// Shows along the right edge of `rect` that `shown` of `total` rows are in view, from `first` on.
    pub fn scroll_bar(&mut self, mut rect: Rect, first: usize, shown: usize, total: usize) {
        let hovered = rect.contains(self.pointer);
        let mut track = rect.cut_right(6.0);
        let length = (track.size.y * shown as f32 / total as f32).max(16.0);
        self.canvas.fill(track, theme::PANEL);
        track.cut_top((track.size.y - length) * first as f32 / total.saturating_sub(shown).max(1) as f32);
        self.canvas.fill(track.cut_top(length), if hovered { theme::MUTED } else { theme::LINE });
    }

    /// The first row in view, when the middle of the thumb is under the pointer.
    pub(super) fn scrubbed_row(&self, bar: Rect, shown: usize, total: usize) -> usize {
        let along = (self.pointer.y - bar.position.y) / bar.size.y;
        (along * total as f32 - shown as f32 / 2.0).round() as usize
    }
}
