//! The real `harena-server` on a loopback port, and the tools that are run against it.

use std::io::Write;
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::home::{self, Home, Transcript};

/// Far longer than anything takes, even on a busy machine with a cold cache.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Program {
    pub port: u16,
    pub home: Home,
    process: Child,
    transcript: Transcript,
}

impl Program {
    /// Starts a server, and waits until it has run the command line `arguments`.
    pub fn start(arguments: &str) -> Self {
        let port = UdpSocket::bind("127.0.0.1:0").and_then(|probe| probe.local_addr()).unwrap().port();
        let (home, transcript) = (Home::default(), Transcript::default());
        let network = format!("+set net_enabled 1 +set net_ip 127.0.0.1 +set net_port {port}");
        let mut server = Command::new(home::target_folder().join("harena-server"));
        server.args(home.arguments(&format!("{network} {arguments} +echo STARTED")));
        let process = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.expect("harena-server, which `cargo build --release --workspace` builds");

        let (mut output, mut copy) = (process.stdout.take().unwrap(), transcript.clone());
        thread::spawn(move || io::copy(&mut output, &mut copy));
        let mut program = Self { port, home, process, transcript };
        program.wait_for("STARTED");
        program
    }

    /// Types a line at the console.
    pub fn operate(&mut self, line: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn console(&self) -> String {
        self.transcript.text()
    }

    /// Waits until the console has shown `text`.
    pub fn wait_for(&mut self, text: &str) {
        let began = Instant::now();
        while !self.console().contains(text) {
            let ended = self.process.try_wait().unwrap().is_some();
            assert!(!ended && began.elapsed() < PATIENCE, "gave up waiting for {text}:\n{}", self.console());
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Has it quit, and says whether it ended well.
    pub fn quit(&mut self) -> bool {
        self.operate("quit");
        self.process.wait().unwrap().success()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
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
