//! A match's place in the fleet, which outlasts its starts, failures and changes of plan.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use harena_console::Args;
use harena_net::Waker;
use tokio::sync::oneshot::{self, error::TryRecvError};

use super::dispatch::{Dispatcher, Outcome};
use super::file::Plan;
use super::tenant::{Estate, Lease, Order};
use crate::logs::Level;
use crate::vitals::{State, Vitals};

/// The wait before a match that has failed or quit starts again doubles each time, up to this many seconds.
const MAX_WAIT: u64 = 64;
/// A match that has run this long is forgiven its earlier failures.
const SOUND_AFTER: Duration = Duration::from_secs(120);

pub struct Berth {
    /// What the file says.
    pub plan: Plan,
    /// Whether the file still has it.
    pub is_listed: bool,
    pub vitals: Vitals,
    estate: Arc<Estate>,
    run: Option<Run>,
    /// When it is to start, once it is not running.
    starts_at: Option<Instant>,
    /// Seconds, after the next failure.
    wait: u64,
    /// Whether it has said that another match keeps it from starting.
    is_held_up: bool,
}

struct Run {
    /// What it was started from.
    plan: Plan,
    orders: mpsc::Sender<Order>,
    waker: Waker,
    outcome: oneshot::Receiver<Outcome>,
    began: Instant,
    is_announced: bool,
    /// Whether the fleet has told it to end.
    is_ending: bool,
}

/// What a new plan has done to a match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Nothing,
    Updated,
    Restarted,
    Added,
    Removed,
}

impl Berth {
    /// The match is due to start.
    pub fn new(plan: Plan, estate: Arc<Estate>) -> Self {
        let vitals = Vitals::new(&plan.name);
        vitals.write().port = plan.port;
        Self {
            plan,
            is_listed: true,
            vitals,
            estate,
            run: None,
            starts_at: Some(Instant::now()),
            wait: 1,
            is_held_up: false,
        }
    }

    /// The plan of the match that is running, if one is.
    pub fn running(&self) -> Option<&Plan> {
        self.run.as_ref().map(|run| &run.plan)
    }

    pub fn is_due(&self) -> bool {
        self.run.is_none() && self.starts_at.is_some_and(|due| Instant::now() >= due)
    }

    /// It is due, but the match `holder` has its port.
    pub fn wait_for(&mut self, holder: &str) {
        self.vitals.write().note(State::Starting);
        if !std::mem::replace(&mut self.is_held_up, true) {
            let text = format!("Waiting for {holder} to leave port {}", self.plan.port);
            self.estate.printer.report(&self.plan.name, Level::Info, &text);
        }
    }

    pub fn launch(&mut self, dispatcher: &Dispatcher) {
        let ((sender, orders), waker, plan) = (mpsc::channel(), Waker::default(), self.plan.clone());
        self.vitals.write().note(State::Starting);
        let (estate, vitals) = (self.estate.clone(), self.vitals.clone());
        let outcome =
            dispatcher.launch(Lease { plan: plan.clone(), estate, vitals, orders, waker: waker.clone() });
        let began = Instant::now();
        self.run =
            Some(Run { plan, orders: sender, waker, outcome, began, is_announced: false, is_ending: false });
        (self.starts_at, self.is_held_up) = (None, false);
    }

    /// Returns whether there is a match to take it.
    pub fn send(&self, order: Order) -> bool {
        self.run.as_ref().is_some_and(|run| {
            let is_sent = run.orders.send(order).is_ok();
            run.waker.wake();
            is_sent
        })
    }

    /// Starts the match as soon as none is running, unless one is that goes on.
    pub fn start(&mut self) {
        if self.is_listed && self.run.as_ref().is_none_or(|run| run.is_ending) {
            (self.starts_at, self.wait) = (Some(Instant::now()), 1);
        }
    }

    /// Ends the match, when its players have finished or after so many `seconds`.
    pub fn stop(&mut self, seconds: u32) {
        self.starts_at = None;
        self.send(Order::Drain(seconds));
        match &mut self.run {
            Some(run) => run.is_ending = true,
            None => self.vitals.write().note(State::Stopped),
        }
    }

    /// Takes what the file says now. The players of a match that must end for that have so many `seconds`.
    pub fn follow(&mut self, plan: Option<Plan>, seconds: u32) -> Change {
        let was_listed = std::mem::replace(&mut self.is_listed, plan.is_some());
        let Some(plan) = plan else {
            self.stop(seconds);
            return if was_listed { Change::Removed } else { Change::Nothing };
        };
        let update = plan.update_from(&self.plan).filter(|_| was_listed);
        self.plan = plan;
        let Some(cvars) = update else {
            self.stop(seconds);
            self.start();
            return if was_listed { Change::Restarted } else { Change::Added };
        };
        // Whatever made it fail may have been mended.
        self.starts_at = self.starts_at.map(|_| Instant::now());
        for (name, value) in &cvars {
            self.send(Order::Run(Args::from_words(["set", name, value])));
        }
        if cvars.is_empty() { Change::Nothing } else { Change::Updated }
    }

    /// Reports a match that has begun or ended, and starts one again that the fleet did not end.
    pub fn tend(&mut self) {
        let Some(run) = &mut self.run else { return };
        let report = |level, text: &str| self.estate.printer.report(&self.plan.name, level, text);
        let outcome = match run.outcome.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Closed) => Err("a bug in Harena has ended it".to_owned()),
            Err(TryRecvError::Empty) => {
                let figures = (!run.is_announced).then(|| self.vitals.read());
                if let Some(figures) = figures.filter(|figures| figures.state != State::Starting) {
                    run.is_announced = true;
                    let map = if figures.map.is_empty() { "no map" } else { &figures.map };
                    report(Level::Info, &format!("Started on port {}, with {map}", figures.port));
                }
                return;
            }
        };
        let mut figures = self.vitals.write();
        figures.failures += u64::from(outcome.is_err());
        if run.is_ending {
            outcome.unwrap_or_else(|cause| report(Level::Error, &format!("ERROR: {cause}")));
            figures.note(if self.starts_at.is_some() { State::Starting } else { State::Stopped });
            report(Level::Info, "Stopped");
        } else {
            let wait = if run.began.elapsed() >= SOUND_AFTER { 1 } else { self.wait };
            (self.starts_at, self.wait) =
                (Some(Instant::now() + Duration::from_secs(wait)), MAX_WAIT.min(wait * 2));
            figures.note(if outcome.is_ok() { State::Starting } else { State::Failed });
            match outcome {
                // Where there is no console, that is how an admin has one match started afresh.
                Ok(()) => report(Level::Info, &format!("It has quit, and starts again in {wait} s.")),
                Err(cause) => report(Level::Error, &format!("ERROR: {cause}. The next try is in {wait} s.")),
            }
        }
        self.run = None;
    }
}
