//! What the client asks of the network, what it makes of the answers, and the commands that start it all.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::Duration;

use harena_common::Common;
use harena_console::{Command, CvarFlags, Rights, quote_if_needed};
use harena_protocol::{Address, OutOfBand, Packet};
use harena_vm::Lendable;
use harena_vm::host::Phase;

use crate::client::Shared;
use crate::connection::{Connection, Family, Source};
use crate::{Client, Fetch, Fetched};

const DEFAULT_PORT: u16 = 27960;
/// With more packets or requests than this untaken, the oldest are lost.
const MAX_WAITING: usize = 4096;
/// Stock servers read no more of an `rcon` request, in bytes.
const MAX_RCON: usize = 1023;
/// For how long after an `rcon` request a server's printing is its answer, and no refusal to let the player in.
const RCON_PATIENCE: Duration = Duration::from_secs(3);

/// Something other than a packet that the client needs done.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    /// Find the addresses of a name, and give them to [`Client::looked_up`].
    LookUp {
        /// To be given back.
        ticket: u64,
        /// A host's name or address, perhaps with a port.
        name: String,
        /// The port, if the name has none.
        default_port: u16,
    },
    /// Send a packet to this port of every machine on the local network.
    Broadcast(u16, Packet),
}

/// The traffic that belongs to no connection.
#[derive(Default)]
pub(crate) struct Network {
    packets: VecDeque<(Address, Packet)>,
    requests: VecDeque<Request>,
    tickets: u64,
    /// What each lookup is for, but that of the server to join.
    errands: BTreeMap<u64, Errand>,
    /// Whose printing is shown.
    rcon_server: Option<SocketAddr>,
    rcon_sent_at: Duration,
    /// What `reconnect` joins.
    last_server: Option<(String, Family)>,
}

enum Errand {
    Rcon(Packet),
    Browser(String),
}

impl Network {
    pub fn send(&mut self, to: Address, packet: Packet) {
        push(&mut self.packets, (to, packet));
    }

    fn look_up(&mut self, name: &str, errand: Option<Errand>) -> u64 {
        self.tickets += 1;
        let ticket = self.tickets;
        self.errands.extend(errand.map(|errand| (ticket, errand)));
        if self.errands.len() > MAX_WAITING {
            self.errands.pop_first();
        }
        push(
            &mut self.requests,
            Request::LookUp { ticket, name: name.to_owned(), default_port: DEFAULT_PORT },
        );
        ticket
    }

    fn send_rcon(&mut self, now: Duration, to: SocketAddr, packet: Packet) {
        (self.rcon_server, self.rcon_sent_at) = (Some(to), now);
        self.send(to.into(), packet);
    }
}

impl Client {
    /// Takes a packet, which need not be meant for the client.
    pub fn receive(&mut self, common: &mut Lendable<Common>, from: Address, packet: &[u8]) {
        let now = self.stage.real;
        if matches!(from, Address::Ip(from) if self.stage.browser.receive(common, now, from, packet)) {
            return;
        }
        let may_answer_rcon =
            Some(from) == self.network.rcon_server.map(Address::Ip) && !OutOfBand::is_connect(packet);
        let printed = || match may_answer_rcon.then(|| OutOfBand::decode(packet)) {
            Some(Ok(OutOfBand::Print(text))) => Some(text),
            _ => None,
        };
        let Some(connection) = self.stage.connection.as_mut().filter(|it| it.address() == Some(from)) else {
            return printed().into_iter().for_each(|text| common.print(&text));
        };
        // A real refusal comes again with the next request.
        let is_ambiguous = connection.link().is_none() && now < self.network.rcon_sent_at + RCON_PATIENCE;
        match is_ambiguous.then(printed).flatten() {
            Some(text) => common.print(&text),
            None => connection.receive(common, now, from, packet),
        }
        self.follow_connection(common);
    }

    /// The next packet to send.
    pub fn poll_packet(&mut self) -> Option<(Address, Packet)> {
        let now = self.stage.real;
        self.network.packets.pop_front().or_else(|| self.stage.connection.as_mut()?.poll_packet(now))
    }

    /// The next lookup or broadcast to make.
    pub fn poll_request(&mut self) -> Option<Request> {
        self.network.requests.pop_front()
    }

    /// Takes the answer to a [`Request::LookUp`]: the addresses, best first, or why there are none.
    pub fn looked_up(&mut self, common: &mut Common, ticket: u64, found: Result<Vec<SocketAddr>, String>) {
        match (self.network.errands.remove(&ticket), &mut self.stage.connection) {
            (Some(Errand::Browser(host)), _) => {
                self.stage
                    .browser
                    .resolved(&host, found.map(|found| found.iter().map(SocketAddr::ip).collect()));
            }
            (Some(Errand::Rcon(packet)), _) => match Family::Any.choose(found) {
                Ok(address) => self.network.send_rcon(self.stage.real, address, packet),
                Err(error) => common.warn(format_args!("rconAddress: {error}")),
            },
            (None, Some(connection)) => match connection.source {
                Source::Name { ticket: awaited, family, .. } if awaited == ticket => {
                    match family.choose(found) {
                        Ok(address) => {
                            common.println(format_args!("Connecting to {address}"));
                            connection.source =
                                Source::knock(common, &self.settings, address.into(), &mut self.dice);
                        }
                        Err(error) => connection.refuse(error),
                    }
                }
                _ => {}
            },
            (None, None) => {}
        }
    }

