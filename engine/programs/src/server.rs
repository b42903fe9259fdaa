//! `harena-server`: the server, with no window.

use std::process::ExitCode;

fn main() -> ExitCode {
    harena_dedicated::main()
}
