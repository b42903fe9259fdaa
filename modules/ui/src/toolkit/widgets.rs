//! Buttons, tabs, steppers, sliders, text fields and a progress bar.

use std::ops::RangeInclusive;

use harena_sdk::graphics::Rect;

use super::{Align, Cue, Frame, Input, Layout, Look, theme};

/// The share of a labelled row that its value takes.
const VALUE_SHARE: f32 = 0.56;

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

    /// Tabs, which a click turns, or Left and Right in a ring wherever the focus is. Returns whether they turned.
    pub fn tabs(&mut self, mut rect: Rect, labels: &[&str], current: &mut usize) -> bool {
        let (count, width) = (labels.len(), rect.size.x / labels.len() as f32);
        let mut wanted = self.take_as(|input| match input {
            Input::Left => Some((*current + count - 1) % count),
            Input::Right => Some((*current + 1) % count),
            _ => None,
        });
        for (index, label) in labels.iter().enumerate() {
            let mut tab = rect.cut_left(width);
            let (is_current, hovered) = (index == *current, tab.contains(self.pointer));
            if hovered && self.take(Input::Press) {
                wanted = Some(index);
            }
            self.canvas.fill(tab.cut_bottom(3.0), if is_current { theme::ACCENT } else { theme::PANEL });
            let color = if is_current || hovered { theme::TEXT } else { theme::MUTED };
            self.canvas.text(tab, label, theme::BODY.colored(color).aligned(Align::Center));
        }
        wanted.is_some_and(|wanted| self.change(current, wanted))
    }

    /// A bar of which a `share` from 0 to 1 is full. With none, a piece of it runs from end to end.
    pub fn progress_bar(&mut self, mut rect: Rect, share: Option<f32>) {
        self.canvas.fill(rect, theme::BACKGROUND);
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
        let (look, mut field) = self.labelled(rect, label);
        let arrows = [(field.cut_left(26.0), -1), (field.cut_right(26.0), 1)];
        let stepped =
            |value: i32, way: i32| value.saturating_add(way * step).clamp(*range.start(), *range.end());

        let clicked = arrows.iter().find(|(arrow, _)| look.pressed && arrow.contains(self.pointer));
        let way = clicked.map(|&(_, way)| way).or_else(|| self.nudge(look));
        let changed = way.is_some_and(|way| self.change(value, stepped(*value, way)));

        for (arrow, way) in arrows {
            let color = match stepped(*value, way) == *value {
                true => theme::LINE,
                false if look.focused || arrow.contains(self.pointer) => theme::ACCENT,
                false => theme::MUTED,
            };
            self.canvas.chevron(arrow, 5.0 * way as f32, color);
        }
        self.canvas.text(field, &describe(*value), theme::BODY.aligned(Align::Center));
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
        let readout = track.cut_right(56.0);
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
        self.canvas.text(readout, &describe(*value), theme::BODY.aligned(Align::Right));
        changed
    }

    /// A line of text, which takes only what `allowed` accepts. Returns whether it changed.
    pub fn text_field(
        &mut self,
        rect: Rect,
        label: &str,
        text: &mut String,
        allowed: impl Fn(&str) -> bool,
    ) -> bool {
        let (look, field) = self.labelled(rect, label);
        let changed = look.focused && self.edit(text, allowed);
        self.line_of_input(field, text, look.focused);
        changed
    }

    /// A box that takes whatever is typed, wherever the focus is. Escape empties it. Returns whether it
    /// changed.
    pub fn search_box(&mut self, rect: Rect, prompt: &str, text: &mut String) -> bool {
        let cleared = !text.is_empty() && self.take(Input::Back);
        if cleared {
            text.clear();
        }
        let changed = self.edit(text, |text| text.len() <= 64);
        self.canvas.fill(rect, theme::PANEL);
        self.canvas.fill({ rect }.cut_bottom(2.0), if text.is_empty() { theme::LINE } else { theme::ACCENT });
        if text.is_empty() {
            self.canvas.text(
                rect.inset(theme::PADDING + 6.0, 0.0),
                prompt,
                theme::BODY.colored(theme::MUTED),
            );
        }
        self.line_of_input(rect, text, true);
        cleared || changed
    }

    fn activated(&mut self, look: Look) -> bool {
        let activated = look.pressed || look.focused && self.take(Input::Accept);
        if activated {
            self.sound(Cue::Accept);
        }
        activated
    }

    /// Draws a row with its label, and returns the room for its value.
    fn labelled(&mut self, mut rect: Rect, label: &str) -> (Look, Rect) {
        let look = self.claim(rect);
        self.canvas.fill(rect, if look.focused || look.hovered { theme::RAISED } else { theme::PANEL });
        if look.focused {
            self.canvas.fill({ rect }.cut_left(3.0), theme::ACCENT);
        }
        let field = rect.cut_right(rect.size.x * VALUE_SHARE);
        rect.cut_left(theme::PADDING);
        self.canvas.text(
            rect,
            label,
            theme::BODY.colored(if look.focused { theme::TEXT } else { theme::MUTED }),
        );
        (look, field)
    }

    /// -1 or 1, if the arrow keys or the wheel ask for less or more.
    fn nudge(&mut self, look: Look) -> Option<i32> {
        self.take_as(|input| match input {
            Input::Left if look.focused => Some(-1),
            Input::Right if look.focused => Some(1),
            Input::Scroll(way) if look.hovered => Some(-way as i32),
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

    fn edit(&mut self, text: &mut String, allowed: impl Fn(&str) -> bool) -> bool {
        if self.take(Input::Erase) {
            return text.pop().is_some();
        }
        let typed =
            self.take_as(|input| if let Input::Character(typed) = input { Some(typed) } else { None });
        let Some(typed) = typed else { return false };
        text.push(typed);
        let accepted = allowed(text);
        if !accepted {
            text.pop();
            self.sound(Cue::Refuse);
        }
        accepted
    }

    /// Draws as much of the end of `text` as fits, and a caret if it is `active`.
    fn line_of_input(&mut self, rect: Rect, text: &str, active: bool) {
        let mut rect = rect.inset(theme::PADDING, 0.0);
        let mut tails = text.char_indices().map(|(start, _)| &text[start..]);
        let shown = tails.find(|tail| self.canvas.text_width(tail, theme::BODY) <= rect.size.x).unwrap_or("");
        self.canvas.text(rect, shown, theme::BODY);
        if active && self.time % 1000 < 600 {
            rect.cut_left(self.canvas.text_width(shown, theme::BODY));
            self.canvas.fill(rect.cut_left(4.0).centered(2.0, 18.0), theme::ACCENT);
        }
    }
}
