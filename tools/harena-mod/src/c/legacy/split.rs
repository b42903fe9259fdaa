//! Gives an object's calls of a function a symbol apart from its address.
//!
//! When a file calls a function with the wrong signature, the linker sends the calls to a stub, and makes the
//! function's address null in that file. With two symbols the calls get a stub and the address stays real.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use wasm_encoder::{CustomSection, Encode, Module, RawSection};
use wasmparser::{
    BinaryReader, CustomSectionReader, KnownCustom, Parser, Payload, RelocationType, SectionLimited,
    SymbolFlags, SymbolInfo, TypeRef,
};

/// The part of the linking section that lists symbols.
const SYMBOL_TABLE: u8 = 8;
/// The first byte of a function's entry there.
const FUNCTION_SYMBOL: u8 = 0;

/// `object`, in which each call of one of `functions` is of the undefined weak symbol `NAME:tag`.
pub fn separate_calls(object: &[u8], functions: &BTreeSet<String>, tag: usize) -> Result<Vec<u8>> {
    let mut split = Split { functions, tag, imports: Vec::new(), moved: BTreeMap::new() };
    let mut out = Module::new();
    for payload in Parser::new(0).parse_all(object) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else { continue };
        // These three come in this order.
        let replacement = match payload {
            Payload::ImportSection(imports) => {
                let imports = imports.into_imports().collect::<Result<Vec<_>, _>>()?;
                let functions = imports.iter().filter(|import| matches!(import.ty, TypeRef::Func(_)));
                split.imports = functions.map(|import| import.name).collect();
                None
            }
            Payload::CustomSection(old) if old.name() == "linking" => {
                Some((old.name(), split.linking(&old)?))
            }
            Payload::CustomSection(old) if old.name() == "reloc.CODE" => {
                Some((old.name(), split.calls(&old)?))
            }
            _ => None,
        };
        match replacement {
            Some((name, data)) => out.section(&CustomSection { name: name.into(), data: data.into() }),
            None => out.section(&RawSection { id, data: &object[range] }),
        };
    }
    Ok(out.finish())
}

struct Split<'a> {
    functions: &'a BTreeSet<String>,
    tag: usize,
    /// The names of the functions that the object uses and does not define.
    imports: Vec<&'a str>,
    /// The new symbol for calls of each old one.
    moved: BTreeMap<u32, u32>,
}

impl Split<'_> {
    fn linking(&mut self, section: &CustomSectionReader) -> Result<Vec<u8>> {
        let (mut reader, mut out) = (BinaryReader::new(section.data(), 0), Vec::new());
        let version = reader.read_var_u32()?;
        version.encode(&mut out);
        while !reader.eof() {
            let (id, size) = (reader.read_u8()?, reader.read_var_u32()?);
            let part = reader.read_bytes(size as usize)?;
            out.push(id);
            if id == SYMBOL_TABLE { self.symbols(part)?.encode(&mut out) } else { part.encode(&mut out) }
        }
        Ok(out)
    }

    fn symbols(&mut self, table: &[u8]) -> Result<Vec<u8>> {
        let symbols = SectionLimited::<SymbolInfo>::new(BinaryReader::new(table, 0))?;
        let (mut count, mut entries) = (symbols.count(), table[symbols.original_position()..].to_vec());
        for (old, symbol) in (0..).zip(symbols) {
            if let SymbolInfo::Func { index, name: None, .. } = symbol?
                && let Some(&name) = self.imports.get(index as usize)
                && self.functions.contains(name)
            {
                let flags = SymbolFlags::UNDEFINED | SymbolFlags::BINDING_WEAK | SymbolFlags::EXPLICIT_NAME;
                entries.push(FUNCTION_SYMBOL);
                flags.bits().encode(&mut entries);
                index.encode(&mut entries);
                format!("{name}:{}", self.tag).encode(&mut entries);
                self.moved.insert(old, count);
                count += 1;
            }
        }
        let mut out = Vec::new();
        count.encode(&mut out);
        out.extend(entries);
        Ok(out)
    }

    fn calls(&self, section: &CustomSectionReader) -> Result<Vec<u8>> {
        let (mut out, mut copied) = (Vec::new(), 0);
        if let KnownCustom::Reloc(relocations) = section.as_known() {
            for entry in relocations.entries().into_iter_with_offsets() {
                let (offset, entry) = entry?;
                if let (RelocationType::FunctionIndexLeb, Some(symbol)) =
                    (entry.ty, self.moved.get(&entry.index))
                {
                    // An entry is its type, its place in the code, and its symbol.
                    let start = offset - section.data_offset();
                    let mut reader = BinaryReader::new(&section.data()[start..], start);
                    reader.read_u8()?;
                    reader.read_var_u32()?;
                    out.extend(&section.data()[copied..reader.original_position()]);
                    symbol.encode(&mut out);
                    reader.read_var_u32()?;
                    copied = reader.original_position();
                }
            }
        }
        out.extend(&section.data()[copied..]);
        Ok(out)
    }
}
