//! How loud a point in the world is in each ear.

use glam::Vec3;

/// The gain of one sound at full volume, which leaves room for a second.
pub const FULL_GAIN: f32 = 127.0 / 256.0;

/// A sound is at full volume within this many units.
const FULL_VOLUME_RANGE: f32 = 80.0;
/// Beyond that it fades in a straight line to nothing over this many.
const FADE_RANGE: f32 = 1250.0;
/// A camera further than this from its player is watching, not looking through their eyes.
const FIRST_PERSON_RANGE: f32 = 48.0;
/// A moving sound is shifted in pitch once it is this many times nearer than it will be in a second.
const DOPPLER_RATIO: f32 = 10.0;
const HIGHEST_PITCH: f32 = 50.0;

/// The ears.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Listener {
    /// The entity they belong to. In first person, its sounds come from no direction.
    pub entity: u16,
    /// Where they are.
    pub origin: Vec3,
    /// Forward, left and up.
    pub axes: [Vec3; 3],
}

impl Default for Listener {
    fn default() -> Self {
        Self { entity: 0, origin: Vec3::ZERO, axes: Vec3::AXES }
    }
}

impl Listener {
    /// The left and right gain of a sound at `point`. Numbers that make no sense give silence.
    pub(crate) fn gains(&self, point: Vec3) -> [f32; 2] {
        let offset = point - self.origin;
        let fade = 1.0 - ((offset.length() - FULL_VOLUME_RANGE) / FADE_RANGE).clamp(0.0, 1.0);
        let leftward = offset.normalize_or_zero().dot(self.axes[1]).clamp(-1.0, 1.0);
        let gains = [1.0 + leftward, 1.0 - leftward].map(|side| FULL_GAIN * fade * side / 2.0);
        gains.map(|gain| if gain.is_nan() { 0.0 } else { gain })
    }

    /// The factor on the pitch of a sound at `point`, if it is shifted.
    ///
    /// This is Quake III's Doppler effect, not nature's: the pitch shoots up as a missile passes within a tenth
    /// of a second's flight, coming or going, which is the whistle of a near miss.
    pub(crate) fn doppler(&self, point: Vec3, velocity: Vec3) -> Option<f32> {
        let (now, later) = (self.origin.distance(point), self.origin.distance(point + velocity));
        let pitch = (later / (now * DOPPLER_RATIO)).powi(2);
        (pitch > 1.0).then_some(pitch.min(HIGHEST_PITCH))
    }

    /// Whether a sound that `entity` makes, at `point` if that is known, is the listener's own.
    pub(crate) fn is_source_of(&self, entity: u16, point: Option<Vec3>) -> bool {
        entity == self.entity && point.is_none_or(|point| point.distance(self.origin) <= FIRST_PERSON_RANGE)
    }
}
