//! A client's two requests on its way in: for a challenge, then for a slot.

use std::net::SocketAddr;
use std::time::Duration;

use harena_formats::info::{Info, InfoError};

use crate::{ClientEnd, ConnectRequest, Dialect, Framing, OutOfBand, Packet};

const RETRY_AFTER: Duration = Duration::from_secs(3);
/// How often each request is sent before giving up.
const ATTEMPTS: u32 = 10;

/// ioquake3's default. OpenArena's servers either keep it or take no notice.
const GAME_NAME: &str = "Quake3Arena";

/// A client's attempt to join the server at an address of type `A`.
#[derive(Debug)]
pub struct Handshake<A = SocketAddr> {
    server: A,
    dialect: Dialect,
    /// Spoken instead, unless the server names the number of `dialect`.
    fallback: Option<Dialect>,
    qport: u16,
    userinfo: Info,
    nonce: i32,
    /// The request that awaits an answer, until the handshake is over.
    request: Option<OutOfBand>,
    attempts: u32,
    due: Duration,
    outcome: Option<Result<ClientEnd, ConnectError>>,
}

/// Why a client did not get in.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ConnectError {
    /// The server said no, in these words.
    #[error("the server refused: {0}")]
    Refused(String),
    /// Every request went unanswered.
    #[error("the server did not answer within {} seconds", (RETRY_AFTER * ATTEMPTS).as_secs())]
    NoAnswer,
    /// The player's settings do not fit in a request.
    #[error("the userinfo cannot be sent: {0}")]
    Userinfo(#[from] InfoError),
}

impl<A: PartialEq> Handshake<A> {
    /// Starts to join `server`. `qport` and `nonce` should be random.
    pub fn new(server: A, dialect: Dialect, qport: u16, userinfo: Info, nonce: i32) -> Self {
        let request = Some(OutOfBand::GetChallenge { nonce: Some(nonce), game: Some(GAME_NAME.to_owned()) });
        Self {
            server,
            dialect,
            fallback: None,
            qport,
            userinfo,
            nonce,
            request,
            attempts: 0,
            due: Duration::ZERO,
            outcome: None,
        }
    }

    /// Speaks `older` to a server that does not say that it knows the first choice.
    pub fn or_speaking(self, older: Option<Dialect>) -> Self {
        Self { fallback: older, ..self }
    }

    /// Asks for a server of the game `name`, in place of ioquake3's default.
    pub fn for_game(self, name: &str) -> Self {
        Self {
            request: Some(OutOfBand::GetChallenge { nonce: Some(self.nonce), game: Some(name.to_owned()) }),
            ..self
        }
    }

    /// What is spoken, which is settled once the server has given a challenge.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Whether the server has yet to give a challenge.
    pub fn awaits_challenge(&self) -> bool {
        matches!(self.request, Some(OutOfBand::GetChallenge { .. }))
    }

    /// How often the current request has been sent.
    pub fn attempts(&self) -> u32 {
        self.attempts
    }

    /// Where the packets from [`Handshake::poll_send`] go.
    pub fn server(&self) -> &A {
        &self.server
    }

    /// Takes a packet. Anything but the server's answer to the current request is ignored.
    pub fn receive(&mut self, from: &A, packet: &[u8]) {
        // A request to connect is costly to decode, and no client's business.
        if *from != self.server || OutOfBand::is_connect(packet) {
            return;
        }
        let (Some(request), Ok(answer)) = (&self.request, OutOfBand::decode(packet)) else { return };
        match (request, answer) {
            (OutOfBand::GetChallenge { .. }, OutOfBand::ChallengeResponse { challenge, nonce, protocol }) => {
                let dialect =
                    self.fallback.filter(|_| protocol != Some(self.dialect.number)).unwrap_or(self.dialect);
                if repeats(dialect, nonce, self.nonce) {
                    self.dialect = dialect;
                    self.ask_for_slot(challenge);
                }
            }
            (OutOfBand::Connect(request), OutOfBand::ConnectResponse { challenge })
                if repeats(self.dialect, challenge, request.challenge()) =>
            {
                self.finish(Ok(ClientEnd::new(self.dialect.framing, self.qport, request.challenge())));
            }
            (_, OutOfBand::Print(reason)) => {
                self.finish(Err(ConnectError::Refused(reason.trim().to_owned())))
            }
            _ => {}
        }
    }

    /// The current request, when it is new or its answer is overdue.
    pub fn poll_send(&mut self, now: Duration) -> Option<Packet> {
        let packet = self.request.as_ref().filter(|_| now >= self.due)?.encode();
        if self.attempts == ATTEMPTS {
            self.finish(Err(ConnectError::NoAnswer));
            return None;
        }
        self.attempts += 1;
        self.due = now + RETRY_AFTER;
        Some(packet)
    }

