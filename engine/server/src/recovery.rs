//! What becomes of a match whose game module has faulted.

use std::time::Duration;

use harena_console::ModuleKind;
use harena_vm::Fault;

use crate::running::Shared;
use crate::slot::print_command;
use crate::starts::Start;
use crate::{Event, Server};

/// The wait doubles with each fault in a row, this many times at most.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const MAX_DOUBLINGS: u32 = 6;
/// The stock game takes over after this long, since its gamestate voids a notice that is still on its way.
const READING_TIME: Duration = Duration::from_millis(250);
/// A game that has run this long without a fault is forgiven the earlier ones.
const HEALTHY_AFTER: Duration = Duration::from_secs(120);

/// The values of `vm_onFault`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnFault {
    Restart,
    Stock,
    Stop,
}

#[derive(Default)]
pub(crate) struct Recovery {
    /// Faults in a row.
    strikes: u32,
    started_at: Duration,
    /// When the map is loaded again. Until then the match has its clients, but no game.
    due: Option<Duration>,
    /// Whether the stock game runs in place of the mod's.
    pub stands_in: bool,
}

impl Recovery {
    /// Notes that a game starts. The operator's own `map` gives a mod a clean slate.
    pub fn note_start(&mut self, now: Duration, by_operator: bool) {
        if by_operator {
            *self = Self::default();
        }
        (self.started_at, self.due) = (now, None);
    }

    /// The time until the next try, in words.
    pub fn wait(&self, now: Duration) -> Option<String> {
        Some(match self.due?.saturating_sub(now).as_millis().div_ceil(1000) {
            ..=1 => "1 second".to_owned(),
            seconds => format!("{seconds} seconds"),
        })
    }

    fn back_off(&mut self, now: Duration) {
        self.due = Some(now + FIRST_WAIT * (1 << self.strikes.min(MAX_DOUBLINGS)));
        self.strikes = self.strikes.saturating_add(1);
    }
}

impl Server {
    /// Discards the game, and does as `vm_onFault` says.
    pub(crate) fn contain(&mut self, common: &mut Shared, fault: &Fault) {
        let was_stock = self.running.as_ref().is_some_and(|running| running.game.is_stock());
        self.discard_game(common, fault);
        let choice = self.on_fault(common);
        let Some(running) = &mut self.running else { return };
        if choice == OnFault::Stop {
            self.disband(common, "The server's game module failed.");
            return self.events.push_back(Event::Failed(fault.to_string()));
        }
        let (now, recovery) = (self.wire.now, &mut self.recovery);
        if now >= recovery.started_at + HEALTHY_AFTER {
            recovery.strikes = 0;
        }
        // Bots come along to the next try as they do to the next map, unless they may be the cause.
        let keeps_bots = recovery.strikes == 0 && choice == OnFault::Restart;
        running.halt(common, keeps_bots);
        if choice == OnFault::Stock && !was_stock {
            (recovery.stands_in, recovery.due) = (true, Some(now + READING_TIME));
            self.tell_all(common, "The game module failed. The stock game takes over.");
        } else {
            self.postpone(common);
        }
    }

    /// Reports a fault, and throws the game away once its recording has been written.
    pub(crate) fn discard_game(&mut self, common: &mut Shared, fault: &Fault) {
        self.faults += 1;
        common.report_fault(ModuleKind::Game, fault, &fault.backtrace_text());
        if let Some(mut game) = self.running.as_mut().map(|running| std::mem::take(&mut running.game)) {
            self.record_fault(common, &mut game, fault);
        }
    }

    /// Loads the map again, if the time for that has come.
    pub(crate) fn recover(&mut self, common: &mut Shared) {
        let now = self.wire.now;
        if self.recovery.due.take_if(|due| now >= *due).is_some() {
            self.reload_map(common, Start::AGAIN);
            // The map or the module could not even be loaded, as while it is being replaced.
            if self.is_recovering() && self.recovery.due.is_none() {
                self.postpone(common);
            }
        }
    }

    fn postpone(&mut self, common: &mut Shared) {
        self.recovery.back_off(self.wire.now);
        let wait = self.recovery.wait(self.wire.now).unwrap_or_default();
        self.tell_all(common, &format!("The game module failed. The match starts again in {wait}."));
    }

    pub(crate) fn tell_all(&mut self, common: &mut Shared, news: &str) {
        common.println(news);
        let centered = format!("cp {}", harena_console::quote(news).replace(". ", ".\n"));
        for link in self.running.iter_mut().flat_map(|running| running.level.links_mut()) {
            link.notify(&print_command(news));
            link.notify(&centered);
        }
    }

    fn on_fault(&self, common: &mut Shared) -> OnFault {
        let parse = |text: &str| match text.trim_ascii().to_ascii_lowercase().as_str() {
            "restart" => Some(OnFault::Restart),
            "stock" => Some(OnFault::Stock),
            "stop" => Some(OnFault::Stop),
            _ => None,
        };
        let cvar = &common.cvars[self.settings.on_fault];
        let (chosen, usual) = (parse(cvar.text()), parse(cvar.default_text()));
        if chosen.is_none() {
            common.warn("vm_onFault must be restart, stock or stop, so it counts as its default");
        }
        chosen.or(usual).unwrap_or(OnFault::Stop)
    }
}
