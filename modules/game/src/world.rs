//! The state of a match, and the handle through which it is played.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use harena_sdk::game::Server;
use harena_sdk::{ClientId, Contents, EntityId, Sweep, Trace, warn};
use harena_shared::{GameType, Item, Random, movement};
use serde::{Deserialize, Serialize};

use crate::bots::Shared;
use crate::client::Clients;
use crate::client::absent::Absentees;
use crate::entity::{Entities, Entity, Importance};
use crate::intermission::Phase;
use crate::log::Log;
use crate::targets::Chain;
use crate::{Cvars, Rule, Rules};

/// Everything that has happened in a match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// What concerns the whole match.
    pub level: Level,
    /// What is in it.
    pub entities: Entities,
    /// Who is in it.
    pub clients: Clients,
}

impl State {
    /// An empty match that starts at level time `time`.
    pub fn new(time: i32, seed: u32, game_type: GameType) -> Self {
        let random = Random::new(seed);
        let level =
            Level { time, previous_time: time, start_time: time, game_type, random, ..Level::default() };
        Self { level, entities: Entities::default(), clients: Clients::default() }
    }
}

/// What concerns the whole match. Times are level times, in milliseconds.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Level {
    /// The time of this frame.
    pub time: i32,
    /// That of the frame before.
    pub previous_time: i32,
    /// When the match began.
    pub start_time: i32,
    /// What is being played.
    pub game_type: GameType,
    /// How near its end the match is.
    pub phase: Phase,
    /// The source of all chance.
    pub random: Random,
    /// The connected clients: players by falling score, then spectators, then those still loading.
    pub ranking: Vec<ClientId>,
    /// Whatever mods keep.
    pub fields: Fields,
    pub(crate) models: Vec<String>,
    pub(crate) sounds: Vec<String>,
    pub(crate) items_in_use: BTreeSet<Item>,
    pub(crate) bots: Shared,
    /// A bot has played in this match.
    pub(crate) had_bots: bool,
    pub(crate) absentees: Absentees,
    pub(crate) warned_of_loop: bool,
}

/// A mod's own state, by names of its choosing. It is saved with the rest.
pub type Fields = BTreeMap<String, Value>;

/// One of a mod's [`Fields`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A count or a time.
    Integer(i32),
    /// A measure.
    Float(f32),
    /// A point, a direction or angles.
    Vector(Vec3),
    /// An entity.
    Entity(EntityId),
    /// Text.
    Text(String),
    /// Anything that the mod serialises itself.
    Bytes(Vec<u8>),
}

/// A match during one call from the engine. Changes to entities and clients are published when it ends.
pub struct World<'a> {
    /// The engine.
    pub server: &'a mut Server,
    /// The registries and hooks.
    pub rules: &'a Rules,
    /// The operator's settings.
    pub cvars: &'a Cvars,
    /// What concerns the whole match.
    pub level: &'a mut Level,
    /// What is in it.
    pub entities: &'a mut Entities,
    /// Who is in it.
    pub clients: &'a mut Clients,
    /// The level time, in milliseconds.
    pub time: i32,
    pub(crate) log: &'a mut Log,
    pub(crate) chain: Chain,
    /// Clients have yet to be told of some item that is in use.
    pub(crate) new_items: bool,
}

impl<'a> World<'a> {
    pub(crate) fn new(
        server: &'a mut Server,
        rules: &'a Rules,
        cvars: &'a Cvars,
        State { level, entities, clients }: &'a mut State,
        log: &'a mut Log,
    ) -> Self {
        Self {
            server,
            rules,
            cvars,
            time: level.time,
            level,
            entities,
            clients,
            log,
            chain: Chain::default(),
            new_items: false,
        }
    }

    /// The game type's rule, then those that mods added.
    pub fn active_rules(&self) -> impl Iterator<Item = &'a dyn Rule> + use<'a> {
        self.rules.active(self.level.game_type)
    }

    /// Gives `entity` a slot and links it, unless every slot is taken.
    pub fn spawn(&mut self, entity: Entity) -> Option<EntityId> {
        let id = self.entities.insert(entity, Importance::Essential, self.time)?;
        self.link(id);
        Some(id)
    }

