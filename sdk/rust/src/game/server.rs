//! A game's handle on the server.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::navigation::Navigation;
pub use crate::bindings::server::TextError;
use crate::bindings::{Mirror, level, mirror, server};
use crate::instance::Batching;
use crate::words::{self, Words};
use crate::{
    Bounds, ClientId, Contents, EntityId, EntityState, Info, PlayerState, Shape, Sweep, Trace, text,
};

/// The engine traps a module that links too much in one call.
const BODIES_PER_CALL: usize = 1024;

/// What collision knows of an entity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where it is.
    pub origin: Vec3,
    /// How it is turned. Only inline models turn.
    pub angles: Vec3,
    /// Its form.
    pub shape: Shape,
    /// What it is made of.
    pub contents: Contents,
    /// Whose missile it is. A trace that ignores an entity also ignores that entity's missiles, and those
    /// with the same owner.
    pub owner: Option<EntityId>,
}

mirror!(Body = level::Body { origin, angles, shape, contents, owner });

/// Who is sent a linked entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Audience {
    /// Nobody, as for a trigger.
    #[default]
    Nobody,
    /// Those who might see it.
    Nearby,
    /// Everybody, wherever they are.
    Everybody,
    /// This client alone, if it might see it.
    Only(ClientId),
    /// All who might see it except this client.
    Except(ClientId),
    /// Those who might see it, and they are also sent what might be seen from its `origin2`, as for a portal's
    /// camera. A `generic` other than 0 is the distance from its `origin` within which that holds.
    Portal,
    /// Those of these clients who might see it. Each has the bit of [`ClientId::bit`].
    NearbyAmong(u64),
    /// These clients, wherever they are, as for a marker that one team sees through walls.
    AllAmong(u64),
}

/// The server's clients and world.
///
/// It remembers what the engine was last told, so repeating a body or a state costs no syscall. Changed
/// bodies go out before the next query, and changed states when the call from the engine returns. A
/// number that is not finite traps the module, and so does a client or entity out of range.
pub struct Server {
    bodies: Vec<Option<Body>>,
    entities: Vec<Option<(EntityState, Audience)>>,
    players: Vec<Option<PlayerState>>,
    body_updates: Vec<level::BodyUpdate>,
    entity_updates: Vec<u32>,
    player_updates: Vec<u32>,
}

impl Server {
    /// The map's entities. The first is `worldspawn`.
    pub fn map_entities(&self) -> Vec<Info> {
        level::map_entities().into_iter().map(Info::from_iter).collect()
    }

    /// The extent of inline model `*index`, if the map has it.
    pub fn inline_model_bounds(&self, index: u32) -> Option<Bounds> {
        Mirror::lift(level::inline_model_bounds(index))
    }

    /// Puts an entity in the world, or moves or changes it.
    pub fn link(&mut self, entity: EntityId, body: &Body) {
        self.set_body(entity, Some(*body));
    }

    /// Takes an entity out of the world: no query finds it and no client is sent it.
    pub fn unlink(&mut self, entity: EntityId) {
        self.set_body(entity, None);
    }

    /// Sweeps through the map and every linked entity except `ignore`.
    pub fn trace(&mut self, sweep: &Sweep, ignore: Option<EntityId>) -> Trace {
        self.send_bodies();
        Trace::lift(level::cast(sweep.lower(), ignore.lower()))
    }

    /// What fills `point`: the map and every linked entity except `ignore`.
    pub fn contents_at(&mut self, point: Vec3, ignore: Option<EntityId>) -> Contents {
        self.send_bodies();
        Contents::lift(level::contents_at(point.lower(), ignore.lower()))
    }

    /// The linked entities whose bounding boxes meet `area`.
    pub fn entities_in_box(&mut self, area: Bounds) -> Vec<EntityId> {
        self.send_bodies();
        Mirror::lift(level::entities_in_box(area.lower()))
    }

    /// Whether `area` meets the exact shape of a linked entity.
    pub fn touches(&mut self, area: Bounds, entity: EntityId) -> bool {
        self.send_bodies();
        level::touches(area.lower(), entity.0)
    }

    /// Whether `to` might be visible from `from`, given which doors are open.
    pub fn in_pvs(&self, from: Vec3, to: Vec3) -> bool {
        level::in_pvs(from.lower(), to.lower())
    }

    /// Opens or closes the area portal that a linked door stands in. Calls are counted, so pair them.
    pub fn set_area_portal(&mut self, door: EntityId, open: bool) {
        self.send_bodies();
        level::set_area_portal(door.0, open);
    }

