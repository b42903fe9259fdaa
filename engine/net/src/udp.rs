//! The process's sockets, and waiting on them.

use std::future::pending;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::sync::Arc;
use std::time::Duration;

use harena_protocol::{MAX_MESSAGE_BYTES, Packet};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Notify;

use crate::lookup::{Found, Resolver};
use crate::socket::Socket;
use crate::{BindError, Binding, LookupError};

/// One call gives up after this many packets that were too long or failed, so that it stays short.
const MAX_DISCARDS: usize = 64;

/// Up to one socket of each family. Packets wait in the system's buffers, and nowhere else.
pub struct Net {
    /// IPv4, then IPv6.
    sockets: [Option<Socket>; 2],
    /// The socket to read first. They take turns, so that a flood on one cannot silence the other.
    turn: usize,
    prefer_v6: bool,
    multicast: Option<(Ipv6Addr, u32)>,
    buffer: Vec<u8>,
    resolver: Resolver,
    waker: Waker,
    /// What watches the sockets.
    reactor: Handle,
    /// That, if it is this one's own. It then runs only inside [`Self::wait`], on the caller's thread.
    runtime: Option<Runtime>,
}

/// Ends a [`Net::wait`] from another thread, or the next one if none is under way.
#[derive(Debug, Clone, Default)]
pub struct Waker(Arc<Notify>);

impl Waker {
    /// Ends the wait.
    pub fn wake(&self) {
        self.0.notify_one();
    }
}

