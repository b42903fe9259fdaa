//! Buttons, tabs, steppers, switches, sliders and a progress bar.

use std::ops::RangeInclusive;

use harena_sdk::graphics::Rect;

use super::{Align, Cue, Frame, Input, Layout, Look, theme};

/// The share of a labelled row that its value takes.
const VALUE_SHARE: f32 = 0.56;
/// The most room that it takes.
const WIDEST_VALUE: f32 = 300.0;

impl Frame<'_> {
    /// An entry of a menu. Returns whether it was chosen.
    pub fn entry(&mut self, mut rect: Rect, label: &str) -> bool {
        let look = self.claim(rect);
        if look.focused || look.hovered {
            let glow = if look.focused { theme::ACCENT.faded(0.3) } else { theme::LINE.faded(0.5) };
            self.canvas.blend_across(rect, [glow, glow.faded(0.0)]);
        }
        let bar = rect.cut_left(4.0);
        if look.focused {
            self.canvas.fill(bar, theme::ACCENT);
        }
        let color = if look.focused || look.hovered { theme::TEXT } else { theme::MUTED };
        self.canvas.text(rect.inset(16.0, 0.0), label, theme::ACTION.colored(color));
        self.activated(look)
    }

    /// The button that a page leads up to. Returns whether it was chosen.
    pub fn button(&mut self, rect: Rect, label: &str) -> bool {
        let look = self.claim(rect);
        self.canvas.fill(rect, theme::ACCENT.dimmed(if look.focused || look.hovered { 1.0 } else { 0.88 }));
        if look.focused {
            self.canvas.outline(rect, 2.0, theme::TEXT);
        }
        self.canvas.text(rect, label, theme::ACTION.colored(theme::BACKGROUND).aligned(Align::Center));
        self.activated(look)
    }

    /// A button for something on the side. Returns whether it was chosen.
    pub fn small_button(&mut self, rect: Rect, label: &str) -> bool {
        let look = self.claim(rect);
        self.canvas.fill(rect, if look.focused || look.hovered { theme::LINE } else { theme::RAISED });
        if look.focused {
            self.canvas.outline(rect, 2.0, theme::ACCENT);
        }
        self.canvas.text(rect, label, theme::BODY.aligned(Align::Center));
        self.activated(look)
    }

    /// Tabs, which also turn by Ctrl+Tab or a gamepad's shoulders wherever the focus is. A page opens with the
    /// focus on the widget after them. Returns whether they turned.
    pub fn tabs(&mut self, mut rect: Rect, labels: &[&str], current: &mut usize) -> bool {
        if !self.focus.has_run && self.is_next_focused() {
            self.focus.current += 1;
        }
        let look = self.claim(rect);
        let turn = self.take_as(|input| if let Input::Turn(way) = input { Some(way) } else { None });
        if turn.is_some() || look.focused && self.take(Input::Accept) {
            self.focus_next();
        }
        let way = turn.or_else(|| self.nudge(look).map(|way| way as isize));
        let mut wanted =
            way.map(|way| (*current as isize + way).rem_euclid(labels.len().max(1) as isize) as usize);

        let lettered: f32 = labels.iter().map(|label| self.canvas.text_width(label, theme::BODY)).sum();
        let margin = (rect.size.x - lettered) / labels.len() as f32;
        for (index, label) in labels.iter().enumerate() {
            let mut tab = rect.cut_left(self.canvas.text_width(label, theme::BODY) + margin);
            let (is_current, hovered) = (index == *current, tab.contains(self.pointer));
            if hovered && look.pressed {
                wanted = Some(index);
                self.focus_next();
            }
            if is_current && look.focused {
                self.canvas.note_focus();
                self.canvas.fill(tab, theme::RAISED);
            }
            self.canvas.fill(tab.cut_bottom(3.0), if is_current { theme::ACCENT } else { theme::PANEL });
            let color = if is_current || hovered { theme::TEXT } else { theme::MUTED };
            self.canvas.text(tab, label, theme::BODY.colored(color).aligned(Align::Center));
        }
        wanted.is_some_and(|wanted| self.change(current, wanted))
    }

    /// Room for tabs at the right of `header`.
    pub fn tab_room(&self, header: &mut Rect, labels: &[&str]) -> Rect {
        let width: f32 = labels.iter().map(|label| self.canvas.text_width(label, theme::BODY) + 36.0).sum();
        header.cut_right(width.min(header.size.x - theme::GUTTER)).inset(0.0, 4.0)
    }

    /// A bar of which a `share` from 0 to 1 is full. With none, a piece of it runs from end to end.
    pub fn progress_bar(&mut self, mut rect: Rect, share: Option<f32>) {
        self.canvas.fill(rect, theme::RAISED);
        let along = self.time.rem_euclid(1600) as f32 / 1600.0 * 1.25;
        let ends = share.map_or([along - 0.25, along], |share| [0.0, share]);
        let [from, to] = ends.map(|end| end.clamp(0.0, 1.0) * rect.size.x);
        rect.cut_left(from);
        self.canvas.fill(rect.cut_left(to - from), theme::ACCENT);
    }

    /// A number in `range`, changed by `step` and shown by `describe`. Returns whether it changed.
    pub fn stepper(
        &mut self,
        rect: Rect,
        label: &str,
        value: &mut i32,
        (range, step): (RangeInclusive<i32>, i32),
        describe: impl Fn(i32) -> String,
    ) -> bool {
        let (look, field) = self.labelled(rect, label);
        let stepped =
            |value: i32, way: i32| value.saturating_add(way * step).clamp(*range.start(), *range.end());
        let changed = self.arrow_way(look, field).is_some_and(|way| self.change(value, stepped(*value, way)));
        self.arrows(look, field, &describe(*value), [-1, 1].map(|way| stepped(*value, way) != *value));
        changed
    }

    /// One of `count` things in a ring, shown by `describe`. An `index` past them stands for none of them.
    /// Returns whether it changed.
    pub fn choice<T: AsRef<str>>(
        &mut self,
        rect: Rect,
        label: &str,
        (index, count): (&mut usize, usize),
        describe: impl Fn(usize) -> T,
    ) -> bool {
        let (look, field) = self.labelled(rect, label);
        let way = self.arrow_way(look, field).or_else(|| self.activated(look).then_some(1));
        let changed = way.filter(|_| count > 0).is_some_and(|way| {
            let next = if way > 0 { index.saturating_add(1) } else { (*index).min(count) + count - 1 };
            self.change(index, if *index >= count && way > 0 { 0 } else { next % count })
        });
        self.arrows(look, field, describe(*index).as_ref(), [count > 1 || *index >= count; 2]);
        changed
    }

    /// A switch. Returns whether it changed.
    pub fn toggle(&mut self, rect: Rect, label: &str, on: &mut bool) -> bool {
        let (look, field) = self.labelled(rect, label);
        let changed = self.activated(look) || self.nudge(look).is_some();
        if changed {
            self.change(on, !*on);
        }
        let mut field = field.inset(theme::PADDING, 0.0);
        let track = field.cut_left(36.0).centered(36.0, 18.0);
        let mut groove = track.inset(3.0, 3.0);
        self.canvas.fill(track, if *on { theme::ACCENT } else { theme::LINE });
        self.canvas.fill(if *on { groove.cut_right(12.0) } else { groove.cut_left(12.0) }, theme::TEXT);
        self.canvas.text(field, if *on { "On" } else { "Off" }, theme::BODY.aligned(Align::Right));
        changed
    }

    /// A multiple of `step` in `range`, shown by `describe`. Returns whether it changed.
    pub fn slider(
        &mut self,
        rect: Rect,
        label: &str,
        value: &mut f32,
        (range, step): (RangeInclusive<f32>, f32),
        describe: impl Fn(f32) -> String,
    ) -> bool {
        let (look, field) = self.labelled(rect, label);
        let mut track = field.inset(theme::PADDING, 0.0);
        let readout = track.cut_right(62.0);
        let (low, high) = range.into_inner();

        let held = look.dragged || look.pressed && track.inset(-8.0, 0.0).contains(self.pointer);
        let pointed = held.then(|| low + (high - low) * (self.pointer.x - track.position.x) / track.size.x);
        let wanted = pointed.or_else(|| self.nudge(look).map(|way| *value + way as f32 * step));
        // Dividing by the steps in a unit gives 0.7, where multiplying by the step gives 0.70000005.
        let snap = |wanted: f32| ((wanted / step).round() / step.recip()).clamp(low, high);
        let changed = wanted.is_some_and(|wanted| self.change(value, snap(wanted)));

        let mut rest = track.centered(track.size.x, 4.0);
        let filled = rest.cut_left(track.size.x * ((*value - low) / (high - low)).clamp(0.0, 1.0));
        self.canvas.fill(filled, theme::ACCENT);
        self.canvas.fill(rest, theme::LINE);
        self.canvas.fill(rest.cut_left(0.0).centered(8.0, 16.0), theme::TEXT);
        let (text, color) = match self.focus.digits.as_str() {
            digits if look.focused && !digits.is_empty() => (digits.to_owned(), theme::ACCENT),
            _ => (describe(*value), theme::TEXT),
        };
        self.canvas.text(readout, &text, theme::BODY.colored(color).aligned(Align::Right));
        changed
    }

    /// Whether a widget was clicked, or chosen by a key.
    pub fn activated(&mut self, look: Look) -> bool {
        let activated = look.pressed || look.focused && self.take(Input::Accept);
        if activated {
            self.sound(Cue::Accept);
        }
        activated
    }

    /// Draws a row with its label, and returns the room for its value. With no label that is all of it.
    pub fn labelled(&mut self, mut rect: Rect, label: &str) -> (Look, Rect) {
        let look = self.claim(rect);
        self.canvas.fill(rect, if look.focused || look.hovered { theme::RAISED } else { theme::PANEL });
        if look.focused {
            self.canvas.fill({ rect }.cut_left(3.0), theme::ACCENT);
        }
        let width =
            if label.is_empty() { rect.size.x } else { (rect.size.x * VALUE_SHARE).min(WIDEST_VALUE) };
        let field = rect.cut_right(width);
        rect.cut_left(theme::PADDING);
        self.canvas.text(
            rect,
            label,
            theme::BODY.colored(if look.focused { theme::TEXT } else { theme::MUTED }),
        );
        (look, field)
    }

    /// -1 or 1, if the arrow keys ask for less or more.
    pub fn nudge(&mut self, look: Look) -> Option<i32> {
        self.take_as(|input| match input {
            Input::Left if look.focused => Some(-1),
            Input::Right if look.focused => Some(1),
            _ => None,
        })
    }

    fn change<T: PartialEq>(&mut self, value: &mut T, new: T) -> bool {
        let changed = *value != new;
        if changed {
            *value = new;
            self.sound(Cue::Move);
        }
        changed
    }

    fn arrow_way(&mut self, look: Look, field: Rect) -> Option<i32> {
        let clicked =
            arrow_places(field).into_iter().find(|(arrow, _)| look.pressed && arrow.contains(self.pointer));
        clicked.map(|(_, way)| way).or_else(|| self.nudge(look))
    }

    fn arrows(&mut self, look: Look, field: Rect, value: &str, is_open: [bool; 2]) {
        for ((arrow, way), is_open) in arrow_places(field).into_iter().zip(is_open) {
            let color = match is_open {
                false => theme::LINE,
                true if look.focused || arrow.contains(self.pointer) => theme::ACCENT,
                true => theme::MUTED,
            };
            self.canvas.chevron(arrow, 5.0 * way as f32, color);
        }
        self.canvas.text(field.inset(22.0, 0.0), value, theme::BODY.aligned(Align::Center));
    }
}

fn arrow_places(mut field: Rect) -> [(Rect, i32); 2] {
    [(field.cut_left(28.0), -1), (field.cut_right(28.0), 1)]
}
