//! What the server has said of one map, and the input that it has been sent.

use std::collections::VecDeque;
use std::time::Duration;

use harena_common::Common;
use harena_console::Args;
use harena_formats::info::Info;
use harena_protocol::{
    Configstrings, Gamestate, PlayerState, SNAPSHOT_HISTORY, ServerEvent, Snapshot, SnapshotFlags,
    UserCommand, parse_configstring_command,
};
use harena_vm::host::{INPUT_HISTORY, Progress, ServerCommand};

use crate::clock::Clock;

/// How many server commands are kept. A cgame that leaves more than this untaken loses the oldest.
const COMMAND_HISTORY: usize = 1024;

/// Cgame takes snapshots and commands either in turn or by number, so both are kept a while after that.
pub(crate) struct Session {
    pub client: u8,
    /// As of the last server command that cgame took.
    pub configstrings: Configstrings,
    /// Whether the map and cgame are yet to be loaded for it.
    pub is_new: bool,
    /// Whether the search path and the cvars have been made to suit it.
    pub is_settled: bool,
    /// Whether the server has been told which paks are loaded for it.
    pub is_proven: bool,
    pub checksum_feed: i32,
    /// From the first snapshot on.
    pub clock: Option<Clock>,
    pub input: Vec<UserCommand>,
    /// The player in the newest snapshot.
    pub player: PlayerState,
    pub latest_message: i32,
    commands: VecDeque<(i32, String)>,
    taken_command: i32,
    /// Each with the ping when it came.
    snapshots: VecDeque<(Snapshot, i32)>,
    taken_snapshot: Option<i32>,
    /// The time of the snapshot that came since the last frame.
    arrived: Option<i32>,
    /// For each of `input`, its level time and when it was sent.
    sent_at: VecDeque<(i32, Duration)>,
    inputs_made: i32,
}

impl Session {
    pub fn new(gamestate: Gamestate) -> Self {
        Self {
            client: gamestate.client,
            configstrings: gamestate.configstrings,
            is_new: true,
            is_settled: false,
            is_proven: false,
            checksum_feed: gamestate.checksum_feed,
            clock: None,
            input: Vec::new(),
            player: PlayerState::default(),
            latest_message: 0,
            commands: VecDeque::new(),
            taken_command: gamestate.command_sequence,
            snapshots: VecDeque::new(),
            taken_snapshot: None,
            arrived: None,
            sent_at: VecDeque::new(),
            inputs_made: 0,
        }
    }

    pub fn map_name(&self) -> String {
        let serverinfo = Info::parse(self.configstrings.get(Configstrings::SERVER_INFO));
        serverinfo.get("mapname").unwrap_or_default().to_owned()
    }

    /// The level time that is shown, from the first snapshot on.
    pub fn time(&self) -> Option<i32> {
        self.clock.as_ref().map(Clock::time)
    }

    /// The level time of the newest snapshot.
    pub fn newest_time(&self) -> Option<i32> {
        self.snapshots.back().map(|(snapshot, _)| snapshot.server_time)
    }

    /// Sets the clock, for a match that has no server to follow.
    pub fn show(&mut self, time: i32) {
        self.clock = Some(Clock::starting_at(time));
    }

    /// Leaves a new cgame only the present: the configstrings as they are now, and the newest snapshot.
    pub fn forget_past(&mut self, common: &mut Common) {
        while self.next_command(common, i32::MAX).is_some() {}
        self.snapshots.drain(..self.snapshots.len().saturating_sub(1));
        self.taken_snapshot = None;
        self.clock = self.newest_time().map(Clock::starting_at);
    }

    /// The configstrings after every command that has come, whether or not cgame has taken it.
    pub fn latest_configstrings(&self) -> Configstrings {
        let mut configstrings = self.configstrings.clone();
        let untaken = self.commands.iter().filter(|(sequence, _)| *sequence > self.taken_command);
        for (index, value) in untaken.filter_map(|(_, text)| parse_configstring_command(text)) {
            // One that does not fit is reported when cgame takes it.
            configstrings.set(index, value).ok();
        }
        configstrings
    }

    /// Moves the clock, and returns whether this was its start.
    pub fn advance(&mut self, elapsed: i32, nudge: i32) -> bool {
        match (&mut self.clock, self.arrived.take()) {
            (Some(clock), arrived) => clock.advance(elapsed, arrived, nudge),
            (None, Some(time)) => {
                self.clock = Some(Clock::starting_at(time));
                return true;
            }
            (None, None) => {}
        }
        false
    }

