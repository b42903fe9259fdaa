//! The `harena-server` program, and what `harena` shares with it as a [`process`].
//!
//! This crate links no graphics or audio library, and must never depend on one that does.

mod host;
pub mod process;
mod terminal;

use std::time::Duration;

use harena_common::Common;
use harena_console::{CvarFlags, CvarSpec};
pub use host::Host;
use process::{Program, Stopwatch, Terminal};

/// How long a server with no match waits for a command before it looks at its buffer again.
const IDLE: i32 = 50;

const TIMEDEMO: CvarSpec =
    CvarSpec::new("timedemo", "0", CvarFlags::empty(), "With fixedtime, run the server as fast as it can");

/// What `harena-server` says of itself.
pub const PROGRAM: Program = Program {
    name: "harena-server",
    about: "A Quake III server whose game runs as sandboxed WebAssembly.",
    example: "+set fraglimit 10 +map oa_dm1 +addbot sarge 3",
    dedicated: true,
};

/// Runs a server, with commands from standard input, until `quit`.
pub fn serve(mut common: Common) -> anyhow::Result<()> {
    let timedemo = common.cvars.declare(&TIMEDEMO);
    let runtime = process::runtime(&mut common)?;
    let mut host = Host::new(common, runtime, process::seed());
    let terminal = Terminal::open();
    let mut stopwatch = Stopwatch::start();
    while !host.common.quit_requested() {
        host.frame(stopwatch.lap());
        let hurry = host.common.cvars[timedemo].bool()
            && (host.server.is_running() || !host.common.buffer.is_empty());
        let rest = if hurry { 0 } else { host.server.next_frame_in(&host.common).unwrap_or(IDLE) };
        let rest = Duration::from_millis(rest.unsigned_abs().into()).saturating_sub(stopwatch.since_lap());
        terminal.feed(&mut host.common, rest);
    }
    host.shut_down();
    Ok(())
}
