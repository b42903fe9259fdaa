//! The tables of an outline font, vetted before a library reads them.
//!
//! A glyph may be made of other glyphs, so a small file can take for ever to draw, and nothing can interrupt
//! the library. It therefore sees only the tables that are understood here, and is asked only for glyphs
//! that have been walked through within a budget.

use std::collections::BTreeMap;

use super::charstrings::Charstrings;

type Tag = [u8; 4];

const KEPT: [&Tag; 10] =
    [b"CFF ", b"OS/2", b"cmap", b"glyf", b"head", b"hhea", b"hmtx", b"kern", b"loca", b"maxp"];
/// Each character, or pair of them, is looked for in every subtable.
const MAX_SUBTABLES: usize = 32;
/// The format of character map that is searched from end to end.
const MANY_TO_ONE: usize = 13;
const MAX_NESTING: usize = 16;

// The flags of one part of a composite glyph.
const WIDE_OFFSET: usize = 0x1;
const HAS_OFFSET: usize = 0x2;
const SCALE: usize = 0x8;
const MORE_PARTS: usize = 0x20;
const SCALE_EACH_WAY: usize = 0x40;
const MATRIX: usize = 0x80;

/// How many more steps may be taken.
pub struct Budget(pub usize);

impl Budget {
    /// `None` once nothing is left.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.saturating_sub(steps);
        (self.0 > 0).then_some(())
    }
}

pub struct Tables<'a> {
    tables: BTreeMap<Tag, &'a [u8]>,
    /// For a font that has these instead of TrueType outlines.
    charstrings: Option<Charstrings<'a>>,
}

impl<'a> Tables<'a> {
    /// Of a collection, it reads the first font.
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let start = if bytes.starts_with(b"ttcf") { number(bytes, 12, 4).unwrap_or(0) } else { 0 };
        let font = bytes.get(start..).unwrap_or_default();
        if ![&b"\0\x01\0\0"[..], b"true", b"OTTO"].iter().any(|magic| font.starts_with(magic)) {
            return Err("not a TrueType or OpenType font".to_owned());
        }
        let mut tables = directory(font, bytes).ok_or("a table runs past the end of the file")?;
        if !tables.get(b"cmap").is_some_and(|cmap| is_quick_map(cmap)) {
            return Err("its character map is missing or of an unusual kind".to_owned());
        }
        // Apple's own kind of kerning table starts with another version.
        tables
            .retain(|tag, table| tag != b"kern" || number(table, 0, 4).is_some_and(|it| it <= MAX_SUBTABLES));
        let charstrings = if tables.contains_key(b"glyf") {
            tables.remove(b"CFF ");
            None
        } else {
            let table = tables.get(b"CFF ").ok_or("it has neither TrueType nor CFF outlines")?;
            Some(Charstrings::read(table).ok_or("its CFF table is damaged")?)
        };
        Ok(Self { tables, charstrings })
    }

    /// A font of these tables alone.
    pub fn assemble(&self) -> Vec<u8> {
        assemble(&self.tables)
    }

    /// Goes through a glyph as drawing it would. `None` if it is damaged or the budget runs out.
    pub fn rehearse(&self, glyph: u16, budget: &mut Budget) -> Option<()> {
        match &self.charstrings {
            Some(charstrings) => charstrings.rehearse(glyph.into(), budget),
            None => self.rehearse_contours(glyph.into(), 0, budget),
        }
    }

    fn rehearse_contours(&self, glyph: usize, depth: usize, budget: &mut Budget) -> Option<()> {
        budget.spend(1).filter(|()| depth < MAX_NESTING)?;
        let data = self.contours(glyph)?;
        match number(data, 0, 2) {
            None | Some(0) => return Some(()),
            // Each contour gives the number of its last point.
            Some(count @ ..0x8000) => return budget.spend(count + number(data, 8 + 2 * count, 2)?),
            Some(_) => {}
        }
        let mut at = 10;
        loop {
            // Parts that are placed by matching points are not supported.
            let flags = number(data, at, 2).filter(|flags| flags & HAS_OFFSET != 0)?;
            self.rehearse_contours(number(data, at + 2, 2)?, depth + 1, budget)?;
            if flags & MORE_PARTS == 0 {
                return Some(());
            }
            let transforms = [(MATRIX, 8), (SCALE_EACH_WAY, 4), (SCALE, 2)];
            at += if flags & WIDE_OFFSET != 0 { 8 } else { 6 };
            at += transforms.into_iter().find(|(flag, _)| flags & flag != 0).map_or(0, |(_, bytes)| bytes);
        }
    }

    fn contours(&self, glyph: usize) -> Option<&'a [u8]> {
        let (places, is_long) = (self.tables.get(b"loca")?, number(self.tables.get(b"head")?, 50, 2)? != 0);
        let place = |index: usize| match is_long {
            true => number(places, 4 * index, 4),
            false => number(places, 2 * index, 2).map(|words| 2 * words),
        };
        self.tables.get(b"glyf")?.get(place(glyph)?..place(glyph + 1)?)
    }
}

/// A font file of `tables`.
pub fn assemble(tables: &BTreeMap<Tag, &[u8]>) -> Vec<u8> {
    let magic = if tables.contains_key(b"CFF ") { b"OTTO" } else { b"\0\x01\0\0" };
    let mut file = [&magic[..], &(tables.len() as u16).to_be_bytes(), &[0; 6]].concat();
    let mut at = file.len() + 16 * tables.len();
    for (tag, table) in tables {
        file.extend(tag);
        file.extend([0, at as u32, table.len() as u32].into_iter().flat_map(u32::to_be_bytes));
        at += table.len().next_multiple_of(4);
    }
    for table in tables.values() {
        file.extend(*table);
        file.resize(file.len().next_multiple_of(4), 0);
    }
    file
}

/// The big-endian number of `width` bytes, from 1 to 4, that starts at `at`.
pub fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..width)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

fn directory<'a>(font: &[u8], file: &'a [u8]) -> Option<BTreeMap<Tag, &'a [u8]>> {
    let entries = font.get(12..)?.as_chunks::<16>().0.get(..number(font, 4, 2)?)?;
    let kept =
        entries.iter().filter_map(|entry| Some((**KEPT.iter().find(|tag| entry.starts_with(**tag))?, entry)));
    kept.map(|(tag, entry)| Some((tag, file.get(number(entry, 8, 4)?..)?.get(..number(entry, 12, 4)?)?)))
        .collect()
}

fn is_quick_map(cmap: &[u8]) -> bool {
    let format = |index: usize| number(cmap, number(cmap, 8 + 8 * index, 4)?, 2);
    number(cmap, 2, 2).is_some_and(|count| {
        count <= MAX_SUBTABLES && (0..count).all(|index| format(index) != Some(MANY_TO_ONE))
    })
}
