//! Tables of records made of little-endian words, with errors that name file, record and field.

use std::fmt::Display;

use glam::Vec3;
use harena_formats::FormatError;

/// Where a table is and what it looks like.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub name: &'static str,
    /// Its place in the header's list.
    pub place: usize,
    /// The size of a record.
    pub words: usize,
    /// The most records, apart from a blank first one.
    pub limit: usize,
}

/// A whole number of records, within the limit.
pub(super) struct Lump<'a> {
    file: &'a str,
    layout: Layout,
    words: &'a [[u8; 4]],
}

impl<'a> Lump<'a> {
    pub fn new(file: &'a str, layout: Layout, bytes: &'a [u8]) -> Result<Self, FormatError> {
        let Layout { name, limit, .. } = layout;
        let (length, size) = (bytes.len(), 4 * layout.words);
        if !length.is_multiple_of(size) {
            return Err(FormatError::new(
                file,
                format!("{name}: {length} bytes do not make records of {size}"),
            ));
        }
        let count = (length / size).saturating_sub(1);
        if count > limit {
            return Err(FormatError::new(file, format!("{name}: {count} is over the limit of {limit}")));
        }
        Ok(Self { file, layout, words: bytes.as_chunks().0 })
    }

    /// How many records there are, with the blank one.
    pub fn len(&self) -> usize {
        self.words.len() / self.layout.words
    }

    pub fn get(&self, index: usize) -> Record<'_> {
        Record { lump: self, index }
    }

    /// All but the blank one.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        (1..self.len()).map(|index| self.get(index))
    }
}

/// One record, whose fields are found by the word that they begin at.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    lump: &'a Lump<'a>,
    index: usize,
}

impl Record<'_> {
    pub fn int(self, word: usize) -> i32 {
        i32::from_le_bytes(self.lump.words[self.index * self.lump.layout.words + word])
    }

    pub fn float(self, word: usize) -> f32 {
        f32::from_bits(self.int(word).cast_unsigned())
    }

    pub fn vec3(self, word: usize) -> Vec3 {
        Vec3::new(self.float(word), self.float(word + 1), self.float(word + 2))
    }

    /// Checks the `value` of `field` as an index into a table of `entries`.
    pub fn index(self, field: &str, value: i32, entries: usize) -> Result<usize, FormatError> {
        let index = usize::try_from(value).ok().filter(|&index| index < entries);
        index.ok_or_else(|| self.error(field, format_args!("index {value} out of range ({entries} entries)")))
    }

    #[cold]
    pub fn error(self, field: &str, cause: impl Display) -> FormatError {
        FormatError::new(
            self.lump.file,
            format!("{}[{}].{field}: {cause}", self.lump.layout.name, self.index),
        )
    }
}
