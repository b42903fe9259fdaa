//! Stops a build that has no WebAssembly target for the stock modules.
//!
//! This crate needs none itself. But cargo starts with what most crates depend on, and would come to `engine/stock`
//! only near the end of a `cargo install`, which keeps nothing of a build that fails.

use std::env;
use std::path::Path;
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    if let Ok(output) = rustc.args(["--print", "target-libdir", "--target", TARGET]).output()
        && output.status.success()
        && !Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir()
    {
        println!("cargo::error=Rust's WebAssembly target is not installed. Add it with:");
        println!("cargo::error=    rustup target add {TARGET}");
    }
}
