//! The map, as the library knows it: its areas, which may come late, and its items.

use std::sync::Arc;

use harena_collision::{CollisionMap, Rationed};
use harena_formats::entities::MapEntity;
use harena_navigation::{AreaId, Navigation, Router};

use super::{Library, Note};
use crate::goals::{Ground, Places, TOO_SLOW};
use crate::moves::{Physics, Scene, Surroundings};

#[derive(Default)]
pub(super) struct Terrain {
    stage: Stage,
    router: Option<Router>,
    physics: Physics,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Stage {
    #[default]
    NoMap,
    /// The map is loaded, and its areas are still being surveyed.
    Waiting,
    /// The areas are there, but no frame has begun since, so a game has not reported its entities.
    Loaded,
    Ready,
}

impl Terrain {
    pub fn start_frame(&mut self) {
        if self.stage == Stage::Loaded {
            self.stage = Stage::Ready;
        }
    }

    /// Undoes what a game has enabled and disabled.
    pub fn reset_areas(&mut self) {
        self.router.iter_mut().for_each(|router| router.set_disabled([]));
    }

    pub fn around<'a>(&'a self, scene: &'a dyn Scene, now: f32) -> Option<Surroundings<'a>> {
        let routes = self.router.as_ref()?;
        Some(Surroundings { scene, navigation: routes.navigation(), routes, physics: self.physics, now })
    }

    fn ground<'a>(&'a self, map: &'a Rationed<'a>) -> Ground<'a> {
        let navigation = self.router.as_ref().map(|router| &**router.navigation());
        Ground { map, navigation, gravity: self.physics.gravity }
    }
}

impl Library {
    /// Takes on a map. With no `navigation` yet, this is to be done again when there is one.
    pub fn load_map(
        &mut self,
        navigation: Option<Arc<Navigation>>,
        map: &CollisionMap,
        entities: &[MapEntity],
    ) {
        let stage = if navigation.is_some() { Stage::Loaded } else { Stage::Waiting };
        let physics = Physics::from_variables(|name| self.variables.number(name));
        self.terrain = Terrain { stage, router: navigation.map(Router::new), physics };
        self.find_places(map, entities);
    }

    /// Whether the map was loaded without its navigation.
    pub fn awaits_navigation(&self) -> bool {
        self.terrain.stage == Stage::Waiting
    }

    /// Whether bots can play.
    pub fn is_ready(&self) -> bool {
        self.terrain.stage == Stage::Ready
    }

    /// The routes, and through them the areas.
    pub fn router(&self) -> Option<&Router> {
        self.terrain.router.as_ref()
    }

    /// The same, for closing and opening areas.
    pub fn router_mut(&mut self) -> Option<&mut Router> {
        self.terrain.router.as_mut()
    }

    /// The area that a game knows by `number`.
    pub fn area(&self, number: i32) -> Option<AreaId> {
        self.router()?.navigation().area_id(number)
    }

    /// All that movement works with, if there are areas.
    pub fn surroundings<'a>(&'a self, scene: &'a dyn Scene) -> Option<Surroundings<'a>> {
        self.terrain.around(scene, self.now)
    }

    /// The map's items, locations and camp spots.
    pub fn places(&self) -> &Places {
        &self.places
    }

    /// Finds those anew among the map's `entities`.
    pub fn find_places(&mut self, map: &CollisionMap, entities: &[MapEntity]) {
        let game_type = self.variables.number("g_gametype").unwrap_or(0.0) as i32;
        let (map, mut remarks) = (&Rationed::new(map), Vec::new());
        self.places =
            Places::new(self.items.clone(), entities, game_type, self.terrain.ground(map), &mut remarks);
        self.notes.extend(remarks.into_iter().map(Note::Detail));
        self.check_ration(map);
    }

    /// Matches the items with the entities of this frame, and learns of dropped ones.
    pub fn update_items(&mut self, map: &CollisionMap) {
        let map = &Rationed::new(map);
        self.places.update(self.terrain.ground(map), self.now, self.entities.items());
        self.check_ration(map);
    }

    fn check_ration(&mut self, map: &Rationed) {
        if map.has_run_out() {
            self.warn_once(TOO_SLOW.to_owned());
        }
    }
}
