//! The commands that need `sv_cheats`.

use glam::Vec3;
use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};
use harena_shared::prelude::*;
use harena_shared::{GameType, Persistant, Stat, Weapon, WeaponSpec};

use super::{Life, spawn};
use crate::map::WORLD_EXTENT;
use crate::{World, intermission, items};

/// The medals that `give` adds to a player's count.
const MEDALS: [(&str, Persistant); 5] = [
    ("excellent", Persistant::EXCELLENT_COUNT),
    ("impressive", Persistant::IMPRESSIVE_COUNT),
    ("gauntletaward", Persistant::GAUNTLET_FRAG_COUNT),
    ("defend", Persistant::DEFEND_COUNT),
    ("assist", Persistant::ASSIST_COUNT),
];

pub(super) fn god(world: &mut World, id: ClientId, _: &Args) {
    toggle(world, id, "godmode", |life| &mut life.god);
}

pub(super) fn noclip(world: &mut World, id: ClientId, _: &Args) {
    toggle(world, id, "noclip", |life| &mut life.noclip);
}

pub(super) fn no_target(world: &mut World, id: ClientId, _: &Args) {
    toggle(world, id, "notarget", |life| &mut life.no_target);
}

/// Ends the match at its overlook, and has the client take the map's picture from there.
pub(super) fn level_shot(world: &mut World, id: ClientId, _: &Args) {
    if !world.clients[id].local || world.level.game_type != GameType::FREE_FOR_ALL {
        return world.tell(id, "levelshot works only in a free-for-all match of your own.");
    }
    intermission::show_scores(world);
    world.send(id, "clientLevelShot");
}

fn check_alive(world: &mut World, id: ClientId) -> bool {
    let alive = world.clients[id].state.health() > 0;
    if !alive {
        world.tell(id, "That works only while you are alive.");
    }
    alive
}

fn toggle(world: &mut World, id: ClientId, title: &str, switch: fn(&mut Life) -> &mut bool) {
    if check_alive(world, id) {
        let on = switch(&mut world.clients[id].life);
        *on = !*on;
        let line = format!("{title} {}", if *on { "ON" } else { "OFF" });
        world.tell(id, &line);
    }
}

pub(super) fn give(world: &mut World, id: ClientId, args: &Args) {
    if !check_alive(world, id) || !world.clients[id].is_playing() {
        return;
    }
    let what = args.rest(1).to_ascii_lowercase();
    if let Some(&(_, count)) = MEDALS.iter().find(|(name, _)| *name == what) {
        return world.clients[id].state.add_persistant(count, 1);
    }
    if !["all", "health", "armor", "weapons", "ammo"].contains(&what.as_str()) {
        return give_item(world, id, &what);
    }
    let wants = |part| what == "all" || what == part;
    let player = &mut world.clients[id].state;
    if wants("health") {
        player.set_stat(Stat::HEALTH, player.stat(Stat::MAX_HEALTH));
    }
    if wants("armor") {
        player.set_stat(Stat::ARMOR, 200);
    }
    for &weapon in world.rules.arms.keys() {
        if wants("weapons") && weapon != Weapon::GRAPPLING_HOOK {
            player.give_weapon(weapon);
        }
        if wants("ammo") && player.ammo(weapon) != WeaponSpec::ENDLESS_AMMO {
            player.set_ammo(weapon, 999);
        }
    }
}

fn give_item(world: &mut World, id: ClientId, name: &str) {
    let rules = world.rules;
    let item = rules.items.by_name(name).or_else(|| rules.items.by_classname(name));
    match item.filter(|&item| rules.items.get(item).is_some_and(|it| rules.offers(world.level.game_type, it)))
    {
        Some(item) => {
            items::give(world, id, items::Pickup::new(item));
        }
        None => world.tell(id, "usage: give all, health, armor, weapons, ammo, or the name of an item"),
    }
}

pub(super) fn set_view_position(world: &mut World, id: ClientId, args: &Args) {
    if !(4..=5).contains(&args.count()) {
        return world.tell(id, "usage: setviewpos x y z [yaw]");
    }
    let [x, y, z, yaw] =
        [1, 2, 3, 4].map(|word| text::float(args.get(word)).clamp(-WORLD_EXTENT, WORLD_EXTENT));
    let facing = (args.count() == 5).then_some(Vec3::new(0.0, yaw, 0.0));
    // Without a yaw there is no push, and the player stays where it is put.
    world.clients[id].state.velocity = Vec3::ZERO;
    spawn::teleport(world, id, Vec3::new(x, y, z), facing);
}
