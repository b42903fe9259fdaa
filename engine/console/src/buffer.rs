//! The queue of command text that waits to be run.
//!
//! Text runs in the order that it was queued, but in two lanes: what the operator set going, and what
//! anybody else did. The second can be held up without the first, so no module keeps the operator from
//! the console.

mod script;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

pub use script::commands_in;
use script::{OVERHEAD, Script};

use crate::{Args, ModuleKind, Rights};

/// The most bytes that the operator may have queued, and the most that all others together may.
const MAX_TEXT: usize = 1 << 20;
/// The same for files, except that one of the operator's may have any length.
const MAX_FILES: usize = 16 << 20;
/// How deep `exec` and `vstr` may go with no `wait` between.
const MAX_DEPTH: u32 = 1000;
/// A lane rests after this many commands in one pass, and the rest run in the next.
const COMMANDS_PER_PASS: u32 = 100_000;
/// So do the commands of all but the operator, after this many milliseconds.
const TIME_PER_PASS: i32 = 250;
/// For how many passes the operator's text waits behind somebody else's that it has called.
const PATIENCE: u32 = 100;

const OPERATORS: usize = 0;
const OTHERS: usize = 1;

/// A command, and the rights of whoever supplied it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// Its name and arguments.
    pub args: Args,
    /// What it may do.
    pub rights: Rights,
}

/// Why text was not queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BufferError {
    /// Too much text is waiting already.
    #[error("the command buffer is full (its limit is {} MiB), so the text is dropped", .limit >> 20)]
    Full {
        /// The limit that was reached, in bytes.
        limit: usize,
    },
    /// A script keeps calling itself.
    #[error("stopped after calling itself {MAX_DEPTH} deep; a loop needs a wait")]
    Runaway,
}

/// Command text in the order that it will run.
///
/// Each piece of text ends its last command, with or without a line break, so text from two
/// suppliers never joins into one command.
#[derive(Clone, Default)]
pub struct CommandBuffer {
    lanes: [Lane; 2],
    /// The bytes held for each [`Account`].
    held: [usize; 4],
    /// How many scripts there have been.
    turns: i64,
    running: Option<Running>,
    /// The module that the engine is calling just now.
    caller: Option<ModuleKind>,
    /// How many passes in a row have ended with somebody else's text in the operator's lane.
    obstructed: u32,
}

/// The command that was taken last, until the next is asked for.
#[derive(Clone, Copy)]
struct Running {
    lane: usize,
    depth: u32,
    origin: Rights,
    /// The turn of the text that it has inserted.
    inserted: Option<i64>,
}

#[derive(Clone, Default)]
struct Lane {
    scripts: VecDeque<Script>,
    /// Passes still to sit out, and who asked for that.
    wait: Option<(u32, Rights)>,
}

/// One run through the buffer. A client makes two a frame.
pub struct Pass {
    /// For each lane.
    commands_left: [u32; 2],
    time_left: i32,
    /// Whether the latest command counts against that time.
    is_timed: bool,
    is_over: bool,
}

/// Limits are separate, so that a module cannot crowd out the operator.
#[derive(Clone, Copy)]
enum Account {
    Operator,
    Others,
    OperatorsFiles,
    OthersFiles,
}

impl Pass {
    /// Notes how many milliseconds the latest command took.
    pub fn spend(&mut self, milliseconds: i32) {
        if self.is_timed {
            self.time_left = self.time_left.saturating_sub(milliseconds);
        }
    }
}

