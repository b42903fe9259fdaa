//! The `bot-files` interface.

use std::collections::HashMap;
use std::sync::Arc;

use harena_botfiles::chat::{
    self, Cue, Language, LanguageFiles, Lines, MAX_MESSAGE, Recent, Speaker, VARIABLES,
};
use harena_botfiles::{
    Character, Defines, INVENTORY_SLOTS, Loader, MAX_FILE_BYTES, Random, TRAITS, Trait, Weights,
};
use harena_common::Common;
use harena_console::ModuleKind;
use harena_formats::FormatError;
use harena_formats::text::{self, narrow};
use wasmtime::Result;

use super::GameContext;
use crate::component::at_most;
use crate::component::bindings::bot_files as wit;
use crate::component::geometry::finite_number;
use crate::component::precompiler::{self, file_name};
use crate::host::Checked;

const MAX_NAMES: usize = 1024;
/// What is kept of files. A game that reads more starts again with none.
const MAX_KEPT_BYTES: usize = 32 << 20;
/// What a file is taken to need for its name, or for its error.
const ENTRY_BYTES: usize = 16 << 10;

type Read<T> = Result<T, FormatError>;
type Answer<T> = Result<Result<T, wit::ScriptError>>;

/// The files that a game has had read. Faulty ones are kept too, since a game may ask for them in every frame.
#[derive(Default)]
pub(super) struct Kept {
    /// By their paths, in lower case.
    weights: HashMap<String, Read<Arc<Weights>>>,
    /// By their paths and names, in lower case.
    chats: HashMap<(String, String), Read<Arc<Lines>>>,
    language: Option<Language>,
    bytes: usize,
}

/// Those files, and the means to read more.
struct Files<'a> {
    kept: &'a mut Kept,
    common: &'a mut Common,
}

impl wit::Host for GameContext {
    fn character(&mut self, path: String, skill: f32) -> Answer<Vec<wit::Characteristic>> {
        let character = self.with_files("character", |files| {
            let skill = finite_number(skill)?.clamp(1.0, 5.0);
            Ok(load(files.common, |loader| Character::load(loader, &file_name(path), skill)))
        })?;
        let characteristic = |known: Option<&Trait>| match known {
            None => wit::Characteristic::Absent,
            Some(Trait::Integer(number)) => wit::Characteristic::Number(*number as f32),
            Some(Trait::Float(number)) => wit::Characteristic::Number(*number),
            Some(Trait::Text(text)) => wit::Characteristic::Text(text.clone()),
        };
        Ok(character
            .map(|it| (0..TRAITS).map(|index| characteristic(it.get(index))).collect())
            .map_err(Into::into))
    }

    fn weigh(
        &mut self,
        path: String,
        inventory: Vec<i32>,
        names: Vec<String>,
        seed: Option<u32>,
    ) -> Answer<Vec<Option<f32>>> {
        let weights = self.with_files("weigh", |mut files| {
            at_most(INVENTORY_SLOTS, "numbers", inventory.len())?;
            at_most(MAX_NAMES, "names", names.len())?;
            Ok(files.weights(path))
        })?;
        let weights = match weights {
            Ok(weights) => weights,
            Err(error) => return Ok(Err(error.into())),
        };
        let mut random = seed.map(|seed| Random::new(seed.into()));
        let weigh = |name| {
            self.check_time()?;
            Ok(weights.find(&narrow(name)).map(|id| match &mut random {
                Some(random) => weights.weigh_undecided(id, &inventory, random),
                None => weights.weigh(id, &inventory),
            }))
        };
        names.into_iter().map(weigh).collect::<Result<_>>().map(Ok)
    }

    fn breed(&mut self, mother: String, father: String, mutation: f32, seed: u32) -> Answer<String> {
        self.with_files("breed", |mut files| {
            let child = files.breed(mother, file_name(father), finite_number(mutation)?, seed);
            Ok(child.map_err(Into::into))
        })
    }

    fn compose(
        &mut self,
        path: String,
        name: String,
        occasion: String,
        wording: wit::Wording,
    ) -> Answer<Option<String>> {
        self.with_files("compose", |mut files| {
            let line = with_cue(wording, |cue| {
                let lines = files.chat(path, &message(name))?;
                files.language().say(&lines, &message(occasion), cue)
            })?;
            Ok(line.map_err(Into::into))
        })
    }

