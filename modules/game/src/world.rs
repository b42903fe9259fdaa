//! The state of a match, and the handle through which it is played.

use std::any::type_name;
use std::collections::BTreeSet;

use glam::Vec3;
use harena_sdk::game::Server;
use harena_sdk::save::{Keep, Store};
use harena_sdk::{ClientId, Contents, EntityId, Sweep, Trace, warn};
use harena_shared::{GameType, Item, Random, movement};
use serde::{Deserialize, Serialize};

use crate::admin::Admin;
use crate::bots::Commons;
use crate::client::absent::Absentees;
use crate::client::{Clients, spectate};
use crate::closures::Closures;
use crate::combat::sprees::Sprees;
use crate::combat::{Hit, HitFlags};
use crate::entity::{Entities, Entity, Importance};
use crate::intermission::Phase;
use crate::locations::Location;
use crate::log::Log;
use crate::notices::Known;
use crate::objectives::Objective;
use crate::rounds::Round;
use crate::targets::Chain;
use crate::targets::remap::Remaps;
use crate::teams::Sides;
use crate::votes::Votes;
use crate::warmup::Warmup;
use crate::{Cvars, Rule, Rules};

/// Everything that has happened in a match.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub level: Level,
    pub entities: Entities,
    pub clients: Clients,
}

impl State {
    /// An empty match that starts at level time `time`.
    pub fn new(time: i32, seed: u32, game_type: GameType) -> Self {
        let random = Random::new(seed);
        let level = Level {
            time,
            previous_time: time,
            start_time: time,
            game_type,
            random,
            bots: Commons::new(time),
            ..Level::default()
        };
        Self { level, entities: Entities::default(), clients: Clients::default() }
    }
}

/// What concerns the whole match. Times are level times, in milliseconds.
#[derive(Debug, Default, Serialize, Deserialize)]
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
    /// What it is waiting for, if it has yet to begin.
    pub warmup: Option<Warmup>,
    /// The round, in a game type that has them.
    pub round: Option<Round>,
    /// What the teams fight over.
    pub objectives: Vec<Objective>,
    /// The map's named places.
    pub locations: Vec<Location>,
    /// The source of all chance.
    pub random: Random,
    /// The connected clients: players by falling score, then spectators, then those still loading.
    pub ranking: Vec<ClientId>,
    /// What mods [keep](Rules::keep) for the whole match.
    pub data: Store,
    pub(crate) sides: Sides,
    /// The ranking has been sorted again since the last frame.
    pub(crate) ranked_anew: bool,
    #[serde(skip)]
    pub(crate) known_settings: Known,
    pub(crate) models: Vec<String>,
    pub(crate) sounds: Vec<String>,
    pub(crate) items_in_use: BTreeSet<Item>,
    /// The triggers that hurt.
    pub(crate) hazards: Vec<EntityId>,
    pub(crate) bots: Commons,
    pub(crate) closures: Closures,
    /// A bot has played in this match.
    pub(crate) had_bots: bool,
    pub(crate) absentees: Absentees,
    pub(crate) warned_of_loop: bool,
    pub(crate) sprees: Sprees,
    /// The engine's clock at the end of the last frame.
    #[serde(skip)]
    pub(crate) frame_clock: i32,
    pub(crate) votes: Votes,
    pub(crate) admin: Admin,
    pub(crate) remaps: Remaps,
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

    /// The game type's rules, then those that mods added.
    pub fn active_rules(&self) -> impl Iterator<Item = &'a dyn Rule> + use<'a> {
        self.rules.active(self.level.game_type)
    }

    /// The rule of this type, with its cvars, for code that has no `self` to reach it by.
    ///
    /// # Panics
    /// If the mod has not added one.
    pub fn rule<R: Rule>(&self) -> &'a R {
        self.rules.find().unwrap_or_else(|| panic!("the mod has added no rule {}", type_name::<R>()))
    }

    /// Lends the level's `T` to `work`, beside the world.
    ///
    /// # Panics
    /// If `work`, or a hook that it sets off, makes another `T` in the level's `data`, as one would be lost.
    pub fn with<T: Keep + Default, R>(&mut self, work: impl FnOnce(&mut T, &mut Self) -> R) -> R {
        let mut value = self.level.data.take().unwrap_or_default();
        let result = work(&mut value, self);
        assert!(self.level.data.get::<T>().is_none(), "{} was used while it was lent", type_name::<T>());
        self.level.data.insert(value);
        result
    }

    /// The seconds from the last frame to this one.
    pub fn frame_seconds(&self) -> f32 {
        (self.time - self.level.previous_time) as f32 / 1000.0
    }

    /// Whether this frame is the first of a new `period` of level time, in milliseconds. Below 1 it is
    /// every frame.
    pub fn passes(&self, period: i32) -> bool {
        let period = period.max(1);
        self.time / period != self.level.previous_time / period
    }

    /// Whether an entity is a player or a [creature](crate::Class::CREATURE), and is alive.
    pub fn is_alive(&self, id: EntityId) -> bool {
        match id.client() {
            Some(client) => self.clients[client].is_alive(),
            None => self.entities[id].is_creature() && self.entities[id].health > 0,
        }
    }

    /// Whether `other` is alive, and is somebody whom a player is [meant to fight](Rule::hostile).
    pub fn is_foe(&self, client: ClientId, other: EntityId) -> bool {
        other != client.entity()
            && self.is_alive(other)
            && self.active_rules().fold(true, |hostile, rule| rule.hostile(self, client, other, hostile))
    }

    /// Whether a hit only pushes a player, because a rule [spares](Rule::spares) them.
    pub fn spares(&self, victim: ClientId, hit: &Hit) -> bool {
        !hit.flags.contains(HitFlags::UNSTOPPABLE)
            && self.active_rules().any(|rule| rule.spares(self, victim, hit))
    }

    /// All the foes of a player, by rising number.
    pub fn foes(&self, client: ClientId) -> Vec<EntityId> {
        let players = self.clients.living().map(ClientId::entity);
        // Without a class of creatures there is no need to look through every slot.
        let slots =
            if self.rules.behaviours.values().any(|class| class.creature) { EntityId::COUNT } else { 0 };
        let others = self.entities.ids().take(slots).skip(ClientId::COUNT);
        players.chain(others).filter(|&other| self.is_foe(client, other)).collect()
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
        // Found out now, while the line that did it is fresh, and not when a reload would lose it.
        let check = |store: &Store| {
            if !store.is_empty()
                && let Some(name) = self.rules.schema.stranger_in(store)
            {
                panic!("the mod keeps a {name}, but its Mod::extend lacks rules.keep::<{name}>()");
            }
        };
        check(&self.level.data);
        for entity in self.entities.take_changed() {
            check(&entity.data);
            if entity.linked {
                self.server.publish_entity(&entity.state, entity.audience);
            }
        }
        for id in self.clients.take_changed() {
            let client = &self.clients[id];
            check(&client.data);
            check(&client.life.data);
            if client.in_match() {
                self.server
                    .publish_player(id, spectate::view(self.clients, id).as_ref().unwrap_or(&client.state));
            }
        }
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
