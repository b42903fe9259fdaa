//! Builds Rust crates into Harena modules.
