//! `harena`: the game, with its own server for local matches.

use std::process::ExitCode;

fn main() -> ExitCode {
    harena_dedicated::process::main(&harena_app::PROGRAM, harena_app::play)
}
