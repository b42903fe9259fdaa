//! A browser on a simulated network of masters and servers.

mod console;
mod favorites;
mod floods;
mod junk;
mod searches;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use harena_common::{Common, Launch};
use harena_console::{Args, Command, ModuleKind, Rights};
use harena_formats::text;
use tempfile::TempDir;

use crate::{Browser, List, Reach, Request};

const UI: Rights = Rights::Module(ModuleKind::Ui);
const MASTER: &str = "198.51.100.1:27950";
const FRAME: Duration = Duration::from_millis(10);

struct World {
    browser: Browser,
    common: Common,
    disk: TempDir,
    now: Duration,
    servers: BTreeMap<SocketAddr, Peer>,
    /// What each master lists.
    masters: BTreeMap<SocketAddr, Vec<SocketAddr>>,
    /// A name that is not here is never answered.
    names: BTreeMap<&'static str, Result<Vec<IpAddr>, String>>,
    /// With the time of arrival and the sender.
    in_flight: Vec<(Duration, SocketAddr, Vec<u8>)>,
    /// Everything that the browser has asked for.
    requests: Vec<Request>,
}

/// A simulated server.
struct Peer {
    name: String,
    protocol: i32,
    delay: Duration,
    is_nearby: bool,
    /// How many questions are lost before one arrives.
    losses: u32,
}

impl World {
    fn new() -> Self {
        let disk = TempDir::new().unwrap();
        fs::create_dir_all(disk.path().join("install/baseoa")).unwrap();
        fs::write(disk.path().join("install/baseoa/default.cfg"), "").unwrap();
        let roots = [("fs_basepath", "install"), ("fs_homepath", "home")];
        let set =
            |(name, folder): (&str, &str)| ["+set".into(), name.into(), disk.path().join(folder).into()];
        let arguments: Vec<OsString> = roots.into_iter().flat_map(set).collect();
        let (output, clock) = (Box::new(io::sink()), Box::new(|| 0));
        let launch = Launch {
            arguments,
            dedicated: false,
            output,
            clock,
            started: Default::default(),
            built_in: None,
        };
        let mut common = Common::start(launch).unwrap();
        Browser::declare(&mut common);
        let mut world = Self {
            browser: Browser::new(&mut common, 7),
            common,
            disk,
            now: Duration::ZERO,
            servers: BTreeMap::new(),
            masters: BTreeMap::new(),
            names: BTreeMap::new(),
            in_flight: Vec::new(),
            requests: Vec::new(),
        };
        world.set("protocol", "71");
        world.set("sv_master1", "198.51.100.1");
        world
    }

    /// Starts the program again, with the same home.
    fn restart(&mut self) {
        self.browser = Browser::new(&mut self.common, 8);
    }

    fn set(&mut self, name: &str, value: &str) {
        self.common.cvars.force(name, value, Rights::Operator).unwrap();
    }

    fn home(&self, file: &str) -> PathBuf {
        fs::create_dir_all(self.disk.path().join("home")).unwrap();
        self.disk.path().join("home").join(file)
    }

    /// Starts a server whose answers take `ping` milliseconds.
    fn serve(&mut self, at: &str, name: &str, ping: u64) -> &mut Peer {
        let delay = Duration::from_millis(ping);
        let peer = Peer { name: name.to_owned(), protocol: 71, delay, is_nearby: false, losses: 0 };
        self.servers.entry(address(at)).or_insert(peer)
    }

    fn master(&mut self, at: &str, listed: &[&str]) {
        self.masters.insert(address(at), listed.iter().copied().map(address).collect());
    }

    fn refresh(&mut self, list: List) {
        self.browser.refresh(&self.common, list);
    }

    fn command(&mut self, rights: Rights, line: &str) {
        assert!(self.browser.execute(&mut self.common, &Command { args: Args::parse(line), rights }, None));
    }

    /// Runs `line` as the player, waits, and gives what was printed.
    fn type_in(&mut self, line: &str) -> String {
        self.common.begin_capture();
        self.command(Rights::Operator, line);
        self.run(5000);
        text::strip_colors(&self.common.end_capture())
    }

