//! The table of scores, which the server sends when asked.

use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};
use serde::{Deserialize, Serialize};

use crate::{Stopwatch, world};

/// Before the rows of `scores` come its name, their count, two team scores and the start of the round.
const HEADER_WORDS: usize = 5;
const WORDS_PER_ROW: usize = 15;

/// Milliseconds between requests.
const REFRESH: i32 = 2000;

/// One client's row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// Whose it is.
    pub client: ClientId,
    /// The score.
    pub score: i32,
    /// The round trip in milliseconds; `None` while the client is connecting.
    pub ping: Option<i32>,
    /// Minutes in the match.
    pub minutes: i32,
}

/// The latest scores, and whether they are wanted.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Scores {
    /// The rows, best first.
    pub rows: Vec<Score>,
    /// Whether `+scores` is held.
    pub held: bool,
    shown: bool,
    asked: Stopwatch,
}

impl Scores {
    pub(crate) fn read(&mut self, args: &Args) {
        let count = text::integer(args.get(1)).clamp(0, ClientId::COUNT as i32) as usize;
        let rows = args.0.get(HEADER_WORDS..).unwrap_or_default().chunks(WORDS_PER_ROW).take(count);
        let parse = |words: &[String]| {
            let [client, score, ping, minutes] =
                words.first_chunk()?.each_ref().map(|word| text::integer(word));
            Some(Score { client: world::client(client)?, score, ping: (ping >= 0).then_some(ping), minutes })
        };
        self.rows = rows.filter_map(parse).collect();
    }

    /// Whether to ask the server now. Only a held key keeps asking: servers drop a command that follows
    /// another within a second, and that could be the chat of a dead player.
    pub(crate) fn should_ask(&mut self, shown: bool, now: i32) -> bool {
        let opened = !std::mem::replace(&mut self.shown, shown) && shown;
        let ask = (opened || self.held) && !self.asked.within(now, REFRESH);
        if ask {
            self.asked = Stopwatch::at(now);
        }
        ask
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Vec<Score> {
        let mut scores = Scores::default();
        scores.read(&Args(line.split(' ').map(str::to_owned).collect()));
        scores.rows
    }

    #[test]
    fn rows_have_fifteen_numbers_after_the_round_time() {
        let rows = read("scores 2 0 0 0 1 12 48 3 0 0 35 0 1 0 0 0 0 0 0 0 -1 -1 0 0 0 0 0 0 0 0 0 0 0 1");
        let first = Score { client: ClientId(1), score: 12, ping: Some(48), minutes: 3 };
        assert_eq!(rows, [first, Score { client: ClientId(0), score: -1, ping: None, minutes: 0 }]);
    }

    #[test]
    fn short_or_false_tables_give_no_rows() {
        for line in
            ["scores", "scores 99999999999 0 0 0 1 2", "scores -4 0 0 0 1 2 3 4", "scores 1 0 0 0 64 1 1 1"]
        {
            assert_eq!(read(line), [], "{line}");
        }
    }

    #[test]
    fn only_a_held_key_keeps_asking() {
        let mut scores = Scores::default();
        assert_eq!([0, 50, 5000].map(|now| scores.should_ask(true, now)), [true, false, false]);
        scores.held = true;
        assert_eq!([6000, 7000, 8000].map(|now| scores.should_ask(true, now)), [true, false, true]);
    }
}
