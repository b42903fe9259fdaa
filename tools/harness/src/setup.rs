//! What a match starts with.

use std::fmt::Display;
use std::path::PathBuf;

use harena_sdk::glam::Vec3;

use crate::Arena;
use crate::messages::{Fixture, Map, Start};

/// A match that has not started yet. Cheats are on, unless `sv_cheats` is set to 0 afterwards.
///
/// ```no_run
/// use harena_harness::{Setup, vec3};
///
/// let arena = Setup::on_floor()
///     .set("fraglimit", 1)
///     .block(vec3(100.0, -64.0, 0.0), vec3(116.0, 64.0, 128.0))
///     .entity("weapon_railgun", &[("origin", "0 0 24")])
///     .start();
/// ```
#[derive(Debug, Clone)]
#[must_use = "a setup does nothing until it is started"]
pub struct Setup {
    start: Start,
    folder: Option<PathBuf>,
}

impl Setup {
    /// On an empty floor at height 0, which reaches 2,048 units from the middle each way.
    ///
    /// Players appear near its corners, unless `info_player_deathmatch` entities are added.
    pub fn on_floor() -> Self {
        Self::on(Map::Floor(Vec::new()))
    }

    /// On a map of the installed game, or of the mod.
    pub fn on_map(name: &str) -> Self {
        Self::on(Map::Named(name.to_owned()))
    }

    /// With the mod whose source is in `folder`, and not the one that holds the test.
    pub fn of_mod(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Sets a cvar.
    pub fn set(mut self, name: &str, value: impl Display) -> Self {
        self.start.cvars.push((name.to_owned(), value.to_string()));
        self
    }

    /// Adds a solid box to the floor.
    #[track_caller]
    pub fn block(self, min: Vec3, max: Vec3) -> Self {
        self.with(Fixture { keys: Vec::new(), corners: Some([min.into(), max.into()]) })
    }

    /// Adds an entity to the floor, with keys as in a map editor.
    #[track_caller]
    pub fn entity(self, classname: &str, keys: &[(&str, &str)]) -> Self {
        self.with(Fixture { keys: with_class(classname, keys), corners: None })
    }

    /// Adds an entity in the shape of a box, such as a trigger or a door.
    #[track_caller]
    pub fn volume(self, classname: &str, min: Vec3, max: Vec3, keys: &[(&str, &str)]) -> Self {
        self.with(Fixture { keys: with_class(classname, keys), corners: Some([min.into(), max.into()]) })
    }

    /// Builds the mod, if no test has yet, and starts the match.
    #[track_caller]
    pub fn start(self) -> Arena {
        Arena::start(self.folder.as_deref(), &self.start)
    }

    fn on(map: Map) -> Self {
        Self { start: Start { map, cvars: Vec::new() }, folder: None }
    }

    #[track_caller]
    fn with(mut self, fixture: Fixture) -> Self {
        match &mut self.start.map {
            Map::Floor(fixtures) => fixtures.push(fixture),
            Map::Named(name) => panic!("nothing can be added to {name}: start from Setup::on_floor"),
        }
        self
    }
}

fn with_class(classname: &str, keys: &[(&str, &str)]) -> Vec<(String, String)> {
    [("classname", classname)].iter().chain(keys).map(|&(key, value)| (key.into(), value.into())).collect()
}
