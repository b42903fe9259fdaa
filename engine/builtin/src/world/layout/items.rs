//! Where players start, what they find, and what teams fight over.

use glam::Vec3;

use super::floor::DAIS;
use super::oval::{self, Bay, MIDDLE};
use super::undercroft::ramp_height;
use super::{OVERLOOK, TERRACE, WALK};
use crate::math::atan2;
use crate::world::compiler::Scene;
use Level::{Corridor, Gallery, Hall, Sand, Terrace, Walk};
use Side::{Both, North, South};

/// An entity's origin is this far above its floor, which leaves room for a player's box.
const LIFT: f32 = 30.0;

#[derive(Clone, Copy)]
enum Side {
    North,
    South,
    Both,
}

/// A ring around the sand that can be walked along.
#[derive(Clone, Copy)]
enum Level {
    Sand,
    Gallery,
    Hall,
    Corridor,
    Terrace,
    Walk,
}

/// What is in the bays of one rank, in the east and the west alike, and how far along them.
type Row = (&'static str, Level, usize, Side, &'static [f32]);

const ITEMS: &[Row] = &[
    // The strongest things are far apart, and the railgun is where there is least cover.
    ("weapon_railgun", Walk, MIDDLE, South, &[0.5]),
    ("item_health_mega", Walk, MIDDLE, North, &[0.5]),
    ("item_armor_body", Gallery, MIDDLE, South, &[0.5]),
    ("weapon_lightning", Sand, MIDDLE, North, &[0.5]),
    ("weapon_rocketlauncher", Terrace, 0, Both, &[0.5]),
    ("item_armor_combat", Corridor, 0, Both, &[0.5]),
    ("weapon_shotgun", Sand, 1, South, &[0.7]),
    ("weapon_plasmagun", Gallery, 3, North, &[0.5]),
    ("weapon_grenadelauncher", Corridor, 3, South, &[0.5]),
    ("ammo_rockets", Corridor, 3, North, &[0.5]),
    ("ammo_rockets", Gallery, 3, South, &[0.5]),
    ("ammo_slugs", Walk, 3, North, &[0.5]),
    ("ammo_lightning", Terrace, 4, South, &[0.5]),
    ("ammo_shells", Hall, 1, North, &[0.5]),
    ("ammo_bullets", Sand, 1, North, &[0.7]),
    ("ammo_cells", Walk, 1, South, &[0.5]),
    ("ammo_grenades", Walk, 1, North, &[0.5]),
    ("item_health_large", Gallery, MIDDLE, North, &[0.5]),
    ("item_health_large", Terrace, MIDDLE, South, &[0.5]),
    ("item_health", Hall, 1, South, &[0.5]),
    ("item_health", Terrace, 1, Both, &[0.5]),
    ("item_health", Walk, 3, South, &[0.5]),
    ("item_health_small", Corridor, 2, North, &[0.2, 0.5, 0.8]),
    ("item_armor_shard", Corridor, 2, South, &[0.2, 0.5, 0.8]),
    ("item_armor_shard", Terrace, 4, North, &[0.2, 0.5, 0.8]),
];

/// Each has its `spawnflags`. With 1, a match's host first appears there, and sees it all with the sun behind.
const STARTS: &[Row] = &[
    ("0", Gallery, 2, Both, &[0.5]),
    ("0", Terrace, 2, North, &[0.5]),
    ("1", Terrace, 2, South, &[0.5]),
    ("0", Walk, 2, Both, &[0.75]),
    ("0", Gallery, 4, South, &[0.5]),
    ("0", Walk, 4, North, &[0.25]),
];

/// Double Domination's are as far from both halls as can be, or no team could hold those for long enough.
const FAR_STARTS: &[Row] = &[("", Walk, 4, Both, &[0.75]), ("", Walk, MIDDLE, Both, &[0.25, 0.75])];

