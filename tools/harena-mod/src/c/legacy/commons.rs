//! Lets `int x;` stand in several files, as it does when a header forgets `extern`.
//!
//! Native linkers merged such variables. Clang has no `-fcommon` for WebAssembly, so each zeroed global is
//! marked weak in its object.

use anyhow::Result;
use wasmparser::{KnownCustom, Linking, Parser, Payload, SymbolFlags, SymbolInfo};

pub fn allow_duplicates(object: &mut [u8]) -> Result<()> {
    for offset in zeroed_globals(object)? {
        // A symbol is a byte for its kind, and then its flags from the lowest bits up.
        object[offset + 1] |= SymbolFlags::BINDING_WEAK.bits() as u8;
    }
    Ok(())
}

/// Where their entries in the symbol table start.
fn zeroed_globals(object: &[u8]) -> Result<Vec<usize>> {
    let (mut globals, mut is_zeroed) = (Vec::new(), Vec::new());
    for payload in Parser::new(0).parse_all(object) {
        let Payload::CustomSection(section) = payload? else { continue };
        let KnownCustom::Linking(linking) = section.as_known() else { continue };
        for part in linking {
            match part? {
                Linking::SymbolTable(symbols) => {
                    for entry in symbols.into_iter_with_offsets() {
                        if let (offset, SymbolInfo::Data { flags, symbol: Some(place), .. }) = entry?
                            && !flags.contains(SymbolFlags::BINDING_LOCAL)
                        {
                            globals.push((offset, place.index as usize));
                        }
                    }
                }
                Linking::SegmentInfo(segments) => {
                    for segment in segments {
                        is_zeroed.push(segment?.name.starts_with(".bss"));
                    }
                }
                _ => {}
            }
        }
    }
    globals.retain(|&(_, segment)| is_zeroed.get(segment) == Some(&true));
    Ok(globals.into_iter().map(|(offset, _)| offset).collect())
}
