//! The real window, worked through xdotool.

use std::net::UdpSocket;
use std::thread;

use super::home;
use super::visitor::Visitor;
use crate::peers::program::Program;
use crate::window::screen::Screen;
use crate::window::status;

/// Few pixels and few frames, since a software rasteriser draws them.
const SMALL: &str = "+set r_customwidth 320 +set r_customheight 180 +set com_maxfps 40 +set r_picmip 4";

impl Visitor for Screen {
    fn command(&mut self, command: &str) -> String {
        self.ask(command)
    }

    /// Every key that is pressed this way changes the page.
    fn press(&mut self, keys: &str) {
        let names = [
            ("TAB", "Tab"),
            ("ENTER", "Return"),
            ("ESCAPE", "Escape"),
            ("CTRL", "ctrl"),
            ("DOWNARROW", "Down"),
        ];
        let page = self.read();
        self.xdotool(
            &names.iter().fold(format!("key {keys}"), |keys, (ours, theirs)| keys.replace(ours, theirs)),
        );
        self.wait_for(keys, |screen| screen.read() != page);
    }
}

fn comes_to(screen: &mut Screen, text: &str) {
    screen.wait_for(text, |screen| screen.read().has(text));
}

/// Cgame answers while the match still loads, but with no health.
fn is_playing(screen: &mut Screen) -> bool {
    status(screen, "health").is_some_and(|health| health > 0)
}

#[test]
fn a_newcomer_takes_a_name_rebinds_a_key_and_wins_an_arena_that_stays_won() {
    let mut screen = Screen::open_in(home(), SMALL, 1.0);
    comes_to(&mut screen, "Welcome to Harena");
    screen.xdotool("type Ana");
    comes_to(&mut screen, "Ana");
    screen.press("ENTER");

    screen.choose(&["Settings"]);
    ["CTRL+TAB", "ENTER", "i", "ESCAPE"].into_iter().for_each(|keys| screen.press(keys));
    screen.choose(&["Single player", "Stage"]);
    screen.wait_for("the match", is_playing);
    screen.xdotool("keydown i");
    comes_to(&mut screen, "You win");
    screen.xdotool("keyup i");
    screen.sees("is now open");

    let mut screen = Screen::open_in(screen.quit(), SMALL, 1.0);
    comes_to(&mut screen, "Credits");
    screen.choose(&["Single player"]);
    screen.sees("1 of");
    assert!(screen.ask("name").contains("Ana") && screen.ask("bind i").contains("+forward"));
}

#[test]
fn a_server_is_found_through_a_master_and_joined_and_then_a_mod_is_started() {
    let mut server = Program::start_in(home(), "+set sv_hostname ^1Far^7away +set sv_pure 0 +map stage");
    let master = UdpSocket::bind("127.0.0.1:0").unwrap();
    let network = format!(
        "+set net_enabled 1 +set net_ip 127.0.0.1 +set net_port 0 +set sv_master1 {}",
        master.local_addr().unwrap()
    );
    let list = [
        &b"\xFF\xFF\xFF\xFFgetserversResponse\\\x7F\0\0\x01"[..],
        &server.port.to_be_bytes(),
        b"\\EOT\0\0\0",
    ]
    .concat();
    thread::spawn(move || {
        while let Ok((_, asker)) = master.recv_from(&mut [0; 256]) {
            master.send_to(&list, asker).unwrap();
        }
    });
    let manifest = "format = 1\n[mod]\nname = \"Gravity well\"\n[permissions]\ncommands = [\"banaddr\"]\n";
    let empty_pak = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    let home = home()
        .with("well/well.pk3", empty_pak)
        .with("well/mod.toml", manifest)
        .with("well/autoexec.cfg", "echo THE WELL OPENS");
    // It starts on the favourites, as the local list would ask the network around this machine.
    let settings = "+set name Ana +set ui_serverList 2 +set cl_maxPing 5000";
    let mut screen = Screen::open_in(home, &format!("{SMALL} {network} {settings}"), 1.0);

    comes_to(&mut screen, "Credits");
    screen.choose(&["Join a server"]);
    screen.press("shift+CTRL+TAB");
    comes_to(&mut screen, "Faraway");
    screen.press("ENTER");
    server.wait_for("ClientBegin");
    screen.wait_for("the match", is_playing);

    screen.press("ESCAPE");
    screen.choose(&["Leave match"]);
    comes_to(&mut screen, "Favourites");
    screen.press("ESCAPE");
    screen.choose(&["Mods"]);
    screen.seek("DOWNARROW", "Gravity well");
    screen.sees("banaddr");
    screen.press("ENTER");
    screen.wait_for("the mod", |screen| screen.console().contains("THE WELL OPENS"));
    comes_to(&mut screen, "Mod: well");
}