const LOCATIONS: &[Row] = &[
    ("hall", Hall, 0, Both, &[0.5]),
    ("ramps", Corridor, 2, Both, &[0.5]),
    ("gallery", Gallery, 3, Both, &[0.5]),
    ("terrace", Terrace, 2, Both, &[0.5]),
    ("portico", Walk, 3, North, &[0.5]),
    ("ruins", Walk, 3, South, &[0.5]),
    ("sand", Sand, 1, Both, &[0.5]),
];

pub fn place(scene: &mut Scene) {
    for (class, _, origin) in places(ITEMS) {
        scene.entity(class, origin, &[]);
    }
    starts(scene);
    for (name, bay, origin) in places(LOCATIONS) {
        scene.entity("target_location", origin, &[("message", &format!("{} {name}", end_name(bay)))]);
    }
    objectives(scene);
    scene.entity("info_player_intermission", OVERLOOK.eye, &[("target", "overlook")]);
    scene.entity("target_position", OVERLOOK.target, &[("targetname", "overlook")]);
}

/// The team whose end a bay is nearer to.
pub fn end_name(bay: Bay) -> &'static str {
    if bay.is_east() { "blue" } else { "red" }
}

/// The value of an `angle` key.
pub fn yaw(facing: Vec3) -> String {
    (atan2(facing.y, facing.x).to_degrees().round() as i32).rem_euclid(360).to_string()
}

fn starts(scene: &mut Scene) {
    for (flags, bay, origin) in places(STARTS) {
        let team = ["spawn", "player"].map(|kind| format!("team_CTF_{}{kind}", end_name(bay)));
        for class in ["info_player_deathmatch", &team[0], &team[1]] {
            scene.entity(class, origin, &[("angle", &yaw(bay.inwards())), ("spawnflags", flags)]);
        }
    }
    for (_, bay, origin) in places(FAR_STARTS) {
        scene.entity("info_player_dd", origin, &[("angle", &yaw(bay.inwards()))]);
    }
}

fn objectives(scene: &mut Scene) {
    let centre = Vec3::Z * (DAIS + LIFT);
    // An obelisk is drawn from its foot, and does not fall as an item does.
    let foot = |origin: Vec3| origin - Vec3::Z * (LIFT - 1.0);
    scene.entity("item_quad", centre, &[("!gametype", "oneflag harvester dom")]);
    scene.entity("team_CTF_neutralflag", centre, &[("gametype", "oneflag")]);
    scene.entity("team_neutralobelisk", foot(centre), &[("gametype", "harvester")]);
    scene.entity("domination_point", centre, &[("message", "the mosaic")]);
    for (_, bay, origin) in places(&[("", Hall, 0, Both, &[0.5])]) {
        let team = end_name(bay);
        scene.entity(&format!("team_CTF_{team}flag"), origin, &[]);
        scene.entity(&format!("team_{team}obelisk"), foot(origin), &[("gametype", "obelisk harvester")]);
        scene.entity("domination_point", origin, &[("message", &format!("the {team} hall"))]);
    }
}

fn places(rows: &[Row]) -> Vec<(&'static str, Bay, Vec3)> {
    let mut places = Vec::new();
    for &(name, level, rank, side, alongs) in rows {
        let is_on_side = |bay: &Bay| !matches!((side, bay.is_north()), (North, false) | (South, true));
        for bay in oval::bays().filter(|bay| bay.rank == rank).filter(is_on_side) {
            places.extend(alongs.iter().map(|&along| (name, bay, origin(bay, level, along))));
        }
    }
    places
}

fn origin(bay: Bay, level: Level, along: f32) -> Vec3 {
    let (depth, floor) = match level {
        // Where the emperor's box stands on the sand, it is the box that is meant.
        Sand if bay.rank == MIDDLE && bay.is_north() => (-40.0, TERRACE),
        Sand => (-90.0, 0.0),
        Gallery => (112.0, 0.0),
        Hall => (250.0, 0.0),
        // A box on a slope rests on its uphill edge.
        Corridor => (430.0, (ramp_height(bay, along) + 10.0).clamp(0.0, TERRACE)),
        Terrace => (64.0, TERRACE),
        Walk => (448.0, WALK),
    };
    bay.at(along, depth, floor + LIFT)
}
