//! Which map comes next.

use harena_sdk::{Info, files, text};
use harena_shared::catalog;

use super::RESTART;
use crate::map::lists;
use crate::{World, cvars};

/// The console text that starts the next match.
pub(super) fn next_map_command(world: &mut World) -> String {
    let automatic = world.cvars.auto_next_map.get();
    let current = cvars::engine::<String>("mapname").to_ascii_lowercase();
    let load = |map: &str| format!("map {}", text::quote(map));
    if automatic {
        let mut pool = installed(pool(world));
        if pool.iter().any(|map| *map != current) {
            pool.retain(|map| *map != current);
        }
        if let Some(map) = world.level.random.pick(&pool) {
            return load(map);
        }
    }
    let is_set = |name| Some(cvars::engine::<String>(name)).filter(|text| !text.trim().is_empty());
    if is_set("nextmap").is_some_and(|next| !next.trim().eq_ignore_ascii_case(RESTART)) {
        return "vstr nextmap".to_owned();
    }
    // Configs name the steps of a rotation d1, d2 and so on. A plain `map` has broken out of it.
    if is_set("d1").is_some() {
        return "vstr d1".to_owned();
    }
    let maps = if automatic { installed(arenas(world)) } else { Vec::new() };
    after(&maps, &current).map_or(RESTART.to_owned(), load)
}

/// The maps in the file that `g_mappools` gives for this game type. OpenArena ships its own with `.org` added.
fn pool(world: &World) -> Vec<String> {
    let pools = Info::parse(&world.cvars.map_pools.get());
    let Some(path) = pools.get(&world.level.game_type.0.to_string()) else { return Vec::new() };
    let list = files::read_text(path).or_else(|_| files::read_text(&format!("{path}.org")));
    lists::parse(&list.unwrap_or_default()).map(str::to_ascii_lowercase).collect()
}

/// The maps that an arena list gives for this game type.
fn arenas(world: &World) -> Vec<String> {
    let Some(mode) = world.rules.modes.get(&world.level.game_type) else { return Vec::new() };
    // Arena lists and maps have different words for these.
    let name = match mode.name {
        "tournament" => "tourney",
        "obelisk" => "overload",
        other => other,
    };
    let suits = |arena: &&Info| {
        arena.get("type").unwrap_or("ffa").split_whitespace().any(|word| word.eq_ignore_ascii_case(name))
    };
    catalog::arenas()
        .iter()
        .filter(suits)
        .filter_map(|arena| arena.get("map").map(str::to_ascii_lowercase))
        .collect()
}

fn installed(mut maps: Vec<String>) -> Vec<String> {
    let all = lists::installed();
    maps.retain(|map| all.binary_search_by_key(map, |it| it.to_ascii_lowercase()).is_ok());
    maps
}

/// The map that follows `current` in the alphabet, going round.
fn after<'a>(maps: &'a [String], current: &str) -> Option<&'a str> {
    maps.iter().map(String::as_str).min_by_key(|&map| (map <= current, map))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_take_turns_by_name() {
        let maps = ["wrackdm17", "aggressor", "oa_dm1"].map(String::from);
        let next = ["aggressor", "oa_ctf2", "wrackdm17"].map(|current| after(&maps, current));
        assert_eq!(next, [Some("oa_dm1"), Some("oa_dm1"), Some("aggressor")]);
        assert_eq!(after(&[], "oa_dm1"), None);
    }
}
