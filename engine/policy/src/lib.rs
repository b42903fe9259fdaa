//! What a mod asks for beyond the safe default, and what its operator grants.
//!
//! A [`Manifest`] is a mod's `mod.toml`, and a [`Policy`] is the operator's or player's `policy.toml`. Both
//! speak of [`Permissions`] in the same words. Only the policy decides anything.
//!
//! This crate turns bytes into values, and enforces nothing. Its strings are game text. Other files that
//! operators write use its [`Reader`], and so report their slips alike.

mod manifest;
mod permissions;
mod policy;
mod reader;
#[cfg(test)]
mod tests;

pub use manifest::Manifest;
pub use permissions::{Permissions, Want};
pub use policy::{Digest, Grant, Policy};
pub use reader::{Entry, PolicyError, Reader};

/// The format of both files that this version reads and writes.
const FORMAT: i64 = 1;
