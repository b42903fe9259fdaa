//! Angles in degrees. In a vector they are pitch (down is positive), yaw and roll.
//!
//! The steps in double precision are those of OpenArena's native game; prediction depends on them.

use std::f64::consts::PI;

use glam::Vec3;

/// The directions of something turned by a set of angles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Basis {
    /// Where it faces.
    pub forward: Vec3,
    /// To its right.
    pub right: Vec3,
    /// Through its top.
    pub up: Vec3,
}

/// The directions of something turned by `angles`.
pub fn basis(angles: Vec3) -> Basis {
    let [(sin_pitch, cos_pitch), (sin_yaw, cos_yaw), (sin_roll, cos_roll)] = angles.to_array().map(sin_cos);
    let level_right = Vec3::new(sin_yaw, -cos_yaw, 0.0);
    // Mixes the unrolled up and right vectors, multiplying from the left.
    let rolled = |up: f32, right: f32| {
        let lean = up * sin_pitch;
        Vec3::new(
            lean * cos_yaw + right * level_right.x,
            lean * sin_yaw + right * level_right.y,
            up * cos_pitch,
        )
    };
    Basis {
        forward: Vec3::new(cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch),
        right: rolled(-sin_roll, cos_roll),
        up: rolled(cos_roll, sin_roll),
    }
}

/// Where something turned by `angles` faces.
pub fn forward(angles: Vec3) -> Vec3 {
    basis(angles).forward
}

/// The axes of a model or a view turned by `angles`: forward, left and up.
pub fn axes(angles: Vec3) -> [Vec3; 3] {
    let Basis { forward, right, up } = basis(angles);
    [forward, -right, up]
}

/// The angles that face along `vector`: pitch from -360 to 0, yaw from 0 to 360, and no roll.
pub fn from_vector(vector: Vec3) -> Vec3 {
    let turn = |opposite: f32, adjacent: f32| {
        let angle = (f64::from(opposite).atan2(adjacent.into()) * 180.0 / PI) as f32;
        if angle < 0.0 { angle + 360.0 } else { angle }
    };
    if vector.x == 0.0 && vector.y == 0.0 {
        return Vec3::new(if vector.z > 0.0 { -90.0 } else { -270.0 }, 0.0, 0.0);
    }
    Vec3::new(-turn(vector.z, vector.truncate().length()), turn(vector.y, vector.x), 0.0)
}

/// An angle in 65,536ths of a turn, from 0 to 65,535.
pub fn to_short(degrees: f32) -> i32 {
    (degrees * 65536.0 / 360.0) as i32 & 0xFFFF
}

/// The degrees in some 65,536ths of a turn.
pub fn from_short(short: i32) -> f32 {
    (f64::from(short) * (360.0 / 65536.0)) as f32
}

/// The same angle from 0 up to 360, cut to 16 bits.
pub fn wrap(degrees: f32) -> f32 {
    from_short((f64::from(degrees) * (65536.0 / 360.0)) as i32 & 0xFFFF)
}

/// The same angle from -180 to 180, cut to 16 bits.
pub fn signed(degrees: f32) -> f32 {
    let wrapped = wrap(degrees);
    if wrapped > 180.0 { wrapped - 360.0 } else { wrapped }
}

/// `a - b` the short way round, from -180 to 180.
pub fn difference(a: f32, b: f32) -> f32 {
    let turn = (a - b) % 360.0;
    if turn.abs() > 180.0 { turn - 360.0_f32.copysign(turn) } else { turn }
}

/// The angle `fraction` of the short way from `from` to `to`.
pub fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + fraction * difference(to, from)
}

/// [`lerp`] for pitch, yaw and roll.
pub fn lerp_all(from: Vec3, to: Vec3, fraction: f32) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| lerp(from[axis], to[axis], fraction)))
}

/// A unit vector at right angles to the unit vector `direction`; the same one in game and cgame.
pub fn perpendicular(direction: Vec3) -> Vec3 {
    let axis = Vec3::AXES[direction.abs().min_position()];
    let inverse = 1.0 / direction.length_squared();
    (axis - direction * inverse * (direction.dot(axis) * inverse)).normalize_or_zero()
}

fn sin_cos(degrees: f32) -> (f32, f32) {
    let radians = f64::from((f64::from(degrees) * (PI * 2.0 / 360.0)) as f32);
    (radians.sin() as f32, radians.cos() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_and_directions_convert_both_ways() {
        let direction = Vec3::new(-2.0, -3.0, 6.0) / 7.0;
        let [forward, left, up] = axes(from_vector(direction).with_z(30.0));
        assert!(forward.abs_diff_eq(direction, 1e-6) && forward.cross(left).abs_diff_eq(up, 1e-6));
        assert!(perpendicular(direction).dot(direction).abs() < 1e-6);
    }

    #[test]
    fn turns_take_the_short_way() {
        assert_eq!([difference(10.0, 350.0), lerp(350.0, 10.0, 0.25), signed(270.0)], [20.0, 355.0, -90.0]);
        assert_eq!(to_short(-90.0), 0xC000);
    }
}