    /// The file that the client wants from a web server now. Any that it wanted before is of no more use.
    pub fn wanted_fetch(&self) -> Option<&Fetch> {
        self.stage.connection.as_ref()?.link()?.downloads.fetch()
    }

    /// Takes news of the [`Fetch`] with this ticket.
    pub fn fetched(&mut self, common: &mut Lendable<Common>, ticket: u64, news: Fetched) {
        let now = self.stage.real;
        if let Some(Err(reason)) = self.stage.link_mut().map(|link| link.fetched(common, now, ticket, news)) {
            self.give_up(common, reason);
        }
    }

    /// The server that the client is with, if it is in another process.
    pub fn remote_server(&self) -> Option<SocketAddr> {
        match self.stage.connection.as_ref()?.link()?.address {
            Address::Ip(address) => Some(address),
            Address::Loopback => None,
        }
    }

    /// Lets the server browser ask what it needs to.
    pub(crate) fn run_browser(&mut self, common: &mut Common) {
        let now = self.stage.real;
        for request in self.stage.browser.poll(common, now) {
            match request {
                harena_browser::Request::Send(to, packet) => self.network.send(to.into(), packet),
                harena_browser::Request::Broadcast(port, packet) => {
                    push(&mut self.network.requests, Request::Broadcast(port, packet));
                }
                harena_browser::Request::Lookup(host) => {
                    self.network.look_up(&host.clone(), Some(Errand::Browser(host)));
                }
            }
        }
    }

    pub(crate) fn reconnect(&mut self, common: &mut Shared) {
        match self.network.last_server.clone() {
            Some((name, family)) => self.connect(common, name, family),
            None => common.println("reconnect: no server has been joined yet"),
        }
    }

    fn connect(&mut self, common: &mut Shared, name: String, family: Family) {
        self.leave(common, None);
        let ticket = self.network.look_up(&name, None);
        self.begin(common, Connection::new(&name, Source::Name { ticket, family, since: self.stage.real }));
        self.network.last_server = Some((name, family));
    }
}

pub(crate) fn connect(client: &mut Client, common: &mut Shared, Command { args, .. }: &Command) {
    let (family, first) = match args.get(1) {
        "-4" => (Family::V4, 2),
        "-6" => (Family::V6, 2),
        _ => (Family::Any, 1),
    };
    match args.get(first).trim() {
        name if name.is_empty() || args.len() > first + 1 => {
            common.println("usage: connect [-4|-6] <host>[:port]")
        }
        name => client.connect(common, name.to_owned(), family),
    }
}

pub(crate) fn rcon(client: &mut Client, common: &mut Shared, Command { args, .. }: &Command) {
    let password =
        common.cvars.get("rconPassword", Rights::Operator).map_or("", |cvar| cvar.text()).to_owned();
    let address = common.cvars[client.settings.rcon_address].text().to_owned();
    // The server splits the words again, so their quotes must reach it.
    let words: Vec<_> = args.words()[1..].iter().map(|word| quote_if_needed(word)).collect();
    let request = format!("rcon {} {}", quote_if_needed(&password), words.join(" "));
    let length = harena_formats::text::len(&request);
    let packet = OutOfBand::Other(request).encode();
    match client.remote_server() {
        _ if words.is_empty() => common.println("usage: rcon <command>"),
        _ if password.is_empty() => common.println("rcon: set rconPassword first"),
        _ if length > MAX_RCON => common.warn(format_args!("rcon: a request holds {MAX_RCON} bytes")),
        Some(server) => client.network.send_rcon(client.stage.real, server, packet),
        None if address.is_empty() => common.println("rcon: join a server, or set rconAddress"),
        None => _ = client.network.look_up(&address, Some(Errand::Rcon(packet))),
    }
}

pub(crate) fn describe(client: &mut Client, common: &mut Shared, _: &Command) {
    common.println(format_args!("State: {:?}", client.phase()));
    if let Some(connection) = &client.stage.connection {
        common.println(format_args!(
            "{}: {}",
            if connection.is_demo() { "Demo" } else { "Server" },
            connection.name
        ));
        if let Some(link) = connection.link() {
            common.println(format_args!("Address: {}, protocol {}", link.address, link.dialect.number));
        }
    }
    let shown =
        common.cvars.with_flags(CvarFlags::USERINFO).filter(|cvar| !cvar.text().is_empty()).map(|cvar| {
            format!(
                "    {:20} {}\n",
                cvar.name(),
                if cvar.name() == "password" { "(hidden)" } else { cvar.text() }
            )
        });
    let userinfo: String = shown.collect();
    common.print(&format!("Userinfo:\n{userinfo}"));
}

pub(crate) fn list_configstrings(client: &mut Client, common: &mut Shared, _: &Command) {
    match client.stage.session().filter(|_| client.phase() == Phase::Playing) {
        Some(session) => {
            session
                .configstrings
                .iter()
                .for_each(|(index, text)| common.println(format_args!("{index:4}: {text}")));
        }
        None => common.println("configstrings: there is no match"),
    }
}

fn push<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_WAITING {
        queue.pop_front();
    }
    queue.push_back(item);
}
