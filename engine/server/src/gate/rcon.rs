//! The remote console.

use harena_common::Common;
use harena_console::{Args, Command, Rights};
use harena_formats::text;
use harena_protocol::{Address, split_rcon};
use sha2::{Digest, Sha256};

use super::Request;
use crate::Server;

const MAX_WAITING: usize = 64;
/// Stock clients print no more of one packet.
const PACKET_TEXT_BYTES: usize = 1000;
const MAX_OUTPUT_PACKETS: usize = 256;

impl Server {
    /// The next command from a remote operator. Run it like any other, and then call [`Self::end_rcon`].
    pub fn begin_rcon(&mut self, common: &mut Common) -> Option<Command> {
        let (from, args) = self.gate.rcon_waiting.pop_front()?;
        let password = common.cvars[self.settings.rcon_password].text();
        common.println(format_args!("Rcon from {from}: {}", for_the_log(&args, password)));
        self.gate.rcon_running = Some(from);
        common.begin_capture();
        Some(Command { args, rights: Rights::Operator })
    }

    /// Sends the remote operator what has been printed since [`Self::begin_rcon`].
    pub fn end_rcon(&mut self, common: &mut Common) {
        let Some(to) = self.gate.rcon_running.take() else { return };
        let output = common.end_capture();
        let mut rest = output.as_str();
        for _ in 0..MAX_OUTPUT_PACKETS {
            let most = text::truncate(rest, PACKET_TEXT_BYTES);
            let line_end = most.rfind('\n').filter(|_| most.len() < rest.len());
            let (part, later) = rest.split_at(line_end.map_or(most.len(), |at| at + 1));
            self.wire.print(to, part);
            if later.is_empty() {
                return;
            }
            rest = later;
        }
        let limit = MAX_OUTPUT_PACKETS * PACKET_TEXT_BYTES / 1000;
        self.wire.print(to, &format!("\nThe rest is left out: rcon sends at most {limit} kB.\n"));
    }

    /// Takes what follows `rcon` in a request.
    pub(super) fn take_rcon(&mut self, common: &mut Common, from: Address, request: &str) {
        let (given, line) = split_rcon(request);
        let password = common.cvars[self.settings.rcon_password].text();
        if is_password(given, password) {
            if self.gate.rcon_waiting.len() < MAX_WAITING {
                self.gate.rcon_waiting.push_back((from, Args::parse(line)));
            }
        } else if self.gate.throttle.allows_overall(self.wire.now, Request::Rcon) {
            // Admin tools look for these very words.
            let answer = if password.is_empty() {
                "No rconpassword set on the server.\n"
            } else {
                "Bad rconpassword.\n"
            };
            self.wire.print(from, answer);
            // The request is not shown, since a slip may have put the right password anywhere in it.
            common.println(format_args!("Bad rcon from {from}"));
        }
    }
}

/// An empty password matches nothing. Digests are compared, so the time taken tells nothing of it.
pub(crate) fn is_password(given: &str, password: &str) -> bool {
    let (ours, theirs) = (Sha256::digest(password), Sha256::digest(given));
    ours.iter().zip(theirs.iter()).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
        && !password.is_empty()
}

/// The command, up to where it may give away a password.
fn for_the_log(args: &Args, password: &str) -> String {
    let line =
        if password.is_empty() { args.line().to_owned() } else { args.line().replace(password, "***") };
    match line.to_ascii_lowercase().find("password") {
        Some(at) => format!("{} ***", &line[..at + "password".len()]),
        None => line,
    }
}
