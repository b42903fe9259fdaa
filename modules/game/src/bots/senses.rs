//! Whom a bot sees and hears, and which of them it takes for its foe.

use glam::Vec3;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Powerup, angles, mask};
use serde::{Deserialize, Serialize};

use super::character::Trait;
use super::mind::Turn;
use super::scene::{self, Figure};
use crate::objectives;

/// How many lines of sight one look tests for new foes.
const SIGHT_LINES: usize = 3;
/// Anybody this near is noticed, even from behind or invisible.
const PRESENCE: f32 = 100.0;
/// Milliseconds between looks for a more pressing foe than the one in sight.
const SECOND_LOOK: i32 = 500;
/// For how many milliseconds a bot remembers a foe out of sight, a noise, and who hurt it.
const FOE_MEMORY: i32 = 6000;
const NOISE_MEMORY: i32 = 5000;
const PAIN_MEMORY: i32 = 2000;
/// A foe who comes back into sight within this many milliseconds is no surprise.
const BLINK: i32 = 1000;
/// This near a thing that it is to destroy, a bot has eyes for nothing else.
const SIEGE: f32 = 1100.0;
/// How deep into fog the most alert bot sees. Gunfire shows twice as far.
const FOG_DEPTH: f32 = 1100.0;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Senses {
    pub foe: Option<Contact>,
    /// Where and when it last heard a foe that it could not see.
    noise: Option<(Vec3, i32)>,
    /// Who last hurt it, and when.
    attacker: Option<(EntityId, i32)>,
    /// A bit for each entity, by its number modulo 64, that was behind a wall. The others get their turn
    /// first.
    hidden: u64,
    next_search: i32,
}

/// A foe, as it was last seen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Contact {
    pub id: EntityId,
    /// The part of it that showed.
    pub point: Vec3,
    pub velocity: Vec3,
    pub in_sight: bool,
    /// How much fog veils it, from 0 to 1.
    pub haze: f32,
    pub seen_at: i32,
    /// When the bot gets over its surprise.
    pub ready_at: i32,
}

impl Senses {
    pub fn in_sight(&self) -> Option<&Contact> {
        self.foe.as_ref().filter(|foe| foe.in_sight)
    }

    pub fn is_calm(&self, time: i32) -> bool {
        self.foe.is_none() && self.recent_attacker(time).is_none()
    }

    /// Where a foe was heard not long ago.
    pub fn noise(&self, time: i32) -> Option<Vec3> {
        self.noise.filter(|&(_, then)| time - then < NOISE_MEMORY).map(|(place, _)| place)
    }

    /// Where a foe may show itself at any moment.
    pub fn concern(&self, time: i32) -> Option<Vec3> {
        self.foe.filter(|foe| time - foe.seen_at < BLINK).map(|foe| foe.point)
    }

    pub fn feel(&mut self, attacker: EntityId, time: i32) {
        if self.recent_attacker(time) != Some(attacker) {
            (self.hidden, self.next_search) = (0, time);
        }
        self.attacker = Some((attacker, time));
    }

    /// Keeps an eye on the foe, and looks for a more pressing one. `quarry` counts as a foe whatever it is.
    pub fn look(&mut self, turn: &mut Turn, grudge: Option<ClientId>, quarry: Option<EntityId>) {
        self.foe.take_if(|foe| !is_target(turn, foe.id, quarry) || turn.time - foe.seen_at > FOE_MEMORY);
        if let Some(foe) = &mut self.foe {
            foe.track(turn);
        }
        if self.in_sight().is_none() || turn.time >= self.next_search {
            self.next_search = turn.time + SECOND_LOOK;
            self.search(turn, grudge, quarry);
        }
    }

    fn recent_attacker(&self, time: i32) -> Option<EntityId> {
        self.attacker.filter(|&(_, then)| time - then < PAIN_MEMORY).map(|(id, _)| id)
    }

