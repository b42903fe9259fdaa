//! One server with none of the hosting options: its sockets, its console and its signals.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::time::Duration;

use harena_protocol::{ServerEvent, UserCommand, is_out_of_band};

use crate::rig::{self, ask_on, hear};

const ON_LOOPBACK: &str =
    "+set net_enabled 3 +set net_ip 127.0.0.1 +set net_ip6 ::1 +set net_port 0 +set net_port6 0";

fn start(home: &Path, arguments: &str) -> Child {
    let mut server = Command::new(env!("CARGO_BIN_EXE_harena-server"));
    server.args(["+set", "fs_homepath"]).arg(home).args(["+set", "cl_motd", "0", "+set", "net_enabled", "0"]);
    (1..=5).for_each(|number| _ = server.args(["+set", &format!("sv_master{number}"), ""]));
    server
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    server.spawn().unwrap()
}

fn run(arguments: &str, input: &str) -> (Output, String) {
    let home = tempfile::tempdir().unwrap();
    let mut server = start(home.path(), arguments);
    server.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = server.wait_with_output().unwrap();
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr[..]].concat()).into_owned();
    (output, text)
}

/// A server on real sockets. It is killed if the test fails.
struct Online {
    process: Child,
    console: Lines<BufReader<ChildStdout>>,
    _home: tempfile::TempDir,
}

impl Online {
    fn start(arguments: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut process = start(home.path(), &format!("{ON_LOOPBACK} {arguments}"));
        Self { console: BufReader::new(process.stdout.take().unwrap()).lines(), process, _home: home }
    }

    /// The rest of the next line that starts with `start`.
    fn expect(&mut self, start: &str) -> String {
        self.console.find_map(|line| Some(line.unwrap().strip_prefix(start)?.to_owned())).expect(start)
    }

    /// A socket that talks to the next address that the server says it listens on.
    fn dial(&mut self) -> UdpSocket {
        let address: SocketAddr = self.expect("Listening on ").parse().unwrap();
        let socket = bind(address.ip());
        socket.connect(address).unwrap();
        socket
    }
}

impl Drop for Online {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn bind(ip: IpAddr) -> UdpSocket {
    let socket = UdpSocket::bind((ip, 0)).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    socket
}

#[test]
fn it_answers_in_both_families_moves_at_net_restart_and_quits_by_rcon() {
    let mut server = Online::start("+set rconPassword sesame +map oa_dm1");
    let [v4, v6] = [server.dial(), server.dial()];
    assert!([&v4, &v6].iter().all(|socket| ask_on(socket, "getinfo").contains("\\mapname\\oa_dm1")));

    ask_on(&v4, "rcon sesame set net_enabled 2");
    ask_on(&v4, "rcon sesame net_restart");
    let moved = server.dial();
    assert_eq!(moved.peer_addr().unwrap(), v6.peer_addr().unwrap());

    ask_on(&moved, "rcon sesame quit");
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn a_public_server_reaches_its_master() {
    let master = bind(Ipv4Addr::LOCALHOST.into());
    let name = format!("localhost:{}", master.local_addr().unwrap().port());

    let _server =
        Online::start(&format!("+set net_enabled 1 +set dedicated 2 +set sv_master1 {name} +map oa_dm1"));

    assert_eq!(hear(&master), b"\xFF\xFF\xFF\xFFheartbeat QuakeArena-1\n");
}

#[test]
#[cfg(unix)]
fn a_signal_to_end_tells_the_players() {
    let mut server = Online::start("+set sv_pure 0 +map oa_dm1 +echo ready");
    let socket = server.dial();
    server.expect("ready");
    let mut end = rig::shake_hands(&socket).unwrap();
    let mut server_id = 0;
    let mut wait_for = |is_it: fn(&ServerEvent) -> bool| loop {
        end.send(server_id, &[UserCommand::default()]).iter().for_each(|packet| drop(socket.send(packet)));
        let packet = hear(&socket);
        let events = if is_out_of_band(&packet) { Vec::new() } else { end.receive(&packet).unwrap() };
        if let Some(ServerEvent::Gamestate(gamestate)) = events.last() {
            server_id = gamestate.configstrings.server_id();
        }
        if events.iter().any(is_it) {
            return;
        }
    };
    wait_for(|event| matches!(event, ServerEvent::Snapshot(_)));

    rig::signal(&server.process, "TERM");
    assert!(server.process.wait().unwrap().success());

    let is_goodbye = |event| matches!(event, ServerEvent::Command { text, .. } if text == "disconnect \"The server quit.\"");
    while !end.receive(&hear(&socket)).unwrap().into_iter().any(is_goodbye) {}
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_has_editing_completion_and_history_and_is_left_as_it_was() {
    let home = tempfile::tempdir().unwrap();
    // Each line is typed at a fresh prompt.
    let session = |lines: &[&str]| {
        let job = "stty cols 200 rows 50; stty -g; \"$SERVER\" +set fs_homepath \"$SCRATCH\" +set net_enabled 0; echo; stty -g";
        let mut terminal = Command::new("timeout");
        terminal.args(["120", "script", "--quiet", "--command", job, "/dev/null"]);
        terminal.envs([("SHELL", "sh"), ("TERM", "xterm"), ("SERVER", env!("CARGO_BIN_EXE_harena-server"))]);
        let mut terminal = terminal
            .env("SCRATCH", home.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut keyboard, mut screen) = (terminal.stdin.take().unwrap(), terminal.stdout.take().unwrap());
        let mut shown = Vec::new();
        for keys in [""].iter().chain(lines) {
            keyboard.write_all(keys.as_bytes()).unwrap();
            for awaited in ["\n", "] "] {
                let (start, mut byte) = (shown.len(), [0]);
                while !shown[start..].ends_with(awaited.as_bytes()) {
                    screen
                        .read_exact(&mut byte)
                        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&shown)));
                    shown.extend(byte);
                }
            }
        }
        keyboard.write_all(b"quit\r").unwrap();
        screen.read_to_end(&mut shown).unwrap();
        assert!(terminal.wait().unwrap().success());
        let shown = String::from_utf8_lossy(&shown).into_owned();
        assert_eq!(shown.lines().next(), shown.lines().last(), "{shown}");
    };

