//! Where a match will listen, as far as that can be told before it starts.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use harena_console::{commands_in, leading_int};

/// For IPv4 and for IPv6, if it is enabled. A name may stand for any address, so it counts as all of them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Addresses([Option<IpAddr>; 2]);

impl Addresses {
    /// What the `net_` cvars come to, when `configs` have run and `sets` have followed.
    pub fn after<'a>(
        configs: &[String],
        sets: impl Iterator<Item = &'a (String, String)>,
    ) -> Result<Self, String> {
        let mut cvars =
            [("net_enabled", "1".to_owned()), ("net_ip", String::new()), ("net_ip6", String::new())];
        let mut set = |name: &str, value: &str| {
            if let Some((_, known)) = cvars.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                value.trim_ascii().trim_matches(['[', ']']).clone_into(known);
            }
        };
        for args in configs.iter().flat_map(|config| commands_in(config)) {
            let is_set =
                ["set", "seta", "sets", "setu"].iter().any(|it| it.eq_ignore_ascii_case(args.name()));
            if let [name, value, ..] = &args.words()[usize::from(is_set)..] {
                set(name, value);
            }
        }
        sets.for_each(|(name, value)| set(name, value));

        let [(_, enabled), v4, v6] = cvars;
        let bits = leading_int(&enabled);
        let v4 =
            (bits & 1 != 0).then(|| address(v4, Ipv4Addr::UNSPECIFIED.into(), Ipv4Addr::LOCALHOST.into()));
        let v6 =
            (bits & 2 != 0).then(|| address(v6, Ipv6Addr::UNSPECIFIED.into(), Ipv6Addr::LOCALHOST.into()));
        Ok(Self([v4.transpose()?, v6.transpose()?]))
    }

    /// The cvar that would have to differ for the two to have one port, if any would.
    pub fn overlap(&self, other: &Self) -> Option<&'static str> {
        let meet = |(own, theirs): (IpAddr, IpAddr)| {
            own == theirs || own.is_unspecified() || theirs.is_unspecified()
        };
        let family = (0..2).find(|&family| self.0[family].zip(other.0[family]).is_some_and(meet))?;
        Some(["net_ip", "net_ip6"][family])
    }
}

/// What a cvar's value stands for in the family that has the addresses `any` and `local`.
fn address((cvar, value): (&str, String), any: IpAddr, local: IpAddr) -> Result<IpAddr, String> {
    match value.parse().map(|ip: IpAddr| ip.to_canonical()) {
        Ok(ip) if ip.is_ipv4() == any.is_ipv4() => Ok(ip),
        Ok(_) => Err(format!("{cvar} cannot be {value}; net_ip is for IPv4, and net_ip6 for IPv6")),
        Err(_) if value.eq_ignore_ascii_case("localhost") => Ok(local),
        Err(_) => Ok(any),
    }
}
