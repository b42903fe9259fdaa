//! Whole matches, played without a screen and in simulated time.

mod maps;
mod monsters;
mod waves;

use harena_harness::{Arena, Seat, Setup};
use harena_sdk::EntityState;
use harena_sdk::glam::Vec3;
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, EntityKind};
use invasion::Status;

/// Where a standing body's origin is, on a floor at height 0.
fn at(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 24.25)
}

/// A walled part of the floor, which is quicker to survey than all of it.
fn yard() -> Setup {
    let walls = [
        [-1320.0, -420.0, -1300.0, 820.0],
        [1700.0, -420.0, 1720.0, 820.0],
        [-1300.0, -420.0, 1700.0, -400.0],
        [-1300.0, 800.0, 1700.0, 820.0],
    ];
    let walled = walls.into_iter().fold(Setup::on_floor(), |setup, [west, south, east, north]| {
        setup.block(Vec3::new(west, south, 0.0), Vec3::new(east, north, 600.0))
    });
    let spawns = ["0 0 24", "0 -200 24", "-200 -200 24"];
    spawns.into_iter().fold(walled, |setup, at| setup.entity("info_player_deathmatch", &[("origin", at)]))
}

/// A match without waves, and one player in the middle whose spawn protection has run out.
fn sandbox(setup: Setup) -> (Arena, Seat) {
    let mut arena = setup.set("invasion_waves", 0).start();
    let [ana] = arena.join(["ana"]);
    arena.place(ana, at(0.0, 0.0));
    arena.run_for(2000);
    (arena, ana)
}

/// The living monsters, as a player is told of them.
fn living(arena: &Arena, seat: Seat) -> Vec<EntityState> {
    let alive = |it: &EntityState| it.kind() == EntityKind::ACTOR && !it.flags().contains(EntityFlags::DEAD);
    arena[seat].entities.iter().copied().filter(alive).collect()
}

/// Where the first living monster is.
#[track_caller]
fn place(arena: &Arena, seat: Seat) -> Vec3 {
    living(arena, seat).first().expect("no monster is alive").position.base
}

/// What a player's HUD shows.
fn status(arena: &Arena, seat: Seat) -> Status {
    Status::parse(arena[seat].configstring(Status::INDEX))
}

/// Whether the `monsters` command says `words` within some milliseconds.
fn comes_to(arena: &mut Arena, words: &str, milliseconds: i32) -> bool {
    (0..milliseconds / 100).any(|_| {
        arena.run_for(100);
        arena.operate("monsters").contains(words)
    })
}
