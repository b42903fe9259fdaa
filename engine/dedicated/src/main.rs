//! `harena-server`: the server, with no window.

use std::process::ExitCode;

fn main() -> ExitCode {
    harena_dedicated::process::main(&harena_dedicated::PROGRAM, harena_dedicated::serve)
}
