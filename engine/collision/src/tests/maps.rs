//! Real maps, damaged maps and senseless questions.

use harena_formats::entities::{self, MapEntity};
use harena_vfs::{BASE_GAME, Roots, Vfs};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

fn installed() -> Vfs {
    let install = harena_vfs::find_install().expect("OpenArena's data is installed");
    Vfs::open(&Roots {
        home: install.join("no such folder"),
        install,
        base_game: BASE_GAME.into(),
        game: None,
    })
}

fn origin(entity: &MapEntity) -> Option<Vec3> {
    let numbers: Vec<f32> = entity.get("origin")?.split_whitespace().flat_map(str::parse).collect();
    numbers.try_into().ok().map(Vec3::from_array)
}

#[test]
fn every_installed_map_has_ground_under_its_spawn_points_and_one_answer_to_a_step() {
    let vfs = installed();
    let names = vfs.list("maps", ".bsp");
    assert!(names.len() >= 50, "only {} maps were found", names.len());
    for name in names {
        let file = format!("maps/{name}");
        let bsp = Bsp::parse(&file, &vfs.read(&file).unwrap()).unwrap();
        assert!(bsp.light_grid().is_some(), "{file} has no light grid");
        let map = CollisionMap::new(&file, &bsp).unwrap();
        let entities = entities::parse(&file, bsp.entity_text()).unwrap();
        let is_spawn = |entity: &&MapEntity| {
            matches!(
                entity.get("classname"),
                Some("info_player_deathmatch" | "info_player_start" | "team_CTF_redspawn")
            )
        };
        let lands = |spawn: Vec3| {
            let trace = map.trace(&walk((spawn + 9.0 * Vec3::Z).into(), (spawn - 256.0 * Vec3::Z).into()));
            !trace.start_solid && trace.normal.z > 0.7 && map.locate(trace.end).cluster.is_some()
        };
        assert!(entities.iter().filter(is_spawn).filter_map(origin).any(lands), "nobody can stand in {file}");
        steps_end_as_the_tree_says(&file, &map, entities.iter().filter_map(origin));
    }
}

fn steps_end_as_the_tree_says(file: &str, map: &CollisionMap, spots: impl Iterator<Item = Vec3>) {
    let mut turn = 0.0_f32;
    let mut direction = || {
        turn += 1.0;
        vec3((turn * 2.4).sin(), (turn * 1.3).cos(), (turn * 0.7).sin())
    };
    for spot in spots.take(100) {
        let wall = map.trace(&walk((spot + 9.0 * Vec3::Z).into(), (spot + 300.0 * direction()).into())).end;
        for length in [0.0, 0.25, 3.0, 9.0, 20.0, 35.0] {
            let step = walk(wall.into(), (wall + length * direction()).into());
            let (answer, mut walked) = (map.trace(&step), Trace::clear(step.end));
            map.tree.clip(&map.colliders, &crate::mover::Mover::new(&step), &mut walked);
            assert_eq!(answer, Trace { end: answer.end, ..walked }, "{file}: {step:?}");
        }
    }
}

#[test]
fn a_map_that_would_take_too_long_to_trace_is_refused() {
    let cuts = vec![bsp::Plane { normal: Vec3::Z, distance: 0.0 }; 1 << 19];
    let gem = solid(Form::Brush(bsp::Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }, cuts));
    let map = Draft { dividers: vec![0.0; 255], ..draft(vec![vec![gem]]) };
    let error = load(&map.to_bytes()).unwrap_err();
    assert_eq!(error.cause(), "leafs: they hold 134743558 planes in all, over the limit of 134217728");
}

#[test]
fn an_inline_model_that_would_make_traces_slow_is_refused() {
    let cuts = vec![bsp::Plane { normal: Vec3::X, distance: 1.0 }; 1 << 19];
    let gem = solid(Form::Brush(bsp::Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }, cuts));
    let error = load(&draft(vec![vec![floor()], vec![gem]]).to_bytes()).unwrap_err();
    assert_eq!(error.cause(), "models[1]: it has more than 524288 planes");
}

#[test]
fn patches_without_facets_count_towards_the_cost_of_a_trace() {
    let map = map_of(vec![solid(Form::Patch(3, vec![Vec3::ZERO; 9])); 10]);
    assert_eq!(map.tree.plane_count(), 5 * 10);
}

#[test]
fn a_ration_is_charged_for_what_queries_look_at_and_then_everything_is_solid() {
    let cuts = vec![bsp::Plane { normal: Vec3::X, distance: 200.0 }; 1 << 14];
    let gem = solid(Form::Brush(bsp::Bounds { min: Vec3::splat(100.0), max: Vec3::splat(200.0) }, cuts));
    let map = map_of(vec![floor(), gem]);
    let rationed = Rationed::new(&map);
    let work = |query: &dyn Fn()| {
        let before = rationed.spent();
        query();
        rationed.spent() - before
    };
    let far = walk([-600.0, 0.0, 99.0], [-600.0, 0.0, 0.0]);
    let inside = Vec3::splat(150.0);

    assert!((1..64).contains(&work(&|| assert_eq!(rationed.trace(&far), map.trace(&far)))));
    for sweep in [walk([150.0, 150.0, 400.0], inside.into()), stand(inside.into())] {
        assert!(work(&|| assert_eq!(rationed.trace(&sweep), map.trace(&sweep))) > 1 << 14);
    }
    assert!(work(&|| assert_eq!(rationed.contents_at(inside), Contents::SOLID)) > 1 << 14);

    rationed.charge(RATION);
    assert_eq!(work(&|| assert!(rationed.trace(&far).all_solid)), 0);
    assert_eq!(work(&|| assert_eq!(rationed.contents_at(far.start), Contents::SOLID)), 0);
}

