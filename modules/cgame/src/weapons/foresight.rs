//! Showing the viewer's instant shots at once. That is right only on a server that judges them by what the
//! shooter saw, and the server's own report of them is then passed over.

use glam::Vec3;
use harena_sdk::{SurfaceFlags, Sweep};
use harena_shared::prelude::*;
use harena_shared::{Weapon, angles, mask, shotgun};

use super::{Surface, shots};
use crate::{Stage, prediction, world};

/// The bits of `cg_delag`.
const ALL: i32 = 1;
pub(super) const BULLETS: i32 = 2;
pub(super) const PELLETS: i32 = 4;
const BEAMS: i32 = 8;
pub(super) const SLUGS: i32 = 16;

/// How far a slug goes.
const RANGE: f32 = 8192.0;

/// How a shot that arrives at once goes. It must be as in the game.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Hitscan {
    /// One bullet.
    Bullet {
        /// The most that it strays over 8,192 units.
        spread: f32,
    },
    /// The shotgun's pattern.
    Pellets,
    /// Straight, and through players.
    Slug,
}

/// Whether this client shows a shot of client number `shooter` itself, given the bit of `cg_delag` for its sort.
pub(super) fn covers(stage: &Stage, shooter: i32, sort: i32) -> bool {
    stage.state.server.delag
        && shooter == stage.state.player.client
        && stage.settings.delag.get() & (ALL | sort) != 0
        && prediction::is_active(stage)
}

/// Shows the shot that the entity `shooter` has just fired, if that is the viewer's.
pub(super) fn fire(stage: &mut Stage, shooter: i32, weapon: Weapon, hitscan: Hitscan) {
    let (player, seed) = (&stage.state.player, stage.state.prediction.fired_at % 256);
    let (aim, viewer) = (angles::basis(player.view_angles), Some(player.entity()));
    // The game sends these as whole numbers, and so shoots from there.
    let muzzle = (player.eye() + aim.forward * shots::MUZZLE_DISTANCE).trunc();
    match hitscan {
        Hitscan::Bullet { spread } if covers(stage, shooter, BULLETS) => {
            let end = shotgun::bullet(muzzle, &aim, spread, seed);
            let trace = world::trace(&Sweep::ray(muzzle, end, mask::SHOT), viewer);
            if trace.fraction < 1.0 && !trace.surface.contains(SurfaceFlags::NO_IMPACT) {
                let victim = trace.entity.filter(|&hit| shots::bleeds(stage, hit));
                shots::show_bullet(stage, weapon, Some(muzzle), trace.end, trace.normal, victim);
            }
        }
        Hitscan::Pellets if covers(stage, shooter, PELLETS) => {
            shots::show_pellets(stage, muzzle, (aim.forward * 4096.0).trunc(), seed, viewer);
        }
        Hitscan::Slug if covers(stage, shooter, SLUGS) => {
            let trace = world::trace(&Sweep::ray(muzzle, muzzle + aim.forward * RANGE, mask::SOLID), viewer);
            let landed = trace.fraction < 1.0 && !trace.surface.contains(SurfaceFlags::NO_IMPACT);
            let wall = landed.then(|| Surface::wall(trace.end, trace.normal));
            shots::show_slug(stage, shooter, muzzle + aim.right * 4.0 - aim.up, trace.end, wall);
        }
        _ => {}
    }
}

/// Where the viewer's beam starts, and which way it goes. Without lag compensation it trails the crosshair, as
/// the one that hurts does, unless `cg_trueLightning` pulls it in.
pub(super) fn own_beam(stage: &Stage) -> (Vec3, Vec3) {
    let player = &stage.state.player;
    let truth = if covers(stage, player.client, BEAMS) { 1.0 } else { stage.settings.true_lightning.get() };
    let confirmed = prediction::blend(&stage.state.timeline, stage.state.time).view_angles;
    let aim = angles::forward(angles::lerp_all(confirmed, player.view_angles, truth.clamp(0.0, 1.0)));
    (player.eye() + aim * shots::MUZZLE_DISTANCE, aim)
}
