//! The compiler and its settings, shared by all modules in a process.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use harena_common::{Common, Gauge};
use harena_console::ModuleKind;
use harena_vfs::Sharing;
use wasmtime::component::Component;
use wasmtime::{Config, Engine, Module, OptLevel, WasmBacktraceDetails, WasmFeatures};

use crate::budget::time_gauge;
use crate::cache::{self, Cache, Compiled, Entry};
use crate::compiler::{self, Failure};
use crate::timer::Timer;
use crate::{Limits, LoadError, Source, StockModules};

/// The stock modules, with their line tables, are a few megabytes each.
pub(crate) const MAX_MODULE_BYTES: usize = 64 << 20;

/// A thread that calls modules needs this much stack to spare.
pub(crate) const GUEST_STACK_BYTES: usize = 512 << 10;

/// How much of a stack is read for a backtrace or a sample.
const MAX_STACK_FRAMES: usize = 64;

/// Compiles modules with Cranelift, caches the code, and times it as it runs.
pub struct Runtime {
    pub(crate) engine: Engine,
    pub(crate) limits: Limits,
    pub(crate) timer: Arc<Timer>,
    stock: StockModules,
    /// The cache's key for each of those. It is a digest of megabytes, which every map would wait for.
    stock_keys: [OnceLock<[u8; 32]>; 3],
    cache: Cache,
    /// The program that compiles all but the stock modules.
    compiler: Option<PathBuf>,
    /// The files of the mods' modules that are running, by their digests.
    files: Sharing<[u8; 32], Vec<u8>>,
    is_in_background: bool,
}

/// A compiled module or component.
pub struct Code<T> {
    /// What to instantiate.
    pub code: T,
    /// Its size, and how long it took to compile or to read from the cache.
    pub(crate) gauges: [Gauge; 2],
    /// Whether its debug information may be read.
    pub(crate) has_lines: bool,
    pub(crate) lease: Entry,
}

impl Runtime {
    /// Compiled code is kept in `cache`, which must be a folder that no module can write to.
    ///
    /// Fails on a processor that Cranelift does not support.
    pub fn new(stock: StockModules, limits: Limits, cache: Option<PathBuf>) -> Result<Self, LoadError> {
        let unusable = |cause: wasmtime::Error| LoadError::Unsupported(format!("{cause:#}"));
        let engine = Engine::new(&config()).map_err(unusable)?;
        let timer = Arc::<Timer>::default();
        let (weak, shared) = (engine.weak(), timer.clone());
        let thread = thread::Builder::new().name("module timer".to_owned()).spawn(move || shared.run(&weak));
        thread.map_err(|error| unusable(error.into()))?;
        Ok(Self {
            engine,
            limits,
            timer,
            stock,
            stock_keys: Default::default(),
            cache: Cache::new(cache),
            compiler: None,
            files: Sharing::default(),
            is_in_background: false,
        })
    }

    /// The folder of compiled code, in which others may keep a [`Shelf`](crate::Shelf) too.
    pub fn cache_folder(&self) -> Option<&std::path::Path> {
        self.cache.folder()
    }

    /// Has mods compiled by `program`, which calls [`serve_as_compiler`](crate::serve_as_compiler). Without
    /// one they are compiled in this process, and nothing limits the time and memory that that takes.
    pub fn with_compiler(self, program: PathBuf) -> Self {
        Self { compiler: Some(program), ..self }
    }

    /// Has that program give way to other work, for a process in which other matches go on meanwhile.
    pub fn compiling_in_background(self) -> Self {
        Self { is_in_background: true, ..self }
    }

    /// Frees the compiled code that nothing has used since this was last called.
    pub fn sweep(&self) {
        self.cache.sweep();
    }

    /// The module that should run: the first on the search path, unless that is OpenArena's own. Fails if
    /// it cannot be read, or the policy does not let it run.
    pub fn choose(&self, kind: ModuleKind, common: &mut Common) -> Result<Source, LoadError> {
        Ok(Source::find(kind, common, &self.files)?.unwrap_or_else(|| self.stock.source(kind)))
    }

    /// The modules that stand in when the search path has none.
    pub fn stock(&self) -> &StockModules {
        &self.stock
    }

    /// Compiles a component now, so that a later start is quick. Any error is left for that start to report.
    pub fn warm(&self, source: &Source) {
        self.compile_component(source).ok();
    }

    /// Compiles `wasm`, the core module that `source` is or was translated to.
    pub fn compile_core(&self, source: &Source, wasm: &[u8]) -> Result<Code<Module>, LoadError> {
        match self.compile(source, wasm)? {
            Code { code: Compiled::Core(code), gauges, has_lines, lease } => {
                Ok(Code { code, gauges, has_lines, lease })
            }
            _ => Err(LoadError::refused(source, "it is a component, not a core module")),
        }
    }

    pub(crate) fn compile_component(&self, source: &Source) -> Result<Code<Component>, LoadError> {
        match self.compile(source, source.bytes())? {
            Code { code: Compiled::Component(code), gauges, has_lines, lease } => {
                Ok(Code { code, gauges, has_lines, lease })
            }
            _ => Err(LoadError::refused(source, "it is a core module, not a component")),
        }
    }

    fn compile(&self, source: &Source, wasm: &[u8]) -> Result<Code<Compiled>, LoadError> {
        if wasm.len() > MAX_MODULE_BYTES {
            return Err(LoadError::refused(
                source,
                format!("it is larger than {} MiB", MAX_MODULE_BYTES >> 20),
            ));
        }
        let here =
            |outcome: wasmtime::Result<_>| outcome.map_err(|error| Failure::Module(format!("{error:#}")));
        let outcome = self.cache.get(&self.engine, self.key(wasm), || match &self.compiler {
            _ if source.is_stock() => here(compiler::compile_trusted(&self.engine, wasm)),
            Some(program) => {
                compiler::compile_apart(program, wasm, self.limits.compile_time, self.is_in_background)
            }
            None => here(compiler::compile_here(&self.engine, wasm)),
        });
        let ((code, has_lines), time, lease) = outcome.map_err(|cause| LoadError::refused(source, cause))?;
        Ok(Code { code, gauges: self.gauges(wasm, time), has_lines, lease })
    }

    fn key(&self, wasm: &[u8]) -> [u8; 32] {
        let (StockModules { game, cgame, ui }, digest) = (self.stock, || cache::key(&self.engine, wasm));
        match [game, cgame, ui].into_iter().position(|stock| std::ptr::eq(stock, wasm)) {
            Some(index) => *self.stock_keys[index].get_or_init(digest),
            None => digest(),
        }
    }

    fn gauges(&self, wasm: &[u8], compiling: Duration) -> [Gauge; 2] {
        [
            Gauge::bytes("module size", (wasm.len(), MAX_MODULE_BYTES)),
            time_gauge("compile time", compiling, self.limits.compile_time),
        ]
    }
}

pub(crate) fn config() -> Config {
    // What rustc and clang emit, and no more: each further proposal is more compiler to trust.
    let features = WasmFeatures::WASM2.difference(WasmFeatures::GC_TYPES)
        | WasmFeatures::EXTENDED_CONST
        | WasmFeatures::TAIL_CALL
        | WasmFeatures::COMPONENT_MODEL;
    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(features, true)
        .cranelift_opt_level(OptLevel::Speed)
        .epoch_interruption(true)
        .max_wasm_stack(GUEST_STACK_BYTES)
        .wasm_backtrace_max_frames(NonZeroUsize::new(MAX_STACK_FRAMES))
        .wasm_backtrace_details(WasmBacktraceDetails::Disable);
    config
}
