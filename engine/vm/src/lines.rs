//! A module's debug information, which turns a place in its code into functions, files and lines.
//!
//! Wasmtime could do that, but it reads the information afresh for each frame of each backtrace. That takes far
//! too long for a profile, so it is told to leave it alone.

use std::collections::BTreeMap;
use std::ops::Range;

use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use wasmparser::{Parser, Payload};

const PREFIX: &str = ".debug_";

type Reader<'a> = EndianSlice<'a, LittleEndian>;

/// The debug sections of a core module, or of the one in a component that has any.
#[derive(Default)]
pub(crate) struct Sections<'a> {
    by_name: BTreeMap<&'a str, &'a [u8]>,
    /// Where in the file the code is that they describe.
    code: Range<usize>,
}

/// Debug information that is ready to be asked.
pub(crate) struct Lines<'a> {
    context: addr2line::Context<Reader<'a>>,
    code: Range<usize>,
}

/// A function, and the place in it.
pub(crate) struct Symbol {
    pub name: Option<String>,
    /// The file and the line.
    pub place: Option<(String, u32)>,
}

impl<'a> Sections<'a> {
    /// Those of `wasm`, unless it has none, or more than one set.
    pub fn find(wasm: &'a [u8]) -> Option<Self> {
        let (mut sections, mut code) = (Self::default(), 0..0);
        for payload in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
            match payload {
                Payload::CodeSectionStart { range, .. } => code = range,
                Payload::CustomSection(section) if section.name().starts_with(PREFIX) => {
                    if sections.by_name.insert(section.name(), section.data()).is_some() {
                        return None;
                    }
                    sections.code = code.clone();
                }
                _ => {}
            }
        }
        (!sections.by_name.is_empty()).then_some(sections)
    }

    /// A section that is missing is empty.
    pub fn get(&self, name: &str) -> &'a [u8] {
        self.by_name.get(name).copied().unwrap_or_default()
    }

    pub fn dwarf(&self) -> gimli::Result<Dwarf<Reader<'a>>> {
        Dwarf::load(|id| Ok(EndianSlice::new(self.get(id.name()), LittleEndian)))
    }
}

impl<'a> Lines<'a> {
    /// The compiler must have found the debug information of `wasm` fit to be read.
    pub fn of(wasm: &'a [u8]) -> Option<Self> {
        let sections = Sections::find(wasm)?;
        Some(Self {
            context: addr2line::Context::from_dwarf(sections.dwarf().ok()?).ok()?,
            code: sections.code,
        })
    }

    /// The functions at an offset in the file, innermost first; there are several where calls were inlined.
    pub fn at(&self, offset: usize) -> Vec<Symbol> {
        let address = self.code.contains(&offset).then(|| (offset - self.code.start) as u64);
        let mut frames = address.and_then(|address| self.context.find_frames(address).skip_all_loads().ok());
        let symbol = |frame: addr2line::Frame<'_, Reader<'a>>| Symbol {
            name: frame.function.and_then(|function| Some(function.raw_name().ok()?.into_owned())),
            place: frame.location.and_then(|place| Some((place.file?.to_owned(), place.line?))),
        };
        std::iter::from_fn(|| frames.as_mut()?.next().ok()?).map(symbol).collect()
    }
}
