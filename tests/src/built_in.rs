//! Playing with no game data, on what the programs make for themselves.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use harena_formats::md3::Md3;
use harena_formats::shader::Script;
use harena_renderer::Settings;
use harena_scene::ShaderUse;
use harena_vm::host::Phase;

use crate::arena::Arena;
use crate::content::studio::Studio;
use crate::desk::Desk;
use crate::home::Home;
use crate::online::Wire;
use crate::pictures::colors;

const NO_DATA: &str = "+set fs_builtin 1";

fn assert_no_complaint(console: &str) {
    let is_complaint =
        |line: &&str| ["WARNING", "not found", "unknown command"].iter().any(|it| line.contains(it));
    assert_eq!(console.lines().filter(is_complaint).collect::<Vec<_>>(), [""; 0]);
}

/// Every string in the code below `path`, but for its tests.
fn strings_in(path: &Path, found: &mut BTreeSet<String>) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| strings_in(&entry.unwrap().path(), found));
    }
    let source = fs::read_to_string(path).unwrap();
    let lines = source.lines().take_while(|&line| line != "mod tests {");
    found.extend(lines.flat_map(|line| line.split('"').skip(1).step_by(2)).map(str::to_owned));
}

#[test]
fn a_server_with_no_map_serves_the_arena_and_its_bots_frag() {
    let mut arena = Arena::start(Home::default(), NO_DATA);
    for bot in ["Sarge", "Major", "Cinder", "Patina", "Marmor", "Volta"] {
        arena.operate(&format!("addbot {bot} 4"));
    }

    let frags = |arena: &Arena| arena.console().matches(" killed ").count();
    assert!(arena.run_until(120_000, |arena| frags(arena) >= 10), "{}", arena.console());
    assert!(arena.console().contains("Using the built-in arena. For the full game"));
    assert_no_complaint(&arena.console());
}

#[test]
fn bots_win_every_game_type_that_has_things_to_fight_over() {
    for game_type in [4, 5, 6, 7, 9, 11, 12] {
        let arguments = format!("{NO_DATA} +set g_gametype {game_type} +set capturelimit 1");
        let mut arena = Arena::start(Home::default(), &arguments);
        arena.operate("addbot Sarge 5 red; addbot Major 5 red; addbot Volta 5 red; addbot Marmor 1 blue");

        let is_won = |arena: &Arena| arena.console().contains("Exit: Capturelimit hit.");
        assert!(arena.run_until(600_000, is_won), "{}", arena.console());
        assert_no_complaint(&arena.console());
    }
}

#[test]
fn a_player_with_no_data_meets_bots_and_keeps_the_settings_when_the_data_comes() {
    let mut desk = Desk::start(Home::default(), NO_DATA);
    desk.wait_for(Phase::Playing);
    desk.operate("name Ana; bind x +zoom");
    desk.run_for(12_000);
    assert!(desk.console().contains("Patina entered the game"), "{}", desk.console());
    assert!(colors(&desk.picture()) > 1000);
    desk.operate("status; disconnect");
    assert_eq!(desk.console().matches(" bot ").count(), 3, "{}", desk.console());
    desk.run_for(200);
    assert_no_complaint(&desk.console());

    let mut desk = Desk::start(desk.quit(), "+devmap oa_dm1 +bind x");
    desk.wait_for(Phase::Playing);
    assert_eq!([desk.cvar("fs_builtin"), desk.cvar("name")], ["0", "Ana"]);
    assert!(
        desk.console().contains("+zoom") && !desk.console().contains("player model"),
        "{}",
        desk.console()
    );
}

#[test]
fn players_with_and_without_openarena_join_a_server_that_has_no_data_and_sends_none() {
    for (pure, data) in [(1, 0), (0, 0), (1, 1)] {
        let server = format!("{NO_DATA} +set sv_pure {pure} +set sv_allowDownload 0");
        let player = format!("+set fs_builtin {data} +disconnect");
        let mut wire = Wire::new(Arena::start(Home::default(), &server), Home::default(), &player);
        wire.join();
        assert!(colors(&wire.desk.picture()) > 1000, "{}", wire.consoles());
        assert_no_complaint(&wire.consoles());
    }
}

#[test]
fn a_player_with_no_data_is_told_what_an_openarena_server_needs() {
    let mut wire = Wire::new(Arena::on_map("oa_dm1"), Home::default(), &format!("{NO_DATA} +disconnect"));
    let refusal = wire.fail_to_join();
    assert!(refusal.contains("it plays with OpenArena's data"), "{refusal}");
}

#[test]
fn the_list_of_mods_does_not_take_the_arena_for_openarena() {
    let (common, _) = Home::default().start(NO_DATA, true);
    assert_eq!(common.installed_mods()[0].title, "The built-in arena");
}

#[test]
fn every_file_that_the_stock_modules_name_is_there_and_loads() {
    let (common, _) = Home::default().start(NO_DATA, true);
    let vfs = common.vfs.clone();
    let mut names = BTreeSet::new();
    for module in ["cgame", "game", "shared", "ui"] {
        strings_in(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../modules/{module}/src")),
            &mut names,
        );
    }
    // Without a pole, a flag is carried as it stood.
    names.retain(|name| !name.contains('{') && !name.ends_with('/') && !name.starts_with("models/flag2/"));
    let among = |folders: &[&str]| -> Vec<String> {
        names.iter().filter(|name| folders.iter().any(|it| name.starts_with(it))).cloned().collect()
    };

    let mut files = among(&["models/", "sound/"]);
    files.retain(|file| file.contains('.'));
    assert!(files.len() > 250);
    assert_eq!(files.iter().filter(|file| !vfs.exists(file)).collect::<Vec<_>>(), [""; 0]);

    let mut shaders = among(&["gfx/", "icons/", "menu/", "powerups/", "sprites/"]);
    for file in files.iter().filter(|file| file.ends_with(".md3")) {
        let model = Md3::parse(file, &vfs.read(file).unwrap()).unwrap();
        shaders.extend(model.surfaces().iter().flat_map(|surface| surface.shaders()).cloned());
    }
    for file in ["scripts/effects.shader", "scripts/families.shader"] {
        shaders
            .extend(Script::parse(file, &vfs.read(file).unwrap()).definitions.into_iter().map(|it| it.name));
    }
    let mut studio = Studio::open(vfs.roots(), Home::default(), Settings::default());
    for name in &shaders {
        studio.renderer.register_shader(name, ShaderUse::Mipmapped).expect(name);
    }
    assert_eq!(studio.renderer.take_warnings(), [""; 0]);
}
