//! The calls from the engine, and the order of a frame.

use std::marker::PhantomData;

use harena_sdk::console::Args;
use harena_sdk::game::{Game, Server, Start};
use harena_sdk::{ClientId, EntityId, UserCommand, warn};
use harena_shared::{Event, GameType};

use crate::client::{commands, condition, connection, input};
use crate::combat::corpse;
use crate::entity::Kind;
use crate::log::Log;
use crate::weapons::missile;
use crate::{Cvars, Rules, State, World, bots, intermission, items, map, movers, operator, scores, targets};

/// A change to the stock game. Export it as `Match<YourMod>`.
pub trait Mod: 'static {
    /// Changes the stock rules, before each map or restart.
    fn extend(rules: &mut Rules);
}

/// The game with no changes.
pub struct Stock;

impl Mod for Stock {
    fn extend(_: &mut Rules) {}
}

/// One match, under the stock rules as `M` changed them.
pub struct Match<M = Stock> {
    /// All that has happened in it.
    pub state: State,
    rules: Rules,
    cvars: Cvars,
    log: Log,
    extension: PhantomData<M>,
}

impl<M> Match<M> {
    /// Does some work on the match, then tells the engine what changed.
    pub fn enter<R>(&mut self, server: &mut Server, work: impl FnOnce(&mut World) -> R) -> R {
        let mut world = World::new(server, &self.rules, &self.cvars, &mut self.state, &mut self.log);
        let result = work(&mut world);
        world.publish();
        result
    }
}

impl<M: Mod> Game for Match<M> {
    fn init(server: &mut Server, start: Start) -> Self {
        let cvars = Cvars::register();
        let mut rules = Rules::default();
        M::extend(&mut rules);
        let state = State::new(start.time, start.seed, choose_game_type(&cvars, &rules));
        let mut game = Self { state, rules, log: Log::open(&cvars), cvars, extension: PhantomData };

        operator::register();
        if !start.restart {
            crate::cvars::warn_of_lacking();
        }
        game.enter(server, |world| {
            connection::advertise_password(world);
            world.log_start();
            map::load(world);
            world.active_rules().for_each(|rule| rule.start(world));
            scores::rank(world);
        });
        game
    }

    fn shutdown(&mut self, server: &mut Server, _: bool) {
        self.enter(server, |world| world.log_end());
    }

    fn run_frame(&mut self, server: &mut Server, time: i32) {
        let level = &mut self.state.level;
        (level.previous_time, level.time) = (level.time, time);
        self.enter(server, run_frame);
    }

    fn client_connect(
        &mut self,
        server: &mut Server,
        id: ClientId,
        first: bool,
        bot: bool,
    ) -> Result<(), String> {
        self.enter(server, |world| connection::connect(world, id, first, bot))
    }

    fn client_begin(&mut self, server: &mut Server, id: ClientId, command: UserCommand) {
        self.enter(server, |world| {
            world.clients[id].command = command;
            connection::begin(world, id);
        });
    }

    fn client_userinfo_changed(&mut self, server: &mut Server, id: ClientId) {
        self.enter(server, |world| connection::read_userinfo(world, id));
    }

    fn client_disconnect(&mut self, server: &mut Server, id: ClientId) {
        self.enter(server, |world| connection::disconnect(world, id));
    }

    fn client_command(&mut self, server: &mut Server, id: ClientId, args: &Args) {
        self.enter(server, |world| commands::run(world, id, args));
    }

    fn client_think(&mut self, server: &mut Server, id: ClientId, command: UserCommand) {
        self.enter(server, |world| input::receive(world, id, command));
    }

    fn console_command(&mut self, server: &mut Server, args: &Args) -> bool {
        self.enter(server, |world| operator::run(world, args))
    }
}

fn choose_game_type(cvars: &Cvars, rules: &Rules) -> GameType {
    let wanted = GameType(cvars.game_type.get());
    if rules.modes.contains_key(&wanted) {
        return wanted;
    }
    warn!("g_gametype {} is not a game type of this game; playing free for all", wanted.0);
    crate::cvars::set("g_gametype", "0");
    GameType::FREE_FOR_ALL
}

fn run_frame(world: &mut World) {
    connection::advertise_password(world);
    bots::run(world);
    input::run_in_step(world);
    // Missiles go last, so that they meet players and movers where this frame leaves them.
    for id in world.entities.ids() {
        run_entity(world, id);
    }
    for id in world.entities.ids() {
        if matches!(world.entities[id].kind, Kind::Missile(_)) {
            missile::fly(world, id);
        }
    }
    for id in world.clients.in_match() {
        condition::end_frame(world, id);
    }
    world.active_rules().for_each(|rule| rule.frame(world));
    intermission::run(world);
}

fn run_entity(world: &mut World, id: EntityId) {
    let time = world.time;
    if world.entities[id].event_time.is_some_and(|then| time - then > Event::LIFETIME) {
        end_event(world, id);
    }
    match world.entities[id].kind {
        Kind::Mover(_) => movers::run(world, id),
        Kind::Item(_) => crate::toss::run(world, id, items::BOUNCE),
        Kind::Corpse(_) => crate::toss::run(world, id, 0.0),
        _ => {}
    }
    if world.entities[id].think_at.is_some_and(|due| due <= time) {
        world.entities[id].think_at = None;
        think(world, id);
    }
}

fn end_event(world: &mut World, id: EntityId) {
    let entity = &mut world.entities[id];
    entity.event_time = None;
    entity.state.event = 0;
    if entity.kind == Kind::Spent {
        world.remove(id);
    } else if let Some(client) = id.client() {
        world.clients[client].state.external_event = 0;
    }
}

fn think(world: &mut World, id: EntityId) {
    match &world.entities[id].kind {
        Kind::Item(_) => items::think(world, id),
        Kind::Missile(_) => missile::expire(world, id),
        Kind::Corpse(_) => corpse::sink(world, id),
        Kind::Mover(_) => movers::think(world, id),
        Kind::Target(_) => targets::think(world, id),
        Kind::Custom(custom) => (world.rules.class_of(custom).think)(world, id),
        _ => {}
    }
}
