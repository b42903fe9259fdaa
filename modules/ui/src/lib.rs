//! The stock ui module.
