//! `harena`: the game, with its own server for local matches.

use std::process::ExitCode;

fn main() -> ExitCode {
    harena_app::main()
}
