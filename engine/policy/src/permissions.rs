//! The things that a mod can be allowed.

use std::collections::BTreeSet;
use std::fmt;

use harena_formats::text;
use toml_edit::{Array, Value};

use crate::reader::{Entry, Result, printable};

/// A list stays short enough for a person to read before granting it.
const MAX_NAMES: usize = 64;
const MAX_NAME_BYTES: usize = 127;

/// The command that grants permissions, and the prefix of the cvars that set up the sandbox.
const GRANTING_COMMAND: &str = "permit";
const SANDBOX_CVARS: &str = "vm_";

/// One permission. Names are in lower case, and paths use `/`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Want {
    /// So many mebibytes of memory for each module.
    Memory(u32),
    /// So many milliseconds of processor time for one call.
    Time(u32),
    /// So many mebibytes of files.
    Disk(u32),
    /// To run a command that is the operator's.
    Command(String),
    /// To read and change a protected cvar.
    Cvar(String),
    /// To read a file that may hold secrets. `*` stands for any run of characters.
    Read(String),
    /// To write a config, likewise.
    Write(String),
}

/// A set of permissions. The empty one is the safe default.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Permissions(BTreeSet<Want>);

impl Want {
    /// Whether a policy can grant it. None lets a mod at the sandbox itself.
    pub fn is_grantable(&self) -> bool {
        match self {
            Self::Command(name) if name == GRANTING_COMMAND => false,
            Self::Cvar(name) if name.starts_with(SANDBOX_CVARS) => false,
            Self::Command(name) | Self::Cvar(name) | Self::Read(name) | Self::Write(name) => {
                let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !b"\"\\^".contains(&byte);
                (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(is_plain)
            }
            Self::Memory(_) | Self::Time(_) | Self::Disk(_) => true,
        }
    }

    /// The line that stands for it in a manifest or a policy.
    pub fn as_toml(&self) -> String {
        match self.parts() {
            (key, Value::String(name)) => format!("{key} = [{name}]"),
            (key, number) => format!("{key} = {number}"),
        }
    }

    /// Whether it is one of a list, and not a number.
    pub fn is_listed(&self) -> bool {
        self.parts().1.is_str()
    }

    /// `path` as [`Self::Read`] and [`Self::Write`] hold it.
    pub fn path(path: &str) -> String {
        let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        parts.join("/").to_ascii_lowercase()
    }

    fn parts(&self) -> (&'static str, Value) {
        match self {
            Self::Memory(number) => ("memory", i64::from(*number).into()),
            Self::Time(number) => ("time", i64::from(*number).into()),
            Self::Disk(number) => ("disk", i64::from(*number).into()),
            Self::Command(name) => ("commands", name.into()),
            Self::Cvar(name) => ("cvars", name.into()),
            Self::Read(name) => ("read", name.into()),
            Self::Write(name) => ("write", name.into()),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Memory(own), Self::Memory(other))
            | (Self::Time(own), Self::Time(other))
            | (Self::Disk(own), Self::Disk(other)) => own >= other,
            (Self::Read(pattern), Self::Read(path)) | (Self::Write(pattern), Self::Write(path)) => {
                text::matches(pattern, path)
            }
            _ => self == other,
        }
    }
}

/// What the mod would be free to do, as the rest of a sentence that starts with "It may".
impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Memory(size) => write!(f, "use {size} MiB of memory"),
            Self::Time(time) => write!(f, "take {time} ms for one call"),
            Self::Disk(size) => write!(f, "keep {size} MiB of files"),
            Self::Command(name) => write!(f, "run {}", printable(name)),
            Self::Cvar(name) => write!(f, "use the cvar {}", printable(name)),
            Self::Read(path) => write!(f, "read {}", printable(path)),
            Self::Write(path) => write!(f, "write {}", printable(path)),
        }
    }
}

impl Permissions {
    /// The keys that [`Self::read`] knows, for messages.
    pub(crate) const KEYS: &str = "memory, time, disk, commands, cvars, read and write";

    /// Each permission, numbers first.
    pub fn iter(&self) -> impl Iterator<Item = &Want> {
        self.0.iter()
    }

    /// Whether this is the safe default.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether these include `want`.
    pub fn allow(&self, want: &Want) -> bool {
        self.0.iter().any(|own| own.covers(want))
    }

    /// Those of these that `granted` does not include.
    pub fn beyond(&self, granted: &Self) -> Self {
        self.iter().filter(|want| !granted.allow(want)).cloned().collect()
    }

    /// The mebibytes of memory, if they are given.
    pub fn memory(&self) -> Option<u32> {
        self.iter().filter_map(|want| if let Want::Memory(size) = want { Some(*size) } else { None }).max()
    }

    /// The milliseconds for one call, if they are given.
    pub fn time(&self) -> Option<u32> {
        self.iter().filter_map(|want| if let Want::Time(time) = want { Some(*time) } else { None }).max()
    }

    /// The mebibytes of files, if they are given.
    pub fn disk(&self) -> Option<u32> {
        self.iter().filter_map(|want| if let Want::Disk(size) = want { Some(*size) } else { None }).max()
    }

    /// Adds what `entry` gives, and says whether its key is that of a permission.
    pub(crate) fn read(&mut self, entry: &Entry) -> Result<bool> {
        let names = |want: fn(&str) -> Want| Ok(entry.strings()?.into_iter().map(want).collect());
        let wants: Vec<Want> = match entry.key.as_str() {
            "memory" => vec![Want::Memory(entry.number("MiB", 4095)?)],
            "time" => vec![Want::Time(entry.number("milliseconds", 600_000)?)],
            "disk" => vec![Want::Disk(entry.number("MiB", 1 << 20)?)],
            "commands" => names(|name| Want::Command(name.to_ascii_lowercase()))?,
            "cvars" => names(|name| Want::Cvar(name.to_ascii_lowercase()))?,
            "read" => names(|path| Want::Read(Want::path(path)))?,
            "write" => names(|path| Want::Write(Want::path(path)))?,
            _ => return Ok(false),
        };
        if wants.len() > MAX_NAMES {
            return Err(entry.error(&format!("a list holds {MAX_NAMES} names at most")));
        }
        if let Some(want) = wants.iter().find(|want| !want.is_grantable()) {
            return Err(entry.error(&format!("no mod can be allowed to {want}")));
        }
        self.0.extend(wants);
        Ok(true)
    }

    /// Each key with its whole value.
    pub(crate) fn values(&self) -> Vec<(&'static str, Value)> {
        let parts: Vec<_> = self.iter().map(Want::parts).collect();
        let value = |same: &[(&'static str, Value)]| match same[same.len() - 1].clone() {
            (key, Value::String(_)) => (key, Array::from_iter(same.iter().map(|it| it.1.clone())).into()),
            largest => largest,
        };
        parts.chunk_by(|one, next| one.0 == next.0).map(value).collect()
    }
}

impl FromIterator<Want> for Permissions {
    fn from_iter<I: IntoIterator<Item = Want>>(wants: I) -> Self {
        Self(wants.into_iter().collect())
    }
}

impl fmt::Display for Permissions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(Want::to_string).collect::<Vec<_>>().join("; "))
    }
}
