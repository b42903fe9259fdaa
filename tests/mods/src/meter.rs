//! A game that repeats one syscall on request, for the benchmarks to time from outside.

#![no_main]

use std::hint::black_box;

use harena_sdk::console::{self, Args};
use harena_sdk::game::{Game, Server, Start};
use harena_sdk::glam::Vec3;
use harena_sdk::{Bounds, Contents, Sweep, text};

const PLAYER: Bounds = Bounds::new(Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0));

/// Holds the map's spawn points.
struct Meter(Vec<Vec3>);

impl Game for Meter {
    fn init(server: &mut Server, _: Start) -> Self {
        let entities = server.map_entities();
        let spawns =
            entities.iter().filter(|entity| entity.get("classname") == Some("info_player_deathmatch"));
        let origins = spawns.filter_map(|spawn| {
            spawn.get("origin")?.split(' ').map(text::float).collect::<Vec<_>>().try_into().ok()
        });
        Self(origins.map(|origin| Vec3::from_array(origin) + Vec3::Z * 9.0).collect())
    }

    fn console_command(&mut self, server: &mut Server, args: &Args) -> bool {
        let count = text::integer(args.get(1)) as usize;
        let mut sweep = |bounds: Bounds, length: f32| {
            let ways: Vec<Vec3> = (0..31u8).map(|n| Vec3::X.rotate_z(n.into()) - Vec3::Z * 0.05).collect();
            for (&start, &way) in self.0.iter().cycle().zip(ways.iter().cycle()).take(count) {
                black_box(
                    server.trace(&Sweep::new(start, start + way * length, bounds, Contents::SOLID), None),
                );
            }
        };
        match args.name().as_str() {
            "syscalls" => (0..count).for_each(|_| _ = black_box(console::milliseconds())),
            "moves" => sweep(PLAYER, 16.0),
            "shots" => sweep(Bounds::POINT, 8192.0),
            _ => return false,
        }
        true
    }
}

harena_sdk::export_game!(Meter);
