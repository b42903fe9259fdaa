//! Many matches in one process.
//!
//! The main thread keeps the file of matches, the console and the signals. It gives orders to the matches and
//! reads their vitals, and never waits for one. The [`Dispatcher`] runs them.

mod berth;
mod console;
mod dispatch;
mod file;
mod logbook;
mod pool;
mod tenant;

use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use harena_common::{Common, Launch, for_terminal};
use harena_console::Rights;
use harena_net::Net;
use harena_vfs::path_text;

use self::berth::{Berth, Change};
use self::dispatch::Dispatcher;
use self::file::Plan;
use self::tenant::Estate;
use crate::logs::{Level, LogFormat};
use crate::monitor::Monitor;
use crate::printer::Printer;
use crate::terminal::{Habits, HangUps, Terminal};
use crate::vitals::{Board, State};
use crate::{Options, process, system};

/// How often the main thread looks at the matches.
const TICK: Duration = Duration::from_millis(50);
/// How often unused code is freed. That is longer than a faulted game waits to start again.
const SWEEP_INTERVAL: Duration = Duration::from_secs(70);
/// How long past its time to end the process waits for a match that is still starting, or is stuck.
const LAST_WAIT: Duration = Duration::from_secs(5);

struct Fleet {
    /// For the console. It runs no match.
    common: Common,
    path: PathBuf,
    estate: Arc<Estate>,
    dispatcher: Dispatcher,
    berths: Vec<Berth>,
    board: Arc<Board>,
    /// How many seconds players have before a signal or a reload ends their match.
    grace: u32,
    /// Once the process is to end: when the players' time is up.
    closing: Option<Instant>,
}

/// Runs the matches of the file at `path`, until `quit`.
pub fn serve(launch: Launch, path: &Path, options: &Options) -> anyhow::Result<()> {
    let hang_ups = HangUps::hear();
    system::allow_many_files();
    system::keep_memory_lean();
    let launch = Launch { output: Printer::on_stdout(options.log_format)?.console(None), ..launch };
    let (mut common, path) = (Common::start_fleet(launch)?, path::absolute(path)?);
    common.log.forgo_scroll_back();
    let plans = file::read(&path, &common.vfs, &common.policy_path(), &common.overrides());
    let plans = plans.map_err(|error| anyhow!("{}", String::from_utf8_lossy(&for_terminal(&error))))?;
    if options.check {
        common.println(format_args!("{} is sound. Matches: {}", path_text(&path), plans.len()));
        return Ok(());
    }

    let monitor = Monitor::start(options, &mut common, Arc::default())?;
    let net = Net::new()?;
    let habits =
        Habits { edits: options.log_format == LogFormat::Text, drains: options.drain > 0, reloads: true };
    let terminal = Terminal::start_with(&mut common, net.waker(), habits);
    let printer = Printer::start(terminal.output(), options.log_format)?;
    let mut fleet = Fleet::new(common, path, options, printer, monitor.board.clone())?;
    fleet.follow(plans);
    let mut swept = Instant::now();
    while fleet.tend() {
        net.wait(TICK);
        terminal.take_lines(&mut fleet.common);
        if hang_ups.has_come() {
            fleet.reload();
        }
        if monitor.tend(&mut fleet.common) | terminal.is_asked_to_drain() {
            fleet.close(fleet.grace);
        }
        if swept.elapsed() >= SWEEP_INTERVAL {
            swept = Instant::now();
            fleet.estate.runtime.sweep();
        }
    }
    fleet.report_the_rest();
    monitor.finish(&mut fleet.common);
    Ok(())
}

impl Fleet {
    fn new(
        mut common: Common,
        path: PathBuf,
        options: &Options,
        printer: Printer,
        board: Arc<Board>,
    ) -> anyhow::Result<Self> {
        let runtime = Arc::new(process::new_runtime(&mut common)?.compiling_in_background());
        let level = common
            .cvars
            .get("dedicated", Rights::Operator)
            .map(|it| (it.name().to_owned(), it.text().to_owned()));
        let sets = common.overrides().into_iter().chain(level).collect();
        let (vfs, policy) = (common.vfs.clone(), common.policy_path());
        let estate = Arc::new(Estate { vfs, runtime, commons: Arc::default(), sets, policy, printer });
        let processors = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let dispatcher = Dispatcher::start(options.threads.map_or_else(processors, usize::from))?;
        console::declare(&mut common);
        common.finish_startup();
        common.log.set_output(estate.printer.console(None));
        Ok(Self {
            common,
            path,
            estate,
            dispatcher,
            berths: Vec::new(),
            board,
            grace: options.drain,
            closing: None,
        })
    }

