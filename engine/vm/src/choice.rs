//! Which file supplies a module.

use std::borrow::Cow;

use harena_common::Common;
use harena_console::ModuleKind;
use harena_formats::text;
use harena_vfs::Vfs;

use crate::LoadError;

/// The checksums of OpenArena 0.8.8's paks that hold its QVMs: pak0, pak6-patch085 and pak6-patch088.
const OPENARENA_PAKS: [i32; 3] = [-1_059_476_049, -633_993_734, -693_262_601];

/// How the files start that Debian puts in place of OpenArena's bytecode.
const DEBIAN_STUB: &[u8] = b"NTVE";

const WASM: &[u8] = b"\0asm";
pub(crate) const CORE_MODULE: &[u8] = b"\0asm\x01\0\0\0";

/// The components that run when the search path offers none.
#[derive(Debug, Clone, Copy)]
pub struct StockModules {
    /// The game.
    pub game: &'static [u8],
    /// The cgame.
    pub cgame: &'static [u8],
    /// The ui.
    pub ui: &'static [u8],
}

/// A module's code, and where it came from.
#[derive(Debug, Clone)]
pub struct Source {
    kind: ModuleKind,
    /// The file and its place; `None` for a stock module.
    file: Option<String>,
    bytes: Cow<'static, [u8]>,
    symbols: Option<String>,
}

impl Source {
    /// The code in `file`, which is what messages call it. Its kind of code is told by its first bytes.
    pub fn new(kind: ModuleKind, file: String, bytes: Vec<u8>) -> Self {
        Self { kind, file: Some(file), bytes: Cow::Owned(bytes), symbols: None }
    }

    /// Which module it is for.
    pub fn kind(&self) -> ModuleKind {
        self.kind
    }

    /// The code.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The text of the `.map` file beside a QVM, which names its functions.
    pub fn symbols(&self) -> Option<&str> {
        self.symbols.as_deref()
    }

    /// Whether it is WebAssembly of any sort.
    pub fn is_wasm(&self) -> bool {
        self.bytes.starts_with(WASM)
    }

    /// Whether it is for the legacy front end: anything but a component.
    pub fn is_legacy(&self) -> bool {
        !self.is_wasm() || self.bytes.starts_with(CORE_MODULE)
    }

    /// What messages call the module.
    pub fn name(&self) -> String {
        self.file.clone().unwrap_or_else(|| format!("the stock {} module", self.kind))
    }

    /// Notes for `vminfo` that the module has started, and says so unless it is the stock one.
    pub fn announce(&self, common: &mut Common) {
        let form = match (self.is_wasm(), self.is_legacy()) {
            (false, _) => "QVM bytecode, translated",
            (true, true) => "core WebAssembly, with the legacy interface",
            (true, false) => "a WebAssembly component",
        };
        common.module_started(self.kind, format!("{}: {form}, {} kB", self.name(), self.bytes.len() / 1000));
        if let Some(file) = &self.file {
            common.println(format_args!("Running {file}"));
        }
    }
}

impl StockModules {
    /// The stock module of a kind.
    pub fn source(&self, kind: ModuleKind) -> Source {
        let bytes = match kind {
            ModuleKind::Game => self.game,
            ModuleKind::Cgame => self.cgame,
            ModuleKind::Ui => self.ui,
        };
        Source { file: None, kind, bytes: Cow::Borrowed(bytes), symbols: None }
    }

    /// The module that should run: the first on the search path, unless that is OpenArena's own.
    pub fn choose(&self, kind: ModuleKind, vfs: &Vfs) -> Result<Source, LoadError> {
        let stem = match kind {
            ModuleKind::Game => "qagame",
            ModuleKind::Cgame => "cgame",
            ModuleKind::Ui => "ui",
        };
        let (wasm, bytecode) = (format!("vm/{stem}.wasm"), format!("vm/{stem}.qvm"));
        let found = vfs.locate_first(&[&wasm, &bytecode]);
        let Some(found) =
            found.filter(|at| !at.place.checksum().is_some_and(|sum| OPENARENA_PAKS.contains(&sum)))
        else {
            return Ok(self.source(kind));
        };
        let bytes = vfs.read_located(&found).map_err(LoadError::Unreadable)?;
        if bytes.starts_with(DEBIAN_STUB) {
            return Ok(self.source(kind));
        }
        // The names of another place's QVM would mislead.
        let map = vfs.locate_first(&[&format!("vm/{stem}.map")]).filter(|map| map.place == found.place);
        let symbols = map.and_then(|map| vfs.read_located(&map).ok()).map(|bytes| text::decode_file(&bytes));
        Ok(Source { symbols, ..Source::new(kind, format!("{} in {}", found.name, found.place), bytes) })
    }
}
