//! Which file supplies a module.

use std::sync::Arc;

use harena_common::{Common, Licence, digest, module_stem};
use harena_console::ModuleKind;
use harena_formats::text;
use harena_vfs::Sharing;

use crate::LoadError;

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
    bytes: Bytes,
    symbols: Option<String>,
    pub(crate) licence: Licence,
}

#[derive(Debug, Clone)]
enum Bytes {
    Stock(&'static [u8]),
    Read(Arc<Vec<u8>>),
}

impl Source {
    /// The code in `file`, which is what messages call it. Its kind of code is told by its first bytes.
    pub fn new(kind: ModuleKind, file: String, bytes: Vec<u8>) -> Self {
        Self::sharing(kind, file, Arc::new(bytes))
    }

    fn sharing(kind: ModuleKind, file: String, bytes: Arc<Vec<u8>>) -> Self {
        Self { kind, file: Some(file), bytes: Bytes::Read(bytes), symbols: None, licence: Licence::default() }
    }

    /// The same code, with the text of its `.map` file. That may be empty.
    pub fn with_symbols(self, symbols: String) -> Self {
        Self { symbols: Some(symbols).filter(|symbols| !symbols.is_empty()), ..self }
    }

    /// A mod's module of a kind, if the search path has one.
    pub(crate) fn find(
        kind: ModuleKind,
        common: &mut Common,
        files: &Sharing<[u8; 32], Vec<u8>>,
    ) -> Result<Option<Self>, LoadError> {
        let Some(found) = common.module_file(kind) else { return Ok(None) };
        let vfs = common.vfs.clone();
        let bytes = vfs.read_located(&found).map_err(LoadError::Unreadable)?;
        if bytes.starts_with(DEBIAN_STUB) {
            return Ok(None);
        }
        let source = Self::sharing(kind, found.to_string(), files.get(digest(&bytes).0, || bytes));
        let licence =
            common.license(&found, source.bytes()).map_err(|cause| LoadError::refused(&source, cause))?;
        // The names of another place's QVM would mislead.
        let map = vfs
            .locate_first(&[&format!("vm/{}.map", module_stem(kind))])
            .filter(|map| map.place == found.place);
        let symbols = map.and_then(|map| vfs.read_located(&map).ok()).map(|bytes| text::decode_file(&bytes));
        Ok(Some(Self { symbols, licence, ..source }))
    }

    /// Whether it is one of the engine's own.
    pub fn is_stock(&self) -> bool {
        self.file.is_none()
    }

    /// Which module it is for.
    pub fn kind(&self) -> ModuleKind {
        self.kind
    }

    /// The code.
    pub fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Stock(bytes) => bytes,
            Bytes::Read(bytes) => bytes,
        }
    }

    /// The text of the `.map` file beside a QVM, which names its functions.
    pub fn symbols(&self) -> Option<&str> {
        self.symbols.as_deref()
    }

    /// Whether it is WebAssembly of any sort.
    pub fn is_wasm(&self) -> bool {
        self.bytes().starts_with(WASM)
    }

    /// Whether it is for the legacy front end: anything but a component.
    pub fn is_legacy(&self) -> bool {
        !self.is_wasm() || self.bytes().starts_with(CORE_MODULE)
    }

    /// What messages call the module.
    pub fn name(&self) -> String {
        self.file.clone().unwrap_or_else(|| format!("the stock {} module", self.kind))
    }

    /// Gives the module its permissions as it starts, and says so unless it is the stock one.
    pub fn announce(&self, common: &mut Common) {
        self.enrol(common);
        if let Some(file) = &self.file {
            common.println(format_args!("Running {file}"));
        }
    }

    /// Gives the module its permissions as it starts.
    pub fn enrol(&self, common: &mut Common) {
        let form = match (self.is_wasm(), self.is_legacy()) {
            (false, _) => "QVM bytecode, translated",
            (true, true) => "core WebAssembly, with the legacy interface",
            (true, false) => "a WebAssembly component",
        };
        let description = format!("{}: {form}, {} kB", self.name(), self.bytes().len() / 1000);
        common.module_started(self.kind, description, self.licence.clone());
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
        Source { file: None, kind, bytes: Bytes::Stock(bytes), symbols: None, licence: Licence::default() }
    }
}
