//! What is checked in a stranger's module beyond its being valid, because no budget would cover it later.

use std::time::Duration;

use addr2line::gimli;
use wasmparser::{CanonicalFunction, Parser, Payload};
use wasmtime::{Result, ensure};

use crate::lines::Sections;
use crate::priority::processor_time;

/// A QVM function of the greatest length translates to about a quarter of this.
const MAX_FUNCTION_BYTES: usize = 4 << 20;

/// Debug information is read by the engine itself when it makes a backtrace, and recursively. It is used
/// only if it stays within these.
const MAX_NESTING: isize = 200;
const MAX_NAME_BYTES: usize = 16 << 10;
const MAX_READING_TIME: Duration = Duration::from_secs(1);

/// Whether the module has debug information that is fit to be read.
pub(super) fn vet(wasm: &[u8]) -> Result<bool> {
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
            _ => {}
        }
    }
    Ok(Sections::find(wasm).is_some_and(|sections| is_readable(&sections).unwrap_or(false)))
}

fn is_readable(sections: &Sections) -> gimli::Result<bool> {
    let began = processor_time();
    let names = [".debug_str", ".debug_line_str", ".debug_info"].map(|name| sections.get(name));
    if names.iter().flat_map(|names| names.split(|&byte| byte == 0)).any(|name| name.len() > MAX_NAME_BYTES) {
        return Ok(false);
    }
    let dwarf = sections.dwarf()?;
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
        assert!(vet(&nested(50)).unwrap() && !vet(&nested(5000)).unwrap());
    }
}
