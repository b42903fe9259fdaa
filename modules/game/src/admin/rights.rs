//! Who is an admin, and what each may do.

use harena_sdk::ClientId;

use super::book::Record;
use crate::World;
use crate::client::conduct;

/// The length of a `cl_guid`. A shorter one could be guessed.
pub(crate) const GUID_LENGTH: usize = 32;

/// A right, by its letter in the `flags` of `admin.dat`. Each command has one too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flag(pub char);

impl Flag {
    /// Cannot be voted out.
    pub const IMMUNE: Self = Self('1');
    /// Chats and changes names without limit.
    pub const FLOODS: Self = Self('2');
    /// As a spectator, reads the chat of both teams.
    pub const OVERHEARS: Self = Self('4');
    /// Joins any team at any time.
    pub const FORCE_TEAM: Self = Self('5');
    /// Need give no reason for a kick or a ban.
    pub const UNACCOUNTABLE: Self = Self('6');
    /// Calls any number of votes.
    pub const VOTES: Self = Self('7');
    /// Bans for longer than `g_adminMaxBan`, and lifts such bans.
    pub const LONG_BANS: Self = Self('8');
    /// Gives commands in team chat too.
    pub const TEAM_ORDERS: Self = Self('9');
    /// Is not dropped for being idle.
    pub const IDLES: Self = Self('0');
    /// No other admin's command acts on it.
    pub const UNTOUCHABLE: Self = Self('!');
    /// Is listed as an ordinary player.
    pub const INCOGNITO: Self = Self('@');
    /// Reads what is said with `a`.
    pub const ADMIN_CHAT: Self = Self('?');

    /// What a list of flags says of this one, if anything. After `-` flags are denied, until `+`; `*` gives all
    /// but those that follow it.
    fn granted_by(self, flags: &str) -> Option<bool> {
        let (named, exceptions) =
            flags.split_once('*').map_or((flags, None), |(named, rest)| (named, Some(rest)));
        let by_name = named.find(self.0).map(|place| named[..place].rfind('-') <= named[..place].rfind('+'));
        let is_ordinary = self != Self::UNTOUCHABLE && self != Self::INCOGNITO;
        by_name.or(exceptions.map(|exceptions| is_ordinary && !exceptions.contains(self.0)))
    }
}

/// Whether a client has a right, of its own or by its level.
pub fn allows(world: &World, id: ClientId, flag: Flag) -> bool {
    holds(world, &world.clients[id].guid, flag)
}

/// A client's admin level; 0 for an ordinary player.
pub fn level(world: &World, id: ClientId) -> i64 {
    level_of(world, &world.clients[id].guid)
}

/// Whether a name, in its plain form, is that of an admin other than this client.
pub(crate) fn reserves(world: &World, id: ClientId, name: &str) -> bool {
    let admins = world.level.admin.archive.book.all("admin").map(|(_, admin)| admin);
    let owners: Vec<_> =
        admins.filter(|it| it.number("level") > 0 && conduct::plain(it.get("name")) == name).collect();
    let is_own = owners.iter().any(|admin| same_guid(admin.get("guid"), &world.clients[id].guid));
    world.cvars.admin_name_protect.get() && !owners.is_empty() && !is_own
}

pub(crate) fn is_guid(guid: &str) -> bool {
    guid.len() == GUID_LENGTH
}

pub(crate) fn same_guid(one: &str, other: &str) -> bool {
    is_guid(one) && one.eq_ignore_ascii_case(other)
}

/// The record of the admin with this `cl_guid`, and its place in the book.
pub(super) fn admin<'w>(world: &'w World, guid: &str) -> Option<(usize, &'w Record)> {
    world.level.admin.archive.book.all("admin").find(|(_, admin)| same_guid(admin.get("guid"), guid))
}

pub(super) fn level_of(world: &World, guid: &str) -> i64 {
    admin(world, guid).map_or(0, |(_, admin)| admin.number("level"))
}

/// The record that defines a level. One that has lost its number is not that of everybody.
pub(super) fn rank<'w>(world: &'w World, level: i64) -> Option<&'w Record> {
    let mut levels = world.level.admin.archive.book.all("level").map(|(_, record)| record);
    levels.find(|record| record.get("level").parse() == Ok(level))
}

/// Somebody's own flags, and those of their level.
pub(super) fn flags<'w>(world: &'w World, guid: &str) -> [&'w str; 2] {
    let records = [admin(world, guid).map(|(_, admin)| admin), rank(world, level_of(world, guid))];
    records.map(|record| record.map_or("", |record| record.get("flags")))
}

pub(super) fn holds(world: &World, guid: &str, flag: Flag) -> bool {
    flags(world, guid).into_iter().find_map(|flags| flag.granted_by(flags)).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_given_denied_or_left_to_the_level() {
        let kick = |flags| Flag('k').granted_by(flags);
        assert_eq!(["ak", "*", "*b", "-b+k", "k*k"].map(kick), [Some(true); 5]);
        assert_eq!(["-bk", "*k", "*-bk", "+a-k*"].map(kick), [Some(false); 4]);
        assert_eq!(["", "K", "-b"].map(kick), [None; 3]);
        assert_eq!(["*", "@*"].map(|flags| Flag::INCOGNITO.granted_by(flags)), [Some(false), Some(true)]);
    }
}
