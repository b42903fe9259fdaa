//! The match as a terrain, and keeping its chart up to date.

use harena_game::entity::Kind;
use harena_game::map::Place;
use harena_game::movers::shuttle::{Role, Stage};
use harena_game::movers::{Motion, Mover};
use harena_game::triggers::Trigger;
use harena_game::{World, targets};
use harena_sdk::glam::Vec3;
use harena_sdk::{Bounds, Contents, EntityId, Sweep, Trace};
use harena_shared::mask;

use super::{BODY, Chart, Passage, Terrain};

const WALLS: Contents = mask::DEAD_SOLID.union(Contents::MONSTER_CLIP);
/// How many spots are surveyed as a match starts, and then in each frame until all are.
const FIRST_SURVEY: usize = 2000;
const SURVEY_PER_FRAME: usize = 80;
/// Milliseconds from one plan of the routes to the next.
const REPLAN: i32 = 400;

/// The map and what is in it, as one monster meets it.
pub struct Map<'a, 'w> {
    world: &'a mut World<'w>,
    mask: Contents,
    monster: Option<EntityId>,
}

impl<'a, 'w> Map<'a, 'w> {
    /// With players and other monsters in the way.
    pub fn for_monster(world: &'a mut World<'w>, monster: EntityId) -> Self {
        Self { world, mask: WALLS | Contents::BODY, monster: Some(monster) }
    }

    /// With nobody in the way.
    pub fn without_bodies(world: &'a mut World<'w>) -> Self {
        Self { world, mask: WALLS, monster: None }
    }

    fn triggers_at(&mut self, origin: Vec3) -> Vec<(EntityId, Trigger)> {
        let (area, World { server, entities, .. }) = (BODY.at(origin), &mut *self.world);
        let triggers = server.entities_in_box(area).into_iter().filter_map(|id| match entities[id].kind {
            Kind::Trigger(trigger) if server.touches(area, id) => Some((id, trigger)),
            _ => None,
        });
        triggers.collect()
    }
}

impl Terrain for Map<'_, '_> {
    fn sweep(&mut self, from: Vec3, to: Vec3, bounds: Bounds) -> Trace {
        self.world.server.trace(&Sweep::new(from, to, bounds, self.mask), self.monster)
    }

    fn is_deadly(&mut self, origin: Vec3) -> bool {
        let at_feet = self.world.server.contents_at(origin + Vec3::Z * (BODY.min.z + 1.0), self.monster);
        at_feet.intersects(Contents::LAVA | Contents::SLIME)
            || self.triggers_at(origin).iter().any(|(_, trigger)| matches!(trigger, Trigger::Hurt { .. }))
    }

    fn passage(&mut self, origin: Vec3) -> Option<Passage> {
        let (triggers, entities) = (self.triggers_at(origin), &self.world.entities);
        triggers.into_iter().find_map(|(id, trigger)| match trigger {
            Trigger::JumpPad => Some(Passage::JumpPad(entities[id].state.origin2)),
            Trigger::Teleporter { spectators_only: false } => {
                Some(Passage::Teleporter(entities[*entities.targets_of(id).first()?].origin + Vec3::Z))
            }
            _ => None,
        })
    }

    fn gravity(&self) -> f32 {
        self.world.cvars.gravity.get().max(1) as f32
    }
}

/// Opens `id` if it is a shut door. Monsters need no buttons.
pub fn force_door(world: &mut World, id: EntityId) {
    if door_stage(world, id) == Some(Stage::Home) {
        targets::activate(world, id, None);
    }
}

/// Begins the chart from the spawn points. It follows from the map, so it is made again and never saved.
pub fn start_chart(world: &mut World) {
    let spawns =
        world.entities.iter().filter(|(_, entity)| matches!(entity.kind, Kind::Place(Place::Spawn(_))));
    let origins: Vec<_> = spawns.map(|(_, spawn)| spawn.origin + Vec3::Z * 9.0).collect();
    world.with(|chart: &mut Chart, world| {
        for origin in origins {
            chart.seed(&mut Map::without_bodies(world), origin);
        }
        survey(chart, world, FIRST_SURVEY);
        plan(chart, world);
    });
}

/// Surveys a little more, and now and then plans the routes to where the players are.
pub fn keep_charted(world: &mut World) {
    world.with(|chart: &mut Chart, world| {
        if !chart.extent().1 {
            survey(chart, world, SURVEY_PER_FRAME);
        }
        if world.time / REPLAN != world.level.previous_time / REPLAN {
            plan(chart, world);
        }
    });
}

fn survey(chart: &mut Chart, world: &mut World, count: usize) {
    // Routes lead through doors, since monsters open them.
    let doors =
        world.entities.iter().filter(|&(id, entity)| entity.linked && door_stage(world, id).is_some());
    let doors: Vec<_> = doors.map(|(id, _)| id).collect();
    doors.iter().for_each(|&door| world.unlink(door));
    chart.survey(&mut Map::without_bodies(world), count);
    doors.iter().for_each(|&door| world.link(door));
}

fn plan(chart: &mut Chart, world: &mut World) {
    let players = world.clients.living().map(|id| world.clients[id].state.origin);
    let players: Vec<_> = players.collect();
    let goals: Vec<_> =
        players.into_iter().filter_map(|it| chart.seed(&mut Map::without_bodies(world), it)).collect();
    // While the players are over a pit or dead, the last plan is the best there is.
    if !goals.is_empty() {
        chart.plan(&goals);
    }
}

fn door_stage(world: &World, id: EntityId) -> Option<Stage> {
    match world.entities[id].kind {
        Kind::Mover(Mover { motion: Motion::Shuttle(it), .. }) if it.role == Role::Door => Some(it.stage),
        _ => None,
    }
}
