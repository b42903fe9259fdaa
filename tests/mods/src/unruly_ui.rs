//! A ui that paints the screen blue, prints the errors it is given, and goes wrong as its cvars say.

#![no_main]

mod misdeeds;

use harena_sdk::console::Args;
use harena_sdk::glam::Vec2;
use harena_sdk::graphics::{Color, Rect, Screen};
use harena_sdk::log;
use harena_sdk::ui::{Coverage, Menu, Ui};

struct Unruly(Menu);

impl Ui for Unruly {
    fn init() -> Self {
        misdeeds::obey_cvar("ui_at_init");
        Self(Menu::Closed)
    }

    fn open(&mut self, menu: Menu) {
        self.0 = menu;
    }

    fn show_error(&mut self, message: &str) {
        log!("the menu shows: {message}");
    }

    fn coverage(&self) -> Coverage {
        if self.0 == Menu::Closed { Coverage::Hidden } else { Coverage::Full }
    }

    fn draw(&mut self, screen: &mut Screen, _: i32) {
        screen.fill(Rect { position: Vec2::ZERO, size: screen.size() }, Color::rgb(0, 0, 255));
    }

    fn console_command(&mut self, args: &Args) -> bool {
        misdeeds::obey("ui_misbehave", args)
    }
}

harena_sdk::export_ui!(Unruly);
