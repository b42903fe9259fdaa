//! Which of a map's entities a game spawns.

use harena_formats::entities::MapEntity;

/// What maps call each of OpenArena's game types, and whether it has teams. Quake III's are the first of them.
const GAME_TYPES: [(&str, bool); 13] = [
    ("ffa", false),
    ("tournament", false),
    ("single", false),
    ("team", true),
    ("ctf", true),
    ("oneflag", true),
    ("obelisk", true),
    ("harvester", true),
    ("elimination", true),
    ("ctf", true),
    ("lms", false),
    ("dd", true),
    ("dom", true),
];
/// From here on, game types are those of mods of the stock game. They have no teams, and names of their own.
const FIRST_CUSTOM: i32 = 32;

/// The entities that take part in a match with this `g_gametype`. The world always does.
pub fn spawned(entities: &[MapEntity], game_type: i32) -> Vec<MapEntity> {
    let (world, others) = entities.split_at(entities.len().min(1));
    world.iter().chain(others.iter().filter(|entity| takes_part(entity, game_type))).cloned().collect()
}

fn takes_part(entity: &MapEntity, game_type: i32) -> bool {
    let known = usize::try_from(game_type).ok().and_then(|index| GAME_TYPES.get(index));
    let has_teams = known.map_or((0..FIRST_CUSTOM).contains(&game_type), |&(_, has_teams)| has_teams);
    let is_set = |key| entity.number(key).is_some_and(|number| number as i32 != 0);
    let lists = |key| {
        let list = entity.get(key).filter(|list| !list.is_empty())?.to_ascii_lowercase();
        match known {
            Some((name, _)) => Some(list.contains(name)),
            // Old games heed no list in a game type that they have no name for.
            None => (game_type >= FIRST_CUSTOM).then_some(false),
        }
    };
    let is_barred = is_set("notq3a")
        || is_set(if has_teams { "notteam" } else { "notfree" })
        || matches!(known, Some(("single", _))) && is_set("notsingle");
    !is_barred && lists("gametype") != Some(false) && lists("!gametype") != Some(true)
}

#[cfg(test)]
mod tests {
    use harena_formats::entities;

    use super::*;

    #[test]
    fn keys_in_any_letter_case_choose_the_game_types_of_an_entity() {
        for (keys, expected) in [
            ("notfree 0 gametype \"\"", &[0, 2, 4, 10, 32][..]),
            ("NotFree 1", &[4]),
            ("notteam 1", &[0, 2, 10, 32]),
            ("notsingle 1", &[0, 4, 10, 32]),
            ("notq3a 1", &[]),
            ("gametype \"FFA, ctf\"", &[0, 4]),
            ("!gametype \"lms CTF\"", &[0, 2, 32]),
        ] {
            let entities = entities::parse("map", &format!("{{ notq3a 1 }} {{ {keys} }}")).unwrap();
            let types = [0, 2, 4, 10, 32].into_iter().filter(|&it| spawned(&entities, it).len() == 2);
            assert_eq!(Vec::from_iter(types), expected, "{keys}");
        }
    }
}
