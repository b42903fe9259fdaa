//! The `harena` program: a client and a local server, in a window or off screen.
//!
//! This is the only crate that knows the window system.

mod clipboard;
mod doctor;
mod engine;
mod game_data;
mod gamepads;
mod keyboard;
mod mouse;
mod offscreen;
mod online;
mod options;
mod pace;
mod window;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

pub use engine::{Engine, Launcher};
pub use game_data::GameData;
use harena_client::Desktop;
use harena_common::Common;
use harena_console::ModuleKind;
use harena_dedicated::errands;
use harena_dedicated::process::{self, Arguments};
use harena_gamedata::Source;
use harena_vm::Runtime;
pub use online::Online;
pub use options::Options;

/// The `harena` program.
pub fn main() -> ExitCode {
    process::main(|Options { shared }| {
        errands::run(&shared, doctor::examine).unwrap_or_else(|| play(&shared))
    })
}

/// What outlasts an engine, since a change of game data starts a new one.
struct Starter {
    runtime: Arc<Runtime>,
    source: Source,
    compiler: JoinHandle<()>,
}

impl Starter {
    /// The stock modules are compiled, or read from the cache, while the configs run and the window opens.
    fn new(runtime: Arc<Runtime>, source: Source) -> Self {
        let shared = runtime.clone();
        let compiler = thread::spawn(move || {
            for kind in [ModuleKind::Ui, ModuleKind::Game, ModuleKind::Cgame] {
                shared.warm(&shared.stock().source(kind));
            }
        });
        Self { runtime, source, compiler }
    }

    fn is_compiling(&self) -> bool {
        !self.compiler.is_finished()
    }

    fn launch(&self, common: Common) -> Launcher {
        let mut launcher = Launcher::new(common, self.runtime.clone(), process::seed());
        launcher.game_data.source = self.source.clone();
        launcher
    }

    /// The last engine must have been dropped, so that its settings are saved.
    fn relaunch(&self, arguments: Vec<OsString>) -> anyhow::Result<Launcher> {
        let mut common = Common::start(process::launch(arguments, false))?;
        process::limits(&mut common);
        Ok(self.launch(common))
    }
}

/// Runs the game until `quit`.
fn play(arguments: &Arguments) -> anyhow::Result<()> {
    let mut common = Common::start(process::launch(arguments.commands.clone(), false))?;
    if common.is_dedicated() {
        return harena_dedicated::serve_one(common);
    }
    let starter = Starter::new(process::runtime(&mut common)?, arguments.source());
    let launcher = starter.launch(common);
    if launcher.video(&Desktop::default()).offscreen {
        offscreen::run(&starter, launcher)
    } else {
        window::run(&starter, launcher)
    }
}
