//! Widgets that take text.

use harena_sdk::graphics::Rect;

use super::keyboard::Keyboard;
use super::{Cue, Device, Frame, Input, Layout, Look, theme};

const LONGEST_SEARCH: usize = 64;
const LONGEST_NUMBER: usize = 6;

impl Frame<'_> {
    /// A line of text, which takes only what `allowed` accepts. Returns whether it changed. Enter is left to
    /// the page.
    pub fn text_field(
        &mut self,
        rect: Rect,
        label: &str,
        text: &mut String,
        allowed: impl Fn(&str) -> bool,
    ) -> bool {
        self.field(rect, label, text, allowed, str::to_owned)
    }

    /// Likewise, but it shows a dot for each character.
    pub fn secret_field(
        &mut self,
        rect: Rect,
        label: &str,
        text: &mut String,
        allowed: impl Fn(&str) -> bool,
    ) -> bool {
        self.field(rect, label, text, allowed, |text| text.chars().map(|_| '*').collect())
    }

    /// A box that takes whatever is typed, wherever the focus is. Escape empties it. Returns whether it
    /// changed.
    pub fn search_box(&mut self, rect: Rect, prompt: &str, text: &mut String) -> bool {
        let look = self.claim(rect);
        let cleared = !text.is_empty() && self.take(Input::Back);
        if cleared {
            text.clear();
        }
        let changed = self.edit(look, text, |text| text.len() <= LONGEST_SEARCH);
        self.canvas.fill(rect, if look.focused || look.hovered { theme::RAISED } else { theme::PANEL });
        let is_lit = look.focused || !text.is_empty();
        self.canvas.fill({ rect }.cut_bottom(2.0), if is_lit { theme::ACCENT } else { theme::LINE });
        if text.is_empty() {
            self.canvas.text(
                rect.inset(theme::PADDING + 4.0, 0.0),
                prompt,
                theme::BODY.colored(theme::MUTED),
            );
        }
        self.line_of_input(rect, text, look.focused);
        cleared || changed
    }

    /// Takes a number that is typed on the widget that is named next. Returns it each time it changes. Any other
    /// input ends it.
    pub fn typed_number(&mut self) -> Option<f32> {
        if !self.is_next_focused() {
            return None;
        }
        let digits = &mut self.focus.digits;
        match self.input? {
            Input::Character(digit @ ('0'..='9' | '.' | ',')) if digits.len() < LONGEST_NUMBER => {
                digits.push(if digit == ',' { '.' } else { digit });
            }
            Input::Erase => _ = digits.pop(),
            Input::Character(_) => {}
            _ => {
                digits.clear();
                return None;
            }
        }
        self.input = None;
        digits.parse().ok()
    }

    fn field(
        &mut self,
        mut rect: Rect,
        label: &str,
        text: &mut String,
        allowed: impl Fn(&str) -> bool,
        show: fn(&str) -> String,
    ) -> bool {
        let (look, value) = self.labelled(rect, label);
        rect.cut_left(self.canvas.text_width(label, theme::BODY).max(80.0) + 2.0 * theme::PADDING);
        // A short label leaves more room to type in.
        let field = if rect.size.x > value.size.x && rect.size.x < 460.0 { rect } else { value };
        let changed = look.focused && self.edit(look, text, allowed);
        self.canvas.fill(field.inset(4.0, 4.0), theme::BACKGROUND);
        self.line_of_input(field, &show(text), look.focused);
        changed
    }

    fn edit(&mut self, look: Look, text: &mut String, allowed: impl Fn(&str) -> bool) -> bool {
        let mut characters: Vec<char> = text.chars().collect();
        let length = characters.len();
        let mut after = if look.focused { self.focus.after_caret.min(length) } else { 0 };
        let (caret, is_pad) = (length - after, self.device == Device::Pad);
        let has_caret = look.focused && !is_pad;
        match self.input {
            Some(Input::Character(typed)) => characters.insert(caret, typed),
            Some(Input::Erase) if caret > 0 => _ = characters.remove(caret - 1),
            Some(Input::Remove) if has_caret && after > 0 => {
                (_, after) = (characters.remove(caret), after - 1)
            }
            Some(Input::Left) if has_caret && caret > 0 => after += 1,
            Some(Input::Right) if has_caret && after > 0 => after -= 1,
            Some(Input::Home) if has_caret => after = length,
            Some(Input::End) if has_caret => after = 0,
            Some(Input::Accept) if look.focused && is_pad => self.focus.keyboard = Some(Keyboard::default()),
            _ => return false,
        }
        (self.input, self.focus.after_caret) = (None, after);
        let edited: String = characters.iter().collect();
        // What was too long or odd to begin with can still be shortened.
        if characters.len() > length && !allowed(&edited) {
            self.sound(Cue::Refuse);
            return false;
        }
        *text = edited;
        characters.len() != length
    }

    /// Draws `text` with its colour codes spelt out, as much of it as fits around the caret.
    fn line_of_input(&mut self, rect: Rect, text: &str, is_active: bool) {
        let mut rect = rect.inset(theme::PADDING, 0.0);
        let after = if is_active { self.focus.after_caret } else { 0 };
        let caret = text.char_indices().rev().take(after).last().map_or(text.len(), |(at, _)| at);
        let width = |text: &str| -> f32 {
            text.split_inclusive('^').map(|piece| self.canvas.text_width(piece, theme::BODY)).sum()
        };
        let mut starts = text[..caret].char_indices().map(|(at, _)| at);
        let start = starts.find(|&at| width(&text[at..caret]) <= rect.size.x - 3.0).unwrap_or(caret);
        let before = width(&text[start..caret]);
        if is_active && self.time % 1000 < 600 {
            let mut place = rect;
            place.cut_left(before);
            self.canvas.fill(place.cut_left(2.0).centered(2.0, 18.0), theme::ACCENT);
        }
        for piece in text[start..].split_inclusive('^') {
            let width = self.canvas.text_width(piece, theme::BODY).min(rect.size.x);
            if width > 0.0 {
                self.canvas.text(rect.cut_left(width), piece, theme::BODY);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use harena_sdk::ui::Key;

    use super::*;
    use crate::toolkit::{Focus, Toolkit};

    /// What is left of `text` after these keys. Small letters are typed.
    fn edited(text: &str, keys: &[u16]) -> String {
        let (mut toolkit, mut focus, mut text) = (Toolkit::default(), Focus::default(), text.to_owned());
        for &key in keys {
            let letter = u8::try_from(key).ok().filter(u8::is_ascii_lowercase).map(char::from);
            let input = toolkit.controls.key(Key(key), true).or(letter.and_then(Input::typed));
            toolkit.controls.key(Key(key), false);
            let mut frame = toolkit.frame(&mut focus, None, input);
            frame.text_field(Rect::new(0.0, 0.0, 400.0, 30.0), "Name", &mut text, |text| !text.contains('x'));
            frame.finish();
        }
        text
    }

    #[test]
    fn text_is_edited_at_the_caret_and_what_is_not_allowed_is_refused() {
        let [left, home, erase, delete] =
            [Key::LEFT, Key::HOME, Key::BACKSPACE, Key::DELETE].map(|key| key.0);
        assert_eq!(edited("Zoé", &[left, erase, 97, 120, home, erase, delete, 98]), "baé");
    }

    #[test]
    fn a_gamepad_types_on_a_keyboard_that_closes_again() {
        let [a, b, x, y, down, right] = [340, 341, 342, 343, 352, 354];
        assert_eq!(edited("", &[a, a, x, down, y, a, y, right, a, b, x]), "Qw");
    }
}
