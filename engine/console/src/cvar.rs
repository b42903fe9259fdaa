//! One console variable.

use harena_formats::text;

use crate::quoting::is_bare;
use crate::{CvarError, Rights, leading_float, leading_int};

/// The longest name of a cvar or command, in bytes.
pub(crate) const MAX_NAME: usize = 127;
/// The longest value, in bytes: enough for a whole systeminfo string.
pub(crate) const MAX_VALUE: usize = 8191;

bitflags::bitflags! {
    /// How a cvar behaves. The numbers are the ones that Quake III modules use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct CvarFlags: u32 {
        /// Saved with the settings.
        const ARCHIVE = 0x1;
        /// Sent to the server as part of the player's userinfo.
        const USERINFO = 0x2;
        /// Shown to clients and server browsers.
        const SERVERINFO = 0x4;
        /// Copied from the server to every client.
        const SYSTEMINFO = 0x8;
        /// Can be set only on the command line.
        const INIT = 0x10;
        /// A new value waits until its owner restarts.
        const LATCH = 0x20;
        /// Cannot be set from the console.
        const ROM = 0x40;
        /// Made by `set`, and not yet registered by anyone.
        const USER_CREATED = 0x80;
        /// Has no effect; some modules mark unsaved cvars with it.
        const TEMP = 0x100;
        /// Holds its default unless cheats are allowed.
        const CHEAT = 0x200;
        /// Keeps its value through `cvar_restart` and, if it is the engine's, when the mod changes.
        const NORESTART = 0x400;
        /// Made by a server's systeminfo.
        const SERVER_CREATED = 0x800;
        /// Registered by a module and not by the engine.
        const VM_CREATED = 0x1000;
        /// Only the operator can change it.
        const PROTECTED = 0x2000;
        /// Only the operator can read or change it.
        const PRIVATE = 0x8000;
    }
}

impl CvarFlags {
    /// The flags that put a cvar in an info string.
    pub const INFO: Self = Self::USERINFO.union(Self::SERVERINFO).union(Self::SYSTEMINFO);
}

/// The description of an engine cvar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CvarSpec {
    /// Its name, in the usual letter case.
    pub name: &'static str,
    /// Its value until it is set, and after a reset.
    pub default: &'static str,
    /// How it behaves.
    pub flags: CvarFlags,
    /// One line on what it does.
    pub help: &'static str,
    /// The least and greatest value, if it must be a number.
    pub range: Option<(f32, f32)>,
}

impl CvarSpec {
    /// A cvar that takes any text.
    pub const fn new(
        name: &'static str,
        default: &'static str,
        flags: CvarFlags,
        help: &'static str,
    ) -> Self {
        Self { name, default, flags, help, range: None }
    }

    /// Makes it refuse anything but a number, and clamp that.
    pub const fn range(self, min: f32, max: f32) -> Self {
        Self { range: Some((min, max)), ..self }
    }
}

/// A console variable. It is changed through [`Cvars`](crate::Cvars).
#[derive(Clone, Debug)]
pub struct Cvar {
    pub(crate) name: String,
    pub(crate) help: String,
    pub(crate) flags: CvarFlags,
    pub(crate) range: Option<(f32, f32)>,
    pub(crate) owner: Owner,
    /// Whose quota it counts against.
    pub(crate) maker: Rights,
    pub(crate) value: Value,
    pub(crate) default: Value,
    pub(crate) latched: Option<Value>,
    /// The value that a server's has replaced.
    pub(crate) displaced: Option<Value>,
    pub(crate) version: u64,
    pub(crate) changes: u32,
}

/// Who has registered a cvar, and so chosen its default. A later variant takes over from an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    /// The cvar does not exist. Its slot stays, so that ids of it remain valid.
    Vacant,
    Nobody,
    Module,
    Engine,
}

/// Text, the numbers that it reads as, and who supplied it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    pub text: String,
    pub writer: Rights,
    int: i32,
    float: f32,
}