impl CommandBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether nothing is left to run.
    pub fn is_empty(&self) -> bool {
        self.lanes.iter().all(|lane| lane.scripts.is_empty())
    }

    /// The bytes that modules have queued, not counting files, and the most that they may.
    pub fn module_text(&self) -> (usize, usize) {
        (self.held[Account::Others as usize], MAX_TEXT)
    }

    /// Who is the cause of what happens now: the module being called, or whoever set the running command
    /// going. That is a module even for the operator's own text, if the module called that with `vstr`.
    pub fn origin(&self) -> Rights {
        self.caller
            .map(Rights::Module)
            .or(self.running.map(|running| running.origin))
            .unwrap_or(Rights::Operator)
    }

    /// Notes that a module is being called, or no longer is. Returns the one before, to be put back.
    pub fn set_caller(&mut self, caller: Option<ModuleKind>) -> Option<ModuleKind> {
        std::mem::replace(&mut self.caller, caller)
    }

    /// Queues `text` to run after everything else.
    pub fn append(&mut self, text: &str, rights: Rights) -> Result<(), BufferError> {
        if !text.is_empty() {
            let script = self.admit(text, (rights, rights), false)?;
            self.lanes[lane_of(rights)].scripts.push_back(script);
        }
        Ok(())
    }

    /// Queues one command, word for word, to run after everything else.
    pub fn append_command(&mut self, Command { args, rights }: Command) -> Result<(), BufferError> {
        let script = self.admit(args.line(), (rights, rights), false)?;
        self.lanes[lane_of(rights)].scripts.push_back(Script { args: Some(args), ..script });
        Ok(())
    }

    /// Queues `text` to run next.
    pub fn insert(&mut self, text: &str, rights: Rights) -> Result<(), BufferError> {
        self.call(text, (rights, self.origin_of(rights)), false)
    }

    /// Like [`Self::insert`], for the text of a file, which may be much longer.
    pub fn insert_file(&mut self, text: &str, rights: Rights) -> Result<(), BufferError> {
        self.call(text, (rights, self.origin_of(rights)), true)
    }

    /// Like [`Self::insert_file`], for a config that the engine runs of its own accord, whoever led it to.
    pub fn insert_own_file(&mut self, text: &str, rights: Rights) -> Result<(), BufferError> {
        self.call(text, (rights, rights), true)
    }

    /// Holds the text behind the running command until `passes` have ended, counting this one. If no module
    /// has had a part in that command, all text is held.
    ///
    /// A negative number counts as one. Only passes that find text waiting are counted.
    pub fn wait(&mut self, passes: i32) {
        let waiter = self.origin();
        let lane = &mut self.lanes[self.running.map_or(lane_of(waiter), |running| running.lane)];
        lane.wait = (passes != 0).then(|| (u32::try_from(passes).unwrap_or(1), waiter));
        if lane.wait.is_some() {
            let nested = lane.scripts.iter_mut().take_while(|script| script.depth > 0);
            nested.for_each(|script| script.depth = 0);
        }
    }

    /// Drops the text that `rights` supplied or called, and ends its wait, as when its module has faulted. The
    /// operator's own text runs to its end if it has begun, since a map rotation depends on that.
    pub fn discard(&mut self, rights: Rights) {
        self.discard_but(rights, None);
    }

    /// Does that for every module, as when the mod changes. A command that has queued itself again stays.
    pub fn discard_modules(&mut self) {
        let spared = self.running.and_then(|running| running.inserted);
        ModuleKind::ALL.into_iter().for_each(|kind| self.discard_but(Rights::Module(kind), spared));
    }

    fn discard_but(&mut self, rights: Rights, spared: Option<i64>) {
        for lane in &mut self.lanes {
            lane.wait.take_if(|(_, waiter)| *waiter == rights);
            lane.scripts.retain(|script| {
                let has_begun = script.rights == Rights::Operator && script.done > 0;
                let stays = script.origin != rights || has_begun || Some(script.turn) == spared;
                if !stays {
                    self.held[script.account as usize] -= script.size();
                }
                stays
            });
        }
    }

    /// Starts a run through the buffer.
    pub fn begin_pass(&self) -> Pass {
        Pass {
            commands_left: [COMMANDS_PER_PASS; 2],
            time_left: TIME_PER_PASS,
            is_timed: false,
            is_over: false,
        }
    }

    /// The next command to run, or `None` when this pass is over.
    pub fn next(&mut self, pass: &mut Pass) -> Option<Command> {
        self.running = None;
        while let Some(lane) = self.choose_lane(pass) {
            let script = &mut self.lanes[lane].scripts[0];
            let (command, depth) = (script.take_command(), script.depth);
            let origin = if command.rights == Rights::Operator { script.origin } else { command.rights };
            pass.is_timed = is_timed(lane, script);
            if script.done == script.text.len() {
                self.drop_front(lane, 1);
            }
            if !command.args.is_empty() {
                pass.commands_left[lane] -= 1;
                self.running = Some(Running { lane, depth, origin, inserted: None });
                return Some(command);
            }
        }
        if !std::mem::replace(&mut pass.is_over, true) {
            self.clear_the_way();
        }
        None
    }

    fn choose_lane(&mut self, pass: &mut Pass) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            let holds_all = index == OPERATORS && matches!(lane.wait, Some((_, Rights::Operator)));
            if pass.commands_left[index] > 0
                && (holds_all || !lane.scripts.is_empty())
                && let Some((passes, waiter)) = lane.wait
            {
                lane.wait = (passes > 1).then_some((passes - 1, waiter));
                pass.commands_left[index] = 0;
                if holds_all {
                    pass.commands_left[OTHERS] = 0;
                }
            }
        }
        let ready = [OPERATORS, OTHERS].into_iter().filter_map(|lane| {
            let script = self.lanes[lane].scripts.front()?;
            let may_run = pass.commands_left[lane] > 0 && (pass.time_left > 0 || !is_timed(lane, script));
            may_run.then_some((script.turn, lane))
        });
        ready.min().map(|(_, lane)| lane)
    }

    /// Moves somebody else's text out of the operator's lane, once it has stood there too long.
    fn clear_the_way(&mut self) {
        let [operators, others] = &mut self.lanes;
        let last = operators.scripts.iter().rposition(|script| script.origin != Rights::Operator);
        let is_obstructed = last.is_some() || operators.wait.is_some_and(|(_, who)| who != Rights::Operator);
        self.obstructed = if is_obstructed { self.obstructed + 1 } else { 0 };
        if self.obstructed >= PATIENCE {
            let moved = operators.scripts.drain(..last.map_or(0, |last| last + 1));
            moved.rev().for_each(|script| others.scripts.push_front(script));
            others.wait = operators.wait.take();
            self.obstructed = 0;
        }
    }

    fn origin_of(&self, rights: Rights) -> Rights {
        if rights == Rights::Operator { self.origin() } else { rights }
    }

    fn call(
        &mut self,
        text: &str,
        (rights, origin): (Rights, Rights),
        is_file: bool,
    ) -> Result<(), BufferError> {
        let (lane, depth) =
            self.running.map_or((lane_of(self.origin()), 0), |running| (running.lane, running.depth));
        // The added line keeps a file's final `wait` counting, as it does in ioquake3.
        let text = format!("{text}\n");
        let admitted = if depth < MAX_DEPTH {
            self.admit(&text, (rights, origin), is_file)
        } else {
            Err(BufferError::Runaway)
        };
        let script = admitted.inspect_err(|_| self.unwind(lane, &text))?;
        let turn = -script.turn;
        self.lanes[lane].scripts.push_front(Script { depth: depth + 1, turn, ..script });
        if let (Some(running), None) = (&mut self.running, self.caller) {
            running.inserted = Some(turn);
        }
        Ok(())
    }

    /// Abandons the outermost unfinished call of `text`, whose remainder would only loop again.
    fn unwind(&mut self, lane: usize, text: &str) {
        let outermost =
            self.lanes[lane].scripts.iter().rposition(|script| script.depth > 0 && script.text == text);
        self.drop_front(lane, outermost.map_or(0, |index| index + 1));
    }

    fn admit(
        &mut self,
        text: &str,
        (rights, origin): (Rights, Rights),
        is_file: bool,
    ) -> Result<Script, BufferError> {
        let account = match (origin, is_file) {
            (Rights::Operator, false) => Account::Operator,
            (Rights::Operator, true) => Account::OperatorsFiles,
            (_, false) => Account::Others,
            (_, true) => Account::OthersFiles,
        };
        let (held, size) = (&mut self.held[account as usize], text.len() + OVERHEAD);
        let (needed, limit) = match account {
            Account::OperatorsFiles => (*held, MAX_FILES),
            Account::OthersFiles => (*held + size, MAX_FILES),
            Account::Operator | Account::Others => (*held + size, MAX_TEXT),
        };
        if needed > limit {
            return Err(BufferError::Full { limit });
        }
        *held += size;
        self.turns += 1;
        Ok(Script {
            text: text.to_owned(),
            done: 0,
            args: None,
            rights,
            origin,
            account,
            depth: 0,
            turn: self.turns,
        })
    }

    fn drop_front(&mut self, lane: usize, count: usize) {
        for script in self.lanes[lane].scripts.drain(..count) {
            self.held[script.account as usize] -= script.size();
        }
    }
}

fn lane_of(rights: Rights) -> usize {
    if rights == Rights::Operator { OPERATORS } else { OTHERS }
}

fn is_timed(lane: usize, script: &Script) -> bool {
    lane == OTHERS || script.origin != Rights::Operator
}
