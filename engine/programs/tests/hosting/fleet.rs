//! Many matches in one process.

use std::fs;
use std::net::UdpSocket;
use std::process::Stdio;

use crate::rig::{self, Home, Player, Server, ask, eventually};

const TWO: &str = "[defaults]\nport = 0\nconfig = 'all.cfg'\n\
                   [matches.one]\nmap = 'oa_dm1'\ncvars = { sv_hostname = 'One', motto = '+quit; quit' }\n[matches.two]\nmap = 'oa_dm3'\n";

fn fleet(options: &str, file: &str, more: &[(&str, &[u8])]) -> Server {
    let files = [("m.toml", file.as_bytes()), ("all.cfg", b"set rconPassword sesame\r\nsv_hostname Any")];
    Home::with(&[&files, more].concat()).start(&format!("--matches m.toml --metrics 0 {options}"), "")
}

/// A game for the legacy interface whose every call is an endless loop.
fn spinning_game() -> Vec<u8> {
    let sections: [(u8, &[u8]); 5] = [
        (1, &[&[1, 0x60, 13], &[0x7F; 13][..], &[1, 0x7F]].concat()),
        (3, &[1, 0]),
        (5, &[1, 0, 1]),
        (7, b"\x02\x06memory\x02\0\x06vmMain\0\0"),
        (10, &[1, 8, 0, 0x03, 0x40, 0x0C, 0, 0x0B, 0x00, 0x0B]),
    ];
    let sections = sections.map(|(id, body)| [&[id, body.len() as u8], body].concat());
    [b"\0asm\x01\0\0\0".to_vec(), sections.concat()].concat()
}

#[test]
fn each_match_has_its_own_port_settings_log_and_files() {
    let mut server = fleet("", TWO, &[]);
    let [one, two] = ["one", "two"].map(|name| server.started(name));
    assert!(ask(one, "rcon sesame motto").contains("+quit; quit"));
    assert!(["\\Any\\", "\\oa_dm3\\"].iter().all(|part| ask(two, "getstatus").contains(part)));
    assert_eq!(server.get("/ready"), (200, "one playing\ntwo playing\n".to_owned()));

    server.type_in(
        "send two banaddr 192.0.2.1; send all \"echo a; echo b\"; status; send three status; matches",
    );
    ["[one] a", "[two] b", "status: this console does not", "no match \"three\""]
        .into_iter()
        .for_each(|text| drop(server.expect(text)));
    assert!(server.expect("two    playing").contains("oa_dm3"));

    ask(one, "rcon sesame quit");
    server.started("one");
    server.type_in("stop one");
    server.expect("[one] Stopped");
    assert_eq!([server.get("/health/one").0, server.get("/health").0], [503, 200]);
    server.type_in("start one");
    server.started("one");
    server.type_in("quit");
    server.finish();
    let read =
        |name: &str| fs::read_to_string(server.home.path(&format!("matches/{name}"))).unwrap_or_default();
    assert_eq!(read("one/baseoa/games.log").matches("ShutdownGame").count(), 3);
    assert!(
        read("two/console.log").contains("Starting oa_dm3") && !read("one/console.log").contains("oa_dm3")
    );
    assert!(
        read("two/baseoa/serverbans.dat").contains("192.0.2.1")
            && read("one/baseoa/serverbans.dat").is_empty()
    );
}

#[test]
#[cfg(unix)]
fn a_reload_touches_only_what_has_changed_and_a_wrong_file_nothing() {
    let mut server = fleet("", TWO, &[]);
    let [one, _] = ["one", "two"].map(|name| server.started(name));
    let _ana = Player::join(one).unwrap();

    server.home.write("m.toml", TWO.replace("map = 'oa_dm3'", "mpa = 'oa_dm3'"));
    server.signal("HUP");
    server.expect("m.toml:8: mpa: unknown key");
    server.home.write("m.toml", TWO);
    server.home.write("policy.toml", "[mods.x]\ntime = 'long'");
    server.type_in("reload");
    server.expect("policy.toml:2: time: expected");
    assert_eq!(server.metric("harena_reload_failed"), 1.0);

    server.home.write("policy.toml", "");
    server.home.write(
        "m.toml",
        TWO.replace("One", "Uno").replace("oa_dm3", "oa_dm4") + "[matches.new]\nmap = 'oa_dm1'",
    );
    server.signal("HUP");
    server.expect("1 added, 0 removed, 1 restarted, 1 updated, 0 unchanged");
    assert!(ask(server.started("two"), "getinfo").contains("oa_dm4"));
    server.started("new");

    server.home.write("m.toml", TWO.replace("One", "Uno").split("[matches.two]").next().unwrap());
    server.type_in("reload");
    ["0 added, 2 removed, 0 restarted, 0 updated, 1 unchanged", "[two] Stopped"]
        .into_iter()
        .for_each(|text| drop(server.expect(text)));
    assert!(ask(one, "getinfo").contains("\\Uno\\") && ask(one, "rcon sesame status").contains("ana"));
}

#[test]
fn a_match_that_spins_keeps_the_only_thread_from_nobody_and_faults_under_its_own_policy() {
    let file = "[defaults]\nport = 0\n[matches.endless]\nmod = 'spin'\npolicy = 'long.toml'\nlog = 'stdout'\n\
                [matches.brief]\nmod = 'spin'\npolicy = 'short.toml'\ncvars.vm_onFault = 'stop'\n[matches.good]\n";
    let files = [
        ("spin/vm/qagame.wasm", &spinning_game()[..]),
        ("long.toml", b"mods.spin.time = 600000"),
        ("short.toml", b"mods.spin.time = 2"),
    ];
    let mut server = fleet("--threads 1", file, &files);

    server.expect("[endless] Running ");
    assert!(server.expect("[brief] ERROR: ").contains("its time limit of 30ms"));
    assert!(ask(server.started("good"), "getinfo").contains("oa_dm1"));
    server.await_metric("harena_frames_total{match=\"good\"}", 5.0);
    server.await_metric("harena_faults_total{match=\"brief\"}", 1.0);
    assert_eq!(server.get("/health"), (200, "endless starting\nbrief idle\ngood playing\n".to_owned()));

    server.type_in("quit");
    server.finish();
    server.expect("[good] Stopped");
    server.expect("[endless] WARNING: it is still starting, and is cut off");
}

