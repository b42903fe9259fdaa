//! A recording as a file.
//!
//! Its parts are the [`About`], the module, the names of a QVM's functions, the image of memory that it begins
//! with, any number of reels of whole calls, and the [`Ending`].

use std::fmt;

use harena_console::ModuleKind;
use harena_formats::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Taped;
use super::replay::for_reader;
use crate::envelope::{EnvelopeError, Format, Part, Sealer};
use crate::runtime::MAX_MODULE_BYTES;
use crate::{Fault, Source};

/// No recording is larger.
pub const MAX_RECORDING_BYTES: usize = 1 << 30;

const FORMAT: Format = Format { name: "recording", magic: *b"HRN-PLAY", version: 1 };

const MAX_NOTE_BYTES: usize = 256 << 10;

/// A recording whose file is whole.
pub struct Recording<'a> {
    /// Where it is from.
    pub about: About,
    /// The game that was recorded. It has no permissions, whatever it had then.
    pub module: Source,
    pub(super) image: Part<'a>,
    pub(super) reels: Vec<Part<'a>>,
    pub(super) ending: Ending,
}

/// Where a recording is from. It holds nothing that the game could not have asked for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct About {
    /// The engine's name and version.
    pub engine: String,
    /// The mod's folder.
    pub game: String,
    /// The map.
    pub map: String,
    /// When the file was begun.
    pub date: String,
}

/// How a recording ends. One that was cut off says nothing.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ending {
    pub state: Option<StateHash>,
    /// The cause, and the backtrace.
    pub fault: Option<(String, Vec<String>)>,
}

/// The start of the SHA-256 of a module's whole memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateHash([u8; 16]);

impl<'a> Recording<'a> {
    /// Checks a file, and reads all but its cues.
    pub fn parse(file: &'a [u8]) -> Result<Self, EnvelopeError> {
        let parts = FORMAT.open(file)?;
        let [about, module, symbols, image, reels @ .., ending] = &parts[..] else {
            return Err(EnvelopeError::Damaged("some of its parts are missing".to_owned()));
        };
        let module = module.unpack("its module", MAX_MODULE_BYTES)?;
        let symbols = text::decode(&symbols.unpack("its list of functions", MAX_MODULE_BYTES)?);
        Ok(Self {
            about: note(*about, "its heading")?,
            module: Source::new(ModuleKind::Game, "the recorded module".to_owned(), module)
                .with_symbols(symbols),
            image: *image,
            reels: reels.to_vec(),
            ending: note(*ending, "its ending")?,
        })
    }
}

impl About {
    /// The parts of a file that come before the reels.
    pub(super) fn begin(&self, source: &Source, image: &[u8]) -> Sealer {
        let mut file = FORMAT.begin();
        let symbols = text::encode(text::truncate(source.symbols().unwrap_or_default(), MAX_MODULE_BYTES));
        [&encode(self), source.bytes(), &symbols, image].into_iter().for_each(|part| file.add(part));
        file
    }
}

impl fmt::Display for About {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { engine, game, map, date } = self;
        f.write_str(&for_reader(&format!("{game} on {map}, recorded by {engine} on {date}")))
    }
}

impl Ending {
    /// The module's name and the remedy are left out, since they tell of the machine's folders.
    pub fn of(fault: &Fault) -> Self {
        Self { state: None, fault: Some((fault.cause.clone(), fault.backtrace.clone())) }
    }

    pub fn seal(&self, mut file: Sealer) -> Vec<u8> {
        file.add(&encode(self));
        file.seal()
    }
}

impl StateHash {
    pub(super) fn of(game: &mut dyn Taped) -> Option<Self> {
        let mut hash = None;
        game.look(&mut |memory, _| hash = Sha256::digest(memory).first_chunk().copied().map(Self));
        hash
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

fn encode(note: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(note).expect("a note is plain data")
}

fn note<T: DeserializeOwned>(part: Part<'_>, what: &str) -> Result<T, EnvelopeError> {
    postcard::from_bytes(&part.unpack(what, MAX_NOTE_BYTES)?)
        .map_err(|_| EnvelopeError::Damaged(format!("{what} makes no sense")))
}
