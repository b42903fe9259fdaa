//! The ui's traps for the server browser.
//!
//! There are two styles. Quake III's menu runs `ping` for each server, and reads the answers from a queue.
//! Team Arena's marks the servers that it shows, has the engine ping those, and reads the lists.
//!
//! Menus pass list numbers and places that are out of range in normal use, so those read as empty.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use harena_browser::{Browser, Details, List, MAX_SERVERS, PING_SLOTS, Reach, Server, Status, Target};
use harena_console::{Args, Command, leading_int};
use harena_formats::info::Info;
use harena_formats::text;
use harena_vm::host::Checked;

use super::Ui;
use crate::trap::Trap;

/// The numbers that a list's entry repeats from the server's answer.
const NUMBERS: [&str; 8] = [
    "clients",
    "sv_maxclients",
    "minping",
    "maxping",
    "gametype",
    "punkbuster",
    "g_needpass",
    "g_humanplayers",
];

/// Which places of a list the menu shows. The marks outlast the servers in those places.
#[derive(Default)]
pub(super) struct Marks {
    are_all_shown: bool,
    exceptions: BTreeSet<usize>,
}

impl Marks {
    fn is_shown(&self, place: usize) -> bool {
        self.are_all_shown != self.exceptions.contains(&place)
    }

    fn mark(&mut self, place: usize, is_shown: bool) {
        match is_shown == self.are_all_shown {
            true => self.exceptions.remove(&place),
            false => self.exceptions.insert(place),
        };
    }
}

