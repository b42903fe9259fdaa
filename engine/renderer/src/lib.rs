//! Draws Quake III scenes with wgpu, to a window or off screen.
//!
//! The front end (`assets`, `material`, `world`, `front`) knows maps, models and shader scripts, and
//! turns what it is asked to draw into the plain data of `frame`. The back end (`back`) draws that data.
//! Only the back end names wgpu, and it never sees a file or a scene. Frames are built and drawn on its thread.
//!
//! This crate knows nothing of modules, cvars, the network or the clock.

mod assets;
mod back;
mod bitmap;
mod display;
mod error;
mod frame;
mod front;
mod material;
mod picture;
mod renderer;
mod settings;
mod space;
#[cfg(test)]
mod tests;
mod world;

pub use back::{Target, Window, probe};
pub use display::*;
pub use error::{AssetError, RenderError, UnknownId};
pub use front::Counts;
pub use picture::{Picture, PictureFormat};
pub use renderer::{Output, Quota, Renderer};
pub use settings::{Diagnostics, Rail, Settings, Shadows};
