//! The map as the engine meets it.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use glam::{Vec3, vec3};
use harena_collision::{Bounds, CollisionMap, Contents, Sweep, Trace};
use harena_formats::bsp::{Bsp, Lighting};
use harena_formats::entities::{self, MapEntity};
use harena_formats::shader::Script;
use harena_formats::tga;
use harena_navigation::{Navigation, Router, Travel, WayKind};
use harena_survey::{Progress, spawned, survey};

use crate::Files;
use crate::paint::Noise;

const MAP: &str = "maps/harena.bsp";
const PLAYER: Bounds = Bounds::new(vec3(-15.0, -15.0, -24.0), vec3(15.0, 15.0, 32.0));

static FILES: LazyLock<Files> = LazyLock::new(super::files);
static BSP: LazyLock<Bsp> = LazyLock::new(|| Bsp::parse(MAP, FILES.get(MAP).unwrap()).unwrap());
static WALLS: LazyLock<CollisionMap> = LazyLock::new(|| CollisionMap::new(MAP, &BSP).unwrap());

fn entities() -> Vec<MapEntity> {
    entities::parse(MAP, BSP.entity_text()).unwrap()
}

/// The class and the origin of all that a player starts at, arrives at or goes for.
fn places() -> Vec<(String, Vec3)> {
    let wanted = ["info_player_d", "misc_", "item_", "weapon_", "ammo_", "team_", "domination_"];
    let place = |entity: &MapEntity| Some((entity.get("classname")?.to_owned(), entity.vector("origin")?));
    let mut places: Vec<_> = entities().iter().filter_map(place).collect();
    places.retain(|(class, _)| wanted.iter().any(|start| class.starts_with(start)));
    // An obelisk's origin is its foot, and a player's is 24 above the soles.
    places.iter_mut().filter(|place| place.0.ends_with("obelisk")).for_each(|place| place.1.z += 24.0);
    assert!(places.len() > 100);
    places
}

fn walk(start: Vec3, end: Vec3) -> Trace {
    WALLS.trace(&Sweep {
        start,
        end,
        bounds: PLAYER,
        mask: Contents::SOLID | Contents::PLAYER_CLIP,
        capsule: false,
    })
}

#[test]
fn the_files_do_not_depend_on_the_number_of_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads() + 3).build().unwrap();
    assert!(pool.install(super::files) == *FILES);
}

#[test]
fn every_surface_has_its_picture_or_its_script() {
    let script = Script::parse("harena.shader", FILES.get("scripts/harena.shader").unwrap());
    assert!(script.error.is_none() && script.definitions.iter().all(|it| it.shader.is_ok()));
    for surface in BSP.surfaces() {
        let name = &BSP.shaders()[surface.shader].name;
        let is_lit_picture =
            FILES.get(&format!("{name}.tga")).is_some() && matches!(surface.lighting, Lighting::Lightmap(_));
        assert!(is_lit_picture || script.definitions.iter().any(|it| it.name == *name), "{name}");
    }
}

#[test]
fn every_speaker_has_its_sound() {
    let (sounds, entities) = (crate::cast::files(), entities());
    let noises: BTreeSet<_> = entities.iter().filter_map(|entity| entity.get("noise")).collect();
    let made = sounds.iter().map(|(path, _)| path).filter(|path| path.starts_with("sound/harena/"));
    assert_eq!((noises.len(), noises), (3, made.collect()));
}

#[test]
fn the_levelshot_shows_blue_sky_over_warm_stone() {
    let picture = tga::decode("harena.tga", FILES.get("levelshots/harena.tga").unwrap()).unwrap();
    let warmth =
        |row: &[[u8; 4]]| row.iter().map(|&[red, _, blue, _]| i32::from(red) - i32::from(blue)).sum();
    let rows: Vec<i32> = picture.pixels.chunks(picture.size.x as usize).map(warmth).collect();
    assert!(rows[0] < 0 && rows[rows.len() - 1] > 0);
}

#[test]
fn every_start_and_item_stands_free_and_lit_just_above_a_floor() {
    let grid = BSP.light_grid().unwrap();
    for (class, origin) in places() {
        let fall = walk(origin, origin - Vec3::Z * 16.0);
        assert!(!fall.start_solid && fall.normal.z > 0.9, "{class} at {origin}");
        let cell = ((fall.end - grid.origin) / grid.spacing).round().as_usizevec3();
        let sample = grid.samples[(cell.z * grid.counts[1] + cell.y) * grid.counts[0] + cell.x];
        assert!(sample.ambient[0] > 20, "{class} at {origin}");
    }
}

#[test]
fn double_domination_starts_far_from_both_points() {
    let all = |wanted: &[&str]| -> Vec<Vec3> {
        places().into_iter().filter(|(class, _)| wanted.contains(&&**class)).map(|place| place.1).collect()
    };
    let (starts, points) = (all(&["info_player_dd"]), all(&["team_CTF_redflag", "team_CTF_blueflag"]));
    assert_eq!((starts.len(), points.len()), (8, 2));
    assert!(starts.iter().all(|start| points.iter().all(|point| start.distance(*point) > 1000.0)));
}

#[test]
fn bots_can_get_to_every_place_and_back_and_know_the_pads_and_teleporters() {
    let draft = survey(&WALLS, &spawned(&entities(), 0), &Progress::default()).unwrap();
    let router = Router::new(Arc::new(Navigation::new(MAP, draft).unwrap()));
    let (navigation, places) = (router.navigation(), places());
    let area = |origin| navigation.area_at(walk(origin, origin - Vec3::Z * 16.0).end).unwrap();
    let home = area(places[0].1);
    for (class, origin) in &places {
        for (from, to) in [(home, area(*origin)), (area(*origin), home)] {
            assert!(router.time(from, None, to, Travel::DEFAULT).is_some(), "{class} at {origin}");
        }
    }
    let kinds = || navigation.ways().map(|(_, way)| way.kind);
    assert!(kinds().any(|kind| matches!(kind, WayKind::JumpPad { .. })));
    assert!(kinds().any(|kind| kind == WayKind::Teleport));
}

#[test]
fn no_flight_leaves_the_building() {
    // The inside of the outer wall is a little within this ellipse.
    let is_inside = |at: Vec3| (at.truncate() / glam::vec2(1148.0, 1008.0)).length() < 1.0 && at.z > 0.0;
    for (seed, (_, mut at)) in (0..).zip(places()) {
        for leg in 0..200 {
            let way = Vec3::from([0, 1, 2].map(|axis| Noise(seed).random(leg, axis) - 0.5));
            at = walk(at, at + way * 3000.0).end;
            assert!(is_inside(at), "{at}");
        }
    }
}
