//! What scripts rely on in all three programs: options, errands and the exit status.

use std::fs;
use std::io::{Cursor, Write};
use std::net::UdpSocket;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

const GAME: &str = env!("CARGO_BIN_EXE_harena");
const SERVER: &str = env!("CARGO_BIN_EXE_harena-server");
const MOD_TOOL: &str = env!("CARGO_BIN_EXE_harena-mod");

const OFFSCREEN: &str = "+set r_offscreen 1 +set r_mode 0 +set r_skipBackEnd 1";

/// A scratch folder to work in, with the home in it.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn file(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    /// Runs `program`, checks its exit status, and gives all that it printed.
    #[track_caller]
    fn run(&self, program: &str, options: &str, commands: &str, status: i32) -> String {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::null()).args(options.split_whitespace());
        if program != MOD_TOOL {
            command.args("+set fs_homepath home +set fs_userpath user +set cl_motd 0".split(' '));
            command.args("+set net_enabled 0 +set net_ip 127.0.0.1 +set net_port 0".split(' '));
            (1..=5).for_each(|number| _ = command.args(["+set", &format!("sv_master{number}"), ""]));
        }
        let output = command.args(commands.split_whitespace()).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "{text}");
        text
    }
}

fn zip(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn help_and_version_end_with_0_and_a_wrong_command_line_with_2() {
    let user = User::new();
    for (program, name) in [(GAME, "harena"), (SERVER, "harena-server"), (MOD_TOOL, "harena-mod")] {
        assert_eq!(user.run(program, "--version", "", 0), format!("{name} {}\n", env!("CARGO_PKG_VERSION")));
        assert!(user.run(program, "--help", "", 0).contains("Exit status:"));
        assert!(user.run(program, "--verison", "", 2).contains("--version"));
        assert!(user.run(program, "oa_dm1", "", 2).contains("oa_dm1"));
    }
    for program in [GAME, SERVER] {
        user.run(program, "", "+set fs_game ../x", 2);
        user.run(program, "--doctor --use-data auto", "", 2);
        user.run(program, "--use-data auto", "+map oa_dm1", 2);
    }
    assert!(!user.path("home").exists());
}

#[test]
fn a_map_that_fails_at_start_up_ends_with_1_unless_another_is_running() {
    let user = User::new();
    user.file("home/baseoa/maps/broken.bsp", "IBSP");
    user.file("home/baseoa/server.cfg", "wait 2; map broken");

    for commands in ["+map typo", "+map typo +quit", "+exec server"] {
        assert!(user.run(SERVER, "", commands, 1).contains("the match did not start: maps/"));
    }
    user.run(SERVER, "", "+map typo +map oa_dm1 +map broken +quit", 0);
    assert!(user.run(GAME, "", &format!("{OFFSCREEN} +map typo +quit"), 1).contains("maps/typo.bsp"));
}

#[test]
fn a_demo_or_a_server_that_is_never_reached_at_start_up_ends_with_1() {
    let user = User::new();
    user.file("home/baseoa/demos/junk.dm_71", "not a demo");
    let run = |commands, status| user.run(GAME, "", &format!("{OFFSCREEN} {commands}"), status);

    assert!(run("+demo typo +quit", 1).contains("did not start: demos/typo"));
    assert!(run("+set nextdemo quit +demo junk", 1).contains("did not start: demos/junk"));
    assert!(run("+connect 127.0.0.1:99999", 1).contains("did not start: Cannot join"));
    run("+demo typo +demo demo088-test1 +set activeAction quit", 0);
}

#[test]
fn a_server_that_can_open_no_port_ends_with_1() {
    // The last port has no next one to move to. Whoever holds it, it is taken.
    let _taken = UdpSocket::bind("127.0.0.1:65535");

    let text = User::new().run(SERVER, "", "+set net_enabled 1 +set net_port 65535 +quit", 1);

    assert!(text.contains("port 65535"), "{text}");
}

#[test]
fn the_doctor_ends_with_1_only_for_a_problem_and_changes_nothing() {
    let (user, taken) = (User::new(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let report = user.run(GAME, "--doctor", OFFSCREEN, 0);
    for topic in ["ok       Data", "ok       Home", " Cache ", " GPU ", " Audio "] {
        assert!(report.contains(topic), "{report}");
    }
    let busy = format!("+set net_port {}", taken.local_addr().unwrap().port());
    assert!(user.run(SERVER, "--doctor", &busy, 0).contains("is in use"));
    assert!(user.run(SERVER, "--doctor", "+set fs_basepath typo", 1).contains("PROBLEM  Data"));
    assert!(!user.path("home").exists());

    user.file("home", "in the way");
    assert!(user.run(SERVER, "--doctor", "", 1).contains("PROBLEM  Home"));
}

#[test]
fn data_that_is_fetched_or_chosen_is_used_until_the_choice_is_forgotten() {
    let user = User::new();
    let release = zip("oa/baseoa/pak0.pk3", &zip("default.cfg", b"echo I am fetched"));
    let sha256: String = Sha256::digest(&release).iter().map(|byte| format!("{byte:02x}")).collect();
    user.file("oa.zip", release);
    user.file("q3/baseq3/pak0.pk3", zip("default.cfg", b"echo I am Quake"));
    let start = || user.run(SERVER, "", "+quit", 0);

    assert!(user.run(SERVER, "--fetch-data --data-mirror oa.zip", "", 1).contains("wrong SHA-256"));
    assert!(!start().contains("I am"));
    user.run(GAME, &format!("--fetch-data --data-mirror oa.zip --data-sha256 {sha256}"), "", 0);
    assert!(start().contains("I am fetched"));

    assert!(user.run(SERVER, "--use-data q3", "", 1).contains("point release"));
    user.file("q3/baseq3/pak8.pk3", zip("patch.txt", b""));
    user.run(SERVER, "--use-data q3", "", 0);
    assert!(start().contains("I am Quake"));

    user.run(SERVER, "--use-data auto", "", 0);
    assert!(!start().contains("I am"));
}

#[test]
fn the_game_starts_again_on_the_data_that_it_is_told_to_use() {
    let user = User::new();
    user.file("q3/baseq3/pak0.pk3", zip("default.cfg", b"echo I am Quake"));
    user.file("q3/baseq3/pak8.pk3", zip("patch.txt", b""));
    user.file("home/baseq3/autoexec.cfg", "name; quit");

    let text = user.run(GAME, "", &format!("{OFFSCREEN} +name Ana +usedata q3"), 0);

    assert!(text.split_once("I am Quake").is_some_and(|(_, after)| after.contains("Ana")), "{text}");
}