impl Trap<'_, Ui> {
    /// A menu runs `ping` at once, and looks for it in the queue before it returns. The browser's commands
    /// cannot unload a module, so unlike the client's others they need not wait.
    pub(super) fn execute_menu_text(&mut self) -> Checked {
        if !self.flag(0) {
            let command = Command { args: Args::parse(&self.string(1)?), rights: self.services.rights() };
            // Only the client knows which server a bare `serverstatus` means.
            let is_status = command.args.name().eq_ignore_ascii_case("serverstatus");
            if !is_status && self.host.browser().execute(self.common, &command, None) {
                return Ok(());
            }
        }
        self.execute_text()
    }

    pub(super) fn ping_count(&mut self) -> i32 {
        let browser = self.host.browser();
        (0..PING_SLOTS).filter_map(|slot| browser.ping_slot(slot)).count() as i32
    }

    pub(super) fn clear_ping(&mut self) {
        let slot = self.place(0);
        self.host.browser().clear_ping_slot(slot);
    }

    /// A slot, a buffer for its address with its size, and where its time goes: 0 while it is under way.
    pub(super) fn ping(&mut self) -> Checked {
        let (slot, [_, buffer, size, time_at]) = (self.place(0), self.words());
        let slot = self.host.browser().ping_slot(slot);
        let time: i32 = match slot.map(|(_, server)| server.reach) {
            None | Some(Reach::Unasked | Reach::Asked) => 0,
            Some(Reach::Silent | Reach::Incompatible) => Browser::max_ping(self.common).into(),
            Some(Reach::Answered(ping)) => ping.into(),
        };
        self.memory.write_string(buffer, size, slot.map_or("", |(written, _)| written))?;
        self.memory.write(time_at, &time)
    }

    /// A slot, a buffer and its size.
    pub(super) fn ping_info(&mut self) -> Checked {
        let slot = self.place(0);
        let server = self.host.browser().ping_slot(slot).map(|(_, server)| server);
        let info = server.filter(|server| matches!(server.reach, Reach::Answered(_))).map(|server| {
            let mut info = server.info.clone();
            info.set("nettype", net_type(server)).ok();
            info.to_string()
        });
        self.answer_string(1, &info.unwrap_or_default())
    }

    /// A list. Answers -1 for the internet's until a master has answered.
    pub(super) fn server_count(&mut self) -> i32 {
        let (list, browser) = (self.list(), self.host.browser());
        match list {
            None => 0,
            Some(List::Internet) if browser.awaits_master() => -1,
            Some(list) => browser.listing(list).servers().len() as i32,
        }
    }

    /// A list, a place, a buffer and its size.
    pub(super) fn server_address(&mut self) -> Checked {
        let address = self.server(1).map(|server| server.target.to_string());
        self.answer_string(2, &address.unwrap_or_default())
    }

    /// A list, a place, a buffer and its size.
    pub(super) fn server_info(&mut self) -> Checked {
        let info = self.server(1).map(|server| entry(server).to_string());
        self.answer_string(2, &info.unwrap_or_default())
    }

    /// A list and a place.
    pub(super) fn server_ping(&mut self) -> i32 {
        self.server(1).map_or(-1, listed_ping)
    }

    /// A list, a place or -1 for all, and whether the menu shows it.
    pub(super) fn mark_server(&mut self) {
        let (Some(list), place, is_shown) = (self.list(), self.place(1), self.flag(2)) else { return };
        if self.word(1) == -1 {
            self.world.marks[list as usize] = Marks { are_all_shown: is_shown, exceptions: BTreeSet::new() };
        } else if place < MAX_SERVERS {
            self.world.marks[list as usize].mark(place, is_shown);
        }
    }

    /// A list and a place.
    pub(super) fn is_server_marked(&mut self) -> bool {
        let place = self.place(1);
        self.list()
            .is_some_and(|list| place < list.limit() && self.world.marks[list as usize].is_shown(place))
    }

    /// A list. Answers whether any of its pings is under way.
    pub(super) fn ping_marked_servers(&mut self) -> bool {
        let Some(list) = self.list() else { return false };
        let (browser, marks) = (self.host.browser(), &self.world.marks[list as usize]);
        let shown = (0..browser.listing(list).servers().len()).filter(|&place| marks.is_shown(place));
        shown.for_each(|place| browser.ping(list, place));
        browser.is_pinging(list)
    }

    /// A list.
    pub(super) fn forget_pings(&mut self) {
        if let Some(list) = self.list() {
            self.host.browser().forget_pings(list);
        }
    }

    pub(super) fn load_favorites(&mut self) {
        self.host.browser().reload_favorites();
    }

    /// A list, a label and an address. Answers 1 if the server is new, 0 if not, and -1 on failure.
    pub(super) fn add_server(&mut self) -> Checked<i32> {
        let (label, address) = (self.string(1)?, self.string(2)?);
        let Some(list) = self.list() else { return Ok(-1) };
        match self.host.browser().add(self.common, list, &address, &label) {
            Ok(is_new) => {
                if is_new {
                    let last = self.host.browser().listing(list).servers().len() - 1;
                    self.world.marks[list as usize].mark(last, true);
                }
                Ok(is_new.into())
            }
            Err(error) => {
                self.common.warn(format_args!("the server is not added: {error}"));
                Ok(-1)
            }
        }
    }

    /// A list and an address.
    pub(super) fn remove_server(&mut self) -> Checked {
        let address = self.string(1)?;
        if let Some(Err(error)) =
            self.list().map(|list| self.host.browser().remove(self.common, list, &address))
        {
            self.common.warn(format_args!("the server is not removed: {error}"));
        }
        Ok(())
    }

    /// An address, a buffer and its size. The menu calls this until it answers that the buffer is filled.
    /// With no buffer that server is forgotten, and with no address all are.
    pub(super) fn server_status(&mut self) -> Checked<bool> {
        let ([address, buffer, size], target) = (self.words(), Target::parse(&self.string(0)?));
        let browser = self.host.browser();
        match target {
            _ if address == 0 => browser.forget_details(None),
            Err(_) => {}
            Ok(target) if buffer == 0 => browser.forget_details(Some(&target)),
            Ok(target) => match browser.details(&target) {
                Some(Details::Known(status)) => {
                    return self.memory.write_string(buffer, size, &status_text(status)).map(|()| true);
                }
                _ => browser.ask_details(&target),
            },
        }
        Ok(false)
    }

    /// A list, what to sort by, whether to reverse that, and two places. Answers as `strcmp` does.
    pub(super) fn compare_servers(&mut self) -> i32 {
        let (Some(list), [first, second]) = (self.list(), [3, 4].map(|at| self.place(at))) else { return 0 };
        let (key, is_reversed) = (self.word(1), self.flag(2));
        let servers = self.host.browser().listing(list).servers();
        let order =
            servers.get(first).zip(servers.get(second)).map(|(first, second)| compare(key, first, second));
        order.map_or(0, |order| if is_reversed { order.reverse() } else { order } as i32)
    }

    /// The list that the first argument names. 1 was a second master's, and OpenArena's menu goes on from
    /// there with a number for each of its masters.
    fn list(&self) -> Option<List> {
        match self.word(0) {
            0 => Some(List::Local),
            1 | 2 | 4 | 5 => Some(List::Internet),
            3 => Some(List::Favorites),
            _ => None,
        }
    }

    /// A negative place is past the end of any list.
    fn place(&self, argument: usize) -> usize {
        self.word(argument).cast_unsigned() as usize
    }

    fn server(&mut self, argument: usize) -> Option<&Server> {
        let (list, place) = (self.list()?, self.place(argument));
        self.host.browser().listing(list).servers().get(place)
    }
}

