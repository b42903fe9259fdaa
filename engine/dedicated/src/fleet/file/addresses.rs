//! Where a match will listen, as far as that can be told before it starts.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use harena_console::{commands_in, leading_int};

/// For IPv4 and for IPv6, if it is enabled. A name may stand for any address, so it counts as all of them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Addresses([Option<IpAddr>; 2]);

impl Addresses {
    /// What the `net_` cvars come to, when `configs` have run and `sets` have followed.
    pub fn after<'a>(configs: &[String], sets: impl Iterator<Item = &'a (String, String)>) -> Self {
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

        let [(_, enabled), (_, v4), (_, v6)] = cvars;
        let is_local = |name: &str| name.eq_ignore_ascii_case("localhost");
        let v4 =
            if is_local(&v4) { Ipv4Addr::LOCALHOST } else { v4.parse().unwrap_or(Ipv4Addr::UNSPECIFIED) };
        let v6 =
            if is_local(&v6) { Ipv6Addr::LOCALHOST } else { v6.parse().unwrap_or(Ipv6Addr::UNSPECIFIED) };
        let bits = leading_int(&enabled);
        Self([(bits & 1 != 0).then_some(v4.into()), (bits & 2 != 0).then_some(v6.into())])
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
