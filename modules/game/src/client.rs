//! Players, spectators and bots.

pub(crate) mod absent;
pub mod chat;
mod cheats;
pub(crate) mod commands;
pub(crate) mod condition;
pub(crate) mod conduct;
pub(crate) mod connection;
pub mod input;
pub(crate) mod lag;
pub mod points;
pub(crate) mod rewind;
pub(crate) mod session;
pub mod spawn;
pub mod spectate;

use std::ops::{Index, IndexMut};

use glam::Vec3;
use harena_sdk::save::Store;
use harena_sdk::{ClientId, Contents, EntityId, PlayerState, UserCommand};
use harena_shared::movement::WaterLevel;
use harena_shared::prelude::*;
use harena_shared::{Buttons, EntityFlags, EntityKind, Event, EventCursor, Persistant, Team, Weapon};
use serde::{Deserialize, Serialize};

pub use self::session::Record;
use self::spectate::Camera;
use crate::bots::Bot;
use crate::combat::sprees::Streak;
use crate::devices::portal::Exit;
use crate::save::sparse;
use crate::scores::Accuracy;
use crate::weapons::mine::Limpet;
use crate::{World, effects};

/// How far a client has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Connection {
    /// The slot is free.
    #[default]
    Free,
    /// It is loading the map.
    Loading,
    /// It plays or watches.
    InMatch,
}

/// Somebody in the match.
#[derive(Debug, PartialEq, Default, Serialize, Deserialize)]
pub struct Client {
    /// How far it has come.
    pub connection: Connection,
    /// Its name, which is safe in commands and info strings.
    pub name: String,
    /// Its side.
    pub team: Team,
    /// It leads its team.
    pub leads: bool,
    /// The role that it has told its team of, as OpenArena's `teamtask` numbers them.
    pub team_task: i32,
    /// It is on a side, but watches until the next round.
    pub eliminated: bool,
    /// The lives that it has left, this one included, where the scoreboard shows those.
    pub lives: Option<i32>,
    /// The player through whose eyes it watches.
    pub following: Option<ClientId>,
    /// How it watches as a spectator.
    pub camera: Camera,
    /// Its duels.
    pub record: Record,
    /// Its usual limit of health, and the percentage of damage that it deals.
    pub handicap: i32,
    /// What it is told of its player, health and score included.
    pub state: PlayerState,
    /// Its latest input.
    pub command: UserCommand,
    /// What a respawn resets.
    pub life: Life,
    /// What steers it, if no person does.
    pub bot: Option<Box<Bot>>,
    /// What mods [keep](crate::Rules::keep) until it leaves.
    pub data: Store,
    /// It runs in the server's own process.
    pub(crate) local: bool,
    /// Its `cl_guid`, by which it is known if it comes back.
    pub(crate) guid: String,
    pub(crate) predicts_items: bool,
    pub(crate) entered_at: i32,
    /// Spectators with lower numbers have waited longer.
    pub(crate) ticket: i32,
    /// It has had a life on this side.
    pub(crate) has_spawned: bool,
    pub(crate) changed_team_at: Option<i32>,
    pub(crate) last_input_at: i32,
    /// When it last moved or fired.
    pub(crate) last_active_at: i32,
    /// The buttons of the last command that was played.
    pub(crate) held: Buttons,
    /// It wants the intermission to end.
    pub(crate) ready: bool,
    pub(crate) accuracy: Accuracy,
    pub(crate) streak: Streak,
    pub(crate) timing: lag::Timing,
    pub(crate) events: EventCursor,
    pub(crate) conduct: conduct::Conduct,
}

/// What lasts from one spawn to the next. Times are level times.
#[derive(Debug, PartialEq, Default, Serialize, Deserialize)]
pub struct Life {
    /// Only what ignores protection hurts.
    pub god: bool,
    /// The player flies through walls.
    pub noclip: bool,
    /// Bots ignore the player.
    pub no_target: bool,
    /// Weapons do no harm until then. Firing ends it.
    pub protected_until: i32,
    /// When a dead player may return. A rule holds one out with `i32::MAX`.
    pub respawn_at: i32,
    /// The player gestures with the next command.
    pub cheers: bool,
    /// The player dies only to change sides.
    pub deserts: bool,
    /// When the sphere of invulnerability ends.
    pub invulnerable_until: i32,
    /// The player's grappling hook, in flight or caught.
    pub hook: Option<EntityId>,
    /// How deep the player is in a liquid.
    pub water_level: WaterLevel,
    /// Which liquid.
    pub water_type: Contents,
    /// What mods [keep](crate::Rules::keep) until the next spawn.
    pub data: Store,
    /// When the next breath is due, and how many have been missed.
    pub(crate) air_until: i32,
    pub(crate) missed_breaths: i32,
    /// No cry of pain, and no burn, before then.
    pub(crate) numb_until: i32,
    /// Milliseconds played since health and armour last drifted.
    pub(crate) drift_clock: i32,
    /// The damage of this frame, and the way that the last of it travelled.
    pub(crate) wounds: i32,
    pub(crate) wound_direction: Option<Vec3>,
    /// Who last knocked the player about, and when.
    pub(crate) pushed_by: Option<(ClientId, i32)>,
    pub(crate) last_frag_at: Option<i32>,
    /// The frags up to that one that each followed quickly on the last.
    pub(crate) quick_frags: i32,
    pub(crate) rail_streak: i32,
    /// This pull of the trigger has fired its hook.
    pub(crate) hook_thrown: bool,
    pub(crate) limpet: Option<Limpet>,
    /// When the kamikaze that the player died with goes off.
    pub(crate) fuse: Option<i32>,
    /// The half of a portal that has been placed.
    pub(crate) portal_exit: Option<Exit>,
    /// For each weapon, the milliseconds since Ammo Regen last gave.
    pub(crate) refill_clocks: [i32; Weapon::COUNT],
    pub(crate) trail: rewind::Trail,
    pub(crate) medal_until: i32,
    /// A wind tunnel makes no further sound before then.
    pub(crate) wind_until: i32,
    /// No hurt trigger acts again before then.
    pub(crate) hurt_until: i32,
}

