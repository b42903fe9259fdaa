//! Functions that give the same bits on every platform, as those of `f32` do not. Angles are in radians.

use glam::Vec2;
pub use libm::{atan2f as atan2, cosf as cos, powf as pow, sinf as sin};

/// The unit vector `angle` anticlockwise from x.
pub fn direction(angle: f32) -> Vec2 {
    Vec2::new(cos(angle), sin(angle))
}

/// Eases from 0 where `value` is `from` to 1 where it is `to`. Either may be the greater.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The value `part` of the way from `from` to `to`.
pub fn mix(from: f32, to: f32, part: f32) -> f32 {
    from + (to - from) * part
}