    pub fn progress(&self) -> Progress {
        let newest = self.snapshots.back().map(|(snapshot, _)| snapshot);
        Progress {
            message: self.latest_message,
            snapshot: newest.map_or(0, |snapshot| snapshot.number),
            snapshot_time: newest.map_or(0, |snapshot| snapshot.server_time),
            server_command: self.taken_command,
            user_command: self.inputs_made,
        }
    }

    pub fn snapshot(&self, number: i32) -> Option<&(Snapshot, i32)> {
        self.snapshots.iter().rfind(|(snapshot, _)| snapshot.number == number)
    }

    pub fn next_snapshot(&mut self) -> Option<(Snapshot, i32)> {
        let next = self.snapshots.iter().find(|(snapshot, _)| Some(snapshot.number) > self.taken_snapshot)?;
        self.taken_snapshot = Some(next.0.number);
        Some(next.clone())
    }

    pub fn command(&mut self, common: &mut Common, number: i32) -> Option<ServerCommand> {
        let (_, text) = self.commands.iter().rfind(|(sequence, _)| *sequence == number)?;
        self.taken_command = number;
        let Some((index, value)) = parse_configstring_command(text) else {
            let command = Args::parse(text);
            if command.name() == "map_restart" {
                // Prediction must not replay the last match's input in the new one.
                self.input.clear();
                self.sent_at.clear();
            }
            return Some(ServerCommand::Words(command.words().to_vec()));
        };
        match self.configstrings.set(index, value) {
            Ok(()) => Some(ServerCommand::Configstring(index as u16)),
            Err(error) => {
                common.warn(format_args!("from the server: {error}"));
                Some(ServerCommand::Words(Vec::new()))
            }
        }
    }

    pub fn next_command(&mut self, common: &mut Common, up_to: i32) -> Option<ServerCommand> {
        let next = self.commands.partition_point(|(sequence, _)| *sequence <= self.taken_command);
        let &(number, _) = self.commands.get(next).filter(|(sequence, _)| *sequence <= up_to)?;
        self.command(common, number)
    }

    fn keep_command(&mut self, common: &mut Common, sequence: i32, text: String) {
        if self.commands.len() == COMMAND_HISTORY {
            self.next_command(common, self.commands[0].0);
            self.commands.pop_front();
        }
        self.commands.push_back((sequence, text));
    }

    fn keep_snapshot(&mut self, snapshot: Snapshot, now: Duration) {
        if snapshot.flags.contains(SnapshotFlags::NOT_ACTIVE) {
            return;
        }
        let answered = self.sent_at.iter().rfind(|(time, _)| *time <= snapshot.player.command_time);
        let ping = answered.map_or(999, |(_, sent)| now.saturating_sub(*sent).as_millis().min(999) as i32);
        if self.snapshots.len() == SNAPSHOT_HISTORY {
            self.snapshots.pop_front();
        }
        self.arrived = Some(snapshot.server_time);
        self.player = snapshot.player;
        self.snapshots.push_back((snapshot, ping));
    }

    pub fn record(&mut self, input: UserCommand, now: Duration) {
        if self.input.len() == INPUT_HISTORY {
            self.input.remove(0);
            self.sent_at.pop_front();
        }
        self.input.push(input);
        self.sent_at.push_back((input.server_time, now));
        self.inputs_made = self.inputs_made.wrapping_add(1);
    }
}

/// Starts a session with a gamestate, or adds to the one that there is.
pub(crate) fn note(session: &mut Option<Session>, common: &mut Common, now: Duration, event: ServerEvent) {
    match (event, session) {
        (ServerEvent::Gamestate(gamestate), session) => *session = Some(Session::new(gamestate)),
        (ServerEvent::Command { sequence, text }, Some(session)) => {
            session.keep_command(common, sequence, text)
        }
        (ServerEvent::Snapshot(snapshot), Some(session)) => session.keep_snapshot(snapshot, now),
        (ServerEvent::Download(_), _) | (_, None) => {}
    }
}

/// What to tell the player, if the server's `command` ends the connection.
pub(crate) fn farewell(command: &str) -> Option<String> {
    let args = Args::parse(command);
    (args.name() == "disconnect").then(|| match args.get(1).trim() {
        "" => "Disconnected by the server.".to_owned(),
        reason => format!("Disconnected: {reason}"),
    })
}
