//! Packets outside any connection: lines of text behind four bytes of 0xFF.

use harena_formats::info::{Info, InfoError};
use harena_formats::text;

use crate::bits::wire_text;
use crate::huffman::adaptive;
use crate::{MAX_MESSAGE_BYTES, Packet, ProtocolError};

/// The userinfo key by which a client says that it is Harena, and so can run WebAssembly. It holds the version.
pub const ENGINE_KEY: &str = "harena";

const MARKER: &[u8] = &[0xFF; 4];
/// What follows this is compressed.
const CONNECT: &[u8] = b"connect ";

/// Whether `packet` is for [`OutOfBand::decode`] rather than for an end of a connection.
pub fn is_out_of_band(packet: &[u8]) -> bool {
    packet.starts_with(MARKER)
}

/// A message outside any connection. Older peers leave out the optional parts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OutOfBand {
    /// A client asks for a challenge.
    GetChallenge {
        /// A random number, for the reply to repeat.
        nonce: Option<i32>,
        /// The game it wants. Sent only after a nonce.
        game: Option<String>,
    },
    /// The server gives one.
    ChallengeResponse {
        /// A random number, which the client must repeat to prove its address.
        challenge: i32,
        /// The client's own number.
        nonce: Option<i32>,
        /// The server's protocol number. Sent only after a nonce.
        protocol: Option<i32>,
    },
    /// A client asks for a slot.
    Connect(ConnectRequest),
    /// The server grants it.
    ConnectResponse {
        /// The challenge again.
        challenge: Option<i32>,
    },
    /// Text to show: why a request was refused, or the output of a remote command.
    Print(String),
    /// The server does not know the client whose packets it is getting.
    Disconnect,
    /// Any other message, as all of its bytes in game text.
    Other(String),
}

/// A client's request for a slot. It always fits in a packet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConnectRequest {
    protocol: i32,
    qport: u16,
    challenge: i32,
    /// Holds the three numbers too, as game modules expect.
    userinfo: Info,
}

impl OutOfBand {
    /// Whether `packet` claims to be a [`Self::Connect`], the one message that is costly to decode.
    pub fn is_connect(packet: &[u8]) -> bool {
        packet.strip_prefix(MARKER).is_some_and(|body| body.starts_with(CONNECT))
    }

    /// The packet for this message.
    pub fn encode(&self) -> Packet {
        let number = |number: &Option<i32>| number.map(|number| number.to_string());
        let line = match self {
            Self::GetChallenge { nonce, game } => line("getchallenge", [number(nonce), game.clone()]),
            Self::ChallengeResponse { challenge, nonce, protocol } => {
                line("challengeResponse", [&Some(*challenge), nonce, protocol].map(number))
            }
            Self::Connect(request) => return [MARKER, CONNECT, &request.compress()].concat(),
            Self::ConnectResponse { challenge } => line("connectResponse", [number(challenge)]),
            Self::Print(text) => format!("print\n{text}"),
            Self::Disconnect => "disconnect".to_owned(),
            Self::Other(text) => text.clone(),
        };
        [MARKER, &text::encode(&line)].concat()
    }

    /// The message in `packet`.
    pub fn decode(packet: &[u8]) -> Result<Self, ProtocolError> {
        let body = packet.strip_prefix(MARKER).ok_or(ProtocolError::Malformed("not out of band"))?;
        if packet.len() > MAX_MESSAGE_BYTES {
            return Err(ProtocolError::TooLong(packet.len()));
        }
        if let Some(compressed) = body.strip_prefix(CONNECT) {
            return ConnectRequest::expand(compressed).map(Self::Connect);
        }
        let whole = text::decode(body);
        let (line, rest) = whole.split_once(['\n', '\0']).unwrap_or((&whole, ""));
        let words: Vec<&str> = line.split_ascii_whitespace().take(4).collect();
        let number = |index: usize| words.get(index).and_then(|word| word.parse().ok());
        Ok(match words.first().map(|name| name.to_ascii_lowercase()).as_deref() {
            Some("getchallenge") => {
                Self::GetChallenge { nonce: number(1), game: words.get(2).map(|game| wire_text(game)) }
            }
            Some("challengeresponse") => Self::ChallengeResponse {
                challenge: number(1).ok_or(ProtocolError::Malformed("a challenge is missing"))?,
                nonce: number(2),
                protocol: number(3),
            },
            Some("connectresponse") => Self::ConnectResponse { challenge: number(1) },
            Some("print") => Self::Print(wire_text(before_nul(rest))),
            Some("disconnect") => Self::Disconnect,
            _ => Self::Other(whole),
        })
    }
}