    fn search(&mut self, turn: &mut Turn, grudge: Option<ClientId>, quarry: Option<EntityId>) {
        let (attacker, current) = (self.recent_attacker(turn.time), self.foe.map(|foe| foe.id));
        let spite = 1.0 - 0.4 * turn.character.get(Trait::VENGEFULNESS);
        let world = &*turn.world;
        let thing = quarry.filter(|&id| !world.is_alive(id));
        // The lowest is the most pressing.
        let rank = |id: EntityId, distance: f32| match Some(id) {
            _ if world.entities[id].state.has_powerup(Powerup::INVULNERABILITY) => distance * 10.0,
            // Whoever gets to an obelisk has little time, and wastes none on its guards.
            _ if Some(id) == thing => distance * if distance < SIEGE { 0.02 } else { 1.0 },
            id if id == quarry => distance * 0.3,
            _ if id.client().is_some_and(|id| objectives::is_laden(world, id)) => distance * 0.3,
            id if id == attacker => distance * 0.4,
            id if id == grudge.map(ClientId::entity) => distance * spite,
            _ => distance,
        };
        let watch = Watch::new(turn);
        let bar = self.in_sight().map_or(f32::MAX, |foe| 0.6 * rank(foe.id, foe.point.distance(watch.eye)));

        let thing = thing.map(|id| Figure::of(id, &turn.world.entities[id], 0.0));
        let mut suspects: Vec<_> = (turn.scene.figures.iter().chain(&thing))
            .filter(|figure| Some(figure.id) != current && self.hidden & bit(figure.id) == 0)
            .filter_map(|figure| {
                let distance = figure.origin.distance(watch.eye);
                let heard = [attacker, quarry.filter(|_| thing.is_some())].contains(&Some(figure.id))
                    || watch.hears(figure, distance);
                let rank = rank(figure.id, distance);
                let noticed = rank < bar && (heard || watch.might_see(figure, distance));
                (noticed && is_target(turn, figure.id, quarry)).then_some((rank, figure, heard))
            })
            .collect();
        suspects.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        for &(_, figure, heard) in suspects.iter().take(SIGHT_LINES) {
            // Either part may be all that shows, so they take turns.
            let part = turn.random().below(2);
            if let Some(sight) = showing(turn, figure.id, part) {
                let alarm = if self.in_sight().is_some() || heard { 0.6 } else { 1.0 };
                self.foe = Some(Contact::new(turn, figure.id, sight, alarm));
                self.hidden = 0;
                return;
            }
            self.hidden |= bit(figure.id);
            if heard && self.noise.is_none_or(|(_, then)| turn.time - then > BLINK) {
                self.noise = Some((figure.origin, turn.time));
            }
        }
        if suspects.len() <= SIGHT_LINES {
            self.hidden = 0;
        }
    }
}

impl Contact {
    /// `surprise` is the share of its reaction time that the bot needs.
    fn new(turn: &Turn, id: EntityId, (point, haze): (Vec3, f32), surprise: f32) -> Self {
        // The files' times are far longer than anybody takes, and nobody takes none.
        let reaction = 150.0 + 400.0 * turn.character.get(Trait::REACTION_TIME);
        Self {
            id,
            point,
            velocity: scene::velocity(&turn.world.entities[id], turn.time),
            in_sight: true,
            haze,
            seen_at: turn.time,
            ready_at: turn.time + (reaction * surprise) as i32,
        }
    }

    fn track(&mut self, turn: &mut Turn) {
        let entity = &turn.world.entities[self.id];
        let vanished = entity.state.has_powerup(Powerup::INVISIBILITY) && {
            let figure = Figure::of(self.id, entity, 0.0);
            figure.origin.distance(turn.me.origin) > figure.noise.max(4.0 * PRESENCE)
        };
        let parts = if vanished { 0 } else { 1 + usize::from(self.in_sight) };
        match (0..parts).find_map(|part| showing(turn, self.id, part)) {
            Some(sight) if turn.time - self.seen_at < BLINK => {
                *self = Self { ready_at: self.ready_at, ..Self::new(turn, self.id, sight, 0.0) };
            }
            Some(sight) => *self = Self::new(turn, self.id, sight, 0.5),
            None => self.in_sight = false,
        }
    }
}

