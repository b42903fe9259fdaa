//! A player's death: the obituary, the medals, what is dropped, and how the body falls.

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{
    Animation, Event, GIB_HEALTH, Holdable, MeansOfDeath, MoveKind, Persistant, PlayerEvents, Stat, angles,
    movement,
};

use super::{Hit, sprees};
use crate::client::{spawn, spectate};
use crate::devices::kamikaze;
use crate::scores::{self, Medal};
use crate::weapons::{hook, mine};
use crate::{World, challenges, client, effects, items, rounds, teams};

/// What the log calls the stock means of death, by their numbers.
pub(crate) const MEANS: [&str; 29] = [
    "MOD_UNKNOWN",
    "MOD_SHOTGUN",
    "MOD_GAUNTLET",
    "MOD_MACHINEGUN",
    "MOD_GRENADE",
    "MOD_GRENADE_SPLASH",
    "MOD_ROCKET",
    "MOD_ROCKET_SPLASH",
    "MOD_PLASMA",
    "MOD_PLASMA_SPLASH",
    "MOD_RAILGUN",
    "MOD_LIGHTNING",
    "MOD_BFG",
    "MOD_BFG_SPLASH",
    "MOD_WATER",
    "MOD_SLIME",
    "MOD_LAVA",
    "MOD_CRUSH",
    "MOD_TELEFRAG",
    "MOD_FALLING",
    "MOD_SUICIDE",
    "MOD_TARGET_LASER",
    "MOD_TRIGGER_HURT",
    "MOD_NAIL",
    "MOD_CHAINGUN",
    "MOD_PROXIMITY_MINE",
    "MOD_KAMIKAZE",
    "MOD_JUICED",
    "MOD_GRAPPLE",
];

const FALLS: [(Animation, Event); 3] = [
    (Animation::Death1, Event::DEATH1),
    (Animation::Death2, Event::DEATH2),
    (Animation::Death3, Event::DEATH3),
];
/// Two frags this close together earn a medal.
const QUICK_FRAG: i32 = 3000;

/// Kills a living player by their own hand, whatever protects them. One who has just been knocked into the air
/// does not cheat the pusher of the frag.
pub fn suicide(world: &mut World, id: ClientId) {
    if world.clients[id].is_alive() {
        world.clients[id].state.set_stat(Stat::HEALTH, -999);
        let pusher =
            super::pusher(world, id, MeansOfDeath::FALLING).filter(|&it| world.clients[it].in_match());
        let (killer, means) = pusher.map_or((id, MeansOfDeath::SUICIDE), |it| (it, MeansOfDeath::FALLING));
        die(world, id, &Hit::fatal(means).dealt_by(Some(killer.entity())));
    }
}

/// A living player leaves the server, and what they carried stays.
pub(crate) fn withdraw(world: &mut World, id: ClientId) {
    items::drop_belongings(world, id);
    effects::show(world, world.clients[id].state.origin, Event::PLAYER_TELEPORT_OUT, 0);
}

pub(super) fn die(world: &mut World, id: ClientId, hit: &Hit) {
    hook::release(world, id);
    mine::shake_off(world, id);
    let respawn_at = spawn::due(world);
    let victim = &mut world.clients[id];
    victim.state.move_kind = MoveKind::Dead.wire();
    victim.state.add_persistant(Persistant::KILLED, 1);
    victim.state.set_stat(Stat::RUNE_ITEM, 0);
    (victim.life.respawn_at, victim.life.noclip, victim.life.invulnerable_until) = (respawn_at, false, 0);
    if world.rules.items.holdable_of(&victim.state) == Holdable::KAMIKAZE {
        victim.life.fuse = Some(world.time + kamikaze::FUSE);
    }

    announce(world, id, hit);
    world.active_rules().for_each(|rule| rule.death(world, id, hit));
    let killer = hit.attacker.filter(|&killer| killer != id && !teams::are_mates(world, killer, id));
    if !world.clients[id].life.deserts {
        sprees::count(world, id, killer);
    }
    if let Some(killer) = killer {
        reward(world, killer, id, hit.means);
    }
    items::drop_belongings(world, id);
    collapse(world, id, hit);

    for viewer in spectate::followers(world, id).chain([id]) {
        scores::send(world, viewer);
    }
    world.send(id, &format!("respawn {}", world.clients[id].life.respawn_at));
}

