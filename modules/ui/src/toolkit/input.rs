//! From keys and the pointer to what they mean in a menu.

use glam::Vec2;
use harena_sdk::ui::Key;

/// The keys from this number on are a gamepad's.
pub const FIRST_PAD_KEY: u16 = 340;
/// The button that stands for Escape.
pub const PAD_START: Key = Key(346);
const F5: Key = Key(149);

/// What the buttons, the cross and the left stick of a gamepad ask for.
const PAD: [(u16, Input); 18] = [
    (340, Input::Accept),
    (341, Input::Back),
    (342, Input::Remove),
    (343, Input::Extra),
    (344, Input::Next),
    (PAD_START.0, Input::Back),
    (349, Input::Turn(-1)),
    (350, Input::Turn(1)),
    (351, Input::Up),
    (352, Input::Down),
    (353, Input::Left),
    (354, Input::Right),
    (355, Input::Left),
    (356, Input::Right),
    (357, Input::Up),
    (358, Input::Down),
    (361, Input::PageUp),
    (362, Input::PageDown),
];

/// What the player has in hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Device {
    /// A keyboard and a mouse.
    #[default]
    Keyboard,
    /// A gamepad.
    Pad,
}

/// Something that the player asks of a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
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
    /// Turn to the next tab with 1, or the previous with -1.
    Turn(isize),
    /// Do the page's second thing, such as refreshing a list: F5, or Y on a gamepad.
    Extra,
    /// Remove what has the focus: Delete, or X on a gamepad.
    Remove,
    /// Remove the character before the caret.
    Erase,
    /// This key went down while the page [captures](super::Frame::capture_key) keys.
    Captured(Key),
    /// Add this character.
    Character(char),
    /// The button went down at the pointer.
    Press,
    /// The pointer moved with the button held.
    Drag,
    /// The button came up.
    Release,
    /// The wheel turned by a notch: 1 for down, -1 for up.
    Scroll(isize),
}

impl Input {
    /// The input for a typed character, if the fonts can show it.
    pub fn typed(character: char) -> Option<Self> {
        matches!(character, ' '..='~' | '\u{A1}'..='\u{FF}').then_some(Self::Character(character))
    }
}

/// The state of the keyboard, the mouse and the gamepad.
#[derive(Default)]
pub struct Controls {
    held: Vec<Key>,
    pointer: Option<Vec2>,
    /// Keys have been used since the mouse last was, so that it only lies about.
    is_mouse_resting: bool,
    device: Device,
}

impl Controls {
    /// Notes that a key went down, repeated or came up, and returns what that asks for.
    pub fn key(&mut self, key: Key, down: bool) -> Option<Input> {
        let repeated = self.held.contains(&key);
        self.held.retain(|held| *held != key);
        if !down {
            return (key == Key::MOUSE_LEFT).then_some(Input::Release);
        }
        self.held.push(key);
        self.device = if key.0 >= FIRST_PAD_KEY { Device::Pad } else { Device::Keyboard };
        self.is_mouse_resting = !(Key::MOUSE_LEFT.0..=Key::WHEEL_UP.0).contains(&key.0);
        // Or a held key would run through page after page.
        self.meaning(key).filter(|input| !repeated || !matches!(input, Input::Accept | Input::Back))
    }

    /// Whether a key is down.
    pub fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    /// What the latest key was pressed on.
    pub fn device(&self) -> Device {
        self.device
    }

    fn meaning(&self, key: Key) -> Option<Input> {
        Some(match key {
            Key::ENTER | Key::KEYPAD_ENTER => Input::Accept,
            Key::ESCAPE | Key::MOUSE_RIGHT => Input::Back,
            Key::TAB if self.is_held(Key::CTRL) => Input::Turn(if self.is_held(Key::SHIFT) { -1 } else { 1 }),
            Key::TAB if self.is_held(Key::SHIFT) => Input::Previous,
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
            Key::DELETE => Input::Remove,
            F5 => Input::Extra,
            _ => PAD.iter().find(|(number, _)| *number == key.0)?.1,
        })
    }

    /// Notes that the pointer is at this pixel, and returns what that asks for.
    pub fn point(&mut self, pixel: Vec2) -> Option<Input> {
        (self.pointer, self.is_mouse_resting) = (Some(pixel), false);
        self.held.contains(&Key::MOUSE_LEFT).then_some(Input::Drag)
    }

    /// The pixel that the pointer is at, while the mouse is in use.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer.filter(|_| !self.is_mouse_resting)
    }

    /// Forgets the keys that are no longer down. They come up unseen while the match, the console or a question of
    /// the engine's has the input.
    pub fn keep_held(&mut self, is_down: impl Fn(Key) -> bool) {
        self.held.retain(|&key| is_down(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pointer_counts_only_while_the_mouse_is_in_use() {
        let mut controls = Controls::default();
        controls.point(Vec2::ONE);
        let seen = [Key::DOWN, Key::WHEEL_UP, PAD_START].map(|key| {
            controls.key(key, true);
            controls.pointer()
        });
        assert_eq!(seen, [None, Some(Vec2::ONE), None]);
    }

    #[test]
    fn arrows_repeat_but_enter_does_not() {
        let mut controls = Controls::default();
        assert_eq!([true, true].map(|down| controls.key(Key::DOWN, down)), [Some(Input::Down); 2]);
        let presses = [true, true, false, true].map(|down| controls.key(Key::ENTER, down).is_some());
        assert_eq!(presses, [true, false, false, true]);
    }
}
