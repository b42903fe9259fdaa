//! Files that are damaged, and cvars that nobody knows.

use super::*;

#[test]
fn damaged_settings_are_set_aside_and_their_whole_lines_are_kept_even_unknown_ones() {
    let whole = "// Harena settings, format 1\nunbindall\nbind x \"echo mine\"\nseta own_thing \"7\"\n";
    let mut home = Home::default();
    let damages = [("seta name \"Cut sh", "line 5 is cut short"), ("\0\0\0\0", "line 5 is not text")];
    for ((tail, cause), number) in damages.into_iter().zip(1..) {
        let (damaged, aside) = (format!("{whole}{tail}"), format!("q3config.cfg.damaged-{number}"));
        let desk = with_inquirer(home.with(SETTINGS, &damaged), "");

        assert_has(
            &desk.console(),
            &[&format!("shows: q3config.cfg is damaged: {cause}. It is kept as {aside}")],
        );
        assert_eq!(fs::read_to_string(desk.home.path(&format!("baseoa/{aside}"))).unwrap(), damaged);
        assert_has(&saved(&desk), &["bind x \"echo mine\"", "bind w ", "own_thing \"7\"", "name \"Player\""]);
        home = desk.quit();
    }

    let mut desk = with_inquirer(home, "");
    assert!(!desk.console().contains("damaged") && desk.cvar("own_thing") == "7");
    fs::write(desk.home.path(SETTINGS), "spoiled\0meanwhile").unwrap();
    desk.operate("name Bo");
    assert_eq!(fs::read(desk.home.path("baseoa/q3config.cfg.damaged-3")).unwrap(), b"spoiled\0meanwhile");
    assert_has(&saved(&desk), &["name \"Bo\""]);
}

#[test]
fn a_module_can_set_aside_only_what_it_could_replace() {
    let files = ["progress.txt", "progress.txt.damaged-1", "mine.cfg", "saves/one.save", "folder/inner.txt"];
    let home = files.iter().fold(Home::default(), |home, file| home.with(&format!("baseoa/{file}"), file));
    let mut desk = with_inquirer(home, "");

    assert_eq!(ask(&mut desk, "aside progress.txt"), "Ok(\"progress.txt.damaged-2\")");
    assert_eq!(fs::read(desk.home.path("baseoa/progress.txt.damaged-2")).unwrap(), b"progress.txt");
    for file in ["progress.txt", "q3config.cfg", "mine.cfg", "saves/one.save", "saves", "vm/ui.wasm", "../x"]
    {
        assert!(ask(&mut desk, &format!("aside {file}")).starts_with("Err"), "{file}");
    }
    assert!(files[1..].iter().all(|file| desk.home.path(&format!("baseoa/{file}")).is_file()));
}

#[test]
fn a_menu_sees_a_cvars_default_and_must_ask_to_let_more_guests_in() {
    let mut desk = with_inquirer(Home::default(), "+set own_thing 1 +set rconPassword sesame");
    desk.operate("r_mode 3");
    assert_has(
        &ask(&mut desk, "cvar r_mode"),
        &["default: \"-1\"", "latched: Some(\"3\")", "range: Some((-2.0, 11.0))", "registered: true"],
    );
    assert_has(&ask(&mut desk, "cvar own_thing"), &["registered: false"]);
    assert_eq!(ask(&mut desk, "cvar rconPassword"), "None");

    assert!(ask(&mut desk, "set net_guests 0").starts_with("Ok") && desk.cvar("net_guests") == "0");
    for (letter, outcome) in [(b'n', "0"), (b'y', "2")] {
        assert_has(&ask(&mut desk, "set net_guests 2"), &["Denied"]);
        assert!(answer(&mut desk, letter).contains("anybody") && desk.cvar("net_guests") == outcome);
    }
}
