//! What both front ends stand on: a module's store, its budget, and the lending of engine state.

mod probe;

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use harena_common::{Common, Gauge};
use wasmtime::error::Context as _;
use wasmtime::{Store, UpdateDeadline};

pub use self::probe::{brief, note_syscall};
use crate::budget::{Budget, Exceeded};
use crate::host::{Checked, Violation};
pub use crate::services::Services;
use crate::tape::Tape;
use crate::timer::Timer;
use crate::{Code, Fault, Lendable, LoadError, Runtime, Source, cache};

/// The most that a component may hand over in one syscall, which is also the largest file it can write.
pub const MAX_SYSCALL_BYTES: usize = 16 << 20;

/// One module's store, which is thrown away after a fault. `H` is the module's host trait, and `L` what its
/// front end keeps between calls.
pub struct Sandbox<H: ?Sized + 'static, L: 'static> {
    name: String,
    /// Its file, if that has debug information which may be read.
    annotated: Option<Source>,
    store: Store<Context<H, L>>,
    /// What is yet to be noted for `vminfo`.
    gauges: Vec<Gauge>,
    _lease: cache::Entry,
}

/// What a module's imports work on.
pub struct Context<H: ?Sized, L> {
    /// What the front end keeps between calls.
    pub local: L,
    /// Whether it is recorded or replayed.
    pub tape: Tape,
    pub(crate) services: Services,
    budget: Budget,
    timer: Arc<Timer>,
    /// The tick at which its time was last checked.
    checked_at: u32,
    /// The lowest address of the stack at which that was done in this call.
    deepest: usize,
    is_probed: bool,
    /// By the timer's sample clock.
    sampled_at: Duration,
    loan: Option<(Box<Common>, Box<H>)>,
}

/// The parts of a [`Context`] during a call.
pub struct Engine<'a, H: ?Sized, L> {
    /// Cvars, commands, files and the console.
    pub common: &'a mut Common,
    /// The server or the client.
    pub host: &'a mut H,
    /// The module's own standing.
    pub services: &'a mut Services,
    /// What the front end keeps between calls.
    pub local: &'a mut L,
}

/// Turn a host into its trait and back; both are `|host| host`.
pub type Casts<T, H> = (fn(Box<T>) -> Box<H>, fn(Box<H>) -> Box<dyn Any>);

impl<H: ?Sized + 'static, L: 'static> Sandbox<H, L> {
    /// Makes a store under the module's limits, in which `instantiate` starts it.
    pub fn new<C, T>(
        runtime: &Runtime,
        source: &Source,
        code: &Code<C>,
        local: L,
        instantiate: impl FnOnce(&mut Store<Context<H, L>>) -> wasmtime::Result<T>,
    ) -> Result<(Self, T), LoadError> {
        let (services, budget) =
            (Services::new(source.kind()), Budget::new(runtime.limits.granting(&source.licence.granted)));
        let context = Context {
            local,
            tape: Tape::Off,
            services,
            budget,
            timer: runtime.timer.clone(),
            checked_at: 0,
            deepest: 0,
            is_probed: false,
            sampled_at: Duration::ZERO,
            loan: None,
        };
        let mut store = Store::new(&runtime.engine, context);
        store.limiter(|context| &mut context.budget);
        store.epoch_deadline_callback(|mut store| {
            probe::sample(&mut store, None);
            store.data_mut().charge().map(|()| UpdateDeadline::Continue(1))
        });
        store.set_epoch_deadline(1);
        store.set_hostcall_fuel(MAX_SYSCALL_BYTES);
        let instance = instantiate(&mut store).map_err(|error| {
            let mut cause = Fault::new("", None, &error).cause;
            if let Some(Exceeded { want, .. }) = error.downcast_ref() {
                cause += &format!("; {} in the policy allows more", want.as_toml());
            }
            LoadError::refused(source, format!("it does not work as a {} module: {cause}", source.kind()))
        })?;
        let annotated = code.has_lines.then(|| source.clone());
        let (gauges, _lease) = (code.gauges.to_vec(), code.lease.clone());
        Ok((Self { name: source.name(), annotated, store, gauges, _lease }, instance))
    }

    /// The store, to read between calls.
    pub fn store(&self) -> &Store<Context<H, L>> {
        &self.store
    }

    /// What its imports work on, between calls.
    pub fn context(&mut self) -> &mut Context<H, L> {
        self.store.data_mut()
    }

