//! Fonts. Those of outlines have two letters: an `L`, and an `M` that is made of two of them.

use std::collections::BTreeMap;

use super::{floats, ints, name};
use crate::font::sfnt;

/// An eighth of the em.
const UNIT: i32 = 128;
/// The way round the `L`, in units, from the origin.
const STROKES: [[i32; 2]; 6] = [[1, 0], [0, 6], [1, 0], [0, -5], [3, 0], [0, -1]];
/// How many layers of parts an endless letter has, and how many parts each of those.
const ENDLESS: [usize; 2] = [8, 100];

/// How the `M` is put together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Composition {
    /// Of two parts.
    Plain,
    /// Of parts that have parts, more in all than could ever be drawn.
    Endless,
}

/// A `fontImage_16.dat` for a `page` of 16 by 16 characters, each 16 pixels square.
pub fn font_table(page: &str) -> Vec<u8> {
    let glyph = |byte: u8| {
        let (column, row) = (f32::from(byte % 16), f32::from(byte / 16));
        let texture = floats(&[column, row, column + 1.0, row + 1.0].map(|cells| cells / 16.0));
        [ints(&[16, 12, -256, 16, 14, 16, 16]), texture, ints(&[0]), name(page, 32)].concat()
    };
    (0..u8::MAX).flat_map(glyph).chain([0xCD; 80]).chain(floats(&[3.0])).chain([0; 64]).collect()
}

/// A `.ttf`.
pub fn truetype(composition: Composition) -> Vec<u8> {
    let [x, y] = [0, 1].map(|axis| shorts(&STROKES.map(|stroke| stroke[axis] * UNIT)));
    let letter = [shorts(&[1, UNIT, 0, 5 * UNIT, 6 * UNIT, 5, 0]), vec![1; 6], x, y].concat();
    let composite = |part: usize, count: usize| {
        let flags = |index| if index + 1 < count { 0x23 } else { 0x3 };
        let parts =
            (0..count).flat_map(|index| shorts(&[flags(index), part as i32, index as i32 * 5 * UNIT, 0]));
        shorts(&[-1, UNIT, 0, 10 * UNIT, 6 * UNIT]).into_iter().chain(parts).collect::<Vec<u8>>()
    };
    let mut glyphs = vec![Vec::new(), letter];
    match composition {
        Composition::Plain => glyphs.push(composite(1, 2)),
        Composition::Endless => {
            glyphs.extend(
                (0..ENDLESS[0]).map(|layer| composite(3 + layer, ENDLESS[1])).chain([shorts(&[0; 5])]),
            );
        }
    }
    let places: Vec<_> = super::offsets(0, &glyphs).into_iter().map(|bytes| bytes / 2).collect();
    font(glyphs.len(), &[(b"glyf", glyphs.concat()), (b"loca", shorts(&places))])
}

/// An `.otf`.
pub fn opentype(composition: Composition) -> Vec<u8> {
    let operands = |values: &[i32]| {
        values.iter().flat_map(|&it| [vec![28], shorts(&[it])].concat()).collect::<Vec<u8>>()
    };
    let stroke =
        |stroke: [i32; 2], operator| [operands(&stroke.map(|part| part * UNIT)), vec![operator]].concat();
    let call = |subroutine: usize| [operands(&[subroutine as i32 - 107]), vec![29]].concat();
    // A hint, and a mask that a careless reader would take for a call.
    let start = [operands(&[0, UNIT]), vec![18, 19, 29], stroke(STROKES[0], 21)].concat();
    let mut subroutines = vec![STROKES[1..].iter().flat_map(|&it| stroke(it, 5)).chain([11]).collect()];
    let second = match composition {
        Composition::Plain => [stroke([1, 0], 21), call(0)].concat(),
        Composition::Endless => {
            subroutines
                .extend((0..ENDLESS[0]).map(|layer| call(2 + layer).repeat(ENDLESS[1])).chain([vec![11]]));
            call(1)
        }
    };
    let glyphs =
        [vec![14], [&start[..], &call(0), &[14]].concat(), [start, call(0), second, vec![14]].concat()];
    let before = |at| {
        let top = [operands(&[at]), vec![17]].concat();
        [vec![1, 0, 4, 2], index(&[b"a".to_vec()]), index(&[top]), vec![0, 0], index(&subroutines)].concat()
    };
    font(glyphs.len(), &[(b"CFF ", [before(before(0).len() as i32), index(&glyphs)].concat())])
}

fn index(items: &[Vec<u8>]) -> Vec<u8> {
    [shorts(&[items.len() as i32]), vec![2], shorts(&super::offsets(1, items)), items.concat()].concat()
}

fn font(glyphs: usize, outlines: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let head = [shorts(&[1, 0, 0, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 8 * UNIT]), vec![0; 34]];
    let lines = [shorts(&[1, 0, 7 * UNIT, -UNIT, UNIT]), vec![0; 24], shorts(&[3])];
    let shared = [
        (b"head", head.concat()),
        (b"hhea", lines.concat()),
        (b"maxp", shorts(&[0, 0x5000, glyphs as i32])),
        (
            b"hmtx",
            [shorts(&[3 * UNIT, 0, 6 * UNIT, UNIT, 11 * UNIT, UNIT]), shorts(&vec![0; glyphs - 3])].concat(),
        ),
        (b"cmap", shorts(&[0, 1, 0, 3, 0, 12, 6, 14, 0, b'L'.into(), 2, 1, 2])),
        (b"kern", shorts(&[0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -UNIT])),
    ];
    let tables: BTreeMap<_, _> =
        shared.iter().chain(outlines).map(|(tag, table)| (**tag, &table[..])).collect();
    sfnt::assemble(&tables)
}

fn shorts(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}
