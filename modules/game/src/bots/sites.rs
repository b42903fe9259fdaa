//! Places, as players name them.

use glam::Vec3;
use harena_sdk::game::bots;
use harena_sdk::{ClientId, EntityId, text};
use harena_shared::{ItemKind, ItemSpec, Team};
use serde::{Deserialize, Serialize};

use super::radio::{self, Line};
use super::sentences::normalize;
use super::{side, situation};
use crate::entity::Kind;
use crate::objectives::{self, Objective};
use crate::{World, locations, teams};

/// What players call items, where that is not how an item's name begins.
const SLANG: [(&str, &str); 10] = [
    ("red armor", "heavy armor"),
    ("ra", "heavy armor"),
    ("yellow armor", "armor"),
    ("ya", "armor"),
    ("mh", "mega health"),
    ("rl", "rocket launcher"),
    ("gl", "grenade launcher"),
    ("lg", "lightning gun"),
    ("rg", "railgun"),
    ("haste", "speed"),
];
/// The context of `match.c` that takes any text for a place, its variable, and the items' context of `syn.c`.
const ANY_PLACE: (u32, usize) = (64, 5);
const ITEM_NAMES: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Site {
    pub name: String,
    pub place: Vec3,
}

impl Site {
    pub fn new(name: &str, place: Vec3) -> Self {
        Self { name: name.to_owned(), place }
    }
}

/// The checkpoint, base, objective, item or location that `words` name for a bot. Of several, the nearest.
pub(super) fn find(world: &World, bot: ClientId, words: &str) -> Option<Site> {
    let team = world.clients[bot].team;
    let label = words.trim_start_matches("checkpoint ").trim_start_matches("waypoint ");
    let checkpoint = side::of(world, team).and_then(|side| side.checkpoint(label));
    let base = || situation::base_of(&world.level.objectives, owner(words, team)?);
    let objective = || world.level.objectives.iter().find(|it| is_called(it, words));
    let location = || world.level.locations.iter().find(|it| normalize(&it.name) == words);
    (checkpoint.map(|place| Site::new(label, place)))
        .or_else(|| base().or_else(objective).map(|it| Site::new(&title(it), it.home)))
        .or_else(|| location().map(|it| Site::new(&it.name, it.origin)))
        .or_else(|| item(world, bot, words).map(|(site, _)| site))
}

/// What players call an objective.
pub(super) fn title(objective: &Objective) -> String {
    let owner = if objective.team == Team::Free { "Neutral" } else { teams::title(objective.team) };
    match objective.kind {
        objectives::Kind::Point if objective.name.len() < 2 => format!("Point {}", objective.name),
        objectives::Kind::Point => text::strip_colors(&objective.name),
        objectives::Kind::Flag | objectives::Kind::Base => format!("{owner} Flag"),
        objectives::Kind::Obelisk | objectives::Kind::Receptacle => format!("{owner} Obelisk"),
        objectives::Kind::Generator => "Skull Generator".to_owned(),
        objectives::Kind::Skull => format!("{owner} Skull"),
    }
}

pub(super) fn is_called(objective: &Objective, words: &str) -> bool {
    normalize(&title(objective)).trim_start_matches("point ") == words.trim_start_matches("point ")
}

/// The team whose base `words` mean to a member of `team`, if they mean a base.
pub(super) fn owner(words: &str, team: Team) -> Option<Team> {
    let (whose, what) = words.rsplit_once(' ').unwrap_or(("", words));
    match whose {
        _ if !["base", "flag", "obelisk"].contains(&what) => None,
        "" | "our" | "my" | "own" | "our own" => Some(team),
        "enemy" | "their" | "enemy's" => Some(teams::opponent(team)),
        "red" => Some(Team::Red),
        "blue" => Some(Team::Blue),
        _ => None,
    }
}

/// The item of the map that `words` name, or begin the name of.
pub(super) fn item(world: &World, bot: ClientId, words: &str) -> Option<(Site, EntityId)> {
    let meaning = bots::understand(words, ANY_PLACE.0, ITEM_NAMES);
    let words = normalize(meaning.as_ref().and_then(|it| it.variable(ANY_PLACE.1)).unwrap_or(words));
    let words = SLANG.iter().find(|row| row.0 == words).map_or(words.as_str(), |row| row.1);
    let origin = world.clients[bot].state.origin;
    let named = fixed_items(world).filter(|(_, spec, _)| {
        words.len() > 2 && spec.name.get(..words.len()).is_some_and(|it| it.eq_ignore_ascii_case(words))
    });
    let rank = |&(_, spec, place): &(EntityId, &ItemSpec, Vec3)| {
        (
            spec.name.len() != words.len(),
            matches!(spec.kind, ItemKind::Ammo(_)),
            place.distance(origin) as i32,
        )
    };
    named.min_by_key(rank).map(|(id, spec, place)| (Site::new(spec.name, place), id))
}

/// Has a bot tell a mate where it is: by the map's name for the place, or by the nearest thing of note.
pub(super) fn tell_whereabouts(world: &mut World, bot: ClientId, listener: ClientId) {
    let origin = world.clients[bot].state.origin;
    let notable = fixed_items(world).filter(|(_, spec, _)| match spec.kind {
        ItemKind::Ammo(_) => false,
        ItemKind::Health => spec.quantity >= 100,
        ItemKind::Armor => spec.quantity >= 50,
        _ => true,
    });
    let objectives = world.level.objectives.iter().map(|it| (title(it), it.home));
    let things = notable.map(|(_, spec, place)| (spec.name.to_owned(), place)).chain(objectives);
    let nearest = things.min_by_key(|(_, place)| place.distance(origin) as i32).map(|(name, _)| name);
    let base = |team| situation::base_of(&world.level.objectives, team).map(|it| it.home.distance(origin));
    let half = match base(Team::Red).zip(base(Team::Blue)) {
        Some((red, blue)) if red < 0.6 * blue => "red",
        Some((red, blue)) if blue < 0.6 * red => "blue",
        _ => "",
    };
    let (line, name) = match (locations::at(world, origin), nearest) {
        _ if !world.clients[bot].is_alive() => (Line("", "I am dead."), String::new()),
        (Some(location), _) => (Line("", "I am at {0}."), location.name.clone()),
        (None, Some(name)) if half.is_empty() => (Line("location", "I am near the {0}."), name),
        (None, Some(name)) => (Line("teamlocation", "I am near the {0} in the {1} base."), name),
        (None, None) => (Line("", "I am at {0}."), origin.as_ivec3().to_string()),
    };
    radio::say(world, bot, Some(listener), line, &[&name, half]);
}

/// The items that the map has placed, whether they are there now or not.
fn fixed_items<'a>(world: &'a World) -> impl Iterator<Item = (EntityId, &'a ItemSpec, Vec3)> {
    world.entities.iter().filter_map(|(id, entity)| match &entity.kind {
        Kind::Item(pickup) if !pickup.dropped => {
            let spec =
                world.rules.items.get(pickup.item).filter(|it| !matches!(it.kind, ItemKind::Team(_)))?;
            Some((id, spec, entity.origin))
        }
        _ => None,
    })
}
