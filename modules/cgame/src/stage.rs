//! What a match is presented with, and the order of a frame.

use harena_sdk::ClientId;
use harena_sdk::audio::Soundscape;
use harena_sdk::cgame::connection;
use harena_sdk::console::Args;
use harena_sdk::graphics::{Scene, Screen};
use harena_shared::prelude::*;

use crate::effects::{self, Effects};
use crate::hud::{self, Hud};
use crate::loading::{self, Loader};
use crate::prediction::{self, Obstacles};
use crate::{Extras, Match, Media, Registry, ServerInfo, Settings};
use crate::{announcer, commands, entities, feedback, timeline, view, weapons, world};

/// Presents one match. Every handler in the [`Registry`] is given the whole of it.
pub struct Stage {
    /// What is known of the match.
    pub state: Match,
    /// What to do for each weapon, event, entity and command.
    pub registry: Registry,
    /// The cvars.
    pub settings: Settings,
    /// Models, shaders and sounds.
    pub media: Media,
    /// Smoke, explosions and debris.
    pub effects: Effects,
    /// The HUD's cvars.
    pub hud: Hud,
    /// What this frame's view holds so far.
    pub scene: Scene,
    /// Whatever a mod remembers.
    pub data: Extras,
    pub(crate) soundscape: Soundscape,
    pub(crate) obstacles: Obstacles,
    pub(crate) loader: Loader,
}

impl Stage {
    pub(crate) fn new(client: ClientId, registry: Registry) -> Self {
        harena_shared::preferences::register_shared();
        commands::register(&registry);
        let state = Match { demo: connection::is_demo(), ..Match::new(client, ServerInfo::fetch()) };
        Self {
            loader: Loader::plan(&state.server, &registry),
            state,
            registry,
            settings: Settings::register(),
            media: Media::default(),
            effects: Effects::default(),
            scene: Scene::default(),
            data: Extras::default(),
            soundscape: Soundscape::default(),
            obstacles: Obstacles::default(),
            hud: Hud::new(),
        }
    }

    fn send_input(&self) {
        let weapon = u8::try_from(self.state.selection.weapon().0).unwrap_or(0);
        connection::set_input(weapon, self.state.camera.sensitivity);
    }

    pub(crate) fn draw_frame(&mut self, screen: &mut Screen, time: i32) {
        self.state.previous_time = std::mem::replace(&mut self.state.time, time);
        timeline::catch_up(self);
        if !self.state.timeline.has_begun() {
            return loading::draw(self, screen);
        }

        entities::locate(&mut self.state);
        prediction::update(self);
        entities::locate_own(&mut self.state);
        feedback::compare(self);

        let view = view::place(self, screen.size());
        entities::draw(self);
        let mut index = 0;
        // By index, as each is free to change the list.
        while let Some(&add) = self.registry.each_frame.get(index) {
            add(self);
            index += 1;
        }
        effects::draw(self);
        weapons::draw_in_view(self);
        view::draw_wound(self);
        screen.draw_scene(&view, &mut self.scene);
        hud::draw(self, screen);

        announcer::speak(self);
        if world::in_liquid(view.eye.origin) {
            self.soundscape.submerge();
        }
        self.soundscape.submit(self.state.player.entity(), &view.eye);
        self.send_input();
    }

    pub(crate) fn console_command(&mut self, args: &Args) -> bool {
        let Some(command) = self.registry.commands.get(args.name().as_str()) else { return false };
        (command.run)(self, args);
        // Otherwise a script's `weapon 5; +attack` would fire the old weapon.
        self.send_input();
        true
    }
}
