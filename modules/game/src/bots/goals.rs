//! Choosing where a bot goes next: to an item, through a jump pad or teleporter, or somewhere new.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::Vec3;
use harena_sdk::{Bounds, ClientId, Contents, EntityId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{ItemKind, Stat, mask};
use serde::{Deserialize, Serialize};

use super::fight::Fight;
use super::footing::{self, level, turned};
use crate::World;
use crate::entity::{Entity, Kind};
use crate::triggers::Trigger;

/// How many prizes one choice looks at, and how many of those in sight it tries to walk to.
const PRIZES_SEEN: usize = 12;
const PRIZES_TRIED: usize = 4;
const DIRECTIONS_TRIED: usize = 7;
const WANDER_RANGE: f32 = 500.0;
/// How near a walk must end to a prize to be sure of it.
const ARMS_REACH: Vec3 = Vec3::new(30.0, 30.0, 34.0);
const MEMORY: usize = 12;

/// The end of a straight walk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Goal {
    pub point: Vec3,
    /// The item or trigger there.
    pub prize: Option<EntityId>,
    /// When the bot gives it up.
    pub until: i32,
}

/// A bot's latest goals, oldest first, so that it does not return to them at once.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Memory(VecDeque<Vec3>);

impl Memory {
    /// The best item within `range` that is in sight and can be walked to; with `passages`, also a trigger
    /// that leads elsewhere.
    pub fn seek(&mut self, world: &mut World, me: &PlayerState, range: f32, passages: bool) -> Option<Goal> {
        let mut prizes: Vec<_> = (world.entities.iter())
            .filter(|(_, entity)| entity.linked && entity.contents.contains(Contents::TRIGGER))
            .filter(|(_, entity)| passages || matches!(entity.kind, Kind::Item(_)))
            .filter_map(|(id, entity)| {
                let point = entity.area().center();
                let distance = point.distance(me.origin);
                let worth =
                    (distance < range && !self.0.contains(&point)).then(|| worth(world, me, entity))?;
                (worth > 0.0).then_some((worth / (distance + 200.0), id))
            })
            .collect();
        prizes.sort_by(|a, b| b.0.total_cmp(&a.0));
        prizes.truncate(PRIZES_SEEN);

        let mut tried = 0;
        for (_, id) in prizes {
            let area = world.entities[id].area();
            let point = area.center();
            let top = point.with_z(area.max.z.min(point.z + 32.0));
            if tried == PRIZES_TRIED || world.ray(me.eye(), top, mask::SOLID, None).fraction < 0.9 {
                continue;
            }
            tried += 1;
            let way = (point - me.origin).with_z(0.0);
            let end = footing::explore(world, me.origin, level(way), way.length());
            if area.grown(ARMS_REACH).meets(Bounds::POINT.at(end)) {
                return Some(self.set_out(world.time, me.origin, point, Some(id)));
            }
        }
        None
    }

    /// The most promising of a few straight walks: long, new, upward, `onward`, and towards company
    /// if the bot is armed for it.
    pub fn wander(&mut self, world: &mut World, id: ClientId, onward: Vec3, fight: &Fight) -> Goal {
        let trail = fight.trail(world.time);
        let origin = world.clients[id].state.origin;
        let company = trail.or_else(|| nearest_foe(world, id));
        let lure = company.map_or(Vec3::ZERO, |place| level(place - origin));
        let anywhere = turned(Vec3::X, world.level.random.unit() * TAU);
        let (first, pull) = match trail {
            _ if !fight.is_well_armed() => (anywhere, -0.3),
            Some(_) if lure != Vec3::ZERO => (lure, 0.9),
            _ => (anywhere, 0.3),
        };

        let mut best = (f32::MIN, origin);
        for step in 0..DIRECTIONS_TRIED {
            let heading = turned(first, step as f32 * TAU / DIRECTIONS_TRIED as f32);
            let end = footing::explore(world, origin, heading, WANDER_RANGE);
            let novelty = self.0.iter().map(|past| past.distance(end)).fold(WANDER_RANGE, f32::min);
            let climb = (end.z - origin.z).max(0.0);
            let score = (end.distance(origin) + 2.0 * climb)
                * (novelty + 100.0)
                * (1.0 + 0.3 * heading.dot(onward))
                * (1.0 + pull * heading.dot(lure));
            if score > best.0 {
                best = (score, end);
            }
        }
        self.set_out(world.time, origin, best.1, None)
    }

    fn set_out(&mut self, time: i32, from: Vec3, point: Vec3, prize: Option<EntityId>) -> Goal {
        if self.0.len() == MEMORY {
            self.0.pop_front();
        }
        self.0.push_back(point);
        Goal { point, prize, until: time + 600 + (point.distance(from) * 4.0) as i32 }
    }
}

fn nearest_foe(world: &World, id: ClientId) -> Option<Vec3> {
    let origin = world.clients[id].state.origin;
    let places = world.foes(id).into_iter().map(|foe| world.entities[foe].origin);
    places.min_by(|a, b| a.distance_squared(origin).total_cmp(&b.distance_squared(origin)))
}

/// How much a bot wants to reach an item or a trigger; 0 for not at all.
fn worth(world: &World, me: &PlayerState, entity: &Entity) -> f32 {
    let rules = world.rules;
    let spec = match entity.kind {
        Kind::Item(pickup) if rules.items.can_pick_up(world.level.game_type, &entity.state, me) => {
            rules.items.get(pickup.item)
        }
        Kind::Trigger(Trigger::JumpPad | Trigger::Teleporter { spectators_only: false }) => return 12.0,
        Kind::Trigger(Trigger::Sensor(_)) => return 6.0,
        _ => None,
    };
    let Some(spec) = spec else { return 0.0 };
    let quantity = spec.quantity as f32;
    match spec.kind {
        ItemKind::Weapon(weapon) if !me.has_weapon(weapon) || me.ammo(weapon) == 0 => {
            rules.arms.get(&weapon).map_or(0.0, |arm| arm.worth as f32)
        }
        ItemKind::Weapon(weapon) if me.ammo(weapon) >= spec.quantity => 0.0,
        ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) if me.has_weapon(weapon) => 15.0,
        ItemKind::Health if me.health() < me.stat(Stat::MAX_HEALTH) / 2 => 20.0 + 2.0 * quantity,
        ItemKind::Health | ItemKind::Armor => 10.0 + 0.6 * quantity,
        ItemKind::Powerup(_) => 150.0,
        _ => 8.0,
    }
}
