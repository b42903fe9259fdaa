//! Mods as their authors wrote them for the first release, built with today's `harena-mod` and SDKs.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use harena_vm::host::Phase;
use image::RgbImage;

use super::{files_in, home_of, pit, releases, repository, saves, write};
use crate::arena::Arena;
use crate::desk::Desk;
use crate::home::Home;
use crate::menus::visitor::Visitor;
use crate::reloading::{assert_has, output};
use crate::tutorial::Workbench;

pub static RUST: LazyLock<Built> = LazyLock::new(|| Built::of("rust-mod", "embers"));
pub static C: LazyLock<Built> = LazyLock::new(|| Built::of("c-mod", "tallies"));

/// A mod that has been built, and has passed its own tests.
pub struct Built {
    name: &'static str,
    tested: String,
    folder: Vec<(String, Vec<u8>)>,
    /// For a mod in C, the SDK's.
    pub headers: Vec<(String, Vec<u8>)>,
    /// For a mod in C, all of it in one file.
    pub pak: Vec<u8>,
}

impl Built {
    fn of(source: &str, name: &'static str) -> Self {
        let is_rust = source == "rust-mod";
        let bench = if is_rust { Workbench::lasting(name) } else { Workbench::new() };
        for (path, bytes) in files_in(&repository("tests/frozen/0.1").join(source)) {
            write(&bench.path(&path), bytes);
        }
        let tested = bench.succeed(&["test"]);
        let folder = files_in(&bench.path("dist").join(name));
        let mut built = Self { name, tested, folder, headers: Vec::new(), pak: Vec::new() };
        if !is_rust {
            bench.succeed(&["pack", "-o", "mod.pk3"]);
            built.pak = fs::read(bench.path("mod.pk3")).unwrap();
            built.headers = files_in(&bench.path(".harena/c/include/harena"));
        }
        built
    }

    pub fn added_to(&self, home: Home) -> Home {
        self.folder
            .iter()
            .fold(home, |home, (path, bytes)| home.with(&format!("{}/{path}", self.name), bytes))
    }

    pub fn arguments(&self) -> String {
        format!("{} +set fs_game {}", pit::SETTINGS, self.name)
    }
}

fn color_at(picture: &RgbImage, x: u32) -> [u8; 3] {
    picture.get_pixel(x, picture.height() / 2).0
}

#[test]
fn a_rust_mod_builds_passes_its_tests_and_plays() {
    assert_has(&RUST.tested, &["2 passed"]);
    let mut desk =
        Desk::start(RUST.added_to(pit::home()), &format!("{} +set ui_welcomed 1", RUST.arguments()));

    desk.choose(&["Embers", "Rich rewards", "Light the pit"]);
    desk.wait_for(Phase::Playing);
    desk.operate("kindle");
    desk.run_for(500);

    assert_has(&desk.command("embers"), &["dusk: seen 1, lit 1"]);
    assert_eq!(desk.engine.server.player(0).unwrap().persistant[0], 9);
    let [red, green, blue] = color_at(&desk.picture(), 4);
    assert!(red > 240 && (90..190).contains(&green) && blue < 20, "{red} {green} {blue}");
}

#[test]
fn a_c_mod_builds_passes_its_scripted_matches_and_plays() {
    assert_has(&C.tested, &["3 passed; 0 failed"]);
    let mut desk = Desk::start(C.added_to(pit::home()), &format!("{} +set g_step 5", C.arguments()));

    desk.press("ENTER");
    desk.wait_for(Phase::Playing);
    desk.operate("count");
    desk.run_for(300);

    assert_has(&desk.console(), &["Mind the step.", "told: Count with me"]);
    let picture = desk.picture();
    assert_eq!([color_at(&picture, 45), color_at(&picture, 55)], [[0, 255, 0], [0, 0, 0]]);
}

/// Leaves a saved game of each mod in `home`.
pub fn make_saves(home: Home) -> Home {
    [(&RUST, "kindle"), (&C, "count")].into_iter().fold(home, |home, (built, deed)| {
        let arguments = format!("{} +set g_gametype 32 +set g_step 3 +map pit", built.arguments());
        let mut arena = Arena::start(built.added_to(pit::home()), &arguments);
        let [ana] = arena.join(["ana"]);
        (0..2).for_each(|_| arena.command(ana, deed));
        arena.run_for(500);
        arena.operate("savegame twice");
        let file = format!("{}/saves/twice.save", built.name);
        home.with(&file, fs::read(arena.home.path(&file)).unwrap())
    })
}

pub fn check_saves(release: &Path) {
    let load = |built: &Built| {
        let mut arena =
            Arena::start(built.added_to(home_of(release)), &format!("{} +map pit", built.arguments()));
        let [ana] = arena.join(["ana"]);
        saves::load_whole(&mut arena, ana, "twice");
        (arena, ana)
    };

    let (mut arena, ana) = load(&RUST);
    arena.command(ana, "kindle");
    arena.run_for(200);
    assert!(arena[ana].was_told("You have lit 3") && arena[ana].state().persistant[0] == 15);
    arena.operate("whistle");
    arena.run_for(200);
    assert_has(&arena.console(), &["3 burning", "The night is over"]);
    assert!(!arena.console().contains("The night begins"));

    let (mut arena, ana) = load(&C);
    assert_eq!(arena[ana].state().persistant[0], 6);
    assert_has(&output(&mut arena, "tally"), &["the total is 6, in steps of 3"]);
}

#[test]
fn what_mods_have_saved_under_each_release_comes_back_when_they_are_built_again() {
    releases().iter().for_each(|release| check_saves(release));
}
