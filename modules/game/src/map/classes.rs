//! The stock classnames.

use harena_sdk::game::Audience;
use harena_shared::{EntityKind, Weapon};

use super::{Keys, Place};
use crate::bots::landmarks;
use crate::client::points;
use crate::entity::{Entity, Kind};
use crate::movers::{endless, shuttle, train};
use crate::targets::{self, Target};
use crate::{World, locations, triggers};

/// Completes an entity of the map, which has its place and names. One left without a kind is dropped, and so is
/// one that gives an error, which is printed as a warning.
pub type Build = fn(&mut World, &Keys, &mut Entity) -> Result<(), String>;

const STOCK: &[(&str, Build)] = &[
    ("info_player_intermission", |_, _, entity| plain(entity, Kind::Place(Place::Overlook))),
    ("info_notnull", marker),
    ("misc_teleporter_dest", marker),
    ("target_position", marker),
    ("target_location", locations::build),
    ("info_camp", |world, keys, entity| {
        landmarks::camp(world, keys, entity).and(marker(world, keys, entity))
    }),
    ("item_botroam", landmarks::roam),
    ("misc_portal_surface", portal_surface),
    ("misc_portal_camera", portal_camera),
    ("path_corner", train::corner),
    ("func_train", train::train),
    ("func_door", shuttle::door),
    ("func_plat", shuttle::platform),
    ("func_button", shuttle::button),
    ("func_static", endless::fixture),
    ("func_rotating", endless::rotating),
    ("func_bobbing", endless::bobbing),
    ("func_pendulum", endless::pendulum),
    ("trigger_multiple", triggers::multiple),
    ("trigger_push", triggers::jump_pad),
    ("trigger_teleport", triggers::teleporter),
    ("trigger_hurt", triggers::hurt),
    ("trigger_always", targets::build::always),
    ("func_timer", targets::build::timer),
    ("target_delay", targets::build::delay),
    ("target_print", targets::build::print),
    ("target_push", targets::build::push),
    ("target_speaker", targets::build::speaker),
    ("target_laser", targets::laser::build),
    ("target_relay", |_, keys, entity| {
        plain(entity, Kind::Target(Target::Relay { pick_one: keys.flag(4), team: keys.team() }))
    }),
    ("target_score", |_, keys, entity| {
        plain(entity, Kind::Target(Target::Score(keys.nonzero("count", 1.0) as i32)))
    }),
    ("target_give", |_, _, entity| plain(entity, Kind::Target(Target::Give))),
    ("target_kill", |_, _, entity| plain(entity, Kind::Target(Target::Kill))),
    ("target_teleporter", |_, _, entity| plain(entity, Kind::Target(Target::Teleporter))),
    ("target_remove_powerups", |_, _, entity| plain(entity, Kind::Target(Target::RemovePowerups))),
    ("shooter_grenade", |world, keys, entity| {
        targets::build::shooter(world, keys, entity, Weapon::GRENADE_LAUNCHER)
    }),
    ("shooter_rocket", |world, keys, entity| {
        targets::build::shooter(world, keys, entity, Weapon::ROCKET_LAUNCHER)
    }),
    ("shooter_plasma", |world, keys, entity| targets::build::shooter(world, keys, entity, Weapon::PLASMAGUN)),
];

/// What only map compilers read.
const IGNORED: &[&str] = &["light", "misc_model", "func_group", "info_null"];

pub(crate) fn stock_classes() -> impl Iterator<Item = (&'static str, Build)> {
    let nothing: Build = |_, _, _| Ok(());
    STOCK.iter().copied().chain(points::CLASSES).chain(IGNORED.iter().map(move |&name| (name, nothing)))
}

fn plain(entity: &mut Entity, kind: Kind) -> Result<(), String> {
    entity.kind = kind;
    Ok(())
}

fn marker(_: &mut World, _: &Keys, entity: &mut Entity) -> Result<(), String> {
    // Nothing can refer to one without a name.
    if entity.name.is_some() {
        entity.kind = Kind::Place(Place::Marker);
    }
    Ok(())
}

fn portal_surface(_: &mut World, _: &Keys, entity: &mut Entity) -> Result<(), String> {
    entity.state.kind = EntityKind::PORTAL.0;
    // A camera in the same place makes a mirror.
    (entity.state.origin, entity.state.origin2) = (entity.origin, entity.origin);
    entity.audience = Audience::Nearby;
    entity.linked = true;
    plain(entity, Kind::Place(Place::Portal))
}

fn portal_camera(_: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let roll = (keys.number("roll").unwrap_or(0.0) / 360.0 * 256.0) as i32 & 255;
    let spin = [(1, 25), (2, 75)].into_iter().find(|&(bit, _)| keys.flag(bit)).map_or(0, |(_, speed)| speed);
    plain(entity, Kind::Place(Place::Camera { roll, spin, sways: !keys.flag(4) }))
}
