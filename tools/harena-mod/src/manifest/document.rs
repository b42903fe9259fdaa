//! TOML whose errors give the file, the line and the key.

use anyhow::{Error, Result, anyhow};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::files;

/// A manifest's text.
#[derive(Debug, Default)]
pub struct Document {
    file: String,
    text: String,
}

/// A value, and the key that led to it.
pub struct Entry<'a> {
    document: &'a Document,
    /// From the top, in lower case, such as `run.map`.
    path: String,
    key: &'a Spanned<DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
}

impl Document {
    /// Messages call it `file`.
    pub fn new(file: &str, bytes: &[u8]) -> Self {
        Self { file: file.to_owned(), text: files::decode(bytes).replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// Gives `read` each key at the top, in the file's order.
    pub fn for_each(&self, read: impl FnMut(&Entry) -> Result<()>) -> Result<()> {
        let top = DeTable::parse(&self.text).map_err(|error| {
            let line = self.line_at(error.span().map_or(0, |span| span.start));
            let quoted = self.text.lines().nth(line - 1).unwrap_or_default().trim();
            anyhow!("{}:{line}: {}, in: {}", self.file, error.message(), printable(quoted))
        })?;
        self.entries("", top.get_ref()).iter().try_for_each(read)
    }

    fn entries<'a>(&'a self, prefix: &str, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
        let path = |key: &str| format!("{prefix}{}", key.to_ascii_lowercase());
        let entry = |(key, value): (&'a Spanned<DeString>, _)| Entry {
            document: self,
            path: path(key.get_ref()),
            key,
            value,
        };
        let mut entries: Vec<Entry> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key.span().start);
        entries
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

impl<'a> Entry<'a> {
    /// As it is written.
    pub fn spelling(&self) -> &str {
        self.key.get_ref()
    }

    /// In lower case.
    pub fn key(&self) -> &str {
        &self.path[self.path.len() - self.spelling().len()..]
    }

    pub fn error(&self, cause: &str) -> Error {
        self.error_at(self.key, cause)
    }

    pub fn unknown(&self, keys: &str) -> Error {
        self.error(&format!("unknown key; the keys are {keys}"))
    }

    pub fn table(&self) -> Result<Vec<Entry<'a>>> {
        let expected = || self.error(&format!("expected a table, as in [{}]", self.path));
        let table = self.value.get_ref().as_table().ok_or_else(expected)?;
        Ok(self.document.entries(&format!("{}.", self.path), table))
    }

    /// One line of text. A number stays as it is written, and true and false are 1 and 0.
    pub fn line(&self) -> Result<String> {
        let text = match self.value.get_ref() {
            DeValue::String(text) => text,
            DeValue::Boolean(flag) => ["0", "1"][usize::from(*flag)],
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Datetime(_) => {
                &self.document.text[self.value.span()]
            }
            DeValue::Array(_) | DeValue::Table(_) => {
                return Err(self.error("expected one value, as in \"a\""));
            }
        };
        match text.contains(char::is_control) {
            true => Err(self.error("expected one line of text")),
            false => Ok(text.to_owned()),
        }
    }

    /// A list of strings, each of which `convert` turns into any number of others or into a complaint.
    pub fn list(&self, convert: impl Fn(&str) -> Result<Vec<String>, String>) -> Result<Vec<String>> {
        let expected = |at| self.error_at(at, "expected a list of strings, as in [\"a\", \"b\"]");
        let mut converted = Vec::new();
        for item in self.value.get_ref().as_array().ok_or_else(|| expected(self.value))?.iter() {
            let text = item.get_ref().as_str().ok_or_else(|| expected(item))?;
            converted.extend(convert(text).map_err(|cause| self.error_at(item, &cause))?);
        }
        Ok(converted)
    }

    fn error_at<T>(&self, at: &Spanned<T>, cause: &str) -> Error {
        let (file, line) = (&self.document.file, self.document.line_at(at.span().start));
        anyhow!("{file}:{line}: {}: {}", printable(&self.path), printable(cause))
    }
}

/// The file's own words, fit for one line of a message.
fn printable(words: &str) -> String {
    crate::check::printable(harena_formats::text::truncate(words, 300))
}
