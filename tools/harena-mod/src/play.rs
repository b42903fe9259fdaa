//! Starting the engine on a mod, and keeping it supplied with new builds.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use harena_common::USUAL_MAP;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::files;
use crate::project::{BuildOptions, PLAY, PRIVATE, Progress, Project, Report, take_turn};
use crate::watch::Watcher;

/// Holds the manifest's `commands`, since a command line cannot carry every word.
const COMMANDS: &str = "harena-mod.cfg";

/// The player's own settings, which a mod's home starts with a copy of.
const SETTINGS: [&str; 2] = ["q3config.cfg", "autoexec.cfg"];

/// How often the engine is looked at, to see whether it has ended.
const GLANCE: Duration = Duration::from_millis(100);

/// Ctrl+C reaches the engine too, and a second signal would end it before it had saved its settings.
const GRACE: Duration = Duration::from_secs(2);

/// How to run a mod.
#[derive(Debug, Clone, Default)]
pub struct PlayOptions {
    /// Builds again after each saved change.
    pub watch: bool,
    /// Starts `harena-server`, and not `harena`.
    pub server: bool,
    /// As in [`BuildOptions`].
    pub release: bool,
    /// In place of the manifest's. With an empty one, the game opens at its menu.
    pub map: Option<String>,
    /// For the end of the engine's command line.
    pub arguments: Vec<OsString>,
}

impl Project {
    /// Builds the mod and runs the engine on it, until that ends.
    ///
    /// The engine's home is the folder `play` in the mod, so the player's own is only read.
    pub fn play(&self, options: &PlayOptions, report: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        let program = engine(options.server)?;
        let folder = self.root.join(PLAY).join(self.name());
        let supply = || {
            let build = BuildOptions { release: options.release, out: None };
            let project = Self::open(&self.root)?;
            let built = project.build(&build, report)?;
            // A server and a client may both be watching.
            let _turn = take_turn(&self.root.join(PRIVATE))?;
            built.contents.install(&folder).map(|()| project)
        };

        // Watching starts first, so that a change during the first build is not missed.
        let mut watcher = options.watch.then(|| Watcher::new(&self.root)).transpose()?;
        let project = loop {
            match (supply(), &mut watcher) {
                (Err(error), Some(watcher)) => {
                    say(report, &format!("error: {error:#}\nThe game starts when that is mended."));
                    while !watcher.sees_change(GLANCE)? {}
                }
                (outcome, _) => break outcome?,
            }
        };
        copy_settings(&self.root.join(PLAY))?;
        files::write(&folder.join(COMMANDS), (project.manifest.run.commands.join("\n") + "\n").as_bytes())?;

        let mut engine = Engine::start(Command::new(&program).args(project.arguments(self.name(), options)?))
            .with_context(|| format!("cannot run {}", program.display()))?;
        loop {
            if let Some(status) = engine.ending()? {
                ensure!(status.success(), "{} ended with {status}", program.display());
                return Ok(());
            }
            let Some(watcher) = &mut watcher else {
                std::thread::sleep(GLANCE);
                continue;
            };
            if watcher.sees_change(GLANCE)? {
                let began = Instant::now();
                match supply() {
                    Ok(_) => say(report, &format!("Built in {:.1} s", began.elapsed().as_secs_f32())),
                    Err(error) => say(report, &format!("error: {error:#}\nThe old code goes on running.")),
                }
            }
        }
    }

    /// The engine's command line, for the mod folder `game` in this mod's home.
    fn arguments(&self, game: &str, options: &PlayOptions) -> Result<Vec<OsString>> {
        let run = &self.manifest.run;
        // A pure server would not read the loose files.
        let mut cvars = vec![("fs_game", game), ("sv_pure", "0")];
        if options.watch {
            cvars.extend([("vm_watch", "2"), ("vm_onFault", "restart")]);
        }
        cvars.extend(run.cvars.iter().map(|(name, value)| (name.as_str(), value.as_str())));

        let (home, folder) = (self.root.join(PLAY), self.root.join(PLAY).join(game));
        let mut arguments = vec!["+set".into(), "fs_homepath".into(), home.into()];
        let sets = harena_arena::set_arguments(cvars, &folder);
        arguments.extend(sets.with_context(|| format!("cannot write in {}", folder.display()))?);
        let map = options.map.as_ref().or(run.map.as_ref()).map_or(USUAL_MAP, String::as_str);
        if !map.is_empty() {
            arguments.extend(["+devmap", map, "+exec", COMMANDS].map(OsString::from));
        }
        arguments.extend_from_slice(&options.arguments);
        Ok(arguments)
    }
}

/// A running engine, which does not outlive this program.
struct Engine {
    child: Child,
    signalled: Arc<AtomicBool>,
    signalled_at: Option<Instant>,
}

impl Engine {
    fn start(command: &mut Command) -> Result<Self> {
        let signalled = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&signalled))?;
        }
        Ok(Self { child: command.spawn()?, signalled, signalled_at: None })
    }

    /// How it ended, if it has. Passes on a signal that came to this program alone.
    fn ending(&mut self) -> Result<Option<ExitStatus>> {
        if self.signalled.swap(false, Ordering::Relaxed) {
            self.signalled_at.get_or_insert_with(Instant::now);
        }
        let ending = self.child.try_wait()?;
        if ending.is_none() && self.signalled_at.take_if(|at| at.elapsed() > GRACE).is_some() {
            self.ask_to_quit();
        }
        Ok(ending)
    }

    /// This fails only if the engine has ended.
    fn ask_to_quit(&mut self) {
        #[cfg(unix)]
        rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::TERM,
        )
        .ok();
        #[cfg(not(unix))]
        self.child.kill().ok();
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.ask_to_quit();
            self.child.wait().ok();
        }
    }
}

/// The program that the environment names; else the one beside this; else the one on the path.
fn engine(server: bool) -> Result<PathBuf> {
    let (name, variable) = match server {
        true => ("harena-server", "HARENA_SERVER"),
        false => ("harena", "HARENA_CLIENT"),
    };
    let named = env::var_os(variable).filter(|program| !program.is_empty()).map(PathBuf::from);
    let beside = || {
        let program = env::current_exe().ok()?.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX));
        program.is_file().then_some(program)
    };
    named.or_else(beside).or_else(|| files::on_path(name)).with_context(|| {
        format!(
            "{name} is not beside harena-mod, on the PATH, or named in {variable}. In Harena's source, \
             run:\n\n    cargo install --locked --path engine/programs\n"
        )
    })
}

/// Gives a new home the player's name, keys and screen.
fn copy_settings(home: &Path) -> Result<()> {
    let Some(own) = harena_vfs::default_home() else { return Ok(()) };
    for file in SETTINGS.map(|name| Path::new(harena_vfs::BASE_GAME).join(name)) {
        if own.join(&file).is_file() && !home.join(&file).exists() {
            files::write(&home.join(&file), &files::read(&own.join(&file))?)?;
        }
    }
    Ok(())
}

fn say(report: Report, text: &str) {
    report(Progress::Message(text));
}
