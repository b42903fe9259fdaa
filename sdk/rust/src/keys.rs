//! The keyboard, the mouse's buttons, and what they are bound to.
//!
//! Keys have Quake III's numbers: lower-case ASCII where there is one.

use crate::bindings::keys;

/// Whether a key is held. None is while the console is open.
pub fn is_down(key: u16) -> bool {
    keys::is_down(key)
}

/// What `bind` calls a key; empty if there is no such key.
pub fn name(key: u16) -> String {
    keys::name(key)
}

/// The commands that a key runs; empty if it has none.
pub fn binding(key: u16) -> String {
    keys::binding(key)
}

/// The keys that run exactly `commands`, such as `+attack`, in any letter case.
pub fn bound_to(commands: &str) -> Vec<u16> {
    keys::bound_to(commands)
}
