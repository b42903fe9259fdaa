//! The keyboard, the mouse's buttons, and what they are bound to.

use crate::bindings::keys;

/// A key or button, by Quake III's number: lower-case ASCII where it has one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u16);

#[allow(missing_docs, reason = "the names are the keys'")]
impl Key {
    pub const TAB: Self = Self(9);
    pub const ENTER: Self = Self(13);
    pub const ESCAPE: Self = Self(27);
    pub const SPACE: Self = Self(32);
    pub const BACKSPACE: Self = Self(127);
    pub const UP: Self = Self(132);
    pub const DOWN: Self = Self(133);
    pub const LEFT: Self = Self(134);
    pub const RIGHT: Self = Self(135);
    pub const ALT: Self = Self(136);
    pub const CTRL: Self = Self(137);
    pub const SHIFT: Self = Self(138);
    pub const INSERT: Self = Self(139);
    pub const DELETE: Self = Self(140);
    pub const PAGE_DOWN: Self = Self(141);
    pub const PAGE_UP: Self = Self(142);
    pub const HOME: Self = Self(143);
    pub const END: Self = Self(144);
    pub const KEYPAD_ENTER: Self = Self(169);
    pub const MOUSE_LEFT: Self = Self(178);
    pub const MOUSE_RIGHT: Self = Self(179);
    pub const MOUSE_MIDDLE: Self = Self(180);
    pub const WHEEL_DOWN: Self = Self(183);
    pub const WHEEL_UP: Self = Self(184);
}

/// Whether a key is held. None is while the console is open.
pub fn is_down(key: Key) -> bool {
    keys::is_down(key.0)
}

/// What `bind` calls a key; empty if there is no such key.
pub fn name(key: Key) -> String {
    keys::name(key.0)
}

/// The commands that a key runs; empty if it has none.
pub fn binding(key: Key) -> String {
    keys::binding(key.0)
}

/// The keys that run exactly `commands`, such as `+attack`, in any letter case.
pub fn bound_to(commands: &str) -> Vec<Key> {
    keys::bound_to(commands).into_iter().map(Key).collect()
}
