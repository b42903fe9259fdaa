//! Made-up maps, written briefly.

use glam::IVec3;
use harena_formats::bsp::Bounds;

use crate::arena::Arena;
use crate::home::Home;

/// A floor at height 0, two spawn points far out on it, and whatever a scenario adds.
pub struct Stage(harena_arena::Stage);

impl Stage {
    pub fn new() -> Self {
        Self::with_spawn_points("")
    }

    /// The same, with bots kept off the two spawn points.
    pub fn for_people() -> Self {
        Self::with_spawn_points("nobots=1")
    }

    /// The same, with more keys for each of them.
    pub fn with_spawn_points(keys: &str) -> Self {
        [-1500, 1500].iter().fold(Self(Default::default()), |stage, x| {
            stage.entity("info_player_deathmatch", &format!("origin={x} 1500 24, {keys}"))
        })
    }

    /// Adds an entity. `keys` is a list like `origin=0 0 24, wait=2`.
    pub fn entity(mut self, classname: &str, keys: &str) -> Self {
        self.0.add_entity(pairs(classname, keys), None);
        self
    }

    /// Adds an entity in the shape of a box. Its inline model counts up from 1.
    pub fn volume(mut self, classname: &str, min: [i32; 3], max: [i32; 3], keys: &str) -> Self {
        self.0.add_entity(pairs(classname, keys), Some(bounds(min, max)));
        self
    }

    /// Adds a box to the map itself.
    pub fn block(mut self, min: [i32; 3], max: [i32; 3], contents: u32) -> Self {
        self.0.add_block(bounds(min, max), contents);
        self
    }

    pub fn divided_at(mut self, x: f32) -> Self {
        self.0.add_divider(x);
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    pub fn open(self) -> Arena {
        self.open_with("")
    }

    pub fn open_with(self, arguments: &str) -> Arena {
        self.open_in(Home::default(), arguments)
    }

    pub fn open_in(self, home: Home, arguments: &str) -> Arena {
        let home = home.with("baseoa/maps/stage.bsp", self.to_bytes());
        Arena::start(home, &format!("+set g_logsync 1 {arguments} +devmap stage"))
    }
}

fn pairs<'a>(classname: &'a str, keys: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    [("classname", classname)].into_iter().chain(keys.split(", ").filter_map(|pair| pair.split_once('=')))
}

fn bounds(min: [i32; 3], max: [i32; 3]) -> Bounds {
    Bounds { min: IVec3::from(min).as_vec3(), max: IVec3::from(max).as_vec3() }
}
