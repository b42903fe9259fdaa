//! The window system's keys and buttons as Quake's.

use std::collections::HashMap;

use harena_client::{Input, Key};
use winit::event::{KeyEvent, MouseButton};
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

/// The top row gives digits on every layout, since the weapons are bound to it.
const DIGITS: [KeyCode; 10] = {
    use KeyCode::*;
    [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// The keypad means the same with and without Num Lock.
const KEYPAD: [(KeyCode, &str); 18] = [
    (KeyCode::Numpad0, "KP_INS"),
    (KeyCode::Numpad1, "KP_END"),
    (KeyCode::Numpad2, "KP_DOWNARROW"),
    (KeyCode::Numpad3, "KP_PGDN"),
    (KeyCode::Numpad4, "KP_LEFTARROW"),
    (KeyCode::Numpad5, "KP_5"),
    (KeyCode::Numpad6, "KP_RIGHTARROW"),
    (KeyCode::Numpad7, "KP_HOME"),
    (KeyCode::Numpad8, "KP_UPARROW"),
    (KeyCode::Numpad9, "KP_PGUP"),
    (KeyCode::NumpadDecimal, "KP_DEL"),
    (KeyCode::NumpadEnter, "KP_ENTER"),
    (KeyCode::NumpadDivide, "KP_SLASH"),
    (KeyCode::NumpadSubtract, "KP_MINUS"),
    (KeyCode::NumpadAdd, "KP_PLUS"),
    (KeyCode::NumpadMultiply, "KP_STAR"),
    (KeyCode::NumpadEqual, "KP_EQUALS"),
    (KeyCode::NumLock, "KP_NUMLOCK"),
];

/// Punctuation's places on an American keyboard. Where a layout has a letter beyond ASCII or an accent in one,
/// the key is `WORLD_` and this number, as in ioquake3.
const WORLD: [(KeyCode, u8); 10] = [
    (KeyCode::Minus, 45),
    (KeyCode::Equal, 46),
    (KeyCode::BracketLeft, 47),
    (KeyCode::BracketRight, 48),
    (KeyCode::Backslash, 49),
    (KeyCode::Semicolon, 51),
    (KeyCode::Quote, 52),
    (KeyCode::Comma, 54),
    (KeyCode::Period, 55),
    (KeyCode::Slash, 56),
];

/// What each held key went down as, so that it comes up as that even if the layout has changed.
#[derive(Default)]
pub struct Keyboard(HashMap<PhysicalKey, Key>);

impl Keyboard {
    /// The press or release in a key event, and then what it types.
    pub fn translate(&mut self, event: &KeyEvent) -> Vec<Input> {
        let held = self.0.remove(&event.physical_key);
        if !event.state.is_pressed() {
            // Both Shift keys are one key, which is down while either is.
            let released = held.filter(|key| !self.0.values().any(|other| other == key));
            return released.map(Input::Release).into_iter().collect();
        }
        let key = held.or_else(|| key(event));
        self.0.extend(key.map(|key| (event.physical_key, key)));
        let is_held = |key| self.0.values().any(|held| *held == key);
        // Windows reports AltGr, which types, as Ctrl with Alt.
        let types = key != Some(Key::CONSOLE) && (!is_held(Key::CTRL) || is_held(Key::ALT));
        let typed = event.text_with_all_modifiers().filter(|_| types).unwrap_or_default();
        key.map(Input::Press).into_iter().chain(typed.chars().map(Input::Character)).collect()
    }
}

pub fn button(button: MouseButton) -> Option<Key> {
    Key::named(match button {
        MouseButton::Left => "MOUSE1",
        MouseButton::Right => "MOUSE2",
        MouseButton::Middle => "MOUSE3",
        MouseButton::Back => "MOUSE4",
        MouseButton::Forward => "MOUSE5",
        MouseButton::Other(_) => return None,
    })
}

fn key(event: &KeyEvent) -> Option<Key> {
    let by_layout = match event.key_without_modifiers() {
        keyboard::Key::Named(name) => named(name),
        keyboard::Key::Character(text) => Key::named(&text),
        _ => None,
    };
    let PhysicalKey::Code(code) = event.physical_key else { return by_layout };
    if code == KeyCode::Backquote {
        Some(Key::CONSOLE)
    } else if let Some(digit) = DIGITS.iter().position(|digit| *digit == code) {
        Key::named(&digit.to_string())
    } else if let Some((_, name)) = KEYPAD.iter().find(|(keypad, _)| *keypad == code) {
        Key::named(name)
    } else if let Some((_, number)) = WORLD.iter().find(|(place, _)| *place == code) {
        by_layout.or_else(|| Key::named(&format!("WORLD_{number}")))
    } else {
        // A layout without Latin letters keeps the keys where an American one has them.
        by_layout.or_else(|| Key::named(format!("{code:?}").strip_prefix("Key")?))
    }
}

fn named(name: NamedKey) -> Option<Key> {
    Some(match name {
        NamedKey::Tab => Key::TAB,
        NamedKey::Enter => Key::ENTER,
        NamedKey::Escape => Key::ESCAPE,
        NamedKey::Space => Key::SPACE,
        NamedKey::Backspace => Key::BACKSPACE,
        NamedKey::Super => Key::COMMAND,
        NamedKey::CapsLock => Key::CAPS_LOCK,
        NamedKey::Pause => Key::PAUSE,
        NamedKey::ArrowUp => Key::UP,
        NamedKey::ArrowDown => Key::DOWN,
        NamedKey::ArrowLeft => Key::LEFT,
        NamedKey::ArrowRight => Key::RIGHT,
        NamedKey::Alt => Key::ALT,
        NamedKey::Control => Key::CTRL,
        NamedKey::Shift => Key::SHIFT,
        NamedKey::Insert => Key::INSERT,
        NamedKey::Delete => Key::DELETE,
        NamedKey::PageDown => Key::PAGE_DOWN,
        NamedKey::PageUp => Key::PAGE_UP,
        NamedKey::Home => Key::HOME,
        NamedKey::End => Key::END,
        NamedKey::PrintScreen => return Key::named("PRINT"),
        NamedKey::ScrollLock => return Key::named("SCROLLOCK"),
        NamedKey::ContextMenu => return Key::named("MENU"),
        // The function keys have the same names in both.
        other => return Key::named(&format!("{other:?}")),
    })
}
