//! One running component.

use std::any::Any;

use harena_common::Common;
use wasmtime::Store;
use wasmtime::component::{Component, Linker};

use crate::sandbox::{Casts, Context, Sandbox};
use crate::{Code, Fault, Lendable, LoadError, Reply, Runtime, Source};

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
        let Code { code: component, gauges } = runtime.compile_component(source)?;
        let exported = component.component_type();
        let world = exported
            .exports(&runtime.engine)
            .find_map(|(name, _)| Some(name.strip_prefix("harena:engine/")?.split_once("-events@")?.0));
        if let Some(other) = world.filter(|world| *world != source.kind().to_string()) {
            return Err(LoadError::refused(
                source,
                format!("it is a {other} module, not a {}", source.kind()),
            ));
        }
        let instantiate = |store: &mut _| link(store, &component, &mut Linker::new(&runtime.engine));
        let (sandbox, exports) = Sandbox::new(runtime, source, &gauges, L::default(), instantiate)?;
        Ok(Self { sandbox, exports: Box::new(exports) })
    }

    pub fn local(&self) -> &L {
        &self.sandbox.store().data().local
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
