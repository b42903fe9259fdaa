//! Makes calls with the wrong signature work, where WebAssembly would trap.
//!
//! Old C calls functions through mismatched prototypes and pointers, and bytecode did not mind: every value
//! was a word, spare arguments were ignored, and missing ones were whatever lay on the stack. Each such call
//! goes through an adapter that does the same, with zero for what is missing.
//!
//! The line tables give offsets into the code, so no instruction may move. The linker pads each call to six
//! bytes or more, which is room to redirect it, and the adapters go at the end.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;

use anyhow::Result;
use wasm_encoder::{
    BlockType, Encode, ExportKind, ExportSection, Function, InstructionSink, Module, NameMap, NameSection,
    RawSection, SectionId, TypeSection,
};
use wasmparser::{BinaryReader, FuncType, Operator, ValType};

use super::linked::{ENTRY, Linked};

/// Backtraces leave out functions whose names start like this.
const ADAPTER_NAME: &str = "indirect-call";

/// A call that needs an adapter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Call {
    /// Of one of the linker's stubs.
    Stub(u32),
    /// Through a pointer with this type.
    Pointer(u32),
}

/// The module as the engine wants it: with adapters, and exporting only `memory` and `vmMain`.
pub fn finish(module: &Linked) -> Result<Vec<u8>> {
    let targets = module.stub_targets()?;
    let mut mended = Mended {
        module,
        bytes: module.bytes.to_vec(),
        targets,
        adapters: BTreeMap::new(),
        types: TypeSection::new(),
        signatures: Vec::new(),
        code: Vec::new(),
    };
    for body in &module.bodies {
        let mut operators = body.get_operators_reader()?;
        while !operators.eof() {
            let (operator, start) = operators.read_with_offset()?;
            let call = match operator {
                Operator::Call { function_index: stub } if mended.targets.contains_key(&stub) => {
                    Call::Stub(stub)
                }
                Operator::CallIndirect { type_index, .. } => Call::Pointer(type_index),
                _ => continue,
            };
            mended.redirect(call, start..operators.original_position());
        }
    }
    mended.encode()
}

struct Mended<'a> {
    module: &'a Linked<'a>,
    /// The module, with its calls redirected.
    bytes: Vec<u8>,
    targets: BTreeMap<u32, u32>,
    adapters: BTreeMap<Call, u32>,
    /// The adapters' entries in the type, function and code sections. Each has a type of its own.
    types: TypeSection,
    signatures: Vec<u8>,
    code: Vec<u8>,
}

