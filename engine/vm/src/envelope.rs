//! The container of recordings and saved games.
//!
//! A file is eight bytes that name its format, a version, any number of parts, and the SHA-256 of all that. A
//! part is its length, its length when deflated, and the deflated bytes. Numbers are 32 bits, little-endian.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use harena_formats::text;
use sha2::{Digest, Sha256};

const MAX_PARTS: usize = 1 << 20;

/// A saved game. Its first part is a heading in MessagePack.
pub const SAVED_GAME: Format = Format { name: "saved game", magic: *b"HRN-SAVE", version: 1 };
/// The most bytes in that heading.
pub const MAX_SAVE_HEADING: usize = 4 << 20;
/// Where saved games lie.
pub const SAVE_FOLDER: &str = "saves";
/// What their names end in.
pub const SAVE_EXTENSION: &str = ".save";

/// What a file holds.
pub struct Format {
    /// What messages call such a file.
    pub name: &'static str,
    /// Its first bytes.
    pub magic: [u8; 8],
    /// Rises with each change to what the parts mean. Files of each earlier version must still be read.
    pub version: u32,
}

/// Why a file cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EnvelopeError {
    /// It is something else.
    #[error("it is not a Harena {0}")]
    Foreign(&'static str),
    /// A later release wrote it.
    #[error(
        "it needs a newer Harena: it is in version {theirs} of the format, and this reads version {ours}"
    )]
    Version {
        /// The file's.
        theirs: u32,
        /// The engine's.
        ours: u32,
    },
    /// It is not as it was written.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

/// A file being made.
pub struct Sealer(Vec<u8>);

/// One part of a file, still deflated.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    length: usize,
    deflated: &'a [u8],
}

impl Format {
    /// Begins a file.
    pub fn begin(&self) -> Sealer {
        Sealer([&self.magic[..], &self.version.to_le_bytes()].concat())
    }

    /// The parts of a file that is whole.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<Vec<Part<'a>>, EnvelopeError> {
        let damaged = |how: &str| EnvelopeError::Damaged(how.to_owned());
        let mut rest = file.strip_prefix(&self.magic).ok_or(EnvelopeError::Foreign(self.name))?;
        let theirs = number(&mut rest).ok_or_else(|| damaged("it is cut short"))?;
        if theirs > self.version {
            return Err(EnvelopeError::Version { theirs, ours: self.version });
        }
        let (mut rest, digest) = rest.split_last_chunk::<32>().ok_or_else(|| damaged("it is cut short"))?;
        if Sha256::digest(&file[..file.len() - digest.len()]).as_slice() != digest {
            return Err(damaged("it is cut short or altered, since its checksum does not match"));
        }
        let mut parts = Vec::new();
        while !rest.is_empty() {
            let part = number(&mut rest).zip(number(&mut rest)).and_then(|(length, stored)| {
                Some(Part { length: length as usize, deflated: rest.split_off(..stored as usize)? })
            });
            parts.push(
                part.filter(|_| parts.len() < MAX_PARTS).ok_or_else(|| damaged("its parts do not add up"))?,
            );
        }
        Ok(parts)
    }
}

impl Sealer {
    /// Adds a part, which is shorter than 4 GiB.
    pub fn add(&mut self, part: &[u8]) {
        let start = self.0.len();
        self.0.extend([0; 8]);
        let mut encoder = DeflateEncoder::new(&mut self.0, Compression::fast());
        encoder.write_all(part).and_then(|()| encoder.try_finish()).expect("a vector takes any bytes");
        drop(encoder);
        let lengths = [part.len(), self.0.len() - start - 8].map(|length| (length as u32).to_le_bytes());
        self.0[start..][..8].copy_from_slice(lengths.as_flattened());
    }

    /// How large the file is so far.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The file.
    pub fn seal(mut self) -> Vec<u8> {
        let digest = Sha256::digest(&self.0);
        self.0.extend(digest);
        self.0
    }
}

impl Part<'_> {
    /// Its bytes, if there are no more than `limit`. Messages call it `what`.
    pub fn unpack(self, what: &str, limit: usize) -> Result<Vec<u8>, EnvelopeError> {
        if self.length > limit {
            return Err(EnvelopeError::Damaged(format!("{what} is larger than {} KiB", limit >> 10)));
        }
        let mut bytes = Vec::new();
        match DeflateDecoder::new(self.deflated).take(self.length as u64 + 1).read_to_end(&mut bytes) {
            Ok(length) if length == self.length => Ok(bytes),
            _ => Err(EnvelopeError::Damaged(format!("{what} cannot be inflated"))),
        }
    }
}

/// The map of a saved game that is whole.
pub(crate) fn saved_map(file: &[u8]) -> Result<String, EnvelopeError> {
    #[derive(serde::Deserialize)]
    struct Heading {
        map: String,
    }
    let nonsense = || EnvelopeError::Damaged("its heading makes no sense".to_owned());
    let heading =
        SAVED_GAME.open(file)?.first().ok_or_else(nonsense)?.unpack("its heading", MAX_SAVE_HEADING)?;
    let Heading { map } = rmp_serde::from_slice(&heading).map_err(|_| nonsense())?;
    Ok(text::narrow(text::truncate(&map, 256).to_owned()))
}

fn number(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format { name: "letter", magic: *b"HRN-TEST", version: 3 };

    fn letter() -> Vec<u8> {
        let mut file = FORMAT.begin();
        [&b"dear"[..], b"", &[7; 5000]].into_iter().for_each(|part| file.add(part));
        file.seal()
    }

    #[test]
    fn parts_come_back_unless_they_are_over_the_readers_limit() {
        let file = letter();
        let parts: Vec<_> = FORMAT.open(&file).unwrap().iter().map(|part| part.unpack("it", 4096)).collect();
        let refusal = EnvelopeError::Damaged("it is larger than 4 KiB".to_owned());
        assert_eq!(parts, [Ok(b"dear".to_vec()), Ok(Vec::new()), Err(refusal)]);
    }

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        let file = letter();
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 1;
            assert!(FORMAT.open(&changed).is_err() && FORMAT.open(&file[..at]).is_err(), "at {at}");
        }
        let newer = Format { version: 4, ..FORMAT }.begin().seal();
        assert_eq!(FORMAT.open(&newer).err(), Some(EnvelopeError::Version { theirs: 4, ours: 3 }));
    }
}
