//! The `cgame` world.

use glam::Vec3;
use harena_collision::{CollisionMap, Contents, MAX_QUERY_COST, Shape, Sweep, Trace};
use harena_common::Common;
use harena_formats::text::narrow;
use harena_protocol::{ENTITY_NONE, ENTITY_WORLD, MAX_CLIENTS, MAX_ENTITIES, Snapshot, SnapshotFlags};
use wasmtime::Result;

use super::at_most;
use super::bindings::cgame::Cgame;
use super::bindings::{connection, geometry as wit, prediction, state};
use super::geometry::{self, finite, optional_entity};
use super::instance::Instance;
use super::words::{self, Words};
use crate::host::{self, CgameHost, Checked, ServerCommand, Violation};
use crate::sandbox::{Context, Engine};
use crate::{CgameCall, Fault, Lendable, LoadError, Reply, Runtime, Source};

/// A running cgame.
pub struct CgameModule(Instance<dyn CgameHost, Vec<Solid>, Cgame>);

impl CgameModule {
    /// Instantiates a cgame. [`CgameCall::Init`] comes next.
    pub fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError> {
        let instance = Instance::new(runtime, source, |store, component, linker| {
            super::linker::cgame(linker)?;
            Cgame::instantiate(store, component, linker)
        });
        instance.map(Self)
    }

    /// Calls the cgame, which has `common` and `host` meanwhile.
    pub fn call<H: CgameHost>(
        &mut self,
        common: &mut Lendable<Common>,
        host: &mut Lendable<H>,
        call: CgameCall<'_>,
    ) -> Result<Reply, Fault> {
        let starting = matches!(call, CgameCall::Init(_) | CgameCall::LoadStep);
        self.0.call((common, host), (|host| host, |host| host), starting, |cgame, store| {
            dispatch(cgame, store, call)
        })
    }
}

type CgameContext = Context<dyn CgameHost, Vec<Solid>>;

fn dispatch(cgame: &Cgame, store: &mut wasmtime::Store<CgameContext>, call: CgameCall<'_>) -> Result<Reply> {
    let cgame = cgame.harena_engine_cgame_events();
    Ok(match call {
        CgameCall::Init(client) => cgame.call_init(store, client)?.into(),
        CgameCall::LoadStep => cgame.call_load_step(store)?.into(),
        CgameCall::DrawLoading => cgame.call_draw_loading(store)?.into(),
        CgameCall::DrawFrame(time) => cgame.call_draw_frame(store, time)?.into(),
        CgameCall::ConsoleCommand(words) => cgame.call_console_command(store, words)?.into(),
        CgameCall::Shutdown => cgame.call_shutdown(store)?.into(),
        CgameCall::Key(key, down) => cgame.call_key(store, key, down)?.into(),
        CgameCall::Motion(counts) => cgame.call_motion(store, counts.x, counts.y)?.into(),
        CgameCall::Release => cgame.call_input_released(store)?.into(),
        CgameCall::CrosshairPlayer => player(cgame.call_crosshair_player(store)?),
        CgameCall::LastAttacker => player(cgame.call_last_attacker(store)?),
    })
}

fn player(slot: Option<u8>) -> Reply {
    slot.filter(|&slot| usize::from(slot) < MAX_CLIENTS).map_or(Reply::Nothing, Reply::Player)
}

fn without_entities(snapshot: &Snapshot, ping: i32) -> connection::Snapshot {
    connection::Snapshot {
        server_time: snapshot.server_time,
        ping,
        restart_parity: snapshot.flags.contains(SnapshotFlags::RESTART_TOGGLE),
        command_sequence: snapshot.command_sequence,
        hidden_areas: snapshot.area_mask.to_vec(),
        player: snapshot.player.into(),
        entities: Vec::new(),
    }
}

impl connection::Host for CgameContext {
    fn next_snapshot(&mut self) -> Result<Option<connection::Snapshot>> {
        self.syscall("next-snapshot", |Engine { host, .. }| {
            Ok(host.next_snapshot().map(|(snapshot, ping)| connection::Snapshot {
                entities: snapshot.entities.iter().map(|&entity| entity.into()).collect(),
                ..without_entities(&snapshot, ping)
            }))
        })
    }

    fn next_packed_snapshot(&mut self) -> Result<Option<(connection::Snapshot, Vec<u32>)>> {
        self.syscall("next-packed-snapshot", |Engine { host, .. }| {
            Ok(host.next_snapshot().map(|(snapshot, ping)| {
                let packed: Vec<[u32; words::ENTITY]> = snapshot.entities.iter().map(Words::pack).collect();
                (without_entities(&snapshot, ping), packed.into_flattened())
            }))
        })
    }

    fn server_commands(&mut self, sequence: i32) -> Result<Vec<connection::ServerCommand>> {
        self.syscall("server-commands", |Engine { host, common, .. }| {
            let commands = std::iter::from_fn(|| host.next_server_command(common, sequence));
            Ok(commands
                .map(|command| match command {
                    ServerCommand::Configstring(index) => connection::ServerCommand::Configstring(index),
                    ServerCommand::Words(words) => connection::ServerCommand::Words(words),
                })
                .collect())
        })
    }

    fn configstring(&mut self, index: u16) -> Result<String> {
        self.syscall("configstring", |engine| {
            Ok(engine.host.configstring(host::configstring(index)?).to_owned())
        })
    }

