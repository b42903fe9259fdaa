//! One server with none of the hosting options: its sockets, its console and its signals.

use std::fs;
use std::net::{SocketAddr, UdpSocket};

use harena_protocol::{ServerEvent, UserCommand, is_out_of_band};

use crate::rig::{self, Home, Server, ask_on, hear};

/// Runs a server to its end with that `input`, and gives its exit status and all that it has printed.
fn run(commands: &str, input: &str) -> (Option<i32>, String) {
    let home = Home::with(&[("typed", input.as_bytes())]);
    let typed = fs::File::open(home.path("typed")).unwrap();
    let output = home.command("", commands).stdin(typed).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// A socket that talks to the next address that the server says it listens on.
fn dial(server: &mut Server) -> UdpSocket {
    rig::dial(server.expect("Listening on ").parse::<SocketAddr>().unwrap())
}

/// A terminal in which `shell` runs `job`. There, SERVER stands for the program with those `commands`.
#[cfg(target_os = "linux")]
fn terminal(home: &Home, shell: &str, job: &str, commands: &str) -> std::process::Child {
    use std::process::{Command, Stdio};

    let server = home.command("", commands);
    let words: String = server.get_args().map(|word| format!(" '{}'", word.display())).collect();
    let job = job.replace("SERVER", &format!("\"$PROGRAM\"{words}"));
    let mut terminal = Command::new("timeout");
    terminal.args(["120", "script", "--quiet", "--command", &job, "/dev/null"]).current_dir(home.path(""));
    terminal.envs([("SHELL", shell), ("TERM", "xterm")]).env("PROGRAM", server.get_program());
    terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

#[test]
fn it_answers_in_both_families_moves_at_net_restart_and_quits_by_rcon() {
    let mut server = Home::with(&[]).start(
        "",
        "+set net_enabled 3 +set net_ip6 ::1 +set net_port6 0 +set rconPassword sesame +map oa_dm1",
    );
    let [v4, v6] = [dial(&mut server), dial(&mut server)];
    assert!([&v4, &v6].iter().all(|socket| ask_on(socket, "getinfo").contains("\\mapname\\oa_dm1")));

    ask_on(&v4, "rcon sesame set net_enabled 2");
    ask_on(&v4, "rcon sesame net_restart");
    let moved = dial(&mut server);
    assert_eq!(moved.peer_addr().unwrap(), v6.peer_addr().unwrap());

    ask_on(&moved, "rcon sesame quit");
    server.finish();
}

#[test]
fn a_public_server_reaches_its_master() {
    let master = UdpSocket::bind("127.0.0.1:0").unwrap();
    master.set_read_timeout(Some(rig::PATIENCE)).unwrap();
    let name = format!("localhost:{}", master.local_addr().unwrap().port());

    let _server = Home::with(&[]).start("", &format!("+set dedicated 2 +set sv_master1 {name} +map oa_dm1"));

    assert_eq!(hear(&master), b"\xFF\xFF\xFF\xFFheartbeat QuakeArena-1\n");
}

#[test]
#[cfg(unix)]
fn a_signal_to_end_tells_the_players() {
    let mut server = Home::with(&[]).start("", "+map oa_dm1 +echo has begun");
    let socket = dial(&mut server);
    server.expect("has begun");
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

    server.signal("TERM");
    server.finish();

    let is_goodbye = |event| matches!(event, ServerEvent::Command { text, .. } if text == "disconnect \"The server quit.\"");
    while !end.receive(&hear(&socket)).unwrap().into_iter().any(is_goodbye) {}
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_has_editing_completion_and_history_and_is_left_as_it_was() {
    use std::io::{Read, Write};

    let home = Home::with(&[]);
    // Each line is typed at a fresh prompt.
    let session = |lines: &[&str]| {
        let mut terminal = terminal(&home, "sh", "stty cols 200 rows 50; stty -g; SERVER; echo; stty -g", "");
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

    let history = fs::read_to_string(home.path("baseoa/q3history")).unwrap();
    let lines = ["echo edited", "sv_zombietime ", "quit", "sv_zombietime ", "quit"];
    assert!(history.lines().skip(1).eq(lines), "{history}");
}

#[test]
fn bots_fight_at_full_speed_and_the_end_of_input_does_not_quit() {
    let arguments = "+set fixedtime 50 +set timedemo 1 +set fraglimit 0 +map oa_dm1 \
                     +addbot sarge 4 +addbot major 4 +addbot tony 4 +wait 4000 +status +quit";
    let (status, text) = run(arguments, "");

    assert!(status == Some(0) && text.contains("Kill: ") && text.contains("map: oa_dm1"), "{text}");
}

#[test]
fn commands_come_from_standard_input() {
    let (status, text) = run("", "map oa_dm1\r\nnonsense\nstatus\nquit");

    assert!(status == Some(0) && text.contains("Unknown command \"nonsense\"\nmap: oa_dm1"), "{text}");
}

#[test]
#[cfg(target_os = "linux")]
fn it_keeps_running_as_a_background_job_of_a_terminal() {
    let home = Home::with(&[]);
    let mut terminal = terminal(&home, "bash", "set -m; SERVER & wait", "+wait 10 +echo still running +quit");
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
        let mut server = Home::with(&[]).start("", "+map oa_dm1 +echo has begun");
        server.expect("has begun");

        server.signal(signal);

        server.finish();
        assert!(fs::read_to_string(server.home.path("baseoa/games.log")).unwrap().contains("ShutdownGame"));
    }
}

#[test]
fn missing_game_data_is_an_error_that_says_where_it_was_sought() {
    let (status, text) = run("+set fs_basepath /no/such/folder", "");

    assert!(status == Some(1) && text.contains("/no/such/folder"), "{text}");
}

#[test]
fn no_graphics_or_audio_library_is_linked() {
    let arguments =
        "tree --offline --package=harena --no-default-features --edges=normal --prefix=none".split(' ');
    let tree =
        String::from_utf8(std::process::Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout)
            .unwrap();

    let uses = |name: &str| tree.lines().any(|line| line.starts_with(name));
    assert!(uses("wasmtime"), "{tree}");
    assert!(
        !["wgpu", "winit", "cpal", "symphonia", "image", "alsa", "libudev"].into_iter().any(uses),
        "{tree}"
    );
}
