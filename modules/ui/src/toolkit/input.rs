//! From keys and the pointer to what they mean in a menu.

use glam::Vec2;
use harena_sdk::ui::Key;

/// Something that the player asks of a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// Use what has the focus.
    Accept,
    /// Leave, or undo.
    Back,
    /// Focus the next widget.
    Next,
    /// Focus the previous widget.
    Previous,
    /// Go up.
    Up,
    /// Go down.
    Down,
    /// Go left, or lower a value.
    Left,
    /// Go right, or raise a value.
    Right,
    /// Go up by a screenful.
    PageUp,
    /// Go down by a screenful.
    PageDown,
    /// Go to the first.
    Home,
    /// Go to the last.
    End,
    /// Remove the last character.
    Erase,
    /// Add this character.
    Character(char),
    /// The button went down at the pointer.
    Press,
    /// The pointer moved with the button held.
    Drag,
    /// The wheel turned by a notch: 1 for down, -1 for up.
    Scroll(isize),
}

impl Input {
    /// The input for a typed character, if the fonts can show it.
    pub fn typed(character: char) -> Option<Self> {
        matches!(character, ' '..='~').then_some(Self::Character(character))
    }
}

/// The state of the keyboard and the mouse.
#[derive(Default)]
pub struct Controls {
    held: Vec<Key>,
    pointer: Option<Vec2>,
}

impl Controls {
    /// Notes that a key went down, repeated or came up, and returns what that asks for.
    pub fn key(&mut self, key: Key, down: bool) -> Option<Input> {
        let repeated = self.held.contains(&key);
        self.held.retain(|held| *held != key);
        if !down {
            return None;
        }
        self.held.push(key);
        Some(match key {
            // Or a held key would run through page after page.
            Key::ENTER | Key::KEYPAD_ENTER | Key::ESCAPE if repeated => return None,
            Key::ENTER | Key::KEYPAD_ENTER => Input::Accept,
            Key::ESCAPE | Key::MOUSE_RIGHT => Input::Back,
            Key::TAB if self.held.contains(&Key::SHIFT) => Input::Previous,
            Key::TAB => Input::Next,
            Key::UP => Input::Up,
            Key::DOWN => Input::Down,
            Key::LEFT => Input::Left,
            Key::RIGHT => Input::Right,
            Key::PAGE_UP => Input::PageUp,
            Key::PAGE_DOWN => Input::PageDown,
            Key::HOME => Input::Home,
            Key::END => Input::End,
            Key::BACKSPACE => Input::Erase,
            Key::MOUSE_LEFT => Input::Press,
            Key::WHEEL_UP => Input::Scroll(-1),
            Key::WHEEL_DOWN => Input::Scroll(1),
            _ => return None,
        })
    }

    /// Notes that the pointer is at this pixel, and returns what that asks for.
    pub fn point(&mut self, pixel: Vec2) -> Option<Input> {
        self.pointer = Some(pixel);
        self.held.contains(&Key::MOUSE_LEFT).then_some(Input::Drag)
    }

    /// The pixel that the pointer is at, once it has been seen.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Forgets which keys are down, as they may have come up while the menus were hidden.
    pub fn release_all(&mut self) {
        self.held.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_repeat_but_enter_does_not() {
        let mut controls = Controls::default();
        assert_eq!([true, true].map(|down| controls.key(Key::DOWN, down)), [Some(Input::Down); 2]);
        let presses = [true, true, false, true].map(|down| controls.key(Key::ENTER, down).is_some());
        assert_eq!(presses, [true, false, false, true]);
    }
}
