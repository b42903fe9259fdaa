//! TEMPORARY, never commit.
fn main() { println!("cargo::rerun-if-changed=build.rs"); }