impl ConnectRequest {
    /// Fails if `userinfo`, with the three numbers added, is longer than [`Info::LIMIT`].
    pub fn new(protocol: i32, qport: u16, challenge: i32, mut userinfo: Info) -> Result<Self, InfoError> {
        for (key, number) in [("protocol", protocol), ("qport", qport.into()), ("challenge", challenge)] {
            userinfo.set(key, &number.to_string())?;
        }
        userinfo.encode(Info::LIMIT)?;
        Ok(Self { protocol, qport, challenge, userinfo })
    }

    /// The protocol number that the client speaks.
    pub fn protocol(&self) -> i32 {
        self.protocol
    }

    /// The number that its packets will carry.
    pub fn qport(&self) -> u16 {
        self.qport
    }

    /// The challenge that it claims to have been given.
    pub fn challenge(&self) -> i32 {
        self.challenge
    }

    /// The player's settings, including the three numbers above.
    pub fn userinfo(&self) -> &Info {
        &self.userinfo
    }

    fn compress(&self) -> Vec<u8> {
        adaptive::compress(wire_text(&format!("\"{}\"", self.userinfo)).as_bytes())
    }

    fn expand(compressed: &[u8]) -> Result<Self, ProtocolError> {
        // Two quotes, and perhaps a terminator.
        let quoted = text::decode(&adaptive::expand(compressed, Info::LIMIT + 3)?);
        let userinfo = Info::parse(&wire_text(before_nul(&quoted).trim_ascii().trim_matches('"')));
        let number = |key| {
            let number = userinfo.get(key).and_then(|value| value.parse::<i32>().ok());
            number.ok_or(ProtocolError::Malformed("a connect request lacks its protocol, qport or challenge"))
        };
        Self::new(number("protocol")?, number("qport")? as u16, number("challenge")?, userinfo)
            .map_err(|_| ProtocolError::Malformed("the userinfo is too long"))
    }
}

/// `name` and its arguments, up to the first that is missing.
fn line<const N: usize>(name: &str, arguments: [Option<String>; N]) -> String {
    arguments.into_iter().map_while(|word| word).fold(name.to_owned(), |line, word| line + " " + &word)
}

fn before_nul(text: &str) -> &str {
    text.split_once('\0').map_or(text, |(before, _)| before)
}

/// The password, which may be in quotes, and the command in what follows `rcon` in a request.
pub fn split_rcon(request: &str) -> (&str, &str) {
    let request = request.trim_ascii_start();
    let split = match request.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => request.split_once([' ', '\t']),
    };
    split.map_or((request, ""), |(password, command)| (password, command.trim_ascii()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_new_forms_are_read_and_written() {
        let response = |nonce, protocol| OutOfBand::ChallengeResponse { challenge: -5, nonce, protocol };
        for (line, message) in [
            ("getchallenge", OutOfBand::GetChallenge { nonce: None, game: None }),
            ("getchallenge 7", OutOfBand::GetChallenge { nonce: Some(7), game: None }),
            ("getchallenge 7 Q", OutOfBand::GetChallenge { nonce: Some(7), game: Some("Q".to_owned()) }),
            ("challengeResponse -5", response(None, None)),
            ("challengeResponse -5 7", response(Some(7), None)),
            ("challengeResponse -5 7 71", response(Some(7), Some(71))),
            ("connectResponse", OutOfBand::ConnectResponse { challenge: None }),
            ("connectResponse -5", OutOfBand::ConnectResponse { challenge: Some(-5) }),
            ("print\nServer is full\n", OutOfBand::Print("Server is full\n".to_owned())),
            ("disconnect", OutOfBand::Disconnect),
            ("getserversResponse\\\0\u{ff}", OutOfBand::Other("getserversResponse\\\0\u{ff}".to_owned())),
        ] {
            let packet = [MARKER, &text::encode(line)].concat();
            assert_eq!(message.encode(), packet);
            assert_eq!(OutOfBand::decode(&packet), Ok(message));
        }
    }

    #[test]
    fn a_connect_request_is_compressed_from_byte_twelve() {
        let request = ConnectRequest::new(71, 65_535, -9, Info::parse(r"\name\Ana Bo")).unwrap();
        let packet = OutOfBand::Connect(request.clone()).encode();
        let text = br#""\name\Ana Bo\protocol\71\qport\65535\challenge\-9""#;
        assert_eq!(adaptive::expand(&packet[12..], 100).unwrap(), text);
        assert_eq!(OutOfBand::decode(&packet), Ok(OutOfBand::Connect(request)));
    }

    #[test]
    fn a_connect_request_needs_its_numbers_and_a_userinfo_that_fits() {
        let long = format!(r"\protocol\71\qport\1\challenge\2\name\{}", "x".repeat(988));
        for userinfo in [r"\protocol\71\qport\1", &long] {
            let packet = [MARKER, CONNECT, &adaptive::compress(userinfo.as_bytes())].concat();
            assert!(matches!(OutOfBand::decode(&packet), Err(ProtocolError::Malformed(_))));
        }
    }
}
