//! What teams fight over: flags, obelisks, skulls and points.
//!
//! A game type lists its objectives in [`Level::objectives`](crate::Level::objectives) and keeps them up to
//! date. Bots play by that list, so they also play a mod's game type that fills it.

use glam::Vec3;
use harena_sdk::{ClientId, EntityId};
use harena_shared::{ItemKind, Team};
use serde::{Deserialize, Serialize};

use crate::{World, entity};

/// One thing to take, hold, destroy or defend.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Objective {
    /// What it is.
    pub kind: Kind,
    /// Whose it is, or who holds a point; [`Team::Free`] for nobody.
    pub team: Team,
    /// What players call a point. It is empty for the rest.
    pub name: String,
    /// Where it stands, or returns to.
    pub home: Vec3,
    /// What to touch or shoot, unless it is carried.
    pub entity: Option<EntityId>,
    /// What has become of it.
    pub state: State,
}

/// What an objective is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// The enemy's is carried to one's own while that is at home, and a neutral one to the enemy's base.
    Flag,
    /// Where the other team brings the neutral flag.
    Base,
    /// The other team shoots it.
    Obelisk,
    /// Where the other team brings skulls.
    Receptacle,
    /// Where skulls appear.
    Generator,
    /// Left by one of `team`. The other team collects it, and its own destroys it.
    Skull,
    /// It is held by whoever touched it last.
    Point,
}

/// What has become of an objective.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum State {
    /// It is in its place.
    Home,
    /// A player has it.
    Carried(ClientId),
    /// It lies somewhere.
    Dropped,
    /// It is out of play for now.
    Absent,
}

impl Objective {
    /// An entity as an objective whose home is where it is now.
    pub fn new(world: &World, kind: Kind, team: Team, entity: EntityId) -> Self {
        let home = world.entities[entity].origin;
        Self { kind, team, name: String::new(), home, entity: Some(entity), state: State::Home }
    }

    /// Where it is now.
    pub fn place(&self, world: &World) -> Vec3 {
        match (self.state, self.entity) {
            (State::Carried(carrier), _) => world.clients[carrier].state.origin,
            (_, Some(entity)) => world.entities[entity].origin,
            (_, None) => self.home,
        }
    }
}

/// The first objective of a kind that is a team's.
pub fn find<'w>(world: &'w World, kind: Kind, team: Team) -> Option<&'w Objective> {
    world.level.objectives.iter().find(|objective| objective.kind == kind && objective.team == team)
}

/// The flag that a player carries.
pub fn carried_by<'w>(world: &'w World, id: ClientId) -> Option<&'w Objective> {
    world.level.objectives.iter().find(|objective| objective.state == State::Carried(id))
}

/// The home of an entity, if it is an objective that stands there.
pub(crate) fn home_of(world: &World, id: EntityId) -> Option<Vec3> {
    let mut all = world.level.objectives.iter();
    all.find(|it| it.entity == Some(id) && it.state != State::Dropped).map(|it| it.home)
}

/// How many skulls a player carries.
pub fn skulls(world: &World, id: ClientId) -> i32 {
    if find(world, Kind::Generator, Team::Free).is_some() { world.clients[id].state.generic } else { 0 }
}

/// Whether a player has a flag or skulls.
pub(crate) fn is_laden(world: &World, id: ClientId) -> bool {
    carried_by(world, id).is_some() || skulls(world, id) > 0
}

/// The control points.
pub(crate) fn points<'w>(world: &'w World) -> impl Iterator<Item = &'w Objective> {
    world.level.objectives.iter().filter(|objective| objective.kind == Kind::Point)
}

/// Has a living player let go of any flag or skulls, as before a teleport that would be a short cut.
pub fn drop_carried(world: &mut World, id: ClientId) {
    world.active_rules().for_each(|rule| rule.let_go(world, id));
}

/// A player has reached an item. Returns whether it is of a team game, and so the game type's business.
pub(crate) fn touch(world: &mut World, item: EntityId, player: ClientId) -> bool {
    let entity::Kind::Item(pickup) = world.entities[item].kind else { return false };
    if !world.rules.items.get(pickup.item).is_some_and(|spec| matches!(spec.kind, ItemKind::Team(_))) {
        return false;
    }
    if let Some(index) = world.level.objectives.iter().position(|objective| objective.entity == Some(item))
        && world.clients[player].is_alive()
        && !world.level.phase.shows_scores()
        && world.active_rules().all(|rule| rule.pickup(world, player, pickup.item) == crate::Verdict::Allow)
    {
        world.active_rules().any(|rule| rule.reach(world, player, index));
    }
    true
}
