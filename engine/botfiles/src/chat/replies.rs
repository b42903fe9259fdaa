//! Answers to chat that is not an order, chosen by the keys that it holds.

use harena_formats::{FormatError, text};

use super::line::Line;
use super::templates::{MAX_PHRASES, Pattern, Spans};
use super::words::{position, starts_with_words, word_starts};
use super::{Allowance, MAX_MESSAGE};
use crate::Source;

/// Some replies are only for bots of one gender.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Gender {
    /// `it` in a file.
    #[default]
    Neuter,
    /// `female` in a file.
    Female,
    /// `male` in a file.
    Male,
}

impl Gender {
    /// From the number that old modules use.
    pub fn from_number(number: i32) -> Self {
        match number {
            1 => Self::Female,
            2 => Self::Male,
            _ => Self::Neuter,
        }
    }
}

/// The bot that answers.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Speaker {
    /// What others call it.
    pub name: String,
    /// Its gender.
    pub gender: Gender,
}

#[derive(Debug, Default)]
pub struct Replies {
    file: String,
    replies: Vec<Reply>,
}

/// Fits when any one of its plain keys does, with all that are required and none that is forbidden.
#[derive(Debug)]
struct Reply {
    keys: Vec<(Role, Key)>,
    priority: f32,
    lines: Vec<Line>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Plain,
    /// `&`
    Required,
    /// `!`
    Forbidden,
}

#[derive(Debug)]
enum Key {
    /// `"words"`, anywhere in the message.
    Words(Vec<u8>),
    /// `("words", 0)`, for the whole message.
    Pattern(Pattern),
    /// `name`: the message names the bot.
    Named,
    /// `<"one", "another">`: the bot is among these.
    Among(Vec<Vec<u8>>),
    Gender(Gender),
}

/// What keys are tried on.
struct Hearing<'a> {
    message: &'a [u8],
    word_starts: Vec<usize>,
    name: Vec<u8>,
    is_named: bool,
    gender: Gender,
}

impl Replies {
    /// Reads `[key, ...] = priority { lines } ...`.
    pub fn read(&mut self, source: &mut Source) -> Result<(), FormatError> {
        self.file = source.place().0.to_owned();
        let mut allowance = Allowance::new(MAX_PHRASES);
        while source.more()? {
            source.expect("[")?;
            let mut keys = Vec::new();
            while !source.accept("]") {
                let role = [("&", Role::Required), ("!", Role::Forbidden)]
                    .into_iter()
                    .find(|(mark, _)| source.accept(mark));
                keys.push((role.map_or(Role::Plain, |(_, role)| role), Key::read(source, &mut allowance)?));
                source.accept(",");
            }
            source.expect("=")?;
            self.replies.push(Reply { keys, priority: source.float()?, lines: Line::read_block(source)? });
        }
        Ok(())
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    /// The lines of the last of the fitting replies with the highest priority, and what its keys caught.
    pub fn best(&self, speaker: &Speaker, message: &[u8]) -> Option<(&[Line], Spans)> {
        let name = text::encode(text::truncate(&speaker.name, MAX_MESSAGE));
        let is_named = !name.is_empty() && position(message, &name).is_some();
        let hearing = Hearing {
            message,
            word_starts: word_starts(message).collect(),
            name,
            is_named,
            gender: speaker.gender,
        };
        let fitting = self.replies.iter().filter_map(|reply| Some((reply, reply.fit(&hearing)?)));
        let (reply, spans) = fitting.max_by(|(a, _), (b, _)| a.priority.total_cmp(&b.priority))?;
        Some((&reply.lines, spans))
    }
}

impl Reply {
    fn fit(&self, hearing: &Hearing) -> Option<Spans> {
        let (mut spans, mut is_wanted) = (Spans::default(), false);
        for (role, key) in &self.keys {
            match (role, key.fit(hearing)) {
                (Role::Required, None) | (Role::Forbidden, Some(_)) => return None,
                (_, None) => {}
                (_, Some(caught)) => {
                    is_wanted |= *role == Role::Plain;
                    spans.iter_mut().zip(caught).for_each(|(span, caught)| *span = span.take().or(caught));
                }
            }
        }
        (is_wanted && !self.lines.is_empty()).then_some(spans)
    }
}

impl Key {
    fn read(source: &mut Source, allowance: &mut Allowance) -> Result<Self, FormatError> {
        let genders = [("it", Gender::Neuter), ("female", Gender::Female), ("male", Gender::Male)];
        Ok(if let Some((_, gender)) = genders.into_iter().find(|(word, _)| source.accept(word)) {
            Self::Gender(gender)
        } else if source.accept("name") {
            Self::Named
        } else if source.accept("(") {
            Self::Pattern(Pattern::read(source, ")", allowance)?)
        } else if source.accept("<") {
            let mut names = vec![allowance.phrase(source)?];
            while source.accept(",") {
                names.push(allowance.phrase(source)?);
            }
            source.expect(">")?;
            Self::Among(names)
        } else {
            Self::Words(allowance.phrase(source)?)
        })
    }

    fn fit(&self, hearing: &Hearing) -> Option<Spans> {
        let fits = match self {
            Self::Pattern(pattern) => return pattern.fit(hearing.message),
            Self::Words(words) => {
                hearing.word_starts.iter().any(|&start| starts_with_words(&hearing.message[start..], words))
            }
            Self::Named => hearing.is_named,
            Self::Among(names) => names.iter().any(|name| name.eq_ignore_ascii_case(&hearing.name)),
            Self::Gender(gender) => *gender == hearing.gender,
        };
        fits.then(Spans::default)
    }
}
