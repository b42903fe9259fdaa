//! Finds a clang that has a linker and a C library for WebAssembly.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Result, bail, ensure};

/// Names the clang to use.
const CLANG_VARIABLE: &str = "HARENA_CLANG";
/// Names the folder of wasi-libc, for a clang that does not know it.
const SYSROOT_VARIABLE: &str = "HARENA_WASI_SYSROOT";

/// The first with all the options that the build passes.
const OLDEST_VERSION: u32 = 15;

/// C libraries are filed under the target's old name or its new one.
const TARGETS: [&str; 2] = ["--target=wasm32-wasi", "--target=wasm32-wasip1"];

/// A clang that can build modules.
#[derive(Debug)]
pub struct Toolchain {
    clang: PathBuf,
    target: &'static str,
    sysroot: Option<PathBuf>,
    /// What the compiler says of itself, so that objects are rebuilt when it changes.
    pub version: String,
}

impl Toolchain {
    /// The one that the environment names, or else the first complete one on this machine.
    pub fn find() -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let sysroot = variable(SYSROOT_VARIABLE).map(std::path::absolute).transpose()?;
        let candidates = match variable(CLANG_VARIABLE).map(PathBuf::from) {
            // The compiler runs in another folder.
            Some(clang) if clang.components().count() > 1 => vec![std::path::absolute(clang)?],
            Some(clang) => vec![clang],
            None => installed(variable("WASI_SDK_PATH")),
        };
        Self::choose(&candidates, sysroot.as_deref())
    }

    /// The compiler, set up for the target.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.clang);
        command.arg(self.target).stdin(Stdio::null());
        if let Some(sysroot) = &self.sysroot {
            command.arg("--sysroot").arg(sysroot);
        }
        command
    }

    fn choose(candidates: &[PathBuf], sysroot: Option<&Path>) -> Result<Self> {
        let mut complaints = Vec::new();
        for clang in candidates {
            match Self::examine(clang, sysroot) {
                Ok(toolchain) => return Ok(toolchain),
                Err(lack) => complaints.push(format!("{} {lack}", clang.display())),
            }
        }
        bail!(
            "{}. On Debian or Ubuntu, run:\n\n    \
             sudo apt-get install clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32\n\n\
             Elsewhere, unpack wasi-sdk and set WASI_SDK_PATH to its folder",
            complaints.first().map_or("clang is not installed", String::as_str)
        )
    }

    fn examine(clang: &Path, sysroot: Option<&Path>) -> Result<Self> {
        let [mut found, newer] = TARGETS.map(|target| Self {
            clang: clang.to_owned(),
            target,
            sysroot: sysroot.map(Path::to_owned),
            version: String::new(),
        });
        let Some(number) = found.ask("-dumpversion").filter(|number| !number.is_empty()) else {
            bail!("cannot be run as clang")
        };
        let major = number.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0);
        ensure!(major >= OLDEST_VERSION, "is version {number}, and {OLDEST_VERSION} or later is needed");

        if newer.has("-print-file-name=libc.a") {
            found = newer;
        }
        let place = sysroot.map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
        ensure!(found.has("-print-file-name=libc.a"), "finds no wasi-libc{place}");
        ensure!(found.has("-print-prog-name=wasm-ld"), "finds no linker (wasm-ld, from lld)");
        ensure!(found.has("-print-libgcc-file-name"), "finds no runtime library for wasm32 (libclang-rt)");
        found.version = found.ask("--version").unwrap_or(number);
        Ok(found)
    }

    /// For a file that it cannot find, clang answers with the bare name.
    fn has(&self, question: &str) -> bool {
        self.ask(question).map(PathBuf::from).is_some_and(|file| file.is_absolute() && file.is_file())
    }

    fn ask(&self, question: &str) -> Option<String> {
        let output = self.command().arg(question).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// The user's wasi-sdk, each `clang-N` on the path from the newest down, plain `clang`, the usual wasi-sdk.
fn installed(wasi_sdk: Option<OsString>) -> Vec<PathBuf> {
    let clang_in = |folder: &Path| folder.join(format!("clang{}", env::consts::EXE_SUFFIX));
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let programs = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let mut numbered: Vec<(Reverse<u32>, PathBuf)> = programs
        .filter_map(|program| {
            let version = program.file_name().to_str()?.strip_prefix("clang-")?.parse().ok()?;
            Some((Reverse(version), program.path()))
        })
        .collect();
    numbered.sort();

    let mut found = Vec::from_iter(wasi_sdk.map(|sdk| clang_in(&Path::new(&sdk).join("bin"))));
    found.extend(numbered.into_iter().map(|(_, clang)| clang));
    found.extend(folders.iter().map(|folder| clang_in(folder)));
    found.push(clang_in(Path::new("/opt/wasi-sdk/bin")));
    found.into_iter().filter(|clang| clang.is_file()).flat_map(std::path::absolute).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_tool_is_named_with_the_command_that_installs_it() {
        let empty = tempfile::tempdir().unwrap();
        let clang = Toolchain::find().unwrap().clang;
        for (candidates, complaint) in [
            (vec![], "clang is not installed"),
            (vec![empty.path().join("cc")], "cc cannot be run as clang"),
            (vec![clang], "finds no wasi-libc in "),
        ] {
            let error = Toolchain::choose(&candidates, Some(empty.path())).unwrap_err().to_string();
            assert!(error.contains(complaint) && error.contains("apt-get install clang-19"), "{error}");
        }
    }
}
