//! A file of matches runs, and is watched through the metrics.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{io, thread};

use super::{home_of, releases};
use crate::home::{self, Home};
use crate::reloading::{assert_has, wait_until};

/// A file of matches with every key, and what it names.
pub const FILES: [(&str, &str); 3] = [
    (
        "matches.toml",
        "format = 1\n\n[defaults]\nconfig = \"shared.cfg\"\npublic = false\nlog = \"file\"\n\
         cvars = { net_enabled = 1, net_ip = \"127.0.0.1\", sv_pure = false }\n\n\
         [matches.duel]\nport = 0\nmod = \"baseoa\"\nmap = \"pit\"\npolicy = \"strict.toml\"\n\
         commands = [\"addbot pip\"]\n",
    ),
    ("shared.cfg", "set sv_maxclients 5\n"),
    ("strict.toml", "format = 1\npinned_only = true\n"),
];

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Runs the matches of `home`, and gives the metrics once a bot plays.
pub fn metrics(home: &Home) -> String {
    let mut command = Command::new(home::target_folder().join("harena-server"));
    command.arg("--matches").arg(home.path("matches.toml")).args(["--metrics", "0"]).args(home.arguments(""));
    command.env("XDG_CACHE_HOME", home::target_folder().join("tutorial-cache"));
    let mut server = Server(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let mut output = BufReader::new(server.0.stdout.take().unwrap());
    let address =
        output.by_ref().lines().map_while(Result::ok).find_map(|line| {
            Some(line.split_once("Metrics on http://")?.1.strip_suffix("/metrics")?.to_owned())
        });
    let address = address.expect("the server starts");
    thread::spawn(move || io::copy(&mut output, &mut io::sink()));

    let mut text = String::new();
    wait_until(|| {
        thread::sleep(Duration::from_millis(100));
        let mut stream = TcpStream::connect(&address).unwrap();
        stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
        text.clear();
        stream.read_to_string(&mut text).unwrap();
        assert!(!text.contains("state=\"failed\"} 1"), "{text}");
        text.contains("harena_bots{match=\"duel\"} 1") && text.contains("harena_budget_used_ratio{")
    });
    text.split_once("\r\n\r\n").unwrap().1.to_owned()
}

pub fn check(release: &Path) {
    assert_has(&metrics(&home_of(release)), &["harena_slots{match=\"duel\"} 5", "map=\"pit\""]);
}

#[test]
fn a_file_of_matches_from_each_release_runs() {
    releases().iter().for_each(|release| check(release));
}