impl Net {
    /// Opens no socket yet.
    pub fn new() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_io().enable_time().build()?;
        let net = Self::watched_by(runtime.handle().clone(), Waker::default());
        Ok(Self { runtime: Some(runtime), ..net })
    }

    /// One of many, whose sockets a `reactor` on another thread watches. Wait for it there, with [`Self::news`].
    pub fn watched_by(reactor: Handle, waker: Waker) -> Self {
        Self {
            sockets: [None, None],
            turn: 0,
            prefer_v6: false,
            multicast: None,
            buffer: vec![0; MAX_MESSAGE_BYTES + 1],
            resolver: Resolver::new(),
            waker,
            reactor,
            runtime: None,
        }
    }

    /// Closes the sockets and opens those of `binding`. Returns why some of them are not open.
    pub fn bind(&mut self, binding: &Binding) -> Vec<BindError> {
        let _context = self.reactor.enter();
        self.sockets = [None, None];
        let mut errors = Vec::new();
        let wanted =
            [(Ipv4Addr::UNSPECIFIED.into(), &binding.v4), (Ipv6Addr::UNSPECIFIED.into(), &binding.v6)];
        self.sockets = wanted.map(|(any, endpoint)| {
            Socket::open(any, endpoint.as_ref()?, binding.is_exact).map_err(|error| errors.push(error)).ok()
        });
        (self.prefer_v6, self.multicast) = (binding.prefer_v6, binding.multicast);
        if let (Some(socket), Some((group, interface))) = (&self.sockets[1], self.multicast)
            && socket.address.ip().is_unspecified()
        {
            // A machine with no IPv6 network has no group to join, and nobody to be found by.
            socket.udp.join_multicast_v6(&group, interface).ok();
        }
        errors
    }

    /// Where the open sockets listen.
    pub fn local_addresses(&self) -> Vec<SocketAddr> {
        self.sockets.iter().flatten().map(|socket| socket.address).collect()
    }

    /// Sends a packet. One that cannot go is lost, as it could be anywhere on its way.
    pub fn send(&self, to: SocketAddr, packet: &[u8]) {
        if let Some(socket) = self.socket_for(to) {
            socket.udp.send_to(packet, to).ok();
        }
    }

    /// Sends a packet to `port` of every machine on the LAN. A loopback socket sends it to its own address.
    pub fn broadcast(&self, port: u16, packet: &[u8]) {
        for socket in self.sockets.iter().flatten() {
            let to = match (socket.address, self.multicast) {
                (own, _) if socket.is_loopback() => SocketAddr::new(own.ip(), port),
                (SocketAddr::V4(_), _) => (Ipv4Addr::BROADCAST, port).into(),
                (_, Some((group, interface))) => {
                    socket2::SockRef::from(&socket.udp).set_multicast_if_v6(interface).ok();
                    SocketAddrV6::new(group, port, 0, 0).into()
                }
                (_, None) => continue,
            };
            socket.udp.send_to(packet, to).ok();
        }
    }

    /// The next packet that has come, without waiting. One that is longer than any message is dropped.
    pub fn receive(&mut self) -> Option<(SocketAddr, Packet)> {
        for _ in 0..self.sockets.len() {
            self.turn = (self.turn + 1) % self.sockets.len();
            let Some(socket) = &self.sockets[self.turn] else { continue };
            for _ in 0..MAX_DISCARDS {
                match socket.udp.recv_from(&mut self.buffer) {
                    Ok((length @ ..=MAX_MESSAGE_BYTES, from)) => {
                        return Some((from, self.buffer[..length].to_vec()));
                    }
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                    // Windows reports a packet that was too long, or an earlier one that was refused.
                    Ok(_) | Err(_) => {}
                }
            }
        }
        None
    }

    /// Sleeps until a packet can be received, a [`Waker`] is woken, or `patience` runs out.
    pub fn wait(&self, patience: Duration) {
        match &self.runtime {
            Some(runtime) => runtime.block_on(self.news(patience)),
            None => self.reactor.block_on(self.news(patience)),
        }
    }

    /// The same, as a future.
    pub fn news(&self, patience: Duration) -> impl Future<Output = ()> + Send {
        let Self { sockets, waker, .. } = self;
        async move {
            if patience.is_zero() {
                return;
            }
            tokio::select! {
                () = has_packet(&sockets[0]) => {}
                () = has_packet(&sockets[1]) => {}
                () = waker.0.notified() => {}
                () = tokio::time::sleep(patience) => {}
            }
        }
    }

    /// What other threads end a wait with.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Starts to look up `HOST`, `HOST:PORT` or `[IPV6]:PORT`. The answer comes with `ticket`.
    ///
    /// No name server is asked about a number or `localhost`, nor while no socket could leave this machine.
    pub fn look_up(&mut self, ticket: u64, name: &str, default_port: u16) {
        let may_ask = self.sockets.iter().flatten().any(|socket| !socket.is_loopback());
        self.resolver.start(ticket, name, default_port, may_ask, &self.waker);
    }

    /// The next answer: at least one address that can be sent to, those of the preferred family first.
    pub fn poll_lookup(&mut self) -> Option<(u64, Result<Vec<SocketAddr>, LookupError>)> {
        let (ticket, name, found) = self.resolver.poll()?;
        Some((ticket, found.and_then(|addresses| self.usable(name, addresses))))
    }

    fn usable(&self, name: String, mut addresses: Vec<SocketAddr>) -> Found {
        addresses.retain(|&address| self.socket_for(address).is_some());
        addresses.sort_by_key(|address| address.is_ipv6() != self.prefer_v6);
        addresses.dedup();
        if addresses.is_empty() { Err(LookupError::Unreachable(name)) } else { Ok(addresses) }
    }

    fn socket_for(&self, to: SocketAddr) -> Option<&Socket> {
        let socket = self.sockets[usize::from(to.is_ipv6())].as_ref();
        socket.filter(|socket| !socket.is_loopback() || to.ip().is_loopback())
    }
}

async fn has_packet(socket: &Option<Socket>) {
    match socket {
        Some(socket) => drop(socket.watched.peek_sender().await),
        None => pending().await,
    }
}

#[cfg(test)]
mod tests {
    use std::net::UdpSocket;
    use std::thread;

    use super::*;

    /// A wait that lasts this long has failed, and the test with it.
    const FOREVER: Duration = Duration::from_secs(600);

    fn binding(port: u16) -> Binding {
        Binding { v4: Some(("127.0.0.1".into(), port)), v6: Some(("::1".into(), port)), ..Binding::default() }
    }

    fn open(binding: &Binding) -> Net {
        let mut net = Net::new().unwrap();
        let errors = net.bind(binding);
        assert!(errors.is_empty(), "{errors:?}");
        net
    }

