//! The parts joined into the one library that old games expect, with everything behind checked handles.

mod bots;
mod cast;
mod entities;
mod handles;
mod shelf;
mod sources;
mod terrain;
mod variables;

use std::collections::HashSet;
use std::sync::Arc;

use harena_botfiles::chat::{ChatState, Language, LanguageFiles, Lines, Recent};
use harena_botfiles::{Character, ItemConfig, Loader, Random, WeaponConfig, Weights};
use harena_collision::CollisionMap;
use harena_formats::FormatError;

pub use self::bots::{Remark, Traveller, Wish};
pub use self::cast::Cast;
pub use self::entities::{Entities, Known, Report};
pub use self::handles::{Handles, Slip};
use self::shelf::Shelf;
pub use self::sources::Sources;
use self::terrain::Terrain;
pub use self::variables::Variables;
use crate::goals::{Goals, Places};
use crate::moves::Input;

/// How many different warnings are given of faults that recur.
const MAX_RECURRING: usize = 256;

/// Gives the bytes of the file at a path, or says why it cannot.
pub type Files<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Something that the library has to tell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    /// What is wrong with a file, for whoever runs the server.
    Warning(String),
    /// A detail for the bot log.
    Detail(String),
}

/// The file without which the library could not be set up. A [`Note`] says why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    /// `weapons.c`, or what the game has named in its place.
    Weapons,
    /// `items.c`, likewise.
    Items,
}

/// All that the engine keeps for an old game's bots on one map.
///
/// Whatever has not been loaded is empty, so any call may come at any time.
pub struct Library {
    /// The game's settings. Most are read when it is set up, or when the map is loaded.
    pub variables: Variables,
    /// The game's own use of the precompiler. Its macros apply to the library's files too.
    pub sources: Sources,
    /// The loaded characters.
    pub cast: Cast,
    /// What each bot has heard, and is about to say.
    pub chats: Handles<ChatState>,
    /// What each bot is after.
    pub goals: Handles<Goals>,
    /// How each bot is getting there.
    pub travellers: Handles<Traveller>,
    /// Each bot's taste in weapons.
    pub arsenals: Handles<Option<Arc<Weights>>>,
    /// The library's only randomness.
    pub random: Random,
    /// What is yet to be printed.
    pub notes: Vec<Note>,
    /// The recurring faults that have been warned of.
    warned: HashSet<String>,
    is_set_up: bool,
    language: Language,
    weapons: WeaponConfig,
    items: Arc<ItemConfig>,
    weights: Shelf<Weights>,
    lines: Shelf<Lines>,
    recent: Recent,
    terrain: Terrain,
    places: Places,
    entities: Entities,
    /// By client.
    inputs: Vec<Input>,
    now: f32,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            variables: Variables::default(),
            sources: Sources::default(),
            cast: Cast::default(),
            chats: Handles::new("chat state"),
            goals: Handles::new("goal state"),
            travellers: Handles::new("move state"),
            arsenals: Handles::new("weapon state"),
            random: Random::default(),
            notes: Vec::new(),
            warned: HashSet::new(),
            is_set_up: false,
            language: Language::default(),
            weapons: WeaponConfig::default(),
            items: Arc::default(),
            weights: Shelf::default(),
            lines: Shelf::default(),
            recent: Recent::default(),
            terrain: Terrain::default(),
            places: Places::default(),
            entities: Entities::default(),
            inputs: Vec::new(),
            now: 0.0,
        }
    }
}

impl Library {
    /// Makes ready for a game that is about to start. What the last one had of its bots goes, as a fault may have
    /// left it in any state. The set-up and the map stay, since a game that restarts does not repeat those.
    pub fn begin_game(&mut self, seed: u64) {
        self.random = Random::new(seed);
        self.sources.open.clear();
        self.cast.free_all();
        self.chats.clear();
        self.goals.clear();
        self.travellers.clear();
        self.arsenals.clear();
        self.inputs.clear();
        self.entities.start_frame();
        self.terrain.reset_areas();
    }

