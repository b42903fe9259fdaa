//! One thing to say: how it is read, chosen and put together.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use harena_formats::FormatError;

use super::words::{SHIELD, plain};
use super::{MAX_MESSAGE, VARIABLES};
use crate::{Kind, Random, Source};

/// For how many seconds a line is avoided.
const REST: f32 = 20.0;
const MAX_RECENT: usize = 1024;

/// How deep random strings may use each other, and how many pieces may go into one message.
const MAX_DEPTH: u32 = 10;
const MAX_PIECES: u32 = 1024;

#[derive(Debug)]
pub struct Line {
    pieces: Box<[Piece]>,
    /// The same for equal lines, so that bots do not echo each other either.
    digest: u64,
}

#[derive(Debug, Hash)]
enum Piece {
    Text(Arc<str>),
    /// One that does not exist is empty.
    Variable(usize),
    Random(Arc<str>),
}

impl Line {
    /// Reads `{ "text", 0, name; ... }`.
    pub fn read_block(source: &mut Source) -> Result<Vec<Self>, FormatError> {
        source.expect("{")?;
        let mut lines = Vec::new();
        while !source.accept("}") {
            lines.push(Self::read(source)?);
        }
        Ok(lines)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let text =
            |piece: &Piece| if let Piece::Text(text) | Piece::Random(text) = piece { text.len() } else { 0 };
        size_of::<Self>() + self.pieces.iter().map(|piece| size_of::<Piece>() + text(piece)).sum::<usize>()
    }

    fn read(source: &mut Source) -> Result<Self, FormatError> {
        let mut pieces = Vec::new();
        loop {
            let token =
                source.take_if(|token| token.is_integer() || matches!(token.kind, Kind::String | Kind::Name));
            let token = token.ok_or_else(|| source.unexpected("a string, a variable's number or a name"))?;
            pieces.push(match token.kind {
                Kind::String => Piece::Text(token.shared_text()),
                Kind::Name => Piece::Random(token.shared_text()),
                _ => Piece::Variable(usize::try_from(token.long()).unwrap_or(VARIABLES)),
            });
            if source.accept(";") {
                let mut hasher = DefaultHasher::new();
                pieces.hash(&mut hasher);
                return Ok(Self { pieces: pieces.into(), digest: hasher.finish() });
            } else if !source.accept(",") {
                return Err(source.unexpected(", or ;"));
            }
        }
    }
}

/// Named lists of lines, from which other lines draw.
#[derive(Debug, Default)]
pub struct Randoms {
    lists: Vec<Vec<Line>>,
    by_name: HashMap<String, usize>,
    /// For names that are in no list as written. Two lists may differ only in letter case.
    by_lower_case: HashMap<String, usize>,
}

impl Randoms {
    /// Reads `name = { lines } ...`. Of two lists with one name, the first counts.
    pub fn read(&mut self, source: &mut Source) -> Result<(), FormatError> {
        while source.more()? {
            let name = source.name()?;
            source.expect("=")?;
            let lines = Line::read_block(source)?;
            if !lines.is_empty() {
                self.by_lower_case.entry(name.to_ascii_lowercase()).or_insert(self.lists.len());
                self.by_name.entry(name).or_insert(self.lists.len());
                self.lists.push(lines);
            }
        }
        Ok(())
    }

    fn draw(&self, name: &str, random: &mut Random) -> Option<&Line> {
        let index = self.by_name.get(name).or_else(|| self.by_lower_case.get(&name.to_ascii_lowercase()))?;
        let list = &self.lists[*index];
        list.get(random.below(list.len()))
    }
}

/// The lines that have been said lately. It holds 1,024 at most.
#[derive(Debug, Clone, Default)]
pub struct Recent(HashMap<u64, f32>);

impl Recent {
    /// Those that are rested come first, shuffled, and then the others from the oldest.
    pub(super) fn rank<'a>(&self, lines: &'a [Line], now: f32, random: &mut Random) -> Vec<&'a Line> {
        let said_at = |line: &Line| self.0.get(&line.digest).copied().filter(|&time| is_recent(time, now));
        let mut ranked: Vec<_> = lines
            .iter()
            .map(|line| (said_at(line).unwrap_or(f32::NEG_INFINITY), random.bits(), line))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        ranked.into_iter().map(|(.., line)| line).collect()
    }

    pub(super) fn note(&mut self, line: &Line, now: f32) {
        if self.0.len() == MAX_RECENT {
            self.0.retain(|_, time| is_recent(*time, now));
        }
        if self.0.len() < MAX_RECENT {
            self.0.insert(line.digest, now);
        }
    }
}

/// The clock goes back when a match restarts.
fn is_recent(time: f32, now: f32) -> bool {
    (0.0..REST).contains(&(now - time))
}

/// Puts one message together.
pub struct Composer<'a> {
    randoms: &'a Randoms,
    variables: &'a [Vec<u8>],
    random: &'a mut Random,
    text: Vec<u8>,
    pieces: u32,
}

impl<'a> Composer<'a> {
    pub fn new(randoms: &'a Randoms, variables: &'a [Vec<u8>], random: &'a mut Random) -> Self {
        Self { randoms, variables, random, text: Vec::new(), pieces: 0 }
    }

    /// The text, with a [`SHIELD`] for each tilde that a file has.
    pub fn compose(mut self, line: &Line) -> Result<Vec<u8>, String> {
        self.add(line, 0)?;
        self.text.truncate(MAX_MESSAGE);
        Ok(self.text)
    }

    fn add(&mut self, line: &Line, depth: u32) -> Result<(), String> {
        for piece in &line.pieces {
            if self.text.len() >= MAX_MESSAGE || self.pieces == MAX_PIECES {
                break;
            }
            self.pieces += 1;
            match piece {
                Piece::Text(text) => {
                    self.text
                        .extend(plain(text).into_iter().map(|byte| if byte == b'~' { SHIELD } else { byte }));
                }
                Piece::Variable(index) => self.text.extend(self.variables.get(*index).into_iter().flatten()),
                Piece::Random(name) if depth == MAX_DEPTH => {
                    return Err(format!("the random string {name} is nested over {MAX_DEPTH} deep"));
                }
                Piece::Random(name) => {
                    let drawn = self.randoms.draw(name, self.random);
                    self.add(
                        drawn.ok_or_else(|| format!("there is no random string called {name}"))?,
                        depth + 1,
                    )?;
                }
            }
        }
        Ok(())
    }
}
