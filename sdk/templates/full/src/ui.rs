//! The menus.

use harena_ui::prelude::*;

/// A page of the menu in a match, for the player who hosts it.
pub struct Mutators;

impl Mod for Mutators {
    fn extend(registry: &mut Registry) {
        let entry = Entry::new("Mutators", Action::Open(|| Box::new(Self)));
        registry.in_game.insert(1, Entry { shown: |player| player.hosting, ..entry });
    }
}

impl Page for Mutators {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) = frame.sheet("Mutators", &[("Esc", "Done")]);
        let mut is_on = harena_sdk::get_cvar(crate::SPRINT).as_deref() != Some("0");
        if frame.toggle(body.row(theme::ROW), "Spawn with haste", &mut is_on) {
            pages::set(crate::SPRINT, i32::from(is_on));
        }
        None
    }
}
