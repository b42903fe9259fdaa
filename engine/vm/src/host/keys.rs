//! The keyboard, as a cgame or a ui sees it.

use harena_common::Common;
use harena_console::Rights;

/// Keys, mouse buttons and a pad's buttons have numbers below this.
pub const KEY_COUNT: u16 = 371;

/// Who is taking input that would otherwise move the player. Of those that are, the first named gets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Catchers {
    /// The console is open.
    pub console: bool,
    /// A menu is open.
    pub ui: bool,
    /// Cgame has asked for it.
    pub cgame: bool,
    /// The player is typing something to say.
    pub chat: bool,
}

/// The keyboard, as a cgame or a ui sees it. Keys have Quake III's numbers.
pub trait KeyHost {
    /// Whether a key is held.
    fn is_down(&self, key: u16) -> bool;
    /// What `bind` calls a key.
    fn key_name(&self, key: u16) -> String;
    /// The commands that a key runs; empty if it has none.
    fn binding(&self, key: u16) -> &str;
    /// Gives a key commands that will run with `rights`, or with no text takes them away.
    fn bind(&mut self, common: &mut Common, key: u16, text: &str, rights: Rights);
    /// Lets go of every button that a key holds.
    fn release_keys(&mut self, common: &mut Common);
    /// Who is taking the input.
    fn catchers(&self) -> Catchers;
    /// Says which of the modules take the input. Neither can take it from the console.
    fn catch_input(&mut self, common: &mut Common, ui: bool, cgame: bool);
}
