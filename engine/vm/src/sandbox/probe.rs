//! What `vmtrace` and `vmprofile` are told of a running module.

use std::fmt::{self, Debug, Write};
use std::time::Duration;

use harena_common::{Probe, Syscall};
use harena_formats::text;
use wasmtime::{StoreContextMut, WasmBacktrace};

use super::Context;
use crate::fault;

/// How much of an argument or an answer is shown, in bytes.
const MAX_SHOWN: usize = 600;

impl<H: ?Sized, L> Context<H, L> {
    /// Whether the running call is traced or profiled.
    #[inline]
    pub fn is_probed(&self) -> bool {
        self.is_probed
    }

    /// Whether `syscall` is to be logged.
    pub fn traces(&mut self, syscall: Syscall) -> bool {
        self.probe().is_some_and(|probe| probe.traces(syscall))
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        Some(self.loan.as_mut()?.0.probe(self.services.kind))
    }
}

/// Counts a syscall that `took` so long, and logs its `line` if it has one. That counts as the module's output.
pub fn note_syscall<H: ?Sized, L>(
    mut store: StoreContextMut<'_, Context<H, L>>,
    syscall: Syscall,
    took: Duration,
    line: Option<String>,
) {
    sample(&mut store, Some(syscall));
    let context = store.data_mut();
    if let Some(profile) = context.probe().and_then(|probe| probe.profile.as_mut()) {
        profile.note_syscall(syscall, took);
    }
    if let (Some(line), Some((common, _))) = (line, &mut context.loan) {
        common.print(&text::narrow(format!("{}: {line}\n", context.services.kind)));
    }
}

/// Notes the module's stack if a sample has fallen due, in its own code or in `syscall`.
pub(super) fn sample<H: ?Sized, L>(store: &mut StoreContextMut<'_, Context<H, L>>, syscall: Option<Syscall>) {
    let context = store.data_mut();
    let time = context.timer.sample_clock().saturating_sub(context.sampled_at);
    if time.is_zero() || context.probe().is_none_or(|probe| probe.profile.is_none()) {
        return;
    }
    let backtrace = WasmBacktrace::capture(&*store);
    let innermost = syscall.map(|syscall| format!("syscall {syscall}")).into_iter();
    let functions = innermost.chain(backtrace.frames().iter().filter_map(fault::function));
    let mut stack: Vec<_> = functions.collect();
    stack.reverse();
    let context = store.data_mut();
    // The time that this has taken is not the module's.
    context.sampled_at = context.timer.sample_clock();
    if let Some(profile) = context.probe().and_then(|probe| probe.profile.as_mut()) {
        profile.note_sample(&stack, time);
    }
}

/// The start of what `Debug` says of a value, however large that is.
pub fn brief(value: &impl Debug) -> String {
    struct Bounded(String);

    impl Write for Bounded {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let kept = piece.floor_char_boundary(MAX_SHOWN - self.0.len());
            self.0 += &piece[..kept];
            if kept < piece.len() { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut shown = Bounded(String::new());
    if write!(shown, "{value:?}").is_ok() { shown.0 } else { shown.0 + "..." }
}