    /// Lends the engine's state to `call`, which gets the longer time limit if it is `starting`.
    pub fn call<T: Any, R>(
        &mut self,
        (common, host): (&mut Lendable<Common>, &mut Lendable<T>),
        (erase, recover): Casts<T, H>,
        starting: bool,
        call: impl FnOnce(&mut Store<Context<H, L>>) -> wasmtime::Result<R>,
    ) -> Result<R, Fault> {
        let context = self.store.data_mut();
        let kind = context.services.kind;
        let (outer, pass) = (common.buffer.set_caller(Some(kind)), common.passes());
        context.is_probed = common.probe(kind).is_on();
        let began = common.probe(kind).profile.is_some().then(|| {
            context.timer.keep_sampling();
            context.sampled_at = context.timer.sample_clock();
            Instant::now()
        });
        context.loan = Some((common.lend(), erase(host.lend())));

        let result = self.run(starting, pass, call);

        let context = self.store.data_mut();
        let (lent_common, lent_host) = context.loan.take().expect("imports only borrow the loan");
        common.restore(lent_common);
        host.restore(recover(lent_host).downcast().expect("the host keeps its type"));
        common.buffer.set_caller(outer);
        context.is_probed = false;
        if let (Some(began), Some(profile)) = (began, &mut common.probe(kind).profile) {
            profile.note_call(began.elapsed());
        }
        if let Some(gauges) = context.budget.take_gauges() {
            gauges.into_iter().chain(self.gauges.drain(..)).for_each(|gauge| common.note_use(kind, gauge));
        }
        result.map_err(|error| {
            let remedy = error.downcast_ref().map(|it: &Exceeded| common.how_to_grant(kind, &it.want));
            Fault { remedy, ..Fault::new(&self.name, self.annotated.as_ref(), &error) }
        })
    }

    /// Runs `call` under the module's limits, with no engine to reach: to replay it, or to look at its memory.
    pub fn call_alone<R>(
        &mut self,
        starting: bool,
        call: impl FnOnce(&mut Store<Context<H, L>>) -> wasmtime::Result<R>,
    ) -> Result<R, Fault> {
        // Such a call belongs to no frame, and must not wipe the slate of the one that is running.
        let frame = self.context().budget.leave_frame();
        let result = self.run(starting, frame.0, call);
        self.context().budget.return_to_frame(frame);
        result.map_err(|error| Fault::new(&self.name, self.annotated.as_ref(), &error))
    }

    fn run<R>(
        &mut self,
        starting: bool,
        pass: u64,
        call: impl FnOnce(&mut Store<Context<H, L>>) -> wasmtime::Result<R>,
    ) -> wasmtime::Result<R> {
        let (context, top) = (self.store.data_mut(), stack_address());
        context.budget.begin_call(starting, pass);
        (context.services.waited, context.checked_at, context.deepest) =
            (Duration::ZERO, context.timer.ticks(), top);
        self.store.set_epoch_deadline(1);
        let result = call(&mut self.store);
        let context = self.store.data_mut();
        let verdict = context.budget.end_call(top - context.deepest, context.services.waited);
        result.and_then(|value| verdict.map(|()| value))
    }
}

/// Where the native stack has got to. A module's calls use it too, and it grows downwards.
#[inline]
fn stack_address() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

impl<H: ?Sized, L> Context<H, L> {
    /// The engine, which a module's start function cannot reach.
    #[inline]
    pub fn engine(&mut self) -> Checked<Engine<'_, H, L>> {
        let Self { local, services, loan, .. } = self;
        let (common, host) = loan.as_mut().ok_or_else(|| Violation("called before init".to_owned()))?;
        Ok(Engine { common, host, services, local })
    }

    /// Stops a module that is out of time. Compiled code checks only at calls and loops, so every syscall must.
    #[inline]
    pub fn check_time(&mut self) -> wasmtime::Result<()> {
        self.deepest = self.deepest.min(stack_address());
        if self.timer.ticks() == self.checked_at { Ok(()) } else { self.charge() }
    }

    #[cold]
    fn charge(&mut self) -> wasmtime::Result<()> {
        (self.checked_at, self.deepest) = (self.timer.ticks(), self.deepest.min(stack_address()));
        self.budget.tick(std::mem::take(&mut self.services.waited))
    }

    /// Runs the body of the import `name`.
    pub(crate) fn syscall<R>(
        &mut self,
        name: &'static str,
        body: impl FnOnce(Engine<'_, H, L>) -> Checked<R>,
    ) -> wasmtime::Result<R> {
        self.check_time()?;
        self.engine().and_then(body).context(name)
    }
}