/// -1 until something is known, and 0 for a server that cannot be joined.
fn listed_ping(server: &Server) -> i32 {
    match server.reach {
        Reach::Unasked | Reach::Asked => -1,
        Reach::Silent | Reach::Incompatible => 0,
        Reach::Answered(ping) => ping.into(),
    }
}

fn net_type(server: &Server) -> &'static str {
    server.address.map_or("0", |address| if address.is_ipv4() { "1" } else { "2" })
}

fn name(server: &Server) -> &str {
    server.info.get("hostname").unwrap_or(&server.label)
}

fn number(server: &Server, key: &str) -> i32 {
    server.info.get(key).map_or(0, leading_int)
}

/// What Team Arena's menu reads of a server. The texts are cut to the room that it gives them.
fn entry(server: &Server) -> Info {
    let word = |key| text::truncate(server.info.get(key).unwrap_or(""), 31).to_owned();
    let own = [
        ("hostname", text::truncate(name(server), 79).replace(['\\', '"', ';', '%'], ".")),
        ("mapname", word("mapname")),
        ("game", word("game")),
        ("addr", server.target.to_string()),
        ("ping", listed_ping(server).to_string()),
        ("nettype", net_type(server).to_owned()),
    ];
    let mut info = Info::default();
    for (key, value) in own.into_iter().chain(NUMBERS.map(|key| (key, number(server, key).to_string()))) {
        info.set(key, &value).ok();
    }
    info
}

fn compare(key: i32, first: &Server, second: &Server) -> Ordering {
    let by_text =
        |text: fn(&Server) -> &str| text(first).to_ascii_uppercase().cmp(&text(second).to_ascii_uppercase());
    let by_number = |key| number(first, key).cmp(&number(second, key));
    match key {
        0 => by_text(name),
        1 => by_text(|server| server.info.get("mapname").unwrap_or("")),
        2 => by_number("clients").then(by_number("sv_maxclients")),
        3 => by_number("gametype"),
        4 => listed_ping(first).cmp(&listed_ping(second)),
        _ => Ordering::Equal,
    }
}

/// The rules, an empty key that ends them, and a field for each player.
fn status_text(Status { rules, players }: &Status) -> String {
    let players =
        players.iter().map(|player| format!("\\{} {} \"{}\"", player.score, player.ping, player.name));
    format!("{rules}\\{}\\", players.collect::<String>())
}

#[cfg(test)]
mod tests {
    use harena_browser::Player;

    use super::*;

    #[test]
    fn a_status_has_the_layout_that_old_menus_split_at_backslashes() {
        let player = |name: &str, score| Player { name: name.to_owned(), score, ping: 48 };
        let status =
            Status { rules: Info::parse("\\a\\1"), players: vec![player("Ana", 12), player("Bo", -1)] };
        assert_eq!(status_text(&status), "\\a\\1\\\\12 48 \"Ana\"\\-1 48 \"Bo\"\\");
    }
}
