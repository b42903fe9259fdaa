//! Files that have been read, for the bots that share them.

use std::sync::Arc;

use harena_formats::FormatError;

/// What one shelf holds, and in how many files. Those that bots still use come to fewer.
const MAX_BYTES: usize = 32 << 20;
const MAX_FILES: usize = 256;

/// Each bot may come to hold a changed copy of its file, so one file is bounded too.
const MAX_FILE_BYTES: usize = 1 << 20;

pub(super) struct Shelf<T>(Vec<Entry<T>>);

struct Entry<T> {
    file: String,
    /// Which of the file's parts it is, if there are several.
    part: String,
    value: Arc<T>,
    bytes: usize,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Shelf<T> {
    pub fn find(&self, file: &str, part: &str) -> Option<Arc<T>> {
        let is_it = |it: &&Entry<T>| it.file.eq_ignore_ascii_case(file) && it.part.eq_ignore_ascii_case(part);
        self.0.iter().rfind(is_it).map(|entry| entry.value.clone())
    }

    /// Takes a `value` of so many `bytes`. To make room, it gives up all that nobody else holds.
    pub fn put(&mut self, file: &str, part: &str, value: T, bytes: usize) -> Result<Arc<T>, FormatError> {
        let refusal =
            |cause: &str, limit: usize| FormatError::new(file, format!("{cause} {} MiB", limit >> 20));
        if bytes > MAX_FILE_BYTES {
            return Err(refusal("once read, it takes over", MAX_FILE_BYTES));
        }
        if !self.has_room(bytes) {
            self.0.retain(|entry| Arc::strong_count(&entry.value) > 1);
        }
        if !self.has_room(bytes) {
            return Err(refusal("with the other bots' files of its kind, it takes over", MAX_BYTES));
        }
        let value = Arc::new(value);
        self.0.push(Entry { file: file.to_owned(), part: part.to_owned(), value: value.clone(), bytes });
        Ok(value)
    }

    fn has_room(&self, bytes: usize) -> bool {
        self.0.len() < MAX_FILES && self.0.iter().map(|entry| entry.bytes).sum::<usize>() + bytes <= MAX_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_in_use_can_fill_it() {
        let mut shelf = Shelf::default();
        let kept = shelf.put("Kept.c", "", 'k', MAX_FILE_BYTES).unwrap();
        for number in 0..100 {
            shelf.put(&format!("{number}.c"), "", 'x', MAX_FILE_BYTES).unwrap();
        }
        assert_eq!((shelf.find("kept.c", ""), shelf.find("0.c", "")), (Some(kept.clone()), None));

        let held: Vec<_> =
            (0..100).map_while(|_| shelf.put("held.c", "", 'h', MAX_FILE_BYTES).ok()).collect();

        assert_eq!(held.len(), 31);
        let refusal = Shelf::default().put("big.c", "", 'b', MAX_FILE_BYTES + 1).unwrap_err();
        assert_eq!(refusal.to_string(), "big.c: once read, it takes over 1 MiB");
    }
}
