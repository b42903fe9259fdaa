//! Builds the three stock modules from source, and leaves their components in `OUT_DIR`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use harena_module_build::{Build, wrap};

const SOURCES: [&str; 4] = ["Cargo.toml", "modules", "sdk/rust", "wit"];
const PACKAGES: [&str; 4] = ["-pharena-game", "-pharena-cgame", "-pharena-ui", "--features=export"];
const MODULES: [&str; 3] = ["qagame.wasm", "cgame.wasm", "ui.wasm"];

fn main() {
    if let Err(error) = build() {
        // Cargo fails with these as its own errors, and not with all else that a build script prints.
        error
            .to_string()
            .lines()
            .filter(|line| !line.is_empty())
            .for_each(|line| println!("cargo::error={line}"));
    }
}

fn build() -> Result<(), Box<dyn Error>> {
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }
    let manifest = workspace.join("Cargo.toml");
    let built = Build {
        manifest: &manifest,
        profile: "module",
        target_dir: &work_folder(&out),
        arguments: &PACKAGES,
    }
    .run()?;
    MODULES.iter().try_for_each(|name| Ok(fs::write(out.join(name), wrap(&built.join(name))?)?))
}

/// One folder in cargo's target folder, so that clippy and every profile share a single build. The temporary
/// one of `cargo install` may have no tag, and a tag further up is somebody else's.
fn work_folder(out: &Path) -> PathBuf {
    // TARGET/[PLATFORM/]PROFILE/build/PACKAGE/out
    out.ancestors().take(6).find(|folder| folder.join("CACHEDIR.TAG").exists()).unwrap_or(out).join("modules")
}
