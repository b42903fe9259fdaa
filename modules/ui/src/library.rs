//! What is installed: maps, bots and player models.

use std::collections::HashMap;

use glam::Vec2;
use harena_sdk::{Info, files, text};
use harena_shared::catalog;

use crate::toolkit::{Card, Gallery};

/// Level shots are screenshots of this shape, whatever the shape of their files.
pub const SHOT_ASPECT: f32 = 4.0 / 3.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Map {
    /// The name of its file, without folder or extension.
    pub name: String,
    pub title: String,
    /// The bots that its author chose for it.
    pub regulars: Vec<String>,
    /// The words for the game types that it is made for, if an arena file describes it.
    pub types: Option<Vec<String>>,
}

impl Map {
    pub fn new(name: &str, arenas: &[Info]) -> Self {
        let is_its = |arena: &&Info| arena.get("map").is_some_and(|map| map.eq_ignore_ascii_case(name));
        Self::described(name, arenas.iter().find(is_its))
    }

    fn described(name: &str, arena: Option<&Info>) -> Self {
        let value = |key| arena.and_then(|arena| arena.get(key)).filter(|value| !value.trim().is_empty());
        let words = |text: &str| text.split_whitespace().map(str::to_ascii_lowercase).collect();
        Self {
            name: name.to_owned(),
            title: text::strip_colors(value("longname").unwrap_or(name)),
            regulars: words(value("bots").unwrap_or("")),
            types: arena.map(|_| words(value("type").unwrap_or("ffa"))),
        }
    }

    pub fn is_made_for(&self, word: &str) -> bool {
        self.types.iter().flatten().any(|kind| kind == word)
    }

    pub fn shot(&self) -> String {
        shot(&self.name)
    }

    pub fn card(&self) -> Card {
        Card { picture: self.shot(), title: self.title.clone(), note: self.name.clone(), ..Card::default() }
    }
}

/// The picture of a map. The name may be a stranger's, and must not pick just any picture.
pub fn shot(map: &str) -> String {
    let is_plain =
        map.len() < 64 && map.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+".contains(&byte));
    format!("levelshots/{}", if is_plain { map } else { "" })
}

pub fn maps() -> Vec<Map> {
    describe_maps(&files::list("maps", ".bsp"), &catalog::arenas())
}

/// The maps with these file names: as the arena files list them, which starts with the easy ones, and then
/// the rest.
pub fn describe_maps(files: &[String], arenas: &[Info]) -> Vec<Map> {
    // A collection can hold many thousands of both. Backwards, so that the first arena of a name stays.
    let named = arenas
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(at, arena)| Some((arena.get("map")?.to_ascii_lowercase(), at)));
    let places: HashMap<_, _> = named.collect();
    let names = files.iter().filter_map(|file| file.rsplit_once('.'));
    let mut maps: Vec<_> = names.map(|(name, _)| (places.get(&name.to_ascii_lowercase()), name)).collect();
    maps.sort_by_key(|&(place, name)| (place.is_none(), place, name));
    maps.into_iter().map(|(place, name)| Map::described(name, place.map(|&at| &arenas[at]))).collect()
}

/// Somebody with a face: a bot, a player, or a model to wear.
#[derive(Debug, Clone, PartialEq)]
pub struct Character {
    pub name: String,
    /// `MODEL/SKIN`, in lower case.
    pub model: String,
}

impl Character {
    pub fn new(name: &str, model: &str) -> Self {
        let skin = if model.contains('/') { "" } else { "/default" };
        Self { name: name.to_owned(), model: model.to_ascii_lowercase() + skin }
    }

    pub fn gallery() -> Gallery {
        Gallery::new(Vec2::new(100.0, 124.0), 1.0)
    }

    pub fn card(&self) -> Card {
        Card { picture: self.icon(), title: self.name.clone(), ..Card::default() }
    }

    pub fn icon(&self) -> String {
        format!("models/players/{}", self.model.replacen('/', "/icon_", 1))
    }
}

pub fn bots() -> Vec<Character> {
    let describe =
        |bot: &Info| bot.get("name").map(|name| Character::new(name, bot.get("model").unwrap_or(name)));
    let mut bots: Vec<_> = catalog::bots().iter().filter_map(describe).collect();
    bots.sort_by_cached_key(|bot| bot.name.to_ascii_lowercase());
    bots.dedup_by(|a, b| a.name.eq_ignore_ascii_case(&b.name));
    bots
}

/// Every model and skin that has an icon, named after the model.
pub fn models() -> Vec<Character> {
    let mut models = Vec::new();
    for folder in files::list("models/players", "/") {
        let model = folder.trim_end_matches('/');
        for file in files::list(&format!("models/players/{model}"), "") {
            if let Some((skin, _)) = file.strip_prefix("icon_").and_then(|icon| icon.rsplit_once('.')) {
                models.push(Character::new(model, &format!("{model}/{skin}")));
            }
        }
    }
    models.sort_by_cached_key(|wear| {
        (wear.name.clone(), !wear.model.ends_with("/default"), wear.model.clone())
    });
    models.dedup();
    models
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_installed_map_is_listed_with_those_of_the_arena_files_first() {
        let (arenas, _) =
            catalog::parse("{map CTF1 type ctf} {map dm longname ^1Zoo type \"team ffa\"} {map gone}");
        let maps = describe_maps(&["ctf1.bsp", "new.BSP", "dm.bsp"].map(String::from), &arenas);
        assert_eq!(maps.iter().map(|map| &*map.title).collect::<Vec<_>>(), ["ctf1", "Zoo", "new"]);
        assert_eq!(maps.iter().map(|map| map.is_made_for("ffa")).collect::<Vec<_>>(), [false, true, false]);
    }
}
