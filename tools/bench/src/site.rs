//! A real `harena-server` with a file of matches, driven by its console and read through its metrics.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use harena_tests::home::Home;
use harena_tests::mods;

/// The match, and its mod, that misbehaves when it is told to.
pub const ROGUE: &str = "rogue";

const FILE: &str = "matches.toml";

/// Dropping it ends the server.
pub struct Site {
    server: Child,
    metrics: SocketAddr,
    home: Home,
}

/// By their names and labels, as they are written.
pub struct Metrics(HashMap<String, f64>);

impl Site {
    /// Starts the `matches`, which are names with the lines of their tables, and the rogue. Errors of the
    /// others are passed on.
    pub fn start(matches: &[(String, String)]) -> Self {
        let home = Home::default().with(&format!("{ROGUE}/vm/qagame.wasm"), mods::component("unruly_game"));
        let home = home.with(FILE, file(matches));
        let program = env::current_exe().expect("this program's path");
        let mut server =
            Command::new(program.with_file_name(format!("harena-server{}", env::consts::EXE_SUFFIX)));
        server.args(["--metrics", "0", "--matches"]).arg(home.path(FILE));
        server.args(home.arguments("+set net_enabled 1 +set net_ip 127.0.0.1 +set sv_pure 0"));
        let server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut server = server.expect("harena-server beside this program");

        let mut lines = BufReader::new(server.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
        let metrics =
            lines.find_map(|line| line.strip_prefix("Metrics on http://")?.split('/').next()?.parse().ok());
        let is_trouble = |line: &String| !line.starts_with(&format!("[{ROGUE}]")) && line.contains("ERROR");
        thread::spawn(move || lines.filter(is_trouble).for_each(|line| println!("{line}")));
        Self { server, metrics: metrics.expect("a server that starts"), home }
    }

    pub fn type_in(&mut self, line: &str) {
        writeln!(self.server.stdin.as_ref().expect("a pipe"), "{line}").expect("a server that runs");
    }

    pub fn reload(&mut self, matches: &[(String, String)]) {
        fs::write(self.home.path(FILE), file(matches)).expect("a home that can be written");
        self.type_in("reload");
    }

    /// Has the rogue start afresh, without its wait after a fault, and commit a misdeed.
    pub fn provoke(&mut self, misdeed: &str) {
        self.type_in(&format!("send {ROGUE} \"map oa_dm1; misbehave {misdeed}\""));
    }

    pub fn metrics(&self) -> Metrics {
        let mut answer = String::new();
        let asked = TcpStream::connect(self.metrics).and_then(|mut stream| {
            stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n")?;
            stream.read_to_string(&mut answer)
        });
        asked.expect("the metrics");
        let samples =
            answer.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(' '));
        Metrics(samples.filter_map(|(name, value)| Some((name.to_owned(), value.parse().ok()?))).collect())
    }

    /// Waits until each of the `matches` has so many bots.
    pub fn wait_for_bots(&self, matches: &[(String, String)], bots: u8) -> Metrics {
        let looks = std::iter::repeat_with(|| {
            thread::sleep(Duration::from_secs(1));
            self.metrics()
        });
        let is_full =
            |now: &Metrics| matches.iter().all(|(name, _)| now.of("harena_bots", name) >= f64::from(bots));
        looks.take(600).find(is_full).expect("matches that fill with bots")
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

impl Metrics {
    /// A metric of one match, or 0 if it has none yet.
    pub fn of(&self, metric: &str, name: &str) -> f64 {
        self.get(&format!("{metric}{{match=\"{name}\"}}"))
    }

    pub fn get(&self, sample: &str) -> f64 {
        self.0.get(sample).copied().unwrap_or_default()
    }

    pub fn megabytes(&self) -> f64 {
        self.0.get("process_resident_memory_bytes").expect("Linux, which tells the memory") / 1e6
    }

    pub fn address_of(&self, name: &str) -> SocketAddr {
        let start = format!("harena_match_info{{match=\"{name}\",port=\"");
        let port = self.0.keys().find_map(|key| key.strip_prefix(&start)?.split('"').next()?.parse().ok());
        (Ipv4Addr::LOCALHOST, port.expect("a match that has a port")).into()
    }
}

fn file(matches: &[(String, String)]) -> String {
    let tables = matches.iter().map(|(name, lines)| format!("[matches.{name}]\n{lines}\n"));
    format!(
        "[defaults]\nport = 0\ncvars = {{ fraglimit = 0, timelimit = 0, sv_maxclients = 12 }}\n\
         [matches.{ROGUE}]\nmod = '{ROGUE}'\n{}",
        tables.collect::<String>()
    )
}
