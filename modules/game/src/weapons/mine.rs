//! Proximity mines, once they have landed on a surface or on a player.

use glam::Vec3;
use harena_sdk::{Bounds, ClientId, Contents, EntityId, Trace};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Event, ItemKind, MeansOfDeath, Powerup, Team, TeamItem, Weapon, angles};
use serde::{Deserialize, Serialize};

use super::missile::{self, Missile};
use crate::combat::{self, Hit, shield};
use crate::devices::{Anchor, Device};
use crate::entity::Kind;
use crate::{World, effects};

/// The sound of an armed mine, and of a player who carries one.
pub(crate) const TICKING: &str = "sound/weapons/proxmine/wstbtick.wav";
const BOUNDS: Bounds = Bounds::new(Vec3::splat(-4.0), Vec3::splat(4.0));
// In milliseconds.
const ARMING_TIME: i32 = 2000;
const WARNING_TIME: i32 = 500;
const FUSE_ON_PLAYER: i32 = 10_000;
const FUSE_IN_SHIELD: i32 = 2000;
/// Within this distance of its own team's flag, a mine lasts only a fifteenth as long.
const FLAG_ROOM: f32 = 500.0;
/// However many mines a player carries, their blast reaches no farther.
const WIDEST_BLAST: f32 = 4096.0;

/// A mine on a surface.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mine {
    missile: Missile,
    stage: Stage,
    /// Away from the surface.
    normal: Vec3,
    anchor: Option<Anchor>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    Arming,
    Armed,
    Tripped,
}

/// The mines on one player, which go off as one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limpet {
    missile: Missile,
    weapon: Weapon,
    due: i32,
}

impl Mine {
    /// The player who laid it, if one did.
    pub fn owner(&self) -> Option<ClientId> {
        self.missile.shooter()
    }
}

/// Has every mine on a surface go off in the next frame, as before a new round.
pub fn set_off_all(world: &mut World) {
    for id in world.entities.ids() {
        if matches!(world.entities[id].kind, Kind::Device(Device::Mine(_))) {
            set_off(world, id, world.time + 1);
        }
    }
}

pub(crate) fn set_off(world: &mut World, id: EntityId, when: i32) {
    let entity = &mut world.entities[id];
    if let Kind::Device(Device::Mine(mine)) = &mut entity.kind {
        (mine.stage, entity.think_at) = (Stage::Tripped, Some(when));
    }
}

pub(super) fn land(world: &mut World, id: EntityId, missile: Missile, hit: EntityId, trace: &Trace) {
    if let Some(victim) = hit.client().filter(|&victim| world.clients[victim].is_alive()) {
        cling(world, victim, missile, world.entities[id].state.weapon());
        return world.remove(id);
    }
    let place = effects::snap_towards(trace.end, world.entities[id].state.position.base);
    let mine =
        Mine { missile, stage: Stage::Arming, normal: trace.normal, anchor: Anchor::new(world, hit, place) };
    let entity = &mut world.entities[id];
    entity.kind = Kind::Device(Device::Mine(mine));
    entity.rest_at(place);
    entity.bounds = BOUNDS;
    entity.state.angles = angles::from_vector(trace.normal) + Vec3::X * 90.0;
    entity.think_at = Some(world.time + ARMING_TIME);
    effects::add(world, id, Event::MINE_STICK, trace.surface.bits() as i32 & 255);
    world.link(id);
}

/// Arms a mine, or ends it.
pub(crate) fn advance(world: &mut World, id: EntityId, mine: Mine) {
    if mine.stage != Stage::Arming {
        return missile::go_off(world, id, mine.missile);
    }
    let lifetime =
        world.cvars.mine_timeout.get().clamp(0, 3_600_000) / if guards_flag(world, id) { 15 } else { 1 };
    let sound = effects::sound(world, TICKING);
    let entity = &mut world.entities[id];
    entity.kind = Kind::Device(Device::Mine(Mine { stage: Stage::Armed, ..mine }));
    (entity.vulnerable, entity.health, entity.state.loop_sound) = (true, 1, sound);
    entity.think_at = Some(world.time + lifetime);
}

