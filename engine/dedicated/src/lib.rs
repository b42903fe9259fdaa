//! The `harena-server` program, and what `harena` shares with it as a [`process`].
//!
//! This crate links no graphics or audio library, and must never depend on one that does.

mod arguments;
pub mod doctor;
mod drain;
pub mod errands;
mod fleet;
mod host;
mod logs;
mod meter;
mod monitor;
mod net_settings;
mod options;
mod printer;
pub mod process;
mod service;
mod single;
mod start_up;
mod system;
mod terminal;
mod vitals;

use std::process::ExitCode;

use harena_common::{Common, Launch};
pub use host::Host;
pub use logs::LogFormat;
pub use net_settings::NetSettings;
pub use options::Options;
pub use service::Service;

/// The `harena-server` program.
pub fn main() -> ExitCode {
    process::main(|options: Options| {
        errands::run(&options.shared, doctor::network).unwrap_or_else(|| serve(options))
    })
}

/// Serves what `options` ask for.
fn serve(mut options: Options) -> anyhow::Result<()> {
    let commands = std::mem::take(&mut options.shared.commands);
    let launch = process::launch(commands, true);
    match &options.matches {
        Some(file) => fleet::serve(launch, file, &options),
        None => single::serve(|output| Ok(Common::start(Launch { output, ..launch })?), &options),
    }
}

/// Runs one match, with commands from standard input, until `quit`.
pub fn serve_one(mut common: Common) -> anyhow::Result<()> {
    let redirect = |output| {
        common.log.set_output(output);
        Ok(common)
    };
    single::serve(redirect, &Options::default())
}
