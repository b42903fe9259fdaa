//! The places that a map marks for objectives, and the entities that the game types put there.

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{Bounds, ClientId, Contents, EntityId, Sweep, warn};
use harena_shared::{EntityKind, Item, ItemKind, Powerup, Team, TeamItem, mask};
use serde::{Deserialize, Serialize};

use crate::entity::{Entity, Kind};
use crate::items::Pickup;
use crate::map::{Build, Keys, Place};
use crate::{Class, World, cvars, items};

/// The box of an obelisk, which stands on its origin.
const OBELISK: Bounds = Bounds::new(Vec3::new(-15.0, -15.0, 0.0), Vec3::new(15.0, 15.0, 87.0));
/// The most sites of one map. The stock game types use six.
const MAX_SITES: usize = 64;

pub(super) const CLASSES: [(&str, Build); 4] = [
    ("team_redobelisk", |world, keys, entity| mark(world, keys, entity, Some(Team::Red))),
    ("team_blueobelisk", |world, keys, entity| mark(world, keys, entity, Some(Team::Blue))),
    ("team_neutralobelisk", |world, keys, entity| mark(world, keys, entity, Some(Team::Free))),
    ("domination_point", |world, keys, entity| mark(world, keys, entity, None)),
];

/// The map's sites, in its order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct ObjectiveSites(pub Vec<Site>);

/// A place for an obelisk or a point.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Site {
    /// Whose obelisk it is for. A point's has none.
    pub obelisk: Option<Team>,
    pub name: Option<String>,
    pub origin: Vec3,
    angles: Vec3,
    suspended: bool,
}

impl Site {
    /// The site of a team's obelisk.
    pub fn of(world: &World, team: Team) -> Option<Self> {
        world.level.data.get::<ObjectiveSites>()?.0.iter().find(|site| site.obelisk == Some(team)).cloned()
    }

    /// The same, with a warning if the map has none.
    pub fn required(world: &World, team: Team) -> Option<Self> {
        let site = Self::of(world, team);
        if site.is_none() {
            warn_of_missing(["team_neutralobelisk", "team_redobelisk", "team_blueobelisk"][team as usize]);
        }
        site
    }

    /// Shows what the game type has here: a flag's pedestal, an obelisk or a receptacle. Clients choose which.
    pub fn show(&self, world: &mut World) -> Option<EntityId> {
        let mut entity =
            Entity { audience: Audience::Nearby, ..Entity::new(Kind::Place(Place::Marker), self.origin) };
        entity.state.kind = EntityKind::TEAM.0;
        entity.state.model = self.obelisk?.wire();
        (entity.state.origin, entity.state.angles) = (self.origin, self.angles);
        world.spawn(entity)
    }

    /// An unseen obelisk's box, on the floor below.
    pub fn body(&self, world: &mut World, state: impl Class, contents: Contents) -> Entity {
        let origin = if self.suspended { self.origin } else { floor_below(world, self.origin, OBELISK) };
        Entity { bounds: OBELISK, contents, ..Entity::custom(state, origin) }
    }
}

/// Says that the map lacks a class that the game type needs.
pub(super) fn warn_of_missing(classname: &str) {
    warn!("maps/{}.bsp has no {classname}, which this game type needs", cvars::engine::<String>("mapname"));
}

/// The number of an objective's item, which clients are told to load.
pub(super) fn item(world: &mut World, kind: TeamItem) -> Item {
    let item = world.rules.items.by_kind(ItemKind::Team(kind)).unwrap_or(Item::NONE);
    items::announce(world, item);
    item
}

/// The map's flag of a team, with a warning if it has none. Any others of that team are put away.
pub(super) fn map_flag(world: &mut World, team: Team) -> Option<EntityId> {
    let wanted = item(world, TeamItem::Flag(flag_of(team)));
    let mut flags: Vec<_> =
        world.entities.ids().filter(|&id| holds(world, id, wanted) && world.entities[id].linked).collect();
    if flags.is_empty() {
        warn_of_missing(world.rules.items.get(wanted).map_or("flag", |spec| spec.classname));
        return None;
    }
    flags.drain(1..).for_each(|spare| world.unlink(spare));
    items::set_present(world, flags[0], true);
    Some(flags[0])
}

/// What a team's flag is carried as.
pub(super) fn flag_of(team: Team) -> Powerup {
    match team {
        Team::Red => Powerup::RED_FLAG,
        Team::Blue => Powerup::BLUE_FLAG,
        Team::Free | Team::Spectator => Powerup::NEUTRAL_FLAG,
    }
}

/// Whether an entity is, or still is, this item.
pub(super) fn holds(world: &World, id: EntityId, item: Item) -> bool {
    matches!(world.entities[id].kind, Kind::Item(pickup) if pickup.item == item)
}

/// Puts a point's item on the floor below `origin`.
pub(super) fn place_point(world: &mut World, kind: TeamItem, origin: Vec3) -> Option<EntityId> {
    let origin = floor_below(world, origin, Item::BOUNDS);
    let id = world.spawn(Entity { bounds: Item::BOUNDS, ..Entity::new(Kind::Spent, origin) })?;
    recolor_point(world, id, kind);
    Some(id)
}

/// Has a point's item show as another.
pub(super) fn recolor_point(world: &mut World, id: EntityId, kind: TeamItem) {
    let item = item(world, kind);
    let entity = &mut world.entities[id];
    entity.kind = Kind::Item(Pickup::new(item));
    (entity.state.kind, entity.state.model) = (EntityKind::ITEM.0, item.0);
    items::set_present(world, id, true);
}

/// Throws an objective's item into the air, towards `yaw`.
pub(super) fn toss(world: &mut World, kind: TeamItem, origin: Vec3, yaw: f32) -> Option<EntityId> {
    let heading = harena_shared::angles::forward(Vec3::new(0.0, yaw, 0.0));
    let velocity = heading * 150.0 + Vec3::Z * (200.0 + 50.0 * world.level.random.signed());
    let pickup = Pickup::new(item(world, kind));
    items::throw(world, pickup, origin, velocity)
}

/// Logs that a player has done something by touching an objective's item, which also ends spawn protection.
pub(super) fn log_touch(world: &mut World, id: ClientId, kind: TeamItem) {
    let item = item(world, kind);
    if let Some(spec) = world.rules.items.get(item) {
        world.log(format_args!("Item: {} {}", id.0, spec.classname));
    }
    world.clients[id].life.protected_until = 0;
}

fn floor_below(world: &mut World, origin: Vec3, bounds: Bounds) -> Vec3 {
    // Some are drawn level with the floor, where a trace would start inside it.
    let start = origin + Vec3::Z;
    let trace = world.server.trace(&Sweep::new(start, start - Vec3::Z * 4096.0, bounds, mask::SOLID), None);
    if trace.start_solid { origin } else { trace.end }
}

fn mark(world: &mut World, keys: &Keys, entity: &mut Entity, obelisk: Option<Team>) -> Result<(), String> {
    let sites = &mut world.level.data.get_mut::<ObjectiveSites>().0;
    if sites.len() == MAX_SITES {
        return Err(format!("a map may have {MAX_SITES} obelisks and points"));
    }
    let name = keys.text("message").map(str::to_owned);
    sites.push(Site { obelisk, name, origin: entity.origin, angles: entity.angles, suspended: keys.flag(1) });
    Ok(())
}
