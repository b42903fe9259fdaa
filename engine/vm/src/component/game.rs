//! The `game` world.

use harena_collision::{Body, Bounds, Contents, Shape};
use harena_common::Common;
use harena_formats::text::narrow;
use harena_protocol::{ENTITY_WORLD, EntityState, MAX_CLIENTS, MAX_ENTITIES, PlayerState};
use wasmtime::Result;
use wasmtime::component::HasSelf;

use super::bindings::game::Game;
use super::bindings::{geometry as wit, level, server};
use super::geometry::{self, finite, optional_entity};
use super::instance::Instance;
use super::state;
use crate::host::{self, Audience, Checked, GameHost, Violation};
use crate::sandbox::{Context, Engine};
use crate::{Fault, GameCall, Lendable, LoadError, Reply, Runtime, Source};

/// The most updates in one `link`. Each walks the map's tree, and nothing interrupts a syscall.
const MAX_LINKS: usize = 4 * MAX_ENTITIES;

/// A running game.
pub struct GameModule(Instance<dyn GameHost, Mirror, Game>);

impl GameModule {
    /// Instantiates a game. [`GameCall::Init`] comes next.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        let instance = Instance::new(runtime, source, |store, component, linker| {
            Game::add_to_linker::<_, HasSelf<_>>(linker, |context| context)?;
            Game::instantiate(store, component, linker)
        });
        instance.map(Self)
    }

    /// Calls the game, which has `common` and `host` meanwhile.
    pub fn call<H: GameHost>(
        &mut self,
        common: &mut Lendable<Common>,
        host: &mut Lendable<H>,
        call: GameCall<'_>,
    ) -> Result<Reply, Fault> {
        let starting = matches!(call, GameCall::Init { .. });
        self.0.call((common, host), (|host| host, |host| host), starting, |game, store| {
            dispatch(game, store, call)
        })
    }

    /// The state of each linked entity, by rising number, and who is sent it.
    pub fn entities(&self) -> impl Iterator<Item = (EntityState, Audience)> {
        let Mirror { bodies, entities, audiences, .. } = self.0.local();
        // The last two numbers stand for the map and for nothing, which ends a list on the wire.
        let linked = bodies[..ENTITY_WORLD.into()].iter().enumerate().filter(|(_, body)| body.is_some());
        linked.map(|(index, _)| (entities[index], audiences[index]))
    }

    /// The state of a client's player. `client` is below 64.
    pub fn player(&self, client: u8) -> PlayerState {
        self.0.local().players[usize::from(client)]
    }
}

type GameContext = Context<dyn GameHost, Mirror>;

/// What the game has said of its entities and players, since its memory is closed to the engine.
struct Mirror {
    bodies: Vec<Option<Body>>,
    entities: Vec<EntityState>,
    audiences: Vec<Audience>,
    players: Vec<PlayerState>,
}

impl Default for Mirror {
    fn default() -> Self {
        Self {
            bodies: vec![None; MAX_ENTITIES],
            entities: (0..)
                .take(MAX_ENTITIES)
                .map(|number| EntityState { number, ..Default::default() })
                .collect(),
            audiences: vec![Audience::NOBODY; MAX_ENTITIES],
            players: (0..)
                .take(MAX_CLIENTS)
                .map(|client| PlayerState { client, ..Default::default() })
                .collect(),
        }
    }
}

fn dispatch(game: &Game, store: &mut wasmtime::Store<GameContext>, call: GameCall<'_>) -> Result<Reply> {
    let game = game.harena_engine_game_events();
    Ok(match call {
        GameCall::Init { time, seed, restart } => game.call_init(store, time, seed, restart)?.into(),
        GameCall::Shutdown { restart } => game.call_shutdown(store, restart)?.into(),
        GameCall::RunFrame(time) => game.call_run_frame(store, time)?.into(),
        GameCall::ClientConnect { client, first_time, bot } => game
            .call_client_connect(store, client, first_time, bot)?
            .map_or_else(|reason| Reply::Refused(narrow(reason)), Reply::from),
        GameCall::ClientBegin(client, command) => {
            game.call_client_begin(store, client, command.into())?.into()
        }
        GameCall::ClientUserinfoChanged(client) => game.call_client_userinfo_changed(store, client)?.into(),
        GameCall::ClientDisconnect(client) => game.call_client_disconnect(store, client)?.into(),
        GameCall::ClientCommand(client, words) => game.call_client_command(store, client, words)?.into(),
        GameCall::ClientThink(client, commands) => {
            let commands: Vec<_> = commands.iter().map(|&command| command.into()).collect();
            game.call_client_think(store, client, &commands)?.into()
        }
        GameCall::ConsoleCommand(words) => game.call_console_command(store, words)?.into(),
    })
}

impl server::Host for GameContext {
    fn publish(
        &mut self,
        entities: Vec<server::EntityUpdate>,
        players: Vec<server::PlayerUpdate>,
    ) -> Result<()> {
        self.syscall("publish", |Engine { local, .. }| {
            for update in entities {
                let index = usize::from(host::entity(update.state.number)?);
                local.entities[index] =
                    EntityState { solid: local.entities[index].solid, ..update.state.into() };
                local.audiences[index] = match update.audience {
                    server::Audience::Nobody => Audience::NOBODY,
                    server::Audience::Nearby => Audience::near(u64::MAX),
                    server::Audience::Everybody => Audience { everywhere: true, ..Audience::near(u64::MAX) },
                    server::Audience::Only(client) => Audience::near(Audience::bit(client.into())),
                    server::Audience::Except(client) => Audience::near(!Audience::bit(client.into())),
                };
            }
            for update in players {
                let index = usize::from(host::below("client", update.client, MAX_CLIENTS)?);
                local.players[index] = state::player(&update.state)?;
            }
            Ok(())
        })
    }

