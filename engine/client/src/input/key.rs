//! Keys by number and by name.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// A key or button, by Quake III's number: lower-case ASCII where it has one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u16);

/// The names of the keys numbered from 128.
const NAMED: [&str; 57] = [
    "COMMAND",
    "CAPSLOCK",
    "POWER",
    "PAUSE",
    "UPARROW",
    "DOWNARROW",
    "LEFTARROW",
    "RIGHTARROW",
    "ALT",
    "CTRL",
    "SHIFT",
    "INS",
    "DEL",
    "PGDN",
    "PGUP",
    "HOME",
    "END",
    "F1",
    "F2",
    "F3",
    "F4",
    "F5",
    "F6",
    "F7",
    "F8",
    "F9",
    "F10",
    "F11",
    "F12",
    "F13",
    "F14",
    "F15",
    "KP_HOME",
    "KP_UPARROW",
    "KP_PGUP",
    "KP_LEFTARROW",
    "KP_5",
    "KP_RIGHTARROW",
    "KP_END",
    "KP_DOWNARROW",
    "KP_PGDN",
    "KP_ENTER",
    "KP_INS",
    "KP_DEL",
    "KP_SLASH",
    "KP_MINUS",
    "KP_PLUS",
    "KP_NUMLOCK",
    "KP_STAR",
    "KP_EQUALS",
    "MOUSE1",
    "MOUSE2",
    "MOUSE3",
    "MOUSE4",
    "MOUSE5",
    "MWHEELDOWN",
    "MWHEELUP",
];
const FIRST_NAMED: u16 = 128;

/// The keys that follow those, in runs: a name, the number that goes with the first key, and how many there are.
const NUMBERED: [(&str, u16, u16); 3] = [("JOY", 1, 32), ("AUX", 1, 16), ("WORLD_", 0, 96)];
/// The rest: rarer keys, and then the gamepad's.
const LATER: &str = "WINDOWS COMPOSE MODE HELP PRINT SYSREQ SCROLLOCK BREAK MENU EURO UNDO";
const PAD: &str = "A B X Y BACK GUIDE START LEFTSTICK_CLICK RIGHTSTICK_CLICK LEFTSHOULDER RIGHTSHOULDER \
    DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT LEFTSTICK_LEFT LEFTSTICK_RIGHT LEFTSTICK_UP LEFTSTICK_DOWN \
    RIGHTSTICK_LEFT RIGHTSTICK_RIGHT RIGHTSTICK_UP RIGHTSTICK_DOWN LEFTTRIGGER RIGHTTRIGGER \
    MISC1 PADDLE1 PADDLE2 PADDLE3 PADDLE4 TOUCHPAD";

/// ASCII keys whose character could not stand in a config file.
const SPELLED: [(&str, u16); 6] =
    [("TAB", 9), ("ENTER", 13), ("ESCAPE", 27), ("SPACE", 32), ("SEMICOLON", 59), ("BACKSPACE", 127)];

#[allow(missing_docs, reason = "the names are the keys'")]
impl Key {
    pub const TAB: Self = Self(9);
    pub const ENTER: Self = Self(13);
    pub const ESCAPE: Self = Self(27);
    pub const SPACE: Self = Self(32);
    pub const BACKSPACE: Self = Self(127);
    pub const COMMAND: Self = Self(128);
    pub const CAPS_LOCK: Self = Self(129);
    pub const PAUSE: Self = Self(131);
    pub const UP: Self = Self(132);
    pub const DOWN: Self = Self(133);
    pub const LEFT: Self = Self(134);
    pub const RIGHT: Self = Self(135);
    pub const ALT: Self = Self(136);
    pub const CTRL: Self = Self(137);
    pub const SHIFT: Self = Self(138);
    pub const INSERT: Self = Self(139);
    pub const DELETE: Self = Self(140);
    pub const PAGE_DOWN: Self = Self(141);
    pub const PAGE_UP: Self = Self(142);
    pub const HOME: Self = Self(143);
    pub const END: Self = Self(144);
    pub const KEYPAD_ENTER: Self = Self(169);
    pub const MOUSE_LEFT: Self = Self(178);
    pub const MOUSE_MIDDLE: Self = Self(180);
    pub const WHEEL_DOWN: Self = Self(183);
    pub const WHEEL_UP: Self = Self(184);
    pub const PAD_A: Self = Self(340);
    pub const PAD_B: Self = Self(341);
    pub const PAD_Y: Self = Self(343);
    pub const PAD_START: Self = Self(346);
    /// All of a gamepad's.
    pub const PAD: RangeInclusive<Self> = Self::PAD_A..=Self(370);
    /// The key below Escape, whatever the layout prints on it. It always opens the console.
    pub const CONSOLE: Self = Self(b'`' as u16);
}

impl Key {
    /// Every word that `bind` takes for a key.
    pub fn names() -> impl Iterator<Item = String> {
        words().map(|(word, _)| word.to_owned())
    }

    /// The key that `bind` calls `name`: one character, a word such as `MOUSE1`, or a number like `0x41`.
    pub fn named(name: &str) -> Option<Self> {
        if let &[byte] = name.as_bytes() {
            return Some(Self(byte.to_ascii_lowercase().into()));
        }
        let number = name.strip_prefix("0x").and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let word = words().find(|(word, _)| word.eq_ignore_ascii_case(name));
        word.map(|(_, number)| number).or(number.map(u16::from)).map(Self)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (words().find(|(_, number)| *number == self.0), u8::try_from(self.0)) {
            (Some((word, _)), _) => out.pad(word),
            (None, Ok(byte)) if byte.is_ascii_graphic() && byte != b'"' && !byte.is_ascii_uppercase() => {
                out.pad(&char::from(byte).to_string())
            }
            _ => out.pad(&format!("0x{:02x}", self.0)),
        }
    }
}

fn words() -> impl Iterator<Item = (&'static str, u16)> {
    static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let numbered = NUMBERED
            .iter()
            .flat_map(|&(name, first, count)| (first..first + count).map(move |it| format!("{name}{it}")));
        let named =
            NAMED.map(str::to_owned).into_iter().chain(numbered).chain(LATER.split(' ').map(str::to_owned));
        named.chain(PAD.split(' ').map(|name| format!("PAD0_{name}"))).collect()
    });
    WORDS.iter().map(String::as_str).zip(FIRST_NAMED..).chain(SPELLED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_read_back_from_its_name() {
        for key in (0..=Key::PAD.end().0).map(Key) {
            assert_eq!(Key::named(&key.to_string()), Some(key));
        }
    }

    #[test]
    fn names_ignore_case_and_have_quakes_numbers() {
        let names = [
            "W",
            "mouse1",
            "mwheelup",
            "Kp_Enter",
            "f12",
            "joy1",
            "world_51",
            "pad0_start",
            "PAD0_TOUCHPAD",
            "nokey",
        ];
        assert_eq!(
            names.map(|name| Key::named(name).map(|key| key.0)),
            [119, 178, 184, 169, 156, 185, 284, 346, 370, 0].map(|n| (n > 0).then_some(n))
        );
    }
}
