//! A bot's character: numbered traits, such as its name and its aim, at some level of skill.

use harena_formats::FormatError;

use crate::loader::BOT_FOLDER;
use crate::{Kind, Loader, Source};

/// Traits are numbered from 0 up to this. `chars.h` among the bots' files names them.
pub const TRAITS: usize = 80;

/// Stands in for a file, a skill or a trait that is missing.
const DEFAULT_FILE: &str = "bots/default_c.c";

/// The skills that are read from a file. The others are blended from these.
const STORED_SKILLS: [i32; 3] = [1, 4, 5];

/// One value of a character.
#[derive(Debug, Clone, PartialEq)]
pub enum Trait {
    /// Written without a point. It is not blended between skills.
    Integer(i32),
    /// Written with a point. It is finite.
    Float(f32),
    /// A name, or the path of another of the bot's files.
    Text(String),
}

/// A bot's traits at one level of skill.
#[derive(Debug, Clone, PartialEq)]
pub struct Character {
    skill: f32,
    traits: Vec<Option<Trait>>,
}

impl Character {
    /// Loads `file`, a path below `botfiles/`, at a `skill` that is brought within 1 to 5.
    ///
    /// What is missing or damaged comes from the default character, with a warning unless it is a single trait.
    /// Fails only if that is of no use either.
    pub fn load(loader: &mut Loader, file: &str, skill: f32) -> Result<Self, FormatError> {
        let skill = if skill.is_nan() { 1.0 } else { skill.clamp(1.0, 5.0) };
        let (own, default) = (Sheet::load(loader, file), Sheet::load(loader, DEFAULT_FILE));
        let mut at = |skill: i32| {
            let found = own.at(skill).or_else(|| {
                loader.warn(own.lack(skill));
                default.at(skill).or(own.skills.first()).or(default.skills.first())
            });
            let fallback = default.at(skill).or(default.skills.first());
            found.map(|found| found.completed_from(fallback)).ok_or_else(|| own.lack(skill))
        };
        let [low, middle, high] = STORED_SKILLS;
        let character = if STORED_SKILLS.iter().any(|&stored| stored as f32 == skill) {
            at(skill as i32)?
        } else if skill < middle as f32 {
            at(low)?.blend(&at(middle)?, skill)
        } else {
            at(middle)?.blend(&at(high)?, skill)
        };
        own.fault.into_iter().chain(default.fault).for_each(|fault| loader.warn(fault));
        Ok(character)
    }

    /// The skill that it has, which is the one asked for unless no file had that.
    pub fn skill(&self) -> f32 {
        self.skill
    }

    /// A trait, if it is set.
    pub fn get(&self, index: usize) -> Option<&Trait> {
        self.traits.get(index)?.as_ref()
    }

    /// A trait that is a number of either kind.
    pub fn float(&self, index: usize) -> Option<f32> {
        match *self.get(index)? {
            Trait::Integer(value) => Some(value as f32),
            Trait::Float(value) => Some(value),
            Trait::Text(_) => None,
        }
    }

    /// The whole part of a trait that is a number.
    pub fn integer(&self, index: usize) -> Option<i32> {
        match *self.get(index)? {
            Trait::Integer(value) => Some(value),
            Trait::Float(value) => Some(value as i32),
            Trait::Text(_) => None,
        }
    }

    /// A trait that is text.
    pub fn text(&self, index: usize) -> Option<&str> {
        match self.get(index)? {
            Trait::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Reads `skill N { ... }`.
    fn read(source: &mut Source) -> Result<Self, FormatError> {
        source.expect("skill")?;
        let mut character = Self { skill: source.float()?.trunc(), traits: vec![None; TRAITS] };
        source.expect("{")?;
        while !source.accept("}") {
            let index = source.integer()?;
            let slot = match usize::try_from(index).ok().and_then(|index| character.traits.get_mut(index)) {
                Some(slot @ None) => slot,
                Some(_) => return Err(source.error(format_args!("trait {index} is given twice"))),
                None => {
                    return Err(
                        source.error(format_args!("trait {index} is not between 0 and {}", TRAITS - 1))
                    );
                }
            };
            *slot = Some(Trait::read(source)?);
        }
        Ok(character)
    }

    fn completed_from(&self, other: Option<&Self>) -> Self {
        let traits = (0..TRAITS).map(|index| self.get(index).or_else(|| other?.get(index)).cloned());
        Self { skill: self.skill, traits: traits.collect() }
    }

    fn blend(mut self, higher: &Self, skill: f32) -> Self {
        let share = (skill - self.skill) / (higher.skill - self.skill);
        // Stand-ins can have the same skill, or lie on one side of it.
        let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 };
        for (index, own) in self.traits.iter_mut().enumerate() {
            if let (Some(Trait::Float(own)), Some(higher)) = (own, higher.float(index)) {
                let blended = *own + (higher - *own) * share;
                *own = if blended.is_finite() { blended } else { *own };
            }
        }
        Self { skill, ..self }
    }
}

impl Trait {
    fn read(source: &mut Source) -> Result<Self, FormatError> {
        let sign = if source.accept("-") { -1 } else { 1 };
        match source.take_if(|token| token.kind == Kind::Number || (token.kind == Kind::String && sign == 1))
        {
            Some(token) if token.kind == Kind::String => Ok(Self::Text(token.text().to_owned())),
            Some(token) if token.is_integer() => Ok(Self::Integer(token.integer().wrapping_mul(sign))),
            Some(token) => Ok(Self::Float(token.float() * sign as f32)),
            None => Err(source.unexpected("a number or a string")),
        }
    }
}

/// What one file holds, up to any fault.
struct Sheet {
    path: String,
    skills: Vec<Character>,
    fault: Option<FormatError>,
}

impl Sheet {
    fn load(loader: &mut Loader, file: &str) -> Self {
        let mut sheet = Self { path: format!("{BOT_FOLDER}{file}"), skills: Vec::new(), fault: None };
        sheet.fault = loader.bot_source(file).and_then(|mut source| sheet.read(&mut source)).err();
        sheet
    }

