//! From keys, the mouse and the gamepad to commands and movement.

mod binds;
mod buttons;
mod key;
mod mouse;
pub(crate) mod pad;

pub(crate) use binds::Binds;
pub(crate) use buttons::{Buttons, Moment};
use glam::Vec2;
pub use key::Key;
pub use pad::Stick;

/// Something that the player did.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input {
    /// A key or button went down, or repeated.
    Press(Key),
    /// It came up.
    Release(Key),
    /// A character was typed.
    Character(char),
    /// The mouse moved by so many counts.
    Motion(Vec2),
    /// The pointer is at this pixel.
    Pointer(Vec2),
    /// A stick is here: up to 1 from the middle, with y downwards.
    Tilt(Stick, Vec2),
    /// The window lost the keyboard, so no release will come for what is held.
    FocusLost,
}
