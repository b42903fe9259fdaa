//! A scratch home folder, and engines that start in it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub use harena_arena::Transcript;
use harena_common::{BuiltIn, Common, Launch};
use harena_vfs::{Roots, Vfs};
use harena_vm::{Limits, Runtime};
use tempfile::TempDir;

/// A home folder that is removed when it is dropped.
pub struct Home(TempDir);

impl Default for Home {
    fn default() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }
}

impl Home {
    /// Where `file`, such as `baseoa/games.log`, is.
    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Adds a file.
    pub fn with(self, file: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(file);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, contents))
            .expect(file);
        self
    }

    /// A command line that uses this home and no other machine, and ends with the words of `more`.
    pub fn arguments(&self, more: &str) -> Vec<OsString> {
        let masters =
            (1..=5).flat_map(|number| ["+set".into(), format!("sv_master{number}").into(), "".into()]);
        let home = ["+set".into(), "fs_homepath".into(), self.0.path().into()];
        let words = "+set cl_motd 0 +set net_enabled 0 +set fs_builtin 0"
            .split(' ')
            .chain(more.split_whitespace())
            .map(OsString::from);
        home.into_iter().chain(masters).chain(words).collect()
    }

    /// Starts the shared part of an engine, with a clock that stands still.
    pub fn start(&self, arguments: &str, dedicated: bool) -> (Common, Transcript) {
        self.start_with_clock(arguments, dedicated, Box::new(|| 0))
    }

    /// Like [`Self::start`], with a clock of one's own.
    pub fn start_with_clock(
        &self,
        arguments: &str,
        dedicated: bool,
        clock: Box<dyn Fn() -> i32 + Send>,
    ) -> (Common, Transcript) {
        let transcript = Transcript::default();
        let (arguments, output) = (self.arguments(arguments), Box::new(transcript.clone()));
        let common = Common::start(Launch {
            arguments,
            dedicated,
            output,
            clock,
            started: Default::default(),
            built_in: Some(built_in()),
        });
        (common.unwrap_or_else(|error| panic!("{error}")), transcript)
    }
}

/// One built-in pak for all scenarios. Those that ask for it set `fs_builtin` to 1.
fn built_in() -> Arc<BuiltIn> {
    static BUILT_IN: LazyLock<Arc<BuiltIn>> = LazyLock::new(|| {
        BuiltIn::new(harena_builtin::KEY, harena_builtin::pak, Some(target_folder().join("scenario-builtin")))
    });
    BUILT_IN.clone()
}

/// One runtime for all scenarios, so that each module is compiled once.
pub fn runtime() -> Arc<Runtime> {
    static RUNTIME: LazyLock<Arc<Runtime>> = LazyLock::new(|| runtime_with(Limits::default()));
    RUNTIME.clone()
}

/// A runtime with its own limits.
pub fn runtime_with(limits: Limits) -> Arc<Runtime> {
    runtime_in(target_folder().join("scenario-cache"), limits)
}

/// A runtime with its own limits and its own cache of compiled code.
pub fn runtime_in(cache: PathBuf, limits: Limits) -> Arc<Runtime> {
    Arc::new(Runtime::new(harena_stock::MODULES, limits, Some(cache)).expect("a supported processor"))
}

/// Cargo's folder for the profile that this program was built with.
pub fn target_folder() -> PathBuf {
    let program = std::env::current_exe().expect("the program's own path");
    program
        .ancestors()
        .skip(1)
        .find(|folder| !folder.ends_with("deps"))
        .map(Path::to_owned)
        .expect("a folder")
}

/// The installed data, with no home on top.
pub fn installed() -> Vfs {
    let install = harena_vfs::find_install().expect("OpenArena's data, which `cargo xtask test` installs");
    Vfs::open(&Roots {
        home: install.clone(),
        install,
        base_game: harena_vfs::BASE_GAME.to_owned(),
        game: None,
    })
}

/// The names of all installed maps.
pub fn installed_maps() -> Vec<String> {
    let files = installed().list("maps", ".bsp");
    files.iter().filter_map(|file| file.strip_suffix(".bsp")).map(str::to_owned).collect()
}
