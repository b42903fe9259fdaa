//! The calls from the engine.

use std::marker::PhantomData;

use harena_sdk::console::Args;
use harena_sdk::game::{Game, Restore, Server, Start};
use harena_sdk::save::{SaveError, Saved};
use harena_sdk::{ClientId, UserCommand, warn};
use harena_shared::GameType;

use crate::client::{commands, connection, input, session};
use crate::log::Log;
use crate::modes::FullKit;
use crate::weapons::variant::Fighting;
use crate::world::State;
use crate::{Cvars, Rules, World, bots, cvars, frame, map, operator, save, scores, warmup};

/// A change to the stock game. Export it as `Match<YourMod>`.
pub trait Mod: 'static {
    /// Changes the stock rules. It runs before each map or restart, and whenever new code takes over a match.
    fn extend(rules: &mut Rules);
}

/// The game with no changes.
pub struct Stock;

impl Mod for Stock {
    fn extend(_: &mut Rules) {}
}

/// One match, under the stock rules as `M` changed them.
pub struct Match<M = Stock>(Session, PhantomData<M>);

// This is compiled again at each build of a mod, so it only calls what is not generic.
impl<M: Mod> Game for Match<M> {
    fn init(server: &mut Server, start: Start) -> Self {
        Self(Session::start(server, start, M::extend), PhantomData)
    }

    fn restore(server: &mut Server, restore: Restore) -> Result<Self, SaveError> {
        Ok(Self(Session::resume(server, &restore.saved, M::extend)?, PhantomData))
    }

    fn save(&mut self, _: &mut Server) -> Result<Saved, SaveError> {
        self.0.save()
    }

    fn shutdown(&mut self, server: &mut Server, _: bool) {
        self.0.enter(server, |world| {
            session::store(world);
            world.log_end();
        });
    }

    fn run_frame(&mut self, server: &mut Server, time: i32) {
        let level = &mut self.0.state.level;
        (level.previous_time, level.time) = (level.time, time);
        self.0.enter(server, frame::run);
    }

    fn client_connect(
        &mut self,
        server: &mut Server,
        id: ClientId,
        first: bool,
        bot: bool,
    ) -> Result<(), String> {
        self.0.enter(server, |world| connection::connect(world, id, first, bot))
    }

    fn client_begin(&mut self, server: &mut Server, id: ClientId, command: UserCommand) {
        self.0.enter(server, |world| {
            world.clients[id].command = command;
            connection::begin(world, id);
        });
    }

    fn client_resume(&mut self, server: &mut Server, id: ClientId, command: UserCommand) {
        self.0.enter(server, |world| save::resume_client(world, id, command));
    }

    fn client_userinfo_changed(&mut self, server: &mut Server, id: ClientId) {
        self.0.enter(server, |world| connection::read_userinfo(world, id));
    }

    fn client_disconnect(&mut self, server: &mut Server, id: ClientId) {
        self.0.enter(server, |world| connection::disconnect(world, id));
    }

    fn client_command(&mut self, server: &mut Server, id: ClientId, args: &Args) {
        self.0.enter(server, |world| commands::run(world, id, args));
    }

    fn client_think(&mut self, server: &mut Server, id: ClientId, command: UserCommand) {
        self.0.enter(server, |world| input::receive(world, id, command));
    }

    fn console_command(&mut self, server: &mut Server, args: &Args) -> bool {
        self.0.enter(server, |world| operator::run(world, args))
    }
}

/// A match and its rules.
struct Session {
    state: State,
    rules: Rules,
    cvars: Cvars,
    log: Log,
}

impl Session {
    #[inline(never)]
    fn start(server: &mut Server, start: Start, extend: fn(&mut Rules)) -> Self {
        let (cvars, rules) = prepare(extend);
        let state = State::new(start.time, start.seed, choose_game_type(&cvars, &rules));
        let mut session = Self { state, rules, log: Log::open(&cvars, start.time), cvars };

        cvars::stamp_time();
        session.enter(server, |world| {
            connection::advertise_password(world);
            world.log_start();
            map::load(world);
            warmup::start(world);
            if world.level.game_type == GameType::SINGLE_PLAYER {
                bots::roster::open_arena(world, start.restart);
            }
            world.active_rules().for_each(|rule| rule.start(world));
            scores::rank(world);
        });
        session
    }

    #[inline(never)]
    fn resume(server: &mut Server, saved: &Saved, extend: fn(&mut Rules)) -> Result<Self, SaveError> {
        let (cvars, rules) = prepare(extend);
        let state = save::read(saved, &rules)?;
        let mut session = Self { log: Log::open(&cvars, state.level.time), state, rules, cvars };
        // The log waits for the next call: nothing may be written until the engine has accepted this code.
        let mut world = session.world(server);
        save::resume(&mut world);
        world.publish();
        Ok(session)
    }

    #[inline(never)]
    fn save(&mut self) -> Result<Saved, SaveError> {
        // Code that is replaced gets no shutdown.
        self.log.flush();
        save::save(&self.state, &self.rules)
    }

    fn world<'a>(&'a mut self, server: &'a mut Server) -> World<'a> {
        World::new(server, &self.rules, &self.cvars, &mut self.state, &mut self.log)
    }

    /// Does some work on the match, then tells the engine what changed.
    fn enter<R>(&mut self, server: &mut Server, work: impl FnOnce(&mut World) -> R) -> R {
        let mut world = self.world(server);
        let result = work(&mut world);
        world.publish();
        self.log.flush_if_due(self.state.level.time);
        result
    }
}

/// Makes the rules, and registers their cvars and commands.
fn prepare(extend: fn(&mut Rules)) -> (Cvars, Rules) {
    let cvars = Cvars::register();
    let mut rules = Rules::default();
    if cvars.kit_everywhere.get() {
        rules.add(FullKit);
    }
    rules.add(Fighting);
    extend(&mut rules);
    operator::register(&rules);
    (cvars, rules)
}

fn choose_game_type(cvars: &Cvars, rules: &Rules) -> GameType {
    let wanted = GameType(cvars.game_type.get());
    if rules.modes.contains_key(&wanted) {
        return wanted;
    }
    warn!("g_gametype {} is not a game type of this game; playing free for all", wanted.0);
    cvars::set("g_gametype", "0");
    GameType::FREE_FOR_ALL
}
