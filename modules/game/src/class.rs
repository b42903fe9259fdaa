//! Entities whose state and behaviour a mod supplies.

use std::borrow::Cow;
use std::collections::VecDeque;

use glam::Vec3;
use harena_sdk::save::{Keep, Store};
use harena_sdk::{ClientId, EntityId};
use serde::{Deserialize, Serialize};

use crate::World;
use crate::combat::Hit;
use crate::entity::{Entities, Entity, Kind};
use crate::map::Keys;

/// A class of entity. The value is one entity's own state, and is saved with the match.
///
/// While a hook runs, its entity lends it that state. Whatever happens to the entity meanwhile, such as being
/// caught in its own blast, is delivered when the hook returns.
///
/// ```
/// use harena_game::prelude::*;
///
/// /// Blows up half a second after it is shot to pieces.
/// #[derive(Serialize, Deserialize)]
/// struct Barrel {
///     lit_by: Option<ClientId>,
/// }
///
/// impl Class for Barrel {
///     const NAME: &str = "misc_barrel";
///
///     fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<Option<Self>, String> {
///         entity.state.model = effects::model(world, keys.text("model").ok_or("it has no model")?);
///         (entity.bounds, entity.contents) = (Item::BOUNDS, Contents::BODY);
///         (entity.health, entity.vulnerable) = (keys.integer("health", 20), true);
///         entity.audience = Audience::Nearby;
///         Ok(Some(Self { lit_by: None }))
///     }
///
///     fn die(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
///         self.lit_by = hit.attacker;
///         world.entities[id].think_at = Some(world.time + 500);
///     }
///
///     fn think(&mut self, world: &mut World, id: EntityId) {
///         let hit = Hit { attacker: self.lit_by, ..Hit::new(150, MeansOfDeath::GRENADE_SPLASH) };
///         combat::blast(world, world.entities[id].origin, 200.0, hit, None);
///         world.remove(id);
///     }
/// }
///
/// Rules::default().add_class::<Barrel>();
/// ```
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Class: Keep {
    /// Its classname, in lower case.
    const NAME: &str;

    /// Whether it is flesh, like a player: it bleeds, bots fight it, hits on it count, movers carry and crush
    /// it, and telefrags and hurt triggers reach it. All that holds only while it is `vulnerable`.
    const CREATURE: bool = false;

    /// Completes an entity of the map, which has its place and names. It is then linked. With `None` it is left
    /// out, and so it is with an error, which is printed as a warning.
    fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<Option<Self>, String> {
        Err("this class cannot be placed in a map".to_owned())
    }

    /// A frame passes. This comes before [`think`](Self::think).
    fn frame(&mut self, world: &mut World, id: EntityId) {}

    /// Its `think_at` has come, and has been cleared.
    fn think(&mut self, world: &mut World, id: EntityId) {}

    /// A living player is inside it, if it is made of trigger, or has run into it.
    fn touch(&mut self, world: &mut World, id: EntityId, player: ClientId) {}

    /// Something that targets it has fired, perhaps because of a player.
    fn activate(&mut self, world: &mut World, id: EntityId, activator: Option<ClientId>) {}

    /// It is `vulnerable`, and its `health` has been lowered by a hit that it survived or was dead before.
    fn hurt(&mut self, world: &mut World, id: EntityId, hit: &Hit) {}

    /// A hit has taken the last of its `health`. By default it vanishes.
    fn die(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        world.remove(id);
    }
}

/// What an entity of a [`Class`] holds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Custom {
    pub(crate) class: Cow<'static, str>,
    /// Empty while a hook has it.
    pub(crate) state: Store,
    /// No hurt trigger acts again before then.
    pub(crate) hurt_until: i32,
    #[serde(skip)]
    pub(crate) creature: bool,
    #[serde(skip)]
    waiting: VecDeque<Call>,
}

impl Entity {
    /// An entity of a class, which stands still and is sent to nobody until it is given more.
    pub fn custom<C: Class>(state: C, origin: Vec3) -> Self {
        Self::new(kind_of(state), origin)
    }

    /// Its state, if it is of this class and none of its hooks is running.
    pub fn class<C: Class>(&self) -> Option<&C> {
        let Kind::Custom(custom) = &self.kind else { return None };
        custom.state.get()
    }

    /// The same, to be changed.
    pub fn class_mut<C: Class>(&mut self) -> Option<&mut C> {
        self.custom_mut()?.state.find_mut()
    }

    /// Whether it is of this class.
    pub fn is<C: Class>(&self) -> bool {
        matches!(&self.kind, Kind::Custom(custom) if custom.class == C::NAME)
    }

    /// Whether it is vulnerable and of a class of [creatures](Class::CREATURE), alive or dead.
    pub fn is_creature(&self) -> bool {
        self.vulnerable && matches!(&self.kind, Kind::Custom(custom) if custom.creature)
    }

    pub(crate) fn custom_mut(&mut self) -> Option<&mut Custom> {
        let Kind::Custom(custom) = &mut self.kind else { return None };
        Some(custom)
    }
}

impl Entities {
    /// The entities of a class, by rising number.
    pub fn of_class<C: Class>(&self) -> Vec<EntityId> {
        self.iter().filter(|(_, entity)| entity.is::<C>()).map(|(id, _)| id).collect()
    }
}

/// A hook of a class, with its arguments.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Call {
    Frame,
    Think,
    Touch(ClientId),
    Activate(Option<ClientId>),
    Hurt(Hit),
    Die(Hit),
}

/// A class without its type.
#[derive(Clone, Copy)]
pub(crate) struct Behaviour {
    pub creature: bool,
    run: fn(&mut World, EntityId, Call),
}

impl Behaviour {
    pub fn of<C: Class>() -> Self {
        Self { creature: C::CREATURE, run: run::<C> }
    }
}

/// Runs a hook of an entity, if it is of a class.
pub(crate) fn call(world: &mut World, id: EntityId, call: Call) {
    let Kind::Custom(Custom { class, .. }) = &world.entities[id].kind else { return };
    let Some(behaviour) = world.rules.behaviours.get(&**class) else {
        panic!("the mod spawned a {class}, but its Mod::extend lacks rules.add_class for that");
    };
    (behaviour.run)(world, id, call);
}

pub(crate) fn build<C: Class>(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    if let Some(state) = C::build(world, keys, entity)? {
        (entity.kind, entity.linked) = (kind_of(state), true);
    }
    Ok(())
}

fn kind_of<C: Class>(value: C) -> Kind {
    let mut state = Store::default();
    state.insert(value);
    let (class, creature) = (C::NAME.into(), C::CREATURE);
    Kind::Custom(Custom { class, state, hurt_until: 0, creature, waiting: VecDeque::new() })
}

fn run<C: Class>(world: &mut World, id: EntityId, mut call: Call) {
    let Some(custom) = world.entities[id].custom_mut() else { return };
    let Some(mut state) = custom.state.take::<C>() else { return custom.waiting.push_back(call) };
    loop {
        match call {
            Call::Frame => state.frame(world, id),
            Call::Think => state.think(world, id),
            Call::Touch(player) => state.touch(world, id, player),
            Call::Activate(activator) => state.activate(world, id, activator),
            Call::Hurt(hit) => state.hurt(world, id, &hit),
            Call::Die(hit) => state.die(world, id, &hit),
        }
        // The hook may have removed the entity, and another may have its slot by now.
        let Some(custom) = world.entities[id].custom_mut().filter(|it| it.state.is_empty()) else { return };
        match custom.waiting.pop_front() {
            Some(next) => call = next,
            None => return custom.state.insert(state),
        }
    }
}
