//! Writes the WebAssembly module.
//!
//! Each QVM function takes its caller's frame address and returns a word. Frames stay in the QVM's
//! memory, uncleared and laid out as in the original, since mods read uninitialised locals and walk
//! their arguments by pointer. The address is put in a global only for the length of a syscall, so
//! that a call back into the module starts below the frames in use.

mod control;
mod glue;
mod memory;
mod values;

use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, EntityType, ExportKind, ExportSection, Function, FunctionSection,
    GlobalSection, GlobalType, ImportSection, InstructionSink, MemorySection, MemoryType, Module, NameMap,
    NameSection, TypeSection, ValType,
};

use crate::FAULT_GLOBAL;
use crate::file::{Layout, QvmFile};
use crate::ir::{Body, MAIN_ARGUMENTS, Variable};
use crate::structure::Node;
use crate::symbols::Symbols;
use crate::validate::Program;

const PAGE_BYTES: u32 = 64 << 10;

/// Follows the image, for a word at its last address and for the arguments of a syscall, which the
/// host reads without knowing how many there are.
const SPARE_BYTES: u32 = 64;

/// Indices of the module's functions.
mod functions {
    pub const SYSCALL: u32 = 0;
    pub const MAIN: u32 = 1;
    pub const CALL_POINTER: u32 = 2;
    /// The QVM's own functions follow from here.
    pub const TRANSLATED: u32 = 3;
}

/// Indices of the module's globals.
mod globals {
    /// Where the next call into the module starts its stack.
    pub const STACK: u32 = 0;
    pub const FAULT: u32 = 1;
}

/// Indices of a translated function's locals.
mod locals {
    /// The parameter: the caller's frame on entry, and then the function's own.
    pub const FRAME: u32 = 0;
    /// Hold an operand that one operation needs twice.
    pub const FLOATS: [u32; 2] = [1, 2];
    pub const ADDRESSES: [u32; 2] = [3, 4];
    /// The body's variables follow from here.
    pub const VARIABLES: u32 = 5;
}

/// Writes the instructions of one translated function.
struct Emitter<'a> {
    body: &'a Body,
    layout: Layout,
    code: InstructionSink<'a>,
}

/// Encodes one function, given the order of its blocks.
pub fn function(body: &Body, order: &[Node], layout: Layout) -> Function {
    let mut function = Function::new([
        (locals::FLOATS.len() as u32, ValType::F32),
        (locals::ADDRESSES.len() as u32 + body.variables, ValType::I32),
    ]);
    let mut emitter = Emitter { body, layout, code: function.instructions() };
    glue::reserve_frame(&mut emitter.code, locals::FRAME, body.frame, layout);
    emitter.blocks(order);
    emitter.code.unreachable().end();
    function
}

/// Builds the module around the encoded `bodies` of the program's functions.
pub fn module(
    file: &QvmFile,
    program: &Program,
    symbols: &Symbols,
    bodies: impl Iterator<Item = Function>,
) -> Vec<u8> {
    let mut types = TypeSection::new();
    let [one_word, two_words, main] = [1, 2, MAIN_ARGUMENTS].map(|parameters| {
        types.ty().function((0..parameters).map(|_| ValType::I32), [ValType::I32]);
        types.len() - 1
    });
    let mut imports = ImportSection::new();
    imports.import("env", "syscall", EntityType::Function(two_words));

    let (mut signatures, mut code) = (FunctionSection::new(), CodeSection::new());
    let glue = [(main, glue::main(file.layout)), (two_words, glue::call_pointer(program))];
    for (signature, function) in glue.into_iter().chain(bodies.map(|body| (one_word, body))) {
        signatures.function(signature);
        code.function(&function);
    }
    let mut data = DataSection::new();
    data.active(0, &ConstExpr::i32_const(0), file.initialised.iter().copied());

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&signatures);
    module.section(&memory_section(file.layout)).section(&global_section(file.layout));
    module.section(&export_section()).section(&code).section(&data);
    module.section(&name_section(program, symbols));
    module.finish()
}

fn memory_section(layout: Layout) -> MemorySection {
    let pages = (layout.size + SPARE_BYTES).div_ceil(PAGE_BYTES).into();
    let mut section = MemorySection::new();
    section.memory(MemoryType {
        minimum: pages,
        maximum: Some(pages),
        memory64: false,
        shared: false,
        page_size_log2: None,
    });
    section
}

fn global_section(layout: Layout) -> GlobalSection {
    let word = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
    let (stack, fault) = (ConstExpr::i32_const(layout.size.cast_signed()), ConstExpr::i32_const(0));
    let mut section = GlobalSection::new();
    section.global(word, &stack).global(word, &fault);
    section
}

fn export_section() -> ExportSection {
    let mut section = ExportSection::new();
    section.export("memory", ExportKind::Memory, 0);
    section.export("vmMain", ExportKind::Func, functions::MAIN);
    section.export(FAULT_GLOBAL, ExportKind::Global, globals::FAULT);
    section
}

fn name_section(program: &Program, symbols: &Symbols) -> NameSection {
    let mut names = NameMap::new();
    names.append(functions::MAIN, "(entry from the engine)");
    names.append(functions::CALL_POINTER, "(call through a pointer)");
    for (index, name) in (functions::TRANSLATED..).zip(symbols.names(program)) {
        names.append(index, &name);
    }
    let mut section = NameSection::new();
    section.functions(&names);
    section
}

fn local(variable: Variable) -> u32 {
    locals::VARIABLES + variable.0
}
