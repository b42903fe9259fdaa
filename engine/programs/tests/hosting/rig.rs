//! A server on loopback with a home of its own, and the means to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream, UdpSocket};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use harena_formats::info::Info;
use harena_protocol::{ClientEnd, ConnectError, Dialect, Handshake};

/// Far longer than anything takes, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(240);

pub struct Home(tempfile::TempDir);

/// It is killed if the test fails.
pub struct Server {
    process: Child,
    lines: Receiver<String>,
    /// What has been read of its output, and not yet been expected.
    pub unread: Vec<String>,
    metrics: Option<SocketAddr>,
    pub home: Home,
}

pub struct Player(UdpSocket, ClientEnd);

impl Home {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| home.write(name, bytes));
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The program, with `options` before this home's settings and `commands` after them.
    pub fn command(&self, options: &str, commands: &str) -> Command {
        let mut server = Command::new(env!("CARGO_BIN_EXE_harena-server"));
        server.current_dir(self.path("")).env_remove("AGONES_SDK_HTTP_PORT").args(options.split_whitespace());
        server.args(
            "+set fs_homepath . +set cl_motd 0 +set net_ip 127.0.0.1 +set net_port 0 +set sv_pure 0"
                .split(' '),
        );
        (1..=5).for_each(|number| _ = server.args(["+set", &format!("sv_master{number}"), ""]));
        server.args(commands.split_whitespace());
        server
    }

    pub fn start(self, options: &str, commands: &str) -> Server {
        let command = self.command(options, commands);
        self.start_with(command)
    }

    pub fn start_with(self, mut command: Command) -> Server {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Server { process, lines, unread: Vec::new(), metrics: None, home: self }
    }
}

impl Server {
    /// What follows `text` in the first line that has it, and has not been expected before.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        loop {
            if let Some(index) = self.unread.iter().position(|line| line.contains(text)) {
                return self.unread.remove(index).split_once(text).unwrap().1.to_owned();
            }
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!("no {text} in {:#?}", self.unread)
            };
            self.unread.push(line);
        }
    }

    /// The port of a fleet's match, once that has started.
    #[track_caller]
    pub fn started(&mut self, name: &str) -> u16 {
        leading_number(&self.expect(&format!("[{name}] Started on port ")))
    }

    /// The port of a lone server.
    pub fn listening(&mut self) -> u16 {
        leading_number(&self.expect("Listening on 127.0.0.1:"))
    }

    pub fn type_in(&mut self, line: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        signal(&self.process, name);
    }

    /// The KiB of memory that it holds, besides mapped files.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub fn own_memory(&self) -> u64 {
        harena_dedicated::process::status(&self.process.id().to_string(), "RssAnon").unwrap()
    }

    /// The status and the body.
    pub fn get(&mut self, path: &str) -> (u16, String) {
        if self.metrics.is_none() {
            self.metrics =
                Some(([127, 0, 0, 1], leading_number(&self.expect("on http://127.0.0.1:"))).into());
        }
        let (mut stream, mut answer) = (TcpStream::connect(self.metrics.unwrap()).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (leading_number(&answer[9..]), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    pub fn metric(&mut self, sample: &str) -> f64 {
        let text = self.get("/metrics").1;
        text.lines().find_map(|line| line.strip_prefix(sample)?.strip_prefix(' ')?.parse().ok()).expect(&text)
    }

    /// Waits until a metric has reached `least`.
    #[track_caller]
    pub fn await_metric(&mut self, sample: &str, least: f64) {
        assert!(eventually(|| self.metric(sample) >= least), "{sample} stays below {least}");
    }

    /// Waits for it to end in good order.
    #[track_caller]
    pub fn finish(&mut self) {
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            self.unread.push(line);
        }
        let has_ended = self.lines.try_recv() == Err(mpsc::TryRecvError::Disconnected);
        assert!(has_ended && self.process.wait().unwrap().success(), "{:#?}", self.unread);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

impl Player {
    pub fn join(port: u16) -> Result<Self, ConnectError> {
        let socket = dial((Ipv4Addr::LOCALHOST, port).into());
        shake_hands(&socket).map(|end| Self(socket, end))
    }

    pub fn leave(mut self) {
        self.1.queue_goodbye("disconnect");
        (0..3).flat_map(|_| self.1.send(0, &[])).for_each(|packet| drop(self.0.send(&packet)));
    }
}

/// Waits for `condition`, and returns whether it has come true.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !condition() {
        if began.elapsed() >= PATIENCE {
            return false;
        }
        thread::sleep(Duration::from_millis(20));
    }
    true
}

/// Whether `command` ends by itself, and in good order.
pub fn succeeds(command: &mut Command) -> bool {
    let mut process = command.spawn().unwrap();
    let has_ended = eventually(|| process.try_wait().unwrap().is_some());
    process.kill().ok();
    process.wait().unwrap().success() && has_ended
}

/// The two ends of an output that is full already.
#[cfg(unix)]
pub fn full_output() -> (std::os::unix::net::UnixStream, Stdio) {
    let (reader, mut output) = std::os::unix::net::UnixStream::pair().unwrap();
    output.set_nonblocking(true).unwrap();
    while output.write(b"\n").is_ok() {}
    output.set_nonblocking(false).unwrap();
    (reader, std::os::fd::OwnedFd::from(output).into())
}

#[cfg(unix)]
pub fn signal(process: &Child, name: &str) {
    let kill = Command::new("sh").args(["-c", &format!("kill -{name} {}", process.id())]).status();
    assert!(kill.unwrap().success());
}

/// The answer to a request from outside a connection.
pub fn ask(port: u16, line: &str) -> String {
    ask_on(&dial((Ipv4Addr::LOCALHOST, port).into()), line)
}

pub fn ask_on(socket: &UdpSocket, line: &str) -> String {
    socket.send(&[b"\xFF\xFF\xFF\xFF", line.as_bytes()].concat()).unwrap();
    String::from_utf8_lossy(&hear(socket)[4..]).into_owned()
}

pub fn shake_hands(socket: &UdpSocket) -> Result<ClientEnd, ConnectError> {
    let (qport, began) = (socket.local_addr().unwrap().port(), Instant::now());
    let mut handshake = Handshake::new((), Dialect::OPENARENA, qport, Info::parse("\\name\\ana"), 7);
    loop {
        handshake.poll_send(began.elapsed()).inspect(|request| _ = socket.send(request).unwrap());
        handshake.receive(&(), &hear(socket));
        if let Some(outcome) = handshake.poll_outcome() {
            return outcome;
        }
    }
}

pub fn dial(server: SocketAddr) -> UdpSocket {
    let socket = UdpSocket::bind((server.ip(), 0)).unwrap();
    socket.connect(server).and_then(|()| socket.set_read_timeout(Some(PATIENCE))).unwrap();
    socket
}

pub fn hear(socket: &UdpSocket) -> Vec<u8> {
    let mut packet = vec![0; 16_384];
    let length = socket.recv(&mut packet).unwrap();
    packet[..length].to_vec()
}

fn leading_number(text: &str) -> u16 {
    text.split(|character: char| !character.is_ascii_digit()).next().unwrap().parse().expect(text)
}
