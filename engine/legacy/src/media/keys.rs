//! Keys, and who catches them.

use harena_vm::host::{Catchers, KEY_COUNT, KeyHost};

use super::Presenter;
use crate::trap::Trap;

const CONSOLE: i32 = 1;
const UI: i32 = 2;
const CHAT: i32 = 4;
const CGAME: i32 = 8;

/// The key with this number. Menus pass -1 for none.
pub(crate) fn key(word: i32) -> Option<u16> {
    word.try_into().ok().filter(|key| *key < KEY_COUNT)
}

impl<W: Presenter> Trap<'_, W> {
    pub fn key_is_down(&mut self) -> bool {
        key(self.word(0)).is_some_and(|key| self.host.is_down(key))
    }

    pub fn key_catchers(&mut self) -> i32 {
        let Catchers { console, ui, cgame, chat } = self.host.catchers();
        let bits = [(console, CONSOLE), (ui, UI), (chat, CHAT), (cgame, CGAME)];
        bits.into_iter().filter_map(|(catches, bit)| catches.then_some(bit)).sum()
    }

    pub fn set_key_catchers(&mut self) {
        self.host.catch_input(self.common, self.word(0) & UI != 0, self.word(0) & CGAME != 0);
    }
}
