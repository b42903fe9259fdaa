//! Builds Rust crates into Harena modules: plain cargo for `wasm32-unknown-unknown`, then a component
//! wrapper around the result.
//!
//! The engine's build, `harena-mod` and the tests use this crate. It knows nothing of the engine.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// What modules are compiled for.
pub const TARGET: &str = "wasm32-unknown-unknown";

/// What an outer cargo passes on for the host, which must not reach a build for [`TARGET`].
const HOST_SETTINGS: [&str; 5] =
    ["CARGO_BUILD_TARGET", "CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS"];

/// Why a module could not be built.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// There is no Rust compiler.
    #[error(
        "Rust is not installed, or not on the PATH. Install it with:\n\n    \
         curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- --target {TARGET}\n"
    )]
    NoRust,
    /// The standard library for [`TARGET`] is not installed.
    #[error("Rust's WebAssembly target is not installed. Add it with:\n\n    rustup target add {TARGET}\n")]
    NoTarget,
    /// Cargo failed, with these words.
    #[error("the modules did not compile:\n{0}")]
    Compile(String),
    /// A program could not be started, or a file could not be read.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The program or file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// What cargo built does not follow the WIT.
    #[error("{} cannot be made a component: {cause}", path.display())]
    Wrap {
        /// The core module.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

/// One run of cargo.
#[derive(Debug)]
pub struct Build<'a> {
    /// The `Cargo.toml` to build.
    pub manifest: &'a Path,
    /// The cargo profile, which is not `dev`.
    pub profile: &'a str,
    /// Where cargo works. A running cargo locks its own, so a build script needs another.
    pub target_dir: &'a Path,
    /// Further arguments, such as `--package`.
    pub arguments: &'a [&'a str],
}

impl Build<'_> {
    /// Builds, and returns the folder that holds the core modules.
    pub fn run(&self) -> Result<PathBuf, BuildError> {
        require_target(self.manifest.parent().filter(|folder| folder.is_dir()).unwrap_or(".".as_ref()))?;
        let mut cargo = cargo();
        cargo.args(["build", "--target", TARGET, "--profile", self.profile]).args(self.arguments);
        cargo.arg("--manifest-path").arg(self.manifest).arg("--target-dir").arg(self.target_dir);
        let output = run(&mut cargo)?;
        if !output.status.success() {
            return Err(BuildError::Compile(String::from_utf8_lossy(&output.stderr).into_owned()));
        }
        Ok(self.target_dir.join(TARGET).join(self.profile))
    }
}

/// The component for a core module that was built with the SDK.
pub fn wrap(module: &Path) -> Result<Vec<u8>, BuildError> {
    let core = fs::read(module).map_err(|cause| BuildError::Io { path: module.to_owned(), cause })?;
    let encoder = wit_component::ComponentEncoder::default().validate(false).module(&core);
    let component = encoder.and_then(|mut encoder| encoder.encode());
    component.map_err(|cause| BuildError::Wrap { path: module.to_owned(), cause: format!("{cause:#}") })
}

/// Cargo, without the settings that an outer cargo passes on.
pub fn cargo() -> Command {
    tool("CARGO", "cargo")
}

/// Fails unless the compiler that would run in `folder` can build for [`TARGET`].
pub fn require_target(folder: &Path) -> Result<(), BuildError> {
    let mut rustc = tool("RUSTC", "rustc");
    let output = match run(rustc.current_dir(folder).args(["--print", "target-libdir", "--target", TARGET])) {
        Err(BuildError::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
            Err(BuildError::NoRust)
        }
        outcome => outcome,
    }?;
    if !output.status.success() {
        // Such as rustup's own words on a missing toolchain.
        return Err(BuildError::Compile(String::from_utf8_lossy(&output.stderr).into_owned()));
    }
    let library = String::from_utf8_lossy(&output.stdout);
    if Path::new(library.trim()).is_dir() { Ok(()) } else { Err(BuildError::NoTarget) }
}

fn tool(variable: &str, name: &str) -> Command {
    let mut command = Command::new(env::var_os(variable).unwrap_or_else(|| name.into()));
    for setting in HOST_SETTINGS {
        command.env_remove(setting);
    }
    command
}

fn run(command: &mut Command) -> Result<std::process::Output, BuildError> {
    let output = command.stdin(Stdio::null()).output();
    output.map_err(|cause| BuildError::Io { path: command.get_program().into(), cause })
}
