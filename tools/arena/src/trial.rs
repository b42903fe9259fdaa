//! A match that runs one mod for a test, and does as the harness asks.

use std::ffi::OsString;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;
use std::{fs, mem, thread};

use anyhow::{Context, Result, ensure};
use harena_common::{Common, Launch};
use harena_console::Rights;
use harena_dedicated::{Host, process};
use harena_formats::bsp::Bounds;
use harena_formats::text;
use harena_harness::messages::{self, Action, Fixture, Map, Request, Start, VERSION, View};
use harena_protocol::{Configstrings, EntityState, PlayerState, UserCommand};
use serde::Serialize;
use tempfile::TempDir;

use crate::keepsake::keep_recordings;
use crate::{Player, SOLID, STEP, Simulation, Stage, Transcript, Visitor, set_arguments};

/// What came of an action, in the engine's types.
pub type News = messages::News<PlayerState, EntityState>;

const FLOOR: &str = "harena_floor";
const SPAWN_POINT: &str = "info_player_deathmatch";

/// Scripted players prove no paks and give commands faster than people do. A fault ends the test.
const SETTINGS: [(&str, &str); 6] = [
    ("sv_pure", "0"),
    ("sv_floodProtect", "0"),
    ("sv_maxclients", "16"),
    ("g_logsync", "1"),
    ("vm_onFault", "stop"),
    ("net_enabled", "0"),
];

/// A match in a scratch home that holds a copy of one mod. It opens no socket.
pub struct Trial {
    simulation: Simulation,
    transcript: Transcript,
    /// What the `milliseconds` syscall reads.
    clock: Arc<AtomicI32>,
    /// Each player's configstrings, as last reported.
    reported: Vec<Option<Configstrings>>,
    mod_folder: PathBuf,
    /// Where the recordings of faults are kept.
    recordings: PathBuf,
    _home: TempDir,
}

/// Answers a harness on standard input and output, until the input ends.
///
/// The folders are those of [`Trial::start`].
pub fn serve(built: &Path, recordings: &Path) -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    messages::send(&mut output, &VERSION)?;
    if input.fill_buf()?.is_empty() {
        return Ok(());
    }
    let mut trial = match Trial::start(built, recordings, &messages::receive(&mut input)?) {
        Ok(trial) => trial,
        Err(error) => return answer::<()>(Err(error)),
    };
    answer(Ok(trial.news(None)))?;
    while !input.fill_buf()?.is_empty() {
        match messages::receive(&mut input)? {
            Request::Act(inputs, action) => answer(trial.act(&inputs, action)),
            Request::Cvar(name) => answer(Ok(trial.cvar(&name))),
            Request::File(name) => answer(Ok(trial.file(&name))),
        }?;
    }
    Ok(())
}

fn answer<T: Serialize>(outcome: Result<T>) -> Result<()> {
    Ok(messages::send(&mut io::stdout(), &outcome.map_err(|error| format!("{error:#}")))?)
}

impl Trial {
    /// Starts a match with the mod in the folder `built`. [`Self::news`] tells whether it is running.
    ///
    /// The mod is granted what its manifest asks for. A fault is recorded in the folder `recordings`.
    ///
    /// Modules are compiled by this program, whose `main` must begin with `serve_as_compiler`.
    pub fn start(built: &Path, recordings: &Path, start: &Start) -> Result<Self> {
        let name = built.file_name().context("the mod's folder has no name")?;
        let home = TempDir::new().context("a scratch folder")?;
        let mod_folder = home.path().join(name);
        copy_folder(built, &mod_folder).with_context(|| built.display().to_string())?;
        let map = match &start.map {
            Map::Named(map) => map,
            Map::Floor(fixtures) => {
                fs::create_dir_all(mod_folder.join("maps"))?;
                fs::write(mod_folder.join(format!("maps/{FLOOR}.bsp")), floor(fixtures).to_bytes())?;
                FLOOR
            }
        };

        let own = start.cvars.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let folders = [("fs_homepath", home.path().into()), ("fs_game", name.into())];
        let mut arguments: Vec<OsString> =
            folders.into_iter().flat_map(|(name, value)| ["+set".into(), name.into(), value]).collect();
        arguments.extend(set_arguments(SETTINGS.into_iter().chain(own), &mod_folder)?);
        arguments.extend(["+permit", "+devmap", map].map(OsString::from));
        let (transcript, clock) = (Transcript::default(), Arc::<AtomicI32>::default());
        let hand = clock.clone();
        let mut common = Common::start(Launch {
            arguments,
            dedicated: true,
            output: Box::new(transcript.clone()),
            clock: Box::new(move || hand.load(Ordering::Relaxed)),
            started: Default::default(),
            built_in: Some(process::built_in()),
        })?;
        let runtime = process::runtime(&mut common)?;
        let simulation = Simulation::new(Host::new(common, runtime, 1));
        Ok(Self {
            simulation,
            transcript,
            clock,
            reported: Vec::new(),
            mod_folder,
            recordings: recordings.to_owned(),
            _home: home,
        })
    }

