use harena_console::{CvarFlags, CvarSpec};

use crate::testing::{Disk, GAME, UI};

#[test]
fn a_cvars_name_shows_and_sets_it() {
    let mut run = Disk::new().start(&[]);
    run.common.cvars.declare(&CvarSpec::new("r_mode", "3", CvarFlags::LATCH, "The size").range(-1.0, 9.0));
    assert_eq!(run.type_in("R_MODE"), "\"r_mode\" is:\"3\", the default\nThe size");
    assert_eq!(
        run.type_in("r_mode 20"),
        "r_mode will be changed upon restarting.\nWARNING: r_mode is limited to the range from -1 to 9"
    );
    assert!(run.type_in("print r_mode").contains("latched: \"9\""));
    assert_eq!(run.type_in("r_mode big"), "WARNING: r_mode must be a number from -1 to 9");
}

#[test]
fn the_set_commands_add_their_flags() {
    let mut run = Disk::new().start(&[]);
    run.type_in("set x_a two  words; seta x_b 1; sets x_c 1; setu x_d 1; set x_e 1; unset x_e");
    let expected = [
        "        ? x_a \"two words\"",
        "     A  ? x_b \"1\"",
        "S       ? x_c \"1\"",
        "  U     ? x_d \"1\"",
        "4 cvars",
    ];
    assert_eq!(run.type_in("cvarlist X_"), expected.join("\n"));
}

#[test]
fn toggle_flips_or_steps_and_reset_undoes_it() {
    let mut run = Disk::new().start(&[]);
    let mut after = |command: &str| {
        run.type_in(command);
        run.cvar("a")
    };
    assert_eq!(["toggle a"; 2].map(&mut after), ["1", "0"]);
    assert_eq!(["toggle a x y z"; 4].map(&mut after), ["x", "y", "z", "x"]);
    assert_eq!(after("reset a"), "1");
}

#[test]
fn a_cvar_runs_with_its_last_writers_rights() {
    let mut run = Disk::new().start(&[]);
    run.send("set trap \"wait; set rconPassword theirs; rcon status; quit\"", GAME);
    let printed = run.type_in("vstr trap");
    assert!(printed.contains("the game module may not use the cvar rconpassword"), "{printed}");
    assert!(run.passed_on.is_empty() && !run.common.quit_requested());

    run.type_in("set nextmap \"quit; echo too late\"");
    assert_eq!(run.send("vstr nextmap", GAME), "");
    assert!(run.common.quit_requested());
}

#[test]
fn a_module_makes_no_commands_of_the_operators_words_and_cannot_cue_rcon() {
    let mut run = Disk::new().start(&[]);
    run.type_in("set motd \"Rage quit\"; set admin \"rcon status\"");
    run.send("set Rage x; vstr motd; vstr Rage; vstr admin", GAME);
    assert!(!run.common.quit_requested() && run.passed_on.is_empty());
    run.type_in("vstr admin");
    assert_eq!(run.passed_on, ["rcon|status"]);
}

#[test]
fn the_rcon_password_reaches_neither_a_module_nor_the_log() {
    let mut run = Disk::new().start(&["+set", "rconPassword", "hunter2"]);
    run.send("vstr rconPassword; print rconPassword; rconPassword; sets rconPassword; cvarlist", UI);
    run.send("rconPassword x; toggle rconPassword; reset rconPassword; unset rconPassword", UI);
    run.type_in("rconPassword; cvarlist");
    assert!(!run.console().contains("hunter2") && run.passed_on.is_empty());
    assert_eq!(run.cvar("rconPassword"), "hunter2");
}

#[test]
fn a_vstr_that_calls_itself_is_stopped() {
    let printed =
        Disk::new().start(&[]).type_in("set a \"vstr b; vstr b\"; set b \"vstr a\"; vstr a; echo end");
    assert!(printed.contains("a loop needs a wait") && printed.ends_with("end"), "{printed}");
}

#[test]
fn files_and_commands_can_be_looked_up() {
    let mut run = Disk::new().start(&[]);
    run.disk.file("home/baseoa/maps/pit.bsp", "");
    assert_eq!(run.type_in("dir maps bsp"), "pit.bsp\n1 files");
    assert!(
        run.type_in("which MAPS/pit.bsp")
            .ends_with(&run.disk.path("home").join("baseoa").display().to_string())
    );
    assert!(run.type_in("path").ends_with("2 places"));
    assert_eq!(run.type_in("cmdlist *cho"), "echo                 Print a line: echo [text]\n1 commands");
    assert_eq!(run.type_in("EXEC"), "usage: exec <file>");
}
