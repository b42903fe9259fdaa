//! Announcing runs of frags and of deaths, as the file that `g_sprees` names has it.

use harena_sdk::files::{self, FileError};
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, text, warn};
use harena_shared::Event;
use serde::{Deserialize, Serialize};

use crate::{World, cvars, effects};

/// The most entries of each kind.
const MOST: usize = 32;
/// A chat line shows no more characters.
const LONGEST_MESSAGE: usize = 150;

/// What there is to announce.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprees {
    frags: Vec<Notice>,
    deaths: Vec<Notice>,
    multikills: Vec<Notice>,
}

/// A player's frags since the last death, and deaths since the last frag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(crate) struct Streak {
    frags: i32,
    deaths: i32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Notice {
    /// The level of a spree, or the frags of a multikill.
    rank: i32,
    /// `[n]` stands for the player's name, and `[k]` for the count.
    message: String,
    sound: String,
    centered: bool,
}

pub(crate) fn load(world: &mut World) {
    let path = world.cvars.sprees.get();
    let text = match (!path.is_empty()).then(|| files::read_text(&path)) {
        None => String::new(),
        Some(Err(FileError::NotFound)) if path == "sprees.dat" => String::new(),
        Some(read) => read.unwrap_or_else(|error| {
            warn!("g_sprees: {path}: {}", error.reason());
            String::new()
        }),
    };
    let (sprees, mistake) = parse(&text);
    if let Some(mistake) = mistake {
        warn!("{path}: {mistake}");
    }
    // With this set, clients keep quiet about a second frag and wait for the server to speak.
    if sprees.multikills.is_empty() && world.cvars.alt_excellent.get() {
        warn!("g_altExcellent needs a [mkill] in the file that g_sprees names");
        cvars::set("g_altExcellent", "0");
    }
    world.level.sprees = sprees;
}

/// Counts a death, and the frag of the foe who dealt it.
pub(super) fn count(world: &mut World, victim: ClientId, killer: Option<ClientId>) {
    let step = Some(world.cvars.spree_step.get()).filter(|&step| step >= 2).unwrap_or(5);
    let reached =
        |notices: &[Notice], count: i32| fitting(notices, count / step).filter(|_| count % step == 0);

    let deaths = world.clients[victim].streak.deaths.saturating_add(1);
    world.clients[victim].streak = Streak { frags: 0, deaths };
    if let Some(notice) = reached(&world.level.sprees.deaths, deaths) {
        announce(world, victim, &notice, deaths, Event::GLOBAL_SOUND);
    }
    let Some(killer) = killer else { return };
    let frags = world.clients[killer].streak.frags.saturating_add(1);
    world.clients[killer].streak = Streak { frags, deaths: 0 };
    if let Some(notice) = reached(&world.level.sprees.frags, frags) {
        announce(world, killer, &notice, frags, Event::GENERAL_SOUND);
    }
}

/// Announces that a player has made this many frags in quick succession.
pub(super) fn multikill(world: &mut World, id: ClientId, frags: i32) {
    if let Some(notice) =
        fitting(&world.level.sprees.multikills, frags).filter(|_| world.cvars.alt_excellent.get())
    {
        announce(world, id, &notice, frags, Event::GENERAL_SOUND);
    }
}

/// The notice of this rank. The highest also serves for all above it.
fn fitting(notices: &[Notice], rank: i32) -> Option<Notice> {
    let rank = rank.min(notices.iter().map(|notice| notice.rank).max()?);
    notices.iter().find(|notice| notice.rank == rank).cloned()
}

fn announce(world: &mut World, id: ClientId, notice: &Notice, count: i32, sound: Event) {
    let client = &world.clients[id];
    let (line, origin) = (notice.line(&client.name, count), client.state.origin);
    if !line.is_empty() {
        let command = if notice.centered { "cp" } else { "chat" };
        world.server.send_command(None, &format!("{command} {}", text::quote(&line)));
    }
    if !notice.sound.is_empty() {
        let number = effects::sound(world, &notice.sound);
        let audience = if sound == Event::GLOBAL_SOUND { Audience::Everybody } else { Audience::Nearby };
        effects::show_to(world, audience, origin, sound, number);
    }
}

impl Notice {
    fn line(&self, name: &str, count: i32) -> String {
        // The name goes in last, so that nothing in it is taken for a mark.
        self.message
            .replace("[k]", &count.to_string())
            .replace("[n]", name)
            .chars()
            .take(LONGEST_MESSAGE)
            .collect()
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key.to_ascii_lowercase().as_str() {
            "level" | "kills" => self.rank = text::integer(value),
            "message" => self.message = value.chars().take(LONGEST_MESSAGE).collect(),
            "sound" if value.chars().count() > effects::MAX_PATH => {
                return Err("the sound's name is too long".to_owned());
            }
            "sound" => self.sound = value.to_owned(),
            "printpos" => self.centered = text::integer(value) == 1,
            _ => return Err("expected level, kills, message, sound or printpos".to_owned()),
        }
        Ok(())
    }
}

/// Reads sections of `key = value` lines. A bad line is skipped, and the first is named.
fn parse(text: &str) -> (Sprees, Option<String>) {
    let (mut lists, mut current, mut mistake) = (<[Vec<Notice>; 3]>::default(), None, None);
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split("//").next().unwrap_or_default().trim();
        let heading = ["[kspree]", "[dspree]", "[mkill]"].iter().position(|it| it.eq_ignore_ascii_case(line));
        let outcome = match (heading, line.split_once('=')) {
            _ if line.is_empty() => Ok(()),
            (Some(list), _) => {
                current = heading.filter(|_| lists[list].len() < MOST);
                current
                    .map(|list| lists[list].push(Notice::default()))
                    .ok_or(format!("there is room for {MOST} of {line}"))
            }
            (None, pair) => match (current.and_then(|list| lists[list].last_mut()), pair) {
                (Some(notice), Some((key, value))) => notice.set(key.trim(), value.trim().trim_matches('"')),
                _ => Err("expected [kspree], [dspree] or [mkill], and then lines of key = value".to_owned()),
            },
        };
        mistake = mistake.or(outcome.err().map(|what| format!("line {number}: {what}")));
    }
    let [frags, deaths, multikills] = lists;
    (Sprees { frags, deaths, multikills }, mistake)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_line_is_named_and_the_rest_is_kept() {
        let (sprees, mistake) =
            parse("// x\r\n[KSpree]\r\nlevel=2\r\ncolour = red\r\nmessage = \"[n] has [k]\" // y\r\n");
        assert_eq!(mistake.as_deref(), Some("line 4: expected level, kills, message, sound or printpos"));
        assert_eq!(sprees.frags[0].line("[k]", 10), "[k] has 10");
        assert_eq!([1, 2, 9].map(|level| fitting(&sprees.frags, level).is_some()), [false, true, true]);
    }

    #[test]
    fn entries_beyond_the_limit_change_none_before_them() {
        let (sprees, mistake) = parse(&format!("{}[mkill]\nkills = 7", "[mkill]\nkills = 2\n".repeat(MOST)));
        assert_eq!(mistake.as_deref(), Some("line 65: there is room for 32 of [mkill]"));
        assert!(sprees.multikills.len() == MOST && sprees.multikills.iter().all(|it| it.rank == 2));
    }
}
