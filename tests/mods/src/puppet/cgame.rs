//! A cgame that does what `cgame_do` tells it to, with bare syscalls.

#![no_main]

mod dice;
mod media;
mod script;
mod wild;

use harena_sdk::bindings::cgame::exports::harena::engine::cgame_events::Guest;
use harena_sdk::bindings::cgame::harena::engine::{connection, prediction, scenery};

use self::dice::{Dice, Text};
use self::media::obey;
use self::wild::{any, calls, list, records};

const WORLD: &str = "cgame";

struct Puppet;

impl Guest for Puppet {
    fn init(_: u8) {
        script::at("init");
    }

    fn load_step() -> bool {
        true
    }

    fn draw_loading() {}

    fn draw_frame(_: i32) {
        script::at("frame");
    }

    fn console_command(words: Vec<String>) -> bool {
        script::console_command(&words)
    }

    fn key(_: u16, _: bool) {}

    fn motion(_: i32, _: i32) {}

    fn input_released() {}

    fn crosshair_player() -> Option<u8> {
        Some(u8::MAX)
    }

    fn last_attacker() -> Option<u8> {
        Some(0)
    }

    fn shutdown() {
        script::at("shutdown");
    }
}

harena_sdk::bindings::cgame::export_cgame_world!(Puppet with_types_in harena_sdk::bindings::cgame);

records! {
    prediction::Solid { entity origin angles shape }
}

fn call(name: &str, dice: &mut Dice) -> bool {
    media::call(name, dice)
        || calls!(name, {
            "connection.next-snapshot" => connection::next_snapshot(),
            "connection.next-packed-snapshot" => connection::next_packed_snapshot(),
            "connection.server-commands" => connection::server_commands(any(dice)),
            "connection.configstring" => connection::configstring(any(dice)),
            "connection.user-commands" => connection::user_commands(any(dice)),
            "connection.set-input" => connection::set_input(any(dice), any(dice)),
            "connection.send-command" => connection::send_command(&dice.text(Text::Word)),
            "connection.is-demo" => connection::is_demo(),
            "connection.catch-input" => connection::catch_input(any(dice)),
            "scenery.light-at" => scenery::light_at(any(dice)),
            "scenery.may-see" => scenery::may_see(any(dice), any(dice)),
            "scenery.project-decal" => scenery::project_decal(&list(dice), any(dice)),
            "scenery.entity-text" => scenery::entity_text(),
            "prediction.set-solids" => prediction::set_solids(&list(dice)),
            "prediction.cast" => prediction::cast(any(dice), any(dice)),
            "prediction.cast-against" => prediction::cast_against(any(dice), any(dice)),
            "prediction.contents-at" => prediction::contents_at(any(dice), any(dice)),
            "prediction.inline-model-bounds" => prediction::inline_model_bounds(any(dice)),
        })
}
