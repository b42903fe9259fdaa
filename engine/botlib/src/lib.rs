//! How bots move, what they know of a match, and what they go for.
//!
//! [`moves`] and [`goals`] work on plain values, for whoever holds them. A [`Library`] joins them with characters
//! and chat in the shape that old games expect: variables, frames, and states behind checked handles.
//!
//! This crate knows no module, no server and no clock. Files come through a closure, and warnings go out as values.

pub mod goals;
mod library;
pub mod moves;

pub use library::{
    Cast, Entities, Files, Handles, Known, Lack, Library, Note, Remark, Report, Slip, Sources, Traveller,
    Variables, Wish,
};
