//! The cvars and the command that say which sockets a program opens.

use std::net::Ipv6Addr;

use harena_common::Common;
use harena_console::{Command, CvarFlags, CvarId, CvarSpec};
use harena_net::{BindError, Binding, Net};

/// The bits of `net_enabled`.
const IPV4: i32 = 1;
const IPV6: i32 = 2;
const PREFER_IPV6: i32 = 4;
const NO_MULTICAST: i32 = 8;

const RESTART: &str = "net_restart";
const USUAL_PORT: &str = "27960";
/// The group in which ioquake3 looks for a LAN's servers.
const USUAL_GROUP: &str = "ff04::696f:7175:616b:6533";

/// The `net_` cvars and `net_restart`. Only [`Self::apply`] touches a socket.
pub struct NetSettings {
    enabled: CvarId,
    /// For IPv4, then IPv6.
    interfaces: [CvarId; 2],
    ports: [CvarId; 2],
    group: CvarId,
    group_interface: CvarId,
    is_due: bool,
    /// Whether a port that is taken is an error, and does not give way to the next.
    pub(crate) is_exact: bool,
}

impl NetSettings {
    /// Declares them.
    pub fn declare(common: &mut Common) -> Self {
        common.commands.declare(RESTART, "Open the sockets again, with the net_ cvars as they are now");
        // As in ioquake3, a server is not reached by IPv6 unless its operator has thought of that.
        let families = if common.is_dedicated() { "1" } else { "3" };
        let spec = |name, default, help| CvarSpec::new(name, default, CvarFlags::LATCH, help);
        let saved = |spec: CvarSpec| CvarSpec { flags: spec.flags | CvarFlags::ARCHIVE, ..spec };
        let port = |name, help| spec(name, USUAL_PORT, help).range(0.0, u16::MAX.into());
        let mut declare = |spec| common.cvars.declare(&spec);
        Self {
            enabled: declare(saved(spec(
                "net_enabled",
                families,
                "The sum of 1 for IPv4, 2 for IPv6, 4 to prefer IPv6 and 8 for no multicast",
            ))),
            interfaces: [
                spec("net_ip", "0.0.0.0", "The IPv4 address to listen on"),
                spec("net_ip6", "::", "The IPv6 address to listen on"),
            ]
            .map(&mut declare),
            ports: [
                port("net_port", "The UDP port for IPv4, or the next that is free"),
                port("net_port6", "The UDP port for IPv6, or the next that is free"),
            ]
            .map(&mut declare),
            group: declare(saved(spec("net_mcast6addr", USUAL_GROUP, "The IPv6 group of the LAN's servers"))),
            group_interface: declare(saved(spec(
                "net_mcast6iface",
                "",
                "The index of the interface for that group; empty for the default",
            ))),
            is_due: true,
            is_exact: false,
        }
    }

    /// Runs `command` if it is `net_restart`, and returns whether it is.
    pub fn execute(&mut self, _: &mut Common, command: &Command) -> bool {
        let is_restart = command.args.name().eq_ignore_ascii_case(RESTART);
        self.is_due |= is_restart;
        is_restart
    }

    /// Opens the sockets, at the first call and after `net_restart`, and says how that went.
    pub fn apply(&mut self, common: &mut Common, net: &mut Net) {
        self.try_apply(common, net).unwrap_or_else(|error| common.warn(error));
    }

    /// The same, but fails if that leaves no socket where some were wanted, or a fleet's match without its port.
    pub(crate) fn try_apply(&mut self, common: &mut Common, net: &mut Net) -> Result<(), BindError> {
        if !std::mem::take(&mut self.is_due) {
            return Ok(());
        }
        let all = [[self.enabled, self.group], self.interfaces, self.ports, [self.group_interface; 2]];
        all.into_iter().flatten().for_each(|id| _ = common.cvars.apply_latched(id));
        let binding = self.binding(common);
        let mut errors = net.bind(&binding);
        let is_deaf = net.local_addresses().is_empty();
        let grave = errors.iter().position(|error| is_deaf || self.is_exact && error.is_taken());
        let grave = grave.map(|index| errors.remove(index));
        for error in errors {
            // Many machines have no IPv6, and their players need not hear of it.
            match binding.v4.is_some() && error.is_ipv6() && !common.is_dedicated() {
                true => common.debug(error),
                false => common.warn(error),
            }
        }
        for address in net.local_addresses() {
            common.println(format_args!("Listening on {address}"));
            let id = self.ports[usize::from(address.is_ipv6())];
            let wanted = common.cvars[id].int();
            if common.is_dedicated() && ![0, address.port().into()].contains(&wanted) {
                common.warn(format_args!("port {wanted} is taken, so players need port {}", address.port()));
            }
            common.cvars.assign(id, address.port());
        }
        grave.map_or(Ok(()), Err)
    }

    fn binding(&self, common: &mut Common) -> Binding {
        let bits = common.cvars[self.enabled].int();
        let [v4, v6] = [(0, IPV4), (1, IPV6)].map(|(family, bit)| {
            let interface = common.cvars[self.interfaces[family]].text().trim_ascii().to_owned();
            (bits & bit != 0).then_some((interface, common.cvars[self.ports[family]].int() as u16))
        });
        let group = common.cvars[self.group].text().parse().ok().filter(Ipv6Addr::is_multicast);
        let index = match common.cvars[self.group_interface].text() {
            "" => Some(0),
            index => index.parse().ok(),
        };
        let is_wanted = v6.is_some() && bits & NO_MULTICAST == 0;
        if is_wanted && group.zip(index).is_none() {
            common.warn("net_mcast6addr must be an IPv6 multicast address, and net_mcast6iface a number");
        }
        Binding {
            v4,
            v6,
            prefer_v6: bits & PREFER_IPV6 != 0,
            is_exact: self.is_exact,
            multicast: group.zip(index).filter(|_| is_wanted),
        }
    }
}
