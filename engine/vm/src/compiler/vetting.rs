//! What is checked in a stranger's module beyond its being valid, because no budget would cover it later.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use addr2line::gimli::{self, EndianSlice, LittleEndian};
use wasmparser::{CanonicalFunction, Parser, Payload};
use wasmtime::{Result, ensure};

use crate::budget::processor_time;

/// A QVM function of the greatest length translates to about a quarter of this.
const MAX_FUNCTION_BYTES: usize = 4 << 20;

/// Debug information is read by the engine itself when it makes a backtrace, recursively and once for each
/// frame. It is kept only if it stays within these.
const MAX_NESTING: isize = 200;
const MAX_NAME_BYTES: usize = 16 << 10;
const MAX_READING_TIME: Duration = Duration::from_secs(1);

const DEBUG_PREFIX: &str = ".debug_";

type Sections<'a> = BTreeMap<&'a str, &'a [u8]>;

/// The module, without its debug information if that is unfit to be read.
pub(super) fn vet(wasm: &[u8]) -> Result<Cow<'_, [u8]>> {
    let (mut sections, mut name_offsets, mut is_fit) = (Sections::new(), Vec::new(), true);
    // The compiler says best what is wrong with a damaged module.
    for payload in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
        match payload {
            Payload::CodeSectionEntry(body) => ensure!(
                body.as_bytes().len() <= MAX_FUNCTION_BYTES,
                "it has a function larger than {} MiB",
                MAX_FUNCTION_BYTES >> 20
            ),
            // Each handle to one would be host memory that no limit counts.
            Payload::ComponentCanonicalSection(functions) => ensure!(
                !functions.into_iter().any(|it| matches!(it, Ok(CanonicalFunction::ResourceNew { .. }))),
                "it defines resources of its own, which no world has"
            ),
            Payload::CustomSection(section) if section.name().starts_with(DEBUG_PREFIX) => {
                name_offsets.push(section.data_offset() - section.name().len());
                // A second set, from another module of a component, would go unchecked.
                is_fit &= sections.insert(section.name(), section.data()).is_none();
            }
            _ => {}
        }
    }
    if sections.is_empty() || is_fit && is_readable(&sections).unwrap_or(false) {
        return Ok(Cow::Borrowed(wasm));
    }
    let mut stripped = wasm.to_vec();
    name_offsets.into_iter().for_each(|offset| stripped[offset] = b'_');
    Ok(Cow::Owned(stripped))
}

fn is_readable(sections: &Sections) -> gimli::Result<bool> {
    let began = processor_time();
    let section = |name: &str| sections.get(name).copied().unwrap_or_default();
    let names = [".debug_str", ".debug_line_str", ".debug_info"].map(section);
    if names.iter().flat_map(|names| names.split(|&byte| byte == 0)).any(|name| name.len() > MAX_NAME_BYTES) {
        return Ok(false);
    }
    let dwarf =
        gimli::Dwarf::load(|id| gimli::Result::Ok(EndianSlice::new(section(id.name()), LittleEndian)))?;
    let mut units = dwarf.units();
    while let Some(header) = units.next()? {
        let unit = dwarf.unit(header)?;
        let mut entries = unit.entries_raw(None)?;
        while !entries.is_empty() {
            if let Some(abbreviation) = entries.read_abbreviation()? {
                entries.skip_attributes(abbreviation.attributes())?;
            }
            if !(0..=MAX_NESTING).contains(&entries.next_depth()) {
                return Ok(false);
            }
        }
        if let Some(header) = unit.line_program.as_ref().map(|program| program.header()) {
            let files = header.file_names().iter().map(|file| file.path_name());
            for path in files.chain(header.include_directories().iter().copied()) {
                if dwarf.attr_string(&unit, path)?.len() > MAX_NAME_BYTES {
                    return Ok(false);
                }
            }
        }
    }
    let context = addr2line::Context::from_dwarf(dwarf)?;
    context.parse_lines()?;
    context.parse_inlined_functions()?;
    Ok(processor_time().zip(began).is_none_or(|(now, began)| now - began <= MAX_READING_TIME))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choice::CORE_MODULE;

    /// A module whose debug information is one unit of `depth` blocks, each inside the last.
    fn nested(depth: usize) -> Vec<u8> {
        let abbreviations = [1, 0x11, 1, 0, 0, 2, 0x0b, 1, 0, 0, 0];
        let entries = [vec![4, 0, 0, 0, 0, 0, 4, 1], vec![2; depth], vec![0; depth + 1]].concat();
        let info = [&(entries.len() as u32).to_le_bytes()[..], &entries].concat();
        let section = |name: &str, data: &[u8]| {
            let size = 1 + name.len() + data.len();
            [&[0, size as u8 | 0x80, (size >> 7) as u8, name.len() as u8], name.as_bytes(), data].concat()
        };
        [CORE_MODULE, &section(".debug_abbrev", &abbreviations), &section(".debug_info", &info)].concat()
    }

    #[test]
    fn debug_information_that_would_overflow_the_engines_stack_is_left_out() {
        assert!(matches!(vet(&nested(50)), Ok(Cow::Borrowed(_))));
        let hostile = nested(5000);
        let vetted = vet(&hostile).unwrap();
        assert!(wasmparser::validate(&vetted).is_ok() && !vetted.windows(7).any(|bytes| bytes == b".debug_"));
    }
}
