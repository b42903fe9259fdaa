//! The browser's traps one by one, as Team Arena's menu and Quake III's use them.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use super::Town;
use crate::home::{self, Home};

/// A town whose ui calls whichever trap it is told to.
fn start(servers: &[&str]) -> Town {
    static UI: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("mods/c-client");
        let out = home::target_folder().with_file_name("c-mods").join("browser");
        harena_mod::build(&source, &out, &|_| {}).unwrap_or_else(|error| panic!("{error:#}"));
        fs::read(out.join("vm/ui.wasm")).unwrap()
    });
    Town::new(Home::default().with("mod/vm/ui.wasm", &*UI), "+set fs_game mod", servers)
}

/// Calls traps, which `;` separates, in one frame. Gives each one's answer, and any text that it wrote.
fn call(town: &mut Town, traps: &str) -> Vec<String> {
    town.desk.take_console();
    town.desk.operate(&format!("ui_trap {}", traps.replace("; ", "; ui_trap ")));
    town.carry();
    let answer = |line: &str| Some(line.strip_prefix("answer ")?.replace('\'', "").trim_end().to_owned());
    town.desk.take_console().lines().filter_map(answer).collect()
}

#[test]
fn a_ping_is_in_the_queue_before_its_trap_returns_and_stays_until_it_is_cleared() {
    let mut town = start(&["+set sv_hostname Pit"]);
    let before = call(&mut town, "12 0 \"ping 1.test\"; 46; 48 0 out 64 nans; 49 0 out 64");
    assert_eq!(before, ["0", "1", "0 1.test", "0"]);

    town.run_for(200);
    let info = &call(&mut town, "49 0 out 1024")[0];
    assert!(info.contains("\\hostname\\Pit\\") && !info.contains("challenge"), "{info}");
    assert_eq!(
        call(&mut town, "47 -1; 47 32; 46; 47 0; 46; 48 0 out 64 nans"),
        ["0", "0", "1", "0", "0", "0"]
    );
}

#[test]
fn the_engine_pings_the_servers_that_a_menu_shows_and_sorts_them() {
    let mut town = start(&["+set sv_hostname beta +set sv_maxclients 4", "+set sv_hostname Alpha", ""]);
    assert_eq!(call(&mut town, "65 2; 12 0 \"globalservers 0 71\"; 65 2"), ["0", "0", "-1"]);
    town.run_for(200);
    assert_eq!(
        call(&mut town, "65 1; 66 2 1 out 64; 66 2 4 out 64; 83 2 1"),
        ["4", "0 192.0.2.1:27960", "0", "-1"]
    );

    assert_eq!(call(&mut town, "68 2 -1 1; 68 2 3 0; 84 2 2; 84 2 3; 69 2"), ["0", "0", "1", "0", "1"]);
    town.run_for(2000);
    assert_eq!(call(&mut town, "69 2; 83 2 0; 83 2 1; 83 2 3"), ["0", "0", "25", "-1"]);
    let info = &call(&mut town, "67 2 1 out 1024")[0];
    let wanted = "0 \\hostname\\beta\\mapname\\oa_dm1\\addr\\192.0.2.1:27960\\ping\\25\\nettype\\1\\clients\\0\\sv_max";
    assert!(info.starts_with(wanted), "{info}");

    let by_name_and_slots =
        call(&mut town, "85 2 0 0 1 2; 85 2 0 1 1 2; 85 2 2 0 1 2; 85 2 1 0 1 2; 85 2 0 0 1 9");
    assert_eq!(by_name_and_slots, ["1", "-1", "-1", "0", "0"]);
    assert_eq!(call(&mut town, "70 2; 83 2 1"), ["0", "-1"]);
}

#[test]
fn a_menus_favourites_are_the_players() {
    let mut town = start(&[]);
    let added =
        call(&mut town, "73 3 Home 5.test; 73 3 Again 5.TEST; 73 3 Bad \"a b\"; 73 9 Lost 6.test; 72");
    assert_eq!(added, ["1", "0", "-1", "-1", "0"]);
    assert!(call(&mut town, "67 3 0 out 1024")[0].starts_with("0 \\hostname\\Home\\addr\\5.test\\"));

    let file = town.desk.home.path("favorites.txt");
    fs::write(&file, fs::read_to_string(&file).unwrap() + "7.test\n").unwrap();
    assert_eq!(call(&mut town, "71; 65 3; 74 3 5.test; 66 3 0 out 64"), ["0", "2", "0", "0 7.test"]);
    assert!(!fs::read_to_string(file).unwrap().contains("5.test"));
}

#[test]
fn a_servers_status_is_asked_for_until_it_comes_and_again_once_it_is_forgotten() {
    let mut town = start(&[""]);
    town.servers[0].1.join(["ana"]);
    for forget in ["82 1.test 0 0", "82 0 0 0"] {
        assert_eq!(call(&mut town, "82 1.test out 4096; 82 \"a b\" out 4096"), ["0", "0"]);
        town.run_for(200);
        assert!(call(&mut town, "82 1.test out 200")[0].starts_with("1 \\"));
        assert_eq!(call(&mut town, forget), ["0"]);
    }
}