    session(&["rconPassword sesame\r", "ho edited\x01ec\r", "sv_zombiet\t\r"]);
    session(&["\x1b[A\x1b[A\r"]);

    let history = std::fs::read_to_string(home.path().join("baseoa/q3history")).unwrap();
    let lines = ["echo edited", "sv_zombietime ", "quit", "sv_zombietime ", "quit"];
    assert!(history.lines().skip(1).eq(lines), "{history}");
}

#[test]
fn bots_fight_at_full_speed_and_the_end_of_input_does_not_quit() {
    let arguments = "+set fixedtime 50 +set timedemo 1 +set fraglimit 0 +map oa_dm1 \
                     +addbot sarge 4 +addbot major 4 +addbot tony 4 +wait 4000 +status +quit";
    let (output, text) = run(arguments, "");

    assert!(output.status.success() && text.contains("Kill: ") && text.contains("map: oa_dm1"), "{text}");
}

#[test]
fn commands_come_from_standard_input() {
    let (output, text) = run("", "map oa_dm1\r\nnonsense\nstatus\nquit");

    assert!(output.status.success() && text.contains("Unknown command \"nonsense\"\nmap: oa_dm1"), "{text}");
}

#[test]
#[cfg(target_os = "linux")]
fn it_keeps_running_as_a_background_job_of_a_terminal() {
    let home = tempfile::tempdir().unwrap();
    let job = "set -m; \"$SERVER\" +set fs_homepath \"$SCRATCH\" +set cl_motd 0 +set net_enabled 0 +wait 10 +echo still running +quit & wait";
    let mut terminal = Command::new("script");
    terminal.args(["--quiet", "--command", job, "/dev/null"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    terminal
        .env("SHELL", "bash")
        .env("SERVER", env!("CARGO_BIN_EXE_harena-server"))
        .env("SCRATCH", home.path());
    let mut terminal = terminal.spawn().unwrap();
    let _keyboard = terminal.stdin.take();

    let text = String::from_utf8(terminal.wait_with_output().unwrap().stdout).unwrap();
    assert!(text.lines().any(|line| line.trim() == "still running"), "{text}");
}

#[test]
#[cfg(unix)]
fn a_signal_to_end_finishes_the_log() {
    // Under nohup the server would inherit that a hang-up is to be ignored.
    let hung_up = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGHUP, hung_up).unwrap();
    for signal in ["INT", "TERM", "HUP"] {
        let home = tempfile::tempdir().unwrap();
        let mut server = start(home.path(), "+map oa_dm1 +echo ready");
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "ready"));

        rig::signal(&server, signal);

        assert!(server.wait().unwrap().success());
        assert!(
            std::fs::read_to_string(home.path().join("baseoa/games.log")).unwrap().contains("ShutdownGame")
        );
    }
}

#[test]
fn missing_game_data_is_an_error_that_says_where_it_was_sought() {
    let (output, text) = run("+set fs_basepath /no/such/folder", "");

    assert!(output.status.code() == Some(1) && text.contains("/no/such/folder"), "{text}");
}

#[test]
fn no_graphics_or_audio_library_is_linked() {
    let arguments =
        "tree --offline --package=harena --no-default-features --edges=normal --prefix=none".split(' ');
    let tree =
        String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();

    let uses = |name: &str| tree.lines().any(|line| line.starts_with(name));
    assert!(uses("wasmtime"), "{tree}");
    assert!(
        !["wgpu", "winit", "cpal", "symphonia", "image", "alsa", "libudev"].into_iter().any(uses),
        "{tree}"
    );
}