    /// Takes an entity out of the match. Its id may later name another.
    pub fn remove(&mut self, id: EntityId) {
        self.server.unlink(id);
        self.entities.free(id, self.time);
    }

    /// Tells collision where an entity is now, and lets clients see it. Call it after each change to its
    /// place, box or contents.
    pub fn link(&mut self, id: EntityId) {
        let entity = &mut self.entities[id];
        entity.linked = true;
        self.server.link(id, &entity.body());
    }

    /// Hides an entity from collision and from clients.
    pub fn unlink(&mut self, id: EntityId) {
        self.entities[id].linked = false;
        self.server.unlink(id);
    }

    /// Follows a line until something in `mask`, other than `ignore`, stops it.
    pub fn ray(&mut self, start: Vec3, end: Vec3, mask: Contents, ignore: Option<EntityId>) -> Trace {
        self.server.trace(&Sweep::ray(start, end, mask), ignore)
    }

    /// Changes a configstring. If it does not fit, a warning says so.
    pub fn set_configstring(&mut self, index: u16, value: &str) {
        if let Err(harena_sdk::game::TextError::Refused(reason)) = self.server.set_configstring(index, value)
        {
            warn!("cannot set configstring {index}: {reason}");
        }
    }

    /// Writes a line to the console of one client. A bot has none.
    pub fn tell(&mut self, id: ClientId, line: &str) {
        if self.clients[id].bot.is_none() {
            self.server.print(Some(id), line);
        }
    }

    /// Sends a command to the cgame of one client. A bot has none.
    pub fn send(&mut self, id: ClientId, command: &str) {
        if self.clients[id].bot.is_none() {
            self.server.send_command(Some(id), command);
        }
    }

    pub(crate) fn publish(mut self) {
        if self.new_items {
            crate::items::publish_list(&mut self);
        }
        for entity in self.entities.take_changed().filter(|entity| entity.linked) {
            self.server.publish_entity(&entity.state, entity.audience);
        }
        for id in self.clients.take_changed() {
            if self.clients[id].in_match() {
                self.server.publish_player(id, &self.clients[id].state);
            }
        }
        self.log.flush_if_due(self.time);
    }
}

/// The server, as player movement sees it.
pub(crate) struct Terrain<'a>(pub &'a mut Server);

impl movement::World for Terrain<'_> {
    fn cast(&mut self, sweep: Sweep, ignore: EntityId) -> Trace {
        self.0.trace(&sweep, Some(ignore))
    }

    fn contents_at(&mut self, point: Vec3, ignore: EntityId) -> Contents {
        self.0.contents_at(point, Some(ignore))
    }
}

#[cfg(test)]
mod tests {
    use harena_shared::Weapon;

    use super::*;
    use crate::bots::Bot;
    use crate::client::Connection;
    use crate::entity::{Custom, Kind};
    use crate::weapons::Attack;
    use crate::weapons::missile::Missile;

    #[test]
    fn a_match_survives_being_saved_and_loaded() {
        let Attack::Missile(spec) = Rules::default().arms[&Weapon::ROCKET_LAUNCHER].attack else {
            panic!("rockets are missiles");
        };
        let fields = Fields::from([("charge".to_owned(), Value::Float(0.5))]);
        let mut state = State::new(1000, 7, GameType::FREE_FOR_ALL);
        for kind in [
            Kind::Missile(Missile { spec, shooter: Some(ClientId(3)) }),
            Kind::Custom(Custom { class: "misc_turret".to_owned(), fields }),
        ] {
            state.entities.insert(Entity::new(kind, Vec3::X), Importance::Essential, 1000).unwrap();
        }
        let client = &mut state.clients[ClientId(3)];
        client.connection = Connection::InMatch;
        client.bot = Some(Box::new(Bot::new(4.0)));
        state.level.random.bits();

        let mut loaded: State = postcard::from_bytes(&postcard::to_stdvec(&state).unwrap()).unwrap();

        assert!(loaded == state);
        assert_eq!(loaded.level.random.bits(), state.level.random.bits());
    }
}
