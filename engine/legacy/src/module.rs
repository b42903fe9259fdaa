//! A running legacy module of any world: loading it, entering it, and entering it again from a trap.

mod dispatch;
mod noting;
mod taped;

use std::any::Any;
use std::borrow::Cow;

use harena_common::{Common, Gauge};
use harena_console::Args;
use harena_vm::host::Checked;
use harena_vm::sandbox::{Casts, Context, Engine, Sandbox};
use harena_vm::tape::{Cue, Landmarks, Tape};
use harena_vm::{Fault, Lendable, LoadError, Runtime, Source};
use wasmtime::error::Context as _;
use wasmtime::{AsContextMut, Global, Linker, Result, Store, StoreContextMut, TypedFunc, bail, ensure};

use crate::journal::Journal;
use crate::memory::Memory;
use crate::shared::Shared;
use crate::trap::Trap;

/// How deep calls into a module may nest. Dropping a client from a console command makes three.
const MAX_DEPTH: usize = 32;

type Words = (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32);
type Data<W> = Context<<W as World>::Host, Local<W>>;

/// What one of the three interfaces means by its numbers, and what it keeps between calls.
pub(crate) trait World: Default + 'static {
    /// The host trait that its traps reach.
    type Host: ?Sized + 'static;

    /// The first argument of `vmMain` that offers a console command.
    const CONSOLE_COMMAND: i32;

    /// Handles a trap that is not [simple](crate::shared::simple).
    fn trap(trap: &mut Trap<'_, Self>, number: i32) -> Checked<i32>;

    /// Carries out what a trap has queued, before that trap returns. It asks by setting [`Shared::unsettled`].
    fn settle(guest: &mut Guest<'_, Self>) -> Result<()>;
}

pub(crate) struct Module<W: World>(Sandbox<W::Host, Local<W>>);

#[derive(Default)]
pub(crate) struct Local<W> {
    exports: Option<Exports>,
    depth: usize,
    deepest: usize,
    /// Kept from one trap to the next, for its allocations.
    journal: Option<Box<Journal>>,
    shared: Shared,
    world: W,
}

struct Exports {
    memory: wasmtime::Memory,
    main: TypedFunc<Words, i32>,
    /// Where a translated QVM says why it trapped.
    fault: Option<Global>,
}

/// A module during a call, which can be entered.
pub(crate) struct Guest<'a, W: World>(StoreContextMut<'a, Data<W>>);

