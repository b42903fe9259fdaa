//! A server's life under Agones, against a stand-in for the sidecar's HTTP API.
//!
//! As published: `POST` to `/ready`, `/health`, `/allocate` and `/shutdown` takes and gives an empty JSON object,
//! and `GET /gameserver` gives the resource, whose `status.state` those calls and the cluster move.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::rig::{Home, Player, Server};

#[derive(Default)]
struct Sidecar {
    state: &'static str,
    /// How many requests are still to fail, as while it starts.
    failures: usize,
    /// The path of each `POST`.
    calls: Vec<String>,
}

fn under_agones(home: Home, options: &str, commands: &str, failures: usize) -> (Server, Arc<Mutex<Sidecar>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let sidecar = Arc::new(Mutex::new(Sidecar { state: "Scheduled", failures, ..Sidecar::default() }));
    let mut command = home.command(&format!("--agones --agones-idle 1 {options}"), commands);
    command.env("AGONES_SDK_HTTP_PORT", listener.local_addr().unwrap().port().to_string());
    let shared = sidecar.clone();
    thread::spawn(move || {
        listener.incoming().flatten().for_each(|stream| shared.lock().unwrap().answer(&stream))
    });
    (home.start_with(command), sidecar)
}

impl Sidecar {
    fn answer(&mut self, mut stream: &TcpStream) {
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let head: Vec<_> = lines.map(|line| line.to_ascii_lowercase()).collect();
        let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
        let mut body = vec![0; header("content-length: ").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).unwrap();
        let is_json = body == b"{}" && header("content-type: ") == Some("application/json");

        let (status, body) = match head[0].split(' ').collect::<Vec<_>>()[..2] {
            _ if self.failures > 0 => (503, "{}".to_owned()),
            ["get", "/gameserver"] => (
                200,
                format!(
                    r#"{{"object_meta":{{"name":"a"}},"status":{{"state":"{}","ports":[]}}}}"#,
                    self.state
                ),
            ),
            ["post", path @ ("/health" | "/ready" | "/allocate" | "/shutdown")] if is_json => {
                let states = [("/ready", "Ready"), ("/allocate", "Allocated"), ("/shutdown", "Shutdown")];
                self.state =
                    states.iter().find(|(call, _)| *call == path).map_or(self.state, |(_, state)| state);
                self.calls.push(path.to_owned());
                (200, "{}".to_owned())
            }
            _ => (404, "{}".to_owned()),
        };
        self.failures = self.failures.saturating_sub(1);
        write!(
            stream,
            "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .ok();
    }

    /// The calls but those for health, of which there must be some.
    fn story(&self) -> Vec<&str> {
        assert_eq!(self.calls[0], "/health");
        self.calls.iter().map(String::as_str).filter(|call| *call != "/health").collect()
    }
}

#[test]
fn a_server_that_a_player_finds_allocates_itself_and_shuts_down_when_it_is_empty_again() {
    let (mut server, sidecar) = under_agones(Home::with(&[]), "", "", 1);
    let port = server.listening();
    server.expect("WARNING: Agones: the call to ");
    server.expect("Agones: the sidecar answers");
    assert_eq!(sidecar.lock().unwrap().state, "Scheduled", "it has no map yet");

    server.type_in("map oa_dm1");
    server.expect("Agones: ready");
    let ana = Player::join(port).unwrap();
    server.expect("Agones: allocated");
    ana.leave();

    server.finish();
    assert_eq!(sidecar.lock().unwrap().story(), ["/ready", "/allocate", "/shutdown"]);
}

#[test]
fn a_fleet_that_the_cluster_allocates_shuts_down_if_nobody_comes() {
    let home = Home::with(&[("m.toml", b"[matches.a]\nport = 0")]);
    let (mut server, sidecar) = under_agones(home, "--matches m.toml", "", 0);
    server.expect("Agones: ready");

    sidecar.lock().unwrap().state = "Allocated";

    server.finish();
    server.expect("Agones: the session is over");
    assert_eq!(sidecar.lock().unwrap().story(), ["/ready", "/shutdown"]);
}

#[test]
fn without_the_sidecars_port_it_does_not_start() {
    let home = Home::with(&[]);
    let output = home.command("--agones", "").output().unwrap();

    let error = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && error.contains("AGONES_SDK_HTTP_PORT"), "{error}");
}
