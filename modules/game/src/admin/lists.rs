//! The commands that list players, admins and bans.

use harena_sdk::{ClientId, text};
use harena_shared::Team;

use super::book::Record;
use super::call::{Call, Outcome};
use super::rights::{self, Flag};
use super::span;
use crate::World;
use crate::client::commands::echo;
use crate::client::conduct::plain;

/// How many rows one answer has.
const PAGE: usize = 20;

pub(super) fn admin_test(world: &mut World, call: &Call) -> Outcome {
    let level = rights::level(world, call.by.ok_or("the console may do anything")?);
    call.announce(world, &format!("is a level {level} admin ({}^7)", title(world, level)));
    Ok(())
}

pub(super) fn players(world: &mut World, call: &Call) -> Outcome {
    let row = |id: ClientId| {
        let client = &world.clients[id];
        let side = match client.team {
            _ if !client.in_match() => "^5C",
            Team::Free => "^2F",
            Team::Red => "^1R",
            Team::Blue => "^4B",
            Team::Spectator => "^3S",
        };
        let is_hidden = call.by.is_some() && rights::allows(world, id, Flag::INCOGNITO);
        let admin = rights::admin(world, &client.guid).map(|(_, admin)| admin).filter(|_| !is_hidden);
        let level = admin.map_or(0, |admin| admin.number("level"));
        let alias = admin.map(|admin| admin.get("name")).filter(|name| plain(name) != plain(&client.name));
        let alias = alias.map_or(String::new(), |name| format!(" (known as {}^7)", echo(name)));
        let muted = if super::is_muted(world, id) { "^1M^7" } else { " " };
        let rank = standing(world, level, &client.guid);
        format!("\n{:2} {side}^7 {rank} {muted} {}^7{alias}", id.0, client.name)
    };
    let rows: Vec<_> = world.clients.connected().map(row).collect();
    call.reply(world, &format!("{} players are here:{}", rows.len(), rows.concat()));
    Ok(())
}

pub(super) fn admins(world: &mut World, call: &Call) -> Outcome {
    let (first, part) = filter(call);
    let is_listed = |admin: &Record| admin.number("level") != 0 && plain(admin.get("name")).contains(&part);
    let rows = numbered_admins(world).filter(|(_, admin)| is_listed(admin)).map(|(number, admin)| {
        (
            number,
            format!("{} {}", standing(world, admin.number("level"), admin.get("guid")), admin.get("name")),
        )
    });
    let rows = rows.collect();
    page(world, call, rows, first)
}

pub(super) fn bans(world: &mut World, call: &Call) -> Outcome {
    let (first, part) = filter(call);
    let is_listed = |ban: &Record| plain(ban.get("name")).contains(&part) || ban.get("ip").starts_with(&part);
    let bans = (1..).zip(world.level.admin.archive.book.all("ban").map(|(_, ban)| ban));
    let rows = bans.filter(|(_, ban)| ban.holds_at(call.now) && is_listed(ban)).map(|(number, ban)| {
        let [name, address, reason] = ["name", "ip", "reason"].map(|it| ban.get(it));
        let (banner, made) = (ban.mention(", by ", "banner", "^7"), ban.mention(" on ", "made", ""));
        let left = span::describe(ban.left_at(call.now));
        (number, format!("{name}^7 {address} {left}{banner}{made}: {reason}"))
    });
    let rows = rows.collect();
    page(world, call, rows, first)
}

pub(super) fn visitors(world: &mut World, call: &Call) -> Outcome {
    let part = plain(&call.args.rest(1));
    let rows = world.level.admin.visitors.iter().filter(|visitor| visitor.was_called(&part)).map(|visitor| {
        let slot = visitor.slot.map_or("-".to_owned(), |id| id.0.to_string());
        format!("\n{slot:>2} {} {:15} {}", tail(&visitor.guid), visitor.place(), visitor.names.join("^7, "))
    });
    let rows: Vec<_> = rows.collect();
    call.reply(world, &format!("{} have been here:{}", rows.len(), rows.concat()));
    Ok(())
}

/// The admins, numbered from above the last slot so that a number names one or the other.
pub(super) fn numbered_admins<'w>(world: &'w World) -> impl Iterator<Item = (usize, &'w Record)> {
    (ClientId::COUNT..).zip(world.level.admin.archive.book.all("admin").map(|(_, admin)| admin))
}

/// The number to start from, and the part of a name to look for.
fn filter(call: &Call) -> (usize, String) {
    match call.args.get(1).parse() {
        Ok(first) => (first, plain(&call.args.rest(2))),
        Err(_) => (0, plain(&call.args.rest(1))),
    }
}

fn page(world: &mut World, call: &Call, rows: Vec<(usize, String)>, first: usize) -> Outcome {
    let mut rest = rows.iter().skip_while(|(number, _)| *number < first);
    let mut answer = format!("{} found", rows.len());
    answer.extend(rest.by_ref().take(PAGE).map(|(number, row)| format!("\n{number:4} {row}")));
    answer.extend(
        rest.next().map(|(number, _)| format!("\n!{} {number} {} lists more", call.name, filter(call).1)),
    );
    call.reply(world, &answer);
    Ok(())
}

fn title(world: &World, level: i64) -> String {
    rights::rank(world, level).map_or(String::new(), |rank| echo(rank.get("name")))
}

/// A level, its title and the end of a `cl_guid`, in columns.
fn standing(world: &World, level: i64, guid: &str) -> String {
    let title = title(world, level);
    let padding = 16_usize.saturating_sub(text::colored(&title).count());
    format!("{level:2} {title}^7{:padding$} {}", "", tail(guid))
}

/// Enough of a `cl_guid` to tell players apart. The whole of it would let others pose as its owner.
fn tail(guid: &str) -> String {
    format!("(*{:8})", guid.get(24..32).unwrap_or_default())
}
