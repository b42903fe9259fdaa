//! The spread of pellets and bullets. It follows from a seed, so both sides work out the same.

use glam::Vec3;

use crate::angles::{self, Basis};

/// The pellets in a blast.
pub const PELLETS: usize = 11;

const RANGE: f32 = 8192.0 * 16.0;
/// How far a pellet strays each way over a sixteenth of the range.
const SPREAD: f32 = 700.0;

/// Where each pellet would end. `muzzle`, `direction` and `seed` are the position, `origin2` and argument of
/// [`Event::SHOTGUN`](crate::Event::SHOTGUN).
pub fn pattern(muzzle: Vec3, direction: Vec3, mut seed: i32) -> [Vec3; PELLETS] {
    let forward = direction.normalize_or_zero();
    let right = angles::perpendicular(forward);
    let up = forward.cross(right);
    let mut stray = || (draw(&mut seed) * 2.0 - 1.0) * SPREAD * 16.0;
    std::array::from_fn(|_| muzzle + forward * RANGE + right * stray() + up * stray())
}

/// Where a bullet would end that strays by up to `spread` over 8,192 units. A player's `seed` is the low byte
/// of the time of the command that fired.
pub fn bullet(muzzle: Vec3, aim: &Basis, spread: f32, mut seed: i32) -> Vec3 {
    let (sin, cos) = (draw(&mut seed) * std::f32::consts::TAU).sin_cos();
    let [up, right] = [sin, cos].map(|share| share * (draw(&mut seed) * 2.0 - 1.0) * spread * 16.0);
    muzzle + aim.forward * RANGE + aim.right * right + aim.up * up
}

/// The next number of a pattern, from 0 up to 1.
fn draw(seed: &mut i32) -> f32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(1);
    (*seed & 0xFFFF) as f32 / 65536.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_pellets_that_openarena_gives() {
        let [first, second, ..] = pattern(Vec3::ZERO, Vec3::X * 4096.0, 7);
        assert_eq!(
            [first, second],
            [Vec3::new(RANGE, -2746.6797, -4818.994), Vec3::new(RANGE, -1505.957, 10654.15)]
        );
    }
}
