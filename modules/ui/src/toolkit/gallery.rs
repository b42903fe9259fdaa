//! A scrolling grid of pictures with captions, or of plain rows, one of which is selected.

use glam::Vec2;
use harena_sdk::graphics::{Color, Rect};

use super::{Align, Cue, Frame, Input, Layout, Look, theme};

const CARD_GAP: f32 = 8.0;
const ROW_GAP: f32 = 2.0;
/// The room that a gallery keeps along its right edge.
pub const SCROLL_BAR: f32 = 14.0;
const CAPTION_LINE: f32 = 17.0;
const DOUBLE_CLICK_TIME: i32 = 500;

/// What a gallery shows of one thing.
#[derive(Debug, Clone, Default)]
pub struct Card {
    /// The name of its picture, which is loaded when it first comes into view.
    pub picture: String,
    /// Its caption, unless this is empty.
    pub title: String,
    /// A second line, unless this is empty.
    pub note: String,
    /// The colour of that line, if it is to stand out.
    pub accent: Option<Color>,
    /// Its picture is dark, behind a padlock.
    pub is_locked: bool,
}

/// The state of a grid of [`Card`]s.
#[derive(Debug, Clone)]
pub struct Gallery {
    /// The size that a card would like. Cards grow or shrink to fill the room.
    card: Vec2,
    /// How many columns there are whatever the room, all in one row.
    across: Option<usize>,
    gap: f32,
    /// How many times as wide as high the pictures are.
    aspect: f32,
    selected: usize,
    first_row: usize,
    /// Whether the view keeps the selection in sight. Scrolling by the mouse lets go of it.
    following: bool,
    /// Whether the mouse button last went down on the scroll bar.
    scrubbing: bool,
    last_click: Option<(usize, i32)>,
    takes_one_click: bool,
    was_clicked: bool,
}

/// How the cards fill the room.
struct Grid {
    area: Rect,
    bar: Rect,
    gap: f32,
    count: usize,
    columns: usize,
    rows: usize,
}

impl Grid {
    fn new(mut area: Rect, card: Vec2, gap: f32, count: usize) -> Self {
        let bar = area.cut_right(SCROLL_BAR);
        let fit = ((area.size + gap) / (card + gap)).round().max(Vec2::ONE);
        Self { area, bar, gap, count, columns: fit.x as usize, rows: fit.y as usize }
    }

    fn hidden_rows(&self) -> usize {
        self.count.div_ceil(self.columns).saturating_sub(self.rows)
    }

    /// The cards in view, and their places.
    fn visible(&self, first_row: usize) -> impl Iterator<Item = (usize, Rect)> {
        let pitch = (self.area.size + self.gap) / Vec2::new(self.columns as f32, self.rows as f32);
        (first_row * self.columns..self.count).zip(0..self.columns * self.rows).map(move |(index, slot)| {
            let cell = Vec2::new((slot % self.columns) as f32, (slot / self.columns) as f32);
            (index, Rect { position: self.area.position + cell * pitch, size: pitch - self.gap })
        })
    }
}

impl Gallery {
    /// A gallery of cards of about this size, whose pictures are `aspect` times as wide as high.
    pub fn new(card: Vec2, aspect: f32) -> Self {
        let gap = CARD_GAP;
        Self {
            card,
            across: None,
            gap,
            aspect,
            selected: 0,
            first_row: 0,
            following: true,
            scrubbing: false,
            last_click: None,
            takes_one_click: false,
            was_clicked: false,
        }
    }

    /// A single column of rows of about this height, for [`Self::show_with`].
    pub fn rows(height: f32) -> Self {
        Self { gap: ROW_GAP, ..Self::new(Vec2::new(f32::INFINITY, height), 1.0) }
    }

    /// The same gallery with one row of so many cards in view, whatever their size.
    pub fn in_a_row_of(self, count: usize) -> Self {
        Self { across: Some(count.max(1)), ..self }
    }

    /// The same gallery, in which a single click chooses.
    pub fn by_one_click(self) -> Self {
        Self { takes_one_click: true, ..self }
    }

    /// Whether a card was clicked in the latest run, even the one that was selected already.
    pub fn was_clicked(&self) -> bool {
        self.was_clicked
    }

    /// The index of the selected card.
    pub fn selected(&self) -> usize {
        self.selected
    }

    /// Selects a card, and brings it into view.
    pub fn select(&mut self, index: usize) {
        (self.selected, self.following) = (index, true);
    }

    /// Notes that the selected card has moved to `index`. A view that was scrolled away from it stays so.
    pub fn follow(&mut self, index: usize) {
        self.selected = index;
    }

    /// Shows `count` cards. Returns whether the selected one was chosen, by Enter or a double click.
    pub fn show(
        &mut self,
        frame: &mut Frame,
        rect: Rect,
        count: usize,
        card: impl Fn(usize) -> Card,
    ) -> bool {
        let aspect = self.aspect;
        self.show_with(frame, rect, count, |frame, place, index, mark| {
            draw_card(frame, place, &card(index), aspect, mark);
        })
    }

