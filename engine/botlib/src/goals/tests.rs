//! What the tests of goals share, and above all a made-up corridor with items in it.

mod choice;
mod installed;
mod limits;
mod memory;
mod places;

use harena_botfiles::{Defines, ItemConfig, Loader, Random};
use harena_collision::{CollisionMap, Rationed};
use harena_formats::bsp::{self, Bsp, Form, Piece};
use harena_formats::entities::{self, MapEntity};
use harena_navigation::{
    Area, AreaContents, AreaFlags, Centis, Child, Draft, Navigation, Node, Router, Travel, Way, WayKind,
};

use super::*;
use crate::moves::{Physics, Surroundings};

const ITEMS: &str = r#"
    #define BOX mins {-15, -15, -15} maxs {15, 15, 15}
    iteminfo "armor" { name "Armor" modelindex 1 respawntime 25 BOX }
    iteminfo "health" { name "Health" modelindex 2 BOX }
    iteminfo "gun" { name "Gun" modelindex 3 respawntime 5 BOX }
    iteminfo "junk" { name "Junk" modelindex 4 BOX }
    iteminfo "item_botroam" { name "Roam" BOX }"#;

const WEIGHTS: &str = r#"
    weight "armor" return 100;
    weight "health" switch (0) { case 100: return 1000; default: return 0; }
    weight "gun" return 10;
    weight "item_botroam" return 1;"#;

const ARMOR: i32 = 1;
const HEALTH: i32 = 2;
const GUN: i32 = 3;

/// The corridor runs along x from 0, and has so many areas of this length.
const AREAS: usize = 8;
const LENGTH: f32 = 256.0;
/// The area with the jump pad, which throws from 1,664 towards the corridor's start.
const PAD_AREA: usize = 6;
const PAD: &str =
    r#"{ classname trigger_push model *1 target apex } { targetname apex origin "1400 0 400" }"#;

/// A map with its places, at some time, and what the bots in it have.
struct Level {
    map: CollisionMap,
    routes: Router,
    places: Places,
    remarks: Vec<String>,
    now: f32,
    inventory: Vec<i32>,
}

impl Level {
    fn new(
        map: CollisionMap,
        navigation: Navigation,
        config: ItemConfig,
        entities: &[MapEntity],
        game_type: i32,
    ) -> Self {
        let (routes, mut remarks) = (Router::new(Arc::new(navigation)), Vec::new());
        let places = Places::new(
            Arc::new(config),
            entities,
            game_type,
            ground(&Rationed::new(&map), &routes),
            &mut remarks,
        );
        Self { map, routes, places, remarks, now: 1.0, inventory: vec![100] }
    }

    fn corridor(entities: &str) -> Self {
        Self::corridor_for(0, entities)
    }

    fn corridor_for(game_type: i32, entities: &str) -> Self {
        let entities = entities::parse("corridor", &format!("{PAD} {entities}")).unwrap();
        Self::new(map(), navigation(), config(), &entities, game_type)
    }

    /// The corridor with these classes on the floor at these x.
    fn stocked(items: &[(&str, f32)]) -> Self {
        let mut corridor =
            Self::corridor(&items.iter().map(|&(class, x)| item(class, x, "")).collect::<String>());
        corridor.spawn_items();
        corridor
    }

    /// Reports each item as the entity that is 100 more than its number.
    fn spawn_items(&mut self) {
        let items = &self.places.items;
        let spawned = items.iter().map(|it| (100 + it.number as u16, items.kind(it).model_index, it.origin));
        for (entity, model, origin) in spawned.collect::<Vec<_>>() {
            self.report(entity, model, origin);
        }
    }

    fn report(&mut self, entity: u16, model: i32, origin: Vec3) {
        self.update([Sighting { entity, model, origin, previous_origin: origin }]);
    }

    fn update(&mut self, sightings: impl IntoIterator<Item = Sighting>) {
        self.places.update(ground(&Rationed::new(&self.map), &self.routes), self.now, sightings);
    }

    /// All the items that a game finds by `name`.
    fn called(&self, name: &str) -> Vec<Goal> {
        let next = |goal: &Goal| self.places.item_after(Some(goal.number), name);
        std::iter::successors(self.places.item_after(None, name), next).collect()
    }

    /// The number of what `choose` pushes for a bot at `origin`.
    fn decide(
        &self,
        bot: &mut Goals,
        origin: Vec3,
        choose: impl FnOnce(&mut Goals, Choice) -> bool,
    ) -> Option<i32> {
        let choice = Choice {
            places: &self.places,
            surroundings: &surroundings(&self.map, &self.routes, self.now),
            random: &mut Random::new(1),
            origin,
            inventory: &self.inventory,
            travel: Travel::DEFAULT,
            dropped_weight: 1000.0,
        };
        choose(bot, choice).then(|| bot.stack.top().unwrap().number)
    }
}

