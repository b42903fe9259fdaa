//! The `harena-mod` program, which builds the mod and runs its server.

use std::env;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::messages::{self, VERSION};

const NAME: &str = "harena-mod";

/// The mods that this process has built, each with how that went. Its tests share one build.
static BUILDS: Mutex<Vec<(PathBuf, Result<(), String>)>> = Mutex::new(Vec::new());

/// A running `harena-mod harness`. It ends when its input does.
pub(crate) struct Program {
    // Fields are dropped in order, so the input closes before the wait.
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    _child: Awaited,
}

struct Awaited(Child);

impl Drop for Awaited {
    fn drop(&mut self) {
        // It has nothing more to say, however it ends.
        let _ = self.0.wait();
    }
}

impl Program {
    /// Builds the mod in `folder`, or else the one under test, and starts the program on it.
    pub fn start(folder: Option<&Path>) -> Result<Self, String> {
        let folder = folder.map_or_else(mod_under_test, |folder| Ok(folder.to_owned()))?;
        build_once(&folder)?;
        let mut command = Command::new(find());
        command.arg("harness").arg(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_start)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("no pipes")?;
        let mut program = Self { input, output: BufReader::new(output), _child: Awaited(child) };
        match messages::receive(&mut program.output).map_err(has_ended)? {
            VERSION => Ok(program),
            other => Err(format!(
                "this harness speaks version {VERSION}, and {NAME} speaks {other}: run `{NAME} test` once"
            )),
        }
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T, String> {
        messages::send(&mut self.input, request).map_err(has_ended)?;
        messages::receive(&mut self.output).map_err(has_ended)?
    }
}

/// The nearest folder with a manifest, from that of the crate whose tests are running.
fn mod_under_test() -> Result<PathBuf, String> {
    let start = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).or_else(|| env::current_dir().ok());
    let start = start.unwrap_or_default();
    let folder = start.ancestors().find(|folder| folder.join("mod.toml").is_file());
    folder.map(Path::to_owned).ok_or_else(|| format!("there is no mod.toml in or above {}", start.display()))
}

fn build_once(folder: &Path) -> Result<(), String> {
    let mut builds = BUILDS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if let Some((_, outcome)) = builds.iter().find(|(built, _)| built == folder) {
        return outcome.clone();
    }
    let output = Command::new(find()).arg("build").arg(folder).stdin(Stdio::null()).output();
    let outcome = output.map_err(cannot_start).and_then(|output| match output.status.success() {
        true => Ok(()),
        false => Err(format!("the mod did not build:\n{}", String::from_utf8_lossy(&output.stderr))),
    });
    builds.push((folder.to_owned(), outcome.clone()));
    outcome
}

/// Where `HARENA_MOD` says; else in this test's target folder, as in Harena's own checkout; else on the path.
fn find() -> PathBuf {
    let built_beside = || {
        let beside = env::current_exe().ok()?.parent()?.with_file_name(NAME);
        Some(beside.with_extension(env::consts::EXE_EXTENSION)).filter(|program| program.is_file())
    };
    env::var_os("HARENA_MOD").map(PathBuf::from).or_else(built_beside).unwrap_or_else(|| NAME.into())
}

fn cannot_start(error: io::Error) -> String {
    format!(
        "{} could not be started: {error}. Run the tests with `{NAME} test`, put {NAME} on the PATH, or \
         name it in HARENA_MOD",
        find().display()
    )
}

fn has_ended(error: io::Error) -> String {
    format!("{NAME} does not answer: {error}")
}
