//! The stock game types. Each is a few [`Rule`](crate::Rule)s, which a mod's own game type can reuse.

mod free_for_all;
pub mod limits;
mod loadout;
mod team_play;

use harena_shared::GameType;

pub use self::free_for_all::FreeForAll;
pub use self::loadout::FullKit;
pub use self::team_play::TeamPlay;
use crate::client::points;
use crate::{Command, Rules, locations, teams};

/// Adds the stock game types, and the classes of the map that they play with.
pub(crate) fn register(rules: &mut Rules) {
    rules.set_mode(GameType::FREE_FOR_ALL, "ffa", FreeForAll);
    rules.set_mode(GameType::SINGLE_PLAYER, "single", FreeForAll);
    rules.set_mode(GameType::TEAM_DEATHMATCH, "team", TeamPlay::FRAGS);

    rules.commands.insert(
        "shuffle",
        Command {
            usage: "shuffle: deals the players out to the teams by their scores, and restarts",
            needs: 0,
            run: |world, _| teams::shuffle(world),
        },
    );

    rules.classes.extend(points::CLASSES);
    rules.classes.insert("target_location", locations::build);
}
