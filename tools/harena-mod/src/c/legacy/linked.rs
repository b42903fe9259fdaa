//! What the linker wrote, taken apart far enough to be mended.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Context, Result, bail};
use wasmparser::{
    ConstExpr, Element, ElementItems, ElementKind, ExternalKind, FuncType, FunctionBody, KnownCustom, Name,
    Operator, Parser, Payload, TypeRef,
};

/// The function of the support code that becomes the module's `vmMain`.
pub const ENTRY: &str = "harena_enter";

/// A linked module.
#[derive(Default)]
pub struct Linked<'a> {
    pub bytes: &'a [u8],
    /// Each section's id and contents, but for the names.
    pub sections: Vec<(u8, Range<usize>)>,
    pub types: Vec<FuncType>,
    /// The type of each function, imports first.
    pub functions: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    pub names: BTreeMap<u32, &'a str>,
    /// The functions that pointers reach. The first is at `table_start`.
    pub table: Vec<u32>,
    pub table_start: u32,
    exports: BTreeMap<&'a str, u32>,
}

impl<'a> Linked<'a> {
    /// Fails if the module imports anything but the syscall.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut module = Self { bytes, ..Self::default() };
        for payload in Parser::new(0).parse_all(bytes) {
            module.read(payload?)?;
        }
        Ok(module)
    }

    /// The functions that some file calls with a signature other than their own.
    pub fn mismatched_names(&self) -> BTreeSet<&'a str> {
        self.names.values().filter_map(|name| stands_for(name)).collect()
    }

    /// For each of the linker's stubs, the function that it stands for. That must have been exported.
    pub fn stub_targets(&self) -> Result<BTreeMap<u32, u32>> {
        let stubs = self.names.iter().filter_map(|(&stub, name)| Some((stub, stands_for(name)?)));
        stubs.map(|(stub, name)| Ok((stub, self.export(name)?))).collect()
    }

    pub fn export(&self, name: &str) -> Result<u32> {
        self.exports.get(name).copied().with_context(|| format!("the linker did not export {name}"))
    }

    fn read(&mut self, payload: Payload<'a>) -> Result<()> {
        let section = payload.as_section();
        match payload {
            Payload::TypeSection(types) => {
                self.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    match (import.module, import.name, import.ty) {
                        ("env", "syscall", TypeRef::Func(signature)) => self.functions.push(signature),
                        (module, name, _) => {
                            bail!("it imports {module}.{name}; the engine offers only env.syscall")
                        }
                    }
                }
            }
            Payload::FunctionSection(functions) => {
                self.functions.extend(functions.into_iter().collect::<Result<Vec<_>, _>>()?);
            }
            Payload::ExportSection(exports) => {
                let exports = exports.into_iter().collect::<Result<Vec<_>, _>>()?;
                let functions = exports.iter().filter(|export| export.kind == ExternalKind::Func);
                self.exports.extend(functions.map(|export| (export.name, export.index)));
            }
            Payload::ElementSection(elements) => {
                elements.into_iter().try_for_each(|element| self.read_table(element?))?;
            }
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            Payload::CustomSection(custom) => {
                if let KnownCustom::Name(names) = custom.as_known() {
                    return names.into_iter().try_for_each(|names| self.read_names(names?));
                }
            }
            _ => {}
        }
        self.sections.extend(section);
        Ok(())
    }

    fn read_table(&mut self, element: Element) -> Result<()> {
        let constant = |offset: &ConstExpr| match offset.get_operators_reader().read() {
            Ok(Operator::I32Const { value }) => u32::try_from(value).ok(),
            _ => None,
        };
        if let (ElementKind::Active { offset_expr, .. }, ElementItems::Functions(table)) =
            (element.kind, element.items)
            && let Some(start) = constant(&offset_expr)
            && self.table.is_empty()
        {
            self.table_start = start;
            self.table = table.into_iter().collect::<Result<_, _>>()?;
            return Ok(());
        }
        bail!("the linker wrote a function table of an unknown form")
    }

    fn read_names(&mut self, names: Name<'a>) -> Result<()> {
        if let Name::Function(names) = names {
            for naming in names {
                let naming = naming?;
                self.names.insert(naming.index, naming.name);
            }
        }
        Ok(())
    }
}

/// The function that a stub was made for, by the linker's name for the stub. A stub only traps.
fn stands_for(stub: &str) -> Option<&str> {
    let for_separated_calls = || Some(stub.strip_prefix("undefined_weak:")?.rsplit_once(':')?.0);
    stub.strip_prefix("signature_mismatch:").or_else(for_separated_calls)
}
