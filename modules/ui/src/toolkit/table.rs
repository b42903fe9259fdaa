//! Tables: the headings and rows that go with [`Gallery::rows`](super::Gallery::rows).

use harena_sdk::graphics::{Color, Rect};

use super::{Align, Frame, Input, Layout, SCROLL_BAR, theme};

/// A title, a width and where the text goes. The first column takes what the others leave, whatever its width.
pub type Column = (&'static str, f32, Align);

impl Frame<'_> {
    /// Takes the titles off the top of `table`, and marks the column that it is `sorted` by and whether that
    /// rises. Returns the one that was clicked, if it is sorted at all.
    pub fn table_head(
        &mut self,
        table: &mut Rect,
        columns: &[Column],
        sorted: Option<(usize, bool)>,
    ) -> Option<usize> {
        let mut rect = table.cut_top(24.0);
        rect.cut_right(SCROLL_BAR);
        let mut clicked = None;
        for (index, (place, &(title, _, align))) in cells(rect, columns).zip(columns).enumerate() {
            let hovered = sorted.is_some() && place.contains(self.pointer);
            if hovered && self.take(Input::Press) {
                clicked = Some(index);
            }
            let rises = sorted.filter(|sorted| sorted.0 == index).map(|sorted| sorted.1);
            if let Some(rises) = rises {
                let (width, y) = (self.canvas.text_width(title, theme::NOTE), place.position.y + 12.0);
                let x = place.position.x
                    + if align == Align::Right { place.size.x - width - 8.0 } else { width + 8.0 };
                let [tip, base] = [[x, x], [x - 4.0, x + 4.0]];
                let (top, bottom) = if rises { (tip, base) } else { (base, tip) };
                self.canvas.trapezoid((y - 2.5, top), (y + 2.5, bottom), theme::ACCENT);
            }
            let color = match hovered {
                _ if rises.is_some() => theme::ACCENT,
                true => theme::TEXT,
                false => theme::MUTED,
            };
            self.canvas.text(place, title, theme::NOTE.colored(color).aligned(align));
        }
        clicked
    }

    /// Draws a row, which has a `mark` if it is selected.
    pub fn table_row(&mut self, rect: Rect, mark: Option<Color>, columns: &[Column], texts: &[&str]) {
        let is_lit = mark.is_some() || rect.contains(self.pointer);
        self.canvas.fill(rect, if is_lit { theme::RAISED } else { theme::PANEL });
        if let Some(color) = mark {
            self.canvas.fill({ rect }.cut_left(3.0), color);
        }
        for (index, ((place, column), text)) in cells(rect, columns).zip(columns).zip(texts).enumerate() {
            self.canvas.text(
                place,
                text,
                if index == 0 { theme::BODY } else { theme::NOTE }.aligned(column.2),
            );
        }
    }
}

fn cells(row: Rect, columns: &[Column]) -> impl Iterator<Item = Rect> {
    let mut rest = row.inset(theme::PADDING / 2.0, 0.0);
    let first = rest.size.x - columns.iter().skip(1).map(|column| column.1).sum::<f32>();
    let widths = [first].into_iter().chain(columns.iter().skip(1).map(|column| column.1));
    widths.map(move |width| rest.cut_left(width).inset(theme::PADDING / 2.0, 0.0))
}
