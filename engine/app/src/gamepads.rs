//! The system's gamepads, which all act as one.

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};
use glam::Vec2;
use harena_client::{Input, Key, Stick};
use harena_common::Common;

/// Buttons are named by their places on an Xbox pad, as in ioquake3.
const BUTTONS: [(Button, &str); 17] = [
    (Button::South, "PAD0_A"),
    (Button::East, "PAD0_B"),
    (Button::West, "PAD0_X"),
    (Button::North, "PAD0_Y"),
    (Button::Select, "PAD0_BACK"),
    (Button::Mode, "PAD0_GUIDE"),
    (Button::Start, "PAD0_START"),
    (Button::LeftThumb, "PAD0_LEFTSTICK_CLICK"),
    (Button::RightThumb, "PAD0_RIGHTSTICK_CLICK"),
    (Button::LeftTrigger, "PAD0_LEFTSHOULDER"),
    (Button::RightTrigger, "PAD0_RIGHTSHOULDER"),
    (Button::LeftTrigger2, "PAD0_LEFTTRIGGER"),
    (Button::RightTrigger2, "PAD0_RIGHTTRIGGER"),
    (Button::DPadUp, "PAD0_DPAD_UP"),
    (Button::DPadDown, "PAD0_DPAD_DOWN"),
    (Button::DPadLeft, "PAD0_DPAD_LEFT"),
    (Button::DPadRight, "PAD0_DPAD_RIGHT"),
];

/// How far a trigger is pulled when it counts as pressed, and when as let go again.
const TRIGGER_TRAVEL: (f32, f32) = (0.3, 0.2);

pub struct Gamepads {
    /// Unless the system has no way to ask.
    system: Option<Gilrs>,
    controls: Controls,
}

/// What is held and tilted, so that all can be let go when a pad is unplugged.
#[derive(Default)]
struct Controls {
    held: Vec<Key>,
    sticks: [Vec2; 2],
}

impl Gamepads {
    pub fn open(common: &mut Common) -> Self {
        // The client has a dead zone of its own, which the player sets.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let builder = builder.with_force_feedback(false);
        let system = builder.set_axis_to_btn(TRIGGER_TRAVEL.0, TRIGGER_TRAVEL.1).build();
        let system = system.map_err(|error| common.debug(format_args!("No gamepads: {error}"))).ok();
        Self { system, controls: Controls::default() }
    }

    /// What has happened since the last call.
    pub fn poll(&mut self, common: &mut Common) -> Vec<Input> {
        let Some(system) = &mut self.system else { return Vec::new() };
        let mut inputs = Vec::new();
        while let Some(event) = system.next_event().filter_ev(&axis_dpad_to_button, system) {
            // The filter reads what earlier events have left.
            system.update(&event);
            match event.event {
                EventType::ButtonPressed(button, _) => inputs.extend(self.controls.press(button)),
                EventType::ButtonReleased(button, _) => inputs.extend(self.controls.release(button)),
                EventType::AxisChanged(axis, value, _) => inputs.extend(self.controls.tilt(axis, value)),
                EventType::Connected => {
                    common.println(format_args!("Gamepad: {}", system.gamepad(event.id).name()));
                }
                EventType::Disconnected => inputs.extend(self.controls.let_go()),
                _ => {}
            }
        }
        inputs
    }
}

impl Controls {
    fn press(&mut self, button: Button) -> Option<Input> {
        let key = key(button).filter(|key| !self.held.contains(key))?;
        self.held.push(key);
        Some(Input::Press(key))
    }

    fn release(&mut self, button: Button) -> Option<Input> {
        let key = key(button)?;
        self.held.retain(|held| *held != key);
        Some(Input::Release(key))
    }

    fn tilt(&mut self, axis: Axis, value: f32) -> Option<Input> {
        let stick = match axis {
            Axis::LeftStickX | Axis::LeftStickY => Stick::Left,
            Axis::RightStickX | Axis::RightStickY => Stick::Right,
            _ => return None,
        };
        let position = &mut self.sticks[stick as usize];
        match axis {
            Axis::LeftStickX | Axis::RightStickX => position.x = value,
            _ => position.y = -value,
        }
        Some(Input::Tilt(stick, *position))
    }

    fn let_go(&mut self) -> impl Iterator<Item = Input> {
        let centred = [Stick::Left, Stick::Right].map(|stick| Input::Tilt(stick, Vec2::ZERO));
        std::mem::take(self).held.into_iter().map(Input::Release).chain(centred)
    }
}

fn key(button: Button) -> Option<Key> {
    BUTTONS.iter().find(|(known, _)| *known == button).and_then(|(_, name)| Key::named(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_button_is_a_key_of_the_pad() {
        assert!(BUTTONS.iter().all(|(button, _)| key(*button).is_some_and(|key| Key::PAD.contains(&key))));
    }

    #[test]
    fn an_unplugged_pad_leaves_nothing_held_or_tilted() {
        let mut controls = Controls::default();
        controls.press(Button::South);
        controls.press(Button::East);
        controls.release(Button::East);
        controls.tilt(Axis::RightStickX, 0.5);
        assert_eq!(
            controls.tilt(Axis::RightStickY, 1.0),
            Some(Input::Tilt(Stick::Right, Vec2::new(0.5, -1.0)))
        );

        let [left, right] = [Stick::Left, Stick::Right].map(|stick| Input::Tilt(stick, Vec2::ZERO));
        assert_eq!(controls.let_go().collect::<Vec<_>>(), [Input::Release(Key::PAD_A), left, right]);
    }
}
