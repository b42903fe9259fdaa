//! What a module file is, and whether the engine would load it.

mod whole;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use harena_console::ModuleKind;
use harena_policy::Digest;
use harena_vm::{Limits, LoadError, Runtime, StockModules};
use wasmparser::{Parser, Payload};

use crate::{KINDS, file_stem, files};

/// Loads modules as the engine would.
pub struct Checker(Runtime);

/// What [`Checker::module`] found. It prints as a few labelled lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checked {
    /// The file's format, in words.
    pub format: String,
    /// Which of the three modules it is, if its exports or its name say.
    pub kind: Option<ModuleKind>,
    /// The file's size.
    pub bytes: usize,
    /// What a policy pins it by.
    pub digest: Digest,
    /// What it needs from the engine: interfaces for a component, and functions otherwise.
    pub imports: BTreeSet<String>,
    /// Why the engine would not load it, or `None` if it would.
    pub refusal: Option<String>,
}

impl Checker {
    /// `compiler` is as for [`Runtime::with_compiler`].
    pub fn new(compiler: Option<PathBuf>) -> Result<Self> {
        let runtime = Runtime::new(StockModules { game: &[], cgame: &[], ui: &[] }, Limits::default(), None)?;
        Ok(Self(compiler.into_iter().fold(runtime, Runtime::with_compiler)))
    }

    /// Loads the module in `file`. Only a file that cannot be read is an error.
    pub fn module(&self, file: &Path) -> Result<Checked> {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        Ok(self.load(&name, files::read(file)?))
    }

    fn load(&self, name: &str, bytes: Vec<u8>) -> Checked {
        let Outline { imports, exported_kind } = Outline::read(&bytes);
        let named_kind =
            KINDS.into_iter().find(|&kind| name.split(['.', '-', '_']).next() == Some(file_stem(kind)));
        let kind = exported_kind.or(named_kind);
        let (format, size, digest) = (format(&bytes), bytes.len(), harena_common::digest(&bytes));

        // The engine goes by the name, whatever the file exports.
        let loaded_as = named_kind.or(kind).unwrap_or(ModuleKind::Game);
        let refusal = harena_legacy::check(&self.0, loaded_as, name, bytes).err().map(|error| match error {
            LoadError::Refused { cause, .. } if Some(loaded_as) != kind && kind.is_some() => {
                format!("its name is that of the {loaded_as} module: {cause}")
            }
            LoadError::Refused { cause, .. } => cause,
            other => other.to_string(),
        });
        Checked { format, kind, bytes: size, digest, imports, refusal }
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "format:  {}", self.format)?;
        match self.kind {
            Some(kind) => writeln!(f, "module:  {kind}")?,
            None => writeln!(f, "module:  unknown; the engine looks for the names qagame, cgame and ui")?,
        }
        writeln!(f, "size:    {} bytes", self.bytes)?;
        writeln!(f, "sha256:  {}", self.digest)?;
        let imports: Vec<String> = self.imports.iter().map(|name| printable(name)).collect();
        let imports = if imports.is_empty() { "none".to_owned() } else { imports.join("\n         ") };
        writeln!(f, "imports: {imports}")?;
        match &self.refusal {
            Some(cause) => write!(f, "loads:   no: {}", printable(cause)),
            None => write!(f, "loads:   yes"),
        }
    }
}

/// A mod chooses its own names, and must not get to control the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn format(bytes: &[u8]) -> String {
    match harena_qvm::inspect(bytes) {
        Ok(qvm) => format!(
            "QVM bytecode, version {}: {} functions, {} instructions, {} KiB of memory",
            qvm.version,
            qvm.functions,
            qvm.instructions,
            qvm.image_size >> 10
        ),
        Err(_) if harena_qvm::is_qvm(bytes) => "QVM bytecode".to_owned(),
        Err(_) if Parser::is_component(bytes) => "WebAssembly component".to_owned(),
        Err(_) if Parser::is_core_wasm(bytes) => "WebAssembly core module".to_owned(),
        Err(_) => "unknown".to_owned(),
    }
}

/// What a module shows to the outside.
#[derive(Default)]
struct Outline {
    imports: BTreeSet<String>,
    exported_kind: Option<ModuleKind>,
}