    fn reply(
        &mut self,
        heard: String,
        name: String,
        gender: wit::Gender,
        wording: wit::Wording,
    ) -> Answer<Option<String>> {
        let gender = match gender {
            wit::Gender::Neuter => chat::Gender::Neuter,
            wit::Gender::Female => chat::Gender::Female,
            wit::Gender::Male => chat::Gender::Male,
        };
        let (speaker, context) = (Speaker { name: message(name), gender }, wording.synonyms);
        self.with_files("reply", |mut files| {
            let line =
                with_cue(wording, |cue| files.language().reply(&speaker, &message(heard), context, cue))?;
            Ok(line.map_err(Into::into))
        })
    }

    fn understand(&mut self, heard: String, templates: u32, synonyms: u32) -> Result<Option<wit::Meaning>> {
        self.with_files("understand", |mut files| {
            let language = files.language();
            let plain = language.replace_synonyms(&chat::tidy_chat(&message(heard)), synonyms);
            Ok(language.find_match(&plain, templates).map(|found| wit::Meaning {
                kind: found.kind,
                subkind: found.subkind,
                variables: (0..VARIABLES).map(|index| found.variable(index)).collect(),
            }))
        })
    }
}

impl GameContext {
    fn with_files<R>(&mut self, name: &'static str, body: impl FnOnce(Files) -> Checked<R>) -> Result<R> {
        self.syscall(name, |engine| {
            let kept = &mut engine.local.bot_files;
            if std::mem::take(&mut engine.services.has_written_bot_file) || kept.bytes > MAX_KEPT_BYTES {
                *kept = Kept::default();
            }
            body(Files { kept, common: engine.common })
        })
    }
}

impl Files<'_> {
    fn weights(&mut self, path: String) -> Read<Arc<Weights>> {
        let (path, Kept { weights, bytes, .. }) = (file_name(path), &mut *self.kept);
        let entry = weights.entry(path.to_ascii_lowercase()).or_insert_with(|| {
            let read = load(self.common, |loader| Weights::load(loader, &path));
            *bytes += ENTRY_BYTES + read.as_ref().map_or(0, Weights::bytes);
            read.map(Arc::new)
        });
        entry.clone()
    }

    fn breed(&mut self, mother: String, father: String, mutation: f32, seed: u32) -> Read<String> {
        let parents = [self.weights(mother)?, self.weights(father.clone())?];
        let refusal = |cause: String| FormatError::new(&format!("botfiles/{father}"), cause);
        let mut child = Weights::clone(&parents[0]);
        child.breed(&parents[0], &parents[1]).map_err(|unlike| refusal(unlike.to_string()))?;
        child.mutate(mutation, &mut Random::new(seed.into()));
        Some(child.to_string()).filter(|text| text.len() <= MAX_FILE_BYTES).ok_or_else(|| {
            refusal(format!("its child would be over the limit of {} MiB", MAX_FILE_BYTES >> 20))
        })
    }

    fn chat(&mut self, path: String, name: &str) -> Read<Arc<Lines>> {
        let (path, Kept { chats, bytes, .. }) = (file_name(path), &mut *self.kept);
        let entry =
            chats.entry((path.to_ascii_lowercase(), name.to_ascii_lowercase())).or_insert_with(|| {
                let read = load(self.common, |loader| Lines::load(loader, &path, name));
                *bytes += ENTRY_BYTES + read.as_ref().map_or(0, Lines::bytes);
                read.map(Arc::new)
            });
        entry.clone()
    }

    fn language(&mut self) -> &Language {
        let read = || load(self.common, |loader| Language::load(loader, &LanguageFiles::default()));
        self.kept.language.get_or_insert_with(read)
    }
}

fn load<T>(common: &mut Common, work: impl FnOnce(&mut Loader) -> T) -> T {
    precompiler::load(common, ModuleKind::Game, "", &Defines::default(), work)
}

/// Text from a module, cut to the length of a line of chat.
fn message(text: String) -> String {
    text::truncate(&narrow(text), MAX_MESSAGE).to_owned()
}

/// Nothing counts as said recently, so that an answer depends on its arguments alone.
fn with_cue<T>(wording: wit::Wording, speak: impl FnOnce(Cue) -> T) -> Checked<T> {
    at_most(VARIABLES, "variables", wording.variables.len())?;
    let texts: Vec<_> = wording.variables.into_iter().map(|variable| variable.map(message)).collect();
    Ok(speak(Cue {
        variables: std::array::from_fn(|index| texts.get(index)?.as_deref()),
        context: wording.synonyms,
        now: 0.0,
        recent: &mut Recent::default(),
        random: &mut Random::new(wording.seed.into()),
    }))
}
