//! The rules, which run on the server.

use harena_game::prelude::*;

/// In milliseconds.
const SPRINT_TIME: i32 = 5000;

/// Each life starts with a few seconds of haste.
pub struct Sprint {
    is_on: Cvar<bool>,
}

impl Mod for Sprint {
    fn extend(rules: &mut Rules) {
        rules.add(Self { is_on: Cvar::plain(crate::SPRINT, true, "Whether players spawn with haste.") });
    }
}

impl Rule for Sprint {
    fn spawn(&self, world: &mut World, client: ClientId) {
        if self.is_on.get() {
            let until = world.time + SPRINT_TIME;
            world.clients[client].state.set_powerup(Powerup::HASTE, until);
        }
    }
}
