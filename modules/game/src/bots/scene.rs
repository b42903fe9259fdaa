//! What there is for bots to notice in a frame. It is gathered once for all of them.

use glam::Vec3;
use harena_sdk::game::navigation::Readiness;
use harena_sdk::{Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{DmFlags, EntityFlags, Item, Powerup, TrajectoryKind};

use crate::World;
use crate::devices::Device;
use crate::entity::{Entity, Kind};

/// How far the most alert bot hears a shot, and a runner.
const GUNFIRE: f32 = 1600.0;
const FOOTSTEPS: f32 = 400.0;
/// Whoever is slower walks, and makes no sound.
const RUNNING: f32 = 200.0;

#[derive(Default)]
pub(super) struct Scene {
    /// Whether the engine knows the map's routes.
    pub navigable: bool,
    pub figures: Vec<Figure>,
    pub threats: Vec<Threat>,
    /// Where proximity mines lie, and the number of the team that each spares.
    pub mines: Vec<(Vec3, i32)>,
    pub prizes: Vec<Prize>,
}

/// A living player or creature.
#[derive(Debug, Clone, Copy)]
pub(super) struct Figure {
    pub id: EntityId,
    pub origin: Vec3,
    /// How far it can be heard.
    pub noise: f32,
    pub invisible: bool,
    pub typing: bool,
}

/// A missile with a blast worth avoiding.
#[derive(Debug, Clone, Copy)]
pub(super) struct Threat {
    pub source: Option<EntityId>,
    pub origin: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    /// It bounces about, and is a danger to its thrower too.
    pub lobbed: bool,
}

/// An item that is there, or is due back.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prize {
    pub id: EntityId,
    pub item: Item,
    pub origin: Vec3,
    pub dropped: bool,
    /// When it returns, if it is gone.
    pub due: Option<i32>,
}

impl Scene {
    pub fn observe(world: &mut World) -> Self {
        let navigable = world.server.navigation().status() == Readiness::Ready;
        let mut scene = Self { navigable, ..Self::default() };
        let footsteps = if world.cvars.flags().contains(DmFlags::NO_FOOTSTEPS) { 0.0 } else { FOOTSTEPS };
        for (id, entity) in world.entities.iter().filter(|(_, entity)| entity.linked) {
            match &entity.kind {
                // Objectives are a matter of roles.
                Kind::Item(_) if world.level.objectives.iter().any(|it| it.entity == Some(id)) => {}
                Kind::Item(_) => scene.prizes.extend(Prize::of(id, entity)),
                Kind::Missile(missile) => {
                    let blast = missile.spec.blast.filter(|blast| blast.radius > 64.0);
                    scene.threats.extend(blast.map(|blast| Threat {
                        source: missile.source,
                        origin: entity.origin,
                        velocity: velocity(entity, world.time),
                        radius: blast.radius,
                        lobbed: missile.spec.lobbed,
                    }));
                }
                Kind::Device(Device::Mine(_)) => scene.mines.push((entity.origin, entity.state.generic)),
                Kind::Player | Kind::Custom(_) if world.is_alive(id) => {
                    scene.figures.push(Figure::of(id, entity, footsteps));
                }
                _ => {}
            }
        }
        scene
    }
}

impl Figure {
    pub fn of(id: EntityId, entity: &Entity, footsteps: f32) -> Self {
        let state = &entity.state;
        let noise = match state.flags().contains(EntityFlags::FIRING) {
            true => GUNFIRE,
            false if state.position.delta.length_squared() > RUNNING * RUNNING => footsteps,
            false => 0.0,
        };
        Self {
            id,
            origin: entity.area().center(),
            noise,
            invisible: state.has_powerup(Powerup::INVISIBILITY),
            typing: state.flags().contains(EntityFlags::TALK),
        }
    }
}

impl Prize {
    pub fn of(id: EntityId, entity: &Entity) -> Option<Self> {
        let Kind::Item(pickup) = entity.kind else { return None };
        let due = if entity.contents.contains(Contents::TRIGGER) { None } else { Some(entity.think_at?) };
        Some(Self { id, item: pickup.item, origin: entity.origin, dropped: pickup.dropped, due })
    }
}

pub(super) fn velocity(entity: &Entity, time: i32) -> Vec3 {
    let path = &entity.state.position;
    if path.kind() == TrajectoryKind::Interpolate { path.delta } else { path.velocity_at(time) }
}
