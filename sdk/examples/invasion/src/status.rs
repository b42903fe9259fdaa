//! What the HUD shows, as it travels in a configstring.

use std::fmt;

use harena_sdk::Info;
use harena_shared::configstring;
use serde::{Deserialize, Serialize};

/// How the invasion stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Status {
    /// What is going on.
    pub tide: Tide,
    /// The number of the wave, from 1.
    pub wave: i32,
    /// How many waves there are.
    pub waves: i32,
    /// The monsters that are alive or on their way.
    pub left: i32,
    /// How many more times players can come back from the dead.
    pub lives: i32,
    /// The health of the boss in percent; 0 without one.
    pub boss: i32,
}

/// What is going on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Tide {
    /// No wave is under way.
    #[default]
    Lull,
    /// One is.
    Fight,
    /// The last has been beaten.
    Won,
    /// Everybody is dead.
    Lost,
}

impl Status {
    /// The configstring that holds it.
    pub const INDEX: u16 = configstring::FREE.start;

    /// Reads what `to_string` wrote. Whatever is missing counts as 0.
    pub fn parse(text: &str) -> Self {
        let info = Info::parse(text);
        let [tide, wave, waves, left, lives, boss] =
            ["tide", "wave", "waves", "left", "lives", "boss"].map(|key| info.integer(key));
        let tide = [Tide::Fight, Tide::Won, Tide::Lost].into_iter().find(|&it| it as i32 == tide);
        Self { tide: tide.unwrap_or_default(), wave, waves, left, lives, boss }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tide, wave, waves, left, lives, boss } = *self;
        write!(out, r"\tide\{}\wave\{wave}\waves\{waves}\left\{left}\lives\{lives}\boss\{boss}", tide as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_survives_the_trip_and_nonsense_reads_as_a_lull() {
        let status = Status { tide: Tide::Lost, wave: 3, waves: 8, left: 12, lives: 1, boss: 40 };
        assert_eq!(Status::parse(&status.to_string()), status);
        assert_eq!(Status::parse(r"\tide\99\wave"), Status::default());
    }
}
