//! The voice that tells how the match stands.

use std::collections::VecDeque;

use harena_sdk::PlayerState;
use harena_sdk::audio::Source;
use harena_shared::prelude::*;
use harena_shared::{GameType, Persistant, RANK_TIED};
use serde::{Deserialize, Serialize};

use crate::objectives::seconds_until;
use crate::{Channel, ServerInfo, Stage, Stopwatch};

/// Milliseconds that a line has before the next may cut it off.
const PAUSE: i32 = 750;

/// The most lines that wait; more would be stale when spoken.
const MOST_WAITING: usize = 8;

/// By how many frags are left, from one.
const FRAGS_LEFT: [&str; 3] =
    ["sound/feedback/1_frag.wav", "sound/feedback/2_frags.wav", "sound/feedback/3_frags.wav"];

/// By how many seconds are left, from one.
const COUNTDOWN: [&str; 3] = ["sound/feedback/one.wav", "sound/feedback/two.wav", "sound/feedback/three.wav"];

/// Each with the seconds before the time limit at which it is due.
const TIME_LEFT: [(i64, &str); 3] = [
    (300, "sound/feedback/5_minute.wav"),
    (60, "sound/feedback/1_minute.wav"),
    (-2, "sound/feedback/sudden_death.wav"),
];

const TAKEN_LEAD: &str = "sound/feedback/takenlead.wav";
const TIED_LEAD: &str = "sound/feedback/tiedlead.wav";
const LOST_LEAD: &str = "sound/feedback/lostlead.wav";

/// The lines that any match may have, which are loaded with it.
pub(crate) fn lines() -> impl Iterator<Item = &'static str> {
    [FRAGS_LEFT, COUNTDOWN, TIME_LEFT.map(|(_, line)| line), [TAKEN_LEAD, TIED_LEAD, LOST_LEAD]]
        .into_iter()
        .flatten()
}

/// Speaks one line at a time.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Announcer {
    waiting: VecDeque<String>,
    spoke: Stopwatch,
    /// The fewest frags left that have been announced.
    frags_left: Option<i32>,
}

impl Announcer {
    /// Queues a sound.
    pub fn say(&mut self, sound: &str) {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(sound.to_owned());
    }

    /// Speaks at once, ahead of what waits, for a line that would be wrong if it came late.
    pub fn interject(&mut self, sound: &str) {
        self.waiting.truncate(MOST_WAITING - 1);
        self.waiting.push_front(sound.to_owned());
        self.spoke = Stopwatch::default();
    }

    /// Counts the last seconds until `moment`, in a frame that has taken the level time from `before` to `now`.
    pub fn count_down(&mut self, moment: i32, before: i32, now: i32) {
        let left = seconds_until(moment, now);
        if left < seconds_until(moment, before)
            && let Some(line) = COUNTDOWN.get((left as usize).wrapping_sub(1))
        {
            self.interject(line);
        }
    }

    pub(crate) fn watch_rank(&mut self, old: &PlayerState, new: &PlayerState, server: &ServerInfo) {
        let (was, is) = (old.persistant(Persistant::RANK), new.persistant(Persistant::RANK));
        if was == is || server.warmup != 0 || server.game_type.has_teams() {
            return;
        }
        match is {
            0 => self.say(TAKEN_LEAD),
            RANK_TIED => self.say(TIED_LEAD),
            _ if was & !RANK_TIED == 0 => self.say(LOST_LEAD),
            _ => {}
        }
    }

    fn watch_frags(&mut self, server: &ServerInfo) {
        let Some(best) = server.leading_scores.into_iter().flatten().max().filter(|&best| best > 0) else {
            return;
        };
        let left = server.frag_limit.saturating_sub(best);
        if server.game_type < GameType::CAPTURE_THE_FLAG
            && self.frags_left.is_none_or(|announced| left < announced)
            && let Some(line) = FRAGS_LEFT.get((left as usize).wrapping_sub(1))
        {
            self.frags_left = Some(left);
            self.say(line);
        }
    }

