//! The main loop with no window.

use std::thread;
use std::time::Duration;

use harena_client::{Desktop, Devices};
use harena_dedicated::process::Terminal;
use harena_renderer::Target;
use harena_sound::Sound;

use crate::pace::Pace;
use crate::{Launcher, Online, Starter};

/// Plays until `quit`. Nobody sees the menu here, so a match that does not start ends the program.
pub fn run(starter: &Starter, launcher: Launcher) -> anyhow::Result<()> {
    let mut online = open(launcher)?;
    let waker = online.waker();
    let terminal = Terminal::start(&mut online.engine.common, waker);
    loop {
        play(&mut online, &terminal)?;
        let Some(arguments) = online.engine.restart.take() else { return Ok(()) };
        drop(online);
        online = open(starter.relaunch(arguments)?)?;
    }
}

fn open(launcher: Launcher) -> anyhow::Result<Online> {
    let size = launcher.video(&Desktop::default()).size;
    Ok(Online::new(launcher.finish(Devices { target: Target::Offscreen, size, sound: Sound::silent() })?)?)
}

fn play(online: &mut Online, terminal: &Terminal) -> anyhow::Result<()> {
    let (mut pace, mut interval) = (Pace::start(), Duration::ZERO);
    while !online.engine.common.quit_requested() {
        online.frame(pace.begin_frame(interval))?;
        let engine = &mut online.engine;
        engine.check_start_up()?;
        interval = engine.client.frame_interval(&engine.common);
        thread::sleep(pace.rest(interval));
        terminal.take_lines(&mut engine.common);
    }
    Ok(())
}
