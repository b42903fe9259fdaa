//! Printing, console commands and the clock.

pub use crate::bindings::commands::CommandError;
pub use crate::bindings::system::DateTime;
use crate::bindings::{commands, system};

/// Writes to the console. No newline is added, and `^0` to `^8` choose colours.
pub fn print(text: &str) {
    system::print(text);
}

/// Writes a line to the console, formatted as by [`format!`].
#[macro_export]
macro_rules! log {
    ($($format:tt)*) => {
        $crate::console::print(&(::std::format!($($format)*) + "\n"))
    };
}

/// Writes a warning to the console, formatted as by [`format!`].
#[macro_export]
macro_rules! warn {
    ($($format:tt)*) => {
        $crate::log!("^3WARNING: {}", ::std::format_args!($($format)*))
    };
}

/// Lists a command for completion and `cmdlist`. A refusal is printed as a warning.
pub fn register_command(name: &str, help: &str) {
    if let Err(error) = commands::register(name, help) {
        warn!("cannot register the command {name}: {}", error.reason());
    }
}

/// Queues console text, which later runs with this module's rights. Pass what players wrote through
/// [`text::quote`](crate::text::quote). Nothing is queued if the text has a command that this module may not
/// run.
pub fn run(text: &str) -> Result<(), CommandError> {
    commands::run(text)
}

impl CommandError {
    /// Why, in words.
    pub fn reason(&self) -> &str {
        let (Self::Denied(reason) | Self::Refused(reason)) = self;
        reason
    }
}

/// Milliseconds since the engine started, on the real clock. It wraps round after 24 days, so use it to time
/// code, never for rules.
pub fn milliseconds() -> i32 {
    system::milliseconds()
}

/// The date and time in the machine's time zone, on the real clock.
pub fn local_time() -> DateTime {
    system::local_time()
}

/// Ends the module and the match, and gives `message` as the cause.
pub fn fail(message: &str) -> ! {
    system::fail(message);
    unreachable!("the engine traps the module")
}

/// The words of a command. The first is its name.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Args(pub Vec<String>);

impl Args {
    /// The command's name in lower case.
    pub fn name(&self) -> String {
        self.get(0).to_ascii_lowercase()
    }

    /// One word; empty if there are fewer.
    pub fn get(&self, index: usize) -> &str {
        self.0.get(index).map_or("", String::as_str)
    }

    /// How many words there are, with the name.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The words from `index` on, joined by spaces.
    pub fn rest(&self, index: usize) -> String {
        self.0.get(index..).unwrap_or_default().join(" ")
    }
}
