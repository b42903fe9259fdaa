//! The `game` world.

mod bot_files;
mod guide;
mod navigation;
mod taped;

use harena_collision::{Body, Bounds, Contents, Shape};
use harena_common::Common;
use harena_console::CvarId;
use harena_formats::text::narrow;
use harena_protocol::{ENTITY_WORLD, EntityState, MAX_CLIENTS, MAX_ENTITIES, PlayerState, UserCommand};
use wasmtime::error::Context as _;
use wasmtime::{Result, Store};

use self::guide::Guide;
use self::taped::Window;
use super::bindings::game::exports::harena::engine::{game_events, game_state};
use super::bindings::{geometry as wit, level, server};
use super::geometry::{self, finite, optional_entity};
use super::instance::Instance;
use super::words::{self, Words, records};
use super::{at_most, linker, state};
use crate::host::{self, Audience, Checked, GameHost};
use crate::sandbox::{Context, Engine};
use crate::tape::{Cue, Digest};
use crate::{Fault, GameCall, GameCallOf, Lendable, LoadError, Occasion, Reply, Runtime, SavedState, Source};

/// The most updates in one `link`. Each walks the map's tree, and nothing interrupts a syscall.
const MAX_LINKS: usize = 4 * MAX_ENTITIES;

/// A running game.
pub struct GameModule(Instance<dyn GameHost, Mirror, Exports>);

struct Exports {
    events: game_events::Guest,
    state: Option<game_state::Guest>,
    window: Option<Window>,
}

impl GameModule {
    /// Instantiates a game. [`GameCall::Init`] comes next.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        let instance = Instance::new(runtime, source, |store, component, linker| {
            linker::game(linker)?;
            let linked = linker.instantiate_pre(component)?;
            let instance = linked.instantiate(&mut *store)?;
            let events = game_events::GuestIndices::new(&linked)?.load(&mut *store, &instance)?;
            let form = component.component_type();
            let is_resumable =
                form.exports(store.engine()).any(|(name, _)| name.starts_with("harena:engine/game-state@"));
            let state =
                is_resumable.then(|| game_state::GuestIndices::new(&linked)?.load(&mut *store, &instance));
            Ok(Exports { events, state: state.transpose()?, window: Window::find(store, instance) })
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
        self.0.call((common, host), (|host| host, |host| host), call.is_start(), |exports, store| {
            let context = store.data_mut();
            context.services.is_on_trial = matches!(call, GameCall::Restore { .. });
            context.tape.put(&(Cue::Call, call));
            let reply = dispatch(exports, store, call)?;
            store.data_mut().tape.put(&Cue::Return(Digest::of(&reply)));
            Ok(reply)
        })
    }

    /// Whether it can hand over its state, and take one back.
    pub fn is_resumable(&self) -> bool {
        self.0.exports().state.is_some()
    }

    /// Takes over the walkers of the game that it replaces, so that none loses its way in the middle of a jump.
    pub fn inherit(&mut self, old: &mut Self) {
        self.0.context().local.guide.inherit(&mut old.0.context().local.guide);
    }

    /// The cvars that it has registered.
    pub fn cvars(&mut self) -> Vec<CvarId> {
        self.0.context().services.cvars().collect()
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

/// What the game has said of its entities and players, since its memory is closed to the engine, and what
/// is kept for its bots. All of it goes with the instance, so a failed reload has nothing to undo here.
struct Mirror {
    bodies: Vec<Option<Body>>,
    entities: Vec<EntityState>,
    audiences: Vec<Audience>,
    players: Vec<PlayerState>,
    guide: Guide,
    bot_files: bot_files::Kept,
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
            guide: Guide::default(),
            bot_files: bot_files::Kept::default(),
        }
    }
}

impl Mirror {
    fn set_entity(&mut self, state: EntityState, audience: server::Audience) -> Checked {
        let index = usize::from(host::entity(state.number)?);
        self.entities[index] = EntityState { solid: self.entities[index].solid, ..state };
        self.audiences[index] = match audience {
            server::Audience::Nobody => Audience::NOBODY,
            server::Audience::Nearby => Audience::near(u64::MAX),
            server::Audience::Everybody => Audience { everywhere: true, ..Audience::near(u64::MAX) },
            server::Audience::Only(client) => Audience::near(Audience::bit(client.into())),
            server::Audience::Except(client) => Audience::near(!Audience::bit(client.into())),
            server::Audience::Portal => Audience { portal: true, ..Audience::near(u64::MAX) },
            server::Audience::NearbyAmong(clients) => Audience::near(clients),
            server::Audience::AllAmong(clients) => Audience { everywhere: true, ..Audience::near(clients) },
        };
        Ok(())
    }

