//! The `harena` program: a client and a local server, in a window or off screen.
//!
//! This is the only crate that knows the window system.

mod clipboard;
mod engine;
mod gamepads;
mod keyboard;
mod mouse;
mod online;
mod options;
mod pace;
mod window;

use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

pub use engine::{Engine, Launcher};
use harena_client::{Desktop, Devices};
use harena_common::Common;
use harena_console::ModuleKind;
use harena_dedicated::process::{self, Terminal};
use harena_renderer::Target;
use harena_sound::Sound;
use harena_vm::Runtime;
pub use online::Online;
pub use options::Options;
use pace::Pace;

/// The `harena` program.
pub fn main() -> ExitCode {
    process::main(play)
}

/// Runs the game until `quit`.
fn play(options: Options) -> anyhow::Result<()> {
    let mut common = Common::start(process::launch(options.shared.commands, false))?;
    if common.is_dedicated() {
        return harena_dedicated::serve_one(common);
    }
    let runtime = process::runtime(&mut common)?;
    compile_ahead(runtime.clone());
    let launcher = Launcher::new(common, runtime, process::seed());
    if launcher.video(&Desktop::default()).offscreen {
        run_offscreen(launcher)
    } else {
        window::run(launcher)
    }
}

/// Has the stock modules ready by the time that the player has chosen a map.
fn compile_ahead(runtime: Arc<Runtime>) {
    thread::spawn(move || {
        for kind in [ModuleKind::Ui, ModuleKind::Game, ModuleKind::Cgame] {
            runtime.warm(&runtime.stock().source(kind));
        }
    });
}

fn run_offscreen(launcher: Launcher) -> anyhow::Result<()> {
    let size = launcher.video(&Desktop::default()).size;
    let devices = Devices { target: Target::Offscreen, size, sound: Sound::silent() };
    let mut online = Online::new(launcher.finish(devices)?)?;
    let waker = online.waker();
    let terminal = Terminal::start(&mut online.engine.common, waker);
    let (mut pace, mut interval) = (Pace::start(), Duration::ZERO);
    while !online.engine.common.quit_requested() {
        online.frame(pace.begin_frame(interval))?;
        let engine = &mut online.engine;
        interval = engine.client.frame_interval(&engine.common);
        thread::sleep(pace.rest(interval));
        terminal.take_lines(&mut engine.common);
    }
    Ok(())
}
