//! Opens a window onto a component's memory, which is otherwise closed to the engine.
//!
//! A recording of a long match begins with an image of that memory, and every recording ends with its hash. So
//! a small module is added to each component before it is compiled. It shares the first memory, and exports
//! two functions that hand all of it over as a list.

use wasm_encoder::{
    Alias, CanonicalFunctionSection, CanonicalOption, CodeSection, ComponentAliasSection,
    ComponentExportKind, ComponentExportSection, ComponentSection, ComponentTypeSection, ComponentValType,
    ConstExpr, ExportKind, ExportSection, Function, FunctionSection, GlobalSection, GlobalType,
    ImportSection, InstanceSection, MemArg, MemoryType, Module, ModuleArg, ModuleSection, PrimitiveValType,
    TypeSection, ValType,
};
use wasmparser::types::Types;
use wasmparser::{Parser, ValidPayload, Validator};

/// `func() -> list<u8>`, which gives the memory and leaves it as it was.
pub(crate) const VIEW: &str = "harena-memory-view";
/// `func(memory: list<u8>)`, which replaces it.
pub(crate) const FILL: &str = "harena-memory-fill";

/// The added module's functions.
const FUNCTIONS: [&str; 4] = ["view", "after-view", "fill", "make-room"];

const PAGE_BITS: i32 = 16;

/// `component` with a window; or nothing if it has no memory or is not valid.
pub(super) fn add(component: &[u8]) -> Option<Vec<u8>> {
    let types = index_spaces(component)?;
    let types = types.as_ref();
    let (instance, core_function) = (types.core_instance_count(), types.function_count());
    let (list, function) = (types.component_type_count(), types.component_function_count());
    if types.memory_count() == 0 {
        return None;
    }

    let mut instances = InstanceSection::new();
    instances.export_items([("memory", ExportKind::Memory, 0)]);
    instances.instantiate(types.module_count(), [("", ModuleArg::Instance(instance))]);
    let mut aliases = ComponentAliasSection::new();
    for name in FUNCTIONS {
        aliases.alias(Alias::CoreInstanceExport { instance: instance + 1, kind: ExportKind::Func, name });
    }
    let (mut signatures, bytes) = (ComponentTypeSection::new(), ComponentValType::Type(list));
    signatures.defined_type().list(PrimitiveValType::U8);
    signatures.function().params::<_, ComponentValType>([]).result(Some(bytes));
    signatures.function().params([("memory", bytes)]).result(None);
    let (mut lifts, memory) = (CanonicalFunctionSection::new(), CanonicalOption::Memory(0));
    lifts.lift(core_function, list + 1, [memory, CanonicalOption::PostReturn(core_function + 1)]);
    lifts.lift(core_function + 2, list + 2, [memory, CanonicalOption::Realloc(core_function + 3)]);
    let mut exports = ComponentExportSection::new();
    exports.export(VIEW, ComponentExportKind::Func, function, None);
    exports.export(FILL, ComponentExportKind::Func, function + 1, None);

    let mut opened = component.to_vec();
    ModuleSection(&module()).append_to_component(&mut opened);
    instances.append_to_component(&mut opened);
    aliases.append_to_component(&mut opened);
    signatures.append_to_component(&mut opened);
    lifts.append_to_component(&mut opened);
    exports.append_to_component(&mut opened);
    index_spaces(&opened).map(|_| opened)
}

/// What a valid component has defined by its end. The bodies of its functions are left to the compiler.
fn index_spaces(component: &[u8]) -> Option<Types> {
    let (mut validator, mut outermost) = (Validator::new(), None);
    for payload in Parser::new(0).parse_all(component) {
        if let ValidPayload::End(types) = validator.payload(&payload.ok()?).ok()? {
            outermost = Some(types);
        }
    }
    outermost
}

fn module() -> Module {
    let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
    let (mut exports, mut code) = (ExportSection::new(), CodeSection::new());
    let mut bodies = [(); 4].map(|()| Function::new([]));
    let [view, after_view, fill, make_room] = &mut bodies;
    let at = |offset| MemArg { offset, align: 0, memory_index: 0 };

    // A list is returned as an address and a length in the memory itself. The first eight bytes stand in.
    let mut view = view.instructions();
    view.i32_const(0).i64_load(at(0)).global_set(0);
    view.i32_const(0).i32_const(0).i32_store(at(0));
    view.i32_const(0).memory_size(0).i32_const(PAGE_BITS).i32_shl().i32_store(at(4));
    view.i32_const(0).end();
    after_view.instructions().i32_const(0).global_get(0).i64_store(at(0)).end();
    // The engine copies a list to wherever `make-room` says, so nothing is left to do.
    fill.instructions().end();
    let mut make_room = make_room.instructions();
    make_room.local_get(3).i32_const(PAGE_BITS).i32_shr_u().memory_size(0).i32_sub().memory_grow(0).drop();
    make_room.i32_const(0).end();

    let arities = [(0, 1), (1, 0), (2, 0), (4, 1)];
    for (index, ((name, body), (parameters, results))) in
        (0..).zip(FUNCTIONS.iter().zip(&bodies).zip(arities))
    {
        types.ty().function(vec![ValType::I32; parameters], vec![ValType::I32; results]);
        functions.function(index);
        exports.export(name, ExportKind::Func, index);
        code.function(body);
    }
    let (mut imports, mut globals) = (ImportSection::new(), GlobalSection::new());
    let memory =
        MemoryType { minimum: 1, maximum: None, memory64: false, shared: false, page_size_log2: None };
    imports.import("", "memory", memory);
    globals.global(
        GlobalType { val_type: ValType::I64, mutable: true, shared: false },
        &ConstExpr::i64_const(0),
    );

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&globals);
    module.section(&exports).section(&code);
    module
}