    /// Reads the files that all bots share. A damaged chat file costs only what is in it.
    pub fn set_up(&mut self, files: Files<'_>) -> Result<(), Lack> {
        let names = ["weaponconfig", "itemconfig", "synfile", "rndfile", "matchfile", "rchatfile"];
        let [weapons, items, synonyms, randoms, templates, replies] =
            names.map(|name| self.variables.text(name).to_owned());
        let language = LanguageFiles {
            synonyms: &synonyms,
            randoms: &randoms,
            templates: &templates,
            replies: (!self.variables.is_on("nochat")).then_some(&replies),
        };
        self.weapons =
            self.load(files, |loader| WeaponConfig::load(loader, &weapons)).ok_or(Lack::Weapons)?;
        self.items = self.load(files, |loader| ItemConfig::load(loader, &items)).ok_or(Lack::Items)?.into();
        self.language = self.load(files, |loader| Ok(Language::load(loader, &language))).unwrap_or_default();
        self.is_set_up = true;
        Ok(())
    }

    /// Whether [`Self::set_up`] has succeeded.
    pub fn is_set_up(&self) -> bool {
        self.is_set_up
    }

    /// Forgets everything, variables and macros included. Only open sources stay so.
    pub fn shut_down(&mut self) {
        let old = std::mem::take(self);
        (self.sources.open, self.random, self.notes) = (old.sources.open, old.random, old.notes);
    }

    /// Moves the clock on to `time`, in seconds. Entities are to be reported next.
    pub fn start_frame(&mut self, time: f32) {
        if time.is_finite() {
            self.now = time;
        }
        self.entities.start_frame();
        self.terrain.start_frame();
    }

    /// The time of the latest frame.
    pub fn now(&self) -> f32 {
        self.now
    }

    /// Takes the game's word for how an entity is in this frame.
    pub fn report(&mut self, entity: i32, report: Report, map: &CollisionMap) -> Result<(), Slip> {
        self.entities.take(entity, report, map, self.now)
    }

    /// What has been reported.
    pub fn entities(&self) -> &Entities {
        &self.entities
    }

    /// The synonyms, match templates and replies.
    pub fn language(&self) -> &Language {
        &self.language
    }

    /// The weapons that bots know.
    pub fn weapons(&self) -> &WeaponConfig {
        &self.weapons
    }

    /// The handle of the character in `file` at a `skill`. If there is none, a [`Note`] says why.
    pub fn load_character(&mut self, file: &str, skill: f32, files: Files<'_>) -> Result<Option<i32>, Slip> {
        if self.shares_files()
            && let Some(handle) = self.cast.share(file, skill)
        {
            return Ok(Some(handle));
        }
        let character = self.load(files, |loader| Character::load(loader, file, skill));
        character.map(|character| self.cast.add(file, skill, character)).transpose()
    }

    /// The item or weapon weights in `file`. If there are none, a [`Note`] says why.
    pub fn load_weights(&mut self, file: &str, files: Files<'_>) -> Option<Arc<Weights>> {
        self.weights.find(file, "").filter(|_| self.shares_files()).or_else(|| {
            let weights = self.load(files, |loader| Weights::load(loader, file))?;
            let bytes = weights.bytes();
            let shelved = self.weights.put(file, "", weights, bytes);
            self.unless_failed(shelved)
        })
    }

    /// The chat called `name` in `file`. If there is none, a [`Note`] says why.
    pub fn load_lines(&mut self, file: &str, name: &str, files: Files<'_>) -> Option<Arc<Lines>> {
        self.lines.find(file, name).filter(|_| self.shares_files()).or_else(|| {
            let lines = self.load(files, |loader| Lines::load(loader, file, name))?;
            let bytes = lines.bytes();
            let shelved = self.lines.put(file, name, lines, bytes);
            self.unless_failed(shelved)
        })
    }

    /// Whoever is working on a bot's files wants them read anew each time.
    fn shares_files(&self) -> bool {
        !self.variables.is_on("bot_reloadcharacters")
    }

    fn load<T>(
        &mut self,
        files: Files<'_>,
        load: impl FnOnce(&mut Loader<'_>) -> Result<T, FormatError>,
    ) -> Option<T> {
        let mut loader = Loader::new(files, &self.sources.defines);
        let loaded = load(&mut loader);
        self.notes.extend(loader.take_warnings().iter().map(|warning| Note::Warning(warning.to_string())));
        self.unless_failed(loaded)
    }

    /// For a fault that a game may meet in every frame.
    fn warn_once(&mut self, warning: String) {
        if self.warned.len() < MAX_RECURRING && self.warned.insert(warning.clone()) {
            self.notes.push(Note::Warning(warning));
        }
    }

    fn unless_failed<T>(&mut self, outcome: Result<T, FormatError>) -> Option<T> {
        outcome.map_err(|error| self.notes.push(Note::Warning(error.to_string()))).ok()
    }
}
