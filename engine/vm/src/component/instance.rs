//! One running component.

use std::any::Any;

use harena_common::Common;
use wasmtime::Store;
use wasmtime::component::{Component, Linker};

use super::version;
use crate::sandbox::{Casts, Context, Sandbox};
use crate::{Fault, Lendable, LoadError, Reply, Runtime, Source};

/// A component with bindings `B` to its exports.
pub struct Instance<H: ?Sized + 'static, L: 'static, B> {
    sandbox: Sandbox<H, L>,
    exports: Box<B>,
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
        let code = runtime.compile_component(source)?;
        let component = &code.code;
        let theirs = version::check(&runtime.engine, component, source.kind());
        let theirs = theirs.map_err(|cause| LoadError::refused(source, cause))?;
        let instantiate = |store: &mut _| {
            let mut linker = Linker::new(&runtime.engine);
            link(store, component, &mut linker).map_err(|error| match linker.instantiate_pre(component) {
                Ok(_) => error,
                Err(_) => error.context(version::lack(&theirs)),
            })
        };
        let (sandbox, exports) = Sandbox::new(runtime, source, &code, L::default(), instantiate)?;
        Ok(Self { sandbox, exports: Box::new(exports) })
    }

    pub fn local(&self) -> &L {
        &self.sandbox.store().data().local
    }

    pub fn exports(&self) -> &B {
        &self.exports
    }

    pub fn context(&mut self) -> &mut Context<H, L> {
        self.sandbox.context()
    }

    pub fn call_alone<R>(
        &mut self,
        starting: bool,
        call: impl FnOnce(&B, &mut Store<Context<H, L>>) -> wasmtime::Result<R>,
    ) -> Result<R, Fault> {
        self.sandbox.call_alone(starting, |store| call(&self.exports, store))
    }

    pub fn call<T: Any>(
        &mut self,
        engine: (&mut Lendable<Common>, &mut Lendable<T>),
        casts: Casts<T, H>,
        starting: bool,
        call: impl FnOnce(&B, &mut Store<Context<H, L>>) -> wasmtime::Result<Reply>,
    ) -> Result<Reply, Fault> {
        self.sandbox.call(engine, casts, starting, |store| call(&self.exports, store))
    }
}