    fn watch_clock(&mut self, server: &ServerInfo, before: i32, now: i32) {
        let passed = |moment: i64| i64::from(before) < moment && moment <= i64::from(now);
        if server.warmup > 0 {
            self.count_down(server.warmup, before, now);
        } else if server.time_limit > 0 {
            let length = i64::from(server.time_limit) * 60;
            for (early, line) in TIME_LEFT {
                if early < length && passed(i64::from(server.start_time) + (length - early) * 1000) {
                    self.say(line);
                }
            }
        }
    }

    fn next_line(&mut self, now: i32) -> Option<String> {
        if self.spoke.within(now, PAUSE) {
            return None;
        }
        self.waiting.pop_front().inspect(|_| self.spoke = Stopwatch::at(now))
    }
}

pub(crate) fn speak(stage: &mut Stage) {
    let state = &mut stage.state;
    if !state.server.finished && !state.in_intermission() {
        state.announcer.watch_frags(&state.server);
        state.announcer.watch_clock(&state.server, state.previous_time, state.time);
    }
    if let Some(line) = state.announcer.next_line(state.time) {
        stage.play(&line, Source::Listener, Channel::Announcer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(announcer: &Announcer) -> Vec<&str> {
        announcer
            .waiting
            .iter()
            .map(|line| &line["sound/feedback/".len()..line.len() - ".wav".len()])
            .collect()
    }

    #[test]
    fn the_lead_is_tied_taken_and_lost() {
        let players = [2, 1, RANK_TIED, 0, 1, 2].map(|rank| {
            let mut player = PlayerState::default();
            player.set_persistant(Persistant::RANK, rank);
            player
        });
        let mut announcer = Announcer::default();
        players.windows(2).for_each(|pair| announcer.watch_rank(&pair[0], &pair[1], &ServerInfo::default()));
        assert_eq!(lines(&announcer), ["tiedlead", "takenlead", "lostlead"]);
    }

    #[test]
    fn frags_left_are_not_repeated_when_the_leader_slips() {
        let (mut announcer, mut server) = (Announcer::default(), ServerInfo::default());
        server.frag_limit = 10;
        for best in [6, 7, 7, 6, 7, 9, 8, 9, 10] {
            server.leading_scores[0] = Some(best);
            announcer.watch_frags(&server);
        }
        assert_eq!(lines(&announcer), ["3_frags", "1_frag"]);
    }

    #[test]
    fn a_short_match_has_no_five_minute_warning() {
        let (mut announcer, mut server) = (Announcer::default(), ServerInfo::default());
        server.time_limit = 5;
        (-1..400).for_each(|second| announcer.watch_clock(&server, second * 1000, second * 1000 + 1000));
        assert_eq!(lines(&announcer), ["1_minute", "sudden_death"]);
    }

    #[test]
    fn a_countdown_has_each_number_once() {
        let mut announcer = Announcer::default();
        (0..700).for_each(|frame| announcer.count_down(5000, frame * 8, frame * 8 + 8));
        assert_eq!(lines(&announcer), ["one", "two", "three"]);
    }

    #[test]
    fn lines_wait_their_turn() {
        let mut announcer = Announcer::default();
        announcer.say("a");
        announcer.say("b");
        assert_eq!(
            [0, 100, PAUSE].map(|now| announcer.next_line(now)),
            [Some("a".into()), None, Some("b".into())]
        );
        announcer.say("c");
        announcer.interject("three");
        assert_eq!(announcer.next_line(PAUSE + 1), Some("three".into()));
    }

    #[test]
    fn its_lines_are_loaded_with_the_match() {
        let loaded: Vec<_> = crate::loading::stock_assets().collect();
        for line in [TAKEN_LEAD, FRAGS_LEFT[0], COUNTDOWN[2], TIME_LEFT[1].1] {
            assert!(loaded.contains(&crate::loading::Asset::Sound(line)), "{line}");
        }
    }
}
