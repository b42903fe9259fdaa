//! Which file supplies a module.

use std::borrow::Cow;

use harena_console::ModuleKind;
use harena_vfs::Vfs;

use crate::LoadError;

/// The checksums of OpenArena 0.8.8's paks that hold its QVMs: pak0, pak6-patch085 and pak6-patch088.
const OPENARENA_PAKS: [i32; 3] = [-1_059_476_049, -633_993_734, -693_262_601];

/// How the files start that Debian puts in place of OpenArena's bytecode.
const DEBIAN_STUB: &[u8] = b"NTVE";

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
    /// The file and its place, for messages; `None` for a stock module.
    pub(crate) file: Option<String>,
    pub(crate) kind: ModuleKind,
    pub(crate) bytes: Cow<'static, [u8]>,
}

impl Source {
    /// Whether this is one of the [`StockModules`].
    pub fn is_stock(&self) -> bool {
        self.file.is_none()
    }

    /// What messages call the module.
    pub fn name(&self) -> String {
        self.file.clone().unwrap_or_else(|| format!("the stock {} module", self.kind))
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
        Source { file: None, kind, bytes: Cow::Borrowed(bytes) }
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
        let file = format!("{} in {}", found.name, found.place);
        if found.name == wasm {
            Ok(Source { file: Some(file), kind, bytes: Cow::Owned(bytes) })
        } else if bytes.starts_with(DEBIAN_STUB) {
            Ok(self.source(kind))
        } else {
            Err(LoadError::refused(
                file,
                "it is QVM bytecode, and this engine runs only WebAssembly components",
            ))
        }
    }
}
