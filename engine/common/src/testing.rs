//! A scratch install and home, and a main loop with no server or client.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::{fs, io};

use harena_console::{ModuleKind, Rights};
use harena_formats::text;
use tempfile::TempDir;

use crate::{Common, Launch, StartError};

pub const GAME: Rights = Rights::Module(ModuleKind::Game);
pub const UI: Rights = Rights::Module(ModuleKind::Ui);

/// Stands for a module's code.
pub const MODULE: &[u8] = b"code";

/// A temporary folder, whose `install` and `home` are the roots.
pub struct Disk(TempDir);

/// A started engine.
pub struct Run {
    pub common: Common,
    pub disk: Disk,
    /// The commands that a server, client or module would have been offered, as `word|word`.
    pub passed_on: Vec<String>,
}

pub fn launch(arguments: Vec<OsString>) -> Launch {
    Launch {
        arguments,
        dedicated: false,
        output: Box::new(io::sink()),
        clock: Box::new(|| 1234),
        started: Default::default(),
        built_in: None,
    }
}

impl Disk {
    pub fn new() -> Self {
        let disk = Self(TempDir::new().unwrap());
        disk.file("install/baseoa/default.cfg", "");
        disk
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn file(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn try_start(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Common, StartError> {
        let roots = [("fs_basepath", "install"), ("fs_homepath", "home")];
        let roots =
            roots.into_iter().flat_map(|(name, path)| ["+set".into(), name.into(), self.path(path).into()]);
        Common::start(launch(roots.chain(arguments.iter().map(OsString::from)).collect()))
    }

    pub fn start(self, arguments: &[&str]) -> Run {
        Run::finish(self.try_start(arguments).unwrap(), self)
    }
}

impl Run {
    pub fn finish(common: Common, disk: Disk) -> Self {
        let mut run = Self { common, disk, passed_on: Vec::new() };
        run.drain();
        run.common.finish_startup();
        run.drain();
        run
    }

    /// Runs `text` as the operator, and gives what it printed.
    pub fn type_in(&mut self, text: &str) -> String {
        self.send(text, Rights::Operator)
    }

    pub fn send(&mut self, text: &str, rights: Rights) -> String {
        let before = self.common.log.lines().len();
        self.common.queue(text, rights);
        self.drain();
        self.printed_since(before)
    }

    /// Moves the live clock on, and lets a frame see that.
    pub fn wait_days(&mut self, days: u32) {
        let now = self.common.now().wrapping_add_unsigned(days * 24 * 3600 * 1000);
        self.common.clock.read = Box::new(move || now);
        self.common.next_command(&mut self.common.begin_pass());
    }

    pub fn console(&self) -> String {
        self.printed_since(0)
    }

    /// A cvar's value, or nothing if it does not exist.
    pub fn cvar(&self, name: &str) -> String {
        self.common.cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text()).to_owned()
    }

    /// Puts a module in the present mod, and lets the policy judge it.
    pub fn start_module(&mut self, kind: ModuleKind) -> Result<(), String> {
        let game = self.common.vfs.roots().current_game();
        self.disk.file(&format!("home/{game}/vm/{}.wasm", crate::module_stem(kind)), MODULE);
        let licence = self.common.license(&self.common.module_file(kind).unwrap(), MODULE)?;
        self.common.module_started(kind, "a module".to_owned(), licence);
        Ok(())
    }

    fn printed_since(&self, line: usize) -> String {
        let lines = self.common.log.lines().skip(line).map(|line| text::strip_colors(&line.text));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn drain(&mut self) {
        let common = &mut self.common;
        while !common.buffer.is_empty() && !common.quit_requested() {
            let mut pass = common.begin_pass();
            while let Some(command) = common.next_command(&mut pass) {
                if !common.execute(&command) && !common.execute_cvar(&command) {
                    self.passed_on.push(command.args.words().join("|"));
                }
            }
        }
    }
}
