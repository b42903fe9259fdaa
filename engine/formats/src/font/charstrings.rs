//! Follows the subroutine calls of a CFF font's glyphs, to learn what drawing them would cost.

use std::collections::BTreeMap;

use super::sfnt::{Budget, number};

const MAX_NESTING: usize = 10;
const MAX_OPERANDS: usize = 48;
/// Real ones have under a hundred.
const MAX_DICTIONARY_BYTES: usize = 4096;

// The keys of dictionaries. Those of two bytes start with 12.
const GLYPHS: usize = 17;
const PRIVATE: usize = 18;
const SUBROUTINES: usize = 19;
const IS_CID: usize = 0xC1E;
const SUBFONTS: usize = 0xC24;
const SUBFONT_CHOICES: usize = 0xC25;

/// The programs that draw a font's glyphs.
pub struct Charstrings<'a> {
    table: &'a [u8],
    top: Dictionary,
    glyphs: Index<'a>,
    global: Index<'a>,
}

impl<'a> Charstrings<'a> {
    pub fn read(table: &'a [u8]) -> Option<Self> {
        let names = Index::read(table, number(table, 2, 1)?.max(4))?;
        let tops = Index::read(table, names.end)?;
        let global = Index::read(table, Index::read(table, tops.end)?.end)?;
        let top = Dictionary::read(tops.get(0)?)?;
        let [glyphs] = top.get(GLYPHS)?;
        Some(Self { table, glyphs: Index::read(table, glyphs)?, top, global })
    }

    /// `None` if the glyph is damaged or the budget runs out.
    pub fn rehearse(&self, glyph: usize, budget: &mut Budget) -> Option<()> {
        let local = self.local_subroutines(glyph).unwrap_or_default();
        let mut run = Run { global: self.global, local, operands: Vec::new(), stems: 0, budget };
        run.follow(self.glyphs.get(glyph)?, 0)
    }

    fn local_subroutines(&self, glyph: usize) -> Option<Index<'a>> {
        let [length, start] = if self.top.0.contains_key(&IS_CID) {
            let [subfonts] = self.top.get(SUBFONTS)?;
            Dictionary::read(Index::read(self.table, subfonts)?.get(self.subfont(glyph)?)?)?.get(PRIVATE)?
        } else {
            self.top.get(PRIVATE)?
        };
        let [offset] = Dictionary::read(self.table.get(start..)?.get(..length)?)?.get(SUBROUTINES)?;
        Index::read(self.table, start + offset)
    }

    fn subfont(&self, glyph: usize) -> Option<usize> {
        let [start] = self.top.get(SUBFONT_CHOICES)?;
        let choices = self.table.get(start..)?;
        match choices.first()? {
            0 => number(choices, 1 + glyph, 1),
            3 => {
                let first = |run: usize| number(choices, 3 + 3 * run, 2);
                let holds = |&run: &usize| first(run) <= Some(glyph) && Some(glyph) < first(run + 1);
                number(choices, 5 + 3 * (0..number(choices, 1, 2)?).find(holds)?, 1)
            }
            _ => None,
        }
    }
}

/// One glyph on its way through its program.
struct Run<'a, 'b> {
    global: Index<'a>,
    local: Index<'a>,
    /// `None` for a fraction.
    operands: Vec<Option<i32>>,
    /// How many hints there are, which is how many bits a mask of them has.
    stems: usize,
    budget: &'b mut Budget,
}

