//! A monster: an entity that thinks ten times a second, and moves in every frame.
//!
//! In a thought it uses its `senses`, its `mind` chooses a clip and a goal, and a beat of that clip is played,
//! whose cue may be one of its `deeds`. Its `legs` then carry it towards the goal at the clip's pace.

pub mod clips;
mod deeds;
mod legs;
mod mind;
mod progress;
mod senses;
pub mod species;
mod wounds;

use std::fmt;

use harena_game::combat::Hit;
use harena_game::entity::Entity;
use harena_game::map::Keys;
use harena_game::{Class, World, effects};
use harena_sdk::game::Audience;
use harena_sdk::glam::Vec3;
use harena_sdk::{Contents, EntityId};
use harena_shared::{Animation, EntityKind, Event};
use serde::{Deserialize, Serialize};

use self::clips::{Animator, BEAT, Clip};
use self::legs::Legs;
use self::mind::Mind;
pub use self::species::Species;
use self::wounds::Wounds;
use super::ground::BODY;

/// What a monster has beyond its entity.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Monster {
    /// What it is.
    pub species: Species,
    /// The health that it began with.
    pub full_health: i32,
    animator: Animator,
    mind: Mind,
    legs: Legs,
    wounds: Wounds,
}

impl Monster {
    /// Brings a monster into the match, unless there is no slot for it.
    pub fn spawn(
        world: &mut World,
        species: Species,
        health: i32,
        origin: Vec3,
        yaw: f32,
    ) -> Option<EntityId> {
        let mut entity = Entity::custom(Self::new(world, species, health, origin), origin);
        entity.angles.y = yaw;
        embody(world, &mut entity, species, health);
        effects::show(world, origin, Event::PLAYER_TELEPORT_IN, 0);
        world.spawn(entity)
    }

    /// The monsters that are alive.
    pub fn living(world: &World) -> Vec<EntityId> {
        let mut monsters = world.entities.of_class::<Self>();
        monsters.retain(|&id| world.entities[id].health > 0);
        monsters
    }

    /// Sends it after the players, wherever they are. Returns whether it was idle.
    pub fn rouse(&mut self) -> bool {
        !std::mem::replace(&mut self.mind.hunting, true)
    }

    fn new(world: &World, species: Species, full_health: i32, post: Vec3) -> Self {
        Self { species, full_health, mind: Mind::at(post, world.time), ..Self::default() }
    }
}

impl Class for Monster {
    const NAME: &str = "monster";
    const CREATURE: bool = true;

    /// A map places one with the keys `species` and, if it likes, `health`.
    fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<Option<Self>, String> {
        let name = keys.text("species").unwrap_or_default();
        let species = Species::named(name).ok_or_else(|| Species::unknown(name))?;
        let health = keys.integer("health", species.breed().health).clamp(1, 1_000_000);
        embody(world, entity, species, health);
        Ok(Some(Self::new(world, species, health, entity.origin)))
    }

    fn think(&mut self, world: &mut World, id: EntityId) {
        world.entities[id].think_at = Some(world.time + BEAT);
        self.suffer(world, id);
        if world.entities[id].health > 0 {
            self.decide(world, id);
        }
        let (pace, cue) = self.animator.beat(self.species.breed());
        self.legs.speed = pace * self.species.breed().speed;
        self.perform(world, id, cue);
    }

    fn frame(&mut self, world: &mut World, id: EntityId) {
        self.travel(world, id);
    }

    fn hurt(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        self.take_hit(world, id, hit);
    }

    fn die(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        self.collapse(world, id, hit);
    }
}

/// Its species and what it is doing, as in `ghoul chasing`.
impl fmt::Display for Monster {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doing = match self.animator.clip() {
            Clip::Stand if self.mind.hunting => "waiting",
            Clip::Stand => "standing",
            Clip::Walk => "patrolling",
            Clip::Alert => "noticing",
            Clip::Run => "chasing",
            Clip::Attack(_) => "attacking",
            Clip::Flinch => "flinching",
            Clip::Die => "dead",
        };
        write!(out, "{} {doing}", self.species.breed().name)
    }
}

/// Gives an entity, which has its place and angles, the body of a monster.
fn embody(world: &mut World, entity: &mut Entity, species: Species, health: i32) {
    (entity.health, entity.vulnerable) = (health, true);
    (entity.bounds, entity.contents) = (BODY, Contents::BODY);
    // The radar shows monsters through walls.
    entity.audience = Audience::Everybody;
    // Out of step with the others, so that a pack neither marches nor thinks all in one frame.
    entity.think_at = Some(world.time + world.level.random.below(3 * BEAT as usize) as i32);
    entity.step_to(entity.origin, entity.angles, Vec3::ZERO);

    let (state, breed) = (&mut entity.state, species.breed());
    state.kind = EntityKind::ACTOR.0;
    (state.model, state.generic) = (effects::costume(world, breed.costume), breed.size);
    state.weapon = breed.gun.map_or(0, |(weapon, _)| weapon.0);
    (state.legs_anim, state.torso_anim) = (Animation::LegsIdle.wire(), Animation::TorsoStand.wire());
}