    /// Gives the players their input, in the order that they joined, and acts.
    pub fn act(&mut self, inputs: &[UserCommand], action: Action) -> Result<News> {
        for (player, input) in self.simulation.players().iter_mut().zip(inputs) {
            player.input = UserCommand { server_time: player.input.server_time, ..*input };
        }
        let mut refusal = None;
        match action {
            Action::Join(userinfo) => refusal = self.join(&userinfo)?,
            Action::Leave(seat) => self.player(seat)?.leave(),
            Action::Command(seat, text) => self.player(seat)?.end.queue_command(&text)?,
            Action::Operate(text) => self.simulation.operate(&text),
            Action::Reload => refusal = self.reload().err(),
            Action::Run(milliseconds) => self.run_for(milliseconds),
        }
        Ok(self.news(refusal))
    }

    /// What has happened since the last news.
    pub fn news(&mut self, refusal: Option<String>) -> News {
        let players = self.simulation.players();
        self.reported.resize(players.len(), None);
        let views = players.iter_mut().zip(&mut self.reported).map(|(player, known)| view(player, known));
        let views = views.collect();
        let is_running = self.simulation.host.server.is_running();
        let keep = |text: String| keep_recordings(&text, &self.mod_folder.join("replays"), &self.recordings);
        News { refusal: refusal.map(keep), console: keep(self.transcript.take()), is_running, views }
    }

    /// A cvar's value, if it exists.
    pub fn cvar(&self, name: &str) -> Option<String> {
        self.simulation.host.common.cvars.get(name, Rights::Operator).map(|cvar| cvar.text().to_owned())
    }

    /// The text of a file in the mod's folder, if it exists.
    pub fn file(&self, name: &str) -> Option<String> {
        fs::read(self.mod_folder.join(name)).ok().map(|bytes| text::decode(&bytes))
    }

    /// Returns why the player was refused, if it was.
    fn join(&mut self, userinfo: &[(String, String)]) -> Result<Option<String>> {
        let mut visitor = Visitor::numbered("player", self.simulation.players().len());
        for (key, value) in userinfo {
            visitor.userinfo.set(key, value).with_context(|| format!("the userinfo's {key}"))?;
        }
        Ok(self.simulation.connect_as(visitor).err().map(|error| error.to_string()))
    }

    /// Returns what the server printed, if the new instance did not take over. No time passes in the match.
    fn reload(&mut self) -> Result<(), String> {
        let known = self.transcript.text().len();
        self.simulation.operate("vm_reload");
        let host = &mut self.simulation.host;
        while host.server.is_reloading(&host.common) && host.server.is_running() {
            thread::sleep(Duration::from_millis(1));
            host.frame(0);
        }
        let printed = self.transcript.text().split_off(known);
        if printed.contains("Reloaded the game module") { Ok(()) } else { Err(printed) }
    }

    fn run_for(&mut self, milliseconds: i32) {
        for _ in 0..milliseconds.max(0).unsigned_abs().div_ceil(STEP.unsigned_abs()) {
            self.clock.fetch_add(STEP, Ordering::Relaxed);
            self.simulation.step();
            if !self.simulation.host.server.is_running() {
                return;
            }
        }
    }

    fn player(&mut self, seat: usize) -> Result<&mut Player> {
        let players = self.simulation.players();
        ensure!(seat < players.len(), "that seat is another arena's");
        Ok(&mut players[seat])
    }
}

fn view(player: &mut Player, known: &mut Option<Configstrings>) -> View<PlayerState, EntityState> {
    let is_new = known.as_ref() != Some(&player.configstrings);
    let configstrings = is_new.then(|| {
        let all = known.insert(player.configstrings.clone()).iter();
        all.map(|(index, text)| (index, text.to_owned())).collect()
    });
    View {
        is_connected: player.is_connected,
        client: player.client,
        time: player.snapshot.server_time,
        state: player.snapshot.player,
        entities: player.snapshot.entities.clone(),
        messages: mem::take(&mut player.commands),
        configstrings,
    }
}

fn floor(fixtures: &[Fixture]) -> Stage {
    let mut stage = Stage::default();
    for Fixture { keys, corners } in fixtures {
        let shape = corners.map(|corners| corners.map(glam::Vec3::from));
        match shape.map(|[a, b]| Bounds { min: a.min(b), max: a.max(b) }) {
            Some(bounds) if keys.is_empty() => stage.add_block(bounds, SOLID),
            shape => stage.add_entity(keys.iter().map(|(key, value)| (&**key, &**value)), shape),
        }
    }
    if !fixtures.iter().flat_map(|fixture| &fixture.keys).any(|(_, value)| value == SPAWN_POINT) {
        for origin in ["-1500 1500 24", "1500 1500 24", "-1500 -1500 24", "1500 -1500 24"] {
            stage.add_entity([("classname", SPAWN_POINT), ("origin", origin)], None);
        }
    }
    stage
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => drop(fs::copy(entry.path(), to.join(entry.file_name()))?),
        }
    }
    Ok(())
}
