//! Reloading and tracing cgame and the ui, in a local match.

use std::fs;

use harena_vm::host::Phase;

use super::{assert_has, edited, wait_until};
use crate::desk::{Desk, FRAME};
use crate::home::Home;
use crate::mods;

/// Replaces a module's file, and returns what the console prints until the match is shown again.
fn reload(desk: &mut Desk, name: &str, module: &[u8]) -> String {
    fs::write(desk.home.path(&format!("mod/vm/{name}.wasm")), module).unwrap();
    desk.take_console();
    desk.operate(&format!("vm_reload {name}"));
    wait_until(|| {
        desk.run_for(FRAME);
        ["Reloaded", "ERROR"].iter().any(|word| desk.console().contains(word))
    });
    desk.run_for(4 * FRAME);
    assert_eq!(desk.engine.client.phase(), Phase::Playing, "{}", desk.console());
    desk.take_console()
}

#[test]
fn a_new_cgame_or_ui_starts_in_the_same_match_and_one_that_fails_gives_way_to_the_old() {
    let [cgame, ui] = ["unruly_cgame", "unruly_ui"].map(mods::component);
    let home = Home::default().with("mod/vm/cgame.wasm", &cgame).with("mod/vm/ui.wasm", &ui);
    let mut desk = Desk::start(home, "+set fs_game mod +set cgame_at_boot panic +devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.operate("setviewpos -560 768 30");
    desk.run_for(1000);
    let origin = desk.engine.server.player(0).unwrap().origin;
    let asks_for = |desk: &mut Desk, cvar: &str| {
        desk.operate("vmtrace cgame get");
        desk.operate("vmtrace off");
        assert_has(&desk.take_console(), &[&format!("cgame: cvars.get(name: \"{cvar}\") = None")]);
    };

    let newer = edited(cgame.clone(), "cgame_at_frame", "cgame_at_paint");
    assert_has(&reload(&mut desk, "cgame", &newer), &["Reloaded the cgame module"]);
    asks_for(&mut desk, "cgame_at_paint");

    let faulty = edited(cgame, "cgame_at_init", "cgame_at_boot");
    assert_has(
        &reload(&mut desk, "cgame", &faulty),
        &["a planted panic", "the cgame module stays as it was"],
    );
    asks_for(&mut desk, "cgame_at_paint");
    assert_has(&reload(&mut desk, "cgame", &faulty[..5000]), &["the cgame module stays as it was"]);

    // The broken cgame that lies beside it does no harm.
    desk.operate("ui_misbehave nothing");
    assert_has(&reload(&mut desk, "ui", &edited(ui, "planted", "grafted")), &["Reloaded the ui module"]);
    asks_for(&mut desk, "cgame_at_paint");
    desk.operate("ui_misbehave panic");
    desk.operate("ui_misbehave panic");
    assert_has(&desk.console(), &["a grafted panic", "the ui module stays as it was", "a planted panic"]);
    assert_eq!(desk.engine.server.player(0).unwrap().origin, origin);
}