    fn configstring(&mut self, index: u16) -> Result<String> {
        self.syscall("configstring", |engine| {
            Ok(engine.host.configstring(engine.common, host::configstring(index)?).to_owned())
        })
    }

    fn set_configstring(&mut self, index: u16, value: String) -> Result<Result<(), server::TextError>> {
        self.syscall("set-configstring", |Engine { host, .. }| {
            Ok(host
                .set_configstring(host::configstring(index)?, &narrow(value))
                .map_err(server::TextError::Refused))
        })
    }

    fn userinfo(&mut self, client: u8) -> Result<String> {
        self.syscall("userinfo", |engine| engine.host.userinfo(client))
    }

    fn set_userinfo(&mut self, client: u8, userinfo: String) -> Result<Result<(), server::TextError>> {
        self.syscall("set-userinfo", |Engine { host, .. }| {
            Ok(host.set_userinfo(client, &narrow(userinfo))?.map_err(server::TextError::Refused))
        })
    }

    fn ping(&mut self, client: u8) -> Result<u16> {
        self.syscall("ping", |engine| engine.host.ping(client))
    }

    fn send_command(&mut self, client: Option<u8>, text: String) -> Result<()> {
        self.syscall("send-command", |engine| engine.host.send_command(engine.common, client, &narrow(text)))
    }

    fn drop_client(&mut self, client: u8, reason: String) -> Result<()> {
        self.syscall("drop-client", |engine| engine.host.drop_client(client, &narrow(reason)))
    }

    fn add_bot(&mut self) -> Result<Option<u8>> {
        self.syscall("add-bot", |engine| Ok(engine.host.add_bot()))
    }
}

impl level::Host for GameContext {
    fn map_entities(&mut self) -> Result<Vec<level::MapEntity>> {
        self.syscall("map-entities", |Engine { host, .. }| {
            Ok(host.map_entities().iter().map(|entity| entity.pairs().to_vec()).collect())
        })
    }

    fn inline_model_bounds(&mut self, index: u32) -> Result<Option<wit::Bounds>> {
        self.syscall("inline-model-bounds", |engine| {
            Ok(geometry::inline_model_bounds(engine.host.world().map(), index))
        })
    }

    fn link(&mut self, updates: Vec<level::BodyUpdate>) -> Result<()> {
        self.syscall("link", |Engine { host, local, .. }| {
            if updates.len() > MAX_LINKS {
                return Err(Violation(format!("{} updates are more than {MAX_LINKS}", updates.len())));
            }
            let world = host.world();
            for update in updates {
                let entity = host::entity(update.entity)?;
                let body = update.body.map(|wit| body(world.map(), wit)).transpose()?;
                match &body {
                    Some(body) => {
                        world.link(entity, body);
                        local.entities[usize::from(entity)].solid = body.packed_solid().cast_signed();
                    }
                    None => world.unlink(entity),
                }
                local.bodies[usize::from(entity)] = body.filter(|_| world.is_linked(entity));
            }
            Ok(())
        })
    }

    fn cast(&mut self, sweep: wit::Sweep, ignore: Option<u16>) -> Result<wit::Trace> {
        self.syscall("cast", |Engine { host, local, .. }| {
            let (sweep, ignore) = (geometry::sweep(sweep)?, optional_entity(ignore)?);
            Ok(geometry::trace(host.world().trace(&local.bodies[..], &sweep, ignore)))
        })
    }

    fn contents_at(&mut self, point: wit::Vec3, ignore: Option<u16>) -> Result<u32> {
        self.syscall("contents-at", |Engine { host, local, .. }| {
            Ok(host.world().contents_at(&local.bodies[..], finite(point)?, optional_entity(ignore)?).bits())
        })
    }

    fn entities_in_box(&mut self, area: wit::Bounds) -> Result<Vec<u16>> {
        self.syscall("entities-in-box", |Engine { host, .. }| {
            let mut found = Vec::new();
            host.world().entities_in_box(geometry::bounds(area)?, &mut found);
            Ok(found)
        })
    }

    fn touches(&mut self, area: wit::Bounds, entity: u16) -> Result<bool> {
        self.syscall("touches", |Engine { host, local, .. }| {
            let (area, body) = (geometry::bounds(area)?, &local.bodies[usize::from(host::entity(entity)?)]);
            Ok(body.as_ref().is_some_and(|body| host.world().touches(body, area, false)))
        })
    }

    fn in_pvs(&mut self, from: wit::Vec3, to: wit::Vec3) -> Result<bool> {
        self.syscall("in-pvs", |engine| Ok(engine.host.world().in_pvs(finite(from)?, finite(to)?, false)))
    }

    fn set_area_portal(&mut self, door: u16, open: bool) -> Result<()> {
        self.syscall("set-area-portal", |Engine { host, .. }| {
            host.world().set_portal(host::entity(door)?, open);
            Ok(())
        })
    }
}

fn body(map: &harena_collision::CollisionMap, body: level::Body) -> Checked<Body> {
    let shape = geometry::shape(map, body.shape)?;
    let (bounds, model): (Bounds, _) = match shape {
        Shape::Box(bounds) | Shape::Capsule(bounds) => (bounds, None),
        Shape::Inline(model) => (map.model_bounds(model), Some(model)),
    };
    Ok(Body {
        origin: finite(body.origin)?,
        angles: finite(body.angles)?,
        bounds,
        model,
        capsule: matches!(shape, Shape::Capsule(_)),
        contents: Contents::from_bits_retain(body.contents),
        owner: optional_entity(body.owner)?,
    })
}
