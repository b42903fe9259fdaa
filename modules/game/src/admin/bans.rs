//! Kicks, bans and warnings.

use harena_sdk::console::{self, Args};
use harena_sdk::{ClientId, log};

use super::call::{self, Call, Outcome};
use super::rights::{self, Flag};
use super::span;
use super::visitors::Visitor;
use crate::client::commands::echo;
use crate::client::conduct::plain;
use crate::filters::{self, Range};
use crate::{World, effects};

/// How long a kick keeps a player out, and the longest ban of most admins, if their cvars make no sense.
const USUAL_KICK: i64 = 120;
const USUAL_LONGEST: i64 = 14 * 86_400;

/// Refuses a client that a ban is for.
pub(super) fn admit(world: &World, id: ClientId) -> Outcome {
    let mut bans = world.level.admin.archive.book.all("ban").map(|(_, ban)| ban).peekable();
    if bans.peek().is_none() {
        return Ok(());
    }
    let guid = world.server.userinfo(id).get("cl_guid").unwrap_or_default().to_owned();
    let visitor = Visitor { guid, address: filters::address(world, id), ..Visitor::default() };
    let now = console::local_time().unix;
    let ban = bans.find(|ban| visitor.address.is_some() && ban.holds_at(now) && visitor.is_meant_by(ban));
    let Some(ban) = ban else { return Ok(()) };
    log!("Banned player tried to connect from {}", visitor.place());
    let reason: String = ban.get("reason").chars().take(200).collect();
    Err(format!(
        "You are banned{} {}: {reason}",
        ban.mention(" by ", "banner", "^7"),
        span::describe(ban.left_at(now))
    ))
}

/// Drops a client that the players have voted out, and bans it for `g_voteBan` minutes.
pub(crate) fn vote_out(world: &mut World, id: ClientId) {
    let (minutes, visitor) = (world.cvars.vote_ban.get(), Visitor::of(world, id));
    if minutes > 0 && visitor.address.is_some() {
        super::refresh(world);
        let args = Args::default();
        let call = Call::new(None, "ban", &args);
        enter(world, &call, BAN, &visitor, Some(i64::from(minutes) * 60), "voted out");
    }
    world.server.drop_client(id, "was voted out");
}

pub(super) fn kick(world: &mut World, call: &Call) -> Outcome {
    let (id, reason) = (call.subject(world)?, call.due_reason(world, 2)?);
    if world.clients[id].bot.is_none() {
        let visitor = guest(Visitor::of(world, id))?;
        let seconds = span::parse(&world.cvars.admin_temp_ban.get()).unwrap_or(USUAL_KICK);
        if seconds > 0 {
            enter(world, call, BAN, &visitor, Some(seconds), &reason);
        }
    }
    world.server.drop_client(id, &format!("was kicked by {}^7: {reason}", call.author(world)));
    Ok(())
}

pub(super) fn ban(world: &mut World, call: &Call) -> Outcome {
    let visitor = guest(culprit(world, call.args.get(1))?)?;
    call.check_rank(world, &visitor.guid)?;
    let asked = span::parse(call.args.get(2));
    let reason = call.due_reason(world, if asked.is_some() { 3 } else { 2 })?;
    let seconds = within_rights(world, call, asked.filter(|&seconds| seconds > 0))?;

    enter(world, call, BAN, &visitor, seconds, &reason);
    let terms = format!("{}: {reason}", span::describe(seconds));
    call.announce(world, &format!("banned {}^7 {terms}", visitor.name()));
    if let Some(id) = visitor.slot {
        world.server.drop_client(id, &format!("was banned by {}^7 {terms}", call.author(world)));
    }
    Ok(())
}

pub(super) fn lift(world: &mut World, call: &Call) -> Outcome {
    let index = numbered(world, call)?;
    // It stays in the book until that is next read, so that the others keep their numbers.
    let ban = &mut world.level.admin.archive.book.records[index];
    ban.set("expires", "-1");
    let deed = format!("lifted the ban of {}", echo(ban.get("name")));
    call.save(world);
    call.announce(world, &deed);
    Ok(())
}

