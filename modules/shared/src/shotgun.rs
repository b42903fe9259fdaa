//! The spread of a shotgun blast. The server sends only a seed, so both sides work out the same pellets.

use glam::Vec3;

use crate::angles;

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
    let mut stray = || {
        seed = seed.wrapping_mul(69069).wrapping_add(1);
        ((seed & 0xFFFF) as f32 / 32768.0 - 1.0) * SPREAD * 16.0
    };
    std::array::from_fn(|_| muzzle + forward * RANGE + right * stray() + up * stray())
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
