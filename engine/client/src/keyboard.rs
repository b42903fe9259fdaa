//! The keys as modules see them: what is held, what is bound, and who gets the input.

use std::collections::BTreeSet;

use harena_common::Common;
use harena_console::Rights;
use harena_vm::host::{Catchers, KeyHost};

use crate::Key;
use crate::input::Binds;
use crate::stage::Stage;

pub(crate) struct Keyboard {
    pub binds: Binds,
    pub down: BTreeSet<Key>,
    pub catchers: Catchers,
}

impl Keyboard {
    pub fn new(binds: Binds) -> Self {
        Self { binds, down: BTreeSet::new(), catchers: Catchers::default() }
    }
}

impl KeyHost for Stage {
    fn is_down(&self, key: u16) -> bool {
        // What is typed in the console may be a password.
        !self.keyboard.catchers.console && self.keyboard.down.contains(&Key(key))
    }

    fn key_name(&self, key: u16) -> String {
        Key(key).to_string()
    }

    fn binding(&self, key: u16) -> &str {
        self.keyboard.binds.text(Key(key))
    }

    fn bind(&mut self, common: &mut Common, key: u16, text: &str, rights: Rights) {
        // Menus write back every bind that they show, which must not take the player's rights from them.
        if self.binding(key) != text {
            self.keyboard.binds.set(common, Key(key), text, rights);
        }
    }

    fn release_keys(&mut self, common: &mut Common) {
        self.keyboard.binds.release_all(common);
    }

    fn catchers(&self) -> Catchers {
        self.keyboard.catchers
    }

    fn catch_input(&mut self, common: &mut Common, ui: bool, cgame: bool) {
        let wanted = Catchers { ui, cgame, ..self.keyboard.catchers };
        if std::mem::replace(&mut self.keyboard.catchers, wanted) != wanted {
            self.release_keys(common);
        }
    }
}