/// Bursts a dead player whose health is low enough, or keeps it just above that.
pub(super) fn burst_if_mangled(world: &mut World, id: ClientId) {
    let player = &mut world.clients[id].state;
    if player.health() > GIB_HEALTH {
        return;
    }
    // Gibs over a pit would fall for ever.
    if world.cvars.blood.get() && !world.server.contents_at(player.origin, None).contains(Contents::NO_DROP) {
        super::corpse::burst(world, id.entity());
    } else {
        player.set_stat(Stat::HEALTH, GIB_HEALTH + 1);
    }
}

fn announce(world: &mut World, id: ClientId, hit: &Hit) {
    let killer = hit.attacker.map_or(EntityId::WORLD, ClientId::entity).0;
    let killer_name = hit.attacker.map_or("<world>", |killer| &world.clients[killer].name).to_owned();
    let (name, origin) = (world.clients[id].name.clone(), world.clients[id].state.origin);
    let means = world.rules.means.get(&hit.means).unwrap_or(&MEANS[0]);
    world
        .log(format_args!("Kill: {killer} {} {}: {killer_name} killed {name} by {means}", id.0, hit.means.0));
    // Those who fall before a round of teams has begun are not mourned.
    if world.level.game_type.has_teams()
        && world.level.round.is_some_and(|it| it.stage == rounds::Stage::Lineup)
    {
        return;
    }
    let by_mate = hit.attacker.is_some_and(|killer| teams::are_mates(world, killer, id));
    if let Some(obituary) = effects::show_to(world, Audience::Everybody, origin, Event::OBITUARY, hit.means.0)
    {
        obituary.state.generic = by_mate.into();
        obituary.state.other_entity = id.0.into();
        obituary.state.other_entity2 = killer.into();
    }
}

fn reward(world: &mut World, killer: ClientId, victim: ClientId, means: MeansOfDeath) {
    if means == MeansOfDeath::GAUNTLET {
        scores::award(world, killer, Medal::Gauntlet);
        world.clients[victim].state.persistant[Persistant::PLAYER_EVENTS.0 as usize] ^=
            PlayerEvents::GAUNTLET.bits();
    }
    challenges::count_frag(world, killer, victim, means);
    let life = &mut world.clients[killer].life;
    let quick = life.last_frag_at.replace(world.time).is_some_and(|then| world.time - then < QUICK_FRAG);
    life.quick_frags = if quick { life.quick_frags + 1 } else { 1 };
    if quick {
        sprees::multikill(world, killer, world.clients[killer].life.quick_frags);
        scores::award(world, killer, Medal::Excellent);
    }
}

fn collapse(world: &mut World, id: ClientId, hit: &Hit) {
    let killer = hit
        .source
        .filter(|&killer| killer != id.entity())
        .map(|killer| effects::snap(world.entities[killer].origin));
    let (animation, cry) = FALLS[world.level.random.below(FALLS.len())];
    let player = &mut world.clients[id].state;
    let yaw = player.view_angles.y;
    let gaze = killer.map_or(yaw, |killer| angles::from_vector(killer - effects::snap(player.origin)).y);
    player.set_stat(Stat::DEAD_YAW, gaze as i32);
    player.view_angles = Vec3::new(0.0, yaw, 0.0);
    player.powerups.fill(0);
    animation.start(&mut player.legs_anim);
    animation.start(&mut player.torso_anim);

    let body = &mut world.entities[id.entity()];
    (body.contents, body.bounds) = (Contents::CORPSE, movement::DEAD);
    effects::add(world, id.entity(), cry, 0);
    burst_if_mangled(world, id);
    client::show(world, id);
}
