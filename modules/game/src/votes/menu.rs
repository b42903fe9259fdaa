//! The maps and custom votes that the operator offers, and how vote menus learn of them.

use harena_sdk::console::Args;
use harena_sdk::files::{self, FileError};
use harena_sdk::{ClientId, Info, text, warn};
use harena_shared::catalog;

use crate::World;
use crate::map::lists;

const MAPS_PER_PAGE: usize = 10;
/// The longest name of a map or a custom vote.
const MAX_NAME: usize = 63;
const MAX_QUESTION: usize = 128;
/// What a command leaves for the names of custom votes. Any more can still be called by name.
const ROOM_FOR_NAMES: usize = 950;

/// A vote that the operator has defined.
#[derive(Debug, PartialEq)]
pub(super) struct CustomVote {
    pub name: String,
    pub question: String,
    pub command: String,
}

/// The name of an installed map, as its file spells it.
pub(crate) fn installed_map(name: &str) -> Option<String> {
    lists::find(&installed_maps(), name)
}

/// The maps to vote for: the installed ones of the operator's list, or without a list all.
pub(super) fn maps(world: &World) -> Vec<String> {
    let installed = installed_maps();
    match read(&world.cvars.vote_maps_file.get()) {
        Ok(None) => installed,
        Ok(Some(list)) => lists::parse(&list).filter_map(|name| lists::find(&installed, name)).collect(),
        Err(_) => Vec::new(),
    }
}

/// The custom votes, and what is wrong with their file.
pub(super) fn custom_votes(world: &World) -> (Vec<CustomVote>, Vec<String>) {
    match read(&world.cvars.vote_custom_file.get()) {
        Ok(text) => parse_custom(&text.unwrap_or_default()),
        Err(problem) => (Vec::new(), vec![problem]),
    }
}

/// Tells the operator what is wrong with the two files.
pub(super) fn check(world: &World) {
    for problem in custom_votes(world).1 {
        warn!("{}: {problem}", world.cvars.vote_custom_file.get());
    }
    let path = world.cvars.vote_maps_file.get();
    match read(&path) {
        Ok(None) => {}
        Ok(Some(list)) => {
            let installed = installed_maps();
            let is_missing = |name: &&str| lists::find(&installed, name).is_none();
            let missing: Vec<_> = lists::parse(&list).filter(is_missing).take(MAPS_PER_PAGE).collect();
            if !missing.is_empty() {
                warn!("{path} names maps that are not installed: {}", missing.join(", "));
            }
        }
        Err(problem) => warn!("{path}: {problem}; no map can be voted for"),
    }
}

/// `getmappage`. A page past the end is the first again, and with no maps its number is -1.
pub(crate) fn send_map_page(world: &mut World, id: ClientId, args: &Args) {
    let maps = maps(world);
    let pages: Vec<_> = maps.chunks(MAPS_PER_PAGE).collect();
    let number = usize::try_from(text::integer(args.get(1))).ok().filter(|&it| it < pages.len()).unwrap_or(0);
    let page = pages.get(number).map_or("-1".to_owned(), |page| format!("{number} {}", page.join(" ")));
    world.send(id, &format!("mappage {page}"));
}

pub(super) fn send_custom_names(world: &mut World, id: ClientId) {
    if world.clients[id].bot.is_none() {
        let names = names(&custom_votes(world).0);
        if !names.is_empty() {
            world.send(id, &format!("customvotes{names}"));
        }
    }
}

/// As many names as a command holds, each after a space.
pub(super) fn names(votes: &[CustomVote]) -> String {
    votes.iter().fold(String::new(), |all, vote| match all.len() + vote.name.len() < ROOM_FOR_NAMES {
        true => all + " " + &vote.name,
        false => all,
    })
}

fn read(path: &str) -> Result<Option<String>, String> {
    if path.is_empty() {
        return Ok(None);
    }
    match files::read_text(path) {
        Ok(text) => Ok(Some(text)),
        Err(FileError::NotFound) => Ok(None),
        Err(error) => Err(error.reason().to_owned()),
    }
}

fn installed_maps() -> Vec<String> {
    lists::installed().into_iter().filter(|map| is_word(map)).collect()
}

/// Clients put these names into their own console text, unquoted.
fn is_word(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\";\\/%".contains(&byte);
    (1..=MAX_NAME).contains(&name.len()) && name.bytes().all(is_plain)
}

fn parse_custom(text: &str) -> (Vec<CustomVote>, Vec<String>) {
    let (blocks, mistake) = catalog::parse(text);
    let (mut votes, mut problems) = (Vec::new(), Vec::new());
    for (index, block) in blocks.iter().enumerate() {
        match custom_vote(block) {
            Ok(vote) => votes.push(vote),
            Err(problem) => problems.push(format!("vote {} is left out: {problem}", index + 1)),
        }
    }
    problems.extend(mistake);
    (votes, problems)
}

fn custom_vote(block: &Info) -> Result<CustomVote, String> {
    const KEYS: [&str; 3] = ["votecommand", "displayname", "command"];
    if let Some((key, _)) = block.iter().find(|(key, _)| !KEYS.iter().any(|it| it.eq_ignore_ascii_case(key)))
    {
        return Err(format!("{key} is none of {}; a value with spaces needs quotes", KEYS.join(", ")));
    }
    let [name, question, command] = KEYS.map(|key| block.get(key).filter(|value| !value.is_empty()));
    let name = name.filter(|name| is_word(name)).ok_or("its votecommand is not one plain word")?;
    let command = command.ok_or("it has no command")?;
    let question = question.unwrap_or(command).chars().filter(|it| *it >= ' ').take(MAX_QUESTION).collect();
    Ok(CustomVote { name: name.to_owned(), question, command: command.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faulty_custom_vote_is_named_and_the_others_are_kept() {
        let (votes, problems) = parse_custom(
            "{\nvotecommand low\ncommand g_gravity 100\n}\n{\nVoteCommand \"fast\"\ncommand \"g_speed 500\"\n}\n{",
        );
        assert_eq!((names(&votes), votes[0].question.as_str()), (" fast".to_owned(), "g_speed 500"));
        assert!(problems[0].starts_with("vote 1 is left out: 100 is none of"), "{problems:?}");
        assert_eq!(problems[1], "line 9: the block is never closed");
    }
}