/// Keeps a mine on its mover, and looks for whatever sets it off.
pub(crate) fn watch(world: &mut World, id: EntityId, mine: Mine) {
    if let Some(place) = mine.anchor.map(|it| it.point(world)).filter(|&it| it != world.entities[id].origin) {
        world.entities[id].rest_at(place);
        world.link(id);
    }
    let place = world.entities[id].origin;
    let beside = place + mine.normal * 2.0;
    let squeeze = world.ray(beside, beside, Contents::SOLID, mine.anchor.map(|it| it.mover()));
    // The map alone crushes nothing, however tight the corner.
    if squeeze.start_solid && (mine.anchor.is_some() || squeeze.entity != Some(EntityId::WORLD)) {
        return missile::go_off(world, id, mine.missile);
    }
    if mine.stage != Stage::Armed {
        return;
    }
    let reach = mine.missile.spec.blast.map_or(0.0, |blast| blast.radius);
    let spared = Some(world.entities[id].state.generic).filter(|_| world.level.game_type.has_teams());
    let intruder = world.clients.living().any(|other| {
        let client = &world.clients[other];
        Some(client.team.wire()) != spared
            && !client.life.noclip
            && effects::snap(client.state.origin).distance(place) <= reach
            && combat::exposed(world, other.entity(), place)
    });
    if intruder {
        world.entities[id].state.loop_sound = 0;
        effects::add(world, id, Event::MINE_TRIGGER, 0);
        // The step that did it was taken since the last frame.
        world.entities[id].event_time = Some(world.level.previous_time);
        set_off(world, id, world.level.previous_time + WARNING_TIME);
    }
}

/// Sets off the mines on a player when their time has come.
pub(crate) fn tick(world: &mut World, id: ClientId) {
    let Some(Limpet { missile, weapon, .. }) =
        world.clients[id].life.limpet.filter(|it| it.due <= world.time)
    else {
        return;
    };
    shake_off(world, id);
    let place = effects::snap(world.clients[id].state.origin);
    if shield::is_up(world, id.entity()) {
        combat::damage(world, id.entity(), Hit::new(1000, MeansOfDeath::JUICED).dealt_by(missile.source));
        effects::show(world, place, Event::JUICED, 0);
    } else {
        effects::impact(world, place, Event::MISSILE_MISS, Vec3::Z, weapon);
        let caught = missile.burst(world, place, None);
        super::credit(world, missile.shooter(), weapon, caught);
    }
}

/// Rids a player of mines.
pub(crate) fn shake_off(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    client.life.limpet = None;
    client.state.set_flags(EntityFlags::TICKING, false);
}

fn cling(world: &mut World, victim: ClientId, missile: Missile, weapon: Weapon) {
    let fuse = if shield::is_up(world, victim.entity()) { FUSE_IN_SHIELD } else { FUSE_ON_PLAYER };
    let client = &mut world.clients[victim];
    client.state.set_flags(EntityFlags::TICKING, true);
    let Some(first) = &mut client.life.limpet else {
        client.life.limpet = Some(Limpet { missile, weapon, due: world.time + fuse });
        return;
    };
    if let (Some(blast), Some(added)) = (&mut first.missile.spec.blast, missile.spec.blast) {
        blast.harm.0 = blast.harm.0.saturating_add(added.harm.0);
        blast.radius = (blast.radius * 1.5).min(WIDEST_BLAST);
    }
}

fn guards_flag(world: &World, id: EntityId) -> bool {
    let mine = &world.entities[id];
    let flag = match Team::from_wire(mine.state.generic) {
        Some(Team::Red) => Powerup::RED_FLAG,
        Some(Team::Blue) => Powerup::BLUE_FLAG,
        _ => return false,
    };
    let flag = world.rules.items.by_kind(ItemKind::Team(TeamItem::Flag(flag)));
    world.entities.iter().any(|(_, it)| {
        matches!(it.kind, Kind::Item(pickup) if Some(pickup.item) == flag && !pickup.dropped)
            && it.origin.distance(mine.origin) < FLAG_ROOM
    })
}
