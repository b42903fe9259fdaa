//! What bots say, and what they make of what they hear.
//!
//! A [`Language`] is shared by all bots, and each bot has its own [`Lines`] for occasions such as a kill. Neither
//! changes once it is loaded. A line is kept as pieces, never as text with escapes in it, so nothing that a player
//! types can be taken for one.

mod line;
mod lines;
mod replies;
mod state;
mod synonyms;
mod templates;
#[cfg(test)]
mod tests;
mod words;

use harena_formats::{FormatError, text};

pub use self::line::Recent;
use self::line::{Composer, Line, Randoms};
pub use self::lines::Lines;
use self::replies::Replies;
pub use self::replies::{Gender, Speaker};
pub use self::state::{Audience, ChatState, Inbox, Message};
use self::synonyms::Synonyms;
pub use self::templates::Match;
use self::templates::Templates;
pub use self::words::{find, tidy, tidy_chat};
use crate::{Loader, Random, Source};

/// The longest message, in bytes. Longer ones are cut.
pub const MAX_MESSAGE: usize = 255;

/// How many variables a line or a template has.
pub const VARIABLES: usize = 8;

/// How many lines are tried before giving up, when they use random strings that do not exist.
const ATTEMPTS: usize = 8;

/// The paths of a language's files, below `botfiles/`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LanguageFiles<'a> {
    /// Words that mean the same.
    pub synonyms: &'a str,
    /// Named lists from which lines draw.
    pub randoms: &'a str,
    /// The sentences that bots understand.
    pub templates: &'a str,
    /// Answers to other chat, unless bots are to give none.
    pub replies: Option<&'a str>,
}

impl Default for LanguageFiles<'_> {
    fn default() -> Self {
        Self { synonyms: "syn.c", randoms: "rnd.c", templates: "match.c", replies: Some("rchat.c") }
    }
}

/// What a bot needs, besides its files, to say something.
#[derive(Debug)]
pub struct Cue<'a> {
    /// What the numbers in a line stand for.
    pub variables: [Option<&'a str>; VARIABLES],
    /// The contexts whose synonyms may vary the wording, as bits.
    pub context: u32,
    /// The time in seconds.
    pub now: f32,
    /// What not to repeat. The chosen line is added.
    pub recent: &'a mut Recent,
    /// Makes every choice.
    pub random: &'a mut Random,
}

/// The synonyms, random strings, templates and replies that all bots share.
#[derive(Debug, Default)]
pub struct Language {
    synonyms: Synonyms,
    randoms: Randoms,
    templates: Templates,
    replies: Replies,
}

impl Language {
    /// A file that is missing or damaged is a warning, and what came before the damage is kept.
    pub fn load(loader: &mut Loader, files: &LanguageFiles) -> Self {
        let mut language = Self::default();
        let mut load = |path, read: &mut dyn FnMut(&mut Source) -> Result<(), FormatError>| {
            if let Err(fault) = loader.bot_source(path).and_then(|mut source| read(&mut source)) {
                loader.warn(fault);
            }
        };
        load(files.synonyms, &mut |source| language.synonyms.read(source));
        load(files.randoms, &mut |source| language.randoms.read(source));
        load(files.templates, &mut |source| language.templates.read(source));
        if let Some(path) = files.replies {
            load(path, &mut |source| language.replies.read(source));
        }
        language
    }

    /// `text` with each synonym of these contexts replaced by the first of its group, which is the one that
    /// templates use. It does not grow past [`MAX_MESSAGE`], and is left alone if it is longer already.
    pub fn replace_synonyms(&self, text: &str, context: u32) -> String {
        let mut bytes = text::encode(text);
        if bytes.len() <= MAX_MESSAGE {
            self.synonyms.standardise(&mut bytes, context);
        }
        text::decode(&bytes)
    }

    /// The first template of these contexts that fits the whole of `text`.
    pub fn find_match(&self, text: &str, context: u32) -> Option<Match> {
        self.templates.find(text::truncate(text, MAX_MESSAGE).trim_end_matches('\n'), context)
    }

    /// One of a bot's `lines` of this `kind`, if it has any.
    ///
    /// The text has no double quotes and no control characters. Fails if the lines cannot be put together.
    pub fn say(&self, lines: &Lines, kind: &str, cue: Cue) -> Result<Option<String>, FormatError> {
        let variables = cue.variables.map(|value| words::plain(value.unwrap_or_default()));
        self.choose(lines.of(kind), &variables, cue).map_err(|cause| FormatError::new(lines.file(), cause))
    }

    /// The same for an answer to `heard`, from the fitting reply with the highest priority.
    ///
    /// The cue's variables take the place of those that the reply's keys caught. In all of them the synonyms of
    /// `heard_context` are swapped, which turns "my" into "your".
    pub fn reply(
        &self,
        speaker: &Speaker,
        heard: &str,
        heard_context: u32,
        cue: Cue,
    ) -> Result<Option<String>, FormatError> {
        let heard = text::encode(text::truncate(heard, MAX_MESSAGE));
        let Some((lines, caught)) = self.replies.best(speaker, &heard) else { return Ok(None) };
        let variables = std::array::from_fn(|index| {
            let caught = text::decode(&heard[caught[index].clone().unwrap_or_default()]);
            self.synonyms.swap(&words::plain(cue.variables[index].unwrap_or(&caught)), heard_context)
        });
        self.choose(lines, &variables, cue).map_err(|cause| FormatError::new(self.replies.file(), cause))
    }

    fn choose(
        &self,
        lines: &[Line],
        variables: &[Vec<u8>; VARIABLES],
        cue: Cue,
    ) -> Result<Option<String>, String> {
        let mut outcome = Ok(None);
        for line in cue.recent.rank(lines, cue.now, cue.random).into_iter().take(ATTEMPTS) {
            match Composer::new(&self.randoms, variables, cue.random).compose(line) {
                Ok(mut bytes) => {
                    cue.recent.note(line, cue.now);
                    self.synonyms.vary(&mut bytes, cue.context, cue.random);
                    bytes.retain(|&byte| byte != words::SHIELD);
                    return Ok(Some(text::decode(&bytes)));
                }
                Err(cause) => outcome = Err(cause),
            }
        }
        outcome
    }
}

/// Counts the phrases in a file, since a message may be compared with them all.
struct Allowance {
    limit: usize,
    used: usize,
}

impl Allowance {
    fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    /// Reads a string as bytes.
    fn phrase(&mut self, source: &mut Source) -> Result<Vec<u8>, FormatError> {
        let phrase = source.string()?;
        self.used += 1;
        if self.used > self.limit {
            return Err(source.error(format_args!("the file has over {} phrases", self.limit)));
        }
        Ok(text::encode(&phrase))
    }
}