impl Client {
    /// Whether it plays or watches.
    pub fn in_match(&self) -> bool {
        self.connection == Connection::InMatch
    }

    /// Whether it plays: alive, dead or eliminated.
    pub fn is_playing(&self) -> bool {
        self.in_match() && self.team != Team::Spectator
    }

    /// Whether it is in the world, alive or dead, and not watching it.
    pub fn has_body(&self) -> bool {
        self.is_playing() && !self.eliminated
    }

    /// Whether it plays and is alive.
    pub fn is_alive(&self) -> bool {
        self.has_body() && self.state.health() > 0
    }

    /// Its score.
    pub fn score(&self) -> i32 {
        self.state.persistant(Persistant::SCORE)
    }

    /// Whether it is the person in whose process the server runs.
    pub(crate) fn is_host(&self) -> bool {
        self.local && self.bot.is_none()
    }
}

/// Every client slot. The lists of ids borrow nothing, so the match can change while one is walked.
#[derive(Debug, Serialize, Deserialize)]
pub struct Clients {
    #[serde(serialize_with = "sparse::serialize")]
    #[serde(deserialize_with = "sparse::deserialize::<_, _, { ClientId::COUNT }>")]
    slots: Vec<Client>,
    /// A bit for each slot that was borrowed for writing since the engine was last told.
    #[serde(skip)]
    changed: u64,
}

impl Default for Clients {
    fn default() -> Self {
        Self { slots: (0..ClientId::COUNT).map(|_| Client::default()).collect(), changed: 0 }
    }
}

impl Clients {
    /// Those who hold a slot.
    pub fn connected(&self) -> impl Iterator<Item = ClientId> + use<> {
        self.matching(|client| client.connection != Connection::Free)
    }

    /// Those who play or watch.
    pub fn in_match(&self) -> impl Iterator<Item = ClientId> + use<> {
        self.matching(Client::in_match)
    }

    /// Those who play.
    pub fn players(&self) -> impl Iterator<Item = ClientId> + use<> {
        self.matching(Client::is_playing)
    }

    /// Those who play and are alive.
    pub fn living(&self) -> impl Iterator<Item = ClientId> + use<> {
        self.matching(Client::is_alive)
    }

    /// Those who pass a test.
    pub fn matching(&self, test: impl Fn(&Client) -> bool) -> ClientSet {
        ClientSet(self.slots.iter().rev().fold(0, |bits, client| bits << 1 | u64::from(test(client))))
    }

    pub(crate) fn take_changed(&mut self) -> impl Iterator<Item = ClientId> + use<> {
        ClientSet(std::mem::take(&mut self.changed))
    }
}

impl Index<ClientId> for Clients {
    type Output = Client;

    fn index(&self, id: ClientId) -> &Client {
        &self.slots[id.index()]
    }
}

impl IndexMut<ClientId> for Clients {
    fn index_mut(&mut self, id: ClientId) -> &mut Client {
        self.changed |= 1 << id.0;
        &mut self.slots[id.index()]
    }
}

/// Some clients, which it yields by rising slot.
#[derive(Debug, Clone)]
pub struct ClientSet(u64);

impl Iterator for ClientSet {
    type Item = ClientId;

    fn next(&mut self) -> Option<ClientId> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as u8)?;
        self.0 &= self.0 - 1;
        Some(ClientId(lowest))
    }
}

/// Brings a player's entity up to date with its state. Call it after moving a player.
pub fn show(world: &mut World, id: ClientId) {
    let (client, entity) = (&mut world.clients[id], &mut world.entities[id.entity()]);
    let cursor = client.events;
    client.state.write_entity(&mut entity.state, &mut client.events, true);
    // Were it met at the snapped place that others see, they could walk into it and trap it.
    entity.origin = client.state.origin;
    let (state, playing) = (entity.state, client.has_body());
    let overflow = client.events.next(&client.state);
    if client.events != cursor {
        entity.event_time = Some(world.time);
    }
    if !playing || world.level.phase.shows_scores() {
        return;
    }
    world.link(id.entity());

    // An entity carries one event at a time; a second goes out on a copy.
    let Some((field, parm)) = overflow else { return };
    let audience = harena_sdk::game::Audience::Except(id);
    if let Some(copy) = effects::show_to(world, audience, state.position.base, Event::from_field(field), parm)
    {
        let kind = EntityKind::of_event(Event::from_field(field)).0;
        copy.state = harena_sdk::EntityState { number: copy.state.number, kind, event_parm: parm, ..state };
        copy.state.other_entity = id.0.into();
        copy.state.set_flags(EntityFlags::PLAYER_EVENT, true);
    }
}
