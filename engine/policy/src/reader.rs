//! TOML with errors that give the file, the line and the key.

use std::ops::Range;

use harena_formats::text;
use toml_edit::{Document, Item, TableLike};

use crate::FORMAT;

/// Far above any real manifest or policy.
const MAX_BYTES: usize = 1 << 20;
/// A cause may quote a value.
const MAX_CAUSE_BYTES: usize = 4096;

/// What is wrong with a manifest, a policy or another TOML file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct PolicyError {
    file: String,
    line: usize,
    cause: String,
}

pub(crate) type Result<T> = std::result::Result<T, PolicyError>;

/// A TOML file, however it was saved. Its `format` has been checked.
pub struct Reader<'a> {
    file: &'a str,
    pub(crate) document: Document<String>,
}

/// A value, and the key that led to it.
#[derive(Clone)]
pub struct Entry<'a> {
    reader: &'a Reader<'a>,
    /// In lower case.
    pub key: String,
    /// The key as it is written.
    pub spelling: &'a str,
    span: Option<Range<usize>>,
    item: &'a Item,
}

impl<'a> Reader<'a> {
    /// Parses `bytes`, which messages call `file`.
    pub fn new(file: &'a str, bytes: &[u8]) -> Result<Self> {
        let error = |line, cause| PolicyError { file: file.to_owned(), line, cause };
        if bytes.len() > MAX_BYTES {
            return Err(error(1, format!("the file is larger than {} MiB", MAX_BYTES >> 20)));
        }
        let source = text::decode_file(bytes);
        let document = Document::parse(source.clone()).map_err(|cause| {
            let line = line_at(&source, cause.span());
            let quoted = source.lines().nth(line - 1).unwrap_or_default().trim();
            error(line, format!("{}, in: {}", printable(cause.message()), printable(quoted)))
        })?;
        let reader = Self { file, document };
        if let Some(entry) = reader.entries().find(|entry| entry.key == "format") {
            match entry.item.as_integer() {
                Some(FORMAT) => {}
                Some(newer) if newer > FORMAT => {
                    return Err(
                        entry.error(&format!("{newer} is from a newer Harena; this one reads {FORMAT}"))
                    );
                }
                _ => return Err(entry.error(&format!("expected {FORMAT}"))),
            }
        }
        Ok(reader)
    }

    /// The keys at the top.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries_of(self.document.as_table())
    }

    fn entries_of<'r>(&'r self, table: &'r dyn TableLike) -> impl Iterator<Item = Entry<'r>> {
        table.iter().map(move |(key, item)| Entry {
            reader: self,
            key: key.to_ascii_lowercase(),
            spelling: key,
            span: table.key(key).and_then(|key| key.span()),
            item,
        })
    }
}

impl<'a> Entry<'a> {
    /// An error of one line, which names its line and key.
    pub fn error(&self, cause: &str) -> PolicyError {
        PolicyError {
            file: self.reader.file.to_owned(),
            line: line_at(self.reader.document.raw(), self.span.clone()),
            cause: format!("{}: {}", printable(&self.key), text::printable(cause, MAX_CAUSE_BYTES)),
        }
    }

    /// The keys of a table.
    pub fn table(&self) -> Result<impl Iterator<Item = Entry<'a>> + use<'a>> {
        let table = self.item.as_table_like().ok_or_else(|| self.error("expected a table, in [brackets]"))?;
        Ok(self.reader.entries_of(table))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Result<bool> {
        self.item.as_bool().ok_or_else(|| self.error("expected true or false"))
    }

    /// A whole number of `unit`, from 1 to `most`.
    pub fn number(&self, unit: &str, most: u32) -> Result<u32> {
        let number = self.item.as_integer().and_then(|number| u32::try_from(number).ok());
        let expected = || self.error(&format!("expected a whole number of {unit}, from 1 to {most}"));
        number.filter(|number| (1..=most).contains(number)).ok_or_else(expected)
    }

    /// A string, or a number as it is written.
    pub fn words(&self) -> Option<String> {
        let is_number = self.item.is_integer() || self.item.is_float();
        let written = || self.reader.document.raw().get(self.item.span().filter(|_| is_number)?);
        self.item.as_str().or_else(written).map(str::to_owned)
    }

    /// One string.
    pub fn string(&self) -> Result<&'a str> {
        self.item.as_str().ok_or_else(|| self.error("expected a string, in \"quotes\""))
    }

    /// One string, or a list of them.
    pub fn strings(&self) -> Result<Vec<&'a str>> {
        let strings = match self.item.as_array() {
            Some(list) => list.iter().map(|value| value.as_str()).collect(),
            None => self.item.as_str().map(|one| vec![one]),
        };
        strings.ok_or_else(|| self.error("expected a list of strings, as in [\"a\", \"b\"]"))
    }
}

/// A stranger's words, fit for one line of a message.
pub(crate) fn printable(words: &str) -> String {
    text::printable(words, 200)
}

fn line_at(source: &str, span: Option<Range<usize>>) -> usize {
    1 + source.bytes().take(span.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count()
}
