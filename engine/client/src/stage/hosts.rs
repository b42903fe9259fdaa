//! What only a cgame or only a ui asks of the client.

use std::time::Duration;

use glam::Vec3;
use harena_browser::Browser;
use harena_collision::CollisionMap;
use harena_common::Common;
use harena_protocol::{Snapshot, UserCommand};
use harena_scene::Illumination;
use harena_vm::host::{
    CgameHost, Checked, DemoProgress, Joining, Monitor, Phase, Progress, ServerCommand, UiHost,
};

use super::{Stage, violation};
use crate::session::Session;

impl Stage {
    fn shared_string(&self, index: usize) -> &str {
        self.session().map_or("", |session| session.configstrings.get(index))
    }
}

impl CgameHost for Stage {
    fn map(&self) -> Checked<&CollisionMap> {
        self.map.as_ref().ok_or_else(|| violation("no map is loaded"))
    }

    fn entity_text(&self) -> &str {
        &self.entity_text
    }

    fn light_at(&self, point: Vec3) -> Option<Illumination> {
        self.renderer.light_at(point)
    }

    fn project_decal(&self, outline: &[Vec3], projection: Vec3) -> Vec<Vec<Vec3>> {
        self.renderer.project_decal(outline, projection)
    }

    fn is_demo(&self) -> bool {
        self.plays_demo()
    }

    fn progress(&self) -> Progress {
        self.session().map(Session::progress).unwrap_or_default()
    }

    fn snapshot(&self, number: i32) -> Option<&(Snapshot, i32)> {
        self.session()?.snapshot(number)
    }

    fn server_command(&mut self, common: &mut Common, number: i32) -> Option<ServerCommand> {
        self.session_mut()?.command(common, number)
    }

    fn next_snapshot(&mut self) -> Option<(Snapshot, i32)> {
        self.session_mut()?.next_snapshot()
    }

    fn next_server_command(&mut self, common: &mut Common, sequence: i32) -> Option<ServerCommand> {
        self.session_mut()?.next_command(common, sequence)
    }

    fn configstring(&self, index: usize) -> &str {
        self.shared_string(index)
    }

    fn user_commands(&self) -> &[UserCommand] {
        self.session().map_or(&[], |session| &session.input)
    }

    fn set_input(&mut self, weapon: u8, sensitivity: f32) {
        (self.weapon, self.sensitivity) = (weapon, if sensitivity.is_finite() { sensitivity } else { 1.0 });
    }

    fn send_command(&mut self, common: &mut Common, text: &str) {
        if let Some(connection) = &mut self.connection {
            connection.send_command(common, text);
        }
    }
}

impl UiHost for Stage {
    fn time(&self) -> i32 {
        self.now.as_millis() as i32
    }

    fn server_name(&self) -> &str {
        self.connection.as_ref().map_or("", |connection| &connection.name)
    }

    fn is_demo(&self) -> bool {
        self.plays_demo()
    }

    fn joining(&self) -> Option<Joining> {
        let connection = self.connection.as_ref().filter(|connection| connection.session.is_none());
        connection.map(|connection| connection.joining(self.real))
    }

    fn playback(&self) -> Option<DemoProgress> {
        self.demo_progress()
    }

    fn monitor(&self) -> Monitor {
        let device = self.renderer.abilities();
        Monitor {
            desktop: self.desktop.size,
            modes: self.desktop.sizes(),
            samples: device
                .samples
                .iter()
                .filter_map(|&it| u8::try_from(it).ok())
                .filter(|it| *it > 1)
                .collect(),
            max_anisotropy: device.max_anisotropy.try_into().unwrap_or(u8::MAX),
        }
    }

    fn trial_left(&self) -> Option<Duration> {
        self.trial_left
    }

    fn sound_outputs(&mut self) -> Vec<String> {
        self.sound.outputs().to_vec()
    }

    fn browser(&mut self) -> &mut Browser {
        &mut self.browser
    }

    fn slot(&self) -> Option<u8> {
        self.session().map(|session| session.client)
    }

    fn phase(&self) -> Phase {
        match self.connection.as_ref().map(|connection| &connection.session) {
            None => Phase::Disconnected,
            Some(None) => Phase::Connecting,
            Some(Some(Session { clock: None, .. })) => Phase::Loading,
            Some(Some(_)) => Phase::Playing,
        }
    }

    fn configstring(&self, index: usize) -> &str {
        self.shared_string(index)
    }
}
