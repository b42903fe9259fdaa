//! A ui on the bare WIT of 0.1.0. The command `ui_tour` makes every syscall that a frame does not.

#![no_main]
#![allow(warnings, unsafe_code, clippy::all, reason = "it must outlast any lint")]

mod common;
mod media;

wit_bindgen::generate!({ path: "../frozen/0.1/wit", world: "ui" });

use std::sync::atomic::{AtomicBool, Ordering};

use common::show;
use exports::harena::engine::ui_events::{self, Coverage, Menu};
use harena::engine::servers::Source;
use harena::engine::{catalog, client, devices, servers};

static IS_OPEN: AtomicBool = AtomicBool::new(false);

struct Sample;

export!(Sample);

impl ui_events::Guest for Sample {
    fn init() {}

    fn open(menu: Menu) {
        IS_OPEN.store(menu != Menu::Closed, Ordering::Relaxed);
    }

    fn show_error(message: String) {
        show!(("error", message););
    }

    fn current_coverage() -> Coverage {
        if IS_OPEN.load(Ordering::Relaxed) { Coverage::Full } else { Coverage::Hidden }
    }

    fn key(key: u16, down: bool) {
        show!(("ui key", key, down););
    }

    fn character(character: char) {
        show!(("character", character););
    }

    fn pointer(x: f32, y: f32) {
        show!(("pointer", x, y););
    }

    fn draw(_: i32) {
        media::draw();
    }

    fn draw_connecting(_: i32) {}

    fn console_command(words: Vec<String>) -> bool {
        common::answer("ui_tour", &words, tour)
    }

    fn shutdown() {}
}

fn tour() {
    media::tour();
    let favorites = || servers::changes(Source::Favorites, 0).changed.into_iter();
    show! {
        client::current_phase();
        client::current_joining();
        client::server_name();
        client::is_demo();
        client::current_playback();
        client::own_slot();
        client::configstring(20);

        ("favorites", favorites().map(|it| (it.address, it.label)).collect::<Vec<_>>());
        servers::add_favorite("127.0.0.1:27961", "Friday night");
        servers::add_favorite("[::1]:27962", "");
        servers::add_favorite("127.0.0.1:27963", "Gone again");
        servers::remove_favorite("127.0.0.1:27963");
        servers::is_favorite("127.0.0.1:27961");
        servers::refresh(Source::Favorites);
        servers::stop(Source::Favorites);
        servers::ask_status("no address at all").is_err();
        servers::known_status("127.0.0.1:27961");

        catalog::mods().into_iter().map(|it| (it.folder, it.version, it.permissions.len())).collect::<Vec<_>>();
        catalog::demos().len();
        catalog::saved_games().len();
        catalog::foreign_configs().len();
        catalog::current_import();

        devices::current_monitor().desktop;
        devices::trial_left();
        devices::sound_outputs().len();
    }
}
