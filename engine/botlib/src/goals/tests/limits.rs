//! Maps and files that would make work, or warnings, without end.

use harena_botfiles::chat::ChatState;
use harena_collision::{Body, RATION, World};

use super::*;
use crate::moves::Live;
use crate::{Library, Note, Remark};

/// What every query costs in [`thicket`], give or take the corridor.
const PLANES: u64 = 1 << 16;

/// The corridor within a brush of countless planes, the first of which rules it out. So it is quick to test.
fn thicket() -> CollisionMap {
    let bounds = bsp::Bounds { min: Vec3::splat(-4096.0), max: Vec3::splat(4096.0) };
    let cuts = vec![bsp::Plane { normal: Vec3::Z, distance: -4000.0 }; PLANES as usize];
    map_with(vec![Piece {
        form: Form::Brush(bounds, cuts),
        contents: Contents::SOLID.bits(),
        surface_flags: 0,
    }])
}

fn parse(text: &str) -> Vec<MapEntity> {
    entities::parse("corridor", text).unwrap()
}

fn warnings(library: &Library) -> Vec<&str> {
    let warnings = library.notes.iter().filter_map(|note| match note {
        Note::Warning(text) => Some(text.as_str()),
        Note::Detail(_) => None,
    });
    warnings.collect()
}

#[test]
fn placing_items_following_pads_and_moving_all_stop_when_the_ration_runs_out() {
    let (map, routes) = (Arc::new(thicket()), Router::new(Arc::new(navigation())));
    let exhausts = |task: &dyn Fn(Ground)| {
        let rationed = Rationed::new(&map);
        task(ground(&rationed, &routes));
        assert!((RATION..RATION + 2 * PLANES).contains(&rationed.spent()), "{}", rationed.spent());
    };
    let place = |ground: Ground, text: &str| {
        Places::new(Arc::new(config()), &parse(text), 0, ground, &mut Vec::new())
    };

    exhausts(&|ground| {
        let places = place(ground, &item("armor", 300.0, "").repeat(1000));
        assert!((50..500).contains(&places.items.iter().count()));
    });
    exhausts(&|ground| {
        let origin = on_floor(300.0);
        let dropped =
            (1..1000).map(|entity| Sighting { entity, model: GUN, origin, previous_origin: origin });
        place(ground, "").update(ground, 1.0, dropped);
    });
    exhausts(&|ground| {
        _ = JumpPads::new(&parse(&[PAD; 200].join(" ")), ground.map, routes.navigation(), 800.0)
    });

    let (world, bodies) = (World::new(map), Vec::<Option<Body>>::new());
    let (scene, sight) =
        (Live::new(&world, &bodies), Sweep::ray(on_floor(300.0), on_floor(400.0), Contents::SOLID));
    let answered = (0..RATION).take_while(|_| !scene.trace(&sight, None).0.all_solid).count();
    assert_eq!(answered as u64, RATION / PLANES);
}

#[test]
fn a_slow_map_and_a_broken_line_of_chat_are_each_warned_of_once() {
    let mut files = |path: &str| match path {
        "botfiles/items.c" => Ok(ITEMS.into()),
        "botfiles/weapons.c" => Ok(Vec::new()),
        "botfiles/ana.c" => Ok(r#"chat "ana" { type "hello" { missing; } type "bye" { absent; } }"#.into()),
        _ => Err("there is no such file".to_owned()),
    };
    let mut library = Library::default();
    library.set_up(&mut files).unwrap();
    let chat = ChatState { lines: library.load_lines("ana.c", "ana", &mut files), ..ChatState::default() };
    let (ana, map) = (library.chats.add(chat).unwrap(), thicket());
    library.notes.clear();

    for _ in 0..3 {
        library.find_places(&map, &parse(&item("armor", 300.0, "").repeat(1000)));
        for occasion in ["hello", "bye"] {
            assert!(!library.compose(ana, Remark::On(occasion), Default::default(), 0).unwrap());
        }
    }

    let [missing, absent] =
        ["missing", "absent"].map(|name| format!("botfiles/ana.c: there is no random string called {name}"));
    assert_eq!(warnings(&library), [TOO_SLOW, &missing, &absent]);
}

#[test]
fn a_choice_among_many_items_on_a_huge_map_makes_no_tables() {
    let mut draft = areas();
    let (area, way) = (draft.areas[1], draft.ways[0]);
    draft.areas.resize(30_000, area);
    draft.ways.extend((AREAS..30_000).map(|from| Way { from: AreaId::from_index(from), ..way }));
    let roams =
        item("item_botroam", 1400.0, "weight 1").repeat(199) + &item("item_botroam", 600.0, "weight 1");
    let level = Level::new(map(), Navigation::new("huge", draft).unwrap(), config(), &parse(&roams), 0);

    let chosen = level.decide(&mut bot(), Vec3::new(300.0, 0.0, 24.25), Goals::choose_long_term);

    assert_eq!((chosen, level.routes.cache_bytes()), (Some(200), 0));
}

#[test]
fn a_new_game_starts_with_the_areas_disabled_that_the_map_disables() {
    let [by_map, by_game] = [2, 3].map(AreaId::from_index);
    let (mut library, mut draft) = (Library::default(), areas());
    draft.areas[by_map.index()].flags |= AreaFlags::DISABLED;
    library.load_map(Some(Arc::new(Navigation::new("corridor", draft).unwrap())), &map(), &[]);
    library.router_mut().unwrap().set_enabled(by_map, true);
    library.router_mut().unwrap().set_enabled(by_game, false);

    library.begin_game(1);

    assert_eq!([by_map, by_game].map(|area| library.router().unwrap().is_enabled(area)), [false, true]);
}
