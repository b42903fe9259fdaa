//! An author's terminal, in an empty folder outside the checkout.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use harena_module_build::TARGET;
use tempfile::TempDir;

use crate::home::{self, Transcript};

/// Far longer than a first build takes, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(1200);

/// How often a line is typed again until it has its effect. A dead player, for one, cannot give up.
const REPEAT: Duration = Duration::from_secs(2);

/// Added to each `run`: no window, and no other machine.
const SETTINGS: &str = "+set net_enabled 0 +set cl_motd 0 +set r_offscreen 1 +set r_skipBackEnd 1 \
    +set r_customwidth 160 +set r_customheight 120 +set r_picmip 4 +set com_maxfps 20 +set s_initsound 0";

pub struct Workbench {
    /// The cargo profile of every build, in place of the usual ones.
    pub profile: Option<&'static str>,
    top: TempDir,
    here: PathBuf,
    /// What the latest command has printed, and the reader has not yet seen.
    unread: String,
    transcript: Transcript,
    /// A `harena-mod run`, which goes on while the reader does other things.
    game: Option<Child>,
}

impl Workbench {
    pub fn new() -> Self {
        let top = TempDir::new().unwrap();
        let here = top.path().join("my mods");
        fs::create_dir(&here).unwrap();
        Self {
            profile: None,
            top,
            here,
            unread: String::new(),
            transcript: Transcript::default(),
            game: None,
        }
    }

    /// In a folder of this name that outlasts the test. Cargo builds the SDK again once the mod that it was built in
    /// has gone, so all that is kept there is the SDK.
    pub fn lasting(name: &str) -> Self {
        let mut bench = Self::new();
        bench.here = cargo_folder().join(name);
        fs::create_dir_all(&bench.here).unwrap();
        for path in fs::read_dir(&bench.here).unwrap().map(|entry| entry.unwrap().path()) {
            if !path.ends_with(".harena") {
                fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
            }
        }
        bench
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.here.join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).expect(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// Edits the one place in a file that has `old`.
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file).replace("\r\n", "\n");
        assert_eq!(text.matches(old).count(), 1, "{file} must have this once:\n{old}");
        self.write(file, &text.replace(old, new));
    }

    /// Runs a line as a shell would. It must succeed; a game is left running.
    pub fn enter(&mut self, line: &str) {
        assert!(self.game.is_none(), "the game has the terminal, so nobody can type {line}");
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            ["cd", folder] => self.here = self.path(folder).canonicalize().expect(line),
            ["harena-mod", arguments @ ..] if arguments[0] == "run" => self.start(arguments),
            ["harena-mod", arguments @ ..] => self.unread = self.succeed(arguments),
            _ => panic!("this shell cannot run {line}"),
        }
    }

    /// All that `harena-mod` prints. It must succeed.
    pub fn succeed(&self, arguments: &[&str]) -> String {
        self.run(arguments, 0)
    }

    /// All that `harena-mod` prints. It must fail.
    pub fn fail(&self, arguments: &[&str]) -> String {
        self.run(arguments, 1)
    }

    /// Has `cargo doc` describe these packages for WebAssembly, and gives the folder of the pages.
    pub fn document(&self, packages: &[&str]) -> PathBuf {
        let mut cargo = harena_module_build::cargo();
        cargo.args(["doc", "--no-deps", "--target", TARGET]);
        cargo.args(packages.iter().flat_map(|package| ["-p", package]));
        let output = self.as_author(cargo).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        cargo_folder().join(TARGET).join("doc")
    }

    /// Reads on until `text` shows, and meanwhile types `typed` at the game.
    pub fn see(&mut self, text: &str, typed: Option<&str>) {
        let (began, mut typed_at) = (Instant::now(), None::<Instant>);
        loop {
            self.unread += &self.transcript.take();
            if let Some((_, rest)) = self.unread.split_once(text) {
                self.unread = rest.to_owned();
                return;
            }
            let game = self.game.as_mut().filter(|_| began.elapsed() < PATIENCE);
            let game = game.and_then(|game| game.try_wait().unwrap().is_none().then_some(game));
            let is_stuck = text.starts_with("Reloaded")
                && ["old code goes on", "ERROR"].iter().any(|it| self.unread.contains(it));
            let game = game.filter(|_| !is_stuck && !self.unread.contains("The game starts when"));
            let game = game.unwrap_or_else(|| panic!("{text:?} never came:\n{}", self.unread));
            if let Some(line) = typed.filter(|_| typed_at.is_none_or(|at| at.elapsed() > REPEAT)) {
                writeln!(game.stdin.as_mut().unwrap(), "{line}").unwrap();
                typed_at = Some(Instant::now());
            }
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Has the game quit, after which `harena-mod` must end well.
    pub fn quit(&mut self) {
        let mut game = self.game.take().expect("a game to quit");
        writeln!(game.stdin.as_mut().unwrap(), "quit").unwrap();
        assert!(game.wait().unwrap().success(), "{}", self.transcript.take());
    }

    fn start(&mut self, arguments: &[&str]) {
        let (mut output, printed) = io::pipe().unwrap();
        let mut command = self.command(arguments);
        command
            .args(Some("--").filter(|dashes| !arguments.contains(dashes)))
            .args(SETTINGS.split_whitespace());
        for number in 1..=5 {
            command.args(["+set", &format!("sv_master{number}"), ""]);
        }
        command.stdin(Stdio::piped()).stdout(printed.try_clone().unwrap()).stderr(printed);
        self.game = Some(command.spawn().unwrap());
        (self.unread, self.transcript) = Default::default();
        let mut copy = self.transcript.clone();
        thread::spawn(move || io::copy(&mut output, &mut copy));
    }

    fn run(&self, arguments: &[&str], status: i32) -> String {
        let output = self.command(arguments).stdin(Stdio::null()).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "harena-mod {arguments:?}:\n{said}");
        said
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(home::target_folder().join("harena-mod"));
        command.args(arguments);
        self.as_author(command)
    }

    fn as_author(&self, mut command: Command) -> Command {
        // Nothing of the cargo that runs this test may shape the author's builds, but where it keeps crates.
        let is_ours = |name: &str| name.starts_with("HARENA_MOD") || name.starts_with("CARGO_PROFILE");
        for (name, _) in env::vars_os().filter(|(name, _)| is_ours(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        command.envs(self.profile.map(|profile| ("HARENA_MOD_PROFILE", profile)));
        command.env_remove("CARGO_INCREMENTAL").env("CARGO_TERM_COLOR", "never");
        command.env("CARGO_TARGET_DIR", cargo_folder());
        command.env("XDG_DATA_HOME", self.top.path().join("data"));
        command.env("XDG_CACHE_HOME", home::target_folder().join("tutorial-cache"));
        command.env("HARENA_DATA", harena_vfs::find_install().expect("OpenArena's data"));
        command.current_dir(&self.here);
        command
    }
}

impl Drop for Workbench {
    /// A game that is still running is in a failed test. It is asked first, so that the engine ends too.
    fn drop(&mut self) {
        if let Some(mut game) = self.game.take() {
            game.stdin.take().map(|mut input| writeln!(input, "quit"));
            thread::sleep(REPEAT);
            game.kill().and_then(|()| game.wait()).ok();
        }
    }
}

/// All authors share one, and so one build of the SDK.
fn cargo_folder() -> PathBuf {
    home::target_folder().with_file_name("tutorial")
}
