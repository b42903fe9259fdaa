//! The header of a map file, and where it says each table is.

use crate::FormatError;
use crate::reader::{Reader, Table};

/// The tables of a map, in the order of the header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lump {
    Entities,
    Shaders,
    Planes,
    Nodes,
    Leafs,
    LeafSurfaces,
    LeafBrushes,
    Models,
    Brushes,
    BrushSides,
    Vertices,
    Indices,
    Fogs,
    Surfaces,
    Lightmaps,
    LightGrid,
    Visibility,
}

impl Lump {
    pub fn record_size(self) -> usize {
        LAYOUTS[self as usize].1
    }
}

/// Each lump's name, the size of its records, and the most records it may have.
const LAYOUTS: [(&str, usize, usize); LUMP_COUNT] = [
    ("entities", 1, 1 << 23),
    ("shaders", 72, 1 << 14),
    ("planes", 16, 1 << 21),
    ("nodes", 36, 1 << 20),
    ("leafs", 48, 1 << 20),
    ("leaf_surfaces", 4, 1 << 22),
    ("leaf_brushes", 4, 1 << 22),
    ("models", 40, 1 << 12),
    ("brushes", 12, 1 << 19),
    ("brush_sides", 8, 1 << 22),
    ("vertices", 44, 1 << 22),
    ("indices", 4, 1 << 23),
    ("fogs", 72, 1 << 8),
    ("surfaces", 104, 1 << 19),
    ("lightmaps", size_of::<super::Lightmap>(), 1 << 12),
    ("light_grid", 8, 1 << 23),
    ("visibility", 1, 1 << 28),
];

pub(super) const LUMP_COUNT: usize = 17;
pub(super) const MAGIC: [u8; 4] = *b"IBSP";
pub(super) const HEADER_SIZE: usize = 8 + LUMP_COUNT * 8;
pub(super) const QUAKE_3_VERSION: i32 = 46;
/// Adds a lump of advertisements after the others, which is ignored.
pub(super) const QUAKE_LIVE_VERSION: i32 = 47;
const ADVERTISEMENT_BYTES: usize = 128;
/// Those games have other contents, surfaces and entities under the same number.
pub(super) const WOLFENSTEIN: &str =
    "this is a map for Return to Castle Wolfenstein or Enemy Territory, whose version 47 is not Quake Live's";

/// A file whose lumps are all in bounds, within their limits, and made of whole records.
pub(super) struct Lumps<'a> {
    pub reader: Reader<'a>,
    tables: Vec<Table<'a>>,
}

impl<'a> Lumps<'a> {
    pub fn read(reader: Reader<'a>) -> Result<Self, FormatError> {
        let mut header = reader.record("header", 0, HEADER_SIZE)?;
        if header.array("magic")? != MAGIC {
            return Err(header.error("magic", "not a Quake III map"));
        }
        let version = header.i32("version")?;
        if ![QUAKE_3_VERSION, QUAKE_LIVE_VERSION].contains(&version) {
            let cause = format_args!("{version} is not {QUAKE_3_VERSION} or {QUAKE_LIVE_VERSION}");
            return Err(header.error("version", cause));
        }
        if version == QUAKE_LIVE_VERSION && has_advertisements(reader) != Ok(true) {
            return Err(header.error("version", WOLFENSTEIN));
        }
        let tables = LAYOUTS.iter().map(|&(name, size, limit)| {
            let offset = header.u32(name)? as usize;
            let length = header.count(name, usize::MAX)?;
            let count = length / size;
            if length % size != 0 {
                return Err(header.error(name, format_args!("{length} bytes is not a multiple of {size}")));
            }
            if count > limit {
                return Err(header.error(name, format_args!("{count} entries is over the limit of {limit}")));
            }
            reader.table(name, offset, count, size)
        });
        Ok(Self { reader, tables: tables.collect::<Result<_, _>>()? })
    }

    pub fn table(&self, lump: Lump) -> Table<'a> {
        self.tables[lump as usize]
    }

    pub fn count(&self, lump: Lump) -> usize {
        self.table(lump).len()
    }
}

/// Whether the header has an eighteenth entry, where a Wolfenstein map has its first lump or a compiler's mark.
fn has_advertisements(reader: Reader) -> Result<bool, FormatError> {
    let entries = reader.table("header", 8, LUMP_COUNT + 1, 8)?;
    let entries = entries.read(|entry| Ok((entry.u32("offset")? as usize, entry.u32("length")? as usize)))?;
    let (offset, length) = entries[LUMP_COUNT];
    Ok(entries.iter().all(|&(offset, length)| length == 0 || offset >= HEADER_SIZE + 8)
        && length.is_multiple_of(ADVERTISEMENT_BYTES)
        && reader.bytes("advertisements", offset, length).is_ok())
}
