//! The module's one value, and what happens around each call from the engine.

use std::any::Any;
use std::cell::RefCell;
use std::convert::Infallible;

use crate::bindings::system;
use crate::cvar;

/// A handle on the engine that holds syscalls back to send them together.
pub(crate) trait Batching: Default + 'static {
    fn flush(&mut self);
}

thread_local! {
    // A static cannot be generic over the module's type.
    static INSTANCE: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) };
}

/// Creates the module's value.
pub(crate) fn start<M: 'static, E: Batching>(init: impl FnOnce(&mut E) -> M) {
    let Ok(()) = try_start(|engine| Ok::<M, Infallible>(init(engine)));
}

/// Creates the module's value, unless `init` fails.
pub(crate) fn try_start<M: 'static, E: Batching, F>(
    init: impl FnOnce(&mut E) -> Result<M, F>,
) -> Result<(), F> {
    report_panics();
    let mut engine = E::default();
    let module = init(&mut engine)?;
    engine.flush();
    INSTANCE.set(Some(Box::new((module, engine))));
    Ok(())
}

/// Without this the engine would see a bare `unreachable`.
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| system::fail(&panic.to_string())));
}

/// Runs one call from the engine, with fresh cvars.
pub(crate) fn enter<M: 'static, E: Batching, R>(call: impl FnOnce(&mut M, &mut E) -> R) -> R {
    cvar::refresh();
    INSTANCE.with_borrow_mut(|instance| {
        let pair = instance.as_mut().and_then(|instance| instance.downcast_mut::<(M, E)>());
        let (module, engine) = pair.expect("the engine calls init first");
        let result = call(module, engine);
        engine.flush();
        result
    })
}
