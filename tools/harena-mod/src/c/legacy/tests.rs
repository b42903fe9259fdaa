//! Made-up mods, built with the real clang and run against a small stand-in for the engine.

mod builds;
mod layouts;
mod manifests;
mod old_c;

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use harena_console::ModuleKind;
use tempfile::TempDir;
use wasmtime::{Caller, Config, Engine, Linker, Module, Store, Val, WasmBacktraceDetails, bail};

use super::*;
use crate::{Built, files, tree};

/// The trap that enters the module again, with the first argument as the command.
const REENTER: i32 = 900;
/// The trap that prints its first three arguments.
const SHOW_WORDS: i32 = 901;

/// A source tree in a folder whose name is awkward for makefiles and for YAML.
struct Sample(TempDir);

impl Sample {
    fn new(files: &[(&str, &str)]) -> Self {
        let sample = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sample.source()).unwrap();
        files.iter().for_each(|(name, text)| sample.write(name, text));
        sample
    }

    /// Empty files, whose names are separated by spaces.
    fn of_names(names: &str) -> Self {
        Self::new(&names.split_whitespace().map(|name| (name, "")).collect::<Vec<_>>())
    }

    fn source(&self) -> PathBuf {
        self.0.path().join("Ana's mod #2")
    }

    fn out(&self) -> PathBuf {
        self.0.path().join("the $mod")
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        files::write(&self.source().join(name), text.as_ref()).unwrap();
    }

    fn plans(&self) -> Result<Vec<Plan>> {
        let tree = Tree::read(&self.source(), &[])?;
        discover::plans(&tree, &Overrides::read(&Project::open(&self.source())?.manifest.document, &tree)?)
    }

    /// The modules, and each compiled file or warning, sorted.
    fn build(&self) -> Result<(Vec<Built>, Vec<String>)> {
        let events = Mutex::new(Vec::new());
        let built = crate::build(&self.source(), &self.out(), &|progress| {
            let (Progress::Compiled { file: text, .. } | Progress::Message(text)) = progress;
            events.lock().unwrap().push(text.to_owned());
        })?;
        let mut events = events.into_inner().unwrap();
        events.sort();
        Ok((built, events))
    }

    fn build_error(&self) -> String {
        format!("{:#}", self.build().unwrap_err())
    }

    fn start(&self) -> Running {
        Running::new(&self.build().unwrap().0[0])
    }
}

#[test]
fn a_module_left_from_another_build_is_pointed_out() {
    let sample = Sample::new(&[("mod.c", "int vmMain(void) { return 0; }")]);
    fs::create_dir_all(sample.out().join("vm")).unwrap();
    fs::write(sample.out().join("vm/cgame.wasm"), "").unwrap();

    let (_, events) = sample.build().unwrap();

    assert!(events.iter().any(|event| event.contains("cgame.wasm is not from this build")), "{events:?}");
}

/// A module under the stand-in engine.
struct Running {
    store: Store<String>,
    entry: wasmtime::Func,
}

impl Running {
    fn new(built: &Built) -> Self {
        let engine = Engine::new(Config::new().wasm_backtrace_details(WasmBacktraceDetails::Enable)).unwrap();
        let module = Module::new(&engine, fs::read(&built.file).unwrap()).unwrap();
        assert_eq!(module.exports().map(|export| export.name()).collect::<Vec<_>>(), ["memory", "vmMain"]);

        let (mut linker, mut store) = (Linker::new(&engine), Store::new(&engine, String::new()));
        let print = i32::from(built.kind == ModuleKind::Ui);
        let trap = move |caller: Caller<String>, number, words| syscall(caller, print, number, words);
        linker.func_wrap("env", "syscall", trap).unwrap();
        let entry = linker.instantiate(&mut store, &module).unwrap().get_func(&mut store, "vmMain").unwrap();
        Self { store, entry }
    }

    fn call(&mut self, command: i32) -> i32 {
        enter(&mut self.store, self.entry, command).unwrap()
    }

    /// The cause and the backtrace.
    fn fault(&mut self, command: i32) -> String {
        format!("{:#}", enter(&mut self.store, self.entry, command).unwrap_err())
    }

    fn printed(&mut self) -> String {
        std::mem::take(self.store.data_mut())
    }
}

fn enter(store: impl wasmtime::AsContextMut, entry: wasmtime::Func, command: i32) -> wasmtime::Result<i32> {
    let (mut arguments, mut result) = ([Val::I32(0); 13], [Val::I32(0)]);
    arguments[0] = Val::I32(command);
    entry.call(store, &arguments, &mut result)?;
    Ok(result[0].unwrap_i32())
}

fn syscall(mut caller: Caller<String>, print: i32, number: i32, words: u32) -> wasmtime::Result<i32> {
    let memory = caller.get_export("memory").unwrap().into_memory().unwrap().data(&caller);
    let [a, b, c] = [0, 1, 2].map(|n| u32::from_le_bytes(memory[words as usize..].as_chunks().0[n]));
    let text = || std::ffi::CStr::from_bytes_until_nul(&memory[a as usize..]).unwrap().to_string_lossy();
    let printed = match number {
        _ if number == print => text().into_owned(),
        0 | 1 => bail!("error trap: {}", text()),
        2 => return Ok(1500),
        41 => return Ok(86_400 * 365),
        REENTER => {
            let entry = caller.get_export("vmMain").unwrap().into_func().unwrap();
            return enter(caller, entry, a as i32);
        }
        SHOW_WORDS => format!("{a:x} {b:x} {c:x}"),
        _ => bail!("unknown trap {number}"),
    };
    caller.data_mut().push_str(&printed);
    Ok(0)
}
