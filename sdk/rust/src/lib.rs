//! Write Harena modules in Rust.
