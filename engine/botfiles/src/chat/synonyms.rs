//! Groups of phrases that mean the same in some context.

use harena_formats::{FormatError, text};

use super::words::{plain, starts_with_words, synonym_starts, word_starts};
use super::{Allowance, MAX_MESSAGE};
use crate::{Random, Source};

const MAX_SYNONYMS: usize = 4096;
const MAX_NESTING: usize = 32;

#[derive(Debug, Default)]
pub struct Synonyms(Vec<Group>);

#[derive(Debug)]
struct Group {
    contexts: u32,
    /// Two or more. The first is the standard one.
    members: Vec<Synonym>,
}

#[derive(Debug)]
struct Synonym {
    /// Never empty.
    phrase: Vec<u8>,
    /// How often a bot uses it, beside the others.
    weight: f32,
}

impl Synonyms {
    /// Reads `CONTEXT { [("phrase", weight), ...] ... }`. A context inside another adds to it.
    pub fn read(&mut self, source: &mut Source) -> Result<(), FormatError> {
        let (mut open, mut allowance) = (Vec::new(), Allowance::new(MAX_SYNONYMS));
        while source.more()? {
            let contexts = open.last().copied().unwrap_or(0);
            if source.accept("[") {
                self.0.push(Group { contexts, members: read_members(source, &mut allowance)? });
            } else if !open.is_empty() && source.accept("}") {
                open.pop();
            } else if open.len() < MAX_NESTING {
                open.push(contexts | source.integer()? as u32);
                source.expect("{")?;
            } else {
                return Err(source.error(format_args!("contexts are nested over {MAX_NESTING} deep")));
            }
        }
        if open.is_empty() { Ok(()) } else { Err(source.unexpected("}")) }
    }

    /// Puts the first of each group in the place of the others.
    pub fn standardise(&self, text: &mut Vec<u8>, context: u32) {
        self.groups(context).for_each(|group| group.prefer(&group.members[0], text));
    }

    /// Puts one of each group, chosen by weight, in the place of the others.
    pub fn vary(&self, text: &mut Vec<u8>, context: u32, random: &mut Random) {
        for group in self.groups(context) {
            let mut left = random.unit() * group.members.iter().map(|member| member.weight).sum::<f32>();
            let chosen = group.members.iter().find(|member| {
                left -= member.weight;
                left < 0.0
            });
            chosen.into_iter().for_each(|chosen| group.prefer(chosen, text));
        }
    }

    /// Standardises each word once, so that two groups can trade "my" and "your".
    pub fn swap(&self, text: &[u8], context: u32) -> Vec<u8> {
        let (mut swapped, mut done) = (Vec::new(), 0);
        for start in word_starts(text) {
            if start < done {
                continue;
            }
            let is_here = |member: &&Synonym| starts_with_words(&text[start..], &member.phrase);
            let found = self.groups(context).find_map(|group| {
                let (standard, others) = group.members.split_first()?;
                others.iter().find(is_here).filter(|_| !is_here(&standard)).map(|other| (other, standard))
            });
            if let Some((other, standard)) = found {
                swapped.extend(text[done..start].iter().chain(&standard.phrase));
                done = start + other.phrase.len();
            }
        }
        swapped.extend(&text[done..]);
        swapped.truncate(MAX_MESSAGE);
        swapped
    }

    fn groups(&self, context: u32) -> impl Iterator<Item = &Group> {
        self.0.iter().filter(move |group| group.contexts & context != 0)
    }
}

impl Group {
    fn prefer(&self, chosen: &Synonym, text: &mut Vec<u8>) {
        for other in self.members.iter().filter(|&other| !std::ptr::eq(other, chosen)) {
            replace(text, &other.phrase, &chosen.phrase);
        }
    }
}

fn read_members(source: &mut Source, allowance: &mut Allowance) -> Result<Vec<Synonym>, FormatError> {
    let mut members = Vec::new();
    loop {
        source.expect("(")?;
        // A synonym ends up in what bots say, so it is held to the same rules.
        let phrase = plain(&text::decode(&allowance.phrase(source)?));
        if phrase.is_empty() {
            return Err(source.error("a synonym is empty"));
        }
        source.expect(",")?;
        members.push(Synonym { phrase, weight: source.float()?.max(0.0) });
        source.expect(")")?;
        if source.accept("]") {
            break;
        }
        source.expect(",")?;
    }
    if members.len() < 2 { Err(source.error("a group needs two synonyms or more")) } else { Ok(members) }
}

/// Replaces `old` wherever it is whole words and there is room. It stays where it is part of `new` already, so
/// that "quad damage" does not become "Quad Damage damage".
fn replace(text: &mut Vec<u8>, old: &[u8], new: &[u8]) {
    if !synonym_starts(text).any(|start| starts_with_words(&text[start..], old)) {
        return;
    }
    let (mut replaced, mut done, mut kept_until, mut length) = (Vec::new(), 0, 0, text.len());
    for start in synonym_starts(text) {
        if start < done {
            continue;
        } else if starts_with_words(&text[start..], new) {
            kept_until = start + new.len();
        }
        if start >= kept_until
            && starts_with_words(&text[start..], old)
            && length + new.len() <= MAX_MESSAGE + old.len()
        {
            replaced.extend(text[done..start].iter().chain(new));
            done = start + old.len();
            length = length + new.len() - old.len();
        }
    }
    replaced.extend(&text[done..]);
    *text = replaced;
}
