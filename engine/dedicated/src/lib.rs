//! The `harena-server` program, and what `harena` shares with it as a [`process`].
//!
//! This crate links no graphics or audio library, and must never depend on one that does.

mod arguments;
mod host;
mod net_settings;
mod options;
pub mod process;
mod service;
mod terminal;

use std::process::ExitCode;

use harena_common::Common;
pub use host::Host;
pub use net_settings::NetSettings;
pub use options::Options;
use process::Terminal;
pub use service::Service;

/// The `harena-server` program.
pub fn main() -> ExitCode {
    process::main(serve)
}

/// Serves what `options` ask for.
pub fn serve(options: Options) -> anyhow::Result<()> {
    serve_one(Common::start(process::launch(options.shared.commands, true))?)
}

/// Runs one match, with commands from standard input, until `quit`.
pub fn serve_one(mut common: Common) -> anyhow::Result<()> {
    let runtime = process::runtime(&mut common)?;
    let mut service = Service::new(Host::new(common, runtime, process::seed()))?;
    let terminal = Terminal::start(&mut service.host.common, service.net.waker());
    while !service.host.common.quit_requested() {
        service.frame();
        service.listen(|common| terminal.take_lines(common));
    }
    service.shut_down();
    Ok(())
}
