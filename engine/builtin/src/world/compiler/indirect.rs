//! Light from the sky, and light that has bounced.
//!
//! It changes slowly, so it is measured at few spots. Each casts its rays once and remembers where they land,
//! after which a further bounce is only a sum.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::chart::{Lattice, Spot};
use super::faces::Skin;
use super::rays::{self, Rays};
use crate::world::materials::Textures;
use crate::world::sky;

const SPACING: f32 = 36.0;
/// From each spot. Neighbours take different directions and are then blended, which makes it four times as many.
const RAYS: usize = 10;
const BOUNCES: usize = 3;

/// The light that leaves every surface.
pub struct Glow<'a> {
    skin: &'a Skin,
    rays: &'a Rays<'a>,
    spots: Vec<Lattice<Option<Spot>>>,
    leaving: Vec<Vec<Vec3>>,
}

/// What a spot sees.
#[derive(Default)]
pub struct Outlook {
    sky: Vec3,
    /// A chart and one of its spots.
    surfaces: Vec<(u16, u16)>,
}

impl<'a> Glow<'a> {
    /// Also returns the indirect light that falls on each chart, given the direct light at its `texels`.
    pub fn settle(
        skin: &'a Skin,
        rays: &'a Rays,
        textures: &Textures,
        texels: &[(Lattice<Option<Spot>>, Lattice<Vec3>)],
    ) -> (Self, Vec<Lattice<Vec3>>) {
        let spots: Vec<_> = skin.charts.par_iter().map(|chart| chart.spots(SPACING)).collect();
        let direct: Vec<_> =
            spots.par_iter().zip(texels).map(|(spots, it)| average(spots, &it.0, &it.1)).collect();
        let mut arriving: Vec<_> = spots.iter().map(|spots| spots.map(|_, _| Vec3::ZERO)).collect();
        let mut glow = Self { skin, rays, spots, leaving: Vec::new() };
        let outlooks: Vec<_> = glow.spots.par_iter().map(|spots| glow.survey(spots)).collect();
        for _ in 0..BOUNCES {
            let leaving =
                (&skin.charts, &direct, &arriving).into_par_iter().map(|(chart, direct, arriving)| {
                    let albedo = textures.albedo(chart.material);
                    direct
                        .iter()
                        .zip(&arriving.values)
                        .map(|(direct, indirect)| (direct + indirect) * albedo)
                        .collect()
                });
            glow.leaving = leaving.collect();
            let gathered = glow.spots.par_iter().zip(&outlooks).map(|(spots, outlooks)| {
                spots.map(|index, spot| spot.map(|_| glow.sum(&outlooks[index]) / RAYS as f32)).smoothed()
            });
            arriving = gathered.collect();
        }
        (glow, arriving)
    }

    pub fn look(&self, position: Vec3, directions: impl Iterator<Item = Vec3>) -> Outlook {
        let mut outlook = Outlook { sky: Vec3::ZERO, surfaces: Vec::with_capacity(RAYS) };
        for direction in directions {
            match self.rays.cast(position, direction) {
                None => outlook.sky += sky::light(direction),
                Some(hit) => {
                    outlook.surfaces.extend(self.skin.side_charts[hit.solid][hit.side].map(|chart| {
                        (
                            chart as u16,
                            self.spots[chart].nearest(self.skin.charts[chart].place(hit.position)) as u16,
                        )
                    }))
                }
            }
        }
        outlook
    }

    /// The light along all of an outlook's rays.
    pub fn sum(&self, outlook: &Outlook) -> Vec3 {
        let leaving = |&(chart, spot): &(u16, u16)| self.leaving[usize::from(chart)][usize::from(spot)];
        outlook.sky + outlook.surfaces.iter().map(leaving).sum::<Vec3>()
    }

    fn survey(&self, spots: &Lattice<Option<Spot>>) -> Vec<Outlook> {
        let fan = rays::fan(4 * RAYS);
        let look = |index, spot: Spot| {
            let share = fan.iter().copied().skip(spots.phase(index)).step_by(4);
            self.look(spot.position, share.map(rays::about(spot.normal)))
        };
        spots.map(|index, spot| spot.map(|spot| look(index, spot)).unwrap_or_default()).values
    }
}

/// For each of the `coarse` spots, the mean light of the texels that are nearest to it.
fn average(
    coarse: &Lattice<Option<Spot>>,
    texels: &Lattice<Option<Spot>>,
    light: &Lattice<Vec3>,
) -> Vec<Vec3> {
    let mut sums = vec![Vec4::ZERO; coarse.values.len()];
    for (spot, light) in texels.values.iter().zip(&light.values) {
        if let Some(spot) = spot {
            sums[coarse.nearest(spot.place)] += light.extend(1.0);
        }
    }
    sums.into_iter().map(|sum| sum.truncate() / sum.w.max(1.0)).collect()
}
