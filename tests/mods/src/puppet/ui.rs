//! A ui that does what `ui_do` tells it to, with bare syscalls.

#![no_main]

mod dice;
mod media;
mod script;
mod wild;

use std::cell::Cell;

use harena_sdk::bindings::ui::exports::harena::engine::ui_events::{Coverage, Guest, Menu};
use harena_sdk::bindings::ui::harena::engine::{catalog, client, devices, servers};

use self::dice::{Dice, Text};
use self::media::obey;
use self::wild::{any, calls, rolls};

const WORLD: &str = "ui";

thread_local!(static IS_OPEN: Cell<bool> = const { Cell::new(false) });

struct Puppet;

impl Guest for Puppet {
    fn init() {
        script::at("init");
    }

    fn open(menu: Menu) {
        IS_OPEN.set(menu != Menu::Closed);
    }

    fn show_error(_: String) {}

    fn current_coverage() -> Coverage {
        if IS_OPEN.get() { Coverage::Full } else { Coverage::Hidden }
    }

    fn key(_: u16, _: bool) {}

    fn character(_: char) {}

    fn pointer(_: f32, _: f32) {}

    fn draw(_: i32) {
        script::at("frame");
    }

    fn draw_connecting(_: i32) {}

    fn console_command(words: Vec<String>) -> bool {
        script::console_command(&words)
    }

    fn shutdown() {
        script::at("shutdown");
    }
}

harena_sdk::bindings::ui::export_ui_world!(Puppet with_types_in harena_sdk::bindings::ui);

rolls! {
    servers::Source => |dice| dice.pick(&[Self::Local, Self::Internet, Self::Favorites]),
}

fn call(name: &str, dice: &mut Dice) -> bool {
    media::call(name, dice)
        || calls!(name, {
            "client.current-phase" => client::current_phase(),
            "client.configstring" => client::configstring(any(dice)),
            "client.current-joining" => client::current_joining(),
            "client.server-name" => client::server_name(),
            "client.is-demo" => client::is_demo(),
            "client.current-playback" => client::current_playback(),
            "client.own-slot" => client::own_slot(),
            "catalog.mods" => catalog::mods(),
            "catalog.demos" => catalog::demos(),
            "catalog.saved-games" => catalog::saved_games(),
            "catalog.foreign-configs" => catalog::foreign_configs(),
            "catalog.current-import" => catalog::current_import(),
            "devices.current-monitor" => devices::current_monitor(),
            "devices.trial-left" => devices::trial_left(),
            "devices.sound-outputs" => devices::sound_outputs(),
            "servers.refresh" => servers::refresh(any(dice)),
            "servers.stop" => servers::stop(any(dice)),
            "servers.changes" => servers::changes(any(dice), i64::from(dice.integer(0, 3)).cast_unsigned()),
            "servers.ask-status" => servers::ask_status(&dice.text(Text::Address)),
            "servers.known-status" => servers::known_status(&dice.text(Text::Address)),
            "servers.is-favorite" => servers::is_favorite(&dice.text(Text::Address)),
            "servers.add-favorite" => servers::add_favorite(&dice.text(Text::Address), &dice.text(Text::Word)),
            "servers.remove-favorite" => servers::remove_favorite(&dice.text(Text::Address)),
        })
}