    /// The ways about the map, with all bodies where they are now.
    pub fn navigation(&mut self) -> Navigation<'_> {
        self.send_bodies();
        Navigation::new()
    }

    /// Sets what snapshots say of an entity while it is linked.
    pub fn publish_entity(&mut self, state: &EntityState, audience: Audience) {
        let known = &mut self.entities[state.number.index()];
        if known.as_ref().is_some_and(|(old, old_audience)| *old_audience == audience && old == state) {
            return;
        }
        *known = Some((*state, audience));
        let (case, held): (u32, u64) = match audience {
            Audience::Nobody => (0, 0),
            Audience::Nearby => (1, 0),
            Audience::Everybody => (2, 0),
            Audience::Only(client) => (3, client.0.into()),
            Audience::Except(client) => (4, client.0.into()),
            Audience::Portal => (5, 0),
            Audience::NearbyAmong(clients) => (6, clients),
            Audience::AllAmong(clients) => (7, clients),
        };
        self.entity_updates.extend([case, held as u32, (held >> 32) as u32]);
        self.entity_updates.extend_from_slice(&state.pack::<{ words::ENTITY }>());
    }

    /// Sets what snapshots tell a client of its player, and from where it sees.
    pub fn publish_player(&mut self, client: ClientId, state: &PlayerState) {
        let known = &mut self.players[client.index()];
        if known.as_ref() != Some(state) {
            *known = Some(*state);
            self.player_updates.push(client.0.into());
            self.player_updates.extend_from_slice(&state.pack::<{ words::PLAYER }>());
        }
    }

    /// One of the 1,024 strings that every client is told of.
    pub fn configstring(&self, index: u16) -> String {
        server::configstring(index)
    }

    /// Changes a configstring, for all clients. Together they hold 16,000 bytes. The engine keeps 0
    /// (serverinfo) and 1 (systeminfo).
    pub fn set_configstring(&mut self, index: u16, value: &str) -> Result<(), TextError> {
        server::set_configstring(index, value)
    }

    /// A client's settings.
    pub fn userinfo(&self, client: ClientId) -> Info {
        Info::parse(&server::userinfo(client.0))
    }

    /// Replaces a client's settings, which hold 1,023 bytes.
    pub fn set_userinfo(&mut self, client: ClientId, userinfo: &Info) -> Result<(), TextError> {
        server::set_userinfo(client.0, &userinfo.to_string())
    }

    /// A client's round trip in milliseconds; 0 for a bot.
    pub fn ping(&self, client: ClientId) -> u16 {
        server::ping(client.0)
    }

    /// Sends a reliable command of up to 1,022 bytes to one client's cgame, or to all.
    pub fn send_command(&mut self, to: Option<ClientId>, text: &str) {
        server::send_command(to.lower(), text);
    }

    /// Writes a line to the console of one client, or of all.
    pub fn print(&mut self, to: Option<ClientId>, line: &str) {
        self.send_command(to, &format!("print \"{}\n\"", text::quote(line).trim_matches('"')));
    }

    /// Shows text in the middle of the screen of one client, or of all. It may have several lines.
    pub fn center_print(&mut self, to: Option<ClientId>, text: &str) {
        self.send_command(to, &format!("cp \"{}\"", text.replace('"', "'")));
    }

    /// Disconnects a client or frees a bot's slot. [`Game::client_disconnect`](super::Game) follows.
    pub fn drop_client(&mut self, client: ClientId, reason: &str) {
        server::drop_client(client.0, reason);
    }

    /// Takes a free slot for a bot, if there is one. The game brings the bot in and moves it itself. On
    /// later maps the bot connects and begins as other clients do.
    pub fn add_bot(&mut self) -> Option<ClientId> {
        server::add_bot().map(ClientId)
    }

    fn set_body(&mut self, entity: EntityId, body: Option<Body>) {
        let known = &mut self.bodies[entity.index()];
        if *known != body {
            *known = body;
            self.body_updates.push(level::BodyUpdate { entity: entity.0, body: body.lower() });
            if self.body_updates.len() == BODIES_PER_CALL {
                self.send_bodies();
            }
        }
    }

    fn send_bodies(&mut self) {
        if !self.body_updates.is_empty() {
            level::link(&self.body_updates);
            self.body_updates.clear();
        }
    }
}

impl Default for Server {
    fn default() -> Self {
        Self {
            bodies: vec![None; EntityId::COUNT],
            entities: vec![None; EntityId::COUNT],
            players: vec![None; ClientId::COUNT],
            body_updates: Vec::new(),
            entity_updates: Vec::new(),
            player_updates: Vec::new(),
        }
    }
}

impl Batching for Server {
    fn flush(&mut self) {
        self.send_bodies();
        if !self.entity_updates.is_empty() || !self.player_updates.is_empty() {
            server::publish_packed(&self.entity_updates, &self.player_updates);
            self.entity_updates.clear();
            self.player_updates.clear();
        }
    }
}