    fn user_commands(&mut self, after: i32) -> Result<Vec<state::UserCommand>> {
        self.syscall("user-commands", |Engine { host, .. }| {
            let later = host.user_commands().iter().filter(|command| command.server_time > after);
            Ok(later.map(|&command| command.into()).collect())
        })
    }

    fn set_input(&mut self, weapon: u8, sensitivity: f32) -> Result<()> {
        self.syscall("set-input", |Engine { host, .. }| {
            host.set_input(weapon, sensitivity);
            Ok(())
        })
    }

    fn catch_input(&mut self, wanted: bool) -> Result<()> {
        self.syscall("catch-input", |Engine { host, common, .. }| {
            let ui = host.catchers().ui;
            host.catch_input(common, ui, wanted);
            Ok(())
        })
    }

    fn send_command(&mut self, text: String) -> Result<()> {
        self.syscall("send-command", |Engine { host, common, .. }| {
            host.send_command(common, &narrow(text));
            Ok(())
        })
    }

    fn is_demo(&mut self) -> Result<bool> {
        self.syscall("is-demo", |engine| Ok(engine.host.is_demo()))
    }
}

impl prediction::Host for CgameContext {
    fn set_solids(&mut self, solids: Vec<prediction::Solid>) -> Result<()> {
        self.syscall("set-solids", |Engine { host, local, .. }| {
            at_most(MAX_ENTITIES, "solids", solids.len())?;
            let map = host.map()?;
            *local = solids.into_iter().map(|solid| Solid::new(map, solid)).collect::<Checked<_>>()?;
            // A trace meets them all, and no time limit can interrupt it.
            match local.iter().map(|solid| map.cost(solid.shape)).sum() {
                ..=MAX_QUERY_COST => Ok(()),
                cost => Err(Violation(format!("the solids have {cost} planes, more than {MAX_QUERY_COST}"))),
            }
        })
    }

    fn cast(&mut self, sweep: wit::Sweep, ignore: Option<u16>) -> Result<wit::Trace> {
        self.syscall("cast", |Engine { host, local, .. }| {
            let ignore = optional_entity(ignore)?;
            let solids = local.iter().filter(|solid| Some(solid.entity) != ignore);
            Ok(geometry::trace(nearest_hit(host.map()?, solids, &geometry::sweep(sweep)?)))
        })
    }

    fn cast_against(&mut self, sweep: wit::Sweep, solid: prediction::Solid) -> Result<wit::Trace> {
        self.syscall("cast-against", |Engine { host, .. }| {
            let map = host.map()?;
            let solid = Solid::new(map, solid)?;
            let trace = solid.trace(map, &geometry::sweep(sweep)?);
            Ok(geometry::trace((trace, if trace.fraction < 1.0 { solid.entity } else { ENTITY_NONE })))
        })
    }

    fn contents_at(&mut self, point: wit::Vec3, ignore: Option<u16>) -> Result<u32> {
        self.syscall("contents-at", |Engine { host, local, .. }| {
            let (map, point, ignore) = (host.map()?, finite(point)?, optional_entity(ignore)?);
            let models =
                local.iter().filter(|it| Some(it.entity) != ignore && matches!(it.shape, Shape::Inline(_)));
            let inside = models.map(|it| map.shape_contents_at(point, it.shape, it.origin, it.angles));
            Ok(inside.fold(map.contents_at(point), Contents::union).bits())
        })
    }

    fn inline_model_bounds(&mut self, index: u32) -> Result<Option<wit::Bounds>> {
        self.syscall("inline-model-bounds", |engine| {
            Ok(geometry::inline_model_bounds(engine.host.map()?, index))
        })
    }
}

/// An entity that prediction collides with.
struct Solid {
    entity: u16,
    origin: Vec3,
    angles: Vec3,
    shape: Shape,
}

impl Solid {
    fn new(map: &CollisionMap, solid: prediction::Solid) -> Checked<Self> {
        let shape = geometry::shape(map, solid.shape)?;
        let angles = if matches!(shape, Shape::Inline(_)) { finite(solid.angles)? } else { Vec3::ZERO };
        Ok(Self { entity: host::entity(solid.entity)?, origin: finite(solid.origin)?, angles, shape })
    }

    fn trace(&self, map: &CollisionMap, sweep: &Sweep) -> Trace {
        map.trace_shape(sweep, self.shape, self.origin, self.angles)
    }
}

fn nearest_hit<'a>(
    map: &CollisionMap,
    solids: impl Iterator<Item = &'a Solid>,
    sweep: &Sweep,
) -> (Trace, u16) {
    let mut nearest = map.trace(sweep);
    let mut entity = if nearest.fraction < 1.0 { ENTITY_WORLD } else { ENTITY_NONE };
    // Only an inline model is made of anything but a body.
    let meets_bodies = sweep.mask.contains(Contents::BODY);
    for solid in solids.filter(|solid| meets_bodies || matches!(solid.shape, Shape::Inline(_))) {
        let trace = solid.trace(map, sweep);
        if trace.all_solid || trace.fraction < nearest.fraction {
            (nearest, entity) = (trace, solid.entity);
        } else {
            nearest.start_solid |= trace.start_solid;
        }
        if nearest.all_solid {
            break;
        }
    }
    (nearest, entity)
}