    /// Likewise, but `draw` is given each one's place and index, and for the selected one a colour to mark it.
    pub fn show_with(
        &mut self,
        frame: &mut Frame,
        rect: Rect,
        count: usize,
        draw: impl Fn(&mut Frame, Rect, usize, Option<Color>),
    ) -> bool {
        let mut grid = Grid::new(rect, self.card, self.gap, count);
        if let Some(columns) = self.across {
            (grid.columns, grid.rows) = (columns, 1);
        }
        let look = frame.claim(rect);
        let before = self.selected;
        self.was_clicked = false;
        let chosen = self.use_mouse(frame, &grid, look) || look.focused && self.use_keys(frame, &grid);
        self.selected = self.selected.min(count.saturating_sub(1));
        if chosen {
            frame.sound(Cue::Accept);
        } else if self.selected != before {
            frame.sound(Cue::Move);
        }

        if self.following {
            let row = self.selected / grid.columns;
            self.first_row = self.first_row.clamp((row + 1).saturating_sub(grid.rows), row);
        }
        self.first_row = self.first_row.min(grid.hidden_rows());
        for (index, place) in grid.visible(self.first_row) {
            let mark =
                (index == self.selected).then_some(if look.focused { theme::ACCENT } else { theme::MUTED });
            if look.focused && mark.is_some() {
                frame.canvas.note_focus();
            }
            draw(frame, place, index, mark);
        }
        if grid.hidden_rows() > 0 {
            frame.scroll_bar(grid.bar, self.first_row, grid.rows, grid.rows + grid.hidden_rows());
        }
        chosen
    }

    fn use_keys(&mut self, frame: &mut Frame, grid: &Grid) -> bool {
        let (at, columns, page) = (self.selected, grid.columns, grid.columns * grid.rows);
        let target = frame.take_as(|input| match input {
            // Past an edge, these move the focus instead.
            Input::Left => (at % columns > 0).then(|| at - 1),
            Input::Right => ((at + 1) % columns > 0 && at + 1 < grid.count).then_some(at + 1),
            Input::Up => at.checked_sub(columns),
            Input::Down => ((at / columns + 1) * columns < grid.count).then_some(at + columns),
            Input::PageUp => Some(at.saturating_sub(page)),
            Input::PageDown => Some(at + page),
            Input::Home => Some(0),
            Input::End => Some(grid.count),
            _ => None,
        });
        target.into_iter().for_each(|target| self.select(target));
        grid.count > 0 && frame.take(Input::Accept)
    }

    fn use_mouse(&mut self, frame: &mut Frame, grid: &Grid, look: Look) -> bool {
        if look.pressed {
            self.scrubbing = grid.bar.contains(frame.pointer);
        }
        let wheel = frame.take_as(|input| match input {
            Input::Scroll(way) if look.hovered => {
                Some(self.first_row.saturating_add_signed(way * if grid.columns > 1 { 1 } else { 3 }))
            }
            _ => None,
        });
        let scrubbed = (self.scrubbing && (look.pressed || look.dragged))
            .then(|| frame.scrubbed_row(grid.bar, grid.rows, grid.rows + grid.hidden_rows()));
        if let Some(row) = wheel.or(scrubbed) {
            (self.first_row, self.following) = (row, false);
            return false;
        }

        let clicked =
            grid.visible(self.first_row).find(|(_, place)| look.pressed && place.contains(frame.pointer));
        let Some((index, _)) = clicked else { return false };
        self.select(index);
        self.was_clicked = true;
        let last = self.last_click.take();
        let twice = last.is_some_and(|(card, time)| card == index && frame.time - time < DOUBLE_CLICK_TIME);
        self.last_click = (!twice).then_some((index, frame.time));
        twice || self.takes_one_click
    }
}

fn draw_card(frame: &mut Frame, mut rect: Rect, card: &Card, aspect: f32, mark: Option<Color>) {
    let lit = mark.is_some() || rect.contains(frame.pointer);
    let canvas = &mut frame.canvas;
    canvas.fill(rect, if lit { theme::RAISED } else { theme::PANEL });
    if let Some(color) = mark {
        canvas.outline(rect, 2.0, color);
    }
    if !card.title.is_empty() {
        let lines = if card.note.is_empty() { 1.0 } else { 2.0 };
        let mut caption = rect.cut_bottom(lines * CAPTION_LINE + 8.0).inset(6.0, 4.0);
        canvas.text(caption.cut_top(CAPTION_LINE), &card.title, theme::NOTE.colored(theme::TEXT));
        canvas.text(caption, &card.note, theme::NOTE.colored(card.accent.unwrap_or(theme::MUTED)));
    }
    let brightness = if lit { 1.0 } else { 0.85 };
    frame.portrait(rect, &card.picture, aspect, if card.is_locked { 0.3 } else { brightness });
    if card.is_locked {
        frame.canvas.padlock(rect, 30.0, theme::MUTED);
    }
}

impl Frame<'_> {
    /// Draws a picture as [`Canvas::picture`](super::Canvas::picture) does, or a placeholder without it.
    pub fn portrait(&mut self, rect: Rect, picture: &str, aspect: f32, brightness: f32) {
        self.canvas.fill(rect, theme::BACKGROUND);
        if !self.canvas.picture(rect, picture, aspect, Color::WHITE.dimmed(brightness))
            && self.canvas.is_drawing()
        {
            self.canvas.text(rect, "?", theme::TITLE.colored(theme::RAISED).aligned(Align::Center));
        }
    }
}