impl Run<'_, '_> {
    fn follow(&mut self, mut program: &[u8], depth: usize) -> Option<()> {
        while let Some(&code) = program.split_off_first() {
            self.budget.spend(1).filter(|()| self.operands.len() <= MAX_OPERANDS)?;
            match code {
                28 | 32..=254 => self.operands.push(Some(integer(code, &mut program)?)),
                255 => self.operands.push(program.split_off(..4).map(|_| None)?),
                // Hints, and the masks that choose among them.
                1 | 3 | 18 | 23 => self.stems += self.operands.drain(..).len() / 2,
                19 | 20 => {
                    self.stems += self.operands.drain(..).len() / 2;
                    program.split_off(..self.stems.div_ceil(8))?;
                }
                10 | 29 if depth < MAX_NESTING => {
                    let subroutines = if code == 10 { self.local } else { self.global };
                    let index = self.operands.pop()?? + subroutines.bias();
                    self.follow(subroutines.get(index.try_into().ok()?)?, depth + 1)?;
                }
                10 | 29 => return None,
                11 => break,
                // With four operands the end names a letter and its accent, a form that OpenType gave up.
                14 => return (self.operands.len() < 4).then_some(()),
                12 => program.split_off_first().map(|_| self.operands.clear())?,
                _ => self.operands.clear(),
            }
        }
        Some(())
    }
}

/// A list of byte strings.
#[derive(Clone, Copy, Default)]
struct Index<'a> {
    count: usize,
    width: usize,
    offsets: &'a [u8],
    data: &'a [u8],
    /// Where in the table it stops.
    end: usize,
}

impl<'a> Index<'a> {
    fn read(table: &'a [u8], start: usize) -> Option<Self> {
        let count = number(table, start, 2)?;
        if count == 0 {
            return Some(Self { end: start + 2, ..Self::default() });
        }
        let width = number(table, start + 2, 1).filter(|width| (1..=4).contains(width))?;
        let (offsets, rest) = table[start + 3..].split_at_checked((count + 1) * width)?;
        let data = rest.get(..number(offsets, count * width, width)?.checked_sub(1)?)?;
        Some(Self { count, width, offsets, data, end: start + 3 + offsets.len() + data.len() })
    }

    fn get(&self, index: usize) -> Option<&'a [u8]> {
        let offset = |index: usize| number(self.offsets, index * self.width, self.width)?.checked_sub(1);
        self.data.get(offset(index)?..offset(index + 1)?)
    }

    /// What is added to the number in a call, so that more subroutines have short numbers.
    fn bias(&self) -> i32 {
        match self.count {
            ..1240 => 107,
            1240..33900 => 1131,
            _ => 32768,
        }
    }
}

/// Operands by key, with `None` for those that cannot be an offset or a length.
struct Dictionary(BTreeMap<usize, Vec<Option<usize>>>);

impl Dictionary {
    /// A key that comes twice is refused, as the library might choose the other.
    fn read(mut bytes: &[u8]) -> Option<Self> {
        let (mut entries, mut operands) = (BTreeMap::new(), Vec::new());
        while let Some(&code) = bytes.split_off_first().filter(|_| bytes.len() < MAX_DICTIONARY_BYTES) {
            match code {
                28 | 29 | 32..=254 => operands.push(integer(code, &mut bytes)?.try_into().ok()),
                // A decimal, in half bytes up to one of 15.
                30 => {
                    let length = bytes.iter().position(|byte| byte >> 4 == 15 || byte & 15 == 15)?;
                    operands.push(bytes.split_off(..=length).map(|_| None)?);
                }
                _ => {
                    let key =
                        if code == 12 { 0xC00 | usize::from(*bytes.split_off_first()?) } else { code.into() };
                    entries.insert(key, std::mem::take(&mut operands)).is_none().then_some(())?;
                }
            }
        }
        bytes.is_empty().then_some(Self(entries))
    }

    fn get<const N: usize>(&self, key: usize) -> Option<[usize; N]> {
        self.0.get(&key)?.iter().copied().collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

/// The whole number that starts with `code` and goes on in `rest`.
fn integer(code: u8, rest: &mut &[u8]) -> Option<i32> {
    let mut take = |width| number(rest.split_off(..width)?, 0, width);
    Some(match i32::from(code) {
        28 => (take(2)? as i16).into(),
        29 => take(4)? as i32,
        code @ ..=246 => code - 139,
        code @ ..=250 => (code - 247) * 256 + take(1)? as i32 + 108,
        code => (251 - code) * 256 - take(1)? as i32 - 108,
    })
}
