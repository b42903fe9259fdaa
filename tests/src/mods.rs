//! The outside modules in `tests/mods`, built as their author would build them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use harena_module_build::{Build, wrap};

use crate::home;

/// The component for the binary `name`. The first call runs cargo.
pub fn component(name: &str) -> Vec<u8> {
    wrap(&core_module(name)).unwrap_or_else(|error| panic!("{error}"))
}

/// What cargo built for the binary `name`, before it is wrapped.
pub fn core_module(name: &str) -> PathBuf {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| build("mods"));
    BUILT.join(name).with_extension("wasm")
}

/// Builds the package in a folder, named from `tests/`, and says where its modules are.
pub fn build(package: &str) -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join(package).join("Cargo.toml");
    // The stock modules' folder, where the SDK and their libraries are built already.
    let target_dir = home::target_folder().with_file_name("modules");
    let arguments = ["--features=export"];
    let build =
        Build { manifest: &manifest, profile: "module", target_dir: &target_dir, arguments: &arguments };
    build.run().unwrap_or_else(|error| panic!("{error}"))
}
