//! The `harena` program on real loopback sockets, with ioquake3's server and client and a web server.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, UdpSocket};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use harena_protocol::OutOfBand;

use super::map_pak;
use crate::desk::Desk;
use crate::home::{self, Home};

const IOQ3_SERVER: &str = "/usr/lib/ioquake3/ioq3ded";
const IOQ3_CLIENT: &str = "/usr/lib/ioquake3/ioquake3";

/// Far longer than anything takes, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);

/// What every engine is started with, so that it runs OpenArena and stays on this machine.
const COMMON: &str =
    "+set com_basegame baseoa +set com_legacyprotocol 71 +set net_ip 127.0.0.1 +set net_ip6 ::1";
const SMALL_WINDOW: &str = "set r_mode -1; set r_customwidth 160; set r_customheight 120; set r_picmip 4";

/// Has the server on `port` run `command`, and waits until it has.
fn rcon(port: u16, command: &str) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
        .send_to(&OutOfBand::Other(format!("rcon secret {command}")).encode(), ("127.0.0.1", port))
        .unwrap();
    socket.recv(&mut [0; 2048]).unwrap();
}

/// A running engine. Dropping it kills it.
struct Program {
    child: Child,
    home: Home,
}

impl Program {
    /// Starts `command` with `settings` as its autoexec.cfg.
    fn start(mut command: Command, home: Home, settings: &str, arguments: &str) -> Self {
        let home = home.with("baseoa/autoexec.cfg", settings.to_owned() + "\n");
        let console = File::create(home.path("console.txt")).unwrap();
        command.args(["+set", "fs_basepath"]).arg(&home::installed().roots().install);
        command.args(home.arguments(&format!("{COMMON} {arguments}")));
        command.stdin(Stdio::null()).stdout(console.try_clone().unwrap()).stderr(console);
        Self { child: command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")), home }
    }

    /// Harena with no window, which joins `server`, runs `action` in the match, and quits.
    fn player(server: &str, action: &str) -> Self {
        let settings = format!("{SMALL_WINDOW}; com_maxfps 50; set activeAction \"{action}; quit\"");
        let arguments =
            format!("+set net_enabled 3 +set r_offscreen 1 +set r_skipBackEnd 1 +connect {server}");
        Self::start(
            Command::new(home::target_folder().join("harena")),
            Home::default(),
            &settings,
            &arguments,
        )
    }

    /// OpenArena's own client, and the screen that it is on.
    fn their_client(home: Home, settings: &str, arguments: &str) -> (Self, Self) {
        let mut screen = Command::new("Xvfb");
        screen.args(["-displayfd", "1", "-nolisten", "tcp"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut screen = Self { child: screen.spawn().expect("Xvfb"), home: Home::default() };
        let number = BufReader::new(screen.child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let mut command = Command::new(IOQ3_CLIENT);
        command
            .env("DISPLAY", format!(":{number}"))
            .env_remove("WAYLAND_DISPLAY")
            .env("SDL_AUDIODRIVER", "dummy");
        let settings = format!(
            "{SMALL_WINDOW}; set r_fullscreen 0; set cl_renderer opengl1; set s_useOpenAL 0; {settings}"
        );
        (Self::start(command, home, &settings, arguments), screen)
    }

    /// A pure server on the map `rare`, and its port.
    fn server(program: &Path, pak: &[u8], settings: &str) -> (Self, u16) {
        let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!("set sv_pure 1; set sv_allowDownload 1; set sv_dlRate 0; {settings}");
        let arguments = format!("+set dedicated 1 +set net_enabled 1 +set net_port {port} +map rare");
        let mut server = Self::start(
            Command::new(program),
            Home::default().with("baseoa/rare.pk3", pak),
            &settings,
            &arguments,
        );
        server.wait_for("InitGame");
        (server, port)
    }

    fn console(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.home.path("console.txt")).unwrap()).into_owned()
    }

    fn wait_for(&mut self, text: &str) {
        let began = Instant::now();
        loop {
            let has_ended = self.child.try_wait().unwrap().is_some();
            if self.console().contains(text) {
                return;
            }
            assert!(!has_ended && began.elapsed() < PATIENCE, "no \"{text}\" in:\n{}", self.console());
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A web server that sends its first visitor on to `/moved`, and gives the second `file`. It ends with
/// what it was asked for.
fn serve_web(listener: TcpListener, file: Vec<u8>) -> thread::JoinHandle<Vec<String>> {
    let answers = [("302 Found\r\nLocation: /moved", Vec::new()), ("200 OK", file)];
    let serve = move |(status, body): (&str, Vec<u8>)| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())
            .unwrap();
        stream.write_all(&body).unwrap();
        request[0].clone()
    };
    thread::spawn(move || answers.map(serve).to_vec())
}

#[test]
fn a_map_comes_from_ioquake3s_server_and_a_demo_of_the_match_plays_in_its_client() {
    let pak = map_pak("rare", 0);
    let (mut server, port) = Program::server(IOQ3_SERVER.as_ref(), &pak, "");
    let action = "wait 100; record ours; +forward; wait 100; say for the record; wait 200; stoprecord";
    let mut player = Program::player(&format!("127.0.0.1:{port}"), action);
    player.wait_for("Wrote demos/ours.dm_71");
    server.wait_for("ClientDisconnect");
    assert!(player.console().contains("Downloaded baseoa/rare.pk3"));

    let demo = fs::read(player.home.path("baseoa/demos/ours.dm_71")).unwrap();
    let home = Home::default().with("baseoa/demos/ours.dm_71", demo).with("baseoa/rare.pk3", pak);
    let (mut theirs, _screen) = Program::their_client(home, "set timedemo 1", "+demo ours");

    theirs.wait_for(" fps ");
    let console = theirs.console();
    assert!(
        console.contains("for the record") && !console.contains("Delta") && !console.contains("truncated"),
        "{console}"
    );
}

#[test]
fn a_map_comes_from_the_web_server_that_either_server_names_even_across_a_restart() {
    let pak = map_pak("rare", 5_000_000);
    for program in [home::target_folder().join("harena-server"), IOQ3_SERVER.into()] {
        let web = TcpListener::bind("127.0.0.1:0").unwrap();
        let settings =
            format!("set rconPassword secret; sets sv_dlURL \"http://{}/paks\"", web.local_addr().unwrap());
        let (_server, port) = Program::server(&program, &pak, &settings);

        let mut player = Program::player(&format!("-4 localhost:{port}"), "echo in the match");
        player.wait_for("Downloading http");
        rcon(port, "map_restart 0");
        let asked = serve_web(web, pak.clone());

        player.wait_for("in the match\n");
        assert!(!player.console().contains("Downloading baseoa"), "{}", player.console());
        assert_eq!(asked.join().unwrap(), ["GET /paks/baseoa/rare.pk3 HTTP/1.1", "GET /moved HTTP/1.1"]);
    }
}

#[test]
fn no_socket_is_opened_until_others_may_join_and_then_they_can() {
    let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let script = format!(
        "net_guests 0; map oa_dm1; wait 20; net_port {port}; echo alone; net_guests 1; wait 20; echo hosting"
    );
    let home = Home::default().with("baseoa/host.cfg", script);
    let arguments = "+set net_enabled 1 +set r_offscreen 1 +set r_skipBackEnd 1 +exec host";
    let mut host =
        Program::start(Command::new(home::target_folder().join("harena")), home, SMALL_WINDOW, arguments);
    host.wait_for("hosting\n");
    assert!(host.console().find("Listening on") > host.console().find("alone\n"), "{}", host.console());

    let _guest = Program::player(&format!("127.0.0.1:{port}"), "say thanks for having me; wait 50");
    host.wait_for("thanks for having me");
}

#[test]
fn a_config_that_openarenas_client_wrote_imports_with_its_binds_name_and_sensitivity() {
    let choices = "bind e +forward; bind MOUSE2 \"+zoom; say hi\"; unbind w; seta name ^3Old_Hand; \
                   seta sensitivity 2.75; seta model grism/default; seta com_introplayed 1";
    let (mut theirs, _screen) = Program::their_client(Home::default(), choices, "+wait 10 +echo WRITTEN");
    theirs.wait_for("WRITTEN");
    let config = fs::read(theirs.home.path("baseoa/q3config.cfg")).unwrap();
    drop(theirs);
    assert!(config.starts_with(b"// generated by quake"));

    let file = "user/.openarena/baseoa/q3config.cfg";
    let home = Home::default().with(file, &config);
    let arguments = format!("+set fs_userpath {} +importconfig 1", home.path("user").display());
    let home = Desk::start(home, &arguments).quit();
    let mut desk = Desk::start(home, "");

    let expected = [("name", "^3Old_Hand"), ("sensitivity", "2.75"), ("model", "grism/default")];
    assert!(expected.iter().all(|(name, value)| desk.cvar(name) == *value), "{}", desk.console());
    desk.operate("writeconfig now");
    let ours = fs::read_to_string(desk.home.path("baseoa/now.cfg")).unwrap();
    let binds = |config: &str| {
        let lines = config.lines().filter(|line| line.starts_with("bind "));
        BTreeSet::from_iter(lines.map(|line| line.trim_end_matches(" // set by ui").to_ascii_lowercase()))
    };
    assert_eq!(binds(&ours), binds(&String::from_utf8_lossy(&config)));
    assert!(ours.contains("bind MOUSE2 \"+zoom; say hi\"") && !ours.contains("bind w "), "{ours}");
    assert!(desk.cvar("r_customwidth") == "1280" && desk.cvar("cl_renderer").is_empty(), "{ours}");
    assert_eq!(fs::read(desk.home.path(file)).unwrap(), config);
}
