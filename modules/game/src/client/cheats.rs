//! The commands that need `sv_cheats`.

use glam::Vec3;
use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};
use harena_shared::prelude::*;
use harena_shared::{Stat, WeaponSpec};

use super::{Life, spawn};
use crate::map::WORLD_EXTENT;
use crate::{World, items};

pub(super) fn find(name: &str) -> Option<fn(&mut World, ClientId, &Args)> {
    Some(match name {
        "god" => |world, id, _| toggle(world, id, "godmode", |life| &mut life.god),
        "noclip" => |world, id, _| toggle(world, id, "noclip", |life| &mut life.noclip),
        "notarget" => |world, id, _| toggle(world, id, "notarget", |life| &mut life.no_target),
        "give" => give,
        "setviewpos" => set_view_position,
        _ => return None,
    })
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

fn give(world: &mut World, id: ClientId, args: &Args) {
    if !check_alive(world, id) || !world.clients[id].is_playing() {
        return;
    }
    let what = args.rest(1).to_ascii_lowercase();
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
        if wants("weapons") {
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

fn set_view_position(world: &mut World, id: ClientId, args: &Args) {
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
