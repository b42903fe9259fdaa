//! The tables of scores and of accuracy, which the server sends when asked.

use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};
use harena_shared::Weapon;
use serde::{Deserialize, Serialize};

use crate::{Stopwatch, world};

/// Before the rows of `scores` come its name, their count, two team scores and the start of the round.
const HEADER_WORDS: usize = 5;
const WORDS_PER_ROW: usize = 15;

/// Milliseconds between requests.
const REFRESH: i32 = 2000;

/// One client's row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// Whose it is.
    pub client: ClientId,
    /// The score.
    pub score: i32,
    /// The round trip in milliseconds; `None` while the client is connecting.
    pub ping: Option<i32>,
    /// Minutes in the match.
    pub minutes: i32,
    /// A bit for each powerup or flag carried.
    pub powerups: i32,
    /// The shots in a hundred that hit.
    pub accuracy: i32,
    /// Medals: impressive, excellent, gauntlet, defence, assist and capture.
    pub medals: [i32; 6],
    /// In Last Man Standing, the lives left. In other rounds, 1 for a player who is out.
    pub standing: i32,
}

/// The latest scores, and whether they are wanted.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Scores {
    /// The rows, best first.
    pub rows: Vec<Score>,
    /// Whether `+scores` is held.
    pub held: bool,
    /// The player's shots and hits with each weapon.
    pub accuracy: Vec<(Weapon, [i32; 2])>,
    /// Whether `+acc` is held.
    pub accuracy_held: bool,
    shown: bool,
    /// The rows are known to be out of date.
    stale: bool,
    asked: Stopwatch,
    asked_accuracy: Stopwatch,
}

impl Scores {
    /// A client's row.
    pub fn row(&self, client: ClientId) -> Option<&Score> {
        self.rows.iter().find(|row| row.client == client)
    }

    pub(crate) fn read(&mut self, args: &Args) {
        let count = text::integer(args.get(1)).clamp(0, ClientId::COUNT as i32) as usize;
        self.rows.clear();
        for words in args.0.get(HEADER_WORDS..).unwrap_or_default().chunks(WORDS_PER_ROW).take(count) {
            let fresh = Score::parse(words).filter(|row| self.row(row.client).is_none());
            self.rows.extend(fresh);
        }
    }

    /// The pairs start with the machinegun's.
    pub(crate) fn read_accuracy(&mut self, args: &Args) {
        let pairs = args.0.get(1..).unwrap_or_default().as_chunks::<2>().0.iter();
        let counts = pairs.map(|pair| pair.each_ref().map(|word| text::integer(word).max(0)));
        self.accuracy = (Weapon::MACHINEGUN.0..Weapon::COUNT as i32).map(Weapon).zip(counts).collect();
    }

    /// Has the table fetched once more, even if it is not on show.
    pub(crate) fn refresh(&mut self) {
        self.stale = true;
    }

    /// What to ask the server now. Only a table that is `watched` or held keeps asking: servers drop a
    /// command that follows another within a second, and that could be the chat of a dead player.
    pub(crate) fn request(&mut self, shown: bool, watched: bool, now: i32) -> Option<&'static str> {
        let opened = !std::mem::replace(&mut self.shown, shown) && shown;
        if (opened || watched || self.held || self.stale) && !self.asked.within(now, REFRESH) {
            (self.asked, self.stale) = (Stopwatch::at(now), false);
            return Some("score");
        }
        let due = !self.asked_accuracy.within(now, REFRESH) && !self.asked.within(now, REFRESH / 2);
        (self.accuracy_held && due).then(|| {
            self.asked_accuracy = Stopwatch::at(now);
            "acc"
        })
    }
}

impl Score {
    fn parse(words: &[String]) -> Option<Self> {
        words.get(3)?;
        let number = |index: usize| words.get(index).map_or(0, |word| text::integer(word));
        Some(Self {
            client: world::client(number(0))?,
            score: number(1),
            ping: Some(number(2)).filter(|&ping| ping >= 0),
            minutes: number(3),
            powerups: number(5),
            accuracy: number(6),
            medals: [7, 8, 9, 10, 11, 13].map(number),
            standing: number(14),
        })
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
        let first = Score { client: ClientId(1), score: 12, ping: Some(48), minutes: 3, ..rows[0] };
        assert_eq!(rows, [first, Score { score: -1, standing: 1, ..Score::default() }]);
        assert_eq!((first.accuracy, first.medals), (35, [0, 1, 0, 0, 0, 0]));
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
        assert_eq!([0, 50, 5000].map(|now| scores.request(true, false, now).is_some()), [true, false, false]);
        scores.held = true;
        assert_eq!(
            [6000, 7000, 8000].map(|now| scores.request(true, false, now).is_some()),
            [true, false, true]
        );
    }

    #[test]
    fn two_held_tables_take_turns_a_second_apart() {
        let mut scores = Scores { held: true, accuracy_held: true, ..Scores::default() };
        let asked = [0, 500, 1000, 1500, 2000].map(|now| scores.request(true, false, now));
        assert_eq!(asked, [Some("score"), None, Some("acc"), None, Some("score")]);
    }
}
