//! Compiled code, kept in memory and on disk.
//!
//! A file holds wasmtime's machine code followed by the SHA-256 of that code. Its name covers the module
//! and the compiler's version and settings, so a stale file is never found. A file that is missing, damaged
//! or cannot be written only costs a compilation.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use sha2::{Digest, Sha256};
use wasmtime::component::Component;
use wasmtime::{Engine, Module, Precompiled};

use crate::choice::CORE_MODULE;

const KEPT_IN_MEMORY: usize = 8;
const KEPT_ON_DISK: usize = 48;
const EXTENSION: &str = "cwasm";

#[derive(Clone)]
pub(crate) enum Compiled {
    Component(Component),
    Core(Module),
}

impl Compiled {
    fn new(engine: &Engine, wasm: &[u8]) -> wasmtime::Result<Self> {
        match wasm.starts_with(CORE_MODULE) {
            true => Module::from_binary(engine, wasm).map(Self::Core),
            false => Component::from_binary(engine, wasm).map(Self::Component),
        }
    }

    fn serialize(&self) -> wasmtime::Result<Vec<u8>> {
        match self {
            Self::Component(component) => component.serialize(),
            Self::Core(module) => module.serialize(),
        }
    }
}

pub(crate) struct Cache {
    folder: Option<PathBuf>,
    recent: Mutex<VecDeque<(String, Compiled)>>,
}

impl Cache {
    /// `folder` must be one that no module can write to.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, recent: Mutex::default() }
    }

    pub fn compile(&self, engine: &Engine, wasm: &[u8]) -> wasmtime::Result<Compiled> {
        let key = key(engine, wasm);
        // Held while compiling, so that two matches which start together compile once.
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, compiled)) = recent.iter().find(|(known, _)| *known == key) {
            return Ok(compiled.clone());
        }
        let file = self.folder.as_ref().map(|folder| folder.join(&key).with_extension(EXTENSION));
        let compiled = match file.as_ref().and_then(|file| load(engine, file)) {
            Some(compiled) => compiled,
            None => {
                let compiled = Compiled::new(engine, wasm)?;
                if let Some(file) = &file {
                    store(&compiled.serialize()?, file).ok();
                }
                compiled
            }
        };
        recent.truncate(KEPT_IN_MEMORY - 1);
        recent.push_front((key, compiled.clone()));
        Ok(compiled)
    }
}

fn key(engine: &Engine, wasm: &[u8]) -> String {
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    let digest = Sha256::new().chain_update(compiler.finish().to_le_bytes()).chain_update(wasm).finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[allow(unsafe_code, reason = "wasmtime cannot check machine code")]
fn load(engine: &Engine, file: &Path) -> Option<Compiled> {
    let bytes = fs::read(file).ok()?;
    let (code, digest) = bytes.split_last_chunk::<32>()?;
    if Sha256::digest(code).as_slice() != digest {
        return None;
    }
    // Pruning goes by this time.
    fs::File::options()
        .append(true)
        .open(file)
        .and_then(|file| file.set_modified(std::time::SystemTime::now()))
        .ok();
    // SAFETY: `code` must be what `Compiled::serialize` gave. Only `store` writes these files, in a folder
    // that no module can reach, and the digest shows that this one is whole.
    unsafe {
        match Engine::detect_precompiled(code)? {
            Precompiled::Component => Component::deserialize(engine, code).map(Compiled::Component).ok(),
            Precompiled::Module => Module::deserialize(engine, code).map(Compiled::Core).ok(),
        }
    }
}

fn store(code: &[u8], file: &Path) -> io::Result<()> {
    let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut unfinished = tempfile::NamedTempFile::new_in(folder)?;
    unfinished.write_all(code)?;
    unfinished.write_all(&Sha256::digest(code))?;
    unfinished.persist(file)?;
    prune(folder)
}

/// Removes the files that were used longest ago.
fn prune(folder: &Path) -> io::Result<()> {
    let mut files: Vec<_> = fs::read_dir(folder)?
        .filter_map(|entry| {
            let path = entry.ok()?.path();
            Some((path.metadata().ok()?.modified().ok()?, path))
        })
        .filter(|(_, path)| path.extension().is_some_and(|extension| extension == EXTENSION))
        .collect();
    files.sort();
    files.iter().rev().skip(KEPT_ON_DISK).try_for_each(|(_, path)| fs::remove_file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

    fn compile_in(folder: &Path) -> PathBuf {
        let engine = Engine::default();
        Cache::new(Some(folder.to_owned())).compile(&engine, EMPTY_COMPONENT).unwrap();
        folder.join(key(&engine, EMPTY_COMPONENT)).with_extension(EXTENSION)
    }

    #[test]
    fn a_damaged_file_is_never_run_and_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let file = compile_in(folder.path());
        let mut bytes = fs::read(&file).unwrap();
        bytes[100] ^= 1;
        fs::write(&file, bytes).unwrap();
        assert!(load(&Engine::default(), &file).is_none());

        compile_in(folder.path());
        assert!(load(&Engine::default(), &file).is_some());
    }

    #[test]
    fn a_folder_that_cannot_be_made_only_costs_a_compilation() {
        let blocker = tempfile::NamedTempFile::new().unwrap();
        assert!(!compile_in(&blocker.path().join("cache")).exists());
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
