//! Pausing a demo, changing its speed, and going to another moment of it.

use std::ops::RangeInclusive;

use harena_console::{Command, Rights, leading_int};
use harena_vm::host::DemoProgress;

use super::Playback;
use crate::Client;
use crate::client::Shared;
use crate::commands::Run;
use crate::connection::{Connection, Source};
use crate::session::Session;
use crate::stage::Stage;

const SPEEDS: RangeInclusive<f32> = 0.05..=16.0;

pub(crate) const COMMANDS: &[(&str, &str, Run)] = &[
    ("demo_pause", "Stop the demo or let it go on: demo_pause [0|1]", pause),
    ("demo_speed", "Play the demo slower or faster: demo_speed <0.05 to 16>", set_speed),
    ("demo_seek", "Go to a moment of the demo, or by so much: demo_seek [+|-][minutes:]seconds", seek),
];

impl Stage {
    pub fn demo_progress(&self) -> Option<DemoProgress> {
        match &self.connection {
            Some(Connection { source: Source::Demo(playback), session, .. }) => {
                Some(playback.progress(session.as_ref()))
            }
            _ => None,
        }
    }

    pub(super) fn demo(&mut self) -> Option<(&mut Playback, &mut Option<Session>)> {
        match &mut self.connection {
            Some(Connection { source: Source::Demo(playback), session, .. }) => Some((playback, session)),
            _ => None,
        }
    }
}

impl Client {
    /// How far the demo has come, while one plays.
    pub fn demo_progress(&self) -> Option<DemoProgress> {
        self.stage.demo_progress()
    }

    /// Works on a seek, and says whether that goes on after this frame. Cgame cannot follow such a jump, so it
    /// starts again; the map, the assets and the menu stay unless the demo has another map there.
    pub(crate) fn follow_seek(&mut self, common: &mut Shared) -> bool {
        let is_shown = self.modules.is_loaded();
        let Some((playback, session)) = self.stage.demo() else { return false };
        if !playback.is_seeking(is_shown && session.as_ref().and_then(Session::time).is_some()) {
            return false;
        }
        self.modules.stop_cgame(common, &mut self.stage);
        self.stage.sound.stop_all();
        let Some((playback, session)) = self.stage.demo() else { return false };
        if !playback.seek_some(common, session) {
            return true;
        }
        match session.as_ref().filter(|session| !session.is_new).map(|session| session.client) {
            // An old ui and its cgame count on starting together.
            Some(_) if self.modules.has_legacy_ui() => self.restart_media(common),
            Some(client) => self.modules.start_cgame(common, &mut self.stage, client),
            None => {}
        }
        false
    }
}

fn playback<'a>(client: &'a mut Client, common: &mut Shared, command: &Command) -> Option<&'a mut Playback> {
    let playback = client.stage.demo().map(|(playback, _)| playback);
    if playback.is_none() {
        common.println(format_args!("{}: no demo is playing", command.args.name()));
    }
    playback
}

fn pause(client: &mut Client, common: &mut Shared, command: &Command) {
    let Some(playback) = playback(client, common, command) else { return };
    playback.is_paused = match command.args.get(1) {
        "" => !(playback.is_paused || playback.is_frozen),
        word => leading_int(word) != 0,
    };
    common.cvars.force("cl_freezeDemo", "0", Rights::Operator).ok();
}

fn set_speed(client: &mut Client, common: &mut Shared, command: &Command) {
    let Some(playback) = playback(client, common, command) else { return };
    match command.args.get(1).parse().ok().filter(|speed| SPEEDS.contains(speed)) {
        Some(speed) => playback.speed = speed,
        None => common.println(format_args!(
            "usage: demo_speed <{} to {}>; it is {}",
            SPEEDS.start(),
            SPEEDS.end(),
            playback.speed
        )),
    }
}

fn seek(client: &mut Client, common: &mut Shared, command: &Command) {
    let progress = client.demo_progress();
    let (Some(playback), Some(progress)) = (playback(client, common, command), progress) else { return };
    match destination(command.args.get(1), progress.position) {
        Some(position) => playback.seek(position),
        None => common.println(format_args!(
            "usage: demo_seek [+|-][minutes:]seconds; it is at {} of {}",
            clock(progress.position),
            progress.length.map_or_else(|| "a length that is not known yet".to_owned(), clock)
        )),
    }
}

/// Where `word` leads from `position`. Both are in milliseconds.
fn destination(word: &str, position: u32) -> Option<u32> {
    let time = word.strip_prefix(['+', '-']).unwrap_or(word);
    let seconds = time.split(':').try_fold(0.0, |sum: f64, part| {
        Some(sum * 60.0 + part.parse::<f64>().ok().filter(|it| it.is_finite() && it.is_sign_positive())?)
    })?;
    let amount = (seconds * 1000.0).round() as u32;
    Some(match word.chars().next() {
        Some('+') => position.saturating_add(amount),
        Some('-') => position.saturating_sub(amount),
        _ => amount,
    })
}

fn clock(milliseconds: u32) -> String {
    format!("{}:{:02}", milliseconds / 60_000, milliseconds / 1000 % 60)
}
