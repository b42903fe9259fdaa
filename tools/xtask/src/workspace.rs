//! The repository and its build folder, and running programs in them.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use anyhow::{Context, Result, ensure};

/// Where the sources and the build are.
pub struct Workspace {
    /// The folder of the root `Cargo.toml`.
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
}

impl Workspace {
    /// Finds the workspace that this program was built from.
    pub fn locate() -> Result<Self> {
        let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
        let root = Path::new(&package).ancestors().nth(2).context("cannot find the repository")?;
        // This program is TARGET/PROFILE/xtask, whichever setting chose TARGET.
        let program = env::current_exe().context("cannot find the build folder")?;
        let target = program.ancestors().nth(2).context("cannot find the build folder")?;
        Ok(Self { root: root.to_owned(), target: target.to_owned() })
    }

    /// Cargo with `arguments`, which are split at spaces, as if typed in the repository's root.
    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = self.command(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(arguments.split(' ')).current_dir(&self.root);
        for (name, _) in env::vars_os().filter(|(name, _)| describes_this_package(name)) {
            cargo.env_remove(name);
        }
        if env::var_os("CARGO_TARGET_DIR").is_some() {
            // It may be relative to the folder that has just been left.
            cargo.env("CARGO_TARGET_DIR", &self.target);
        }
        cargo
    }

    /// The path of a binary of the release build.
    pub fn binary(&self, name: &str) -> PathBuf {
        self.target.join("release").join(format!("{name}{EXE_SUFFIX}"))
    }

    /// A binary of the release build, to run in the user's own folder.
    pub fn program(&self, name: &str) -> Command {
        self.command(self.binary(name).into())
    }

    fn command(&self, program: std::ffi::OsString) -> Command {
        let mut command = Command::new(program);
        // Without one, as in a container, the Vulkan driver prints an error each time it looks for Wayland.
        if env::var_os("XDG_RUNTIME_DIR").is_none() {
            command.env("XDG_RUNTIME_DIR", &self.target);
        }
        command
    }
}

/// Prints a heading.
pub fn announce(heading: &str) {
    println!("\n==> {heading}");
}

/// Runs `command` with the terminal as its input and output, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run `{}`", describe(command)))?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

/// What `command` prints, if it can be run and succeeds.
pub fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// `command` as a person would type it.
pub fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    iter::once(program).chain(command.get_args()).map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

/// Whether `cargo run` set the variable `name` for this program alone. Some build scripts watch
/// these, so passing them on would rebuild what a plain `cargo build` has built.
fn describes_this_package(name: &OsStr) -> bool {
    let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_", "CARGO_CRATE_", "CARGO_PRIMARY_PACKAGE"];
    prefixes.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_cargo_loses_this_packages_variables_but_not_the_users() {
        let workspace = Workspace::locate().unwrap();
        assert!(workspace.root.join("tools/xtask/Cargo.toml").is_file());

        let cargo = workspace.cargo("build --release");
        assert!(describe(&cargo).ends_with(" build --release"));
        assert!(cargo.get_envs().any(|(name, value)| name == "CARGO_PKG_NAME" && value.is_none()));
        for name in ["CARGO_HOME", "CARGO_TARGET_DIR", "CARGO_BUILD_JOBS", "RUSTFLAGS"] {
            assert!(!describes_this_package(name.as_ref()), "{name}");
        }
    }
}
