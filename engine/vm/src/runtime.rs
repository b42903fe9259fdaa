//! The compiler and its settings, shared by all modules in a process.

use std::path::PathBuf;
use std::thread;

use wasmtime::component::Component;
use wasmtime::{Config, Engine, EngineWeak, Module, OptLevel, WasmBacktraceDetails, WasmFeatures};

use crate::budget::TICK;
use crate::cache::{Cache, Compiled};
use crate::{Limits, LoadError, Source, StockModules};

/// The stock modules, with their line tables, are a few megabytes each.
const MAX_MODULE_BYTES: usize = 64 << 20;

/// A thread that calls modules needs this much stack to spare.
const GUEST_STACK_BYTES: usize = 512 << 10;

/// Compiles modules with Cranelift, caches the code, and times it as it runs.
pub struct Runtime {
    pub(crate) engine: Engine,
    pub(crate) limits: Limits,
    stock: StockModules,
    cache: Cache,
}

impl Runtime {
    /// Compiled code is kept in `cache`, which must be a folder that no module can write to.
    ///
    /// Fails on a processor that Cranelift does not support.
    pub fn new(stock: StockModules, limits: Limits, cache: Option<PathBuf>) -> Result<Self, LoadError> {
        let unusable = |cause: wasmtime::Error| LoadError::Unsupported(format!("{cause:#}"));
        let engine = Engine::new(&config()).map_err(unusable)?;
        let weak = engine.weak();
        let timer = thread::Builder::new().name("module timer".to_owned()).spawn(move || tick(&weak));
        timer.map_err(|error| unusable(error.into()))?;
        Ok(Self { engine, limits, stock, cache: Cache::new(cache) })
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
    pub fn compile_core(&self, source: &Source, wasm: &[u8]) -> Result<Module, LoadError> {
        match self.compile(source, wasm)? {
            Compiled::Core(module) => Ok(module),
            Compiled::Component(_) => Err(LoadError::refused(source, "it is a component, not a core module")),
        }
    }

    pub(crate) fn compile_component(&self, source: &Source) -> Result<Component, LoadError> {
        match self.compile(source, source.bytes())? {
            Compiled::Component(component) => Ok(component),
            Compiled::Core(_) => Err(LoadError::refused(source, "it is a core module, not a component")),
        }
    }

    fn compile(&self, source: &Source, wasm: &[u8]) -> Result<Compiled, LoadError> {
        if wasm.len() > MAX_MODULE_BYTES {
            return Err(LoadError::refused(
                source,
                format!("it is larger than {} MiB", MAX_MODULE_BYTES >> 20),
            ));
        }
        self.cache.compile(&self.engine, wasm).map_err(|cause| LoadError::refused(source, cause))
    }
}

fn config() -> Config {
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
        .wasm_backtrace_details(WasmBacktraceDetails::Enable);
    config
}

/// Interrupts running code at intervals, for as long as the engine lives.
fn tick(engine: &EngineWeak) {
    while engine.upgrade().map(|engine| engine.increment_epoch()).is_some() {
        thread::sleep(TICK);
    }
}
