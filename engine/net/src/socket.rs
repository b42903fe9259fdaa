//! One UDP socket, bound to the first free port of a few.

use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use socket2::{Domain, Type};

/// Server browsers scan from the usual port up, so a second server on a machine takes the next.
const PORTS_TO_TRY: u16 = 10;

/// Holds a tenth of a second of a flood while a frame runs. The system may grant less.
const BUFFER_BYTES: usize = 4 << 20;

/// Which sockets to open.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Binding {
    /// The IPv4 socket's interface and port. An empty name is every interface, and port 0 any port.
    pub v4: Option<(String, u16)>,
    /// The IPv6 socket's, likewise.
    pub v6: Option<(String, u16)>,
    /// Whether a name's IPv6 addresses come before its IPv4 ones.
    pub prefer_v6: bool,
    /// Whether a port that is taken is an error, and does not give way to the next.
    pub is_exact: bool,
    /// The IPv6 group in which a LAN's servers are sought, and its interface's index, or 0 for the default.
    pub multicast: Option<(Ipv6Addr, u32)>,
}

/// Why a socket is not open.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {family} address {interface}, port {port}: {cause}")]
pub struct BindError {
    family: &'static str,
    interface: String,
    port: u16,
    cause: io::Error,
}

impl BindError {
    /// Whether it is the IPv6 socket.
    pub fn is_ipv6(&self) -> bool {
        self.family == "IPv6"
    }

    /// Whether another program has the port.
    pub fn is_taken(&self) -> bool {
        self.cause.kind() == io::ErrorKind::AddrInUse
    }
}

pub(crate) struct Socket {
    /// Never blocks. Tokio's own calls would trust a readiness that is only updated during a wait.
    pub udp: UdpSocket,
    /// The same socket, to wait on.
    pub watched: tokio::net::UdpSocket,
    pub address: SocketAddr,
}

impl Socket {
    /// Opens a socket of the family of `any`, which is its unspecified address. Needs a tokio context.
    pub fn open(any: IpAddr, (interface, port): &(String, u16), is_exact: bool) -> Result<Self, BindError> {
        let attempt = || {
            let ip = if interface.is_empty() { any } else { find_interface(interface, any)? };
            let mut ports =
                (*port..=port.saturating_add(if is_exact { 0 } else { PORTS_TO_TRY - 1 })).peekable();
            loop {
                match Self::bind(SocketAddr::new(ip, ports.next().unwrap_or(*port))) {
                    Err(error) if error.kind() == io::ErrorKind::AddrInUse && ports.peek().is_some() => {}
                    outcome => return outcome,
                }
            }
        };
        let family = if any.is_ipv4() { "IPv4" } else { "IPv6" };
        attempt().map_err(|cause| BindError { family, interface: interface.clone(), port: *port, cause })
    }

    pub fn is_loopback(&self) -> bool {
        self.address.ip().is_loopback()
    }

    fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        match address {
            SocketAddr::V4(_) => socket.set_broadcast(!address.ip().is_loopback())?,
            SocketAddr::V6(_) => socket.set_only_v6(true)?,
        }
        socket.set_recv_buffer_size(BUFFER_BYTES).ok();
        socket.set_send_buffer_size(BUFFER_BYTES).ok();
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        let udp = UdpSocket::from(socket);
        let watched = tokio::net::UdpSocket::from_std(udp.try_clone()?)?;
        Ok(Self { address: udp.local_addr()?, udp, watched })
    }
}

fn find_interface(name: &str, any: IpAddr) -> io::Result<IpAddr> {
    let name = name.trim_matches(['[', ']']);
    let known = match crate::lookup::without_dns(name) {
        Some(known) => known,
        None => (name, 0).to_socket_addrs()?.map(|address| address.ip()).collect(),
    };
    let found = known.into_iter().find(|ip| ip.is_ipv4() == any.is_ipv4());
    found.ok_or_else(|| io::Error::other("it is not an address of that kind"))
}