impl Outline {
    /// As much as can be read. Loading reports any damage.
    fn read(bytes: &[u8]) -> Self {
        let mut outline = Self::default();
        if harena_qvm::is_qvm(bytes) {
            outline.imports.insert("env.syscall".to_owned());
        }
        // The modules and components nested in a component have imports of their own.
        let mut depth = 0;
        for payload in Parser::new(0).parse_all(bytes).map_while(Result::ok) {
            match payload {
                Payload::Version { .. } => depth += 1,
                Payload::End(_) => depth -= 1,
                _ if depth == 1 => outline.note(payload),
                _ => {}
            }
        }
        outline
    }

    fn note(&mut self, payload: Payload) {
        match payload {
            Payload::ImportSection(imports) => {
                let imports = imports.into_imports().map_while(Result::ok);
                self.imports.extend(imports.map(|import| format!("{}.{}", import.module, import.name)));
            }
            Payload::ComponentImportSection(imports) => {
                let imports = imports.into_iter().map_while(Result::ok);
                self.imports.extend(imports.map(|import| import.name.name.to_owned()));
            }
            Payload::ComponentExportSection(exports) => {
                for export in exports.into_iter().map_while(Result::ok) {
                    let is_for = |kind: &ModuleKind| {
                        export.name.name.starts_with(&format!("harena:engine/{kind}-events"))
                    };
                    self.exported_kind = self.exported_kind.or(KINDS.into_iter().find(is_for));
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use wasm_encoder::{
        ComponentBuilder, ComponentExportKind, ComponentTypeRef, EntityType, ImportSection, InstanceType,
        Module, TypeSection,
    };

    use super::*;
    use crate::translate::tests::small_qvm;

    fn check_as(name: &str, bytes: &[u8]) -> Checked {
        let folder = tempfile::tempdir().unwrap();
        files::write(&folder.path().join(name), bytes).unwrap();
        Checker::new(None).unwrap().module(&folder.path().join(name)).unwrap()
    }

    fn module_that_imports(name: &str) -> Module {
        let (mut module, mut types, mut imports) = (Module::new(), TypeSection::new(), ImportSection::new());
        types.ty().function([], []);
        module.section(&types).section(imports.import("os", name, EntityType::Function(0)));
        module
    }

    #[test]
    fn a_qvm_and_its_translation_load() {
        assert_eq!(
            check_as("CGAME.QVM", &small_qvm())
                .to_string()
                .lines()
                .skip(1)
                .filter(|line| !line.starts_with("sha256"))
                .collect::<Vec<_>>(),
            ["module:  cgame", "size:    52 bytes", "imports: env.syscall", "loads:   yes"]
        );
        let wasm = check_as("other.wasm", &harena_qvm::translate(&small_qvm(), None).unwrap());
        assert_eq!((&*wasm.format, wasm.kind, wasm.refusal), ("WebAssembly core module", None, None));
    }

    #[test]
    fn damaged_and_foreign_files_are_refused() {
        let wasm = harena_qvm::translate(&small_qvm(), None).unwrap();
        for (bytes, format) in [
            (&small_qvm()[..40], "QVM bytecode"),
            (&wasm[..wasm.len() - 1], "WebAssembly core module"),
            (b"MZ", "unknown"),
            (b"", "unknown"),
        ] {
            let checked = check_as("qagame.wasm", bytes);
            assert!(checked.format == format && checked.refusal.is_some(), "{checked}");
        }
        let missing = Checker::new(None).unwrap().module(Path::new("no such file"));
        assert!(missing.unwrap_err().to_string().contains("no such file"));
    }

    #[test]
    fn an_import_that_the_engine_lacks_is_shown_safely() {
        let checked = check_as("ui.wasm", module_that_imports("\x1b[2Jrun").as_slice());
        let text = checked.to_string();
        assert!(text.contains("imports: os. [2Jrun\nloads:   no: ") && !text.contains('\x1b'), "{text}");
    }

    #[test]
    fn a_components_kind_comes_from_its_exports() {
        let mut component = ComponentBuilder::default();
        component.core_module(None, &module_that_imports("inner"));
        let empty = component.type_instance(None, &InstanceType::new());
        let instance = component.import("other:thing/api", ComponentTypeRef::Instance(empty));
        component.export("harena:engine/cgame-events@0.1.0", ComponentExportKind::Instance, instance, None);

        let checked = check_as("qagame.wasm", &component.finish());
        assert_eq!((&*checked.format, checked.kind), ("WebAssembly component", Some(ModuleKind::Cgame)));
        assert_eq!(Vec::from_iter(checked.imports), ["other:thing/api"]);
        assert!(checked.refusal.unwrap().starts_with("its name is that of the game module"));
    }
}
