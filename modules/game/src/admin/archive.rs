//! Keeping the book in the file that `g_admin` names, without ever losing what that holds.

use harena_sdk::files::{self, FileError};
use harena_sdk::{text, warn};

use super::book::Book;

/// The largest file that is read.
const MAX_BYTES: usize = 8 << 20;

/// OpenArena's levels, for a file that defines none. Flags are letters that its files share with ours.
const LEVELS: [(&str, &str); 6] = [
    ("^4Unknown Player", "ahC"),
    ("^5Server Regular", "iahC"),
    ("^6Team Manager", "iahCpPwr"),
    ("^2Junior Admin", "iahCpPwrkmfKncN?"),
    ("^3Senior Admin", "iahCpPwrkmfKncN?MVdBbeDS51"),
    ("^1Server Operator", "*"),
];

/// The book, and the file that it came from.
#[derive(Debug, Default)]
pub(super) struct Archive {
    pub book: Book,
    /// Why the file must be left as it is.
    pub mistakes: Vec<String>,
    /// Its path, and what it held when it was last read or written.
    seen: Option<(String, Result<Vec<u8>, String>)>,
}

impl Archive {
    /// Reads the file if it is not as it was, so that no edit by hand is written over.
    pub fn refresh(&mut self, path: &str) {
        let read = if path.is_empty() { Ok(Vec::new()) } else { files::read(path) };
        let contents = match read {
            Ok(bytes) if bytes.len() > MAX_BYTES => Err(format!("it is larger than {MAX_BYTES} bytes")),
            Ok(bytes) => Ok(bytes),
            Err(FileError::NotFound) => Ok(Vec::new()),
            Err(error) => Err(error.reason().to_owned()),
        };
        if self.seen.as_ref().is_some_and(|seen| seen.0 == path && seen.1 == contents) {
            return;
        }
        (self.book, self.mistakes) = match &contents {
            Ok(bytes) => Book::parse(bytes),
            Err(problem) => (Book::default(), vec![problem.clone()]),
        };
        self.seen = Some((path.to_owned(), contents));
        self.mistakes.iter().for_each(|mistake| warn!("{path}: {mistake}"));
        if !self.mistakes.is_empty() {
            warn!("the rest of {path} is used, but nothing is saved to it until it is mended");
        }
        // A damaged file may have meant its levels to have fewer rights than these.
        if self.mistakes.is_empty() && self.book.all("level").next().is_none() {
            for (level, (name, flags)) in LEVELS.into_iter().enumerate() {
                self.book.add("level", &[("level", &level.to_string()), ("name", name), ("flags", flags)]);
            }
        }
    }

    /// Writes the book, or says why not.
    pub fn save(&mut self, now: i64) -> Result<(), String> {
        let Some((path, contents)) = self.seen.as_mut().filter(|seen| !seen.0.is_empty()) else {
            return Err("g_admin names no file".to_owned());
        };
        if let Some(mistake) = self.mistakes.first() {
            return Err(format!("{path} needs mending ({mistake})"));
        }
        let bytes = text::encode(&self.book.write(now));
        if bytes.len() > MAX_BYTES {
            return Err(format!("{path} would be larger than {MAX_BYTES} bytes"));
        }
        files::write(path, &bytes)
            .map_err(|error| format!("{path} cannot be written: {}", error.reason()))?;
        *contents = Ok(bytes);
        Ok(())
    }
}