impl Mended<'_> {
    fn redirect(&mut self, call: Call, instruction: Range<usize>) {
        const NOP: u8 = 0x01;
        let adapter = self.adapters.get(&call).copied().unwrap_or_else(|| self.add_adapter(call));
        let mut replacement = Vec::new();
        InstructionSink::new(&mut replacement).call(adapter);
        if replacement.len() <= instruction.len() {
            replacement.resize(instruction.len(), NOP);
            self.bytes[instruction].copy_from_slice(&replacement);
        }
    }

    fn add_adapter(&mut self, call: Call) -> u32 {
        let module = self.module;
        let type_of = |function: u32| &module.types[module.functions[function as usize] as usize];
        let mut body = Function::new([]);
        let (caller, pointer) = match call {
            Call::Stub(stub) => {
                let target = self.targets[&stub];
                forward(&mut body.instructions(), type_of(stub), type_of(target), |code| {
                    _ = code.call(target)
                });
                (type_of(stub), None)
            }
            Call::Pointer(signature) => {
                self.dispatch(&mut body.instructions(), signature);
                (&module.types[signature as usize], Some(&ValType::I32))
            }
        };
        body.instructions().end();
        body.encode(&mut self.code);

        let count = self.types.len();
        let parameters: Vec<_> = caller.params().iter().chain(pointer).map(encodable).collect();
        self.types.ty().function(parameters, caller.results().iter().map(encodable));
        (module.types.len() as u32 + count).encode(&mut self.signatures);
        let adapter = module.functions.len() as u32 + count;
        self.adapters.insert(call, adapter);
        adapter
    }

    /// Calls the pointer after the arguments, by the type that its function really has.
    fn dispatch(&self, code: &mut InstructionSink, signature: u32) {
        let caller = &self.module.types[signature as usize];
        let pointer = caller.params().len() as u32;
        // The first case also takes null and wild pointers, and traps on them.
        let mut cases = vec![signature];
        let mut case_of_slot = vec![0; self.module.table_start as usize];
        for &function in &self.module.table {
            let real = self.module.functions[function as usize];
            let case = cases.iter().position(|&case| case == real).unwrap_or_else(|| {
                cases.push(real);
                cases.len() - 1
            });
            case_of_slot.push(case as u32);
        }
        for _ in &cases {
            code.block(BlockType::Empty);
        }
        code.local_get(pointer).br_table(case_of_slot, 0);
        for real in cases {
            code.end();
            let callee = &self.module.types[real as usize];
            forward(code, caller, callee, |code| _ = code.local_get(pointer).call_indirect(0, real));
            code.return_();
        }
    }

    fn encode(&self) -> Result<Vec<u8>> {
        const TYPE: u8 = SectionId::Type as u8;
        const FUNCTION: u8 = SectionId::Function as u8;
        const EXPORT: u8 = SectionId::Export as u8;
        const CODE: u8 = SectionId::Code as u8;

        let mut out = Module::new();
        for (id, range) in &self.module.sections {
            let (id, old) = (*id, &self.bytes[range.clone()]);
            match id {
                TYPE => out.section(&RawSection { id, data: &self.extended(old, &entries(&self.types)?)? }),
                FUNCTION => out.section(&RawSection { id, data: &self.extended(old, &self.signatures)? }),
                CODE => out.section(&RawSection { id, data: &self.extended(old, &self.code)? }),
                EXPORT => {
                    let mut exports = ExportSection::new();
                    exports.export("memory", ExportKind::Memory, 0);
                    out.section(exports.export("vmMain", ExportKind::Func, self.module.export(ENTRY)?))
                }
                _ => out.section(&RawSection { id, data: old }),
            };
        }
        out.section(&self.names()?);
        Ok(out.finish())
    }

    /// A section's contents, with an entry for each adapter added.
    ///
    /// The count at its start may need one byte more. That leaves each call within its own line.
    fn extended(&self, old: &[u8], added: &[u8]) -> Result<Vec<u8>> {
        let mut reader = BinaryReader::new(old, 0);
        let mut contents = Vec::new();
        (reader.read_var_u32()? + self.types.len()).encode(&mut contents);
        contents.extend(&old[reader.current_position()..]);
        contents.extend(added);
        Ok(contents)
    }

    fn names(&self) -> Result<NameSection> {
        let mut all = self.module.names.clone();
        all.extend(self.adapters.values().copied().zip(iter::repeat(ADAPTER_NAME)));
        all.insert(self.module.export(ENTRY)?, ADAPTER_NAME);
        let mut functions = NameMap::new();
        all.into_iter().for_each(|(function, name)| functions.append(function, name));
        let mut section = NameSection::new();
        section.functions(&functions);
        Ok(section)
    }
}

/// A section without its size and count.
fn entries(section: &impl Encode) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    section.encode(&mut bytes);
    let mut reader = BinaryReader::new(&bytes, 0);
    reader.read_var_u32()?;
    reader.read_var_u32()?;
    Ok(bytes[reader.current_position()..].to_vec())
}

/// Passes the caller's arguments to `call`, and leaves the result that the caller expects.
fn forward(
    code: &mut InstructionSink,
    caller: &FuncType,
    callee: &FuncType,
    call: impl Fn(&mut InstructionSink),
) {
    for (index, &wanted) in callee.params().iter().enumerate() {
        let given = caller.params().get(index).copied();
        if given.is_some() {
            code.local_get(index as u32);
        }
        convert(code, given, wanted);
    }
    call(code);
    match (callee.results().first().copied(), caller.results().first()) {
        (given, Some(&wanted)) => convert(code, given, wanted),
        (Some(_), None) => _ = code.drop(),
        (None, None) => {}
    }
}

/// Converts the value on the stack, or makes a zero, by way of a word. Bytecode's doubles were floats.
fn convert(code: &mut InstructionSink, given: Option<ValType>, wanted: ValType) {
    if given == Some(wanted) {
        return;
    }
    match given {
        None => code.i32_const(0),
        Some(ValType::I64) => code.i32_wrap_i64(),
        Some(ValType::F32) => code.i32_reinterpret_f32(),
        Some(ValType::F64) => code.f32_demote_f64().i32_reinterpret_f32(),
        Some(ValType::I32) => code,
        Some(ValType::V128 | ValType::Ref(_)) => code.unreachable(),
    };
    match wanted {
        ValType::I64 => code.i64_extend_i32_s(),
        ValType::F32 => code.f32_reinterpret_i32(),
        ValType::F64 => code.f32_reinterpret_i32().f64_promote_f32(),
        ValType::I32 => code,
        ValType::V128 | ValType::Ref(_) => code.unreachable(),
    };
}

fn encodable(value: &ValType) -> wasm_encoder::ValType {
    match value {
        ValType::I32 => wasm_encoder::ValType::I32,
        ValType::I64 => wasm_encoder::ValType::I64,
        ValType::F32 => wasm_encoder::ValType::F32,
        ValType::F64 => wasm_encoder::ValType::F64,
        ValType::V128 => wasm_encoder::ValType::V128,
        ValType::Ref(_) => wasm_encoder::ValType::EXTERNREF,
    }
}