    fn next(net: &mut Net) -> (SocketAddr, Packet) {
        loop {
            net.wait(FOREVER);
            if let Some(arrival) = net.receive() {
                return arrival;
            }
        }
    }

    #[test]
    fn packets_travel_in_both_families_and_end_a_wait() {
        let (mut ana, bo) = (open(&binding(0)), open(&binding(0)));
        for _ in 0..3 {
            for (to, from) in ana.local_addresses().into_iter().zip(bo.local_addresses()) {
                bo.send(to, &[7; MAX_MESSAGE_BYTES + 1]);
                bo.send(to, b"hello");
                assert_eq!(next(&mut ana), (from, b"hello".to_vec()));
                assert_eq!(ana.receive(), None);
            }
        }
    }

    #[test]
    fn a_flood_in_one_family_does_not_silence_the_other() {
        let (mut ana, bo) = (open(&binding(0)), open(&binding(0)));
        let [v4, v6] = ana.local_addresses()[..] else { panic!() };
        (0..50).for_each(|_| bo.send(v4, b"junk"));
        bo.send(v6, b"hello");

        assert!((0..10).any(|_| next(&mut ana).1 == b"hello"));
    }

    #[test]
    fn a_wait_ends_at_its_deadline_or_when_woken() {
        let net = open(&binding(0));
        net.wait(Duration::from_millis(1));

        let waker = net.waker();
        let other = thread::spawn(move || waker.wake());
        net.wait(FOREVER);
        assert!(other.join().is_ok());
    }

    #[test]
    fn a_taken_port_gives_way_to_a_later_one_and_binding_again_frees_it() {
        let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
        let port = taken.local_addr().unwrap().port();
        let mut net = open(&Binding { v6: None, ..binding(port) });
        let chosen = net.local_addresses()[0].port();
        assert!((port + 1..port + 10).contains(&chosen));

        assert!(net.bind(&Binding { v6: None, ..binding(chosen) }).is_empty());
        assert_eq!(net.local_addresses()[0].port(), chosen);

        let errors = net.bind(&Binding { v6: None, is_exact: true, ..binding(port) });
        assert!(errors[0].to_string().contains(&format!("port {port}")) && net.local_addresses().is_empty());
    }

    #[test]
    fn an_address_of_the_wrong_family_is_an_error_that_names_it() {
        let mut net = Net::new().unwrap();
        let errors = net.bind(&Binding { v4: Some(("::1".into(), 0)), ..Binding::default() });

        assert!(errors[0].to_string().contains("IPv4 address ::1") && net.local_addresses().is_empty());
    }

    #[test]
    fn a_broadcast_from_loopback_stays_there() {
        let (mut ana, bo) =
            (open(&Binding { v6: None, ..binding(0) }), open(&Binding { v6: None, ..binding(0) }));

        bo.broadcast(ana.local_addresses()[0].port(), b"anyone?");

        assert_eq!(next(&mut ana), (bo.local_addresses()[0], b"anyone?".to_vec()));
    }

    #[test]
    fn lookups_give_what_the_open_sockets_can_reach() {
        let answer = |binding: &Binding, name| {
            let mut net = open(binding);
            net.look_up(7, name, 27960);
            net.wait(FOREVER);
            let (ticket, found) = net.poll_lookup().unwrap();
            assert_eq!(ticket, 7);
            found.map_or_else(|error| error.to_string(), |found| format!("{found:?}"))
        };

        assert_eq!(answer(&binding(0), "localhost:5"), "[127.0.0.1:5, [::1]:5]");
        assert_eq!(
            answer(&Binding { prefer_v6: true, ..binding(0) }, "LOCALHOST:5"),
            "[[::1]:5, 127.0.0.1:5]"
        );
        assert_eq!(answer(&binding(0), "::1"), "[[::1]:27960]");
        assert!(answer(&Binding { v6: None, ..binding(0) }, "::1").contains("no open socket"));
        assert!(answer(&binding(0), "127.0.0.1:banana").contains("HOST:PORT"));
    }
}
