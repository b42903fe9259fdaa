//! One running component: its store, and the lending of engine state around a call.

use std::any::Any;

use harena_common::Common;
use wasmtime::Store;
use wasmtime::component::{Component, Linker};
use wasmtime::error::Context as _;

use crate::budget::Budget;
use crate::host::{Checked, Violation};
use crate::services::Services;
use crate::{Fault, Lendable, LoadError, Reply, Runtime, Source};

/// The most that a module may hand over in one syscall, which is also the largest file it can write.
const MAX_SYSCALL_BYTES: usize = 16 << 20;

/// What a module's imports work on. `H` is its host trait, and `L` what its world keeps between calls.
pub struct Context<H: ?Sized, L> {
    pub services: Services,
    pub local: L,
    budget: Budget,
    loan: Option<(Box<Common>, Box<H>)>,
}

/// The parts of a [`Context`] during a call.
pub struct Engine<'a, H: ?Sized, L> {
    pub common: &'a mut Common,
    pub host: &'a mut H,
    pub services: &'a mut Services,
    pub local: &'a mut L,
}

impl<H: ?Sized, L> Context<H, L> {
    /// Runs the body of the import `name`.
    pub fn syscall<R>(
        &mut self,
        name: &'static str,
        body: impl FnOnce(Engine<'_, H, L>) -> Checked<R>,
    ) -> wasmtime::Result<R> {
        let result = match &mut self.loan {
            Some((common, host)) => {
                body(Engine { common, host, services: &mut self.services, local: &mut self.local })
            }
            None => Err(Violation("called before init".to_owned())),
        };
        result.context(name)
    }
}

/// A component with bindings `B` to its exports.
pub struct Instance<H: ?Sized + 'static, L: 'static, B> {
    name: String,
    store: Store<Context<H, L>>,
    exports: B,
}

impl<H: ?Sized + 'static, L: Default + 'static, B> Instance<H, L, B> {
    /// `link` adds a world's imports to the linker, and instantiates the component with it.
    pub fn new(
        runtime: &Runtime,
        source: &Source,
        link: impl FnOnce(
            &mut Store<Context<H, L>>,
            &Component,
            &mut Linker<Context<H, L>>,
        ) -> wasmtime::Result<B>,
    ) -> Result<Self, LoadError> {
        let component = runtime.compile(source)?;
        let context = Context {
            services: Services::new(source.kind),
            local: L::default(),
            budget: Budget::new(runtime.limits),
            loan: None,
        };
        let mut store = Store::new(&runtime.engine, context);
        store.limiter(|context| &mut context.budget);
        store.epoch_deadline_callback(|mut store| store.data_mut().budget.tick());
        store.set_epoch_deadline(1);
        store.set_hostcall_fuel(MAX_SYSCALL_BYTES);
        let exports = link(&mut store, &component, &mut Linker::new(&runtime.engine)).map_err(|error| {
            let cause = Fault::new("", &error).cause;
            LoadError::refused(
                source.name(),
                format!("it does not work as a {} module: {cause}", source.kind),
            )
        })?;
        Ok(Self { name: source.name(), store, exports })
    }

    pub fn local(&self) -> &L {
        &self.store.data().local
    }

    /// Lends the engine's state to `call`. `erase` and `recover` turn the host into its trait and back.
    pub fn call<T: Any>(
        &mut self,
        (common, host): (&mut Lendable<Common>, &mut Lendable<T>),
        (erase, recover): Casts<T, H>,
        starting: bool,
        call: impl FnOnce(&B, &mut Store<Context<H, L>>) -> wasmtime::Result<Reply>,
    ) -> Result<Reply, Fault> {
        let context = self.store.data_mut();
        context.loan = Some((common.lend(), erase(host.lend())));
        context.budget.begin_call(starting);
        self.store.set_epoch_deadline(1);

        let result = call(&self.exports, &mut self.store);

        let (lent_common, lent_host) =
            self.store.data_mut().loan.take().expect("imports only borrow the loan");
        common.restore(lent_common);
        host.restore(recover(lent_host).downcast().expect("the host keeps its type"));
        result.map_err(|error| Fault::new(&self.name, &error))
    }
}

type Casts<T, H> = (fn(Box<T>) -> Box<H>, fn(Box<H>) -> Box<dyn Any>);