    fn read(&mut self, source: &mut Source) -> Result<(), FormatError> {
        while source.more()? {
            let character = Character::read(source)?;
            let skill = character.skill as i32;
            if self.skills.is_empty() || (STORED_SKILLS.contains(&skill) && self.at(skill).is_none()) {
                self.skills.push(character);
            }
        }
        Ok(())
    }

    fn at(&self, skill: i32) -> Option<&Character> {
        self.skills.iter().find(|character| character.skill == skill as f32)
    }

    /// Why `skill` is not there.
    fn lack(&self, skill: i32) -> FormatError {
        self.fault.clone().unwrap_or_else(|| FormatError::new(&self.path, format!("it has no skill {skill}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{warnings, with_files, with_installed};

    const DEFAULT: &str =
        r#"skill 1 { 0 "Anon" 1 0.0 3 0.1 } skill 4 { 0 "Anon" 1 0.0 3 0.4 } skill 5 { 0 "Anon" 3 0.5 }"#;

    fn load(text: &str, skill: f32) -> (Character, Vec<String>) {
        with_files(&[(DEFAULT_FILE, DEFAULT), ("ana.c", text)], |loader| {
            (Character::load(loader, "ana.c", skill).unwrap(), warnings(loader))
        })
    }

    #[test]
    fn floats_are_blended_and_the_rest_comes_from_the_lower_skill() {
        let text = r#"skill 1 { 0 "Ana" 1 0.25 2 100 } SKILL 4 { 0 "Anna" 1 1 2 400 } skill 5 { 1 -2.0 }"#;
        let (ana, warnings) = load(text, 2.5);
        assert_eq!(
            (ana.text(0), ana.float(1), ana.integer(2), ana.skill()),
            (Some("Ana"), Some(0.625), Some(100), 2.5)
        );
        assert_eq!(ana.float(3), Some(0.25), "a missing trait is the default's");
        assert_eq!((ana.float(0), ana.text(1), ana.get(4), ana.get(usize::MAX)), (None, None, None, None));
        assert!(warnings.is_empty());

        let skills = [f32::NAN, -3.0, 4.0, f32::INFINITY].map(|skill| load(text, skill).0.float(1).unwrap());
        assert_eq!(skills, [0.25, 0.25, 1.0, -2.0]);
    }

    #[test]
    fn the_default_stands_in_for_what_is_damaged_and_the_cause_is_named() {
        for (text, cause) in [
            ("skill 1 { }", "it has no skill 4"),
            ("skill 4 {\n80 1 }", "line 2: trait 80 is not between 0 and 79"),
            ("skill 4 { 1 1 1 2 }", "line 1: trait 1 is given twice"),
            ("skill 4 { AIM 1 }", "line 1: expected a whole number, found AIM"),
            ("skill 4 { 1", "line 1: expected a number or a string, found the end of the file"),
        ] {
            let (ana, warnings) = load(text, 4.0);
            assert_eq!((ana.text(0), warnings), (Some("Anon"), vec![format!("botfiles/ana.c: {cause}")]));
        }
    }

    #[test]
    fn without_a_default_any_skill_will_do_but_no_file_will_not() {
        with_files(&[("ana.c", "skill 3 { 1 0.5 }")], |loader| {
            assert_eq!(Character::load(loader, "ana.c", 2.0).unwrap().float(1), Some(0.5));
            assert_eq!(
                Character::load(loader, "bo.c", 2.0).unwrap_err().to_string(),
                "botfiles/bo.c: not found"
            );
        });
    }

    #[test]
    fn every_installed_character_loads_at_every_skill() {
        with_installed(|loader, vfs| {
            let files = vfs.list("botfiles/bots", "_c.c");
            assert!(files.len() > 20, "{files:?}");
            for (file, skill) in files.iter().flat_map(|file| [1.0, 3.0, 4.5].map(|skill| (file, skill))) {
                let character = Character::load(loader, &format!("bots/{file}"), skill).unwrap();
                assert!((0..49).all(|index| character.get(index).is_some()), "{file}");
            }
            assert_eq!(Character::load(loader, "BOTS/Sarge_C.c", 2.0).unwrap().text(0), Some("Sarge"));
            assert_eq!(warnings(loader), [""; 0]);
        });
    }
}