#[test]
fn a_busy_port_and_a_home_that_cannot_be_written_are_reported_and_outlasted() {
    let squatter = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = squatter.local_addr().unwrap().port();
    let file = format!("[matches.late]\nport = {port}\n[matches.homeless]\nport = 0");
    let mut server = fleet("", &file, &[("matches/homeless", b"a file in the folder's place")]);

    assert!(server.expect("[late] ERROR: cannot listen").contains(&format!("port {port}")));
    server.expect("console.log, so its lines come here");
    server.expect("[homeless] InitGame");
    drop(squatter);

    assert_eq!(server.started("late"), port);
    assert!(server.metric("harena_failures_total{match=\"late\"}") >= 1.0);
}

#[test]
#[cfg(unix)]
fn draining_ends_each_match_when_its_players_have_left() {
    let mut server = fleet("--drain 600 --log-format json", TWO, &[]);
    let port = server.expect("\"match\":\"one\",\"message\":\"Started on port ");
    let port = port.split(',').next().unwrap().parse().unwrap();
    let ana = Player::join(port).unwrap();

    server.signal("TERM");
    server.expect("\"match\":\"two\",\"message\":\"Stopped\"");
    server.await_metric("harena_match_state{match=\"one\",state=\"draining\"}", 1.0);
    assert_eq!([server.get("/ready").0, server.get("/health").0], [503, 200]);
    server.signal("HUP");
    server.expect("reload: the server is closing");
    assert_eq!(server.metric("harena_reload_failed"), 0.0);
    server.type_in("drain 9000");
    let promised = [(); 2].map(|()| server.expect("Draining for up to "));
    assert!(promised[0].starts_with("600 s") && !promised[1].starts_with("9000"), "{promised:?}");
    ana.leave();

    server.finish();
    assert!(server.unread.iter().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
}

#[test]
fn a_match_whose_map_is_damaged_fails_and_starts_once_that_is_mended() {
    let file = "[matches.a]\nport = 0\nconfig = 'map.cfg'";
    let files = [
        ("map.cfg", &b"exec first.cfg"[..]),
        ("baseoa/first.cfg", b"map torn"),
        ("baseoa/maps/torn.bsp", b"IBSP"),
    ];
    let mut server = fleet("", file, &files);

    assert!(server.expect("[a] ERROR: the match did not start: ").contains("torn.bsp"));
    assert!(server.metric("harena_failures_total{match=\"a\"}") >= 1.0);
    server.home.write("baseoa/first.cfg", "map oa_dm1");

    assert!(server.expect("[a] Started on port ").ends_with("oa_dm1"));
}

#[test]
fn a_match_says_whose_port_it_waits_for() {
    let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let file = |name| format!("[matches.{name}]\nport = {port}");
    let mut server = fleet("--drain 600", &file("old"), &[]);
    let ana = Player::join(server.started("old")).unwrap();

    server.home.write("m.toml", file("new"));
    server.type_in("reload");
    server.expect(&format!("[new] Waiting for old to leave port {port}"));
    ana.leave();

    assert_eq!(server.started("new"), port);
}

#[test]
fn the_console_is_obeyed_while_nobody_reads_standard_output() {
    let typed = "help\n".repeat(900) + "quit\n";
    let home = Home::with(&[("m.toml", b"[matches.a]\nport = 0"), ("typed", typed.as_bytes())]);
    let mut command = home.command("--matches m.toml", "");
    command.stdin(fs::File::open(home.path("typed")).unwrap()).stdout(Stdio::piped());

    assert!(rig::succeeds(&mut command));
}

#[test]
#[cfg(target_os = "linux")]
fn a_reload_that_is_asked_for_during_start_up_is_done_after_it() {
    use std::io::{BufRead, BufReader};

    // Before it starts a match, it waits a while for its first lines to be read.
    let (reader, output) = rig::full_output();
    let home = Home::with(&[("m.toml", b"[matches.a]\nport = 0")]);
    let mut process =
        home.command("--matches m.toml", "").stdin(Stdio::null()).stdout(output).spawn().unwrap();
    let catches_hang_ups = || {
        let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & 1 == 1
    };

    let is_caught = eventually(catches_hang_ups);
    rig::signal(&process, "HUP");
    reader.set_read_timeout(Some(rig::PATIENCE)).unwrap();
    let reloads =
        BufReader::new(reader).lines().map_while(Result::ok).any(|line| line.starts_with("Reloaded"));

    process.kill().ok();
    process.wait().unwrap();
    assert!(is_caught && reloads);
}

#[test]
fn checking_a_file_runs_and_writes_nothing() {
    let home = Home::with(&[
        ("good.toml", b"[matches.a]\nport = 0"),
        ("bad.toml", b"[matches.a]\nport = 0\nmap = 'x'"),
    ]);
    let check = |file| home.command(&format!("--check --matches {file}"), "").output().unwrap();

    let (good, bad) = (check("good.toml"), check("bad.toml"));

    assert_eq!([good.status.code(), bad.status.code()], [Some(0), Some(1)]);
    assert!(String::from_utf8(bad.stderr).unwrap().ends_with("bad.toml:3: map: a has no map x\n"));
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 2);
}
