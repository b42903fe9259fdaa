//! Menus that find servers and join them, on a simulated network with a mock master.

mod connecting;
mod old_menus;
mod stock_menu;
mod traps;

use std::net::{IpAddr, SocketAddr};

use harena_client::{Key, Request};
use harena_formats::text;
use harena_vm::host::Phase;

use crate::arena::Arena;
use crate::desk::{Desk, FRAME};
use crate::home::Home;

// These addresses are set aside for documentation, and no packet really goes to them.
const PLAYER: ([u8; 4], u16) = ([198, 51, 100, 7], 27960);
const MASTER: ([u8; 4], u16) = ([203, 0, 113, 1], 27950);
/// The master lists it, but nothing answers there.
const GONE: ([u8; 4], u16) = ([192, 0, 2, 99], 27960);

/// A player, and servers that hear the player's broadcasts and are listed by the master.
struct Town {
    desk: Desk,
    servers: Vec<(SocketAddr, Arena)>,
    /// What the master has been asked.
    master_heard: Vec<String>,
}

impl Town {
    /// Server `n` of `servers` has those arguments, the address 192.0.2.`n` from 1 on, and the name `n.test`.
    fn new(home: Home, arguments: &str, servers: &[&str]) -> Self {
        let start = |(arguments, last): (&&str, u8)| {
            (
                ([192, 0, 2, last], 27960).into(),
                Arena::start(Home::default(), &format!("{arguments} +map oa_dm1")),
            )
        };
        // A desk has no sockets, whatever its cvars say.
        let arguments = format!("+set net_enabled 1 +set sv_master1 master.test +set r_picmip 4 {arguments}");
        let servers = servers.iter().zip(1..).map(start).collect();
        Self { desk: Desk::start(home, &arguments), servers, master_heard: Vec::new() }
    }

    fn tap(&mut self, keys: &[Key]) {
        for &key in keys {
            self.desk.tap(key);
            self.carry();
        }
    }

    fn run_for(&mut self, milliseconds: i32) {
        for _ in 0..milliseconds / FRAME {
            self.desk.run_for(FRAME);
            self.carry();
        }
    }

    /// Runs until the player is in a match, and gives its server's address.
    fn joined(&mut self) -> String {
        for _ in 0..100 {
            self.run_for(100);
            if self.desk.engine.client.phase() == Phase::Playing {
                return self.desk.engine.client.remote_server().unwrap().to_string();
            }
        }
        panic!("no server was joined:\n{}", self.desk.console());
    }

    fn carry(&mut self) {
        let mut packets: Vec<_> = std::iter::from_fn(|| self.desk.engine.poll_packet()).collect();
        let engine = &mut self.desk.engine;
        while let Some(request) = engine.client.poll_request() {
            match request {
                Request::LookUp { ticket, name, default_port } => {
                    let found = look_up(&name, default_port).ok_or_else(|| "no such host".to_owned());
                    engine.client.looked_up(&mut engine.common, ticket, found.map(|address| vec![address]));
                }
                Request::Broadcast(port, packet) => {
                    let hearers = self.servers.iter().filter(|(address, _)| address.port() == port);
                    packets.extend(hearers.map(|(address, _)| (*address, packet.clone())));
                }
            }
        }
        for (_, packet) in packets.iter().filter(|(to, _)| *to == MASTER.into()) {
            self.master_heard.push(text::decode(&packet[4..]));
            let listed = self.servers.iter().map(|(address, _)| *address);
            engine.receive(MASTER.into(), master_answer([GONE.into()].into_iter().chain(listed)));
        }
        for (address, arena) in &mut self.servers {
            for (_, packet) in packets.iter().filter(|(to, _)| to == address) {
                arena.host.receive(SocketAddr::from(PLAYER).into(), packet);
            }
            arena.run_for(FRAME);
            arena.strays.drain(..).for_each(|(_, packet)| engine.receive(*address, packet));
        }
    }
}

fn look_up(name: &str, port: u16) -> Option<SocketAddr> {
    match name.strip_suffix(".test") {
        Some("master") => Some((MASTER.0, port).into()),
        Some(number) => Some(([192, 0, 2, number.parse().ok()?], port).into()),
        None => name.parse().ok(),
    }
}

fn master_answer(servers: impl Iterator<Item = SocketAddr>) -> Vec<u8> {
    let record = |server: SocketAddr| match server.ip() {
        IpAddr::V4(ip) => [&b"\\"[..], &ip.octets(), &server.port().to_be_bytes()].concat(),
        IpAddr::V6(_) => unreachable!("the town has only IPv4"),
    };
    let records: Vec<u8> = servers.flat_map(record).collect();
    [b"\xFF\xFF\xFF\xFFgetserversResponse", &records[..], b"\\EOT\0\0\0"].concat()
}
