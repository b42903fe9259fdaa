//! An open connection: what is sent when, and what the server's messages lead to.

use std::collections::VecDeque;
use std::time::Duration;

use harena_common::Common;
use harena_console::{Args, CvarFlags, leading_int};
use harena_formats::info::Info;
use harena_protocol::{
    Address, ClientEnd, Configstrings, Dialect, MAX_COMMAND_BYTES, MAX_RELIABLE_COMMANDS, OutOfBand, Packet,
    ServerEvent, SnapshotFlags, UserCommand, is_out_of_band, parse_configstring_command,
};
use harena_vfs::ListedPak;

use super::downloads::{Downloads, Fetched, Routes};
use crate::demo::Recording;
use crate::session::{self, Session};
use crate::settings::Settings;

/// The time between packets that carry no input, which keep the connection alive.
const IDLE_INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for a gamestate or a first snapshot before asking for the gamestate again.
const NUDGE_INTERVAL: Duration = Duration::from_secs(5);
/// Anyone can claim that the server has dropped us, so that counts only when it has been silent this long.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(3);
/// The most that `cl_packetdup` can be.
const MAX_REPEATS: usize = 5;
/// Nothing waits for the goodbye to arrive, so it is sent this often.
const GOODBYES: usize = 3;

pub(crate) struct Link {
    pub address: Address,
    pub dialect: Dialect,
    /// The last thing that the server printed outside the connection.
    pub message: String,
    pub downloads: Downloads,
    pub recording: Option<Recording>,
    /// The newest systeminfo, until it is acted on.
    pub systeminfo: Option<String>,
    /// Whether the server will never send the gamestate that follows the downloads.
    pub is_stuck: bool,
    end: ClientEnd,
    server_id: i32,
    userinfo_version: u64,
    heard_at: Duration,
    sent_at: Option<Duration>,
    /// How many user commands are new in the next packet, and were in each of those before it.
    batches: VecDeque<usize>,
    /// Whether the downloads are over, and the server is to send the gamestate again.
    awaits_gamestate: bool,
    /// Since when it has been the server's turn to let the player in.
    waiting_since: Option<Duration>,
}

impl Link {
    pub fn new(
        end: ClientEnd,
        address: Address,
        dialect: Dialect,
        userinfo_version: u64,
        ticket: u64,
        now: Duration,
    ) -> Self {
        Self {
            address,
            dialect,
            message: String::new(),
            downloads: Downloads::new(ticket),
            recording: None,
            systeminfo: None,
            is_stuck: false,
            end,
            server_id: 0,
            userinfo_version,
            heard_at: now,
            sent_at: None,
            batches: VecDeque::from([0]),
            awaits_gamestate: false,
            waiting_since: None,
        }
    }

    /// Takes a packet from the server. Fails with the reason if the connection is over.
    pub fn receive(
        &mut self,
        common: &mut Common,
        now: Duration,
        packet: &[u8],
        session: &mut Option<Session>,
    ) -> Result<(), String> {
        if is_out_of_band(packet) {
            return self.receive_out_of_band(common, now, packet);
        }
        let before = self.end.message_sequence();
        let events = self.end.receive(packet).unwrap_or_else(|error| {
            common.debug(format_args!("a packet from the server is dropped: {error}"));
            Vec::new()
        });
        if self.end.message_sequence() == before {
            return Ok(());
        }
        self.heard_at = now;
        for event in events {
            self.note(common, now, &event)?;
            session::note(session, common, now, event);
        }
        if let Some(session) = session {
            session.latest_message = self.end.message_sequence();
            if let Some(Err(error)) = self.recording.as_mut().map(|it| it.keep(common, &self.end, session)) {
                common.warn(format_args!("the recording ends here: {error}"));
                self.stop_recording(common);
            }
        }
        Ok(())
    }

