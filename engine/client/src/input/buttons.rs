//! The `+forward` family of commands, the mouse, and the user commands that they make.

use std::collections::BTreeSet;

use harena_console::{Args, Commands, Cvars};
use harena_protocol::UserCommand;

use super::Key;
use super::mouse::Mouse;
use super::pad::Pad;
use crate::settings::Settings;

/// What can be held. The first are in the order of [`Control`], and `button0` to `button14` follow.
const CONTROLS: [(&str, &str); 13] = [
    ("forward", "Move forward"),
    ("back", "Move back"),
    ("moveleft", "Step left"),
    ("moveright", "Step right"),
    ("moveup", "Jump, or swim up"),
    ("movedown", "Crouch, or swim down"),
    ("left", "Turn left"),
    ("right", "Turn right"),
    ("lookup", "Look up"),
    ("lookdown", "Look down"),
    ("speed", "Walk; or run, with cl_run 0"),
    ("strafe", "Step instead of turning"),
    ("mlook", "Pitch the view with the mouse, with cl_freelook 0"),
];

#[derive(Clone, Copy)]
enum Control {
    Forward,
    Back,
    MoveLeft,
    MoveRight,
    MoveUp,
    MoveDown,
    Left,
    Right,
    LookUp,
    LookDown,
    Speed,
    Strafe,
    MouseLook,
}

const GAME_BUTTONS: usize = 15;
/// What the first of them do in the stock game.
const BUTTON_USES: [&str; 4] = ["Fire", "Show that the player is typing", "Use the item held", "Gesture"];

/// The steps that `j_yaw` and `j_pitch` count in a stick's full tilt.
const STICK_STEPS: f32 = 32767.0;

/// The bits of a user command's buttons that the engine sets itself.
const TALKING: i32 = 2;
const WALKING: i32 = 16;
const ANY_KEY: i32 = 2048;

/// What the keys and the mouse have done since the last user command, and where the player points.
#[derive(Default)]
pub(crate) struct Buttons {
    buttons: [Button; CONTROLS.len() + GAME_BUTTONS],
    pub mouse: Mouse,
    pub pad: Pad,
    /// In degrees, before the server's correction.
    pub pitch: f32,
    yaw: f32,
}

#[derive(Default)]
struct Button {
    /// The keys that hold it. `None` stands for the console.
    holders: BTreeSet<Option<Key>>,
    /// So that a tap between two frames is not lost.
    pressed: bool,
}

/// What else goes into a user command.
pub(crate) struct Moment {
    pub server_time: i32,
    pub elapsed: i32,
    pub weapon: u8,
    pub sensitivity: f32,
    /// Whether the console, a menu or the chat line has the keyboard.
    pub typing: bool,
    pub any_key: bool,
}

impl Buttons {
    pub fn declare(commands: &mut Commands) {
        let mut declare = |name: &str, help: &str| {
            commands.declare(&format!("+{name}"), help);
            commands.declare(&format!("-{name}"), &format!("End +{name}"));
        };
        CONTROLS.iter().for_each(|(name, help)| declare(name, help));
        declare("attack", "Fire");
        for number in 0..GAME_BUTTONS {
            declare(
                &format!("button{number}"),
                BUTTON_USES.get(number).unwrap_or(&"Hold one of the game's buttons"),
            );
        }
    }

    /// Runs `args` if it presses or releases a button, and returns whether it does.
    pub fn execute(&mut self, args: &Args) -> bool {
        let name = args.name().to_ascii_lowercase();
        let Some((sign @ ("+" | "-"), name)) = name.split_at_checked(1) else { return false };
        let Some(button) = index(name).map(|index| &mut self.buttons[index]) else { return false };
        let key = args.get(1).parse().ok().map(Key);
        if sign == "+" {
            button.holders.insert(key);
            button.pressed |= key.is_none_or(|key| self.pad.tilt_of(key).is_none());
        } else if key.is_none() {
            button.holders.clear();
        } else {
            button.holders.remove(&key);
        }
        true
    }

    /// Forgets where the player pointed, as for a new map.
    pub fn recenter(&mut self) {
        (self.pitch, self.yaw) = (0.0, 0.0);
    }

    /// The input for one frame.
    pub fn sample(&mut self, cvars: &Cvars, settings: &Settings, moment: &Moment) -> UserCommand {
        let number = |id| cvars[id].float();
        let running = self.is_on(Control::Speed) != cvars[settings.always_run].bool();
        let pace = if running { 127.0 } else { 64.0 };
        let hurry = if self.is_on(Control::Speed) { number(settings.angle_speed) } else { 1.0 };
        let seconds = moment.elapsed as f32 / 1000.0 * hurry;
        let mouse = self.mouse.take(cvars, settings, moment.elapsed) * moment.sensitivity;
        let stick = STICK_STEPS * number(settings.controls.pad_sensitivity) * moment.sensitivity;

        let mut forward = pace * self.axis(Control::Forward, Control::Back);
        let mut right = pace * self.axis(Control::MoveRight, Control::MoveLeft);
        let strafing = self.is_on(Control::Strafe);
        if strafing {
            right += mouse.x * number(settings.mouse_side) - pace * self.axis(Control::Left, Control::Right);
        } else {
            let speeds = [number(settings.yaw_speed), -stick * number(settings.controls.pad_yaw)];
            self.yaw += self.turn(Control::Left, Control::Right, speeds) * seconds
                - mouse.x * number(settings.mouse_yaw);
        }
        let speeds = [number(settings.pitch_speed), stick * number(settings.controls.pad_pitch)];
        let mut tilt = self.turn(Control::LookDown, Control::LookUp, speeds) * seconds;
        if !strafing && (self.is_on(Control::MouseLook) || cvars[settings.free_look].bool()) {
            tilt += mouse.y * number(settings.mouse_pitch);
        } else {
            forward -= mouse.y * number(settings.mouse_forward);
        }
        // Beyond a quarter turn in one frame, the server could take it for a turn the other way.
        self.pitch += tilt.clamp(-90.0, 90.0);
        [self.pitch, self.yaw] =
            [self.pitch, self.yaw].map(|angle| if angle.is_finite() { angle % 360.0 } else { 0.0 });

        let held = self.buttons[CONTROLS.len()..].iter().enumerate().filter(|(_, button)| button.is_on());
        let extra =
            [(moment.typing, TALKING), (!running, WALKING), (moment.any_key && !moment.typing, ANY_KEY)];
        let bits =
            held.map(|(bit, _)| 1 << bit).chain(extra.into_iter().filter_map(|(on, bit)| on.then_some(bit)));
        let command = UserCommand {
            server_time: moment.server_time,
            angles: [self.pitch, self.yaw, 0.0].map(|angle| (angle * 65536.0 / 360.0) as i32 & 0xFFFF),
            buttons: bits.fold(0, |all, bit| all | bit),
            weapon: moment.weapon,
            forward: forward.clamp(-127.0, 127.0) as i8,
            right: right.clamp(-127.0, 127.0) as i8,
            up: (pace * self.axis(Control::MoveUp, Control::MoveDown)) as i8,
        };
        self.buttons.iter_mut().for_each(|button| button.pressed = false);
        command
    }

