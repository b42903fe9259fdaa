//! A cgame on the bare WIT of 0.1.0. The command `cgame_tour` makes every syscall that a frame does not.

#![no_main]
#![allow(warnings, unsafe_code, clippy::all, reason = "it must outlast any lint")]

mod common;
mod media;

wit_bindgen::generate!({ path: "../frozen/0.1/wit", world: "cgame" });

use common::{BOX, FALL, at, show};
use exports::harena::engine::cgame_events;
use harena::engine::geometry::Shape;
use harena::engine::{connection, prediction, scenery};

struct Sample;

export!(Sample);

impl cgame_events::Guest for Sample {
    fn init(client: u8) {
        show!(("cgame for", client););
    }

    fn load_step() -> bool {
        true
    }

    fn draw_loading() {}

    fn draw_frame(_: i32) {
        media::draw();
    }

    fn console_command(words: Vec<String>) -> bool {
        common::answer("cgame_tour", &words, tour)
    }

    fn key(key: u16, down: bool) {
        show!(("cgame key", key, down););
    }

    fn motion(x: i32, y: i32) {
        show!(("motion", x, y););
    }

    fn input_released() {
        show!("released";);
    }

    fn crosshair_player() -> Option<u8> {
        None
    }

    fn last_attacker() -> Option<u8> {
        Some(0)
    }

    fn shutdown() {}
}

fn tour() {
    media::tour();
    let first = connection::next_snapshot().expect("a snapshot");
    let (last, words) = std::iter::from_fn(connection::next_packed_snapshot).last().expect("another");
    // Each number of the game's entities is its own place, but for the slot and what the engine fills in.
    let is_in_place = |(place, word): (u32, &u32)| *word == place || *word == (place as f32).to_bits();
    let others: Vec<_> = (0..52).zip(&words).filter(|it| !is_in_place(*it)).map(|(place, _)| place).collect();

    let (origin, angles) = (at(0.0, 0.0, 24.0), at(0.0, 0.0, 0.0));
    let solid = prediction::Solid { entity: 100, origin, angles, shape: Shape::Aabb(BOX) };
    let outline = [at(0.0, 0.0, 1.0), at(0.0, 8.0, 1.0), at(8.0, 0.0, 1.0)];
    show! {
        ("words", words.len(), others, last.entities.len());
        ("player", first.player.gravity, first.player.ammo[15], first.hidden_areas.len());
        connection::server_commands(last.command_sequence);
        connection::configstring(20);
        connection::user_commands(0).is_empty();
        connection::set_input(5, 1.0);
        connection::send_command("wave back");
        connection::is_demo();
        connection::catch_input(true);

        prediction::set_solids(&[solid]);
        prediction::cast(FALL, None).entity;
        prediction::cast_against(FALL, solid).end;
        prediction::contents_at(at(0.0, 0.0, -8.0), None);
        prediction::inline_model_bounds(1);

        scenery::light_at(origin);
        scenery::may_see(origin, at(100.0, 0.0, 24.0));
        scenery::project_decal(&outline, at(0.0, 0.0, -20.0));
        scenery::entity_text().lines().nth(1);
    }
}