    /// Fails if the server, or its download, has been silent for too long.
    pub fn check_time(&self, common: &Common, settings: &Settings, now: Duration) -> Result<(), String> {
        let limit = Duration::from_secs_f32(common.cvars[settings.timeout].float());
        if self.address != Address::Loopback && now > self.heard_at + limit {
            return Err(format!("The server has been silent for {} seconds (cl_timeout).", limit.as_secs()));
        }
        self.downloads.check_time(now)
    }

    /// Notes this frame's `input`, if the player is in the match, and gives the packets that are due.
    pub fn send(
        &mut self,
        common: &mut Common,
        settings: &Settings,
        now: Duration,
        session: Option<&mut Session>,
        input: Option<UserCommand>,
    ) -> Vec<Packet> {
        self.send_userinfo(common);
        let mut playing = session.zip(input);
        playing.take_if(|(session, _)| !self.prove_purity(common, session));
        if let Some((session, input)) = &mut playing {
            session.record(*input, now);
            self.batches[0] += 1;
        }
        let session = playing.map(|(session, _)| &*session);
        let interval = self.interval(common, settings, session.is_some());
        if self.sent_at.is_some_and(|sent_at| now < sent_at + interval) {
            return Vec::new();
        }
        self.sent_at = Some(now);

        let repeats = common.cvars[settings.packet_repeats].int().unsigned_abs() as usize;
        let count: usize = self.batches.iter().take(repeats + 1).sum();
        self.batches.truncate(MAX_REPEATS);
        self.batches.push_front(0);
        let input =
            session.map_or(&[][..], |session| &session.input[session.input.len().saturating_sub(count)..]);
        let server_id = self.claimed_id(now, session.is_some_and(|session| session.clock.is_none()));
        self.end.want_full_snapshots(self.recording.as_ref().is_some_and(Recording::is_waiting));
        self.end.send(server_id, input)
    }

    pub fn send_command(&mut self, common: &mut Common, command: &str) {
        if let Err(error) = self.end.queue_command(command) {
            common.warn(format_args!("{} is not sent to the server: {error}", Args::parse(command).name()));
        }
    }

    /// Fetches `paks` and no others. After any, the server is asked for its gamestate again.
    pub fn download(
        &mut self,
        common: &mut Common,
        now: Duration,
        paks: Vec<ListedPak>,
        routes: Routes,
    ) -> Result<(), String> {
        self.downloads.plan(common, &mut self.end, now, paks, routes)
    }

    /// Takes news of the download from a web server.
    pub fn fetched(
        &mut self,
        common: &mut Common,
        now: Duration,
        ticket: u64,
        news: Fetched,
    ) -> Result<(), String> {
        let is_done = self.downloads.fetched(common, &mut self.end, now, ticket, news)?;
        self.after_downloads(common, is_done);
        Ok(())
    }

    /// Ends the recording, and says whether there was one.
    pub fn stop_recording(&mut self, common: &mut Common) -> bool {
        self.recording.take().map(|recording| recording.finish(common)).is_some()
    }

    pub fn close(&mut self, common: &mut Common) -> Vec<Packet> {
        self.stop_recording(common);
        self.end.queue_goodbye("disconnect");
        (0..GOODBYES).flat_map(|_| self.end.send(self.server_id, &[])).collect()
    }

