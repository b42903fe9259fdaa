//! The `harena-server` program, and what `harena` shares with it as a [`process`].
//!
//! This crate links no graphics or audio library, and must never depend on one that does.

mod host;
mod net_settings;
pub mod process;
mod service;
mod terminal;

use harena_common::Common;
pub use host::Host;
pub use net_settings::NetSettings;
use process::{Program, Terminal};
pub use service::Service;

/// What `harena-server` says of itself.
pub const PROGRAM: Program = Program {
    name: "harena-server",
    about: "A Quake III server whose game runs as sandboxed WebAssembly.",
    example: "+set fraglimit 10 +map oa_dm1 +addbot sarge 3",
    dedicated: true,
};

/// Runs a server, with commands from standard input, until `quit`.
pub fn serve(mut common: Common) -> anyhow::Result<()> {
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
