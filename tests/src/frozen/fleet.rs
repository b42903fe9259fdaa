//! A file of matches runs, takes the commands of its console, and is watched through its log and by HTTP.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Map, Value};

use super::names::Names;
use super::{home_of, releases};
use crate::home::{self, Home, Transcript};
use crate::reloading::{assert_has, wait_until};

/// A file of matches with every key, what it names, and a file in the home of its one match.
const FILES: [(&str, &str); 4] = [
    (
        "matches.toml",
        "format = 1\n\n[defaults]\nconfig = \"shared.cfg\"\npublic = false\nlog = \"file\"\n\
         cvars = { net_enabled = 1, net_ip = \"127.0.0.1\", sv_pure = false }\n\n\
         [matches.duel]\nport = 0\nmod = \"baseoa\"\nmap = \"pit\"\npolicy = \"strict.toml\"\n\
         commands = [\"addbot pip\"]\n",
    ),
    ("shared.cfg", "set sv_maxclients 5\n"),
    ("strict.toml", "format = 1\npinned_only = true\n"),
    ("matches/duel/baseoa/serverbans.dat", "// Harena bans, format 1\n0 203.0.113.0 24\n"),
];

const GLANCE: Duration = Duration::from_millis(50);

pub fn with_matches(home: Home) -> Home {
    FILES.iter().fold(home, |home, (path, text)| home.with(path, text))
}

/// A running `harena-server --matches`.
pub struct Fleet {
    process: Child,
    printed: Transcript,
    /// Where it serves HTTP.
    address: String,
    _home: Home,
}

impl Fleet {
    /// Runs the matches of `home`, until a bot plays.
    pub fn start(home: Home) -> Self {
        let mut command = Command::new(home::target_folder().join("harena-server"));
        command.arg("--matches").arg(home.path("matches.toml"));
        command.args(["--metrics", "0", "--log-format", "json"]).args(home.arguments(""));
        command.env("XDG_CACHE_HOME", home::target_folder().join("tutorial-cache"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, printed) = (process.stdout.take().unwrap(), Transcript::default());
        let mut copy = printed.clone();
        thread::spawn(move || io::copy(&mut output, &mut copy));

        let mut fleet = Self { process, printed, address: String::new(), _home: home };
        let line = fleet.wait_for_message("Metrics on http://");
        fleet.address = line.split('/').nth(2).unwrap().to_owned();
        fleet.wait_for_metrics(&["harena_bots{match=\"duel\"} 1", "harena_budget_used_ratio{"]);
        fleet
    }

    /// Each metric, alone and with each label. Some labels have values that a dashboard would ask for.
    pub fn metrics(&self) -> Names {
        let mut names = Names::new();
        for sample in self.get("/metrics").1.lines().filter(|line| !line.starts_with('#')) {
            let name = sample.split(['{', ' ']).next().unwrap();
            names.insert(name.to_owned());
            for label in sample.split(['{', '}']).nth(1).into_iter().flat_map(|labels| labels.split(',')) {
                let key = label.split('=').next().unwrap();
                let is_asked_for = ["state", "budget"].contains(&key);
                names.insert(format!("{name} {}", if is_asked_for { label } else { key }));
            }
        }
        names
    }

    /// The commands of its console, the keys of its log, and how each check of health answers.
    pub fn names(&mut self) -> Names {
        self.type_in("echo <list>; cmdlist; send duel echo answered");
        self.wait_for_message("answered");
        let messages = self.messages();
        let listed = messages.iter().skip_while(|line| !line.contains("<list>")).skip(1);
        let rows = listed.take_while(|line| !line.starts_with(|first: char| first.is_ascii_digit()));
        let commands = rows.map(|row| format!("command {}", row.split(' ').next().unwrap()));
        let keys = self.log().into_iter().flatten().map(|(key, _)| format!("log {key}"));
        let checks = ["/health", "/health/duel", "/ready"].map(|path| format!("{path} {}", self.get(path).0));
        commands.chain(keys).chain(checks).collect()
    }

    fn type_in(&mut self, line: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// The whole lines so far.
    fn log(&self) -> Vec<Map<String, Value>> {
        let text = self.printed.text();
        let lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines.map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    fn messages(&self) -> Vec<String> {
        self.log().iter().map(|line| line["message"].as_str().unwrap().to_owned()).collect()
    }

    /// The status and the body.
    fn get(&self, path: &str) -> (String, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        let request = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().to_owned(), body.to_owned())
    }

    fn wait_for_message(&mut self, text: &str) -> String {
        self.wait_for(|fleet| fleet.messages().into_iter().find(|message| message.contains(text)))
    }

    fn wait_for_metrics(&mut self, samples: &[&str]) -> String {
        self.wait_for(|fleet| {
            let (_, text) = fleet.get("/metrics");
            assert!(!text.contains("state=\"failed\"} 1"), "{}", fleet.printed.text());
            samples.iter().all(|sample| text.contains(sample)).then_some(text)
        })
    }

    fn wait_for<T>(&mut self, look: impl Fn(&Self) -> Option<T>) -> T {
        let mut found = None;
        wait_until(|| {
            thread::sleep(GLANCE);
            assert!(self.process.try_wait().unwrap().is_none(), "it has ended:\n{}", self.printed.text());
            found = look(self);
            found.is_some()
        });
        found.unwrap()
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

pub fn check(release: &Path) {
    let mut fleet = Fleet::start(home_of(release));
    assert_has(&fleet.get("/metrics").1, &["harena_slots{match=\"duel\"} 5", "map=\"pit\""]);
    fleet.type_in("send duel \"listbans; echo answered\"");
    fleet.wait_for_message("answered");
    assert_has(&fleet.printed.text(), &["203.0.113.0/24"]);

    for (command, state, readiness) in [("stop all 1", "stopped", "503"), ("start duel", "playing", "200")] {
        fleet.type_in(command);
        fleet.wait_for_metrics(&[&format!("state=\"{state}\"}} 1")]);
        assert_eq!(fleet.get("/ready").0, readiness);
    }
    fleet.type_in("drain 1");
    wait_until(|| fleet.process.try_wait().unwrap().is_some());
    assert!(fleet.process.wait().unwrap().success());
}

#[test]
fn a_file_of_matches_from_each_release_runs() {
    releases().iter().for_each(|release| check(release));
}