    fn set_player(&mut self, client: usize, state: PlayerState) -> Checked {
        self.players[host::below("client", client, MAX_CLIENTS)?] = state;
        Ok(())
    }
}

/// The audience of a packed update, from the number of its case and what that holds.
fn audience(case: u32, held: u64) -> Checked<server::Audience> {
    use server::Audience::*;
    let client = u8::try_from(held).unwrap_or(u8::MAX);
    let cases =
        [Nobody, Nearby, Everybody, Only(client), Except(client), Portal, NearbyAmong(held), AllAmong(held)];
    Ok(cases[host::below("audience", case as usize, cases.len())?])
}

fn dispatch(
    exports: &Exports,
    store: &mut Store<GameContext>,
    call: GameCallOf<impl AsRef<[String]>, impl AsRef<[UserCommand]>, impl AsRef<[u8]>>,
) -> Result<Reply> {
    let (game, keeper) =
        (&exports.events, || exports.state.as_ref().context("it does not export game-state"));
    let refused = |reason| Reply::Refused(narrow(reason));
    Ok(match call {
        GameCallOf::Init { time, seed, restart } => game.call_init(store, time, seed, restart)?.into(),
        GameCallOf::Shutdown { restart } => game.call_shutdown(store, restart)?.into(),
        GameCallOf::RunFrame(time) => game.call_run_frame(store, time)?.into(),
        GameCallOf::ClientConnect { client, first_time, bot } => {
            game.call_client_connect(store, client, first_time, bot)?.map_or_else(refused, Reply::from)
        }
        GameCallOf::ClientBegin(client, command) => {
            game.call_client_begin(store, client, command.into())?.into()
        }
        GameCallOf::ClientUserinfoChanged(client) => game.call_client_userinfo_changed(store, client)?.into(),
        GameCallOf::ClientDisconnect(client) => game.call_client_disconnect(store, client)?.into(),
        GameCallOf::ClientCommand(client, words) => {
            game.call_client_command(store, client, words.as_ref())?.into()
        }
        GameCallOf::ClientThink(client, commands) => {
            let commands: Vec<_> = commands.as_ref().iter().map(|&command| command.into()).collect();
            game.call_client_think(store, client, &commands)?.into()
        }
        GameCallOf::ConsoleCommand(words) => game.call_console_command(store, words.as_ref())?.into(),
        GameCallOf::Save => keeper()?.call_save(store)?.map_or_else(refused, |saved| {
            Reply::State(SavedState { schema: saved.schema, data: saved.data })
        }),
        GameCallOf::Restore { time, occasion, state } => {
            let saved = game_state::SavedState { schema: state.schema, data: state.data.as_ref().to_vec() };
            let occasion = match occasion {
                Occasion::Reload => game_state::Occasion::Reload,
                Occasion::Load => game_state::Occasion::Load,
            };
            keeper()?.call_restore(store, time, &saved, occasion)?.map_or_else(refused, Reply::from)
        }
        GameCallOf::ClientResume(client, command) => {
            keeper()?.call_client_resume(store, client, command.into())?.into()
        }
    })
}

impl server::Host for GameContext {
    fn publish(
        &mut self,
        entities: Vec<server::EntityUpdate>,
        players: Vec<server::PlayerUpdate>,
    ) -> Result<()> {
        self.syscall("publish", |Engine { local, .. }| {
            entities.into_iter().try_for_each(|it| local.set_entity(it.state.into(), it.audience))?;
            players
                .into_iter()
                .try_for_each(|it| local.set_player(it.client.into(), state::player(&it.state)?))
        })
    }

    fn publish_packed(&mut self, entities: Vec<u32>, players: Vec<u32>) -> Result<()> {
        self.syscall("publish-packed", |Engine { local, .. }| {
            for [case, low, high, state @ ..] in records::<{ 3 + words::ENTITY }>(&entities, "an entity")? {
                let held = u64::from(*high) << 32 | u64::from(*low);
                local.set_entity(Words::unpack(state), audience(*case, held)?)?;
            }
            for [client, state @ ..] in records::<{ 1 + words::PLAYER }>(&players, "a player")? {
                local.set_player(*client as usize, Words::unpack(state))?;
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
            at_most(MAX_LINKS, "updates", updates.len())?;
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
