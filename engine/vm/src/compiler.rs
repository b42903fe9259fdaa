//! Compiling a stranger's module in a process of its own.
//!
//! Wasmtime does not promise that compiling ends, or ends well. So the engine runs its own program again
//! with a special first argument. That process limits itself, reads a module from standard input, and writes
//! machine code to standard output or a reason to standard error.

mod platform;
mod vetting;
pub(crate) mod window;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use wasmtime::{Engine, Result};

pub use self::platform::this_program;
use self::platform::{Ending, WAITING_FACTOR, limit_self, signal};
use crate::choice::CORE_MODULE;
use crate::{priority, runtime};

/// The first argument that makes a program the compiler. The second is its processor time in seconds.
const ARGUMENT: &str = "--compile-module";

const MAX_MEMORY: u64 = 2 << 30;
const MAX_CODE_BYTES: u64 = 256 << 20;

/// Acts as the compiler, if this process was started as that. A program that is given to
/// [`Runtime::with_compiler`](crate::Runtime::with_compiler) calls this first.
pub fn serve_as_compiler() -> Option<ExitCode> {
    let [first, seconds] = <[OsString; 2]>::try_from(env::args_os().skip(1).collect::<Vec<_>>()).ok()?;
    let seconds: u64 = seconds.to_str()?.parse().ok().filter(|_| first == ARGUMENT)?;
    let serve = || -> Result<()> {
        limit_self(seconds)?;
        let mut wasm = Vec::new();
        io::stdin().read_to_end(&mut wasm)?;
        let code = compile_here(&Engine::new(&runtime::config())?, &wasm)?;
        let mut output = io::stdout().lock();
        Ok(output.write_all(&code).and_then(|()| output.flush())?)
    };
    Some(serve().inspect_err(|error| eprint!("{error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

/// Machine code for a stranger's module, with no limit on what making it costs.
pub(crate) fn compile_here(engine: &Engine, wasm: &[u8]) -> Result<Vec<u8>> {
    compile(engine, wasm, vetting::vet(wasm)?)
}

pub(crate) fn compile_trusted(engine: &Engine, wasm: &[u8]) -> Result<Vec<u8>> {
    compile(engine, wasm, true)
}

/// What wasmtime precompiles, and then one byte for whether the engine may read the module's debug information.
fn compile(engine: &Engine, wasm: &[u8], has_lines: bool) -> Result<Vec<u8>> {
    let mut code = match wasm.starts_with(CORE_MODULE) {
        true => engine.precompile_module(wasm)?,
        false => engine.precompile_component(window::add(wasm).as_deref().unwrap_or(wasm))?,
    };
    code.push(has_lines.into());
    Ok(code)
}

/// Why the compiler gave no code.
pub(crate) enum Failure {
    /// The module is at fault, and would be again.
    Module(String),
    /// The system is, and another try may work.
    System(String),
}

/// Machine code for `wasm`, made by `program` within `time`.
pub(crate) fn compile_apart(
    program: &Path,
    wasm: &[u8],
    time: Duration,
    is_in_background: bool,
) -> std::result::Result<Vec<u8>, Failure> {
    let system = |error: io::Error| Failure::System(format!("the compiler cannot be run: {error}"));
    let mut command = Command::new(program);
    command.args([ARGUMENT, &time.as_secs().max(1).to_string()]).env("RUST_BACKTRACE", "0");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(system)?;
    if is_in_background {
        // It starts its threads only when it has read the module, so they all inherit this.
        priority::lower(child.id());
    }
    let (code, complaint, is_late) = converse(&mut child, wasm, time * WAITING_FACTOR);
    let status = child.wait().map_err(system)?;
    let complaint = String::from_utf8_lossy(&complaint);
    let cause = match (status.code(), signal(status)) {
        _ if code.len() as u64 > MAX_CODE_BYTES => {
            format!("its code is larger than {} MiB", MAX_CODE_BYTES >> 20)
        }
        (Some(0), _) => return Ok(code),
        (_, ending) if is_late || ending == Some(Ending::OutOfTime) => {
            format!("compiling it ran past the limit of {time:?}, which +set vm_compileLimit raises")
        }
        (Some(1), _) => complaint.into_owned(),
        (_, Some(Ending::Interrupted)) => {
            return Err(Failure::System(format!("the compiler was stopped ({status})")));
        }
        _ => format!(
            "the compiler crashed on it, or needed over {} GiB ({status}): {}",
            MAX_MEMORY >> 30,
            complaint.trim()
        ),
    };
    Err(Failure::Module(cause))
}

/// What `child` writes to its two outputs, and whether it had to be killed for taking too long.
fn converse(child: &mut Child, wasm: &[u8], patience: Duration) -> (Vec<u8>, Vec<u8>, bool) {
    fn drain(pipe: Option<impl Read>, limit: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        // However this ends, the exit status tells why.
        pipe.map(|pipe| pipe.take(limit).read_to_end(&mut bytes));
        bytes
    }
    let (input, output, errors) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (finished, outcome) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || input.map(|mut input| input.write_all(wasm)));
        scope.spawn(move || finished.send(drain(output, MAX_CODE_BYTES + 1)));
        let complaint = scope.spawn(move || drain(errors, 1 << 16));
        let code = outcome.recv_timeout(patience).inspect_err(|_| _ = child.kill());
        let is_late = code.is_err();
        (code.unwrap_or_default(), complaint.join().unwrap_or_default(), is_late)
    })
}
