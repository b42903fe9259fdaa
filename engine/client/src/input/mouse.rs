//! From the mouse's counts to a frame's aim, on Quake III's scale.

use glam::Vec2;
use harena_console::Cvars;

use crate::settings::Settings;

#[derive(Default)]
pub(crate) struct Mouse {
    /// The counts since the last frame.
    pub counts: Vec2,
    earlier: Vec2,
}

impl Mouse {
    /// The counts of a frame of `elapsed` milliseconds, filtered, accelerated and scaled by the sensitivity.
    pub fn take(&mut self, cvars: &Cvars, settings: &Settings, elapsed: i32) -> Vec2 {
        let (controls, number) = (&settings.controls, |id| cvars[id].float());
        let latest = std::mem::take(&mut self.counts);
        let earlier = std::mem::replace(&mut self.earlier, latest);
        let counts = if cvars[controls.mouse_filter].bool() { earlier.midpoint(latest) } else { latest };

        let (sensitivity, acceleration) = (number(settings.sensitivity), number(controls.acceleration));
        let speed = counts / elapsed.clamp(1, 200) as f32;
        if acceleration == 0.0 || !cvars[controls.acceleration_style].bool() {
            return counts * (sensitivity + speed.length() * acceleration);
        }
        let offset = number(controls.acceleration_offset);
        let gain = |speed: f32| {
            if speed == 0.0 { 0.0 } else { (speed.abs() / offset).powf(acceleration).copysign(speed) }
        };
        (counts + speed.map(gain) * offset) * sensitivity
    }
}

#[cfg(test)]
mod tests {
    use harena_console::Rights;

    use super::*;

    /// The aim in two frames of 10 ms, of which the first has the counts.
    fn aim(changes: &[(&str, &str)], counts: [f32; 2]) -> [[f32; 2]; 2] {
        let mut cvars = Cvars::new();
        let settings = Settings::declare(&mut cvars);
        changes.iter().for_each(|(name, value)| _ = cvars.set(name, value, Rights::Operator).unwrap());
        let mut mouse = Mouse { counts: counts.into(), ..Mouse::default() };
        [(); 2].map(|()| mouse.take(&cvars, &settings, 10).into())
    }

    #[test]
    fn both_styles_of_acceleration_and_the_filter_have_quakes_numbers() {
        let power = [("cl_mouseAccel", "2"), ("cl_mouseAccelStyle", "1")];

        assert_eq!(aim(&[], [30.0, -40.0]), [[150.0, -200.0], [0.0; 2]]);
        assert_eq!(aim(&[("cl_mouseAccel", "0.2")], [30.0, -40.0]), [[180.0, -240.0], [0.0; 2]]);
        assert_eq!(aim(&power, [-100.0, 0.0]), [[-600.0, 0.0], [0.0; 2]]);
        assert_eq!(aim(&[("m_filter", "1")], [30.0, 0.0]), [[75.0, 0.0]; 2]);
    }
}
