//! A packet's user commands, each written as its difference from the one before and masked by a key.

use crate::bits::{Reader, Writer, mask};
use crate::{MAX_USER_COMMANDS, ProtocolError, UserCommand};

/// The widths of the values that `inputs` lists.
const WIDTHS: [u32; 8] = [16, 16, 16, 8, 8, 8, 16, 8];

/// The key of a packet that acknowledges `message` and the server command `command`.
pub fn key(checksum_feed: i32, message: i32, command: &str) -> i32 {
    let hash: i32 = command.bytes().take(32).zip(119..).map(|(byte, weight)| i32::from(byte) * weight).sum();
    checksum_feed ^ message ^ hash ^ (hash >> 10) ^ (hash >> 20)
}

/// Writes `commands`, of which there are at most [`MAX_USER_COMMANDS`].
pub fn write(out: &mut Writer, key: i32, commands: &[UserCommand]) {
    out.byte(commands.len() as u8);
    let mut previous = &UserCommand::default();
    for command in commands {
        let step = command.server_time.wrapping_sub(previous.server_time);
        if out.bit((0..256).contains(&step)) {
            out.bits(step, 8);
        } else {
            out.int(command.server_time);
        }
        let (old, new) = (inputs(previous), inputs(command));
        if out.bit(old != new) {
            for ((old, new), width) in old.into_iter().zip(new).zip(WIDTHS) {
                if out.bit(old != new) {
                    out.bits(new ^ key ^ command.server_time, width);
                }
            }
        }
        previous = command;
    }
}

pub fn read(input: &mut Reader, key: i32) -> Result<Vec<UserCommand>, ProtocolError> {
    let count = input.count("user command count", MAX_USER_COMMANDS)?;
    let mut commands = Vec::with_capacity(count);
    let (mut time, mut values) = (0_i32, [0; WIDTHS.len()]);
    for _ in 0..count {
        time = if input.bit()? { time.wrapping_add(input.bits(8)?) } else { input.int()? };
        if input.bit()? {
            for (value, width) in values.iter_mut().zip(WIDTHS) {
                if input.bit()? {
                    *value = (input.bits(width)? ^ key ^ time) & mask(width) as i32;
                }
            }
        }
        commands.push(from_inputs(time, values));
    }
    Ok(commands)
}

fn inputs(command: &UserCommand) -> [i32; 8] {
    let UserCommand { angles: [pitch, yaw, roll], buttons, weapon, forward, right, up, .. } = *command;
    [pitch, yaw, roll, forward.into(), right.into(), up.into(), buttons, weapon.into()]
}

fn from_inputs(server_time: i32, inputs: [i32; 8]) -> UserCommand {
    let [pitch, yaw, roll, forward, right, up, buttons, weapon] = inputs;
    // -128 would let a player move faster backwards than forwards.
    let [forward, right, up] = [forward, right, up].map(|amount| (amount as i8).max(-127));
    UserCommand { server_time, angles: [pitch, yaw, roll], buttons, weapon: weapon as u8, forward, right, up }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::tests::seeded;

    fn send(key: i32, commands: &[UserCommand]) -> Result<Vec<UserCommand>, ProtocolError> {
        let mut out = Writer::default();
        write(&mut out, key, commands);
        read(&mut Reader::new(&out.finish()), key)
    }

    fn any_command() -> impl Strategy<Value = UserCommand> {
        let time = prop_oneof![0..400, any::<i32>()];
        let input = prop_oneof![Just(0), 0..0x10000];
        (time, prop::array::uniform8(input)).prop_map(|(time, inputs)| from_inputs(time, inputs))
    }

    #[test]
    fn movement_is_as_fast_in_each_direction() {
        let command = UserCommand { forward: -128, right: 127, ..Default::default() };
        assert_eq!(send(5, &[command]), Ok(vec![UserCommand { forward: -127, ..command }]));
    }

    #[test]
    fn too_many_commands_are_refused() {
        let result = send(0, &[UserCommand::default(); MAX_USER_COMMANDS + 1]);
        assert_eq!(result, Err(ProtocolError::out_of_range("user command count", 33)));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn commands_survive_under_any_key(key: i32, commands in vec(any_command(), 0..=MAX_USER_COMMANDS)) {
            prop_assert_eq!(send(key, &commands), Ok(commands));
        }
    }
}
