//! The cvars in which the menus remember things, since the module starts afresh with each map.

use harena_sdk::ui::{self, Phase};
use harena_sdk::{Cvar, CvarFlags, get_cvar, text};

pub const WELCOMED: &str = "ui_welcomed";
pub const RETURN: &str = "ui_returnTo";
pub const ON_TRIAL: &str = "ui_onTrial";
pub const MATCH: &str = "ui_match";
pub const BOT_SKILL: &str = "ui_botSkill";
pub const SKILL: &str = "g_spSkill";
pub const SOURCE: &str = "ui_serverList";
pub const SORT: &str = "ui_serverSort";
pub const GAME_TYPE: &str = "ui_serverType";
pub const SHOW_EMPTY: &str = "ui_showEmpty";
pub const SHOW_FULL: &str = "ui_showFull";
pub const SHOW_LOCKED: &str = "ui_showLocked";
pub const SHOW_MODS: &str = "ui_showMods";
pub const GIVEN_PASSWORD: &str = "ui_givenPassword";

pub fn register() {
    let (saved, plain) = (CvarFlags::ARCHIVE, CvarFlags::empty());
    for (name, default, flags, help) in [
        (WELCOMED, "0", saved, "Whether the first start is done; 0 brings its page back."),
        (RETURN, "", plain, "The entry of the main menu that opens when the match or demo ends."),
        (ON_TRIAL, "0", plain, "Whether the video settings open again, since new ones were on trial."),
        (MATCH, "", saved, "The map, rules and bots of the last skirmish."),
        (BOT_SKILL, "2", saved, "The skill of bots added from the menu, from 1 to 5."),
        (SKILL, "2", saved, "The skill, from 1 to 5, of bots that the game adds itself."),
        (SOURCE, "0", saved, "The list of servers that opens: 0 local, 1 internet, 2 favourites."),
        (SORT, "4", saved, "The column of the server list to sort by, from 1 to 5; negative reverses it."),
        (GAME_TYPE, "-1", saved, "The one game type that the server list shows; -1 for all."),
        (SHOW_EMPTY, "1", saved, "Lists servers that have no people."),
        (SHOW_FULL, "1", saved, "Lists servers that have no free slot."),
        (SHOW_LOCKED, "1", saved, "Lists servers that need a password."),
        (SHOW_MODS, "1", saved, "Lists servers that run a mod."),
        ("g_password", "", plain, "What remote players must set password to."),
        (GIVEN_PASSWORD, "", plain, "The password that the menu last set, and the address that it is for."),
    ] {
        Cvar::<String>::new(name, default, flags, help);
    }
    // A mod's cgame may have other defaults, and the first to be registered stay.
    if recall("fs_game").is_empty() && ui::phase() == Phase::Disconnected {
        harena_shared::preferences::introduce();
    }
}

/// The value of any cvar; empty if it has none.
pub fn recall(name: &str) -> String {
    get_cvar(name).unwrap_or_default()
}

pub fn number(name: &str) -> i32 {
    text::integer(&recall(name))
}
