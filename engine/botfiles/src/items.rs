//! The kinds of item that bots know, from `items.c`.

use glam::Vec3;
use harena_formats::FormatError;

use crate::Loader;
use crate::fields::{self, Field};

/// Quake III allows 256 unless a mod asks for more, and OpenArena has 58.
const MAX_KINDS: usize = 512;

/// The kinds of item of one game.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemConfig {
    kinds: Vec<ItemKind>,
}

/// One `iteminfo`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemKind {
    /// Its class in maps, which is also the name of its weight: `weapon_railgun`.
    pub class: String,
    /// What players and games call it: `Railgun`.
    pub name: String,
    /// The file of its model.
    pub model: String,
    /// The model index of its entities, or 0 if it has none.
    pub model_index: i32,
    /// Ammunition, weapon, health and so on, by the file's own numbers.
    pub category: i32,
    /// Its place in the inventory.
    pub slot: i32,
    /// How many seconds it takes to come back, or 0 if that is not known.
    pub respawn_time: f32,
    /// The lowest corner of its box.
    pub min: Vec3,
    /// The highest corner of its box.
    pub max: Vec3,
}

impl ItemConfig {
    /// Loads `file`, which is below `botfiles/`.
    pub fn load(loader: &mut Loader, file: &str) -> Result<Self, FormatError> {
        let mut source = loader.bot_source(file)?;
        let mut kinds = Vec::new();
        while source.more()? {
            source.expect("iteminfo")?;
            if kinds.len() == MAX_KINDS {
                return Err(source.error(format!("there are more than {MAX_KINDS} kinds of item")));
            }
            let class = fields::text(&mut source)?;
            kinds.push(ItemKind { class, ..fields::read(&mut source, ItemKind::field)? });
        }
        if kinds.is_empty() {
            loader.warn(source.error("it describes no items"));
        }
        Ok(Self { kinds })
    }

    /// The kinds in the order written, by which old games number them.
    pub fn kinds(&self) -> &[ItemKind] {
        &self.kinds
    }
}

impl ItemKind {
    fn field(&mut self, name: &str) -> Option<Field<'_>> {
        Some(match name {
            "name" => Field::Text(&mut self.name),
            "model" => Field::Text(&mut self.model),
            "modelindex" => Field::Integer(&mut self.model_index),
            "type" => Field::Integer(&mut self.category),
            "index" => Field::Integer(&mut self.slot),
            "respawntime" => Field::Float(&mut self.respawn_time),
            "mins" => Field::Vector(&mut self.min),
            "maxs" => Field::Vector(&mut self.max),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{with_files, with_installed};

    fn load(text: &str) -> Result<ItemConfig, FormatError> {
        with_files(&[("botfiles/items.c", text)], |loader| ItemConfig::load(loader, "items.c"))
    }

    #[test]
    fn openarenas_items_load() {
        let config = with_installed(|loader, _| ItemConfig::load(loader, "items.c")).unwrap();

        let belt = ItemKind {
            class: "ammo_belt".into(),
            name: "Chaingun Belt".into(),
            model: "models/powerups/ammo/chaingunam.md3".into(),
            model_index: 41,
            category: 1,
            slot: 28,
            respawn_time: 30.0,
            min: Vec3::splat(-13.0),
            max: Vec3::splat(13.0),
        };
        assert_eq!((config.kinds().len(), &config.kinds()[0]), (58, &belt));
    }

    #[test]
    fn fields_and_coordinates_may_be_left_out_and_long_names_are_cut() {
        let name = "n".repeat(200);
        let config = load(&format!(r#"iteminfo "a" {{ Name "{name}" mins {{-1.5, 2}} maxs {{1, 2, 3,}} }}"#));

        let kind = &config.unwrap().kinds[0];
        assert_eq!((kind.name.len(), kind.model_index), (79, 0));
        assert_eq!((kind.min, kind.max), (Vec3::new(-1.5, 2.0, 0.0), Vec3::new(1.0, 2.0, 3.0)));
    }

    #[test]
    fn a_damaged_file_is_refused_with_its_line_and_the_cause() {
        let many = "iteminfo \"a\" {}".repeat(MAX_KINDS + 1);
        for (text, cause) in [
            ("iteminfo \"a\" { colour 3 }", "no field called colour"),
            ("iteminfo \"a\" { mins {1, 2, 3, 4} }", "4"),
            ("iteminfo \"a\" { index \"one\" }", "one"),
            ("iteminfo \"a\" { index 1", "end"),
            ("weaponinfo {}", "iteminfo"),
            (&many, "more than 512 kinds"),
        ] {
            let error = load(&format!("\n{text}")).unwrap_err().to_string();
            assert!(error.starts_with("botfiles/items.c: line 2: ") && error.contains(cause), "{error}");
        }
    }
}
