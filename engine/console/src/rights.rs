//! Who supplied a piece of text.

use std::fmt;

/// The three modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ModuleKind {
    /// The rules, on the server.
    Game,
    /// The presentation of a match, on the client.
    Cgame,
    /// The menus.
    Ui,
}

impl ModuleKind {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Game, Self::Cgame, Self::Ui];
}

/// Who supplied a command or a cvar's value, which decides what it may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rights {
    /// The person who runs this process, or the engine itself.
    Operator,
    /// A sandboxed module.
    Module(ModuleKind),
    /// The server that this client has joined.
    Remote,
}

impl fmt::Display for ModuleKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Game => "game",
            Self::Cgame => "cgame",
            Self::Ui => "ui",
        })
    }
}

impl fmt::Display for Rights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Operator => f.write_str("the operator"),
            Self::Module(kind) => write!(f, "the {kind} module"),
            Self::Remote => f.write_str("the server"),
        }
    }
}
