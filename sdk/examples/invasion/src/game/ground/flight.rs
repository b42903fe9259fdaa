//! Being in the air: jumping, falling, and being thrown.

use harena_sdk::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::walk::Footing;
use super::{BODY, STEEP, Terrain, level};

/// A jump leaves the ground this fast, and so clears what a player's does.
const JUMP_SPEED: f32 = 290.0;
/// About how long that jump lasts, in seconds.
const JUMP_TIME: f32 = 0.7;

/// The motion of a body in the air.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Flight {
    /// Units a second.
    pub velocity: Vec3,
    /// Near the top of its arc and after, it makes for the air above this point at this speed.
    steering: Option<(Vec3, f32)>,
}

impl Flight {
    /// A flight that is left to itself.
    pub fn thrown(velocity: Vec3) -> Self {
        Self { velocity, steering: None }
    }

    /// A jump that comes down at `aim`, or below it.
    pub fn jump(from: Vec3, aim: Vec3) -> Self {
        Self::thrown(Vec3::Z * JUMP_SPEED).steered(aim, (level(aim - from).length() / JUMP_TIME).max(140.0))
    }

    /// The same flight, bent towards `aim` as a player bends one with the keys.
    pub fn steered(self, aim: Vec3, speed: f32) -> Self {
        Self { steering: Some((aim, speed)), ..self }
    }

    /// Flies on for some seconds, sliding along walls. The result has a ground once it has landed.
    pub fn advance(&mut self, terrain: &mut impl Terrain, from: Vec3, seconds: f32) -> Footing {
        if let Some((aim, speed)) = self.steering.filter(|_| self.velocity.z <= JUMP_SPEED) {
            self.velocity = (level(aim - from) / seconds).clamp_length_max(speed).with_z(self.velocity.z);
        }
        // Half before and half after gives the same arc at any frame rate.
        let pull = terrain.gravity() * seconds / 2.0;
        self.velocity.z -= pull;
        let (mut origin, mut left) = (from, seconds);
        for _ in 0..3 {
            let trace = terrain.sweep(origin, origin + self.velocity * left, BODY);
            if trace.all_solid {
                return Footing { origin, ground: trace.entity };
            }
            (origin, left) = (trace.end, left * (1.0 - trace.fraction));
            if trace.fraction == 1.0 {
                break;
            }
            if trace.normal.z >= STEEP && self.velocity.z <= 0.0 {
                return Footing { origin, ground: trace.entity };
            }
            self.velocity -= trace.normal * (self.velocity.dot(trace.normal) * 1.001);
        }
        self.velocity.z -= pull;
        Footing { origin, ground: None }
    }
}

#[cfg(test)]
mod tests {
    use harena_sdk::glam::vec3;

    use super::super::yard::{START, Yard};
    use super::*;

    fn landing(mut yard: Yard, mut flight: Flight) -> Option<Vec3> {
        let mut origin = START;
        (0..100).find_map(|_| {
            let next = flight.advance(&mut yard, origin, 0.05);
            origin = next.origin;
            next.ground.map(|_| origin.round())
        })
    }

    #[test]
    fn a_jump_gets_onto_a_crate_and_down_a_cliff_but_not_up_one() {
        let onto = |height: i32| {
            let yard = Yard::default()
                .block([-99, -99, -400], [40, 99, 0])
                .block([40, -99, -400], [200, 99, height]);
            landing(yard, Flight::jump(START, vec3(70.0, 0.0, 0.0))).map(|origin| origin.z - 24.0)
        };
        assert_eq!([onto(40), onto(-300), onto(100)], [Some(40.0), Some(-300.0), Some(0.0)]);
    }

    #[test]
    fn a_throw_straight_up_is_steered_onto_a_tower() {
        let (tower, top) = (Yard::new().block([60, -200, 0], [400, 200, 200]), vec3(100.0, 0.0, 224.0));
        assert_eq!(landing(tower, Flight::thrown(Vec3::Z * 620.0).steered(top, 280.0)), Some(top));
    }
}