impl Value {
    pub fn new(text: &str, writer: Rights) -> Self {
        Self { text: text.to_owned(), writer, int: leading_int(text), float: leading_float(text) }
    }
}

impl Cvar {
    /// Its name, as its owner spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value.
    pub fn text(&self) -> &str {
        &self.value.text
    }

    /// The integer that its value starts with, or 0.
    pub fn int(&self) -> i32 {
        self.value.int
    }

    /// The number that its value starts with, or 0. It is always finite.
    pub fn float(&self) -> f32 {
        self.value.float
    }

    /// Whether [`Self::int`] is not 0.
    pub fn bool(&self) -> bool {
        self.value.int != 0
    }

    /// How it behaves.
    pub fn flags(&self) -> CvarFlags {
        self.flags
    }

    /// What [`Cvars::version`](crate::Cvars::version) was just after its value last changed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// How many values it has had, counting its first and any that were latched.
    pub fn changes(&self) -> u32 {
        self.changes
    }

    /// Who supplied its value. Run as a command, the value has these rights.
    pub fn writer(&self) -> Rights {
        self.value.writer
    }

    /// Whether the engine or a module has registered it, and so reads it.
    pub fn is_registered(&self) -> bool {
        self.owner >= Owner::Module
    }

    /// Who first made it.
    pub fn maker(&self) -> Rights {
        self.maker
    }

    /// Its value after a reset.
    pub fn default_text(&self) -> &str {
        &self.default.text
    }

    /// The value that waits for a restart, if any.
    pub fn latched_text(&self) -> Option<&str> {
        self.latched.as_ref().map(|value| &*value.text)
    }

    /// The value to save and who supplied it: a latched one if it waits, and never a server's.
    pub fn saved(&self) -> Option<(&str, Rights)> {
        let values = [self.latched.as_ref(), Some(&self.value), self.displaced.as_ref()];
        let value = values.into_iter().flatten().find(|value| value.writer != Rights::Remote)?;
        Some((&value.text, value.writer))
    }

    /// One line on what it does, or nothing.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// The least and greatest value, if it must be a number.
    pub fn range(&self) -> Option<(f32, f32)> {
        self.range
    }

    pub(crate) fn vacant(name: &str, flags: CvarFlags) -> Self {
        let value = Value::new("", Rights::Operator);
        Self {
            name: name.to_owned(),
            help: String::new(),
            flags,
            range: None,
            owner: Owner::Vacant,
            maker: Rights::Operator,
            default: value.clone(),
            value,
            latched: None,
            displaced: None,
            version: 0,
            changes: 0,
        }
    }

    /// `text` as this cvar would hold it.
    pub(crate) fn accept(&self, text: &str, writer: Rights) -> Result<Value, CvarError> {
        check_text(&self.name, text, self.flags)?;
        let Some((min, max)) = self.range else { return Ok(Value::new(text, writer)) };
        match text.trim_ascii().parse::<f32>() {
            // With an exponent, the digits that `int` reads need not be in range.
            Ok(number) if (min..=max).contains(&number) && !text.contains(['e', 'E']) => {
                Ok(Value::new(text, writer))
            }
            Ok(number) if number.is_finite() => Ok(Value::new(&number.min(max).max(min).to_string(), writer)),
            _ => Err(CvarError::NotANumber { name: self.name.clone(), min, max }),
        }
    }
}

/// Checks that `value` suits a cvar with `flags`.
pub(crate) fn check_text(name: &str, value: &str, flags: CvarFlags) -> Result<(), CvarError> {
    if text::len(value) > MAX_VALUE {
        Err(CvarError::TooLong(name.to_owned()))
    } else if flags.intersects(CvarFlags::INFO) && value.contains(['\\', '"', ';', '\n', '\r', '\0']) {
        Err(CvarError::BreaksInfo(name.to_owned()))
    } else {
        Ok(())
    }
}

/// Whether `name` can stand unquoted in a command and in an info string.
pub(crate) fn is_valid_name(name: &str) -> bool {
    text::len(name) <= MAX_NAME && is_bare(name) && !name.contains('\\')
}
