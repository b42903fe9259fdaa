//! What each job costs at its usual size and at ten times that.

use std::io::{Cursor, Write};
use std::time::Duration;

use glam::Vec3;
use harena_arena::{SOLID, Stage};
use harena_formats::bsp::Bounds;
use harena_tests::arena::Arena;
use harena_tests::home::{self, Home};
use harena_vm::Limits;

use crate::{ENDLESS, MAP, add_bots, median, time};

/// What is measured, its usual size, and how.
type Job = (&'static str, usize, fn(usize) -> Duration);

const JOBS: [Job; 6] = [
    ("A frame with N items, all in a client's sight", 80, frame_with_items),
    ("A frame with N clients, and their own ends", 6, frame_with_clients),
    ("Starting a match with N paks", 2000, start_with_paks),
    ("Loading a map of N brushes", 1600, load_of_brushes),
    ("A frame with 8 runners among N brushes", 1600, frame_among_brushes),
    ("Compiling a QVM of N functions", 700, start_of_functions),
];

pub fn run() {
    println!("{:48}{:>6}{:>11}{:>11}", "", "N", "At N", "At 10 N");
    for (what, size, measure) in JOBS {
        let [usual, large] = [size, 10 * size].map(measure);
        println!("{what:48}{size:>6}{usual:>11.1?}{large:>11.1?}{:>7.1}x", large.div_duration_f64(usual));
    }
}

fn frame_with_items(count: usize) -> Duration {
    let mut stage = stage_of(0);
    for place in lattice(count, 100.0) {
        stage.add_entity(
            [("classname", "item_health"), ("origin", &format!("{} {} 30", place.x, place.y))],
            None,
        );
    }
    frame_with_runners(start(home_of(&stage), "stage"), 1)
}

fn frame_with_clients(count: usize) -> Duration {
    frame_with_runners(start(Home::default(), "oasago2"), count)
}

fn start_with_paks(count: usize) -> Duration {
    let home = (0..count).fold(Home::default(), |home, number| {
        let mut pak = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for file in 0..10 {
            pak.start_file(
                format!("textures/set{number}/{file}.tga"),
                zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
            pak.write_all(&number.to_le_bytes()).unwrap();
        }
        home.with(&format!("baseoa/set{number}.pk3"), pak.finish().unwrap().into_inner())
    });
    let mut arena = None;
    time(|| arena.insert(start(home, MAP)).operate(&add_bots(4)))
}

fn load_of_brushes(count: usize) -> Duration {
    let mut arena = start(home_of(&stage_of(count)), "stage");
    median(|| time(|| arena.operate("map stage")))
}

fn frame_among_brushes(count: usize) -> Duration {
    frame_with_runners(start(home_of(&stage_of(count)), "stage"), 8)
}

fn start_of_functions(count: usize) -> Duration {
    let home = Home::default().with("baseoa/vm/qagame.qvm", bytecode(count));
    let mut arena = Arena::start_on(home::runtime_in(home.path("cache"), Limits::default()), home, "");
    let cost = time(|| arena.operate(&format!("map {MAP}")));
    assert!(arena.host.server.is_running(), "{}", arena.console());
    cost
}

fn start(home: Home, map: &str) -> Arena {
    let arena = Arena::start(
        home,
        &format!("{ENDLESS} +set sv_pure 0 +set bot_enable {} +map {map}", u8::from(map == MAP)),
    );
    assert!(arena.host.server.is_running(), "{}", arena.console());
    arena
}

/// Each client runs in a circle.
fn frame_with_runners(mut arena: Arena, count: usize) -> Duration {
    const FRAMES: u32 = 100;
    (0..count).for_each(|number| _ = arena.join([&format!("runner{number}")]));
    let mut frame = |_| {
        for player in arena.players() {
            (player.input.forward, player.input.angles[1]) = (127, (player.input.angles[1] + 700) % 65536);
        }
        arena.run_for(50);
    };
    median(|| time(|| (0..FRAMES).for_each(&mut frame))) / FRAMES
}

/// A floor with a place to start, and more `pillars` the larger it is.
fn stage_of(pillars: usize) -> Stage {
    let mut stage = Stage::default();
    for place in lattice(pillars, 128.0) {
        stage.add_block(Bounds { min: place + Vec3::new(48.0, 48.0, 0.0), max: place + 80.0 }, SOLID);
    }
    for place in lattice(16, 128.0) {
        stage.add_entity(
            [("classname", "info_player_deathmatch"), ("origin", &format!("{} {} 30", place.x, place.y))],
            None,
        );
    }
    stage
}

fn home_of(stage: &Stage) -> Home {
    Home::default().with("baseoa/maps/stage.bsp", stage.to_bytes())
}

/// Points in a square about the origin.
fn lattice(count: usize, spacing: f32) -> impl Iterator<Item = Vec3> {
    let side = count.isqrt() + 1;
    let along = move |index: usize| (index as f32 - (side / 2) as f32) * spacing;
    (0..count).map(move |index| Vec3::new(along(index % side), along(index / side), 0.0))
}

/// A game whose functions each add to forty words, and do no more.
fn bytecode(functions: usize) -> Vec<u8> {
    const ENTER: u8 = 3;
    const LEAVE: u8 = 4;
    const CONSTANT: u8 = 8;
    const LOAD: u8 = 29;
    const STORE: u8 = 32;
    const ADD: u8 = 38;
    let addition = |at| {
        [
            (CONSTANT, Some(at)),
            (CONSTANT, Some(at)),
            (LOAD, None),
            (CONSTANT, Some(1)),
            (ADD, None),
            (STORE, None),
        ]
    };
    let additions = (0..40).flat_map(|word: u32| addition(4 * word));
    let function: Vec<_> = [(ENTER, Some(8))]
        .into_iter()
        .chain(additions)
        .chain([(CONSTANT, Some(0)), (LEAVE, Some(8))])
        .collect();
    let encode = |&(opcode, operand): &(u8, Option<u32>)| {
        [opcode].into_iter().chain(operand.into_iter().flat_map(u32::to_le_bytes))
    };
    let code = function.iter().flat_map(encode).collect::<Vec<_>>().repeat(functions);
    let (count, length) = ((function.len() * functions) as u32, code.len() as u32);
    let header = [0x1272_1444, count, 32, length, 32 + length, 0, 0, 1 << 17];
    [header.map(u32::to_le_bytes).concat(), code].concat()
}
