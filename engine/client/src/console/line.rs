//! One line of text being typed.

use harena_formats::text;

use crate::Key;

/// Leaves room for `say` and its quotes in a reliable command.
const MAX_LENGTH: usize = 1000;

#[derive(Default)]
pub(crate) struct Line {
    pub characters: Vec<char>,
    pub cursor: usize,
}

impl Line {
    pub fn text(&self) -> String {
        self.characters.iter().collect()
    }

    pub fn take(&mut self) -> String {
        std::mem::take(self).text()
    }

    pub fn set(&mut self, text: &str) {
        *self = Self::default();
        text.chars().for_each(|character| self.insert(character));
    }

    pub fn insert(&mut self, character: char) {
        if !character.is_control() && self.characters.len() < MAX_LENGTH {
            self.characters.insert(self.cursor, text::byte(character).into());
            self.cursor += 1;
        }
    }

    /// Edits as a shell does.
    pub fn press(&mut self, key: Key, ctrl: bool) {
        let end = self.characters.len();
        let chord = u8::try_from(key.0).ok().filter(|_| ctrl);
        match (key, chord) {
            (Key::LEFT, _) => self.cursor = self.cursor.saturating_sub(1),
            (Key::RIGHT, _) => self.cursor = end.min(self.cursor + 1),
            (Key::HOME, _) | (_, Some(b'a')) => self.cursor = 0,
            (Key::END, _) | (_, Some(b'e')) => self.cursor = end,
            (Key::BACKSPACE, _) => self.remove(self.cursor.saturating_sub(1), self.cursor),
            (Key::DELETE, _) => self.remove(self.cursor, end.min(self.cursor + 1)),
            (_, Some(b'u')) => self.remove(0, self.cursor),
            (_, Some(b'c')) => self.remove(0, end),
            _ => {}
        }
    }

    fn remove(&mut self, from: usize, to: usize) {
        self.characters.drain(from..to);
        self.cursor = from;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_stops_at_both_ends() {
        let mut line = Line::default();
        line.set("ab€\n");
        for key in [Key::DELETE, Key::RIGHT, Key::LEFT, Key::LEFT, Key::BACKSPACE, Key::BACKSPACE, Key::LEFT]
        {
            line.press(key, false);
        }
        line.insert('é');
        assert_eq!(line.take(), "éb?");
    }
}
