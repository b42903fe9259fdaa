//! Which widget has the focus, and where the arrows take it.

use glam::Vec2;
use harena_sdk::graphics::Rect;

use super::Input;
use super::keyboard::Keyboard;

/// What the toolkit remembers of a page between its runs. Widgets are counted in the order the page names them.
#[derive(Debug, Default)]
pub struct Focus {
    pub(super) current: usize,
    /// The widget on which the mouse button last went down.
    pub(super) grabbed: Option<usize>,
    /// Where the widgets of this run lie.
    pub(super) places: Vec<Rect>,
    pub(super) has_run: bool,
    /// How many characters of a text field come after the caret.
    pub(super) after_caret: usize,
    /// The digits that have been typed on a slider.
    pub(super) digits: String,
    pub(super) keyboard: Option<Keyboard>,
    pub(super) is_capturing: bool,
}

impl Focus {
    /// Whether the page wants the next key as [`Input::Captured`], whatever it means.
    pub fn is_capturing(&self) -> bool {
        self.is_capturing
    }

    pub(super) fn set(&mut self, widget: usize) {
        if widget != self.current {
            (self.current, self.after_caret, self.keyboard) = (widget, 0, None);
            self.digits.clear();
        }
    }

    /// Acts on an input that no widget took. Returns whether the focus moved.
    pub(super) fn steer(&mut self, input: Option<Input>) -> bool {
        let count = self.places.len().max(1);
        let from = self.current.min(count - 1);
        let (next, previous) = ((from + 1) % count, (from + count - 1) % count);
        // With nothing above or below, the order of the widgets leads on, so that every one can be reached.
        let to = match input {
            Some(Input::Next) => next,
            Some(Input::Previous) => previous,
            Some(Input::Down) => self.neighbour(from, Vec2::Y).unwrap_or(next),
            Some(Input::Up) => self.neighbour(from, Vec2::NEG_Y).unwrap_or(previous),
            Some(Input::Left) => self.neighbour(from, Vec2::NEG_X).unwrap_or(from),
            Some(Input::Right) => self.neighbour(from, Vec2::X).unwrap_or(from),
            _ => from,
        };
        self.set(to);
        to != from
    }

    fn neighbour(&self, from: usize, way: Vec2) -> Option<usize> {
        let from = self.places.get(from)?;
        let distance = |(index, place): (usize, &Rect)| {
            let offset = place.position - from.position + (place.size - from.size) / 2.0;
            let gaps = offset.abs() - (place.size + from.size) / 2.0;
            let (ahead, aside) = (gaps.dot(way.abs()), gaps.dot(way.perp().abs()));
            let is_there = offset.dot(way) > 0.0 && ahead > -1.0 && (way.y == 0.0 || aside < 0.0);
            is_there.then_some((ahead + 3.0 * aside.max(0.0), index))
        };
        let found = self.places.iter().enumerate().filter_map(distance);
        found.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_go_by_place_and_by_order_where_a_column_ends() {
        use Input::{Down, Left, Right, Up};
        let corners = [(0.0, 0.0), (0.0, 40.0), (200.0, 0.0), (200.0, 40.0)];
        let mut focus =
            Focus { places: corners.map(|(x, y)| Rect::new(x, y, 100.0, 30.0)).into(), ..Focus::default() };
        let visited = [Right, Right, Down, Left, Down, Up, Up, Up].map(|input| {
            focus.steer(Some(input));
            focus.current
        });
        assert_eq!(visited, [2, 2, 3, 1, 2, 1, 0, 3]);
    }
}
