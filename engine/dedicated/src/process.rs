//! What both programs take from the operating system: arguments, the clock, randomness and the terminal.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Parser;
use harena_common::{BuiltIn, Common, Launch, MAP_COMMANDS, StartError};
use harena_console::{Command, CvarFlags, CvarSpec};
use harena_vm::{Limits, Runtime};

pub use crate::arguments::Arguments;
pub use crate::start_up::StartUp;
pub use crate::system::status;
pub use crate::terminal::Terminal;

const CALL_TIME: CvarSpec = CvarSpec::new(
    "vm_timeLimit",
    "1500",
    CvarFlags::INIT,
    "Milliseconds of processor time that a module may take for one call; 15 times that to start",
)
.range(50.0, 600_000.0);
const COMPILE_TIME: CvarSpec = CvarSpec::new(
    "vm_compileLimit",
    "30",
    CvarFlags::INIT,
    "Seconds of processor time for compiling a mod's module",
)
.range(1.0, 3600.0);
const MEMORY: CvarSpec =
    CvarSpec::new("vm_memoryLimit", "256", CvarFlags::INIT, "Mebibytes of memory that each module may use")
        .range(16.0, 4095.0);

/// What [`main`] returns, for the help of both programs.
const EXIT_STATUS: &str = "\
Exit status:
  0  It ended by quit or by a signal, or its errand is done
  1  It failed: no data, a match at start-up, a port, the graphics, or a problem that --doctor found
  2  The command line is wrong";

/// A command line that is well formed, but makes no sense.
#[derive(Debug)]
pub struct UsageError(pub &'static str);

impl std::fmt::Display for UsageError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.0)
    }
}

impl std::error::Error for UsageError {}

/// Reads the command line and hands it to `run`. Status 2 says that it was wrong, and 1 that `run` failed.
pub fn main<Options: Parser>(run: impl FnOnce(Options) -> anyhow::Result<()>) -> ExitCode {
    if let Some(status) = harena_vm::serve_as_compiler() {
        return status;
    }
    let Err(error) = run(parse()) else { return ExitCode::SUCCESS };
    writeln!(io::stderr(), "{}: {error:#}", Options::command().get_name()).ok();
    let is_usage = error.is::<UsageError>() || error.downcast_ref().is_some_and(StartError::is_usage);
    ExitCode::from(if is_usage { 2 } else { 1 })
}

/// The command line's definition, from which the help, the man page and the completions are made.
pub fn definition<Options: Parser>() -> clap::Command {
    let command = Options::command();
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    command.after_help(format!("{examples}\n\n{EXIT_STATUS}"))
}

fn parse<Options: Parser>() -> Options {
    Options::from_arg_matches(&definition::<Options>().get_matches()).unwrap_or_else(|error| error.exit())
}

/// What [`Common::start`] needs, with the real clock and with standard output as the console.
pub fn launch(arguments: Vec<OsString>, dedicated: bool) -> Launch {
    let started = Instant::now();
    let clock = Box::new(move || started.elapsed().as_millis() as i32);
    Launch {
        arguments,
        dedicated,
        output: Box::new(io::stdout()),
        clock,
        started: jiff::Zoned::now(),
        built_in: Some(built_in()),
    }
}

/// Declares the cvars that limit every module, and gives what the command line makes of them.
pub fn limits(common: &mut Common) -> Limits {
    let mut number = |spec: &CvarSpec| {
        let id = common.cvars.declare(spec);
        common.cvars[id].int().unsigned_abs()
    };
    let call_time = Duration::from_millis(number(&CALL_TIME).into());
    Limits {
        compile_time: Duration::from_secs(number(&COMPILE_TIME).into()),
        memory: (number(&MEMORY) as usize) << 20,
        ..Limits::default().with_call_time(call_time)
    }
}

/// A runtime with the stock modules, those [`limits`], and the user's cache folder.
pub fn runtime(common: &mut Common) -> anyhow::Result<Arc<Runtime>> {
    new_runtime(common).map(Arc::new)
}

pub(crate) fn new_runtime(common: &mut Common) -> anyhow::Result<Runtime> {
    let cache = harena_vfs::cache_dir().map(|folder| folder.join("modules"));
    Ok(Runtime::new(harena_stock::MODULES, limits(common), cache)?.with_compiler(harena_vm::this_program()?))
}

/// The built-in arena, kept in the user's cache folder.
pub fn built_in() -> Arc<BuiltIn> {
    let cache = harena_vfs::cache_dir().map(|folder| folder.join("builtin"));
    BuiltIn::new(harena_builtin::KEY, harena_builtin::pak, cache)
}

/// A random number from the operating system.
pub fn seed() -> u64 {
    RandomState::new().hash_one(())
}

/// Runs the start-up configs. `early` is offered what is neither a shared command nor a cvar; what it
/// declines is put off until the engine is whole. So is all that follows a `map`, which would undo a `nextmap`.
pub fn run_configs(common: &mut Common, mut early: impl FnMut(&mut Common, &Command) -> bool) {
    common.set_reference(include_str!("../../../docs/reference.md"));
    let (mut put_off, mut has_map) = (Vec::new(), false);
    let mut pass = common.begin_pass();
    while let Some(command) = common.next_command(&mut pass) {
        has_map |= MAP_COMMANDS.iter().any(|name| name.eq_ignore_ascii_case(command.args.name()));
        if has_map || !(common.execute(&command) || early(common, &command) || common.execute_cvar(&command))
        {
            put_off.push(command);
        }
    }
    common.finish_startup();
    for Command { args, rights } in put_off.iter().rev() {
        if let Err(error) = common.buffer.insert(args.line(), *rights) {
            common.warn(format_args!("{}: {error}", args.name()));
        }
    }
}

/// Measures frames in whole milliseconds, and carries the rest over to the next.
pub struct Stopwatch(Instant);

impl Stopwatch {
    /// Starts now.
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// The milliseconds since the last lap.
    pub fn lap(&mut self) -> i32 {
        let whole = u32::try_from(self.0.elapsed().as_millis()).unwrap_or(u32::MAX);
        self.0 += Duration::from_millis(whole.into());
        i32::try_from(whole).unwrap_or(i32::MAX)
    }

    /// The time that the next lap has so far.
    pub fn since_lap(&self) -> Duration {
        self.0.elapsed()
    }
}