    /// Runs the console's commands, and starts and sees off matches. Returns whether the process goes on.
    fn tend(&mut self) -> bool {
        self.berths.iter_mut().for_each(Berth::tend);
        self.berths.retain(|berth| berth.is_listed || berth.running().is_some());
        for index in 0..self.berths.len() {
            if !self.berths[index].is_due() {
                continue;
            }
            // A match that is on its way out may still have the port.
            let plan = &self.berths[index].plan;
            let holder =
                self.berths.iter().filter_map(Berth::running).find(|other| other.clash(plan).is_some());
            match holder.map(|holder| holder.name.clone()) {
                Some(holder) => self.berths[index].wait_for(&holder),
                None => self.berths[index].launch(&self.dispatcher),
            }
        }
        self.board.show(self.berths.iter().map(|berth| berth.vitals.clone()).collect());

        let mut pass = self.common.begin_pass();
        while let Some(command) = self.common.next_command(&mut pass) {
            console::execute(self, &command);
        }
        if self.common.quit_requested() {
            self.close(0);
        }
        self.closing.is_none_or(|deadline| {
            let is_overdue = Instant::now() >= deadline + LAST_WAIT;
            let is_deaf = |berth: &Berth| matches!(berth.vitals.read().state, State::Starting | State::Stuck);
            self.unfinished().any(|berth| !(is_overdue && is_deaf(berth)))
        })
    }

    fn unfinished(&self) -> impl Iterator<Item = &Berth> {
        self.berths.iter().filter(|berth| berth.running().is_some())
    }

    /// Names the matches that the process ends without waiting for.
    fn report_the_rest(&self) {
        for berth in self.unfinished() {
            let text = format!("WARNING: it is still {}, and is cut off.", berth.vitals.read().state.name());
            self.estate.printer.report(&berth.plan.name, Level::Warning, &text);
        }
    }

    /// Reads the file again. If anything in it is wrong, nothing changes.
    fn reload(&mut self) {
        if let Err(cause) = self.check_open() {
            return self.common.warn(format_args!("reload: {cause}"));
        }
        let plans = file::read(&self.path, &self.estate.vfs, &self.estate.policy, &self.estate.sets);
        self.board.set_outdated(plans.is_err());
        let changes = match plans {
            Ok(plans) => self.follow(plans),
            Err(error) => return self.common.error(format_args!("{error}. The matches go on as they were.")),
        };
        let kinds = [
            (Change::Added, "added"),
            (Change::Removed, "removed"),
            (Change::Restarted, "restarted"),
            (Change::Updated, "updated"),
            (Change::Nothing, "unchanged"),
        ];
        let counts =
            kinds.map(|(kind, word)| format!("{} {word}", changes.iter().filter(|it| **it == kind).count()));
        self.common.println(format_args!("Reloaded {}: {}", path_text(&self.path), counts.join(", ")));
    }

    fn follow(&mut self, mut plans: Vec<Plan>) -> Vec<Change> {
        let mut changes = Vec::new();
        for berth in &mut self.berths {
            let plan =
                plans.iter().position(|plan| plan.name == berth.plan.name).map(|index| plans.remove(index));
            if plan.is_some() || berth.is_listed {
                changes.push(berth.follow(plan, self.grace));
            }
        }
        changes.extend(plans.iter().map(|_| Change::Added));
        self.berths.extend(plans.into_iter().map(|plan| Berth::new(plan, self.estate.clone())));
        changes
    }

    /// Has the process end, when all players have finished or after so many `seconds`.
    fn close(&mut self, seconds: u32) {
        let now = Instant::now();
        let wanted = now + Duration::from_secs(seconds.into());
        let deadline = *self.closing.insert(self.closing.map_or(wanted, |earlier| earlier.min(wanted)));
        if seconds > 0 {
            let left = deadline.saturating_duration_since(now).as_secs();
            self.common.println(format_args!("Draining for up to {left} s"));
        }
        if deadline < wanted {
            return;
        }
        self.board.close();
        self.berths.iter_mut().for_each(|berth| berth.stop(seconds));
    }

    fn check_open(&self) -> Result<(), String> {
        self.closing.map_or(Ok(()), |_| Err("the server is closing".to_owned()))
    }
}
