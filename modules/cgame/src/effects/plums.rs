//! The points that float up from where the viewer scored them.

use std::f32::consts::TAU;

use glam::Vec3;
use harena_sdk::graphics::{Color, Entity};

use super::show::progress;
use super::{Show, sprite};
use crate::events::Occurrence;
use crate::{Stage, assets};

pub(super) const MINUS: &str = "gfx/2d/numbers/minus_32b";

const DIGIT_WIDTH: f32 = 8.0;

/// How far below the last one a plum starts, if both would be at one height. It is also hidden from this near.
const SPACING: f32 = 20.0;

pub(crate) fn award(stage: &mut Stage, at: &Occurrence) {
    if at.state.other_entity != stage.state.player.client || !stage.settings.score_plums.get() {
        return;
    }
    let crowded =
        stage.effects.last_plum.replace(at.origin.z).is_some_and(|z| (z - at.origin.z).abs() <= SPACING);
    let origin = if crowded { at.origin - Vec3::Z * SPACING } else { at.origin };
    stage.effects.start(Show { value: at.state.time, ..Show::new(origin, stage.state.time, 4000, draw) });
}

fn draw(stage: &mut Stage, plum: &Show, age: i32) {
    let (eye, gone) = (stage.state.camera.eye.origin, progress(age, 0, plum.life));
    let risen = plum.origin + Vec3::Z * (10.0 + 100.0 * gone);
    let left = (eye - risen).cross(Vec3::Z).normalize_or_zero();
    let middle = risen - left * (10.0 + 20.0 * (gone * TAU).sin());
    if middle.distance(eye) < SPACING {
        return;
    }

    let color = color_of(plum.value).faded((4.0 * (1.0 - gone)).min(1.0));
    let mut origin = middle + left * DIGIT_WIDTH * (1.0 - signs(plum.value).count() as f32 / 2.0);
    for sign in signs(plum.value) {
        if let Some(shader) = stage.media.shader(sign) {
            stage.scene.add(&Entity { color, ..sprite(shader, origin, DIGIT_WIDTH / 2.0, 0.0) });
        }
        origin += left * DIGIT_WIDTH;
    }
}

/// The shaders that spell a number, from the right.
fn signs(number: i32) -> impl Iterator<Item = &'static str> {
    let rests = std::iter::successors(Some(number.unsigned_abs()), |&rest| (rest >= 10).then_some(rest / 10));
    rests.map(|rest| assets::DIGITS[rest as usize % 10]).chain((number < 0).then_some(MINUS))
}

fn color_of(points: i32) -> Color {
    match points {
        ..0 => Color::rgb(255, 17, 17),
        0..2 => Color::WHITE,
        2..10 => Color::rgb(0, 255, 0),
        10..20 => Color::rgb(255, 255, 0),
        20..50 => Color::rgb(0, 0, 255),
        50.. => Color::rgb(255, 0, 255),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_is_spelled() {
        assert_eq!(signs(-10).collect::<Vec<_>>(), [assets::DIGITS[0], assets::DIGITS[1], MINUS]);
        assert_eq!([0, 9, i32::MIN].map(|number| signs(number).count()), [1, 1, 11]);
    }
}