fn ground<'a>(map: &'a Rationed<'a>, routes: &'a Router) -> Ground<'a> {
    Ground { map, navigation: Some(routes.navigation()), gravity: 800.0 }
}

fn surroundings<'a>(map: &'a CollisionMap, routes: &'a Router, now: f32) -> Surroundings<'a> {
    Surroundings { scene: map, navigation: routes.navigation(), routes, physics: Physics::default(), now }
}

/// An item that is placed a little above the floor.
fn item(class: &str, x: f32, keys: &str) -> String {
    format!("{{ classname {class} origin \"{x} 0 60\" {keys} }}\n")
}

fn on_floor(x: f32) -> Vec3 {
    Vec3::new(x, 0.0, 15.125)
}

fn area(index: usize) -> Option<AreaId> {
    Some(AreaId::from_index(index))
}

fn with_text<T>(text: &str, load: impl FnOnce(&mut Loader) -> T) -> T {
    load(&mut Loader::new(&mut |_| Ok(text.into()), &Defines::default()))
}

fn config() -> ItemConfig {
    with_text(ITEMS, |loader| ItemConfig::load(loader, "items.c")).unwrap()
}

fn bot() -> Goals {
    let weights = with_text(WEIGHTS, |loader| Weights::load(loader, "bot_i.c")).unwrap();
    Goals { weights: Some(Arc::new(weights)), ..Goals::new(Some(0)) }
}

/// A floor, a pillar beside the way at 500, and a tank of water at the far end.
fn map() -> CollisionMap {
    map_with(Vec::new())
}

/// The same with `more` in it.
fn map_with(more: Vec<Piece>) -> CollisionMap {
    let bounds = |min: [f32; 3], max: [f32; 3]| bsp::Bounds { min: min.into(), max: max.into() };
    let brush = |min, max, contents: Contents| Piece {
        form: Form::Brush(bounds(min, max), Vec::new()),
        contents: contents.bits(),
        surface_flags: 0,
    };
    let world = vec![
        brush([0.0, -128.0, -16.0], [2048.0, 128.0, 0.0], Contents::SOLID),
        brush([480.0, 64.0, 0.0], [520.0, 128.0, 512.0], Contents::SOLID),
        brush([1900.0, -128.0, 0.0], [2048.0, 128.0, 256.0], Contents::WATER),
    ];
    let pad = vec![brush([1632.0, -32.0, 0.0], [1696.0, 32.0, 16.0], Contents::TRIGGER)];
    let draft = bsp::Draft {
        bounds: bounds([0.0, -128.0, -16.0], [2048.0, 128.0, 1024.0]),
        dividers: Vec::new(),
        models: vec![[world, more].concat(), pad],
        entity_text: String::new(),
    };
    CollisionMap::new("corridor", &Bsp::parse("corridor", &draft.to_bytes()).unwrap()).unwrap()
}

/// The areas in a row, with a walk from each to its neighbours, except that the first leads nowhere.
fn navigation() -> Navigation {
    Navigation::new("corridor", areas()).unwrap()
}

fn areas() -> Draft {
    let start = |index: usize| index as f32 * LENGTH;
    let floor = Node { normal: Vec3::Z, distance: 24.0, front: Child::Node(1), back: Child::Solid };
    let borders = (0..=AREAS).map(|index| Node {
        normal: Vec3::X,
        distance: start(index),
        front: if index == AREAS { Child::Solid } else { Child::Node(index as u32 + 2) },
        back: index.checked_sub(1).map_or(Child::Solid, |before| Child::Area(AreaId::from_index(before))),
    });
    let areas = (0..AREAS).map(|index| {
        let bounds =
            Bounds::new(Vec3::new(start(index), -128.0, 24.0), Vec3::new(start(index + 1), 128.0, 1024.0));
        Area {
            bounds,
            center: bounds.center(),
            presence: Presence::all(),
            flags: AreaFlags::GROUNDED,
            contents: if index == PAD_AREA { AreaContents::JUMP_PAD } else { AreaContents::empty() },
        }
    });
    let walk = |from: usize, to: usize| {
        let border = Vec3::new(start(from.max(to)), 0.0, 24.0);
        let (from, to) = (AreaId::from_index(from), AreaId::from_index(to));
        Way {
            from,
            to,
            start: border,
            end: border,
            time: Centis(1),
            kind: WayKind::Walk,
            teams: Travel::empty(),
        }
    };
    let ways = (1..AREAS).map(|from| walk(from, from - 1)).chain((2..AREAS).map(|to| walk(to - 1, to)));
    let nodes = [floor].into_iter().chain(borders).collect();
    Draft { nodes, areas: areas.collect(), ways: ways.collect() }
}
