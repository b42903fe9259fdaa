//! Packs a finished build. `cargo xtask dist` runs this.

fn main() {}
