//! C to modules, with clang: [`component`]s from the C SDK, and [`legacy`] modules from Quake III's source.

mod compile;
pub mod component;
pub mod legacy;
mod settings;
mod toolchain;
