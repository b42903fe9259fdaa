//! Compiled code, kept in memory and on disk.
//!
//! A file's name covers the module and the compiler's version and settings, so a stale file is never found.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use wasmtime::component::Component;
use wasmtime::{Engine, Module, Precompiled};

use crate::Shelf;
use crate::compiler::Failure;

/// Besides the code that is running, this many of the modules that were asked for last.
const KEPT_IN_MEMORY: usize = 8;
/// The files that were used last stay, as long as they are this few and this small together.
const KEPT_ON_DISK: usize = 48;
const MAX_DISK_BYTES: u64 = 1 << 30;
/// Rises with each change to what the engine adds to a module, or to its machine code.
const ADDITIONS: u8 = 2;
const EXTENSION: &str = "cwasm";

#[derive(Clone)]
pub(crate) enum Compiled {
    Component(Component),
    Core(Module),
}

/// Code, and whether the module's debug information may be read.
pub(crate) type Product = (Compiled, bool);

/// That and how long it took to come by, or why the module gives none.
type Outcome = Result<(Product, Duration), String>;

pub(crate) struct Cache {
    shelf: Option<Shelf>,
    /// Refusals are kept too, so that a match which restarts does not wait for each again.
    recent: Mutex<VecDeque<Kept>>,
}

struct Kept {
    key: [u8; 32],
    entry: Entry,
    /// Whether it has been idle since the last sweep.
    is_stale: bool,
}

impl Kept {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.entry) > 1
    }
}

/// Locked while its module is compiled, so that two who want it at once compile once, and nobody else waits.
/// While one is held, its code stays in the cache.
pub(crate) type Entry = Arc<Mutex<Option<Outcome>>>;

impl Cache {
    /// `folder` must be one that no module can write to.
    pub fn new(folder: Option<PathBuf>) -> Self {
        let (extension, max_files, max_bytes) = (EXTENSION, KEPT_ON_DISK, MAX_DISK_BYTES);
        let shelf = folder.map(|folder| Shelf { folder, extension, max_files, max_bytes });
        Self { shelf, recent: Mutex::default() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.shelf.as_ref().map(|shelf| shelf.folder.as_path())
    }

    /// The code of the module that has this [`key`]. If it is not kept, `compile` must give what the compiler does.
    pub fn get(
        &self,
        engine: &Engine,
        key: [u8; 32],
        compile: impl FnOnce() -> Result<Vec<u8>, Failure>,
    ) -> Result<(Product, Duration, Entry), String> {
        let lease = self.entry(key);
        let leased =
            |outcome: &Outcome| outcome.clone().map(|(product, time)| (product, time, lease.clone()));
        let mut entry = lease.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(outcome) = &*entry {
            return leased(outcome);
        }
        let began = Instant::now();
        let stored = self.shelf.as_ref().and_then(|shelf| shelf.read(&key));
        let compiled = match stored.and_then(|code| adopt(engine, &code).ok()) {
            Some(compiled) => Ok(compiled),
            None => match compile() {
                Ok(code) => {
                    self.shelf.as_ref().map(|shelf| shelf.store(&key, &code));
                    adopt(engine, &code).map_err(|error| format!("{error:#}"))
                }
                Err(Failure::Module(cause)) => Err(cause),
                Err(Failure::System(cause)) => return Err(cause),
            },
        };
        leased(entry.insert(compiled.map(|compiled| (compiled, began.elapsed()))))
    }

    /// Frees the code that nobody has used since this was last called.
    pub fn sweep(&self) {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|kept| kept.is_in_use() || !kept.is_stale);
        recent.iter_mut().for_each(|kept| kept.is_stale = !kept.is_in_use());
    }

    fn entry(&self, key: [u8; 32]) -> Entry {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|kept| kept.key == key).and_then(|index| recent.remove(index));
        let mut idle = 1..KEPT_IN_MEMORY;
        recent.retain(|kept| kept.is_in_use() || idle.next().is_some());
        let entry = known.map(|kept| kept.entry).unwrap_or_default();
        recent.push_front(Kept { key, entry: entry.clone(), is_stale: false });
        entry
    }
}

pub(crate) fn key(engine: &Engine, wasm: &[u8]) -> [u8; 32] {
    let mut compiler = DefaultHasher::new();
    (ADDITIONS, engine.precompile_compatibility_hash()).hash(&mut compiler);
    Sha256::new().chain_update(compiler.finish().to_le_bytes()).chain_update(wasm).finalize().into()
}

#[allow(unsafe_code, reason = "wasmtime cannot check machine code")]
fn adopt(engine: &Engine, code: &[u8]) -> wasmtime::Result<Product> {
    let (&has_lines, code) = code.split_last().unwrap_or((&0, &[]));
    // SAFETY: `code` must be what wasmtime precompiled. It comes straight from our own compiler, or from a
    // file that only `get` stores, in a folder that no module can reach, whose digest shows it whole.
    let compiled = unsafe {
        match Engine::detect_precompiled(code) {
            Some(Precompiled::Component) => Component::deserialize(engine, code).map(Compiled::Component),
            _ => Module::deserialize(engine, code).map(Compiled::Core),
        }
    };
    Ok((compiled?, has_lines == 1))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

    fn compile_in(folder: &Path) -> PathBuf {
        let engine = Engine::default();
        let compile = || Ok(crate::compiler::compile_trusted(&engine, EMPTY_COMPONENT).unwrap());
        Cache::new(Some(folder.to_owned())).get(&engine, key(&engine, EMPTY_COMPONENT), compile).unwrap();
        let name: String = key(&engine, EMPTY_COMPONENT).iter().map(|byte| format!("{byte:02x}")).collect();
        folder.join(name).with_extension(EXTENSION)
    }

    fn is_whole_in(folder: &Path) -> bool {
        let shelf = Cache::new(Some(folder.to_owned())).shelf.unwrap();
        shelf.read(&key(&Engine::default(), EMPTY_COMPONENT)).is_some()
    }

    #[test]
    fn a_damaged_file_is_never_run_and_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let file = compile_in(folder.path());
        let mut bytes = fs::read(&file).unwrap();
        bytes[100] ^= 1;
        fs::write(&file, bytes).unwrap();
        assert!(!is_whole_in(folder.path()));

        compile_in(folder.path());
        assert!(is_whole_in(folder.path()));
    }

    #[test]
    fn a_folder_that_cannot_be_made_only_costs_a_compilation() {
        let blocker = tempfile::NamedTempFile::new().unwrap();
        assert!(!compile_in(&blocker.path().join("cache")).exists());
    }

    #[test]
    fn running_code_is_never_compiled_again_and_idle_code_is_freed() {
        let (engine, cache, compilations) = (Engine::default(), Cache::new(None), std::cell::Cell::new(0));
        let code = crate::compiler::compile_trusted(&engine, EMPTY_COMPONENT).unwrap();
        let compile = || {
            compilations.update(|count| count + 1);
            Ok(code.clone())
        };
        let get = |number| cache.get(&engine, [number; 32], compile).unwrap();
        let running = get(0);
        (1..20).for_each(|number| drop(get(number)));
        (0..2).for_each(|_| cache.sweep());
        assert_eq!(cache.recent.lock().unwrap().len(), 1);

        drop((get(0), running));
        assert_eq!(compilations.get(), 20);
    }

    #[test]
    fn old_files_are_pruned() {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..KEPT_ON_DISK + 5 {
            let old = fs::File::create(folder.path().join(format!("{number}.{EXTENSION}"))).unwrap();
            old.set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        assert!(compile_in(folder.path()).exists());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), KEPT_ON_DISK);
    }
}
