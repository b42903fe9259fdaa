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

    pub fn before_cursor(&self) -> String {
        self.characters[..self.cursor].iter().collect()
    }

    /// Puts `text` in place of the `count` characters before the cursor.
    pub fn replace_back(&mut self, count: usize, text: &str) {
        self.remove(self.cursor.saturating_sub(count), self.cursor);
        text.chars().for_each(|character| self.insert(character));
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
        let (back, on) = match ctrl {
            true => (
                self.cursor - word(self.characters[..self.cursor].iter().rev()),
                self.cursor + word(self.characters[self.cursor..].iter()),
            ),
            false => (self.cursor.saturating_sub(1), end.min(self.cursor + 1)),
        };
        match (key, chord) {
            (Key::LEFT, _) => self.cursor = back,
            (Key::RIGHT, _) => self.cursor = on,
            (Key::HOME, _) | (_, Some(b'a')) => self.cursor = 0,
            (Key::END, _) | (_, Some(b'e')) => self.cursor = end,
            (Key::BACKSPACE, _) | (_, Some(b'w')) => self.remove(back, self.cursor),
            (Key::DELETE, _) => self.remove(self.cursor, on),
            (_, Some(b'k')) => self.remove(self.cursor, end),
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

/// How many characters it is to the end of the next word.
fn word<'a>(characters: impl Iterator<Item = &'a char> + Clone) -> usize {
    let spaces = characters.clone().take_while(|it| **it == ' ').count();
    spaces + characters.skip(spaces).take_while(|it| **it != ' ').count()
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

    #[test]
    fn with_ctrl_it_goes_by_words() {
        let mut line = Line::default();
        line.set("bind x  say hi ");
        for key in [Key::LEFT, Key::LEFT, Key::BACKSPACE, Key::RIGHT, Key(b'k'.into())] {
            line.press(key, true);
        }
        assert_eq!(line.take(), "bind say");
    }
}