    /// How the handshake ended, once.
    pub fn poll_outcome(&mut self) -> Option<Result<ClientEnd, ConnectError>> {
        self.outcome.take()
    }

    fn ask_for_slot(&mut self, challenge: i32) {
        (self.attempts, self.due) = (0, Duration::ZERO);
        match ConnectRequest::new(self.dialect.number, self.qport, challenge, self.userinfo.clone()) {
            Ok(request) => self.request = Some(OutOfBand::Connect(request)),
            Err(error) => self.finish(Err(error.into())),
        }
    }

    fn finish(&mut self, outcome: Result<ClientEnd, ConnectError>) {
        self.request = None;
        self.outcome = Some(outcome);
    }
}

/// Whether an answer repeats our number. Servers with the older framing need not.
fn repeats(dialect: Dialect, theirs: Option<i32>, ours: i32) -> bool {
    theirs.map_or(dialect.framing == Framing::Scrambled, |theirs| theirs == ours)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start(dialect: Dialect, name: &str) -> Handshake<&'static str> {
        Handshake::new("server", dialect, 9, Info::parse(&format!(r"\name\{name}")), 7)
    }

    fn hear(handshake: &mut Handshake<&'static str>, from: &'static str, line: &str) {
        handshake.receive(&from, &OutOfBand::Other(line.to_owned()).encode());
    }

    fn is_asking_for_slot(handshake: &Handshake<&str>) -> bool {
        matches!(handshake.request, Some(OutOfBand::Connect(_)))
    }

    #[test]
    fn an_old_server_that_repeats_nothing_lets_us_in() {
        let mut handshake = start(Dialect::OPENARENA, "ana");
        assert_eq!(
            handshake.poll_send(Duration::ZERO).unwrap(),
            b"\xFF\xFF\xFF\xFFgetchallenge 7 Quake3Arena"
        );
        hear(&mut handshake, "server", "challengeResponse 55");
        let request = ConnectRequest::new(71, 9, 55, Info::parse(r"\name\ana")).unwrap();
        assert_eq!(handshake.poll_send(Duration::ZERO), Some(OutOfBand::Connect(request).encode()));
        hear(&mut handshake, "server", "connectResponse");
        assert!(matches!(handshake.poll_outcome(), Some(Ok(_))));
        assert_eq!(handshake.poll_send(Duration::from_secs(60)), None);
    }

    #[test]
    fn answers_from_elsewhere_or_to_someone_else_are_ignored() {
        let mut handshake = start(Dialect::IOQUAKE3, "ana");
        hear(&mut handshake, "stranger", "challengeResponse 55 7");
        hear(&mut handshake, "stranger", "print\nGo away");
        for line in ["challengeResponse 55", "challengeResponse 55 8", "connectResponse 55"] {
            hear(&mut handshake, "server", line);
        }
        assert!(!is_asking_for_slot(&handshake));

        hear(&mut handshake, "server", "challengeResponse 55 7 71");
        hear(&mut handshake, "stranger", "connectResponse 55");
        hear(&mut handshake, "server", "connectResponse 56");
        assert!(is_asking_for_slot(&handshake) && handshake.poll_outcome().is_none());
    }

    #[test]
    fn the_newer_protocol_is_spoken_only_to_a_server_that_names_it() {
        for (answer, dialect) in
            [("55 7 71", Dialect::IOQUAKE3), ("55 7 72", Dialect::QUAKE3), ("55", Dialect::QUAKE3)]
        {
            let mut handshake = start(Dialect::IOQUAKE3, "ana").or_speaking(Some(Dialect::QUAKE3));
            hear(&mut handshake, "server", &format!("challengeResponse {answer}"));
            assert!(is_asking_for_slot(&handshake) && handshake.dialect() == dialect, "{answer}");
        }
    }

    #[test]
    fn a_request_is_repeated_and_then_given_up() {
        let mut handshake = start(Dialect::QUAKE3, "ana");
        let sent = (0..60).filter(|&second| handshake.poll_send(Duration::from_secs(second)).is_some());
        assert_eq!(sent.collect::<Vec<_>>(), (0..30).step_by(3).collect::<Vec<_>>());
        assert_eq!(handshake.poll_outcome().unwrap().unwrap_err(), ConnectError::NoAnswer);
    }

    #[test]
    fn failures_say_why() {
        let mut refused = start(Dialect::QUAKE3, "ana");
        hear(&mut refused, "server", "print\nServer is full\n");
        assert_eq!(
            refused.poll_outcome().unwrap().unwrap_err().to_string(),
            "the server refused: Server is full"
        );

        let mut verbose = start(Dialect::QUAKE3, &"x".repeat(1000));
        hear(&mut verbose, "server", "challengeResponse 55");
        assert!(matches!(verbose.poll_outcome(), Some(Err(ConnectError::Userinfo(_)))));
    }
}
