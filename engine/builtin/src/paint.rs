//! What pictures are made with: a canvas, noise that tiles, and shapes.

mod canvas;
mod noise;
pub mod shape;

pub use canvas::{Canvas, rgb};
pub use noise::Noise;
