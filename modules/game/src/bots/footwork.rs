//! How a bot moves in a fight, and out of the way of missiles.

use glam::Vec3;
use harena_sdk::game::navigation::{Hazard, Stride};
use harena_shared::prelude::*;
use serde::{Deserialize, Serialize};

use super::character::Trait;
use super::footing::level;
use super::mind::Turn;

/// The attack skill from which a bot moves in a fight at all, circles its foe, and does so unpredictably.
const MOVES: f32 = 0.2;
const CIRCLES: f32 = 0.4;
const JINKS: f32 = 0.7;
/// How many seconds ahead a bot sees a missile coming.
const FORESIGHT: f32 = 0.8;
/// Grenades farther off than this are no concern.
const GRENADE_RANGE: f32 = 600.0;
/// Whoever comes this near sets a mine off.
const MINE_REACH: f32 = 150.0;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Footwork {
    /// Which way it circles.
    leftwards: bool,
    crouched: bool,
    next_change: i32,
}

impl Footwork {
    /// The strides to try against a foe at `foe`, the best first.
    pub fn options(&mut self, turn: &mut Turn, foe: Vec3) -> Vec<Stride> {
        let (me, character) = (turn.me, turn.character);
        let skill = character.get(Trait::ATTACK_SKILL);
        if skill < MOVES {
            return Vec::new();
        }
        let mut jump = false;
        if turn.time >= self.next_change {
            let random = turn.random();
            let spell = if skill > JINKS { 300.0 + 900.0 * random.unit() } else { 1500.0 };
            self.leftwards ^= skill <= JINKS || random.chance(0.75);
            jump = random.chance(0.4 * character.get(Trait::JUMPER));
            self.crouched = !jump && random.chance(0.5 * character.get(Trait::CROUCHER));
            self.next_change = turn.time + spell as i32;
        }

        let (near, far) = turn.world.rules.arms.get(&me.weapon()).map_or((0.0, 0.0), |arm| arm.range);
        let advance = match foe.distance(me.origin) {
            distance if distance < near * 1.5 => -1.0,
            distance if distance > (far * 0.45).min(700.0) => 1.0,
            _ => 0.0,
        };
        let toward = level(foe - me.origin);
        let strafe = if skill < CIRCLES || far < 100.0 { 0.0 } else { 1.0 };
        let side = Vec3::Z.cross(toward) * if self.leftwards { strafe } else { -strafe };
        let ahead = toward * advance;
        let walks = [ahead + side, ahead - side, side, -side].map(|heading| Stride {
            heading: level(heading),
            jump: false,
            crouch: self.crouched,
        });
        let leap = jump.then_some(Stride { jump, ..walks[0] });
        leap.into_iter().chain(walks).filter(|stride| stride.heading != Vec3::ZERO).collect()
    }

    /// Goes on circling the way that has proved open.
    pub fn took(&mut self, turn: &Turn, foe: Vec3, heading: Vec3) {
        let leftwards = Vec3::Z.cross(foe - turn.me.origin).dot(heading) > 0.0;
        if std::mem::replace(&mut self.leftwards, leftwards) != leftwards {
            self.next_change = self.next_change.max(turn.time + 400);
        }
    }
}

/// The way out of the blast of a missile that the bot sees coming, or of a grenade at its feet.
pub(super) fn dodge(turn: &mut Turn) -> Option<Vec3> {
    let (origin, me) = (turn.me.origin, Some(turn.id.entity()));
    let away = turn.scene.threats.iter().find_map(|threat| {
        let offset = origin - threat.origin;
        if threat.lobbed {
            let near = offset.length() < threat.radius && threat.velocity.length() < 300.0;
            return near.then(|| level(offset));
        }
        let seconds = offset.dot(threat.velocity) / threat.velocity.length_squared().max(1.0);
        let miss = offset - threat.velocity * seconds;
        let coming =
            threat.source != me && (0.1..FORESIGHT).contains(&seconds) && miss.length() < threat.radius;
        let aside = level(Vec3::Z.cross(threat.velocity));
        coming.then(|| aside * aside.dot(miss + turn.me.velocity * 0.2).signum())
    })?;
    let wits = turn.character.get(Trait::ATTACK_SKILL) * (0.3 + 0.7 * turn.character.mastery);
    (away != Vec3::ZERO && turn.random().chance(wits)).then_some(away)
}

/// The grenades for a route to keep clear of, and if the bot is `wary`, the mines of its foes.
pub(super) fn hazards(turn: &Turn, wary: bool) -> Vec<Hazard> {
    let near = turn.scene.threats.iter().filter(|threat| {
        threat.lobbed
            && threat.velocity.length() < 300.0
            && threat.origin.distance(turn.me.origin) < GRENADE_RANGE
    });
    let grenades = near.map(|threat| Hazard { origin: threat.origin, radius: threat.radius });
    let spared = Some(turn.me.team().wire()).filter(|_| turn.world.level.game_type.has_teams());
    let mines = turn.scene.mines.iter().filter(|&&(origin, team)| {
        wary && Some(team) != spared
            && origin.distance(turn.me.origin) < GRENADE_RANGE * turn.character.mastery
    });
    grenades.chain(mines.map(|&(origin, _)| Hazard { origin, radius: MINE_REACH })).collect()
}