impl<W: World> Module<W> {
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        let wasm = if source.is_wasm() {
            Cow::Borrowed(source.bytes())
        } else if harena_qvm::is_qvm(source.bytes()) {
            let translated = harena_qvm::translate(source.bytes(), source.symbols());
            Cow::Owned(translated.map_err(|cause| LoadError::refused(source, cause))?)
        } else {
            return Err(LoadError::refused(source, "it is neither WebAssembly nor QVM bytecode"));
        };
        let code = runtime.compile_core(source, &wasm)?;
        let start = |store: &mut _| instantiate(store, &code.code, !source.is_wasm());
        Sandbox::new(runtime, source, &code, Local::default(), start).map(|(sandbox, ())| Self(sandbox))
    }

    /// Lends the engine's state to `call`, which gets the longer time limit if it is `starting`.
    pub fn call<T: Any, R>(
        &mut self,
        engine: (&mut Lendable<Common>, &mut Lendable<T>),
        casts: Casts<T, W::Host>,
        starting: bool,
        call: impl FnOnce(&mut Guest<'_, W>) -> Result<R>,
    ) -> Result<R, Fault> {
        let mut explanation = None;
        let outcome = self.0.call(engine, casts, starting, |store| {
            let mut guest = Guest(store.as_context_mut());
            let outcome = call(&mut guest).and_then(|reply| {
                guest.with(|trap| {
                    trap.queue_leftovers();
                    trap.publish_files();
                    Ok(reply)
                })
            });
            explanation = outcome.is_err().then(|| explain(store)).flatten();
            outcome
        });
        outcome.map_err(|fault| Fault { cause: explanation.map_or(fault.cause, str::to_owned), ..fault })
    }

    /// Runs `call` with no engine to reach, as for a replay.
    pub fn call_alone(
        &mut self,
        starting: bool,
        call: impl FnOnce(&mut Guest<'_, W>) -> Result<()>,
    ) -> Result<(), Fault> {
        let mut explanation = None;
        let outcome = self.0.call_alone(starting, |store| {
            call(&mut Guest(store.as_context_mut())).inspect_err(|_| explanation = explain(store))
        });
        outcome.map_err(|fault| Fault { cause: explanation.map_or(fault.cause, str::to_owned), ..fault })
    }

    pub fn tape(&mut self) -> &mut Tape {
        &mut self.0.context().tape
    }

    /// The module's memory and its world's state, between calls.
    pub fn inspect(&self) -> (Memory<&[u8]>, &W) {
        let store = self.0.store();
        let Local { exports, world, .. } = &store.data().local;
        (Memory::new(exports.as_ref().map_or(&[], |exports| exports.memory.data(store))), world)
    }
}

impl<W: World> Guest<'_, W> {
    /// Calls `vmMain` with these arguments, and zeroes for the rest.
    pub fn enter(&mut self, arguments: &[i32]) -> Result<i32> {
        let Local { depth, deepest, .. } = &mut self.0.data_mut().local;
        if *depth == *deepest && *depth < MAX_DEPTH {
            *deepest += 1;
            let gauge = Gauge::count("re-entry depth", (*deepest, MAX_DEPTH));
            self.with(|trap| {
                trap.common.note_use(trap.services.kind, gauge);
                trap.note_files();
                Ok(())
            })?;
        }
        self.0.data_mut().tape.put(&(Cue::Call, arguments));
        let answer = self.descend(arguments)?;
        self.0.data_mut().tape.put(&taped::return_cue(answer));
        Ok(answer)
    }

    /// Works on the module's memory and the engine, outside any trap.
    pub fn with<R>(&mut self, work: impl FnOnce(&mut Trap<'_, W>) -> Checked<R>) -> Result<R> {
        let is_recording = self.0.data().tape.is_recording();
        let outcome = self.reach(0, is_recording, work)?;
        if is_recording {
            let (memory, context) = self.parts()?;
            let Local { journal, shared, .. } = &context.local;
            journal
                .iter()
                .for_each(|journal| noting::aside(&mut context.tape, journal, memory, shared.players));
        }
        Ok(outcome?)
    }

    /// Gives a new instance the memory of another.
    pub fn resume(&mut self, image: &[u8], players: Landmarks) -> Result<()> {
        let memory = self.exports()?.memory;
        let pages = image.len().saturating_sub(memory.data_size(&self.0)) as u64 / memory.page_size(&self.0);
        memory.grow(&mut self.0, pages)?;
        self.0.data_mut().local.shared.players = players;
        Ok(memory.write(&mut self.0, 0, image)?)
    }

    /// What its interface keeps between calls.
    pub fn world(&mut self) -> &mut W {
        &mut self.0.data_mut().local.world
    }

    /// Makes `words` the command that the argument traps read.
    pub fn set_arguments(&mut self, words: &[String]) {
        self.0.data_mut().local.shared.command = Args::from_words(words);
    }

    /// Offers the module a console command, and returns whether it knew it.
    pub fn console_command(&mut self, words: &[String]) -> Result<bool> {
        self.set_arguments(words);
        let now = self.with(|trap| Ok(trap.common.now()))?;
        Ok(self.enter(&[W::CONSOLE_COMMAND, now])? != 0)
    }

    #[inline]
    fn exports(&self) -> Result<&Exports> {
        match &self.0.data().local.exports {
            Some(exports) => Ok(exports),
            None => bail!("it called a trap before init"),
        }
    }

    #[inline]
    fn parts(&mut self) -> Result<(&mut [u8], &mut Data<W>)> {
        let memory = self.exports()?.memory;
        Ok(memory.data_and_store_mut(&mut self.0))
    }

    fn descend(&mut self, arguments: &[i32]) -> Result<i32> {
        let main = self.exports()?.main.clone();
        let depth = &mut self.0.data_mut().local.depth;
        ensure!(*depth < MAX_DEPTH, "its traps called it back more than {MAX_DEPTH} deep");
        *depth += 1;
        let [a, b, c, d, e, f, g, h, i, j, k, l, m] =
            std::array::from_fn(|n| arguments.get(n).copied().unwrap_or(0));
        let answer = main.call(&mut self.0, (a, b, c, d, e, f, g, h, i, j, k, l, m))?;
        self.0.data_mut().local.depth -= 1;
        Ok(answer)
    }

    /// Works on the module's memory and the engine. If that `is_noted`, the journal says afterwards what it touched.
    #[inline]
    fn reach<R>(
        &mut self,
        arguments: i32,
        is_noted: bool,
        work: impl FnOnce(&mut Trap<'_, W>) -> R,
    ) -> Result<R> {
        let (bytes, context) = self.parts()?;
        let (outcome, journal) = work_on(bytes, context, arguments, is_noted, work)?;
        if is_noted {
            context.local.journal = journal;
        }
        Ok(outcome)
    }
}

/// Gives the outcome of `work`, and if that `is_noted` the journal, which is to be put back.
#[inline]
fn work_on<W: World, R>(
    bytes: &mut [u8],
    context: &mut Data<W>,
    arguments: i32,
    is_noted: bool,
    work: impl FnOnce(&mut Trap<'_, W>) -> R,
) -> Result<(R, Option<Box<Journal>>)> {
    context.check_time()?;
    let Engine { common, host, services, local: Local { journal, shared, world, .. } } = context.engine()?;
    let memory = match is_noted {
        true => Memory::with_journal(bytes, journal.take().unwrap_or_default()),
        false => Memory::new(bytes),
    };
    let mut trap = Trap { arguments, memory, common, host, services, shared, world };
    Ok((work(&mut trap), trap.memory.into_parts().1))
}

fn instantiate<W: World>(
    store: &mut Store<Data<W>>,
    module: &wasmtime::Module,
    is_translated: bool,
) -> Result<()> {
    if module.imports().any(|import| import.module().starts_with("harena:engine/")) {
        bail!(
            "it was built with the SDK, but is still a core module; `harena-mod wrap` makes it a component"
        );
    }
    let mut linker = Linker::new(store.engine());
    linker.func_wrap("env", "syscall", dispatch::syscall::<W>)?;
    let instance = linker.instantiate(&mut *store, module)?;
    store.data_mut().local.exports = Some(Exports {
        memory: instance.get_memory(&mut *store, "memory").context("it exports no `memory`")?,
        main: instance
            .get_typed_func(&mut *store, "vmMain")
            .context("`vmMain` must take 13 words and give one")?,
        fault: instance.get_global(&mut *store, harena_qvm::FAULT_GLOBAL).filter(|_| is_translated),
    });
    Ok(())
}

fn explain<W: World>(store: &mut Store<Data<W>>) -> Option<&'static str> {
    let fault = store.data().local.exports.as_ref()?.fault?;
    harena_qvm::describe_fault(fault.get(store).i32()?)
}