pub(super) fn adjust(world: &mut World, call: &Call) -> Outcome {
    let index = numbered(world, call)?;
    let (word, left) = (call.args.get(2), world.level.admin.archive.book.records[index].left_at(call.now));
    let change = span::parse(word.strip_prefix(['+', '-']).unwrap_or(word));
    let wanted = match (word.chars().next(), change, left) {
        (None, ..) => return Err("give a time or a reason".to_owned()),
        (_, None, _) => left,
        (Some('+' | '-'), _, None) => {
            return Err("that ban has no end to move; give its whole length".to_owned());
        }
        (Some('+'), Some(more), Some(left)) => Some(left.saturating_add(more)),
        (Some('-'), Some(less), Some(left)) if less < left => Some(left - less),
        (Some('-'), ..) => return Err("nothing would be left of it; use !unban".to_owned()),
        (_, Some(seconds), _) => Some(seconds).filter(|&seconds| seconds > 0),
    };
    let (seconds, author) = (within_rights(world, call, wanted)?, call.author(world));

    let ban = &mut world.level.admin.archive.book.records[index];
    ban.set("expires", &expiry(call.now, seconds));
    ban.set("banner", &author);
    if let Some(reason) = call.reason(if change.is_some() { 3 } else { 2 }) {
        ban.set("reason", &reason);
    }
    let deed =
        format!("banned {}^7 {}: {}", echo(ban.get("name")), span::describe(seconds), ban.get("reason"));
    call.save(world);
    call.announce(world, &deed);
    Ok(())
}

pub(super) fn warn(world: &mut World, call: &Call) -> Outcome {
    let id = call.subject(world)?;
    let visitor = guest(Visitor::of(world, id))?;
    let reason = call.reason(2).unwrap_or_else(|| "no reason given".to_owned());
    let seconds = Some(i64::from(world.cvars.warning_seconds.get())).filter(|&seconds| seconds > 0);
    enter(world, call, WARNING, &visitor, seconds, &reason);
    call.announce(world, &format!("warned {}^7: {reason}", visitor.name()));
    world.server.center_print(Some(id), &format!("{}^7 warns you:\n{reason}", call.author(world)));
    let whistle = effects::sound(world, "sound/admin/whistle.wav");
    let (everybody, place) = (harena_sdk::game::Audience::Everybody, world.clients[id].state.origin);
    effects::show_to(world, everybody, place, harena_shared::Event::GLOBAL_SOUND, whistle);

    let warnings = world.level.admin.archive.book.all("warning");
    let count = warnings.filter(|(_, it)| it.holds_at(call.now) && visitor.is_meant_by(it)).count();
    if usize::try_from(world.cvars.max_warnings.get()).is_ok_and(|most| (1..=count).contains(&most)) {
        // Warnings that never run out must not give a junior admin a ban that never does.
        let seconds = seconds.or_else(|| longest(world));
        enter(world, call, BAN, &visitor, seconds, "too many warnings");
        world.server.drop_client(id, &format!("was banned {}: too many warnings", span::describe(seconds)));
    }
    Ok(())
}

