//! Shapes, as the distance from a place to their edge: negative inside.
//!
//! The `min` of two joins them, `max` intersects them, `a.max(-b)` cuts `b` out of `a`, `abs` gives the
//! outline, and subtracting a number fattens a shape and rounds its corners.

use glam::Vec2;

/// A disc.
pub fn circle(place: Vec2, centre: Vec2, radius: f32) -> f32 {
    place.distance(centre) - radius
}

/// A rectangle that reaches `half` each way from its centre.
pub fn rectangle(place: Vec2, centre: Vec2, half: Vec2) -> f32 {
    let beyond = (place - centre).abs() - half;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
}

/// A line with no width.
pub fn segment(place: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    let part = (place - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    place.distance(from + along * part.clamp(0.0, 1.0))
}

/// Any polygon whose edges do not cross.
pub fn polygon(place: Vec2, corners: &[Vec2]) -> f32 {
    let (mut distance, mut inside) = (f32::MAX, false);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        distance = distance.min(segment(place, from, to));
        let spans = (from.y > place.y) != (to.y > place.y);
        inside ^= spans && ((to - from).perp_dot(place - from) > 0.0) == (to.y > from.y);
    }
    if inside { -distance } else { distance }
}
