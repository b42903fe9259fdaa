//! Walkers drive the real player movement, in made-up yards and on installed maps.

mod census;
mod foresight;
mod level;
mod runner;
mod travel;
mod yard;
