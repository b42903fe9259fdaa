//! When a bot uses its holdable, and where it lays mines.

use glam::Vec3;
use harena_sdk::EntityId;
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Holdable, Stat, Weapon, mask};
use serde::{Deserialize, Serialize};

use super::mind::Turn;
use super::senses::Senses;
use super::{arsenal, footing};
use crate::objectives::{self, Kind};

/// How near the kamikaze is sure to kill, and how far it hurts.
const DEADLY: f32 = 450.0;
const BLAST: f32 = 720.0;
/// How far from itself a guard lays mines, at the least and at the most, and how far from its post. Within 500
/// units of its team's flag, a mine soon expires.
const THROW: (f32, f32) = (220.0, 560.0);
const MINEFIELD: f32 = 560.0;
/// For how many milliseconds a bot keeps at a spot, and how long it then leaves off.
const SOWING: i32 = 2000;
const FALLOW: i32 = 6000;

/// A guard's mining of the ground around its post.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Minelayer {
    /// The spot, and how many mines the bot had when it chose that.
    spot: Option<(Vec3, i32)>,
    since: i32,
}

impl Minelayer {
    /// Where to put a mine now, for a bot that stands undisturbed at `post`.
    pub fn spot(&mut self, turn: &mut Turn, post: Option<Vec3>) -> Option<Vec3> {
        let (me, mines) = (turn.me, turn.me.ammo(Weapon::PROX_LAUNCHER));
        let post = post.filter(|_| arsenal::is_loaded(turn.world.rules, &me, Weapon::PROX_LAUNCHER));
        self.spot.take_if(|&mut (_, had)| post.is_none() || mines < had || turn.time - self.since > SOWING);
        if let Some(post) = post.filter(|_| self.since == 0 || turn.time - self.since > FALLOW) {
            let offset = footing::turned(Vec3::X, turn.random().unit() * std::f32::consts::TAU) * MINEFIELD;
            let above = turn.world.ray(me.eye(), post + offset + Vec3::Z * 32.0, mask::SOLID, None).end;
            let ground = turn.world.ray(above, above - Vec3::Z * 200.0, mask::SOLID, None);
            let fits = ground.normal.z > 0.7 && (THROW.0..THROW.1).contains(&ground.end.distance(me.origin));
            if fits {
                (self.spot, self.since) = (Some((ground.end, mines)), turn.time);
            }
        }
        self.spot.map(|(spot, _)| spot)
    }
}

pub(super) fn needs_holdable(turn: &mut Turn, senses: &Senses) -> bool {
    let me = turn.me;
    let failing = me.health() * 5 < me.stat(Stat::MAX_HEALTH) * 2;
    let hurt = me.health() < me.stat(Stat::MAX_HEALTH) * 3 / 4;
    let fighting = senses.in_sight().is_some();
    match turn.world.rules.items.holdable_of(&me) {
        Holdable::NONE | Holdable::PORTAL => false,
        Holdable::MEDKIT => failing,
        Holdable::TELEPORTER => {
            let doomed = me.velocity.z < -700.0 && !footing::is_safe(turn.world, me.origin);
            doomed || failing && (fighting || turn.is_burning()) && !objectives::is_laden(turn.world, turn.id)
        }
        Holdable::KAMIKAZE => is_worth_dying(turn, senses, failing),
        // The sphere roots its user, and makes a mine that sticks to one deadly.
        Holdable::INVULNERABILITY => {
            let free =
                !objectives::is_laden(turn.world, turn.id) && !me.flags().contains(EntityFlags::TICKING);
            free && me.ground().is_some() && (fighting && hurt || is_at_obelisk(turn, senses))
        }
        // Whatever a mod's does, it is meant for a fight.
        _ => fighting && hurt,
    }
}

/// Whether the kamikaze would cost the enemy more than the bot's own side.
fn is_worth_dying(turn: &Turn, senses: &Senses, failing: bool) -> bool {
    if senses.in_sight().is_none_or(|foe| foe.point.distance(turn.me.origin) > DEADLY) {
        return false;
    }
    let world = &*turn.world;
    let stake =
        |id: EntityId| if id.client().is_some_and(|id| objectives::is_laden(world, id)) { 4 } else { 1 };
    let balance = turn.scene.figures.iter().map(|figure| {
        match (world.is_foe(turn.id, figure.id), figure.origin.distance(turn.me.origin)) {
            (true, ..DEADLY) => stake(figure.id),
            (false, ..BLAST) => -stake(figure.id),
            _ => 0,
        }
    });
    balance.sum::<i32>() + i32::from(failing) + 4 * i32::from(is_at_obelisk(turn, senses)) > 0
}

fn is_at_obelisk(turn: &Turn, senses: &Senses) -> bool {
    senses.in_sight().is_some_and(|foe| {
        foe.point.distance(turn.me.origin) < DEADLY
            && turn
                .world
                .level
                .objectives
                .iter()
                .any(|it| it.kind == Kind::Obelisk && it.entity == Some(foe.id))
    })
}