#[test]
fn a_map_can_be_shared_between_threads() {
    let map = map_of(vec![floor()]);
    let drop = || map.trace(&walk([0.0, 0.0, 99.0], [0.0; 3]));
    assert_eq!(std::thread::scope(|scope| scope.spawn(drop).join().unwrap()), drop());
}

#[test]
fn a_sweep_that_is_not_finite_goes_nowhere() {
    let (world, door) = world_with_door();
    for end in [f32::NAN, f32::INFINITY] {
        let sweep = walk([0.0, 0.0, 50.0], [end, 0.0, 50.0]);
        for trace in [
            world.map().trace(&sweep),
            world.map().trace_shape(&sweep, door.shape(), door.origin, door.angles),
        ] {
            assert_eq!((trace.all_solid, trace.fraction, trace.end), (true, 0.0, sweep.start));
        }
    }
}

fn busy_map() -> Vec<u8> {
    draft(vec![vec![floor(), ramp(), hump(64.0)], vec![ramp(), hump(32.0)]]).to_bytes()
}

/// Asks every kind of question, and returns the fractions of the traces.
fn exercise(map: CollisionMap, sweep: &Sweep, body: Body) -> Vec<f32> {
    let model = map.inline_model(map.inline_model_count() - 1);
    let bodies = [body, Body { capsule: true, ..body }, Body { model, ..body }].map(Some);
    let mut world = World::new(Arc::new(map));
    let mut fractions = Vec::new();
    for (id, body) in (0..).zip(bodies.iter().flatten()) {
        world.link(id, body);
        world.set_portal(id, id != 1);
        world.touches(body, sweep.bounds, sweep.capsule);
        world.sees(&world.viewpoint(sweep.start), id);
        fractions.push(world.map().trace_shape(sweep, body.shape(), body.origin, body.angles).fraction);
    }
    world.in_pvs(sweep.start, sweep.end, false);
    world.contents_at(&bodies[..], sweep.end, None);
    for sweep in [*sweep, Sweep { bounds: Bounds::POINT, ..*sweep }, Sweep { start: sweep.end, ..*sweep }] {
        fractions.push(world.trace(&bodies[..], &sweep, None).0.fraction);
    }
    fractions
}

fn are_in_range(fractions: &[f32]) -> bool {
    fractions.iter().all(|fraction| (0.0..=1.0).contains(fraction))
}

fn any_number() -> impl Strategy<Value = f32> + Clone {
    let extremes = vec![0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e20, 1e-40];
    prop_oneof![12 => -150.0f32..150.0, 1 => prop::sample::select(extremes)]
}

fn any_vector() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(any_number()).prop_map(Vec3::from)
}

/// Likely indices and counts, likely coordinates, and anything else.
fn any_word() -> impl Strategy<Value = [u8; 4]> {
    prop_oneof![
        (-4..12).prop_map(i32::to_le_bytes),
        any_number().prop_map(f32::to_le_bytes),
        any::<[u8; 4]>()
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(46),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_map_is_refused_or_works(edits in prop::collection::vec((any::<Index>(), any_word()), 1..6)) {
        let mut bytes = busy_map();
        let (words, _) = bytes.as_chunks_mut::<4>();
        for (place, word) in edits {
            *place.get_mut(words) = word;
        }
        match load(&bytes) {
            Err(error) => prop_assert_eq!(error.file(), "maps/draft.bsp"),
            Ok(map) => {
                let fractions = exercise(map, &walk([-500.0, 0.0, 200.0], [50.0, 9.0, 30.0]), player_at(0.0));
                prop_assert!(are_in_range(&fractions), "{fractions:?}");
            }
        }
    }

    #[test]
    fn any_question_gets_a_fraction_in_range(
        [start, end, min, max, origin, angles] in prop::array::uniform6(any_vector()),
        capsule: bool,
    ) {
        let bounds = Bounds::new(min, max);
        let sweep = Sweep { start, end, bounds, mask: Contents::all(), capsule };
        let body = Body { origin, angles, bounds, ..player_at(0.0) };
        let fractions = exercise(load(&busy_map()).unwrap(), &sweep, body);
        prop_assert!(are_in_range(&fractions), "{fractions:?}");
    }

    #[test]
    fn a_player_never_stops_inside_anything(
        x in -150.0f32..150.0,
        y in -90.0f32..90.0,
        aim in -99.0f32..99.0,
        capsule: bool,
    ) {
        let map = load(&busy_map()).unwrap();
        let fall = Sweep { capsule, ..walk([x, y, 300.0], [x + aim, y, -50.0]) };
        let stop = map.trace(&fall).end;
        let standing = map.trace(&Sweep { start: stop, end: stop, ..fall });
        prop_assert!(stop.z > 24.0 && !standing.start_solid, "stuck at {stop}");
    }
}
