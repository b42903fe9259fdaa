//! A cgame that paints the screen green, and goes wrong as its cvars say.

#![no_main]

mod misdeeds;

use harena_sdk::ClientId;
use harena_sdk::cgame::Cgame;
use harena_sdk::glam::Vec2;
use harena_sdk::graphics::{Color, Rect, Screen};

struct Unruly;

impl Cgame for Unruly {
    fn init(_: ClientId) -> Self {
        misdeeds::obey_cvar("cgame_at_init");
        Self
    }

    fn draw_frame(&mut self, screen: &mut Screen, _: i32) {
        screen.fill(Rect { position: Vec2::ZERO, size: screen.size() }, Color::rgb(0, 255, 0));
        screen.fill(Rect { position: Vec2::NAN, size: Vec2::INFINITY }, Color::BLACK);
        misdeeds::obey_cvar("cgame_at_frame");
    }

    fn console_command(&mut self, args: &harena_sdk::console::Args) -> bool {
        misdeeds::obey("cgame_misbehave", args)
    }
}

harena_sdk::export_cgame!(Unruly);