/// A penalty's heading, and its keys for the reason and for the admin.
type Penalty = [&'static str; 3];
const BAN: Penalty = ["ban", "reason", "banner"];
const WARNING: Penalty = ["warning", "warning", "warner"];

fn enter(
    world: &mut World,
    call: &Call,
    penalty: Penalty,
    visitor: &Visitor,
    seconds: Option<i64>,
    reason: &str,
) {
    let ([kind, why, who], date, author) = (penalty, console::local_time(), call.author(world));
    let day = format!("{:02}/{:02}/{:02}", date.month, date.day, date.year % 100);
    let made = format!("{day} {:02}:{:02}:{:02}", date.hour, date.minute, date.second);
    let (address, expires) = (visitor.place(), expiry(call.now, seconds));
    let about = [("name", visitor.name()), ("guid", &visitor.guid), ("ip", &address)];
    let terms = [(why, reason), ("made", &made), ("expires", &expires), (who, &author)];
    world.level.admin.archive.book.add(kind, &[&about[..], &terms].concat());
    call.save(world);
}

fn expiry(now: i64, seconds: Option<i64>) -> String {
    seconds.map_or(0, |seconds| now.saturating_add(seconds)).to_string()
}

fn guest(visitor: Visitor) -> Result<Visitor, String> {
    if visitor.address.is_some() { Ok(visitor) } else { Err("that is a bot, or the host".to_owned()) }
}

/// Whom `word` names: somebody here, somebody who has left, or whoever is at an address.
fn culprit(world: &World, word: &str) -> Result<Visitor, String> {
    let recent = &world.level.admin.visitors;
    if let Some(address) = filters::parse_address(word) {
        let there = recent.iter().filter(|visitor| visitor.address == Some(address));
        // Of several, the one whom the admin is least likely to have the right to ban.
        let known = there.max_by_key(|it| {
            (
                rights::holds(world, &it.guid, Flag::UNTOUCHABLE),
                rights::level_of(world, &it.guid),
                it.slot.is_some(),
            )
        });
        let unknown =
            Visitor { address: Some(address), names: vec!["a stranger".to_owned()], ..Visitor::default() };
        return Ok(known.cloned().unwrap_or(unknown));
    }
    if word.contains(['*', '/']) && Range::parse(word).is_some() {
        return Err("a range of addresses is banned with addip, or in the admin file".to_owned());
    }
    let wanted = plain(word);
    if wanted.is_empty() || wanted.parse::<u32>().is_ok() {
        return call::find(world, word).map(|id| Visitor::of(world, id));
    }
    let mut named: Vec<_> = recent.iter().filter(|it| plain(it.name()) == wanted).collect();
    if named.is_empty() {
        named.extend(recent.iter().filter(|it| it.was_called(&wanted)));
    }
    match named[..] {
        [] => call::find(world, word).map(|id| Visitor::of(world, id)),
        [visitor] => Ok(visitor.clone()),
        _ => Err("several have had that name; give a slot, or an address from !namelog".to_owned()),
    }
}

/// The longest ban of an admin without the right to longer ones, unless there is no limit.
fn longest(world: &World) -> Option<i64> {
    Some(span::parse(&world.cvars.admin_max_ban.get()).unwrap_or(USUAL_LONGEST))
        .filter(|&seconds| seconds > 0)
}

fn is_within_rights(world: &World, call: &Call, seconds: Option<i64>) -> bool {
    call.may(world, Flag::LONG_BANS) || seconds.is_some_and(|it| longest(world).is_none_or(|most| it <= most))
}

/// A ban's length, cut to what this admin may give. None is for ever.
fn within_rights(world: &World, call: &Call, seconds: Option<i64>) -> Result<Option<i64>, String> {
    if is_within_rights(world, call, seconds) {
        return Ok(seconds);
    }
    longest(world).map(Some).ok_or_else(|| "you may not ban for ever; give a time".to_owned())
}

/// The place in the book of the ban that the first word numbers, if this admin could have given it.
fn numbered(world: &World, call: &Call) -> Result<usize, String> {
    let number =
        call.args.get(1).trim_start_matches('#').parse::<usize>().ok().and_then(|it| it.checked_sub(1));
    let found = number.and_then(|number| world.level.admin.archive.book.all("ban").nth(number));
    match found.filter(|(_, ban)| ban.holds_at(call.now)) {
        None => Err("there is no ban of that number; see !showbans".to_owned()),
        Some((index, ban)) if is_within_rights(world, call, ban.left_at(call.now)) => Ok(index),
        Some(_) => Err("that ban is longer than you may give".to_owned()),
    }
}