    fn run(&mut self, milliseconds: u64) {
        let end = self.now + Duration::from_millis(milliseconds);
        while self.now < end {
            for request in self.browser.poll(&mut self.common, self.now) {
                self.carry_out(&request);
                self.requests.push(request);
            }
            self.now += FRAME;
            let arrived: Vec<_> = self.in_flight.extract_if(.., |(at, ..)| *at <= self.now).collect();
            for (_, from, packet) in arrived {
                assert!(self.receive(from, &packet));
            }
        }
    }

    fn receive(&mut self, from: SocketAddr, packet: &[u8]) -> bool {
        self.browser.receive(&mut self.common, self.now, from, packet)
    }

    /// Each server of a list, with its name and what came of asking it.
    fn shown(&self, list: List) -> Vec<String> {
        let show = |server: &crate::Server| match server.reach {
            Reach::Answered(ping) => {
                format!("{} {} {ping}", server.target, server.info.get("hostname").unwrap())
            }
            other => format!("{} {other:?}", server.target),
        };
        self.browser.listing(list).servers().iter().map(show).collect()
    }

    fn sent_to(&self, to: &str) -> Vec<String> {
        let lines = self.requests.iter().filter_map(|request| match request {
            Request::Send(address_sent, packet) if *address_sent == address(to) => Some(line(packet)),
            _ => None,
        });
        lines.collect()
    }

    fn carry_out(&mut self, request: &Request) {
        match request {
            Request::Lookup(name) => {
                if let Some(found) = self.names.get(name.as_str()) {
                    self.browser.resolved(name, found.clone());
                }
            }
            Request::Send(to, packet) => self.answer(*to, &line(packet)),
            Request::Broadcast(port, packet) => {
                let hearers = self.servers.iter().filter(|(at, peer)| peer.is_nearby && at.port() == *port);
                for at in hearers.map(|(at, _)| *at).collect::<Vec<_>>() {
                    self.answer(at, &line(packet));
                }
            }
        }
    }

    fn answer(&mut self, at: SocketAddr, question: &str) {
        let (verb, challenge) = question.split_once(' ').unwrap();
        if let Some(listed) = self.masters.get(&at) {
            let is_extended = verb == "getserversExt";
            let fits = |it: &SocketAddr| if it.is_ipv4() { !question.contains("ipv6") } else { is_extended };
            let listed: Vec<_> = listed.iter().copied().filter(fits).collect();
            for part in listed.chunks(112).chain(listed.is_empty().then_some(&[][..])) {
                self.in_flight.push((self.now + 3 * FRAME, at, master_packet(is_extended, part)));
            }
        }
        let Some(peer) = self.servers.get_mut(&at) else { return };
        let Peer { name, protocol, .. } = &*peer;
        let answer = match verb {
            _ if peer.losses > 0 => return peer.losses -= 1,
            "getinfo" => format!(
                "infoResponse\n\\challenge\\{challenge}\\protocol\\{protocol}\\hostname\\{name}\
                 \\mapname\\pit\\clients\\2\\sv_maxclients\\8"
            ),
            _ => format!(
                "statusResponse\n\\sv_hostname\\{name}\\fraglimit\\20\\challenge\\{challenge}\n\
                 12 48 \"^1Ana\"\n-1 0 \"Old Bo\"\n"
            ),
        };
        self.in_flight.push((self.now + peer.delay, at, packet(answer)));
    }
}

fn address(text: &str) -> SocketAddr {
    text.parse().unwrap()
}

fn packet(body: impl AsRef<[u8]>) -> Vec<u8> {
    [&[0xFF; 4], body.as_ref()].concat()
}

fn line(packet: &[u8]) -> String {
    text::decode(packet.strip_prefix(&[0xFF; 4]).unwrap())
}

fn master_packet(is_extended: bool, listed: &[SocketAddr]) -> Vec<u8> {
    let mut bytes = packet(if is_extended { "getserversExtResponse" } else { "getserversResponse" });
    for server in listed {
        match server.ip() {
            IpAddr::V4(ip) => bytes.extend([&b"\\"[..], &ip.octets()].concat()),
            IpAddr::V6(ip) => bytes.extend([&b"/"[..], &ip.octets()].concat()),
        }
        bytes.extend(server.port().to_be_bytes());
    }
    [&bytes, &b"\\EOT\0\0\0"[..]].concat()
}