    fn receive_out_of_band(
        &mut self,
        common: &mut Common,
        now: Duration,
        packet: &[u8],
    ) -> Result<(), String> {
        // A request to connect is costly to decode, and no client's business.
        let message = if OutOfBand::is_connect(packet) { None } else { OutOfBand::decode(packet).ok() };
        match message {
            Some(OutOfBand::Disconnect) if now > self.heard_at + SUSPICIOUS_SILENCE => {
                return Err("Disconnected: the server no longer knows this client.".to_owned());
            }
            Some(OutOfBand::Print(text)) => {
                common.print(&text);
                // Several lines are the output of `rcon`.
                if !text.trim().contains('\n') {
                    text.trim().clone_into(&mut self.message);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Acts on what cannot wait for cgame to take it.
    fn note(&mut self, common: &mut Common, now: Duration, event: &ServerEvent) -> Result<(), String> {
        match event {
            ServerEvent::Gamestate(gamestate) => {
                (self.awaits_gamestate, self.waiting_since, self.systeminfo) = (false, None, None);
                self.server_id = gamestate.configstrings.server_id();
            }
            ServerEvent::Command { text, .. } => match parse_configstring_command(text) {
                Some((Configstrings::SYSTEM_INFO, systeminfo)) => {
                    self.server_id = Info::parse(systeminfo).get("sv_serverid").map_or(0, leading_int);
                    self.systeminfo = Some(systeminfo.to_owned());
                }
                _ => session::farewell(text).map_or(Ok(()), Err)?,
            },
            ServerEvent::Download(part) => {
                let is_done = self.downloads.receive(common, &mut self.end, now, part)?;
                self.after_downloads(common, is_done);
            }
            // ioquake3's `map_restart` puts even a client that is downloading into the match.
            ServerEvent::Snapshot(snapshot) => {
                self.is_stuck |= self.awaits_gamestate && !snapshot.flags.contains(SnapshotFlags::NOT_ACTIVE);
            }
        }
        Ok(())
    }

    fn after_downloads(&mut self, common: &mut Common, is_done: bool) {
        if is_done {
            self.send_command(common, "donedl");
            self.awaits_gamestate = true;
        }
    }

    fn send_userinfo(&mut self, common: &mut Common) {
        let version = common.cvars.flags_version(CvarFlags::USERINFO);
        // Only the newest matters, so it can wait for room.
        if self.userinfo_version != version && self.end.pending_commands() < MAX_RELIABLE_COMMANDS / 2 {
            self.userinfo_version = version;
            let userinfo =
                common.info("userinfo", CvarFlags::USERINFO, MAX_COMMAND_BYTES - r#"userinfo """#.len());
            self.send_command(common, &format!("userinfo \"{userinfo}\""));
        }
    }

    /// Says which paks the client has loaded, as it must before it moves. Returns whether that is done.
    fn prove_purity(&mut self, common: &Common, session: &mut Session) -> bool {
        let proof = |feed| format!("cp {} {}", self.server_id, common.vfs.pure_proof(feed));
        session.is_proven = session.is_proven
            || self.address == Address::Loopback
            || self.end.queue_command(&proof(session.checksum_feed)).is_ok();
        session.is_proven
    }

    /// The least time between two packets.
    fn interval(&self, common: &Common, settings: &Settings, has_input: bool) -> Duration {
        let is_near = self.address.is_lan() && common.cvars[settings.lan_packets].bool();
        // A server sends no more blocks until the last are acknowledged.
        let holds_up_download = self.downloads.is_busy() && self.end.pending_commands() > 0;
        if self.address == Address::Loopback || holds_up_download || has_input && is_near {
            Duration::ZERO
        } else if has_input {
            Duration::from_millis(1000 / u64::from(common.cvars[settings.max_packets].int().unsigned_abs()))
        } else {
            IDLE_INTERVAL
        }
    }

    /// The server id to put in a packet. A wrong one is how a client says that it lacks the gamestate.
    ///
    /// That is needed when the gamestate that follows the downloads is lost, since it has the id of the
    /// one before them. It also frees a client that ioquake3 ignores for having missed a `map_restart`.
    fn claimed_id(&mut self, now: Duration, awaits_snapshot: bool) -> i32 {
        let is_waiting = self.address != Address::Loopback && (self.awaits_gamestate || awaits_snapshot);
        self.waiting_since = is_waiting.then(|| self.waiting_since.unwrap_or(now));
        let is_overdue = self.waiting_since.take_if(|since| now > *since + NUDGE_INTERVAL).is_some();
        if is_overdue || self.awaits_gamestate && self.end.pending_commands() == 0 {
            0
        } else {
            self.server_id
        }
    }
}
