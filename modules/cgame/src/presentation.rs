//! The calls from the engine.

use std::marker::PhantomData;

use glam::IVec2;
use harena_sdk::ClientId;
use harena_sdk::cgame::Cgame;
use harena_sdk::console::Args;
use harena_sdk::graphics::Screen;
use harena_sdk::keys::Key;

use crate::{Registry, Stage, loading};

/// A change to the stock cgame. Export it as `Presentation<YourMod>`.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Mod: 'static {
    /// Changes the stock tables, before each map.
    fn extend(registry: &mut Registry);

    /// The stage is set, and nothing has been loaded yet. This is the place to register cvars.
    fn start(stage: &mut Stage) {}

    /// A key or mouse button went down, repeated, or came up, while the mod has
    /// [caught the input](harena_sdk::cgame::catch_input).
    fn key(stage: &mut Stage, key: Key, down: bool) {}

    /// The mouse moved by so many counts meanwhile, to the right and down.
    fn motion(stage: &mut Stage, counts: IVec2) {}

    /// Escape has taken the input back.
    fn input_released(stage: &mut Stage) {}
}

/// The cgame with no changes.
pub struct Stock;

impl Mod for Stock {
    fn extend(_: &mut Registry) {}
}

/// The stock cgame as `M` changed it.
pub struct Presentation<M = Stock>(Stage, PhantomData<M>);

// This is compiled again at each build of a mod, so it only calls what is not generic.
impl<M: Mod> Cgame for Presentation<M> {
    fn init(client: ClientId) -> Self {
        let mut registry = Registry::default();
        M::extend(&mut registry);
        let mut stage = Stage::new(client, registry);
        M::start(&mut stage);
        Self(stage, PhantomData)
    }

    fn load_step(&mut self) -> bool {
        loading::step(&mut self.0)
    }

    fn draw_loading(&mut self, screen: &mut Screen) {
        loading::draw(&mut self.0, screen);
    }

    fn draw_frame(&mut self, screen: &mut Screen, time: i32) {
        self.0.draw_frame(screen, time);
    }

    fn console_command(&mut self, args: &Args) -> bool {
        self.0.console_command(args)
    }

    fn key(&mut self, key: Key, down: bool) {
        M::key(&mut self.0, key, down);
    }

    fn motion(&mut self, counts: IVec2) {
        M::motion(&mut self.0, counts);
    }

    fn input_released(&mut self) {
        M::input_released(&mut self.0);
    }

    fn crosshair_player(&self) -> Option<ClientId> {
        self.0.state.notices.crosshair_player(self.0.state.time)
    }

    fn last_attacker(&self) -> Option<ClientId> {
        self.0.state.notices.last_attacker(&self.0.state.player)
    }

    fn shutdown(&mut self) {
        self.0.hud.challenges.save();
    }
}
