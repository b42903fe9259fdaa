//! The questions that servers and masters are asked, and their answers.

use std::net::{IpAddr, SocketAddr};

use harena_console::leading_int;
use harena_formats::info::Info;
use harena_formats::text;
use harena_protocol::{MAX_MESSAGE_BYTES, OutOfBand, Packet};

const MARKER: &[u8] = &[0xFF; 4];
/// Twice what a stock server holds.
const MAX_PLAYERS: usize = 128;
const MAX_PLAYER_NAME: usize = 64;

/// What a server can be asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    /// A line for a list.
    Info,
    /// All its public settings, and its players.
    Status,
}

/// The kinds of packet that are meant for a browser.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    Server(Question),
    Master,
}

/// What a server says of itself at length. The text may have colour codes, but no control characters.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Status {
    /// Its public settings.
    pub rules: Info,
    /// Who is playing.
    pub players: Vec<Player>,
}

/// Somebody on a server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    /// Their name.
    pub name: String,
    /// Their score.
    pub score: i32,
    /// Their round trip in milliseconds, which is 0 for a bot.
    pub ping: i32,
}

impl Question {
    pub fn packet(self, challenge: &str) -> Packet {
        match self {
            Self::Info => packet(format!("getinfo {challenge}")),
            Self::Status => packet(format!("getstatus {challenge}")),
        }
    }

    /// The answer in `body`, if it repeats `challenge`.
    pub fn read_answer(self, body: &[u8], challenge: &str) -> Option<Status> {
        let body = body.split(|&byte| byte == 0).next()?;
        let mut lines = body.split(|&byte| byte == b'\n').skip(1);
        let limit = if self == Self::Info { Info::LIMIT } else { Info::BIG_LIMIT };
        let line = lines.next().filter(|line| line.len() <= limit).map(readable)?;
        // Searching is much cheaper than parsing, and turns away whoever did not see the question.
        let mut rules = line.contains(challenge).then(|| Info::parse(&line))?;
        rules.remove("challenge").filter(|repeated| repeated == challenge)?;
        let players = lines.take(MAX_PLAYERS).filter_map(|line| player(&readable(line))).collect();
        Some(Status { rules, players })
    }
}

pub(crate) fn packet(line: String) -> Packet {
    OutOfBand::Other(line).encode()
}

/// The kind of answer that `packet` is, and what follows its name.
pub(crate) fn classify(packet: &[u8]) -> Option<(Answer, &[u8])> {
    let line = packet.strip_prefix(MARKER).filter(|_| packet.len() <= MAX_MESSAGE_BYTES)?;
    let kinds = [
        ("infoResponse", Answer::Server(Question::Info)),
        ("statusResponse", Answer::Server(Question::Status)),
        ("getserversResponse", Answer::Master),
        ("getserversExtResponse", Answer::Master),
    ];
    kinds.into_iter().find_map(|(name, kind)| {
        let (start, body) = line.split_at_checked(name.len())?;
        start.eq_ignore_ascii_case(name.as_bytes()).then_some((kind, body))
    })
}

/// The addresses in a master's answer, up to its end or the first damage.
///
/// Each is `\` and four bytes or `/` and sixteen, then a port. The last is followed by `\`, or by `\EOT` and
/// perhaps three zeroes, which read as an address with no port.
pub(crate) fn listed_addresses(body: &[u8]) -> impl Iterator<Item = SocketAddr> {
    let is_separator = |byte: &u8| b"\\/".contains(byte);
    let mut rest = &body[body.iter().position(is_separator).unwrap_or(body.len())..];
    std::iter::from_fn(move || {
        let (ip, after): (IpAddr, _) = match rest.split_first()? {
            (b'\\', record) => record.split_first_chunk::<4>().map(|(ip, after)| ((*ip).into(), after))?,
            (_, record) => record.split_first_chunk::<16>().map(|(ip, after)| ((*ip).into(), after))?,
        };
        let (port, after) = after.split_first_chunk()?;
        rest = after;
        after.first().is_none_or(is_separator).then(|| SocketAddr::new(ip, u16::from_be_bytes(*port)))
    })
}

/// As in all text from the wire, `%` and bytes above 127 become dots. Control characters are left out.
fn readable(line: &[u8]) -> String {
    let shown = line.iter().filter(|byte| !byte.is_ascii_control());
    shown.map(|&byte| if byte == b'%' || !byte.is_ascii() { '.' } else { char::from(byte) }).collect()
}

/// A line such as `12 48 "Ana"`. Some mods add numbers before the name.
fn player(line: &str) -> Option<Player> {
    let (numbers, quoted) = line.split_once('"')?;
    let mut numbers = numbers.split_ascii_whitespace().map(leading_int);
    let name = quoted.split('"').next()?.replace(['\\', ';'], ".");
    let name = text::truncate(&name, MAX_PLAYER_NAME).to_owned();
    Some(Player { score: numbers.next()?, ping: numbers.next()?, name })
}
