//! Light that comes straight from the sun or from a lamp.

use glam::Vec3;

use super::chart::{Chart, Lattice, Spot};
use super::rays::{self, FAR, Rays};
use super::scene::Lamp;
use crate::world::sky;

/// How many rays settle a texel at the edge of a shadow.
const EDGE_RAYS: usize = 8;
/// Half of the sun's width, in radians. It is larger than life, for soft shadows.
const SUN_RADIUS: f32 = 0.012;
const FLAME_RADIUS: f32 = 5.0;
/// A lamp's light has halved at this distance.
const LAMP_CORE: f32 = 72.0;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Sun,
    Lamp(&'a Lamp),
}

impl<'a> Source<'a> {
    pub fn all(lamps: &'a [Lamp]) -> impl Iterator<Item = Self> {
        [Self::Sun].into_iter().chain(lamps.iter().map(Self::Lamp))
    }

    /// The way to it, and the light that would reach `position` if nothing were in that way.
    pub fn light(self, position: Vec3) -> (Vec3, Vec3) {
        let Self::Lamp(lamp) = self else { return (sky::SUN, sky::SUNLIGHT) };
        let (direction, distance) = (lamp.position - position).normalize_and_length();
        let fade = (1.0 - distance * distance / (lamp.reach * lamp.reach)).max(0.0);
        (direction, lamp.color * fade * fade / (1.0 + distance * distance / (LAMP_CORE * LAMP_CORE)))
    }

    /// Whether one point of it, at most 1 from its middle, shines on `position`.
    pub fn reaches(self, position: Vec3, offset: Vec3, rays: &Rays) -> bool {
        match self {
            Self::Sun => !rays.is_blocked(position, sky::SUN + offset * SUN_RADIUS, FAR),
            Self::Lamp(lamp) => {
                !rays.is_blocked(position, lamp.position + offset * FLAME_RADIUS - position, 1.0)
            }
        }
    }

    fn is_near(self, chart: &Chart) -> bool {
        let Self::Lamp(lamp) = self else { return true };
        chart.nearest(lamp.position).distance(lamp.position) < lamp.reach
    }
}

pub fn gather(chart: &Chart, spots: &Lattice<Option<Spot>>, lamps: &[Lamp], rays: &Rays) -> Lattice<Vec3> {
    let (mut total, scatter) = (spots.map(|_, _| Vec3::ZERO), rays::fan(EDGE_RAYS));
    for source in Source::all(lamps).filter(|source| source.is_near(chart)) {
        let unshaded = spots.map(|_, spot| {
            let (direction, light) = source.light(spot?.position);
            Some(light * direction.dot(spot?.normal)).filter(|light| light.x > 0.002)
        });
        let lit = spots.map(|index, spot| {
            unshaded.values[index].and(spot).map(|spot| source.reaches(spot.position, Vec3::ZERO, rays))
        });
        for (index, sum) in total.values.iter_mut().enumerate() {
            let (Some(spot), Some(light)) = (spots.values[index], unshaded.values[index]) else { continue };
            let sees = |&(ray, &offset): &(usize, &Vec3)| {
                let moved = spot.place + scatter[ray * 3 % EDGE_RAYS].truncate() * spots.step * 0.9;
                let position = chart.spot(moved, 1.0).unwrap_or(spot).position;
                source.reaches(position, rays::about(source.light(position).0)(offset), rays)
            };
            let neighbours = lit.around(index);
            *sum += match [true, false].map(|state| neighbours.contains(&Some(state))) {
                [true, true] => {
                    light * scatter.iter().enumerate().filter(sees).count() as f32 / EDGE_RAYS as f32
                }
                [true, false] => light,
                [false, _] => Vec3::ZERO,
            };
        }
    }
    total
}
