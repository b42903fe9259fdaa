//! A ui that prints what the engine offers to menus, and makes choices from it, as `ui_ask` tells it to.

#![no_main]

use std::fmt::Debug;

use harena_sdk::console::Args;
use harena_sdk::graphics::Screen;
use harena_sdk::ui::{self, Coverage, Menu, Ui, catalog, demo, devices};
use harena_sdk::{describe_cvar, files, log, set_cvar};

struct Inquirer(Menu);

impl Ui for Inquirer {
    fn init() -> Self {
        log!("the menu starts");
        Self(Menu::Closed)
    }

    fn open(&mut self, menu: Menu) {
        self.0 = menu;
    }

    fn show_error(&mut self, message: &str) {
        log!("the menu shows: {message}");
    }

    fn coverage(&self) -> Coverage {
        if self.0 == Menu::Closed { Coverage::Hidden } else { Coverage::Overlay }
    }

    fn draw(&mut self, _: &mut Screen, _: i32) {}

    fn console_command(&mut self, args: &Args) -> bool {
        let (first, second) = (args.get(2), args.get(3));
        let game = || catalog::mods().into_iter().find(|game| game.folder == first).expect("a listed mod");
        let answer: &dyn Debug = match args.get(1) {
            _ if args.name() != "ui_ask" => return false,
            "menu" => &(self.0 != Menu::Closed),
            "slot" => &ui::own_client(),
            "cvar" => &describe_cvar(first),
            "set" => &set_cvar(first, second),
            "aside" => &files::set_aside(first),
            "mods" => &catalog::mods(),
            "start" => &game().start(),
            "permit" => &game().ask_to_permit(),
            "saves" => &catalog::saved_games(),
            "save" => &catalog::save_game(first),
            "load" => &catalog::saved_games().iter().find(|it| it.name == first).map(|it| it.load()),
            "configs" => &catalog::foreign_configs(),
            "import" => &catalog::foreign_configs()[0].ask_to_import(),
            "imported" => &catalog::import_status(),
            "demos" => &catalog::demos(),
            "play" => &catalog::demos().iter().find(|it| it.name == first).map(|it| it.play()),
            "playback" => &demo::playback(),
            "pause" => &demo::set_paused(first == "1"),
            "speed" => &demo::set_speed(first.parse().expect("a speed")),
            "seek" => &demo::seek(first.parse().expect("milliseconds")),
            "monitor" => &devices::monitor(),
            "try" => &devices::try_video(&[(first, second)]),
            "trial" => &devices::trial_left(),
            "keep" => &devices::keep_video(),
            "revert" => &devices::revert_video(),
            question => panic!("no such question: {question}"),
        };
        log!("answer {answer:?}");
        true
    }
}

harena_sdk::export_ui!(Inquirer);
