//! Runs a translated module on wasmtime, with a host that records syscalls.

use wasmtime::{Caller, Engine, Func, Instance, Module, Store, Trap, Val, WasmBacktrace};

use super::assembler::Assembly;
use crate::fault::Fault;
use crate::{FAULT_GLOBAL, translate};

/// The host answers this syscall by calling `vmMain` with its first two arguments.
pub const CALL_BACK: i32 = 50;

/// Why a call did not return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Fault(Fault),
    Trap(Trap),
}

/// A syscall's number, and the 15 words that may be its arguments.
pub type Syscall = (i32, [i32; 15]);

pub struct Machine {
    store: Store<Vec<Syscall>>,
    instance: Instance,
    /// The functions that were running at the last stop, innermost first.
    pub backtrace: Vec<String>,
}

impl Machine {
    pub fn new(assembly: &Assembly) -> Self {
        Self::with_symbols(assembly, None)
    }

    pub fn with_symbols(assembly: &Assembly, symbols: Option<&str>) -> Self {
        let engine = Engine::default();
        let module = Module::new(&engine, translate(&assembly.bytes(), symbols).unwrap()).unwrap();
        let imports: Vec<_> = module.imports().map(|import| (import.module(), import.name())).collect();
        assert_eq!(imports, [("env", "syscall")]);
        let mut store = Store::new(&engine, Vec::new());
        let import = Func::wrap(&mut store, syscall);
        let instance = Instance::new(&mut store, &module, &[import.into()]).unwrap();
        Self { store, instance, backtrace: Vec::new() }
    }

    /// Missing arguments are zero.
    pub fn call(&mut self, arguments: &[i32]) -> Result<i32, Stop> {
        let main = self.instance.get_func(&mut self.store, "vmMain").unwrap();
        call_main(&mut self.store, main, arguments).map_err(|error| {
            let frames = error.downcast_ref::<WasmBacktrace>().unwrap().frames();
            self.backtrace = frames.iter().map(|frame| frame.func_name().unwrap().to_owned()).collect();
            let global = self.instance.get_global(&mut self.store, FAULT_GLOBAL).unwrap();
            let code = global.get(&mut self.store).unwrap_i32();
            let faults = [Fault::Jump, Fault::Call, Fault::StackOverflow, Fault::BlockCopy];
            match faults.into_iter().find(|&fault| fault as i32 == code) {
                Some(fault) => Stop::Fault(fault),
                None => Stop::Trap(*error.downcast_ref().unwrap()),
            }
        })
    }

    pub fn syscalls(&self) -> &[Syscall] {
        self.store.data()
    }

    pub fn memory(&mut self) -> &[u8] {
        self.instance.get_memory(&mut self.store, "memory").unwrap().data(&self.store)
    }
}

/// Reads a syscall's arguments.
pub fn read_syscall(memory: &[u8], number: i32, address: i32) -> Syscall {
    let words = memory[address as usize..].as_chunks().0;
    (number, std::array::from_fn(|index| i32::from_le_bytes(words[index])))
}

/// What the host returns from any syscall but [`CALL_BACK`].
pub fn answer((number, arguments): Syscall) -> i32 {
    number.wrapping_mul(1000).wrapping_add(arguments[0])
}

fn syscall(mut caller: Caller<Vec<Syscall>>, number: i32, address: i32) -> wasmtime::Result<i32> {
    let memory = caller.get_export("memory").unwrap().into_memory().unwrap();
    let call = read_syscall(memory.data(&caller), number, address);
    caller.data_mut().push(call);
    if number != CALL_BACK {
        return Ok(answer(call));
    }
    let main = caller.get_export("vmMain").unwrap().into_func().unwrap();
    call_main(caller, main, &call.1[..2])
}

fn call_main(store: impl wasmtime::AsContextMut, main: Func, arguments: &[i32]) -> wasmtime::Result<i32> {
    let padded: Vec<_> = arguments.iter().copied().chain([0; 13]).take(13).map(Val::I32).collect();
    let mut result = [Val::I32(0)];
    main.call(store, &padded, &mut result)?;
    Ok(result[0].unwrap_i32())
}