/// The reach of a bot's eyes and ears.
struct Watch {
    eye: Vec3,
    facing: Vec3,
    /// The cosine of half its field of view.
    edge: f32,
    range: f32,
    hearing: f32,
    spares_typists: bool,
}

impl Watch {
    fn new(turn: &Turn) -> Self {
        let alertness = turn.character.get(Trait::ALERTNESS);
        Self {
            eye: turn.me.eye(),
            facing: angles::forward(turn.me.view_angles),
            // From 90 degrees to 150.
            edge: 0.71 - 0.45 * alertness,
            range: 900.0 + 4000.0 * alertness,
            hearing: 0.4 + 0.6 * alertness,
            spares_typists: turn.character.get(Trait::EASY_FRAGGER) < 0.5,
        }
    }

    fn hears(&self, figure: &Figure, distance: f32) -> bool {
        distance < (figure.noise * self.hearing).max(PRESENCE) && !(figure.typing && self.spares_typists)
    }

    fn might_see(&self, figure: &Figure, distance: f32) -> bool {
        distance < self.range
            && (figure.origin - self.eye).dot(self.facing) > self.edge * distance
            && !(figure.invisible && figure.noise < distance || figure.typing && self.spares_typists)
    }
}

fn is_target(turn: &Turn, id: EntityId, quarry: Option<EntityId>) -> bool {
    let (world, entity) = (&turn.world, &turn.world.entities[id]);
    match id.client() {
        Some(client) if world.clients[client].life.no_target => false,
        None if Some(id) == quarry => entity.vulnerable && (entity.health > 0 || !entity.is_creature()),
        _ => world.is_foe(turn.id, id),
    }
}

/// The middle of an entity, as `part` 0, or else its top, if no wall or fog hides that; and its haze.
fn showing(turn: &mut Turn, id: EntityId, part: usize) -> Option<(Vec3, f32)> {
    let (eye, area) = (turn.me.eye(), turn.world.entities[id].area());
    let point = if part == 0 { area.center() } else { area.center().with_z(area.max.z - 6.0) };
    // Most lines meet no fog, and so need one trace.
    let first = turn.world.ray(eye, point, mask::OPAQUE | Contents::FOG, None);
    let foggy = first.start_solid || first.fraction < 1.0 && first.contents.contains(Contents::FOG);
    let trace = if foggy { turn.world.ray(eye, point, mask::OPAQUE, None) } else { first };
    if trace.fraction < 1.0 && trace.entity != Some(id) {
        return None;
    }
    let haze = if foggy { haze(turn, id, point) } else { 0.0 };
    (haze < 1.0).then_some((point, haze))
}

/// The fog between a bot and an entity at `point`, as a share of what the bot can see through.
fn haze(turn: &mut Turn, id: EntityId, point: Vec3) -> f32 {
    let eye = turn.me.eye();
    let clear = [(eye, point), (point, eye)].map(|(from, to)| {
        let trace = turn.world.ray(from, to, Contents::FOG, None);
        if trace.start_solid { 0.0 } else { trace.fraction }
    });
    let flash = if turn.world.entities[id].state.flags().contains(EntityFlags::FIRING) { 2.0 } else { 1.0 };
    let reach = FOG_DEPTH * flash * (0.6 + 0.4 * turn.character.get(Trait::ALERTNESS));
    (1.0 - clear[0] - clear[1]).max(0.0) * eye.distance(point) / reach
}

fn bit(id: EntityId) -> u64 {
    1 << (id.0 % 64)
}
