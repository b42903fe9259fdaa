//! What the files of bots say: how they fight, what they want, and how they talk.
//!
//! Paths are relative to `botfiles/`, as in `bots.txt`. The engine keeps weights and chat once it has read them, so
//! asking again is cheap. Each answer depends only on the files and the arguments: a seed makes every choice.

use serde::{Deserialize, Serialize};

use crate::bindings::{Mirror, bot_files, mirror_enum};
pub use crate::precompiler::ScriptError;

/// A bot's characteristics at one skill, by their numbers in `chars.h`.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Character(Vec<Option<Characteristic>>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Characteristic {
    Number(f32),
    Text(String),
}

impl Character {
    /// Reads a file such as `bots/sarge_c.c`. `skill` is from 1 to 5, and numbers are interpolated between the skills
    /// that the file has. What it lacks comes from `bots/default_c.c`.
    pub fn load(path: &str, skill: f32) -> Result<Self, ScriptError> {
        let lift = |characteristic| match characteristic {
            bot_files::Characteristic::Absent => None,
            bot_files::Characteristic::Number(number) => Some(Characteristic::Number(number)),
            bot_files::Characteristic::Text(text) => Some(Characteristic::Text(text)),
        };
        Ok(Self(bot_files::character(path, skill)?.into_iter().map(lift).collect()))
    }

    /// A characteristic that is a number.
    pub fn number(&self, index: usize) -> Option<f32> {
        match self.0.get(index)?.as_ref()? {
            Characteristic::Number(number) => Some(*number),
            Characteristic::Text(_) => None,
        }
    }

    /// A characteristic that is a name or a path.
    pub fn text(&self, index: usize) -> Option<&str> {
        match self.0.get(index)?.as_ref()? {
            Characteristic::Number(_) => None,
            Characteristic::Text(text) => Some(text),
        }
    }
}

/// What a bot's replies depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Gender {
    /// It.
    #[default]
    Neuter,
    /// She.
    Female,
    /// He.
    Male,
}

mirror_enum!(Gender = bot_files::Gender { Neuter, Female, Male });

/// How a line of chat is filled in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Wording<'a> {
    /// What its variables stand for, from number 0 on. More than 8 trap.
    pub variables: &'a [Option<&'a str>],
    /// The contexts of `syn.c` whose synonyms may be put in, as bits.
    pub synonyms: u32,
    /// Chooses among lines, random strings and synonyms.
    pub seed: u32,
}

impl Wording<'_> {
    fn lower(&self) -> bot_files::Wording {
        let variables = self.variables.iter().map(|variable| variable.map(str::to_owned)).collect();
        bot_files::Wording { variables, synonyms: self.synonyms, seed: self.seed }
    }
}

/// What a template of `match.c` makes of a message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meaning {
    /// The template's type, such as a request for help.
    pub kind: i32,
    /// Its subtype.
    pub subkind: i32,
    variables: Vec<Option<String>>,
}

impl Meaning {
    /// The part of the message that stands for one of the template's variables.
    pub fn variable(&self, index: usize) -> Option<&str> {
        self.variables.get(index)?.as_deref()
    }
}

/// The fuzzy weight of each of `names` that the file has: items by classname, or weapons by their names in
/// `weapons.c`. `inventory` is numbered as in `inv.h`. With a seed, each `balance` is drawn from its range, which
/// is how items are meant to be weighed. More than 256 numbers or 1,024 names trap.
pub fn weigh(
    path: &str,
    inventory: &[i32],
    names: &[impl AsRef<str>],
    seed: Option<u32>,
) -> Result<Vec<Option<f32>>, ScriptError> {
    let names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
    Ok(bot_files::weigh(path, inventory, &names, seed)?)
}

/// Which of `names` weighs most, if any weighs more than nothing; of equals, the first. This chooses a weapon.
/// It has the limits of [`weigh`].
pub fn heaviest(
    path: &str,
    inventory: &[i32],
    names: &[impl AsRef<str>],
) -> Result<Option<usize>, ScriptError> {
    let weights = weigh(path, inventory, names, None)?.into_iter().enumerate();
    let wanted = weights.filter_map(|(index, weight)| Some((index, weight.filter(|&weight| weight > 0.0)?)));
    Ok(wanted.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index))
}

/// The text of a new file of weights, which lies between two parents of the same form, and is then changed at random
/// by `mutation`, from 0 to 1. Written below `botfiles/`, it can be weighed and bred in its turn.
pub fn breed(mother: &str, father: &str, mutation: f32, seed: u32) -> Result<String, ScriptError> {
    Ok(bot_files::breed(mother, father, mutation, seed)?)
}

/// A line for an `occasion` such as `kill_rail`, from the chat called `name` in a file, if that has one.
pub fn compose(
    path: &str,
    name: &str,
    occasion: &str,
    wording: &Wording,
) -> Result<Option<String>, ScriptError> {
    Ok(bot_files::compose(path, name, occasion, &wording.lower())?)
}

/// The answer of the bot called `name` to `message`, if `rchat.c` has one. What the message matched fills the
/// variables that `wording` leaves open.
pub fn reply(
    message: &str,
    name: &str,
    gender: Gender,
    wording: &Wording,
) -> Result<Option<String>, ScriptError> {
    Ok(bot_files::reply(message, name, gender.lower(), &wording.lower())?)
}

/// What `message` means by the first template of `match.c` that fits it, among the contexts in the bits of
/// `templates`. Before that its spaces are tidied, and the synonyms in the contexts of `synonyms` are made one.
pub fn understand(message: &str, templates: u32, synonyms: u32) -> Option<Meaning> {
    let lift = |bot_files::Meaning { kind, subkind, variables }| Meaning { kind, subkind, variables };
    bot_files::understand(message, templates, synonyms).map(lift)
}
