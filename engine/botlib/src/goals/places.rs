//! What a map has for bots to go to: items, named locations and camp spots.

use std::sync::Arc;

use glam::Vec3;
use harena_botfiles::ItemConfig;
use harena_collision::{Bounds, Rationed};
use harena_formats::entities::MapEntity;
use harena_formats::text;
use harena_navigation::Navigation;

use super::Goal;
use super::items::{Items, Sighting};

/// The most locations, and the most camp spots.
const MAX_MARKERS: usize = 1024;
/// How much of a location's name counts.
const MAX_NAME: usize = 127;

/// The map that goals are placed in.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    /// What items rest on. When its ration runs out, the items that are left are passed over.
    pub map: &'a Rationed<'a>,
    /// Without it no goal has an area.
    pub navigation: Option<&'a Navigation>,
    /// The gravity in which jump pads throw.
    pub gravity: f32,
}

/// The goals that one match offers to all its bots.
///
/// Where a game asks for the first of several, it gets the last in the map, as in Quake III.
#[derive(Debug, Clone, Default)]
pub struct Places {
    pub(super) items: Items,
    locations: Vec<(String, Goal)>,
    camp_spots: Vec<Goal>,
}

impl Places {
    /// Finds them among a map's `entities`. `game_type` is `g_gametype`. What a mapper may want to know is
    /// added to `remarks`.
    pub fn new(
        config: Arc<ItemConfig>,
        entities: &[MapEntity],
        game_type: i32,
        ground: Ground,
        remarks: &mut Vec<String>,
    ) -> Self {
        let markers = |class| {
            let all = entities.iter().filter(move |entity| entity.get("classname") == Some(class));
            all.take(MAX_MARKERS).map(|entity| (entity, marker(entity, ground)))
        };
        let name = |entity: &MapEntity| {
            text::truncate(entity.get("message").unwrap_or_default(), MAX_NAME).to_owned()
        };
        let locations = markers("target_location").map(|(entity, goal)| (name(entity), goal)).collect();
        let (camp_spots, buried): (Vec<_>, _) =
            markers("info_camp").map(|(_, goal)| goal).partition(|goal| goal.area.is_some());
        if ground.navigation.is_some() {
            remarks.extend(buried.iter().map(|goal| format!("info_camp at {:.0} is in a wall", goal.origin)));
        }
        Self { items: Items::new(config, entities, game_type, ground, remarks), locations, camp_spots }
    }

    /// Ties items to their entities, and adds and expires dropped ones. `sightings` are all the item entities
    /// that the game has reported in this frame.
    pub fn update(&mut self, ground: Ground, now: f32, sightings: impl IntoIterator<Item = Sighting>) {
        self.items.update(ground, now, sightings);
    }

    /// What the item with this number is called.
    pub fn name(&self, number: i32) -> Option<&str> {
        self.items.numbered(number).map(|item| self.items.kind(item).name.as_str())
    }

    /// The next item that is called `name` in any letter case, after the one numbered `previous`.
    /// Dropped items come first.
    pub fn item_after(&self, previous: Option<i32>, name: &str) -> Option<Goal> {
        let mut items = self.items.iter();
        if let Some(previous) = previous {
            items.find(|item| item.number == previous)?;
        }
        let item =
            items.find(|item| item.is_for_bots() && self.items.kind(item).name.eq_ignore_ascii_case(name));
        item.map(|item| self.items.goal(item))
    }

    /// The `target_location` that is called `name`, in any letter case.
    pub fn location(&self, name: &str) -> Option<Goal> {
        self.locations.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, goal)| goal)
    }

    /// One of the `info_camp` spots, counting from 0.
    pub fn camp_spot(&self, index: usize) -> Option<Goal> {
        self.camp_spots.iter().nth_back(index).copied()
    }

    /// How long a bot that has taken the item with this number keeps away from it.
    pub fn respawn_wait(&self, number: i32) -> Option<f32> {
        self.items.numbered(number).map(|item| self.items.respawn_wait(item))
    }
}

fn marker(entity: &MapEntity, ground: Ground) -> Goal {
    let origin = entity.vector("origin").unwrap_or(Vec3::ZERO);
    let area = ground.navigation.and_then(|navigation| navigation.area_at(origin));
    Goal { origin, area, bounds: Bounds::POINT.grown(8.0), ..Goal::default() }
}
