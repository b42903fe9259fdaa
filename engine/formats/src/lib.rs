//! Quake III file formats, from bytes to validated values.
//!
//! This crate does no I/O and knows no other part of the engine. A parser checks every count, offset
//! and cross-reference once, so its users can trust the types it returns.

pub mod bsp;
pub mod entities;
mod error;
pub mod font;
pub mod info;
pub mod iqm;
pub mod md3;
pub mod mdr;
mod reader;
pub mod roq;
pub mod samples;
pub mod shader;
pub mod skin;
#[cfg(test)]
mod testing;
pub mod text;
pub mod tga;
pub mod tokens;
pub mod wav;

pub use error::FormatError;
