//! Naming the steps at which a script can rest, in a way that outlasts edits to its code.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::steps::Step;
use super::{Host, Script};

/// A step at which a script rests between frames.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Place {
    /// The last mark above it.
    pub mark: Option<String>,
    /// What it waits for.
    pub outline: String,
    /// Which of the steps with that mark and outline it is, and how many there are.
    rank: (usize, usize),
}

/// The places of a script, each with the number of its step.
pub(super) fn survey<H: Host>(script: &Script<H>) -> Vec<(usize, Place)> {
    let mut places: Vec<(usize, Place)> = Vec::new();
    let (mut mark, mut section) = (None, 0);
    for (index, step) in script.steps.iter().enumerate() {
        let outline = match step {
            Step::Wait(arms) => arms.iter().map(|(wait, _)| wait.outline()).collect::<Vec<_>>().join(" or "),
            Step::Again(_) => "the next frame".to_owned(),
            Step::Mark(name) => {
                (mark, section) = (Some(name.clone()), places.len());
                continue;
            }
            _ => continue,
        };
        let mut earlier = 0;
        for (_, alike) in places[section..].iter_mut().filter(|(_, place)| place.outline == outline) {
            alike.rank.1 += 1;
            earlier += 1;
        }
        places.push((index, Place { mark: mark.clone(), outline, rank: (earlier, earlier + 1) }));
    }
    places
}

/// A script could not go on from where it was, as the book does not have that place.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detour {
    /// It went back, and takes some steps a second time.
    Rewound {
        /// The script's name.
        script: String,
        /// The mark that it goes on from; none for the top.
        mark: Option<String>,
    },
    /// There is no script of this name, so it has ended.
    Missing(String),
}

impl fmt::Display for Detour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rewound { script, mark: Some(mark) } => {
                write!(out, "the script '{script}' has lost its place, and goes on from '{mark}'")
            }
            Self::Rewound { script, mark: None } => {
                write!(out, "the script '{script}' has lost its place, and goes on from the top")
            }
            Self::Missing(script) => write!(out, "there is no script called '{script}'"),
        }
    }
}
