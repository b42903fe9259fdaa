//! The life of a game server under Agones, told to its sidecar through the SDK's HTTP API.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Context;
use ureq::Agent;

use crate::vitals::{Board, State};

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
/// Agones expects a sign of health every five seconds, unless the manifest says otherwise.
const INTERVAL: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: usize = 3;
const MAX_ANSWER_BYTES: u64 = 4 << 20;

/// The thread that talks to the sidecar.
pub struct Agones {
    news: Receiver<News>,
    /// Dropping the sender has the thread say goodbye.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

pub enum News {
    Note(String),
    Trouble(String),
    /// The process should end.
    Over,
}

struct Session {
    agent: Agent,
    port: u16,
    board: Arc<Board>,
    news: Sender<News>,
    stage: Stage,
    /// How long an allocated server may be empty, unless it is zero.
    idle: Duration,
    is_in_trouble: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Ready,
    /// With the last time that it was in use.
    Allocated(Instant),
    Over,
}

impl Agones {
    pub fn start(board: Arc<Board>, idle_seconds: u32) -> anyhow::Result<Self> {
        let port = std::env::var(PORT_VARIABLE).ok().and_then(|port| port.trim().parse().ok());
        let port =
            port.with_context(|| format!("--agones needs a port in {PORT_VARIABLE}, as Agones sets it"))?;
        let agent =
            Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(PATIENCE)).build();
        let ((sender, news), (stop, stopped)) = (mpsc::channel(), mpsc::channel());
        let session = Session {
            agent: agent.into(),
            port,
            board,
            news: sender,
            stage: Stage::Starting,
            idle: Duration::from_secs(idle_seconds.into()),
            is_in_trouble: false,
        };
        let thread = thread::Builder::new().name("agones".to_owned()).spawn(move || session.run(&stopped))?;
        Ok(Self { news, thread: Some((stop, thread)) })
    }

    pub fn news(&self) -> impl Iterator<Item = News> {
        self.news.try_iter()
    }

    /// Has Agones delete this server, and waits until it has heard.
    pub fn shut_down(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        self.shut_down();
    }
}

impl Session {
    fn run(mut self, stopped: &Receiver<()>) {
        loop {
            // The sidecar may start after this process, so all that fails is tried again.
            let outcome = self.step();
            match (&outcome, self.is_in_trouble) {
                (Err(error), false) => self.tell(News::Trouble(format!("{error:#}; trying on"))),
                (Ok(()), true) => self.note("the sidecar answers"),
                _ => {}
            }
            self.is_in_trouble = outcome.is_err();
            if stopped.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        }
        match (1..SHUTDOWN_TRIES)
            .fold(self.post("shutdown"), |outcome, _| outcome.or_else(|_| self.post("shutdown")))
        {
            Ok(()) => self.note("shut down"),
            Err(error) => self.tell(News::Trouble(format!("{error:#}"))),
        }
    }

    fn step(&mut self) -> anyhow::Result<()> {
        if self.board.is_healthy() {
            self.post("health")?;
        }
        let matches = self.board.read();
        let has_players = matches.iter().any(|it| it.players > 0);
        match self.stage {
            Stage::Starting
                if self.board.is_ready() && matches.iter().all(|it| it.state != State::Starting) =>
            {
                self.post("ready")?;
                self.enter(Stage::Ready, "ready");
            }
            Stage::Starting | Stage::Over => {}
            Stage::Ready | Stage::Allocated(_) => self.follow(&self.state()?, has_players)?,
        }
        Ok(())
    }

    /// Acts on the `state` that Agones has for this server.
    fn follow(&mut self, state: &str, has_players: bool) -> anyhow::Result<()> {
        let in_use = Stage::Allocated(Instant::now());
        match self.stage {
            _ if state == "Shutdown" => self.enter(Stage::Over, "the server is being deleted"),
            Stage::Ready if state == "Allocated" => self.enter(in_use, "allocated"),
            // Or Agones would feel free to delete it under somebody who has found it in a browser.
            Stage::Ready if has_players => {
                self.post("allocate")?;
                self.enter(in_use, "allocated, since a player has joined");
            }
            Stage::Allocated(_) if has_players => self.stage = in_use,
            Stage::Allocated(used) if !self.idle.is_zero() && used.elapsed() >= self.idle => {
                self.enter(Stage::Over, "the session is over, since nobody is playing");
            }
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, stage: Stage, line: &str) {
        self.stage = stage;
        self.note(line);
        if stage == Stage::Over {
            self.tell(News::Over);
        }
    }

    fn post(&self, call: &str) -> anyhow::Result<()> {
        let answer = self.agent.post(self.url(call)).content_type("application/json").send("{}");
        self.body(call, answer).map(drop)
    }

    fn state(&self) -> anyhow::Result<String> {
        let body = self.body("gameserver", self.agent.get(self.url("gameserver")).call())?;
        let server: serde_json::Value =
            serde_json::from_slice(&body).context("its /gameserver is not JSON")?;
        Ok(server["status"]["state"].as_str().unwrap_or_default().to_owned())
    }

    fn body(
        &self,
        call: &str,
        answer: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    ) -> anyhow::Result<Vec<u8>> {
        let body = answer.and_then(|it| it.into_body().with_config().limit(MAX_ANSWER_BYTES).read_to_vec());
        body.with_context(|| format!("the call to {} failed", self.url(call)))
    }

    fn url(&self, call: &str) -> String {
        format!("http://127.0.0.1:{}/{call}", self.port)
    }

    fn note(&self, line: &str) {
        self.tell(News::Note(line.to_owned()));
    }

    fn tell(&self, news: News) {
        self.news.send(news).ok();
    }
}
