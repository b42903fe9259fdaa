//! A dedicated server on its sockets, in real time.

use std::io;
use std::time::{Duration, Instant};

use harena_common::Common;
use harena_console::{CvarFlags, CvarId, CvarSpec};
use harena_net::{BindError, Net};
use harena_protocol::Address;
use harena_server::{Lookup, MASTER_PORT};

use crate::Host;
use crate::meter::Meter;
use crate::process::Stopwatch;
use crate::vitals::Vitals;

/// How long a server with no match waits before it looks at its buffer again, in milliseconds.
const IDLE: i32 = 50;
/// How soon packets that wait for a rate are looked at again.
const PACING: Duration = Duration::from_millis(2);
/// Packets that have come are read for this long even if the next frame is overdue, or nobody would be heard.
const LEAST_READING: Duration = Duration::from_millis(10);
/// One of many matches reads for this long at a turn, and then lets the others have theirs.
const TURN_READING: Duration = Duration::from_millis(5);
/// Answers go out after this many packets at the latest.
const BATCH: usize = 64;

/// What the metrics call the match of a process that has only one.
pub const LONE_MATCH: &str = "main";

const TIMEDEMO: CvarSpec =
    CvarSpec::new("timedemo", "0", CvarFlags::empty(), "With fixedtime, run the server as fast as it can");

/// A [`Host`] with sockets and a clock. Its main loop calls [`Self::frame`] and [`Self::listen`] in turn.
pub struct Service {
    /// The server and its console.
    pub host: Host,
    /// Its sockets, which open in the first frame.
    pub net: Net,
    pub(crate) meter: Meter,
    stopwatch: Stopwatch,
    timedemo: CvarId,
}

impl Service {
    /// Starts the clock.
    pub fn new(host: Host) -> io::Result<Self> {
        Ok(Self::on(host, Net::new()?, Vitals::new(LONE_MATCH)))
    }

    pub(crate) fn on(mut host: Host, net: Net, vitals: Vitals) -> Self {
        let timedemo = host.common.cvars.declare(&TIMEDEMO);
        Self { host, net, meter: Meter::new(vitals), stopwatch: Stopwatch::start(), timedemo }
    }

    /// Opens the sockets now, and fails if nobody could reach the server.
    pub(crate) fn open(&mut self) -> Result<(), BindError> {
        self.host.net_settings.try_apply(&mut self.host.common, &mut self.net)
    }

    /// Runs the queued commands and the game frames that are due, and sends their snapshots.
    pub fn frame(&mut self) {
        self.host.net_settings.apply(&mut self.host.common, &mut self.net);
        let began = Instant::now();
        self.host.frame(self.stopwatch.lap());
        self.send();
        self.meter.note_frame(&mut self.host, &self.net, began);
    }

    /// Runs the commands that start one of many matches, and fails if they end with a map that cannot be played.
    pub(crate) fn begin(&mut self) -> anyhow::Result<()> {
        self.host.frame(0);
        // What follows a fault is for `vm_onFault` to say.
        if self.host.server.census().faults == 0 {
            self.host.start_up.check(&self.host.common)?;
        }
        // Nobody has waited for the map, so the frames that its loading took are not made up.
        self.stopwatch = Stopwatch::start();
        self.frame();
        Ok(())
    }

    /// Takes and answers packets until the next frame is due, or until `has_commands` says so.
    ///
    /// However many packets come, the frame is on time; those that cannot be read by then wait or are lost.
    pub fn listen(&mut self, mut has_commands: impl FnMut(&mut Common) -> bool) {
        let due = self.frame_interval();
        let last_read = due.max(self.stopwatch.since_lap() + LEAST_READING);
        loop {
            let is_drained = self.read(last_read);
            let pause = self.pace(due);
            let is_time = self.stopwatch.since_lap() >= if is_drained { due } else { last_read };
            if has_commands(&mut self.host.common) || is_time || self.host.common.quit_requested() {
                return;
            } else if is_drained {
                self.net.wait(pause);
            }
        }
    }

    /// Both of those for one of many matches: does what is due without waiting, and returns how long it could.
    pub(crate) fn take_turn(&mut self) -> Duration {
        let last_read = self.stopwatch.since_lap() + TURN_READING;
        while !self.read(last_read)
            && self.stopwatch.since_lap() < last_read
            && !self.host.common.quit_requested()
        {
            self.send();
        }
        if self.stopwatch.since_lap() >= self.frame_interval() && !self.host.common.quit_requested() {
            self.frame();
        }
        self.pace(self.frame_interval())
    }

    /// Ends the match, tells the players and the masters, and saves the settings.
    pub fn shut_down(&mut self) {
        self.host.shut_down();
        self.send();
    }

    /// How long after the start of the last frame the next is due.
    fn frame_interval(&self) -> Duration {
        let Host { common, server, .. } = &self.host;
        let hurry = common.cvars[self.timedemo].bool() && (server.is_running() || !common.buffer.is_empty());
        let interval = if hurry { 0 } else { server.next_frame_in(common).unwrap_or(IDLE) };
        Duration::from_millis(interval.unsigned_abs().into())
    }

    /// Takes a batch of packets, and returns whether that was all of them.
    fn read(&mut self, deadline: Duration) -> bool {
        for _ in 0..BATCH {
            let now = self.stopwatch.since_lap();
            if now >= deadline || self.host.common.quit_requested() {
                break;
            }
            let Some((from, packet)) = self.net.receive() else { return true };
            self.meter.received.count(&packet);
            self.host.server.set_clock(now);
            self.host.receive(from.into(), &packet);
        }
        false
    }

    /// Sends what has become ready between frames. Returns how long it is until more may be, or a frame is `due`.
    fn pace(&mut self, due: Duration) -> Duration {
        while let Some((ticket, answer)) = self.net.poll_lookup() {
            self.host.server.resolved(&mut self.host.common, ticket, answer.map_err(|it| it.to_string()));
        }
        self.host.server.set_clock(self.stopwatch.since_lap());
        let is_pacing = self.host.server.send_waiting(&mut self.host.common);
        self.send();
        due.saturating_sub(self.stopwatch.since_lap()).min(if is_pacing { PACING } else { Duration::MAX })
    }

    fn send(&mut self) {
        while let Some((to, packet)) = self.host.server.poll_packet() {
            if let Address::Ip(to) = to {
                self.meter.sent.count(&packet);
                self.net.send(to, &packet);
            }
        }
        while let Some(Lookup { ticket, name }) = self.host.server.poll_lookup() {
            self.net.look_up(ticket, &name, MASTER_PORT);
        }
    }
}
