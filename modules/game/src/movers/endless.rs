//! Movers that nothing activates: they stand, turn or swing for the whole match.

use std::f32::consts::TAU;

use glam::Vec3;
use harena_sdk::Trajectory;
use harena_shared::prelude::*;

use crate::World;
use crate::entity::Entity;
use crate::map::Keys;

pub(crate) fn fixture(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)
}

pub(crate) fn rotating(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    // Angles are pitch, yaw and roll; the flags ask for roll or pitch.
    let turn = choose_axis(keys, [(4, Vec3::Z), (8, Vec3::X)], Vec3::Y) * keys.nonzero("speed", 100.0);
    entity.state.rotation = Trajectory::linear(Vec3::ZERO, turn, 0);
    entity.angles = entity.state.rotation.position_at(world.time);
    Ok(())
}

pub(crate) fn bobbing(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    let reach =
        choose_axis(keys, [(1, Vec3::X), (2, Vec3::Y)], Vec3::Z) * keys.number("height").unwrap_or(32.0);
    entity.state.position = swing(keys, entity.origin, reach, keys.nonzero("speed", 4.0));
    Ok(())
}

pub(crate) fn pendulum(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    let length = entity.bounds.min.z.abs().max(8.0);
    let period = TAU * (3.0 * length / world.cvars.gravity_now().max(1) as f32).sqrt();
    let reach = Vec3::Z * keys.number("speed").unwrap_or(30.0);
    entity.state.rotation = swing(keys, keys.angles(), reach, period);
    Ok(())
}

fn choose_axis(keys: &Keys, flagged: [(i32, Vec3); 2], default: Vec3) -> Vec3 {
    flagged.into_iter().find(|&(bit, _)| keys.flag(bit)).map_or(default, |(_, axis)| axis)
}

fn swing(keys: &Keys, middle: Vec3, reach: Vec3, seconds: f32) -> Trajectory {
    let period = (seconds * 1000.0) as i32;
    let phase = keys.number("phase").unwrap_or(0.0).fract();
    Trajectory::sine(middle, reach, (period as f32 * phase) as i32, period)
}
