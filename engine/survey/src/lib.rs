//! Finds the areas and ways of a map that has no file of them.
//!
//! A player's box is lowered through every column of a grid, which gives the *spans* that it fits in. Spans
//! that are alike and can be walked between make convex *regions*. Each move between regions is tried with
//! real traces, and kept as a way. Last, every region is given the air above it, under a tree of axial planes.
//!
//! The same map always gives the same result. This crate does no I/O, reads no clock and starts no thread:
//! whoever runs a survey watches it, and stops it, through a [`Progress`].

mod features;
mod flight;
mod grid;
mod hull;
mod layout;
mod regions;
mod scan;
mod site;
mod spawning;
#[cfg(test)]
mod tests;
mod tree;
mod ways;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use harena_collision::CollisionMap;
use harena_formats::entities::MapEntity;
use harena_navigation::Draft;

use crate::features::Features;
use crate::regions::Regions;
use crate::site::Site;
pub use crate::spawning::spawned;

/// Rises with each change to what a survey finds, so that stored results are not used past it.
pub const VERSION: u32 = 2;

/// Why a survey gave nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SurveyError {
    /// [`Progress::cancel`] was called.
    #[error("it was cancelled")]
    Cancelled,
    /// The map passes a limit.
    #[error("the map has more than {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
    /// The map has no floor near any of its spawn points and items.
    #[error("the map has nowhere to stand")]
    NoFloor,
}

/// How far a survey has come. Any thread may ask, or stop it.
#[derive(Debug, Default)]
pub struct Progress {
    percent: AtomicU8,
    cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 100. It never falls.
    pub fn percent(&self) -> u8 {
        self.percent.load(Relaxed)
    }

    /// Makes the survey fail soon. It starts no further trace.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

/// Finds where players can go on `map`, in a match that has [`spawned`] `entities`.
///
/// Memory and the number of traces are bounded. One trace can be slow on a map that is made to be, so a
/// caller that cannot wait should cancel after a time.
pub fn survey(map: &CollisionMap, entities: &[MapEntity], progress: &Progress) -> Result<Draft, SurveyError> {
    let features = Features::read(map, entities)?;
    let site = Site::new(map, &features, progress);
    let grid = scan::scan(&site)?;
    let regions = Regions::gather(&site, &grid)?;
    let network = ways::connect(&site, &grid, &regions)?;
    let draft = layout::lay_out(&site, &grid, &regions, &network)?;
    site.report(100..100, 0, 1)?;
    Ok(draft)
}

fn at_most(count: usize, limit: usize, what: &'static str) -> Result<(), SurveyError> {
    if count <= limit { Ok(()) } else { Err(SurveyError::TooLarge { what, limit }) }
}
