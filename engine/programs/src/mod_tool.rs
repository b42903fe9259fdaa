//! `harena-mod`: makes, builds, runs, tests and packs mods.

use std::process::ExitCode;

fn main() -> ExitCode {
    harena_mod::cli::main()
}
