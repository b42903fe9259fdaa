//! What the fuzz targets share: reading an input as a series of choices, and making seeds.

mod input;
pub mod seeds;

pub use input::Input;
