//! The real `harena-server` on a loopback port, and the tools that are run against it.

use std::io::Write;
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::home::{self, Home, Transcript};

/// Far longer than anything takes, even on a busy machine with a cold cache.
const PATIENCE: Duration = Duration::from_secs(180);

/// An engine that is worked through its standard input.
pub struct Program {
    /// Where it listens, if it is a server.
    pub port: u16,
    // Fields are dropped in order, so it ends before its home is removed.
    process: Ended,
    pub home: Home,
    transcript: Transcript,
}

/// A process that is killed when this is dropped.
pub struct Ended(pub Child);

impl Program {
    /// Starts a server, and waits until it has run the command line `arguments`.
    pub fn start(arguments: &str) -> Self {
        Self::start_in(Home::default(), arguments)
    }

    /// Like [`Self::start`], in a home of one's own.
    pub fn start_in(home: Home, arguments: &str) -> Self {
        let port = UdpSocket::bind("127.0.0.1:0").and_then(|probe| probe.local_addr()).unwrap().port();
        let network = format!("+set net_enabled 1 +set net_ip 127.0.0.1 +set net_port {port}");
        let server = Command::new(home::target_folder().join("harena-server"));
        let mut program =
            Self { port, ..Self::run(server, home, &format!("{network} {arguments} +echo STARTED")) };
        program.wait_for("STARTED");
        program
    }

    /// Starts any engine.
    pub fn run(mut engine: Command, home: Home, arguments: &str) -> Self {
        let (mut output, printed) = io::pipe().unwrap();
        engine.args(home.arguments(arguments)).stdin(Stdio::piped());
        let process = engine.stdout(printed.try_clone().unwrap()).stderr(printed).spawn();
        let process = Ended(process.unwrap_or_else(|error| {
            panic!("{}: {error}; `cargo xtask test` builds or installs it", engine.get_program().display())
        }));
        let transcript = Transcript::default();
        let mut copy = transcript.clone();
        thread::spawn(move || io::copy(&mut output, &mut copy));
        Self { port: 0, home, process, transcript }
    }

    /// Types a line at the console.
    pub fn operate(&mut self, line: &str) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn console(&self) -> String {
        self.transcript.text()
    }

    /// Waits until the console has shown `text`.
    pub fn wait_for(&mut self, text: &str) {
        let began = Instant::now();
        while !self.console().contains(text) {
            let ended = self.process.0.try_wait().unwrap().is_some();
            assert!(!ended && began.elapsed() < PATIENCE, "gave up waiting for {text}:\n{}", self.console());
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Has it quit, and says whether it ended well.
    pub fn quit(&mut self) -> bool {
        self.operate("quit");
        self.process.0.wait().unwrap().success()
    }
}

impl Drop for Ended {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Python with the packages from PyPI, about to run `script`.
pub fn python(script: &str) -> Command {
    let folder = home::target_folder().with_file_name("python-tools");
    assert!(folder.exists(), "{} is missing; `cargo xtask source` installs it", folder.display());
    let mut python =
        Command::new(folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }));
    python.args(["-I", "-c", script]);
    python
}

/// What a tool prints. It must succeed.
pub fn output_of(tool: &mut Command) -> String {
    let name = tool.get_program().display().to_string();
    let output =
        tool.output().unwrap_or_else(|error| panic!("{name}: {error}; `cargo xtask test` installs it"));
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
