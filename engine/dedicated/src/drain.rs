//! Letting the players finish before a server ends.

use harena_common::Common;
use harena_server::Server;
use harena_vm::Lendable;

/// The command, in a match and on a fleet's console.
pub const COMMAND: &str = "drain";
pub const HELP: &str = "Take no new players, and quit when the others have finished: drain [seconds]";

/// How long that command waits unless it is told.
const USUAL_SECONDS: u32 = 300;
pub const MAX_SECONDS: u32 = 86_400;

/// The players are told again when this many milliseconds are left.
const LAST_CALL: i64 = 10_000;

/// A server that takes no new players. It is over when the others have left, the map changes or time is up.
pub struct Drain {
    /// In milliseconds.
    left: i64,
}

impl Drain {
    /// Tells the players.
    pub fn begin(common: &mut Lendable<Common>, server: &mut Server, seconds: u32) -> Self {
        let wait = match seconds {
            ..=1 => "1 second".to_owned(),
            2..120 => format!("{seconds} seconds"),
            _ => format!("{} minutes", seconds / 60),
        };
        server.close(common, &format!("The server closes after this map. That is in {wait} at the latest."));
        Self { left: i64::from(seconds) * 1000 }
    }

    /// Whether it ends within `seconds`.
    pub fn ends_within(&self, seconds: u32) -> bool {
        self.left <= i64::from(seconds) * 1000
    }

    /// Lets `elapsed` real milliseconds pass, and says whether the server should end.
    pub fn is_over(&mut self, common: &mut Lendable<Common>, server: &mut Server, elapsed: i32) -> bool {
        let was_early = self.left > LAST_CALL;
        self.left -= i64::from(elapsed);
        if was_early && (1..=LAST_CALL).contains(&self.left) {
            server.close(common, "The server closes in 10 seconds.");
        }
        self.left <= 0 || server.census().players == 0
    }
}

/// The seconds that a command's argument gives, which may be left out.
pub fn seconds(word: &str) -> Result<u32, String> {
    let seconds = if word.is_empty() { Some(USUAL_SECONDS) } else { word.parse().ok() };
    seconds
        .filter(|&seconds| seconds <= MAX_SECONDS)
        .ok_or_else(|| format!("expected a number of seconds up to {MAX_SECONDS}, not \"{word}\""))
}
