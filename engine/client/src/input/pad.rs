//! A gamepad's sticks as keys with a strength, and its layout.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::Key;

/// Each stick's left, right, up and down, the left stick first.
const STICKS: RangeInclusive<u16> = 355..=362;
/// The shoulders, the cross and the sticks, which repeat in a menu.
const STEERING: RangeInclusive<u16> = 349..=362;

/// In a menu a stick is a key from this tilt on, and lets go a little sooner, so that a tremor is no tap.
const MENU_TILT: f32 = 0.5;
const SLACK: f32 = 0.1;

/// The milliseconds until a held key first repeats, and between repeats.
const REPEAT_DELAY: i32 = 400;
const REPEAT_INTERVAL: i32 = 90;

/// What a gamepad does until any of its keys is bound.
pub const LAYOUT: [(&str, &str); 20] = [
    ("PAD0_LEFTSTICK_UP", "+forward"),
    ("PAD0_LEFTSTICK_DOWN", "+back"),
    ("PAD0_LEFTSTICK_LEFT", "+moveleft"),
    ("PAD0_LEFTSTICK_RIGHT", "+moveright"),
    ("PAD0_RIGHTSTICK_UP", "+lookup"),
    ("PAD0_RIGHTSTICK_DOWN", "+lookdown"),
    ("PAD0_RIGHTSTICK_LEFT", "+left"),
    ("PAD0_RIGHTSTICK_RIGHT", "+right"),
    ("PAD0_RIGHTTRIGGER", "+attack"),
    ("PAD0_LEFTTRIGGER", "+moveup"),
    ("PAD0_A", "+moveup"),
    ("PAD0_B", "+movedown"),
    ("PAD0_X", "+button2"),
    ("PAD0_Y", "+button3"),
    ("PAD0_LEFTSHOULDER", "weapprev"),
    ("PAD0_RIGHTSHOULDER", "weapnext"),
    ("PAD0_RIGHTSTICK_CLICK", "+zoom"),
    ("PAD0_BACK", "+scores"),
    ("PAD0_DPAD_UP", "vote yes"),
    ("PAD0_DPAD_DOWN", "vote no"),
];

/// One of a gamepad's two sticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stick {
    /// The one that moves, unless it is bound otherwise.
    Left,
    /// The one that looks.
    Right,
}

#[derive(Default)]
pub(crate) struct Pad {
    /// For each of [`STICKS`], from 0 to 1.
    tilts: [f32; 8],
    is_down: [bool; 8],
    /// The key that repeats, and the milliseconds until it does.
    repeating: Option<(Key, i32)>,
}

impl Pad {
    /// Moves a stick to `position`, with y downwards. Returns the keys that go down or come up by that.
    pub fn tilt(&mut self, stick: Stick, position: Vec2, dead_zone: f32, in_match: bool) -> Vec<(Key, bool)> {
        // The zone is round, and what is left of the travel covers the whole range, so that fine aim is possible.
        let travel = ((position.length().min(1.0) - dead_zone) / (1.0 - dead_zone)).max(0.0);
        let Vec2 { x, y } = position.normalize_or_zero() * travel;
        let mut changes = Vec::new();
        for (index, tilt) in (stick as usize * 4..).zip([-x, x, -y, y]) {
            let slack = if self.is_down[index] { SLACK } else { 0.0 };
            let is_down = tilt > if in_match { 0.0 } else { MENU_TILT - slack };
            self.tilts[index] = tilt.max(0.0);
            if std::mem::replace(&mut self.is_down[index], is_down) != is_down {
                changes.push((Key(STICKS.start() + index as u16), is_down));
            }
        }
        changes
    }

    /// How far `key` is tilted, if it is a stick's.
    pub fn tilt_of(&self, key: Key) -> Option<f32> {
        self.tilts.get(usize::from(key.0.checked_sub(*STICKS.start())?)).copied()
    }

    /// Notes a key that has gone down in a menu.
    pub fn hold(&mut self, key: Key) {
        self.repeating = STEERING.contains(&key.0).then_some((key, REPEAT_DELAY));
    }

    /// The key that repeats after `elapsed` more milliseconds, if it `is_held` still.
    pub fn repeat(&mut self, elapsed: i32, is_held: impl FnOnce(Key) -> bool) -> Option<Key> {
        let (key, left) = self.repeating.take().filter(|(key, _)| is_held(*key))?;
        self.repeating = Some((key, if left > elapsed { left - elapsed } else { REPEAT_INTERVAL }));
        (left <= elapsed).then_some(key)
    }
}

/// The keyboard's key that does the same in a menu that knows no gamepad.
pub fn on_keyboard(key: Key) -> Key {
    match key.0 {
        340 => Key::ENTER,
        341 | 346 => Key::ESCAPE,
        351 | 357 => Key::UP,
        352 | 358 => Key::DOWN,
        353 | 355 => Key::LEFT,
        354 | 356 => Key::RIGHT,
        _ => key,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> Key {
        Key::named(name).unwrap()
    }

    #[test]
    fn a_stick_does_nothing_in_its_dead_zone_and_starts_from_nothing_outside_it() {
        let (mut pad, up) = (Pad::default(), key("PAD0_RIGHTSTICK_UP"));

        assert_eq!(pad.tilt(Stick::Right, Vec2::new(0.1, -0.1), 0.2, true), []);
        assert_eq!(pad.tilt(Stick::Right, Vec2::new(0.0, -0.6), 0.2, true), [(up, true)]);
        assert!((pad.tilt_of(up).unwrap() - 0.5).abs() < 1e-6);
        assert_eq!(pad.tilt(Stick::Right, Vec2::NAN, 0.2, true), [(up, false)]);
    }

    #[test]
    fn in_a_menu_a_tremor_is_one_press_and_holding_repeats() {
        let (mut pad, left) = (Pad::default(), key("PAD0_LEFTSTICK_LEFT"));
        let tremor = [0.3, 0.55, 0.45, 0.55].map(|x| pad.tilt(Stick::Left, Vec2::new(-x, 0.0), 0.0, false));
        assert_eq!(tremor.concat(), [(left, true)]);

        pad.hold(left);
        assert_eq!((0..60).filter_map(|_| pad.repeat(10, |_| true)).count(), 3);
        assert_eq!((pad.repeat(1000, |_| false), on_keyboard(left)), (None, Key::LEFT));
    }
}
