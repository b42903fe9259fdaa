//! What one bot says of its own accord.

use std::collections::HashMap;

use harena_formats::FormatError;

use super::line::Line;
use crate::Loader;

/// A bot's lines for each kind of occasion, such as `kill_rail`.
#[derive(Debug)]
pub struct Lines {
    file: String,
    /// By the kind's name in lower case.
    kinds: HashMap<String, Vec<Line>>,
}

impl Lines {
    /// Loads `chat "name" { type "kind" { lines } ... }` from a `file` below `botfiles/`. Of two kinds with one
    /// name the later counts, so a bot can replace what it includes.
    pub fn load(loader: &mut Loader, file: &str, name: &str) -> Result<Self, FormatError> {
        let mut source = loader.bot_source(file)?;
        let mut lines = Self { file: source.place().0.to_owned(), kinds: HashMap::new() };
        let mut is_found = false;
        while source.more()? {
            source.expect("chat")?;
            let is_wanted = source.string()?.eq_ignore_ascii_case(name);
            source.expect("{")?;
            if !is_wanted {
                source.skip_block()?;
                continue;
            }
            is_found = true;
            while !source.accept("}") {
                source.expect("type")?;
                let kind = source.string()?.to_ascii_lowercase();
                lines.kinds.insert(kind, Line::read_block(&mut source)?);
            }
        }
        if is_found {
            Ok(lines)
        } else {
            Err(FormatError::new(&lines.file, format!("it has no chat called {name:?}")))
        }
    }

    /// How many lines it has of this kind.
    pub fn count(&self, kind: &str) -> usize {
        self.of(kind).len()
    }

    /// The kinds that it has, in lower case and in order.
    pub fn kinds(&self) -> Vec<&str> {
        let mut kinds: Vec<_> = self.kinds.keys().map(String::as_str).collect();
        kinds.sort_unstable();
        kinds
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let kind_bytes = |(name, lines): (&String, &Vec<Line>)| {
            size_of::<(String, Vec<Line>)>() + name.len() + lines.iter().map(Line::bytes).sum::<usize>()
        };
        self.file.len() + self.kinds.iter().map(kind_bytes).sum::<usize>()
    }

    pub(super) fn of(&self, kind: &str) -> &[Line] {
        self.kinds.get(&kind.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn file(&self) -> &str {
        &self.file
    }
}
