//! One use of an admin command: who gave it, whom it names, and how it is answered.

use harena_sdk::console::{self, Args};
use harena_sdk::{ClientId, log, text};

use super::rights::{self, Flag};
use crate::client::commands::echo;
use crate::client::conduct::plain;
use crate::{World, operator};

/// What a server command leaves for text.
const ROOM: usize = 1000;
const MAX_REASON: usize = 100;

/// Whether a command was carried out, or else why not.
pub(super) type Outcome = Result<(), String>;

pub(super) struct Call<'a> {
    /// The admin, or none for the console, which may do anything.
    pub by: Option<ClientId>,
    /// The command, without its `!`.
    pub name: &'a str,
    pub args: &'a Args,
    /// The time, in seconds since 1970.
    pub now: i64,
}

impl<'a> Call<'a> {
    pub fn new(by: Option<ClientId>, name: &'a str, args: &'a Args) -> Self {
        Self { by, name, args, now: console::local_time().unix }
    }

    /// The name of whoever gave it.
    pub fn author(&self, world: &World) -> String {
        self.by.map_or("console".to_owned(), |id| world.clients[id].name.clone())
    }

    pub fn may(&self, world: &World, flag: Flag) -> bool {
        self.by.is_none_or(|id| rights::allows(world, id, flag))
    }

    /// The words from `index` on, as a reason that others will read.
    pub fn reason(&self, index: usize) -> Option<String> {
        let words: String = self.args.rest(index).chars().take(MAX_REASON).collect();
        Some(text::quote(&words).trim_matches('"').trim().to_owned()).filter(|reason| !reason.is_empty())
    }

    /// Like [`Self::reason`], where only the unaccountable may give none.
    pub fn due_reason(&self, world: &World, index: usize) -> Result<String, String> {
        let excused = || self.may(world, Flag::UNACCOUNTABLE).then(|| "no reason given".to_owned());
        self.reason(index).or_else(excused).ok_or_else(|| "give a reason too".to_owned())
    }

    /// The client that the first word names, if the admin may act on it.
    pub fn subject(&self, world: &World) -> Result<ClientId, String> {
        let id = find(world, self.args.get(1))?;
        self.check_rank(world, &world.clients[id].guid).map(|()| id)
    }

    /// Whether the admin may act on whoever has this `cl_guid`.
    pub fn check_rank(&self, world: &World, guid: &str) -> Outcome {
        let Some(id) = self.by.filter(|&id| !rights::same_guid(&world.clients[id].guid, guid)) else {
            return Ok(());
        };
        if rights::level_of(world, guid) > rights::level(world, id)
            || rights::holds(world, guid, Flag::UNTOUCHABLE)
        {
            return Err("that player ranks above you".to_owned());
        }
        Ok(())
    }

    /// Answers whoever gave it. Lines go out together, as a client can take only so many commands at once.
    pub fn reply(&self, world: &mut World, answer: &str) {
        let answer = format!("^3!{}: ^7{answer}", self.name);
        let lines = answer.split('\n').map(|line| text::quote(&line.chars().take(ROOM).collect::<String>()));
        let mut batches = vec![String::new()];
        for line in lines {
            let line = format!("{}\n", line.trim_matches('"'));
            match batches.last_mut().filter(|batch| batch.len() + line.len() <= ROOM) {
                Some(batch) => *batch += &line,
                None => batches.push(line),
            }
        }
        for batch in batches.iter().filter(|batch| !batch.is_empty()) {
            match self.by {
                Some(id) => world.send(id, &format!("print \"{batch}\"")),
                None => log!("{}", text::strip_colors(batch.trim_end())),
            }
        }
    }

    /// Tells everybody what the admin did.
    pub fn announce(&self, world: &mut World, deed: &str) {
        let line = format!("^3!{}: ^7{}^7 {deed}", self.name, self.author(world));
        operator::broadcast(world, &line.chars().take(ROOM).collect::<String>());
    }

    /// Writes the book after a change, and says so if that is not possible.
    pub fn save(&self, world: &mut World) {
        if let Err(problem) = world.level.admin.archive.save(self.now) {
            self.reply(world, &format!("this holds only until the match ends, as {problem}"));
        }
    }
}

/// The connected client that `word` names: by its slot, its name, or a part of it that no other name has.
pub(super) fn find(world: &World, word: &str) -> Result<ClientId, String> {
    let wanted = plain(word);
    let passing = |test: &dyn Fn(ClientId, &str) -> bool| -> Vec<_> {
        world.clients.connected().filter(|&id| test(id, &plain(&world.clients[id].name))).collect()
    };
    let found = match wanted.parse::<u32>() {
        _ if wanted.is_empty() => Vec::new(),
        Ok(slot) => passing(&|id, _| u32::from(id.0) == slot),
        Err(_) => Some(passing(&|_, name| name == wanted))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| passing(&|_, name| name.contains(&wanted))),
    };
    match found[..] {
        [] => Err(format!("no player here is called {}", echo(word))),
        [id] => Ok(id),
        _ => Err(found.iter().fold("that could be any of these; use the number:".to_owned(), |list, &id| {
            format!("{list}\n{:3} {}", id.0, world.clients[id].name)
        })),
    }
}
