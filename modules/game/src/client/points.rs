//! Choosing a spawn point.

use glam::{IVec3, Vec3};
use harena_sdk::{Bounds, ClientId, Contents, EntityId, Sweep};
use harena_shared::movement::STANDING;
use harena_shared::{Team, mask};
use serde::{Deserialize, Serialize};

use crate::World;
use crate::entity::{Entity, Kind};
use crate::map::{Build, Keys, Place, SpawnPoint};

/// Spawn points are often drawn a little into the floor.
const CLEARANCE: Vec3 = Vec3::new(0.0, 0.0, 9.0);
/// The spacing of players who share a point.
const ELBOW_ROOM: f32 = 48.0;

/// Whom a spawn point is meant for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Group {
    /// Anybody.
    #[default]
    Common,
    /// A team's players when they enter the match.
    Start(Team),
    /// A team's players after a death.
    Base(Team),
    /// A team's players in Double Domination; with [`Team::Free`], both teams'.
    Domination(Team),
}

pub(crate) const CLASSES: [(&str, Build); 9] = [
    ("info_player_deathmatch", |_, keys, entity| build(keys, entity, Group::Common)),
    ("info_player_start", |_, keys, entity| build(keys, entity, Group::Common)),
    ("team_ctf_redplayer", |_, keys, entity| build(keys, entity, Group::Start(Team::Red))),
    ("team_ctf_blueplayer", |_, keys, entity| build(keys, entity, Group::Start(Team::Blue))),
    ("team_ctf_redspawn", |_, keys, entity| build(keys, entity, Group::Base(Team::Red))),
    ("team_ctf_bluespawn", |_, keys, entity| build(keys, entity, Group::Base(Team::Blue))),
    ("info_player_dd", |_, keys, entity| build(keys, entity, Group::Domination(Team::Free))),
    ("info_player_dd_red", |_, keys, entity| build(keys, entity, Group::Domination(Team::Red))),
    ("info_player_dd_blue", |_, keys, entity| build(keys, entity, Group::Domination(Team::Blue))),
];

/// The map's spawn points.
pub fn spawn_points<'w>(world: &'w World) -> impl Iterator<Item = (EntityId, SpawnPoint)> + 'w {
    world.entities.iter().filter_map(|(id, entity)| match entity.kind {
        Kind::Place(Place::Spawn(point)) => Some((id, point)),
        _ => None,
    })
}

/// A free point of the first of `groups` that has one, or else any common point but the nearest.
/// Where none is good, the least bad will do.
pub(super) fn choose(world: &mut World, id: ClientId, groups: &[Group], first: bool) -> Option<EntityId> {
    let client = &world.clients[id];
    let others = bodies(world, id);
    let mut points: Vec<_> = spawn_points(world)
        .map(|(point_id, point)| {
            let origin = world.entities[point_id].origin;
            let choice = groups.iter().position(|&group| group == point.group);
            let foreign = choice.is_none() && point.group != Group::Common;
            let barred = if client.bot.is_some() { point.no_bots } else { point.no_humans };
            let taken = is_taken(&others, origin + CLEARANCE);
            let flaws = (
                foreign,
                choice.is_none(),
                taken,
                choice.unwrap_or(groups.len()),
                barred,
                !(first && point.initial),
            );
            (flaws, origin.distance(client.state.origin), point_id)
        })
        .collect();
    let least @ (_, common, ..) = points.iter().map(|&(flaws, ..)| flaws).min()?;
    points.retain(|&(flaws, ..)| flaws == least);
    points.sort_by(|a, b| b.1.total_cmp(&a.1));
    let among = points.len() - usize::from(common);
    Some(points[world.level.random.below(among)].2)
}

/// Where a player stands at a spawn point, and facing where. A map without any has the middle of the world.
pub(super) fn stance(world: &World, point: Option<EntityId>) -> (Vec3, Vec3) {
    point
        .map(|id| &world.entities[id])
        .map(|point| (point.origin + CLEARANCE, point.angles))
        .unwrap_or_default()
}

/// The nearest place to `origin`, on the same floor, where a player would telefrag nobody. Failing that, `origin`.
pub(super) fn elbow_room(world: &mut World, id: ClientId, origin: Vec3) -> Vec3 {
    let others = bodies(world, id);
    if !is_taken(&others, origin) {
        return origin;
    }
    let mut steps: Vec<_> = (-2..=2).flat_map(|x| (-2..=2).map(move |y| IVec3::new(x, y, 0))).collect();
    steps.sort_by_key(|step| step.length_squared());
    let mut places = steps.into_iter().map(|step| origin + step.as_vec3() * ELBOW_ROOM);
    let harmful = Contents::LAVA | Contents::SLIME;
    let is_sound = |&place: &Vec3| {
        let mut trace = |from, to, mask| world.server.trace(&Sweep::new(from, to, STANDING, mask), None);
        let floor = trace(place, place - Vec3::Z * ELBOW_ROOM, mask::DEAD_SOLID | harmful);
        !is_taken(&others, place)
            && trace(origin, place, mask::DEAD_SOLID).fraction == 1.0
            && (floor.fraction < 1.0 && !floor.contents.intersects(harmful))
    };
    places.find(is_sound).unwrap_or(origin)
}

/// The room that the living take up, other than `id`.
fn bodies(world: &World, id: ClientId) -> Vec<Bounds> {
    let living = world.entities.ids().filter(|&other| other != id.entity() && world.is_alive(other));
    living.map(|other| world.entities[other].area()).collect()
}

fn is_taken(bodies: &[Bounds], origin: Vec3) -> bool {
    bodies.iter().any(|body| body.meets(STANDING.at(origin)))
}

fn build(keys: &Keys, entity: &mut Entity, group: Group) -> Result<(), String> {
    let [no_bots, no_humans] = ["nobots", "nohumans"].map(|key| keys.integer(key, 0) != 0);
    entity.kind = Kind::Place(Place::Spawn(SpawnPoint { initial: keys.flag(1), no_bots, no_humans, group }));
    Ok(())
}
