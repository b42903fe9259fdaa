//! OpenArena's own client, as Debian ships it, on `harena-server` with a server-only mod.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::home_with;
use crate::home::Home;
use crate::peers::program::{Ended, Program};

const SETTINGS: &str = "set r_mode -1; set r_customwidth 160; set r_customheight 120; set r_fullscreen 0; \
    set r_picmip 4; set cl_renderer opengl1; set s_initsound 0; set com_maxfps 30; set com_introplayed 1; \
    set ui_setupchecked 1; set com_ansiColor 0";

/// A player with a home that holds nothing of the mod.
fn join(name: &str, display: &str, port: u16) -> Program {
    let home = Home::default().with("baseoa/autoexec.cfg", format!("{SETTINGS}; set name {name}\n"));
    let mut client = Command::new("/usr/games/openarena");
    client.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").env("HOME", home.path(""));
    let arguments =
        format!("+set net_enabled 1 +set net_ip 127.0.0.1 +set net_port 0 +connect 127.0.0.1:{port}");
    Program::run(client, home, &arguments)
}

#[test]
fn unmodified_openarena_clients_play_instagib() {
    let rules = "+set fs_game instagib +set sv_pure 1 +set sv_floodProtect 0 +set g_spawnprotect 0";
    let mut server = Program::start_in(home_with("instagib", &["game"]), &format!("{rules} +devmap oa_dm1"));
    let mut screen = Command::new("Xvfb");
    screen.args(["-displayfd", "1", "-nolisten", "tcp"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut screen = Ended(screen.spawn().expect("Xvfb, which `cargo xtask test` installs"));
    let number = BufReader::new(screen.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let [mut ana, mut bo] = ["ana", "bo"].map(|name| join(name, &format!(":{number}"), server.port));
    [&mut ana, &mut bo].into_iter().for_each(|player| player.wait_for("This is instagib"));

    // In the stock game, she would have a machinegun, and he would outlast two slugs.
    bo.operate("give armor; setviewpos -340 768 30; say ready");
    server.wait_for("say: bo: ready");
    // A trigger that is held from a life's first command does not fire.
    ana.operate("setviewpos -560 768 30 0; wait 20; say aimed");
    ana.wait_for("aimed");
    ana.operate("+attack");
    server.wait_for("ana killed bo by MOD_RAILGUN");
    ana.operate("-attack; say done");

    bo.wait_for("was railed by ana");
    server.wait_for("say: ana: done");
    assert!(
        !server.console().contains("Award: "),
        "it took one hit, not two in a row:\n{}",
        server.console()
    );
    assert!(server.quit());
}