    fn is_on(&self, control: Control) -> bool {
        self.buttons[control as usize].is_on()
    }

    /// The tilt of the stick that holds `control`, unless a key holds it too.
    fn tilt(&self, control: Control) -> Option<f32> {
        let button = &self.buttons[control as usize];
        let mut tilts = button.holders.iter().map(|key| self.pad.tilt_of((*key)?));
        tilts.try_fold(0.0, |most: f32, tilt| Some(most.max(tilt?))).filter(|_| !button.pressed)
    }

    fn axis(&self, plus: Control, minus: Control) -> f32 {
        self.tilt(plus).unwrap_or(1.0) - self.tilt(minus).unwrap_or(1.0)
    }

    /// In degrees a second. A stick's tilt is squared, which leaves most of its travel for fine aim.
    fn turn(&self, plus: Control, minus: Control, [by_key, by_stick]: [f32; 2]) -> f32 {
        let speed = |control| self.tilt(control).map_or(by_key, |tilt| tilt * tilt * by_stick);
        speed(plus) - speed(minus)
    }
}

impl Button {
    fn is_on(&self) -> bool {
        self.pressed || !self.holders.is_empty()
    }
}

fn index(name: &str) -> Option<usize> {
    let game_button =
        if name == "attack" { Some(0) } else { name.strip_prefix("button").and_then(|n| n.parse().ok()) };
    match game_button {
        Some(number) => (number < GAME_BUTTONS).then(|| CONTROLS.len() + number),
        None => CONTROLS.iter().position(|(control, _)| *control == name),
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::Stick;

    fn frame(buttons: &mut Buttons, commands: &[&str]) -> UserCommand {
        let mut cvars = Cvars::new();
        let settings = Settings::declare(&mut cvars);
        commands.iter().for_each(|command| assert!(buttons.execute(&Args::parse(command)), "{command}"));
        let moment = Moment {
            server_time: 0,
            elapsed: 500,
            weapon: 0,
            sensitivity: 1.0,
            typing: false,
            any_key: false,
        };
        buttons.sample(&cvars, &settings, &moment)
    }

    #[test]
    fn a_button_stays_down_until_both_of_its_keys_are_up() {
        let mut buttons = Buttons::default();
        assert_eq!(frame(&mut buttons, &["+forward 119", "+FORWARD 132"]).forward, 127);
        assert_eq!(frame(&mut buttons, &["-forward 119"]).forward, 127);
        assert_eq!(frame(&mut buttons, &["-forward 132"]).forward, 0);
    }

    #[test]
    fn a_tap_between_frames_fires_once() {
        let mut buttons = Buttons::default();
        assert_eq!(frame(&mut buttons, &["+attack", "-attack"]).buttons, 1);
        assert_eq!(frame(&mut buttons, &[]).buttons, 0);
    }

    #[test]
    fn walking_halves_the_pace_and_says_so() {
        let command = frame(&mut Buttons::default(), &["+speed", "+moveleft"]);
        assert_eq!((command.right, command.buttons), (-64, WALKING));
    }

    #[test]
    fn keys_and_the_mouse_turn_by_quakes_scale() {
        let mut buttons = Buttons::default();
        buttons.mouse.counts = Vec2::new(-100.0, 100.0);
        let angles =
            frame(&mut buttons, &["+left"]).angles.map(|angle| (angle as f32 * 360.0 / 65536.0).round());
        assert_eq!(angles, [11.0, 70.0 + 11.0, 0.0]);
    }

    #[test]
    fn a_stick_moves_and_turns_in_proportion_unless_a_key_is_held_too() {
        let mut buttons = Buttons::default();
        buttons.pad.tilt(Stick::Left, Vec2::new(0.0, -0.5), 0.0, true);
        buttons.pad.tilt(Stick::Right, Vec2::new(-0.5, 0.0), 0.0, true);

        let command = frame(&mut buttons, &["+forward 357", "+left 359"]);

        assert_eq!((command.forward, command.angles[1] * 360 / 65536), (63, 32));
        assert_eq!(frame(&mut buttons, &["+forward 119"]).forward, 127);
    }

    #[test]
    fn other_commands_are_left_alone() {
        for command in ["+scores", "+button15", "+", "é", ""] {
            assert!(!Buttons::default().execute(&Args::parse(command)), "{command}");
        }
    }
}
